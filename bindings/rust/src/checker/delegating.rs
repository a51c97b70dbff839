//! Checks that a server does. The input is read here too, and the reports are made here.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use cavil_logic::{Outcome, Scope};
use cavil_sat::Stop;
use serde_json::{Value as Json, json};

use super::{Checker, Progress};
use crate::remote::{Client, Ending, Job, Update, Upload};
use crate::report::Record;
use crate::theory::Statement;
use crate::{Conjecture, Diagnostic, Report};

/// The least time for confirming an answer, since this machine may be slower than the server.
const CONFIRMING_TIME: Duration = Duration::from_secs(10);

/// The reports on some conjectures, with one job for all that follow each other in one input.
pub(super) struct Delegation<'a> {
    checker: &'a Checker,
    client: &'a Client,
    waiting: VecDeque<&'a Conjecture>,
    batch: Option<Batch>,
}

struct Batch {
    job: Job,
    /// For each of the next conjectures, whether the job has it.
    covers: VecDeque<bool>,
    /// How many results were taken, and how many of them a restart will send again.
    taken: usize,
    repeated: usize,
    /// Whether the job ended at a limit of the server.
    has_failed: bool,
}

impl Checker {
    /// The same checker, leaving every search to the `cavil serve` at `url`, with the token in
    /// `$CAVIL_TOKEN`. It sends the input, its imports and the options that were set.
    ///
    /// A counterexample is confirmed here. For any other outcome the server is trusted.
    pub fn with_remote(self, url: &str) -> Result<Self, Diagnostic> {
        Ok(Self { remote: Some(Client::new(url)?), ..self })
    }

    /// Whether there is nothing to search for, as when the conjecture is not supported.
    fn is_settled_here(&self, conjecture: &Conjecture) -> bool {
        if let Some(task) = &conjecture.origin.task {
            return !self.is_well_posed(task, conjecture);
        }
        let is_posed = || {
            let posed = self.inquire(conjecture, CONFIRMING_TIME, |it| it.posed().map(drop));
            matches!(posed, Ok(Ok(())))
        };
        let options = self.prepare(&conjecture.goal, &conjecture.origin);
        conjecture.goal.problem.is_err()
            || !options.is_ok_and(|(options, _)| options.eval.is_empty() || is_posed())
    }

    fn request(&self, first: &Conjecture, only: Vec<usize>) -> Result<Json, Diagnostic> {
        let (origin, Upload { name, mut files }) = (&first.origin, Upload::of(&first.origin)?);
        let mut options = BTreeMap::<&str, Vec<String>>::new();
        for (option, value) in self.options.given.iter().filter(|it| it.0 != "input-format") {
            options.entry(option).or_default().push(value.clone());
        }
        let context = self.context(self.options.timeout());
        for (option, file) in origin
            .task
            .as_ref()
            .map_or(Ok(Vec::new()), |it| it.attachments(&self.options, &context))?
        {
            files.insert(format!("--{option}"), file.text().into());
            options.insert(option, vec![format!("/--{option}")]);
        }
        let (source, format) = origin
            .task
            .as_ref()
            .map_or_else(|| (origin.source.text().into(), origin.format), |task| task.sent());
        let formula = match &first.statement {
            Statement::Formula(formula) => Some(formula.text()),
            Statement::Own(_) => None,
        };
        let check = json!({
            "source": source,
            "name": name,
            "input_format": format,
            "conjecture": formula,
            "only": only,
            "files": files,
            "options": options,
        });
        Ok(json!({"check": check, "with": ["record"]}))
    }
}

impl<'a> Delegation<'a> {
    pub fn new(
        checker: &'a Checker,
        client: &'a Client,
        waiting: VecDeque<&'a Conjecture>,
    ) -> Self {
        Self { checker, client, waiting, batch: None }
    }

    /// The report on a conjecture that comes before those that are waiting.
    pub fn report(&mut self, conjecture: &Conjecture) -> Result<Report, Diagnostic> {
        self.check(conjecture).unwrap_or_else(|error| {
            // An interrupted checker gives its usual answer at once.
            if error.stop().is_some() {
                return self.checker.check_afresh(conjecture);
            }
            self.waiting.clear();
            Err(error)
        })
    }

    /// The outer error ends all the checks.
    fn check(&mut self, conjecture: &Conjecture) -> Result<Result<Report, Diagnostic>, Diagnostic> {
        let checker = self.checker;
        if self.batch.is_none() && !checker.is_settled_here(conjecture) {
            self.batch = Some(self.submit(conjecture)?);
        }
        let Some(mut batch) = self.batch.take() else {
            return Ok(checker.check_afresh(conjecture));
        };
        let report = if batch.covers.pop_front() == Some(true) {
            let record = match self.record(&mut batch, conjecture) {
                // The limits are for one job, so the rest may fit in another.
                Err(_) if batch.has_failed && batch.taken > 0 => return self.check(conjecture),
                record => record?,
            };
            let time = record.time();
            let mut report = match &conjecture.origin.task {
                Some(task) => checker.rebuild_task(task, conjecture, &record, CONFIRMING_TIME),
                None => checker.answer(conjecture, CONFIRMING_TIME, move |it| it.rebuild(&record)),
            };
            report.iter_mut().for_each(|report| report.time = time);
            report
        } else {
            checker.check_afresh(conjecture)
        };
        if batch.covers.contains(&true) {
            self.batch = Some(batch);
        } else {
            // Otherwise it would count as cancelled.
            while !matches!(batch.job.follow(), Ok(Update::Ended(_)) | Err(_)) {}
        }
        Ok(report)
    }

    fn submit(&self, first: &Conjecture) -> Result<Batch, Diagnostic> {
        let checker = self.checker;
        if checker.registry.has_plug_ins() {
            return Err(self
                .client
                .error("cannot run this program's own strategies, solvers or formats"));
        }
        let is_own = |it: &Conjecture| matches!(it.statement, Statement::Own(_));
        let is_alike = |it: &&Conjecture| {
            is_own(first) && is_own(it) && Arc::ptr_eq(&it.origin, &first.origin)
        };
        let (mut covers, mut only) = (VecDeque::from([true]), vec![first.statement.index()]);
        for next in self.waiting.iter().copied().take_while(is_alike) {
            let is_sent = !checker.is_settled_here(next);
            covers.push_back(is_sent);
            only.extend(is_sent.then(|| next.statement.index()));
        }
        let job = self.client.submit(&checker.request(first, only)?, &checker.interrupter())?;
        Ok(Batch { job, covers, taken: 0, repeated: 0, has_failed: false })
    }

    /// Follows the job up to its next result, which must be about `conjecture`.
    fn record(&self, batch: &mut Batch, conjecture: &Conjecture) -> Result<Record, Diagnostic> {
        let fault = |text: &str| Err(self.client.error(text));
        let event = loop {
            match batch.job.follow()? {
                Update::Event(event) if event["event"] == "result" => match batch.repeated {
                    0 => break event,
                    _ => batch.repeated -= 1,
                },
                Update::Event(event) if event["diagnostic"]["severity"] == "error" => {
                    let message = event["diagnostic"]["message"].as_str().unwrap_or_default();
                    return fault(&format!("refused the input: {message}"));
                }
                Update::Event(_) => {}
                Update::Progress(progress) => self.show(&progress),
                Update::Restarted => batch.repeated = batch.taken,
                Update::Ended(Ending::Failed(error)) => {
                    batch.has_failed = true;
                    return Err(error);
                }
                Update::Ended(_) if self.checker.budget.check().is_err() => {
                    return Err(Stop::Cancelled.into());
                }
                Update::Ended(Ending::Cancelled) => return fault("cancelled the job"),
                Update::Ended(Ending::Done(_)) => {
                    return fault(&format!("gave no answer to `{}`", conjecture.name()));
                }
            }
        };
        batch.taken += 1;
        let is_about_it = event["index"] == conjecture.statement.index()
            && (conjecture.origin.task.is_some()
                || event["result"]["conjecture"] == conjecture.name());
        match Record::read(&event["record"]) {
            // The server has another name for an input that it could not read in time.
            Ok(record) if is_about_it || record.outcome() == Outcome::Unknown => Ok(record),
            Ok(_) => fault(&format!("answered another conjecture than `{}`", conjecture.name())),
            Err(why) => fault(&format!("sent an answer that cannot be read: {why}")),
        }
    }

    fn show(&self, progress: &Json) {
        let Some(listener) = &self.checker.on_progress else { return };
        let size = |part: &str| {
            let (name, size) = part.rsplit_once(" = ")?;
            Some((name.to_owned(), size.parse().ok()?))
        };
        let current = progress["detail"].as_str().and_then(|it| it.split_once(": "));
        let seconds = progress["seconds"].as_f64().unwrap_or_default();
        listener(&Progress {
            conjecture: progress["subject"].as_str().unwrap_or_default(),
            elapsed: Duration::try_from_secs_f64(seconds).unwrap_or_default(),
            finished: progress["scopes"].as_u64().unwrap_or_default() as usize,
            current: current.map(|(strategy, sizes)| {
                (strategy.into(), Scope(sizes.split(", ").filter_map(size).collect()))
            }),
            has_potential: false,
        });
    }
}

impl Iterator for Delegation<'_> {
    type Item = Result<Report, Diagnostic>;

    fn next(&mut self) -> Option<Self::Item> {
        let conjecture = self.waiting.pop_front()?;
        Some(self.report(conjecture))
    }
}
