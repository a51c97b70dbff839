//! Coverage as one JSON object.

use cavil_coverage::{Exchange, Minimal, Order};
use serde_json::{Map, Value, json};

use super::Coverage;
use crate::{Reason, ReasonKind, Report};

const FORMAT: u32 = 1;

impl Coverage {
    /// One line of JSON, as `cavil coverage --output json` prints it.
    pub fn to_json(&self) -> String {
        let (findings, subject) = (&self.findings, &self.subject);
        let by_test = |value: &dyn Fn(usize) -> Option<Value>| -> Map<String, Value> {
            let named = subject.tests.iter().enumerate();
            named.filter_map(|(test, name)| Some((name.clone(), value(test)?))).collect()
        };
        let sets = |test: usize| findings.tests[test].sets.iter().map(|it| self.names(&it.axioms));
        let exchange = |Exchange { sides, tests }: &Exchange| {
            let conjectures = Vec::from_iter(tests.iter().map(|&test| &subject.tests[test]));
            json!({"sets": sides.each_ref().map(|it| self.names(it)), "conjectures": conjectures})
        };
        let consequences = findings.consequences.iter();
        let consequences =
            consequences.map(|(axiom, set)| (&*subject.axioms[*axiom], self.names(&set.axioms)));
        let is_consistent = (findings.is_consistent || findings.inconsistent.is_some())
            .then_some(findings.inconsistent.is_none());
        let width = if let Ok(Order::Beam(width)) = self.settings.order() { width } else { None };
        json!({
            "format": FORMAT,
            "covered": self.covered(),
            "uncovered": self.uncovered(),
            "covered_at_first": self.names(&findings.covered_at_first()),
            "minimal_sets": by_test(&|test| Some(sets(test).collect())),
            "bounded_sets": by_test(&|test| Some(json!([self.names(self.bounded(test)?)]))),
            "conjectures": by_test(&|test| Some(self.conjecture(test))),
            "interchangeable": findings.exchanges.iter().map(exchange).collect::<Value>(),
            "redundant": consequences.collect::<Value>(),
            "consistent": is_consistent,
            "inconsistent": self.inconsistent(),
            "complete": findings.is_complete,
            "reason": self.reason().as_ref().map(reason),
            "assumes": self.assumption().iter().map(reason).collect::<Value>(),
            "prover": self.settings.prover,
            "search": self.settings.search(),
            "beam_width": width,
            "prover_calls": findings.calls,
            "prover_timeouts": findings.late_calls,
            "replacements": {
                "successful": findings.successes,
                "failed": findings.failures,
                "undecided": findings.undecided,
            },
            "curve": findings.curve,
            "seconds": self.time.as_micros() as f64 / 1e6,
        })
        .to_string()
    }

    fn conjecture(&self, test: usize) -> Value {
        let (tested, axioms) = (&self.findings.tests[test], &self.subject.axioms);
        let doubts = |set: &Minimal| Vec::from_iter(set.doubts.iter().map(|&it| &*axioms[it]));
        let indispensable = tested.indispensable.iter();
        let indispensable =
            indispensable.map(|&it| (&*axioms[it], self.without(test, it).map(result)));
        json!({
            "outcome": self.outcome(test).as_str(),
            "result": self.report(test).map(result),
            "doubts": tested.sets.iter().map(doubts).collect::<Value>(),
            "indispensable": indispensable.collect::<Value>(),
        })
    }

    /// The internal error, or else the limit that left a question unasked.
    pub(crate) fn reason(&self) -> Option<Reason> {
        self.fault.clone().or(self.findings.stop.map(|stop| match stop {
            cavil_sat::Stop::Work => {
                Reason::new(ReasonKind::Limit, "the limit on calls was reached")
            }
            stop => stop.into(),
        }))
    }

    fn assumption(&self) -> Option<Reason> {
        let prover = Some(&self.settings.prover).filter(|_| !self.settings.is_own_prover())?;
        Some(Reason::new(ReasonKind::Prover, format!("the answers of {prover} are right")))
    }
}

fn result(report: &Report) -> Value {
    serde_json::from_str(&report.to_json()).unwrap_or_default()
}

fn reason(reason: &Reason) -> Value {
    json!({"kind": reason.kind.as_str(), "message": reason.message})
}
