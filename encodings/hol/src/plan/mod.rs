//! What the search needs to know of a problem, whatever the scope.

mod binding;
mod function;
mod monotonicity;
mod sizes;

use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, PoisonError};

use cavil_logic::{
    Footprint, Instance, Op, Problem, Reason, ReasonKind, Settings, Term, TermKind, Theory, Type,
    Var,
};
use cavil_sat::{Budget, Stop};
use indexmap::IndexSet;
use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use binding::{Binder, signed, signed_conjuncts};
pub(crate) use function::{Function, Role};

/// The sizes tried for a type that has no range of its own, unless the search is to widen for ever.
const USUAL_SIZES: RangeInclusive<usize> = 1..=10;
/// How much deeper than the problem's own types a non-uniform recursion is followed.
const EXTRA_TYPE_DEPTH: usize = 3;

pub(crate) struct Plan<'a> {
    pub theory: &'a Theory,
    pub settings: &'a Settings,
    budget: &'a Budget,
    pub footprint: Arc<Footprint>,
    pub variables: &'a [Var],
    /// The formulas that a counterexample makes true: the negated conjecture and the axioms, in parts.
    pub goal: Vec<Term>,
    pub sorts: Vec<Sort>,
    /// The numerals, smallest first.
    pub numerals: IndexSet<(BigInt, Type)>,
    pub multiplies: bool,
    pub has_codata: bool,
    pub deepest_type: usize,
    /// What the options force without proof.
    pub forced: Vec<Reason>,
    functions: Mutex<FxHashMap<Instance, Arc<Function>>>,
}

/// An uninterpreted type.
pub(crate) struct Sort {
    pub ty: Type,
    pub sizes: RangeInclusive<usize>,
    /// Whether it grows with the level, rather than on its own.
    pub is_monotonic: bool,
}

/// One bounded problem.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Sizes {
    /// The size of each of the plan's sorts.
    pub sorts: Vec<usize>,
    /// How many values of each other type there are at most, and how far predicates are unrolled.
    pub level: usize,
    /// Whether integers are in binary.
    pub binary: bool,
}

impl<'a> Plan<'a> {
    pub fn new(
        problem: &'a Problem,
        settings: &'a Settings,
        budget: &'a Budget,
    ) -> Result<Self, Stop> {
        let theory = &*problem.theory;
        let footprint = problem.footprint(budget)?;
        let mut facts = signed_conjuncts(&problem.conjecture.formula, false);
        facts.extend(
            footprint.axioms.iter().flat_map(|axiom| signed_conjuncts(&axiom.formula, true)),
        );
        let binder = Binder { theory, budget };
        let goal =
            facts.iter().map(|(fact, truth)| binder.rewrite(&signed(fact.substitute([]), *truth)));
        let goal: Vec<Term> = goal.collect::<Result<_, _>>()?;
        let possible = footprint.sorts(theory).map(|ty| {
            budget
                .spend(facts.len() as u64)
                .map(|()| (ty.clone(), sizes::possible_sizes(ty, &facts)))
        });
        let possible = possible.collect::<Result<_, _>>()?;
        let own_types = goal
            .iter()
            .flat_map(Term::subterms)
            .map(Term::ty)
            .chain(problem.conjecture.variables.iter().map(Var::ty));
        let own_depth = own_types.map(Type::depth).max().unwrap_or(0);
        let deepest_type =
            if footprint.truncated { own_depth + EXTRA_TYPE_DEPTH } else { usize::MAX };
        let mut plan = Self {
            theory,
            settings,
            budget,
            has_codata: footprint.types.iter().any(|ty| theory.is_codata(ty)),
            footprint,
            variables: &problem.conjecture.variables,
            goal,
            sorts: Vec::new(),
            numerals: IndexSet::new(),
            multiplies: false,
            deepest_type,
            forced: Vec::new(),
            functions: Mutex::default(),
        };
        plan.add_sorts(possible)?;
        plan.survey_definitions()?;
        Ok(plan)
    }

    fn add_sorts(&mut self, possible: Vec<(Type, RangeInclusive<usize>)>) -> Result<(), Stop> {
        let non_monotonic =
            if possible.is_empty() { Default::default() } else { self.non_monotonic()? };
        for (ty, possible) in possible {
            let inferred = !non_monotonic.contains(&ty);
            let is_monotonic =
                *self.settings.monotonic.for_type(self.theory, &ty).unwrap_or(&inferred);
            if is_monotonic && !inferred {
                let message = format!("{} is monotonic", self.theory.show_type(&ty));
                self.forced.push(Reason::new(ReasonKind::Forced, message));
            }
            // One size is always left, so that there is a scope to report.
            let wanted = self.sizes_of(&ty);
            let least = within(*possible.start(), &wanted);
            let sizes = least..=within(*possible.end(), &(least..=*wanted.end()));
            self.sorts.push(Sort { ty, sizes, is_monotonic });
        }
        Ok(())
    }

    fn survey_definitions(&mut self) -> Result<(), Stop> {
        let theory = self.theory;
        let symbols: IndexSet<_> = self.footprint.symbols.iter().map(|it| it.symbol).collect();
        let bodies = symbols.iter().filter_map(|&it| theory[it].definition()).map(|it| &it.body);
        let conditions = self
            .footprint
            .types
            .iter()
            .filter_map(|ty| theory.subset_members(ty).or(theory.quotient_relation(ty)));
        let conditions: Vec<Term> = conditions.collect();
        for term in self.goal.iter().chain(bodies).chain(&conditions).flat_map(Term::subterms) {
            self.budget.spend(1)?;
            match term.kind() {
                TermKind::Number(value) => {
                    _ = self.numerals.insert((value.clone(), term.ty().clone()))
                }
                TermKind::Op(Op::Multiply, _) => self.multiplies |= term.ty().is_integral(),
                _ => {}
            }
        }
        self.numerals.sort_by(|a, b| a.0.magnitude().cmp(b.0.magnitude()));
        for symbol in symbols.into_iter().map(|it| &theory[it]) {
            if let Some(definition) = symbol.definition()
                && theory[definition.group].recursion.is_fixed_point()
                && self.settings.well_founded.get(&symbol.name) == Some(&true)
                && !theory.is_well_founded(definition.group, self.budget)
            {
                self.forced.push(Reason::new(
                    ReasonKind::Forced,
                    format!("{} is well founded", symbol.name),
                ));
            }
        }
        Ok(())
    }

    /// Whether what the encoding is sure of is true. It takes forced options on trust, and that
    /// the relation of a quotient is an equivalence.
    pub fn is_exact(&self) -> bool {
        self.forced.is_empty()
            && !self.footprint.types.iter().any(|ty| self.theory.quotient_relation(ty).is_some())
    }

    /// The sizes to try for a type.
    pub fn sizes_of(&self, ty: &Type) -> RangeInclusive<usize> {
        let given = |ty: &Type| self.settings.sizes.own_for_type(self.theory, ty);
        // A record that is given a size should not be cramped by the functions inside it.
        let is_around =
            |outer: &&Type| given(outer).is_some() && self.theory.components(outer).contains(ty);
        let may_be_inside = ty.as_function().is_some() && !self.settings.sizes.is_empty();
        let around = || may_be_inside.then(|| self.footprint.types.iter().find(is_around))?;
        let sizes = given(ty).or_else(|| given(around()?));
        sizes_asked_for(self.settings, sizes)
    }

    /// The sizes for a type of which the options say nothing.
    pub fn usual_sizes(&self) -> RangeInclusive<usize> {
        sizes_asked_for(self.settings, None)
    }

    /// The symbol's definition, if it has one.
    pub fn function(
        &self,
        instance: &Instance,
        budget: &Budget,
    ) -> Result<Option<Arc<Function>>, Stop> {
        let Some(definition) = self.theory[instance.symbol].definition() else { return Ok(None) };
        let functions = || self.functions.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = functions().get(instance) {
            return Ok(Some(known.clone()));
        }
        let function = Arc::new(Function::new(self.theory, instance, definition, budget)?);
        Ok(Some(functions().entry(instance.clone()).or_insert(function).clone()))
    }
}

/// The sizes to try for a type, given those that the options name for it.
pub(crate) fn sizes_asked_for(
    settings: &Settings,
    own: Option<&RangeInclusive<usize>>,
) -> RangeInclusive<usize> {
    let sizes = match own.or(settings.sizes.general()) {
        Some(sizes) => sizes.clone(),
        None if settings.quick || !settings.sizes.is_empty() => USUAL_SIZES,
        None => 1..=usize::MAX,
    };
    let least = (*sizes.start()).max(1);
    least..=least.max(*sizes.end())
}

/// The number in `range` that is nearest to `wanted`.
pub(crate) fn within(wanted: usize, range: &RangeInclusive<usize>) -> usize {
    wanted.min(*range.end()).max(*range.start())
}
