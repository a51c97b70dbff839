//! Running compositions.

mod execute;
mod folder;
pub(crate) mod hosting;
mod step;
mod trace;

use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use cavil_sat::Budget;

use crate::access::Access;
use crate::compose::Form;
use crate::external::Python;
use crate::process::Sandbox;
use crate::{
    Actor, ActorType, Artifacts, Catalogue, Composition, Diagnostic, Policy, Source, Tool, cvt,
};
pub(crate) use folder::Run;
pub use folder::new_folder;
pub use step::Step;
pub use trace::Trace;

/// Runs compositions and `.cvt` programs. Cheap to clone, and usable from many threads.
#[derive(Clone)]
pub struct Runner {
    pub(crate) catalogue: Catalogue,
    pub(crate) access: Access,
    pub(crate) budget: Budget,
    pub(crate) cache: Option<PathBuf>,
    pub(crate) updates_cache: bool,
    pub(crate) policy: Policy,
    /// Found when a tool-info module first needs it.
    pub(crate) python: Arc<OnceLock<Result<Python, Diagnostic>>>,
    /// Tried out when a tool first needs it. `None` where the user does without.
    sandbox: Option<Arc<OnceLock<Result<Sandbox, Diagnostic>>>>,
    host: Arc<dyn Any + Send + Sync>,
    folder: PathBuf,
    timeout: Duration,
    round_limit: usize,
    listener: Arc<dyn Fn(Event) + Send + Sync>,
}

/// What a [`Runner`] tells its listener, on whichever thread it happens.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A program's `print`.
    Printed(&'a str),
    /// A definition may not say what was meant.
    Warning(&'a Diagnostic),
    /// This URL is being downloaded.
    Fetching(&'a str),
    /// An actor or a composition starts.
    Started(&'a Composition),
    /// It has ended.
    Ended(&'a Trace),
}

impl Runner {
    /// For the `cavil` crate, whose checker is the `host` that its own actors find again.
    #[doc(hidden)]
    pub fn new(catalogue: Catalogue, host: impl Any + Send + Sync, budget: Budget) -> Self {
        Self {
            catalogue,
            access: Access::Own,
            budget,
            cache: None,
            updates_cache: true,
            policy: Policy::default(),
            python: Arc::default(),
            sandbox: Some(Arc::default()),
            host: Arc::new(host),
            folder: "cvt-output".into(),
            timeout: Duration::MAX,
            round_limit: 1000,
            listener: Arc::new(|_| {}),
        }
    }

    #[doc(hidden)]
    pub fn host<T: Any>(&self) -> Option<&T> {
        self.host.downcast_ref()
    }

    /// Keeps each run in a folder of its own inside `folder`, rather than inside `cvt-output`.
    pub fn with_folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), ..self }
    }

    /// Keeps archives in `folder`, rather than in the user's cache.
    pub fn with_cache(self, folder: impl Into<PathBuf>) -> Self {
        Self { cache: Some(folder.into()), ..self }
    }

    /// Downloads nothing, and refuses a tool that is not in the cache.
    pub fn without_cache_update(self) -> Self {
        Self { updates_cache: false, ..self }
    }

    /// Runs tools with all the user's rights, rather than under bubblewrap. Limits still apply.
    pub fn without_isolation(self) -> Self {
        Self { sandbox: None, ..self }
    }

    /// Refuses the definitions that this policy does not allow.
    pub fn with_policy(self, policy: Policy) -> Self {
        Self { policy, ..self }
    }

    /// Gives each run this long. Actors that have not ended by then give `TIMEOUT`.
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Lets a `REPEAT` take this many rounds, rather than 1000, before it gives `ERROR`.
    pub fn with_round_limit(self, round_limit: usize) -> Self {
        Self { round_limit, ..self }
    }

    /// Tells `listener` what happens.
    pub fn with_listener(self, listener: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self { listener: Arc::new(listener), ..self }
    }

    /// The actor that `ActorFactory.create` gives. `name` is a registered one, or the path of a
    /// definition, which ends in `.yml` or `.yaml` or has a slash.
    pub fn actor(
        &self,
        ty: &str,
        name: &str,
        version: Option<&str>,
        options: &[(String, String)],
    ) -> Result<Composition, Diagnostic> {
        self.create(&self.actor_type(ty)?, name, version, options)
    }

    fn actor_type(&self, name: &str) -> Result<ActorType, Diagnostic> {
        let unknown = || Diagnostic::error(format!("there is no type of actor called `{name}`"));
        self.catalogue.actor_type(name).ok_or_else(unknown)
    }

    /// The one door through which programs and selectors come by actors.
    pub(crate) fn create(
        &self,
        ty: &ActorType,
        name: &str,
        version: Option<&str>,
        options: &[(String, String)],
    ) -> Result<Composition, Diagnostic> {
        let actor: Arc<dyn Actor> = match (&self.access, Tool::is_path(name)) {
            (Access::Survey(_), _) => return self.surveyed(ty, name).map(Composition::atom),
            (_, false) => self.catalogue.actor(ty, name, version)?,
            (Access::Guest(_), true) => self.selected(ty, name, version)?,
            (Access::Own, true) => {
                let tool = Tool::read(ty.clone(), Path::new(name), version)?;
                tool.warnings().iter().for_each(|warning| self.tell(Event::Warning(warning)));
                Arc::new(tool)
            }
        };
        Ok(Composition::atom(if options.is_empty() { actor } else { actor.configured(options)? }))
    }

    /// Runs a composition. After an error nothing has run, unless it is that the trace could not
    /// be written. An actor that fails is no error: see [`crate::Failure`].
    pub fn run(&self, composition: &Composition, inputs: &Artifacts) -> Result<Trace, Diagnostic> {
        self.admit(composition, inputs)?;
        let run = Run::start(self)?;
        let trace = run.execute(composition, inputs, &run.budget);
        run.record(std::slice::from_ref(&trace))?;
        Ok(trace)
    }

    /// Checks all of a `.cvt` program, and then runs it. `inputs` set its variables; a name that
    /// comes several times is a list. There is a trace for each `execute`.
    pub fn run_program(
        &self,
        source: &Source,
        inputs: &[(String, String)],
    ) -> Result<Vec<Trace>, Diagnostic> {
        cvt::plan(self, source, inputs)?.run(self)
    }

    /// Does all that [`Runner::run_program`] does before it runs anything: checks the program,
    /// and installs its tools.
    pub fn prepare_program(
        &self,
        source: &Source,
        inputs: &[(String, String)],
    ) -> Result<(), Diagnostic> {
        cvt::plan(self, source, inputs).map(drop)
    }

    fn admit(&self, composition: &Composition, inputs: &Artifacts) -> Result<(), Diagnostic> {
        let given: Vec<_> = inputs.iter().map(|(port, artifact)| (port, artifact.ty())).collect();
        composition.signature().admit(composition.name(), &given)?;
        self.prepare(composition)
    }

    #[doc(hidden)]
    pub fn prepare(&self, composition: &Composition) -> Result<(), Diagnostic> {
        match composition.form() {
            Form::Atom(actor) => actor.prepare(self),
            _ => composition.parts().iter().try_for_each(|part| self.prepare(part)),
        }
    }

    pub(crate) fn sandbox(&self) -> Result<Option<&Sandbox>, Diagnostic> {
        let find = || match &self.access {
            Access::Guest(enclosure) => Sandbox::for_guests(&enclosure.private),
            _ => Sandbox::find(),
        };
        let found = self.sandbox.as_ref().map(|cell| cell.get_or_init(find));
        found.map(|found| found.as_ref().map_err(Clone::clone)).transpose()
    }

    pub(crate) fn tell(&self, event: Event) {
        (self.listener)(event);
    }
}
