//! The nodes that wait, and which of them is next.

use std::collections::{BTreeMap, VecDeque};

use crate::{Set, Table};

/// The order of a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// The most promising node first, by the guidance table. With a width, each conjecture keeps
    /// only so many nodes, and none for an axiom that has never been replaced.
    Beam(Option<usize>),
    /// All single axioms, then all pairs, and so on.
    Breadth,
    /// The newest node first.
    Depth,
}

/// Can a conjecture be proved without these axioms?
#[derive(Clone)]
pub(crate) struct Node {
    pub test: usize,
    pub forbidden: Set,
    /// The last axiom to be forbidden, and the minimal set that it was taken from.
    pub axiom: usize,
    pub known: Set,
}

pub(crate) struct Frontier<'a> {
    order: Order,
    names: &'a [String],
    /// In a beam the nodes go by their axiom, which decides their promise. Otherwise there is one.
    queues: BTreeMap<usize, VecDeque<Node>>,
    /// How many nodes each test has here.
    counts: Vec<usize>,
    /// How often each axiom was forbidden since that last covered a new one.
    barren: Vec<u32>,
    pub has_discarded: bool,
}

/// A node's promise. The greatest is best.
#[derive(PartialEq, PartialOrd)]
enum Promise {
    NeverReplaced(f64),
    /// The prover has only ever run out of time on its axiom.
    NeverDecided(f64),
    Likely(f64),
    Untried,
}

impl<'a> Frontier<'a> {
    pub fn new(order: Order, names: &'a [String], tests: usize) -> Self {
        let (counts, barren) = (vec![0; tests], vec![0; names.len()]);
        Self { order, names, queues: BTreeMap::new(), counts, barren, has_discarded: false }
    }

    pub fn is_empty(&self) -> bool {
        self.queues.is_empty()
    }

    pub fn push(&mut self, node: Node, table: &Table) {
        let test = node.test;
        let key = if let Order::Beam(_) = self.order { node.axiom } else { 0 };
        self.queues.entry(key).or_default().push_back(node);
        self.counts[test] += 1;
        if matches!(self.order, Order::Beam(Some(width)) if self.counts[test] > width) {
            let own = self.queues.iter().filter_map(|(&axiom, nodes)| {
                Some((axiom, nodes.iter().rposition(|it| it.test == test)?))
            });
            let worst = own.reduce(|a, b| if self.is_better(a, b, table) { b } else { a });
            self.has_discarded |= worst.and_then(|place| self.take(place)).is_some();
        }
    }

    pub fn pop(&mut self, table: &Table) -> Option<Node> {
        let width = match self.order {
            Order::Beam(width) => width,
            Order::Breadth => return self.take((0, 0)),
            Order::Depth => return self.take((0, self.queues.get(&0)?.len() - 1)),
        };
        let firsts = self.queues.keys().map(|&axiom| (axiom, 0));
        let best = firsts.reduce(|a, b| if self.is_better(b, a, table) { b } else { a })?;
        if width.is_some() && matches!(self.promise(best.0, table), Promise::NeverReplaced(_)) {
            self.queues.clear();
            self.counts.fill(0);
            self.has_discarded = true;
        }
        self.take(best)
    }

    /// Notes whether forbidding `axiom` has just covered another.
    pub fn reward(&mut self, axiom: usize, has_gained: bool) {
        self.barren[axiom] = if has_gained { 0 } else { self.barren[axiom].saturating_add(1) };
    }

    fn take(&mut self, (key, at): (usize, usize)) -> Option<Node> {
        let nodes = self.queues.get_mut(&key)?;
        let node = nodes.remove(at)?;
        if nodes.is_empty() {
            self.queues.remove(&key);
        }
        self.counts[node.test] -= 1;
        Some(node)
    }

    /// Of two equally promising nodes, that which forbids less is better.
    fn is_better(&self, one: (usize, usize), other: (usize, usize), table: &Table) -> bool {
        let rank = |(axiom, at): (usize, usize)| {
            (self.promise(axiom, table), std::cmp::Reverse(self.queues[&axiom][at].forbidden.len()))
        };
        rank(one) > rank(other)
    }

    fn promise(&self, axiom: usize, table: &Table) -> Promise {
        let fatigue = 1.0 + f64::from(self.barren[axiom]);
        match table.entry(&self.names[axiom]) {
            None if self.barren[axiom] == 0 => Promise::Untried,
            None => Promise::NeverDecided(1.0 / fatigue),
            Some(entry) if entry.successes == 0 => {
                Promise::NeverReplaced(1.0 / entry.failures as f64)
            }
            Some(entry) => {
                let (successes, failures) = (entry.successes as f64, entry.failures as f64);
                Promise::Likely(successes / (successes + failures) / fatigue)
            }
        }
    }
}
