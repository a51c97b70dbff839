//! A problem together with what a witness says of it.

use std::sync::Arc;

use cavil_formats::{Diagnostic, Interpretation, Source};
use cavil_logic::{
    Axiom, Cardinality, Footprint, Instance, Model, Op, Patience, Problem, Term, Var, evaluate,
};
use cavil_sat::{Budget, Stop};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Evidence;
use super::extension::Extension;

pub(super) struct Setting {
    pub evidence: Evidence,
    /// The problem as it was read.
    pub original: Problem,
    /// The same, with the witness's definitions in place of the unknowns that they define, and
    /// its other facts as axioms.
    pub problem: Problem,
    pub extension: Extension,
    /// What can only be a premise: facts about variables, and definitions of polymorphic symbols.
    pub equations: Vec<Term>,
    /// The constants that stand for elements.
    elements: FxHashSet<Instance>,
}

impl Setting {
    pub fn new(
        original: Problem,
        mut evidence: Evidence,
        witness: &Source,
        budget: &Budget,
    ) -> Result<Self, Diagnostic> {
        evidence.given.variables.resize(original.conjecture.variables.len(), None);
        let Interpretation { definitions, facts, elements, .. } = &evidence.given;
        let (mut extension, mut equations) = (Extension::new(&original.theory, budget), Vec::new());
        let named = elements.iter().map(|(it, at)| (it, extension.element(it.ty(), *at)));
        let named: FxHashMap<&Var, Term> = named.collect();
        let with_constants = |term: &Term| {
            let used = term.free_variables().into_iter();
            term.substitute(used.filter_map(|it| Some((it.clone(), named.get(&it)?.clone()))))
        };
        for (instance, body) in definitions {
            let body = with_constants(body);
            // Each definition is checked as it is made, so a cycle is seen where it closes.
            if Footprint::of(&extension.theory, [&body], budget)?.symbols.contains(instance) {
                let name = &extension.theory[instance.symbol].name;
                return Err(witness.error(0..0, format!("the model defines `{name}` by itself")));
            }
            match instance.types[..] {
                [] => extension.define(instance.symbol, body),
                _ => equations.push(Term::symbol(instance.clone(), body.ty().clone()).equals(body)),
            }
        }
        let mut problem =
            Problem { theory: Arc::new(extension.theory.clone()), ..original.clone() };
        for formula in facts.iter().map(with_constants) {
            if formula.free_variables().is_empty() {
                let name = "that the model states".into();
                problem.axioms.push(Axiom { name, type_parameters: Vec::new(), formula });
            } else {
                equations.push(formula);
            }
        }
        let elements = extension.elements.values().cloned().collect();
        Ok(Self { evidence, original, problem, extension, equations, elements })
    }

    /// Whether the witness gives all that the problem depends on.
    pub fn is_whole(&self, budget: &Budget) -> Result<bool, Stop> {
        Ok(self.open_variables().is_empty() && self.fixes(&*self.problem.footprint(budget)?))
    }

    /// Whether any values for what is missing agree with the witness.
    pub fn is_free_elsewhere(&self) -> bool {
        self.evidence.sketches.is_empty() && self.equations.is_empty()
    }

    /// What is given, with the first value of its type for all else. Variables that are missing
    /// get values at which the conjecture fails, if the evaluator finds any.
    pub fn padded(&self, budget: &Budget) -> Result<Option<Model>, Stop> {
        let (Problem { theory, conjecture, .. }, given) = (&self.problem, &self.evidence.given);
        let variables =
            conjecture.variables.iter().zip(&given.variables).map(|(variable, value)| {
                value.clone().or_else(|| theory.first_value(variable.ty(), &mut |_| None))
            });
        let Some(variables) = variables.collect() else { return Ok(None) };
        let (domains, constants) = (given.domains.clone(), given.constants.clone());
        let mut model = Model { domains, variables, constants, hints: self.evidence.hints.clone() };
        self.extension.add_elements_to(&mut model);
        for (ty, index) in self.extension.elements.keys() {
            if !given.domains.contains_key(ty) {
                model.domains.insert(ty.clone(), model.size_of(ty).max(index.saturating_add(1)));
            }
        }

        let (mut open, patience) = (self.open_variables(), self.patience_with_variables());
        for at in (0..given.variables.len()).filter(|&at| given.variables[at].is_none()) {
            let variable = open.remove(0);
            let fails = Term::exists(open.clone(), conjecture.formula.clone().negated());
            let choice = vec![Term::lambda(vec![variable.clone()], fails), variable.term()];
            match evaluate(&self.problem, &model, &Term::op(Op::Choose, choice), patience, budget) {
                Ok(value) => model.variables[at] = value,
                Err(_) => break,
            }
        }
        budget.check().map(|()| Some(model))
    }

    /// The formulas that speak only of what is given, and so are the same in every completion.
    pub fn fixed_part(&self, budget: &Budget) -> Result<Problem, Stop> {
        let Problem { theory, axioms, conjecture } = &self.problem;
        let is_fixed = |it: &Term| Footprint::of(theory, [it], budget).map(|it| self.fixes(&it));
        let mut fixed = Problem { axioms: Vec::new(), ..self.problem.clone() };
        for axiom in axioms.iter().filter(|it| it.type_parameters.is_empty()) {
            fixed.axioms.extend(is_fixed(&axiom.formula)?.then(|| axiom.clone()));
        }
        let (mut open, used) = (self.open_variables(), conjecture.formula.free_variables());
        open.retain(|it| used.contains(it));
        let is_bounded = open.is_empty() || self.patience_with_variables() == Patience::Full;
        let closed = Term::forall(open, conjecture.formula.clone());
        fixed.conjecture.formula =
            if is_bounded && is_fixed(&closed)? { closed } else { Term::bool(false) };
        Ok(fixed)
    }

    fn open_variables(&self) -> Vec<Var> {
        let all = self.problem.conjecture.variables.iter().zip(&self.evidence.given.variables);
        all.filter(|(_, value)| value.is_none()).map(|(variable, _)| variable.clone()).collect()
    }

    /// The strategies are better than the evaluator at searching an infinite type.
    fn patience_with_variables(&self) -> Patience {
        let size = |it: &Var| self.problem.theory.cardinality(it.ty(), &|_| 2);
        let is_first_order = |it: &Var| it.ty().as_function().is_none();
        let is_small = |it: &Var| is_first_order(it) && matches!(size(it), Cardinality::Finite(_));
        if self.open_variables().iter().all(is_small) { Patience::Full } else { Patience::Brief }
    }

    fn fixes(&self, footprint: &Footprint) -> bool {
        let (theory, given) = (&*self.problem.theory, &self.evidence.given);
        let is_given =
            |it: &Instance| given.constants.contains_key(it) || self.elements.contains(it);
        !footprint.truncated
            && footprint.sorts(theory).all(|ty| given.domains.contains_key(ty))
            && footprint.unknowns(theory).all(is_given)
    }
}
