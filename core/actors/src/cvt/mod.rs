//! CoVeriTeam's language.
//!
//! The language has no branches of its own, so a program is evaluated to the end with results left
//! open. That finds every error in it, and leaves a plan of what to run and print.

mod builtins;
mod factories;
mod interpreter;
mod lexer;
mod syntax;
mod value;

use std::path::Path;
use std::rc::Rc;

use crate::run::Run;
use crate::{Composition, Diagnostic, Event, Location, Runner, Source, Trace, files};
use interpreter::Interpreter;
use value::{Slot, Value, contents};

const SIZE_LIMIT: u64 = 4 << 20;

/// What is left to do of a program that has no errors.
pub(crate) struct Plan(Vec<Action>);

enum Action {
    Print(Value),
    Execute {
        actor: Composition,
        inputs: Vec<(Rc<str>, Slot)>,
        outputs: Vec<(Rc<str>, Slot)>,
        place: Location,
    },
}

/// Reads the file of a program.
pub fn read_program(path: &Path) -> Result<Source, Diagnostic> {
    files::read(path, SIZE_LIMIT)
}

/// Checks a program.
pub(crate) fn check(
    runner: &Runner,
    source: &Source,
    inputs: &[(String, String)],
) -> Result<Plan, Diagnostic> {
    Interpreter::new(runner, source, &syntax::parse(source)?, inputs)?.run().map(Plan)
}

/// Checks a program, and then installs the tools that it runs.
pub(crate) fn plan(
    runner: &Runner,
    source: &Source,
    inputs: &[(String, String)],
) -> Result<Plan, Diagnostic> {
    let Plan(actions) = check(runner, source, inputs)?;
    for action in &actions {
        if let Action::Execute { actor, place, .. } = action {
            runner.prepare(actor).map_err(|error| located(error, place))?;
        }
    }
    Ok(Plan(actions))
}

impl Plan {
    pub fn run(self, runner: &Runner) -> Result<Vec<Trace>, Diagnostic> {
        let executes = self.0.iter().any(|action| matches!(action, Action::Execute { .. }));
        let run = executes.then(|| Run::start(runner)).transpose()?;
        let mut traces = Vec::new();
        for action in self.0 {
            match (action, &run) {
                (Action::Print(value), _) => runner.tell(Event::Printed(&value.to_string())),
                (Action::Execute { actor, inputs, outputs, .. }, Some(run)) => {
                    let trace = run.execute(&actor, &contents(&inputs), &run.budget);
                    outputs.iter().for_each(|(port, slot)| slot.fill(trace.outputs[port].clone()));
                    traces.push(trace);
                    // Ever more seldom, so that a long program does not spend its time on this.
                    if traces.len() < 32 || traces.len().is_power_of_two() {
                        run.record(&traces)?;
                    }
                }
                (Action::Execute { .. }, None) => {}
            }
        }
        if let Some(run) = run.filter(|_| traces.len() > 32) {
            run.record(&traces)?;
        }
        Ok(traces)
    }
}

/// The error, at `place` unless it has a place of its own.
fn located(error: Diagnostic, place: &Location) -> Diagnostic {
    if error.location().is_some() { error } else { error.at(place.clone()) }
}
