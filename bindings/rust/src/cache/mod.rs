//! Answers that are kept between runs, as docs/incremental.md describes.
//!
//! A cache only ever saves time. When it fails, it says so once and then has nothing.

mod key;
mod store;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use cavil_logic::Outcome;
use rusqlite::ErrorCode;

use crate::Diagnostic;
use crate::report::Record;
use crate::witness::StoredModel;
use key::Key;
pub(crate) use key::Keys;
use store::{Opened, Store, VERSION};

pub(crate) const DEFAULT_SIZE: u64 = 256 << 20;
const FILE: &str = "answers.sqlite";
/// How many old counterexamples are tried before a search.
const MOST_EARLIER: u32 = 4;
/// What has failed is left alone for this long, since each try may take seconds.
const PAUSE: Duration = Duration::from_secs(60);

pub(crate) struct Cache {
    folder: PathBuf,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    store: Option<Store>,
    /// When each kind of [`Access`] last failed.
    failed: [Option<Instant>; 2],
    has_warned: bool,
    warning: Option<Diagnostic>,
}

#[derive(Clone, Copy)]
enum Access {
    Read,
    Write,
}

impl Cache {
    pub fn open(folder: &Path) -> Result<Self, Diagnostic> {
        let refused = |why: String| {
            Diagnostic::error(format!("cannot use `{}` as a cache: {why}", folder.display()))
        };
        if folder.exists() && !folder.is_dir() {
            return Err(refused("it is not a folder".into()));
        }
        let file = std::fs::create_dir_all(folder).and_then(|()| std::path::absolute(folder));
        let file = file.map_err(|error| refused(error.to_string()))?.join(FILE);
        let cache = Self { folder: folder.to_owned(), state: Mutex::default() };
        match Store::open(&file) {
            Ok(Opened::Store(store)) => cache.state().store = Some(store),
            Ok(Opened::Later(version)) => {
                let why = format!("it has version {version}, and this Cavil knows up to {VERSION}");
                return Err(refused(why).with_help("use a later release, or another folder"));
            }
            Ok(Opened::Foreign) => {
                let why = format!("its `{FILE}` belongs to another program");
                return Err(refused(why).with_help("use another folder"));
            }
            Err(error) => cache.state().warn(cache.trouble(Access::Read, &error)),
        }
        Ok(cache)
    }

    /// The answer that is stored for just this problem, options and engine.
    pub fn find(&self, keys: &Keys) -> Option<Record> {
        let under = |key: &Key| parse(&self.access(Access::Read, |store| store.find(key))??);
        let [first, second] = keys.all();
        under(first).or_else(|| Some(second).filter(|it| *it != first).and_then(under))
    }

    /// The counterexamples to earlier versions of the conjecture, the latest first.
    pub fn earlier(&self, keys: &Keys) -> Vec<StoredModel> {
        self.relatives(keys).filter_map(|record| record.models.into_iter().next()).collect()
    }

    /// The same, for a problem that is no formula.
    pub fn earlier_evidence(&self, keys: &Keys) -> Vec<serde_json::Value> {
        self.relatives(keys).filter_map(|record| record.account?.evidence).collect()
    }

    fn relatives(&self, keys: &Keys) -> impl Iterator<Item = Record> {
        let texts = self.access(Access::Read, |store| store.relatives(&keys.lineage, MOST_EARLIER));
        texts.into_iter().flatten().filter_map(|text| parse(&text))
    }

    /// Stores an answer, unless it would push out most others.
    pub fn keep(&self, keys: &Keys, record: &Record, limit: u64) {
        let (key, lineage) = place(keys, record.outcome());
        let text = serde_json::to_string(record).ok().filter(|it| it.len() as u64 <= limit / 2);
        if let Some(text) = text {
            self.access(Access::Write, |store| store.keep(key, lineage, &text, limit));
        }
    }

    /// Notes that a stored answer was used.
    pub fn touch(&self, keys: &Keys, outcome: Outcome, limit: u64) {
        let (key, lineage) = place(keys, outcome);
        self.access(Access::Write, |store| store.touch(key, lineage, limit));
    }

    pub fn warn(&self, message: &str) {
        self.state().warn(Diagnostic::warning(message));
    }

    pub fn take_warning(&self) -> Option<Diagnostic> {
        self.state().warning.take()
    }

    fn access<T>(
        &self,
        access: Access,
        work: impl FnOnce(&mut Store) -> rusqlite::Result<T>,
    ) -> Option<T> {
        let mut state = self.state();
        if state.failed[..=access as usize].iter().flatten().any(|it| it.elapsed() < PAUSE) {
            return None;
        }
        let result = work(state.store.as_mut()?);
        if let Err(error) = &result {
            state.failed[access as usize] = Some(Instant::now());
            state.warn(self.trouble(access, error));
        }
        result.ok()
    }

    fn trouble(&self, access: Access, error: &rusqlite::Error) -> Diagnostic {
        let (why, is_damaged) = match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy) => ("another process has locked it".into(), false),
            Some(ErrorCode::ReadOnly) => ("it is read-only".into(), false),
            Some(ErrorCode::DiskFull) => ("the disk is full".into(), false),
            Some(ErrorCode::CannotOpen) => (format!("its `{FILE}` cannot be opened"), false),
            Some(ErrorCode::SystemIoFailure) => (error.to_string(), false),
            _ => (format!("it is damaged ({error})"), true),
        };
        let folder = self.folder.display();
        let warning = Diagnostic::warning(match access {
            Access::Read => format!("the cache in `{folder}` is not used: {why}"),
            Access::Write => format!("nothing more is stored in the cache in `{folder}`: {why}"),
        });
        match is_damaged {
            true => warning.with_help(format!("delete `{FILE}*` there, and a new one is made")),
            false => warning,
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn warn(&mut self, warning: Diagnostic) {
        if !std::mem::replace(&mut self.has_warned, true) {
            self.warning = Some(warning);
        }
    }
}

/// Only counterexamples are of use after an edit, so only they have a lineage.
fn place(keys: &Keys, outcome: Outcome) -> (&Key, Option<&Key>) {
    (keys.of(outcome), (outcome == Outcome::Counterexample).then_some(&keys.lineage))
}

fn parse(text: &[u8]) -> Option<Record> {
    Record::read(&serde_json::from_slice(text).ok()?).ok()
}
