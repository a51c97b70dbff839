//! What the operators do to numbers.

use crate::program::Operator;
use crate::{Ending, Scalar};

macro_rules! on_floats {
    ($float:ty, $bits:ty, $operator:expr, $left:expr, $right:expr) => {{
        let (a, b) = (<$float>::from_bits($left as $bits), <$float>::from_bits($right as $bits));
        let bits = |it: $float| if it.is_nan() { <$float>::NAN.abs() } else { it }.to_bits().into();
        match $operator {
            Operator::Add => bits(a + b),
            Operator::Subtract => bits(a - b),
            Operator::Multiply => bits(a * b),
            Operator::Divide => bits(a / b),
            Operator::Equal => (a == b).into(),
            Operator::Less => (a < b).into(),
            _ => (a <= b).into(),
        }
    }};
}

#[inline]
pub(crate) fn binary(
    operator: Operator,
    ty: Scalar,
    left: i128,
    right: i128,
) -> Result<i128, Ending> {
    let exact = match (operator, ty) {
        (_, Scalar::Float(32)) => return Ok(on_floats!(f32, u32, operator, left, right)),
        (_, Scalar::Float(_)) => return Ok(on_floats!(f64, u64, operator, left, right)),
        (Operator::Equal, _) => return Ok((left == right).into()),
        (Operator::Less, _) => return Ok((left < right).into()),
        (Operator::LessOrEqual, _) => return Ok((left <= right).into()),
        (Operator::Subtract, Scalar::Pointer(_)) => return Ok(left - right),
        (Operator::Add, _) => left + right,
        (Operator::Subtract, _) => left - right,
        (Operator::Multiply, _) => left.wrapping_mul(right),
        (Operator::And, _) => left & right,
        (Operator::Or, _) => left | right,
        (Operator::Xor, _) => left ^ right,
        (Operator::Divide | Operator::Remainder, _) if right == 0 => {
            return Err(Ending::Undefined("a division by zero"));
        }
        (Operator::Remainder, _) if right != -1 || ty.wrap(-left) == -left => left % right,
        (Operator::Divide | Operator::Remainder, _) => left / right,
        _ if !(0..ty.bits() as i128).contains(&right) => {
            return Err(Ending::Undefined("a shift by too much or too little"));
        }
        (Operator::ShiftLeft { is_strict: false }, _) => ty.wrap(left << right),
        (Operator::ShiftLeft { .. }, _) => left << right,
        (Operator::ShiftRight, _) => left >> right,
    };
    match ty.wrap(exact) {
        wrapped if wrapped != exact && matches!(ty, Scalar::Signed(_)) => Err(Ending::Overflowed),
        wrapped => Ok(wrapped),
    }
}

pub(crate) fn convert(value: i128, from: Scalar, into: Scalar) -> Result<i128, Ending> {
    let real = match (from, into) {
        (Scalar::Float(32), _) => f64::from(f32::from_bits(value as u32)),
        (Scalar::Float(_), _) => f64::from_bits(value as u64),
        (_, Scalar::Float(32)) => return Ok((value as f32).to_bits().into()),
        (_, Scalar::Float(_)) => return Ok((value as f64).to_bits().into()),
        (_, Scalar::Bool) => return Ok((value != 0).into()),
        _ => return Ok(into.wrap(value)),
    };
    match into {
        Scalar::Float(32) => {
            Ok(if real.is_nan() { f32::NAN.abs() } else { real as f32 }.to_bits().into())
        }
        Scalar::Float(_) => Ok(if real.is_nan() { f64::NAN.abs() } else { real }.to_bits().into()),
        Scalar::Bool => Ok((real != 0.0).into()),
        _ if !real.is_nan() && into.wrap(real as i128) == real as i128 => Ok(real as i128),
        _ => Err(Ending::Undefined("a floating-point number that does not fit its integer type")),
    }
}
