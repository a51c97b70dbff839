//! Cavil as a verifier.

use std::sync::Arc;

use cavil_logic::{Outcome, ReasonKind};

use super::condition::Searched;
use super::{
    Actor, ActorType, ArtifactType, Artifacts, Failure, NAME, Runner, Settings, Step, Verdict,
    built_in_type, c, failure, tell, theory,
};
use crate::{Diagnostic, Report, Witness};

/// Checks the conjectures in turn, until one has a counterexample.
pub(super) struct Verifier {
    /// Whether it skips the scopes of a condition, and adds its own to them.
    pub is_conditional: bool,
    pub settings: Settings,
}

impl Actor for Verifier {
    fn name(&self) -> &str {
        NAME
    }

    fn actor_type(&self) -> ActorType {
        built_in_type(if self.is_conditional { "ConditionalVerifier" } else { "ProgramVerifier" })
    }

    fn configured(&self, options: &[(String, String)]) -> Result<Arc<dyn Actor>, Diagnostic> {
        Ok(Arc::new(Self { settings: self.settings.with(options)?, ..*self }))
    }

    fn prepare(&self, runner: &Runner) -> Result<(), Diagnostic> {
        self.settings.checker(runner).map(drop)
    }

    fn act(&self, inputs: &Artifacts, step: &Step) -> Result<Artifacts, Failure> {
        if c::is_program(inputs) {
            return c::verify(&c::Job::new(&self.settings, inputs, step)?, self.is_conditional);
        }
        let checker = self.settings.checker_for(step)?;
        let theory = theory(&checker, inputs)?;
        let mut searched = Searched::read(&theory, inputs.get("condition"))?;
        let mut texts: Vec<String> = theory.warnings().iter().map(Diagnostic::to_string).collect();
        let mut reports = Vec::new();
        for (at, conjecture) in theory.conjectures().iter().enumerate() {
            let mut options = checker.options().clone();
            options.settings.searched = searched.of(at);
            let skipped = options.settings.searched.len();
            let report = checker.clone().with_options(options)?.check(conjecture)?;
            searched.add(at, &report);
            if skipped > 0 {
                texts.push(format!("{}: {skipped} scopes were searched before", conjecture.name()));
            }
            texts.push(report.to_string());
            let is_last =
                report.outcome == Outcome::Counterexample || step.budget().check().is_err();
            reports.push(report);
            if is_last {
                break;
            }
        }
        tell(step, texts)?;
        let verdict = verdict(&reports, theory.conjectures().len())?;
        if !matches!(verdict, Verdict::True | Verdict::False) {
            step.budget().check()?;
        }
        let witness =
            step.keep(ArtifactType::WITNESS, "witness.json", Witness::new(&reports).to_json())?;
        let outputs = Artifacts::default().with("verdict", verdict).with("witness", witness);
        if !self.is_conditional {
            return Ok(outputs);
        }
        Ok(outputs.with(
            "condition",
            step.keep(ArtifactType::CONDITION, "condition.json", searched.to_json())?,
        ))
    }
}

/// True only if every one of the `conjectures` is proved.
pub(super) fn verdict(reports: &[Report], conjectures: usize) -> Result<Verdict, Failure> {
    let reasons =
        || reports.iter().filter_map(|report| Some((report.outcome, report.reason.as_ref()?)));
    if let Some((_, fault)) = reasons().find(|(_, reason)| reason.kind == ReasonKind::Internal) {
        return Err(failure(fault));
    }
    let count = |outcome| reports.iter().filter(|report| report.outcome == outcome).count();
    Ok(if count(Outcome::Counterexample) > 0 {
        Verdict::False
    } else if count(Outcome::Proved) == conjectures {
        Verdict::True
    } else if reasons()
        .any(|(outcome, reason)| outcome == Outcome::Unknown && reason.kind == ReasonKind::Timeout)
    {
        Verdict::Timeout
    } else {
        Verdict::Unknown
    })
}
