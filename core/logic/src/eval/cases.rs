//! Holes, which stand for quantified values, and the cases that tell their values apart.
//!
//! A case describes a set of values for the holes of one quantifier. An answer obtained in a case
//! holds for all of them. Every [`Split`] divides a case into cases that together cover it.

use std::rc::Rc;

use num_bigint::BigInt;
use num_traits::{One, Zero};

use super::polymorphism::has_opaque_part;
use super::runtime::{Answer, Code, Doubt, Live, State, Thunk};
use super::{Evaluator, domain, ill_typed, range};
use crate::linear::{Linear, System, Unknown};
use crate::{Cardinality, Family, Type, TypeKind, Value};

/// The rationals that are tried. They are not all, which the quantifier is told.
const RATIONALS: [(i32, i32); 13] = [
    (0, 1),
    (1, 1),
    (-1, 1),
    (1, 2),
    (-1, 2),
    (2, 1),
    (-2, 1),
    (1, 3),
    (-1, 3),
    (3, 2),
    (2, 3),
    (3, 1),
    (1, 4),
];

/// A quantified value, or a part of one. Holes of inner quantifiers have greater ids.
#[derive(Clone)]
pub(super) struct Hole {
    pub id: Unknown,
    pub ty: Type,
}

/// The nesting level of the quantifier that a hole belongs to.
pub(super) fn level(hole: Unknown) -> usize {
    (hole >> 32) as usize
}

/// The least id of a hole at this nesting level.
pub(super) fn first_hole(level: usize) -> Unknown {
    (level as Unknown) << 32
}

/// What a hole of an infinite type is compared with.
#[derive(Clone)]
pub(super) enum Other {
    /// A hole with a smaller id.
    Hole(Hole),
    Value(Value),
}

/// A question that the current case leaves open.
pub(super) enum Split {
    /// Which constructor, element or truth value is it?
    Shape(Hole),
    /// What is this function's result here?
    At(Hole, Value),
    /// Are these equal?
    Same(Hole, Other),
    /// Is this at least 0?
    Sign(Linear),
    /// Is this 0?
    Zero(Linear),
    /// What is this integer's remainder?
    Remainder(Unknown, u32),
    /// What is the quotient by this positive number, rounded down?
    Quotient(Linear, BigInt),
    /// Which integer is it?
    Exactly(Unknown),
}

#[derive(Clone, Default)]
pub(super) struct Case {
    next_hole: Unknown,
    filled: Vec<(Unknown, Thunk)>,
    solved: Vec<(Unknown, Linear)>,
    /// Dividends and divisors, each with the hole that was made for their quotient.
    quotients: Vec<(Linear, BigInt, Linear)>,
    /// Disequalities of holes of infinite types. Those on holes still open can all be met.
    apart: Vec<(Unknown, Other)>,
    pub inequalities: System,
    /// Values of subset and quotient types, which exist only if their field is admissible.
    pub provisos: Vec<Live>,
    /// Whether the other cases cover this one, so that a doubt here does not matter.
    pub spare: bool,
    /// An opaque type that may have too few values to meet the disequalities.
    pub crowded: Option<Type>,
}

impl Split {
    /// The hole that it asks about, or the innermost of several.
    pub fn hole(&self) -> Unknown {
        match self {
            Self::Shape(hole) | Self::At(hole, _) | Self::Same(hole, _) => hole.id,
            Self::Sign(it) | Self::Zero(it) | Self::Quotient(it, _) => {
                it.greatest_unknown().unwrap_or(0)
            }
            Self::Remainder(hole, _) | Self::Exactly(hole) => *hole,
        }
    }

    /// Inner quantifiers go first, and counting through the integers is the last resort.
    pub fn urgency(&self) -> (usize, bool) {
        (level(self.hole()), !matches!(self, Self::Exactly(_)))
    }
}

impl From<Split> for Doubt {
    fn from(split: Split) -> Self {
        Self::Needs(Rc::new(split))
    }
}

impl Case {
    pub fn new(level: usize) -> Self {
        Self { next_hole: first_hole(level), ..Self::default() }
    }

    pub fn new_hole(&mut self, ty: Type) -> Hole {
        let id = self.next_hole;
        self.next_hole += 1;
        if matches!(ty.kind(), TypeKind::Nat) {
            self.inequalities.require(&Linear::unknown(id));
        }
        Hole { id, ty }
    }

    fn open(&mut self, ty: &Type) -> Thunk {
        Thunk::new(State::Open(self.new_hole(ty.clone())))
    }

    pub fn filling(mut self, hole: Unknown, value: impl Into<Thunk>) -> Self {
        self.filled.push((hole, value.into()));
        self
    }

    pub fn solving(mut self, hole: Unknown, value: Linear) -> Self {
        self.inequalities = self.inequalities.substitute(hole, &value);
        self.solved.iter_mut().for_each(|(_, old)| *old = old.substitute(hole, &value));
        for (dividend, _, quotient) in &mut self.quotients {
            (*dividend, *quotient) =
                (dividend.substitute(hole, &value), quotient.substitute(hole, &value));
        }
        self.solved.push((hole, value));
        self
    }

    fn requiring(mut self, at_least_zero: &Linear) -> Self {
        self.inequalities.require(at_least_zero);
        self
    }

    /// The case in which `0 <= value < bound`.
    fn below(self, value: &Linear, bound: &BigInt) -> Self {
        self.requiring(value).requiring(&Linear::constant(bound - 1).minus(value))
    }

    /// The cases in which `difference` is 0, positive and negative.
    fn by_sign(&self, difference: &Linear) -> Vec<Self> {
        let reduced = difference.divided(&difference.content());
        let unit = reduced.terms.iter().rev().find(|(hole, coefficient)| {
            level(*hole) == level(self.next_hole) && coefficient.magnitude().is_one()
        });
        let mut zero = self.clone();
        zero.inequalities.require_zero(difference);
        if let Some((hole, sign)) = unit {
            zero = zero.solving(*hole, Linear::unknown(*hole).minus(&reduced.times(sign)));
        }
        let positive = self.clone().requiring(&difference.offset(-1));
        vec![zero, positive, self.clone().requiring(&difference.complement())]
    }
}

impl Evaluator<'_> {
    /// The value of a hole in the current case.
    pub(super) fn look_up(&mut self, hole: &Hole) -> Answer<Live> {
        let case = &self.cases[level(hole.id)];
        if hole.ty.is_integral() {
            let solved = case.solved.iter().find(|(id, _)| *id == hole.id);
            let value = solved.map_or_else(|| Linear::unknown(hole.id), |(_, it)| it.clone());
            return Ok(Live::Int(Rc::new(value)));
        }
        match case.filled.iter().find(|(id, _)| *id == hole.id).cloned() {
            Some((_, value)) => self.descend(|this| this.force(&value)),
            None => Ok(Live::Hole(hole.clone())),
        }
    }

    /// What stands in the way of using `value`, whose outermost layer is not the one expected.
    pub(super) fn needs_shape(value: &Live) -> Doubt {
        match value {
            Live::Hole(hole) => Split::Shape(hole.clone()).into(),
            _ => ill_typed(),
        }
    }

    /// Whether a hole of an infinite type equals `other`, which the case can only say it does not.
    pub(super) fn is_same(&self, hole: &Hole, other: Other) -> Answer<bool> {
        let known = self.cases[level(hole.id)].apart.iter().any(|(id, apart)| {
            *id == hole.id
                && match (apart, &other) {
                    (Other::Hole(a), Other::Hole(b)) => a.id == b.id,
                    (Other::Value(a), Other::Value(b)) => a == b,
                    _ => false,
                }
        });
        if known { Ok(false) } else { Err(Split::Same(hole.clone(), other).into()) }
    }

    /// The quotient by a positive number, rounded down, if the case has a hole for it.
    pub(super) fn quotient(&self, dividend: &Linear, divisor: BigInt) -> Answer<Linear> {
        let case = &self.cases[level(dividend.greatest_unknown().unwrap_or(0))];
        let known = case.quotients.iter().find(|it| it.0 == *dividend && it.1 == divisor);
        known
            .map(|it| it.2.clone())
            .ok_or_else(|| Split::Quotient(dividend.clone(), divisor).into())
    }

    /// What the cases up to this level say of the integer holes.
    pub(super) fn inequalities(&mut self, level: usize) -> Answer<System> {
        let mut system = System::default();
        self.cases[..=level].iter().for_each(|case| system.include(&case.inequalities));
        self.spend(10 * system.inequalities().len().pow(2) as u64)?;
        Ok(system)
    }

    pub(super) fn cardinality(&self, ty: &Type) -> Cardinality {
        if self.guesses.is_some() && has_opaque_part(ty) {
            return Cardinality::Unknown;
        }
        self.cardinalities[0].borrow_mut().of(self.theory, ty, &|ty| self.model.size_of(ty))
    }

    pub(super) fn cardinality_with_families(&self, ty: &Type) -> Cardinality {
        if self.guesses.is_some() && has_opaque_part(ty) {
            return Cardinality::Unknown;
        }
        self.cardinalities[1].borrow_mut().of(self.theory, ty, &|ty| self.model.size_of(ty))
    }

    /// Divides the innermost case. The cases cover it, except where the hole is a rational.
    pub(super) fn split(&mut self, split: &Split) -> Answer<Vec<Case>> {
        let mut case = self.cases[level(split.hole())].clone();
        Ok(match split {
            Split::Shape(hole) => self.shapes(hole, &case)?,
            Split::At(hole, argument) => {
                let argument = self.load(argument, domain(&hole.ty)?)?.into();
                let (result, elsewhere) = (case.open(range(&hole.ty)?), case.open(&hole.ty));
                let code = Code::Update { argument, result, elsewhere };
                vec![case.filling(hole.id, Live::function(hole.ty.clone(), code))]
            }
            Split::Same(hole, other) => {
                let value = match other {
                    Other::Hole(other) => Thunk::new(State::Open(other.clone())),
                    Other::Value(value) => self.load(value, &hole.ty)?.into(),
                };
                let same = case.clone().filling(hole.id, value);
                case.apart.push((hole.id, other.clone()));
                case.crowded = case.crowded.or(self.is_opaque(&hole.ty).then(|| hole.ty.clone()));
                vec![same, case]
            }
            Split::Sign(it) => vec![case.clone().requiring(&it.complement()), case.requiring(it)],
            Split::Zero(difference) => case.by_sign(difference),
            Split::Remainder(hole, modulus) => {
                let multiple =
                    Linear::unknown(case.new_hole(Type::int()).id).times(&(*modulus).into());
                let remainders = (0..*modulus).map(|it| multiple.plus(&Linear::constant(it)));
                remainders.map(|value| case.clone().solving(*hole, value)).collect()
            }
            Split::Quotient(dividend, divisor) => {
                let quotient = Linear::unknown(case.new_hole(Type::int()).id);
                let remainder = dividend.minus(&quotient.times(divisor));
                case.quotients.push((dividend.clone(), divisor.clone(), quotient));
                vec![case.below(&remainder, divisor)]
            }
            Split::Exactly(hole) => {
                let solution = self.inequalities(level(*hole))?.solve().unwrap_or_default();
                let guess = solution.into_iter().find(|(id, _)| id == hole);
                let guess = guess.map_or_else(BigInt::zero, |(_, value)| value);
                case.by_sign(&Linear::unknown(*hole).minus(&Linear::constant(guess)))
            }
        })
    }

    fn shapes(&mut self, hole: &Hole, case: &Case) -> Answer<Vec<Case>> {
        let ty = &hole.ty;
        let with = |value: Live| case.clone().filling(hole.id, value);
        Ok(match ty.kind() {
            TypeKind::Bool => [false, true].map(Live::Bool).map(with).into(),
            TypeKind::Rat => {
                let values = RATIONALS.map(|(top, bottom)| (top.into(), bottom.into()).into());
                values.map(|value| with(Live::Rat(Rc::new(value)))).into()
            }
            _ if self.is_opaque(ty) => return Err(Doubt::TooMany(ty.clone())),
            _ if self.theory.is_uninterpreted(ty) => {
                self.spend(self.model.size_of(ty) as u64)?;
                (0..self.model.size_of(ty)).map(Live::Element).map(with).collect()
            }
            TypeKind::Named(id, _) => {
                if let Some(Family::Words(width)) = self.theory[*id].family {
                    let mut case = case.clone();
                    let number = case.new_hole(Type::int());
                    let case = case.below(&Linear::unknown(number.id), &(BigInt::one() << width));
                    let fields = vec![Thunk::new(State::Open(number))];
                    let word = Live::data(self.theory[*id].constructors[0], ty.clone(), fields);
                    return Ok(vec![case.filling(hole.id, word)]);
                }
                let build = |&constructor| {
                    let mut case = case.clone();
                    let fields = self.theory.fields(constructor, ty);
                    let fields = fields.iter().map(|field| case.open(field)).collect();
                    let value = Live::data(constructor, ty.clone(), fields);
                    case.provisos.extend(self.theory.is_restricted(ty).then(|| value.clone()));
                    case.filling(hole.id, value)
                };
                self.theory.constructors(ty).iter().map(build).collect()
            }
            _ => return Err(ill_typed()),
        })
    }
}
