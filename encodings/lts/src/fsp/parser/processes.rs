//! The bodies of primitive and of composite processes.

use super::{Parser, Read};
use crate::fsp::syntax::{Body, Branch, Call, Local, stored};

impl Parser<'_> {
    pub(super) fn local(&mut self) -> Read<usize> {
        let local = self.nested(|it| {
            if it.take("(")? {
                let branches = it.separated("|", Self::branch)?;
                return if it.take(")")? {
                    Ok(Local::Choice(branches))
                } else {
                    Err(it.expected("`|` or `)`"))
                };
            } else if it.take("if")? {
                let (condition, yes) = it.condition(Self::local)?;
                let no = if it.take("else")? {
                    it.local()?
                } else {
                    stored(&mut it.syntax.locals, Local::Stop)
                };
                return Ok(Local::If(condition, yes, no));
            }
            it.named()
        })?;
        Ok(stored(&mut self.syntax.locals, local))
    }

    fn named(&mut self) -> Read<Local> {
        let call = self.call("a process, or actions in brackets such as `(a -> P)`")?;
        if !call.arguments.is_empty() || self.text() == ";" {
            self.expect(";")?;
            return Ok(Local::Sequence(call, self.local()?));
        }
        let mut indices = Vec::new();
        while self.take("[")? {
            indices.push(self.expression()?);
            self.expect("]")?;
        }
        Ok(match (&*call.name.text, &indices[..]) {
            ("STOP", []) => Local::Stop,
            ("END", []) => Local::End,
            ("ERROR", []) => Local::Error,
            _ => Local::Named(call.name, indices),
        })
    }

    fn branch(&mut self) -> Read<Branch> {
        let guard = self.take("when")?.then(|| self.expression()).transpose()?;
        let mut actions = vec![self.labels()?];
        self.expect("->")?;
        while let Some(labels) = self.labels_before(&["->"])? {
            actions.push(labels);
            self.advance()?;
        }
        Ok(Branch { guard, actions, next: self.local()? })
    }

    /// What follows an `if`, up to its `else`.
    fn condition(&mut self, branch: impl Fn(&mut Self) -> Read<usize>) -> Read<(usize, usize)> {
        let condition = self.expression()?;
        self.expect("then")?;
        Ok((condition, branch(self)?))
    }

    fn call(&mut self, what: &str) -> Read<Call> {
        let (name, mut arguments) = (self.name(what)?, Vec::new());
        if self.take("(")? {
            arguments = self.separated(",", Self::expression)?;
            self.expect(")")?;
        }
        Ok(Call { name, arguments })
    }

    /// A relabelling at its end applies after the labels at its start.
    pub(super) fn body(&mut self) -> Read<usize> {
        let mut body = self.labelled()?;
        while self.take("/")? {
            let renamed = Body::Renamed(self.renaming()?, body);
            body = stored(&mut self.syntax.bodies, renamed);
        }
        Ok(body)
    }

    fn labelled(&mut self) -> Read<usize> {
        let body = self.nested(|it| {
            if it.take("forall")? {
                return Ok(Body::Forall(it.indices()?, it.body()?));
            } else if it.take("if")? {
                let (condition, yes) = it.condition(Self::body)?;
                let nothing = stored(&mut it.syntax.bodies, Body::Parallel(Vec::new()));
                return Ok(Body::If(
                    condition,
                    yes,
                    if it.take("else")? { it.body()? } else { nothing },
                ));
            } else if it.take("(")? {
                let parts = it.separated("||", Self::body)?;
                return if it.take(")")? {
                    Ok(Body::Parallel(parts))
                } else {
                    Err(it.expected("`||` or `)`"))
                };
            }
            let is_a_label = it.kind != super::Kind::Lower || it.is_before_a_colon()?;
            Ok(match is_a_label.then(|| it.labels_before(&[":", "::"])).transpose()?.flatten() {
                Some(labels) if it.advance()? == ":" => Body::Labelled(labels, it.labelled()?),
                Some(labels) => Body::Shared(labels, it.labelled()?),
                None => Body::Call(it.call("a process, whose name starts with a capital")?),
            })
        })?;
        Ok(stored(&mut self.syntax.bodies, body))
    }

    /// Whether the next word goes on as a label does, rather than being a process in the wrong case.
    fn is_before_a_colon(&self) -> Read<bool> {
        let (_, next) = crate::fsp::lexer::token(self.source, self.span.end)?;
        Ok([":", "::", ".", "["].contains(&&self.source.text()[next]))
    }
}
