//! The tokens of `.nun`. Keywords and signs are told apart by their text.

use logos::Logos;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"\s+")]
#[logos(skip r"#[^\n]*")]
pub(super) enum Token {
    #[regex("[A-Za-z][A-Za-z0-9_]*")]
    Word,
    #[regex("[+-]?[0-9]+")]
    Number,
    #[regex(r#""[^"]*""#)]
    Path,
    #[regex(r":=|->|=>|!=|&&|\|\||[()\[\]._:;?=|~@]")]
    Sign,
    Stray,
    End,
}

pub(super) const STATEMENTS: [&str; 11] =
    ["val", "axiom", "goal", "data", "codata", "rec", "spec", "pred", "copred", "copy", "include"];

const OTHER_KEYWORDS: [&str; 24] = [
    "type",
    "prop",
    "subset",
    "quotient",
    "partial_quotient",
    "abstract",
    "concrete",
    "wf",
    "and",
    "fun",
    "forall",
    "exists",
    "pi",
    "let",
    "in",
    "if",
    "then",
    "else",
    "match",
    "with",
    "end",
    "asserting",
    "true",
    "false",
];

pub(super) fn is_keyword(word: &str) -> bool {
    STATEMENTS.contains(&word) || OTHER_KEYWORDS.contains(&word)
}

/// Whether the text starts as a `.nun` file does, and as none in `.cav` or TPTP does.
pub fn starts_with_a_statement(text: &str) -> bool {
    let mut tokens = Token::lexer(text).spanned().map(|(token, span)| (token, &text[span]));
    match (tokens.next(), tokens.next()) {
        (Some((_, "include")), Some((next, _))) => next == Ok(Token::Path),
        (Some((_, "axiom")), _) => text.trim_start().starts_with('#'),
        (Some((_, word)), _) => STATEMENTS.contains(&word),
        (None, _) => false,
    }
}
