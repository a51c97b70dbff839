//! The actors and types that programs can name.

use std::sync::Arc;

use indexmap::IndexSet;

use crate::{Actor, ActorType, ArtifactType, Diagnostic, listed};

/// Registered actors, and the types that were added to the built-in ones.
#[derive(Clone, Default)]
pub struct Catalogue {
    actors: Vec<Arc<dyn Actor>>,
    actor_types: Vec<ActorType>,
    artifact_types: Vec<ArtifactType>,
}

impl Catalogue {
    /// Adds an actor, which hides any earlier one of the same name, type and version.
    pub fn add_actor(&mut self, actor: Arc<dyn Actor>) {
        self.actors.push(actor);
    }

    /// Adds a type of actor that no registered actor has, for use with definitions.
    pub fn add_actor_type(&mut self, ty: ActorType) {
        self.actor_types.push(ty);
    }

    /// Adds a type of artifact.
    pub fn add_artifact_type(&mut self, ty: ArtifactType) {
        self.artifact_types.push(ty);
    }

    pub(crate) fn actor_type(&self, name: &str) -> Option<ActorType> {
        let added = self.actor_types.iter().rev().cloned();
        let mut added = added.chain(self.actors.iter().rev().map(|actor| actor.actor_type()));
        ActorType::named(name).or_else(|| added.find(|ty| ty.name() == name))
    }

    pub(crate) fn artifact_type(&self, name: &str) -> Option<ArtifactType> {
        let mut all = ArtifactType::BUILT_IN.iter().chain(self.artifact_types.iter().rev());
        all.find(|ty| ty.name() == name).copied()
    }

    /// The latest actor of this name that is of this type or below it.
    pub(crate) fn actor(
        &self,
        ty: &ActorType,
        name: &str,
        version: Option<&str>,
    ) -> Result<Arc<dyn Actor>, Diagnostic> {
        let named = || self.fitting(ty).filter(|actor| actor.name() == name);
        if let Some(found) = named().find(|it| version.is_none() || it.version() == version) {
            return Ok(found.clone());
        }
        if let (Some(version), Some(_)) = (version, named().next()) {
            let versions = listed(named().filter_map(|actor| actor.version()));
            let error = Diagnostic::error(format!("`{name}` has no version `{version}`"));
            return Err(error.with_help(format!("its versions are: {versions}")));
        }
        let error = Diagnostic::error(format!("there is no {} called `{name}`", ty.name()));
        let names = self.names(ty);
        Err(error.with_help(format!(
            "name a definition that ends in `.yml`, or a registered one: {names}"
        )))
    }

    pub(crate) fn actors(&self) -> &[Arc<dyn Actor>] {
        &self.actors
    }

    /// The names of the actors of a type, for a message.
    pub(crate) fn names(&self, ty: &ActorType) -> String {
        let mut names: IndexSet<&str> = self.fitting(ty).map(|actor| actor.name()).collect();
        names.sort();
        listed(names)
    }

    fn fitting<'a>(&'a self, ty: &'a ActorType) -> impl Iterator<Item = &'a Arc<dyn Actor>> {
        self.actors.iter().rev().filter(|it| it.actor_type().is_a(ty.name()))
    }
}
