//! Facts about earlier functions that a proof of termination may need.

use cavil_sat::deep;

use super::paths::{Analysis, Attempt, GaveUp};
use crate::linear::{Linear, Unknown};
use crate::{SymbolId, Var};

/// A lemma about a defined function, by the positions of its parameters.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Lemma {
    /// The result has no more constructors than this parameter.
    NoLarger(usize),
    /// The parameter `function` only ever gets, as its argument `slot`, a part of `source`.
    Feeds { function: usize, slot: usize, source: usize },
}

impl Analysis<'_> {
    /// Proves a lemma by induction on the function's own recursion.
    pub fn has_lemma(&mut self, function: SymbolId, lemma: Lemma) -> Attempt<bool> {
        if let Some(known) = self.lemmas.get(&(function, lemma)) {
            return Ok(*known);
        }
        let Some(definition) = self.theory[function].definition() else { return Ok(false) };
        if definition.group >= self.group
            || !self.theory.is_well_founded(definition.group, self.budget)
        {
            return self.budget.check().map(|()| false).map_err(|_| GaveUp::Stopped);
        }
        let before = self.lemmas.clone();
        self.lemmas.insert((function, lemma), true);
        let holds = match lemma {
            Lemma::NoLarger(at) => {
                let (path, env) = self.enter(&definition.parameters);
                let results = deep(|| self.values(&definition.body, &env, path))?;
                self.spend(10 * results.len() as u64)?;
                let bound = Linear::unknown(at as Unknown);
                results
                    .iter()
                    .all(|(path, result)| path.facts.entails(&bound.minus(&result.amount)))
            }
            Lemma::Feeds { function: parameter, slot, source } => {
                let target =
                    |parameters: &[Var]| super::Target::Variable(parameters[parameter].clone());
                deep(|| self.calls_in(function, target))?.iter().all(|call| {
                    call.arguments
                        .get(slot)
                        .is_some_and(|it| call.path.is_inside(it.id, source as Unknown))
                })
            }
        };
        if !holds {
            // What was shown meanwhile may rest on the failed hypothesis.
            self.lemmas = before;
            self.lemmas.insert((function, lemma), false);
        }
        Ok(holds)
    }
}
