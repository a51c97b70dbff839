//! The actors that make programs, tests and goals from others.

use cavil_c::rewrite::{Criterion, annotated, pruned, reduced, standing_alone};
use cavil_c::suite::{metadata, testcase};
use cavil_c::{Header, Property, Unit, lower};
use indexmap::IndexSet;

use super::verifying::Condition;
use super::{ArtifactType, Artifacts, Failure, Job};
use crate::actors::tell;
use crate::c::followed;

pub(super) fn test(job: &Job) -> Result<Artifacts, Failure> {
    let suite = job.checker.generate_tests(&job.program, &job.criterion()?.text(), &[])?;
    tell(job.step, [suite.to_string()])?;
    job.giving_suite(suite.files())
}

pub(super) fn instrument_goals(job: &Job) -> Result<Artifacts, Failure> {
    job.giving_program("instrumented.c", standing_alone(job.instrumented()?.0.text()))
}

pub(super) fn prune(job: &Job) -> Result<Artifacts, Failure> {
    without_covered(job, pruned)
}

pub(super) fn annotate(job: &Job) -> Result<Artifacts, Failure> {
    without_covered(job, annotated)
}

fn without_covered(job: &Job, reduce: fn(&Unit, &[&str]) -> String) -> Result<Artifacts, Failure> {
    let covered = String::from_utf8_lossy(&job.inputs["covered_goals"].read()?).into_owned();
    job.giving_program(
        "reduced.c",
        reduce(&job.instrumented()?.0, &Vec::from_iter(covered.split_whitespace())),
    )
}

pub(super) fn extract(job: &Job) -> Result<Artifacts, Failure> {
    let ((unit, goals), budget, mut reached) =
        (job.instrumented()?, job.step.budget(), IndexSet::new());
    let program = lower(&unit, "main", &Property::Nothing, budget)?;
    for test in job.tests()? {
        reached.extend(test.run(&program, budget)?.goals);
    }
    let names = goals.iter().filter(|it| reached.contains(&it.number)).map(|it| it.name() + "\n");
    Ok(Artifacts::default().with(
        "extracted_goals",
        job.step.keep(ArtifactType::TEST_GOAL, "covered_goals.txt", String::from_iter(names))?,
    ))
}

pub(super) fn instrument_witness(job: &Job) -> Result<Artifacts, Failure> {
    let witness = job.source("witness")?;
    let text = job.with(move |input, options, context| {
        let (posed, automaton) = input.with_witness(&witness, options, context)?;
        Ok(automaton.monitored(&posed.unit, &posed.property, true, &context.budget)?.text())
    });
    job.giving_program("witnessed.c", text?)
}

/// The suite has no test if there is no witness, or no run follows it.
pub(super) fn witness_to_test(job: &Job) -> Result<Artifacts, Failure> {
    let witness =
        (!job.inputs["witness"].is_absent()).then(|| job.source("witness")).transpose()?;
    let posed = job.posed()?;
    let called = if let Property::Call(name) = &posed.property { name } else { "reach_error" };
    let mut files = vec![(
        "metadata.xml",
        metadata(&Header::new(&posed.unit, Criterion::Call(called.into()).text()), "main"),
    )];
    // A witness in Cavil's own format is of a proof, or of a search that found nothing.
    if let Some(witness) = witness.filter(|it| !it.text().trim_start().starts_with('{')) {
        let (why, test) = job.with(move |input, options, context| {
            let (posed, automaton) = input.with_witness(&witness, options, context)?;
            let (((_, why), run), program) =
                (followed(&posed, &automaton, options, context)?, posed.lowered(context)?);
            Ok((why, run.map(|run| testcase(&program, &run, true))))
        })?;
        job.step.note(why);
        files.extend(test.map(|it| ("test-1.xml", it)));
    }
    job.giving_suite(files.iter().map(|(name, text)| (*name, &**text)))
}

pub(super) fn reduce(job: &Job) -> Result<Artifacts, Failure> {
    let unit = job.posed()?.unit;
    let text = match Condition::read(job)? {
        Some(Condition { passes: Some(passes), property, .. }) => {
            reduced(&unit, &Condition::property(&property)?, passes)
        }
        _ => standing_alone(unit.text()),
    };
    job.giving_program("reduced.c", text)
}
