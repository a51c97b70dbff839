//! The steps from a conjecture to its report.

use std::time::Duration;

use cavil_formats::{Context, Diagnostic, Expression};
use cavil_logic::{Outcome, Problem};
use cavil_sat::{Budget, Stop};

use crate::explain::suggest;
use crate::portfolio::{Finding, Portfolio, Settled};
use crate::prover::Prover;
use crate::report::Presenter;
use crate::witness::StoredModel;
use crate::{Conjecture, Options, Report, Vacuity};

/// A fruitless search leaves one part in this many of its time to the look for vacuity.
const VACUITY_SHARE: u32 = 50;
const PROVER_SHARE: u32 = 4;
/// The work, about half a second's, after which a prover first sees a potential counterexample.
const WORK_BEFORE_THE_PROVER: u64 = 25_000_000;
/// What was found as the time ran out gets this long to be explained.
const OVERTIME: Duration = Duration::from_millis(30);

/// One conjecture, and all that it takes to check it.
pub(crate) struct Inquiry<'a> {
    pub conjecture: &'a Conjecture,
    pub options: &'a Options,
    pub portfolio: &'a Portfolio<'a>,
    pub context: &'a Context,
    /// The budget that the context's is a part of, without its deadline.
    pub untimed: &'a Budget,
}

impl Inquiry<'_> {
    /// Tries the `earlier` counterexamples, and then searches.
    pub fn report(&self, earlier: &[StoredModel]) -> Result<Report, Diagnostic> {
        let Self { conjecture, options, portfolio, context, .. } = *self;
        let (budget, (problem, expressions)) = (&context.budget, self.posed()?);
        let may_be_vacuous = Vacuity::is_possible(&problem);
        let searching =
            if may_be_vacuous { sparing(budget, VACUITY_SHARE) } else { budget.clone() };
        let finding = match (self.recalled(&problem, earlier), &options.prover) {
            (Some(finding), _) => finding,
            (None, Some(prover)) => self.solve_with(prover, &problem, &searching)?,
            (None, None) => self.solve(portfolio, &problem, &searching)?,
        };

        let finding = match problem.theory.doubt_about_axioms() {
            Some(doubt) if finding.outcome == Outcome::None => {
                Finding { entrants: finding.entrants, ..Finding::unknown(doubt.clone()) }
            }
            _ => finding,
        };

        let mut report = self.presented(&problem, &expressions, &finding);
        if may_be_vacuous {
            report.vacuity = Vacuity::find(&problem, &finding, portfolio, self.settled(), budget);
        }
        if options.suggest && !options.satisfy && finding.outcome == Outcome::Counterexample {
            report.suggestion = suggest(&conjecture.goal, &problem, &finding, portfolio, context);
            report.suggesting = Some(budget.check());
        }
        Ok(report)
    }

    /// The problem to search, and the terms to evaluate in a counterexample.
    pub fn posed(&self) -> Result<(Problem, Vec<Expression>), Diagnostic> {
        let Self { conjecture, options, context, .. } = *self;
        let (mut problem, expressions) = conjecture.goal.expressions(&options.eval, context)?;
        if options.satisfy {
            problem.conjecture = problem.conjecture.negated();
        }
        Ok((problem, expressions))
    }

    pub fn presented(
        &self,
        problem: &Problem,
        expressions: &[Expression],
        finding: &Finding,
    ) -> Report {
        let Self { conjecture, options, context, untimed, .. } = *self;
        let time = context.budget.remaining().unwrap_or(Duration::MAX).max(OVERTIME);
        let (origin, budget) = (&*conjecture.origin, &untimed.with_timeout(time));
        let presenter = Presenter { problem, origin, options, expressions, budget };
        let mut report = Report::new(conjecture, options, finding);
        report.examples = finding.candidates.iter().map(|it| presenter.example(it)).collect();
        report
    }

    fn solve(
        &self,
        portfolio: &Portfolio,
        problem: &Problem,
        budget: &Budget,
    ) -> Result<Finding, Stop> {
        portfolio.solve(problem, self.options.counterexamples, self.settled(), budget)
    }

    /// Asks the prover after a short search, and again if the full one gives another candidate.
    fn solve_with(
        &self,
        prover: &Prover,
        problem: &Problem,
        budget: &Budget,
    ) -> Result<Finding, Stop> {
        let settle =
            |finding, budget| prover.settle(problem, finding, &self.portfolio.settings, budget);
        let brief = self.portfolio.limited(WORK_BEFORE_THE_PROVER);
        let first = self.solve(&brief, problem, &sparing(budget, PROVER_SHARE))?;
        let shown = first.candidates.first().map(|candidate| candidate.model.clone());
        let share = budget.with_timeout(budget.remaining().unwrap_or(Duration::MAX) / PROVER_SHARE);
        let is_cut_short = first.stop() == Some(Stop::Work) || first.outcome == Outcome::Potential;
        let first = settle(first, &share);
        if matches!(first.outcome, Outcome::Counterexample | Outcome::Proved) || !is_cut_short {
            return Ok(first);
        }
        match self.solve(self.portfolio, problem, &sparing(budget, PROVER_SHARE)) {
            Ok(full)
                if full.outcome == Outcome::Potential
                    && shown.as_ref() == Some(&full.candidates[0].model) =>
            {
                Ok(Finding { scopes: full.scopes, entrants: full.entrants, ..first })
            }
            Ok(full) if full.outcome != Outcome::Unknown || full.is_fault() => {
                Ok(settle(full, budget))
            }
            _ => Ok(first),
        }
    }

    fn settled(&self) -> &Settled {
        &self.conjecture.origin.settled
    }
}

/// A part of `budget` that leaves one in `parts` of its time.
fn sparing(budget: &Budget, parts: u32) -> Budget {
    budget.remaining().map_or(budget.clone(), |time| budget.with_timeout(time - time / parts))
}
