//! The search for minimal sets of axioms, as an actor.

use std::sync::Arc;

use super::{
    Actor, ActorType, ArtifactType, Artifacts, Failure, NAME, Runner, Settings, Signature, Step,
    Verdict, built_in_type, failure, source, tell,
};
use crate::coverage::{self, Guidance};
use crate::{Diagnostic, OptionError, Outcome};

#[derive(Clone, Default)]
pub(super) struct Analyzer {
    checking: Settings,
    covering: coverage::Settings,
}

impl Actor for Analyzer {
    fn name(&self) -> &str {
        NAME
    }

    fn actor_type(&self) -> ActorType {
        let signature = Signature::default()
            .with_input("program", ArtifactType::PROGRAM)
            .with_output("verdict", ArtifactType::VERDICT)
            .with_output("report", ArtifactType::JUSTIFICATION)
            .with_output("covered_goals", ArtifactType::TEST_GOAL);
        built_in_type("Analyzer").subtype("CoverageAnalyzer", signature)
    }

    fn configured(&self, options: &[(String, String)]) -> Result<Arc<dyn Actor>, Diagnostic> {
        let mut own = self.clone();
        for option @ (name, value) in options {
            match own.covering.set(name, value) {
                Ok(()) => {}
                Err(OptionError::Unknown(_)) => {
                    own.checking = own.checking.with(std::slice::from_ref(option))?;
                }
                Err(error) => return Err(Diagnostic::error(format!("option `{name}`: {error}"))),
            }
        }
        Ok(Arc::new(own))
    }

    fn prepare(&self, runner: &Runner) -> Result<(), Diagnostic> {
        self.checking.checker(runner)?;
        runner.prepare(&runner.actor("ProgramVerifier", &self.covering.prover, None, &[])?)
    }

    fn act(&self, inputs: &Artifacts, step: &Step) -> Result<Artifacts, Failure> {
        let checker = self.checking.checker_for(step)?;
        let theories = [checker.read(&source(&checker, inputs, "program")?)?];
        let guidance = &mut Guidance::default();
        let coverage = checker.coverage_with(step.runner(), &theories, &self.covering, guidance)?;
        let warnings = theories[0].warnings().iter().chain(coverage.warnings());
        tell(step, warnings.map(Diagnostic::to_string).chain([coverage.to_string()]))?;
        if let Some(fault) = &coverage.fault {
            return Err(failure(fault));
        }
        let outcomes =
            Vec::from_iter((0..coverage.reports.len()).map(|test| coverage.outcome(test)));
        let verdict =
            if coverage.inconsistent().is_some() || outcomes.contains(&Outcome::Counterexample) {
                Verdict::False
            } else if outcomes.iter().all(|it| *it == Outcome::Proved) {
                Verdict::True
            } else {
                Verdict::Unknown
            };
        let covered = String::from_iter(coverage.covered().iter().map(|name| format!("{name}\n")));
        let report = step.keep(ArtifactType::JUSTIFICATION, "coverage.json", coverage.to_json())?;
        let covered = step.keep(ArtifactType::TEST_GOAL, "covered.txt", covered)?;
        Ok(Artifacts::default()
            .with("verdict", verdict)
            .with("report", report)
            .with("covered_goals", covered))
    }
}
