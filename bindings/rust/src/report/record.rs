//! A report as data, for a cache to keep or a server to send.
//!
//! It holds what a search found, and nothing that can be worked out from the input: no names,
//! places or explanations. A reader ignores the keys that it does not know.

use std::time::Duration;

use cavil_logic::{Outcome, Reason, ReasonKind, Scope};
use cavil_sat::Stop;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{Report, Run};
use crate::task::Account;
use crate::witness::{StoredModel, exact_model};
use crate::{Vacuity, VacuityKind};

/// Raised only by a change that would make an older reader misunderstand a record.
const FORMAT: u64 = 1;
const OUTCOMES: [Outcome; 5] =
    [Outcome::Counterexample, Outcome::Potential, Outcome::None, Outcome::Proved, Outcome::Unknown];
const STOPS: [Stop; 4] = [Stop::Timeout, Stop::Memory, Stop::Work, Stop::Cancelled];
const KINDS: [ReasonKind; 13] = {
    use ReasonKind::*;
    [
        Timeout,
        Memory,
        Cancelled,
        Limit,
        Unsupported,
        Undecided,
        Divergence,
        Axiom,
        Termination,
        TypeDefinition,
        Forced,
        Prover,
        Internal,
    ]
};

type Sizes = Vec<(String, usize)>;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Record {
    format: u64,
    outcome: String,
    pub models: Vec<StoredModel>,
    pub strategy: Option<String>,
    reason: Option<StoredReason>,
    assumes: Vec<StoredReason>,
    scopes: Vec<Sizes>,
    runs: Vec<StoredRun>,
    vacuity: Option<StoredVacuity>,
    suggestion: Option<String>,
    /// `done`, or the kind of limit that ended the search for a suggestion.
    suggesting: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub account: Option<Account>,
    pub cached: bool,
    seconds: f64,
}

#[derive(Clone, Serialize, Deserialize)]
struct StoredReason {
    kind: String,
    message: String,
}

#[derive(Clone, Serialize, Deserialize)]
struct StoredRun {
    strategy: String,
    finished: usize,
    last: Option<Sizes>,
    ending: String,
    work: u64,
}

#[derive(Clone, Serialize, Deserialize)]
struct StoredVacuity {
    kind: String,
    proved: bool,
    message: String,
}

impl Record {
    pub fn of(report: &Report) -> Self {
        let run = |Run { strategy, finished, last, ending, work }: &Run| StoredRun {
            strategy: strategy.clone(),
            finished: *finished,
            last: last.clone().map(|scope| scope.0),
            ending: ending.clone(),
            work: *work,
        };
        let vacuity = |Vacuity { kind, is_proved, message }: &Vacuity| StoredVacuity {
            kind: kind.as_str().into(),
            proved: *is_proved,
            message: (*message).into(),
        };
        let models = report.examples.iter().map(|it| exact_model(&it.found.0, &it.found.1));
        Self {
            format: FORMAT,
            outcome: report.outcome.as_str().into(),
            models: models.collect(),
            strategy: report.strategy.clone(),
            reason: report.reason.as_ref().map(StoredReason::of),
            assumes: report.assumes.iter().map(StoredReason::of).collect(),
            scopes: report.scopes.iter().map(|scope| scope.0.clone()).collect(),
            runs: report.runs.iter().map(run).collect(),
            vacuity: report.vacuity.as_ref().map(vacuity),
            suggestion: report.suggestion.clone(),
            suggesting: report.suggesting.map(|end| end.err().map_or("done", word).into()),
            account: report.account.clone(),
            cached: report.is_cached,
            seconds: report.time.as_secs_f64(),
        }
    }

    /// The error says what the JSON has that a record does not.
    pub fn read(json: &Json) -> Result<Self, String> {
        match json["format"].as_u64() {
            Some(FORMAT) => {}
            Some(other) => return Err(format!("its format is {other}, and Cavil reads {FORMAT}")),
            None => return Err("it has no record".into()),
        }
        let record = Self::deserialize(json).map_err(|error| error.to_string())?;
        match record.outcome().as_str() == record.outcome {
            true => Ok(record),
            false => Err(format!("there is no outcome called `{}`", record.outcome)),
        }
    }

    pub fn outcome(&self) -> Outcome {
        OUTCOMES.into_iter().find(|it| it.as_str() == self.outcome).unwrap_or(Outcome::Unknown)
    }

    pub fn reason(&self) -> Option<Reason> {
        self.reason.as_ref().map(StoredReason::restored)
    }

    pub fn assumes(&self) -> Vec<Reason> {
        self.assumes.iter().map(StoredReason::restored).collect()
    }

    pub fn time(&self) -> Duration {
        Duration::try_from_secs_f64(self.seconds).unwrap_or_default()
    }

    /// Gives a report with this outcome the account of how it was reached.
    pub fn complete(&self, report: &mut Report) {
        let run = |StoredRun { strategy, finished, last, ending, work }| Run {
            strategy,
            finished,
            last: last.map(Scope),
            ending,
            work,
        };
        report.scopes = self.scopes.iter().cloned().map(Scope).collect();
        report.runs = self.runs.iter().cloned().map(run).collect();
        report.vacuity = self.vacuity.as_ref().and_then(|stored| {
            let mut kinds = [VacuityKind::Axioms, VacuityKind::Premises].into_iter();
            let kind = kinds.find(|kind| kind.as_str() == stored.kind)?;
            Some(Vacuity::restored(kind, stored.proved, &stored.message))
        });
        report.suggestion.clone_from(&self.suggestion);
        let ending =
            |end: &String| STOPS.into_iter().find(|&it| word(it) == end).map_or(Ok(()), Err);
        report.suggesting = self.suggesting.as_ref().map(ending);
        report.is_cached = self.cached;
    }
}

fn word(stop: Stop) -> &'static str {
    Reason::from(stop).kind.as_str()
}

impl StoredReason {
    fn of(reason: &Reason) -> Self {
        Self { kind: reason.kind.as_str().into(), message: reason.message.clone() }
    }

    /// A later release may have more kinds.
    fn restored(&self) -> Reason {
        let kind = KINDS.into_iter().find(|kind| kind.as_str() == self.kind);
        Reason::new(kind.unwrap_or(ReasonKind::Undecided), &*self.message)
    }
}
