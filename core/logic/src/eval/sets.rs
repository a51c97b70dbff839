//! The operations that look at a set as a whole: choice, sums and finiteness.

use indexmap::IndexSet;
use num_bigint::BigInt;

use super::runtime::{Answer, Code, Doubt, Env, Live, State, Thunk};
use super::{Evaluator, arithmetic, domain, range};
use crate::{Cardinality, Instance, Meaning, Op, Term, Type, Value};

const CLASSES_PER_EFFORT: usize = 8;

impl Evaluator<'_> {
    /// An unspecified value that is only preferred may not be taken, so what is chosen is noted for
    /// it. One that is not a function of the set says nothing about this choice, and is left out.
    pub(super) fn eval_choice(&mut self, set: &Thunk, preferred: &Term, env: &Env) -> Answer<Live> {
        let ty = env.resolve(preferred.ty());
        let is_open =
            |it: &Instance| matches!(self.theory[it.symbol].meaning, Meaning::Unspecified);
        let Some((open, arguments)) = preferred.as_call().filter(|it| is_open(it.0)) else {
            return self.choose(set, &env.delay(preferred), &ty);
        };
        let open = Instance { symbol: open.symbol, types: env.types.apply(&open.types) };
        let arguments = Vec::from_iter(arguments.iter().map(|it| env.delay(it)));
        let preferred = self.speculating(false, |this| {
            this.constant(&open).and_then(|function| this.apply_all(function, &arguments))
        });
        let chosen = self.choose(set, &Thunk::new(State::Done(preferred)), &ty)?;
        if !arguments.is_empty() {
            self.note_choice(open, &arguments, &chosen);
        }
        Ok(chosen)
    }

    /// See [`Op::Choose`].
    fn choose(&mut self, set: &Thunk, preferred: &Thunk, ty: &Type) -> Answer<Live> {
        if self.holds(set, std::slice::from_ref(preferred))?
            || !self.exists_in(ty, &mut |this, value| this.holds(set, value))?
        {
            return self.force(preferred);
        }
        // An only member is the first in any order, however far out it lies.
        let first = match self.list_members(set, ty) {
            Ok(members) if members.len() == 1 => members.into_iter().next(),
            _ => self.first(ty, &mut |this, value| this.holds(set, value))?,
        };
        self.load(&first.ok_or_else(|| Doubt::TooMany(ty.clone()))?, ty)
    }

    /// See [`Op::Sum`]. `ty` is the type of `summand`.
    pub(super) fn sum(&mut self, summand: &Thunk, members: &[Value], ty: &Type) -> Answer<Live> {
        let (element, number) = (domain(ty)?, range(ty)?);
        let mut total = arithmetic::number(&BigInt::ZERO, number);
        for member in members {
            let (summand, member) = (self.force(summand)?, self.load(member, element)?);
            let term = self.apply(summand, &member.into())?;
            total = self.calculate(Op::Add, total, term, number)?;
        }
        Ok(total)
    }

    /// Each member once, if the set is written as a list of constants of an uninterpreted type.
    pub(super) fn listed_elements(&mut self, set: &Term, env: &Env) -> Answer<Option<Vec<Value>>> {
        let Some(constants) = set.as_listed_set() else { return Ok(None) };
        let mut members = IndexSet::new();
        for constant in &constants {
            match self.eval(constant, env) {
                Ok(Live::Element(element)) => _ = members.insert(element),
                Err(fatal) if fatal.is_fatal() => return Err(fatal),
                _ => return Ok(None),
            }
        }
        Ok(Some(members.into_iter().map(Value::Element).collect()))
    }

    /// See [`Op::Finite`]. `ty` is the type of `set`.
    pub(super) fn is_finite(&mut self, set: &Thunk, ty: &Type) -> Answer<bool> {
        let element = domain(ty)?;
        if matches!(self.cardinality_with_families(element), Cardinality::Finite(_)) {
            return Ok(true);
        }
        let mut rest = set.clone();
        loop {
            let Live::Function(function) = self.force(&rest)? else {
                // No finite number of splits tells that of a hole, unless the type is a small subset.
                if self.cardinality_with_families(element) == Cardinality::Unknown {
                    break;
                }
                return Err(Doubt::TooMany(ty.clone()));
            };
            match &function.code {
                Code::Table { default, .. } if !Self::as_bool(self.force(default)?)? => {
                    return Ok(true);
                }
                Code::Update { elsewhere, .. } => rest = elsewhere.clone(),
                _ => break,
            }
        }
        Ok(self.members(set, ty)?.is_some())
    }

    /// Each member once, or `None` if there are infinitely many. The members have the domain of
    /// the function type `ty`.
    pub(super) fn members(&mut self, set: &Thunk, ty: &Type) -> Answer<Option<Vec<Value>>> {
        let element = domain(ty)?;
        match self.list_members(set, element) {
            Ok(members) => Ok(Some(members)),
            Err(Doubt::TooMany(_)) if self.is_surely_infinite(set, element)? => Ok(None),
            Err(doubt) => Err(doubt),
        }
    }

    pub(super) fn list_members(&mut self, set: &Thunk, element: &Type) -> Answer<Vec<Value>> {
        match self.theory.quotient_relation(element) {
            Some(_) => self.list_classes(set, element),
            None => self.list(element, &mut |this, value| this.holds(set, value)),
        }
    }

    /// A class may have endlessly many descriptions, so each search is for one that is not yet found.
    fn list_classes(&mut self, set: &Thunk, quotient: &Type) -> Answer<Vec<Value>> {
        let (mut found, mut loaded) = (Vec::new(), Vec::new());
        while found.len() < CLASSES_PER_EFFORT * self.effort {
            let mut latest = None;
            let is_more = self.exists_in(quotient, &mut |this, value| {
                let is_new = this.holds(set, value)?
                    && !this.any(&loaded, |this, earlier| this.equal(&value[0], earlier))?;
                latest = if is_new { Some(this.describe(&value[0])?) } else { None };
                Ok(is_new)
            })?;
            let Some(class) = latest.filter(|_| is_more) else { return Ok(found) };
            loaded.push(Thunk::from(self.load(&class, quotient)?));
            found.push(class);
        }
        self.hit_limit = true;
        Err(Doubt::TooMany(quotient.clone()))
    }

    /// The values of `ty` that pass `test`, each once.
    pub(super) fn list(
        &mut self,
        ty: &Type,
        test: &mut dyn FnMut(&mut Self, &[Thunk]) -> Answer<bool>,
    ) -> Answer<Vec<Value>> {
        let mut found = Vec::new();
        self.exists_in(ty, &mut |this, value| {
            if test(this, value)? {
                found.push(this.describe(&value[0])?);
            }
            Ok(false)
        })?;
        let (mut distinct, mut loaded) = (Vec::new(), Vec::new());
        for value in found {
            let live = Thunk::from(self.load(&value, ty)?);
            if !self.any(&loaded, |this, earlier| this.equal(earlier, &live))? {
                distinct.push(value);
                loaded.push(live);
            }
        }
        Ok(distinct)
    }

    /// Recognises the sets that lack only finitely many values, and unbounded sets of integers.
    fn is_surely_infinite(&mut self, set: &Thunk, element: &Type) -> Answer<bool> {
        if self.cardinality(element) != Cardinality::Infinite {
            return Ok(false);
        }
        if let Live::Function(function) = self.force(set)?
            && let Code::Table { default, .. } = &function.code
        {
            return Self::as_bool(self.force(default)?);
        }
        if !element.is_integral() {
            return self.list(element, &mut |this, it| Ok(!this.holds(set, it)?)).map(|_| true);
        }
        let bounded = self.exists_in(&Type::nat(), &mut |this, bound| {
            let beyond = this.exists_in(element, &mut |this, member| match (
                this.force(&member[0])?,
                this.force(&bound[0])?,
            ) {
                (Live::Int(n), Live::Int(bound)) => {
                    let far = [n.minus(&bound), n.negated().minus(&bound)];
                    Ok(this.any(&far, Self::is_at_least_zero)? && this.holds(set, member)?)
                }
                _ => Err(super::ill_typed()),
            })?;
            Ok(!beyond)
        })?;
        Ok(!bounded)
    }
}
