//! What a problem touches: the symbols and types that it reaches, and the axioms that bear on them.

mod recent;
mod split;

use std::cell::LazyCell;
use std::sync::Arc;

use cavil_sat::{Budget, Stop};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::{Axiom, Instance, Op, Problem, Substitution, Term, TermKind, Theory, Type};
pub(crate) use recent::Recent;

/// How much deeper than the types in the problem itself polymorphic recursion is followed.
const EXTRA_TYPE_DEPTH: usize = 6;
const MOST_ROUNDS: usize = 3;
const MOST_INSTANCES_OF_AN_AXIOM: usize = 64;

/// Everything that a problem reaches, through definitions and fields, in order of discovery.
#[derive(Clone, Debug, Default)]
pub struct Footprint {
    /// The symbols, at the types where they are used.
    pub symbols: IndexSet<Instance, FxBuildHasher>,
    /// The types.
    pub types: IndexSet<Type, FxBuildHasher>,
    /// The types of the members of sets whose finiteness matters.
    pub counted: IndexSet<Type>,
    /// The axioms. A polymorphic one is here once for each instance that fits what else is used.
    pub axioms: Vec<Axiom>,
    /// Whether types grow without end, so that only the smaller ones are listed.
    pub truncated: bool,
    /// How many subterms the formulas and definitions have.
    pub size: u64,
}

impl Footprint {
    /// The footprint of closed or open terms.
    pub fn of<'a>(
        theory: &Theory,
        terms: impl IntoIterator<Item = &'a Term>,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let mut footprint = Self::default();
        terms.into_iter().try_for_each(|term| footprint.add(theory, term, budget))?;
        Ok(footprint)
    }

    /// The uninterpreted and unspecified symbols.
    pub fn unknowns<'a>(&'a self, theory: &'a Theory) -> impl Iterator<Item = &'a Instance> {
        self.symbols.iter().filter(|instance| theory[instance.symbol].is_chosen_by_model())
    }

    /// The type variables and uninterpreted types.
    pub fn sorts<'a>(&'a self, theory: &'a Theory) -> impl Iterator<Item = &'a Type> {
        self.types.iter().filter(|ty| theory.is_uninterpreted(ty))
    }

    /// Whether a formula could tell if an uninterpreted type is infinite, without quantifying over it.
    pub fn counts_a_sort(&self, theory: &Theory) -> bool {
        let mut inside = self.counted.clone();
        let mut next = 0;
        while let Some(ty) = inside.get_index(next).cloned() {
            inside.extend(theory.components(&ty).into_iter().filter(|it| self.types.contains(it)));
            next += 1;
        }
        inside.iter().any(|ty| theory.is_uninterpreted(ty))
    }

    fn add(&mut self, theory: &Theory, term: &Term, budget: &Budget) -> Result<(), Stop> {
        let deepest = LazyCell::new(|| {
            term.subterms().map(|it| it.ty().depth()).max().unwrap_or(0) + EXTRA_TYPE_DEPTH
        });
        let is_deeper = |ty: &Type, extra: usize| {
            ty.depth() > EXTRA_TYPE_DEPTH + extra && ty.depth() > *deepest + extra
        };
        let mut pending = vec![(term.clone(), Substitution::default())];
        while let Some((term, substitution)) = pending.pop() {
            let mut types = IndexSet::<&Type, FxBuildHasher>::default();
            for part in term.subterms() {
                budget.spend(2)?;
                self.size += 1;
                // In a large problem most terms bring no new type.
                if !substitution.is_empty() || !self.types.contains(part.ty()) {
                    types.insert(part.ty());
                }
                match part.kind() {
                    TermKind::Quantified(_, variables, _) => {
                        types.extend(variables.iter().map(|it| it.ty()))
                    }
                    // A set that is written out is finite whatever its type.
                    TermKind::Op(Op::Sum, operands) if operands[1].as_listed_set().is_some() => {}
                    TermKind::Op(Op::Finite | Op::Sum, operands) => {
                        let members = operands[0].ty().as_function().map(|(member, _)| member);
                        self.counted.extend(members.map(|it| it.substitute(&substitution)));
                    }
                    TermKind::Symbol(Instance { symbol, types }) => {
                        let instance =
                            Instance { symbol: *symbol, types: substitution.apply(types) };
                        if instance.types.iter().any(|ty| is_deeper(ty, 0)) {
                            self.truncated = true;
                        } else if self.symbols.insert(instance.clone())
                            && let Some(definition) = theory[*symbol].definition()
                        {
                            pending.push((definition.body.clone(), theory.substitution(&instance)));
                        }
                    }
                    _ => {}
                }
            }
            let mut types: Vec<Type> =
                types.iter().rev().map(|ty| ty.substitute(&substitution)).collect();
            while let Some(ty) = types.pop() {
                budget.spend(1)?;
                if is_deeper(&ty, EXTRA_TYPE_DEPTH) {
                    self.truncated = true;
                } else if self.types.insert(ty.clone()) {
                    types.extend(theory.components(&ty).into_iter().rev());
                    types.extend(ty.parts().cloned());
                    let condition = theory.subset_members(&ty).or(theory.quotient_relation(&ty));
                    pending.extend(condition.map(|term| (term, Substitution::default())));
                }
            }
        }
        Ok(())
    }

    /// The instances of a polymorphic axiom that speak of symbols in use, or failing that of types.
    fn instances(&self, theory: &Theory, axiom: &Axiom, own: &Self) -> Vec<Vec<Type>> {
        let mut found = vec![Substitution::default()];
        let unknowns: Vec<&Instance> =
            own.unknowns(theory).filter(|it| !it.types.is_empty()).collect();
        let patterns = if unknowns.is_empty() { own.symbols.iter().collect() } else { unknowns };
        for pattern in patterns.into_iter().filter(|it| it.types.iter().any(Type::has_variables)) {
            let mut extended = Vec::new();
            for used in self.symbols.iter().filter(|used| used.symbol == pattern.symbol) {
                for mut substitution in found.iter().cloned() {
                    let mut pairs = std::iter::zip(&pattern.types, &used.types);
                    if pairs.all(|(pattern, ty)| substitution.extend_to_match(pattern, ty)) {
                        extended.push(substitution);
                    }
                }
            }
            found.extend(extended);
            found.truncate(MOST_INSTANCES_OF_AN_AXIOM);
        }
        // An axiom without symbols, such as `forall x y. x = y`, bears on every type.
        let matched = found.split_off(usize::from(found.len() > 1 || !own.symbols.is_empty()));
        let basic = self.types.iter().filter(|ty| ty.as_function().is_none());
        let fillers: Vec<Type> = basic.take(MOST_INSTANCES_OF_AN_AXIOM / 8).cloned().collect();
        let complete = |substitution: &Substitution, filler: &Type| -> Vec<Type> {
            let argument = |name: &crate::Name| substitution.get(name).unwrap_or(filler).clone();
            axiom.type_parameters.iter().map(argument).collect()
        };
        matched.iter().flat_map(|it| fillers.iter().map(|filler| complete(it, filler))).collect()
    }
}

impl Problem {
    /// What the conjecture and all the axioms reach.
    #[doc(hidden)]
    pub fn footprint(&self, budget: &Budget) -> Result<Arc<Footprint>, Stop> {
        budget.spend(2 + self.axioms.len() as u64 / 4)?;
        if let Some(known) = self.theory.footprints.get(self) {
            return Ok(known);
        }
        let footprint = Arc::new(self.survey(budget)?);
        self.theory.footprints.keep(self, &footprint);
        Ok(footprint)
    }

    fn survey(&self, budget: &Budget) -> Result<Footprint, Stop> {
        let theory = &*self.theory;
        let variables: Vec<Term> = self.conjecture.variables.iter().map(|it| it.term()).collect();
        let mut footprint =
            Footprint::of(theory, variables.iter().chain([&self.conjecture.formula]), budget)?;
        let mut polymorphic = Vec::new();
        for axiom in &self.axioms {
            if axiom.type_parameters.is_empty() {
                footprint.add(theory, &axiom.formula, budget)?;
                footprint.axioms.push(axiom.clone());
            } else {
                polymorphic.push((axiom, Footprint::of(theory, [&axiom.formula], budget)?));
            }
        }
        let mut made = FxHashSet::default();
        for round in 0..=MOST_ROUNDS {
            let before = made.len();
            for (index, (axiom, own)) in polymorphic.iter().enumerate() {
                for arguments in footprint.instances(theory, axiom, own) {
                    let substitution = Substitution::new(&axiom.type_parameters, &arguments);
                    if made.insert((index, arguments)) && round < MOST_ROUNDS {
                        let formula = axiom.formula.instantiate(&substitution, []);
                        footprint.add(theory, &formula, budget)?;
                        let name = axiom.name.clone();
                        footprint.axioms.push(Axiom { name, type_parameters: Vec::new(), formula });
                    }
                }
            }
            if made.len() == before {
                break;
            }
            footprint.truncated |= round == MOST_ROUNDS;
        }
        Ok(footprint)
    }
}
