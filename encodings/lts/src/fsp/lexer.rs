//! FSP's tokens.

use std::ops::Range;

use cavil_logic::text::{Diagnostic, Oddity, Source};
use logos::Logos;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\r\n\f]+|//[^\r\n]*")]
pub(super) enum Kind {
    /// A process, a constant, a range or a set.
    #[regex(r"\p{Lu}[\p{L}0-9_]*")]
    Upper,
    /// An action, a variable or a keyword.
    #[regex(r"[\p{Ll}\p{Lo}_][\p{L}0-9_]*")]
    Lower,
    #[regex("[0-9]+")]
    Number,
    /// An action with any name, as `.aut` files have them.
    #[regex(r#""[^"\x00-\x1f]+""#)]
    Quoted,
    #[regex(r"->|\|\||&&|::|\.\.|<<|>>|<=|>=|==|!=|[-+*/%&|^!<>=(){}\[\],.:;@\\#']")]
    Mark,
    #[token("/*", comment)]
    Unclosed,
    End,
}

fn comment(lexer: &mut logos::Lexer<Kind>) -> logos::Filter<()> {
    let Some(length) = lexer.remainder().find("*/") else { return logos::Filter::Emit(()) };
    lexer.bump(length + 2);
    logos::Filter::Skip
}

/// The tokens and their texts, up to the first fault.
pub(super) fn kinds(text: &str) -> impl Iterator<Item = (Kind, &str)> {
    Kind::lexer(text).spanned().map_while(|(kind, span)| Some((kind.ok()?, &text[span])))
}

/// The first token from `start` on.
pub(super) fn token(source: &Source, start: usize) -> Result<(Kind, Range<usize>), Diagnostic> {
    let (text, mut lexer) = (source.text(), Kind::lexer(&source.text()[start..]));
    let kind = lexer.next();
    let (at, end) = (start + lexer.span().start, start + lexer.span().end);
    match kind {
        None => Ok((Kind::End, text.trim_end().len()..text.trim_end().len())),
        Some(Ok(Kind::Unclosed)) => Err(source.error(at..end, "this comment does not end")),
        Some(Ok(kind)) => Oddity::in_name(&text[at..end], at)
            .map_or(Ok((kind, at..end)), |it| Err(it.error(source))),
        Some(Err(())) => {
            let first = text[at..].chars().next().unwrap_or_default();
            let span = at..at + first.len_utf8();
            let word = text[..at].char_indices().next_back().map_or(at, |it| it.0);
            Err(match Oddity::in_name(&text[word..span.end], word) {
                Some(oddity) => oddity.error(source),
                None => source.error(span, format!("the character {first:?} has no meaning here")),
            })
        }
    }
}
