//! The folder in which a run keeps what it makes.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use cavil_sat::Budget;

use super::{Runner, Trace};
use crate::process::system;
use crate::{Diagnostic, Failure, files};

const TRACE: &str = "trace.json";
const LATEST: &str = "lastexecution";
/// The trace of loops inside loops could otherwise fill the memory.
const STEP_LIMIT: usize = 2_000_000;

/// One run of a composition or a program.
pub(crate) struct Run<'r> {
    pub runner: &'r Runner,
    pub budget: Budget,
    pub start: Instant,
    folder: PathBuf,
    folders: AtomicUsize,
    steps: AtomicUsize,
}

impl<'r> Run<'r> {
    pub fn start(runner: &'r Runner) -> Result<Self, Diagnostic> {
        let folder = new_folder(&runner.folder)?;
        let (budget, start) = (runner.budget.with_timeout(runner.timeout), Instant::now());
        Ok(Self { runner, budget, start, folder, folders: 0.into(), steps: 0.into() })
    }

    /// Counts a step, which may start unless the run or its `budget` is at an end.
    pub fn admit_step(&self, budget: &Budget) -> Result<(), Failure> {
        budget.check()?;
        if self.steps.fetch_add(1, Relaxed) >= STEP_LIMIT {
            return Err(Failure::error(format!("a run may have {STEP_LIMIT} steps")));
        }
        Ok(())
    }

    /// A new folder for one run of an actor.
    pub fn step_folder(&self, actor: &str) -> io::Result<PathBuf> {
        let number = self.folders.fetch_add(1, Relaxed) + 1;
        let folder = self.folder.join(format!("{number}-{}", files::safe_name(actor)));
        std::fs::create_dir(&folder).map(|()| folder)
    }

    /// Writes the traces so far, in place of those written before.
    pub fn record(&self, traces: &[Trace]) -> Result<(), Diagnostic> {
        let (path, partial) = (self.folder.join(TRACE), self.folder.join("trace.partial"));
        let write = || {
            let mut file = BufWriter::new(File::create(&partial)?);
            Trace::write_all(traces, &self.folder, &mut file)?;
            file.flush()?;
            std::fs::rename(&partial, &path)
        };
        write().map_err(|error| {
            let _ = std::fs::remove_file(&partial);
            unwritable(&path, &error)
        })
    }
}

/// Makes the folder with the next number, and points `lastexecution` to it.
pub fn new_folder(parent: &Path) -> Result<PathBuf, Diagnostic> {
    next_folder(parent).map_err(|error| unwritable(parent, &error))
}

fn next_folder(parent: &Path) -> io::Result<PathBuf> {
    std::fs::create_dir_all(parent)?;
    let parent = parent.canonicalize()?;
    let latest = parent.join(LATEST).read_link().ok();
    let mut number: u64 =
        latest.and_then(|it| it.to_str()?.strip_prefix("run-")?.parse().ok()).unwrap_or(0);
    loop {
        number = number.wrapping_add(1);
        let name = format!("run-{number}");
        let folder = parent.join(&name);
        match std::fs::create_dir(&folder) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => continue,
            made => made?,
        }
        // The link is a convenience, which some file systems cannot have.
        let link = folder.join(LATEST);
        let _ = system::link(name.as_ref(), &link)
            .and_then(|()| std::fs::rename(&link, parent.join(LATEST)));
        return Ok(folder);
    }
}

fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot write `{}`: {error}", path.display()))
        .with_help("choose another folder with `--output-dir`")
}
