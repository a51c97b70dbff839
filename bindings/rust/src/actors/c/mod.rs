//! The actors for C programs.

mod execution;
mod selection;
mod transforming;
mod verifying;

use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use cavil_actors::hosting::regular;
use cavil_c::rewrite::{Criterion, Goal, instrumented};
use cavil_c::suite::Test;
use cavil_c::{Property, Unit};
use cavil_formats::Context;

use super::{
    Actor, ActorType, Artifact, ArtifactType, Artifacts, Failure, NAME, Runner, Settings, Step,
    built_in_type, source,
};
use crate::c::{Input, Posed};
use crate::{Checker, Conjecture, Diagnostic, Options, Source};
pub(super) use verifying::{validate, verify};

type Act = fn(&Job) -> Result<Artifacts, Failure>;

const TABLE: [(&str, Act); 9] = [
    ("ProgramTester", transforming::test),
    ("TestValidator", execution::validate),
    ("TestCriterionInstrumentor", transforming::instrument_goals),
    ("TestGoalPruner", transforming::prune),
    ("TestGoalAnnotator", transforming::annotate),
    ("TestGoalExtractor", transforming::extract),
    ("WitnessInstrumentor", transforming::instrument_witness),
    ("WitnessToTest", transforming::witness_to_test),
    ("CMCReducer", transforming::reduce),
];

struct Worker {
    ty: &'static str,
    act: Act,
    settings: Settings,
}

/// One step on one program.
pub(super) struct Job<'a> {
    inputs: &'a Artifacts,
    step: &'a Step<'a>,
    /// With the data model and the property of the inputs.
    checker: Checker,
    program: Conjecture,
}

pub(super) fn all() -> impl Iterator<Item = Arc<dyn Actor>> {
    let workers = TABLE.into_iter().map(|(ty, act)| {
        Arc::new(Worker { ty, act, settings: Settings::default() }) as Arc<dyn Actor>
    });
    workers.chain([Arc::new(selection::Selector::default()) as Arc<dyn Actor>])
}

/// A theory may stand in for a C program, and then has a name that says so.
pub(super) fn is_program(inputs: &Artifacts) -> bool {
    let (program, is_c) = (&inputs["program"], |it: &OsStr| {
        it.eq_ignore_ascii_case("c") || it.eq_ignore_ascii_case("i")
    });
    program.ty().is_a(ArtifactType::C_PROGRAM)
        && program.path().and_then(Path::extension).is_none_or(is_c)
}

impl Actor for Worker {
    fn name(&self) -> &str {
        NAME
    }

    fn actor_type(&self) -> ActorType {
        built_in_type(self.ty)
    }

    fn configured(&self, options: &[(String, String)]) -> Result<Arc<dyn Actor>, Diagnostic> {
        Ok(Arc::new(Self { settings: self.settings.with(options)?, ..*self }))
    }

    fn prepare(&self, runner: &Runner) -> Result<(), Diagnostic> {
        if self.ty == "TestValidator" {
            execution::tool()?.prepare(runner)?;
        }
        self.settings.checker(runner).map(drop)
    }

    fn act(&self, inputs: &Artifacts, step: &Step) -> Result<Artifacts, Failure> {
        (self.act)(&Job::new(&self.settings, inputs, step)?)
    }
}

impl<'a> Job<'a> {
    pub fn new(
        settings: &Settings,
        inputs: &'a Artifacts,
        step: &'a Step,
    ) -> Result<Self, Failure> {
        let checker = settings.checker_for(step)?;
        let mut more = vec![("input-format".to_owned(), "c".to_owned())];
        more.extend(inputs["program"].data_model().map(|it| ("data-model".into(), it.into())));
        if inputs.get("spec").is_some_and(|it| !it.is_absent()) {
            more.push((
                "property".into(),
                Property::read(&source(&checker, inputs, "spec")?)?.text(),
            ));
        }
        let checker = settings.with(&more)?.checker_for(step)?;
        let program = checker.read(&source(&checker, inputs, "program")?)?.conjectures()[0].clone();
        Ok(Self { inputs, step, checker, program })
    }

    fn source(&self, port: &str) -> Result<Source, Failure> {
        source(&self.checker, self.inputs, port)
    }

    /// Does `work` on the program, within the limits.
    fn with<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Input, &Options, &Context) -> Result<T, Diagnostic> + Send + 'static,
    ) -> Result<T, Failure> {
        let program = self.program.clone();
        Ok(self.checker.working_on(&self.program, move |options, context| {
            work(Input::of(&program)?, options, context)
        })?)
    }

    fn posed(&self) -> Result<Posed, Failure> {
        self.with(|input, options, context| input.posed("", (None, None), options, context))
    }

    /// Without a `test_spec`, that of branches.
    fn criterion(&self) -> Result<Criterion, Failure> {
        Ok(if self.inputs["test_spec"].is_absent() {
            Criterion::Branches
        } else {
            Criterion::read(&self.source("test_spec")?)?
        })
    }

    fn instrumented(&self) -> Result<(Unit, Vec<Goal>), Failure> {
        Ok(instrumented(&self.posed()?.unit, &self.criterion()?, self.step.budget())?)
    }

    fn tests(&self) -> Result<Vec<Test>, Failure> {
        let Some(folder) = self.inputs["test_suite"].path() else { return Ok(Vec::new()) };
        let names = regular(folder)?.into_iter().filter(|it| {
            it.extension().is_some_and(|it| it == "xml") && !it.ends_with("metadata.xml")
        });
        names
            .map(|name| {
                Ok(Test::read(&Source::from_file(
                    &folder.join(name),
                    self.checker.options().size_limit,
                )?)?)
            })
            .collect()
    }

    fn giving_program(&self, name: &str, text: String) -> Result<Artifacts, Failure> {
        let program = self.step.keep(ArtifactType::C_PROGRAM, name, text)?;
        Ok(Artifacts::default().with(
            "program",
            self.inputs["program"]
                .data_model()
                .into_iter()
                .fold(program, Artifact::with_data_model),
        ))
    }

    fn giving_suite<'b>(
        &self,
        files: impl Iterator<Item = (&'b str, &'b str)>,
    ) -> Result<Artifacts, Failure> {
        let folder = self.step.folder()?.join("test-suite");
        std::fs::create_dir(&folder)?;
        files
            .filter(|it| it.0.ends_with(".xml"))
            .try_for_each(|(name, text)| std::fs::write(folder.join(name), text))?;
        Ok(Artifacts::default()
            .with("test_suite", Artifact::from_path(ArtifactType::TEST_SUITE, folder)?))
    }
}
