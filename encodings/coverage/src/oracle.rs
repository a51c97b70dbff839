//! A prover that is asked nothing whose answer is known, and only while the allowance lasts.

use std::time::{Duration, Instant};

use cavil_sat::{Budget, Stop};
use rustc_hash::FxHashMap;

use crate::{Answer, Goal, Open, Prover, Set};

const LEAST_BRIEF_TIME: Duration = Duration::from_millis(100);
/// A brief call may take this many times as long as the slowest proof of the same goal.
const BRIEF_FACTOR: u32 = 3;

/// How long a call may take. Most calls that fail would fail at any length, so all the questions
/// are asked briefly before any is asked again.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Patience {
    Brief,
    Full,
}

pub(crate) enum Reply {
    /// A subset, on exactly which the prover has proved the goal.
    Proved(Set),
    Refuted,
    Open(Open),
}

/// What may still be spent.
#[derive(Clone)]
pub(crate) struct Allowance {
    pub budget: Budget,
    pub last_call: u64,
}

pub(crate) struct Oracle<'a> {
    prover: &'a mut dyn Prover,
    known: FxHashMap<Goal, Knowledge>,
    call_time: Duration,
    pub allowance: Allowance,
    pub patience: Patience,
    pub calls: u64,
    pub late_calls: u64,
    /// Whether the latest proof came with a core.
    pub gives_cores: bool,
}

#[derive(Default)]
struct Knowledge {
    /// None of these is within another.
    sufficient: Vec<Set>,
    refuted: Vec<Set>,
    open: FxHashMap<Set, (Open, Patience)>,
    slowest_proof: Duration,
}

impl<'a> Oracle<'a> {
    pub fn new(prover: &'a mut dyn Prover, call_time: Duration, allowance: Allowance) -> Self {
        let (known, calls, late_calls, gives_cores) = Default::default();
        let patience = Patience::Brief;
        Self { prover, known, call_time, allowance, patience, calls, late_calls, gives_cores }
    }

    pub fn ask(&mut self, goal: Goal, axioms: &Set) -> Result<Reply, Stop> {
        self.ask_with(self.patience, goal, axioms)
    }

    pub fn ask_with(
        &mut self,
        patience: Patience,
        goal: Goal,
        axioms: &Set,
    ) -> Result<Reply, Stop> {
        if let Some(known) = self.recall(patience, goal, axioms) {
            return Ok(known);
        }
        let mut core = match self.call(patience, goal, axioms)? {
            Answer::Proved(core) => core,
            Answer::Refuted => return Ok(Reply::Refuted),
            Answer::Open(open) => return Ok(Reply::Open(open)),
        };
        let mut proved = axioms.clone();
        while let Some(smaller) = core.take().filter(|it| it.is_subset(&proved) && *it != proved) {
            if self.recall(Patience::Full, goal, &smaller).is_none()
                && let Answer::Proved(next) = self.call(Patience::Full, goal, &smaller)?
            {
                (proved, core) = (smaller, next);
            }
        }
        Ok(Reply::Proved(proved))
    }

    /// The reply, if it takes no call.
    pub fn recall(&self, patience: Patience, goal: Goal, axioms: &Set) -> Option<Reply> {
        let known = self.known.get(&goal)?;
        let proofs = known.sufficient.iter().filter(|it| it.is_subset(axioms));
        if let Some(smallest) = proofs.min_by_key(|it| it.len()) {
            return Some(Reply::Proved(smallest.clone()));
        } else if known.refuted.iter().any(|it| axioms.is_subset(it)) {
            return Some(Reply::Refuted);
        }
        let &(open, had) = known.open.get(axioms)?;
        (!open.is_late || had >= patience).then_some(Reply::Open(open))
    }

    pub fn is_refuted(&self, goal: Goal, axioms: &Set) -> bool {
        matches!(self.recall(Patience::Brief, goal, axioms), Some(Reply::Refuted))
    }

    fn call(&mut self, patience: Patience, goal: Goal, axioms: &Set) -> Result<Answer, Stop> {
        let Allowance { budget, last_call } = &self.allowance;
        budget.check()?;
        if self.calls >= *last_call {
            return Err(Stop::Work);
        }
        let known = self.known.entry(goal).or_default();
        let brief = LEAST_BRIEF_TIME.max(known.slowest_proof * BRIEF_FACTOR);
        let (time, patience) = match patience {
            Patience::Brief if brief < self.call_time => (brief, Patience::Brief),
            _ => (self.call_time, Patience::Full),
        };
        let start = Instant::now();
        let answer = self.prover.ask(goal, axioms, &budget.with_timeout(time));
        self.calls += 1;
        match &answer {
            Answer::Proved(core) => {
                known.slowest_proof = known.slowest_proof.max(start.elapsed());
                known.sufficient.retain(|it| !axioms.is_subset(it));
                known.sufficient.push(axioms.clone());
                self.gives_cores = core.is_some();
            }
            Answer::Refuted => {
                known.refuted.retain(|it| !it.is_subset(axioms));
                known.refuted.push(axioms.clone());
            }
            Answer::Open(open) => {
                self.late_calls += u64::from(open.is_late);
                // A call that the end of the allowance cut short says nothing.
                budget.check()?;
                known.open.insert(axioms.clone(), (*open, patience));
            }
        }
        Ok(answer)
    }
}

impl Allowance {
    /// So many quarters of the time and of the calls that are left after `calls`.
    pub fn quarters(&self, quarters: u32, calls: u64) -> Self {
        let time = self.budget.remaining().map(|left| left / 4 * quarters);
        Self {
            budget: time.map_or(self.budget.clone(), |time| self.budget.with_timeout(time)),
            last_call: calls + self.last_call.saturating_sub(calls) / 4 * u64::from(quarters),
        }
    }
}
