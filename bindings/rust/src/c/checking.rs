//! From a program to an outcome. Every run that is shown is the interpreter's.

use cavil_c::suite::Test;
use cavil_c::witness::{self, Notation};
use cavil_c::{Ending, Header, Means, Method, Program, Property, Run, Searched, Unit, search};
use cavil_formats::Context;
use cavil_sat::SolveError;
use indexmap::IndexMap;
use serde_json::{Value as Json, json};

use super::Posed;
use crate::portfolio::Finding;
use crate::report::counted;
use crate::task::Account;
use crate::{Diagnostic, Options, Outcome, Reason, ReasonKind, Scope};

const MOST_INPUTS_SHOWN: usize = 40;
const MOST_LINES_SHOWN: usize = 30;

pub(crate) fn means<'a>(
    earlier: &'a [Test],
    options: &'a Options,
    context: &'a Context,
) -> Means<'a> {
    Means {
        backend: &options.settings.solver,
        seed: options.settings.seed,
        earlier,
        budget: &context.budget,
    }
}

/// The inputs in the `evidence` of a claim.
pub(super) fn inputs_of(evidence: &Json) -> Option<Test> {
    Test::new(serde_json::from_value(evidence["inputs"].clone()).ok()?).ok()
}

pub(super) fn check(
    posed: &Posed,
    earlier: &[Json],
    options: &Options,
    context: &Context,
) -> Result<(Finding, Account), Diagnostic> {
    let (program, Posed { unit, property, .. }) = (posed.lowered(context)?, posed);
    let keys = [
        ("inputs", Json::Null),
        ("path", Json::Null),
        ("fault", Json::Null),
        ("data_model", json!(unit.model().name())),
    ];
    let fields = keys.into_iter().map(|(key, value)| (key.into(), value)).collect();
    let mut account = Account {
        subject: posed.name.clone(),
        fields,
        evidence: Some(json!({})),
        ..Account::default()
    };
    if let Property::Other(text) = property {
        return Ok((
            Finding::unknown(Reason::new(
                ReasonKind::Unsupported,
                format!("the property {text} is not supported"),
            )),
            account,
        ));
    }
    let earlier = Vec::from_iter(earlier.iter().filter_map(inputs_of));
    let searched = search(&program, means(&earlier, options, context));
    let mut finding = finding(&searched, unit);
    let shown = searched.violation.as_ref().map(|it| &it.0).or(searched.undefined.as_ref());
    match (finding.outcome, shown, searched.proof, searched.bound) {
        (Outcome::Counterexample | Outcome::Potential, Some(run), ..) => {
            show(&mut account, unit, &program, run)
        }
        (Outcome::Proved, _, Some(Method::Induction(k)), _) => {
            account.lines.push(format!("by k-induction, with k = {}", k + 1))
        }
        (Outcome::Proved, ..) => account.lines.push("every path is followed to its end".into()),
        (Outcome::None, .., Some(bound)) => account.lines.push(format!(
            "no fault while each loop and recursion repeats at most {}",
            counted(bound as usize, "time")
        )),
        _ => {}
    }
    if let Some((run, _)) = searched.violation.as_ref().filter(|_| posed.is_standard) {
        let header = Header::new(unit, property.broken_by(run).text());
        let written = [("graphml", Notation::Graphml), ("yml", Notation::Yaml)]
            .map(|(name, it)| (name.into(), witness::write(it, &header, unit, &program, run)));
        account.exports = written.into();
    }
    finding.scopes.extend(
        searched.bound.map(|it| ("unwinding".into(), Scope(vec![("passes".into(), it as usize)]))),
    );
    Ok((finding, account))
}

pub(super) fn finding(searched: &Searched, unit: &Unit) -> Finding {
    let by = |outcome, method| {
        let strategy = match method {
            Method::Recall => "earlier",
            Method::Testing => "random",
            Method::Unwinding => "unwinding",
            Method::Induction(_) => "induction",
        };
        Finding { strategy: Some(strategy.into()), ..Finding::plain(outcome) }
    };
    match searched {
        Searched { violation: Some((_, method)), .. } => by(Outcome::Counterexample, *method),
        Searched { interruption: Some(failure @ SolveError::Failed(_)), .. } => {
            Finding::unknown(interruption(failure))
        }
        Searched { undefined: Some(run), .. } => {
            let reason = Reason::new(
                ReasonKind::Undecided,
                "the run has undefined behaviour, after which anything may happen",
            );
            Finding {
                reason: Some(reason),
                ..by(
                    Outcome::Potential,
                    if run.inputs.is_empty() { Method::Testing } else { Method::Unwinding },
                )
            }
        }
        Searched { unsupported: Some(run), .. } => {
            Finding::unknown(Reason::new(ReasonKind::Unsupported, ending(unit, run)))
        }
        Searched { proof: Some(method), .. } => by(Outcome::Proved, *method),
        Searched { interruption: stop, bound, .. } => {
            let reason = stop
                .as_ref()
                .map_or(Reason::new(ReasonKind::Limit, "the search ended"), interruption);
            if bound.is_some() {
                Finding { reason: Some(reason), ..by(Outcome::None, Method::Unwinding) }
            } else {
                Finding::unknown(reason)
            }
        }
    }
}

pub(super) fn interruption(error: &SolveError) -> Reason {
    match error {
        SolveError::Stopped(stop) => (*stop).into(),
        SolveError::Failed(why) => Reason::new(ReasonKind::Internal, why),
        other => Reason::new(ReasonKind::Internal, other.to_string()),
    }
}

/// How a run ends, and where.
pub(super) fn ending(unit: &Unit, run: &Run) -> String {
    let what = match &run.ending {
        Ending::Violated(how) => how.clone(),
        Ending::Undefined(what) => (*what).into(),
        Ending::Overflowed => "a signed overflow".into(),
        Ending::Unsupported(what) => format!("{what} is not supported"),
        Ending::Halted => return "it ends".into(),
        Ending::Unfinished => return "it has not ended".into(),
    };
    match unit.place(run.span.start) {
        Some((source, line)) if source.name() == unit.source().name() => {
            format!("{what} (line {line})")
        }
        Some((source, line)) => format!("{what} ({}, line {line})", source.name()),
        None => what,
    }
}

/// The lines of the main file that a run's first statements are on.
pub(super) fn path(unit: &Unit, run: &Run) -> Vec<usize> {
    let mut lines = Vec::from_iter(run.path.iter().filter_map(|&it| unit.line(it)));
    lines.dedup();
    lines
}

fn show(account: &mut Account, unit: &Unit, program: &Program, run: &Run) {
    let (mut model, mut namesakes, mut inputs) =
        (IndexMap::new(), IndexMap::<&str, usize>::new(), Vec::new());
    for input in &run.inputs {
        let (name, value) = (input.name(program), input.ty.show(input.value));
        inputs.push(json!({"name": name, "value": value, "line": unit.line(input.span.start)}));
        let count = namesakes.entry(name).and_modify(|it| *it += 1).or_insert(1);
        model.insert(if *count == 1 { name.into() } else { format!("{name} #{count}") }, value);
    }
    let (path, is_whole) = (path(unit, run), run.path.len() as u64 == run.statements);
    account.lines.push(ending(unit, run));
    account.lines.extend(
        model.iter().take(MOST_INPUTS_SHOWN).map(|(name, value)| format!("{name} = {value}")),
    );
    account.lines.extend(
        model
            .len()
            .checked_sub(MOST_INPUTS_SHOWN)
            .filter(|it| *it > 0)
            .map(|it| format!("and {}", counted(it, "more input"))),
    );
    let listed = Vec::from_iter(path.iter().take(MOST_LINES_SHOWN).map(usize::to_string)).join(" ");
    let rest = (!is_whole || path.len() > MOST_LINES_SHOWN)
        .then(|| format!(" ... ({} in all)", counted(run.statements as usize, "statement")));
    account.lines.push(format!("path: lines {listed}{}", rest.unwrap_or_default()));
    let kind = if matches!(run.ending, Ending::Violated(_)) { "violation" } else { "undefined" };
    let fault =
        json!({"kind": kind, "message": ending(unit, run), "line": unit.line(run.span.start)});
    let fields = [
        ("model", model.into_iter().collect()),
        ("inputs", inputs.into()),
        ("path", path.into()),
        ("fault", fault),
    ];
    account.fields.extend(fields.map(|(key, value): (_, Json)| (key.into(), value)));
    account.evidence = Some(json!({"inputs": Test::of(run).values()}));
}
