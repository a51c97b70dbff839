//! The stream of tokens, and the steps that statements and terms share.

use cavil_logic::text::Oddity;
use cavil_sat::deep;
use logos::{Lexer, Logos};

use super::lexer::{Token, is_keyword};
use super::{ExprId, Form, Ident, Tree};
use crate::nun::Read;
use crate::{Context, Diagnostic, Source, Span};

pub struct Parser<'a> {
    pub(super) source: &'a Source,
    context: &'a Context,
    lexer: Lexer<'a, Token>,
    pub(super) token: Token,
    pub(super) span: Span,
    /// The token before the current one.
    previous: Span,
    exprs: Vec<(Form, Span)>,
    depth: usize,
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a Source, context: &'a Context) -> Self {
        let (lexer, span, exprs) = (Token::lexer(source.text()), Span::default(), Vec::new());
        let mut parser = Self {
            source,
            context,
            lexer,
            token: Token::End,
            span,
            previous: span,
            exprs,
            depth: 0,
        };
        parser.advance();
        parser
    }

    /// Moves on, and gives the place of the token that it leaves.
    pub(super) fn advance(&mut self) -> Span {
        self.previous = self.span;
        self.token = self.lexer.next().map_or(Token::End, |it| it.unwrap_or(Token::Stray));
        self.span = self.lexer.span().into();
        self.previous
    }

    pub(super) fn text(&self) -> &'a str {
        self.source.text().get(self.span.start..self.span.end).unwrap_or_default()
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        self.text() == text && {
            self.advance();
            true
        }
    }

    pub(super) fn expect(&mut self, text: &str) -> Read<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub(super) fn expected(&self, what: &str) -> Diagnostic {
        let found = self.source.at(self.span).text().to_owned();
        let error = |message: String| self.source.error(self.span, message);
        match (self.token, &*found) {
            (Token::End, _) => {
                let end = self.previous.end;
                self.source.error(end..end, format!("expected {what}, but the text ends"))
            }
            (Token::Stray, _) if let Some(oddity) = Oddity::among(&found, self.span.start) => {
                oddity.error(self.source)
            }
            (Token::Stray, _) if !found.is_ascii() => {
                error(format!("`{}` is not ASCII, as all of `.nun` is", found.escape_debug()))
            }
            (Token::Stray, _) if found.starts_with('"') => {
                error("this `\"` is never closed".into())
            }
            (Token::Stray, _) => {
                error(format!("`{}` has no meaning in `.nun`", found.escape_debug()))
            }
            (_, "_") | (Token::Number, _) => error(format!("expected {what}, but found `{found}`"))
                .with_help("a name starts with a letter, and there are no numerals"),
            (_, "fun" | "forall" | "exists" | "let" | "if") => {
                error(format!("expected {what}, but found `{found}`"))
                    .with_help(format!("put `{found} ...` in brackets"))
            }
            _ => error(format!("expected {what}, but found `{found}`")),
        }
    }

    pub(super) fn is_at_name(&self) -> bool {
        self.token == Token::Word && !is_keyword(self.text())
    }

    pub(super) fn name(&mut self) -> Read<Ident> {
        if self.is_at_name() { self.word() } else { Err(self.expected("a name")) }
    }

    /// The current token, whatever it is.
    pub(super) fn word(&mut self) -> Read<Ident> {
        self.context.budget.spend(4)?;
        Ok(Ident { text: self.text().into(), span: self.advance() })
    }

    /// Any number of items, for as long as one is seen to start.
    pub(super) fn many<T>(
        &mut self,
        starts: impl Fn(&Self) -> bool,
        item: impl Fn(&mut Self) -> Read<T>,
    ) -> Read<Vec<T>> {
        let mut items = Vec::new();
        while starts(self) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// One or more items with `separator` between them.
    pub(super) fn separated<T>(
        &mut self,
        separator: &str,
        item: impl Fn(&mut Self) -> Read<T>,
    ) -> Read<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(separator) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Runs a step that may recurse as deeply as the input nests.
    pub(super) fn nested<T>(&mut self, step: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        if self.depth >= self.context.nesting_limit {
            return Err(self.context.too_deep(self.source.at(self.span)));
        }
        self.depth += 1;
        let result = deep(|| step(self));
        self.depth -= 1;
        result
    }

    /// Adds what was written from `start` up to the current token.
    pub(super) fn add(&mut self, start: Span, form: Form) -> Read<ExprId> {
        self.context.budget.spend(8)?;
        self.exprs.push((form, start.to(self.previous)));
        Ok(ExprId(self.exprs.len() - 1))
    }

    pub(super) fn take_tree(&mut self) -> Tree {
        Tree { source: self.source.clone(), exprs: std::mem::take(&mut self.exprs) }
    }
}
