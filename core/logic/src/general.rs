//! Where a refutation of all standard models also refutes the general ones.
//!
//! A general model that has fewer functions extends to a standard one, in which every formula
//! keeps its value unless it ranges over functions or over types.

use cavil_sat::{Budget, Stop};

use crate::{Op, Problem, Term, TermKind, Type};

impl Problem {
    /// Whether the problem may have a general counterexample, though it has no standard one.
    #[doc(hidden)]
    pub fn needs_standard_models(&self, budget: &Budget) -> Result<bool, Stop> {
        if !self.theory.has_general_models() {
            return Ok(false);
        }
        if self.axioms.iter().any(|axiom| !axiom.type_parameters.is_empty()) {
            return Ok(true);
        }
        let footprint = self.footprint(budget)?;
        let definitions = footprint.symbols.iter().filter_map(|instance| {
            let body = &self.theory[instance.symbol].definition()?.body;
            Some((body, self.theory.substitution(instance)))
        });
        let stated = self.axioms.iter().map(|it| &it.formula).chain([&self.conjecture.formula]);
        for (term, types) in stated.map(|it| (it, Default::default())).chain(definitions) {
            for part in term.subterms() {
                budget.spend(4)?;
                if ranges(part).iter().any(|ty| self.holds_functions(&ty.substitute(&types))) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Whether the values of `ty` are functions or may contain some.
    fn holds_functions(&self, ty: &Type) -> bool {
        const MOST_TYPES: usize = 64;
        let (mut found, mut next) = (vec![ty.clone()], 0);
        while let Some(ty) = found.get(next) {
            if ty.as_function().is_some() || next == MOST_TYPES {
                return true;
            }
            let new = self.theory.components(ty).into_iter().filter(|it| !found.contains(it));
            found.extend(new.collect::<Vec<_>>());
            next += 1;
        }
        false
    }
}

/// The types whose every value the outermost layer of `term` may look at.
fn ranges(term: &Term) -> Vec<Type> {
    match term.kind() {
        TermKind::Quantified(_, variables, _) => {
            variables.iter().map(|it| it.ty().clone()).collect()
        }
        TermKind::Op(Op::Choose, _) => vec![term.ty().clone()],
        TermKind::Op(Op::Equal, sides) => {
            let (parameters, result) = sides[0].ty().uncurried();
            parameters.into_iter().chain([result]).collect()
        }
        _ => Vec::new(),
    }
}
