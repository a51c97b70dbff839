//! Expressions, for their values or as conditions. Operands go from left to right.

use lang_c::ast::*;
use lang_c::span::Node;

use super::code::Label;
use super::constants::{exact_long_double, number};
use super::operators::of_assignment;
use super::order::{OPEN_ORDER, Part};
use super::types::{Type, common};
use super::{Binding, Lowered, Lowering, Place, Typed, span_of, unsupported};
use crate::Scalar;
use crate::program::{Instruction, Operand};
use crate::rewrite::{ADDED, OTHER, RESULT};

const LONGEST_SUM: usize = 16;

pub(super) const NOTHING: Typed = Typed { operand: Operand::Constant(0), ty: Type::Void };

impl Lowering<'_> {
    pub(super) fn value(&mut self, expression: &Node<Expression>) -> Lowered<Typed> {
        self.budget.spend(10)?;
        if let Some(place) = self.designated(expression, false)? {
            return self.read(&place);
        }
        let size = self.size_type();
        match &expression.node {
            Expression::Identifier(name) => self.named(&name.node.name),
            Expression::Constant(constant) => self.constant(&constant.node),
            Expression::Call(call) => self.call(call),
            Expression::UnaryOperator(it) => self.unary_expression(it),
            Expression::BinaryOperator(it) => self.binary_expression(expression, &it.node),
            Expression::Conditional(it) => self.conditional(&it.node),
            Expression::Comma(all) => all.iter().try_fold(NOTHING, |_, it| self.value(it)),
            Expression::Statement(statement) => self.statement_expression(statement),
            Expression::Cast(it) => {
                let ty = self.type_name(&it.node.type_name.node)?;
                let value = exact_long_double(&it.node.expression)
                    .map_or_else(|| self.value(&it.node.expression), Ok)?;
                self.code.span = span_of(expression);
                self.converted(value, &ty)
            }
            Expression::SizeOfTy(it) => {
                let ty = self.type_name(&it.node.0.node)?;
                Ok(Typed { operand: self.size(&ty)?, ty: Type::Number(size) })
            }
            Expression::SizeOfVal(it) => {
                let mut ty = self.type_of(&it.node.0)?;
                if ty.has_variable_length() {
                    ty = self.place(&it.node.0)?.ty;
                }
                Ok(Typed { operand: self.size(&ty)?, ty: Type::Number(size) })
            }
            Expression::OffsetOf(it) if it.node.designator.node.members.is_empty() => {
                let ty = self.type_name(&it.node.type_name.node)?;
                Ok(number(self.field(&ty, &it.node.designator.node.base.node.name)?.0.into(), size))
            }
            Expression::VaArg(_) => unsupported("`va_arg`"),
            Expression::GenericSelection(_) => unsupported("`_Generic`"),
            _ => unsupported("this expression"),
        }
    }

    /// The operand whose code began at `start`, and the other.
    pub(super) fn then_value(
        &mut self,
        start: usize,
        first: Typed,
        next: &Node<Expression>,
        may_swap: bool,
    ) -> Lowered<(Typed, Typed)> {
        let (earlier, second) = (self.code.part(start, &first), self.value(next)?);
        let later = self.code.part(earlier.code.end, &second);
        let is_turned = first.ty.is_integer() && matches!(second.ty, Type::Pointer(_));
        self.code.in_any_order(vec![earlier, later], may_swap || is_turned);
        Ok((first, second))
    }

    fn named(&mut self, name: &str) -> Lowered<Typed> {
        match self.binding(name).cloned() {
            Some(Binding::Constant(value)) => Ok(number(value, Scalar::INT)),
            Some(Binding::Function(ty)) => {
                Ok(Typed { operand: self.function_address(name)?, ty: ty.pointer() })
            }
            Some(Binding::Unusable(what)) => unsupported(what),
            _ if name.starts_with("__") => unsupported(format!("`{name}`")),
            _ => self.invalid(format!("`{name}` is not declared")),
        }
    }

    fn unary_expression(&mut self, whole: &Node<UnaryOperatorExpression>) -> Lowered<Typed> {
        let (operator, operand) = (&whole.node.operator.node, &*whole.node.operand);
        let step = match operator {
            UnaryOperator::PreIncrement | UnaryOperator::PostIncrement => BinaryOperator::Plus,
            UnaryOperator::PreDecrement | UnaryOperator::PostDecrement => BinaryOperator::Minus,
            UnaryOperator::Address => {
                return match self.designated(operand, true)? {
                    Some(place) => Ok(Typed { operand: place.operand, ty: place.ty.pointer() }),
                    None => match self.value(operand)? {
                        function @ Typed { operand: Operand::Function(_), .. } => Ok(function),
                        _ => self.invalid("this has no address"),
                    },
                };
            }
            _ => {
                let value = self.value(operand)?;
                self.code.span = span_of(whole);
                return self.unary(operator, value);
            }
        };
        let place = self.place(operand)?;
        let mut old = self.read(&place)?;
        self.code.span = span_of(whole);
        old.operand = self.code.kept(old.operand);
        let new = self.operate(&step, old.clone(), number(1, Scalar::INT))?;
        let new = self.assign(&place, new)?;
        Ok(if matches!(operator, UnaryOperator::PreIncrement | UnaryOperator::PreDecrement) {
            new
        } else {
            old
        })
    }

    fn binary_expression(
        &mut self,
        whole: &Node<Expression>,
        it: &BinaryOperatorExpression,
    ) -> Lowered<Typed> {
        let (operator, left, right) = (&it.operator.node, &*it.lhs, &*it.rhs);
        match (operator, of_assignment(operator)) {
            (BinaryOperator::LogicalAnd | BinaryOperator::LogicalOr, _) => {
                self.logical(*operator == BinaryOperator::LogicalOr, left, right)
            }
            (BinaryOperator::Assign, _) | (_, Some(_)) => self.assignment(whole, it),
            _ => {
                let is_equation =
                    matches!(operator, BinaryOperator::Equals | BinaryOperator::NotEquals);
                let (left, right) =
                    if is_equation { self.as_pointers(left, right)? } else { (left, right) };
                let may_swap = !self.keeps_its_place(left) || !self.keeps_its_place(right);
                let (start, first) = (self.code.length(), self.value(left)?);
                let (left, right) = self.then_value(start, first, right, may_swap)?;
                self.code.span = span_of(whole);
                self.operate(operator, left, right)
            }
        }
    }

    /// CIL compares pointers as `(unsigned long) p`. Gives the sides without those casts, if both are
    /// such or zero.
    fn as_pointers<'t>(
        &mut self,
        left: &'t Node<Expression>,
        right: &'t Node<Expression>,
    ) -> Lowered<(&'t Node<Expression>, &'t Node<Expression>)> {
        let own = self.cast_pointer(left)?.or(is_zero(left).then_some(left));
        Ok(own
            .zip(self.cast_pointer(right)?.or(is_zero(right).then_some(right)))
            .unwrap_or((left, right)))
    }

    fn cast_pointer<'t>(
        &mut self,
        expression: &'t Node<Expression>,
    ) -> Lowered<Option<&'t Node<Expression>>> {
        let Expression::Cast(cast) = &expression.node else { return Ok(None) };
        let (ty, inner) = (
            self.unevaluated(|it| it.type_name(&cast.node.type_name.node))?,
            &*cast.node.expression,
        );
        // It is lowered twice, which must not happen within itself again and again.
        let is_shallow = !self.unit.text()[span_of(inner)].contains('=');
        let is_wide = ty == Type::Number(self.size_type());
        Ok((is_wide && is_shallow && matches!(self.type_of(inner)?, Type::Pointer(_)))
            .then_some(inner))
    }

    /// As in gcc, the right side comes first, unless it is just a call.
    fn assignment(
        &mut self,
        whole: &Node<Expression>,
        it: &BinaryOperatorExpression,
    ) -> Lowered<Typed> {
        let (operator, start) = (of_assignment(&it.operator.node), self.code.length());
        let early = (self.is_call(&it.rhs) && operator.is_none())
            .then(|| self.place(&it.lhs))
            .transpose()?;
        let (is_early, middle) = (early.is_some(), self.code.length());
        self.input_name = is_early.then(|| {
            self.unit.text()[span_of(&it.lhs)].replace(OTHER, "").split_whitespace().collect()
        });
        let mut value = self.value(&it.rhs)?;
        self.input_name = None;
        let right = self.code.part(middle, &value);
        let place = early.map_or_else(|| self.place(&it.lhs), Ok)?;
        self.code.span = span_of(whole);
        if self.changes(start, &place)? {
            return unsupported(OPEN_ORDER);
        }
        let address = if place.is_address { place.operand } else { NOTHING.operand };
        let code = if is_early { start..middle } else { right.code.end..self.code.length() };
        let left = Part { code, value: Typed { operand: address, ..NOTHING } };
        // gcc takes a call that needs converting first, and drops a cast that does nothing.
        let may_swap = match it.rhs.node {
            _ if is_early => value.ty != place.ty,
            Expression::Cast(_) => true,
            _ => !self.keeps_its_place(&it.rhs),
        };
        let parts = if is_early { vec![left, right] } else { vec![right, left] };
        self.code.in_any_order(parts, may_swap);
        if let Some(operator) = operator {
            let old = self.read(&place)?;
            value = self.operate(&operator, old, value)?;
        }
        self.assign(&place, value)
    }

    /// Whether the code since `start` assigns to a variable by its name, as in `i = i++`.
    fn changes(&self, start: usize, variable: &Place) -> Lowered<bool> {
        if !self.code.has_effects_since(start) || matches!(variable.operand, Operand::Temporary(_))
        {
            return Ok(false);
        }
        let code = &self.code.function.code[start..];
        self.budget.spend(code.len() as u64)?;
        Ok(code.iter().any(|it| match *it {
            Instruction::Move { to, .. } => !variable.is_address && to == variable.operand,
            Instruction::Store { address, .. } => {
                variable.is_address && address == variable.operand
            }
            _ => false,
        }))
    }

    /// Whether gcc works an operand out where it stands. It rearranges many others, as it makes
    /// `b - a` of `-a + b`. Only a few levels are looked at, since each operand within is asked again.
    pub(super) fn keeps_its_place(&self, mut operand: &Node<Expression>) -> bool {
        use BinaryOperator::{BitwiseAnd, Modulo, Plus};
        let is_above_one = |it: &Node<Expression>| {
            let digits = self.unit.text()[span_of(it)].trim_end_matches(['u', 'U']);
            digits.parse::<u64>().is_ok_and(|it| it > 1)
        };
        for _ in 0..LONGEST_SUM {
            operand = match &operand.node {
                Expression::Cast(it) => &it.node.expression,
                Expression::BinaryOperator(it) => match it.node.operator.node {
                    Plus if self.is_call(&it.node.rhs) => &it.node.lhs,
                    Modulo | BitwiseAnd if is_above_one(&it.node.rhs) => &it.node.lhs,
                    _ => return false,
                },
                _ => return self.is_call(operand),
            };
        }
        false
    }

    /// What a rewriting has put around a call must not change the order.
    fn is_call(&self, expression: &Node<Expression>) -> bool {
        let is_added = |it: &Node<Expression>| self.unit.text()[span_of(it)].contains(ADDED);
        match &expression.node {
            Expression::Call(_) => true,
            Expression::Comma(all) if let [first, last] = &all[..] => {
                is_added(first) && self.is_call(last)
            }
            Expression::Statement(_) => {
                self.unit.text()[span_of(expression)].ends_with(&format!("{RESULT}; }})"))
            }
            _ => false,
        }
    }

    fn logical(
        &mut self,
        is_or: bool,
        left: &Node<Expression>,
        right: &Node<Expression>,
    ) -> Lowered<Typed> {
        let first = self.value(left)?;
        let operand = match self.truth(first)? {
            known @ Operand::Constant(truth) if (truth != 0) == is_or => known,
            Operand::Constant(_) => self.value(right).and_then(|it| self.truth(it))?,
            first => {
                let (to, more, end) = (
                    Operand::Temporary(self.code.temporary()),
                    self.code.label(),
                    self.code.label(),
                );
                self.code.emit(Instruction::Move { to, from: first });
                self.code.branch(
                    first,
                    if is_or { end } else { more },
                    if is_or { more } else { end },
                );
                self.code.place(more);
                let from = self.value(right).and_then(|it| self.truth(it))?;
                self.code.emit(Instruction::Move { to, from });
                self.code.place(end);
                to
            }
        };
        Ok(Typed { operand, ty: Type::INT })
    }

    fn conditional(&mut self, it: &ConditionalExpression) -> Lowered<Typed> {
        let condition = self.value(&it.condition).and_then(|it| self.truth(it))?;
        if let Operand::Constant(truth) = condition {
            let (taken, other) = if truth == 0 {
                (&it.else_expression, &it.then_expression)
            } else {
                (&it.then_expression, &it.else_expression)
            };
            let (other, value) = (self.unevaluated(|it| it.value(other))?, self.value(taken)?);
            let ty = joined(&value, &other);
            return self.converted(value, &ty);
        }
        // The type is known only after both sides, so the first is converted after the second.
        let (to, [yes, no, converting, end]) =
            (Operand::Temporary(self.code.temporary()), [(); 4].map(|()| self.code.label()));
        self.code.branch(condition, yes, no);
        self.code.place(yes);
        let first = self.value(&it.then_expression)?;
        self.code.emit(Instruction::Jump(converting));
        self.code.place(no);
        let second = self.value(&it.else_expression)?;
        let ty = joined(&first, &second);
        for (value, next) in [(second, converting), (first, end)] {
            let from = self.converted(value, &ty)?.operand;
            self.code.emit(Instruction::Move { to, from });
            self.code.emit(Instruction::Jump(end));
            self.code.place(next);
        }
        Ok(Typed { operand: to, ty })
    }

    /// Goes to one of two labels.
    pub(super) fn condition(
        &mut self,
        expression: &Node<Expression>,
        yes: Label,
        no: Label,
    ) -> Lowered<()> {
        let value = self.value(expression)?;
        let truth = if value.ty.is_integer() { value.operand } else { self.truth(value)? };
        self.code.branch(truth, yes, no);
        Ok(())
    }
}

/// Whether it is `0`, with any casts.
fn is_zero(expression: &Node<Expression>) -> bool {
    match &expression.node {
        Expression::Constant(it) => {
            matches!(&it.node, Constant::Integer(it) if it.number.trim_matches('0').is_empty())
        }
        Expression::Cast(it) => is_zero(&it.node.expression),
        _ => false,
    }
}

/// The type of a conditional with these two sides.
fn joined(one: &Typed, other: &Typed) -> Type {
    let is_null = |it: &Typed| it.operand == Operand::Constant(0) && it.ty == Type::Void.pointer();
    match (&one.ty, &other.ty) {
        (Type::Number(one), Type::Number(other)) => Type::Number(common(*one, *other)),
        (Type::Void, _) | (_, Type::Void) => Type::Void,
        (Type::Pointer(_), Type::Pointer(_)) if is_null(one) => other.ty.clone(),
        (Type::Pointer(_), Type::Pointer(_)) if is_null(other) => one.ty.clone(),
        (Type::Pointer(a), Type::Pointer(b)) if a != b => {
            Type::Unsupported("what a choice of two types of pointer points to").pointer()
        }
        (Type::Number(_), _) => other.ty.clone(),
        _ => one.ty.clone(),
    }
}
