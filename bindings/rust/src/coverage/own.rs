//! Cavil as the prover: one incremental solver for a first-order goal, and else the portfolio.

use std::time::Duration;

use cavil_coverage::{Answer, Goal, Open, Prover, Set};
use cavil_hol::{Cores, Selection};
use cavil_logic::{Claim, Outcome, Problem, Reason, ReasonKind};
use cavil_sat::{Budget, Stop};
use rustc_hash::FxHashMap;

use super::{Settings, Subject};
use crate::portfolio::{Finding, Portfolio, Settled};
use crate::{Checker, Diagnostic};

/// With no more time than this, a search may as well stop at the small sizes.
const QUICK_TIME: Duration = Duration::from_secs(1);
/// How much oftener a goal's solver may lose to the portfolio than answer, before it is dropped.
const CREDIT: u32 = 3;
/// The work of a glance, about 10 ms, and the most axioms that it is worth it for.
const GLANCE: u64 = 500_000;
const FEW_AXIOMS: usize = 16;
/// The most solvers that are kept, for their memory.
const MOST_SOLVERS: usize = 64;

pub(crate) struct OwnProver<'a> {
    pub subject: &'a Subject,
    /// For each test under its own attributes, and last for the axioms.
    portfolios: Vec<Portfolio<'static>>,
    solvers: FxHashMap<Goal, Option<Solver>>,
    settled: Settled,
    /// The first internal error.
    pub fault: Option<Reason>,
}

struct Solver {
    cores: Cores,
    /// The number of each axiom in it, unless it cannot be left out.
    numbers: Vec<Option<usize>>,
    credit: u32,
}

impl<'a> OwnProver<'a> {
    pub fn new(
        checker: &Checker,
        subject: &'a Subject,
        settings: &Settings,
    ) -> Result<Self, Diagnostic> {
        let mut goals = Vec::from_iter(subject.conjectures().cloned());
        goals.extend(goals.first().cloned().map(|mut plain| {
            plain.goal.attributes.clear();
            plain
        }));
        let portfolios = goals.iter().map(|conjecture| {
            let (mut options, strategies) =
                checker.prepare(&conjecture.goal, &conjecture.origin)?;
            options.settings.quick =
                options.settings.sizes.is_empty() && settings.call_time <= QUICK_TIME;
            Ok(Portfolio::new(strategies, &options, None).probing(u64::MAX))
        });
        let portfolios = portfolios.collect::<Result<_, Diagnostic>>()?;
        let (solvers, settled, fault) = Default::default();
        Ok(Self { subject, portfolios, solvers, settled, fault })
    }

    /// Whether a glance finds a counterexample. Other provers are slow to see that of few axioms.
    pub fn refutes_at_once(&self, goal: Goal, problem: &Problem, budget: &Budget) -> bool {
        let glance =
            || self.portfolio(goal).limited(GLANCE).solve(problem, 1, &self.settled, budget);
        problem.axioms.len() <= FEW_AXIOMS
            && glance().is_ok_and(|it| it.outcome == Outcome::Counterexample)
    }

    fn portfolio(&self, goal: Goal) -> &Portfolio<'static> {
        let last = self.portfolios.len() - 1;
        &self.portfolios[if let Goal::Conjecture(test) = goal { test } else { last }]
    }

    fn answer(&mut self, goal: Goal, axioms: &Set, budget: &Budget) -> Result<Answer, Reason> {
        let (problem, _) = self.subject.problem(goal, axioms)?;
        let portfolio = self.portfolio(goal).clone();
        let half = budget.with_timeout(budget.remaining().unwrap_or(Duration::MAX) / 2);
        if let Some(answer) = self.incrementally(goal, axioms, &problem, &portfolio, &half)? {
            return Ok(answer);
        }
        let answer = judged(portfolio.solve(&problem, 1, &self.settled, budget)?)?;
        if let (Some(solver), Answer::Proved(_) | Answer::Refuted) =
            (self.solvers.get_mut(&goal), &answer)
        {
            solver.take_if(|solver| {
                solver.credit -= 1;
                solver.credit == 0
            });
        }
        Ok(answer)
    }

    /// The answer of the goal's own solver, if it has one and that can tell in time.
    fn incrementally(
        &mut self,
        goal: Goal,
        axioms: &Set,
        problem: &Problem,
        portfolio: &Portfolio,
        budget: &Budget,
    ) -> Result<Option<Answer>, Reason> {
        let Some(solver) = self.solver(goal, portfolio, budget) else { return Ok(None) };
        let chosen = solver.numbers.iter().map(|it| it.is_none_or(|it| axioms.contains(it)));
        let answer = match solver.cores.select(&Vec::from_iter(chosen), budget) {
            Some(Selection::Core(core)) => {
                let trust = problem.trust(&portfolio.settings, budget);
                let core = core.into_iter().filter_map(|at| solver.numbers[at]);
                let core = axioms.without(axioms.iter()).with(core);
                trust.is_ok_and(|it| it.allows_proof).then_some(Answer::Proved(Some(core)))
            }
            Some(Selection::Model(model)) => {
                let finding =
                    portfolio.judge_model(problem, "relational", &model, Claim::Genuine, budget);
                finding.ok().map(judged).transpose()?.filter(|it| *it == Answer::Refuted)
            }
            None => None,
        };
        solver.credit += u32::from(answer.is_some());
        Ok(answer)
    }

    fn solver(
        &mut self,
        goal: Goal,
        portfolio: &Portfolio,
        budget: &Budget,
    ) -> Option<&mut Solver> {
        // The solver knows nothing of sizes that were asked for.
        portfolio.settings.sizes.is_empty().then_some(())?;
        if !self.solvers.contains_key(&goal) {
            if self.solvers.values().flatten().count() >= MOST_SOLVERS {
                self.solvers.retain(|_, solver| solver.is_none());
            }
            let (whole, numbers) = self.subject.problem(goal, &self.subject.all()).ok()?;
            let cores = Cores::new(&whole, &portfolio.settings.solver, budget);
            self.solvers.insert(goal, cores.map(|cores| Solver { cores, numbers, credit: CREDIT }));
        }
        self.solvers.get_mut(&goal)?.as_mut()
    }
}

impl Prover for OwnProver<'_> {
    fn ask(&mut self, goal: Goal, axioms: &Set, budget: &Budget) -> Answer {
        let answer = self.answer(goal, axioms, budget).map(|answer| match answer {
            Answer::Open(open) if budget.check().is_err() => {
                Answer::Open(Open { is_late: true, ..open })
            }
            answer => answer,
        });
        answer.unwrap_or_else(|reason| {
            let is_late = reason.kind != ReasonKind::Unsupported;
            if reason.kind == ReasonKind::Internal {
                self.fault.get_or_insert(reason);
            }
            Answer::Open(Open { is_late, is_bounded: false })
        })
    }
}

/// The error is an internal one.
fn judged(finding: Finding) -> Result<Answer, Reason> {
    let is_limit = |reason: &Reason| {
        matches!(reason.kind, ReasonKind::Timeout | ReasonKind::Memory | ReasonKind::Cancelled)
    };
    let is_stopped = finding.stop().is_some_and(|stop| stop != Stop::Work);
    let is_late = is_stopped || finding.was_starved() || finding.reason.iter().any(is_limit);
    match (finding.outcome, finding.reason) {
        (_, Some(fault)) if fault.kind == ReasonKind::Internal => Err(fault),
        (Outcome::Proved, _) => Ok(Answer::Proved(None)),
        (Outcome::Counterexample, _) => Ok(Answer::Refuted),
        (outcome, _) => Ok(Answer::Open(Open { is_late, is_bounded: outcome == Outcome::None })),
    }
}
