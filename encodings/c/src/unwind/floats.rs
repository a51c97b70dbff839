//! IEEE 754 as circuits, rounding to the nearest and ties to even. Every NaN that is made is the same.

use cavil_sat::{Bits, Circuit, Lit};

use crate::program::Operator;

/// The bits that are kept below a sum's last, which are enough to round it rightly.
const EXTRA: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct Format {
    bits: usize,
    /// The bits of the significand, with the one that is not stored.
    precision: usize,
}

/// `significand * 2^exponent` with a sign, unless it is special.
struct Unpacked {
    sign: Lit,
    significand: Bits,
    exponent: Bits,
    is_infinite: Lit,
    is_nan: Lit,
}

fn constant(value: usize) -> Bits {
    Bits::constant(value as i128)
}

impl Format {
    pub fn of(bits: u8) -> Self {
        Self { bits: bits.into(), precision: if bits == 32 { 24 } else { 53 } }
    }

    /// The exponent of the smallest number's only bit.
    fn least_exponent(self) -> i128 {
        3 - (1 << (self.bits - self.precision - 1)) - self.precision as i128
    }

    fn infinity(self) -> i128 {
        (1 << (self.bits - 1)) - (1 << (self.precision - 1))
    }

    fn magnitude(self, value: &Bits) -> Bits {
        value.wrap_unsigned(self.bits - 1)
    }

    pub fn is_zero(self, circuit: &mut Circuit, value: &Bits) -> Lit {
        circuit.is_zero(&self.magnitude(value))
    }

    fn unpack(self, circuit: &mut Circuit, value: &Bits) -> Unpacked {
        let (fraction, stored) = (
            value.wrap_unsigned(self.precision - 1),
            self.magnitude(value).shifted_right(self.precision - 1),
        );
        let (is_tiny, is_whole) = (circuit.is_zero(&stored), circuit.is_zero(&fraction));
        let is_special = circuit.and_all((0..self.bits - self.precision).map(|at| stored.bit(at)));
        let stored = circuit.select(is_tiny, &constant(1), &stored);
        Unpacked {
            sign: value.bit(self.bits - 1),
            significand: Bits::unsigned(
                (0..self.precision - 1).map(|at| fraction.bit(at)).chain([!is_tiny]),
            ),
            exponent: circuit.add(&stored, &Bits::constant(self.least_exponent() - 1)),
            is_infinite: circuit.and(is_special, is_whole),
            is_nan: circuit.and(is_special, !is_whole),
        }
    }

    fn round(self, circuit: &mut Circuit, number: &Unpacked) -> Bits {
        let width = (number.significand.width() - 1).max(self.precision + 2);
        let (significand, exponent) = normalised(circuit, number, width);
        // How far the last bit that fits lies above that of the smallest number.
        let above = circuit.add(
            &exponent,
            &Bits::constant((width - self.precision) as i128 - self.least_exponent()),
        );
        let below = circuit.neg(&above);
        let (below, above) = (
            circuit.select(above.sign(), &below, &constant(0)),
            circuit.select(above.sign(), &constant(0), &above),
        );
        let significand = sticky_shift(circuit, &significand, &below);
        let (kept, half) =
            (significand.shifted_right(width - self.precision), width - self.precision - 1);
        let is_past_half =
            circuit.or_all((0..half).map(|at| significand.bit(at)).chain([kept.bit(0)]));
        let is_up = circuit.and(significand.bit(half), is_past_half);
        // The leading bit, and any carry from rounding, add themselves to the exponent.
        let packed =
            circuit.sum([kept, Bits::unsigned([is_up]), above.shifted_left(self.precision - 1)]);
        let (is_zero, infinity) =
            (circuit.is_zero(&number.significand), Bits::constant(self.infinity()));
        let packed = circuit.select(is_zero, &constant(0), &packed);
        let is_too_large = circuit.less(&infinity, &packed);
        let is_infinite = circuit.or(is_too_large, number.is_infinite);
        let magnitude = circuit.select(is_infinite, &infinity, &packed);
        let signed =
            Bits::unsigned((0..self.bits - 1).map(|at| magnitude.bit(at)).chain([number.sign]));
        circuit.select(
            number.is_nan,
            &Bits::constant(self.infinity() | 1 << (self.precision - 2)),
            &signed,
        )
    }

    pub fn binary(
        self,
        circuit: &mut Circuit,
        operator: Operator,
        left: &Bits,
        right: &Bits,
    ) -> Bits {
        let exact = match operator {
            Operator::Add => self.sum(circuit, left, right),
            Operator::Subtract => {
                let negated =
                    circuit.bitwise(right, &Bits::constant(1 << (self.bits - 1)), Circuit::xor);
                self.sum(circuit, left, &negated)
            }
            Operator::Multiply => self.product(circuit, left, right),
            Operator::Divide => self.quotient(circuit, left, right),
            _ => return Bits::unsigned([self.compare(circuit, operator, left, right)]),
        };
        self.round(circuit, &exact)
    }

    fn compare(self, circuit: &mut Circuit, operator: Operator, left: &Bits, right: &Bits) -> Lit {
        let [(a, a_is_nan), (b, b_is_nan)] = [left, right].map(|value| {
            let (magnitude, is_nan) = (self.magnitude(value), self.unpack(circuit, value).is_nan);
            let is_zero = circuit.is_zero(&magnitude);
            let is_negative = circuit.and(value.bit(self.bits - 1), !is_zero);
            (circuit.select(is_negative, &magnitude.complement(), &magnitude), is_nan)
        });
        let holds = match operator {
            Operator::Equal => circuit.equal(&a, &b),
            Operator::Less => circuit.less(&a, &b),
            _ => circuit.less_or_equal(&a, &b),
        };
        circuit.and_all([holds, !a_is_nan, !b_is_nan])
    }

    fn sum(self, circuit: &mut Circuit, left: &Bits, right: &Bits) -> Unpacked {
        let is_swapped = circuit.less(&self.magnitude(left), &self.magnitude(right));
        let [large, small] = [is_swapped, !is_swapped].map(|is_right| {
            let value = circuit.select(is_right, right, left);
            self.unpack(circuit, &value)
        });
        let distance =
            circuit.sub(&large.exponent, &small.exponent).wrap_unsigned(self.bits - self.precision);
        let (a, b) = (
            large.significand.shifted_left(EXTRA),
            sticky_shift(circuit, &small.significand.shifted_left(EXTRA), &distance),
        );
        let (differ, negated) = (circuit.xor(large.sign, small.sign), circuit.neg(&b));
        let b = circuit.select(differ, &negated, &b);
        let significand = circuit.add(&a, &b).wrap_unsigned(self.precision + EXTRA + 1);
        let is_zero = circuit.is_zero(&significand);
        let cancels = circuit.and(is_zero, differ);
        let is_undefined = circuit.and(small.is_infinite, differ);
        Unpacked {
            sign: circuit.and(large.sign, !cancels),
            significand,
            exponent: circuit.sub(&large.exponent, &constant(EXTRA)),
            is_infinite: large.is_infinite,
            is_nan: circuit.or(large.is_nan, is_undefined),
        }
    }

    fn product(self, circuit: &mut Circuit, left: &Bits, right: &Bits) -> Unpacked {
        let (a, b) = (self.unpack(circuit, left), self.unpack(circuit, right));
        let is_infinite = circuit.or(a.is_infinite, b.is_infinite);
        let zeros = [left, right].map(|it| self.is_zero(circuit, it));
        let has_zero = circuit.or_all(zeros);
        let is_undefined = circuit.and(is_infinite, has_zero);
        Unpacked {
            sign: circuit.xor(a.sign, b.sign),
            significand: circuit
                .mul(&a.significand, &b.significand)
                .wrap_unsigned(2 * self.precision),
            exponent: circuit.add(&a.exponent, &b.exponent),
            is_infinite,
            is_nan: circuit.or_all([a.is_nan, b.is_nan, is_undefined]),
        }
    }

    fn quotient(self, circuit: &mut Circuit, left: &Bits, right: &Bits) -> Unpacked {
        let (a, b, places) =
            (self.unpack(circuit, left), self.unpack(circuit, right), self.precision + 2);
        let [(mut rest, high), (divisor, low)] =
            [&a, &b].map(|it| normalised(circuit, it, self.precision));
        let mut digits = Vec::new();
        for _ in 0..=places {
            let reduced = circuit.sub(&rest, &divisor);
            digits.push(!reduced.sign());
            rest = circuit
                .select(reduced.sign(), &rest, &reduced)
                .wrap_unsigned(self.precision)
                .shifted_left(1);
        }
        digits.push(!circuit.is_zero(&rest));
        let [a_is_zero, b_is_zero] = [left, right].map(|it| self.is_zero(circuit, it));
        let undefined =
            [circuit.and(a_is_zero, b_is_zero), circuit.and(a.is_infinite, b.is_infinite)];
        let exponent = circuit.sub(&high, &low);
        Unpacked {
            sign: circuit.xor(a.sign, b.sign),
            significand: circuit.select(
                b.is_infinite,
                &constant(0),
                &Bits::unsigned(digits.into_iter().rev()),
            ),
            exponent: circuit.sub(&exponent, &constant(places + 1)),
            is_infinite: circuit.or(a.is_infinite, b_is_zero),
            is_nan: circuit.or_all(undefined.into_iter().chain([a.is_nan, b.is_nan])),
        }
    }

    pub fn of_integer(self, circuit: &mut Circuit, value: &Bits) -> Bits {
        let (sign, significand) = (value.sign(), circuit.abs(value));
        self.round(
            circuit,
            &Unpacked {
                sign,
                significand,
                exponent: constant(0),
                is_infinite: Lit::FALSE,
                is_nan: Lit::FALSE,
            },
        )
    }

    pub fn of_float(self, circuit: &mut Circuit, value: &Bits, from: Self) -> Bits {
        let number = from.unpack(circuit, value);
        self.round(circuit, &number)
    }

    /// The whole part, and whether that is not to be had: no integer type has room for it.
    pub fn truncated(self, circuit: &mut Circuit, value: &Bits) -> (Bits, Lit) {
        const ROOM: usize = 64;
        let number = self.unpack(circuit, value);
        let distance = circuit.sub(&constant(ROOM), &number.exponent);
        let whole = circuit.shift_right(&number.significand.shifted_left(ROOM), distance.lits());
        let negated = circuit.neg(&whole);
        (
            circuit.select(number.sign, &negated, &whole),
            circuit.or_all([distance.sign(), number.is_infinite, number.is_nan]),
        )
    }
}

/// The significand and exponent of the same number, with the leading bit at the top of `width` bits.
fn normalised(circuit: &mut Circuit, number: &Unpacked, width: usize) -> (Bits, Bits) {
    let (mut significand, mut moved) = (number.significand.clone(), Vec::new());
    for places in (0..=(width - 1).ilog2()).rev().map(|stage| 1 << stage) {
        let has_room = circuit.is_zero(&significand.shifted_right(width - places));
        significand = circuit.select(
            has_room,
            &significand.shifted_left(places).wrap_unsigned(width),
            &significand,
        );
        moved.push(has_room);
    }
    (significand, circuit.sub(&number.exponent, &Bits::unsigned(moved.into_iter().rev())))
}

/// `value >> places`, whose last bit is also set if any that was lost is.
fn sticky_shift(circuit: &mut Circuit, value: &Bits, places: &Bits) -> Bits {
    places.lits().iter().zip(0..).fold(value.clone(), |value, (&is_moved, stage)| {
        let places = value.width().min(1 << stage);
        let last = circuit.or_all((0..=places).map(|at| value.bit(at)));
        let moved = Bits::unsigned(
            [last].into_iter().chain((places + 1..value.width()).map(|at| value.bit(at))),
        );
        circuit.select(is_moved, &moved, &value)
    })
}
