//! The conditions under which paths are taken, as a tree: each adds one literal to its parent.
//!
//! So it is plain, with no solver, that one path lies within another or excludes it.

use cavil_sat::{Circuit, Lit};

/// A condition of more literals than this is not worth rebuilding without its start.
const LONGEST_SUFFIX: u32 = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Guard(usize);

struct Node {
    parent: Guard,
    /// An ancestor, chosen so that any other is reached in a logarithmic number of steps.
    far: Guard,
    depth: u32,
    own: Lit,
    whole: Lit,
}

pub(super) struct Guards(Vec<Node>);

impl Guard {
    pub const ALWAYS: Self = Self(0);
}

impl Guards {
    pub fn new() -> Self {
        Self(vec![Node {
            parent: Guard::ALWAYS,
            far: Guard::ALWAYS,
            depth: 0,
            own: Lit::TRUE,
            whole: Lit::TRUE,
        }])
    }

    pub fn lit(&self, guard: Guard) -> Lit {
        self.node(guard).whole
    }

    /// The guard that also requires `own`, unless that plainly cannot hold.
    pub fn and(&mut self, circuit: &mut Circuit, parent: Guard, own: Lit) -> Option<Guard> {
        let whole = circuit.and(self.lit(parent), own);
        if whole == Lit::FALSE || whole == self.lit(parent) {
            return (whole != Lit::FALSE).then_some(parent);
        }
        let near = self.node(parent);
        let (middle, depth) = (self.node(near.far), near.depth);
        let is_doubling = depth - middle.depth == middle.depth - self.node(middle.far).depth;
        let far = if is_doubling { middle.far } else { parent };
        self.0.push(Node { parent, far, depth: depth + 1, own, whole });
        Some(Guard(self.0.len() - 1))
    }

    /// The guard of two paths that meet, and a literal that then tells whether the first was taken.
    pub fn or(&mut self, circuit: &mut Circuit, a: Guard, b: Guard) -> (Guard, Lit) {
        let (common, ..) = self.fork(a, b);
        let [first, second] = [a, b].map(|guard| self.since(circuit, common, guard));
        let either = circuit.or(first, second);
        (self.and(circuit, common, either).unwrap_or(a), first)
    }

    /// Whether `earlier` holds, given that `now` does.
    pub fn given(&self, earlier: Guard, now: Guard) -> Lit {
        match self.fork(earlier, now) {
            (common, ..) if common == earlier => Lit::TRUE,
            (_, a, b) if a == !b => Lit::FALSE,
            _ => self.lit(earlier),
        }
    }

    fn node(&self, guard: Guard) -> &Node {
        &self.0[guard.0]
    }

    fn since(&self, circuit: &mut Circuit, ancestor: Guard, guard: Guard) -> Lit {
        let length = self.node(guard).depth - self.node(ancestor).depth;
        let path = std::iter::successors(Some(self.node(guard)), |it| Some(self.node(it.parent)));
        match length <= LONGEST_SUFFIX {
            true => circuit.and_all(path.take(length as usize).map(|it| it.own)),
            false => self.lit(guard),
        }
    }

    /// The last common ancestor, and the literals at which the two part, if neither is that one.
    fn fork(&self, a: Guard, b: Guard) -> (Guard, Lit, Lit) {
        let depth = self.node(a).depth.min(self.node(b).depth);
        let (mut a, mut b) = (self.ancestor(a, depth), self.ancestor(b, depth));
        while a != b {
            let (left, right) = (self.node(a), self.node(b));
            if left.parent == right.parent {
                return (left.parent, left.own, right.own);
            }
            (a, b) = if left.far == right.far {
                (left.parent, right.parent)
            } else {
                (left.far, right.far)
            };
        }
        (a, Lit::TRUE, Lit::TRUE)
    }

    fn ancestor(&self, mut guard: Guard, depth: u32) -> Guard {
        while self.node(guard).depth > depth {
            let Node { parent, far, .. } = *self.node(guard);
            guard = if self.node(far).depth >= depth { far } else { parent };
        }
        guard
    }
}
