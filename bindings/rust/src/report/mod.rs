//! What a check found, and the ways to write it down.

pub(crate) mod data;
mod example;
mod json;
mod nunchaku;
mod operation;
mod presenter;
mod record;
pub(crate) mod steps;
mod szs;
mod text;

use std::time::Duration;

use cavil_logic::{Outcome, Reason, ReasonKind, Scope, Term};

use crate::portfolio::Finding;
use crate::task::Account;
use crate::witness::Inputs;
use crate::{Conjecture, Diagnostic, Options, Vacuity};
pub use example::{Binding, Domain, Example};
pub(crate) use presenter::Presenter;
pub(crate) use record::Record;
pub(crate) use text::counted;

/// What a check found. It displays as the text that `cavil check` prints.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The name of the input.
    pub file: String,
    /// The name of the conjecture.
    pub conjecture: String,
    /// The answer.
    pub outcome: Outcome,
    /// The counterexamples, or the one potential counterexample.
    pub examples: Vec<Example>,
    /// The scopes that were searched to the end.
    pub scopes: Vec<Scope>,
    /// What the answer takes on trust.
    pub assumes: Vec<Reason>,
    /// Why the answer is not stronger.
    pub reason: Option<Reason>,
    /// A sign that `none` or `proved` says nothing about the conclusion.
    pub vacuity: Option<Vacuity>,
    /// A guess at a premise that repairs the conjecture, if the option `suggest` found one.
    pub suggestion: Option<String>,
    /// The strategy that the answer is owed to.
    pub strategy: Option<String>,
    /// The outcome that the option `expect` asked for.
    pub expected: Option<Outcome>,
    /// What each strategy did.
    pub runs: Vec<Run>,
    /// The time taken.
    pub time: Duration,
    /// Whether the answer came from a cache. [`Report::runs`] are then of the search that found it.
    pub is_cached: bool,
    /// What went wrong without changing the answer, such as a cache that cannot be written.
    pub warnings: Vec<Diagnostic>,
    /// Whether the machine denied the search what it needed.
    pub(crate) was_starved: bool,
    /// Whether there is a claim, rather than only axioms to satisfy.
    has_conjecture: bool,
    pub(crate) inputs: Inputs,
    pub(crate) satisfies: bool,
    /// How the search for a suggestion ended, if there was one.
    pub(crate) suggesting: Option<Result<(), cavil_sat::Stop>>,
    shows_witnesses: bool,
    pub(crate) account: Option<Account>,
}

/// What one strategy did. It displays as a sentence.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// The strategy.
    pub strategy: String,
    /// How many scopes it finished.
    pub finished: usize,
    /// The last of them.
    pub last: Option<Scope>,
    ending: String,
    work: u64,
}

impl Report {
    pub(crate) fn new(conjecture: &Conjecture, options: &Options, finding: &Finding) -> Self {
        let runs = finding.entrants.iter().map(|entrant| {
            let own = finding.scopes.iter().filter(|(strategy, _)| *strategy == entrant.strategy);
            Run {
                strategy: entrant.strategy.clone(),
                finished: own.clone().count(),
                last: own.map(|(_, scope)| scope).next_back().cloned(),
                ending: entrant.ending.to_string(),
                work: entrant.work,
            }
        });
        Self {
            file: conjecture.origin.source.name().to_owned(),
            conjecture: conjecture.name().to_owned(),
            outcome: finding.outcome,
            examples: Vec::new(),
            scopes: finding.scopes.iter().map(|(_, scope)| scope.clone()).collect(),
            assumes: finding.assumes.clone(),
            reason: finding.reason.clone().map(|reason| with_advice(reason, options)),
            vacuity: None,
            suggestion: None,
            strategy: finding.strategy.clone(),
            expected: options.expect,
            runs: runs.collect(),
            time: Duration::ZERO,
            is_cached: false,
            warnings: Vec::new(),
            was_starved: finding.was_starved(),
            has_conjecture: (conjecture.goal.problem.iter())
                .any(|it| it.conjecture.formula != Term::bool(false)),
            inputs: Inputs::of(conjecture),
            satisfies: options.satisfy,
            suggesting: None,
            shows_witnesses: options.show_witnesses,
            account: None,
        }
    }

    /// The same report on a problem that is no formula.
    pub(crate) fn with(self, account: Account) -> Self {
        let conjecture =
            if account.subject.is_empty() { self.conjecture } else { account.subject.clone() };
        Self { conjecture, has_conjecture: true, account: Some(account), ..self }
    }

    /// For a transition system, the actions that lead to the fault.
    pub fn trace(&self) -> Option<Vec<&str>> {
        self.account
            .as_ref()?
            .fields
            .get("trace")?
            .as_array()?
            .iter()
            .map(|it| it.as_str())
            .collect()
    }

    /// The first counterexample, or the potential one.
    pub fn example(&self) -> Option<&Example> {
        self.examples.first()
    }

    /// The exit status of `cavil check` for this conjecture alone.
    pub fn status(&self) -> u8 {
        match (self.is_as_expected(), self.outcome) {
            _ if self.is_internal_error() => 70,
            (Some(true), _) | (None, Outcome::None | Outcome::Proved) => 0,
            (Some(false), _) | (None, Outcome::Counterexample) => 1,
            (None, _) => 3,
        }
    }

    /// The answer as an SMT solver gives it: `unsat`, `unknown`, or `sat` and a model.
    pub fn to_smtlib(&self) -> String {
        match (self.outcome, self.example()) {
            (Outcome::Counterexample, Some(example)) => format!("sat\n{}", example.to_smtlib()),
            (Outcome::Counterexample, None) => "sat".into(),
            (Outcome::Proved, _) => "unsat".into(),
            _ => "unknown".into(),
        }
    }

    fn is_as_expected(&self) -> Option<bool> {
        let pair = (self.expected?, self.outcome);
        Some(pair.0 == pair.1 || pair == (Outcome::None, Outcome::Proved))
    }

    fn is_internal_error(&self) -> bool {
        self.reason.as_ref().is_some_and(|reason| reason.kind == ReasonKind::Internal)
    }
}

/// Unlike a time limit, that on memory is seldom one that the user knows of.
fn with_advice(mut reason: Reason, options: &Options) -> Reason {
    if reason.kind == ReasonKind::Memory {
        reason.message += &format!("; `--memory` raises it from {} MiB", options.memory() >> 20);
    }
    reason
}
