//! Splits text into S-expressions, one command at a time and without recursion.

use cavil_logic::text::Oddity;

use super::refusal::{Read, Refusal};
use super::sexpr::{RESERVED, Sexpr, Shape};
use crate::{Context, Span};

pub(super) struct Parser<'a> {
    text: &'a str,
    at: usize,
    context: &'a Context,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, context: &'a Context) -> Self {
        Self { text, at: 0, context }
    }

    /// The next whole S-expression, or `None` at the end of the text.
    pub fn next(&mut self) -> Read<Option<Sexpr<'a>>> {
        // The items of all open lists share one stack, so that each list is allocated once.
        let mut items = Vec::new();
        let mut open: Vec<(usize, usize)> = Vec::new();
        loop {
            self.context.budget.spend(1)?;
            self.skip_blanks();
            let start = self.at;
            let item = match self.text.as_bytes().get(start) {
                None => return open.first().map_or(Ok(None), |list| Err(unclosed(list.0))),
                Some(b'(') if open.len() >= self.context.nesting_limit => {
                    return Err(Refusal::TooDeep(Span::from(start..start + 1)));
                }
                Some(b'(') => {
                    self.at += 1;
                    open.push((start, items.len()));
                    continue;
                }
                Some(b')') => {
                    self.at += 1;
                    let (start, first) = open.pop().ok_or_else(|| {
                        self.error(start, "this `)` closes nothing").help("remove it")
                    })?;
                    let shape = Shape::List(items.drain(first..).collect());
                    Sexpr { shape, span: Span::from(start..self.at) }
                }
                Some(_) => Sexpr { shape: self.atom()?, span: Span::from(start..self.at) },
            };
            if open.is_empty() {
                return Ok(Some(item));
            }
            items.push(item);
        }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn skip_blanks(&mut self) {
        loop {
            let rest = self.rest().trim_start();
            self.at = self.text.len() - rest.len();
            if !rest.starts_with(';') {
                return;
            }
            self.at += rest.find(['\n', '\r']).unwrap_or(rest.len());
        }
    }

    fn atom(&mut self) -> Read<Shape<'a>> {
        let start = self.at;
        if self.rest().starts_with('|') {
            return self.quoted('|').map(Shape::Symbol);
        }
        if self.rest().starts_with('"') {
            // A doubled quotation mark stands for one, and reads as two adjacent strings.
            while self.rest().starts_with('"') {
                self.quoted('"')?;
            }
            return Ok(Shape::String(&self.text[start + 1..self.at - 1]));
        }
        let ends = |c: char| c.is_whitespace() || matches!(c, '(' | ')' | ';' | '"' | '|');
        let word = self.rest().split(ends).next().unwrap_or_default();
        self.at += word.len();
        if let Some(oddity) = Oddity::in_name(word, start) {
            return Err(Refusal::invalid(oddity.span, oddity.message()).help(oddity.advice));
        }
        classify(word).map_err(|message| self.error(start, message))
    }

    fn quoted(&mut self, quote: char) -> Read<&'a str> {
        let start = self.at;
        self.at += 1;
        let Some((inside, _)) = self.rest().split_once(quote) else {
            return Err(self.error(start, format!("this `{quote}` is never closed")));
        };
        self.at += inside.len() + 1;
        Ok(inside)
    }

    fn error(&self, start: usize, message: impl Into<String>) -> Refusal {
        Refusal::invalid(Span::from(start..self.at), message)
    }
}

fn unclosed(start: usize) -> Refusal {
    Refusal::invalid(Span::from(start..start + 1), "this `(` is never closed")
        .help("add the missing `)` to this command")
}

fn classify(word: &str) -> Result<Shape<'_>, String> {
    let digits = |text: &str, radix| !text.is_empty() && text.chars().all(|c| c.is_digit(radix));
    let prefixed = |prefix, radix| word.strip_prefix(prefix).is_some_and(|it| digits(it, radix));
    if let Some(control) = word.chars().find(|c| c.is_control()) {
        return Err(format!("the character U+{:04X} cannot stand here", u32::from(control)));
    }
    match word.as_bytes()[0] {
        b':' => Ok(Shape::Keyword(word)),
        b'#' if prefixed("#b", 2) || prefixed("#x", 16) => Ok(Shape::Bits(word)),
        b'#' => Err(format!("`{word}` is not a binary or hexadecimal literal")),
        b'0'..=b'9' => match word.split_once('.') {
            None if digits(word, 10) => Ok(Shape::Numeral(word)),
            Some((whole, part)) if digits(whole, 10) && (part.is_empty() || digits(part, 10)) => {
                Ok(Shape::Decimal)
            }
            _ => Err(format!("`{word}` is not a number, and a name cannot start with a digit")),
        },
        _ if RESERVED.contains(&word) => Ok(Shape::Reserved(word)),
        _ => Ok(Shape::Symbol(word)),
    }
}
