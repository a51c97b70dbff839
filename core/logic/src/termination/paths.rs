//! What is known of sizes and integers on one way through a term, and the state of a proof.

use cavil_sat::Budget;
use rustc_hash::FxHashMap;

use super::lemmas::Lemma;
use crate::linear::{Linear, System, Unknown};
use crate::{Flavour, GroupId, Substitution, SymbolId, Theory, Type, TypeKind, Var};

const FUEL: u64 = 200_000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum GaveUp {
    Stopped,
    TooHard,
}

pub(super) type Attempt<T> = Result<T, GaveUp>;

/// A value of which little may be known.
#[derive(Clone)]
pub(super) struct Sketch {
    /// Values with one id are equal. A function's parameters have their positions as ids.
    pub id: Unknown,
    /// An integer itself; of anything else, its number of datatype constructors.
    pub amount: Linear,
}

/// What holds on one way through a term.
#[derive(Clone, Default)]
pub(super) struct Path {
    pub facts: System,
    pub shapes: Vec<(Unknown, SymbolId, Vec<Sketch>)>,
    /// Pairs of a part and the datatype value or function that it was taken from.
    pub parts: Vec<(Unknown, Unknown)>,
}

#[derive(Clone, Default)]
pub(super) struct Env {
    pub values: Vec<(Var, Sketch)>,
    pub types: Substitution,
}

pub(super) struct Analysis<'a> {
    pub theory: &'a Theory,
    pub budget: &'a Budget,
    /// Whether to reason about amounts, which is slower than looking for parts.
    pub thorough: bool,
    /// The group being proved, of which nothing may be assumed.
    pub group: GroupId,
    fuel: u64,
    next_id: Unknown,
    pub lemmas: FxHashMap<(SymbolId, Lemma), bool>,
}

impl Path {
    /// Whether `part` lies strictly inside the datatype value `whole`.
    pub fn is_inside(&self, part: Unknown, whole: Unknown) -> bool {
        let (mut found, mut next) = (vec![whole], 0);
        while let Some(&outer) = found.get(next) {
            next += 1;
            for &(inner, _) in self.parts.iter().filter(|it| it.1 == outer) {
                if inner == part {
                    return true;
                } else if !found.contains(&inner) {
                    found.push(inner);
                }
            }
        }
        false
    }

    pub fn shape(&self, value: &Sketch) -> Option<(SymbolId, &[Sketch])> {
        self.shapes.iter().find(|it| it.0 == value.id).map(|it| (it.1, &it.2[..]))
    }

    pub fn requiring(mut self, at_least_zero: &Linear) -> Self {
        self.facts.require(at_least_zero);
        self
    }
}

impl Env {
    pub fn with(&self, variables: &[Var], values: &[Sketch]) -> Self {
        let mut env = self.clone();
        env.values.extend(std::iter::zip(variables.iter().cloned(), values.iter().cloned()));
        env
    }

    pub fn resolve(&self, ty: &Type) -> Type {
        ty.substitute(&self.types)
    }
}

impl<'a> Analysis<'a> {
    pub fn new(theory: &'a Theory, group: GroupId, budget: &'a Budget, thorough: bool) -> Self {
        Self {
            theory,
            group,
            budget,
            thorough,
            fuel: FUEL,
            next_id: 1 << 32,
            lemmas: FxHashMap::default(),
        }
    }

    pub fn spend(&mut self, steps: u64) -> Attempt<()> {
        self.budget.spend(steps * 10).map_err(|_| GaveUp::Stopped)?;
        self.fuel = self.fuel.checked_sub(steps).ok_or(GaveUp::TooHard)?;
        Ok(())
    }

    pub fn is_data(&self, ty: &Type) -> bool {
        self.theory.declaration(ty).is_some_and(|it| matches!(it.flavour, Flavour::Data))
    }

    pub fn with_amount(&mut self, amount: Linear) -> Sketch {
        self.next_id += 1;
        Sketch { id: self.next_id, amount }
    }

    fn named(&self, id: Unknown, ty: &Type, path: &mut Path) -> Sketch {
        let amount = Linear::unknown(id);
        if (self.thorough || ty.is_integral()) && !matches!(ty.kind(), TypeKind::Int) {
            path.facts.require(&amount.offset(-i32::from(self.is_data(ty))));
        }
        Sketch { id, amount }
    }

    /// Any value of the type.
    pub fn arbitrary(&mut self, ty: &Type, path: &mut Path) -> Sketch {
        self.next_id += 1;
        self.named(self.next_id, ty, path)
    }

    /// The start of a definition's body.
    pub fn enter(&self, parameters: &[Var]) -> (Path, Env) {
        let mut path = Path::default();
        let values =
            std::iter::zip(0.., parameters).map(|(id, it)| self.named(id, it.ty(), &mut path));
        let values: Vec<Sketch> = values.collect();
        (path, Env::default().with(parameters, &values))
    }
}
