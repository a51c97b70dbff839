//! The search for other minimal sets: a hitting-set tree, after Reiter (1987).
//!
//! Any minimal set that is not yet known lacks an axiom of each known one. So it is found by
//! forbidding, at each node, each axiom of a set that the node still allows.

use cavil_sat::Stop;
use rustc_hash::FxHashSet;

use crate::frontier::{Frontier, Node};
use crate::oracle::{Patience, Reply};
use crate::{Goal, Order, Set, Study};

const WORK_PER_NODE: u64 = 200;

pub(crate) struct Tree<'a> {
    pub frontier: Frontier<'a>,
    seen: FxHashSet<(usize, Set)>,
    /// The nodes on which the prover ran out of time, and those that forbid even more.
    pub late: Vec<Node>,
    beyond_late: Vec<Node>,
    /// The nodes on which it gave up.
    abandoned: Vec<Node>,
}

impl<'a> Tree<'a> {
    pub fn new(frontier: Frontier<'a>) -> Self {
        let (seen, late, beyond_late, abandoned) = Default::default();
        Self { frontier, seen, late, beyond_late, abandoned }
    }

    pub fn is_complete(&self) -> bool {
        let Self { frontier, late, abandoned, .. } = self;
        frontier.is_empty() && !frontier.has_discarded && late.is_empty() && abandoned.is_empty()
    }
}

impl Study<'_> {
    /// Adds the nodes that forbid one more axiom, from a `known` set.
    pub(crate) fn branch(&mut self, test: usize, forbidden: &Set, known: &Set) {
        for axiom in known.iter() {
            let forbidden = forbidden.with([axiom]);
            if self.tree.seen.insert((test, forbidden.clone())) {
                let node = Node { test, forbidden, axiom, known: known.clone() };
                self.tree.frontier.push(node, self.table);
            }
        }
    }

    pub(crate) fn search(&mut self) -> Result<(), Stop> {
        while let Some(node) = self.tree.frontier.pop(self.table) {
            self.visit(&node).inspect_err(|_| self.tree.frontier.push(node, self.table))?;
        }
        Ok(())
    }

    /// Asks again, one at a time, where the prover ran out of time.
    pub(crate) fn search_again(&mut self) -> Result<(), Stop> {
        self.search()?;
        for _ in 0..self.tree.late.len() {
            let node = self.tree.late.remove(0);
            self.visit(&node).inspect_err(|_| self.tree.late.push(node))?;
            self.search()?;
        }
        for node in std::mem::take(&mut self.tree.beyond_late) {
            self.tree.frontier.push(node, self.table);
        }
        self.search()
    }

    fn visit(&mut self, node: &Node) -> Result<(), Stop> {
        self.oracle.allowance.budget.spend(WORK_PER_NODE)?;
        let (test, goal) = (node.test, Goal::Conjecture(node.test));
        let allowed = self.plan.tests[test].axioms.without(node.forbidden.iter());
        let sets = self.findings.tests[test].sets.iter().map(|it| &it.axioms);
        let is_below = |it: &Node| it.test == test && it.forbidden.is_subset(&node.forbidden);
        if let Some(known) = sets.filter(|it| it.is_subset(&allowed)).min_by_key(|it| it.len()) {
            self.branch(test, &node.forbidden, &known.clone());
        } else if self.tree.late.iter().any(is_below) {
            self.tree.beyond_late.push(node.clone());
        } else if !self.oracle.is_refuted(goal, &allowed)
            && !self.tree.abandoned.iter().any(is_below)
        {
            let before = self.findings.covered.len();
            self.replace(node, &allowed)?;
            self.tree.frontier.reward(node.axiom, self.findings.covered.len() > before);
        }
        Ok(())
    }

    fn replace(&mut self, node: &Node, allowed: &Set) -> Result<(), Stop> {
        let (goal, names) = (Goal::Conjecture(node.test), &self.plan.axioms);
        if let Some(hint) = self.hint(node, allowed) {
            self.oracle.ask_with(Patience::Brief, goal, &hint)?;
        }
        match self.oracle.ask(goal, allowed)? {
            Reply::Proved(proved) => {
                let set = self.oracle.minimise(goal, proved, &self.findings.covered)?;
                let new = set.axioms.without(node.known.iter());
                let by = new.iter().map(|axiom| names[axiom].clone()).collect();
                self.table.record_success(&names[node.axiom], by);
                self.findings.successes += 1;
                self.branch(node.test, &node.forbidden, &set.axioms);
                self.findings.add_set(node.test, set, self.oracle.calls);
            }
            Reply::Open(open) if open.is_late => self.tree.late.push(node.clone()),
            reply => {
                self.table.record_failure(&names[node.axiom]);
                self.findings.failures += 1;
                self.tree.abandoned.extend(matches!(reply, Reply::Open(_)).then(|| node.clone()));
            }
        }
        Ok(())
    }

    /// The known set, with what has replaced the node's axiom before in its place. That is worth a
    /// call if it would cover a new axiom, or save the many calls that shrinking takes without cores.
    fn hint(&self, node: &Node, allowed: &Set) -> Option<Set> {
        let entry = self.table.entry(&self.plan.axioms[node.axiom]);
        let entry = entry.filter(|_| matches!(self.plan.order, Order::Beam(_)))?;
        let hints = entry.replacements.iter().filter_map(|it| {
            let by = it.by.iter().map(|name| self.numbers.get(&**name).copied());
            Some(node.known.without([node.axiom]).with(by.collect::<Option<Vec<_>>>()?))
        });
        let mut hints = hints.filter(|hint| hint.is_subset(allowed));
        hints.find(|hint| !self.oracle.gives_cores || !hint.is_subset(&self.findings.covered))
    }
}
