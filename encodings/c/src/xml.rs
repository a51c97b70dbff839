//! The little that the XML formats share.

use cavil_logic::text::{Diagnostic, Source};
use roxmltree::{Document, Node, ParsingOptions};

pub(crate) const DECLARATION: &str =
    "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"no\"?>\n";
/// The parser recurses, and no format here nests more than a few deep.
const DEEPEST: usize = 64;

/// A document whose root has this name. It may name a DTD, which is not read.
pub(crate) fn read<'a>(source: &'a Source, root: &str) -> Result<Document<'a>, Diagnostic> {
    let (text, mut depth) = (source.text(), 0usize);
    if let Some(at) = text.find("<!ENTITY") {
        return Err(source.error(at..at + 1, "an entity cannot be declared here"));
    }
    for (at, _) in text.match_indices(['<', '/']) {
        match &text.as_bytes()[at..] {
            [b'<', b'/', ..] | [b'/', b'>', ..] => depth = depth.saturating_sub(1),
            [b'<', next, ..] if !b"?!".contains(next) => depth += 1,
            _ => {}
        }
        if depth > DEEPEST {
            return Err(source.error(at..at + 1, format!("this nests more than {DEEPEST} deep")));
        }
    }
    // An end of a tag within a comment or a text would fool that count, so there is stack for every tag.
    let stack = (1 << 20) + 2048 * text.matches('<').count();
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document =
        stacker::maybe_grow(stack, stack, || Document::parse_with_options(text, options)).map_err(
            |error| {
                let place = error.pos();
                let line = text
                    .split_inclusive('\n')
                    .take(place.row as usize - 1)
                    .map(str::len)
                    .sum::<usize>();
                let at = text[line..]
                    .char_indices()
                    .nth(place.col as usize - 1)
                    .map_or(text.len(), |it| line + it.0);
                source.error(at..at, format!("this is not XML: {error}"))
            },
        )?;
    match document.root_element().tag_name().name() == root {
        true => Ok(document),
        false => Err(error(source, document.root_element(), format!("expected `<{root}>`"))),
    }
}

pub(crate) fn error(source: &Source, node: Node, message: impl Into<String>) -> Diagnostic {
    let start = node.range().start;
    source.error(
        start..source.text()[start..].find('>').map_or(start, |end| start + end + 1),
        message,
    )
}

pub(crate) fn children<'a, 't>(
    node: Node<'a, 't>,
    name: &'a str,
) -> impl Iterator<Item = Node<'a, 't>> {
    node.children().filter(move |it| it.tag_name().name() == name)
}

pub(crate) fn escaped(text: &str) -> String {
    let text = text.replace(|it: char| it.is_control() && it != '\n', " ");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
