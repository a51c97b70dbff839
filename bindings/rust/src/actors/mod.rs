//! Actors, and the compositions that make pipelines of them, after CoVeriTeam.
//!
//! [`Checker::runner`] gives a [`Runner`], which makes the actors that are registered or defined in
//! YAML, and runs a [`Composition`] or a `.cvt` program. An [`Actor`] of your own enters a
//! [`crate::Registry`], or a composition directly.

mod answers;
mod c;
mod condition;
mod coverage;
mod learning;
mod selection;
mod solver;
mod validator;
mod verifier;

use std::sync::Arc;

pub use cavil_actors::{
    Actor, ActorType, Artifact, ArtifactType, Artifacts, Composition, Event, Failure, Guard,
    Policy, Runner, Signature, Step, Tool, Trace, Verdict,
};
use cavil_logic::{Reason, ReasonKind};

use crate::{Checker, Diagnostic, Options, Source, Theory};
pub(crate) use solver::require_provable;

const NAME: &str = "cavil";

/// The actors that come ready.
pub(crate) fn built_in() -> Vec<Arc<dyn Actor>> {
    let own: [Arc<dyn Actor>; 8] = [
        Arc::new(verifier::Verifier { is_conditional: false, settings: Settings::default() }),
        Arc::new(verifier::Verifier { is_conditional: true, settings: Settings::default() }),
        Arc::new(validator::Validator(Settings::default())),
        Arc::new(coverage::Analyzer::default()),
        Arc::new(learning::Pupil),
        Arc::new(learning::Tutor(Settings::default())),
        Arc::new(selection::Encoder),
        Arc::new(selection::Classifier),
    ];
    own.into_iter().chain(solver::all()).chain(c::all()).collect()
}

/// The options of `cavil check` that one actor sets, on top of those of the runner's checker.
#[derive(Clone, Default)]
struct Settings(Vec<(String, String)>);

impl Settings {
    fn with(&self, more: &[(String, String)]) -> Result<Self, Diagnostic> {
        if let Some((name, _)) = more.iter().find(|(name, _)| name == "satisfy" || name == "expect")
        {
            return Err(Diagnostic::error(format!("`{name}` is not an option of an actor")));
        }
        let settings = Self([&self.0, more].concat());
        settings.options(Options::default()).map(|_| settings)
    }

    fn options(&self, base: Options) -> Result<Options, Diagnostic> {
        self.0.iter().try_fold(base, |options, (name, value)| {
            options
                .with(name, value)
                .map_err(|error| Diagnostic::error(format!("option `{name}`: {error}")))
        })
    }

    /// The runner's checker under these options. The error is about a plug-in that it lacks.
    fn checker(&self, runner: &Runner) -> Result<Checker, Diagnostic> {
        let host = runner.host::<Checker>().cloned().unwrap_or_default();
        self.options(host.options().clone()).and_then(|options| host.with_options(options))
    }

    /// The same, stopping with the step.
    fn checker_for(&self, step: &Step) -> Result<Checker, Failure> {
        Ok(self.checker(step.runner())?.within(step.budget()))
    }
}

fn built_in_type(name: &str) -> ActorType {
    ActorType::named(name).unwrap_or_else(|| unreachable!("{name} is built in"))
}

/// The text of an artifact, which `port` names if it is no file.
fn source(checker: &Checker, inputs: &Artifacts, port: &str) -> Result<Source, Failure> {
    let artifact = &inputs[port];
    match (artifact.text(), artifact.path()) {
        (Some(text), _) => Ok(Source::new(port, text)),
        (None, Some(path)) => {
            let here = std::env::current_dir().unwrap_or_default();
            let limit = checker.options().size_limit;
            Ok(Source::from_file(path.strip_prefix(here).unwrap_or(path), limit)?)
        }
        (None, None) => Err(Failure::error(format!("there is no {port}"))),
    }
}

/// Whether `spec` is a formula to check. A `.prp` file is about C programs: a theory that stands
/// in for one brings its own conjectures.
fn states_conjecture(spec: &Artifact) -> bool {
    !spec.is_absent()
        && spec
            .path()
            .and_then(|path| path.extension())
            .is_none_or(|it| !it.eq_ignore_ascii_case("prp"))
}

/// What the ports `program` and `spec` ask.
fn theory(checker: &Checker, inputs: &Artifacts) -> Result<Theory, Failure> {
    let mut theory = checker.read(&source(checker, inputs, "program")?)?;
    if states_conjecture(&inputs["spec"]) {
        theory = checker.read_conjecture(&theory, &source(checker, inputs, "spec")?)?;
    }
    if theory.conjectures().is_empty() {
        return Err(Failure::error(format!("`{}` has no conjecture", theory.source().name())));
    }
    Ok(theory)
}

fn failure(reason: &Reason) -> Failure {
    match reason.kind {
        ReasonKind::Timeout => Failure::timeout(&reason.message),
        ReasonKind::Cancelled => cavil_sat::Stop::Cancelled.into(),
        ReasonKind::Internal => Failure::internal(&reason.message),
        _ => Failure::error(&reason.message),
    }
}

/// Says what Cavil has to say, in the trace and in the step's log.
fn tell(step: &Step, texts: impl IntoIterator<Item = String>) -> Result<(), Failure> {
    let lines = texts.into_iter().inspect(|text| step.note(text)).map(|text| text + "\n");
    step.keep(ArtifactType::ARTIFACT, "output.txt", lines.collect::<String>()).map(drop)
}
