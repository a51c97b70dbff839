//! The dialogue of a solver: one response, or none, to each command (section 4 of the standard).

mod inspection;
mod options;
mod stream;

use std::time::Duration;

use cavil_logic::{Model, Problem, Reason};

use super::Dialect;
use super::parser::Parser;
use super::refusal::{Read, Refusal};
use super::script::{Request, Script};
use super::sexpr::Sexpr;
use crate::{Context, Goal};
use options::Options;
pub use stream::{Command, Commands};

/// Searches for the models of a [`Session`].
pub trait Engine {
    /// What it finds within `time`, or else within its own limit.
    fn check(&self, goal: &Goal, time: Option<Duration>) -> Answer;
}

/// What a search found.
pub enum Answer {
    /// A confirmed model.
    Sat(Model),
    /// That there is none.
    Unsat,
    /// Neither, though there may be a model that could not be confirmed.
    Unknown(Reason, Option<Model>),
}

/// What a solver does on a command.
#[derive(Debug, Default)]
pub struct Response {
    /// What it prints, without the end of the line.
    pub text: Option<String>,
    /// Whether the command was refused, and so had no effect.
    pub is_error: bool,
    /// Whether it reads no further.
    pub is_last: bool,
}

/// The state of a solver between two commands.
pub struct Session {
    script: Script,
    options: Options,
    /// The latest check, while the assertions are as they were.
    latest: Option<Check>,
    has_exited: bool,
}

struct Check {
    goal: Goal,
    answer: Answer,
    time: Duration,
}

impl Default for Session {
    fn default() -> Self {
        let script = Script::new(Dialect::Smtlib);
        Self { script, options: Options::default(), latest: None, has_exited: false }
    }
}

impl Session {
    /// Carries out a command. The context's budget is for all but the searches.
    pub fn respond(
        &mut self,
        command: &Command,
        context: &Context,
        engine: &dyn Engine,
    ) -> Response {
        self.script.read_from(&command.source, command.line, context);
        let form = Parser::new(command.source.text(), context).next();
        let done = form.and_then(|form| form.map_or(Ok(None), |form| self.run(&form, engine)));
        let is_error = done.is_err();
        let text = match done {
            Ok(None) if self.options.prints_success => Some("success".into()),
            Ok(text) => text,
            Err(refusal) => Some(error(refusal, command, context)),
        };
        Response { text, is_error, is_last: self.has_exited }
    }

    fn run(&mut self, form: &Sexpr, engine: &dyn Engine) -> Read<Option<String>> {
        let (name, parts) = match form.as_list() {
            Some([head, parts @ ..]) => (head.as_symbol().unwrap_or_default(), parts),
            _ => ("", &[][..]),
        };
        match (name, parts) {
            ("echo", [text]) if text.as_string().is_some() => {
                return Ok(Some(self.script.text(text).into()));
            }
            ("echo", _) => return Err(form.expected("`(echo \"TEXT\")`")),
            ("set-option", _) if !self.options.set(form, parts)? => {
                return Ok(Some("unsupported".into()));
            }
            ("get-option", [option]) => return Ok(Some(self.option(option))),
            ("get-info", [flag]) => return self.info(flag).map(Some),
            ("get-option" | "get-info", _) => return Err(form.expected("one keyword")),
            _ if name.starts_with("get-") || matches!(name, "eval" | "simplify") => {
                return self.inspect(name, form, parts, engine).map(Some);
            }
            _ => {}
        }
        match self.script.run(form)? {
            Request::Check(goal) => return Ok(Some(self.check(*goal, engine).into())),
            Request::Exit => self.has_exited = true,
            Request::Nothing if name == "reset" => {
                // This turns `:print-success` off, but whoever sent it is waiting for an answer.
                let before = std::mem::take(self);
                return Ok(before.options.prints_success.then(|| "success".into()));
            }
            Request::Nothing if matches!(name, "assert" | "push" | "pop" | "reset-assertions") => {
                self.latest = None;
            }
            Request::Nothing => {}
        }
        Ok(None)
    }

    fn check(&mut self, goal: Goal, engine: &dyn Engine) -> &'static str {
        let start = std::time::Instant::now();
        let answer = engine.check(&goal, self.options.time_limit);
        let word = match answer {
            Answer::Sat(_) => "sat",
            Answer::Unsat => "unsat",
            Answer::Unknown(..) => "unknown",
        };
        self.latest = Some(Check { goal, answer, time: start.elapsed() });
        word
    }

    /// The latest problem and its model.
    fn model(&self, form: &Sexpr) -> Read<(&Problem, &Model)> {
        match &self.latest {
            Some(Check {
                goal: Goal { problem: Ok(problem), .. },
                answer: Answer::Sat(model) | Answer::Unknown(_, Some(model)),
                ..
            }) => Ok((problem, model)),
            Some(_) => Err(form.error("there is no model: the latest check found none")),
            None => Err(form.error("there is no model: the assertions have not been checked")),
        }
    }
}

/// A string literal.
fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

fn error(refusal: Refusal, command: &Command, context: &Context) -> String {
    let diagnostic = refusal.diagnostic(&command.source, context);
    let (line, column) = match diagnostic.location().map(|it| (it.line(), it.column())) {
        Some((line @ 2.., column)) => (command.line + line - 1, column),
        within => (command.line, command.column + within.map_or(0, |it| it.1 - 1)),
    };
    let help = diagnostic.help().map(|help| format!("; {help}")).unwrap_or_default();
    error_response(&format!("line {line} column {column}: {}{help}", diagnostic.message()))
}

/// How a solver reports an error.
pub fn error_response(message: &str) -> String {
    format!("(error {})", quoted(&message.replace('\n', " ")))
}
