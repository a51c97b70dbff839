//! Reading and checking, under one set of options and plug-ins.

mod acting;
mod caching;
mod converting;
mod covering;
mod delegating;
mod dialogue;
mod fetching;
mod inquiry;
mod reading;
mod recalling;
mod tasks;
mod validating;

use std::sync::Arc;
use std::time::{Duration, Instant};

use cavil_formats::{Context, Diagnostic, Files, Goal, Loader};
use cavil_logic::{Reason, Record, Scope};
use cavil_sat::Budget;

use crate::cache::{self, Cache};
use crate::portfolio::{Finding, Portfolio, Strategies};
use crate::remote::Client;
use crate::supervise::supervise;
use crate::theory::Origin;
use crate::{Conjecture, Options, Registry, Report};
pub use converting::Conversion;
use delegating::Delegation;
pub use fetching::Fetched;
use inquiry::Inquiry;

/// Reads theories and checks their conjectures. Cheap to clone, and usable from many threads.
#[derive(Clone)]
pub struct Checker {
    options: Options,
    registry: Registry,
    loader: Arc<dyn Loader>,
    on_progress: Option<Arc<Listener>>,
    budget: Budget,
    cache: Option<Arc<Cache>>,
    cache_size: u64,
    remote: Option<Client>,
}

type Listener = dyn Fn(&Progress) + Send + Sync;

/// Stops a [`Checker`] and its clones, from any thread and for good.
#[derive(Clone, Debug)]
pub struct Interrupter(Budget);

/// How far a check has come.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// The name of the conjecture.
    pub conjecture: &'a str,
    /// The time spent on it.
    pub elapsed: Duration,
    /// How many scopes are finished.
    pub finished: usize,
    /// The latest scope begun, with its strategy.
    pub current: Option<(String, Scope)>,
    /// Whether there is a potential counterexample.
    pub has_potential: bool,
}

impl Default for Checker {
    fn default() -> Self {
        Self::new(Options::default())
    }
}

impl Checker {
    /// A checker with the built-in plug-ins, which finds imports in the file system.
    pub fn new(options: Options) -> Self {
        Self {
            options,
            registry: Registry::default(),
            loader: Arc::new(Files),
            on_progress: None,
            budget: Budget::unlimited(),
            cache: None,
            cache_size: cache::DEFAULT_SIZE,
            remote: None,
        }
    }

    /// The same checker with these plug-ins.
    pub fn with_registry(self, registry: Registry) -> Self {
        Self { registry, ..self }
    }

    /// The same checker, finding imports through `loader` alone.
    pub fn with_loader(self, loader: impl Loader + 'static) -> Self {
        Self { loader: Arc::new(loader), ..self }
    }

    /// The same checker, calling `listener` on the checking thread every 50 ms of a search.
    pub fn with_progress(self, listener: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        Self { on_progress: Some(Arc::new(listener)), ..self }
    }

    /// The means to stop this checker.
    pub fn interrupter(&self) -> Interrupter {
        Interrupter(self.budget.clone())
    }

    /// Looks for a counterexample. The error is about an option, such as a term to evaluate, or
    /// about the server.
    pub fn check(&self, conjecture: &Conjecture) -> Result<Report, Diagnostic> {
        match (&self.remote, &self.cache) {
            (Some(client), _) => Delegation::new(self, client, [].into()).report(conjecture),
            (None, Some(cache)) if conjecture.origin.task.is_none() => {
                self.check_through(cache, conjecture)
            }
            (None, _) => self.check_afresh(conjecture),
        }
    }

    /// Checks each conjecture in turn. A server is sent their input once for them all, and an error
    /// about the server is the last item.
    pub fn check_all<'a>(
        &'a self,
        conjectures: impl IntoIterator<Item = &'a Conjecture>,
    ) -> impl Iterator<Item = Result<Report, Diagnostic>> {
        let waiting = conjectures.into_iter().collect();
        let reports: Box<dyn Iterator<Item = _> + Send + 'a> = match &self.remote {
            Some(client) => Box::new(Delegation::new(self, client, waiting)),
            None => Box::new(waiting.into_iter().map(|conjecture| self.check(conjecture))),
        };
        reports
    }

    fn check_afresh(&self, conjecture: &Conjecture) -> Result<Report, Diagnostic> {
        match &conjecture.origin.task {
            Some(task) => self.check_task(task, conjecture),
            None => self.answer(conjecture, Duration::ZERO, |inquiry| inquiry.report(&[])),
        }
    }

    /// The report that `work` makes, or else one that says why there is none.
    fn answer(
        &self,
        conjecture: &Conjecture,
        least_time: Duration,
        work: impl FnOnce(&Inquiry) -> Result<Report, Diagnostic> + Send + 'static,
    ) -> Result<Report, Diagnostic> {
        let start = Instant::now();
        let mut report = match self.inquire(conjecture, least_time, work)? {
            Ok(report) => report,
            Err(reason) => {
                let (options, _) = self.prepare(&conjecture.goal, &conjecture.origin)?;
                Report::new(conjecture, &options, &Finding::unknown(reason))
            }
        };
        report.time = conjecture.reading + start.elapsed();
        Ok(report)
    }

    /// Does `work` under the conjecture's options, in the time that it has left or in `least_time`.
    fn inquire<T: Send + 'static>(
        &self,
        conjecture: &Conjecture,
        least_time: Duration,
        work: impl FnOnce(&Inquiry) -> Result<T, Diagnostic> + Send + 'static,
    ) -> Result<Result<T, Reason>, Diagnostic> {
        let start = Instant::now();
        let elapsed = || conjecture.reading + start.elapsed();
        let (options, strategies) = self.prepare(&conjecture.goal, &conjecture.origin)?;
        let context =
            self.context(options.timeout().saturating_sub(conjecture.reading).max(least_time));
        let (budget, untimed) = (context.budget.clone(), self.budget.clone());
        let (own, own_options) = (conjecture.clone(), options);
        let is_heard = self.on_progress.is_some();
        let work = move |tell: &dyn Fn(Record)| {
            let listener = is_heard.then_some(tell);
            let portfolio = &Portfolio::new(strategies, &own_options, listener);
            let (conjecture, options) = (&own, &own_options);
            work(&Inquiry { conjecture, options, portfolio, context: &context, untimed: &untimed })
        };
        let hear = |record: Record| {
            let progress = Progress {
                conjecture: conjecture.name(),
                elapsed: elapsed(),
                finished: record.finished.len(),
                current: record.current,
                has_potential: record.potential.is_some(),
            };
            self.on_progress.iter().for_each(|listener| listener(&progress));
        };
        let problem = conjecture.goal.problem.as_ref().map_err(Clone::clone);
        Ok(match problem.and_then(|_| supervise("the check", &budget, work, hear)) {
            Ok(Ok(result)) => Ok(result),
            Ok(Err(error)) => Err(error.stop().ok_or(error)?.into()),
            Err(reason) => Err(reason),
        })
    }

    pub(crate) fn context(&self, timeout: Duration) -> Context {
        let budget = self.budget.with_timeout(timeout).with_memory_limit(self.options.memory());
        let mut context = Context::new(budget);
        context.size_limit = self.options.size_limit;
        context.nesting_limit = self.options.nesting_limit;
        context.loader = self.loader.clone();
        context
    }

    /// The options for one goal, with their settings completed, and the strategies that they name.
    pub(crate) fn prepare(
        &self,
        goal: &Goal,
        origin: &Origin,
    ) -> Result<(Options, Strategies), Diagnostic> {
        let mut options = self.options.clone();
        let plug_ins = |it: &Options| -> Result<_, Diagnostic> {
            Ok((self.registry.strategies(&it.strategy)?, self.registry.solver(&it.solver)?))
        };
        let (mut strategies, mut solver) = plug_ins(&options)?;
        for attribute in &goal.attributes {
            options.apply(attribute)?;
            let place = attribute.value.as_ref().unwrap_or(&attribute.key);
            (strategies, solver) = plug_ins(&options).map_err(|error| error.at(place.clone()))?;
        }
        options.settings.solver = solver;
        options.settings.jobs = options.jobs();
        let is_open = options.timeout.is_none() && options.settings.sizes.is_empty();
        options.settings.quick = origin.is_cav() && is_open;
        Ok((options, strategies))
    }
}

impl Interrupter {
    /// One that has interrupted already, and stops no checker.
    pub(crate) fn spent() -> Self {
        let own = Self(Budget::unlimited());
        own.interrupt();
        own
    }

    /// Ends the checks under way, and all later ones, with what they have found so far.
    pub fn interrupt(&self) {
        self.0.cancel();
    }

    /// Whether [`Interrupter::interrupt`] was called.
    pub fn is_interrupted(&self) -> bool {
        self.0.check().is_err()
    }
}
