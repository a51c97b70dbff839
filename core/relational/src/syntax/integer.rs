//! Integer expressions.

use super::{Arithmetic, Binder, Decl, Expr, Formula, Op, Term};
use crate::Error;

/// An expression whose value is an integer.
///
/// The bit width, and what happens beyond it, are [`Options`](crate::Options) of the session.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct IntExpr(pub(crate) Term);

macro_rules! operators {
    ($($(#[$doc:meta])* $name:ident($($other:ident)?) => $op:ident;)*) => {$(
        $(#[$doc])*
        pub fn $name(&self $(, $other: &IntExpr)?) -> Self {
            Self(Term::new(Op::Arithmetic(Arithmetic::$op), 0, [&self.0 $(, &$other.0)?]))
        }
    )*};
}

impl IntExpr {
    /// A constant.
    pub fn constant(value: i128) -> Self {
        Self(Term::new(Op::Number(value), 0, []))
    }

    /// The integer with these bits in two's complement, least significant first. The last bit is
    /// the sign, so end with false for a natural number.
    pub fn from_bits(bits: &[Formula]) -> Self {
        Self(Term::new(Op::FromBits, 0, bits.iter().map(|bit| &bit.0)))
    }

    /// The sum of `term` over all values of the declared variables.
    pub fn sum(decls: impl IntoIterator<Item = Decl>, term: &IntExpr) -> Self {
        Self(match Decl::first_order("a sum", decls) {
            Ok(decls) => {
                decls.iter().fold(term.0.clone(), |body, decl| decl.bind(Binder::Sum, 0, &body))
            }
            Err(error) => Term::malformed(error, [&term.0]),
        })
    }

    /// `then` if `condition` holds, and else `otherwise`.
    pub fn if_else(condition: &Formula, then: &IntExpr, otherwise: &IntExpr) -> Self {
        Self(Term::if_else(&condition.0, &then.0, &otherwise.0))
    }

    /// The value, if it is a literal. Arithmetic is not folded, since it depends on the width.
    #[doc(hidden)]
    pub fn as_constant(&self) -> Option<i128> {
        if let Op::Number(value) = self.0.op() { Some(*value) } else { None }
    }

    /// Whether every variable in it is declared in it.
    #[doc(hidden)]
    pub fn is_closed(&self) -> bool {
        self.0.free().is_empty()
    }

    /// The first fault made in building it, such as an arity mismatch.
    pub fn check(&self) -> Result<(), Error> {
        self.0.check()
    }

    operators! {
        /// `self + other`.
        plus(other) => Add;
        /// `self - other`.
        minus(other) => Sub;
        /// `self * other`.
        times(other) => Mul;
        /// `self / other`, rounded towards zero.
        divided_by(other) => Div;
        /// `self % other`, which takes the sign of `self`.
        remainder(other) => Rem;
        /// Bitwise and.
        bit_and(other) => And;
        /// Bitwise or.
        bit_or(other) => Or;
        /// Bitwise exclusive or.
        bit_xor(other) => Xor;
        /// `self << places`.
        shift_left(places) => ShiftLeft;
        /// `self >> places`, filling with the sign.
        shift_right(places) => ShiftRight;
        /// `self >>> places`, filling with zeros from the bit width down.
        shift_right_logical(places) => ShiftRightLogical;
        /// `-self`.
        negate() => Neg;
        /// Bitwise not: `-self - 1`.
        bit_not() => Not;
        /// The absolute value.
        abs() => Abs;
        /// -1, 0 or 1.
        signum() => Signum;
    }

    /// `self == other`.
    pub fn equals(&self, other: &IntExpr) -> Formula {
        Formula(Term::new(Op::IntEqual, 0, [&self.0, &other.0]))
    }

    /// `self < other`.
    pub fn less_than(&self, other: &IntExpr) -> Formula {
        Formula(Term::new(Op::IntLess, 0, [&self.0, &other.0]))
    }

    /// `self <= other`.
    pub fn at_most(&self, other: &IntExpr) -> Formula {
        other.less_than(self).not()
    }

    /// `self > other`.
    pub fn greater_than(&self, other: &IntExpr) -> Formula {
        other.less_than(self)
    }

    /// `self >= other`.
    pub fn at_least(&self, other: &IntExpr) -> Formula {
        self.less_than(other).not()
    }

    /// The atom that stands for this integer. When integers wrap, so do those of the atoms.
    pub fn to_atom(&self) -> Expr {
        Expr(Term::new(Op::AtomOf, 1, [&self.0]))
    }

    /// The atoms that stand for the values of its set bits. The sign bit's value is negative.
    pub fn to_bits(&self) -> Expr {
        Expr(Term::new(Op::BitsOf, 1, [&self.0]))
    }
}
