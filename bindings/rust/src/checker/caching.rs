//! Checks that do not repeat what a cache has.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use cavil_logic::{Outcome, ReasonKind};

use super::Checker;
use crate::cache::{Cache, Keys};
use crate::report::Record;
use crate::{Conjecture, Diagnostic, Report};

impl Checker {
    /// The same checker, keeping its answers in `folder` and taking them from there while nothing
    /// that they depend on has changed. Any number of checkers and processes can share a folder.
    ///
    /// The error is about a folder that cannot be made, or a cache of a later release. Any other
    /// trouble with it is among the [`Report::warnings`], and the answer is then searched for.
    pub fn with_cache(self, folder: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        Ok(Self { cache: Some(Arc::new(Cache::open(folder.as_ref())?)), ..self })
    }

    /// The same checker, keeping its cache within this many bytes rather than 256 MiB.
    pub fn with_cache_size(self, bytes: u64) -> Self {
        Self { cache_size: bytes, ..self }
    }

    pub(super) fn check_through(
        &self,
        cache: &Cache,
        conjecture: &Conjecture,
    ) -> Result<Report, Diagnostic> {
        let mut report = if self.registry.has_plug_ins() {
            cache.warn("nothing tells when a plug-in has changed, so the cache is not used");
            self.check_afresh(conjecture)?
        } else {
            self.find_or_search(cache, conjecture.clone())?
        };
        report.warnings.extend(cache.take_warning());
        Ok(report)
    }

    /// Each step adds its time to the conjecture's. Waiting for the cache does not count.
    fn find_or_search(&self, cache: &Cache, mut own: Conjecture) -> Result<Report, Diagnostic> {
        let start = Instant::now();
        let keys = self.inquire(&own, Duration::ZERO, |inquiry| {
            Ok(Keys::new(
                &inquiry.posed()?.0,
                inquiry.conjecture,
                inquiry.options,
                inquiry.context,
            )?)
        })?;
        own.reading += start.elapsed();
        let Ok(keys) = keys else { return self.check_afresh(&own) };

        if let Some(record) = cache.find(&keys) {
            let outcome = record.outcome();
            let mut report = self.answer(&own, Duration::ZERO, move |it| it.rebuild(&record))?;
            if report.outcome == outcome {
                cache.touch(&keys, outcome, self.cache_size);
                report.is_cached = true;
                return Ok(report);
            }
            own.reading = report.time;
        }
        let (options, _) = self.prepare(&own.goal, &own.origin)?;
        let earlier = if options.counterexamples == 1 { cache.earlier(&keys) } else { Vec::new() };
        let report = self.answer(&own, Duration::ZERO, move |it| it.report(&earlier))?;
        let had_its_time = own.reading <= options.timeout() / 2;
        if self.budget.check().is_ok()
            && is_lasting(&report, had_its_time, options.prover.is_some())
        {
            cache.keep(&keys, &Record::of(&report), self.cache_size);
        }
        Ok(report)
    }
}

/// Whether the answer is owed to the problem and the options, and not to the state of the machine or
/// to an outside prover, whose version nobody knows.
fn is_lasting(report: &Report, had_its_time: bool, has_prover: bool) -> bool {
    use ReasonKind::{Divergence, Prover, Termination, TypeDefinition, Undecided};
    let is_whole = had_its_time && !report.was_starved;
    match report.outcome {
        Outcome::Proved => true,
        Outcome::Counterexample => {
            !report.was_starved
                && report.assumes.iter().all(|reason| reason.kind != Prover)
                && report.suggesting.is_none_or(|end| end.is_ok())
        }
        Outcome::None => is_whole,
        Outcome::Potential => {
            let kind = report.reason.as_ref().map(|reason| reason.kind);
            let is_about_the_model =
                matches!(kind, Some(Undecided | Divergence | Termination | TypeDefinition));
            is_whole && is_about_the_model && !has_prover
        }
        _ => false,
    }
}
