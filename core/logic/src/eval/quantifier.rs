//! Quantifiers, over infinite types too.
//!
//! The body is evaluated with holes for the variables. Where it needs to know more of a hole, the
//! case is split and each part tried again. There is no witness if every case says so; there is
//! one if some case says so and is not empty.

use std::collections::VecDeque;

use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

use super::Evaluator;
use super::arithmetic::LARGEST_MODULUS;
use super::cases::{Case, Hole, Split, first_hole, level};
use super::runtime::{Answer, Doubt, Env, Live, State, Thunk};
use crate::linear::{Linear, System};
use crate::{Cardinality, Family, Type, TypeKind, Value, Var};

/// How often one quantifier may split a hole of an infinite type.
const SPLITS_PER_EFFORT: usize = 24;

/// How deeply quantifiers nest while speculating. Each level doubles the work that is in vain.
const DEEPEST_SPECULATION: usize = 8;

/// The property of the quantified values that a witness has.
pub(super) type Test<'t, 'a> = dyn FnMut(&mut Evaluator<'a>, &[Thunk]) -> Answer<bool> + 't;

/// How to look for a witness.
#[derive(Clone, Copy, PartialEq)]
enum Manner {
    /// Any will do, and the model's hints are tried.
    Any,
    /// It must be the first, so a doubt about an earlier case is a doubt about the whole.
    First,
}

/// The cases of one quantifier that remain to be examined.
struct Agenda {
    cases: VecDeque<Case>,
    splits_left: usize,
    doubt: Option<Doubt>,
}

impl<'a> Evaluator<'a> {
    /// Whether some values of `variables` pass `test`.
    pub(super) fn exists(
        &mut self,
        variables: &[Var],
        env: &Env,
        test: &mut Test<'_, 'a>,
    ) -> Answer<bool> {
        let variables: Vec<(&str, Type)> =
            variables.iter().map(|it| (&**it.name(), env.resolve(it.ty()))).collect();
        self.search(&variables, Manner::Any, test)
    }

    /// Whether some value of `ty` passes `test`.
    pub(super) fn exists_in(&mut self, ty: &Type, test: &mut Test<'_, 'a>) -> Answer<bool> {
        self.search(&[("", ty.clone())], Manner::Any, test)
    }

    /// The first value of `ty` that passes `test`, in an order that depends on the type alone.
    pub(super) fn first(&mut self, ty: &Type, test: &mut Test<'_, 'a>) -> Answer<Option<Value>> {
        let mut latest = None;
        let found = self.search(&[("", ty.clone())], Manner::First, &mut |this, values| {
            latest = Some(this.describe(&values[0])?);
            test(this, values)
        })?;
        Ok(latest.filter(|_| found))
    }

    fn search(
        &mut self,
        variables: &[(&str, Type)],
        manner: Manner,
        test: &mut Test<'_, 'a>,
    ) -> Answer<bool> {
        if self.is_speculating && self.cases.len() >= DEEPEST_SPECULATION {
            return Err(Doubt::Diverges);
        }
        let mut root = Case::new(self.cases.len());
        let holes: Vec<Hole> = variables.iter().map(|(_, ty)| root.new_hole(ty.clone())).collect();
        let values: Vec<Thunk> =
            holes.iter().map(|it| Thunk::new(State::Open(it.clone()))).collect();
        let splits_left = SPLITS_PER_EFFORT * self.effort;
        let hinted = self.all_hinted(variables, &holes, &root).filter(|_| manner == Manner::Any);
        let cases = hinted.into_iter().chain([root]).collect();
        let mut agenda = Agenda { cases, splits_left, doubt: None };
        while let Some(case) = agenda.cases.pop_front() {
            self.spend(1)?;
            let spare = case.spare;
            self.cases.push(case);
            let outer_calls = self.shared_in_cases.len();
            let answer = match self.examine(&values, test) {
                Err(Doubt::Needs(split)) if level(split.hole()) + 1 == self.cases.len() => {
                    let whole = holes.iter().position(|hole| hole.id == split.hole());
                    let hinted = whole.filter(|_| manner == Manner::Any);
                    let hinted = hinted.map(|at| (variables[at].0, &holes[at]));
                    self.divide(&split, hinted, &holes[0].ty, &mut agenda).map(|()| false)
                }
                answer => answer,
            };
            self.cases.pop();
            for call in self.shared_in_cases.split_off(outer_calls) {
                self.knots.extend(self.shared.remove(&call));
            }
            match answer {
                Ok(true) => return Ok(true),
                Ok(false) => {}
                Err(doubt) if doubt.is_fatal() || manner == Manner::First => return Err(doubt),
                Err(_) if spare => {}
                Err(doubt) => agenda.note(doubt),
            }
        }
        agenda.doubt.map_or(Ok(false), Err)
    }

    /// Whether the innermost case has a witness.
    fn examine(&mut self, values: &[Thunk], test: &mut Test<'_, 'a>) -> Answer<bool> {
        let here = self.cases.len() - 1;
        let own = self.cases[here].inequalities.clone();
        if own.is_refuted() {
            return Ok(false);
        }
        let provisos = self.cases[here].provisos.clone();
        match self.any(&provisos, |this, value| Ok(!this.is_admissible(value)?)) {
            Ok(true) => return Ok(false),
            Ok(false) => {}
            // Where no set at all is a witness, it does not matter which are finite.
            Err(doubt) if !doubt.is_fatal() && provisos.iter().all(|it| self.is_set(it)) => {
                return if test(self, values)? { Err(doubt) } else { Ok(false) };
            }
            Err(doubt) => return Err(doubt),
        }
        let has_witness = test(self, values)? && self.is_solvable(&own)?;
        match &self.cases[here].crowded {
            Some(opaque) if has_witness => Err(Doubt::TooMany(opaque.clone())),
            _ => Ok(has_witness),
        }
    }

    fn is_set(&self, value: &Live) -> bool {
        matches!(value, Live::Data(it) if self.theory.family(&it.ty) == Some(Family::FiniteSets))
    }

    /// Whether the innermost holes can meet `system`, whatever the outer ones are.
    fn is_solvable(&mut self, system: &System) -> Answer<bool> {
        let first = first_hole(self.cases.len() - 1);
        let stuck = match system.project(first) {
            Ok(conditions) if conditions.is_refuted() => return Ok(false),
            Ok(conditions) => {
                let fails = |this: &mut Self, it: &Linear| Ok(!this.is_at_least_zero(it)?);
                return Ok(!self.any(conditions.inequalities(), fails)?);
            }
            Err(stuck) => stuck,
        };
        let mut terms = stuck.inequalities().iter().flat_map(|it| &it.terms);
        let Some((outer, _)) = terms.clone().find(|(hole, _)| *hole < first) else {
            return match (stuck.solve(), terms.next()) {
                (None, Some((hole, _))) => Err(Split::Exactly(*hole).into()),
                _ => Ok(true),
            };
        };
        // `exists m. n = 2 * m` becomes exact once the outer `n` is split by its remainder.
        for inequality in stuck.inequalities() {
            let (outer, own): (Vec<_>, Vec<_>) =
                inequality.terms.iter().partition(|it| it.0 < first);
            let modulus = own.iter().fold(Zero::zero(), |gcd, (_, factor)| factor.gcd(&gcd));
            if let Some(small @ 2..=LARGEST_MODULUS) = modulus.to_u32()
                && let Some((hole, _)) = outer.iter().find(|it| !it.1.is_multiple_of(&modulus))
            {
                return Err(Split::Remainder(*hole, small).into());
            }
        }
        Err(Split::Exactly(*outer).into())
    }

    /// Puts the parts of the innermost case on the agenda: depth first where that must end, and
    /// otherwise breadth first, so that small witnesses are reached.
    fn divide(
        &mut self,
        split: &Split,
        variable: Option<(&str, &Hole)>,
        quantified: &Type,
        agenda: &mut Agenda,
    ) -> Answer<()> {
        let finite = |ty: &Type| matches!(self.cardinality(ty), Cardinality::Finite(_));
        let must_end = match split {
            Split::Shape(hole) => {
                self.theory.constructors(&hole.ty).len() == 1 && !self.theory.is_codata(&hole.ty)
                    || finite(&hole.ty)
            }
            Split::At(hole, _) => finite(super::domain(&hole.ty)?),
            _ => false,
        };
        if must_end {
            self.split(split)?.into_iter().rev().for_each(|case| agenda.cases.push_front(case));
        } else if let Some(left) = agenda.splits_left.checked_sub(1) {
            agenda.splits_left = left;
            agenda.cases.extend(self.split(split)?);
        } else {
            self.hit_limit = true;
            return Err(Doubt::TooMany(quantified.clone()));
        }
        if let Split::Shape(hole) = split
            && matches!(hole.ty.kind(), TypeKind::Rat)
        {
            agenda.note(Doubt::TooMany(hole.ty.clone()));
        }
        if let (Some((name, hole)), Split::Shape(_) | Split::At(..) | Split::Exactly(_)) =
            (variable, split)
        {
            self.hinted(name, hole)?.into_iter().rev().for_each(|it| agenda.cases.push_front(it));
        }
        Ok(())
    }

    /// A spare case in which all the integers have the first value that the model hints at for them.
    fn all_hinted(&self, variables: &[(&str, Type)], holes: &[Hole], root: &Case) -> Option<Case> {
        let hinted = std::iter::zip(variables, holes).filter_map(|((name, ty), hole)| {
            let mut hints = self.model.hints.iter();
            match &hints.find(|it| it.variable.as_deref() == Some(name) && it.ty == *ty)?.value {
                Value::Int(value) if ty.is_integral() => {
                    Some((hole.id, Linear::constant(value.clone())))
                }
                _ => None,
            }
        });
        let mut case = hinted.fold(None, |case: Option<Case>, (hole, value)| {
            Some(case.unwrap_or_else(|| root.clone()).solving(hole, value))
        })?;
        case.spare = true;
        Some(case)
    }

    /// Spare cases in which a variable has the values that the model hints at.
    fn hinted(&mut self, name: &str, hole: &Hole) -> Answer<Vec<Case>> {
        let quickly_split = hole.ty.is_bool() || self.theory.is_uninterpreted(&hole.ty);
        let mut cases = Vec::new();
        for hint in self.model.hints.iter().filter(|hint| !quickly_split && hint.ty == hole.ty) {
            if hint.variable.as_deref().map_or(hole.ty.is_integral(), |meant| meant != name) {
                continue;
            }
            let mut case = self.cases[level(hole.id)].clone();
            case.spare = true;
            match self.load(&hint.value, &hole.ty) {
                Ok(Live::Int(value)) => cases.push(case.solving(hole.id, (*value).clone())),
                Ok(value) => cases.push(case.filling(hole.id, value)),
                Err(stopped @ Doubt::Stopped(_)) => return Err(stopped),
                Err(_) => {}
            }
        }
        Ok(cases)
    }
}

impl Agenda {
    fn note(&mut self, new: Doubt) {
        self.doubt = Some(self.doubt.take().map_or(new.clone(), |old| old.or(new)));
    }
}
