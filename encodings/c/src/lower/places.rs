//! What expressions designate, and reading and writing that.

use lang_c::ast::{BinaryOperator, Expression, MemberOperator, UnaryOperator};
use lang_c::span::Node;

use super::constants::string_bytes;
use super::types::Type;
use super::{Binding, Lowered, Lowering, Place, Typed, span_of, unsupported};
use crate::Scalar;
use crate::program::{Instruction, Operand, Operator};

impl Lowering<'_> {
    /// What an expression designates, unless it is only a value. Where just its address is wanted,
    /// it may be one past an array.
    pub(super) fn designated(
        &mut self,
        expression: &Node<Expression>,
        is_address_wanted: bool,
    ) -> Lowered<Option<Place>> {
        let at = |operand, ty| Ok(Some(Place { operand, is_address: true, ty }));
        self.code.span = span_of(expression);
        match &expression.node {
            Expression::Identifier(name) => match self.binding(&name.node.name) {
                Some(Binding::Variable(place)) => Ok(Some(place.clone())),
                _ => Ok(None),
            },
            Expression::StringLiteral(parts) => Ok(Some(self.string(string_bytes(&parts.node)?))),
            Expression::UnaryOperator(it)
                if it.node.operator.node == UnaryOperator::Indirection =>
            {
                let pointer = self.value(&it.node.operand)?;
                self.code.span = span_of(expression);
                self.pointed_at(pointer).map(Some)
            }
            Expression::BinaryOperator(it) if it.node.operator.node == BinaryOperator::Index => {
                let start = self.code.length();
                let array = self.designated(&it.node.lhs, false)?;
                let length = array
                    .as_ref()
                    .and_then(|it| if let Type::Array(_, length) = it.ty { length } else { None });
                let array = if let Some(array) = array {
                    self.read(&array)?
                } else {
                    self.value(&it.node.lhs)?
                };
                let may_swap = length.is_none() || !self.keeps_its_place(&it.node.rhs);
                let (array, index) = self.then_value(start, array, &it.node.rhs, may_swap)?;
                self.code.span = span_of(expression);
                if let Some(length) = length.filter(|it| !matches!(it, Operand::Constant(0))) {
                    let operator =
                        if is_address_wanted { Operator::LessOrEqual } else { Operator::Less };
                    let (own, wide) = (self.scalar(&index.ty)?, Scalar::Unsigned(64));
                    let index = self.code.convert(index.operand, own, wide);
                    let is_within = self.code.binary(operator, wide, index, length);
                    self.code
                        .emit(Instruction::Require(is_within, "an index outside of its array"));
                }
                let pointer = self.operate(&BinaryOperator::Plus, array, index)?;
                self.pointed_at(pointer).map(Some)
            }
            Expression::Member(it) => {
                let whole = self.value(&it.node.expression)?;
                self.code.span = span_of(expression);
                let ty = if it.node.operator.node == MemberOperator::Indirect {
                    self.pointed_at(whole.clone())?.ty
                } else {
                    whole.ty
                };
                let (offset, ty) = self.field(&ty, &it.node.identifier.node.name)?;
                at(self.code.offset(whole.operand, offset), ty)
            }
            Expression::CompoundLiteral(it) => {
                let ty = self.type_name(&it.node.type_name.node)?;
                self.compound_literal(ty, &it.node.initializer_list).map(Some)
            }
            _ => Ok(None),
        }
    }

    pub(super) fn place(&mut self, expression: &Node<Expression>) -> Lowered<Place> {
        if let Some(place) = self.designated(expression, false)? {
            return Ok(place);
        }
        self.value(expression)?;
        self.invalid("this cannot be assigned to")
    }

    fn pointed_at(&mut self, pointer: Typed) -> Lowered<Place> {
        match pointer.ty {
            Type::Pointer(ty) => {
                Ok(Place { operand: pointer.operand, is_address: true, ty: (*ty).clone() })
            }
            _ => self.invalid("this is no pointer"),
        }
    }

    pub(super) fn part_of(&mut self, whole: &Place, offset: u64, ty: Type) -> Place {
        Place { operand: self.code.offset(whole.operand, offset), is_address: true, ty }
    }

    pub(super) fn read(&mut self, Place { operand, is_address, ty }: &Place) -> Lowered<Typed> {
        let operand = match ty {
            Type::Array(..) | Type::Function(..) | Type::Record(_) | Type::Void => *operand,
            _ if *is_address => {
                let ty = self.scalar(ty)?;
                self.code.computed(|to| Instruction::Load { to, ty, address: *operand })
            }
            _ => *operand,
        };
        Ok(Typed { operand, ty: ty.clone().decayed() })
    }

    /// Gives the value that is assigned.
    pub(super) fn assign(&mut self, place: &Place, value: Typed) -> Lowered<Typed> {
        let value = self.converted(value, &place.ty)?;
        self.code.emit(match &place.ty {
            Type::Record(_) => Instruction::Copy {
                to: place.operand,
                from: value.operand,
                size: self.layout(&place.ty)?.0,
            },
            ty if place.is_address => Instruction::Store {
                ty: self.scalar(ty)?,
                address: place.operand,
                value: value.operand,
            },
            _ => Instruction::Move { to: place.operand, from: value.operand },
        });
        Ok(value)
    }

    pub(super) fn converted(&mut self, value: Typed, ty: &Type) -> Lowered<Typed> {
        let operand = match (&value.ty, ty) {
            (_, Type::Void) => Operand::Constant(0),
            (Type::Unsupported(what), _) | (_, Type::Unsupported(what)) => {
                return unsupported(*what);
            }
            (Type::Number(from), Type::Number(into)) => {
                self.code.convert(value.operand, *from, *into)
            }
            (Type::Pointer(_), Type::Pointer(_)) => value.operand,
            (Type::Pointer(_), Type::Number(Scalar::Bool)) => self.truth(value)?,
            (Type::Pointer(_), Type::Number(_)) | (Type::Number(_), Type::Pointer(_)) => {
                match value.operand {
                    Operand::Constant(0) => value.operand,
                    _ => return unsupported("a conversion between a pointer and an integer"),
                }
            }
            (Type::Record(from), Type::Record(into)) if from == into => value.operand,
            (_, Type::Record(it)) if self.records[*it].is_union => {
                return unsupported("a conversion to a union");
            }
            _ => return self.invalid("this value does not have the type that is needed"),
        };
        Ok(Typed { operand, ty: ty.clone() })
    }

    /// The type of an expression, before an array or a function becomes a pointer.
    pub(super) fn type_of(&mut self, expression: &Node<Expression>) -> Lowered<Type> {
        if let Expression::Identifier(name) = &expression.node
            && let Some(Binding::Function(ty)) = self.binding(&name.node.name)
        {
            return Ok(ty.clone());
        }
        self.unevaluated(|it| match it.designated(expression, false)? {
            Some(place) => Ok(place.ty),
            None => Ok(it.value(expression)?.ty),
        })
    }
}
