//! The places in the main file's functions where something can be added.

use lang_c::ast::*;
use lang_c::span::{Node, Span as Extent};
use lang_c::visit::{self, Visit};
use rustc_hash::FxHashSet;

use crate::lower::{declared_name, span_of};
use crate::{Span, Unit};

pub(crate) struct Site {
    pub kind: Kind,
    pub span: Span,
    /// What a witness calls its place: the start of a statement or of a decision's, or a call's `)`.
    pub anchor: usize,
    pub line: usize,
}

#[derive(PartialEq, Eq)]
pub(crate) enum Kind {
    /// Neither a block nor a label. An item is directly within a block, so another can go beside it.
    Statement { is_item: bool, form: Form, may_repeat: bool },
    /// The statement after a label of a `switch`.
    Case,
    /// What an `if`, a loop or a `?` tests, with whether that has a `&&` or a `||`.
    Decision { is_compound: bool },
    /// A part of a decision, or an operand of `&&` or `||`, that has neither at its top.
    Condition,
    /// `callee` is empty if it is no name.
    Call { callee: String, is_void: bool },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    /// An expression or a declaration, which has an end to come to.
    Simple,
    Jump,
    Other,
}

/// The sites, each before those within it.
pub(crate) struct Sites<'a> {
    unit: &'a Unit,
    pub all: Vec<Site>,
    /// The functions that have a body, in any file.
    pub defined: FxHashSet<&'a str>,
    /// Those that are declared to give nothing.
    void: FxHashSet<&'a str>,
}

impl<'a> Sites<'a> {
    pub fn of(unit: &'a Unit) -> Self {
        let mut sites = Self {
            unit,
            all: Vec::new(),
            defined: FxHashSet::default(),
            void: FxHashSet::default(),
        };
        unit.walk(|tree| {
            sites.void = tree.0.iter().flat_map(|it| void_functions(&it.node)).collect();
            for item in &tree.0 {
                if let ExternalDeclaration::FunctionDefinition(Node { node: definition, .. }) =
                    &item.node
                {
                    sites.defined.insert(declared_name(&definition.declarator.node));
                    sites.statement(&definition.statement, false, false);
                }
            }
        });
        sites
    }

    fn add(&mut self, kind: Kind, mut span: Span, anchor: usize) {
        // The parser counts the space after some constructs as theirs, and line markers as space.
        while let Some(last) = self.unit.text()[span.clone()]
            .trim_end()
            .rsplit_once('\n')
            .filter(|it| it.1.starts_with('#'))
        {
            span.end = span.start + last.0.len();
        }
        span.end = span.start + self.unit.text()[span.clone()].trim_end().len();
        self.all.extend(self.unit.line(anchor).map(|line| Site { kind, span, anchor, line }));
    }

    fn statement(&mut self, statement: &'a Node<Statement>, is_item: bool, may_repeat: bool) {
        let (span, start) = (span_of(statement), statement.span.start);
        let form = match &statement.node {
            Statement::Labeled(it) => {
                if !matches!(it.node.label.node, Label::Identifier(_)) {
                    self.add(Kind::Case, span_of(&it.node.statement), start);
                }
                return self.statement(&it.node.statement, false, may_repeat);
            }
            Statement::Compound(_) if !may_repeat => None,
            Statement::Expression(_) => Some(Form::Simple),
            Statement::Goto(_) | Statement::Continue | Statement::Break | Statement::Return(_) => {
                Some(Form::Jump)
            }
            _ => Some(Form::Other),
        };
        let may_repeat = may_repeat || matches!(statement.node, Statement::Goto(_));
        form.into_iter().for_each(|form| {
            self.add(Kind::Statement { is_item, form, may_repeat }, span.clone(), start)
        });
        match &statement.node {
            Statement::Compound(items) => items.iter().for_each(|it| self.item(it)),
            Statement::Expression(Some(it)) if let Expression::Call(call) = &it.node => {
                self.call(call, true)
            }
            Statement::Expression(value) | Statement::Return(value) => {
                value.iter().for_each(|it| self.expression(it))
            }
            Statement::If(Node { node: it, .. }) => {
                self.decision(&it.condition, start);
                [&it.then_statement]
                    .into_iter()
                    .chain(&it.else_statement)
                    .for_each(|it| self.statement(it, false, false));
            }
            Statement::Switch(Node { node: it, .. }) => {
                self.expression(&it.expression);
                self.statement(&it.statement, false, false);
            }
            Statement::While(Node { node: it, .. }) => {
                self.decision(&it.expression, start);
                self.statement(&it.statement, false, true);
            }
            Statement::DoWhile(Node { node: it, .. }) => {
                self.statement(&it.statement, false, true);
                self.decision(&it.expression, it.expression.span.start);
            }
            Statement::For(Node { node: it, .. }) => {
                self.visit_for_initializer(&it.initializer.node, &it.initializer.span);
                it.condition.iter().for_each(|it| self.decision(it, start));
                it.step.iter().for_each(|it| self.expression(it));
                self.statement(&it.statement, false, true);
            }
            _ => {}
        }
    }

    fn item(&mut self, item: &'a Node<BlockItem>) {
        match &item.node {
            BlockItem::Statement(statement) => self.statement(statement, true, false),
            BlockItem::Declaration(it) => {
                self.add(
                    Kind::Statement { is_item: true, form: Form::Simple, may_repeat: false },
                    span_of(it),
                    it.span.start,
                );
                self.visit_declaration(&it.node, &it.span);
            }
            BlockItem::StaticAssert(_) => {}
        }
    }

    fn expression(&mut self, expression: &'a Node<Expression>) {
        self.visit_expression(&expression.node, &expression.span);
    }

    fn decision(&mut self, test: &'a Node<Expression>, anchor: usize) {
        self.add(
            Kind::Decision { is_compound: operands(&test.node).is_some() },
            span_of(test),
            anchor,
        );
        self.condition(test);
    }

    fn condition(&mut self, test: &'a Node<Expression>) {
        if operands(&test.node).is_none() && !matches!(test.node, Expression::Constant(_)) {
            self.add(Kind::Condition, span_of(test), test.span.start);
        }
        self.expression(test);
    }

    fn call(&mut self, call: &'a Node<CallExpression>, is_discarded: bool) {
        let callee = if let Expression::Identifier(it) = &call.node.callee.node {
            it.node.name.clone()
        } else {
            String::new()
        };
        let is_void = self.void.contains(&*callee) || callee.is_empty() && is_discarded;
        self.add(Kind::Call { callee, is_void }, span_of(call), call.span.end - 1);
        visit::visit_call_expression(self, &call.node, &call.span);
    }
}

fn void_functions(item: &ExternalDeclaration) -> Vec<&str> {
    let (specifiers, declarators) = match item {
        ExternalDeclaration::FunctionDefinition(Node { node: it, .. }) => {
            (&it.specifiers, vec![&it.declarator.node])
        }
        ExternalDeclaration::Declaration(Node { node: it, .. }) => {
            (&it.specifiers, it.declarators.iter().map(|it| &it.node.declarator.node).collect())
        }
        ExternalDeclaration::StaticAssert(_) => return Vec::new(),
    };
    let is_void = specifiers.iter().any(|it| matches!(&it.node, DeclarationSpecifier::TypeSpecifier(it) if it.node == TypeSpecifier::Void));
    let gives_no_pointer = |it: &&Declarator| {
        !it.derived.iter().any(|it| matches!(it.node, DerivedDeclarator::Pointer(_)))
    };
    declarators
        .into_iter()
        .filter(|it| is_void && gives_no_pointer(it))
        .map(declared_name)
        .collect()
}

/// The operands of a `&&` or a `||`, under any number of `!`.
fn operands(expression: &Expression) -> Option<[&Node<Expression>; 2]> {
    match expression {
        Expression::UnaryOperator(it) if it.node.operator.node == UnaryOperator::Negate => {
            operands(&it.node.operand.node)
        }
        Expression::BinaryOperator(it) => {
            let it = &it.node;
            matches!(it.operator.node, BinaryOperator::LogicalAnd | BinaryOperator::LogicalOr)
                .then_some([&*it.lhs, &*it.rhs])
        }
        _ => None,
    }
}

/// What must be constant, or is not evaluated, has no sites.
impl<'a> Visit<'a> for Sites<'a> {
    fn visit_expression(&mut self, expression: &'a Expression, span: &'a Extent) {
        match (expression, operands(expression)) {
            (_, Some(both)) => both.into_iter().for_each(|it| self.condition(it)),
            (Expression::Call(call), _) => self.call(call, false),
            (Expression::Conditional(it), _) => {
                let it = &it.node;
                self.decision(&it.condition, it.condition.span.end);
                [&it.then_expression, &it.else_expression]
                    .into_iter()
                    .for_each(|it| self.expression(it));
            }
            (Expression::Statement(block), _) => {
                let Statement::Compound(items) = &block.node else { return };
                for (at, item) in items.iter().enumerate() {
                    match &item.node {
                        // It gives the value, so nothing may follow it.
                        BlockItem::Statement(Node {
                            node: Statement::Expression(Some(last)),
                            ..
                        }) if at + 1 == items.len() => self.expression(last),
                        _ => self.item(item),
                    }
                }
            }
            (Expression::SizeOfVal(_), _) => {}
            _ => visit::visit_expression(self, expression, span),
        }
    }

    fn visit_declaration(&mut self, declaration: &'a Declaration, _: &'a Extent) {
        let is_static = |it: &Node<DeclarationSpecifier>| matches!(&it.node, DeclarationSpecifier::StorageClass(it) if it.node == StorageClassSpecifier::Static);
        let initializers = declaration.declarators.iter().flat_map(|it| &it.node.initializer);
        initializers
            .filter(|_| !declaration.specifiers.iter().any(is_static))
            .for_each(|it| self.visit_initializer(&it.node, &it.span));
    }

    fn visit_type_name(&mut self, _: &'a TypeName, _: &'a Extent) {}

    fn visit_designator(&mut self, _: &'a Designator, _: &'a Extent) {}
}
