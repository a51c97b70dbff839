//! Reading files, and walking and comparing folders.

use std::fs::FileType;
use std::io;
use std::path::{Path, PathBuf};

use crate::{Diagnostic, Source};

/// Reads a text under a limit that no flag raises.
pub(crate) fn read(path: &Path, size_limit: u64) -> Result<Source, Diagnostic> {
    Source::from_file(path, size_limit).map_err(|error| match error.help() {
        Some(help) if help.contains("--max-input") => Diagnostic::error(error.message()),
        _ => error,
    })
}

/// All that is below `folder` except folders, in order and relative to it. Links are not followed.
pub(crate) fn below(folder: &Path) -> io::Result<Vec<(PathBuf, FileType)>> {
    let (mut found, mut pending) = (Vec::new(), vec![PathBuf::new()]);
    while let Some(inner) = pending.pop() {
        for entry in folder.join(&inner).read_dir()? {
            let entry = entry?;
            match (inner.join(entry.file_name()), entry.file_type()?) {
                (path, kind) if kind.is_dir() => pending.push(path),
                other => found.push(other),
            }
        }
    }
    found.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(found)
}

/// The regular files below a folder, in order and relative to it. Links are not followed.
pub fn regular(folder: &Path) -> io::Result<Vec<PathBuf>> {
    Ok(below(folder)?.into_iter().filter(|it| it.1.is_file()).map(|it| it.0).collect())
}

/// Whether two folders have the same files, with the same contents.
pub(crate) fn are_same(one: &Path, other: &Path) -> io::Result<bool> {
    let names = regular(one)?;
    if names != regular(other)? {
        return Ok(false);
    }
    for name in names {
        if std::fs::read(one.join(&name))? != std::fs::read(other.join(&name))? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// `name` with only such characters as are safe in the name of a file.
pub(crate) fn safe_name(name: &str) -> String {
    let is_safe = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
    let safe = name.chars().take(60).map(|c| if is_safe(c) { c } else { '_' });
    safe.collect::<String>().trim_start_matches(['.', '-']).to_owned()
}

/// A path as it is shown: from the working directory, if it is below that.
pub fn shown(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let inner = path.strip_prefix(here).ok().filter(|inner| !inner.as_os_str().is_empty());
    inner.unwrap_or(path).display().to_string()
}
