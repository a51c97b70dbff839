//! SMT-LIB 2.6, and its extension TIP.
//!
//! `parser` gives one command at a time to a `Script`, which keeps the assertion stack and has a
//! `Reader` turn sorts and terms into those of `cavil_logic`. Built-in names live in `theories`.
//! A `session` runs a script as a solver does, and `solution` reads the models that solvers print.

mod application;
mod datatypes;
mod functions;
mod matching;
mod parser;
mod print;
mod reader;
mod refusal;
mod scope;
mod script;
mod session;
mod sexpr;
mod signature;
mod solution;
mod solution_parts;
mod solving;
mod term;
mod theories;

use cavil_logic::Problem;
use rustc_hash::FxHashMap;

use crate::{Context, Diagnostic, Document, Format, Goal, Interpretation, Source};
use parser::Parser;
pub use print::{show_claim, show_model, show_problem, show_problem_for_cores};
use refusal::Read;
use script::{Request, Script};
pub use session::{Answer, Command, Commands, Engine, Response, Session, error_response};

/// SMT-LIB 2.6. A script that has a `prove` command is read as TIP.
#[derive(Clone, Copy, Debug, Default)]
pub struct Smtlib;

/// The format of "Tons of Inductive Problems".
#[derive(Clone, Copy, Debug, Default)]
pub struct Tip;

/// The two languages differ in what recursive definitions promise, and in how they write `->`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// SMT-LIB.
    Smtlib,
    /// TIP.
    Tip,
}

impl Dialect {
    /// TIP if the text has a `prove` command before any syntax error.
    pub fn of(text: &str, context: &Context) -> Self {
        let mut parser = Parser::new(text, context);
        let mut commands = std::iter::from_fn(|| parser.next().ok().flatten());
        let proves = text.contains("prove") && commands.any(|it| it.after("prove").is_some());
        if proves { Self::Tip } else { Self::Smtlib }
    }
}

impl Format for Smtlib {
    fn name(&self) -> &'static str {
        "smtlib"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["smt2", "smt"]
    }

    fn recognises(&self, text: &str) -> bool {
        const STARTS: [&str; 8] =
            ["set-", "declare-", "define-", "assert", "prove", "check-sat", "push", "echo"];
        let lines = text.lines().map(|line| line.split(';').next().unwrap_or_default());
        let start: String =
            lines.flat_map(str::chars).filter(|c| !c.is_whitespace()).take(16).collect();
        // No other format has such comments.
        text.trim_start().starts_with(';')
            || start
                .strip_prefix('(')
                .is_some_and(|it| STARTS.iter().any(|word| it.starts_with(word)))
    }

    fn read(&self, source: &Source, context: &Context) -> Result<Document, Diagnostic> {
        read(source, context, Dialect::of(source.text(), context))
    }
}

impl Format for Tip {
    fn name(&self) -> &'static str {
        "tip"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["tip"]
    }

    fn recognises(&self, text: &str) -> bool {
        Smtlib.recognises(text) && Dialect::of(text, &Context::default()) == Dialect::Tip
    }

    fn read(&self, source: &Source, context: &Context) -> Result<Document, Diagnostic> {
        read(source, context, Dialect::Tip)
    }
}

/// Reads what a solver prints for `get-model`. The terms belong to the theory of the problem
/// returned, which is the goal's own with the built-in functions that the model uses, and with an
/// axiom for each function that the model gives and the reader had solved for.
pub fn read_model(
    goal: &Goal,
    text: &Source,
    context: &Context,
) -> Result<(Problem, Interpretation), Diagnostic> {
    let problem = goal.problem.as_ref().map_err(|reason| goal.location.error(&reason.message))?;
    goal.scope
        .as_ref()
        .ok_or_else(|| not_for_this_problem(text))?
        .smtlib_model(problem, text, context)
}

pub(crate) fn not_for_this_problem(model: &Source) -> Diagnostic {
    model.error(0..0, "a model in SMT-LIB fits only a problem in SMT-LIB or TIP")
}

fn read(source: &Source, context: &Context, dialect: Dialect) -> Result<Document, Diagnostic> {
    let goals = goals(source, context, dialect).map_err(|it| it.diagnostic(source, context))?;
    Ok(Document::new(numbered(goals)))
}

fn goals(source: &Source, context: &Context, dialect: Dialect) -> Read<Vec<Goal>> {
    let mut parser = Parser::new(source.text(), context);
    let mut script = Script::new(dialect);
    script.read_from(source, 1, context);
    let (mut goals, mut last) = (Vec::new(), crate::Span::default());
    // TIP states lemmas after the goal too, so a `prove` waits for the end of its level.
    let mut waiting = Vec::new();
    'script: loop {
        let command = parser.next()?;
        let is = |name: &&str| command.as_ref().is_none_or(|it| it.after(name).is_some());
        let ends_level = ["push", "pop", "reset", "reset-assertions", "exit"].iter().any(is);
        let (is_goal, is_last) = (is(&"prove"), command.is_none());
        let mut due = if ends_level { std::mem::take(&mut waiting) } else { Vec::new() };
        if is_goal { &mut waiting } else { &mut due }.extend(command);
        for command in due {
            last = command.span;
            match script.run(&command)? {
                Request::Nothing => {}
                Request::Check(goal) => goals.push(*goal),
                Request::Exit => break 'script,
            }
        }
        if is_last {
            break;
        }
    }
    if goals.is_empty() && script.has_assertions() {
        goals.push(script.check_sat(last, &[])?);
    }
    Ok(goals)
}

/// Numbers the goals that share a name, from 1.
fn numbered(mut goals: Vec<Goal>) -> Vec<Goal> {
    let mut positions = FxHashMap::<_, Vec<usize>>::default();
    for (at, goal) in goals.iter().enumerate() {
        positions.entry(goal.name.clone()).or_default().push(at);
    }
    for (at, goal) in goals.iter_mut().enumerate() {
        let namesakes = &positions[&goal.name];
        if namesakes.len() > 1 {
            goal.name =
                format!("{}-{}", goal.name, namesakes.partition_point(|&it| it <= at)).into();
            if let Ok(problem) = &mut goal.problem {
                problem.conjecture.name = goal.name.clone();
            }
        }
    }
    goals
}
