//! Inductive and coinductive predicates.

use std::rc::Rc;

use super::Generator;
use super::definitions::Group;
use crate::syntax::{Clause, Definition, Style, Symbol, Term, Ty};

impl Generator<'_> {
    pub(super) fn predicates(&mut self) -> Option<Group> {
        let mut symbols = Vec::new();
        for _ in 0..self.one_of(&[1, 1, 1, 1, 2]) {
            let first = self.small_type();
            symbols.push(self.signature(first, Ty::bool()));
        }
        let mut group = Vec::new();
        for symbol in &symbols {
            let count = self.one_of(&[1, 2, 2, 3]);
            let clauses =
                (0..count).map(|at| self.rule(symbol, &symbols, at + 1 < count)).collect();
            group.push(Definition { symbol: symbol.clone(), clauses });
        }
        Some((if self.chance(65) { Style::Inductive } else { Style::Coinductive }, group))
    }

    fn rule(&mut self, symbol: &Symbol, group: &[Rc<Symbol>], may_be_base: bool) -> Clause {
        let (mut patterns, catalogue) = (self.parameters(symbol), self.catalogue);
        if let Some(shapes) = self.flat_patterns(&patterns[0].ty).filter(|_| self.chance(60)) {
            patterns[0] = self.one_of(&shapes);
        }
        let is_general = patterns[0].as_variable().is_some();
        let extra = self.chance(40).then(|| self.variable(patterns[0].ty.clone()));
        // An argument that only an equation mentions is written as a term in the conclusion.
        let equated = patterns.last().filter(|it| it.as_variable().is_some() && self.chance(30));
        let scope = patterns[..patterns.len() - usize::from(equated.is_some())].iter();
        let scope = scope.flat_map(Term::variables).chain(extra.clone()).collect();
        let mut premises = self.within(scope, |this| {
            let equation =
                equated.map(|it| catalogue.apply("=", [it.clone(), this.term(&it.ty, 1)]));
            let count = if may_be_base && this.chance(60) { 0 } else { this.one_of(&[1, 1, 1, 2]) };
            let is_unconditional = count == 0 && equation.is_none() && is_general;
            let condition = (is_unconditional || this.chance(50)).then(|| this.formula(0));
            let calls: Vec<Term> = (0..count).map(|_| this.positive_premise(group)).collect();
            equation.into_iter().chain(condition).chain(calls).collect::<Vec<_>>()
        });
        let last = premises.pop().unwrap_or_else(|| catalogue.apply("true", []));
        let body = premises.into_iter().rfold(last, |rest, it| catalogue.apply("and", [it, rest]));
        let body = extra
            .into_iter()
            .fold(body, |body, it| catalogue.apply("exists", [Term::lambda(it, body)]));
        Clause { patterns, body }
    }

    fn positive_premise(&mut self, group: &[Rc<Symbol>]) -> Term {
        let (callee, catalogue) = (self.one_of(group), self.catalogue);
        match self.below(10) {
            0 => catalogue.apply("or", [self.call(&callee, None), self.positive_premise(group)]),
            1 | 2 => {
                let variable = self.variable(callee.parameters[0].clone());
                let parts = self.within(vec![variable.clone()], |this| {
                    [this.formula(0), this.call(&callee, Some(&variable))]
                });
                catalogue
                    .apply("forall", [Term::lambda(variable, catalogue.apply("implies", parts))])
            }
            _ => self.call(&callee, None),
        }
    }
}
