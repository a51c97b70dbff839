//! What must be known of a file or a function before any of it is lowered.

use lang_c::ast::{Expression, Extension, Label, UnaryOperator, UnaryOperatorExpression};
use lang_c::span::{Node, Span};
use lang_c::visit::{self, Visit};
use rustc_hash::{FxHashMap, FxHashSet};

use super::specifiers::has_attribute;

#[derive(Default)]
pub(super) struct Survey {
    /// The names that follow a `&`.
    pub addressed: FxHashSet<String>,
    /// Where each label is.
    pub labels: FxHashMap<String, usize>,
    pub has_constructors: bool,
}

impl<'t> Visit<'t> for Survey {
    fn visit_unary_operator_expression(&mut self, it: &'t UnaryOperatorExpression, span: &'t Span) {
        if let (UnaryOperator::Address, Expression::Identifier(name)) =
            (&it.operator.node, &it.operand.node)
        {
            self.addressed.insert(name.node.name.clone());
        }
        visit::visit_unary_operator_expression(self, it, span);
    }

    fn visit_label(&mut self, it: &'t Label, span: &'t Span) {
        if let Label::Identifier(name) = it {
            self.labels.insert(name.node.name.clone(), span.start);
        }
    }

    fn visit_extension(&mut self, it: &'t Extension, span: &'t Span) {
        self.has_constructors |= has_attribute(
            &[Node::new(it.clone(), *span)],
            &["constructor", "destructor", "cleanup"],
        );
    }
}
