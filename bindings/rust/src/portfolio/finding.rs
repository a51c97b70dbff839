//! What a race comes to: the one place where a record and endings become an outcome.

use cavil_logic::{Candidate, Conclusion, Outcome, Reason, ReasonKind, Record, Scope};
use cavil_sat::Stop;

use crate::supervise::NO_THREAD;

/// The answer to a problem, before it is put into words.
#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub outcome: Outcome,
    /// The counterexamples, or the one potential counterexample.
    pub candidates: Vec<Candidate>,
    pub reason: Option<Reason>,
    pub assumes: Vec<Reason>,
    /// The scopes finished, each with its strategy.
    pub scopes: Vec<(String, Scope)>,
    /// The strategy that the outcome is owed to.
    pub strategy: Option<String>,
    pub entrants: Vec<Entrant>,
    /// Whether it is about axioms that have nothing to do with the conjecture.
    pub is_about_axioms: bool,
}

/// One strategy's part in a race.
#[derive(Clone, Debug)]
pub(crate) struct Entrant {
    pub strategy: String,
    pub ending: Ending,
    pub work: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ending {
    Concluded(Conclusion),
    Stopped(Stop),
    Failed(Reason),
    /// Another strategy did what there was to do.
    Overtaken,
}

impl Finding {
    pub fn unknown(reason: Reason) -> Self {
        Self { reason: Some(reason), ..Self::plain(Outcome::Unknown) }
    }

    /// An outcome with nothing beside it.
    pub fn plain(outcome: Outcome) -> Self {
        Self {
            outcome,
            candidates: Vec::new(),
            reason: None,
            assumes: Vec::new(),
            scopes: Vec::new(),
            strategy: None,
            entrants: Vec::new(),
            is_about_axioms: false,
        }
    }

    pub fn new(record: Record, entrants: Vec<Entrant>) -> Self {
        let failure = entrants.iter().find_map(|entrant| match &entrant.ending {
            Ending::Failed(reason) => Some(reason.clone()),
            _ => None,
        });
        if let Some(fault) = failure.or(record.fault) {
            return Self { entrants, ..Self::unknown(fault) };
        }
        let proved = Ending::Concluded(Conclusion::Proved);
        let prover = entrants.iter().find(|it| it.ending == proved).map(|it| it.strategy.clone());
        let stop = entrants.iter().find_map(Entrant::stop);
        let base = Self { reason: None, ..Self::unknown(why_nothing(&entrants)) };
        let found = |outcome, candidates: Vec<Candidate>| Self {
            outcome,
            assumes: candidates[0].assumes.clone(),
            strategy: Some(candidates[0].strategy.clone()),
            candidates,
            ..base.clone()
        };
        let finding = match (record.counterexamples.first(), prover, record.potential) {
            (Some(first), Some(prover), _) => Self::unknown(Reason::new(
                ReasonKind::Internal,
                format!("the {prover} strategy proved what the {} one refuted", first.strategy),
            )),
            (Some(_), ..) => found(Outcome::Counterexample, record.counterexamples),
            (None, Some(prover), _) => {
                Self { outcome: Outcome::Proved, strategy: Some(prover), ..base }
            }
            (None, None, Some((candidate, reason))) => {
                Self { reason: Some(reason), ..found(Outcome::Potential, vec![candidate]) }
            }
            (None, None, None) => match record.finished.last() {
                Some((strategy, _)) => Self {
                    outcome: Outcome::None,
                    reason: stop.map(Reason::from),
                    assumes: record.assumes,
                    strategy: Some(strategy.clone()),
                    ..base
                },
                None => Self::unknown(why_nothing(&entrants)),
            },
        };
        Self { scopes: record.finished, entrants, ..finding }
    }

    /// The limit that ended the race, if one did.
    pub fn stop(&self) -> Option<Stop> {
        self.entrants.iter().find_map(Entrant::stop)
    }

    /// Whether a strategy ran out of memory or got no thread, as it need not another time.
    pub fn was_starved(&self) -> bool {
        self.entrants.iter().any(|entrant| match &entrant.ending {
            Ending::Concluded(Conclusion::Unsupported(why)) => why.message.starts_with(NO_THREAD),
            ending => *ending == Ending::Stopped(Stop::Memory),
        })
    }

    pub fn work(&self) -> u64 {
        self.entrants.iter().map(|entrant| entrant.work).sum()
    }

    pub fn is_fault(&self) -> bool {
        self.reason.as_ref().is_some_and(|reason| reason.kind == ReasonKind::Internal)
    }
}

/// Why not even one scope was finished.
fn why_nothing(entrants: &[Entrant]) -> Reason {
    let refusals = entrants.iter().filter_map(|entrant| match &entrant.ending {
        Ending::Concluded(Conclusion::Unsupported(reason)) => Some(reason),
        _ => None,
    });
    let refusals: Vec<&Reason> = refusals.collect();
    match (entrants.iter().find_map(Entrant::stop), refusals.last()) {
        (Some(stop), _) => stop.into(),
        (None, Some(&refusal)) => refusal.clone(),
        (None, None) => {
            Reason::new(ReasonKind::Limit, "the search ended before it finished a scope")
        }
    }
}

impl Entrant {
    fn stop(&self) -> Option<Stop> {
        if let Ending::Stopped(stop) = self.ending { Some(stop) } else { None }
    }
}

impl Ending {
    pub fn is_decisive(&self) -> bool {
        matches!(self, Self::Concluded(Conclusion::Proved) | Self::Failed(_))
    }
}

impl std::fmt::Display for Ending {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Concluded(Conclusion::Proved) => write!(f, "proved that there is no model"),
            Self::Concluded(Conclusion::Exhausted) => write!(f, "searched all that it was to"),
            Self::Concluded(Conclusion::Unsupported(why)) => write!(f, "does not apply: {why}"),
            Self::Concluded(_) => write!(f, "found a model"),
            Self::Stopped(stop) => write!(f, "stopped: {stop}"),
            Self::Failed(reason) => write!(f, "failed: {reason}"),
            Self::Overtaken => write!(f, "was no longer needed"),
        }
    }
}
