//! What an actor may use while it acts.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use cavil_sat::Budget;

use super::{Run, Runner, Trace};
use crate::{Artifact, ArtifactType, Artifacts, Composition, Failure, files};

/// One run of one actor.
pub struct Step<'r> {
    pub(super) run: &'r Run<'r>,
    pub(super) composition: &'r Composition,
    pub(super) budget: &'r Budget,
    pub(super) record: Mutex<Record>,
}

/// What goes into the trace.
#[derive(Default)]
pub(crate) struct Record {
    pub folder: Option<PathBuf>,
    pub notes: Vec<String>,
    pub parts: Vec<Trace>,
    pub cpu: Option<Duration>,
    pub memory: Option<u64>,
    pub exit_code: Option<i32>,
}

impl Step<'_> {
    /// Stops when the run's time is up, when it is interrupted, or when a portfolio is won.
    pub fn budget(&self) -> &Budget {
        self.budget
    }

    /// The runner, which can make further actors.
    pub fn runner(&self) -> &Runner {
        self.run.runner
    }

    /// Says something about the result, in the trace.
    pub fn note(&self, note: impl Into<String>) {
        self.record().notes.push(note.into());
    }

    /// Runs a composition as a part of this step, and gives its outputs.
    pub fn run(&self, composition: &Composition, inputs: &Artifacts) -> Result<Artifacts, Failure> {
        self.runner().admit(composition, inputs)?;
        Ok(self.part(composition, inputs))
    }

    /// The folder of this step, which is kept with the run. It is made when first asked for.
    pub fn folder(&self) -> Result<PathBuf, Failure> {
        let mut record = self.record();
        match &record.folder {
            Some(folder) => Ok(folder.clone()),
            None => {
                Ok(record.folder.insert(self.run.step_folder(self.composition.name())?).clone())
            }
        }
    }

    /// Writes an artifact to a new file in the step's folder, with `name` or a name like it.
    pub fn keep(
        &self,
        ty: ArtifactType,
        name: &str,
        content: impl AsRef<[u8]>,
    ) -> Result<Artifact, Failure> {
        let path = self.new_path(name)?;
        std::fs::write(&path, content).map_err(|error| {
            let _ = std::fs::remove_file(&path);
            Failure::error(format!("cannot write `{}`: {error}", files::shown(&path)))
        })?;
        Ok(Artifact::from_path(ty, path)?)
    }

    pub(crate) fn new_path(&self, name: &str) -> Result<PathBuf, Failure> {
        let (folder, name) = (self.folder()?, files::safe_name(name));
        let mut path = folder.join(&name);
        for number in 2.. {
            if !path.exists() {
                break;
            }
            path = folder.join(format!("{number}-{name}"));
        }
        Ok(path)
    }

    /// Runs a part whose types are known to fit, on those of the artifacts that it takes.
    pub(super) fn part(&self, part: &Composition, available: &Artifacts) -> Artifacts {
        let trace = self.run.execute(part, available, self.budget);
        let outputs = trace.outputs.clone();
        self.record().parts.push(trace);
        outputs
    }

    pub(crate) fn record(&self) -> MutexGuard<'_, Record> {
        self.record.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
