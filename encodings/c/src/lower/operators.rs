//! The operators, on values of any type.

use lang_c::ast::{BinaryOperator as Binary, UnaryOperator as Unary};

use super::constants::number;
use super::types::{Type, common, promoted};
use super::{Lowered, Lowering, Typed};
use crate::program::{Instruction, Operand, Operator};
use crate::{Property, Scalar};

/// The operator of `+=` and its like.
pub(crate) fn of_assignment(operator: &Binary) -> Option<Binary> {
    Some(match operator {
        Binary::AssignMultiply => Binary::Multiply,
        Binary::AssignDivide => Binary::Divide,
        Binary::AssignModulo => Binary::Modulo,
        Binary::AssignPlus => Binary::Plus,
        Binary::AssignMinus => Binary::Minus,
        Binary::AssignShiftLeft => Binary::ShiftLeft,
        Binary::AssignShiftRight => Binary::ShiftRight,
        Binary::AssignBitwiseAnd => Binary::BitwiseAnd,
        Binary::AssignBitwiseXor => Binary::BitwiseXor,
        Binary::AssignBitwiseOr => Binary::BitwiseOr,
        _ => return None,
    })
}

impl Lowering<'_> {
    /// 1 if a value is not zero, and else 0.
    pub(super) fn truth(&mut self, value: Typed) -> Lowered<Operand> {
        Ok(self.operate(&Binary::NotEquals, value, number(0, Scalar::INT))?.operand)
    }

    pub(super) fn unary(&mut self, operator: &Unary, value: Typed) -> Lowered<Typed> {
        if *operator == Unary::Negate {
            return self.operate(&Binary::Equals, value, number(0, Scalar::INT));
        }
        let ty = promoted(self.arithmetic(&value.ty)?);
        let value = self.converted(value, &Type::Number(ty))?;
        match (operator, ty) {
            (Unary::Minus, Scalar::Float(_)) => {
                Ok(self.with_sign(Operator::Xor, value.operand, ty))
            }
            (Unary::Minus, _) => self.operate(&Binary::Minus, number(0, ty), value),
            (Unary::Complement, _) => {
                self.operate(&Binary::BitwiseXor, value, number(ty.wrap(-1), ty))
            }
            _ => Ok(value),
        }
    }

    /// A floating-point number with its sign flipped by `Xor`, or cleared by `And`.
    pub(super) fn with_sign(&mut self, operator: Operator, value: Operand, ty: Scalar) -> Typed {
        let mask = (1 << (ty.bits() - 1)) - i128::from(operator == Operator::And);
        let operand = self.code.binary(
            operator,
            Scalar::Unsigned(ty.bits() as u8),
            value,
            Operand::Constant(mask),
        );
        Typed { operand, ty: Type::Number(ty) }
    }

    fn arithmetic(&self, ty: &Type) -> Lowered<Scalar> {
        match self.scalar(ty)? {
            Scalar::Pointer(_) => self.invalid("this operator needs numbers"),
            number => Ok(number),
        }
    }

    pub(super) fn operate(
        &mut self,
        written: &Binary,
        left: Typed,
        right: Typed,
    ) -> Lowered<Typed> {
        let operator = match written {
            Binary::Greater => return self.operate(&Binary::Less, right, left),
            Binary::GreaterOrEqual => return self.operate(&Binary::LessOrEqual, right, left),
            Binary::NotEquals => {
                let equal = self.operate(&Binary::Equals, left, right)?.operand;
                let operand =
                    self.code.binary(Operator::Xor, Scalar::INT, equal, Operand::Constant(1));
                return Ok(Typed { operand, ty: Type::INT });
            }
            Binary::Plus => Operator::Add,
            Binary::Minus => Operator::Subtract,
            Binary::Multiply => Operator::Multiply,
            Binary::Divide => Operator::Divide,
            Binary::Modulo => Operator::Remainder,
            Binary::BitwiseAnd => Operator::And,
            Binary::BitwiseOr => Operator::Or,
            Binary::BitwiseXor => Operator::Xor,
            Binary::ShiftLeft => {
                Operator::ShiftLeft { is_strict: *self.property == Property::Overflow }
            }
            Binary::ShiftRight => Operator::ShiftRight,
            Binary::Less => Operator::Less,
            Binary::LessOrEqual => Operator::LessOrEqual,
            _ => Operator::Equal,
        };
        let is_comparison =
            matches!(operator, Operator::Equal | Operator::Less | Operator::LessOrEqual);
        if matches!((&left.ty, &right.ty), (Type::Pointer(_), _) | (_, Type::Pointer(_))) {
            return self.on_pointers(operator, is_comparison, left, right);
        }
        let (own, other) = (self.arithmetic(&left.ty)?, self.arithmetic(&right.ty)?);
        let takes_reals = is_comparison
            || matches!(
                operator,
                Operator::Add | Operator::Subtract | Operator::Multiply | Operator::Divide
            );
        if !(takes_reals || left.ty.is_integer() && right.ty.is_integer()) {
            return self.invalid("this operator needs integers");
        }
        let is_shift = matches!(operator, Operator::ShiftLeft { .. } | Operator::ShiftRight);
        let ty = if is_shift { promoted(own) } else { common(own, other) };
        let left = self.code.convert(left.operand, own, ty);
        let right =
            if is_shift { right.operand } else { self.code.convert(right.operand, other, ty) };
        let operand = self.code.binary(operator, ty, left, right);
        Ok(Typed { operand, ty: if is_comparison { Type::INT } else { Type::Number(ty) } })
    }

    fn on_pointers(
        &mut self,
        operator: Operator,
        is_comparison: bool,
        left: Typed,
        right: Typed,
    ) -> Lowered<Typed> {
        let (address, distance) = (self.address_type(), Scalar::Signed(self.unit.model().bits()));
        match (operator, &left.ty, &right.ty) {
            _ if is_comparison => {
                let any = Type::Void.pointer();
                let (left, right) = (self.converted(left, &any)?, self.converted(right, &any)?);
                Ok(Typed {
                    operand: self.code.binary(operator, address, left.operand, right.operand),
                    ty: Type::INT,
                })
            }
            (Operator::Subtract, Type::Pointer(element), Type::Pointer(_)) => {
                let (size, bytes) = (
                    self.size(element)?,
                    self.code.binary(operator, address, left.operand, right.operand),
                );
                Ok(Typed {
                    operand: self.code.binary(Operator::Divide, distance, bytes, size),
                    ty: Type::Number(distance),
                })
            }
            (Operator::Add, Type::Number(_), _) => self.on_pointers(operator, false, right, left),
            (Operator::Add | Operator::Subtract, Type::Pointer(element), index)
                if index.is_integer() =>
            {
                let (mut scale, pointer, index) =
                    (self.size(element)?, left.operand, right.operand);
                if operator == Operator::Subtract {
                    scale = self.code.binary(operator, distance, Operand::Constant(0), scale);
                }
                let operand = self.code.computed(|to| Instruction::Offset {
                    to,
                    pointer,
                    index,
                    scale,
                    is_checked: true,
                });
                Ok(Typed { operand, ty: left.ty })
            }
            _ => self.invalid("this operator cannot take these pointers"),
        }
    }
}
