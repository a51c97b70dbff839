//! Just enough of C's tokens to find comments, brackets and names.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Word,
    Literal,
    Comment,
    /// A whole line that starts with `#`, if they are asked for.
    Directive,
    Mark,
}

/// The tokens of a text. Any character that starts no other is a mark by itself.
pub(crate) fn tokens(
    text: &str,
    has_directives: bool,
) -> impl Iterator<Item = (Kind, Range<usize>)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let rest = text[at..].trim_start_matches(|it: char| it.is_ascii_whitespace());
        let (start, first) = (text.len() - rest.len(), rest.chars().next()?);
        let is_word = |it: char| it.is_ascii_alphanumeric() || it == '_' || it == '$';
        let (kind, length) = match first {
            '#' if has_directives => (Kind::Directive, line_length(rest)),
            '/' if rest.starts_with("//") => (Kind::Comment, line_length(rest)),
            '/' if rest.starts_with("/*") => {
                rest[2..].find("*/").map_or((Kind::Mark, 1), |end| (Kind::Comment, end + 4))
            }
            '"' | '\'' => (Kind::Literal, quoted_length(rest, first)),
            _ if is_word(first) => (Kind::Word, rest.find(|it| !is_word(it)).unwrap_or(rest.len())),
            _ => (Kind::Mark, first.len_utf8()),
        };
        at = start + length;
        Some((kind, start..at))
    })
}

/// Up to the first line end that no backslash joins to the next line.
fn line_length(text: &str) -> usize {
    let mut ends = text.match_indices('\n').map(|it| it.0);
    ends.find(|&end| !text[..end].trim_end_matches('\r').ends_with('\\')).unwrap_or(text.len())
}

fn quoted_length(text: &str, quote: char) -> usize {
    let mut characters = text.char_indices().skip(1);
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' => _ = characters.next(),
            '\n' => return at,
            _ if character == quote => return at + 1,
            _ => {}
        }
    }
    text.len()
}

/// The text with spaces for its comments and its line markers, so that every offset stays, and every
/// line is known by its true number.
pub(crate) fn blanked(text: &str) -> String {
    blanked_within(text, 0)
}

/// The same for the preprocessor, for which a directive goes on through a comment of several lines.
pub(crate) fn hollowed(text: &str) -> String {
    blanked_within(text, "/*".len())
}

fn blanked_within(text: &str, margin: usize) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for at in 0..bytes.len() {
        match bytes[at] {
            b'\r' if bytes.get(at + 1) != Some(&b'\n') => bytes[at] = b'\n',
            b'\x0b' | b'\x0c' => bytes[at] = b' ',
            _ => {}
        }
    }
    let text = String::from_utf8(bytes.clone()).unwrap_or_default();
    let mut blank = |span: Range<usize>| {
        bytes[span].iter_mut().filter(|it| **it != b'\n').for_each(|it| *it = b' ')
    };
    for (_, span) in tokens(&text, false).filter(|it| it.0 == Kind::Comment) {
        let margin = if text[span.clone()].starts_with("/*") && text[span.clone()].contains('\n') {
            margin
        } else {
            0
        };
        blank(span.start + margin..span.end - margin);
    }
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let rest = line.trim_start().strip_prefix('#').map(str::trim_start);
        let rest = rest.map(|it| it.strip_prefix("line").unwrap_or(it).trim_start());
        if rest.is_some_and(|it| it.starts_with(|it: char| it.is_ascii_digit())) {
            blank(start..start + line.len());
        }
        start += line.len();
    }
    String::from_utf8(bytes).unwrap_or_default()
}

/// Gives `int` to each function that is defined with no type, as old C allows and the parser does not.
pub(crate) fn with_implicit_ints(text: &str) -> String {
    let all = Vec::from_iter(tokens(text, true).filter(|it| it.0 != Kind::Directive));
    let word = |at: usize| all.get(at).map_or("", |it| &text[it.1.clone()]);
    let (mut whole, mut copied, mut depth) = (String::new(), 0, 0usize);
    // The other outermost braces are those of a type or an initializer.
    let mut is_body = false;
    for (at, (kind, span)) in all.iter().enumerate() {
        let is_first = at == 0 || word(at - 1) == ";" || word(at - 1) == "}" && is_body;
        let is_name =
            *kind == Kind::Word && !word(at).starts_with('_') && !SPECIFIERS.contains(&word(at));
        if depth == 0 && is_first && is_name && word(at + 1) == "(" && word(at + 2) != "*" {
            whole.extend([&text[copied..span.start], "int "]);
            copied = span.start;
        }
        match word(at) {
            "{" if depth == 0 => {
                (is_body, depth) = ([")", ";"].contains(&word(at.wrapping_sub(1))), 1)
            }
            "{" => depth += 1,
            "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    whole + &text[copied..]
}

const SPECIFIERS: [&str; 11] = [
    "void", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "typeof",
    "asm",
];
