//! What a program may reach. That depends on whose it is.

use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::{ArtifactType, Diagnostic};

/// How the paths and the actors that a program names are found.
#[derive(Clone, Default)]
pub(crate) enum Access {
    /// The user's own program, which may name anything.
    #[default]
    Own,
    /// Somebody else's: it stays in its folder, and its definitions only select registered actors.
    Guest(Arc<Enclosure>),
    /// The user's own, gone over for the files that it needs elsewhere. Nothing is to run.
    Survey(Arc<Mutex<Vec<Needed>>>),
}

/// A file or folder that a program names, and what it takes that for.
pub type Needed = (PathBuf, ArtifactType);

/// A folder that stands for the whole file system. It has no links, and holds the working directory.
#[derive(Clone, Debug)]
pub struct Enclosure {
    /// Absolute, and without links.
    pub root: PathBuf,
    /// A folder that tools must not see, wherever it is.
    pub private: PathBuf,
}

impl Access {
    /// The path that is `written` in a file of `folder`.
    pub fn resolve(&self, folder: &Path, written: &str) -> Result<PathBuf, Diagnostic> {
        match self {
            Self::Guest(enclosure) => enclosure.resolve(folder, written),
            _ => Ok(folder.join(written)),
        }
    }

    /// Hears that a path is used.
    pub fn note(&self, path: &Path, ty: ArtifactType) {
        if let Self::Survey(needed) = self {
            needed.lock().unwrap_or_else(PoisonError::into_inner).push((path.into(), ty));
        }
    }
}

impl Enclosure {
    /// The path that is `written` in a file of `folder`, unless it leads outside. An absolute one
    /// counts from the root. The result is relative if it is below the working directory.
    pub fn resolve(&self, folder: &Path, written: &str) -> Result<PathBuf, Diagnostic> {
        let here = std::env::current_dir().unwrap_or_default();
        let joined = match Path::new(written).strip_prefix("/") {
            Ok(inner) if !Path::new(written).starts_with(&self.root) => self.root.join(inner),
            _ => here.join(folder).join(written),
        };
        let inner = joined.strip_prefix(&self.root).ok().and_then(normalised);
        let outside = || Diagnostic::error(format!("`{written}` is outside the job's folder"));
        let path = self.root.join(inner.ok_or_else(outside)?);
        Ok(match path.strip_prefix(here) {
            Ok(below) if below == "" => ".".into(),
            Ok(below) => below.into(),
            Err(_) => path,
        })
    }
}

/// A relative path without `.` and `..`, unless it leaves the folder that it starts from.
pub fn normalised(path: &Path) -> Option<PathBuf> {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::Normal(name) => plain.push(name),
            Component::CurDir => {}
            Component::ParentDir if plain.pop() => {}
            _ => return None,
        }
    }
    Some(plain)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_stays_inside_or_is_refused() {
        let here = std::env::current_dir().unwrap();
        let root = here.parent().unwrap().to_owned();
        let enclosure = Enclosure { root: root.clone(), private: root.clone() };
        let resolve = |folder: &str, written| enclosure.resolve(folder.as_ref(), written).ok();
        assert_eq!(resolve("a", "./b/../c"), Some("a/c".into()));
        assert_eq!(resolve("a", ".."), Some(".".into()));
        assert_eq!(resolve("", "../other"), Some(root.join("other")));
        assert_eq!(resolve("a", "/notes/b"), Some(root.join("notes/b")));
        for written in ["../..", "a/../../../b", "/../b", "//../b"] {
            assert_eq!(resolve("", written), None, "{written}");
        }
        assert_eq!(resolve("/elsewhere", "b"), None);
    }
}
