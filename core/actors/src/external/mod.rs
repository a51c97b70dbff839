//! Actors that are other programs.

mod answer;
mod call;
mod definition;
mod results;
mod template;
mod toolinfo;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::archive::Origin;
use crate::process::{self, parse_size, parse_time};
use crate::{Actor, ActorType, Artifacts, Diagnostic, Failure, Runner, Source, Step, yaml};
use call::Call;
pub(crate) use definition::selection;
use definition::{Definition, Driver, SIZE, TIME};
pub(crate) use toolinfo::Python;

/// An actor that runs the program that a YAML definition describes, isolated and under limits.
#[derive(Clone, Debug)]
pub struct Tool {
    ty: ActorType,
    definition: Definition,
    installed: Arc<Mutex<Option<Installation>>>,
}

/// Where the parts of a tool are.
#[derive(Clone, Debug)]
struct Installation {
    /// The archive, unpacked.
    archive: Option<PathBuf>,
    /// The program of a `command`, or the file of a tool-info module.
    entry: Option<PathBuf>,
}

impl Tool {
    /// Reads a definition, for the version given or else for its first.
    pub fn read(ty: ActorType, path: &Path, version: Option<&str>) -> Result<Self, Diagnostic> {
        Self::parse(ty, &yaml::load(path)?, version)
    }

    /// The same for a text. One that is from no folder and names no archive is the host's own,
    /// and needs no leave from the policy.
    pub fn parse(
        ty: ActorType,
        source: &Source,
        version: Option<&str>,
    ) -> Result<Self, Diagnostic> {
        if ty.signature().outputs.is_empty() {
            let error =
                Diagnostic::error(format!("{} only groups other types of actors", ty.name()));
            return Err(error.with_help("name one with ports, such as ProgramVerifier"));
        }
        let definition = Definition::read(&ty, source, version)?;
        Ok(Self { ty, definition, installed: Arc::default() })
    }

    /// What may not be as the author of the definition meant.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.definition.warnings
    }

    /// Whether the name of an actor is that of a file.
    pub(crate) fn is_path(name: &str) -> bool {
        let name = name.to_ascii_lowercase();
        name.contains('/') || name.ends_with(".yml") || name.ends_with(".yaml")
    }

    fn admit(&self, runner: &Runner) -> Result<(), Diagnostic> {
        let Definition { archive, folder, place, driver, licence, .. } = &self.definition;
        match (archive, folder) {
            (Some(archive), _) => runner.policy.admit(&archive.origin, &archive.place)?,
            (None, Some(folder)) => runner.policy.admit(&Origin::Path(folder.clone()), place)?,
            (None, None) => return Ok(()),
        }
        if let Driver::File(module) = driver {
            runner.policy.admit(&module.origin, &module.place)?;
        }
        runner.policy.admit_licence(licence.as_deref(), place)
    }

    fn installation(&self, runner: &Runner) -> Result<Installation, Diagnostic> {
        let mut installed = self.installed.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(installation) = &*installed {
            return Ok(installation.clone());
        }
        let archive = self.definition.archive.as_ref().map(|it| it.install(runner)).transpose()?;
        let entry = match &self.definition.driver {
            Driver::Module(_) => None,
            Driver::File(module) => Some(module.file(runner)?),
            Driver::Command(command, _) => {
                let (name, folder) =
                    (&command.program, archive.as_ref().or(self.definition.folder.as_ref()));
                let own = folder.map_or(name.into(), |folder| folder.join(name));
                let own = std::path::absolute(own)
                    .ok()
                    .filter(|path| process::system::is_executable(path));
                let (found, fault) = if name.contains('/') {
                    (own, "is not a file that can be executed")
                } else {
                    (
                        own.filter(|_| archive.is_some()).or_else(|| process::find_program(name)),
                        "is not on the PATH",
                    )
                };
                Some(found.ok_or_else(|| command.place.error(format!("`{name}` {fault}")))?)
            }
        };
        Ok(installed.insert(Installation { archive, entry }).clone())
    }
}

impl Actor for Tool {
    fn name(&self) -> &str {
        &self.definition.name
    }

    fn actor_type(&self) -> ActorType {
        self.ty.clone()
    }

    fn version(&self) -> Option<&str> {
        self.definition.version.as_deref()
    }

    fn configured(&self, options: &[(String, String)]) -> Result<Arc<dyn Actor>, Diagnostic> {
        let mut tool = self.clone();
        let limits = &mut tool.definition.limits;
        for (name, value) in options {
            let expected = |form| Diagnostic::error(format!("expected {form} for `{name}`"));
            match name.as_str() {
                "timeout" => {
                    limits.cpu = parse_time(value).ok_or_else(|| expected(TIME))?;
                    limits.wall = None;
                }
                "memory" => limits.memory = parse_size(value).ok_or_else(|| expected(SIZE))?,
                _ => {
                    let error =
                        Diagnostic::error(format!("`{}` has no option `{name}`", self.name()));
                    return Err(error.with_help("a tool takes `timeout` and `memory`"));
                }
            }
        }
        Ok(Arc::new(tool))
    }

    fn prepare(&self, runner: &Runner) -> Result<(), Diagnostic> {
        self.admit(runner)?;
        runner.sandbox()?;
        if !matches!(self.definition.driver, Driver::Command(..)) {
            let python = Python::of(runner)?;
            if let Driver::Module(name) = &self.definition.driver
                && python.lacks(name)
            {
                return Err(self
                    .definition
                    .place
                    .error(format!("BenchExec has no module `{name}`")));
            }
        }
        self.installation(runner).map(drop)
    }

    fn act(&self, inputs: &Artifacts, step: &Step) -> Result<Artifacts, Failure> {
        Call::new(self, &self.installation(step.runner())?, inputs, step)?.run()
    }
}
