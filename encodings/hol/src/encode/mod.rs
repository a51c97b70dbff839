//! Encodes a problem at one scope.
//!
//! Each type is cut to a finite [`carrier`], and each term becomes a [`value`] that may be unknown.
//! What is *surely* true in an instance is true in the whole, infinite model that it decodes to.
//! The one exception is switched by [`Encoder::strict`]: without it, quantifiers overlook the
//! values outside the scope.

mod arithmetic;
mod binary;
mod calls;
mod carrier;
mod data;
mod decode;
mod equality;
mod fixed_point;
mod functions;
mod graph;
mod merge;
mod minimality;
mod numbers;
mod quantifier;
mod sample;
mod sets;
mod symmetry;
mod tables;
mod terms;
mod truth;
mod unknowns;
mod value;

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::rc::Rc;

use cavil_logic::{Cardinalities, Scope, Term, Theory, Type, Var};
use cavil_relational::{
    Bounds, Error, Expr, Formula, Options, Overflow, Relation, Session, TupleSet,
};
use cavil_sat::Budget;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::plan::{Plan, Sizes, within};
use carrier::{Carrier, Content};
pub(crate) use decode::Defaults;
use terms::{Env, Stance};
pub(crate) use truth::Truth;
use value::{Atom, Form, Node, Val};

type Encoded<T> = Result<T, Error>;

/// Encoding one subterm costs about this many of the budget's units.
const WORK_PER_TERM: u64 = 40;

pub(crate) struct Encoder<'a> {
    plan: &'a Plan<'a>,
    theory: &'a Theory,
    sizes: &'a Sizes,
    budget: &'a Budget,
    universe: usize,
    /// The relations with their upper bounds.
    relations: Vec<(Relation, TupleSet)>,
    /// What makes the carriers and the tables of definitions what they claim to be. These can
    /// always be met; only the unknowns can fail to have a value.
    constraints: Vec<Formula>,
    /// Whether quantifiers take account of the values outside the scope.
    pub strict: Formula,
    /// Whether no variable could be replaced by a part of itself, with the goal still surely true.
    pub is_minimal: Formula,
    pub reliance: Reliance,
    /// The fewest steps to which a predicate is unrolled, if one is.
    unrolling: Option<usize>,
    carriers: IndexMap<Type, Rc<Carrier>, FxBuildHasher>,
    contents: FxHashMap<Type, Rc<Content>>,
    cardinalities: Cardinalities,
    /// The samples whose numbering is decided: by the derivations of a predicate, or else by content.
    numberings: FxHashMap<Type, Option<Rc<tables::Signature>>>,
    unknowns: unknowns::Unknowns,
    tables: tables::Tables,
    chores: VecDeque<Chore>,
    memo: Memo,
}

/// What of the scope the encoding depends on.
#[derive(Clone, Debug)]
pub(crate) struct Reliance {
    /// By position in the plan.
    pub sorts: Vec<bool>,
    /// The highest level at which it would be the same.
    pub last_level: usize,
    /// Whether some unknown ranges over less than its whole type.
    pub is_cut: bool,
}

/// Constraints still to be made. They are put off because they may be recursive.
enum Chore {
    Sample(Type),
    Define(Rc<tables::Signature>),
}

#[derive(Default)]
struct Memo {
    nodes: FxHashMap<Form, Node>,
    atoms: FxHashMap<(Val, Type), Atom>,
    merges: FxHashMap<(merge::Cases, Type, bool), Val>,
    equations: FxHashMap<(Val, Val, Type), Truth>,
    calls: FxHashMap<(Val, Vec<Val>, Option<Stance>), Val>,
    operations: FxHashMap<arithmetic::Operation, Expr>,
    free_variables: FxHashMap<Term, Rc<[Var]>>,
}

impl<'a> Encoder<'a> {
    pub fn new(plan: &'a Plan<'a>, sizes: &'a Sizes, budget: &'a Budget) -> Self {
        let mut encoder = Self {
            plan,
            theory: plan.theory,
            sizes,
            budget,
            universe: carrier::TRUE + 1,
            relations: Vec::new(),
            constraints: Vec::new(),
            strict: Formula::constant(true),
            is_minimal: Formula::constant(true),
            reliance: Reliance {
                sorts: vec![false; plan.sorts.len()],
                last_level: usize::MAX,
                is_cut: false,
            },
            unrolling: None,
            carriers: IndexMap::default(),
            contents: FxHashMap::default(),
            cardinalities: Cardinalities::default(),
            numberings: FxHashMap::default(),
            unknowns: Default::default(),
            tables: Default::default(),
            chores: VecDeque::new(),
            memo: Memo::default(),
        };
        encoder.strict = encoder.switch("strict");
        encoder
    }

    /// Encodes formulas that are to be true, in which `variables` are for the solver to choose.
    pub fn goal(&mut self, variables: &[Var], formulas: &[Term]) -> Encoded<Vec<Truth>> {
        let values = variables.iter().map(|it| self.fresh(it.name(), it.ty()));
        self.unknowns.variables = values.collect::<Encoded<_>>()?;
        let env = Env::default().with(variables, &self.opened(variables)?);
        let truths = formulas.iter().map(|it| self.truth(it, &env, Some(&Stance::positive())));
        let truths = truths.collect::<Encoded<_>>()?;
        self.is_minimal = self.no_part_would_do(variables, formulas)?;
        while let Some(chore) = self.chores.pop_front() {
            match chore {
                Chore::Sample(ty) => self.constrain_sample(&ty)?,
                Chore::Define(signature) => self.define(&signature)?,
            }
        }
        self.break_element_symmetry()?;
        Ok(truths)
    }

    /// A session that has the bounds and the constraints, but not the goal.
    pub fn session(&self) -> Encoded<Session> {
        let mut bounds = Bounds::new(self.universe);
        for (relation, upper) in &self.relations {
            bounds.bound_above(relation, upper.clone())?;
        }
        let mut options = Options::default();
        options.solver = self.plan.settings.solver.clone();
        // The encoding knows how wide each integer can be, and guards its divisions.
        options.overflow = Overflow::Wrap;
        let mut session = Session::new(bounds, options)?;
        self.constraints.iter().try_for_each(|constraint| session.assert(constraint))?;
        Ok(session)
    }

    /// The scope as users see it: the uninterpreted types, then the others that were cut.
    pub fn scope(&self) -> Scope {
        let sorts = std::iter::zip(&self.plan.sorts, &self.sizes.sorts)
            .map(|(sort, size)| (&sort.ty, *size));
        let cut = self.carriers.iter().filter(|(_, it)| !it.is_complete() && it.size > 0);
        let types = sorts.chain(cut.map(|(ty, carrier)| (ty, carrier.size)));
        let sizes = types.map(|(ty, size)| (self.theory.show_type(ty), size));
        let bits = self.sizes.binary.then(|| ("bits".into(), self.bit_width()));
        let steps = self.unrolling.map(|steps| ("iter".into(), steps));
        Scope(sizes.chain(bits).chain(steps).collect())
    }

    fn relation(&mut self, name: &str, upper: TupleSet) -> Relation {
        let relation = Relation::new(name, upper.arity());
        self.relations.push((relation.clone(), upper));
        relation
    }

    /// A formula whose value the solver chooses.
    fn switch(&mut self, name: &str) -> Formula {
        self.relation(name, TupleSet::atoms([carrier::TRUE])).some()
    }

    fn level(&mut self) -> usize {
        self.level_within(&(1..=usize::MAX))
    }

    /// The size in `range` that goes with the level.
    fn level_within(&mut self, range: &RangeInclusive<usize>) -> usize {
        let size = within(self.sizes.level, range);
        if size < *range.end() {
            self.reliance.last_level = self.reliance.last_level.min(size);
        }
        size
    }

    fn node(&mut self, form: Form) -> Val {
        Val::Node(
            self.memo.nodes.entry(form).or_insert_with_key(|form| Node::new(form.clone())).clone(),
        )
    }
}

/// `expr` where `guard` holds, and nothing elsewhere.
fn only_if(guard: &Formula, expr: &Expr) -> Expr {
    Expr::if_else(guard, expr, &Expr::none(expr.arity()))
}

fn union(arity: usize, exprs: impl IntoIterator<Item = Expr>) -> Expr {
    exprs.into_iter().fold(Expr::none(arity), |all, expr| all.union(&expr))
}

fn meets(a: &Expr, b: &Expr) -> Formula {
    a.intersection(b).some()
}
