//! What a study asks, and what a prover can answer.

use cavil_sat::Budget;

use crate::Set;

/// What is to follow from some axioms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Goal {
    /// The conjecture of the test with this number.
    Conjecture(usize),
    /// A contradiction, among the axioms of the context with this number.
    Falsity(usize),
    /// An axiom, from the others in its context.
    Axiom {
        /// The number of the context.
        context: usize,
        /// The number of the axiom.
        axiom: usize,
    },
}

/// Whether a goal follows from some axioms.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// It does. A core, which is a subset that may do as well, is only believed once it has.
    Proved(Option<Set>),
    /// It does not.
    Refuted,
    /// The prover cannot tell.
    Open(Open),
}

/// How a prover failed to tell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Open {
    /// It ran out of time or memory, rather than give up.
    pub is_late: bool,
    /// It searched some scopes to the end, and found no counterexample.
    pub is_bounded: bool,
}

/// Decides, as well as it can, whether goals follow from sets of axioms.
pub trait Prover {
    /// Soon returns once `budget` has stopped.
    fn ask(&mut self, goal: Goal, axioms: &Set, budget: &Budget) -> Answer;
}
