//! The problem that all the statements amount to.

use std::sync::Arc;

use cavil_logic::{Conjecture, Footprint, Op, Problem, Quantifier, SymbolId, Term, TermKind};
use rustc_hash::FxHashSet;

use super::implicit::with_implicit_definitions;
use super::{Elaborator, STATED_AXIOM};
use crate::Goal;
use crate::nun::Read;

const NAME: &str = "goal";

impl Elaborator<'_> {
    /// A goal is to be satisfied, so its negation is the conjecture.
    pub fn goal(mut self) -> Read<Goal> {
        let place = self.goals.last().map_or(self.open[0].at(0..0), |(_, place)| place.clone());
        if let Some(reason) = self.unsupported {
            return Ok(Goal::new(NAME, place, Err(reason)));
        }
        let goal = Term::all(self.goals.drain(..).map(|(formula, _)| formula).collect());
        self.add_relevant_specifications(&goal)?;
        let conjecture = Conjecture::new(NAME, Vec::new(), negation(&goal));
        let problem = Problem { theory: Arc::new(self.theory), axioms: self.axioms, conjecture };
        let is_implied = |at: &usize| !problem.axioms[*at].name.starts_with(STATED_AXIOM);
        let fixed_axioms = (0..problem.axioms.len()).filter(is_implied).collect();
        let problem = match self.context.keeps_axioms {
            true => problem,
            false => with_implicit_definitions(problem, &self.context.budget)?,
        };
        Ok(Goal { attributes: self.options, fixed_axioms, ..Goal::new(NAME, place, Ok(problem)) })
    }

    /// A specification can use only what is declared before it, so one pass from the last is enough.
    fn add_relevant_specifications(&mut self, goal: &Term) -> Read<()> {
        if self.specifications.is_empty() {
            return Ok(());
        }
        let (mut used, mut seen) = (FxHashSet::<SymbolId>::default(), 0);
        let note = |terms: Vec<&Term>, used: &mut FxHashSet<SymbolId>| -> Read<()> {
            let footprint = Footprint::of(&self.theory, terms, &self.context.budget)?;
            used.extend(footprint.symbols.iter().map(|it| it.symbol));
            Ok(())
        };
        note(vec![goal], &mut used)?;
        while let Some(specification) = self.specifications.pop() {
            note(self.axioms[seen..].iter().map(|it| &it.formula).collect(), &mut used)?;
            seen = self.axioms.len();
            if specification.constants.iter().any(|it| used.contains(it)) {
                self.axioms.extend(specification.axioms);
            }
        }
        Ok(())
    }
}

/// The negation, with the goal's outer `exists` as a `forall` whose values a model then shows.
fn negation(goal: &Term) -> Term {
    cavil_sat::deep(|| match goal.kind() {
        TermKind::Bool(truth) => Term::bool(!truth),
        TermKind::Op(Op::Not, operands) => operands[0].clone(),
        TermKind::Quantified(Quantifier::Exists, variables, body) => {
            Term::forall(variables.clone(), negation(body))
        }
        _ => goal.clone().negated(),
    })
}
