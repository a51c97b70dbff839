//! Commands, and the assertion stack that they work on.

mod goals;

use std::time::Duration;

use cavil_logic::{Reason, ReasonKind};
use cavil_sat::Budget;

use super::Dialect;
use super::reader::{Reader, counted};
use super::refusal::{Read, Refusal};
use super::sexpr::{Sexpr, skip_attributes};
use super::signature::Signature;
use crate::{Context, Goal, Source, Span};
pub(super) use goals::Assertion;

/// The declarations and assertions in force between two commands.
pub(super) struct Script {
    /// The text of the current command, and the number of its first line.
    source: Source,
    first_line: usize,
    budget: Budget,
    keeps_axioms: bool,
    dialect: Dialect,
    signature: Signature,
    /// That of the latest check.
    checked: Signature,
    pub assertions: Vec<Assertion>,
    /// Those of the latest check alone.
    pub assumptions: Vec<Assertion>,
    /// The first thing in force that is not supported. Until it is popped, declarations and
    /// assertions are skipped, since they may depend on it.
    unsupported: Option<Reason>,
    stack: Vec<Pushed>,
    pub global_declarations: bool,
}

/// What one `push` saved.
struct Pushed {
    levels: usize,
    signature: Signature,
    assertions: usize,
    unsupported: Option<Reason>,
}

/// What a command asks of whoever runs the script.
pub(super) enum Request {
    Nothing,
    Check(Box<Goal>),
    Exit,
}

impl Request {
    fn check(goal: Goal) -> Self {
        Self::Check(Box::new(goal))
    }
}

impl Script {
    pub fn new(dialect: Dialect) -> Self {
        let (signature, checked, assertions, assumptions, unsupported, stack) = Default::default();
        Self {
            source: Source::new("", ""),
            first_line: 1,
            budget: Budget::unlimited(),
            keeps_axioms: false,
            dialect,
            signature,
            checked,
            assertions,
            assumptions,
            unsupported,
            stack,
            global_declarations: false,
        }
    }

    /// Says where the next commands stand.
    pub fn read_from(&mut self, source: &Source, first_line: usize, context: &Context) {
        (self.source, self.first_line, self.budget) =
            (source.clone(), first_line, context.budget.clone());
        self.keeps_axioms = context.keeps_axioms;
    }

    pub fn text(&self, form: &Sexpr) -> &str {
        &self.source.text()[form.span.start..form.span.end]
    }

    fn line(&self, span: Span) -> usize {
        self.first_line + self.source.at(span).line() - 1
    }

    /// The time that the current command has left, if it has any.
    pub fn time_left(&self) -> Option<Duration> {
        self.budget.check().ok().map(|()| self.budget.remaining().unwrap_or(Duration::MAX))
    }

    pub fn levels(&self) -> usize {
        self.stack.iter().fold(0, |sum, pushed| pushed.levels.saturating_add(sum))
    }

    pub fn has_assertions(&self) -> bool {
        !self.assertions.is_empty() || self.unsupported.is_some()
    }

    pub fn run(&mut self, form: &Sexpr) -> Read<Request> {
        let Some([head, parts @ ..]) = form.as_list() else {
            return Err(form.expected("a command in parentheses"));
        };
        let command = head.as_symbol().ok_or_else(|| head.expected("the name of a command"))?;
        match (command, parts) {
            ("exit", _) => return Ok(Request::Exit),
            ("check-sat", _) if self.dialect == Dialect::Tip => {}
            ("check-sat", _) => return self.check_sat(form.span, parts).map(Request::check),
            ("check-sat-using", _) => return self.check_sat(form.span, &[]).map(Request::check),
            ("check-sat-assuming", [assumptions]) => {
                let assumptions = assumptions.list("a list of assumptions")?;
                return self.check_sat(form.span, assumptions).map(Request::check);
            }
            ("check-sat-assuming", _) => return Err(form.expected("one list of assumptions")),
            ("prove", _) => return self.prove(form, parts).map(Request::check),
            ("push", _) => self.push(levels(form, parts)?),
            ("pop", _) => self.pop(form, levels(form, parts)?)?,
            ("reset", _) => {
                let (source, budget) = (self.source.clone(), self.budget.clone());
                *self =
                    Self { source, budget, first_line: self.first_line, ..Self::new(self.dialect) };
            }
            ("reset-assertions", _) => {
                self.stack.clear();
                self.restore(Signature::default(), 0, None);
            }
            ("set-option", [option, value]) if option.is(":global-declarations") => {
                self.global_declarations = value.is("true");
            }
            (
                "set-logic" | "set-option" | "set-info" | "echo" | "eval" | "simplify"
                | "declare-pool",
                _,
            ) => {}
            _ if command.starts_with("get-") => {}
            _ if self.unsupported.is_some() => {}
            _ => {
                // These declare names before they can fail, and a refused command has no effect.
                let is_gradual = command.contains("datatype") || command.ends_with("-rec");
                let before = is_gradual.then(|| self.signature.clone());
                let labels = self.signature.labels().len();
                let done = self.extend(command, head, form, parts);
                match (&done, before) {
                    (Ok(()), _) => {}
                    (_, Some(before)) => self.signature = before,
                    (_, None) => self.signature.keep_labels(labels),
                }
                self.unsupported = self.supported(done)?.err();
            }
        }
        Ok(Request::Nothing)
    }

    /// Runs a command that declares or asserts something.
    fn extend(&mut self, command: &str, head: &Sexpr, form: &Sexpr, parts: &[Sexpr]) -> Read<()> {
        let mut reader = self.reader();
        let codata = command.starts_with("declare-codatatype");
        match command {
            "assert" => {
                self.assertion(form, stated(form, parts)?, false).map(|it| self.assertions.push(it))
            }
            "declare-sort" => reader.declare_sort(form, parts),
            "define-sort" => reader.define_sort(form, parts),
            "declare-datatype" | "declare-codatatype" => {
                reader.declare_datatype(form, parts, codata)
            }
            "declare-datatypes" | "declare-codatatypes" => {
                reader.declare_datatypes(form, parts, codata)
            }
            "declare-const" => reader.declare_const(form, parts),
            "declare-fun" => reader.declare_fun(form, parts),
            "define-const" => reader.define_const(form, parts),
            "define-fun" => reader.define_fun(form, parts, false),
            "define-fun-rec" => reader.define_fun(form, parts, true),
            "define-funs-rec" => reader.define_funs_rec(form, parts),
            "declare-sort-parameter" => reader.declare_sort_parameter(form, parts),
            "declare-heap" | "declare-rel" | "declare-var" | "rule" | "query" | "minimize"
            | "maximize" | "assert-soft" | "apply" | "block-model" | "block-model-values" => {
                Err(Refusal::unsupported(head, format!("the command `{command}`")))
            }
            _ => Err(head.error(format!("unknown command `{command}`"))),
        }
    }

    fn reader(&mut self) -> Reader<'_> {
        Reader::new(&mut self.signature, self.dialect, &self.budget)
    }

    /// Tells what is merely unsupported from what is wrong.
    fn supported<T>(&self, result: Read<T>) -> Read<Result<T, Reason>> {
        match result {
            Err(Refusal::Unsupported { span, feature }) => {
                let line = self.line(span);
                let message = format!("{feature} is not supported (line {line})");
                Ok(Err(Reason::new(ReasonKind::Unsupported, message)))
            }
            other => other.map(Ok),
        }
    }

    fn push(&mut self, levels: usize) {
        if levels > 0 {
            let (signature, unsupported) = (self.signature.clone(), self.unsupported.clone());
            self.stack.push(Pushed {
                levels,
                signature,
                assertions: self.assertions.len(),
                unsupported,
            });
        }
    }

    fn pop(&mut self, form: &Sexpr, levels: usize) -> Read<()> {
        if levels > self.levels() {
            let (wanted, pushed) = (counted(levels, "level"), self.levels());
            return Err(form.error(format!("cannot pop {wanted}: the stack has {pushed}")));
        }
        let mut left = levels;
        while left > 0
            && let Some(mut top) = self.stack.pop()
        {
            self.restore(top.signature.clone(), top.assertions, top.unsupported.clone());
            let taken = left.min(top.levels);
            (left, top.levels) = (left - taken, top.levels - taken);
            self.stack.extend((top.levels > 0).then_some(top));
        }
        Ok(())
    }

    fn restore(&mut self, signature: Signature, assertions: usize, unsupported: Option<Reason>) {
        self.assertions.truncate(assertions);
        if !self.global_declarations {
            (self.signature, self.unsupported) = (signature, unsupported);
        }
    }
}

fn levels(form: &Sexpr, parts: &[Sexpr]) -> Read<usize> {
    match parts {
        [] => Ok(1),
        [levels] => levels.count(),
        _ => Err(form.expected("one number of levels")),
    }
}

/// The formula of an `assert` or a `prove`.
fn stated<'s>(form: &Sexpr, parts: &'s [Sexpr]) -> Read<&'s Sexpr<'s>> {
    match skip_attributes(parts, 1) {
        [formula] => Ok(formula),
        [_, second, ..] => Err(second.error("expected one formula, but here is another")),
        [] => Err(form.expected("a formula")),
    }
}
