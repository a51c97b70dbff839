//! Runs on random inputs. They go far deeper than any circuit, and find what is not rare.

use cavil_sat::{Budget, Stop};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::{Consumed, Ending, Program, Run, Scalar, run};

const FEWEST_STEPS: u64 = 2_000;
/// The work that may go to making one run's inputs simpler.
const SIMPLIFYING: u64 = 1_000_000;
const ROUNDS: usize = 40;

pub(crate) struct Tester<'a> {
    program: &'a Program,
    random: Pcg64Mcg,
    runs: u64,
    /// The value for every input of the next long run, and the steps that it gets.
    ladder: (i128, u64),
    /// How many more steps the random runs have had than the long ones.
    lead: i64,
}

impl<'a> Tester<'a> {
    pub fn new(program: &'a Program, seed: u64) -> Self {
        Self {
            program,
            random: Pcg64Mcg::seed_from_u64(seed),
            runs: 0,
            ladder: (1, FEWEST_STEPS),
            lead: 0,
        }
    }

    pub fn run(&mut self, budget: &Budget) -> Result<Run, Stop> {
        let (size, steps) = self.ladder;
        if self.lead < steps as i64 || size > u32::MAX.into() {
            return self.random_run(budget).inspect(|it| self.lead += it.steps as i64);
        }
        // A fault that needs a long loop often needs no more, so each size is followed to its end.
        self.lead -= steps as i64;
        let run = run(self.program, &mut |ty| ty.parse(&size.to_string()), steps, budget)?;
        self.ladder = if run.ending == Ending::Unfinished {
            (size, 2 * steps)
        } else {
            (2 * size, steps.max(2 * run.steps))
        };
        Ok(run)
    }

    /// Each length gets a like share of the steps: the longer, the more seldom.
    fn random_run(&mut self, budget: &Budget) -> Result<Run, Stop> {
        self.runs += 1;
        let (random, constants) = (&mut self.random, &self.program.constants);
        // A run mostly keeps to one kind of value, since a deep path may need many that are alike.
        let (usual, fickleness) =
            (random.random_range(0..7), [0.0, 0.02, 0.3, 1.0][random.random_range(0..4)]);
        let mut input = |ty| {
            let kind =
                if random.random_bool(fickleness) { random.random_range(0..7) } else { usual };
            Some(value(random, kind, ty, constants))
        };
        run(self.program, &mut input, FEWEST_STEPS << self.runs.trailing_zeros(), budget)
    }
}

fn value(random: &mut Pcg64Mcg, kind: u32, ty: Scalar, constants: &[i128]) -> i128 {
    let whole = match kind {
        0 => random.random_range(0..=1),
        1 => random.random_range(1..=8),
        2 => random.random_range(-20..=120),
        3 => constants.choose(random).unwrap_or(&0) + random.random_range(-1..=1),
        4 => (1 << (ty.bits() - random.random_range(0..=1))) + random.random_range(-2..=1),
        5 => i128::from(random.random::<u64>()) >> random.random_range(0..64),
        _ => return random.random(),
    };
    match ty {
        Scalar::Float(_) => ty.parse(&whole.to_string()).unwrap_or_default(),
        _ => whole,
    }
}

/// The run on these inputs, and zero for any more that it asks for.
pub(crate) fn replay(
    program: &Program,
    inputs: &[i128],
    steps: u64,
    budget: &Budget,
) -> Result<Run, Stop> {
    let mut inputs = inputs.iter().copied();
    run(program, &mut |_| Some(inputs.next().unwrap_or(0)), steps, budget)
}

/// A run that is as `good` and no longer, with inputs nearer to zero.
pub(crate) fn simplified(
    program: &Program,
    mut best: Run,
    good: impl Fn(&Run) -> bool,
    budget: &Budget,
) -> Run {
    let budget = budget.with_work_limit(SIMPLIFYING);
    let accepts = |best: &mut Run, at: usize, value: i128| {
        let mut inputs = best.values();
        inputs[at] = value;
        // A shorter run may cost a little more, if less of it is skipped.
        let run = budget.check().and_then(|()| replay(program, &inputs, 2 * best.steps, &budget));
        let is_better =
            |it: &Run| good(it) && it.statements <= best.statements && it.inputs.len() > at;
        let better = run.ok().filter(is_better);
        better.map(|it| *best = it).is_some()
    };
    // One input may hold another back, so they get several turns.
    for _ in 0..ROUNDS {
        let (before, mut at) = (best.values(), 0);
        while let Some(&Consumed { ty, value, .. }) =
            best.inputs.get(at).filter(|_| budget.check().is_ok())
        {
            let is_float = matches!(ty, Scalar::Float(_));
            let plain = ["0", "1", "-1"].into_iter().filter_map(|it| ty.parse(it));
            let mut plain = plain.filter(|it| is_float || it.abs() <= 1);
            let is_plain = plain.any(|it| {
                it == value || (is_float || it.abs() <= value.abs()) && accepts(&mut best, at, it)
            });
            let (mut near, mut far) = (0, value);
            while !is_plain && !is_float && (far - near).abs() > 1 {
                let middle = near.midpoint(far);
                *if accepts(&mut best, at, middle) { &mut far } else { &mut near } = middle;
            }
            at += 1;
        }
        if best.values() == before {
            break;
        }
    }
    best
}
