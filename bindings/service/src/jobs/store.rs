//! The jobs that outlast the process, in SQLite.

use std::fmt::Display;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use cavil::Diagnostic;
use rusqlite::types::Type;
use rusqlite::{Connection, Error, OptionalExtension, Result, Row, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::protocol::{JobState, State, Submission};

/// Entry N takes a store from version N to the next. An entry never changes once it is released.
const MIGRATIONS: [&str; 1] = ["
    CREATE TABLE jobs (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        attempt INTEGER NOT NULL DEFAULT 1,
        -- NULL until the job has ended, and then done, failed or cancelled.
        ending TEXT,
        status INTEGER,
        message TEXT,
        -- JSON, as the routes have it. The request is dropped at the end.
        request TEXT,
        events TEXT NOT NULL DEFAULT '[]',
        artifacts BLOB
    ) STRICT;
"];

pub struct Store {
    connection: Mutex<Connection>,
    size_limit: u64,
}

pub fn unusable(path: &Path, cause: &dyn Display) -> Diagnostic {
    Diagnostic::error(format!("cannot use the store `{}`: {cause}", path.display()))
        .with_help("choose another folder with `--data`")
}

impl Store {
    pub fn open(path: &Path, size_limit: u64) -> Result<Self, Diagnostic> {
        let unusable = |cause: &dyn Display| unusable(path, cause);
        let mut connection = Connection::open(path).map_err(|error| unusable(&error))?;
        let version = connection.pragma_query_value(None, "user_version", |row| row.get(0));
        let version: u32 = version.map_err(|error| unusable(&error))?;
        let Some(pending) = MIGRATIONS.get(version as usize..) else {
            return Err(unusable(&format!("its version is {version}, which needs a newer Cavil")));
        };
        migrate(&mut connection, pending).map_err(|error| unusable(&error))?;
        Ok(Self { connection: Mutex::new(connection), size_limit })
    }

    /// The jobs that have not ended, oldest first, each for one more attempt.
    pub fn resume(&self) -> Result<Vec<(JobState, Submission)>> {
        let connection = self.connection();
        connection.execute("UPDATE jobs SET attempt = attempt + 1 WHERE ending IS NULL", [])?;
        let query = "SELECT id, attempt, request FROM jobs WHERE ending IS NULL ORDER BY number";
        let job = |row: &Row| Ok((JobState::queued(row.get(0)?, row.get(1)?), parsed(row, 2)?));
        connection.prepare(query)?.query_map([], job)?.collect()
    }

    pub fn insert(&self, id: &str, submission: &Submission) -> Result<()> {
        let (statement, request) =
            ("INSERT INTO jobs (id, request) VALUES (?, ?)", json(submission)?);
        self.connection().execute(statement, params![id, request]).map(drop)
    }

    /// Records the end of a job, and forgets the oldest others that have ended if room is short.
    pub fn end(&self, job: &JobState, artifacts: &[u8]) -> Result<()> {
        let events = json(&job.events)?;
        let mut connection = self.connection();
        let transaction = connection.transaction()?;
        transaction.execute(
            "UPDATE jobs SET ending = ?, status = ?, message = ?, request = NULL, events = ?,
                artifacts = ? WHERE id = ?",
            params![job.state.name(), job.status, job.message, events, artifacts, job.id],
        )?;
        let size = "SELECT (page_count - freelist_count) * page_size
            FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
        let forget = "DELETE FROM jobs WHERE number =
            (SELECT number FROM jobs WHERE ending IS NOT NULL AND id != ? ORDER BY number LIMIT 1)";
        while transaction.query_row(size, [], |row| row.get::<_, i64>(0))? as u64 > self.size_limit
            && transaction.execute(forget, [&job.id])? > 0
        {}
        transaction.commit()
    }

    pub fn job(&self, id: &str) -> Result<Option<JobState>> {
        let query = "SELECT attempt, ending, status, message, events FROM jobs WHERE id = ?";
        let job = |row: &Row| {
            let ending: Option<String> = row.get(1)?;
            let ending = State::ENDINGS.into_iter().find(|it| Some(it.name()) == ending.as_deref());
            Ok(JobState {
                state: ending.unwrap_or(State::Queued),
                status: row.get(2)?,
                message: row.get(3)?,
                events: parsed(row, 4)?,
                ..JobState::queued(id.into(), row.get(0)?)
            })
        };
        self.connection().query_row(query, [id], job).optional()
    }

    pub fn artifacts(&self, id: &str) -> Result<Option<Vec<u8>>> {
        let query = "SELECT artifacts FROM jobs WHERE id = ? AND ending IS NOT NULL";
        self.connection().query_row(query, [id], |row| row.get(0)).optional()
    }

    pub fn delete(&self, id: &str) -> Result<bool> {
        Ok(self.connection().execute("DELETE FROM jobs WHERE id = ?", [id])? > 0)
    }

    fn connection(&self) -> MutexGuard<'_, Connection> {
        self.connection.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn migrate(connection: &mut Connection, pending: &[&str]) -> Result<()> {
    // A job that was accepted must outlast a power cut too.
    connection.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 8000000;",
    )?;
    let transaction = connection.transaction()?;
    pending.iter().try_for_each(|migration| transaction.execute_batch(migration))?;
    transaction.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
    transaction.commit()
}

fn json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(|error| Error::ToSqlConversionFailure(error.into()))
}

fn parsed<T: DeserializeOwned>(row: &Row, column: usize) -> Result<T> {
    serde_json::from_str(&row.get::<_, String>(column)?)
        .map_err(|error| Error::FromSqlConversionFailure(column, Type::Text, error.into()))
}
