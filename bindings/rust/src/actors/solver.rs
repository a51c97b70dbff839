//! z3 and cvc5 as verifiers.
//!
//! They get SMT-LIB as it is. Any other theory is translated, and a model of the translation is no
//! witness for it, so there they can only prove.

use std::sync::{Arc, OnceLock};

use cavil_formats::smtlib::show_problem;
use cavil_logic::{Problem, Reason, ReasonKind};
use cavil_sat::Budget;

use super::{
    Actor, ActorType, ArtifactType, Artifacts, Failure, Runner, Settings, Step, Tool, Verdict,
    answers, built_in_type, failure, source, states_conjecture, theory,
};
use crate::{Diagnostic, Source};

/// Name, version, and the definition without its verdicts. The latest of a name is the default.
const SOLVERS: [(&str, &str, &str); 3] = [
    ("z3", "default", "command: [z3, -smt2, -model, '${program}']"),
    (
        "cvc5",
        "finite-models",
        "command: [cvc5, --lang=smt2, --incremental, --dump-models, --finite-model-find, '${program}']",
    ),
    ("cvc5", "default", "command: [cvc5, --lang=smt2, --incremental, --dump-models, '${program}']"),
];
const COMMON: &str = include_str!("solver.yml");

struct Solver {
    name: &'static str,
    version: &'static str,
    command: &'static str,
    /// Read when it is first needed, since every checker has a registry.
    tool: OnceLock<Result<Arc<dyn Actor>, Diagnostic>>,
}

pub(super) fn all() -> impl Iterator<Item = Arc<dyn Actor>> {
    SOLVERS.into_iter().map(|(name, version, command)| {
        Arc::new(Solver { name, version, command, tool: OnceLock::new() }) as Arc<dyn Actor>
    })
}

impl Solver {
    fn tool(&self) -> Result<Arc<dyn Actor>, Diagnostic> {
        let read = || {
            let text = format!("actor_name: {}\n{}\n{COMMON}", self.name, self.command);
            let tool = Tool::parse(self.actor_type(), &Source::new(self.name, text), None)?;
            Ok(Arc::new(tool) as Arc<dyn Actor>)
        };
        self.tool.get_or_init(read).clone()
    }
}

impl Actor for Solver {
    fn name(&self) -> &str {
        self.name
    }

    fn actor_type(&self) -> ActorType {
        built_in_type("ProgramVerifier")
    }

    fn version(&self) -> Option<&str> {
        Some(self.version)
    }

    fn configured(&self, options: &[(String, String)]) -> Result<Arc<dyn Actor>, Diagnostic> {
        Ok(Arc::new(Self { tool: Ok(self.tool()?.configured(options)?).into(), ..*self }))
    }

    fn prepare(&self, runner: &Runner) -> Result<(), Diagnostic> {
        // A place in the built-in definition would be of no use to anyone.
        self.tool()?.prepare(runner).map_err(|error| match error.location() {
            Some(_) => {
                Diagnostic::error(error.message()).with_help(format!("install {}", self.name))
            }
            None => error,
        })
    }

    fn act(&self, inputs: &Artifacts, step: &Step) -> Result<Artifacts, Failure> {
        let (tool, checker) = (self.tool()?, Settings::default().checker_for(step)?);
        let ask = |inputs: &Artifacts| -> Result<Artifacts, Failure> {
            let outputs = tool.act(inputs, step)?;
            let printed = String::from_utf8_lossy(&outputs["witness"].read()?).into_owned();
            let script = source(&checker, inputs, "program")?;
            Ok(outputs.with("verdict", answers::verdict(&script, &printed)?))
        };
        let script = source(&checker, inputs, "program")?;
        if !states_conjecture(&inputs["spec"]) && checker.is_smtlib(&script) {
            if inputs["program"].read()? == script.text().as_bytes() {
                return ask(inputs);
            }
            // A solver knows no byte-order mark, and no other encoding.
            let decoded = step.keep(ArtifactType::THEORY, "decoded.smt2", script.text())?;
            return ask(&inputs.clone().with("program", decoded));
        }
        for conjecture in theory(&checker, inputs)?.conjectures() {
            let problem = checker.problem(conjecture)?;
            let doubt = match problem.and_then(|it| translation(&it, step.budget())) {
                Ok(script) => {
                    let script = step.keep(ArtifactType::THEORY, "translation.smt2", script)?;
                    let outputs = ask(&inputs.clone().with("program", script))?;
                    match outputs["verdict"].verdict() {
                        Verdict::True => continue,
                        Verdict::False => "its translation has a model, which is no witness for it",
                        _ => "its translation was not decided",
                    }
                    .to_owned()
                }
                Err(reason) if reason.kind == ReasonKind::Unsupported => reason.message,
                Err(reason) => return Err(failure(&reason)),
            };
            step.note(format!("{}: {doubt}", conjecture.name()));
            return Ok(Artifacts::default());
        }
        Ok(Artifacts::default().with("verdict", Verdict::True))
    }
}

/// A script whose `unsat` is a proof by Cavil's own standard.
fn translation(problem: &Problem, budget: &Budget) -> Result<String, Reason> {
    require_provable(problem, budget).and_then(|()| show_problem(problem, budget))
}

/// From a definition that has no solution a solver could derive anything.
pub(crate) fn require_provable(problem: &Problem, budget: &Budget) -> Result<(), Reason> {
    let trust = problem.trust(&Default::default(), budget)?;
    if trust.allows_proof {
        return Ok(());
    }
    let assumed = trust.assumes.first().map(|reason| format!(", such as that {reason}"));
    let message = format!("a proof would rest on assumptions{}", assumed.unwrap_or_default());
    Err(Reason::new(ReasonKind::Unsupported, message))
}
