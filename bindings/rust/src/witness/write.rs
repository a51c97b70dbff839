//! From reports to the claims of a witness file.

use cavil_logic::{Instance, Model, Problem, SymbolId, Theory, Value};
use cavil_sat::{Budget, deep};
use serde_json::{Value as Json, json};

use super::names::{Vocabulary, symbol_name, type_name};
use super::schema::{Entry, StoredClaim, StoredDomain, StoredHint, StoredModel};
use crate::Report;

/// A value this far inside another becomes a part. Each level is up to three of JSON's.
const DEEPEST: usize = 24;
/// Many JSON parsers round larger numbers.
const LARGEST_NUMBER: u64 = 1 << 53;

pub(super) fn claim(report: &Report) -> StoredClaim {
    StoredClaim {
        conjecture: report.conjecture.clone(),
        outcome: report.outcome.as_str().into(),
        satisfy: report.satisfies,
        assumes: report.assumes.iter().map(|it| it.message.clone()).collect(),
        model: report.example().map(|example| model(&example.found.0, &example.found.1)),
        evidence: report.account.as_ref().and_then(|it| it.evidence.clone()),
    }
}

/// What a model leaves at its default is spelt out, since another release may have another.
pub(crate) fn model(problem: &Problem, model: &Model) -> StoredModel {
    written(problem, model, false)
}

/// A form that reads back as the very model: its defaults stay open, and its constants in order.
pub(crate) fn exact_model(problem: &Problem, model: &Model) -> StoredModel {
    written(problem, model, true)
}

fn written(problem: &Problem, model: &Model, is_exact: bool) -> StoredModel {
    let theory = &*problem.theory;
    let footprint = problem.footprint(&Budget::unlimited()).unwrap_or_default();
    let vocabulary = Vocabulary::new(problem, &footprint, false);
    let mut writer = Writer { theory, is_exact, parts: Vec::new() };
    let domains = vocabulary.domains(theory, &footprint, model);
    let domains = domains.map(|(ty, size)| StoredDomain { ty: type_name(theory, ty), size });
    let variables = problem.conjecture.variables.iter().zip(&model.variables);
    let variables = variables.map(|(variable, value)| Entry {
        name: variable.name().to_string(),
        types: Vec::new(),
        value: writer.value(value, 0),
    });
    let variables = variables.collect();
    let [constants, unspecified] = [&vocabulary.constants, &vocabulary.unspecified].map(|all| {
        let mut used: Vec<_> = all.iter().filter(|it| footprint.symbols.contains(*it)).collect();
        if is_exact {
            used.sort_by_key(|it| (it.symbol, model.constants.get_index_of(*it)));
        }
        used.into_iter().map(|instance| writer.entry(instance, model)).collect()
    });
    let hints = model.hints.iter().map(|hint| StoredHint {
        variable: hint.variable.as_deref().map(str::to_owned),
        ty: type_name(theory, &hint.ty),
        value: writer.value(&hint.value, 0),
    });
    let (domains, hints) = (domains.collect(), hints.collect());
    StoredModel { domains, variables, constants, unspecified, hints, parts: writer.parts }
}

struct Writer<'a> {
    theory: &'a Theory,
    is_exact: bool,
    parts: Vec<Json>,
}

impl Writer<'_> {
    fn entry(&mut self, instance: &Instance, model: &Model) -> Entry {
        let default = || self.theory.first_value(&self.theory.type_of(instance), &mut |_| None);
        let value = model.constants.get(instance).cloned();
        let value = if self.is_exact { value } else { value.or_else(default) };
        let (name, types) = symbol_name(self.theory, instance);
        Entry { name, types, value: value.map_or(Json::Null, |it| self.value(&it, 0)) }
    }

    fn value(&mut self, value: &Value, depth: usize) -> Json {
        match value {
            Value::Bool(truth) => Json::from(*truth),
            Value::Int(number) => match i64::try_from(number) {
                Ok(small) if small.unsigned_abs() < LARGEST_NUMBER => small.into(),
                _ => number.to_string().into(),
            },
            Value::Rat(number) => number.to_string().into(),
            Value::Element(index) => keyed("element", Json::from(*index)),
            Value::Back(loops) => keyed("back", Json::from(*loops)),
            _ if depth == DEEPEST => {
                let part = deep(|| self.value(value, 0));
                self.parts.push(part);
                json!({"part": self.parts.len() - 1})
            }
            Value::Data(constructor, fields) => self.data(*constructor, fields, depth),
            Value::Loop(constructor, fields) => {
                keyed("loop", self.data(*constructor, fields, depth))
            }
            Value::Function(table) => {
                let entries = table.entries.iter().map(|(argument, result)| {
                    [argument, result].map(|it| self.value(it, depth + 1)).into_iter().collect()
                });
                let entries = Json::Array(entries.collect());
                let default = self.value(&table.default, depth + 1);
                [("entries", entries), ("default", default)].into_iter().collect()
            }
        }
    }

    fn data(&mut self, constructor: SymbolId, fields: &[Value], depth: usize) -> Json {
        let name = Json::from(&*self.theory[constructor].name);
        [name].into_iter().chain(fields.iter().map(|it| self.value(it, depth + 1))).collect()
    }
}

/// Unlike `json!`, this does not copy the value.
fn keyed(key: &str, value: Json) -> Json {
    [(key, value)].into_iter().collect()
}
