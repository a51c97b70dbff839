//! Assume-guarantee reasoning with learned assumptions.
//!
//! `<A> M <P>` says that component M keeps property P in any system that does only what A allows.
//! The weakest such A is a regular language. A [`Learner`] approaches it, and often stops at a far
//! smaller assumption that does as well.

mod chain;
mod learner;
mod premises;
mod refinement;
mod split;
mod symmetric;
mod teacher;

use cavil_sat::{Budget, Stop};

use crate::{Lts, System, Word};
pub use learner::Learner;
pub use premises::{Failure, Premise, check_premises};
pub use refinement::Heuristic;
use split::Split;
pub use teacher::Teacher;

/// How the assumptions add up to a proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// `<A1> M1 <P>`, `<A2> M2 <A1>`, ..., and `<true> Mn <An-1>`.
    Asym,
    /// `<Ai> Mi <P>` for each i, and the traces that all the assumptions rule out keep P.
    Sym,
    /// `<A1> M1 <P>`, ..., `<An> Mn <An-1>`, and `<true> M1 <An>`.
    Circ,
}

/// What one component takes for granted.
#[derive(Clone, Debug)]
pub struct Assumption {
    /// The name of the component.
    pub component: String,
    /// What its environment may do. With no state, it may not even exist.
    pub lts: Lts,
}

/// What learning came to.
#[derive(Clone, Debug)]
pub struct Learned {
    /// Assumptions that meet the rule's premises, or else a trace of the system to an error.
    pub ending: Result<Result<Vec<Assumption>, Word>, Stop>,
    /// The most states in any one search.
    pub states: u64,
    /// How many candidate assumptions were put to the teacher.
    pub candidates: u64,
    /// The actions that refinement added to an alphabet, in order.
    pub added: Vec<Word>,
}

/// What the steps of a rule share.
struct Run<'a> {
    heuristic: Option<Heuristic>,
    budget: &'a Budget,
    states: u64,
    candidates: u64,
    added: Vec<Word>,
}

/// Decides whether `system` can reach an error. With a `heuristic` each alphabet starts from the
/// actions of the property, and otherwise it is the whole interface.
pub fn learn(
    system: &System,
    rule: Rule,
    heuristic: Option<Heuristic>,
    budget: &Budget,
) -> Learned {
    let mut run = Run::new(heuristic, budget);
    let ending = Split::new(system, budget).and_then(|split| {
        let found = match rule {
            Rule::Sym => symmetric::learn(&split, &mut run)?,
            _ => chain::learn(&split, rule, &mut run)?,
        };
        let named =
            |(component, lts): (&String, Lts)| Assumption { component: component.clone(), lts };
        let found = found.map(|all| split.names.iter().zip(all).map(named).collect());
        Ok(found.map_err(split::without_signals))
    });
    Learned { ending, states: run.states, candidates: run.candidates, added: run.added }
}

impl<'a> Run<'a> {
    fn new(heuristic: Option<Heuristic>, budget: &'a Budget) -> Self {
        Self { heuristic, budget, states: 0, candidates: 0, added: Vec::new() }
    }

    /// What `step` gives within so much work, if it ends, and the work that it took.
    fn within<T>(
        &mut self,
        work: u64,
        step: impl FnOnce(&mut Run) -> Result<T, Stop>,
    ) -> Result<(Option<T>, u64), Stop> {
        let budget = self.budget.with_work_limit(work);
        let mut inner = Run { budget: &budget, added: std::mem::take(&mut self.added), ..*self };
        let ending = step(&mut inner);
        (self.states, self.candidates, self.added) = (inner.states, inner.candidates, inner.added);
        match ending {
            Err(Stop::Work) => self.budget.check().map(|()| (None, budget.work())),
            ending => Ok((Some(ending?), budget.work())),
        }
    }

    /// The visible actions of a shortest way to an error.
    fn violation(&mut self, parts: &[&Lts]) -> Result<Option<Word>, Stop> {
        let found = crate::explore(parts, false, self.budget);
        self.states = self.states.max(found.states);
        Ok(found.ending?.map(|trace| trace.into_iter().flatten().collect()))
    }

    /// The same under an assumption, which is kept by nothing if it has no state.
    fn violation_under(&mut self, assumption: &Lts, parts: &[&Lts]) -> Result<Option<Word>, Stop> {
        if assumption.size() == 0 {
            Ok(None)
        } else {
            self.violation(&[parts, &[assumption]].concat())
        }
    }

    /// A component together with the property that it is to keep.
    fn watched(&mut self, component: &Lts, property: &Lts) -> Result<Lts, Stop> {
        let both = crate::explore::compose(&[component, property], self.budget)?;
        self.states = self.states.max(both.size() as u64);
        Ok(both)
    }
}
