//! The state of reading, and steps over tokens.

use cavil_logic::text::Oddity;
use cavil_relational::{Bounds, Error, Relation, TupleSet, Variable};
use cavil_sat::deep;
use logos::{Lexer, Logos};
use rustc_hash::FxHashMap;

use super::expression::Value;
use super::lexer::{Name, Token};
use crate::{Context, Diagnostic, Source, Span};

pub(super) type Parsed<T> = Result<T, Diagnostic>;

pub(super) struct Parser<'a> {
    pub source: &'a Source,
    context: &'a Context,
    lexer: Lexer<'a, Token>,
    pub token: Token,
    pub span: Span,
    /// The span of the token before.
    previous: Span,
    depth: usize,
    pub scope: Scope<'a>,
}

/// What is defined in the current problem, by name.
pub(super) struct Scope<'a> {
    pub bounds: Bounds,
    pub bit_width: u32,
    pub relations: FxHashMap<&'a str, (Relation, Span)>,
    pub variables: FxHashMap<&'a str, VariableUse>,
    pub tuples: FxHashMap<&'a str, Vec<usize>>,
    pub sets: FxHashMap<&'a str, TupleSet>,
    pub registers: FxHashMap<&'a str, Value>,
}

pub(super) struct VariableUse {
    pub variable: Variable,
    /// The number of declarations of it around the current place.
    pub declarations: usize,
    /// The latest occurrence outside all of them.
    pub loose: Option<Span>,
}

impl Scope<'_> {
    pub fn new(universe: usize) -> Self {
        let (relations, variables, tuples, sets, registers) = Default::default();
        Self {
            bounds: Bounds::new(universe),
            bit_width: 1,
            relations,
            variables,
            tuples,
            sets,
            registers,
        }
    }
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a Source, context: &'a Context) -> Self {
        let (lexer, span, scope) = (Token::lexer(source.text()), Span::default(), Scope::new(0));
        let mut parser = Self {
            source,
            context,
            lexer,
            token: Token::End,
            span,
            previous: span,
            depth: 0,
            scope,
        };
        parser.advance();
        parser
    }

    pub fn is_at_end(&self) -> bool {
        self.token == Token::End
    }

    pub fn text(&self) -> &'a str {
        self.source.text().get(self.span.start..self.span.end).unwrap_or_default()
    }

    /// The text of the token after the current one.
    pub fn peek(&self) -> &'a str {
        let mut lexer = self.lexer.clone();
        lexer.next().map_or("", |_| lexer.slice())
    }

    pub fn name(&self) -> Option<Name> {
        (self.token == Token::Word).then(|| Name::of(self.text()))?
    }

    /// Moves past the current token, and gives its text.
    pub fn advance(&mut self) -> &'a str {
        let text = self.text();
        self.token = self.lexer.next().map_or(Token::End, |token| token.unwrap_or(Token::Stray));
        self.previous = std::mem::replace(&mut self.span, self.lexer.span().into());
        text
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.text() == text;
        if found {
            self.advance();
        }
        found
    }

    pub fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub fn expected(&self, what: &str) -> Diagnostic {
        let found: String = self.text().chars().take(40).collect();
        let error = |message| self.source.error(self.span, message);
        match self.token {
            Token::End => self
                .source
                .error(self.previous, format!("expected {what} after this, but the input ends")),
            Token::Stray
                if let Some(oddity) =
                    Oddity::among(self.source.at(self.span).text(), self.span.start) =>
            {
                oddity.error(self.source)
            }
            Token::OpenComment => error("this comment is never closed".into()),
            Token::Number if found.starts_with(['+', '-']) => {
                error(format!("expected {what}, found `{found}`"))
                    .with_help("a sign belongs to the number after it; write `a - 1` with a space")
            }
            _ => error(format!(
                "expected {what}, found `{}`",
                found.escape_debug().to_string().replace("\\'", "'")
            )),
        }
    }

    /// The span from `start` to the last token that was passed.
    pub fn since(&self, start: Span) -> Span {
        start.to(self.previous)
    }

    /// Locates a fault that the engine found in the text since `start`.
    pub fn check<T>(&self, start: Span, result: Result<T, Error>) -> Parsed<T> {
        result.map_err(|error| self.source.error(self.since(start), error.to_string()))
    }

    pub fn number(&mut self, range: std::ops::RangeInclusive<i64>) -> Parsed<i64> {
        if self.token != Token::Number {
            return Err(self.expected("a number"));
        }
        let number = self.text().parse().ok().filter(|number| range.contains(number));
        let (least, most) = range.into_inner();
        let fault =
            || self.source.error(self.span, format!("expected a number from {least} to {most}"));
        let number = number.ok_or_else(fault)?;
        self.advance();
        Ok(number)
    }

    /// Items with commas between them, up to and including `close`.
    pub fn list<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(",") {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
            self.spend(4)?;
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub fn spend(&self, work: usize) -> Parsed<()> {
        Ok(self.context.budget.spend(work as u64)?)
    }

    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth > self.context.nesting_limit {
            return Err(self.context.too_deep(self.source.at(self.span)));
        }
        self.spend(8)?;
        self.depth += 1;
        let result = deep(|| read(self));
        self.depth -= 1;
        result
    }

    pub fn undefined(&self) -> Diagnostic {
        self.source.error(self.span, format!("the register `{}` has no value", self.text()))
    }
}
