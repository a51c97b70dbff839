//! The door through which every search for a counterexample goes, and the record of what it found.
//!
//! A strategy can only offer models. They count once the evaluator has confirmed them.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cavil_sat::{Budget, Stop};
use rustc_hash::FxHashSet;

use crate::{
    Choice, Meaning, Model, Patience, Problem, Reason, ReasonKind, Scope, Settings, Trust, Value,
    Verdict, confirm, evaluate,
};

/// A way to look for counterexamples.
pub trait Strategy: Send + Sync {
    /// The name by which users choose it.
    fn name(&self) -> &str;

    /// Offers models to `search` until it has enough, there are no more, or its budget stops.
    fn search(&self, search: &Search) -> Result<Conclusion, Stop>;

    /// Whether [`Conclusion::Exhausted`] from it means that all the sizes asked for are searched.
    /// The other strategies then get only a little more work.
    fn covers_the_sizes(&self) -> bool {
        false
    }
}

/// Why a strategy stopped of its own accord.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Conclusion {
    /// It was told [`Reply::Enough`].
    Done,
    /// There is no counterexample of any size, other than those that it offered.
    Proved,
    /// It has searched all that it was to search.
    Exhausted,
    /// It does not apply to this problem, or to what remains of it.
    Unsupported(Reason),
}

/// What a strategy says of a model that it offers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Claim {
    /// It is a counterexample. If the evaluator refutes that, there is an internal error.
    Genuine,
    /// It may be one.
    Tentative,
}

/// What became of a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reply {
    /// No more models are wanted.
    Enough,
    /// It is a counterexample, and a different one is wanted too.
    Accepted,
    /// The evaluator could not tell.
    Undecided,
    /// It is no counterexample.
    Refuted,
}

/// A model that the evaluator did not refute.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Candidate {
    /// The model.
    pub model: Model,
    /// Unspecified values that the evaluation used.
    pub choices: Vec<Choice>,
    /// What it takes on trust.
    pub assumes: Vec<Reason>,
    /// The strategy that offered it.
    pub strategy: String,
}

/// What the strategies have found so far.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Record {
    /// The confirmed counterexamples, in order of arrival.
    pub counterexamples: Vec<Candidate>,
    /// The first candidate that could not be confirmed, and why.
    pub potential: Option<(Candidate, Reason)>,
    /// The scopes searched to the end, each with the strategy that did so.
    pub finished: Vec<(String, Scope)>,
    /// The latest scope begun, with its strategy.
    pub current: Option<(String, Scope)>,
    /// What the finished scopes take on trust.
    pub assumes: Vec<Reason>,
    /// Set when the evaluator contradicted a strategy.
    pub fault: Option<Reason>,
    /// Whether no more models are wanted.
    pub enough: bool,
    /// What each counterexample looks like, so that none is shown twice.
    appearances: FxHashSet<Vec<Value>>,
}

/// The record that the strategies working on one problem share.
#[derive(Debug)]
pub struct Findings {
    wanted: usize,
    trust: Trust,
    record: Mutex<Record>,
}

/// One strategy's view of the work on a problem.
#[derive(Clone, Debug)]
pub struct Search {
    problem: Problem,
    settings: Settings,
    budget: Budget,
    findings: Arc<Findings>,
    strategy: String,
    /// Whether it offered a model that was not refuted.
    has_candidate: Arc<AtomicBool>,
}

impl Findings {
    /// An empty record that wants this many counterexamples. `trust` is [`Problem::trust`].
    pub fn new(wanted: usize, trust: Trust) -> Arc<Self> {
        Arc::new(Self { wanted, trust, record: Mutex::default() })
    }

    /// The record as it stands. The strategies wait while it is held.
    pub fn record(&self) -> MutexGuard<'_, Record> {
        self.record.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Search {
    /// Runs `strategy`. It may conclude [`Conclusion::Proved`] only where nothing is taken on trust,
    /// and every model that it offered was refuted.
    #[doc(hidden)]
    pub fn run(
        strategy: &dyn Strategy,
        problem: &Problem,
        settings: &Settings,
        findings: &Arc<Findings>,
        budget: &Budget,
    ) -> Result<Conclusion, Stop> {
        let search = Self {
            problem: problem.clone(),
            settings: settings.clone(),
            budget: budget.clone(),
            findings: findings.clone(),
            strategy: strategy.name().to_owned(),
            has_candidate: Arc::default(),
        };
        let conclusion = strategy.search(&search)?;
        let may_prove = findings.trust.allows_proof && !search.has_candidate.load(Relaxed);
        Ok(match conclusion {
            Conclusion::Proved if !may_prove => Conclusion::Exhausted,
            conclusion => conclusion,
        })
    }

    /// The problem.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// How to search.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// How many counterexamples are wanted.
    pub fn wanted(&self) -> usize {
        self.findings.wanted
    }

    /// The budget, which every long loop must poll.
    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    /// The same search under a part of its budget, for a thread or a phase.
    pub fn with_budget(&self, budget: Budget) -> Self {
        Self { budget, ..self.clone() }
    }

    /// Says that work on a scope begins.
    pub fn starting(&self, scope: Scope) {
        self.findings.record().current = Some((self.strategy.clone(), scope));
    }

    /// Says that a scope has no counterexample, other than those offered.
    pub fn finished(&self, scope: Scope) {
        self.findings.record().finished.push((self.strategy.clone(), scope));
    }

    /// Says that the finished scopes take something on trust.
    pub fn assuming(&self, reason: Reason) {
        let assumes = &mut self.findings.record().assumes;
        if !assumes.contains(&reason) {
            assumes.push(reason);
        }
    }

    /// Has the evaluator judge a model, and records it if it is not refuted.
    pub fn offer(&self, model: Model, claim: Claim) -> Result<Reply, Stop> {
        let patience = if claim == Claim::Genuine { Patience::Full } else { Patience::Brief };
        let judgement = confirm(&self.problem, &model, patience, &self.budget)?;
        self.has_candidate.fetch_or(!matches!(judgement.verdict, Verdict::Refuted(_)), Relaxed);
        let is_one_of_many = self.findings.wanted > 1 && judgement.verdict == Verdict::Confirmed;
        let appearance = if is_one_of_many {
            self.problem.appearance(&model, &self.budget)?
        } else {
            Vec::new()
        };
        let trust = &self.findings.trust;
        let assumes = [&trust.assumes[..], &judgement.assumes].concat();
        let strategy = self.strategy.clone();
        let candidate = Candidate { model, choices: judgement.choices, assumes, strategy };
        let mut record = self.findings.record();
        let reply = match (judgement.verdict, &trust.obstacle) {
            _ if record.enough => Reply::Enough,
            (Verdict::Confirmed, Some(obstacle)) => {
                record.potential = Some((candidate, obstacle.clone()));
                Reply::Enough
            }
            (Verdict::Confirmed, None) => {
                if record.appearances.insert(appearance) {
                    record.counterexamples.push(candidate);
                }
                let enough = record.counterexamples.len() >= self.findings.wanted;
                if enough { Reply::Enough } else { Reply::Accepted }
            }
            (Verdict::Undecided(reason), _) => {
                record.potential.get_or_insert((candidate, reason));
                Reply::Undecided
            }
            (Verdict::Refuted(why), _) if claim == Claim::Genuine => {
                let message = format!("the {} strategy found a model, but {why}", self.strategy);
                record.fault = Some(Reason::new(ReasonKind::Internal, message));
                Reply::Enough
            }
            (Verdict::Refuted(_), _) => Reply::Refuted,
        };
        record.enough |= reply == Reply::Enough;
        Ok(reply)
    }
}

impl Problem {
    /// The values that a user would see, with each finite function described in one fixed way.
    /// Only where there are none do the sizes of the types tell models apart.
    #[doc(hidden)]
    pub fn appearance(&self, model: &Model, budget: &Budget) -> Result<Vec<Value>, Stop> {
        let (problem, theory) = (self, &*self.theory);
        let footprint = problem.footprint(budget)?;
        let variables = problem.conjecture.variables.iter().zip(&model.variables);
        let variables = variables.map(|(it, value)| (it.term(), Some(value)));
        let constants = footprint.unknowns(theory);
        let constants = constants
            .filter(|it| matches!(theory[it.symbol].meaning, Meaning::Uninterpreted))
            .map(|it| (theory.term(it.symbol, it.types.clone()), model.constants.get(it)));
        let values = variables.chain(constants).filter_map(|(term, stored)| {
            evaluate(problem, model, &term, Patience::Brief, budget).ok().or(stored.cloned())
        });
        let mut values: Vec<Value> = values.collect();
        if values.is_empty() {
            values.extend(footprint.sorts(theory).map(|ty| Value::int(model.size_of(ty))));
        }
        Ok(values)
    }
}
