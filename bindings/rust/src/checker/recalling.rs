//! Answers from what was found before. The evaluator judges every model again.

use std::time::Duration;

use cavil_formats::Diagnostic;
use cavil_logic::{Claim, Model, Outcome, Problem, Reason, ReasonKind, Term, Type};

use super::inquiry::Inquiry;
use crate::Report;
use crate::portfolio::Finding;
use crate::report::Record;
use crate::witness::{StoredModel, fitted};

/// The strategy that an old counterexample is credited to.
const EARLIER: &str = "earlier";
/// Old counterexamples get one part in this many of the time.
const EARLIER_SHARE: u32 = 4;
/// The work, about 20 ms, that goes into shrinking one.
const SHRINKING_WORK: u64 = 1_000_000;

impl Inquiry<'_> {
    /// The report that `record` was made from, in the words of the present input. If the evaluator
    /// does not bear it out, it has another outcome than the record.
    pub fn rebuild(&self, record: &Record) -> Result<Report, Diagnostic> {
        let (problem, expressions) = self.posed()?;
        let finding = match record.outcome() {
            Outcome::Counterexample => self.confirmed(&problem, record)?,
            Outcome::Potential => self.unrefuted(&problem, record)?,
            outcome => as_recorded(record, Finding { outcome, ..misfit() }),
        };
        let mut report = self.presented(&problem, &expressions, &finding);
        if finding.outcome == record.outcome() {
            record.complete(&mut report);
        }
        Ok(report)
    }

    fn confirmed(&self, problem: &Problem, record: &Record) -> Result<Finding, Diagnostic> {
        let (portfolio, budget) = (self.portfolio, &self.context.budget);
        let strategy = record.strategy.as_deref().unwrap_or(EARLIER);
        let mut all: Option<Finding> = None;
        for stored in &record.models {
            let Some(model) = fitted(problem, stored, self.context)? else { return Ok(misfit()) };
            let mut finding =
                portfolio.judge_model(problem, strategy, &model, Claim::Genuine, budget)?;
            if let Some(prover) = &self.options.prover {
                finding = prover.settle(problem, finding, &portfolio.settings, budget);
            }
            match &mut all {
                _ if finding.outcome != Outcome::Counterexample => return Ok(finding),
                Some(all) => all.candidates.extend(finding.candidates),
                None => all = Some(finding),
            }
        }
        Ok(all.unwrap_or_else(misfit))
    }

    /// A potential counterexample may lack a model of the axioms that have no bearing on it.
    fn unrefuted(&self, problem: &Problem, record: &Record) -> Result<Finding, Diagnostic> {
        let budget = &self.context.budget;
        let model = record.models.first().map(|it| fitted(problem, it, self.context));
        let Some(model) = model.transpose()?.flatten() else { return Ok(misfit()) };
        let is_claim = problem.conjecture.formula != Term::bool(false);
        let own = if is_claim { problem.split(budget)?.0 } else { problem.clone() };
        let finding =
            self.portfolio.judge_model(&own, EARLIER, &model, Claim::Tentative, budget)?;
        if finding.candidates.is_empty() {
            return Ok(misfit());
        }
        Ok(as_recorded(record, Finding { outcome: Outcome::Potential, ..finding }))
    }

    /// The first of these models that is a counterexample now.
    pub(super) fn recalled(&self, problem: &Problem, earlier: &[StoredModel]) -> Option<Finding> {
        let (settings, mut context) = (&self.portfolio.settings, self.context.clone());
        let time = context.budget.remaining().map_or(Duration::MAX, |it| it / EARLIER_SHARE);
        context.budget = context.budget.with_timeout(time);
        let (theory, budget) = (&*problem.theory, &context.budget);
        let has_the_sizes = |model: &Model| {
            let fits = |ty: &Type| {
                settings.sizes.for_type(theory, ty).is_none_or(|it| it.contains(&model.size_of(ty)))
            };
            problem.footprint(budget).is_ok_and(|it| it.sorts(theory).all(fits))
        };
        let mut finding = earlier.iter().find_map(|stored| {
            let model = fitted(problem, stored, &context).ok()?.filter(has_the_sizes)?;
            let judged =
                self.portfolio.judge_model(problem, EARLIER, &model, Claim::Tentative, budget);
            judged.ok().filter(|finding| finding.outcome == Outcome::Counterexample)
        })?;
        if self.options.shrink {
            let candidate = &mut finding.candidates[0];
            cavil_symbolic::shrink(problem, settings, candidate, SHRINKING_WORK, budget);
        }
        Some(finding)
    }
}

fn as_recorded(record: &Record, finding: Finding) -> Finding {
    let strategy = record.strategy.clone();
    Finding { reason: record.reason(), assumes: record.assumes(), strategy, ..finding }
}

fn misfit() -> Finding {
    Finding::unknown(Reason::new(
        ReasonKind::Internal,
        "the model reported does not fit the problem",
    ))
}
