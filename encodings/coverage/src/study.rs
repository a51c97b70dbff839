//! The phases of a study, and how they share its time and calls.

use std::time::Duration;

use cavil_sat::{Budget, Stop};
use rustc_hash::FxHashMap;

use crate::frontier::Frontier;
use crate::oracle::{Allowance, Oracle, Patience, Reply};
use crate::search::Tree;
use crate::shrink::shrink;
use crate::{Findings, Goal, Open, Order, Prover, Set, Standing, Table, Tested};

/// What is to be studied, and how.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The names of the axioms, which all differ.
    pub axioms: Vec<String>,
    /// The conjectures.
    pub tests: Vec<Test>,
    /// The sets of axioms that are meant to hold together.
    pub contexts: Vec<Set>,
    /// The order of the search.
    pub order: Order,
    /// The most calls of the prover.
    pub most_calls: Option<u64>,
    /// The longest that one call may take.
    pub call_time: Duration,
}

/// A conjecture.
#[derive(Clone, Debug)]
pub struct Test {
    /// The axioms that it may use.
    pub axioms: Set,
    /// A context that has them all, unless they are meant to contradict each other.
    pub context: Option<usize>,
}

/// A study under way.
pub struct Study<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) numbers: FxHashMap<&'a str, usize>,
    pub(crate) oracle: Oracle<'a>,
    pub(crate) table: &'a mut Table,
    pub(crate) tree: Tree<'a>,
    pub(crate) findings: Findings,
}

type Phase<'a> = fn(&mut Study<'a>) -> Result<(), Stop>;

impl<'a> Study<'a> {
    /// Finds a first minimal set for each conjecture. The study adds what it learns to `table`.
    pub fn begin(
        plan: &'a Plan,
        prover: &'a mut dyn Prover,
        table: &'a mut Table,
        budget: &Budget,
    ) -> Self {
        let last_call = plan.most_calls.unwrap_or(u64::MAX);
        let allowance = Allowance { budget: budget.clone(), last_call };
        let mut study = Self {
            plan,
            numbers: plan.axioms.iter().map(String::as_str).zip(0..).collect(),
            oracle: Oracle::new(prover, plan.call_time, allowance),
            table,
            tree: Tree::new(Frontier::new(plan.order, &plan.axioms, plan.tests.len())),
            findings: Findings {
                tests: vec![Tested::default(); plan.tests.len()],
                covered: Set::new(plan.axioms.len(), []),
                ..Findings::default()
            },
        };
        study.findings.stop = study.find_first_sets().err();
        study
    }

    /// Whether the conjecture of a test follows from all its axioms, as far as is known.
    pub fn standing(&self, test: usize) -> Standing {
        self.findings.tests[test].standing
    }

    /// Searches for other sets, and examines the axioms.
    pub fn finish(mut self) -> Findings {
        // Each phase has so many quarters of what is left. Those of the second list take up what the
        // first left open or was too short for.
        let briefly: [(u32, Phase); 5] = [
            (2, Self::find_bounded_sets),
            (1, Self::look_for_contradiction),
            (3, Self::search),
            (2, Self::look_for_contradiction_in_sets),
            (3, Self::look_for_consequences),
        ];
        let fully: [(u32, Phase); 7] = [
            (2, Self::find_bounded_sets),
            (1, Self::look_for_contradiction),
            (2, Self::search),
            (2, Self::settle_doubts),
            (3, Self::search_again),
            (2, Self::look_for_contradiction_in_sets),
            (3, Self::look_for_consequences),
        ];
        for (quarters, phase) in briefly {
            self.run(quarters, phase);
        }
        self.oracle.patience = Patience::Full;
        for (quarters, phase) in fully {
            self.run(quarters, phase);
        }
        // What one phase has not needed goes to those that were cut short.
        let ending = fully.into_iter().try_for_each(|(_, phase)| phase(&mut self));
        self.findings.stop = self.findings.stop.or(ending.err());
        self.concluded()
    }

    /// Runs a phase as far as its share goes.
    fn run(&mut self, quarters: u32, phase: Phase<'a>) {
        let share = self.oracle.allowance.quarters(quarters, self.oracle.calls);
        let whole = std::mem::replace(&mut self.oracle.allowance, share);
        let _ = phase(self);
        self.oracle.allowance = whole;
    }

    fn find_first_sets(&mut self) -> Result<(), Stop> {
        (0..self.plan.tests.len()).try_for_each(|test| self.find_first_set(test))
    }

    fn find_first_set(&mut self, test: usize) -> Result<(), Stop> {
        let (goal, axioms) = (Goal::Conjecture(test), &self.plan.tests[test].axioms);
        let reply = self.oracle.ask_with(Patience::Full, goal, axioms);
        // A limit may have come between a proof and the trial of its core.
        let reply =
            reply.or_else(|stop| self.oracle.recall(Patience::Full, goal, axioms).ok_or(stop));
        let tested = &mut self.findings.tests[test];
        match reply? {
            Reply::Refuted => tested.standing = Standing::Refuted,
            Reply::Open(open) => {
                tested.standing = Standing::Open(open);
                tested.bounded = open.is_bounded.then(|| axioms.clone());
            }
            Reply::Proved(proved) => {
                (tested.standing, tested.bounded) = (Standing::Proved, None);
                // The first proofs are to be the prover's own, whatever is covered by now.
                let set = self.oracle.minimise(goal, proved, axioms)?;
                self.branch(test, &Set::new(self.plan.axioms.len(), []), &set.axioms);
                self.findings.add_set(test, set, self.oracle.calls);
            }
        }
        Ok(())
    }

    /// On the way, a conjecture may turn out to be provable from fewer axioms.
    fn find_bounded_sets(&mut self) -> Result<(), Stop> {
        for test in 0..self.plan.tests.len() {
            let (goal, all) = (Goal::Conjecture(test), &self.plan.tests[test].axioms);
            if self.findings.tests[test].bounded.as_ref() != Some(all) {
                continue;
            }
            let oracle = &mut self.oracle;
            let ask = |axioms: &Set| match oracle.ask(goal, axioms)? {
                Reply::Open(Open { is_bounded: true, .. }) => Ok(Reply::Proved(axioms.clone())),
                reply => Ok(reply),
            };
            let fewer = shrink(all.clone(), all, false, ask)?.axioms;
            if let Some(Reply::Proved(_)) = self.oracle.recall(Patience::Full, goal, all) {
                self.find_first_set(test)?;
            } else if let Reply::Open(Open { is_bounded: true, .. }) =
                self.oracle.ask_with(Patience::Full, goal, &fewer)?
            {
                self.findings.tests[test].bounded = Some(fewer);
            }
        }
        Ok(())
    }

    fn settle_doubts(&mut self) -> Result<(), Stop> {
        for test in 0..self.plan.tests.len() {
            for set in self.findings.tests[test].sets.clone() {
                if !set.doubts.is_empty() {
                    let covered = &self.findings.covered;
                    let set = self.oracle.minimise(Goal::Conjecture(test), set.axioms, covered)?;
                    self.findings.add_set(test, set, self.oracle.calls);
                }
            }
        }
        Ok(())
    }

    fn concluded(self) -> Findings {
        let Self { plan, oracle, tree, mut findings, .. } = self;
        for (at, (test, tested)) in plan.tests.iter().zip(&mut findings.tests).enumerate() {
            let is_needed = |&axiom: &usize| {
                oracle.is_refuted(Goal::Conjecture(at), &test.axioms.without([axiom]))
            };
            let first = tested.sets.iter().take(1).flat_map(|set| set.axioms.iter());
            tested.indispensable = first.filter(is_needed).collect();
        }
        let is_searched = |test: &Tested| match test.standing {
            Standing::Unasked | Standing::Open(_) => false,
            Standing::Proved => {
                !test.sets.is_empty() && test.sets.iter().all(|it| it.doubts.is_empty())
            }
            Standing::Refuted => true,
        };
        let has_model = |(context, axioms): (usize, &Set)| {
            axioms.is_empty() || oracle.is_refuted(Goal::Falsity(context), axioms)
        };
        findings.is_complete = tree.is_complete() && findings.tests.iter().all(is_searched);
        let has_a_context = |axiom| plan.contexts.iter().any(|it| it.contains(axiom));
        findings.is_consistent = (0..plan.axioms.len()).all(has_a_context)
            && plan.contexts.iter().enumerate().all(has_model);
        findings.undecided = tree.late.len() as u64;
        (findings.calls, findings.late_calls) = (oracle.calls, oracle.late_calls);
        findings.consequences.sort_by_key(|it| it.0);
        findings.find_exchanges();
        findings
    }
}
