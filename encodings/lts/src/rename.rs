//! Changes to what a system's actions are called, and to which of them it allows.

use cavil_sat::{Budget, Stop};

use crate::lts::{TAU, visible};
use crate::{Builder, ERROR, Label, Lts};

impl Lts {
    /// Each action gives way to all of its `names`. With none it becomes internal.
    pub(crate) fn renamed(
        &self,
        names: impl Fn(&Label) -> Vec<Label>,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let (mut builder, mut actions) = (Builder::new([], self.size()), Vec::new());
        for label in self.alphabet() {
            let new = Vec::from_iter(names(label).iter().map(|it| builder.action(visible(it))));
            budget.spend(new.len() as u64 * (8 + label.len() as u64 / 8))?;
            actions.push(if new.is_empty() { vec![TAU] } else { new });
        }
        for from in self.states() {
            for &(action, to) in self.moves(from) {
                let new = actions.get(action as usize).map_or(&[TAU][..], Vec::as_slice);
                new.iter().for_each(|&action| builder.add(from, action, to));
                budget.spend(4 * new.len() as u64)?;
            }
            if self.is_end(from) {
                builder.end(from);
            }
        }
        Ok(builder.finish(self.initial()))
    }

    pub(crate) fn hiding(
        &self,
        is_hidden: impl Fn(&Label) -> bool,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        self.renamed(
            |label| if is_hidden(label) { Vec::new() } else { vec![label.clone()] },
            budget,
        )
    }

    /// The same, but it also allows these further actions at any time.
    pub(crate) fn allowing<'a>(&self, labels: impl IntoIterator<Item = &'a Label>) -> Self {
        let mut builder = self.rebuilt(|builder, from, (action, to)| builder.add(from, action, to));
        for label in labels {
            let action = builder.action(Some(label));
            self.states().for_each(|state| builder.add(state, action, state));
        }
        builder.finish(self.initial())
    }

    /// A deterministic system as a property: what it does not allow leads to [`ERROR`].
    pub(crate) fn completed(&self, budget: &Budget) -> Result<Self, Stop> {
        let mut builder = self.rebuilt(|builder, from, (action, to)| builder.add(from, action, to));
        for state in self.states() {
            budget.spend(4 * self.alphabet().len() as u64)?;
            let actions = 0..self.alphabet().len() as u32;
            actions
                .filter(|&it| self.moves_on(state, it).is_empty())
                .for_each(|it| builder.add(state, it, ERROR));
        }
        Ok(builder.finish(self.initial()))
    }

    /// A property as a constraint: what would lead to [`ERROR`] is not allowed.
    pub(crate) fn without_errors(&self) -> Self {
        let kept = self.rebuilt(|builder, from, (action, to)| {
            if to != ERROR {
                builder.add(from, action, to);
            }
        });
        kept.finish(self.initial())
    }

    /// [`ERROR`] becomes a state like any other, with a loop for each action if it `stays_free`.
    /// Only there does it allow `signal`, which then leads to `ERROR` if it `is_fatal`.
    pub(crate) fn signalling_errors(&self, signal: &str, stays_free: bool, is_fatal: bool) -> Self {
        let fallen = self.size() as u32;
        let mut builder =
            self.rebuilt(|builder, from, (action, to)| builder.add(from, action, to.min(fallen)));
        builder.state();
        let free = if stays_free { self.alphabet().len() as u32 } else { 0 };
        (0..free).for_each(|action| builder.add(fallen, action, fallen));
        let signal = builder.action(Some(signal));
        builder.add(fallen, signal, if is_fatal { ERROR } else { fallen });
        builder.finish(0)
    }
}
