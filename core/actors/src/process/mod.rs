//! Runs a command under limits, and leaves none of its processes behind.
//!
//! Control groups are closed to most users, so the limits are kept by looking at the process tree
//! every few milliseconds. Under bubblewrap no process can leave that tree.

mod limits;
mod sandbox;
#[cfg_attr(not(unix), path = "no_system.rs")]
pub(crate) mod system;
mod tree;

use std::io::{self, PipeReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use cavil_sat::Budget;

use crate::Failure;
pub use limits::Limits;
use limits::Meter;
pub(crate) use limits::{parse_size, parse_time};
pub(crate) use sandbox::{Cell, Sandbox};

const TICK: Duration = Duration::from_millis(5);
/// How long bubblewrap gets to clear up after its processes were killed.
const GRACE: Duration = Duration::from_secs(5);

/// A command that has ended.
pub struct Ended {
    /// The exit status as a shell gives it, or the limit that was reached.
    pub status: Result<i32, Failure>,
    /// The processor time of all its processes.
    pub cpu: Duration,
    /// The most bytes that they were seen to hold.
    pub memory: u64,
}

/// What a process used, with the descendants that it waited for.
pub(crate) struct Usage {
    pub cpu: Duration,
    /// The peak of the largest one, or 0 if that cannot be told.
    pub memory: u64,
}

/// How a command is kept in check.
pub struct Watch<'a> {
    /// What it may use.
    pub limits: &'a Limits,
    /// It is killed when this stops.
    pub budget: &'a Budget,
    /// The folders that count against the limit on disk space.
    pub folders: &'a [&'a Path],
    /// Whether the command is bubblewrap, which ends only after all that is inside it.
    pub is_isolated: bool,
}

/// Where a program on the `PATH` is.
pub(crate) fn find_program(name: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH")?;
    let mut candidates = std::env::split_paths(&path).map(|folder| folder.join(name));
    std::path::absolute(candidates.find(|path| system::is_executable(path))?).ok()
}

/// Runs one of the runner's own helpers. Gives its exit status, and all that it printed.
pub(crate) fn helper(
    command: Command,
    limits: &Limits,
    budget: &Budget,
) -> Result<(i32, String), Failure> {
    let mut output = Vec::new();
    let ended =
        Watch { limits, budget, folders: &[], is_isolated: false }.run(command, &mut output)?;
    Ok((ended.status?, String::from_utf8_lossy(&output).trim().to_owned()))
}

impl Watch<'_> {
    /// Runs `command`, and copies both of its output streams to `log`. Its input is empty, and ends
    /// only if this process does.
    pub fn run(&self, mut command: Command, log: &mut impl Write) -> io::Result<Ended> {
        let (pipe, writer) = io::pipe()?;
        // Nothing is written to this. Its end tells that the runner is gone.
        let (lifeline, _held) = io::pipe()?;
        command.stdin(lifeline).stdout(writer.try_clone()?).stderr(writer);
        let root = system::spawn(command)?;
        let mut output = Output { pipe: Some(pipe), log, room: self.limits.output };
        let mut meter = Meter::new(self.limits, root, self.folders);
        let watched = self.wait(root, &mut output, &mut meter);
        if watched.is_err() {
            self.kill(root);
        }
        // Until it is reaped, the root keeps its number from being used for another group.
        system::kill_group(root);
        let (status, usage) = system::reap(root)?;
        let drained = watched.and_then(|()| output.drain());
        let (cpu, memory, within) = meter.finish(usage);
        Ok(Ended { status: drained.and(within).map(|()| status), cpu, memory })
    }

    fn wait(
        &self,
        root: u32,
        output: &mut Output<impl Write>,
        meter: &mut Meter,
    ) -> Result<(), Failure> {
        // The end of the output comes just before the end of the process.
        let mut pause = TICK / 100;
        while !system::has_ended(root) {
            self.budget.check()?;
            meter.check()?;
            if output.pipe.is_some() {
                output.copy(TICK)?;
            } else {
                std::thread::sleep(pause);
                pause = TICK.min(pause * 2);
            }
        }
        Ok(())
    }

    fn kill(&self, root: u32) {
        let start = Instant::now();
        loop {
            tree::descendants(root, self.limits.processes).into_iter().for_each(system::kill);
            if !self.is_isolated || system::has_ended(root) || start.elapsed() > GRACE {
                return;
            }
            std::thread::sleep(TICK / 5);
        }
    }
}

struct Output<'a, W> {
    /// `None` after its end.
    pipe: Option<PipeReader>,
    log: &'a mut W,
    room: u64,
}

impl<W: Write> Output<'_, W> {
    /// Copies what comes within `time`, and says whether anything did.
    fn copy(&mut self, time: Duration) -> Result<bool, Failure> {
        let Some(pipe) = self.pipe.as_mut().filter(|pipe| system::is_readable(pipe, time)) else {
            return Ok(false);
        };
        let mut buffer = [0; 1 << 14];
        let length = pipe.read(&mut buffer)?;
        if length == 0 {
            self.pipe = None;
        }
        self.log.write_all(&buffer[..self.room.min(length as u64) as usize])?;
        let room = self.room.checked_sub(length as u64);
        self.room = room.ok_or_else(|| Failure::error("it printed more than its `outputlimit`"))?;
        Ok(length > 0)
    }

    fn drain(&mut self) -> Result<(), Failure> {
        while self.copy(Duration::ZERO)? {}
        Ok(())
    }
}
