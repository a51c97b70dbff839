//! The footprints of the latest problems over a theory, since every phase of a check asks again.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use super::Footprint;
use crate::{Axiom, Problem, Term, Theory, Var};

const MOST_KEPT: usize = 4;

/// The latest is last. A copy starts empty.
#[derive(Default)]
pub(crate) struct Recent(Mutex<Vec<Entry>>);

struct Entry {
    /// While this exists, the theory can be changed only after it has moved to another address.
    theory: Weak<Theory>,
    axioms: Vec<Axiom>,
    variables: Vec<Var>,
    formula: Term,
    footprint: Arc<Footprint>,
}

impl Recent {
    pub(super) fn get(&self, problem: &Problem) -> Option<Arc<Footprint>> {
        let mut entries = self.entries();
        let at = entries.iter().rposition(|entry| entry.is_for(problem))?;
        entries[at..].rotate_left(1);
        entries.last().map(|entry| entry.footprint.clone())
    }

    pub(super) fn keep(&self, problem: &Problem, footprint: &Arc<Footprint>) {
        let entry = Entry {
            theory: Arc::downgrade(&problem.theory),
            axioms: problem.axioms.clone(),
            variables: problem.conjecture.variables.clone(),
            formula: problem.conjecture.formula.clone(),
            footprint: footprint.clone(),
        };
        let mut entries = self.entries();
        entries.push(entry);
        if entries.len() > MOST_KEPT {
            entries.remove(0);
        }
    }

    fn entries(&self) -> MutexGuard<'_, Vec<Entry>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Entry {
    fn is_for(&self, Problem { theory, axioms, conjecture }: &Problem) -> bool {
        let is_same = |(a, b): (&Axiom, &Axiom)| {
            a.formula == b.formula
                && Arc::ptr_eq(&a.name, &b.name)
                && a.type_parameters == b.type_parameters
        };
        self.theory.as_ptr() == Arc::as_ptr(theory)
            && self.axioms.len() == axioms.len()
            && self.formula == conjecture.formula
            && self.variables == conjecture.variables
            && self.axioms.iter().zip(axioms).all(is_same)
    }
}

impl Clone for Recent {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl std::fmt::Debug for Recent {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Recent").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use cavil_sat::Budget;

    use super::*;
    use crate::{Conjecture, Promise, Type};

    #[test]
    fn a_footprint_follows_each_change_to_its_problem() {
        let mut theory = Theory::default();
        let symbols = ["p", "q", "r"].map(|name| theory.declare(name, Vec::new(), Type::bool()));
        let [p, q, r] = symbols.map(|symbol| theory.term(symbol, Vec::new()));
        let conjecture = Conjecture::new("c", Vec::new(), p);
        let mut problem = Problem { theory: Arc::new(theory), axioms: Vec::new(), conjecture };
        let footprint = |problem: &Problem| problem.footprint(&Budget::unlimited()).unwrap();
        assert!(Arc::ptr_eq(&footprint(&problem), &footprint(&problem.clone())));
        assert_eq!(footprint(&problem).symbols.len(), 1);
        problem.axioms.push(Axiom { name: "a".into(), type_parameters: Vec::new(), formula: q });
        assert_eq!(footprint(&problem).symbols.len(), 2);
        Arc::make_mut(&mut problem.theory)
            .define(vec![(symbols[0], Vec::new(), r)], Promise::Nothing);
        assert_eq!(footprint(&problem).symbols.len(), 3);
        problem.conjecture.formula = Term::bool(false);
        assert_eq!(footprint(&problem).symbols.len(), 1);
    }
}
