//! Which actions join an alphabet that has proved too small.

use super::Run;
use crate::{Alphabet, Label, Word};

/// How two traces that should agree on an interface, and do not, name the actions to add.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heuristic {
    /// All that one has and the other lacks.
    AllDiff,
    /// The two at the first place where they differ.
    Forward,
    /// The two at the last.
    Backward,
}

impl Run<'_> {
    /// The alphabet to start from.
    pub(super) fn first_alphabet(&self, interface: &Alphabet, property: &[Label]) -> Alphabet {
        let is_in =
            |label: &&Label| self.heuristic.is_none() || property.binary_search(label).is_ok();
        interface.iter().filter(is_in).cloned().collect()
    }

    /// A larger alphabet. The `traces` differ on the interface, though they agree on `alphabet`.
    pub(super) fn refined(
        &mut self,
        alphabet: &Alphabet,
        interface: &Alphabet,
        traces: [&Word; 2],
    ) -> Alphabet {
        let [mut one, mut other] =
            traces.map(|it| Vec::from_iter(it.iter().filter(|it| interface.contains(*it))));
        let new = |labels: &mut dyn Iterator<Item = &Label>| {
            Some(Alphabet::from_iter(labels.filter(|it| !alphabet.contains(*it)).cloned()))
                .filter(|it| !it.is_empty())
        };
        if self.heuristic == Some(Heuristic::Backward) {
            one.reverse();
            other.reverse();
        }
        let chosen = if self.heuristic == Some(Heuristic::AllDiff) {
            let lone =
                one.iter().chain(&other).filter(|it| !one.contains(it) || !other.contains(it));
            new(&mut lone.copied())
        } else {
            let pairs = (0..one.len().max(other.len())).map(|at| [one.get(at), other.get(at)]);
            pairs
                .filter(|it| it[0] != it[1])
                .find_map(|it| new(&mut it.into_iter().flatten().copied()))
        };
        // The traces may have the same actions in another order.
        let chosen = chosen.or_else(|| new(&mut one.iter().chain(&other).copied()));
        let added = chosen.unwrap_or_else(|| interface - alphabet);
        self.added.push(added.iter().cloned().collect());
        alphabet | &added
    }
}
