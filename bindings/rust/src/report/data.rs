//! A model as plain data, from which Python makes its values and pictures are drawn.

use cavil_formats::cav::Printer;
use cavil_logic::{Meaning, Model, Patience, Problem, Term, Theory, Type, Value, evaluate};
use cavil_sat::Budget;
use rustc_hash::FxHashSet;
use serde_json::{Map, Value as Json, json};

use super::steps;

/// JSON: the elements of each type, and the name, type, text and steps of each value.
pub fn model(problem: &Problem, model: &Model) -> String {
    let (theory, printer) = (&*problem.theory, Printer::new(problem, model));
    let domains = model.domains.iter().map(|(ty, &size)| {
        (theory.show_type(ty), Vec::from_iter((0..size).map(|it| printer.element(ty, it))))
    });
    let mut enumerations = Map::new();
    let values = bindings(problem, model).into_iter().map(|(name, term, value)| {
        for ty in term.ty().uncurried().0 {
            enumerations.extend(enumeration(theory, &ty).map(|it| (theory.show_type(&ty), it)));
        }
        // The evaluator lists the members of every set that has few possible ones.
        let budget = Budget::unlimited();
        let described = || evaluate(problem, model, &term, Patience::Brief, &budget).ok();
        let described = steps::has_cofinite_set(value).then(described).flatten();
        let steps = steps::steps(theory, &printer, described.as_ref().unwrap_or(value), term.ty());
        json!([name, theory.show_type(term.ty()), printer.value(value, term.ty()), steps])
    });
    let (domains, values) = (Json::from_iter(domains), Json::from_iter(values));
    json!({"domains": domains, "enumerations": enumerations, "values": values}).to_string()
}

/// The constructors of a datatype, if none of them has a field.
fn enumeration(theory: &Theory, ty: &Type) -> Option<Json> {
    let constructors = theory.constructors(ty);
    let is_constant = |&it: &_| theory.fields(it, ty).is_empty();
    (!constructors.is_empty() && constructors.iter().all(is_constant))
        .then(|| constructors.iter().map(|&it| &*theory[it].name).collect())
}

/// The conjecture's variables and the uninterpreted constants: name, term and value.
fn bindings<'a>(problem: &Problem, model: &'a Model) -> Vec<(String, Term, &'a Value)> {
    let theory = &*problem.theory;
    let variables = std::iter::zip(&problem.conjecture.variables, &model.variables);
    let mut bindings: Vec<_> =
        variables.map(|(it, value)| (it.name().to_string(), it.term(), value)).collect();
    let mut names: FxHashSet<String> = bindings.iter().map(|it| it.0.clone()).collect();
    for (instance, value) in &model.constants {
        let (symbol, term) =
            (&theory[instance.symbol], theory.term(instance.symbol, instance.types.clone()));
        if matches!(symbol.meaning, Meaning::Uninterpreted) {
            let name = match names.insert(symbol.name.to_string()) {
                true => symbol.name.to_string(),
                false => format!("({} : {})", symbol.name, theory.show_type(term.ty())),
            };
            bindings.push((name, term, value));
        }
    }
    bindings
}
