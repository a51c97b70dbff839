//! One solver for all the subsets of a first-order problem's axioms.
//!
//! Each axiom is guarded by a proposition, and a subset is a choice of assumptions. Sorts, pure
//! predicates and symmetries are those of the guarded problem, and so are right for every subset.

use std::ops::Range;

use cavil_logic::{Axiom, Model, Problem, Type, Var};
use cavil_sat::{Backend, Budget};

use super::Step;
use super::clauses::Clauses;
use super::ground::{Answer, Grounding, Request};

/// Answers for one subset of a problem's axioms after another, and keeps what it has learnt.
pub struct Cores {
    guarded: Problem,
    /// The positions of the guards among the conjecture's variables, and so among the symbols.
    guards: Range<usize>,
    backend: Backend,
    solver: Solver,
}

/// What some of the axioms come to.
pub enum Selection {
    /// A model of them in which the conjecture fails. Nobody has confirmed it.
    Model(Model),
    /// There is none of any size, even with only the axioms at these positions.
    Core(Vec<usize>),
}

type Loaded<'a> = Option<Grounding<'a>>;

self_cell::self_cell! {
    struct Solver {
        owner: Clauses,
        #[not_covariant]
        dependent: Loaded,
    }
}

impl Cores {
    /// `None` if the problem is not first-order, the solver is not incremental, or the budget stops.
    pub fn new(problem: &Problem, backend: &Backend, budget: &Budget) -> Option<Self> {
        let can = backend.capabilities();
        (can.incremental && can.cores && can.metered).then_some(())?;
        let mut guarded = problem.clone();
        let first = guarded.conjecture.variables.len();
        for Axiom { name, formula, .. } in &mut guarded.axioms {
            let guard = Var::new(name.clone(), Type::bool());
            *formula = guard.term().implies(formula.clone());
            guarded.conjecture.variables.push(guard);
        }
        let guards = first..guarded.conjecture.variables.len();
        let mut clauses = Clauses::new(&guarded, guards.clone(), budget).ok()?;
        clauses.name_distinct_constants(|_| usize::MAX).ok()?;
        clauses.split(budget).ok()?;
        let solver = Solver::new(clauses, |_| None);
        Some(Self { guarded, guards, backend: backend.clone(), solver })
    }

    /// Takes the axioms at the positions that are `chosen`. `None` if the budget stops, or the
    /// domains grow too large.
    pub fn select(&mut self, chosen: &[bool], budget: &Budget) -> Option<Selection> {
        let Self { guarded, guards, backend, solver } = self;
        solver.with_dependent_mut(|clauses, loaded| {
            let is_new = loaded.is_none();
            let mut grounding = loaded.take().unwrap_or_else(|| {
                let least = vec![1; clauses.extents.len()];
                let request = Request { least, is_generated: true, ..Request::default() };
                Grounding::new(clauses, request, backend)
            });
            grounding.assume(guards.clone().zip(chosen.iter().copied()));
            // A solver that was stopped may be half loaded, and has domains that others do not need.
            let has_model = climb(&mut grounding, clauses, is_new, budget).ok()?;
            let selection = if has_model {
                let least = vec![1; clauses.types.len()];
                let mut model = grounding.model(guarded, &least, budget).ok()?;
                model.variables.truncate(guards.start);
                Selection::Model(model)
            } else {
                Selection::Core(grounding.blamed().map(|guard| guard - guards.start).collect())
            };
            *loaded = Some(grounding);
            Some(selection)
        })
    }
}

/// Grows the domains until there is a model, or a refutation that uses no bound.
fn climb(
    grounding: &mut Grounding,
    clauses: &Clauses,
    is_new: bool,
    budget: &Budget,
) -> Step<bool> {
    if is_new {
        grounding.grow(grounding.least_bounds(), budget)?;
    }
    let most = vec![usize::MAX; clauses.extents.len()];
    loop {
        match grounding.solve(budget)? {
            Answer::Model => return Ok(true),
            Answer::Outgrown(extents) if extents.is_empty() => return Ok(false),
            Answer::Outgrown(extents) => {
                let bounds = clauses.raised(grounding.bounds().to_vec(), &extents, &most);
                grounding.grow(bounds, budget)?;
            }
        }
    }
}
