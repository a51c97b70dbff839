//! Exact arithmetic. An integer with few possible values has a guard for each, which makes
//! counting and indexing free; any other is a bit-vector as wide as it needs to be.

use std::rc::Rc;

use cavil_logic::Op;
use cavil_sat::{Bits, Lit, Stop};
use num_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer;
use num_traits::{Euclid, Zero};

use super::nodes::{Guarded, Kind, Node};
use super::{Machine, Operation, Outcome};
use crate::bounded::limits::Dimension;

/// The most values that a computed integer keeps apart.
pub const MOST_CASES: usize = 72;
/// The most pairs of values that an operation goes through.
const MOST_PAIRS: usize = 300;
const WIDEST: usize = 1 << 15;
/// The most products of two bits in a multiplier or a divider.
const LARGEST_ARRAY: usize = 1 << 14;
const TOO_LARGE: &str = "integers of this size";

impl Kind {
    pub fn of_bits(bits: Bits) -> Self {
        match bits.as_constant().and_then(|value| i64::try_from(value).ok()) {
            Some(value) => Self::Cases(Rc::new([(Lit::TRUE, value)])),
            None => Self::Bits(Rc::new(bits)),
        }
    }
}

/// The integer with these bits in two's complement, least significant first.
pub fn integer_of(bits: &[bool]) -> BigInt {
    let digits: Vec<u8> = bits.iter().map(|&bit| u8::from(bit)).collect();
    let unsigned =
        BigInt::from_biguint(Sign::Plus, BigUint::from_radix_le(&digits, 2).unwrap_or_default());
    if bits.last() == Some(&true) { unsigned - (BigInt::from(1) << bits.len()) } else { unsigned }
}

fn operate<T: Integer + Euclid>(op: Op, a: T, b: T) -> T {
    match op {
        Op::Add => a + b,
        Op::Subtract => a - b,
        Op::Multiply => a * b,
        Op::EuclideanDiv | Op::FloorDiv if b.is_zero() => Zero::zero(),
        _ if b.is_zero() => a,
        Op::EuclideanDiv => Euclid::div_euclid(&a, &b),
        Op::EuclideanMod => Euclid::rem_euclid(&a, &b),
        Op::FloorDiv => Integer::div_floor(&a, &b),
        _ => a.mod_floor(&b),
    }
}

/// The result, if a power of two makes the operation a shift or a mask.
fn by_power_of_two(op: Op, a: &Bits, b: &Bits) -> Option<Bits> {
    let exponent = |bits: &Bits| match bits.lits() {
        [low @ .., Lit::TRUE, Lit::FALSE] if low.iter().all(|&it| it == Lit::FALSE) => {
            Some(low.len())
        }
        _ => None,
    };
    match (op, exponent(a), exponent(b)) {
        (Op::Multiply, ..) if a.width() + b.width() > WIDEST => None,
        (Op::Multiply, Some(places), _) => Some(b.shifted_left(places)),
        (Op::Multiply, _, Some(places)) => Some(a.shifted_left(places)),
        (Op::EuclideanDiv | Op::FloorDiv, _, Some(places)) => Some(a.shifted_right(places)),
        (Op::EuclideanMod | Op::FloorMod, _, Some(places)) => Some(a.wrap_unsigned(places)),
        _ => None,
    }
}

impl Machine<'_> {
    pub(super) fn large_integer(&mut self, value: &BigInt) -> Outcome<Node> {
        if value.bits() >= WIDEST as u64 {
            return Ok(self.give_up_on(TOO_LARGE));
        }
        let bytes = value.to_signed_bytes_le();
        self.step(4 * bytes.len())?;
        let bits = bytes
            .iter()
            .flat_map(|byte| (0..8).map(move |place| Lit::from(byte >> place & 1 == 1)));
        Ok(self.nodes.share(Kind::of_bits(Bits::signed(bits))))
    }

    /// The bits of an integer of which something is known.
    pub(super) fn bits(&mut self, value: Node) -> Bits {
        match self.nodes.kind(value) {
            Kind::Bits(bits) => (**bits).clone(),
            Kind::Cases(cases) => {
                let width = |it: &(Lit, i64)| 65 - (it.1 ^ (it.1 >> 63)).leading_zeros();
                let places = 0..cases.iter().map(width).max().unwrap_or(1);
                Bits::signed(places.map(|place| {
                    let set = cases.iter().filter(|it| it.1 >> place & 1 == 1).map(|it| it.0);
                    if set.clone().count() == cases.len() {
                        Lit::TRUE
                    } else {
                        self.sat.or_all(set)
                    }
                }))
            }
            _ => Bits::constant(0),
        }
    }

    pub(super) fn calculate(&mut self, op: Op, left: Node, right: Node) -> Outcome<Node> {
        let commutes = matches!(op, Op::Add | Op::Multiply);
        let (left, right) =
            if commutes { (left.max(right), left.min(right)) } else { (left, right) };
        self.remembered((Operation::Builtin(op), left, right), |this| {
            this.atoms.inspect(left);
            this.atoms.inspect(right);
            let doubt = this.sat.or(this.nodes.doubt(left), this.nodes.doubt(right));
            if doubt == Lit::TRUE {
                let swapped = || this.shifted(op, right, left).filter(|_| commutes);
                return Ok(match this.shifted(op, left, right).or_else(swapped) {
                    Some((bound, above)) => this.nodes.past(bound, above),
                    None => this.nodes.unknown(),
                });
            }
            if let (Kind::Cases(a), Kind::Cases(b)) =
                (this.nodes.kind(left).clone(), this.nodes.kind(right).clone())
                && let Some(cases) = this.calculate_by_cases(op, &a, &b)?
            {
                return Ok(this.nodes.doubtful(cases, doubt));
            }
            let (a, b) = (this.bits(left), this.bits(right));
            let value = this.calculate_by_bits(op, &a, &b)?;
            Ok(this.in_doubt(value, doubt))
        })
    }

    /// What is known of a [`Kind::Past`] after adding or subtracting another integer.
    fn shifted(&self, op: Op, past: Node, offset: Node) -> Option<(i64, bool)> {
        let (&Kind::Past { bound, above }, Kind::Cases(cases)) =
            (self.nodes.kind(past), self.nodes.kind(offset))
        else {
            return None;
        };
        let (least, greatest) = (cases[0].1, cases[cases.len() - 1].1);
        let bound = match op {
            Op::Add => bound.checked_add(if above { least } else { greatest }),
            Op::Subtract => bound.checked_sub(if above { greatest } else { least }),
            _ => None,
        };
        Some((bound?, above)).filter(|_| self.nodes.doubt(offset) == Lit::FALSE)
    }

    fn calculate_by_cases(
        &mut self,
        op: Op,
        a: &[(Lit, i64)],
        b: &[(Lit, i64)],
    ) -> Outcome<Option<Kind>> {
        if a.len() * b.len() > MOST_PAIRS {
            return Ok(None);
        }
        self.step(a.len() * b.len())?;
        let mut results = smallvec::SmallVec::<[_; 16]>::new();
        for (&(left, x), &(right, y)) in a.iter().flat_map(|x| b.iter().map(move |y| (x, y))) {
            let Ok(value) = i64::try_from(operate(op, i128::from(x), i128::from(y))) else {
                return Ok(None);
            };
            results.push((value, left, right));
        }
        results.sort_unstable();
        let same_values = results.chunk_by(|a, b| a.0 == b.0);
        if same_values.clone().count() > MOST_CASES {
            return Ok(None);
        }
        let cases = same_values
            .map(|same| (self.sat.any_pair(same.iter().map(|it| (it.1, it.2))), same[0].0));
        let mut cases: Guarded<i64> = cases.filter(|it| it.0 != Lit::FALSE).collect();
        if cases.is_empty() {
            cases.push((Lit::FALSE, results[0].0));
        }
        Ok(Some(Kind::Cases(cases[..].into())))
    }

    fn calculate_by_bits(&mut self, op: Op, a: &Bits, b: &Bits) -> Outcome<Node> {
        self.step(a.width() + b.width())?;
        let constant = |bits: &Bits| {
            bits.lits().iter().map(|bit| bit.as_constant()).collect::<Option<Vec<_>>>()
        };
        if let (Some(a), Some(b)) = (constant(a), constant(b)) {
            return self.large_integer(&operate(op, integer_of(&a), integer_of(&b)));
        }
        if let Some(bits) = by_power_of_two(op, a, b) {
            return Ok(self.nodes.share(Kind::of_bits(bits)));
        }
        let bits = match op {
            Op::Add => self.sat.add(a, b),
            Op::Subtract => self.sat.sub(a, b),
            _ if a.width() * b.width() > LARGEST_ARRAY
                || a.width().max(b.width()).pow(2) > 16 * LARGEST_ARRAY =>
            {
                // Narrower inputs may yet do, with the other limits wider.
                let is_wide = self.limits.get(&Dimension::Bits) > 0;
                return if is_wide { Err(Stop::Memory) } else { Ok(self.give_up_on(TOO_LARGE)) };
            }
            Op::Multiply => self.sat.mul(a, b),
            _ => self.divide(op, a, b),
        };
        self.charge()?;
        Ok(self.nodes.share(Kind::of_bits(bits)))
    }

    /// A quotient or a remainder, corrected from those that round towards zero.
    fn divide(&mut self, op: Op, a: &Bits, b: &Bits) -> Bits {
        let sat = &mut self.sat;
        let (quotient, remainder) = sat.div_rem(a, b);
        let (by_zero, exact) = (sat.is_zero(b), sat.is_zero(&remainder));
        let (is_off, upwards) = match op {
            Op::EuclideanDiv | Op::EuclideanMod => (remainder.sign(), b.sign()),
            _ => (sat.xor(remainder.sign(), b.sign()), Lit::FALSE),
        };
        let is_off = sat.and_all([is_off, !exact, !by_zero]);
        if matches!(op, Op::EuclideanDiv | Op::FloorDiv) {
            let downwards = sat.and(is_off, !upwards);
            let corrected = sat.add(&quotient, &Bits::signed([is_off, downwards]));
            return sat.select(by_zero, &Bits::constant(0), &corrected);
        }
        let (less, more) = (sat.sub(&remainder, b), sat.add(&remainder, b));
        let corrected = sat.select(upwards, &less, &more);
        sat.select(is_off, &corrected, &remainder)
    }

    /// The integer, or 0 if it is negative.
    pub(super) fn natural(&mut self, value: Node) -> Outcome<Node> {
        self.remembered((Operation::Natural, value, value), |this| {
            this.atoms.inspect(value);
            let kind = match this.nodes.kind(value).clone() {
                // Where there is doubt it may be negative, and the same node would be equal to it.
                Kind::Cases(cases) if cases[0].1 >= 0 && this.nodes.doubt(value) == Lit::FALSE => {
                    return Ok(value);
                }
                Kind::Cases(cases) if cases[0].1 >= 0 => Kind::Cases(cases),
                Kind::Past { bound: -1.., above: true } => return Ok(value),
                Kind::Cases(cases) => {
                    let (low, high) = cases.split_at(cases.partition_point(|it| it.1 <= 0));
                    let zero = this.sat.or_all(low.iter().map(|it| it.0));
                    Kind::Cases([(zero, 0)].iter().chain(high).copied().collect())
                }
                Kind::Bits(bits) => {
                    Kind::of_bits(this.sat.select(bits.sign(), &Bits::constant(0), &bits))
                }
                _ => Kind::Unknown,
            };
            Ok(this.nodes.doubtful(kind, this.nodes.doubt(value)))
        })
    }
}
