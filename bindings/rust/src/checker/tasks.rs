//! Reading, checking and validating problems that are no formulas.

use std::sync::Arc;
use std::time::{Duration, Instant};

use cavil_formats::Context;
use cavil_logic::{Outcome, Reason, ReasonKind};

use super::reading::{UNKNOWN_FORMAT, supervised, unread};
use super::{Checker, Progress};
use crate::cache::Keys;
use crate::portfolio::Finding;
use crate::report::Record;
use crate::supervise::supervise_ticking;
use crate::task::{Language, Task, refusal};
use crate::theory::Origin;
use crate::witness::Imports;
use crate::{
    Conjecture, Diagnostic, Options, Report, Source, Theory, Validation, Validity, Witness,
};

impl Checker {
    /// Reads `.lts` and `.aut` texts that form one model. A single text may be in any format.
    pub fn read_together(&self, sources: &[Source]) -> Result<Theory, Diagnostic> {
        let asked = self.options.input_format.as_deref();
        let language = |source: &Source| {
            self.registry.language(asked, source).filter(|it| it.joins()).ok_or_else(|| {
                Diagnostic::error(format!("`{}` is no transition system", source.name()))
                    .with_help("only `.lts` and `.aut` files are read together")
            })
        };
        match sources {
            [] => Err(Diagnostic::error("there is nothing to read")),
            [only] => self.read(only),
            _ => self.read_task(
                sources.iter().map(language).collect::<Result<Vec<_>, _>>()?[0],
                sources,
                Duration::ZERO,
            ),
        }
    }

    /// Whether a file of this name is read together with the others of its kind.
    pub(crate) fn is_part_of_a_model(&self, name: &str) -> bool {
        self.registry
            .language(self.options.input_format.as_deref(), &Source::new(name, ""))
            .is_some_and(|it| it.joins())
    }

    pub(super) fn read_task(
        &self,
        language: &'static dyn Language,
        sources: &[Source],
        wait: Duration,
    ) -> Result<Theory, Diagnostic> {
        let start = Instant::now().checked_sub(wait).unwrap_or_else(Instant::now);
        let mut context = self.context(self.options.timeout().saturating_sub(wait));
        let imports = Imports::through(context.loader);
        context.loader = imports.clone();
        let (own, options, first) = (sources.to_vec(), self.options.clone(), &sources[0]);
        let read =
            supervised(first, &context, move |_, context| language.read(&own, &options, context))?;
        let origin = |format| Origin::new(first.clone(), format, imports.clone());
        let (document, origin) = match read {
            Ok((document, task)) => {
                (document, Origin { task: Some(task), ..origin(language.name()) })
            }
            Err(reason) => (unread(first, reason), origin(UNKNOWN_FORMAT)),
        };
        self.theory(Arc::new(origin), document, &context, start)
    }

    pub(super) fn check_task(
        &self,
        task: &Arc<dyn Task>,
        conjecture: &Conjecture,
    ) -> Result<Report, Diagnostic> {
        let (start, task, name) = (Instant::now(), task.clone(), conjecture.name().to_owned());
        let (options, _) = self.prepare(&conjecture.goal, &conjecture.origin)?;
        let time = options.timeout().saturating_sub(conjecture.reading);
        let cache = self.cache.as_ref().filter(|_| task.recalls());
        let earlier = cache
            .map(|it| it.earlier_evidence(&Keys::of_task(conjecture, &options, None)))
            .unwrap_or_default();
        let check = move |options: &Options, context: &Context| {
            task.check(&name, &earlier, options, context)
        };
        let mut report = match self.supervising(conjecture.name(), &options, time, check)? {
            Ok((finding, account)) => Report::new(conjecture, &options, &finding).with(account),
            Err(reason) => Report::new(conjecture, &options, &Finding::unknown(reason)),
        };
        report.time = conjecture.reading + start.elapsed();
        if let Some(cache) = cache {
            let evidence = report.account.as_ref().and_then(|it| it.evidence.as_ref());
            if report.outcome == Outcome::Counterexample {
                cache.keep(
                    &Keys::of_task(conjecture, &options, evidence),
                    &Record::of(&report),
                    self.cache_size,
                );
            }
            report.warnings.extend(cache.take_warning());
        }
        Ok(report)
    }

    /// Does `work` under a conjecture's options, in the time that it has left.
    pub(crate) fn working_on<T: Send + 'static>(
        &self,
        conjecture: &Conjecture,
        work: impl FnOnce(&Options, &Context) -> Result<T, Diagnostic> + Send + 'static,
    ) -> Result<T, Diagnostic> {
        let (options, _) = self.prepare(&conjecture.goal, &conjecture.origin)?;
        let time = options.timeout().saturating_sub(conjecture.reading);
        self.supervising(conjecture.name(), &options, time, work)?.map_err(refusal)
    }

    pub(super) fn validate_task(
        &self,
        task: &Arc<dyn Task>,
        witness: &Source,
        time: Duration,
    ) -> Result<Result<Vec<Validation>, Reason>, Diagnostic> {
        let (task, own) = (task.clone(), witness.clone());
        self.supervising(witness.name(), &self.options, time, move |options, context| {
            task.validate(&own, options, context)
        })
    }

    /// Whether a server would take the question, which it would not if it is bad or a limit ends it.
    pub(super) fn is_well_posed(&self, task: &Arc<dyn Task>, conjecture: &Conjecture) -> bool {
        let (task, name) = (task.clone(), conjecture.name().to_owned());
        let prepare =
            move |options: &Options, context: &Context| task.prepare(&name, options, context);
        matches!(
            self.supervising(conjecture.name(), &self.options, self.options.timeout(), prepare),
            Ok(Ok(()))
        )
    }

    /// The report that a server's record stands for. A counterexample is confirmed here.
    pub(super) fn rebuild_task(
        &self,
        task: &Arc<dyn Task>,
        conjecture: &Conjecture,
        record: &Record,
        time: Duration,
    ) -> Result<Report, Diagnostic> {
        let (options, _) = self.prepare(&conjecture.goal, &conjecture.origin)?;
        let unknown = |reason| Report::new(conjecture, &options, &Finding::unknown(reason));
        let report = Report::new(conjecture, &options, &Finding::plain(record.outcome()));
        let mut report = report.with(record.account.clone().unwrap_or_default());
        (report.reason, report.strategy) = (record.reason(), record.strategy.clone());
        record.complete(&mut report);
        if report.outcome != Outcome::Counterexample {
            return Ok(report);
        }
        let witness = Source::new("the server's answer", Witness::new([&report]).to_json());
        Ok(match self.validate_task(task, &witness, time)?.as_deref() {
            Ok([only]) if only.validity == Validity::Confirmed => report,
            Ok(_) => {
                unknown(Reason::new(ReasonKind::Internal, "the server's counterexample is none"))
            }
            Err(reason) => unknown(reason.clone()),
        })
    }

    /// Does `work` within `time`. The inner error is the limit that ended it.
    pub(crate) fn supervising<T: Send + 'static>(
        &self,
        subject: &str,
        options: &Options,
        time: Duration,
        work: impl FnOnce(&Options, &Context) -> Result<T, Diagnostic> + Send + 'static,
    ) -> Result<Result<T, Reason>, Diagnostic> {
        let (start, options, context) = (Instant::now(), options.clone(), self.context(time));
        let budget = context.budget.clone();
        let tick = || {
            let (conjecture, elapsed) = (subject, start.elapsed());
            let progress =
                Progress { conjecture, elapsed, finished: 0, current: None, has_potential: false };
            self.on_progress.iter().for_each(|listener| listener(&progress));
        };
        Ok(match supervise_ticking("the check", &budget, move || work(&options, &context), tick) {
            Ok(Ok(result)) => Ok(result),
            Ok(Err(error)) => Err(error.stop().ok_or(error)?.into()),
            Err(reason) => Err(reason),
        })
    }
}
