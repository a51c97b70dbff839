//! From candidates to examples: completed, explained, and in the user's notation.

use std::sync::Arc;

use cavil_formats::Expression;
use cavil_formats::cav::{Printer, show_name};
use cavil_logic::{
    Candidate, Choice, Footprint, Instance, Meaning, Model, Patience, Problem, SymbolId, Term,
    TermKind, Theory, Type, Value, evaluate,
};
use cavil_sat::Budget;
use indexmap::IndexSet;

use super::example::Details;
use super::{Binding, Domain, Example, operation};
use crate::Options;
use crate::explain::{Explanation, evaluate_expression};
use crate::theory::Origin;

/// A longer subterm explains nothing at a glance.
const LONGEST_TERM: usize = 80;

/// What the examples for one problem have in common.
pub(crate) struct Presenter<'a> {
    pub problem: &'a Problem,
    pub origin: &'a Origin,
    pub options: &'a Options,
    /// The terms of the option `eval`.
    pub expressions: &'a [Expression],
    pub budget: &'a Budget,
}

impl Presenter<'_> {
    pub fn example(&self, candidate: &Candidate) -> Example {
        let (problem, theory) = (self.problem, &*self.problem.theory);
        let model = self.completed(&candidate.model);
        let explanation =
            Explanation::new(problem, &model, self.options.show_witnesses, self.budget);
        let printer = Printer::new(&explanation.problem, &explanation.model);
        let bind = |term: String, ty: &Type, value: &Value| Binding {
            term,
            value: printer.value(value, ty),
            table: operation::table(theory, &model, &printer, ty, value),
            is_incidental: false,
        };
        let own = self.own_footprint();
        let domains = model.domains.iter().map(|(ty, &size)| Domain {
            name: theory.show_type(ty),
            elements: (0..size).map(|index| printer.element(ty, index)).collect(),
            is_incidental: own.as_ref().is_some_and(|it| !it.types.contains(ty)),
        });

        let variables = explanation.problem.conjecture.variables.iter();
        let variables = variables.zip(&explanation.model.variables);
        let variables = variables.filter(|(it, _)| !explanation.abbreviations.contains(it));
        let inner = variables.clone().skip(model.variables.len());
        let inner = inner.map(|(it, value)| (it.clone(), value.clone())).collect();
        let mut values: Vec<Binding> =
            variables.map(|(it, value)| bind(show_name(it.name()), it.ty(), value)).collect();
        let witnesses = values.split_off(model.variables.len());
        let mut names: IndexSet<String> = values.iter().map(|it| it.term.clone()).collect();
        for (instance, value) in &model.constants {
            let (symbol, ty) = (&theory[instance.symbol], theory.type_of(instance));
            if matches!(symbol.meaning, Meaning::Uninterpreted) {
                let mut name = show_name(&symbol.name);
                if !instance.types.is_empty() || !names.insert(name.clone()) {
                    name = format!("({name} : {})", theory.show_type(&ty));
                }
                let is_incidental = own.as_ref().is_some_and(|it| !it.symbols.contains(instance));
                values.push(Binding { is_incidental, ..bind(name, &ty, value) });
            }
        }
        for (symbol, solution, value) in problem.solutions(&model, self.budget) {
            let term = show_name(&theory[symbol].name);
            values.push(match value {
                Some(value) => bind(term, solution.value.ty(), &value),
                None => Binding {
                    term,
                    value: printer.term(&solution.value),
                    table: None,
                    is_incidental: false,
                },
            });
        }
        let choices =
            candidate.choices.iter().filter(|it| !theory.selects_a_solution(it.function.symbol));
        let choices = Vec::from_iter(choices.map(|choice| {
            let (types, result_type) = choice.types(theory);
            let arguments = choice.arguments.iter().zip(&types);
            let arguments = arguments.map(|(it, ty)| printer.argument(it, ty));
            let name = chosen_name(choice, &candidate.choices, theory);
            let call: Vec<String> = [name].into_iter().chain(arguments).collect();
            bind(call.join(" "), &result_type, &choice.result)
        }));

        let why =
            explanation.terms.iter().map(|(it, value)| bind(printer.operand(it), it.ty(), value));
        let why = why.filter(|it| it.term != it.value && !choices.contains(it));
        let why = why.filter(|it| it.term.chars().count() <= LONGEST_TERM).collect();
        let mut evaluated = Vec::new();
        for constant in self.defined_constants() {
            if let Ok(value) = evaluate(problem, &model, constant, Patience::Brief, self.budget) {
                evaluated.push(bind(printer.term(constant), constant.ty(), &value));
            }
        }
        for (text, expression) in self.options.eval.iter().zip(self.expressions) {
            let term = text.text().split_whitespace().collect::<Vec<_>>().join(" ");
            evaluated.push(match evaluate_expression(problem, &model, expression, self.budget) {
                Ok(value) => bind(term, expression.term.ty(), &value),
                Err(reason) => Binding {
                    term,
                    value: format!("? -- {reason}"),
                    table: None,
                    is_incidental: false,
                },
            });
        }
        let domains = domains.collect();
        let found = Arc::new((problem.clone(), model.clone(), self.origin.dialect));
        let details = Arc::new(Details { inner, choices: candidate.choices.clone() });
        Example { domains, values, choices, witnesses, why, evaluated, found, details }
    }

    /// What the conjecture and the axioms that bear on it reach, unless the whole model matters.
    fn own_footprint(&self) -> Option<Arc<Footprint>> {
        if self.problem.axioms.is_empty() || self.problem.conjecture.formula == Term::bool(false) {
            return None;
        }
        self.problem.split(self.budget).ok()?.0.footprint(self.budget).ok()
    }

    /// The model, with the types and constants that it leaves at their defaults made explicit.
    fn completed(&self, model: &Model) -> Model {
        let (theory, mut model) = (&*self.problem.theory, model.clone());
        let footprint = self.problem.footprint(self.budget).unwrap_or_default();
        let is_declared =
            |symbol: SymbolId| matches!(theory[symbol].meaning, Meaning::Uninterpreted);
        let used = footprint
            .symbols
            .iter()
            .filter(|it| is_declared(it.symbol) && !model.constants.contains_key(*it));
        let mut unknowns: IndexSet<Instance> = used.cloned().collect();
        if !self.origin.is_cav() || self.problem.conjecture.formula == Term::bool(false) {
            let declared = theory
                .symbols()
                .filter(|&it| is_declared(it) && theory[it].type_parameters.is_empty());
            let declared = declared.map(|symbol| Instance { symbol, types: Vec::new() });
            unknowns.extend(declared.filter(|it| !footprint.symbols.contains(it)));
        }

        let constants: Vec<Term> =
            unknowns.iter().map(|it| theory.term(it.symbol, it.types.clone())).collect();
        let further = Footprint::of(theory, &constants, self.budget).unwrap_or_default();
        for ty in footprint.sorts(theory).chain(further.sorts(theory)) {
            model.domains.entry(ty.clone()).or_insert(1);
        }
        for (instance, constant) in unknowns.into_iter().zip(&constants) {
            let evaluated =
                || evaluate(self.problem, &model, constant, Patience::Brief, self.budget).ok();
            if !model.constants.contains_key(&instance)
                && let Some(value) =
                    theory.first_value(constant.ty(), &mut |_| None).or_else(evaluated)
            {
                model.constants.insert(instance, value);
            }
        }
        model.constants.sort_by_key(|instance, _| instance.symbol);
        model.domains.sort_by_cached_key(|ty, _| theory.show_type(ty));
        model
    }

    /// The defined constants that the conjecture mentions, if they are to be shown.
    fn defined_constants(&self) -> IndexSet<&Term> {
        let is_defined = |term: &&Term| match term.kind() {
            TermKind::Symbol(instance) => {
                self.problem.theory[instance.symbol].definition().is_some()
            }
            _ => false,
        };
        let formula = self.options.show_constants.then_some(&self.problem.conjecture.formula);
        formula.into_iter().flat_map(Term::subterms).filter(is_defined).collect()
    }
}

/// The name of a choice's function, with its type if the same name is also chosen at another.
fn chosen_name(choice: &Choice, all: &[Choice], theory: &Theory) -> String {
    let name_of = |it: &Choice| &theory[it.function.symbol].name;
    let name = show_name(name_of(choice));
    if all.iter().any(|it| it.function != choice.function && name_of(it) == name_of(choice)) {
        format!("({name} : {})", theory.show_type(&theory.type_of(&choice.function)))
    } else {
        name
    }
}
