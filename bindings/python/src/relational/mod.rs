//! The relational engine: bounds, solving and instances.

mod terms;

use std::sync::mpsc::Receiver;
use std::sync::{Mutex, PoisonError};

use cavil::relational::{self as engine, Budget, Counting, Error, Session, TupleSet};
use cavil::{Checker, internal};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::checking::{Flags, options};
use crate::{errors, waiting};
use terms::Kind;
pub use terms::Term;

type Tuples = Vec<Vec<usize>>;

#[pyclass(module = "cavil._native")]
pub struct Bounds(engine::Bounds);

#[pyclass(frozen, module = "cavil._native")]
pub struct Instance(engine::Instance);

#[pyclass(module = "cavil._native")]
pub struct Instances {
    results: Mutex<Receiver<Result<Option<engine::Instance>, Error>>>,
    budget: Budget,
}

fn raised(error: Error) -> PyErr {
    match error {
        Error::Stopped(stop) => errors::stopped(stop),
        Error::TooLarge(why) => {
            errors::undecided(&cavil::Reason::new(cavil::ReasonKind::Limit, why))
        }
        Error::Internal(why) => errors::internal(&why),
        misuse => errors::misuse(misuse),
    }
}

#[pymethods]
impl Bounds {
    #[new]
    fn new(universe: usize, integers: Vec<(i128, usize)>) -> PyResult<Self> {
        let mut bounds = engine::Bounds::new(universe);
        integers
            .into_iter()
            .try_for_each(|(value, atom)| bounds.bound_integer(value, atom))
            .map_err(raised)?;
        Ok(Self(bounds))
    }

    /// The upper bound is the product of its factors. A tuple of `lower` that it lacks is returned.
    fn bound(
        &mut self,
        relation: Term,
        lower: Tuples,
        upper: Vec<(usize, Tuples)>,
    ) -> PyResult<Option<Vec<usize>>> {
        let Kind::Relation(relation) = relation.0 else {
            return Err(PyTypeError::new_err("a relation is needed"));
        };
        let factors = upper.into_iter().map(|(arity, tuples)| TupleSet::new(arity, tuples));
        let upper = factors
            .reduce(|a, b| Ok(a?.product(&b?)))
            .unwrap_or(Ok(TupleSet::empty(relation.arity())));
        let lower = TupleSet::new(relation.arity(), lower).map_err(raised)?;
        match self.0.bound(&relation, lower, upper.map_err(raised)?) {
            Err(Error::LowerOutsideUpper { tuple, .. }) => Ok(Some(tuple)),
            bound => bound.map(|()| None).map_err(raised),
        }
    }

    /// All instances up to isomorphism or not, or with `None` just one.
    fn instances(
        &self,
        formula: Term,
        up_to_isomorphism: Option<bool>,
        flags: Flags,
    ) -> PyResult<Instances> {
        let (bounds, formula, (options, budget)) =
            (self.0.clone(), formula.formula()?, engine_options(&flags)?);
        let own = budget.clone();
        let results = waiting::start(0, move |sender| {
            let list = || {
                let mut session = Session::new(bounds, options)?;
                session.assert(&formula)?;
                let counting = match up_to_isomorphism {
                    None => return Ok(session.solve(&[], &own)?.instance()),
                    Some(true) => Counting::UpToIsomorphism,
                    Some(false) => Counting::Labelled,
                };
                for instance in session.enumerate(counting, &own) {
                    sender.send(Ok(Some(instance?))).map_err(|_| engine::Stop::Cancelled)?;
                }
                Ok(None)
            };
            drop(sender.send(list()));
        })?;
        Ok(Instances { results: results.into(), budget })
    }

    fn core(&self, py: Python, formulas: Vec<Term>, flags: Flags) -> PyResult<Option<Vec<usize>>> {
        let formulas = formulas.iter().map(Term::formula).collect::<PyResult<Vec<_>>>()?;
        let (bounds, (options, budget)) = (self.0.clone(), engine_options(&flags)?);
        let own = budget.clone();
        let core = move || Session::new(bounds, options)?.minimal_core(&formulas, &own);
        waiting::run(py, || budget.cancel(), core)?.map_err(raised)
    }
}

fn engine_options(flags: &Flags) -> PyResult<(engine::Options, Budget)> {
    let (solver, budget) =
        internal::limits(&Checker::new(options(flags)?)).map_err(errors::input)?;
    let mut options = engine::Options::default();
    options.solver = solver;
    Ok((options, budget))
}

#[pymethods]
impl Instances {
    fn next(&mut self, py: Python) -> PyResult<Option<Instance>> {
        let results = self.results.get_mut().unwrap_or_else(PoisonError::into_inner);
        let next = waiting::receive(py, results, || self.budget.cancel(), |_| Ok(()))?;
        Ok(next.map_err(raised)?.map(Instance))
    }
}

impl Drop for Instances {
    fn drop(&mut self) {
        self.budget.cancel();
    }
}

#[derive(IntoPyObject)]
enum Evaluated {
    Tuples(Tuples),
    Truth(bool),
    Integer(i128),
}

#[pymethods]
impl Instance {
    fn value(&self, py: Python, term: Term) -> PyResult<Option<Evaluated>> {
        let listed = |tuples: &TupleSet| Evaluated::Tuples(tuples.iter().collect());
        if let Kind::Relation(relation) = &term.0
            && let Some(tuples) = self.0.tuples(relation)
        {
            return Ok(Some(listed(tuples)));
        }
        let (instance, budget) = (self.0.clone(), engine_options(&Flags::new())?.1);
        let own = budget.clone();
        let value = move || match term.operand() {
            Kind::Expr(it) => Ok(instance.evaluate(&it, &own)?.as_ref().map(listed)),
            Kind::Formula(it) => Ok(instance.holds(&it, &own)?.map(Evaluated::Truth)),
            Kind::Integer(it) => Ok(instance.integer(&it, &own)?.map(Evaluated::Integer)),
            _ => Ok(None),
        };
        waiting::run(py, || budget.cancel(), value)?.map_err(raised)
    }
}
