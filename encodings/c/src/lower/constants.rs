//! Numbers, characters and strings as they are written.

use lang_c::ast::{
    Constant, Expression, Float, FloatBase, FloatFormat, Integer, IntegerBase, IntegerSize,
};
use lang_c::span::Node;

use super::code::Code;
use super::types::Type;
use super::{Lowered, Lowering, Place, Typed, unsupported};
use crate::Scalar;
use crate::program::{Instruction, Operand};

pub(super) fn number(value: i128, ty: Scalar) -> Typed {
    Typed { operand: Operand::Constant(value), ty: Type::Number(ty) }
}

impl Lowering<'_> {
    pub(super) fn constant(&mut self, constant: &Constant) -> Lowered<Typed> {
        match constant {
            Constant::Integer(integer) => self.integer(integer),
            Constant::Float(float) => real(float),
            Constant::Character(text) => match unescaped(text, '\'')?[..] {
                [only] => Ok(number((only as i8).into(), Scalar::INT)),
                _ => unsupported("a constant of several characters"),
            },
        }
    }

    /// It has the first type that it fits.
    fn integer(&mut self, Integer { base, number: digits, suffix }: &Integer) -> Lowered<Typed> {
        let radix = match base {
            IntegerBase::Decimal => 10,
            IntegerBase::Octal => 8,
            IntegerBase::Hexadecimal => 16,
            IntegerBase::Binary => 2,
        };
        let value =
            u64::from_str_radix(digits, radix).ok().filter(|_| !suffix.imaginary).map(i128::from);
        let Some(value) = value.or(digits.is_empty().then_some(0)) else {
            return unsupported("this constant");
        };
        let least = match suffix.size {
            IntegerSize::Int => 32,
            IntegerSize::Long => self.unit.model().bits(),
            IntegerSize::LongLong => 64,
        };
        let types = [least, 64].into_iter().flat_map(|bits| {
            [
                (!suffix.unsigned).then_some(Scalar::Signed(bits)),
                (suffix.unsigned || radix != 10).then_some(Scalar::Unsigned(bits)),
            ]
        });
        self.constants.insert(value);
        types
            .flatten()
            .find(|ty| ty.wrap(value) == value)
            .map_or_else(|| unsupported("an integer of 128 bits"), |ty| Ok(number(value, ty)))
    }

    /// The value of an integer constant expression, if this is one.
    pub(super) fn known_integer(&mut self, expression: &Node<Expression>) -> Lowered<Option<i128>> {
        let length = self.code.length();
        self.unevaluated(|it| match it.value(expression)? {
            Typed { operand: Operand::Constant(value), ty }
                if ty.is_integer() && it.code.length() == length =>
            {
                Ok(Some(value))
            }
            _ => Ok(None),
        })
    }

    pub(super) fn required_integer(&mut self, expression: &Node<Expression>) -> Lowered<i128> {
        self.known_integer(expression)?.map_or_else(|| unsupported("this constant expression"), Ok)
    }

    pub(super) fn string(&mut self, bytes: Vec<u8>) -> Place {
        let (size, objects) = (bytes.len() as u64 + 1, &mut self.program.objects);
        let operand = *self.strings.entry(bytes).or_insert_with(|| {
            objects.push((size, true));
            Operand::Object(objects.len() as u32 - 1)
        });
        let length = Some(Operand::Constant(size.into()));
        let ty = Type::Array(Type::Number(Scalar::Signed(8)).into(), length);
        Place { operand, is_address: true, ty }
    }

    /// The code that gives each string its characters.
    pub(super) fn writing_strings(&self) -> Code {
        let mut code = Code::default();
        for (bytes, &object) in &self.strings {
            for (at, &byte) in bytes.iter().enumerate() {
                let (address, value) =
                    (code.offset(object, at as u64), Operand::Constant(byte.into()));
                code.emit(Instruction::Store { ty: Scalar::Unsigned(8), address, value });
            }
        }
        code
    }
}

/// The bytes of adjacent string literals, without the final zero.
pub(super) fn string_bytes(parts: &[String]) -> Lowered<Vec<u8>> {
    Ok(parts.iter().map(|part| unescaped(part, '"')).collect::<Lowered<Vec<_>>>()?.concat())
}

fn unescaped(text: &str, quote: char) -> Lowered<Vec<u8>> {
    let Some(text) = text.strip_prefix(quote).and_then(|it| it.strip_suffix(quote)) else {
        return unsupported("a wide character");
    };
    let (mut bytes, mut rest) = (Vec::new(), text.as_bytes());
    while let [first, later @ ..] = rest {
        let digits = |text: &[u8], radix: u32, most: usize| {
            let digits = text.iter().take(most).map_while(|&it| char::from(it).to_digit(radix));
            digits.fold((0u8, 0), |(value, count), digit| {
                (value.wrapping_mul(radix as u8) | digit as u8, count + 1)
            })
        };
        let (byte, length) = match (first, later) {
            (b'\\', [b'x', hex @ ..]) => {
                Some(digits(hex, 16, usize::MAX)).map_or((0, 0), |it| (it.0, it.1 + 1))
            }
            (b'\\', [b'0'..=b'7', ..]) => digits(later, 8, 3),
            (b'\\', [b'u' | b'U', ..]) => return unsupported("a universal character name"),
            (b'\\', [letter, ..]) => {
                let known = b"abtnvfr".iter().position(|it| it == letter).map(|at| 7 + at as u8);
                (known.unwrap_or(if *letter == b'e' { 27 } else { *letter }), 1)
            }
            _ => (*first, 0),
        };
        bytes.push(byte);
        rest = &later[length..];
    }
    Ok(bytes)
}

/// A `long double` with all the digits of a `double`, as gcc writes `DBL_MAX` and its like.
pub(super) fn exact_long_double(expression: &Node<Expression>) -> Option<Typed> {
    let Expression::Constant(constant) = &expression.node else { return None };
    let Constant::Float(Float { base: FloatBase::Decimal, number: text, suffix }) = &constant.node
    else {
        return None;
    };
    let (value, places) =
        (text.parse::<f64>().ok()?, text.find('e')?.checked_sub(2).filter(|it| *it >= 30)?);
    let is_exact = suffix.format == FloatFormat::LongDouble
        && format!("{value:.places$e}") == text.replace('+', "");
    is_exact.then(|| number(value.to_bits().into(), Scalar::Float(64)))
}

fn real(Float { base, number: text, suffix }: &Float) -> Lowered<Typed> {
    let ty = match suffix.format {
        FloatFormat::Float if !suffix.imaginary => Scalar::Float(32),
        FloatFormat::Double if !suffix.imaginary => Scalar::Float(64),
        _ => return unsupported("`long double`, or a complex number"),
    };
    let bits = match base {
        FloatBase::Decimal => ty.parse(text),
        FloatBase::Hexadecimal => hexadecimal(text).map(|it| match ty {
            Scalar::Float(32) => (it as f32).to_bits().into(),
            _ => it.to_bits().into(),
        }),
    };
    bits.map_or_else(|| unsupported("this constant"), |bits| Ok(number(bits, ty)))
}

/// Such as `1.8p3`, if its digits are exactly a `double`.
fn hexadecimal(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let digits = u128::from_str_radix(&format!("{whole}{fraction}"), 16)
        .ok()
        .filter(|&it| it as f64 as u128 == it)?;
    let exponent =
        exponent.parse::<i32>().ok()?.checked_sub(4 * fraction.len() as i32)?.clamp(-2000, 2000);
    // The first product is exact, so there is only one rounding.
    let first = exponent.clamp(-1000, 800);
    Some(digits as f64 * 2f64.powi(first) * 2f64.powi(exponent - first))
}
