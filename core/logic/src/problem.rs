//! A problem: a conjecture, the axioms that it may use, and the theory that both speak of.

use std::sync::Arc;

use crate::{Name, Quantifier, Term, TermKind, Theory, Var};

/// Is there a model of the axioms in which the conjecture fails?
#[derive(Clone, Debug)]
pub struct Problem {
    /// The types and symbols.
    pub theory: Arc<Theory>,
    /// What every model must satisfy.
    pub axioms: Vec<Axiom>,
    /// What a counterexample must falsify. It is `false` when any model will do.
    pub conjecture: Conjecture,
}

/// A closed formula that is assumed.
#[derive(Clone, Debug)]
pub struct Axiom {
    /// The name shown to users.
    pub name: Name,
    /// The formula's type variables. It is assumed for all types in their place.
    pub type_parameters: Vec<Name>,
    /// The formula.
    pub formula: Term,
}

/// A formula that is claimed for all values of its variables and all types for its type variables.
#[derive(Clone, Debug)]
pub struct Conjecture {
    /// The name shown to users.
    pub name: Name,
    /// The free variables of the formula.
    pub variables: Vec<Var>,
    /// The formula.
    pub formula: Term,
    /// How many of the variables, from the last, were stated with a `forall`.
    #[doc(hidden)]
    pub quantified: usize,
}

impl Conjecture {
    /// A conjecture with these free variables. Those of outer `forall`s join them, so that a
    /// counterexample shows their values, as long as no two would share a name.
    pub fn new(name: impl Into<Name>, mut variables: Vec<Var>, mut formula: Term) -> Self {
        let mut names: rustc_hash::FxHashSet<Name> =
            variables.iter().map(|variable| variable.name().clone()).collect();
        let free = variables.len();
        while let TermKind::Quantified(Quantifier::Forall, outer, body) = formula.kind()
            && outer.iter().all(|variable| names.insert(variable.name().clone()))
        {
            variables.extend(outer.iter().cloned());
            formula = body.clone();
        }
        Self { name: name.into(), quantified: variables.len() - free, variables, formula }
    }

    /// The formula as it was stated, with its outer quantifiers.
    #[doc(hidden)]
    pub fn stated(&self) -> Term {
        let bound = &self.variables[self.variables.len() - self.quantified..];
        Term::forall(bound.to_vec(), self.formula.clone())
    }

    /// The conjecture whose counterexamples are the models of this one as it was stated.
    #[doc(hidden)]
    pub fn negated(&self) -> Self {
        let free = &self.variables[..self.variables.len() - self.quantified];
        Self::new(self.name.clone(), free.to_vec(), self.stated().negated())
    }
}
