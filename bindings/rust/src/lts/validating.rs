//! Whether a trace or some assumptions show what a witness claims.
//!
//! The evidence is judged on the system that is given, which may be another than it was found for.

use cavil_lts::{Failure, Label, Premise, Rule, System, check_premises, explore, replay, shown};
use cavil_sat::{Budget, Stop};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::Stored;
use super::settings::{MONO, rule_named};
use crate::report::counted;
use crate::witness::about;
use crate::{Diagnostic, Outcome, Source, Validity};

/// The `evidence` of a claim in a witness.
#[derive(Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Evidence {
    pub rule: String,
    /// Whether a deadlock counts as a fault.
    pub deadlock: bool,
    /// An internal step is null.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace: Option<Vec<Option<String>>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub assumptions: Vec<Stored>,
}

impl Default for Evidence {
    fn default() -> Self {
        Self { rule: MONO.into(), deadlock: false, trace: None, assumptions: Vec::new() }
    }
}

pub(super) fn judge(
    system: &System,
    claim: Outcome,
    evidence: Option<Json>,
    witness: &Source,
    budget: &Budget,
) -> Result<(Validity, String), Diagnostic> {
    let refusal = |key: &str, why: String| {
        about(witness, key, format!("this is no witness for a transition system: {why}"))
    };
    let evidence = evidence.ok_or_else(|| refusal("claims", "it has no `evidence`".into()))?;
    let Evidence { rule, deadlock, trace, assumptions } =
        serde_json::from_value(evidence).map_err(|error| refusal("evidence", error.to_string()))?;
    let rule = rule_named(&rule)
        .ok_or_else(|| refusal("rule", format!("there is no rule called `{rule}`")))?;
    Ok(match (claim, trace, rule) {
        (Outcome::Counterexample, Some(trace), _) => {
            let trace = Vec::from_iter(trace.into_iter().map(|step| step.map(Label::from)));
            match replay(system, &trace, deadlock, budget)? {
                Ok(_) => {
                    (Validity::Confirmed, "the components can run the trace to a fault".into())
                }
                Err(why) => (Validity::Refuted, format!("the trace is none: {why}")),
            }
        }
        (Outcome::Counterexample, None, _) => {
            return Err(refusal("evidence", "it has no `trace`".into()));
        }
        (Outcome::Proved, _, Some(_)) if deadlock => {
            (Validity::Unknown, "assumptions say nothing of deadlock".into())
        }
        (Outcome::Proved, _, Some(rule)) => {
            let assumptions =
                assumptions.iter().map(Stored::restored).collect::<Result<Vec<_>, _>>();
            let assumptions = assumptions.map_err(|why| refusal("assumptions", why))?;
            premises(check_premises(system, rule, &Vec::from_iter(&assumptions), budget)?, rule)
        }
        (Outcome::Proved, _, None) => searched(system, deadlock, budget)?,
        _ => (Validity::Unknown, format!("the answer `{claim}` claims nothing")),
    })
}

fn premises(failure: Option<Failure>, rule: Rule) -> (Validity, String) {
    let rule = super::settings::name_of(rule).to_uppercase();
    let Some(Failure { premise, trace }) = failure else {
        return (Validity::Confirmed, format!("the assumptions meet the premises of {rule}"));
    };
    let trace = listed(trace.iter().map(Some));
    let fault = match premise {
        Premise::Count(count) => format!(
            "its assumptions are not for the {} here; `compose` makes one of a composition",
            counted(count, "component")
        ),
        Premise::Keeps(components, kept) => {
            let kept = kept.map_or("the property".into(), |at| format!("A{}", at + 1));
            format!(
                "a premise of {rule} fails: {} can break {kept} by {trace}",
                components.join(" || ")
            )
        }
        Premise::Together => format!(
            "a premise of {rule} fails: no assumption allows {trace}, which breaks the property"
        ),
    };
    (Validity::Refuted, fault)
}

fn searched(system: &System, deadlock: bool, budget: &Budget) -> Result<(Validity, String), Stop> {
    Ok(match explore(&system.parts(), deadlock, budget).ending? {
        None => (Validity::Confirmed, "a search of all the states finds no fault".into()),
        Some(trace) => (
            Validity::Refuted,
            format!("{} leads to a fault", listed(trace.iter().map(Option::as_ref))),
        ),
    })
}

fn listed<'a>(trace: impl Iterator<Item = Option<&'a Label>>) -> String {
    let names = Vec::from_iter(trace.map(shown));
    if names.is_empty() { "the empty trace".into() } else { format!("`{}`", names.join(" ")) }
}
