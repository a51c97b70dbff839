//! Running other people's programs, and sending one's own away. For Cavil's service alone.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use super::Runner;
use crate::access::{Access, Enclosure, Needed};
use crate::external::selection;
use crate::{
    Actor, ActorType, ArtifactType, Artifacts, Diagnostic, Failure, Source, Step, Tool, cvt, files,
};

/// What stands for an actor that only the service has.
struct Absent(String, ActorType);

/// The same runner for a guest's programs. They reach nothing outside the enclosure, their
/// definitions only select registered actors, and tools see only the system's programs.
pub fn for_guest(runner: Runner, enclosure: Enclosure) -> Runner {
    Runner { access: Access::Guest(Arc::new(enclosure)), sandbox: Some(Arc::default()), ..runner }
}

/// Registers every version in a definition. Its first is the default.
pub fn register(runner: &mut Runner, ty: &str, definition: &Path) -> Result<(), Diagnostic> {
    let ty = runner.actor_type(ty)?;
    let (_, versions) = selection(definition, &Access::Own)?;
    let mut versions: Vec<Option<&str>> = versions.iter().map(|it| Some(&**it)).collect();
    versions.resize(versions.len().max(1), None);
    for version in versions.into_iter().rev() {
        runner.catalogue.add_actor(Arc::new(Tool::read(ty.clone(), definition, version)?));
    }
    Ok(())
}

/// The registered actors, in the order in which they were added.
pub fn registered(runner: &Runner) -> &[Arc<dyn Actor>] {
    runner.catalogue.actors()
}

/// Checks a program without its tools, and gives the files and folders that it names.
pub fn survey(
    runner: Runner,
    program: &Source,
    inputs: &[(String, String)],
) -> Result<Vec<Needed>, Diagnostic> {
    let needed: Arc<Mutex<Vec<Needed>>> = Arc::default();
    let runner = Runner { access: Access::Survey(needed.clone()), ..runner };
    cvt::check(&runner, program, inputs)?;
    let all = || needed.lock().unwrap_or_else(PoisonError::into_inner).clone();
    for (folder, _) in all().iter().filter(|it| it.1 == ArtifactType::ACTOR_DEFINITION_DIRECTORY) {
        // Any of these may be selected, and may include a file from elsewhere.
        for name in files::regular(folder).unwrap_or_default() {
            if name.extension().is_some_and(|extension| extension == "yml") {
                let _ = selection(&folder.join(name), &runner.access);
            }
        }
    }
    Ok(all())
}

impl Runner {
    /// The registered actor that a guest's definition selects by its name and version.
    pub(super) fn selected(
        &self,
        ty: &ActorType,
        definition: &str,
        version: Option<&str>,
    ) -> Result<Arc<dyn Actor>, Diagnostic> {
        let path = self.access.resolve(Path::new(""), definition)?;
        let (name, versions) = selection(&path, &self.access)?;
        let version = version.filter(|it| !it.is_empty()).or(versions.first().map(|it| &**it));
        let usual = self.catalogue.actor(ty, &name, None).map_err(|_| {
            let known = self.catalogue.names(ty);
            Diagnostic::error(format!("this service has no {} called `{name}`", ty.name()))
                .with_help(format!("a definition can only select a registered actor: {known}"))
        })?;
        if usual.version().is_none() { Ok(usual) } else { self.catalogue.actor(ty, &name, version) }
    }

    /// An actor with the ports that the service's will have.
    pub(super) fn surveyed(
        &self,
        ty: &ActorType,
        name: &str,
    ) -> Result<Arc<dyn Actor>, Diagnostic> {
        let name = match Tool::is_path(name) {
            true => selection(Path::new(name), &self.access)?.0,
            false => name.to_owned(),
        };
        let known = self.catalogue.actor(ty, &name, None);
        Ok(Arc::new(Absent(name, known.map_or(ty.clone(), |actor| actor.actor_type()))))
    }
}

impl Actor for Absent {
    fn name(&self) -> &str {
        &self.0
    }

    fn actor_type(&self) -> ActorType {
        self.1.clone()
    }

    fn act(&self, _: &Artifacts, _: &Step) -> Result<Artifacts, Failure> {
        Err(Failure::internal("a survey runs no actor"))
    }
}
