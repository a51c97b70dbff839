//! A report as one line of JSON.

use cavil_logic::{Reason, Scope};
use serde_json::{Value, json};

use super::{Binding, Example, Report};

const FORMAT: u32 = 1;

impl Report {
    /// One line of JSON, as `cavil check --output json` prints it.
    pub fn to_json(&self) -> String {
        let example = self.example();
        let others = self.examples.iter().skip(1);
        let others = others.map(|it| json!({"model": model(it), "domains": domains(it)}));
        let mut json = json!({
            "format": FORMAT,
            "file": self.file,
            "conjecture": self.conjecture,
            "outcome": self.outcome.as_str(),
            "model": example.map(model),
            "domains": example.map_or(json!({}), domains),
            "witnesses": bindings(example.iter().flat_map(|it| &it.witnesses)),
            "why": bindings(example.iter().flat_map(|it| &it.why)),
            "eval": bindings(example.iter().flat_map(|it| &it.evaluated)),
            "others": others.collect::<Value>(),
            "scopes": self.scopes.iter().map(scope).collect::<Value>(),
            "assumes": self.assumes.iter().map(reason).collect::<Value>(),
            "reason": self.reason.as_ref().map(reason),
            "vacuity": self.vacuity.as_ref().map(|it| {
                json!({"kind": it.kind.as_str(), "proved": it.is_proved, "message": it.message})
            }),
            "satisfy": self.satisfies,
            "suggestion": self.suggestion,
            "expected": self.expected.map(|outcome| outcome.as_str()),
            "strategy": self.strategy,
            "cached": self.is_cached,
            "seconds": self.time.as_micros() as f64 / 1e6,
        });
        for (key, value) in self.account.iter().flat_map(|it| &it.fields) {
            json[key] = value.clone();
        }
        json.to_string()
    }
}

fn model(example: &Example) -> Value {
    bindings(example.values.iter().chain(&example.choices))
}

fn bindings<'a>(bindings: impl IntoIterator<Item = &'a Binding>) -> Value {
    bindings.into_iter().map(|binding| (&*binding.term, &*binding.value)).collect()
}

fn domains(example: &Example) -> Value {
    example.domains.iter().map(|domain| (&*domain.name, &domain.elements[..])).collect()
}

fn scope(scope: &Scope) -> Value {
    scope.0.iter().map(|(name, size)| (&**name, *size)).collect()
}

fn reason(reason: &Reason) -> Value {
    json!({"kind": reason.kind.as_str(), "message": reason.message})
}
