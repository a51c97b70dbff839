//! From a system to an outcome. No trace is shown that has not been replayed.

use cavil_lts::{
    Assumption, Fault, Label, Rule, System, check_premises, explore, learn, replay,
    search_to_depth, show_fsp, shown,
};
use cavil_relational::Error;
use cavil_sat::Budget;
use serde_json::{Value as Json, json};

use super::Stored;
use super::settings::{MONO, Method, name_of};
use super::validating::Evidence;
use crate::portfolio::Finding;
use crate::report::counted;
use crate::task::Account;
use crate::{Options, Outcome, Reason, ReasonKind, Scope};

/// An assumption with more transitions than this is only described.
const LARGEST_SHOWN: usize = 24;
const MOST_PARTICIPANTS: usize = 6;

type Ending = Result<(Outcome, Account), Reason>;

pub(super) fn check(
    system: &System,
    method: Method,
    options: &Options,
    budget: &Budget,
) -> (Finding, Account) {
    let (deadlock, mut scopes) = (options.systems.deadlock, Vec::new());
    let (strategy, ending, figures, summary) = match method {
        Method::Explicit => {
            let found = explore(&system.parts(), deadlock, budget);
            let is_whole = found.ending == Ok(None);
            let ending = match found.ending {
                Ok(Some(trace)) => refuted(system, &trace, deadlock, budget),
                Ok(None) => {
                    Ok((Outcome::Proved, account(Evidence { deadlock, ..Evidence::default() })))
                }
                Err(stop) => Err(stop.into()),
            };
            let deadlocks = is_whole.then_some(found.deadlocks);
            let mut summary =
                [(found.states, "state"), (found.transitions, "transition")].map(amount).join(", ");
            if let Some(count @ 1..) = deadlocks {
                summary += &format!(
                    "; no error, but {}, which `--deadlock` shows",
                    amount((count, "deadlock"))
                );
            }
            let figures = json!({"states": found.states, "transitions": found.transitions, "deadlocks": deadlocks});
            ("explicit", ending, figures, Some(summary))
        }
        Method::Relational => {
            ("relational", deepen(system, options, &mut scopes, budget), json!({}), None)
        }
        Method::Learning(rule) => {
            let learned = learn(system, rule, options.systems.heuristic, budget);
            let ending = match learned.ending {
                Ok(Ok(assumptions)) => proved(system, rule, &assumptions, budget),
                Ok(Err(trace)) => {
                    refuted(system, &Vec::from_iter(trace.into_iter().map(Some)), false, budget)
                }
                Err(stop) => Err(stop.into()),
            };
            let added = learned
                .added
                .iter()
                .map(|labels| Vec::from_iter(labels.iter().map(|it| shown(Some(it)))));
            let figures = json!({
                "rule": name_of(rule),
                "states": learned.states,
                "candidates": learned.candidates,
                "refinements": added.collect::<Json>(),
            });
            let [states, candidates] =
                [(learned.states, "state"), (learned.candidates, "candidate")].map(amount);
            (
                "learning",
                ending,
                figures,
                Some(format!("{candidates}, and at most {states} in a search")),
            )
        }
    };
    let (mut finding, mut told) = match ending {
        Ok((outcome, told)) => (Finding::plain(outcome), told),
        Err(reason) if reason.kind != ReasonKind::Internal && !scopes.is_empty() => (
            Finding { outcome: Outcome::None, ..Finding::unknown(reason) },
            account(Evidence::default()),
        ),
        Err(reason) => (Finding::unknown(reason), account(Evidence::default())),
    };
    finding.strategy = Some(strategy.into());
    finding.scopes = scopes
        .iter()
        .map(|&depth| (strategy.into(), Scope(vec![("depth".into(), depth)])))
        .collect();
    told.fields.extend(figures.as_object().cloned().unwrap_or_default());
    let depth = scopes.last().filter(|_| finding.outcome == Outcome::None);
    told.lines.extend(
        summary.or(depth.map(|depth| format!("no fault within {}", counted(*depth, "step")))),
    );
    (finding, told)
}

fn amount((count, noun): (u64, &str)) -> String {
    counted(count as usize, noun)
}

/// An account with every key, for a report that has nothing to put there.
fn account(evidence: Evidence) -> Account {
    let keys = [
        ("rule", json!(MONO)),
        ("trace", Json::Null),
        ("fault", Json::Null),
        ("states", Json::Null),
        ("assumptions", json!([])),
    ];
    let fields = keys.into_iter().map(|(key, value)| (key.into(), value)).collect();
    Account { fields, evidence: serde_json::to_value(evidence).ok(), ..Account::default() }
}

/// Doubles the depth, and then looks for a shorter trace than the first.
fn deepen(system: &System, options: &Options, scopes: &mut Vec<usize>, budget: &Budget) -> Ending {
    let (parts, deadlock, most) = (system.parts(), options.systems.deadlock, options.systems.depth);
    let search =
        |depth| match search_to_depth(&parts, deadlock, depth, &options.settings.solver, budget) {
            Ok(found) => Ok(found),
            Err(Error::Stopped(stop)) => Err(stop.into()),
            Err(Error::Internal(why)) => Err(Reason::new(ReasonKind::Internal, why)),
            Err(error) => Err(Reason::new(ReasonKind::Limit, error.to_string())),
        };
    let mut depth = most.min(1);
    let mut trace = loop {
        match search(depth)? {
            Some(trace) => break trace,
            None => scopes.push(depth),
        }
        if depth == most {
            return Ok((Outcome::None, account(Evidence::default())));
        }
        depth = most.min(depth.saturating_mul(2));
    };
    let (mut least, effort) = (scopes.last().map_or(0, |it| it + 1), budget.work());
    while least < trace.len() && budget.work() < 4 * effort {
        let middle = least.midpoint(trace.len() - 1);
        match search(middle) {
            Ok(Some(shorter)) => trace = shorter,
            Ok(None) => least = middle + 1,
            Err(_) => break,
        }
    }
    refuted(system, &trace, deadlock, budget)
}

/// The counterexample that `trace` is, once the components have confirmed it.
pub(crate) fn refuted(
    system: &System,
    trace: &[Option<Label>],
    deadlock: bool,
    budget: &Budget,
) -> Ending {
    let internal =
        |why| Reason::new(ReasonKind::Internal, format!("a search found a trace, but {why}"));
    let (trace, fault, title) = match replay(system, trace, deadlock, budget)?.map_err(internal)? {
        Fault::Deadlock => (trace, json!({"kind": "deadlock"}), "deadlock".to_owned()),
        Fault::Violation { component, steps } => {
            let component = &system.components[component];
            let title = format!(
                "{} {}",
                component.name,
                if component.is_property { "is violated" } else { "reaches ERROR" }
            );
            (&trace[..steps], json!({"kind": "violation", "component": component.name}), title)
        }
    };
    let labels = trace.iter().map(|step| step.as_deref().map(Into::into)).collect();
    let mut told = account(Evidence { trace: Some(labels), deadlock, ..Evidence::default() });
    let names = Vec::from_iter(trace.iter().map(|step| shown(step.as_ref())));
    (told.fields["trace"], told.fields["fault"]) = (json!(names), fault);
    told.lines.push(format!("{title} after {}", counted(trace.len(), "step")));
    let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0).min(40);
    for (step, name) in std::iter::zip(trace, names) {
        let takers = system.components.iter().filter(|it| {
            step.as_ref().is_some_and(|step| it.lts.alphabet().binary_search(step).is_ok())
        });
        let mut takers = Vec::from_iter(takers.take(MOST_PARTICIPANTS + 1).map(|it| &*it.name));
        takers.iter_mut().skip(MOST_PARTICIPANTS).for_each(|last| *last = "...");
        told.lines.push(format!("  {name:width$}  {}", takers.join(", ")).trim_end().into());
    }
    Ok((Outcome::Counterexample, told))
}

/// The proof that the assumptions are, once the premises have been checked afresh.
pub(crate) fn proved(
    system: &System,
    rule: Rule,
    assumptions: &[Assumption],
    budget: &Budget,
) -> Ending {
    if let Some(failure) =
        check_premises(system, rule, &Vec::from_iter(assumptions.iter().map(|it| &it.lts)), budget)?
    {
        return Err(Reason::new(
            ReasonKind::Internal,
            format!("the learned assumptions fail a premise: {failure:?}"),
        ));
    }
    let stored = assumptions.iter().map(|it| Stored::exact(&it.lts, &it.component)).collect();
    let mut told = account(Evidence {
        rule: name_of(rule).into(),
        assumptions: stored,
        ..Evidence::default()
    });
    told.fields["assumptions"] =
        assumptions.iter().map(|it| json!(Stored::shown(&it.lts, &it.component))).collect();
    for (Assumption { component, lts }, number) in assumptions.iter().zip(1..) {
        let [states, actions] =
            [(lts.size(), "state"), (lts.alphabet().len(), "action")].map(|it| counted(it.0, it.1));
        told.lines.push(format!("{component} assumes A{number}, of {states} and {actions}"));
        if lts.transitions().nth(LARGEST_SHOWN).is_none() {
            told.lines.extend(
                show_fsp(lts, &format!("A{number}")).lines().map(|line| format!("  {line}")),
            );
        }
    }
    Ok((Outcome::Proved, told))
}
