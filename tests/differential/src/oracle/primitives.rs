//! The symbols that the catalogue does not explain by others.

use num_traits::{CheckedAdd, CheckedDiv, CheckedMul, CheckedSub, Zero};

use super::Oracle;
use super::value::{Answer, Doubt, Number, Value};
use crate::syntax::{Term, Ty};

/// Numbers stay well within their 128 bits.
const LARGEST: u128 = 1 << 120;

impl Oracle<'_> {
    pub(super) fn primitive(&mut self, name: &str, term: &Term, values: &[Value]) -> Answer<Value> {
        let domain = || &term.parts[0].ty.arguments()[0];
        Ok(Value::Bool(match (name, values) {
            ("true", _) => true,
            ("false", _) => false,
            ("unknown", _) => return Err(Doubt::Unknown),
            ("not", [p]) => !p.truth()?,
            ("=", [a, b]) => self.equal(a, b)?,
            ("<", [a, b]) => self.is_less(a, b, &term.parts[0].ty)?,
            ("app", [function, x]) | ("member", [x, function]) => return self.apply(function, x),
            ("exists", [set]) => self.exists(domain(), &mut |this, x| this.holds(set, x))?,
            ("forall", [set]) => !self.exists(domain(), &mut |this, x| Ok(!this.holds(set, x)?))?,
            ("finite", [set]) => self.members(set)?.is_some(),
            ("reaches", [relation, start, end]) => self.reaches(relation, start, end)?,
            ("lfinite", [list]) => self.ends(list)?,
            ("only", [set]) => {
                return self.members(set)?.and_then(|mut it| it.pop()).ok_or(Doubt::Unknown);
            }
            ("some", [set]) => return self.some(term, set),
            ("sum_over", [weight, set]) => return self.sum(weight, set),
            ("modulus", _) => return Ok(Value::integer(modulus(&term.parts[0].ty))),
            _ => {
                let numbers: Vec<Number> =
                    values.iter().map(Value::number).collect::<Answer<_>>()?;
                return calculate(name, &numbers, &term.ty).map(Value::Number);
            }
        }))
    }

    fn some(&mut self, term: &Term, set: &Value) -> Answer<Value> {
        let choice = self.chosen(&"some".into(), term, std::slice::from_ref(set))?;
        if self.holds(set, &choice)? || !self.exists(&term.ty, &mut |this, x| this.holds(set, x))? {
            return Ok(choice);
        }
        Err(Doubt::Impossible)
    }

    fn sum(&mut self, weight: &Value, set: &Value) -> Answer<Value> {
        let mut total = Number::zero();
        for member in self.members(set)?.unwrap_or_default() {
            total = bounded(total.checked_add(&self.apply(weight, &member)?.number()?))?;
        }
        Ok(Value::Number(total))
    }
}

fn calculate(name: &str, numbers: &[Number], ty: &Ty) -> Answer<Number> {
    let result = bounded(match (name, numbers) {
        ("+", [a, b]) => a.checked_add(b),
        ("-", [a, b]) => a.checked_sub(b),
        ("*", [a, b]) => a.checked_mul(b),
        ("/" | "div", [_, b]) if b.is_zero() => Some(*b),
        ("/" | "div", [a, b]) => a.checked_div(b),
        ("convert", [a]) => Some(*a),
        ("wrap", [a]) => Some(a.to_integer().rem_euclid(modulus(ty)).into()),
        ("bvand", [a, b]) => Some((a.to_integer() & b.to_integer()).into()),
        _ => panic!("the oracle has no primitive {name}"),
    })?;
    Ok(match ty.name() {
        "Rat" => result,
        "Nat" => result.floor().max(Number::zero()),
        _ => result.floor(),
    })
}

fn bounded(number: Option<Number>) -> Answer<Number> {
    let is_small = |it: &Number| it.numer().unsigned_abs().max(it.denom().unsigned_abs()) < LARGEST;
    number.filter(is_small).ok_or(Doubt::Unknown)
}

fn modulus(word: &Ty) -> i128 {
    1 << word.width().expect("only a bit-vector has a modulus")
}
