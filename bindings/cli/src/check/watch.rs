//! `--watch`: checks again whenever an input, or a file that it imports, changes.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use cavil::plugin::{Files, Loader};
use cavil::{Checker, Diagnostic, Source};

use crate::console;

/// Polling works on every file system, and with editors that replace a file to save it.
const POLL_INTERVAL: Duration = Duration::from_millis(100);
const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

/// When a file last changed and how long it is, if it is there.
type Stamp = Option<(SystemTime, u64)>;

/// The files that one round of checks has read, or has tried to.
#[derive(Clone, Default)]
struct Watched(Arc<Mutex<Vec<(PathBuf, Stamp)>>>);

/// Runs `check` with a new checker after every change, interrupting the round under way.
/// It returns only if there is no checker to be had.
pub fn forever(
    files: &[PathBuf],
    new_checker: impl Fn() -> Result<Checker, Diagnostic>,
    check: impl Fn(&Checker),
) -> Diagnostic {
    loop {
        if console::is_screen(&io::stdout()) && console::is_screen(&io::stderr()) {
            console::note(CLEAR_SCREEN);
        }
        let watched = Watched::default();
        files.iter().for_each(|file| watched.add(file));
        let checker = match new_checker() {
            Ok(checker) => checker.with_loader(watched.clone()),
            Err(error) => return error,
        };
        let interrupter = checker.interrupter();
        let watcher = std::thread::spawn(move || {
            watched.wait_for_change();
            interrupter.interrupt();
        });
        check(&checker);
        if !checker.interrupter().is_interrupted() {
            console::note("-- waiting for a change; Ctrl-C ends");
        }
        let _ = watcher.join();
    }
}

impl Watched {
    fn files(&self) -> MutexGuard<'_, Vec<(PathBuf, Stamp)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn add(&self, path: &Path) {
        self.files().push((path.to_owned(), stamp(path)));
    }

    /// Returns a moment after a file has changed, so that the editor can finish writing.
    fn wait_for_change(&self) {
        while !self.has_changed() {
            std::thread::sleep(POLL_INTERVAL);
        }
        std::thread::sleep(POLL_INTERVAL / 4);
    }

    fn has_changed(&self) -> bool {
        self.files().iter().any(|(path, earlier)| stamp(path) != *earlier)
    }
}

impl Loader for Watched {
    fn load(&self, path: &str, from: &Source, size_limit: u64) -> Result<Source, Diagnostic> {
        self.add(&from.folder().unwrap_or(Path::new("")).join(path));
        Files.load(path, from, size_limit)
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
