//! Circuits at greater and greater depths, with questions that can be taken up again after a stop.

use cavil_sat::{Backend, Budget, Lit, SolveError};

use super::replay;
use crate::unwind::{Depth, Unwinder, Unwound};
use crate::{Program, Run};

const LONGEST_INDUCTION: u32 = 16;
/// How far a run may go on where the circuits end.
const STEPS_BEYOND: u64 = 1_000_000;

pub(crate) struct Deepening<'a> {
    program: &'a Program,
    backend: &'a Backend,
    unwinder: Unwinder<'a>,
    /// None when a greater one would give no more.
    pub depth: Option<Depth>,
    unwound: Option<Unwound>,
    invariants: Option<Vec<Lit>>,
}

impl<'a> Deepening<'a> {
    pub fn new(program: &'a Program, backend: &'a Backend, depth: Depth) -> Self {
        Self {
            program,
            backend,
            unwinder: Unwinder::new(program, backend),
            depth: Some(depth),
            unwound: None,
            invariants: None,
        }
    }

    /// Whether the circuit allows that each of the conditions that `question` gives holds.
    pub fn allows(
        &mut self,
        question: impl FnOnce(&Unwound) -> Vec<Lit>,
        budget: &Budget,
    ) -> Result<bool, SolveError> {
        let unwound = match (&mut self.unwound, self.depth) {
            (Some(unwound), _) => unwound,
            (none, Some(depth)) => none.insert(self.unwinder.unwind(depth, budget)?),
            (None, None) => return Err(SolveError::Failed("there is no circuit".into())),
        };
        if self.invariants.is_none() {
            self.invariants = Some(self.unwinder.invariants(unwound, budget)?);
        }
        let assumptions = Vec::from_iter(
            question(unwound).into_iter().chain(self.invariants.iter().flatten().copied()),
        );
        self.unwinder.solve(&assumptions, budget)
    }

    /// The same, and then what the interpreter makes of the model's inputs.
    pub fn run_that(
        &mut self,
        question: impl FnOnce(&Unwound) -> Vec<Lit>,
        budget: &Budget,
        whole: &Budget,
    ) -> Result<Option<Run>, SolveError> {
        let is_allowed = self.allows(question, budget)?;
        let Some(unwound) = self.unwound.as_ref().filter(|_| is_allowed) else { return Ok(None) };
        Ok(Some(replay(
            self.program,
            &self.unwinder.inputs(unwound),
            unwound.steps + STEPS_BEYOND,
            whole,
        )?))
    }

    /// Whether the circuit grew too large to reach its depth.
    pub fn is_cut(&self) -> bool {
        self.unwound.as_ref().is_some_and(|it| it.is_cut)
    }

    pub fn deepen(&mut self) {
        let is_cut = self.is_cut();
        (self.unwound, self.invariants) = (None, None);
        self.depth = match self.depth.filter(|_| !is_cut) {
            Some(Depth::Bounded(bound)) => Some(Depth::Bounded(bound + 1 + bound / 2)),
            Some(Depth::Inductive(k)) if k < LONGEST_INDUCTION => {
                Some(Depth::Inductive((2 * k).max(1)))
            }
            _ => None,
        };
        // An induction shares nothing with the next.
        if !matches!(self.depth, Some(Depth::Bounded(_))) {
            self.unwinder = Unwinder::new(self.program, self.backend);
        }
    }
}
