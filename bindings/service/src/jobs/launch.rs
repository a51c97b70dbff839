//! Runs one job in a process of its own, under the service's limits.

use std::io::{self, Write};
use std::process::Command;
use std::time::Duration;

use cavil::actors::Verdict;
use cavil_actors::hosting::{Limits, Watch};

use super::{Job, Keeping};
use crate::Config;
use crate::data::{Data, JobFolder};
use crate::protocol::{JobState, State, Submission};
use crate::worker::{Message, Order};

/// A search stops by itself at the job's memory limit, but only once it has passed it.
const MEMORY_MARGIN: u64 = 4;
const OUTPUT_LIMIT: u64 = 128 << 20;
const DISK_LIMIT: u64 = 512 << 20;
/// How much is kept of what a dying worker prints.
const LAST_WORDS: usize = 1000;
/// With the first a worker would find files outside its folder. The second is not for it to know.
const WITHHELD: [&str; 2] = ["TPTP", "CAVIL_TOKEN"];

/// How a job ended.
pub enum Ending {
    Status(u8),
    Cancelled,
    Overdue,
    Fault(String),
}

/// Hears the lines that a worker prints.
struct Listener<'a> {
    job: &'a Job,
    folder: &'a JobFolder,
    line: Vec<u8>,
    status: Option<u8>,
    stray: String,
}

pub fn run(
    job: &Job,
    submission: Submission,
    folder: &JobFolder,
    config: &Config,
    data: &Data,
) -> Ending {
    if job.budget.check().is_err() {
        return Ending::Cancelled;
    }
    job.state.send_modify(|it| it.state = State::Running);
    let order = Order {
        submission,
        memory: config.job_memory,
        cache_size: config.cache_size,
        actors: config.actors.clone(),
        data: data.clone(),
        keeps_witness: job.keeping != Keeping::Events,
    };
    let ending = supervise(job, &order, folder, config);
    ending.unwrap_or_else(|error| Ending::Fault(format!("the job could not be started: {error}")))
}

fn supervise(job: &Job, order: &Order, folder: &JobFolder, config: &Config) -> io::Result<Ending> {
    std::fs::create_dir(&folder.0)?;
    std::fs::write(folder.order(), serde_json::to_vec(order)?)?;
    let mut command = Command::new(&config.worker[0]);
    command.args(&config.worker[1..]).current_dir(&folder.0);
    WITHHELD.iter().for_each(|name| _ = command.env_remove(name));
    let limits = &Limits {
        cpu: Duration::MAX,
        wall: Some(config.job_time),
        memory: config.job_memory.saturating_add(config.job_memory / MEMORY_MARGIN),
        output: OUTPUT_LIMIT,
        disk: DISK_LIMIT.saturating_add(config.request_size.saturating_mul(2)),
        ..Limits::default()
    };
    let watch = Watch { limits, budget: &job.budget, folders: &[&folder.0], is_isolated: false };
    let (line, status, stray) = Default::default();
    let mut listener = Listener { job, folder, line, status, stray };
    Ok(match (watch.run(command, &mut listener)?.status, listener.status) {
        (_, Some(status)) => Ending::Status(status),
        _ if job.budget.check().is_err() => Ending::Cancelled,
        (Err(failure), _) if failure.verdict == Verdict::Timeout => Ending::Overdue,
        (Err(failure), _) => Ending::Fault(format!("the job was stopped: {}", failure.message)),
        (Ok(code), _) => {
            Ending::Fault(format!("the job's process died with status {code}{}", listener.stray))
        }
    })
}

impl Ending {
    pub fn apply(self, job: &mut JobState) {
        job.is_overdue = matches!(self, Self::Overdue);
        let overdue = "the job was stopped at the service's time limit, which is `--job-timeout`";
        (job.state, job.status, job.message) = match self {
            Self::Status(status) => (State::Done, Some(status), None),
            Self::Cancelled => (State::Cancelled, None, None),
            Self::Overdue => (State::Failed, None, Some(overdue.into())),
            Self::Fault(message) => (State::Failed, None, Some(message)),
        };
        job.progress = None;
    }
}

impl Listener<'_> {
    fn hear(&mut self, line: &str) {
        match serde_json::from_str(line) {
            Ok(Message::Event(event)) => self.job.state.send_modify(|it| it.events.push(*event)),
            Ok(Message::Progress(now)) => self.job.state.send_modify(|it| it.progress = Some(now)),
            Ok(Message::Warning(text)) => warn(text),
            Ok(Message::End(status)) => self.status = Some(status),
            Err(_) => {
                let room = LAST_WORDS.saturating_sub(self.stray.len());
                self.stray.extend(['\n'].into_iter().chain(line.trim_end().chars()).take(room));
            }
        }
    }
}

/// Every job may meet the same trouble, so it is not said twice running.
fn warn(text: String) {
    static LATEST: std::sync::Mutex<String> = std::sync::Mutex::new(String::new());
    if let Some(mut latest) = LATEST.lock().ok().filter(|latest| **latest != text) {
        let _ = writeln!(io::stderr(), "warning: {text}");
        *latest = text;
    }
}

impl Write for Listener<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.line.extend_from_slice(piece);
            if piece.ends_with(b"\n") {
                let line = std::mem::take(&mut self.line);
                self.hear(&self.folder.disguise(&String::from_utf8_lossy(&line)));
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
