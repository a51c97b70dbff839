//! The layout of the data folder, and of a job's folder inside it.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use cavil::Diagnostic;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

/// The data folder, by its real path.
#[derive(Clone, Serialize, Deserialize)]
pub struct Data(pub PathBuf);

/// Keeps other services out of a data folder, and removes a temporary one in the end.
pub struct Claim {
    _lock: File,
    _temporary: Option<TempDir>,
}

/// The folder in which one job runs.
pub struct JobFolder(pub PathBuf);

impl Data {
    /// Takes a folder for this service alone, and clears away what unfinished jobs left there.
    pub fn claim(folder: Option<&Path>) -> Result<(Self, Claim), Diagnostic> {
        let unusable = |error: io::Error| {
            let name = folder.map_or_else(std::env::temp_dir, Path::to_owned);
            Diagnostic::error(format!("cannot keep data in `{}`: {error}", name.display()))
                .with_help("choose another folder with `--data`")
        };
        let (folder, temporary) = match folder {
            Some(folder) => (folder.to_owned(), None),
            None => {
                let temporary = TempDir::with_prefix("cavil-").map_err(unusable)?;
                (temporary.path().join("data"), Some(temporary))
            }
        };
        let data = create_private(&folder).and_then(|()| folder.canonicalize()).map(Self);
        let data = data.map_err(unusable)?;
        let lock = File::create(data.0.join("lock")).map_err(unusable)?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => unusable(io::Error::other("another service is using it")),
            TryLockError::Error(error) => unusable(error),
        })?;
        let _ = fs::remove_dir_all(data.running());
        fs::create_dir_all(data.running()).map_err(unusable)?;
        Ok((data, Claim { _lock: lock, _temporary: temporary }))
    }

    pub fn store(&self) -> PathBuf {
        self.0.join("jobs.sqlite")
    }

    pub fn cache(&self) -> PathBuf {
        self.0.join("cache")
    }

    pub fn archives(&self) -> PathBuf {
        self.0.join("archives")
    }

    pub fn job(&self, id: &str) -> JobFolder {
        JobFolder(self.running().join(id))
    }

    fn running(&self) -> PathBuf {
        self.0.join("cavil-running-jobs")
    }
}

impl JobFolder {
    pub fn order(&self) -> PathBuf {
        self.0.join("order.json")
    }

    /// The uploads, and all that the job may read.
    pub fn files(&self) -> PathBuf {
        self.0.join("files")
    }

    pub fn output(&self) -> PathBuf {
        self.0.join("output")
    }

    /// Where the one run of a program keeps what it makes.
    pub fn run(&self) -> PathBuf {
        self.output().join("run-1")
    }

    /// A text with paths as the client knows them: uploads from the root, and what a run makes as
    /// if the artifacts were unpacked in `cvt-output`.
    pub fn disguise(&self, text: &str) -> String {
        let id = self.0.file_name().unwrap_or_default().display();
        text.replace(&*self.run().to_string_lossy(), &format!("cvt-output/{id}"))
            .replace(&*self.files().to_string_lossy(), "")
    }
}

/// Jobs are their owners' business, so other users of the machine are kept out.
fn create_private(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}
