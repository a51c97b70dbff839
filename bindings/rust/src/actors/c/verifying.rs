//! The verifier and the validator, on a C program.

use cavil_c::Property;
use serde::{Deserialize, Serialize};

use super::{Artifact, ArtifactType, Artifacts, Failure, Job};
use crate::actors::verifier::verdict;
use crate::actors::{Verdict, tell};
use crate::witness::Inputs;
use crate::{Diagnostic, Source, Validation, Validity, Witness};

const FORMAT: u32 = 1;

/// How far a program is known to keep a property.
#[derive(Serialize, Deserialize)]
pub(super) struct Condition {
    format: u32,
    /// Of the program and its headers.
    sha256: Vec<String>,
    data_model: String,
    /// As in a property file, or empty for the default.
    pub property: String,
    pub passes: Option<u64>,
}

impl Condition {
    fn new(job: &Job, passes: Option<u64>) -> Result<Self, Failure> {
        let (posed, sha256) = (job.posed()?, Inputs::of(&job.program).digests());
        let property =
            if posed.property == Property::Errors { String::new() } else { posed.property.text() };
        let is_whole = job.checker.options().programs.function.is_none()
            && posed.property != Property::Nothing;
        Ok(Self {
            format: FORMAT,
            sha256,
            data_model: posed.unit.model().name().into(),
            property,
            passes: passes.filter(|_| is_whole),
        })
    }

    /// That at the port `condition`, which must be for the job's program.
    pub fn read(job: &Job) -> Result<Option<Self>, Failure> {
        let Some(given) = job.inputs.get("condition").filter(|it| !it.is_absent()) else {
            return Ok(None);
        };
        let (given, own) = (
            serde_json::from_slice::<Self>(&given.read()?).ok().filter(|it| it.format == FORMAT),
            Self::new(job, None)?,
        );
        let given = given
            .ok_or_else(|| Failure::error("the condition is not in Cavil's format 1 for C"))?;
        match given.sha256 == own.sha256 && given.data_model == own.data_model {
            true => Ok(Some(given)),
            false => Err(Failure::error("the condition is for another program or data model")),
        }
    }

    pub fn property(text: &str) -> Result<Property, Diagnostic> {
        if text.is_empty() {
            Ok(Property::Errors)
        } else {
            Property::read(&Source::new("condition", text))
        }
    }
}

pub(in crate::actors) fn verify(job: &Job, is_conditional: bool) -> Result<Artifacts, Failure> {
    let (earlier, report) = (Condition::read(job)?, job.checker.check(&job.program)?);
    tell(job.step, [report.to_string()])?;
    let witness = Witness::new([&report]);
    let (name, text) = witness
        .to_graphml()
        .map_or_else(|| ("witness.json", witness.to_json()), |it| ("witness.graphml", it.into()));
    let outputs =
        Artifacts::default().with("witness", job.step.keep(ArtifactType::WITNESS, name, text)?);
    let outputs = outputs.with("verdict", verdict(std::slice::from_ref(&report), 1)?);
    if !is_conditional {
        return Ok(outputs);
    }
    let mut condition = Condition::new(
        job,
        report.scopes.last().and_then(|it| it.0.first()).map(|it| it.1 as u64),
    )?;
    condition.passes = condition
        .passes
        .max(earlier.filter(|it| it.property == condition.property).and_then(|it| it.passes));
    let text = serde_json::to_string(&condition).unwrap_or_default();
    Ok(outputs.with("condition", job.step.keep(ArtifactType::CONDITION, "condition.json", text)?))
}

/// A claim of truth is checked afresh, since Cavil reads no invariants.
pub(in crate::actors) fn validate(job: &Job, claimed: Verdict) -> Result<Artifacts, Failure> {
    let given = &job.inputs["witness"];
    if claimed == Verdict::True || given.is_absent() {
        return verify(job, false);
    }
    let theory = job.checker.read(&job.source("program")?)?;
    let validations = job.checker.validate(&theory, &job.source("witness")?)?;
    tell(job.step, validations.iter().map(Validation::to_string))?;
    let has = |validity| {
        validations.iter().any(|it| it.claim != crate::Outcome::Proved && it.validity == validity)
    };
    Ok(match (has(Validity::Confirmed), has(Validity::Refuted)) {
        (true, _) => {
            Artifacts::default().with("verdict", Verdict::False).with("witness", given.clone())
        }
        (_, true) => Artifacts::default()
            .with("verdict", Artifact::from_text(ArtifactType::VERDICT, "unknown(refuted)")),
        _ => Artifacts::default().with("verdict", Verdict::Unknown),
    })
}
