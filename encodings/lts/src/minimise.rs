//! Minimisation up to observational equivalence, by refining a partition.

use cavil_sat::{Budget, Stop};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::lts::{Move, TAU};
use crate::{ERROR, Lts, State};

impl Lts {
    /// One state for each class of those that no observer can tell apart. Of a deterministic system
    /// that is the smallest with its traces.
    pub(crate) fn minimised(&self, budget: &Budget) -> Result<Self, Stop> {
        let weak_moves = self.weak_moves(budget)?;
        let mut classes = Vec::from_iter(self.states().map(|it| State::from(self.is_end(it))));
        let class =
            |classes: &[State], state: State| classes.get(state as usize).copied().unwrap_or(ERROR);
        let mut count = 0;
        loop {
            let (mut signatures, mut finer) = (IndexSet::<_, FxBuildHasher>::default(), Vec::new());
            for (own, moves) in std::iter::zip(&classes, &weak_moves) {
                budget.spend(8 + 2 * moves.len() as u64)?;
                let mut moves =
                    Vec::from_iter(moves.iter().map(|&(action, to)| (action, class(&classes, to))));
                moves.sort_unstable();
                moves.dedup();
                finer.push(signatures.insert_full((*own, moves)).0 as State);
            }
            classes = finer;
            if std::mem::replace(&mut count, signatures.len()) == signatures.len() {
                break;
            }
        }
        let mut firsts = vec![ERROR; count];
        self.states().rev().for_each(|state| firsts[classes[state as usize] as usize] = state);
        let first = |state: State| class(&firsts, class(&classes, state));
        let quotient = self.rebuilt(|builder, from, (action, to)| {
            if action != TAU || first(from) != first(to) {
                builder.add(first(from), action, first(to));
            }
        });
        Ok(quotient.finish(self.initial()))
    }

    /// The moves of each state, with any number of internal steps before and after.
    fn weak_moves(&self, budget: &Budget) -> Result<Vec<Vec<Move>>, Stop> {
        let silent = |state: State| {
            let reached = self.closure([state], |action| action == TAU);
            budget.spend(4 * reached.len() as u64).map(|()| reached)
        };
        let of_state = |state: State| {
            let mut moves = Vec::new();
            for near in silent(state)? {
                moves.push((TAU, near));
                for &(action, to) in self.moves(near).iter().filter(|it| it.0 != TAU) {
                    moves.extend(silent(to)?.into_iter().map(|far| (action, far)));
                }
            }
            moves.sort_unstable();
            moves.dedup();
            Ok(moves)
        };
        self.states().map(of_state).collect()
    }
}
