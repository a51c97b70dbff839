//! The unknowns of a model, and the picks that give them values.

use std::cell::RefCell;
use std::rc::Rc;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::Oracle;
use super::value::{Answer, Code, Doubt, Value};
use crate::syntax::{Term, Ty};

/// An odometer over the sequences of picks, or a source of random ones.
pub struct Picks {
    /// Each pick of this run, and how many alternatives it has.
    digits: Vec<(usize, usize)>,
    used: usize,
    random: Option<Pcg64Mcg>,
    /// Whether every pick was from all the values of its type.
    pub is_complete: bool,
    /// Whether nothing was picked.
    pub is_trivial: bool,
}

impl Picks {
    pub fn in_order() -> Self {
        Self { digits: Vec::new(), used: 0, random: None, is_complete: true, is_trivial: true }
    }

    pub fn at_random(seed: u64) -> Self {
        Self { random: Some(Pcg64Mcg::seed_from_u64(seed)), ..Self::in_order() }
    }

    fn below(&mut self, count: usize) -> usize {
        self.is_trivial = false;
        if let Some(random) = &mut self.random {
            return random.random_range(0..count);
        }
        if self.used == self.digits.len() {
            self.digits.push((0, count));
        }
        self.used += 1;
        // Near the limit on depth, a listing may come out otherwise when a run is repeated.
        self.is_complete &= self.digits[self.used - 1].1 == count;
        self.digits[self.used - 1].0.min(count - 1)
    }

    /// Moves on to the next sequence, if there is one.
    pub fn advance(&mut self) -> bool {
        self.used = 0;
        while let Some((digit, count)) = self.digits.pop() {
            if digit + 1 < count {
                self.digits.push((digit + 1, count));
                return true;
            }
        }
        false
    }
}

impl Oracle<'_> {
    /// What the unknown function `name` gives for the arguments of `call`.
    pub(super) fn chosen(
        &mut self,
        name: &Rc<str>,
        call: &Term,
        arguments: &[Value],
    ) -> Answer<Value> {
        let ty = Ty::curried(call.parts.iter().map(|it| &it.ty), &call.ty);
        let function = self.unknown(name, ty)?;
        arguments.iter().try_fold(function, |function, argument| self.apply(&function, argument))
    }

    pub(super) fn unknown(&mut self, name: &Rc<str>, ty: Ty) -> Answer<Value> {
        self.readings += 1;
        if let Some(known) = self.unknowns.iter().find(|it| it.0 == *name && it.1 == ty) {
            return Ok(known.2.clone());
        }
        let value = match self.given_value(name, &ty) {
            Some(value) => self.import(value, &ty, &mut Vec::new())?,
            None => self.pick(&ty)?,
        };
        self.unknowns.push((name.clone(), ty, value.clone()));
        Ok(value)
    }

    /// A function's results are picked one by one, but only a whole table can be counted or compared
    /// over an infinite domain. Random runs try both.
    fn pick(&mut self, ty: &Ty) -> Answer<Value> {
        if let ("->", [from, to]) = (ty.name(), ty.arguments())
            && (self.picks.random.is_none() || !self.is_infinite(from) || self.picks.below(2) == 0)
        {
            return Ok(Value::function(from, Code::Open(RefCell::default(), to.clone())));
        }
        let listing = self.listing(ty)?;
        self.picks.is_complete &= listing.is_complete;
        match listing.values.len() {
            0 => Err(Doubt::Impossible),
            count => Ok(listing.values[self.picks.below(count)].clone()),
        }
    }

    /// The result of an open function, which is picked if the argument is new.
    pub(super) fn result(
        &mut self,
        results: &RefCell<Vec<(Value, Value)>>,
        range: &Ty,
        argument: &Value,
    ) -> Answer<Value> {
        if !argument.is_concrete() {
            return Err(Doubt::Unknown);
        }
        // A comparison may add entries.
        for (earlier, result) in (0..).map_while(|at| results.borrow().get(at).cloned()) {
            if self.equal(&earlier, argument)? {
                return Ok(result);
            }
        }
        let result = self.pick(range)?;
        results.borrow_mut().push((argument.clone(), result.clone()));
        Ok(result)
    }
}
