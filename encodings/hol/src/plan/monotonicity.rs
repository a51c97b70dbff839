//! Which uninterpreted types can always be given more elements without losing a model.
//!
//! New elements can be copies of an old one, unless the problem can tell a copy from its original:
//! by saying of every element that it equals something, or by looking at a set as a whole
//! (Claessen, Lillieström and Smallbone, 2011; Blanchette and Krauss, 2011).
//! A type wrongly called monotonic could lose counterexamples, but never make one.

use cavil_logic::{Instance, Op, Quantifier, Term, TermKind, Theory, Type};
use cavil_sat::Stop;
use rustc_hash::FxHashSet;

use super::Plan;

#[derive(Default)]
struct Uses {
    /// Types of variables that must take every value.
    universal: FxHashSet<Type>,
    /// Types at which an equation about a variable may have to hold.
    equated: FxHashSet<Type>,
    /// Types at which any equation may have to hold.
    compared: FxHashSet<Type>,
    /// Types whose size matters whatever the quantifiers.
    counted: FxHashSet<Type>,
}

impl Plan<'_> {
    /// The types whose values cannot be copied freely, the uninterpreted ones among them.
    pub(super) fn non_monotonic(&self) -> Result<FxHashSet<Type>, Stop> {
        let theory = self.theory;
        let mut uses = Uses::default();
        let mut seen: FxHashSet<(Instance, Option<bool>)> = FxHashSet::default();
        let mut pending: Vec<(Term, Option<bool>)> =
            self.goal.iter().map(|it| (it.clone(), Some(true))).collect();
        while let Some((term, polarity)) = pending.pop() {
            self.budget.spend(4)?;
            match term.kind() {
                TermKind::Quantified(quantifier, variables, _)
                    if polarity != Some(*quantifier == Quantifier::Exists) =>
                {
                    uses.universal.extend(variables.iter().map(|it| it.ty().clone()));
                }
                TermKind::Op(Op::Equal, sides) if polarity != Some(false) => {
                    let ty = sides[0].ty();
                    if !(theory.is_uninterpreted(ty)
                        && sides.iter().all(|side| self.is_chosen(side)))
                    {
                        uses.equated.insert(ty.clone());
                    }
                    uses.compared.insert(ty.clone());
                }
                TermKind::Op(Op::Choose | Op::Sum | Op::Finite, operands) => {
                    uses.counted
                        .extend(operands[0].ty().as_function().map(|(element, _)| element.clone()));
                }
                _ => {}
            }
            let polarity = polarity.filter(|_| term.ty().is_bool());
            let mut children = term.children();
            if let Some((callee, arguments)) = term.as_call() {
                children.drain(..children.len() - arguments.len());
                if self.footprint.symbols.contains(callee)
                    && seen.insert((callee.clone(), polarity))
                {
                    pending.extend(
                        self.function(callee, self.budget)?.map(|it| (it.body.clone(), polarity)),
                    );
                }
            }
            let children = children.into_iter().enumerate();
            pending.extend(
                children
                    .map(|(at, (_, child))| (child.clone(), term.polarity_of_child(at, polarity))),
            );
        }
        let compared = self.reachable(uses.compared);
        uses.counted.extend(compared.iter().filter_map(|it| Some(it.as_function()?.0.clone())));
        uses.counted
            .extend(self.footprint.types.iter().filter(|ty| theory.is_restricted(ty)).cloned());
        let (universal, equated) = (self.reachable(uses.universal), self.reachable(uses.equated));
        Ok(universal.intersection(&equated).cloned().chain(self.reachable(uses.counted)).collect())
    }

    /// Whether the model chooses the term's value, and so can avoid the copies.
    fn is_chosen(&self, term: &Term) -> bool {
        match term.spine().0.kind() {
            TermKind::Symbol(it) => self.theory[it.symbol].is_chosen_by_model(),
            TermKind::Var(variable) => self.variables.contains(variable),
            _ => false,
        }
    }

    /// These types, and those of the values inside theirs.
    pub(crate) fn reachable(&self, types: impl IntoIterator<Item = Type>) -> FxHashSet<Type> {
        let found = reachable(self.theory, types, self.deepest_type);
        // A stop is left for the caller's next look at the budget.
        let _ = self.budget.spend(4 * found.len() as u64);
        found
    }
}

fn reachable(
    theory: &Theory,
    types: impl IntoIterator<Item = Type>,
    deepest: usize,
) -> FxHashSet<Type> {
    let (mut found, mut pending) = (FxHashSet::default(), Vec::from_iter(types));
    while let Some(ty) = pending.pop() {
        if ty.depth() <= deepest && found.insert(ty.clone()) {
            pending.extend(theory.components(&ty));
        }
    }
    found
}
