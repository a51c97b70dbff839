//! The subset construction.

use cavil_sat::{Budget, Stop};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{Alphabet, Builder, ERROR, Label, Lts, State};

/// The deterministic view of a system through some of its actions, as far as it has been asked for.
///
/// A word that can lead to [`ERROR`] does, even if further unseen steps come between.
pub(crate) struct Subsets<'a> {
    lts: &'a Lts,
    /// The system's number for each action of the view, if it has that action.
    actions: Vec<Option<u32>>,
    is_seen: Vec<bool>,
    sets: IndexSet<Vec<State>, FxBuildHasher>,
    steps: FxHashMap<(State, u32), State>,
    pub initial: State,
}

impl<'a> Subsets<'a> {
    pub fn new<'l>(lts: &'a Lts, seen: impl IntoIterator<Item = &'l Label>) -> Self {
        let actions = Vec::from_iter(seen.into_iter().map(|label| lts.action(label)));
        let mut is_seen = vec![false; lts.alphabet().len()];
        actions.iter().flatten().for_each(|&action| is_seen[action as usize] = true);
        let (sets, steps) = Default::default();
        let mut view = Self { lts, actions, is_seen, sets, steps, initial: 0 };
        view.initial = view.number(vec![lts.initial()]);
        view
    }

    /// Where the action at this position of the view leads.
    pub fn step(&mut self, from: State, action: u32, budget: &Budget) -> Result<State, Stop> {
        budget.spend(1)?;
        let Some(own) = self.actions[action as usize].filter(|_| from != ERROR) else {
            return Ok(from);
        };
        if let Some(&known) = self.steps.get(&(from, action)) {
            return Ok(known);
        }
        let sources = &self.sets[from as usize];
        let targets = sources.iter().flat_map(|&it| self.lts.moves_on(it, own)).map(|it| it.1);
        let (work, to) = (sources.len(), self.number(targets.collect()));
        budget.spend(4 * (work + self.members(to).len()) as u64)?;
        self.steps.insert((from, action), to);
        Ok(to)
    }

    fn members(&self, state: State) -> &[State] {
        self.sets.get_index(state as usize).map_or(&[], Vec::as_slice)
    }

    fn number(&mut self, starts: Vec<State>) -> State {
        let set = self.lts.closure(starts, |it| self.is_seen.get(it as usize) != Some(&true));
        if set.last() == Some(&ERROR) { ERROR } else { self.sets.insert_full(set).0 as State }
    }

    /// The whole view. A word that the system does not allow leads to a sink, or else nowhere.
    pub fn unfolded(
        mut self,
        labels: &Alphabet,
        has_sink: bool,
        budget: &Budget,
    ) -> Result<Lts, Stop> {
        let (mut builder, mut from) = (Builder::new(labels.iter().cloned(), 0), 0);
        while (from as usize) < self.sets.len() {
            builder.state();
            for action in 0..labels.len() as u32 {
                let to = self.step(from, action, budget)?;
                if has_sink || to == ERROR || !self.members(to).is_empty() {
                    builder.add(from, action, to);
                }
            }
            if !has_sink && self.members(from).iter().any(|&it| self.lts.is_end(it)) {
                builder.end(from);
            }
            from += 1;
        }
        Ok(builder.finish(self.initial))
    }
}

impl Lts {
    /// The same traces, with no internal action and no choice of target.
    pub(crate) fn determinised(&self, budget: &Budget) -> Result<Self, Stop> {
        let labels = Alphabet::from_iter(self.alphabet().iter().cloned());
        Subsets::new(self, &labels).unfolded(&labels, false, budget)
    }
}
