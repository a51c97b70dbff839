//! Breadth-first search of a composition, and the composition as one system.

use cavil_sat::{Budget, Stop};

use crate::product::{Product, Successors};
use crate::store::{Store, hash};
use crate::{Builder, ERROR, Label, Lts};

/// What a search found.
#[derive(Clone, Debug)]
pub struct Exploration {
    /// A shortest way to a fault, if there is one. An internal step has no label.
    pub ending: Result<Option<Vec<Option<Label>>>, Stop>,
    /// The states that it saw.
    pub states: u64,
    /// The transitions that it followed.
    pub transitions: u64,
    /// The states that it left, in which nothing can happen though not all is done.
    pub deadlocks: u64,
}

struct Search<'a> {
    product: Product<'a>,
    store: Store,
    state: Vec<u64>,
    next: Successors,
    hashes: Vec<u64>,
    budget: &'a Budget,
}

/// Looks for [`ERROR`] in the composition of `parts`, and for a deadlock if that `is_a_fault`.
pub fn explore(parts: &[&Lts], deadlock_is_a_fault: bool, budget: &Budget) -> Exploration {
    let mut found = Exploration { ending: Ok(None), states: 0, transitions: 0, deadlocks: 0 };
    found.ending = Search::new(parts, budget).and_then(|search| match search {
        Some(mut search) => search.for_a_fault(deadlock_is_a_fault, &mut found),
        None => Ok(Some(Vec::new())),
    });
    found
}

/// The part of the composition that can be reached.
pub(crate) fn compose(parts: &[&Lts], budget: &Budget) -> Result<Lts, Stop> {
    compose_preferring(parts, |_| true, budget)
}

/// The same, but where a state has a choice only the moves that are preferred remain.
pub(crate) fn compose_preferring(
    parts: &[&Lts],
    is_preferred: impl Fn(Option<&Label>) -> bool,
    budget: &Budget,
) -> Result<Lts, Stop> {
    let Some(mut search) = Search::new(parts, budget)? else {
        return Ok(
            Builder::new(parts.iter().flat_map(|it| it.alphabet()).cloned(), 0).finish(ERROR)
        );
    };
    let (mut builder, mut from) = (Builder::new(search.product.labels.iter().cloned(), 0), 0);
    let preferred =
        Vec::from_iter(search.product.labels.iter().map(Some).chain([None]).map(is_preferred));
    let is_kept = |action: u32| preferred[(action as usize).min(preferred.len() - 1)];
    while from < search.store.count() {
        let source = builder.state();
        search.expand(from)?;
        let can_choose = search.next.moves.iter().any(|it| is_kept(it.0));
        for at in 0..search.next.moves.len() {
            let (action, _) = search.next.moves[at];
            if is_kept(action) || !can_choose {
                builder.add(source, action, search.target(at)?);
            }
        }
        if search.next.moves.is_empty() && search.product.has_terminated(&search.state) {
            builder.end(source);
        }
        // The moves will be sorted.
        budget.spend(8 * search.next.moves.len() as u64)?;
        from += 1;
    }
    builder.reserve(budget)?;
    Ok(builder.finish(0))
}

impl<'a> Search<'a> {
    /// `None` if the composition starts in [`ERROR`].
    fn new(parts: &[&'a Lts], budget: &'a Budget) -> Result<Option<Self>, Stop> {
        let product = Product::new(parts, budget)?;
        let (mut store, state) = (Store::new(product.width), vec![0; product.width]);
        store.insert(&state, hash(&state), budget)?;
        let (next, hashes) = Default::default();
        Ok((!product.fails_at_once()).then_some(Self {
            product,
            store,
            state,
            next,
            hashes,
            budget,
        }))
    }

    fn expand(&mut self, number: usize) -> Result<(), Stop> {
        self.state.copy_from_slice(self.store.get(number));
        self.product.expand(&self.state, &mut self.next, self.budget)?;
        self.hashes.clear();
        self.hashes.extend(self.next.words.chunks_exact(self.product.width).map(hash));
        self.hashes.iter().for_each(|&hash| self.store.touch(hash));
        Ok(())
    }

    /// The number of the target of the latest state's move at this position.
    fn target(&mut self, at: usize) -> Result<u32, Stop> {
        let target = &self.next.words[at * self.product.width..][..self.product.width];
        if self.next.moves[at].1 {
            Ok(ERROR)
        } else {
            self.store.insert(target, self.hashes[at], self.budget)
        }
    }

    fn for_a_fault(
        &mut self,
        deadlock_is_a_fault: bool,
        found: &mut Exploration,
    ) -> Result<Option<Vec<Option<Label>>>, Stop> {
        let (mut parents, mut from, mut next_layer) = (vec![0u32], 0, 1);
        let mut violation = None;
        found.states = 1;
        // A deadlock in the rest of the layer is nearer than a violation from within it.
        while from < parents.len()
            && (violation.is_none() || deadlock_is_a_fault && from < next_layer)
        {
            if from == next_layer {
                next_layer = parents.len();
            }
            self.expand(from)?;
            for at in 0..self.next.moves.len() {
                match self.target(at)? {
                    ERROR => violation = violation.or(Some((from, self.next.moves[at].0))),
                    to if to as usize == parents.len() => parents.push(from as u32),
                    _ => {}
                }
            }
            found.transitions += self.next.moves.len() as u64;
            found.states = parents.len() as u64;
            if self.next.moves.is_empty() && !self.product.has_terminated(&self.state) {
                found.deadlocks += 1;
                if deadlock_is_a_fault {
                    return self.trace(&parents, from, None).map(Some);
                }
            }
            from += 1;
        }
        violation.map(|(from, action)| self.trace(&parents, from, Some(action))).transpose()
    }

    /// The actions on the way to a state, and then the `last`.
    fn trace(
        &mut self,
        parents: &[u32],
        mut to: usize,
        last: Option<u32>,
    ) -> Result<Vec<Option<Label>>, Stop> {
        let mut actions = Vec::from_iter(last);
        while to > 0 {
            self.expand(parents[to] as usize)?;
            let targets = self.next.words.chunks_exact(self.product.width);
            let mut moves = std::iter::zip(&self.next.moves, targets);
            actions.extend(
                moves.find(|(it, target)| !it.1 && *target == self.store.get(to)).map(|it| it.0.0),
            );
            to = parents[to] as usize;
        }
        Ok(actions
            .into_iter()
            .rev()
            .map(|it| self.product.labels.get(it as usize).cloned())
            .collect())
    }
}
