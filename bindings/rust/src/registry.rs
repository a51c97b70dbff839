//! The one place where formats, strategies, SAT solvers and actors are known by name.

use std::sync::Arc;

use cavil_actors::{Actor, ActorType, ArtifactType, Catalogue};
use cavil_formats::cav::Cav;
use cavil_formats::nun::Nun;
use cavil_formats::smtlib::{Smtlib, Tip};
use cavil_formats::tptp::Tptp;
use cavil_formats::{Diagnostic, Format, Source};
use cavil_hol::Relational;
use cavil_logic::Strategy;
use cavil_sat::Backend;
use cavil_symbolic::{Random, Symbolic};
use indexmap::IndexSet;

use crate::c;
use crate::lts::Notation;
use crate::task::Language;

/// The name that stands for all strategies together.
pub(crate) const AUTO: &str = "auto";

/// Those of the problems that are no formulas.
const LANGUAGES: [&dyn Language; 4] =
    [&c::Notation::C, &c::Notation::Definition, &Notation::Fsp, &Notation::Aldebaran];

/// The formats, strategies, SAT solvers and actors that a [`crate::Checker`] can use.
///
/// The default has the built-in ones. An addition replaces an earlier one of the same name.
#[derive(Clone)]
pub struct Registry {
    formats: Vec<Arc<dyn Format>>,
    strategies: Vec<Arc<dyn Strategy>>,
    solvers: Vec<Backend>,
    actors: Catalogue,
    has_plug_ins: bool,
}

impl Default for Registry {
    fn default() -> Self {
        let (formats, strategies, solvers, actors) = Default::default();
        let mut registry = Self { formats, strategies, solvers, actors, has_plug_ins: false };
        registry.add_format(Cav);
        registry.add_format(Nun);
        registry.add_format(Tip);
        registry.add_format(Smtlib);
        registry.add_format(Tptp);
        registry.add_strategy(Random);
        registry.add_strategy(Symbolic);
        registry.add_strategy(Relational);
        for solver in Backend::built_in() {
            registry.add_solver(solver);
        }
        for actor in crate::actors::built_in() {
            registry.actors.add_actor(actor);
        }
        Self { has_plug_ins: false, ..registry }
    }
}

impl Registry {
    /// Adds a format. Where several claim an extension or a text, the latest is used.
    pub fn add_format(&mut self, format: impl Format + 'static) {
        self.has_plug_ins = true;
        add(&mut self.formats, Arc::new(format), |it| it.name());
    }

    /// Adds a strategy, which joins the portfolio. The first of them all opens it, alone.
    pub fn add_strategy(&mut self, strategy: impl Strategy + 'static) {
        self.has_plug_ins = true;
        add(&mut self.strategies, Arc::new(strategy), |it| it.name());
    }

    /// Adds a SAT solver.
    pub fn add_solver(&mut self, solver: Backend) {
        self.has_plug_ins = true;
        add(&mut self.solvers, solver, |it| it.name());
    }

    /// Adds an actor, which programs create by its name, type and version.
    pub fn add_actor(&mut self, actor: impl Actor + 'static) {
        self.actors.add_actor(Arc::new(actor));
    }

    /// Lets programs name a type of actor for their definitions. That of an added actor is known.
    pub fn add_actor_type(&mut self, ty: ActorType) {
        self.actors.add_actor_type(ty);
    }

    /// Lets programs name a type of artifact.
    pub fn add_artifact_type(&mut self, ty: ArtifactType) {
        self.actors.add_artifact_type(ty);
    }

    /// Whether a format, a strategy or a solver was added.
    pub(crate) fn has_plug_ins(&self) -> bool {
        self.has_plug_ins
    }

    pub(crate) fn catalogue(&self) -> &Catalogue {
        &self.actors
    }

    /// The language of this name, or else the one that the source suggests, unless that is a format.
    pub(crate) fn language(
        &self,
        name: Option<&str>,
        source: &Source,
    ) -> Option<&'static dyn Language> {
        let extension = source.extension().unwrap_or_default().to_ascii_lowercase();
        let is_meant = |own: &str, extensions: &[&str]| {
            name.map_or(extensions.contains(&&*extension), |it| it == own)
        };
        if self.formats.iter().any(|it| is_meant(it.name(), it.extensions())) {
            return None;
        }
        let by_text =
            || LANGUAGES.into_iter().find(|it| name.is_none() && it.recognises(source.text()));
        LANGUAGES.into_iter().find(|it| is_meant(it.name(), it.extensions())).or_else(by_text)
    }

    /// The format of this name, or else the one that the source's extension or text suggests.
    pub(crate) fn format(
        &self,
        name: Option<&str>,
        source: &Source,
    ) -> Result<Arc<dyn Format>, Diagnostic> {
        let formats = || self.formats.iter().rev().cloned();
        let names = || formats().map(|format| format.name()).chain(LANGUAGES.map(|it| it.name()));
        if let Some(name) = name {
            let found = formats().find(|format| format.name() == name);
            return found.ok_or_else(|| unknown("input format", name, names()));
        }
        let extension = source.extension().unwrap_or_default().to_ascii_lowercase();
        let by_extension = formats().find(|format| format.extensions().contains(&&*extension));
        let found = by_extension.or_else(|| formats().find(|it| it.recognises(source.text())));
        found.ok_or_else(|| {
            Diagnostic::error(format!("cannot tell the format of `{}`", source.name()))
                .with_help(format!("name it with `--input-format`: {}", listed(names())))
        })
    }

    /// The strategies in a list with commas, or all of them if `auto` is in it.
    pub(crate) fn strategies(&self, list: &str) -> Result<Vec<Arc<dyn Strategy>>, Diagnostic> {
        let names = || [AUTO].into_iter().chain(self.strategies.iter().map(|it| it.name()));
        let named = |name| {
            let found = self.strategies.iter().find(|strategy| strategy.name() == name).cloned();
            found.ok_or_else(|| unknown("strategy", name, names()))
        };
        let mut list: IndexSet<&str> = list.split(',').map(str::trim).collect();
        let is_all = list.shift_remove(AUTO);
        let chosen = list.into_iter().map(named).collect::<Result<_, _>>()?;
        Ok(if is_all { self.strategies.clone() } else { chosen })
    }

    pub(crate) fn solver(&self, name: &str) -> Result<Backend, Diagnostic> {
        let found = self.solvers.iter().find(|solver| solver.name() == name).cloned();
        found.ok_or_else(|| unknown("SAT solver", name, self.solvers.iter().map(|it| it.name())))
    }
}

fn add<T>(entries: &mut Vec<T>, entry: T, name: fn(&T) -> &str) {
    match entries.iter().position(|earlier| name(earlier) == name(&entry)) {
        Some(at) => entries[at] = entry,
        None => entries.push(entry),
    }
}

fn unknown<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Diagnostic {
    Diagnostic::error(format!("there is no {kind} called `{name}`"))
        .with_help(format!("choose from {}", listed(known)))
}

fn listed<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.collect::<Vec<_>>().join(", ")
}
