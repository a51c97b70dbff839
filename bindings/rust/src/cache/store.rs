//! The SQLite file of a cache. Many short processes use it at once, so it is cheap to open and to
//! write, and nothing is done to close it.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension, Result, TransactionBehavior};
use sha2::{Digest, Sha256};

use super::key::Key;

/// Step N takes a file from version N to N + 1. A released step never changes.
const MIGRATIONS: [&str; 1] = ["
    CREATE TABLE answers (
        key BLOB NOT NULL UNIQUE,
        lineage BLOB,
        used INTEGER NOT NULL,
        checksum BLOB NOT NULL,
        record TEXT NOT NULL
    );
    CREATE INDEX answers_by_use ON answers (used);
    CREATE INDEX answers_by_lineage ON answers (lineage, used) WHERE lineage IS NOT NULL;
"];
pub(super) const VERSION: i64 = MIGRATIONS.len() as i64;
/// `Cavl`, which tells this file from other SQLite files.
const APPLICATION: i64 = 0x4361_766c;
const PATIENCE: Duration = Duration::from_secs(2);
/// A process that finds nobody else at the file reads the whole log, so that is kept short.
const LONGEST_LOG: u64 = 1 << 20;
const NOW: &str = "(SELECT coalesce(max(used), 0) + 1 FROM answers)";

pub(super) struct Store {
    connection: Connection,
    log: PathBuf,
}

pub(super) enum Opened {
    Store(Store),
    /// Its version.
    Later(i64),
    Foreign,
}

impl Store {
    pub fn open(path: &Path) -> Result<Opened> {
        let start = Instant::now();
        loop {
            // SQLite does not wait where two processes turn a new file to WAL mode together.
            match Self::try_to_open(path) {
                Err(error) if is_busy(&error) && start.elapsed() < PATIENCE => {
                    std::thread::sleep(Duration::from_millis(2));
                }
                opened => return opened,
            }
        }
    }

    fn try_to_open(path: &Path) -> Result<Opened> {
        let flags = OpenFlags::default() - OpenFlags::SQLITE_OPEN_URI;
        let mut connection = Connection::open_with_flags(path, flags)?;
        connection.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        connection.busy_timeout(PATIENCE)?;
        connection.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 0")?;
        let mut version = version_of(&connection)?;
        if version == Some(0) {
            connection.execute_batch("PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL")?;
        }
        if version.is_some_and(|it| it < VERSION) {
            version = migrate(&mut connection)?;
        }
        let mut log = path.as_os_str().to_owned();
        log.push("-wal");
        Ok(match version {
            Some(VERSION) => Opened::Store(Self { connection, log: log.into() }),
            Some(later) => Opened::Later(later),
            None => Opened::Foreign,
        })
    }

    /// The text under this key. SQLite does not notice all damage, so the checksum must hold.
    pub fn find(&self, key: &Key) -> Result<Option<Vec<u8>>> {
        let query = "SELECT CAST(record AS BLOB), checksum FROM answers WHERE key = ?";
        let row = self.connection.query_row(query, [key], |row| Ok((row.get(0)?, row.get(1)?)));
        let row: Option<(Vec<u8>, Vec<u8>)> = row.optional()?;
        Ok(row.filter(|(text, sum)| *sum == checksum(key, text)).map(|(text, _)| text))
    }

    /// The texts of this lineage, the latest first.
    pub fn relatives(&self, lineage: &Key, most: u32) -> Result<Vec<Vec<u8>>> {
        let query =
            "SELECT CAST(record AS BLOB) FROM answers WHERE lineage = ? ORDER BY used DESC LIMIT ?";
        self.connection.prepare(query)?.query_map((lineage, most), |row| row.get(0))?.collect()
    }

    pub fn keep(&mut self, key: &Key, lineage: Option<&Key>, text: &str, limit: u64) -> Result<()> {
        let change = format!("INSERT OR REPLACE INTO answers VALUES (?, ?, {NOW}, ?, ?)");
        self.write(&change, (key, lineage, checksum(key, text.as_bytes()), text), limit)
    }

    pub fn touch(&mut self, key: &Key, lineage: Option<&Key>, limit: u64) -> Result<()> {
        let change = format!("UPDATE answers SET used = {NOW}, lineage = ? WHERE key = ?");
        self.write(&change, (lineage, key), limit)
    }

    fn write(&mut self, change: &str, values: impl rusqlite::Params, limit: u64) -> Result<()> {
        let transaction =
            self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        transaction.execute(change, values)?;
        evict(&transaction, limit)?;
        transaction.commit()?;
        // SQLite's own checkpoints leave the log to the next writer, and a new process forgets that.
        if self.log.metadata().is_ok_and(|log| log.len() > LONGEST_LOG) {
            self.connection.busy_timeout(PATIENCE / 40)?;
            let emptied = self.connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)");
            self.connection.busy_timeout(PATIENCE).and(emptied)?;
        }
        Ok(())
    }
}

/// 0 for an empty file, and `None` for one that is no cache.
fn version_of(connection: &Connection) -> Result<Option<i64>> {
    let query = "SELECT application_id, user_version, EXISTS (SELECT 1 FROM sqlite_schema)
        FROM pragma_application_id, pragma_user_version";
    connection.query_row(query, [], |row| {
        Ok(match (row.get(0)?, row.get(1)?, row.get(2)?) {
            (APPLICATION, version @ 1.., _) | (0, version @ 0, false) => Some(version),
            _ => None,
        })
    })
}

/// Gives the version that the file then has. Another process may have come first.
fn migrate(connection: &mut Connection) -> Result<Option<i64>> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let version = version_of(&transaction)?;
    let Some(old) = version.filter(|&it| it < VERSION) else { return Ok(version) };
    MIGRATIONS[old as usize..].iter().try_for_each(|step| transaction.execute_batch(step))?;
    transaction.pragma_update(None, "application_id", APPLICATION)?;
    transaction.pragma_update(None, "user_version", VERSION)?;
    transaction.commit().map(|()| Some(VERSION))
}

/// Drops the answers that were used least recently, until the file is within the limit.
fn evict(connection: &Connection, limit: u64) -> Result<()> {
    /// Few records are larger, so that few more are dropped than need be.
    const LARGE_RECORD: i64 = 16 << 10;
    let number = |name| connection.pragma_query_value(None, name, |row| row.get::<_, i64>(0));
    let oldest =
        "DELETE FROM answers WHERE rowid IN (SELECT rowid FROM answers ORDER BY used LIMIT ?)";
    loop {
        let size = (number("page_count")? - number("freelist_count")?) * number("page_size")?;
        let excess = size - i64::try_from(limit).unwrap_or(i64::MAX);
        if excess <= 0 || connection.execute(oldest, [1 + excess / LARGE_RECORD])? == 0 {
            return Ok(());
        }
    }
}

fn checksum(key: &Key, text: &[u8]) -> Vec<u8> {
    Sha256::new().chain_update(key).chain_update(text).finalize().to_vec()
}

fn is_busy(error: &rusqlite::Error) -> bool {
    error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)
}
