//! The test validator, which compiles a suite with the system's compiler and runs it in isolation.

use cavil_c::rewrite::Criterion;
use cavil_c::suite::{harness, reporting};

use super::{Actor, ArtifactType, Artifacts, Failure, Job, built_in_type};
use crate::actors::{Tool, Verdict};
use crate::{Diagnostic, Source};

/// A verifier only in its ports: it takes a script as `spec`, and gives what that prints as `witness`.
const DEFINITION: &str = "format_version: '1.2'
actor_name: cavil
command: [sh, '${spec}', '${program}']
verdicts: [{verdict: unknown, exit_code: 0}]
outputs: {witness: stdout}
resourcelimits: {timelimit: 5 min, memlimit: 2 GB}
";
const SECONDS_FOR_A_TEST: u32 = 10;

pub(super) fn tool() -> Result<Tool, Diagnostic> {
    Tool::parse(
        built_in_type("ProgramVerifier"),
        &Source::new("the test validator", DEFINITION),
        None,
    )
}

/// True if the tests reach every goal, or for a call any.
pub(super) fn validate(job: &Job) -> Result<Artifacts, Failure> {
    let ((unit, goals), tests) = (job.instrumented()?, job.tests()?);
    let text = reporting(unit.text(), goals.iter().map(|it| it.number as usize).max().unwrap_or(0));
    let text = harness(&unit, "", None, &tests).replacen("#include PROGRAM", &text, 1);
    let (flags, count) = (unit.model().flags().join(" "), tests.len());
    let script = format!(
        "cc -w -std=gnu11 {flags} \"$1\" -o tests -lm || exit 1\nfor at in $(seq {count}); do TEST=$at timeout {SECONDS_FOR_A_TEST} ./tests >/dev/null; done\nrm tests\n"
    );
    let (program, spec) = (
        job.step.keep(ArtifactType::C_PROGRAM, "tests.c", text)?,
        job.step.keep(ArtifactType::SPECIFICATION, "run.sh", script)?,
    );
    let outputs =
        tool()?.act(&Artifacts::default().with("program", program).with("spec", spec), job.step)?;
    let printed = String::from_utf8_lossy(&outputs["witness"].read()?).into_owned();
    let reached = goals.iter().filter(|goal| printed.lines().any(|it| it == goal.name())).count();
    job.step.note(format!("the tests reach {reached} of {} goals", goals.len()));
    let is_met = if let Criterion::Call(_) = job.criterion()? {
        reached > 0
    } else {
        reached == goals.len()
    };
    Ok(Artifacts::default().with("verdict", if is_met { Verdict::True } else { Verdict::Unknown }))
}
