//! Statements. Every loop ends in a jump back to its first instruction.

use lang_c::ast::{self, BlockItem, Expression, ForInitializer, Statement};
use lang_c::span::Node;

use super::code::Label;
use super::expressions::NOTHING;
use super::types::{Type, promoted};
use super::{Lowered, Lowering, Refusal, Scope, Typed, span_of, unsupported};
use crate::Scalar;
use crate::program::{Instruction, Operand, Operator};

impl Lowering<'_> {
    pub(super) fn statement(&mut self, statement: &Node<Statement>) -> Lowered<()> {
        let span = span_of(statement);
        match &statement.node {
            Statement::Compound(items) => self.scoped(span, |it| it.items(items)),
            Statement::Expression(None) => Ok(()),
            Statement::Expression(Some(expression)) => self.effect(expression),
            Statement::Labeled(it) => {
                self.label(&it.node.label)?;
                self.statement(&it.node.statement)
            }
            Statement::If(it) => {
                let [yes, no, end] = [(); 3].map(|()| self.code.label());
                self.test(Some(&it.node.condition), yes, no)?;
                self.statement(&it.node.then_statement)?;
                self.code.emit(Instruction::Jump(end));
                self.code.place(no);
                it.node.else_statement.iter().try_for_each(|it| self.statement(it))?;
                self.code.place(end);
                Ok(())
            }
            Statement::While(it) => {
                self.repeat(Some(&it.node.expression), &it.node.statement, None, None)
            }
            Statement::DoWhile(it) => {
                self.repeat(None, &it.node.statement, None, Some(&it.node.expression))
            }
            Statement::For(Node { node: it, .. }) => self.scoped(span, |own| {
                match &it.initializer.node {
                    ForInitializer::Expression(expression) => own.effect(expression)?,
                    ForInitializer::Declaration(declaration) => own.declaration(declaration)?,
                    _ => {}
                }
                own.repeat(it.condition.as_deref(), &it.statement, it.step.as_deref(), None)
            }),
            Statement::Switch(it) => self.switch(&it.node),
            Statement::Return(value) => self.or_give_up(span, |it| it.leave(value.as_deref())),
            Statement::Asm(_) => self.or_give_up(span, |_| unsupported("assembly")),
            jump => self.or_give_up(span, |it| {
                let target = match jump {
                    Statement::Goto(name) => {
                        Some((it.named_label(name), it.scopes_around(&name.node.name)))
                    }
                    Statement::Continue => it.code.continues.last().copied(),
                    _ => it.code.breaks.last().copied(),
                };
                let Some(target) = target else { return it.invalid("this is not within a loop") };
                it.jump_out(target)
            }),
        }
    }

    pub(super) fn items(&mut self, items: &[Node<BlockItem>]) -> Lowered<()> {
        items.iter().try_for_each(|item| match &item.node {
            BlockItem::Declaration(declaration) => self.declaration(declaration),
            BlockItem::Statement(statement) => self.statement(statement),
            BlockItem::StaticAssert(_) => Ok(()),
        })
    }

    /// GNU C's `({ ... })`, whose value is that of its last statement.
    pub(super) fn statement_expression(&mut self, statement: &Node<Statement>) -> Lowered<Typed> {
        let Statement::Compound(items) = &statement.node else {
            return unsupported("this expression");
        };
        let last = match items.last().map(|it| &it.node) {
            Some(BlockItem::Statement(Node {
                node: Statement::Expression(Some(last)), ..
            })) => Some(last),
            _ => None,
        };
        let (live, name) = (self.code.keep_temporaries(), self.input_name.take());
        self.scopes.push(Scope { span: span_of(statement), ..Scope::default() });
        self.items(&items[..items.len() - usize::from(last.is_some())])?;
        let value = last.map_or(Ok(NOTHING), |last| self.value(last))?;
        // The value may still be in a variable, or be a struct's address.
        let places = self.scopes.pop().into_iter().flat_map(|scope| scope.places);
        for place in places.filter(|it| it.is_address && !matches!(value.ty, Type::Record(_))) {
            self.code.emit(place.unsetting());
        }
        (self.code.live, self.input_name) = (live, name);
        Ok(value)
    }

    fn effect(&mut self, expression: &Node<Expression>) -> Lowered<()> {
        self.or_give_up(span_of(expression), |it| it.value(expression).map(drop))
    }

    /// Goes to `no` if there is a condition and it fails. Otherwise it goes on, at `yes`.
    fn test(&mut self, condition: Option<&Node<Expression>>, yes: Label, no: Label) -> Lowered<()> {
        condition.iter().try_for_each(|condition| {
            self.or_give_up(span_of(condition), |it| it.condition(condition, yes, no))
        })?;
        self.code.place(yes);
        Ok(())
    }

    fn repeat(
        &mut self,
        before: Option<&Node<Expression>>,
        body: &Node<Statement>,
        step: Option<&Node<Expression>>,
        after: Option<&Node<Expression>>,
    ) -> Lowered<()> {
        let [head, start, next, again, end] = [(); 5].map(|()| self.code.label());
        self.code.place(head);
        self.test(before, start, end)?;
        self.code.breaks.push((end, self.scopes.len()));
        self.code.continues.push((next, self.scopes.len()));
        self.statement(body)?;
        self.code.breaks.pop();
        self.code.continues.pop();
        self.code.place(next);
        step.iter().try_for_each(|step| self.effect(step))?;
        self.test(after, again, end)?;
        self.code.emit(Instruction::Jump(head));
        self.code.place(end);
        Ok(())
    }

    fn named_label(&mut self, name: &Node<ast::Identifier>) -> Label {
        let fresh = self.code.label();
        self.code.named.entry(name.node.name.clone()).or_insert((fresh, span_of(name))).0
    }

    fn label(&mut self, label: &Node<ast::Label>) -> Lowered<()> {
        self.code.span = span_of(label);
        if let ast::Label::Identifier(name) = &label.node {
            let own = self.named_label(name);
            self.code.place(own);
            return Ok(());
        }
        let Some(own) = self.code.cases.last_mut().and_then(Vec::pop) else {
            return self.invalid("this is not within a `switch`");
        };
        self.code.place(own);
        Ok(())
    }

    /// The tests come before the body, so that none of them looks like a loop.
    fn switch(&mut self, it: &ast::SwitchStatement) -> Lowered<()> {
        let mut cases = Vec::new();
        cases_of(&it.statement, &mut cases);
        let (labels, end) =
            (Vec::from_iter(cases.iter().map(|_| self.code.label())), self.code.label());
        self.or_give_up(span_of(&it.expression), |own| {
            let value = own.value(&it.expression)?;
            let ty = promoted(own.scalar(&value.ty)?);
            let (value, mut otherwise) = (own.converted(value, &Type::Number(ty))?.operand, end);
            for (case, &label) in std::iter::zip(&cases, &labels) {
                let mut bound =
                    |it| Ok::<_, Refusal>(Operand::Constant(ty.wrap(own.required_integer(it)?)));
                let is_met = match case {
                    ast::Label::Case(only) => {
                        let only = bound(only)?;
                        own.code.binary(Operator::Equal, ty, value, only)
                    }
                    ast::Label::CaseRange(range) => {
                        let pairs =
                            [(bound(&range.node.low)?, value), (value, bound(&range.node.high)?)];
                        let [low, high] =
                            pairs.map(|(a, b)| own.code.binary(Operator::LessOrEqual, ty, a, b));
                        own.code.binary(Operator::And, Scalar::INT, low, high)
                    }
                    _ => {
                        otherwise = label;
                        continue;
                    }
                };
                let next = own.code.label();
                own.code.branch(is_met, label, next);
                own.code.place(next);
            }
            own.code.emit(Instruction::Jump(otherwise));
            Ok(())
        })?;
        self.code.cases.push(labels.into_iter().rev().collect());
        self.code.breaks.push((end, self.scopes.len()));
        self.statement(&it.statement)?;
        self.code.breaks.pop();
        self.code.cases.pop();
        self.code.place(end);
        Ok(())
    }

    fn leave(&mut self, value: Option<&Node<Expression>>) -> Lowered<()> {
        let ty = self.code.result.clone().unwrap_or(Type::Void);
        let value = value
            .map(|value| self.value(value).and_then(|it| self.converted(it, &ty)))
            .transpose()?;
        let result = match (value, &ty) {
            (Some(value), Type::Record(_)) => {
                // The caller's object is the last parameter.
                let to = Operand::Local(self.code.function.parameters as u32 - 1);
                self.code.emit(Instruction::Copy {
                    to,
                    from: value.operand,
                    size: self.layout(&ty)?.0,
                });
                to
            }
            (value, _) => value.map_or(Operand::Unset, |it| it.operand),
        };
        self.code.emit(Instruction::Return(result));
        Ok(())
    }
}

/// The labels of a `switch` in their order, without those of another within it.
fn cases_of<'t>(statement: &'t Node<Statement>, cases: &mut Vec<&'t ast::Label>) {
    match &statement.node {
        Statement::Labeled(it) => {
            cases.extend(
                Some(&it.node.label.node).filter(|it| !matches!(it, ast::Label::Identifier(_))),
            );
            cases_of(&it.node.statement, cases);
        }
        Statement::Compound(items) => items.iter().for_each(|item| {
            if let BlockItem::Statement(inner) = &item.node {
                cases_of(inner, cases);
            }
        }),
        Statement::If(it) => [&it.node.then_statement]
            .into_iter()
            .chain(&it.node.else_statement)
            .for_each(|it| cases_of(it, cases)),
        Statement::While(it) => cases_of(&it.node.statement, cases),
        Statement::DoWhile(it) => cases_of(&it.node.statement, cases),
        Statement::For(it) => cases_of(&it.node.statement, cases),
        _ => {}
    }
}
