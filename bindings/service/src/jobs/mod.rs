//! The queue of jobs, and the threads that work it off.

mod artifacts;
mod launch;
mod store;

use std::collections::{HashMap, VecDeque};
use std::io;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use cavil::Diagnostic;
use cavil_sat::Budget;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, watch};

use crate::Config;
use crate::data::Data;
use crate::metrics::Metrics;
use crate::protocol::{JobState, State, Submission};
pub use store::Store;

/// All the jobs of one service.
pub struct Jobs {
    pub config: Config,
    pub metrics: Metrics,
    pub store: Store,
    data: Data,
    places: Arc<Semaphore>,
    board: Mutex<Board>,
    arrival: Condvar,
}

#[derive(Default)]
struct Board {
    waiting: VecDeque<Waiting>,
    /// The jobs that have not ended, and those whose end the store could not take.
    current: HashMap<String, Arc<Job>>,
}

struct Waiting {
    job: Arc<Job>,
    submission: Submission,
    place: Option<OwnedSemaphorePermit>,
}

/// A job that has been accepted.
pub struct Job {
    pub state: watch::Sender<JobState>,
    id: String,
    budget: Budget,
    keeping: Keeping,
    /// The zip file, unless the store has it.
    artifacts: Mutex<Vec<u8>>,
}

/// What remains of a job.
#[derive(Clone, Copy, PartialEq)]
pub enum Keeping {
    /// Its events, for the client that waits.
    Events,
    /// Its artifacts too.
    Artifacts,
    /// Both, in the store. It is run again if the service ends first.
    Stored,
}

/// Why a job was not accepted.
pub enum Refusal {
    Full,
    Fault(String),
}

impl Jobs {
    /// Starts the workers, on the jobs that the store has unfinished.
    pub fn start(config: Config, data: Data) -> Result<Arc<Self>, Diagnostic> {
        let store = Store::open(&data.store(), config.store_size)?;
        let unfinished = store.resume().map_err(|error| store::unusable(&data.store(), &error))?;
        let places = config.workers.saturating_add(config.queue).min(Semaphore::MAX_PERMITS);
        let places = Arc::new(Semaphore::new(places));
        let (metrics, board, arrival) = Default::default();
        let jobs = Arc::new(Self { config, metrics, store, data, places, board, arrival });
        for (state, submission) in unfinished {
            // What was accepted is run, even if the queue is shorter now.
            let place = jobs.places.clone().try_acquire_owned().ok();
            jobs.enqueue(state, submission, Keeping::Stored, place);
        }
        for _ in 0..jobs.config.workers {
            let own = jobs.clone();
            let started = std::thread::Builder::new().spawn(move || own.work());
            started
                .map_err(|error| Diagnostic::error(format!("cannot start a worker: {error}")))?;
        }
        Ok(jobs)
    }

    /// Accepts a job. One that is to be stored is on the disk when this returns.
    pub fn submit(&self, submission: Submission, keeping: Keeping) -> Result<Arc<Job>, Refusal> {
        let place = self.places.clone().try_acquire_owned().map_err(|_| Refusal::Full)?;
        let unaccepted = |error: &dyn std::error::Error| {
            Refusal::Fault(format!("the job could not be stored: {error}"))
        };
        let id = new_id().map_err(|error| unaccepted(&error))?;
        if keeping == Keeping::Stored {
            self.store.insert(&id, &submission).map_err(|error| unaccepted(&error))?;
        }
        Ok(self.enqueue(JobState::queued(id, 1), submission, keeping, Some(place)))
    }

    /// The job of this name, unless the store knows all about it.
    pub fn current(&self, id: &str) -> Option<Arc<Job>> {
        self.board().current.get(id).cloned()
    }

    /// Makes a job end soon, unless it has ended.
    pub fn cancel(&self, job: &Job) {
        job.budget.cancel();
        let mut board = self.board();
        let at = board.waiting.iter().position(|it| it.job.id == job.id);
        let waiting = at.and_then(|at| board.waiting.remove(at));
        drop(board);
        if let Some(waiting) = waiting {
            self.finish(waiting);
        }
    }

    /// Forgets a job that has ended, and says whether there was one.
    pub fn delete(&self, id: &str) -> rusqlite::Result<bool> {
        Ok(self.store.delete(id)? | self.board().current.remove(id).is_some())
    }

    /// How many jobs are waiting, and how many running.
    pub fn load(&self) -> (usize, usize) {
        let board = self.board();
        let running = board.current.values().filter(|it| it.state.borrow().state == State::Running);
        (board.waiting.len(), running.count())
    }

    fn enqueue(
        &self,
        state: JobState,
        submission: Submission,
        keeping: Keeping,
        place: Option<OwnedSemaphorePermit>,
    ) -> Arc<Job> {
        let (id, budget, artifacts) = (state.id.clone(), Budget::unlimited(), Mutex::default());
        let job =
            Arc::new(Job { state: watch::Sender::new(state), id, budget, keeping, artifacts });
        let mut board = self.board();
        board.current.insert(job.id.clone(), job.clone());
        board.waiting.push_back(Waiting { job: job.clone(), submission, place });
        self.arrival.notify_one();
        job
    }

    fn work(&self) {
        loop {
            let board = self.arrival.wait_while(self.board(), |board| board.waiting.is_empty());
            let next = board.unwrap_or_else(PoisonError::into_inner).waiting.pop_front();
            next.into_iter().for_each(|waiting| self.finish(waiting));
        }
    }

    /// Runs a job unless it is cancelled. Its end is stored before anybody hears of it.
    fn finish(&self, Waiting { job, submission, place }: Waiting) {
        let (start, folder, is_run) =
            (Instant::now(), self.data.job(&job.id), submission.run.is_some());
        let ending = launch::run(&job, submission, &folder, &self.config, &self.data);
        let mut state = job.state.borrow().clone();
        ending.apply(&mut state);
        let packed = match job.keeping {
            Keeping::Events => Ok(Vec::new()),
            _ => artifacts::pack(&state, &folder, is_run),
        };
        let artifacts = packed.unwrap_or_else(|error| {
            launch::Ending::Fault(format!("the artifacts could not be kept: {error}"))
                .apply(&mut state);
            Vec::new()
        });
        let _ = std::fs::remove_dir_all(&folder.0);
        let stored = (job.keeping == Keeping::Stored).then(|| self.store.end(&state, &artifacts));
        if !matches!(stored, Some(Ok(()))) {
            *job.artifacts.lock().unwrap_or_else(PoisonError::into_inner) = artifacts;
        }
        match stored {
            Some(Err(error)) => {
                let text = format!("warning: job {} is kept only in memory: {error}\n", job.id);
                let _ = io::Write::write_all(&mut io::stderr(), text.as_bytes());
            }
            _ => _ = self.board().current.remove(&job.id),
        }
        drop(place);
        self.metrics.job_ended(state.state, start.elapsed());
        job.state.send_replace(state);
    }

    fn board(&self) -> MutexGuard<'_, Board> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Job {
    /// Waits for the end.
    pub async fn ended(&self) -> JobState {
        // The sender is this job's own, so it cannot go away meanwhile.
        let _ = self.state.subscribe().wait_for(|it| it.state.has_ended()).await;
        self.state.borrow().clone()
    }

    /// The zip file of a job that has ended and is not in the store.
    pub fn artifacts(&self) -> Vec<u8> {
        self.artifacts.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

/// Whoever knows the name of a job may read it, so names cannot be guessed.
fn new_id() -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}
