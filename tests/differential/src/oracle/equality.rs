//! Equality and order.

use std::rc::Rc;

use super::Oracle;
use super::value::{Answer, Doubt, Value};
use crate::syntax::Ty;

/// A far integer is not compared with a larger one than this, as all those between become landmarks.
const FARTHEST_LANDMARK: i128 = 40;

/// The addresses of pairs of codata under comparison, which count as equal if they come up again.
type Assumed = Vec<[usize; 2]>;

impl Oracle<'_> {
    pub(super) fn equal(&mut self, a: &Value, b: &Value) -> Answer<bool> {
        self.bisimilar(a, b, &mut Assumed::new())
    }

    pub(super) fn all_equal(&mut self, these: &[Value], those: &[Value]) -> Answer<bool> {
        let differ = self.any(std::iter::zip(these, those), |this, (a, b)| Ok(!this.equal(a, b)?));
        Ok(!differ?)
    }

    fn bisimilar(&mut self, a: &Value, b: &Value, assumed: &mut Assumed) -> Answer<bool> {
        match (a, b) {
            (Value::Bool(a), Value::Bool(b)) => Ok(a == b),
            (Value::Number(a), Value::Number(b)) => Ok(a == b),
            (Value::Far { level, .. }, Value::Far { level: other, .. }) => {
                let (inner, outer) = if level < other { (other, a) } else { (level, b) };
                self.landmarks[*inner].extend((level != other).then(|| outer.clone()));
                Ok(level == other)
            }
            (Value::Far { level, .. }, other) | (other, Value::Far { level, .. }) => {
                other.is_concrete().then_some(()).ok_or(Doubt::Unknown)?;
                self.landmarks[*level].push(other.clone());
                Ok(false)
            }
            (Value::Function(f), Value::Function(g)) if Rc::ptr_eq(f, g) => Ok(true),
            (Value::Function(function), _) => {
                let differ = self.exists(&function.domain, &mut |this, point| {
                    let (a, b) = (this.apply(a, point)?, this.apply(b, point)?);
                    Ok(!this.descend(|this| this.bisimilar(&a, &b, assumed))?)
                });
                Ok(!differ?)
            }
            _ => self.descend(|this| this.have_equal_fields(a, b, assumed)),
        }
    }

    fn have_equal_fields(&mut self, a: &Value, b: &Value, assumed: &mut Assumed) -> Answer<bool> {
        let (a, b) = (self.opened(a)?, self.opened(b)?);
        let pair = [&a, &b].map(|it| Rc::as_ptr(it).addr());
        if a.0 != b.0 || pair[0] == pair[1] || assumed.contains(&pair) {
            return Ok(a.0 == b.0);
        }
        assumed.push(pair);
        let fields = std::iter::zip(&a.1, &b.1);
        let differ = self.any(fields, |this, (a, b)| Ok(!this.bisimilar(a, b, assumed)?));
        assumed.pop();
        Ok(!differ?)
    }

    pub(super) fn is_less(&mut self, a: &Value, b: &Value, ty: &Ty) -> Answer<bool> {
        let (level, is_less, bound) = match (a, b) {
            (Value::Far { level, is_positive }, bound) => (level, !is_positive, bound),
            (bound, Value::Far { level, is_positive }) => (level, *is_positive, bound),
            _ => return Ok(a.number()? < b.number()?),
        };
        let reach = bound.number()?.to_integer().saturating_abs();
        if ty.name() == "Rat" || reach > FARTHEST_LANDMARK {
            return Err(Doubt::Unknown);
        }
        let between = (-reach..=reach).filter(|it| ty.name() == "Int" || *it >= 0);
        self.landmarks[*level].extend(between.map(Value::integer));
        Ok(is_less)
    }
}
