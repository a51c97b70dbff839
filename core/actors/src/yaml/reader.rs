//! From the parser's events to values, following each `!include`.

use std::collections::HashMap;
use std::path::Path;

use cavil_logic::text::Oddity;
use saphyr_parser::{Event, Parser, ScalarStyle, StrInput};

use super::{Entries, Node, Read, Value, load};
use crate::access::Access;
use crate::{ArtifactType, Diagnostic, Location, Source};

const DEPTH_LIMIT: usize = 32;
/// Aliases and includes can multiply a small file, so values are counted as they are used.
const VALUE_LIMIT: usize = 100_000;

struct Reader<'a> {
    source: &'a Source,
    access: Option<&'a Access>,
    parser: Parser<'a, StrInput<'a>>,
    /// Where each character starts, since the parser counts those and not bytes.
    offsets: Vec<usize>,
    anchors: HashMap<usize, Node>,
    values_left: &'a mut usize,
}

pub(super) fn read(source: &Source, access: Option<&Access>) -> Read<Node> {
    Reader::document(source, access, 0, &mut { VALUE_LIMIT })
}

impl<'a> Reader<'a> {
    fn document(
        source: &'a Source,
        access: Option<&'a Access>,
        depth: usize,
        values_left: &'a mut usize,
    ) -> Read<Node> {
        let text = source.text();
        let offsets = text.char_indices().map(|it| it.0).collect();
        let parser = Parser::new_from_str(text);
        let mut reader =
            Self { source, access, parser, offsets, anchors: HashMap::new(), values_left };
        let node = reader.node(depth)?;
        if let Some(extra) = reader.node(depth)? {
            return Err(extra.error("expected one YAML document, but here is another"));
        }
        Ok(node.unwrap_or_else(|| Node::new(source.at(0..0), Value::Null)))
    }

    /// The next value, or `None` at the end of a list, a map or the text.
    fn node(&mut self, depth: usize) -> Read<Option<Node>> {
        let Some((event, place)) = self.event()? else { return Ok(None) };
        let too_deep = |place: &Location| {
            place.error(format!("this nests more than {DEPTH_LIMIT} deep, or includes itself"))
        };
        if depth > DEPTH_LIMIT {
            return Err(too_deep(&place));
        }
        if let Event::Scalar(_, ScalarStyle::Plain, ..) = event {
            refuse_pasted(&place)?;
        }
        let (node, anchor) = match event {
            Event::Scalar(name, _, anchor, Some(tag)) if tag.suffix == "include" => {
                let included = self.included(&name).map_err(|error| error.at(place))?;
                (Reader::document(&included, self.access, depth + 1, self.values_left)?, anchor)
            }
            Event::Scalar(text, style, anchor, _) => {
                let is_null = style == ScalarStyle::Plain && ["", "~", "null"].contains(&&*text);
                (
                    Node::new(place, if is_null { Value::Null } else { Value::Text(text.into()) }),
                    anchor,
                )
            }
            Event::SequenceStart(anchor, _) => {
                let items = std::iter::from_fn(|| self.node(depth + 1).transpose());
                (Node::new(place, Value::List(items.collect::<Read<_>>()?)), anchor)
            }
            Event::MappingStart(anchor, _) => (self.map(place, depth + 1)?, anchor),
            Event::Alias(anchor) => {
                let found = self.anchors.get(&anchor).cloned();
                let node =
                    found.ok_or_else(|| place.error("an alias cannot be inside its anchor"))?;
                if depth + node.depth > DEPTH_LIMIT {
                    return Err(too_deep(&place));
                }
                self.count(node.size, &place)?;
                return Ok(Some(node));
            }
            _ => return Ok(None),
        };
        self.count(1, &node.place)?;
        self.anchors.insert(anchor, node.clone());
        Ok(Some(node))
    }

    fn included(&self, name: &str) -> Read<Source> {
        let access =
            self.access.ok_or_else(|| Diagnostic::error("nothing can be included here"))?;
        let path = access.resolve(self.source.folder().unwrap_or(Path::new("")), name)?;
        access.note(&path, ArtifactType::ACTOR_DEFINITION);
        load(&path)
    }

    fn map(&mut self, place: Location, depth: usize) -> Read<Node> {
        let mut entries = Entries::new();
        while let Some(key) = self.node(depth)? {
            let value = self.node(depth)?.ok_or_else(|| key.error("expected a value"))?;
            let name = key.text()?;
            if entries.insert(name.to_owned(), (key.place.clone(), value)).is_some() {
                return Err(key.error(format!("`{name}` is given twice")));
            }
        }
        let merged = entries.shift_remove("<<").map(|it| it.1);
        for other in merged.iter().flat_map(Node::items) {
            for (name, entry) in other.entries()? {
                entries.entry(name.clone()).or_insert_with(|| entry.clone());
            }
        }
        Ok(Node::new(place, Value::Map(entries)))
    }

    fn event(&mut self) -> Read<Option<(Event<'a>, Location)>> {
        let text = self.source.text();
        let offset = |at: usize| self.offsets.get(at).copied().unwrap_or(text.len());
        for next in self.parser.by_ref() {
            let (event, span) = next.map_err(|error| {
                let at = offset(error.marker().index());
                let error =
                    self.source.error(at..at + 1, format!("this is not YAML: {}", error.info()));
                // The parser may notice only lines later.
                let end =
                    text.get(at..).and_then(|it| it.find('\n')).map_or(text.len(), |it| at + it);
                match Oddity::among(&text[..end], 0) {
                    Some(it) => error.with_note(self.source.at(it.span), it.message()),
                    None => error,
                }
            })?;
            if !matches!(event, Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd) {
                return Ok(Some((
                    event,
                    self.source.at(offset(span.start.index())..offset(span.end.index())),
                )));
            }
        }
        Ok(None)
    }

    fn count(&mut self, values: usize, place: &Location) -> Read<()> {
        let too_many = || place.error(format!("there are more than {VALUE_LIMIT} values"));
        *self.values_left = self.values_left.checked_sub(values).ok_or_else(too_many)?;
        Ok(())
    }
}

/// To YAML a typographic quote or a non-breaking space is a letter like any other.
fn refuse_pasted(unquoted: &Location) -> Read<()> {
    let Some(oddity) = Oddity::among(unquoted.text(), unquoted.range().start) else {
        return Ok(());
    };
    let advice = format!("{}, or put the value in plain quotes", oddity.advice);
    Err(oddity.error(&unquoted.source).with_help(advice))
}
