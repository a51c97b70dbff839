//! All the models of a formula, found as they are asked for.
//!
//! The relational strategy finds at least one of each isomorphism class. Renaming elements tells
//! the classes apart, and gives their other members.

use std::sync::mpsc::{Receiver, SyncSender};
use std::sync::{Arc, Mutex, PoisonError};

use cavil::Conjecture;
use cavil_logic::{Conclusion, Findings, Problem, Reason, ReasonKind, Search, Settings};
use cavil_sat::{Budget, Pacer, Stop};
use pyo3::prelude::*;

use super::Model;
use super::distinct::Seen;
use super::isomorphism::renamings;
use super::searches::searches;
use crate::{errors, waiting};

/// A model, the end, or why there may be more that were not found.
type Next = Result<Option<Model>, Reason>;

#[pyclass(module = "cavil._native")]
pub struct Models {
    results: Mutex<Receiver<Next>>,
    budget: Budget,
}

/// Passes on what one search has found, whenever that polls its budget.
struct Courier {
    conjecture: Conjecture,
    problem: Arc<Problem>,
    findings: Arc<Findings>,
    sender: SyncSender<Next>,
    up_to_isomorphism: bool,
    budget: Budget,
    /// How many models it has taken from the findings.
    taken: Mutex<usize>,
    /// The models passed on, under every renaming.
    seen: Arc<Mutex<Seen>>,
}

impl Models {
    /// `problem` is what [`super::satisfying`] makes of the conjecture's.
    pub fn new(
        conjecture: Conjecture,
        problem: Problem,
        (mut settings, budget): (Settings, Budget),
        up_to_isomorphism: bool,
    ) -> PyResult<Self> {
        (settings.quick, settings.jobs) = (false, 1);
        let problem = Arc::new(problem);
        let own = budget.clone();
        let results = waiting::start(16, move |sender: SyncSender<Next>| {
            let list = || {
                let footprint = problem.footprint(&own)?;
                let seen = Arc::new(Mutex::new(Seen::new(problem.clone(), &footprint)));
                for settings in searches(&problem, &footprint, settings) {
                    let findings = Findings::new(usize::MAX, problem.trust(&settings, &own)?);
                    let (conjecture, problem, sender) =
                        (conjecture.clone(), problem.clone(), sender.clone());
                    let (budget, taken, seen) = (own.clone(), Mutex::default(), seen.clone());
                    Arc::new(Courier {
                        conjecture,
                        problem,
                        findings,
                        sender,
                        up_to_isomorphism,
                        budget,
                        taken,
                        seen,
                    })
                    .search(&settings)?;
                }
                Ok(None)
            };
            drop(sender.send(list()));
        })?;
        Ok(Self { results: results.into(), budget })
    }
}

#[pymethods]
impl Models {
    fn next(&mut self, py: Python, tick: Py<PyAny>) -> PyResult<Option<Model>> {
        let results = self.results.get_mut().unwrap_or_else(PoisonError::into_inner);
        let next =
            waiting::receive(py, results, || self.budget.cancel(), |py| tick.call0(py).map(drop))?;
        next.map_err(|reason| errors::undecided(&reason))
    }
}

impl Drop for Models {
    fn drop(&mut self) {
        self.budget.cancel();
    }
}

impl Courier {
    fn search(self: Arc<Self>, settings: &Settings) -> Result<(), Reason> {
        let budget = self.budget.with_pacer(self.clone());
        let conclusion =
            Search::run(&cavil_hol::Relational, &self.problem, settings, &self.findings, &budget)?;
        self.deliver()?;
        let record = self.findings.record();
        let doubt = record.potential.as_ref().map(|(_, why)| {
            Reason::new(ReasonKind::Undecided, format!("there may be more models: {why}"))
        });
        let refusal = if let Conclusion::Unsupported(why) = conclusion { Some(why) } else { None };
        record.fault.clone().or(refusal).or(doubt).map_or(Ok(()), Err)
    }

    fn deliver(&self) -> Result<(), Reason> {
        let taken = &mut *self.taken.lock().unwrap_or_else(PoisonError::into_inner);
        let mut seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        loop {
            let Some(found) =
                self.findings.record().counterexamples.get(*taken).map(|it| it.model.clone())
            else {
                return Ok(());
            };
            *taken += 1;
            for (at, model) in renamings(&self.problem, &found).enumerate() {
                let is_new = seen.insert(&model, &self.budget)?;
                if at == 0 && !is_new {
                    break;
                } else if is_new && (at == 0 || !self.up_to_isomorphism) {
                    let model = Model {
                        conjecture: self.conjecture.clone(),
                        problem: self.problem.clone(),
                        model: model.into(),
                    };
                    self.sender.send(Ok(Some(model))).map_err(|_| Stop::Cancelled)?;
                }
                self.budget.check()?;
            }
        }
    }
}

impl Pacer for Courier {
    fn worked(&self, _: u64) {
        if let Err(reason) = self.deliver() {
            drop(self.sender.send(Err(reason)));
            self.budget.cancel();
        }
    }
}
