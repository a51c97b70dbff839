//! Files that have either their old content or all of the new, whatever happens.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// The new content of a file, written beside it. It is removed unless it is committed.
#[must_use]
pub struct Draft(Option<(NamedTempFile, PathBuf)>);

impl Draft {
    /// Writes what is to be at `path`. A pipe or a device is written to at once.
    pub fn write(path: &Path, content: &dyn Display) -> io::Result<Self> {
        let fill = |file: &File| {
            let mut file = BufWriter::new(file);
            write!(file, "{content}").and_then(|()| file.flush())
        };
        let earlier = path.metadata().ok();
        if earlier.as_ref().is_some_and(|it| !it.is_file()) {
            return fill(&File::create(path)?).map(|()| Self(None));
        }
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let open = |path: &Path| File::create_new(path);
        let file = tempfile::Builder::new().make_in(path.parent().unwrap_or(&path), open)?;
        if let Some(earlier) = earlier {
            file.as_file().set_permissions(earlier.permissions())?;
        }
        fill(file.as_file())?;
        file.as_file().sync_all()?;
        Ok(Self(Some((file, path))))
    }

    /// Puts it in the file's place.
    pub fn commit(self) -> io::Result<()> {
        self.0.map_or(Ok(()), |(file, path)| file.persist(path).map(drop).map_err(|it| it.error))
    }
}
