//! Quantifiers, and whatever else looks at all the values of a type.
//!
//! Over an infinite type the body is tried on a far value, which notes all that it is compared with.
//! If that gives an answer, only those landmarks remain to be tried.

use super::Oracle;
use super::value::{Answer, Doubt, Value};
use crate::syntax::Ty;

const MOST_REACHED: usize = 20;

type Test<'t, 'a> = dyn FnMut(&mut Oracle<'a>, &Value) -> Answer<bool> + 't;

impl<'a> Oracle<'a> {
    pub(super) fn exists(&mut self, ty: &Ty, test: &mut Test<'_, 'a>) -> Answer<bool> {
        let listing = self.listing(ty)?;
        if listing.is_infinite {
            match self.exists_far_or_near(ty, test) {
                Err(Doubt::Unknown) => {}
                answer => return answer,
            }
        }
        match self.any(&listing.values, |this, value| test(this, value))? {
            false if !listing.is_complete => Err(Doubt::Unknown),
            found => Ok(found),
        }
    }

    fn exists_far_or_near(&mut self, ty: &Ty, test: &mut Test<'_, 'a>) -> Answer<bool> {
        let level = self.landmarks.len();
        self.landmarks.push(Vec::new());
        let sides = [true, false].into_iter().take(if ty.name() == "Int" { 2 } else { 1 });
        let far =
            self.any(sides, |this, is_positive| test(this, &Value::Far { level, is_positive }));
        let mut near = self.landmarks.pop().unwrap_or_default();
        if !matches!(far, Ok(false) | Err(Doubt::Unknown)) {
            return far;
        }
        self.spend(near.len() as u64 / 4)?;
        let mut numbers = rustc_hash::FxHashSet::default();
        near.retain(|it| it.number().ok().is_none_or(|number| numbers.insert(number.into_raw())));
        if self.any(&near, |this, value| test(this, value))? { Ok(true) } else { far }
    }

    /// The members of a set, each once, or `None` if there are infinitely many.
    pub(super) fn members(&mut self, set: &Value) -> Answer<Option<Vec<Value>>> {
        let Value::Function(function) = set else { return Err(Doubt::Unknown) };
        let (own, mut found) = (self.landmarks.len(), Vec::new());
        let is_infinite = self.exists(&function.domain, &mut |this, value| {
            match (this.holds(set, value)?, value) {
                (false, _) => {}
                (true, Value::Far { level, .. }) if *level == own => return Ok(true),
                (true, _) => this.include(&mut found, value)?,
            }
            Ok(false)
        })?;
        Ok((!is_infinite).then_some(found))
    }

    /// Adds a value to a list that lacks it.
    pub(super) fn include(&mut self, values: &mut Vec<Value>, value: &Value) -> Answer<()> {
        self.spend(values.len() as u64 / 8)?;
        if !self.any(&*values, |this, it| this.equal(it, value))? {
            values.push(value.clone());
        }
        Ok(())
    }

    /// Whether one or more steps of a relation lead from `start` to `end`.
    pub(super) fn reaches(&mut self, relation: &Value, start: &Value, end: &Value) -> Answer<bool> {
        let (mut reached, mut next) = (vec![start.clone()], 0);
        while let Some(from) = reached.get(next) {
            let successors = self.apply(relation, from)?;
            if self.holds(&successors, end)? {
                return Ok(true);
            }
            for successor in self.members(&successors)?.ok_or(Doubt::Unknown)? {
                self.include(&mut reached, &successor)?;
            }
            next += 1;
            if next > MOST_REACHED {
                return Err(Doubt::Unknown);
            }
        }
        Ok(false)
    }

    /// Whether a lazy list ends.
    pub(super) fn ends(&mut self, list: &Value) -> Answer<bool> {
        let mut met = vec![self.opened(list)?];
        while let Some(tail) = met[met.len() - 1].1.get(1) {
            let tail = self.opened(tail)?;
            if met.iter().any(|it| std::rc::Rc::ptr_eq(it, &tail)) {
                return Ok(false);
            }
            met.push(tail);
        }
        Ok(true)
    }
}
