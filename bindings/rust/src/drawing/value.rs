//! A value, rebuilt from the steps of `report::data`. It needs no theory, so a stored one draws.

use num_bigint::BigInt;
use serde_json::Value as Json;

use super::blocks::shortened;

/// The longest text of a part that stands in a cell or a label.
const LONGEST_TEXT: usize = 200;

/// The parts of a value. They refer to one another by position, and may do so in a cycle.
pub(super) struct Parts(Vec<Part>);

pub(super) type Id = usize;

pub(super) enum Part {
    Truth(bool),
    Atom(String),
    List(Vec<Id>),
    Tuple(Vec<Id>),
    Data { name: String, labels: Vec<String>, fields: Vec<Id> },
    Function { entries: Vec<(Id, Id)>, default: Id },
}

impl Parts {
    /// The parts and the whole, unless the steps are not those of a value.
    pub fn read(steps: &[Json]) -> Option<(Self, Id)> {
        let (mut parts, mut stack, mut loops) = (Self(Vec::new()), Vec::new(), Vec::new());
        let number = |it: &Json| usize::try_from(it.as_u64()?).ok();
        let text = |it: &Json| it.as_str().map(str::to_owned);
        for step in steps {
            let mut take = |count: usize| Some(stack.split_off(stack.len().checked_sub(count)?));
            let words = step.as_array().and_then(|it| it.split_first());
            let part = match words.map(|(kind, rest)| (kind.as_str().unwrap_or_default(), rest)) {
                None => step.as_bool().map_or_else(|| Part::Atom(step.to_string()), Part::Truth),
                Some(("integer", [digits])) => Part::Atom(decimal(digits.as_str()?)?),
                Some(("fraction", [])) => Part::Atom(parts.texts(&take(2)?).join(" / ")),
                Some(("element", [_, _, name]) | ("text", [name])) => Part::Atom(text(name)?),
                Some(("list", [count])) => Part::List(take(number(count)?)?),
                Some(("tuple", [count])) => Part::Tuple(take(number(count)?)?),
                Some(("data", [count, name, labels])) => Part::Data {
                    name: text(name)?,
                    labels: labels.as_array()?.iter().map(text).collect::<Option<_>>()?,
                    fields: take(number(count)?)?,
                },
                Some(("function", [count])) => {
                    let mut flat = take(number(count)?)?;
                    let default = flat.pop()?;
                    let entries = flat.as_chunks().0.iter().map(|&[from, to]| (from, to)).collect();
                    Part::Function { entries, default }
                }
                Some(("open", [name, labels @ ..])) => {
                    let labels = labels.iter().map(text).collect::<Option<_>>()?;
                    loops.push(parts.0.len());
                    parts.0.push(Part::Data { name: text(name)?, labels, fields: Vec::new() });
                    continue;
                }
                Some(("back", [outer])) => {
                    stack.push(*loops.iter().rev().nth(number(outer)?)?);
                    continue;
                }
                Some(("close", [count])) => {
                    let (opened, taken) = (loops.pop()?, take(number(count)?)?);
                    if let Part::Data { fields, .. } = &mut parts.0[opened] {
                        *fields = taken;
                    }
                    stack.push(opened);
                    continue;
                }
                Some(_) => return None,
            };
            stack.push(parts.0.len());
            parts.0.push(part);
        }
        Some((parts, stack.pop()?))
    }

    /// A part as text, cut short if it is long.
    pub fn text(&self, id: Id) -> String {
        self.written(id, false)
    }

    /// The same, to stand after a constructor.
    pub fn argument(&self, id: Id) -> String {
        self.written(id, true)
    }

    pub fn texts(&self, ids: &[Id]) -> Vec<String> {
        ids.iter().map(|&it| self.text(it)).collect()
    }

    fn written(&self, id: Id, is_argument: bool) -> String {
        let mut text = String::new();
        let is_whole = self.write(id, is_argument, &mut text).is_some();
        shortened(&(text + if is_whole { "" } else { "…" }), LONGEST_TEXT)
    }

    /// Gives up once the text is long. Each level adds to that, so the stack stays small.
    fn write(&self, id: Id, is_argument: bool, text: &mut String) -> Option<()> {
        let put = |piece: &str, text: &mut String| {
            text.extend(piece.chars().take(LONGEST_TEXT + 1));
            (text.len() <= LONGEST_TEXT).then_some(())
        };
        let comma = |at: usize| if at == 0 { "" } else { ", " };
        let listed = |open: &str, items: &[Id], close: &str, text: &mut String| {
            put(open, text)?;
            for (at, &item) in items.iter().enumerate() {
                put(comma(at), text).and_then(|()| self.write(item, false, text))?;
            }
            put(close, text)
        };
        match &self[id] {
            Part::Truth(truth) => put(&truth.to_string(), text),
            Part::Atom(atom) if is_argument && (atom.starts_with('-') || atom.contains(" / ")) => {
                put(&format!("({atom})"), text)
            }
            Part::Atom(atom) => put(atom, text),
            Part::List(items) => listed("[", items, "]", text),
            Part::Tuple(items) => listed("(", items, ")", text),
            Part::Data { labels, fields, .. } if !labels.is_empty() => {
                put("{", text)?;
                for (at, (label, &field)) in labels.iter().zip(fields).enumerate() {
                    put(&format!("{}{label} := ", comma(at)), text)?;
                    self.write(field, false, text)?;
                }
                put("}", text)
            }
            Part::Data { fields, .. } if is_argument && !fields.is_empty() => {
                listed("(", &[id], ")", text)
            }
            Part::Data { name, fields, .. } => {
                put(name, text)?;
                fields
                    .iter()
                    .try_for_each(|&it| put(" ", text).and_then(|()| self.write(it, true, text)))
            }
            Part::Function { .. } if let Some(members) = self.members(id) => {
                listed("{", &members, "}", text)
            }
            Part::Function { entries, default } => {
                put("{", text)?;
                for &(argument, result) in entries {
                    listed("", &[argument], " |-> ", text)?;
                    listed("", &[result], ", ", text)?;
                }
                listed("_ |-> ", &[*default], "}", text)
            }
        }
    }

    /// The members of a set that is given by them alone.
    pub fn members(&self, id: Id) -> Option<Vec<Id>> {
        let Part::Function { entries, default } = &self[id] else { return None };
        let is = |id: Id, truth: bool| matches!(self[id], Part::Truth(it) if it == truth);
        let members = entries.iter().map(|&(member, result)| is(result, true).then_some(member));
        members.collect::<Option<_>>().filter(|_| is(*default, false))
    }

    /// A function's result at the argument that has this name.
    pub fn apply(&self, function: Id, argument: &str) -> Option<Id> {
        let Part::Function { entries, default } = &self[function] else { return None };
        let is_argument = |key: Id| match &self[key] {
            Part::Truth(truth) => truth.to_string() == argument,
            Part::Atom(name) | Part::Data { name, .. } => name == argument,
            _ => false,
        };
        Some(entries.iter().find(|it| is_argument(it.0)).map_or(*default, |it| it.1))
    }
}

fn decimal(hexadecimal: &str) -> Option<String> {
    if hexadecimal.len() > LONGEST_TEXT {
        return Some("…".into());
    }
    BigInt::parse_bytes(hexadecimal.as_bytes(), 16).map(|it| it.to_string())
}

impl std::ops::Index<Id> for Parts {
    type Output = Part;

    fn index(&self, id: Id) -> &Part {
        &self.0[id]
    }
}
