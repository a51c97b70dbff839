//! The operations that look at a set as a whole: choice, sums and finiteness.

use std::rc::Rc;

use cavil_logic::{Cardinality, Op, Type};
use cavil_relational::{Expr, Formula, IntExpr, TupleSet, Variable};
use num_rational::BigRational;
use num_traits::Zero;

use super::value::Bits;
use super::{Atom, Encoded, Encoder, Truth, Val, only_if};

impl Encoder<'_> {
    fn is_member(&mut self, set: &Val, value: &Val, element: &Type) -> Encoded<Truth> {
        Ok(self.apply(set, &Type::set(element.clone()), std::slice::from_ref(value), None)?.truth())
    }

    /// For `some` the solver may prefer any member, and `the` has only one. Other cases stay unknown.
    pub(super) fn choose(&mut self, set: &Val, preferred: &Val, ty: &Type) -> Encoded<Val> {
        let is_empty = self.for_all(ty, None, &mut |this, value, _| {
            Ok(this.is_member(set, value, ty)?.signed(false))
        })?;
        let is_taken = self.is_member(set, preferred, ty)?.yes.or(&is_empty.yes);
        let only =
            self.only_member(set, ty)?.map(|(has_one, it)| (has_one.and(&is_taken.not()), it));
        self.merge([(is_taken, preferred.clone())].into_iter().chain(only).collect(), ty, false)
    }

    /// That a set surely has just one member, and which. Its type must have an atom for each value.
    fn only_member(&mut self, set: &Val, ty: &Type) -> Encoded<Option<(Formula, Val)>> {
        if ty.as_function().is_some() || self.as_product(ty).is_some() {
            return Ok(None);
        }
        let (carrier, variable) = (self.carrier(ty)?, Variable::new("x"));
        if !carrier.is_complete() {
            return Ok(None);
        }
        let value = self.load(Atom::bound(&variable, true), ty);
        let is_member = self.is_member(set, &value, ty)?;
        let [sure, possible] = [is_member.yes, is_member.no.not()]
            .map(|it| Expr::comprehension([variable.one_of(&carrier.used)], &it));
        let has_one = sure.one().and(&possible.is_in(&sure));
        let member = self.load(Atom::computed(only_if(&has_one, &sure)), ty);
        Ok(Some((has_one, member)))
    }

    /// Whether all the values outside the scope are members (yes), or none is (no).
    fn has_the_rest(&mut self, set: &Val, element: &Type) -> Encoded<Truth> {
        let (carrier, variable) = (self.carrier(element)?, Variable::new("x"));
        if carrier.is_complete() {
            return Ok(Truth::constant(false));
        }
        let value = Val::Atom(Atom::bound(&variable, false));
        let is_member = self.is_member(set, &value, element)?;
        let vague = variable.one_of(&Expr::constant(TupleSet::range(carrier.vague.clone())));
        let [yes, no] =
            [is_member.yes, is_member.no].map(|side| Formula::forall([vague.clone()], &side));
        Ok(Truth { no: no.or(&self.strict.not().and(&yes.not())), yes })
    }

    /// `ty` is the type of the set.
    pub(super) fn is_finite(&mut self, set: &Val, ty: &Type) -> Encoded<Truth> {
        let Some((element, _)) = ty.as_function() else { return Ok(Truth::unknown()) };
        let cardinality = self.cardinality(element);
        if matches!(cardinality, Cardinality::Finite(_)) {
            return Ok(Truth::constant(true));
        }
        let rest = self.has_the_rest(set, element)?;
        Ok(Truth {
            yes: rest.no,
            no: rest.yes.and(&Formula::constant(cardinality == Cardinality::Infinite)),
        })
    }

    /// `ty` is the type of the summand.
    pub(super) fn sum(&mut self, summand: &Val, set: &Val, ty: &Type) -> Encoded<Val> {
        let Some((element, number)) = ty.as_function() else { return Ok(Val::Unknown) };
        let (carrier, zero) = (self.carrier(element)?, Val::Number(Rc::new(BigRational::zero())));
        let nothing =
            if number.is_integral() { Val::Bits(Bits::constant(&0.into())) } else { zero.clone() };
        let mut terms = Vec::new();
        for atom in carrier.exact.clone() {
            let is_used = if carrier.is_sampled {
                Expr::atom(atom).is_in(&carrier.used)
            } else {
                Formula::constant(true)
            };
            let value = self.load(Atom::constant(atom, true), element);
            let counts = Truth::all([Truth::of(is_used), self.is_member(set, &value, element)?]);
            let term = self.apply(summand, ty, &[value], None)?;
            terms.push(self.merge(
                vec![(counts.yes, term), (counts.no, nothing.clone())],
                number,
                false,
            )?);
        }
        let total = if number.is_integral() {
            self.add_in_binary(&terms, number)?
        } else {
            terms.iter().try_fold(zero.clone(), |total, term| {
                self.calculate(Op::Add, &total, term, number)
            })?
        };
        let (rest, is_finite) =
            (self.has_the_rest(set, element)?, self.is_finite(set, &Type::set(element.clone()))?);
        self.merge(vec![(rest.no, total), (is_finite.no, zero)], number, false)
    }

    /// Adds by halves, which keeps the result narrow.
    fn add_in_binary(&mut self, terms: &[Val], ty: &Type) -> Encoded<Val> {
        match terms {
            [] => Ok(Val::Bits(Bits {
                value: IntExpr::constant(0),
                known: Formula::constant(true),
                width: 0,
            })),
            [only] => Ok(only.clone()),
            _ => {
                let (left, right) = terms.split_at(terms.len() / 2);
                let (left, right) = (self.add_in_binary(left, ty)?, self.add_in_binary(right, ty)?);
                self.calculate_in_binary(Op::Add, &left, &right, ty)
            }
        }
    }
}
