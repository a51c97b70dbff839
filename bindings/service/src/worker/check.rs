//! A job that checks conjectures.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use cavil::internal::status::Status;
use cavil::{Checker, Conjecture, Diagnostic, Report, Source, Theory, Witness};

use super::{Message, Worker, announce, refuse, tell};
use crate::protocol::{Check, Event, Extra, Progress, inside};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);

impl Worker {
    pub(super) fn check(&self, check: &Check) -> Result<Status, Diagnostic> {
        let options = check.options().map_err(Diagnostic::error)?;
        let size_limit = options.limits().size_limit;
        let source = Source::from_reader(check.name(), check.source.as_bytes(), size_limit)?;
        let checker = self.checker(options);
        let theory = self.read(&checker, check, source)?;
        let checker = self.with_cache(checker);
        let chosen = chosen(&theory, check.only.as_deref())?;
        let done = Arc::new(AtomicUsize::new(0));
        let checker = checker.with_progress(progress_teller(done.clone(), chosen.len()));
        let (mut status, mut reports) = (Status::Success, Vec::new());
        for (index, conjecture) in chosen {
            match checker.check(conjecture) {
                Ok(report) => {
                    report.warnings.iter().for_each(tell_the_operator);
                    announce(self.result(index, conjecture, &report));
                    status = status.max(Status::of(&report));
                    reports.extend(self.order.keeps_witness.then_some(report));
                }
                Err(error) => status = status.max(refuse(&error)),
            }
            done.fetch_add(1, Relaxed);
        }
        self.keep_witness(&reports)?;
        // Freeing a large theory takes long, and the process is about to end.
        std::mem::forget(theory);
        Ok(status)
    }

    fn with_cache(&self, checker: Checker) -> Checker {
        let cached = checker.clone().with_cache_size(self.order.cache_size);
        cached.with_cache(self.order.data.cache()).inspect_err(tell_the_operator).unwrap_or(checker)
    }

    fn read(&self, checker: &Checker, check: &Check, source: Source) -> Result<Theory, Diagnostic> {
        let path = inside(check.name()).map_err(Diagnostic::error)?;
        self.unpack(&check.files, Path::new(""))?;
        if !check.files.0.is_empty() {
            // An import may lead back to it.
            self.write(&path, check.source.as_bytes())?;
        }
        let folder = path.parent().unwrap_or(Path::new(""));
        let warned = |theory: &Theory| theory.warnings().iter().for_each(|it| announce(it.into()));
        let theory = checker.read(&source.with_folder(folder)).inspect(warned)?;
        match &check.conjecture {
            Some(text) => {
                checker.read_conjecture(&theory, &Source::new("-e", text)).inspect(warned)
            }
            None => cavil::internal::require_conjecture(&theory).map(|()| theory),
        }
    }

    fn result(&self, index: usize, conjecture: &Conjecture, report: &Report) -> Event {
        Event::Result {
            index,
            result: serde_json::from_str(&report.to_json()).unwrap_or_default(),
            text: report.to_string(),
            location: conjecture.location().into(),
            html: self.wants(Extra::Html).then(|| cavil::internal::report_html(report)),
            record: self.wants(Extra::Record).then(|| cavil::internal::record(report)),
        }
    }

    fn keep_witness(&self, reports: &[Report]) -> Result<(), Diagnostic> {
        if reports.is_empty() {
            return Ok(());
        }
        let (folder, witness) = (self.folder.output(), Witness::new(reports).to_json());
        let made = std::fs::create_dir(&folder);
        made.and_then(|()| std::fs::write(folder.join("witness.json"), witness))
            .map_err(|error| Diagnostic::error(format!("cannot write the witness: {error}")))
    }
}

/// Trouble with the cache is no business of the client's.
fn tell_the_operator(warning: &Diagnostic) {
    tell(&Message::Warning(warning.message().into()));
}

fn chosen<'a>(
    theory: &'a Theory,
    only: Option<&[usize]>,
) -> Result<Vec<(usize, &'a Conjecture)>, Diagnostic> {
    let all = theory.conjectures();
    let Some(only) = only else { return Ok(all.iter().enumerate().collect()) };
    let missing = |index| {
        Diagnostic::error(format!(
            "`only` has {index}, but the last conjecture is {}",
            all.len() - 1
        ))
    };
    only.iter().map(|&index| Ok((index, all.get(index).ok_or_else(|| missing(index))?))).collect()
}

fn progress_teller(done: Arc<AtomicUsize>, total: usize) -> impl Fn(&cavil::Progress) {
    let told = Mutex::new(Instant::now());
    move |progress| {
        let mut told = told.lock().unwrap_or_else(PoisonError::into_inner);
        if told.elapsed() < PROGRESS_INTERVAL {
            return;
        }
        *told = Instant::now();
        let current = progress.current.as_ref();
        tell(&Message::Progress(Progress {
            subject: progress.conjecture.into(),
            done: done.load(Relaxed),
            total: Some(total),
            scopes: Some(progress.finished),
            seconds: progress.elapsed.as_secs_f64(),
            detail: current.map(|(name, scope)| format!("{name}: {scope}")).unwrap_or_default(),
        }));
    }
}
