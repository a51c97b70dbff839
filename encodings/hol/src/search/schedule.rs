//! The order of scopes.
//!
//! Scopes come in lanes: all types growing together; the same with binary integers; and, where a
//! type is not monotonic, every combination of sizes by increasing total. The lane that has had the
//! least work goes next, and a scope that takes more than its lane's share is put off.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use cavil_sat::{Budget, Stop};
use rustc_hash::FxHashMap;

use super::combinations;
use crate::encode::Reliance;
use crate::plan::{Plan, Sizes, within};

/// Up to here the level goes up one at a time.
const LAST_SMALL_STEP: usize = 10;
/// A numeral from here on is out of the quick reach of unary integers.
const LARGE_NUMERAL_BITS: u64 = 4;
/// The work that any scope may take before it has to wait for its turn.
const FIRST_ALLOWANCE: u64 = 10_000_000;
/// The work, about half a second's, that a quick search spends on binary integers beside unary ones.
const QUICK_BINARY_WORK: u64 = 25_000_000;

pub(super) struct Schedule<'p> {
    plan: &'p Plan<'p>,
    lanes: Vec<Lane<'p>>,
    /// The highest level begun, for each size of the types that do not grow with it.
    begun: FxHashMap<(Vec<usize>, bool), usize>,
    refutations: Vec<Refutation>,
    /// How many encodings of integers are tried.
    encodings: usize,
}

struct Lane<'p> {
    scopes: Box<dyn Iterator<Item = Sizes> + Send + 'p>,
    put_off: VecDeque<Job>,
    work: u64,
    is_spent: bool,
}

/// A scope to search.
pub(super) struct Job {
    pub sizes: Sizes,
    /// The work after which it is to be put off.
    pub allowance: u64,
    lane: usize,
}

/// A scope without a counterexample, and what of it that rests on.
struct Refutation {
    sizes: Sizes,
    reliance: Reliance,
}

impl<'p> Schedule<'p> {
    pub fn new(plan: &'p Plan<'p>) -> Self {
        let settings = plan.settings;
        let has_integers = plan.footprint.types.iter().any(|ty| ty.is_integral());
        let is_large = plan
            .numerals
            .iter()
            .any(|(value, ty)| ty.is_integral() && value.bits() >= LARGE_NUMERAL_BITS);
        let encodings: &[bool] =
            match settings.binary_integers.or(settings.bits.as_ref().map(|_| true)) {
                Some(true) if has_integers => &[true],
                None if is_large || plan.multiplies => &[false, true],
                _ => &[false],
            };
        let levels = plan.levels();
        let mut lanes: Vec<Box<dyn Iterator<Item = Sizes> + Send>> = Vec::new();
        for &binary in encodings {
            let together = ladder(levels.clone(), LAST_SMALL_STEP, 5).map(move |level| Sizes {
                sorts: plan.sorts.iter().map(|sort| within(level, &sort.sizes)).collect(),
                level,
                binary,
            });
            lanes.push(Box::new(together));
        }
        if plan.sorts.iter().any(|sort| !sort.is_monotonic && sort.sizes.start() < sort.sizes.end())
        {
            lanes.push(Box::new(mixed(plan, ladder(levels, 3, 2).collect(), encodings[0])));
        }
        let lane = |scopes| Lane { scopes, put_off: VecDeque::new(), work: 0, is_spent: false };
        Self {
            plan,
            lanes: lanes.into_iter().map(lane).collect(),
            begun: FxHashMap::default(),
            refutations: Vec::new(),
            encodings: encodings.len(),
        }
    }

    pub fn next(&mut self, budget: &Budget) -> Result<Option<Job>, Stop> {
        loop {
            budget.spend(20 + self.refutations.len() as u64)?;
            let live = || {
                self.lanes
                    .iter()
                    .enumerate()
                    .filter(|(_, it)| !it.is_spent || !it.put_off.is_empty())
            };
            let Some((at, _)) = live().min_by_key(|(_, lane)| lane.work) else { return Ok(None) };
            let others = live().filter(|(other, _)| *other != at).map(|(_, lane)| lane.work).max();
            let share = others.map_or(u64::MAX, |work| work.saturating_mul(2).max(FIRST_ALLOWANCE));
            let lane = &mut self.lanes[at];
            lane.work += 20;
            let (sizes, allowance) = if let Some(job) = lane.put_off.pop_front() {
                (job.sizes, job.allowance.saturating_mul(3).max(share))
            } else if let Some(sizes) = lane.scopes.next() {
                let free = std::iter::zip(&self.plan.sorts, &sizes.sorts)
                    .filter(|(sort, _)| !sort.is_monotonic);
                let begun = self
                    .begun
                    .entry((free.map(|(_, size)| *size).collect(), sizes.binary))
                    .or_default();
                if *begun >= sizes.level {
                    continue;
                }
                *begun = sizes.level;
                (sizes, share)
            } else {
                lane.is_spent = true;
                continue;
            };
            let is_extra = self.plan.settings.quick && sizes.binary && self.encodings > 1;
            let left =
                if is_extra { QUICK_BINARY_WORK.saturating_sub(lane.work) } else { u64::MAX };
            if left == 0 {
                lane.is_spent = true;
            } else if !self.is_refuted(&sizes) {
                return Ok(Some(Job { sizes, allowance: allowance.min(left), lane: at }));
            }
        }
    }

    pub fn charge(&mut self, job: &Job, work: u64) {
        self.lanes[job.lane].work += work;
    }

    pub fn put_off(&mut self, job: Job) {
        self.lanes[job.lane].put_off.push_back(job);
    }

    /// Gives up the lane of a scope that was too large.
    pub fn abandon(&mut self, job: &Job) {
        self.lanes[job.lane].is_spent = true;
    }

    pub fn refuted(&mut self, sizes: Sizes, reliance: Reliance) {
        if reliance.last_level > sizes.level || reliance.sorts.contains(&false) {
            self.refutations.push(Refutation { sizes, reliance });
        }
        // A refutation that relies on nothing that can change leaves nothing to search.
        let settles_all = self.refutations.last().is_some_and(|it| {
            let can_change = |(sort, relied): (&crate::plan::Sort, &bool)| {
                *relied && sort.sizes.start() < sort.sizes.end()
            };
            it.reliance.last_level == usize::MAX
                && !(it.reliance.is_cut && self.encodings > 1)
                && !std::iter::zip(&self.plan.sorts, &it.reliance.sorts).any(can_change)
        });
        self.lanes.iter_mut().for_each(|lane| lane.is_spent |= settles_all);
    }

    fn is_refuted(&self, sizes: &Sizes) -> bool {
        self.refutations.iter().any(|Refutation { sizes: own, reliance }| {
            let agrees = |at: usize| !reliance.sorts[at] || own.sorts[at] == sizes.sorts[at];
            (0..sizes.sorts.len()).all(agrees)
                && sizes.level <= reliance.last_level
                && (own.binary == sizes.binary || !reliance.is_cut)
        })
    }
}

impl Plan<'_> {
    /// The levels over which some size changes.
    fn levels(&self) -> RangeInclusive<usize> {
        let settings = self.settings;
        let sorts = self.sorts.iter().map(|sort| sort.sizes.clone());
        let compound = self
            .footprint
            .types
            .iter()
            .filter(|ty| !ty.is_bool() && !self.theory.is_uninterpreted(ty));
        let predicates = self
            .footprint
            .symbols
            .iter()
            .filter_map(|it| settings.iterations.get(&self.theory[it.symbol].name));
        let ranges = sorts
            .chain(compound.map(|ty| self.sizes_of(ty)))
            .chain(predicates.chain(&settings.bits).cloned());
        let whole = ranges.reduce(|a, b| *a.start().min(b.start())..=*a.end().max(b.end()));
        let (least, most) = whole.unwrap_or_else(|| self.usual_sizes()).into_inner();
        least.max(1)..=most.max(1)
    }
}

/// The numbers in `range`: one by one up to `small`, then each greater by a `share`th, then the last.
fn ladder(
    range: RangeInclusive<usize>,
    small: usize,
    share: usize,
) -> impl Iterator<Item = usize> + Send {
    let (first, last) = range.into_inner();
    let step = move |at: usize| if at < small { 1 } else { at.div_ceil(share) };
    std::iter::successors(Some(first), move |&at| {
        (at < last).then(|| at.saturating_add(step(at)).min(last))
    })
}

/// Every choice of a level and of sizes for the types that are not monotonic, by increasing total.
fn mixed<'p>(
    plan: &'p Plan<'p>,
    levels: Vec<usize>,
    binary: bool,
) -> impl Iterator<Item = Sizes> + Send + 'p {
    let room = |sort: &crate::plan::Sort| {
        if sort.is_monotonic { 0 } else { sort.sizes.end() - sort.sizes.start() }
    };
    let limits: Vec<usize> = plan.sorts.iter().map(room).chain([levels.len() - 1]).collect();
    combinations(limits).map(move |steps| {
        let level = levels[steps[plan.sorts.len()]];
        let size = |(sort, step): (&crate::plan::Sort, &usize)| {
            if sort.is_monotonic { within(level, &sort.sizes) } else { sort.sizes.start() + step }
        };
        Sizes { sorts: std::iter::zip(&plan.sorts, &steps).map(size).collect(), level, binary }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ladder_ends_on_the_last_size() {
        assert_eq!(ladder(1..=12, 3, 2).collect::<Vec<_>>(), [1, 2, 3, 5, 8, 12]);
        assert_eq!(ladder(7..=7, 3, 2).collect::<Vec<_>>(), [7]);
    }
}
