//! A verifier of SMT-LIB as the prover. Its cores are used if it prints any.

use std::time::Duration;

use cavil_actors::{Artifact, ArtifactType, Artifacts, Composition, Runner, Verdict};
use cavil_coverage::{Answer, Goal, Open, Prover, Set};
use cavil_formats::smtlib::show_problem_for_cores;
use cavil_logic::{Name, Reason, ReasonKind};
use cavil_sat::Budget;
use rustc_hash::FxHashMap;

use super::{OwnProver, Settings, Subject};
use crate::Diagnostic;
use crate::actors::require_provable;

const MOST_WARNINGS: usize = 3;
const LATE: Answer = Answer::Open(Open { is_late: true, is_bounded: false });

pub(crate) struct OutsideProver<'a> {
    subject: &'a Subject,
    own: OwnProver<'a>,
    runner: Runner,
    actor: Composition,
    pub warnings: Vec<Diagnostic>,
}

impl<'a> OutsideProver<'a> {
    pub fn new(
        runner: &Runner,
        own: OwnProver<'a>,
        settings: &Settings,
    ) -> Result<Self, Diagnostic> {
        let actor = runner.actor("ProgramVerifier", &settings.prover, None, &[])?;
        // A tool has a limit of its own, which may be less than the time of a call.
        let limit =
            [("timeout".to_owned(), settings.call_time.as_secs().saturating_add(1).to_string())];
        let actor =
            runner.actor("ProgramVerifier", &settings.prover, None, &limit).unwrap_or(actor);
        runner.prepare(&actor)?;
        let runner = runner.clone().with_listener(|_| {});
        Ok(Self { subject: own.subject, own, runner, actor, warnings: Vec::new() })
    }

    fn answer(&self, goal: Goal, axioms: &Set, budget: &Budget) -> Result<Answer, Reason> {
        let (mut problem, numbers) = self.subject.problem(goal, axioms)?;
        let third = budget.with_timeout(budget.remaining().unwrap_or(Duration::MAX) / 3);
        if self.own.refutes_at_once(goal, &problem, &third) {
            return Ok(Answer::Refuted);
        }
        for (axiom, number) in std::iter::zip(&mut problem.axioms, numbers) {
            axiom.name = number.map(|it| it.to_string()).unwrap_or_default().into();
        }
        require_provable(&problem, budget)?;
        let (script, labels) = show_problem_for_cores(&problem, budget)?;
        let failed = |why: &dyn ToString| Reason::new(ReasonKind::Prover, why.to_string());
        let folder = tempfile::tempdir().map_err(|it| failed(&it))?;
        let path = folder.path().join("question.smt2");
        std::fs::write(&path, script).map_err(|it| failed(&it))?;
        let program =
            Artifact::from_path(ArtifactType::THEORY, path).map_err(|it| failed(&it.message()))?;
        let inputs = Artifacts::default().with("program", program);
        let inputs = inputs.with("spec", Artifact::absent(ArtifactType::SPECIFICATION));
        let time = budget.remaining().unwrap_or(Duration::MAX);
        let runner = self.runner.clone().with_folder(folder.path()).with_timeout(time);
        let trace = runner.run(&self.actor, &inputs).map_err(|it| failed(&it.message()))?;
        Ok(match (trace.outputs["verdict"].verdict(), trace.failure) {
            (Verdict::True, _) => {
                let printed = trace.outputs["witness"].read().unwrap_or_default();
                let core = core(&String::from_utf8_lossy(&printed), &labels);
                Answer::Proved(core.map(|core| axioms.without(axioms.iter()).with(core)))
            }
            // The script has only some instances of a polymorphic axiom.
            (Verdict::False, _)
                if problem.axioms.iter().all(|it| it.type_parameters.is_empty()) =>
            {
                Answer::Refuted
            }
            (Verdict::False, _) | (Verdict::Unknown, None) => Answer::Open(Open::default()),
            (Verdict::Error, Some(failure)) => return Err(failed(&failure.message)),
            _ => LATE,
        })
    }
}

impl Prover for OutsideProver<'_> {
    fn ask(&mut self, goal: Goal, axioms: &Set, budget: &Budget) -> Answer {
        self.answer(goal, axioms, budget).unwrap_or_else(|reason| {
            let (prover, goal) = (self.actor.name(), self.subject.name_of(goal));
            let message = format!("{prover} has no answer about {goal}: {reason}");
            let is_news = self.warnings.iter().all(|it| it.message() != message);
            if budget.check().is_ok() && is_news && self.warnings.len() < MOST_WARNINGS {
                self.warnings.push(Diagnostic::warning(message));
            }
            // A crash, like a time-out, says nothing about the axioms.
            if reason.kind == ReasonKind::Unsupported {
                Answer::Open(Open::default())
            } else {
                LATE
            }
        })
    }
}

/// The numbers of the axioms in the list that follows `unsat`, if it is one of labels.
fn core(printed: &str, labels: &FxHashMap<String, Name>) -> Option<Vec<usize>> {
    let list = printed.split_once("unsat")?.1.trim_start().strip_prefix('(')?.split_once(')')?.0;
    let names: Option<Vec<&Name>> =
        list.split_whitespace().map(|label| labels.get(label)).collect();
    Some(names?.into_iter().filter_map(|name| name.parse().ok()).collect())
}
