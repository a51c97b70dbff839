//! Tests that reach goals, and proofs that the other goals cannot be reached.

use std::collections::VecDeque;

use cavil_sat::{Budget, Lit, SolveError};
use indexmap::{IndexMap, IndexSet};

use crate::search::{Deepening, Tester, Turn, in_turns, simplified};
use crate::unwind::{Depth, Unwound};
use crate::{Ending, Means, Program, Run};

/// The most steps of a test that random inputs gave, so that a suite stays quick to run. It bounds
/// the statements too, since skipped passes take no steps.
const LONGEST_RANDOM_TEST: u64 = 1_000_000;

/// What is known of a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// A test reaches it.
    Covered,
    /// No run does, unless it has had undefined behaviour.
    Infeasible,
    /// Neither is known.
    Open,
}

/// A suite.
#[derive(Default)]
pub struct Generated {
    /// The new tests. Each reaches a goal that no other does.
    pub tests: Vec<Run>,
    /// By the goals' numbers.
    pub goals: IndexMap<u32, Reach>,
    /// A run that comes to what is not modelled, and so keeps goals open.
    pub unsupported: Option<Run>,
    /// Why it ended early.
    pub interruption: Option<SolveError>,
}

/// Circuits, with the goals that are still to be put to them at their present depth.
struct Prover<'a> {
    circuits: Deepening<'a>,
    due: VecDeque<u32>,
    /// Those that they do not allow.
    missed: Vec<u32>,
}

/// Covers the `goals` that the `given` tests do not, or only one of them if that `is_enough`.
pub fn generate(
    program: &Program,
    goals: &[u32],
    given: &[Run],
    is_enough: bool,
    means: Means,
) -> Generated {
    let mut generated = Generated {
        goals: goals.iter().map(|&it| (it, Reach::Open)).collect(),
        ..Generated::default()
    };
    given.iter().for_each(|run| _ = generated.cover(run));
    let mut tester = Tester::new(program, means.seed);
    let mut provers = [Depth::Bounded(1), Depth::Inductive(0)].map(|depth| Prover {
        circuits: Deepening::new(program, means.backend, depth),
        due: goals.iter().copied().collect(),
        missed: Vec::new(),
    });
    let ended = in_turns(&[1, 8, 3], &means.searching(), |who, turn| {
        let has = |reach| generated.goals.values().any(|it| *it == reach);
        match who {
            _ if !has(Reach::Open) || is_enough && has(Reach::Covered) => Ok(Turn::Done),
            0 => {
                let run = tester.run(turn)?;
                if run.ending == Ending::Halted
                    && run.steps.max(run.statements) <= LONGEST_RANDOM_TEST
                {
                    generated.add(run);
                }
                Ok(Turn::Again)
            }
            _ => provers[who - 1].step(&mut generated, turn, means.budget),
        }
    });
    generated.interruption = ended.err();
    generated.trim(program, given, means.budget);
    generated
}

impl Generated {
    /// Whether it reaches a goal that was open.
    fn cover(&mut self, run: &Run) -> bool {
        let open =
            Vec::from_iter(run.goals.iter().filter(|it| self.goals.get(*it) == Some(&Reach::Open)));
        self.goals.extend(open.iter().map(|&&goal| (goal, Reach::Covered)));
        !open.is_empty()
    }

    fn add(&mut self, run: Run) {
        if self.cover(&run) {
            self.tests.push(run);
        }
    }

    /// Drops the tests that the others make needless, and makes the inputs of the rest simpler.
    fn trim(&mut self, program: &Program, given: &[Run], budget: &Budget) {
        for at in (0..self.tests.len()).rev() {
            let test = self.tests.remove(at);
            let others = IndexSet::<u32>::from_iter(
                self.tests.iter().chain(given).flat_map(|it| &it.goals).copied(),
            );
            let own = Vec::from_iter(
                test.goals.difference(&others).copied().filter(|it| self.goals.contains_key(it)),
            );
            if !own.is_empty() {
                let (goals, ending) = (test.goals.clone(), test.ending.clone());
                self.tests.insert(
                    at,
                    simplified(
                        program,
                        test,
                        |it| it.ending == ending && it.goals == goals,
                        budget,
                    ),
                );
            }
        }
    }
}

impl Prover<'_> {
    fn step(
        &mut self,
        generated: &mut Generated,
        turn: &Budget,
        whole: &Budget,
    ) -> Result<Turn, SolveError> {
        let Some(depth) = self.circuits.depth else { return Ok(Turn::Pass) };
        self.due.retain(|goal| generated.goals[goal] == Reach::Open);
        let Some(&goal) = self.due.front() else {
            return self.conclude(depth, generated, turn, whole);
        };
        // A hard goal must not keep the others waiting.
        self.due.rotate_left(1);
        let reaches = |it: &Unwound| it.goals.get(&goal).copied().unwrap_or(Lit::FALSE);
        if !self.circuits.allows(|it| vec![reaches(it)], turn)? {
            self.missed.push(goal);
        } else if let Depth::Bounded(_) = depth {
            let ends_well = |it: &Unwound| {
                vec![reaches(it), !it.is_undefined, !it.is_unsupported, !it.is_unfinished]
            };
            let run = match self.circuits.run_that(ends_well, turn, whole)? {
                None => self.circuits.run_that(|it| vec![reaches(it)], turn, whole)?,
                run => run,
            };
            let fault = || {
                SolveError::Failed(
                    "the interpreter does not confirm a test from the circuits".into(),
                )
            };
            generated.add(run.filter(|it| it.goals.contains(&goal)).ok_or_else(fault)?);
        }
        self.due.pop_back();
        Ok(Turn::Again)
    }

    /// The goals that were missed are infeasible if no run goes beyond the circuits.
    fn conclude(
        &mut self,
        depth: Depth,
        generated: &mut Generated,
        turn: &Budget,
        whole: &Budget,
    ) -> Result<Turn, SolveError> {
        let is_whole = !self.circuits.allows(|it| vec![it.is_unfinished], turn)?;
        if is_whole && !self.circuits.allows(|it| vec![it.is_unsupported], turn)? {
            for goal in &self.missed {
                if generated.goals.insert(*goal, Reach::Infeasible) == Some(Reach::Covered) {
                    generated.goals.insert(*goal, Reach::Covered);
                    return Err(SolveError::Failed(
                        "a test reaches a goal that the circuits do not".into(),
                    ));
                }
            }
        } else if is_whole && matches!(depth, Depth::Bounded(_)) {
            generated.unsupported =
                self.circuits.run_that(|it| vec![it.is_unsupported], turn, whole)?;
            return Ok(Turn::Done);
        }
        self.circuits.deepen();
        self.missed.clear();
        self.due = generated.goals.keys().copied().collect();
        Ok(Turn::Again)
    }
}
