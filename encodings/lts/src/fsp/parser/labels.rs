//! Labels, sets and expressions.

use super::{Kind, Parser, Read};
use crate::fsp::syntax::{Domain, Expression, Labels, Part, Renaming, stored};

/// From the loosest to the tightest, as in Java.
const OPERATORS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", "<=", ">", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];
const RESERVED: [&str; 5] = ["when", "if", "then", "else", "forall"];

impl Parser<'_> {
    pub(super) fn labels(&mut self) -> Read<Labels> {
        let mut parts = vec![self.part(true)?];
        loop {
            if self.text() == "[" || self.take(".")? {
                parts.push(self.part(false)?);
            } else {
                return Ok(parts);
            }
        }
    }

    /// The labels that are next, if one of the `marks` follows them. Otherwise nothing is read.
    pub(super) fn labels_before(&mut self, marks: &[&str]) -> Read<Option<Labels>> {
        let start = (self.kind, self.span.clone());
        let is_certain =
            self.kind != Kind::Upper && self.text() != "(" && !RESERVED.contains(&self.text());
        match self.labels() {
            Ok(labels) if marks.contains(&self.text()) => Ok(Some(labels)),
            Ok(_) if is_certain => Err(self.expected(&format!("`{}`", marks[0]))),
            Err(error) if is_certain || error.stop().is_some() => Err(error),
            _ => {
                (self.kind, self.span) = start;
                Ok(None)
            }
        }
    }

    fn part(&mut self, is_first: bool) -> Read<Part> {
        match (self.kind, self.text()) {
            (Kind::Lower, word) if !is_first || !RESERVED.contains(&word) => {
                Ok(Part::Word(self.advance()?.into()))
            }
            (Kind::Number, _) if !is_first => Ok(Part::Word(self.advance()?.into())),
            (Kind::Quoted, _) => Ok(Part::Word(self.advance()?.trim_matches('"').into())),
            (Kind::Upper, _) | (_, "{") => Ok(Part::Index(None, self.set()?)),
            (_, "[") => self.index(),
            _ => Err(self.expected("an action")),
        }
    }

    pub(super) fn indices(&mut self) -> Read<Labels> {
        std::iter::from_fn(|| (self.text() == "[").then(|| self.index())).collect()
    }

    fn index(&mut self) -> Read<Part> {
        self.expect("[")?;
        let (start, is_lower) = ((self.kind, self.span.clone()), self.kind == Kind::Lower);
        let first = self.advance()?;
        let variable = (is_lower && self.take(":")?).then(|| first.into());
        if variable.is_none() {
            (self.kind, self.span) = start;
        }
        let domain = if self.text() == "{" {
            self.set()?
        } else {
            let low = self.expression()?;
            if self.take("..")? {
                Domain::Range(low, self.expression()?)
            } else {
                Domain::Value(low)
            }
        };
        self.expect("]").map(|()| Part::Index(variable, domain))
    }

    pub(super) fn set(&mut self) -> Read<Domain> {
        if self.kind == Kind::Upper {
            let name = self.name("a set")?;
            return Ok(Domain::Value(stored(
                &mut self.syntax.expressions,
                (Expression::Name(name.text), name.place),
            )));
        }
        self.expect("{")?;
        let is_empty = self.text() == "}";
        let members =
            if is_empty { Vec::new() } else { self.nested(|it| it.separated(",", Self::members))? };
        self.expect("}").map(|()| Domain::Set(stored(&mut self.syntax.sets, members)))
    }

    /// Some labels in a set, perhaps without others.
    fn members(&mut self) -> Read<Labels> {
        let labels = self.labels()?;
        if !self.take("\\")? {
            return Ok(labels);
        }
        let unwanted = self.labels()?;
        let [all, unwanted] = [labels, unwanted].map(|it| stored(&mut self.syntax.sets, vec![it]));
        Ok(vec![Part::Index(None, Domain::Difference(all, unwanted))])
    }

    pub(super) fn renaming(&mut self) -> Read<usize> {
        let one = |it: &mut Self| {
            if it.take("forall")? {
                return Ok(Renaming::Forall(it.indices()?, it.renaming()?));
            }
            let new = it.labels()?;
            it.expect("/")?;
            Ok(Renaming::Pair(new, it.labels()?))
        };
        self.expect("{")?;
        let renamings = self.nested(|it| it.separated(",", one))?;
        self.expect("}").map(|()| stored(&mut self.syntax.renamings, renamings))
    }

    pub(super) fn expression(&mut self) -> Read<usize> {
        self.binary(0)
    }

    /// One with no `||`, which would start the next definition.
    pub(super) fn simple_expression(&mut self) -> Read<usize> {
        self.binary(1)
    }

    fn binary(&mut self, loosest: usize) -> Read<usize> {
        let mut left = self.nested(Self::unary)?;
        let levels = || OPERATORS.iter().enumerate().skip(loosest);
        while let Some((level, operator)) =
            levels().find_map(|(at, all)| Some((at, *all.iter().find(|it| **it == self.text())?)))
        {
            let place = self.place(self.span.clone());
            self.advance()?;
            let whole = Expression::Binary(operator, left, self.binary(level + 1)?);
            left = stored(&mut self.syntax.expressions, (whole, place));
        }
        Ok(left)
    }

    fn unary(&mut self) -> Read<usize> {
        let (place, text) = (self.place(self.span.clone()), self.text());
        let expression = if let Some(operator) = ["-", "+", "!"].into_iter().find(|it| *it == text)
        {
            self.advance()?;
            Expression::Unary(operator, self.nested(Self::unary)?)
        } else if self.take("(")? {
            let inner = self.expression()?;
            return self.expect(")").map(|()| inner);
        } else if self.take("#")? {
            Expression::Count(self.set()?)
        } else if self.take("'")? {
            let word = |it: &mut Self| match it.part(false)? {
                Part::Word(word) => Ok(word),
                Part::Index(..) => Err(it.syntax.error(place, "expected an action after this")),
            };
            Expression::Label(self.separated(".", word)?.join(".").into())
        } else if self.take("@")? {
            self.expect("(")?;
            let (set, (), index) = (self.set()?, self.expect(",")?, self.expression()?);
            self.expect(")").map(|()| Expression::Member(set, index))?
        } else if self.kind == Kind::Number {
            let number = self.advance()?.parse();
            Expression::Number(
                number.map_err(|_| self.syntax.error(place, "this number is too large"))?,
            )
        } else if matches!(self.kind, Kind::Upper | Kind::Lower) && !RESERVED.contains(&text) {
            Expression::Name(self.advance()?.into())
        } else {
            return Err(self.expected("an expression"));
        };
        Ok(stored(&mut self.syntax.expressions, (expression, place)))
    }
}
