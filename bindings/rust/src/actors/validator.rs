//! Cavil as a validator. Its verdict is only ever what it has established itself.

use std::sync::Arc;

use super::{
    Actor, ActorType, Artifact, ArtifactType, Artifacts, Failure, NAME, Runner, Settings, Step,
    Verdict, built_in_type, c, source, tell, theory,
};
use crate::{Checker, Diagnostic, Outcome, Source, Theory, Validation, Validity, Witness};

pub(super) struct Validator(pub Settings);

impl Actor for Validator {
    fn name(&self) -> &str {
        NAME
    }

    fn actor_type(&self) -> ActorType {
        built_in_type("ProgramValidator")
    }

    fn configured(&self, options: &[(String, String)]) -> Result<Arc<dyn Actor>, Diagnostic> {
        Ok(Arc::new(Self(self.0.with(options)?)))
    }

    fn prepare(&self, runner: &Runner) -> Result<(), Diagnostic> {
        self.0.checker(runner).map(drop)
    }

    fn act(&self, inputs: &Artifacts, step: &Step) -> Result<Artifacts, Failure> {
        let (claimed, given) = (inputs["verdict"].verdict(), &inputs["witness"]);
        let unchanged = Artifacts::default()
            .with("verdict", inputs["verdict"].clone())
            .with("witness", given.clone());
        if !matches!(claimed, Verdict::True | Verdict::False) {
            return Ok(unchanged);
        }
        if c::is_program(inputs) {
            return c::validate(&c::Job::new(&self.0, inputs, step)?, claimed);
        }
        let checker = self.0.checker_for(step)?;
        let theory = theory(&checker, inputs)?;
        let witness =
            (!given.is_absent()).then(|| source(&checker, inputs, "witness")).transpose()?;
        if theory.origin.task.is_some() {
            return by_its_evidence(&checker, &theory, witness, claimed, step)
                .map(|it| it.unwrap_or(unchanged));
        }
        let bare = |answer: &str| Source::new("verdict", answer.repeat(theory.conjectures().len()));
        let witness = match (claimed, witness) {
            (Verdict::False, witness) => witness.unwrap_or_else(|| bare("sat\n")),
            // Only a file of Cavil's names its problem. Nothing else bears on a claim of truth.
            (_, witness) => {
                if let Some(own) = witness.filter(|it| it.text().trim_start().starts_with('{')) {
                    crate::witness::claims(&theory, &own)?;
                }
                bare("unsat\n")
            }
        };
        let validations = checker.validate(&theory, &witness)?;
        tell(step, validations.iter().map(Validation::to_string))?;

        let count = |claim: fn(Outcome) -> bool, validity| {
            validations.iter().filter(|it| claim(it.claim) && it.validity == validity).count()
        };
        let truth = |it| it == Outcome::Proved;
        let model = |it| matches!(it, Outcome::Counterexample | Outcome::Potential);
        if count(model, Validity::Confirmed) + count(truth, Validity::Refuted) > 0 {
            let reports: Vec<_> = validations.iter().filter_map(|it| it.report.as_ref()).collect();
            let witness = match reports.is_empty() {
                true => given.clone(),
                false => step.keep(
                    ArtifactType::WITNESS,
                    "witness.json",
                    Witness::new(reports).to_json(),
                )?,
            };
            return Ok(Artifacts::default()
                .with("verdict", Verdict::False)
                .with("witness", witness));
        }
        if count(truth, Validity::Confirmed) == theory.conjectures().len() {
            return Ok(Artifacts::default().with("verdict", Verdict::True));
        }
        if count(model, Validity::Refuted) > 0 && count(model, Validity::Unknown) == 0 {
            let refuted = Artifact::from_text(ArtifactType::VERDICT, "unknown(refuted)");
            return Ok(Artifacts::default().with("verdict", refuted));
        }
        step.budget().check()?;
        Ok(Artifacts::default().with("verdict", Verdict::Unknown))
    }
}

/// For a problem that is no formula: the outputs, unless the witness confirms the verdict.
fn by_its_evidence(
    checker: &Checker,
    theory: &Theory,
    witness: Option<Source>,
    claimed: Verdict,
    step: &Step,
) -> Result<Option<Artifacts>, Failure> {
    let validations =
        witness.map(|it| checker.validate(theory, &it)).transpose()?.unwrap_or_default();
    tell(step, validations.iter().map(Validation::to_string))?;
    let is_confirmed = |name: &str, claim: Outcome| {
        validations.iter().any(|it| {
            it.conjecture == name && it.claim == claim && it.validity == Validity::Confirmed
        })
    };
    let mut names = theory.conjectures().iter().map(|it| it.name());
    let holds = match claimed {
        Verdict::True => names.all(|name| is_confirmed(name, Outcome::Proved)),
        _ => names.any(|name| is_confirmed(name, Outcome::Counterexample)),
    };
    let is_refuted = validations.iter().any(|it| it.validity == Validity::Refuted);
    let verdict = Artifact::from_text(
        ArtifactType::VERDICT,
        if is_refuted { "unknown(refuted)" } else { "unknown" },
    );
    Ok((!holds).then(|| Artifacts::default().with("verdict", verdict)))
}
