//! What `validate` reads. An input is a problem in any format, and then a witness for it.

use std::hint::black_box;
use std::sync::{Mutex, PoisonError};

use cavil::internal::within;
use cavil::plugin::{Conclusion, Search, Strategy};
use cavil::{Checker, Options, Registry, Report, Source, Theory, Witness};
use cavil_sat::{Budget, Stop};

use super::{Only, accepted, joined, marked, source, split};
use crate::{Target, WORK_LIMIT};

pub const WITNESS: Target = Target {
    name: "witness",
    read,
    seeds_from,
    sources: &[
        "bindings/rust/src/[vw]*/**/*",
        "encodings/formats/src/smtlib/solution*",
        "encodings/formats/src/smtlib/theories/**/*",
        "encodings/formats/src/tptp/model/*",
    ],
};

/// Stands in for the search that completes a partial model, which is no reader.
struct Idle;

impl Strategy for Idle {
    fn name(&self) -> &str {
        "idle"
    }

    fn search(&self, _: &Search) -> Result<Conclusion, Stop> {
        Ok(Conclusion::Exhausted)
    }
}

fn checker(strategy: &str, budget: &Budget) -> Checker {
    let mut registry = Registry::default();
    registry.add_strategy(Idle);
    let options = Options::default().with("strategy", strategy).and_then(|it| it.with("jobs", "1"));
    let checker = Checker::new(options.unwrap()).with_registry(registry);
    within(checker.with_loader(Only(Vec::new())), budget)
}

/// Cavil's own answers in each notation, if the text is a problem that is quickly refuted.
fn seeds_from(text: &str) -> Vec<String> {
    let checker = checker("auto", &Budget::unlimited().with_work_limit(WORK_LIMIT));
    let theory = marked(text, &["conjecture", "(assert", "(prove", "axiom", "goal "])
        .pop()
        .and_then(|_| checker.read(&Source::new("problem", text)).ok());
    let conjectures = theory.iter().flat_map(Theory::conjectures);
    let reports: Vec<Report> = conjectures.filter_map(|it| checker.check(it).ok()).collect();
    if reports.iter().all(|report| report.example().is_none()) {
        return Vec::new();
    }
    let mut witnesses = vec![Witness::new(&reports).to_json()];
    let all = |show: fn(&Report) -> String| reports.iter().map(|it| show(it) + "\n").collect();
    witnesses.extend(marked(text, &["(assert", "(prove"]).iter().map(|_| all(Report::to_smtlib)));
    witnesses.extend(marked(text, &["f("]).iter().map(|_| all(Report::to_szs)));
    witnesses.iter().map(|witness| joined(text, witness)).collect()
}

fn read(input: &[u8], budget: &Budget) -> bool {
    // Most inputs have the problem of the one before.
    static LATEST: Mutex<Option<(Vec<u8>, Theory)>> = Mutex::new(None);
    let ((problem, witness), checker) = (split(input), checker("idle", budget));
    let mut latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner);
    if latest.as_ref().is_none_or(|(text, _)| text != problem) {
        let theory = source("problem", problem).and_then(|it| accepted(checker.read(&it)));
        let Some(theory) = theory else { return false };
        *latest = Some((problem.into(), theory));
    }
    let (Some((_, theory)), Some(witness)) = (&*latest, source("witness", witness)) else {
        return false;
    };
    let validations = accepted(checker.validate(theory, &witness));
    validations.iter().flatten().for_each(|validation| _ = black_box(validation.to_string()));
    validations.is_some()
}
