//! What a study finds.

use cavil_sat::Stop;

use crate::{Open, Set};

/// How many of the sets before it a set is compared with.
const MOST_COMPARED: usize = 200;

/// All that a study has found.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// One for each test.
    pub tests: Vec<Tested>,
    /// The axioms in a minimal set of some conjecture.
    pub covered: Set,
    /// The number of calls and of axioms covered, whenever the latter has changed.
    pub curve: Vec<(u64, usize)>,
    /// The sets of axioms that have replaced one another.
    pub exchanges: Vec<Exchange>,
    /// Each axiom that is proved to follow from others, with those.
    pub consequences: Vec<(usize, Minimal)>,
    /// Axioms that are proved to contradict each other.
    pub inconsistent: Option<Minimal>,
    /// Whether the prover has said of every context that it has a model.
    pub is_consistent: bool,
    /// The calls of the prover.
    pub calls: u64,
    /// Those that ran out of time.
    pub late_calls: u64,
    /// How often a conjecture was proved without a forbidden axiom.
    pub successes: u64,
    /// How often it was refuted, or the prover gave up.
    pub failures: u64,
    /// How often the prover ran out of time instead, even when it was last asked.
    pub undecided: u64,
    /// Whether there are no minimal sets but those found.
    pub is_complete: bool,
    /// The limit that left a question unasked. `Work` is that on calls.
    pub stop: Option<Stop>,
}

/// What is found of one conjecture.
#[derive(Clone, Debug, Default)]
pub struct Tested {
    /// Whether it follows from all its axioms.
    pub standing: Standing,
    /// Its minimal sets, in the order of their discovery.
    pub sets: Vec<Minimal>,
    /// If it is not proved, axioms that leave no counterexample in the scopes searched.
    pub bounded: Option<Set>,
    /// The axioms without any one of which the prover refutes it.
    pub indispensable: Vec<usize>,
}

/// Whether a conjecture follows from all its axioms.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Standing {
    /// A limit came first.
    #[default]
    Unasked,
    /// It does.
    Proved,
    /// It does not.
    Refuted,
    /// The prover cannot tell.
    Open(Open),
}

/// Axioms from which the prover has proved a goal, and has not without any one of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Minimal {
    /// The axioms.
    pub axioms: Set,
    /// Those of them without which the goal was not refuted either.
    pub doubts: Vec<usize>,
}

/// Two minimal sets of one conjecture differ by just these axioms.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exchange {
    /// What only the earlier has, and what only the later.
    pub sides: [Set; 2],
    /// The tests of which that is so.
    pub tests: Vec<usize>,
}

impl Findings {
    /// The axioms that the first proofs use.
    pub fn covered_at_first(&self) -> Set {
        let firsts = self.tests.iter().filter_map(|test| test.sets.first());
        self.covered.without(self.covered.iter()).with(firsts.flat_map(|it| it.axioms.iter()))
    }

    /// Adds a set. If it shows that earlier ones were not minimal, it takes the place of the first.
    pub(crate) fn add_set(&mut self, test: usize, set: Minimal, calls: u64) {
        let (sets, before) = (&mut self.tests[test].sets, self.covered.len());
        let is_outdone = |old: &Minimal| set.axioms.is_subset(&old.axioms);
        if let Some(place) = sets.iter().position(is_outdone) {
            sets.retain(|old| !is_outdone(old));
            sets.insert(place, set);
            let all = self.tests.iter().flat_map(|it| &it.sets).flat_map(|it| it.axioms.iter());
            self.covered = self.covered.without(self.covered.iter()).with(all);
        } else {
            self.covered = self.covered.with(set.axioms.iter());
            sets.push(set);
        }
        if self.covered.len() != before {
            self.curve.push((calls, self.covered.len()));
        }
    }

    /// Compares each set with the earlier one of its conjecture that is most like it.
    pub(crate) fn find_exchanges(&mut self) {
        let mut places = rustc_hash::FxHashMap::default();
        for (test, Tested { sets, .. }) in self.tests.iter().enumerate() {
            for (at, Minimal { axioms: later, .. }) in sets.iter().enumerate() {
                let earlier =
                    sets[at.saturating_sub(MOST_COMPARED)..at].iter().map(|it| &it.axioms);
                let sides = earlier.map(|it| [it.without(later.iter()), later.without(it.iter())]);
                let Some(sides) = sides.min_by_key(|it| it[0].len() + it[1].len()) else {
                    continue;
                };
                let mut key = sides.clone();
                key.sort();
                let place = *places.entry(key).or_insert_with(|| {
                    self.exchanges.push(Exchange { sides, tests: Vec::new() });
                    self.exchanges.len() - 1
                });
                let tests = &mut self.exchanges[place].tests;
                tests.extend(Some(test).filter(|_| tests.last() != Some(&test)));
            }
        }
        let size = |it: &Exchange| it.sides[0].len() + it.sides[1].len();
        self.exchanges.sort_by_key(|it| (std::cmp::Reverse(it.tests.len()), size(it)));
    }
}
