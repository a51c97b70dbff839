//! Inputs that have been read, and their conjectures.

use std::sync::Arc;
use std::time::Duration;

use cavil_formats::smtlib::Dialect;
use cavil_formats::{Diagnostic, Document, DocumentScope, Goal, Location, Source};

use crate::portfolio::Settled;
use crate::task::Task;
use crate::witness::Imports;

/// The declarations and conjectures of one input.
#[derive(Clone)]
pub struct Theory {
    pub(crate) origin: Arc<Origin>,
    pub(crate) scope: Option<Arc<dyn DocumentScope>>,
    conjectures: Vec<Conjecture>,
    warnings: Vec<Diagnostic>,
}

/// One thing to check.
#[derive(Clone)]
pub struct Conjecture {
    pub(crate) origin: Arc<Origin>,
    pub(crate) goal: Goal,
    /// The time spent reading that counts against this conjecture's limit.
    pub(crate) reading: Duration,
    pub(crate) statement: Statement,
}

/// How a conjecture is found by one who has only the input.
#[derive(Clone)]
pub(crate) enum Statement {
    /// It is the input's own, with this number from 0.
    Own(usize),
    /// It was given separately.
    Formula(Source),
}

/// What the conjectures of one input share.
pub(crate) struct Origin {
    pub source: Source,
    pub format: &'static str,
    pub dialect: Dialect,
    pub settled: Settled,
    pub imports: Arc<Imports>,
    /// What checks the conjectures, if they are no formulas.
    pub task: Option<Arc<dyn Task>>,
}

impl Theory {
    pub(crate) fn new(origin: Arc<Origin>, document: Document, mut reading: Duration) -> Self {
        let conjectures = document.goals.into_iter().enumerate().map(|(at, goal)| Conjecture {
            origin: origin.clone(),
            goal,
            reading: std::mem::take(&mut reading),
            statement: Statement::Own(at),
        });
        let conjectures = conjectures.collect();
        Self { origin, scope: document.scope, conjectures, warnings: document.warnings }
    }

    /// The time that counts against the limit of the first conjecture before its check begins.
    pub(crate) fn reading(&self) -> Duration {
        self.conjectures.first().map_or(Duration::ZERO, |first| first.reading)
    }

    pub(crate) fn delayed(mut self, wait: Duration) -> Self {
        self.conjectures.iter_mut().take(1).for_each(|first| first.reading += wait);
        self
    }

    /// The same, where the conjecture was read from `formula`.
    pub(crate) fn stated_by(mut self, formula: &Source) -> Self {
        for conjecture in &mut self.conjectures {
            conjecture.statement = Statement::Formula(formula.clone());
        }
        self
    }

    /// The conjectures, in order. A `check-sat` is the conjecture `false`.
    pub fn conjectures(&self) -> &[Conjecture] {
        &self.conjectures
    }

    /// The text that was read.
    pub fn source(&self) -> &Source {
        &self.origin.source
    }

    /// What may not be as the author meant.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

impl Conjecture {
    /// Its name.
    pub fn name(&self) -> &str {
        &self.goal.name
    }

    /// Where it is stated.
    pub fn location(&self) -> &Location {
        &self.goal.location
    }
}

impl Statement {
    /// The conjecture's number in its theory.
    pub fn index(&self) -> usize {
        if let Self::Own(index) = self { *index } else { 0 }
    }
}

impl Origin {
    pub fn new(source: Source, format: &'static str, imports: Arc<Imports>) -> Self {
        Self {
            source,
            format,
            dialect: Dialect::Smtlib,
            settled: Settled::default(),
            imports,
            task: None,
        }
    }

    pub fn is_cav(&self) -> bool {
        self.format == "cav"
    }
}
