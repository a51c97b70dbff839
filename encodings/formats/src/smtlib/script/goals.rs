//! Assertions, and the goals that they make.

use std::sync::Arc;

use cavil_logic::{Axiom, Conjecture, Name, Problem, Substitution, Term, Type};

use super::{Read, Reader, Script, Sexpr, Signature, stated};
use crate::smtlib::scope::Scope;
use crate::smtlib::solving::Equation;
use crate::smtlib::term::label;
use crate::{Goal, Location, Span};

#[derive(Clone)]
pub(in crate::smtlib) struct Assertion {
    pub axiom: Axiom,
    pub text: Location,
    pub equations: Vec<Equation>,
    pub is_named: bool,
    pub is_assumed: bool,
}

impl Script {
    /// A formula with its type variables and equations. Ordered type variables have become `Int`.
    fn formula(&mut self, form: &Sexpr) -> Read<(Vec<Name>, Term, Vec<Equation>)> {
        let mut reader = self.reader();
        let body = reader.enter_par(form)?;
        reader.defines_labels = reader.type_parameters.is_empty();
        let formula = reader.formula(body)?;
        let ordered = reader.ordered_variables(form, &formula)?;
        let mut generic = reader.type_parameters;
        if ordered.is_empty() {
            return Ok((generic, formula, reader.equations));
        }
        generic.retain(|name| !ordered.contains(name));
        let at_int = Substitution::new(&ordered, &vec![Type::int(); ordered.len()]);
        Ok((generic, formula.instantiate(&at_int, []), Vec::new()))
    }

    pub(super) fn assertion(
        &mut self,
        command: &Sexpr,
        form: &Sexpr,
        is_assumed: bool,
    ) -> Read<Assertion> {
        let ((type_parameters, formula, equations), label) = (self.formula(form)?, name_of(form));
        let is_named = label.is_some();
        let name =
            label.unwrap_or_else(|| format!("assert (line {})", self.line(command.span)).into());
        let (axiom, text) = (Axiom { name, type_parameters, formula }, self.source.at(form.span));
        Ok(Assertion { axiom, text, equations, is_named, is_assumed })
    }

    pub fn check_sat(&mut self, span: Span, assumptions: &[Sexpr]) -> Read<Goal> {
        self.goal("check-sat".into(), span, |script| {
            let assumed = assumptions.iter().map(|form| script.assertion(form, form, true));
            Ok((assumed.collect::<Read<_>>()?, Term::bool(false)))
        })
    }

    pub(super) fn prove(&mut self, form: &Sexpr, parts: &[Sexpr]) -> Read<Goal> {
        let claim = stated(form, parts)?;
        let name = name_of(claim).unwrap_or_else(|| "goal".into());
        self.goal(name, form.span, |script| Ok((Vec::new(), script.formula(claim)?.1)))
    }

    /// The goal with the assumptions and the conjecture that `read` gives.
    fn goal(
        &mut self,
        name: Name,
        span: Span,
        read: impl FnOnce(&mut Self) -> Read<(Vec<Assertion>, Term)>,
    ) -> Read<Goal> {
        self.budget.spend(self.assertions.len() as u64)?;
        let location = self.source.at(span);
        if let Some(reason) = self.unsupported.clone() {
            return Ok(Goal::new(name, location, Err(reason)));
        }
        let stated = read(self).and_then(|(assumptions, claim)| {
            self.assumptions = assumptions;
            self.problem(&name, &[&self.assertions[..], &self.assumptions].concat(), claim)
        });
        Ok(match self.supported(stated)? {
            Ok((problem, signature)) => {
                self.checked = signature.clone();
                let scope = Arc::new(Scope { signature, dialect: self.dialect });
                let is_fixed = |&at: &usize| self.assertions.get(at).is_none_or(|it| !it.is_named);
                let positions = 0..if self.keeps_axioms { problem.axioms.len() } else { 0 };
                let fixed_axioms = positions.filter(is_fixed).collect();
                Goal { scope: Some(scope), fixed_axioms, ..Goal::new(name, location, Ok(problem)) }
            }
            Err(reason) => Goal::new(name, location, Err(reason)),
        })
    }

    /// The problem, and the signature that has its theory.
    pub fn problem(
        &self,
        name: &Name,
        assertions: &[Assertion],
        claim: Term,
    ) -> Read<(Problem, Signature)> {
        let mut signature = self.signature.clone();
        let mut reader = Reader::new(&mut signature, self.dialect, &self.budget);
        let stated: Vec<Axiom> = assertions.iter().map(|it| it.axiom.clone()).collect();
        let universes = reader.axioms_of_universes(&stated, &claim)?;
        let mut axioms =
            if self.keeps_axioms { stated } else { reader.solve_equations(assertions, &claim)? };
        axioms.extend(universes);
        let formulas = assertions.iter().map(|it| &it.axiom.formula).chain([&claim]);
        axioms.extend(reader.axioms_of_sets(formulas)?);
        let conjecture = Conjecture::new(name.clone(), Vec::new(), claim);
        Ok((Problem { theory: signature.theory().clone(), axioms, conjecture }, signature))
    }

    /// A reader of terms about the latest check.
    pub fn inspector(&mut self) -> Reader<'_> {
        Reader::new(&mut self.checked, self.dialect, &self.budget)
    }
}

fn name_of(formula: &Sexpr) -> Option<Name> {
    label(formula.after("!")?)?.as_symbol().map(Name::from)
}
