//! One job on a server, from its submission to its end.

use std::collections::VecDeque;
use std::io::ErrorKind::ConnectionRefused;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use cavil_sat::Stop;
use serde::Deserialize;
use serde_json::Value as Json;
use ureq::http::Method;

use super::client::{Answer, Client, POLL_INTERVAL, Silence};
use crate::{Diagnostic, Interrupter};

/// How long a full queue or a restart is waited for.
const PATIENCE: Duration = Duration::from_secs(120);
const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
/// How long each of the requests that end a job may take after an interruption.
const GRACE: Duration = Duration::from_millis(700);

/// A job that was accepted. Dropping it has the server stop it and forget it.
pub struct Job {
    client: Client,
    interrupter: Interrupter,
    path: String,
    attempt: u32,
    /// How many events of this attempt have arrived.
    seen: usize,
    pending: VecDeque<Update>,
    ending: Option<Ending>,
    is_reachable: bool,
}

/// What there is to know of a job. The JSON is as the service's manual describes it.
pub enum Update {
    /// The next event.
    Event(Json),
    /// How far it has come.
    Progress(Json),
    /// The server has started it again, and the events start again too.
    Restarted,
    /// There is no more.
    Ended(Ending),
}

/// How a job ended.
#[derive(Clone)]
pub enum Ending {
    /// With the exit status of the same local command.
    Done(u8),
    /// It passed a limit of the server, or died.
    Failed(Diagnostic),
    /// By the interrupter, or by someone else.
    Cancelled,
}

#[derive(Deserialize)]
struct State {
    id: String,
    state: String,
    attempt: u32,
    status: Option<u8>,
    message: Option<String>,
    progress: Option<Json>,
    events: Vec<Json>,
}

impl Client {
    /// Submits a job, which `interrupter` cancels. An error with a [`Diagnostic::stop`] says that it
    /// did so before there was a job.
    pub fn submit(&self, request: &Json, interrupter: &Interrupter) -> Result<Job, Diagnostic> {
        let request = (Method::POST, "/v1/jobs", request.to_string().into());
        let state = self.state(&self.insist(request, interrupter)?)?;
        if state.id.is_empty()
            || !state.id.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
        {
            return Err(self.foreign());
        }
        self.is_known.store(true, Relaxed);
        let mut job = Job {
            client: self.clone(),
            interrupter: interrupter.clone(),
            path: format!("/v1/jobs/{}", state.id),
            attempt: state.attempt,
            seen: 0,
            pending: VecDeque::new(),
            ending: None,
            is_reachable: true,
        };
        job.learn(state);
        Ok(job)
    }

    /// Repeats a request for as long as the server seems to be busy or restarting.
    fn insist(
        &self,
        request: (Method, &str, Arc<str>),
        interrupter: &Interrupter,
    ) -> Result<Answer, Diagnostic> {
        // A submission that may have arrived is neither abandoned at once, nor sent twice.
        let is_submission = request.0 == Method::POST;
        let grace = if is_submission { GRACE } else { Duration::ZERO };
        let is_restart = |error: &ureq::Error| match error {
            _ if !is_submission => true,
            ureq::Error::Io(error) => error.kind() == ConnectionRefused && self.was_heard(),
            _ => false,
        };
        let (mut failing_since, mut pause) = (None, FIRST_PAUSE);
        while !interrupter.is_interrupted() {
            let (error, asked) = match self.send(request.clone(), interrupter, grace) {
                Ok(answer) if (200..300).contains(&answer.status) => return Ok(answer),
                Ok(it)
                    if it.status == 429 || (matches!(it.status, 502..=504) && self.was_heard()) =>
                {
                    (self.refusal(&it), it.retry_after)
                }
                Ok(answer) => return Err(self.refusal(&answer)),
                Err(Silence::Failed(error)) if is_restart(&error) => {
                    (self.unreachable(&error), None)
                }
                Err(Silence::Failed(error)) => return Err(self.unreachable(&error)),
                Err(Silence::Interrupted) => break,
            };
            if failing_since.get_or_insert_with(Instant::now).elapsed() >= PATIENCE {
                return Err(error.with_help(format!("it was tried for {} s", PATIENCE.as_secs())));
            }
            rest(asked.unwrap_or_default().clamp(pause, PATIENCE / 4), interrupter);
            pause = LONGEST_PAUSE.min(2 * pause);
        }
        Err(Stop::Cancelled.into())
    }

    fn state(&self, answer: &Answer) -> Result<State, Diagnostic> {
        serde_json::from_slice(&answer.body).map_err(|_| self.foreign())
    }
}

impl Job {
    /// What the server calls it.
    pub fn id(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// Waits for news. After an interruption it cancels the job, gives what that had found, and ends.
    pub fn follow(&mut self) -> Result<Update, Diagnostic> {
        loop {
            match (self.pending.pop_front(), &self.ending) {
                (Some(update), _) => return Ok(update),
                (None, Some(ending)) => return Ok(Update::Ended(ending.clone())),
                (None, None) => {}
            }
            let (start, path) =
                (Instant::now(), format!("{}?after={}&wait=20", self.path, self.seen));
            match self.client.insist((Method::GET, &path, "".into()), &self.interrupter) {
                Ok(answer) => self.learn(self.client.state(&answer)?),
                Err(error) if error.stop().is_some() => self.cancel(),
                Err(error) => {
                    self.is_reachable = false;
                    return Err(error);
                }
            }
            // Something between here and the server may answer at once, and always the same.
            if self.ending.is_none() && !matches!(self.pending.front(), Some(Update::Event(_))) {
                rest((2 * POLL_INTERVAL).saturating_sub(start.elapsed()), &self.interrupter);
            }
        }
    }

    /// The zip file of what the job made, once it has ended.
    pub fn artifacts(&self) -> Result<Vec<u8>, Diagnostic> {
        let path = format!("{}/artifacts", self.path);
        Ok(self.client.insist((Method::GET, &path, "".into()), &self.interrupter)?.body)
    }

    fn cancel(&mut self) {
        let path = format!("{}/cancel", self.path);
        let answer = self.client.send((Method::POST, &path, "{}".into()), &self.interrupter, GRACE);
        self.is_reachable = answer.is_ok();
        if let Some(mut state) = answer.ok().and_then(|answer| self.client.state(&answer).ok()) {
            state.events.drain(..self.seen.min(state.events.len()));
            self.learn(state);
        }
        self.ending = Some(Ending::Cancelled);
    }

    /// `state` has the events after those that were seen.
    fn learn(&mut self, state: State) {
        if std::mem::replace(&mut self.attempt, state.attempt) != state.attempt && self.seen > 0 {
            self.seen = 0;
            return self.pending.push_back(Update::Restarted);
        }
        self.seen += state.events.len();
        self.pending.extend(state.events.into_iter().map(Update::Event));
        self.ending = match (&*state.state, state.status) {
            ("done", Some(status)) => Some(Ending::Done(status)),
            ("cancelled", _) => Some(Ending::Cancelled),
            ("done" | "failed", _) => {
                let why = state.message.as_deref().unwrap_or("it gave no reason");
                Some(Ending::Failed(self.client.error(&format!("did not finish the job: {why}"))))
            }
            _ => None,
        };
        self.pending.extend(state.progress.filter(|_| self.ending.is_none()).map(Update::Progress));
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        if self.is_reachable {
            let hurried = Interrupter::spent();
            let _ = self.client.send((Method::DELETE, &self.path, "".into()), &hurried, GRACE);
        }
    }
}

fn rest(time: Duration, interrupter: &Interrupter) {
    let start = Instant::now();
    while start.elapsed() < time && !interrupter.is_interrupted() {
        std::thread::sleep(POLL_INTERVAL);
    }
}
