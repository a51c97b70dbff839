//! Tokens.

use crate::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// In lower case, or quoted.
    Word,
    Variable,
    /// `$word`.
    Defined,
    /// `$$word`.
    System,
    /// A distinct object, in double quotes.
    Object,
    Integer,
    Rational,
    Real,
    /// A connective or punctuation.
    Mark,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Span,
}

#[derive(Clone)]
pub struct Lexer<'a> {
    text: &'a str,
    at: usize,
    /// Whether words may hold a `$`, as the elements in some of Vampire's models do.
    is_lenient: bool,
}

pub type Scanned<T> = Result<T, (Span, &'static str)>;

/// Whether `text` is one token of this kind.
pub fn is_token(text: &str, kind: Kind) -> bool {
    Lexer::new(text).next().is_ok_and(|token| token.kind == kind && token.text == text)
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0, is_lenient: false }
    }

    /// A lexer for a part of `text` that holds a model.
    pub fn for_model(text: &'a str, part: Span) -> Self {
        Self { text: &text[..part.end], at: part.start, is_lenient: true }
    }

    pub fn next(&mut self) -> Scanned<Token<'a>> {
        self.skip_blanks()?;
        let start = self.at;
        let (kind, end) = match &self.text.as_bytes()[start..] {
            [] => (Kind::End, start),
            [b'a'..=b'z', ..] => (Kind::Word, self.word(start)),
            [b'A'..=b'Z', ..] => (Kind::Variable, self.word(start)),
            [b'`', b'A'..=b'Z', ..] => (Kind::Word, self.word(start + 1)),
            [b'$', b'$', ..] => (Kind::System, self.word(start + 2)),
            [b'$', ..] => (Kind::Defined, self.word(start + 1)),
            [b'\'', b'\'', ..] => {
                return Err(((start..start + 2).into(), "a name cannot be empty"));
            }
            [b'\'', ..] => (Kind::Word, self.quotation(b'\'')?),
            [b'"', ..] => (Kind::Object, self.quotation(b'"')?),
            [b'0'..=b'9', ..] => self.number(start),
            [b'+' | b'-', b'0'..=b'9', ..] => self.number(start + 1),
            [0x80..=0xff, ..] => {
                let fault = "only a name in single quotes can have a character that is not ASCII";
                return Err(((start..start + 1).into(), fault));
            }
            rest => match mark_length(rest) {
                0 => return Err(((start..start + 1).into(), "this character has no meaning here")),
                length => (Kind::Mark, start + length),
            },
        };
        self.at = end;
        Ok(Token { kind, text: &self.text[start..end], span: (start..end).into() })
    }

    fn skip_blanks(&mut self) -> Scanned<()> {
        loop {
            self.at = self.run(self.at, |byte| byte.is_ascii_whitespace());
            let rest = &self.text[self.at..];
            self.at += match rest.as_bytes() {
                [b'%', ..] => rest.find('\n').unwrap_or(rest.len()),
                [b'/', b'*', ..] => match rest[2..].find("*/") {
                    Some(length) => length + 4,
                    None => return Err(((self.at..self.at + 2).into(), "this comment never ends")),
                },
                [0x80..=0xff, ..] if rest.starts_with(char::is_whitespace) => {
                    rest.len() - rest.trim_start().len()
                }
                _ => return Ok(()),
            };
        }
    }

    /// The end of the bytes from `start` that are wanted.
    fn run(&self, start: usize, wanted: impl Fn(u8) -> bool) -> usize {
        start + self.text.as_bytes()[start..].iter().take_while(|&&byte| wanted(byte)).count()
    }

    fn word(&self, start: usize) -> usize {
        self.run(start, |it| {
            it.is_ascii_alphanumeric() || it == b'_' || (it == b'$' && self.is_lenient)
        })
    }

    fn quotation(&self, quote: u8) -> Scanned<usize> {
        let mut at = self.at + 1;
        loop {
            match &self.text.as_bytes()[at..] {
                [] | [b'\n', ..] => {
                    return Err(((self.at..at).into(), "this quotation does not end on its line"));
                }
                [b'\\', next, ..] if *next == quote || *next == b'\\' => at += 2,
                [b'\\', ..] => {
                    return Err(((at..at + 1).into(), "only the quote and `\\` can follow a `\\`"));
                }
                [byte, ..] if *byte == quote => return Ok(at + 1),
                _ => at += 1,
            }
        }
    }

    fn number(&self, start: usize) -> (Kind, usize) {
        let (bytes, digits) = (self.text.as_bytes(), |at| self.run(at, |it| it.is_ascii_digit()));
        let whole = digits(start);
        let fraction = match bytes[whole..] {
            [b'/', b'0'..=b'9', ..] => return (Kind::Rational, digits(whole + 1)),
            [b'.', b'0'..=b'9', ..] => digits(whole + 1),
            _ => whole,
        };
        match bytes[fraction..] {
            [b'e' | b'E', b'0'..=b'9', ..] => (Kind::Real, digits(fraction + 1)),
            [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => (Kind::Real, digits(fraction + 2)),
            _ => (if fraction == whole { Kind::Integer } else { Kind::Real }, fraction),
        }
    }
}

/// The length of the connective or punctuation that starts `text`; 0 if none does.
fn mark_length(text: &[u8]) -> usize {
    match text {
        [b'<', b'=' | b'~' | b'.', b'>', ..]
        | [b'-', b'-', b'>', ..]
        | [b'@', b'@', b'+' | b'-', ..]
        | [b'[', b'.', b']', ..]
        | [b'{', b'.', b'}', ..]
        | [b'(', b'.', b')', ..] => 3,
        // An application to a signed number.
        [b'@', b'+' | b'-', b'0'..=b'9', ..] => 1,
        [b'=', b'>' | b'=', ..]
        | [b'<', b'=' | b'<', ..]
        | [b'~', b'|' | b'&', ..]
        | [b'!', b'=' | b'!' | b'>', ..]
        | [b'?', b'?' | b'*', ..]
        | [b'@', b'+' | b'-' | b'=', ..]
        | [b':', b'=', ..] => 2,
        [byte, ..] => usize::from(b"(),.[]:!?~&|=@^>*+-#{}".contains(byte)),
        [] => 0,
    }
}
