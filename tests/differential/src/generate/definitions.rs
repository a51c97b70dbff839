//! Definitions of functions.

use std::rc::Rc;

use super::{Family, Generator};
use crate::syntax::{
    Clause, Datatype, Declaration, Definition, Kind, Meaning, Style, Symbol, Term, Ty,
};

pub(super) type Group = (Style, Vec<Definition>);

impl Generator<'_> {
    pub(super) fn add_definitions(&mut self) {
        for _ in 0..self.one_of(&[0, 0, 1, 1, 1, 2]) {
            let is_polymorphic = self.is_higher_order() && self.chance(15);
            let (style, group) = match self.below(10) {
                _ if is_polymorphic => self.polymorphic(),
                0..4 if self.is_higher_order() => self.predicates(),
                4 if self.family != Family::FirstOrder => self.counting(),
                5 | 6 if self.is_cav() => self.corecursive(),
                _ => self.structural(),
            }
            .unwrap_or_else(|| self.plain(None));
            self.symbols.extend(group.iter().map(|it| it.symbol.clone()));
            self.declarations.push(Declaration::Definitions(style, group));
        }
    }

    /// A symbol whose first parameter has this type.
    pub(super) fn signature(&mut self, first: Ty, result: Ty) -> Rc<Symbol> {
        let others: Vec<Ty> =
            (0..self.one_of(&[0, 0, 1, 1, 2])).map(|_| self.some_type()).collect();
        let weight = if result.name() == "Bool" { 45 } else { 25 };
        let parameters = [vec![first], others].concat();
        Rc::new(Symbol::new(&self.name("f_"), parameters, result, weight, Meaning::Defined))
    }

    pub(super) fn result_type(&mut self) -> Ty {
        if self.chance(30) { Ty::bool() } else { self.some_type() }
    }

    pub(super) fn parameters(&mut self, symbol: &Symbol) -> Vec<Term> {
        symbol.parameters.iter().map(|it| self.variable(it.clone())).collect()
    }

    /// A call with this first argument, if one is given, and small terms for the others.
    pub(super) fn call(&mut self, symbol: &Rc<Symbol>, first: Option<&Term>) -> Term {
        let arguments = symbol.parameters.iter().enumerate().map(|(at, ty)| match first {
            Some(first) if at == 0 => first.clone(),
            _ => {
                let depth = self.one_of(&[0, 0, 1]);
                self.term(ty, depth)
            }
        });
        Term::apply(symbol, symbol.result.clone(), arguments.collect())
    }

    fn plain(&mut self, first: Option<Ty>) -> Group {
        let (first, result) = (first.unwrap_or_else(|| self.some_type()), self.result_type());
        let symbol = self.signature(first, result);
        let patterns = self.parameters(&symbol);
        let body = self.using(patterns.clone(), &symbol.result, 2);
        (Style::Plain, vec![Definition { symbol, clauses: vec![Clause { patterns, body }] }])
    }

    fn polymorphic(&mut self) -> Option<Group> {
        let (outer, variable) = (self.pool.clone(), Ty::plain("a"));
        let containers = outer.iter().filter(|it| it.arguments().len() == 1);
        self.pool = containers.map(|it| Ty::new(it.name(), vec![variable.clone()])).collect();
        let first = self.pool.last().cloned();
        self.pool.extend(
            [variable.clone()].into_iter().chain(outer.iter().find(|it| it.is_number()).cloned()),
        );
        let group = first.and_then(|first| self.structural_on(first));
        let group = group.unwrap_or_else(|| self.plain(Some(variable)));
        self.pool = outer;
        Some(group)
    }

    fn structural(&mut self) -> Option<Group> {
        let types: Vec<Ty> = (0..4).map(|_| self.some_type()).collect();
        types.into_iter().find_map(|it| self.structural_on(it))
    }

    /// Recursion on the fields of the first argument. Mutual datatypes get mutual functions.
    fn structural_on(&mut self, ty: Ty) -> Option<Group> {
        self.flat_patterns(&ty)?;
        let may_recur = self.datatype(&ty).is_none_or(|it| !it.is_codata);
        let types = match ty.name() {
            "D" | "E" if may_recur && self.formers.contains(&"E") => {
                ["D", "E"].map(Ty::plain).into()
            }
            _ => vec![ty],
        };
        let result = self.result_type();
        let symbols: Vec<_> =
            types.into_iter().map(|it| self.signature(it, result.clone())).collect();
        let mut group = Vec::new();
        for symbol in &symbols {
            let (parameters, mut parts) = (self.parameters(symbol), Vec::new());
            for pattern in self.patterns(&symbol.parameters[0])? {
                let fields = if pattern.parts.is_empty() || !may_recur {
                    Vec::new()
                } else {
                    pattern.variables()
                };
                let body = self.within([&parameters[1..], &pattern.variables()].concat(), |this| {
                    let calls =
                        fields.iter().filter_map(|it| this.recursion(&symbols, it)).collect();
                    this.using(calls, &result, 2)
                });
                parts.extend([pattern, body]);
            }
            let clauses = if self.is_cav() && self.chance(70) {
                let clause = |arm: &[Term]| Clause {
                    patterns: [&arm[..1], &parameters[1..]].concat(),
                    body: arm[1].clone(),
                };
                parts.chunks(2).map(clause).collect()
            } else {
                parts.insert(0, parameters[0].clone());
                vec![Clause {
                    patterns: parameters,
                    body: Term::new(Kind::Match, result.clone(), parts),
                }]
            };
            group.push(Definition { symbol: symbol.clone(), clauses });
        }
        Some((Style::Recursive, group))
    }

    /// A call on a field, or on what is inside it.
    fn recursion(&mut self, group: &[Rc<Symbol>], field: &Term) -> Option<Term> {
        if let Some(callee) = group.iter().find(|it| it.parameters[0] == field.ty) {
            return Some(self.call(callee, Some(field)));
        }
        let inner = field.ty.arguments().last()?;
        let callee =
            group.iter().find(|it| it.parameters[0] == *inner && inner.arguments().is_empty())?;
        let (item, catalogue) = (self.variable(inner.clone()), self.catalogue);
        match (field.ty.name(), inner.name()) {
            ("List", "D" | "E") => {
                let each = Term::lambda(item.clone(), self.call(callee, Some(&item)));
                Some(catalogue.apply("last", [catalogue.apply("map", [each, field.clone()])]))
            }
            ("->", "D" | "E") => {
                let point = self.leaf(&field.ty.arguments()[0], 0);
                Some(self.call(callee, Some(&catalogue.apply("app", [field.clone(), point]))))
            }
            _ => None,
        }
    }

    /// Recursion on an integer, under a guard that may or may not make it end.
    fn counting(&mut self) -> Option<Group> {
        let ty = self.pool.iter().find(|it| matches!(it.name(), "Nat" | "Int"))?.clone();
        let (result, catalogue) = (self.result_type(), self.catalogue);
        let symbol = self.signature(ty.clone(), result.clone());
        let patterns = self.parameters(&symbol);
        let is_wild = self.chance(35);
        self.may_diverge |= is_wild;
        let body = self.within(patterns.clone(), |this| {
            let (counter, one) = (patterns[0].clone(), Term::numeral(1, ty.clone()));
            let bound = Term::numeral(this.one_of(&[0, 1, 3]), ty.clone());
            let (mut guard, mut next) = match this.chance(70) {
                true => (
                    catalogue.apply("<=", [counter.clone(), bound]),
                    catalogue.apply("-", [counter, one]),
                ),
                false => (
                    catalogue.apply(">", [counter.clone(), bound]),
                    catalogue.apply("+", [counter, one]),
                ),
            };
            match is_wild.then(|| this.chance(50)) {
                Some(true) => guard = this.formula(0),
                Some(false) => next = this.compound(&ty, 1),
                None => {}
            }
            let (base, call) = (this.term(&result, 1), this.call(&symbol, Some(&next)));
            let step = this.using(vec![call], &result, 1);
            catalogue.apply("if", [guard, base, step])
        });
        Some((
            Style::Recursive,
            vec![Definition { symbol, clauses: vec![Clause { patterns, body }] }],
        ))
    }

    fn corecursive(&mut self) -> Option<Group> {
        let is_codata = |it: &&Ty| self.datatype(it).is_some_and(|it| it.is_codata);
        let ty = self.pool.iter().find(is_codata)?.clone();
        let (datatype, first) = (self.datatype(&ty)?, self.some_type());
        let symbol = self.signature(first, ty.clone());
        let patterns = self.parameters(&symbol);
        let guarded = |this: &mut Self| {
            let constructor = this.one_of(&datatype.constructors);
            let field = |it: &Ty| {
                if *it == ty && this.chance(85) {
                    this.call(&symbol, None)
                } else {
                    this.term(it, 1)
                }
            };
            let fields = Datatype::fields(&constructor, &ty).iter().map(field).collect();
            Term::apply(&constructor, ty.clone(), fields)
        };
        let body = self.within(patterns.clone(), |this| match this.chance(50) {
            true => guarded(this),
            false => {
                let parts = [this.formula(0), guarded(this), guarded(this)];
                this.catalogue.apply("if", parts)
            }
        });
        Some((
            Style::Corecursive,
            vec![Definition { symbol, clauses: vec![Clause { patterns, body }] }],
        ))
    }
}
