//! The steps from theories to their coverage.

use std::time::{Duration, Instant};

use cavil_actors::Runner;
use cavil_coverage::{Answer, Goal, Prover, Set, Standing, Study};
use cavil_logic::{Outcome, Reason, ReasonKind};
use cavil_sat::Budget;

use super::{Checker, Progress};
use crate::coverage::{Coverage, Guidance, OutsideProver, OwnProver, Settings, Subject};
use crate::{Conjecture, Diagnostic, Options, Report, Source, Theory};

const DEFAULT_TIME: Duration = Duration::from_secs(45);
/// The study leaves one part in this many of the time to the counterexamples.
const COUNTEREXAMPLE_SHARE: u32 = 12;
/// A conjecture that the prover has refuted gets the time of so many calls for its counterexample.
const CALLS_FOR_A_COUNTEREXAMPLE: u32 = 5;

/// A prover that tells the checker's listener of each call.
struct Heard<'a> {
    prover: &'a mut dyn Prover,
    checker: &'a Checker,
    subject: &'a Subject,
    start: Instant,
}

impl Checker {
    /// Finds which axioms the conjectures of `theories` can exercise. What `guidance` holds steers
    /// the search, which adds to it. The option `timeout` is for all of the work, and is 45 s unless set.
    pub fn coverage(
        &self,
        theories: &[Theory],
        settings: &Settings,
        guidance: &mut Guidance,
    ) -> Result<Coverage, Diagnostic> {
        // These are the user's own programs, which `check --prover` does not isolate either.
        let is_trusted = crate::prover::Prover::named(&settings.prover).is_some();
        let runner = if is_trusted { self.runner().without_isolation() } else { self.runner() };
        self.coverage_with(&runner, theories, settings, guidance)
    }

    /// The same, where `runner` has the prover.
    pub(crate) fn coverage_with(
        &self,
        runner: &Runner,
        theories: &[Theory],
        settings: &Settings,
        guidance: &mut Guidance,
    ) -> Result<Coverage, Diagnostic> {
        if let Some(theory) = theories.iter().find(|it| it.origin.task.is_some()) {
            let name = theory.origin.source.name();
            return Err(Diagnostic::error(format!("`{name}` has no axioms to cover"))
                .with_help("coverage is for formulas; `cavil testgen` covers a C program"));
        }
        let (start, reading) = (Instant::now(), theories.iter().map(Theory::reading).sum());
        let time = self.options.timeout.unwrap_or(DEFAULT_TIME).saturating_sub(reading);
        let time = self.budget.remaining().map_or(time, |left| left.min(time));
        let whole = self.context(time).budget;
        let studying = whole.with_timeout(time - time / COUNTEREXAMPLE_SHARE);
        let checker = Self { on_progress: None, ..self.clone() }.within(&whole);
        let subject = checker.subject(theories)?;
        let plan = subject.plan(settings)?;
        let mut own = OwnProver::new(&checker, &subject, settings)?;
        let outside = (!settings.is_own_prover()).then(|| {
            OutsideProver::new(runner, OwnProver::new(&checker, &subject, settings)?, settings)
        });
        let mut outside = outside.transpose()?;
        let prover: &mut dyn Prover =
            if let Some(outside) = &mut outside { outside } else { &mut own };
        let prover = &mut Heard { prover, checker: self, subject: &subject, start };

        let study = Study::begin(&plan, prover, &mut guidance.0, &studying);
        let reports = subject.conjectures().enumerate().map(|(test, conjecture)| {
            checker.explained(conjecture, study.standing(test), settings).transpose()
        });
        let reports: Vec<_> = reports.map(Option::transpose).collect::<Result<_, _>>()?;
        let findings = study.finish();

        let mut dropped = Vec::new();
        for (test, tested) in findings.tests.iter().enumerate() {
            for &axiom in tested.indispensable.iter().take_while(|_| whole.check().is_ok()) {
                let weakened = subject.with_only(test, &plan.tests[test].axioms.without([axiom]));
                let report = checker.check_within(&weakened, settings.call_time)?;
                dropped.extend(
                    (report.outcome == Outcome::Counterexample).then_some((test, axiom, report)),
                );
            }
        }
        let (fault, warnings) = (own.fault, outside.map(|it| it.warnings).unwrap_or_default());
        let (checker, settings, time) = (self.clone(), settings.clone(), reading + start.elapsed());
        Ok(Coverage {
            checker,
            subject,
            settings,
            findings,
            reports,
            dropped,
            fault,
            warnings,
            time,
        })
    }

    fn subject(&self, theories: &[Theory]) -> Result<Subject, Diagnostic> {
        if theories.iter().all(|theory| theory.conjectures().is_empty()) {
            let first = theories.first().ok_or_else(|| Diagnostic::error("there is no theory"))?;
            crate::internal::require_conjecture(first)?;
        }
        let (mut tests, mut endings) = (Vec::new(), Vec::new());
        for theory in theories {
            tests.extend_from_slice(self.with_axioms_kept(theory)?.conjectures());
            // The axioms after the last conjecture count too.
            if theory.origin.is_cav() && theory.scope.is_some() {
                let ending = self.read_conjecture(theory, &Source::new("the end", "false"))?;
                endings.extend_from_slice(ending.conjectures());
            }
        }
        Subject::new(self, tests, endings)
    }

    /// What `check` says of a conjecture that the prover has not proved.
    fn explained(
        &self,
        conjecture: &Conjecture,
        standing: Standing,
        settings: &Settings,
    ) -> Result<Option<Report>, Diagnostic> {
        let calls = match standing {
            Standing::Proved | Standing::Unasked => return Ok(None),
            Standing::Refuted => CALLS_FOR_A_COUNTEREXAMPLE,
            Standing::Open(_) => 1,
        };
        let mut report = self.check_within(conjecture, settings.call_time.saturating_mul(calls))?;
        if report.outcome == Outcome::Proved {
            let message =
                format!("{} did not prove it, though `cavil check` does", settings.prover);
            report.outcome = Outcome::Unknown;
            report.reason = Some(Reason::new(ReasonKind::Prover, message));
        }
        Ok(Some(report))
    }

    fn check_within(&self, conjecture: &Conjecture, time: Duration) -> Result<Report, Diagnostic> {
        // A deadline, unlike the option, leaves a search of `.cav` quick.
        let options = Options { timeout: None, prover: None, ..self.options.clone() };
        Self { options, budget: self.budget.with_timeout(time), ..self.clone() }.check(conjecture)
    }
}

impl Prover for Heard<'_> {
    fn ask(&mut self, goal: Goal, axioms: &Set, budget: &Budget) -> Answer {
        if let Some(listener) = &self.checker.on_progress {
            let (conjecture, elapsed) = (self.subject.name_of(goal), self.start.elapsed());
            listener(&Progress {
                conjecture,
                elapsed,
                finished: 0,
                current: None,
                has_potential: false,
            });
        }
        self.prover.ask(goal, axioms, budget)
    }
}
