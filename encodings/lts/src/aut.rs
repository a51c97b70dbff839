//! The Aldebaran format: `des (initial, transitions, states)`, and a line for each transition.

use std::fmt::Write;

use cavil_logic::text::{Diagnostic, Oddity, Source};
use cavil_sat::Budget;
use rustc_hash::FxHashMap;

use crate::{Builder, ERROR, Lts, State, shown};

/// Whether a text starts as an `.aut` file does.
pub fn is_aut(text: &str) -> bool {
    text.trim_start().strip_prefix("des").is_some_and(|rest| rest.trim_start().starts_with('('))
}

/// A system as an `.aut` file. As in LTSA, the error is state -1.
pub fn show_aut(lts: &Lts) -> String {
    let number = |state: State| if state == ERROR { -1 } else { i64::from(state) };
    let mut text =
        format!("des ({}, {}, {})\n", number(lts.initial()), lts.transition_count(), lts.size());
    for (from, label, to) in lts.transitions() {
        let _ = writeln!(text, "({from}, \"{}\", {})", shown(label), number(to));
    }
    text
}

struct Reader<'a> {
    source: &'a Source,
    builder: Builder,
    /// A file may declare far more states than it uses.
    states: FxHashMap<u64, State>,
}

pub(crate) fn read(source: &Source, budget: &Budget) -> Result<Lts, Diagnostic> {
    let mut reader = Reader { source, builder: Builder::default(), states: FxHashMap::default() };
    let mut lines = source.text().split(['\n', '\r']).map(str::trim).filter(|it| !it.is_empty());
    let header = lines.next().unwrap_or(source.text());
    let shape = "`des (initial state, transitions, states)`";
    let triple = header.strip_prefix("des").and_then(|it| triple(it.trim_start()));
    let [initial, transitions, states] = triple.ok_or_else(|| reader.expected(header, shape))?;
    let (expected, states) = (reader.number(transitions)?, reader.number(states)?);
    let (initial, mut count) = (reader.state(initial, states)?, 0);
    for line in lines {
        budget.spend(20)?;
        let shape = "`(state, \"action\", state)`";
        let [from, label, to] = self::triple(line).ok_or_else(|| reader.expected(line, shape))?;
        let name = label.strip_prefix('"').and_then(|it| it.strip_suffix('"')).unwrap_or(label);
        if name.is_empty()
            || name.contains(|it: char| it == '"' || it.is_control())
            || Oddity::among(name, 0).is_some()
        {
            return Err(reader.expected(label, "an action"));
        }
        let action = reader.builder.action(Some(name).filter(|it| !["i", "tau"].contains(it)));
        match (reader.state(from, states)?, reader.state(to, states)?) {
            (ERROR, _) => return Err(reader.expected(from, "a state other than the error")),
            (from, to) => reader.builder.add(from, action, to),
        }
        count += 1;
    }
    if count != expected {
        let message = format!("the file has {count} transitions, not {expected}");
        return Err(source.error(reader.span(transitions), message).with_help("is it cut short?"));
    }
    Ok(reader.builder.finish(initial))
}

/// The three fields in brackets, of which the middle one may have commas.
fn triple(text: &str) -> Option<[&str; 3]> {
    let (first, rest) = text.strip_prefix('(')?.strip_suffix(')')?.split_once(',')?;
    rest.rsplit_once(',').map(|(middle, last)| [first, middle, last].map(str::trim))
}

impl Reader<'_> {
    fn span(&self, part: &str) -> std::ops::Range<usize> {
        let start = part.as_ptr().addr() - self.source.text().as_ptr().addr();
        start..start + part.len()
    }

    fn expected(&self, part: &str, what: &str) -> Diagnostic {
        match Oddity::among(part, self.span(part).start) {
            Some(oddity) => oddity.error(self.source),
            None => self.source.error(self.span(part), format!("expected {what}")),
        }
    }

    fn number(&self, text: &str) -> Result<u64, Diagnostic> {
        text.parse().map_err(|_| self.expected(text, "a number"))
    }

    fn state(&mut self, text: &str, states: u64) -> Result<State, Diagnostic> {
        if text == "-1" {
            return Ok(ERROR);
        }
        match self.number(text)? {
            number if number < states => {
                Ok(*self.states.entry(number).or_insert_with(|| self.builder.state()))
            }
            _ => Err(self.expected(text, &format!("a state below {states}, or -1 for the error"))),
        }
    }
}
