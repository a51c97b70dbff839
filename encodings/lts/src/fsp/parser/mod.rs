//! Reads FSP by recursive descent. This file has the cursor and the definitions.

mod labels;
mod processes;

use std::ops::Range;

use cavil_logic::text::{Diagnostic, Source};
use cavil_sat::{Budget, deep};

use super::lexer::{self, Kind};
use super::syntax::{Body, Definition, Domain, Equation, Form, Name, Place, Syntax, stored};
use crate::Label;

type Read<T> = Result<T, Diagnostic>;

const KEYWORDS: [&str; 4] = ["property", "minimal", "deterministic", "compose"];
const UNSUPPORTED: [&str; 5] = ["fluent", "assert", "ltl_property", "constraint", "import"];

pub(super) struct Parser<'a> {
    source: &'a Source,
    number: usize,
    syntax: &'a mut Syntax,
    budget: &'a Budget,
    nesting_limit: usize,
    depth: usize,
    /// The next token.
    kind: Kind,
    span: Range<usize>,
}

impl<'a> Parser<'a> {
    pub fn new(
        source: &'a Source,
        syntax: &'a mut Syntax,
        nesting_limit: usize,
        budget: &'a Budget,
    ) -> Self {
        let number = stored(&mut syntax.sources, source.clone());
        Self {
            source,
            number,
            syntax,
            budget,
            nesting_limit,
            depth: 0,
            kind: Kind::Mark,
            span: 0..0,
        }
    }

    pub fn place(&self, span: Range<usize>) -> Place {
        Place(self.number, span.start, span.end)
    }

    pub fn file(&mut self) -> Read<()> {
        self.advance()?;
        while self.kind != Kind::End {
            match self.text() {
                "const" | "range" | "set" => self.global()?,
                "progress" | "menu" => self.pass_over()?,
                "animation" => self.pass_over_animation()?,
                word if UNSUPPORTED.contains(&word) => {
                    let error =
                        self.source.error(self.span.clone(), format!("`{word}` is not supported"));
                    return Err(error.with_help("state a safety property as a `property` process"));
                }
                _ => self.definition()?,
            }
        }
        Ok(())
    }

    /// Compositions with `||` between them, and nothing else.
    pub fn target(&mut self) -> Read<usize> {
        self.advance()?;
        let parts = self.separated("||", Self::body)?;
        if self.kind != Kind::End {
            return Err(self.expected("`||`"));
        }
        Ok(stored(&mut self.syntax.bodies, Body::Parallel(parts)))
    }

    fn global(&mut self) -> Read<()> {
        let (start, keyword) = (self.span.start, self.advance()?);
        let name = self.name("a name in capitals")?;
        self.expect("=")?;
        let domain = match keyword {
            "set" => self.set()?,
            "const" => Domain::Value(self.simple_expression()?),
            _ => {
                let low = self.simple_expression()?;
                self.expect("..")?;
                Domain::Range(low, self.simple_expression()?)
            }
        };
        let written = &self.source.text()[start..self.span.start.max(start)];
        let text = Vec::from_iter(lexer::kinds(written).map(|it| it.1)).join(" ");
        // Files that are read together may each have the same declaration.
        if let Some((first, ..)) = self.syntax.globals.get(&name.text).filter(|it| it.2 != text) {
            return Err(self.syntax.defined_twice(&name, first));
        }
        self.syntax.globals.insert(name.text.clone(), (name, domain, text));
        Ok(())
    }

    /// A `progress` or a `menu`, which says nothing about safety.
    fn pass_over(&mut self) -> Read<()> {
        self.advance()?;
        self.name("a name in capitals")?;
        self.indices()?;
        self.expect("=")?;
        if self.take("if")? {
            self.labels()?;
            self.expect("then")?;
        }
        self.labels().map(drop)
    }

    fn pass_over_animation(&mut self) -> Read<()> {
        self.advance()?;
        self.name("a name in capitals")?;
        self.expect("=")?;
        self.advance()?;
        if self.take("target")? {
            self.name("a process")?;
        }
        while self.take("actions")? || self.take("controls")? {
            self.renaming()?;
        }
        Ok(())
    }

    fn definition(&mut self) -> Read<()> {
        let mut keywords = Vec::new();
        while KEYWORDS.contains(&self.text()) {
            keywords.push(self.advance()?.into());
        }
        let is_composite = self.take("||")?;
        let name = self.name("a definition, such as `P = (a -> P).`")?;
        let mut parameters = Vec::new();
        if self.take("(")? {
            parameters = self.separated(",", Self::parameter)?;
            self.expect(")")?;
        }
        self.expect("=")?;
        let form = match is_composite {
            true => Form::Composite { body: self.body()?, priority: self.either("<<", ">>")? },
            false => self.primitive(&name)?,
        };
        let hiding = self.either("\\", "@")?;
        if !self.take(".")? {
            return Err(self.expected(if is_composite { "`.`" } else { "`,` or `.`" }));
        }
        self.syntax.define(Definition { name, parameters, keywords, form, hiding })
    }

    fn parameter(&mut self) -> Read<(Label, usize)> {
        let name = self.name("a parameter, such as `N=3`")?;
        self.expect("=")?;
        Ok((name.text, self.expression()?))
    }

    fn primitive(&mut self, name: &Name) -> Read<Form> {
        let mut equations =
            vec![Equation { name: name.clone(), indices: Vec::new(), local: self.local()? }];
        while self.take(",")? {
            let (name, indices) = (self.name("a local process")?, self.indices()?);
            self.expect("=")?;
            equations.push(Equation { name, indices, local: self.local()? });
        }
        let extension = self.take("+")?.then(|| self.set()).transpose()?;
        let renaming = self.take("/")?.then(|| self.renaming()).transpose()?;
        Ok(Form::Primitive { equations, extension, renaming })
    }

    /// A set after one of two marks, and whether that was the first.
    fn either(&mut self, first: &str, second: &str) -> Read<Option<(bool, Domain)>> {
        let is_first = self.text() == first;
        (self.take(first)? || self.take(second)?).then(|| Ok((is_first, self.set()?))).transpose()
    }

    fn text(&self) -> &'a str {
        &self.source.text()[self.span.clone()]
    }

    /// Gives the text of the token that it passes.
    fn advance(&mut self) -> Read<&'a str> {
        self.budget.spend(6)?;
        let passed = self.text();
        if self.kind != Kind::End {
            (self.kind, self.span) = lexer::token(self.source, self.span.end)?;
        }
        Ok(passed)
    }

    fn take(&mut self, text: &str) -> Read<bool> {
        (self.text() == text).then(|| self.advance()).transpose().map(|it| it.is_some())
    }

    fn expect(&mut self, text: &str) -> Read<()> {
        if self.take(text)? { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    fn expected(&self, what: &str) -> Diagnostic {
        let found = if self.kind == Kind::End {
            "the end".into()
        } else {
            format!("`{:.40}`", self.text())
        };
        self.source.error(self.span.clone(), format!("expected {what}, but found {found}"))
    }

    fn name(&mut self, what: &str) -> Read<Name> {
        match (self.kind, self.place(self.span.clone())) {
            (Kind::Upper, place) => Ok(Name { text: self.advance()?.into(), place }),
            _ => Err(self.expected(what)),
        }
    }

    fn separated<T>(&mut self, mark: &str, item: impl Fn(&mut Self) -> Read<T>) -> Read<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.take(mark)? {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        if self.depth == self.nesting_limit {
            let message =
                format!("the input nests deeper than the limit of {}", self.nesting_limit);
            return Err(self
                .source
                .error(self.span.clone(), message)
                .with_help("raise the limit with `--max-nesting`"));
        }
        self.depth += 1;
        let read = deep(|| read(self));
        self.depth -= 1;
        read
    }
}
