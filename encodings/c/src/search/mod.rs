//! The search for a run that breaks the property, or for a proof that none does.
//!
//! Testing, unwinding and induction take turns of growing length. A turn is counted in work, so the
//! answer does not depend on the machine.

mod deepening;
mod testing;

use std::time::Duration;

use cavil_sat::{Backend, Budget, SolveError, Stop};

use crate::suite::Test;
use crate::unwind::Depth;
use crate::{Ending, Program, Run};
pub(crate) use deepening::Deepening;
pub(crate) use testing::{Tester, replay, simplified};

const FIRST_TURN: u64 = 40_000;
const LONGEST_RECALL: u64 = 20_000_000;
/// The most steps of a run on given inputs.
pub(crate) const LONGEST_REPLAY: u64 = 2_000_000_000;

/// What is known of a program.
#[derive(Clone, Debug, Default)]
pub struct Searched {
    /// A run that breaks the property, with no undefined behaviour before. The interpreter made it.
    pub violation: Option<(Run, Method)>,
    /// A run with undefined behaviour.
    pub undefined: Option<Run>,
    /// A run that comes to what is not modelled.
    pub unsupported: Option<Run>,
    /// How it was shown that every other run is safe, and that there are no runs of those two kinds
    /// unless one is given.
    pub proof: Option<Method>,
    /// No run that repeats each loop and recursive call so many times, or fewer, breaks the property.
    pub bound: Option<u64>,
    /// Why the search ended early.
    pub interruption: Option<SolveError>,
}

/// How something was found or shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// By inputs that were found before.
    Recall,
    /// By random inputs.
    Testing,
    /// By following every path, up to a bound or to its end.
    Unwinding,
    /// By k-induction, with this k.
    Induction(u32),
}

/// What a search works with.
#[derive(Clone, Copy)]
pub struct Means<'a> {
    /// The SAT solver.
    pub backend: &'a Backend,
    /// Of the random inputs.
    pub seed: u64,
    /// Inputs to try first.
    pub earlier: &'a [Test],
    /// Its limits.
    pub budget: &'a Budget,
}

impl Means<'_> {
    /// It ends a little early, since large circuits must be freed before the answer is given.
    pub(crate) fn searching(&self) -> Budget {
        let earlier = |left: Duration| {
            self.budget.with_timeout(left - (left / 20).min(Duration::from_secs(1)))
        };
        self.budget.remaining().map_or_else(|| self.budget.clone(), earlier)
    }
}

struct Search<'a> {
    budget: &'a Budget,
    tester: Tester<'a>,
    bounded: Deepening<'a>,
    inductive: Deepening<'a>,
    searched: Searched,
}

/// Searches until the matter is settled or the budget ends.
pub fn search(program: &Program, means: Means) -> Searched {
    let (Means { backend, seed, earlier, .. }, budget) = (means, &means.searching());
    let [bounded, inductive] =
        [Depth::Bounded(1), Depth::Inductive(0)].map(|it| Deepening::new(program, backend, it));
    let mut search = Search {
        budget,
        tester: Tester::new(program, seed),
        bounded,
        inductive,
        searched: Searched::default(),
    };
    let recalled = earlier.iter().try_for_each(|test| {
        // An edit may have made the run endless.
        test.run(program, &budget.with_work_limit(LONGEST_RECALL))
            .into_iter()
            .for_each(|run| search.note(run, Method::Recall));
        Ok(budget.check()?)
    });
    let interruption = recalled.and_then(|()| search.take_turns()).err();
    let mut searched = Searched { interruption, ..search.searched };
    let simplify = |run: Run| {
        let (ending, span) = (run.ending.clone(), run.span.clone());
        simplified(program, run, |it| it.ending == ending && it.span == span, means.budget)
    };
    searched.violation = searched.violation.map(|(run, method)| (simplify(run), method));
    searched.undefined = searched.undefined.filter(|_| searched.violation.is_none()).map(simplify);
    searched
}

/// Gives `step` turns that grow for ever, until it says that all is done.
pub(crate) fn in_turns(
    shares: &[u64],
    budget: &Budget,
    mut step: impl FnMut(usize, &Budget) -> Result<Turn, SolveError>,
) -> Result<(), SolveError> {
    for length in std::iter::successors(Some(FIRST_TURN), |it| Some(it.saturating_add(it / 2))) {
        for (who, share) in shares.iter().enumerate() {
            let turn = budget.with_work_limit(length.saturating_mul(*share));
            loop {
                match turn.check().map_err(SolveError::from).and_then(|()| step(who, &turn)) {
                    Ok(Turn::Again) => {}
                    Ok(Turn::Done) => return Ok(()),
                    Ok(Turn::Pass) | Err(SolveError::Stopped(Stop::Work)) => {
                        break budget.check()?;
                    }
                    Err(other) => return Err(other),
                }
            }
        }
    }
    Ok(())
}

pub(crate) enum Turn {
    Again,
    /// This one has nothing more to try.
    Pass,
    Done,
}

impl Search<'_> {
    fn take_turns(&mut self) -> Result<(), SolveError> {
        in_turns(&[1, 4, 3], self.budget, |who, turn| {
            match (who, self.bounded.depth, self.inductive.depth) {
                _ if self.searched.violation.is_some() || self.searched.proof.is_some() => {
                    return Ok(Turn::Done);
                }
                (0, ..) => self.test(turn)?,
                (1, Some(Depth::Bounded(bound)), _) => self.unwind(bound, turn)?,
                (2, _, Some(Depth::Inductive(k))) => self.induct(k, turn)?,
                _ => return Ok(Turn::Pass),
            }
            Ok(Turn::Again)
        })
    }

    fn note(&mut self, run: Run, method: Method) {
        match run.ending {
            Ending::Violated(_) => _ = self.searched.violation.get_or_insert((run, method)),
            Ending::Undefined(_) | Ending::Overflowed => {
                _ = self.searched.undefined.get_or_insert(run)
            }
            Ending::Unsupported(_) => _ = self.searched.unsupported.get_or_insert(run),
            Ending::Halted | Ending::Unfinished => {}
        }
    }

    fn test(&mut self, turn: &Budget) -> Result<(), Stop> {
        let run = self.tester.run(turn)?;
        let is_the_only_run = run.inputs.is_empty()
            && !matches!(run.ending, Ending::Unfinished | Ending::Violated(_));
        self.searched.proof = is_the_only_run.then_some(Method::Unwinding);
        self.note(run, Method::Testing);
        Ok(())
    }

    fn unwind(&mut self, bound: u64, turn: &Budget) -> Result<(), SolveError> {
        let known = |it: &Searched| {
            [it.violation.is_some(), it.undefined.is_some(), it.unsupported.is_some()]
        };
        for kind in 0..3 {
            if known(&self.searched)[kind] {
                continue;
            }
            let question = |it: &crate::unwind::Unwound| {
                vec![[it.violates, it.is_undefined, it.is_unsupported][kind]]
            };
            if let Some(run) = self.bounded.run_that(question, turn, self.budget)? {
                let ending = run.ending.clone();
                self.note(run, Method::Unwinding);
                let fault = format!(
                    "the interpreter does not confirm a run of the circuits: it gives {ending:?}"
                );
                return known(&self.searched)[kind].then_some(()).ok_or(SolveError::Failed(fault));
            }
            self.searched.bound =
                if self.bounded.is_cut() { self.searched.bound } else { Some(bound) };
        }
        if !self.bounded.allows(|it| vec![it.is_unfinished], turn)? {
            self.searched.proof = Some(Method::Unwinding);
        }
        self.bounded.deepen();
        Ok(())
    }

    fn induct(&mut self, k: u32, turn: &Budget) -> Result<(), SolveError> {
        let excused =
            [false, self.searched.undefined.is_some(), self.searched.unsupported.is_some(), false];
        for kind in (0..excused.len()).filter(|&kind| !excused[kind]) {
            if self.inductive.allows(
                |it| {
                    vec![[it.violates, it.is_undefined, it.is_unsupported, it.is_unfinished][kind]]
                },
                turn,
            )? {
                self.inductive.deepen();
                return Ok(());
            }
        }
        self.searched.proof = Some(Method::Induction(k));
        Ok(())
    }
}
