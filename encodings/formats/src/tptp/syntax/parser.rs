//! Annotated formulas and includes, one at a time.

use cavil_logic::text::Oddity;

use super::lexer::{Kind, Lexer, Token};
use super::{Expr, Form, Include, Input, Language, Statement};
use crate::{Context, Diagnostic, Source, Span};

pub type Parsed<T> = Result<T, Diagnostic>;

#[derive(Clone)]
pub struct Parser<'a> {
    pub(super) source: &'a Source,
    pub(super) context: &'a Context,
    lexer: Lexer<'a>,
    /// The next token.
    pub(super) token: Token<'a>,
    /// The token before it.
    pub(super) last: Span,
    pub(super) language: Language,
    /// Whether the formula has had a connective in braces.
    pub(super) is_modal: bool,
    /// Whether the formula has had an equation without brackets next to an `@`.
    pub(super) is_ambiguous: bool,
    /// Whether such an equation is between the applications, rather than one of their parts.
    pub(super) applies_first: bool,
    pub(super) depth: usize,
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a Source, context: &'a Context) -> Parsed<Self> {
        Self::over(Lexer::new(source.text()), source, context)
    }

    /// A parser for the part of `source` that holds a model.
    pub fn for_model(source: &'a Source, part: Span, context: &'a Context) -> Parsed<Self> {
        Self::over(Lexer::for_model(source.text(), part), source, context)
    }

    fn over(lexer: Lexer<'a>, source: &'a Source, context: &'a Context) -> Parsed<Self> {
        let last = Span::default();
        let token = Token { kind: Kind::End, text: "", span: last };
        let mut parser = Self {
            source,
            context,
            lexer,
            token,
            last,
            language: Language::Fof,
            is_modal: false,
            is_ambiguous: false,
            applies_first: false,
            depth: 0,
        };
        parser.advance()?;
        Ok(parser)
    }

    /// Whether the text starts with `fof(`, `include(` or the like.
    pub fn recognises(text: &str) -> bool {
        let mut lexer = Lexer::new(text);
        let mut next = || lexer.next().map_or("", |token| token.text);
        let first = next();
        (first == "include" || Language::named(first).is_some()) && next() == "("
    }

    pub fn next(&mut self) -> Parsed<Option<Input<'a>>> {
        let language = Language::named(self.token.text);
        match self.token {
            Token { kind: Kind::End, .. } => return Ok(None),
            Token { text, .. } if text == "include" || language.is_some() => self.advance()?,
            _ => return Err(self.expected("`cnf`, `fof`, `tcf`, `tff`, `thf` or `include`")),
        };
        self.expect("(")?;
        let input = match language {
            Some(language) => Input::Statement(self.statement(language)?),
            None => Input::Include(self.include()?),
        };
        self.expect(")")?;
        if !self.eat(".")? {
            return Err(self.source.error(self.last, "expected a `.` after this bracket"));
        }
        Ok(Some(input))
    }

    fn statement(&mut self, language: Language) -> Parsed<Statement<'a>> {
        (self.language, self.is_modal, self.is_ambiguous) = (language, false, false);
        let name = self.name("the name of the formula")?;
        self.expect(",")?;
        let (role, mut subrole) = (self.name("a role, such as `axiom`")?, "");
        if self.eat("-")? {
            subrole = self.token.text;
            self.skip_until(",")?;
        }
        self.expect(",")?;
        let mut again = Self { applies_first: true, ..self.clone() };
        let formula = self.entry()?;
        let alternative = self.is_ambiguous.then(|| again.entry()).transpose()?;
        if self.eat(",")? {
            self.skip_until(")")?;
        }
        Ok(Statement { language, name, role, subrole, formula, alternative })
    }

    fn include(&mut self) -> Parsed<Include<'a>> {
        let path = self.name("the name of a file, in single quotes")?;
        let (mut selection, mut space) = (None, None);
        if self.eat(",")? {
            if !self.eat("*")? {
                self.expect("[")?;
                selection = Some(self.list("]", |this| this.name("the name of a formula"))?);
            }
            if self.eat(",")? {
                space = Some(self.name("the name of a space")?.span);
            }
        }
        Ok(Include { path, selection, space })
    }

    fn name(&mut self, what: &str) -> Parsed<Expr<'a>> {
        match self.token.kind {
            kind @ (Kind::Word | Kind::Integer) => self.leaf(Form::Atom(kind)),
            _ => Err(self.expected(what)),
        }
    }

    /// Passes over text that says nothing about the problem, up to an `end` in no bracket.
    pub(super) fn skip_until(&mut self, end: &str) -> Parsed<()> {
        let mut closers = Vec::new();
        while !(closers.is_empty() && self.token.text == end) {
            match self.token.text {
                "(" => closers.push(")"),
                "[" => closers.push("]"),
                "{" => closers.push("}"),
                text if closers.last() == Some(&text) => _ = closers.pop(),
                ")" | "]" | "}" | "." | "" => {
                    return Err(self.expected(&format!("`{}`", closers.last().unwrap_or(&end))));
                }
                _ => {}
            }
            self.advance()?;
        }
        Ok(())
    }

    /// Items between commas, and then `closer`.
    pub(super) fn list(
        &mut self,
        closer: &str,
        mut item: impl FnMut(&mut Self) -> Parsed<Expr<'a>>,
    ) -> Parsed<Vec<Expr<'a>>> {
        let mut items = Vec::new();
        if closer == "]" && self.eat(closer)? {
            return Ok(items);
        }
        loop {
            items.push(item(self)?);
            if self.eat(closer)? {
                return Ok(items);
            }
            if !self.eat(",")? {
                return Err(self.expected(&format!("`,` or `{closer}`")));
            }
        }
    }

    pub(super) fn advance(&mut self) -> Parsed<Token<'a>> {
        self.context.budget.spend(2)?;
        let next = self.lexer.next().map_err(|(span, fault)| {
            let oddity = Oddity::among(self.source.at(span).text(), span.start);
            oddity.map_or_else(|| self.source.error(span, fault), |it| it.error(self.source))
        })?;
        self.last = self.token.span;
        Ok(std::mem::replace(&mut self.token, next))
    }

    /// The next token, as a tree.
    pub(super) fn leaf(&mut self, form: Form) -> Parsed<Expr<'a>> {
        let Token { text, span, .. } = self.advance()?;
        Ok(Expr { form, text, parts: Vec::new(), span })
    }

    /// The tree that reaches from `start` to the last token taken.
    pub(super) fn node(
        &self,
        form: Form,
        text: &'a str,
        start: Span,
        parts: Vec<Expr<'a>>,
    ) -> Expr<'a> {
        Expr { form, text, parts, span: start.to(self.last) }
    }

    #[inline]
    pub(super) fn eat(&mut self, mark: &str) -> Parsed<bool> {
        if self.token.text == mark { self.advance().map(|_| true) } else { Ok(false) }
    }

    pub(super) fn expect(&mut self, mark: &str) -> Parsed<()> {
        if self.eat(mark)? { Ok(()) } else { Err(self.expected(&format!("`{mark}`"))) }
    }

    pub(super) fn expected(&self, what: &str) -> Diagnostic {
        match self.token {
            Token { kind: Kind::End, .. } => self
                .source
                .error(self.last, format!("expected {what} after this, but the text ends")),
            Token { text, span, .. } => {
                self.source.error(span, format!("expected {what}, but found `{text}`"))
            }
        }
    }
}
