//! Tells a new model from those that were met before.
//!
//! Equal models look the same, unless there is a quotient type, of which a class has many
//! representatives. Then the evaluator compares them.

use std::sync::Arc;

use cavil_logic::{
    Footprint, Meaning, Model, Patience, Problem, Reason, ReasonKind, Term, Type, Value, Var,
    evaluate,
};
use cavil_sat::Budget;
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Seen {
    problem: Arc<Problem>,
    sorts: Vec<Type>,
    /// The variables and constants, if there is a quotient type.
    unknowns: Option<Vec<Term>>,
    appearances: FxHashSet<(Vec<usize>, Vec<Value>)>,
    /// Where there is a quotient type, the values of the unknowns in each model, by its sizes.
    classes: FxHashMap<Vec<usize>, Vec<Vec<Value>>>,
}

impl Seen {
    pub fn new(problem: Arc<Problem>, footprint: &Footprint) -> Self {
        let theory = &*problem.theory;
        let constants = footprint
            .unknowns(theory)
            .filter(|it| matches!(theory[it.symbol].meaning, Meaning::Uninterpreted))
            .map(|it| theory.term(it.symbol, it.types.clone()));
        let unknowns = problem.conjecture.variables.iter().map(Var::term).chain(constants);
        let has_quotient = footprint.types.iter().any(|ty| theory.quotient_relation(ty).is_some());
        let unknowns = has_quotient.then(|| unknowns.collect());
        let (sorts, (appearances, classes)) =
            (footprint.sorts(theory).cloned().collect(), Default::default());
        Self { problem, sorts, unknowns, appearances, classes }
    }

    /// Whether the model is new. From now on it is not.
    pub fn insert(&mut self, model: &Model, budget: &Budget) -> Result<bool, Reason> {
        let problem = &*self.problem;
        let sizes = Vec::from_iter(self.sorts.iter().map(|it| model.size_of(it)));
        let looks_new =
            self.appearances.insert((sizes.clone(), problem.appearance(model, budget)?));
        let Some(unknowns) = self.unknowns.as_ref().filter(|_| looks_new) else {
            return Ok(looks_new);
        };
        let classes = self.classes.entry(sizes).or_default();
        for values in &*classes {
            if has_values(problem, model, unknowns, values, budget)? {
                return Ok(false);
            }
        }
        let value = |it| evaluate(problem, model, it, Patience::Full, budget);
        classes.push(unknowns.iter().map(value).collect::<Result<_, _>>().map_err(doubt)?);
        Ok(true)
    }
}

/// Whether the unknowns are equal in `model` to the values that they have in another.
fn has_values(
    problem: &Problem,
    model: &Model,
    unknowns: &[Term],
    values: &[Value],
    budget: &Budget,
) -> Result<bool, Reason> {
    let (mut problem, mut model) = (problem.clone(), model.clone());
    let others = Vec::from_iter(unknowns.iter().map(|it| Var::new("other", it.ty().clone())));
    let equations = std::iter::zip(unknowns, &others).map(|(a, b)| a.clone().equals(b.term()));
    let same = Term::all(equations.collect());
    problem.conjecture.variables.extend(others);
    model.variables.extend_from_slice(values);
    match evaluate(&problem, &model, &same, Patience::Full, budget) {
        Ok(truth) => Ok(truth == Value::Bool(true)),
        // The other model has a value that this one's types lack, so the two differ.
        Err(malformed) if malformed.kind == ReasonKind::Internal => Ok(false),
        Err(reason) => Err(doubt(reason)),
    }
}

fn doubt(reason: Reason) -> Reason {
    Reason::new(reason.kind, format!("two models cannot be told apart: {reason}"))
}
