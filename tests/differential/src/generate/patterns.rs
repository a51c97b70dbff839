//! Patterns, and the terms that take values apart.

use std::rc::Rc;

use super::Generator;
use crate::syntax::{Datatype, Kind, Symbol, Term, Ty};

impl Generator<'_> {
    /// A `match` of type `ty`, if the type picked for its subject has patterns.
    pub(super) fn cases(&mut self, ty: &Ty, depth: i32) -> Option<Term> {
        let subject = self.some_type();
        let patterns = self.patterns(&subject)?;
        let mut parts = vec![self.term(&subject, depth - 1)];
        for pattern in patterns {
            let result = self.using(pattern.variables(), ty, depth - 1);
            parts.extend([pattern, result]);
        }
        Some(Term::new(Kind::Match, ty.clone(), parts))
    }

    /// Patterns of which none is redundant. In `.cav` they may nest, and may leave a case out.
    pub(super) fn patterns(&mut self, ty: &Ty) -> Option<Vec<Term>> {
        let mut patterns = self.flat_patterns(ty)?;
        if patterns.len() > 1 && self.chance(20) {
            patterns.remove(self.below(patterns.len()));
            if !self.is_cav() || self.chance(50) {
                patterns.push(self.variable(ty.clone()));
            }
        }
        let general = self.one_of(&patterns);
        if let Some(field) = general.parts.last().filter(|it| it.as_variable().is_some())
            && self.is_cav()
            && self.chance(25)
            && let Some(inner) = self.flat_patterns(&field.ty).filter(|it| it.len() > 1)
        {
            patterns.insert(0, general.with_part(general.parts.len() - 1, self.one_of(&inner)));
        }
        Some(patterns)
    }

    /// A pattern for each way to build a value.
    pub(super) fn flat_patterns(&mut self, ty: &Ty) -> Option<Vec<Term>> {
        if ty.name() == "Nat" {
            let step = self.one_of(&[1, 1, 1, 2]);
            let larger = [self.variable(ty.clone()), Term::numeral(step, ty.clone())];
            let smaller = (0..step).map(|it| Term::numeral(it, ty.clone()));
            return Some(smaller.chain([self.catalogue.apply("+", larger)]).collect());
        }
        // A tuple of SMT-LIB has no pattern.
        let datatype = self.datatype(ty).filter(|_| self.is_cav() || ty.name() != "Pair")?;
        let pattern = |constructor: &Rc<Symbol>| {
            let fields = Datatype::fields(constructor, ty).into_iter().map(|it| self.variable(it));
            Term::apply(constructor, ty.clone(), fields.collect())
        };
        Some(datatype.constructors.iter().map(pattern).collect())
    }
}
