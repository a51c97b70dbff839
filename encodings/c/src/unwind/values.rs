//! Values as circuits, and what the operators do to them.

use std::rc::Rc;

use cavil_sat::{Bits, Circuit, Lit};

use super::floats::Format;
use crate::program::{Operator, PLAIN, UNSET};
use crate::{Ending, Scalar};

/// Cheap to clone, and to tell that it was not changed.
pub(super) type Value = Rc<Tagged>;

#[derive(PartialEq, Eq)]
pub(super) struct Tagged {
    pub number: Bits,
    pub tag: Bits,
}

/// A number, and each condition under which the run ends instead.
pub(super) type Computed = (Bits, Vec<(Lit, Ending)>);

pub(super) fn tagged(number: Bits, tag: u32) -> Value {
    Rc::new(Tagged { number, tag: Bits::constant(tag.into()) })
}

pub(super) fn plain(number: Bits) -> Value {
    tagged(number, PLAIN)
}

pub(super) fn unset() -> Value {
    tagged(Bits::constant(0), UNSET)
}

pub(super) fn has_tag(circuit: &mut Circuit, value: &Value, tag: u32) -> Lit {
    match value.tag.as_constant() {
        Some(own) => Lit::from(own == tag.into()),
        None => circuit.equal(&value.tag, &Bits::constant(tag.into())),
    }
}

pub(super) fn select(
    circuit: &mut Circuit,
    condition: Lit,
    then: &Value,
    otherwise: &Value,
) -> Value {
    match condition {
        _ if condition == Lit::TRUE || then == otherwise => then.clone(),
        Lit::FALSE => otherwise.clone(),
        _ => Rc::new(Tagged {
            number: circuit.select(condition, &then.number, &otherwise.number),
            tag: circuit.select(condition, &then.tag, &otherwise.tag),
        }),
    }
}

pub(super) fn fresh(circuit: &mut Circuit, ty: Scalar) -> Bits {
    match ty {
        Scalar::Bool => circuit.fresh_unsigned(1),
        Scalar::Signed(bits) => circuit.fresh_signed(bits.into()),
        _ => circuit.fresh_unsigned(ty.bits()),
    }
}

/// The value of this type that has the low bits of `number`.
pub(super) fn wrap(ty: Scalar, number: &Bits) -> Bits {
    match ty {
        Scalar::Bool => number.wrap_unsigned(1),
        Scalar::Signed(bits) => number.wrap(bits.into()),
        _ => number.wrap_unsigned(ty.bits()),
    }
}

pub(super) fn binary(
    circuit: &mut Circuit,
    operator: Operator,
    ty: Scalar,
    left: &Value,
    right: &Value,
) -> Computed {
    let (number, mut endings) = on_numbers(circuit, operator, ty, &left.number, &right.number);
    if !matches!(ty, Scalar::Pointer(_)) {
        return (number, endings);
    }
    let is_same_object = circuit.equal(&left.tag, &right.tag);
    if operator == Operator::Equal {
        return (Bits::unsigned([circuit.and(is_same_object, number.bit(0))]), endings);
    }
    endings.push((
        !is_same_object,
        Ending::Undefined("a comparison of pointers into different objects"),
    ));
    (number, endings)
}

fn on_numbers(
    circuit: &mut Circuit,
    operator: Operator,
    ty: Scalar,
    a: &Bits,
    b: &Bits,
) -> Computed {
    let (mut endings, is_signed) = (Vec::new(), matches!(ty, Scalar::Signed(_)));
    let exact = match (operator, ty) {
        (_, Scalar::Float(bits)) => {
            return (Format::of(bits).binary(circuit, operator, a, b), endings);
        }
        (Operator::Subtract, Scalar::Pointer(_)) => return (circuit.sub(a, b), endings),
        (Operator::Equal, _) => Bits::unsigned([circuit.equal(a, b)]),
        (Operator::Less, _) => Bits::unsigned([circuit.less(a, b)]),
        (Operator::LessOrEqual, _) => Bits::unsigned([circuit.less_or_equal(a, b)]),
        (Operator::Add, _) => circuit.add(a, b),
        (Operator::Subtract, _) => circuit.sub(a, b),
        (Operator::Multiply, _) if is_signed => circuit.mul(a, b),
        (Operator::Multiply, _) => circuit.wrapping_mul(a, b, ty.bits()),
        (Operator::And, _) => circuit.bitwise(a, b, Circuit::and),
        (Operator::Or, _) => circuit.bitwise(a, b, Circuit::or),
        (Operator::Xor, _) => circuit.bitwise(a, b, Circuit::xor),
        (Operator::Divide | Operator::Remainder, _) => {
            endings.push((circuit.is_zero(b), Ending::Undefined("a division by zero")));
            if is_signed {
                let worst = [(a, -1 << (ty.bits() - 1)), (b, -1)]
                    .map(|(it, value)| circuit.equal(it, &Bits::constant(value)));
                endings.push((circuit.and_all(worst), Ending::Overflowed));
            }
            let (quotient, remainder) = divided(circuit, a, b);
            return (
                wrap(ty, if operator == Operator::Divide { &quotient } else { &remainder }),
                endings,
            );
        }
        (Operator::ShiftLeft { .. } | Operator::ShiftRight, _) => {
            let stages = ty.bits().ilog2() as usize;
            let (places, is_small) =
                (b.wrap_unsigned(stages), circuit.is_zero(&b.shifted_right(stages)));
            endings.push((!is_small, Ending::Undefined("a shift by too much or too little")));
            match operator {
                Operator::ShiftLeft { is_strict: true } => {
                    circuit.shift_left(a, places.lits(), 2 * ty.bits())
                }
                Operator::ShiftLeft { .. } => circuit.shift_left(a, places.lits(), ty.bits()),
                _ => circuit.shift_right(a, places.lits()),
            }
        }
    };
    if is_signed {
        endings.push((!circuit.fits(&exact, ty.bits()), Ending::Overflowed));
    }
    (wrap(ty, &exact), endings)
}

fn divided(circuit: &mut Circuit, a: &Bits, b: &Bits) -> (Bits, Bits) {
    let Some(power) = b.as_constant().filter(|it| *it > 0 && it.count_ones() == 1) else {
        return circuit.div_rem(a, b);
    };
    let places = power.ilog2() as usize;
    let (floor, rest) = (a.shifted_right(places), a.wrap_unsigned(places));
    let is_exact = circuit.is_zero(&rest);
    let is_raised = circuit.and(a.sign(), !is_exact);
    let remainder = Bits::signed((0..places).map(|at| rest.bit(at)).chain([is_raised]));
    (circuit.add(&floor, &Bits::unsigned([is_raised])), remainder)
}

pub(super) fn convert(circuit: &mut Circuit, value: &Bits, from: Scalar, into: Scalar) -> Computed {
    let number = match (from, into) {
        (Scalar::Float(from), Scalar::Float(into)) => {
            Format::of(into).of_float(circuit, value, Format::of(from))
        }
        (Scalar::Float(from), Scalar::Bool) => {
            Bits::unsigned([!Format::of(from).is_zero(circuit, value)])
        }
        (Scalar::Float(from), _) => {
            let (whole, is_huge) = Format::of(from).truncated(circuit, value);
            let number = wrap(into, &whole);
            let is_same = circuit.equal(&number, &whole);
            let why =
                Ending::Undefined("a floating-point number that does not fit its integer type");
            return (number, vec![(circuit.or(is_huge, !is_same), why)]);
        }
        (_, Scalar::Float(into)) => Format::of(into).of_integer(circuit, value),
        (_, Scalar::Bool) => Bits::unsigned([!circuit.is_zero(value)]),
        _ => wrap(into, value),
    };
    (number, Vec::new())
}
