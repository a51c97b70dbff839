//! Parallel composition, one state at a time.
//!
//! A state packs those of the parts into words. Each action has one part as its leader, the one that
//! is least often ready for it, and the other parts are only asked when the leader is ready.

use cavil_sat::{Budget, Stop};
use smallvec::SmallVec;

use crate::lts::TAU;
use crate::{Alphabet, ERROR, Label, Lts, State};

/// A part with more states times actions than this has no table of its moves.
const LARGEST_TABLE: usize = 1 << 20;
/// In a table: no move, or several.
const BLOCKED: State = ERROR - 1;
const SEVERAL: State = ERROR - 2;

pub(crate) struct Product<'a> {
    pub labels: Vec<Label>,
    /// How many words a state has.
    pub width: usize,
    parts: Vec<Part<'a>>,
    /// For each action the parts that are not its leader, each with its own number for it.
    followers: Vec<Vec<(usize, u32)>>,
}

struct Part<'a> {
    lts: &'a Lts,
    word: usize,
    shift: u32,
    mask: u64,
    /// For each state, the moves that it leads, with the product's numbers for the actions.
    led: Vec<SmallVec<[(u32, State); 2]>>,
    /// The one target of each state and action.
    table: Vec<State>,
}

/// The moves of one state of a product.
#[derive(Default)]
pub(crate) struct Successors {
    /// The action of each, and whether it leads to [`ERROR`].
    pub moves: Vec<(u32, bool)>,
    /// Their targets, one after another.
    pub words: Vec<u64>,
}

impl<'a> Product<'a> {
    pub fn new(systems: &[&'a Lts], budget: &Budget) -> Result<Self, Stop> {
        let labels = Vec::from_iter(Alphabet::from_iter(
            systems.iter().flat_map(|it| it.alphabet()).cloned(),
        ));
        let mut followers = vec![Vec::new(); labels.len()];
        let (mut readiness, mut numbers) = (Vec::new(), Vec::new());
        for (at, lts) in systems.iter().enumerate() {
            budget.spend(20 + 4 * (lts.transition_count() + lts.alphabet().len()) as u64)?;
            let own = Vec::from_iter(
                lts.alphabet().iter().map(|it| labels.partition_point(|other| other < it)),
            );
            own.iter().zip(0..).for_each(|(&action, local)| followers[action].push((at, local)));
            let mut ready = vec![0.0; own.len()];
            for &(action, _) in lts.states().flat_map(|it| lts.moves(it)).filter(|it| it.0 != TAU) {
                ready[action as usize] += 1.0 / lts.size() as f64;
            }
            readiness.push(ready);
            numbers.push(own);
        }
        let leaders = Vec::from_iter(followers.iter_mut().map(|parts| {
            let ready = |&(part, action): &(usize, u32)| readiness[part][action as usize];
            parts.sort_by(|a, b| f64::total_cmp(&ready(a), &ready(b)));
            parts.remove(0).0
        }));
        let (mut parts, mut word, mut shift) = (Vec::new(), 0, 0);
        for (at, &lts) in systems.iter().enumerate() {
            let bits = lts.size().next_power_of_two().trailing_zeros();
            if shift + bits >= 64 {
                (word, shift) = (word + 1, 0);
            }
            let led = |&(action, to): &(u32, State)| match numbers[at].get(action as usize) {
                Some(&action) => (leaders[action] == at).then_some((action as u32, to)),
                None => Some((TAU, to)),
            };
            let led =
                lts.states().map(|it| lts.moves(it).iter().filter_map(led).collect()).collect();
            parts.push(Part {
                lts,
                word,
                shift,
                mask: (1 << bits) - 1,
                led,
                table: table(lts, budget)?,
            });
            shift += bits;
        }
        Ok(Self { labels, width: word + 1, parts, followers })
    }

    /// Whether it starts in [`ERROR`]. Otherwise it starts with all words zero.
    pub fn fails_at_once(&self) -> bool {
        self.parts.iter().any(|part| part.lts.size() == 0)
    }

    pub fn has_terminated(&self, state: &[u64]) -> bool {
        has_terminated(self.parts.iter().map(|part| (part.lts, part.of(state))))
    }

    /// Puts the moves of `state` in place of those that `next` has.
    pub fn expand(
        &self,
        state: &[u64],
        next: &mut Successors,
        budget: &Budget,
    ) -> Result<(), Stop> {
        next.moves.clear();
        next.words.clear();
        for leader in &self.parts {
            'moves: for &(action, to) in &leader.led[leader.of(state) as usize] {
                let followers = self.followers.get(action as usize).map_or(&[][..], Vec::as_slice);
                let first = next.moves.len();
                next.words.extend_from_slice(state);
                next.moves.push((action, false));
                self.set(next, first, leader, to);
                for &(part, own) in followers {
                    let part = &self.parts[part];
                    match part.target(part.of(state), own) {
                        BLOCKED => {
                            next.moves.truncate(first);
                            next.words.truncate(first * self.width);
                            continue 'moves;
                        }
                        SEVERAL => self.fan_out(
                            next,
                            first,
                            part,
                            part.lts.moves_on(part.of(state), own),
                            budget,
                        )?,
                        to => (first..next.moves.len()).for_each(|at| self.set(next, at, part, to)),
                    }
                }
            }
        }
        budget.spend(2 + (self.parts.len() + next.words.len()) as u64)
    }

    /// Gives each successor from `first` on a copy for each of a part's `choices`.
    fn fan_out(
        &self,
        next: &mut Successors,
        first: usize,
        part: &Part,
        choices: &[(u32, State)],
        budget: &Budget,
    ) -> Result<(), Stop> {
        let end = next.moves.len();
        for &(_, to) in &choices[1..] {
            budget.spend(((end - first) * self.width) as u64)?;
            let start = next.moves.len();
            next.moves.extend_from_within(first..end);
            next.words.extend_from_within(first * self.width..end * self.width);
            (start..next.moves.len()).for_each(|at| self.set(next, at, part, to));
        }
        (first..end).for_each(|at| self.set(next, at, part, choices[0].1));
        Ok(())
    }

    fn set(&self, next: &mut Successors, at: usize, part: &Part, to: State) {
        next.moves[at].1 |= to == ERROR;
        let word = &mut next.words[at * self.width + part.word];
        *word = *word & !(part.mask << part.shift) | (u64::from(to) & part.mask) << part.shift;
    }
}

impl Part<'_> {
    fn of(&self, state: &[u64]) -> State {
        (state[self.word] >> self.shift & self.mask) as State
    }

    fn target(&self, from: State, action: u32) -> State {
        let listed = self.table.get(from as usize * self.lts.alphabet().len() + action as usize);
        listed.copied().unwrap_or_else(|| target(self.lts, from, action))
    }
}

fn target(lts: &Lts, from: State, action: u32) -> State {
    match lts.moves_on(from, action) {
        [] => BLOCKED,
        [(_, only)] => *only,
        _ => SEVERAL,
    }
}

fn table(lts: &Lts, budget: &Budget) -> Result<Vec<State>, Stop> {
    let size = lts.size().saturating_mul(lts.alphabet().len());
    if size > LARGEST_TABLE {
        return Ok(Vec::new());
    }
    budget.spend(size as u64)?;
    let actions = 0..lts.alphabet().len() as u32;
    Ok(lts.states().flat_map(|from| actions.clone().map(move |it| target(lts, from, it))).collect())
}

/// Whether parts that cannot move are done, rather than deadlocked. One of them must have ended,
/// and each that has not must be a server: it has no end, and is still ready for something.
pub(crate) fn has_terminated<'a>(parts: impl Iterator<Item = (&'a Lts, State)> + Clone) -> bool {
    let is_server = |lts: &Lts, state| !lts.can_end() && !lts.moves(state).is_empty();
    parts.clone().any(|(lts, state)| lts.is_end(state)) && { parts }
        .all(|(lts, state)| lts.is_end(state) || is_server(lts, state))
}
