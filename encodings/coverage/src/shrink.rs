//! From a sufficient set to a minimal one, by deleting axioms.

use cavil_sat::Stop;

use crate::oracle::{Oracle, Reply};
use crate::{Goal, Minimal, Set};

/// So few axioms are deleted one at a time, even without cores.
const FEW: usize = 6;

impl Oracle<'_> {
    /// A minimal subset of `proved`, which keeps the axioms that are not `covered` where it can.
    pub fn minimise(&mut self, goal: Goal, proved: Set, covered: &Set) -> Result<Minimal, Stop> {
        let is_core = self.gives_cores;
        shrink(proved, covered, is_core, |axioms| self.ask(goal, axioms))
    }
}

/// Unless `axioms` is a core, most of it is likely to be needless, and goes in large chunks.
pub(crate) fn shrink(
    mut axioms: Set,
    covered: &Set,
    is_core: bool,
    mut ask: impl FnMut(&Set) -> Result<Reply, Stop>,
) -> Result<Minimal, Stop> {
    let mut pending = Vec::from_iter(axioms.iter());
    pending.sort_by_key(|&axiom| !covered.contains(axiom));
    let widest = |count: usize| if is_core || count <= FEW { 1 } else { count / 2 };
    let (mut chunk, mut doubts) = (widest(pending.len()), Vec::new());
    // The doubts that arose in a larger set than the present one.
    let mut stale_doubts = 0;
    while !pending.is_empty() {
        chunk = chunk.min(pending.len());
        match ask(&axioms.without(pending[..chunk].iter().copied()))? {
            Reply::Proved(smaller) => {
                axioms = smaller;
                pending.retain(|&axiom| axioms.contains(axiom));
                doubts.retain(|&axiom| axioms.contains(axiom));
                stale_doubts = doubts.len();
            }
            _ if chunk > 1 => chunk /= 2,
            reply => {
                let kept = pending.remove(0);
                doubts.extend(matches!(reply, Reply::Open(_)).then_some(kept));
                chunk = widest(pending.len()).div_ceil(2);
            }
        }
        if pending.is_empty() {
            pending = doubts.drain(..std::mem::take(&mut stale_doubts)).collect();
            chunk = 1;
        }
    }
    doubts.sort_unstable();
    Ok(Minimal { axioms, doubts })
}
