//! One labelled transition system.

use std::collections::BTreeSet;
use std::sync::Arc;

use cavil_sat::{Budget, Stop};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// The name of an action, such as `phil.0.eat`.
pub type Label = Arc<str>;
/// Some actions.
pub type Alphabet = BTreeSet<Label>;
/// Actions, one after another.
pub type Word = Vec<Label>;
/// A number from 0, or [`ERROR`].
pub type State = u32;

/// The state that must not be reached. It has no moves, and is not counted.
pub const ERROR: State = State::MAX;
/// The internal action, in place of a position in an alphabet.
pub(crate) const TAU: u32 = u32::MAX;

/// The label, unless it is the name of the internal action.
pub(crate) fn visible(label: &str) -> Option<&str> {
    Some(label).filter(|it| *it != "tau")
}

/// An action, by its position in the alphabet, and the state that it leads to.
pub(crate) type Move = (u32, State);

/// Every state can be reached from state 0. With no state, the system starts in [`ERROR`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lts {
    /// In order. An action with no move is one that the system never allows.
    alphabet: Vec<Label>,
    /// Where each state's moves start, and where the last one's end.
    starts: Vec<usize>,
    /// Those of a state are in order.
    moves: Vec<Move>,
    /// The states in which it has terminated, in order.
    ends: Vec<State>,
}

/// A system in the making.
#[derive(Default)]
pub struct Builder {
    labels: IndexSet<Label, FxBuildHasher>,
    moves: Vec<(State, Move)>,
    ends: Vec<State>,
    states: State,
}

impl Lts {
    /// How many states it has.
    pub fn size(&self) -> usize {
        self.starts.len() - 1
    }

    /// 0, or [`ERROR`].
    pub fn initial(&self) -> State {
        if self.size() == 0 { ERROR } else { 0 }
    }

    /// The actions in which it takes part, in order.
    pub fn alphabet(&self) -> &[Label] {
        &self.alphabet
    }

    /// Each source, action and target. An internal action has no label.
    pub fn transitions(&self) -> impl Iterator<Item = (State, Option<&Label>, State)> {
        self.states()
            .flat_map(|from| self.moves(from).iter().map(move |it| (from, it)))
            .map(|(from, &(action, to))| (from, self.label(action), to))
    }

    /// Whether it has terminated in `state`.
    pub fn is_end(&self, state: State) -> bool {
        self.ends.binary_search(&state).is_ok()
    }

    pub(crate) fn can_end(&self) -> bool {
        !self.ends.is_empty()
    }

    pub(crate) fn can_fail(&self) -> bool {
        self.size() == 0 || self.moves.iter().any(|it| it.1 == ERROR)
    }

    pub(crate) fn states(&self) -> std::ops::Range<State> {
        0..self.size() as State
    }

    pub(crate) fn transition_count(&self) -> usize {
        self.moves.len()
    }

    pub(crate) fn label(&self, action: u32) -> Option<&Label> {
        self.alphabet.get(action as usize)
    }

    pub(crate) fn action(&self, label: &str) -> Option<u32> {
        self.alphabet.binary_search_by(|it| (**it).cmp(label)).ok().map(|at| at as u32)
    }

    pub(crate) fn moves(&self, state: State) -> &[Move] {
        match state {
            ERROR => &[],
            _ => &self.moves[self.starts[state as usize]..self.starts[state as usize + 1]],
        }
    }

    pub(crate) fn moves_on(&self, state: State, action: u32) -> &[Move] {
        let moves = self.moves(state);
        let later = &moves[moves.partition_point(|it| it.0 < action)..];
        &later[..later.iter().take_while(|it| it.0 == action).count()]
    }

    /// The states that `starts` lead to by any number of `is_silent` actions, in order.
    pub(crate) fn closure(
        &self,
        starts: impl IntoIterator<Item = State>,
        is_silent: impl Fn(u32) -> bool,
    ) -> Vec<State> {
        let (mut reached, mut done) = (IndexSet::<_, FxBuildHasher>::from_iter(starts), 0);
        while let Some(&state) = reached.get_index(done) {
            reached.extend(self.moves(state).iter().filter(|it| is_silent(it.0)).map(|it| it.1));
            done += 1;
        }
        let mut reached = Vec::from_iter(reached);
        reached.sort_unstable();
        reached
    }

    /// A builder with the same alphabet, states and ends, but no moves yet.
    pub(crate) fn outline(&self) -> Builder {
        let labels = self.alphabet.iter().cloned().collect();
        Builder { labels, moves: Vec::new(), ends: self.ends.clone(), states: self.size() as State }
    }

    /// The same with each move in place of those that `replace` adds to an [`Lts::outline`].
    pub(crate) fn rebuilt(&self, mut replace: impl FnMut(&mut Builder, State, Move)) -> Builder {
        let mut builder = self.outline();
        for from in self.states() {
            self.moves(from).iter().for_each(|&next| replace(&mut builder, from, next));
        }
        builder
    }
}

impl Builder {
    /// A builder whose actions are numbered as `labels` come, and that has this many states.
    pub fn new(labels: impl IntoIterator<Item = Label>, states: usize) -> Self {
        Self { labels: labels.into_iter().collect(), states: states as State, ..Self::default() }
    }

    /// Adds a state.
    pub fn state(&mut self) -> State {
        self.states += 1;
        self.states - 1
    }

    /// The number of an action, which joins the alphabet. With no label it is the internal one.
    pub fn action(&mut self, label: Option<&str>) -> u32 {
        label.map_or(TAU, |label| {
            let known = self.labels.get_index_of(label);
            known.unwrap_or_else(|| self.labels.insert_full(label.into()).0) as u32
        })
    }

    /// Adds a move between states that it has.
    pub fn add(&mut self, from: State, action: u32, to: State) {
        self.moves.push((from, (action, to)));
    }

    pub(crate) fn end(&mut self, state: State) {
        self.ends.push(state);
    }

    pub(crate) fn redirect(&mut self, target: impl Fn(State) -> State) {
        self.moves.iter_mut().for_each(|(_, (_, to))| *to = target(*to));
    }

    /// Fails if there is no room to finish.
    pub(crate) fn reserve(&self, budget: &Budget) -> Result<(), Stop> {
        budget.reserve(8 * self.moves.len() as u64 + 16 * u64::from(self.states))
    }

    /// The part that can be reached from `initial`, with the states numbered breadth first.
    pub fn finish(mut self, initial: State) -> Lts {
        let mut alphabet = Vec::from_iter(self.labels.iter().cloned());
        alphabet.sort();
        let ranks = Vec::from_iter(
            self.labels.iter().map(|it| alphabet.partition_point(|other| other < it)),
        );
        for (_, (action, _)) in &mut self.moves {
            *action = ranks.get(*action as usize).map_or(TAU, |&rank| rank as u32);
        }
        self.moves.sort_unstable();
        self.moves.dedup();
        let mut numbers = vec![ERROR; self.states as usize];
        let mut order = Vec::from_iter(Some(initial).filter(|&it| it != ERROR));
        order.iter().for_each(|&first| numbers[first as usize] = 0);
        let (mut starts, mut moves) = (vec![0], Vec::new());
        while let Some(&state) = order.get(starts.len() - 1) {
            let later = &self.moves[self.moves.partition_point(|it| it.0 < state)..];
            for &(_, (action, to)) in later.iter().take_while(|it| it.0 == state) {
                if to != ERROR && numbers[to as usize] == ERROR {
                    numbers[to as usize] = order.len() as State;
                    order.push(to);
                }
                moves.push((action, numbers.get(to as usize).copied().unwrap_or(ERROR)));
            }
            moves[starts[starts.len() - 1]..].sort_unstable();
            starts.push(moves.len());
        }
        let ends = self.ends.iter().map(|&it| numbers[it as usize]).filter(|&it| it != ERROR);
        Lts { alphabet, starts, moves, ends: Vec::from_iter(BTreeSet::from_iter(ends)) }
    }
}
