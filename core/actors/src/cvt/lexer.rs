//! The words of `.cvt`.

use cavil_logic::text::{Oddity, Span};
use logos::Logos;

use crate::{Diagnostic, Source};

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"\s+|//[^\n]*")]
pub(super) enum Token {
    #[regex(r"[A-Za-z_][A-Za-z0-9_]*")]
    Word,
    #[regex(r#""([^"\\\n]|\\[^\n])*""#)]
    Text,
    #[regex(r"'[A-Za-z_][A-Za-z0-9_-]*'")]
    Port,
    #[regex(r"[(){},;:.=]|==|!=")]
    Sign,
}

pub(super) fn tokens(source: &Source) -> Result<Vec<(Token, Span)>, Diagnostic> {
    let tokens = Token::lexer(source.text()).spanned().map(|(token, span)| match token {
        Ok(token) => Ok((token, span.into())),
        Err(()) => Err(stray(source, span.into())),
    });
    tokens.collect()
}

fn stray(source: &Source, span: Span) -> Diagnostic {
    // The character at which a token breaks off is just after it.
    let place = source.at(span.start..span.end + 1);
    if let Some(oddity) = Oddity::among(place.text(), span.start) {
        return oddity.error(source);
    }
    let message = match place.text().chars().next().unwrap_or_default() {
        '"' => "this text does not end on its line".into(),
        '\'' => "expected the name of a port between single quotes".into(),
        other if !other.is_ascii() => format!("{other:?} is not ASCII, as a name must be"),
        other => format!("unexpected character {other:?}"),
    };
    source.error(span, message)
}

/// As in Python, a backslash before any other character stays.
pub(super) fn unescaped(text: &str) -> String {
    let (mut plain, mut characters) = (String::new(), text.chars());
    while let Some(character) = characters.next() {
        match (character == '\\').then(|| characters.next()).flatten() {
            None => plain.push(character),
            Some('n') => plain.push('\n'),
            Some('t') => plain.push('\t'),
            Some(escaped @ ('"' | '\'' | '\\')) => plain.push(escaped),
            Some(other) => plain.extend(['\\', other]),
        }
    }
    plain
}
