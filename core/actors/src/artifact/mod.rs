//! What actors exchange.

mod merge;
mod types;
mod verdict;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

use crate::{Diagnostic, Name, files};
pub use types::ArtifactType;
pub use verdict::Verdict;

/// A typed text, file or folder, or the lack of one. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Artifact(Arc<Parts>);

#[derive(Clone, Debug)]
struct Parts {
    ty: ArtifactType,
    content: Content,
    data_model: Option<Name>,
}

#[derive(Clone, Debug)]
enum Content {
    Absent,
    Text(String),
    /// Absolute, and at least one. Only a Java program has several.
    Paths(Vec<PathBuf>),
}

/// Artifacts by the names of their ports, in order.
#[derive(Clone, Debug, Default)]
pub struct Artifacts(Vec<(Name, Artifact)>);

impl Artifact {
    /// What stands for an artifact that was not made. For a verdict that is `unknown`.
    pub fn absent(ty: ArtifactType) -> Self {
        if ty.is_a(ArtifactType::VERDICT) {
            return Self::from_text(ty, Verdict::Unknown.as_str());
        }
        Self::new(ty, Content::Absent)
    }

    /// An artifact that is held in memory.
    pub fn from_text(ty: ArtifactType, text: impl Into<String>) -> Self {
        Self::new(ty, Content::Text(text.into()))
    }

    /// A file or folder, which must exist. A `Program` gets the subtype that its name suggests.
    pub fn from_path(ty: ArtifactType, path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        Self::from_paths(ty, &[path.as_ref().to_owned()])
    }

    pub(crate) fn from_paths(ty: ArtifactType, paths: &[PathBuf]) -> Result<Self, Diagnostic> {
        let Some(first) = paths.first() else { return Ok(Self::absent(ty)) };
        let extension = first.extension().unwrap_or_default().to_ascii_lowercase();
        let ty = match extension.to_str() {
            _ if ty != ArtifactType::PROGRAM => ty,
            Some("c" | "i") => ArtifactType::C_PROGRAM,
            Some("java") => ArtifactType::JAVA_PROGRAM,
            _ if first.is_dir() => ArtifactType::JAVA_PROGRAM,
            _ => ArtifactType::THEORY,
        };
        if paths.len() > 1 && ty != ArtifactType::JAVA_PROGRAM {
            return Err(Diagnostic::error(format!("a {ty} is one file, not {}", paths.len())));
        }
        let absolute = |path: &PathBuf| {
            // The last part is kept as it is, since a link's own extension tells the format.
            let found =
                path.canonicalize().and_then(|real| match (path.parent(), path.file_name()) {
                    (Some(up), Some(name)) => {
                        Ok(Path::new(".").join(up).canonicalize()?.join(name))
                    }
                    _ => Ok(real),
                });
            found.map_err(|error| {
                Diagnostic::error(format!("cannot read `{}`: {error}", path.display()))
            })
        };
        Ok(Self::new(ty, Content::Paths(paths.iter().map(absolute).collect::<Result<_, _>>()?)))
    }

    fn new(ty: ArtifactType, content: Content) -> Self {
        Self(Arc::new(Parts { ty, content, data_model: None }))
    }

    /// The same program under a data model, `ILP32` or `LP64`.
    pub fn with_data_model(self, data_model: &str) -> Self {
        Self(Arc::new(Parts {
            data_model: Some(data_model.into()),
            ..Arc::unwrap_or_clone(self.0)
        }))
    }

    /// The type.
    pub fn ty(&self) -> ArtifactType {
        self.0.ty
    }

    /// Whether there is nothing to it.
    pub fn is_absent(&self) -> bool {
        matches!(self.0.content, Content::Absent)
    }

    /// The text, if it is held in memory.
    pub fn text(&self) -> Option<&str> {
        match &self.0.content {
            Content::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The absolute path, if it is a file or a folder.
    pub fn path(&self) -> Option<&Path> {
        self.paths().first().map(|path| &**path)
    }

    pub(crate) fn paths(&self) -> &[PathBuf] {
        match &self.0.content {
            Content::Paths(paths) => paths,
            _ => &[],
        }
    }

    /// The data model, if one was given.
    pub fn data_model(&self) -> Option<&str> {
        self.0.data_model.as_deref()
    }

    /// The class of a verdict. Any other artifact is `Unknown`.
    pub fn verdict(&self) -> Verdict {
        let text = self.text().filter(|_| self.ty().is_a(ArtifactType::VERDICT));
        text.map_or(Verdict::Unknown, Verdict::of)
    }

    /// The bytes of the text or the file. An absent artifact has none.
    pub fn read(&self) -> io::Result<Cow<'_, [u8]>> {
        match self.path() {
            Some(path) => std::fs::read(path).map(Cow::Owned),
            None => Ok(self.text().unwrap_or_default().as_bytes().into()),
        }
    }

    /// Verdicts are the same if both are true, both false, or both neither. Others go by content.
    pub(crate) fn is_same(&self, other: &Self) -> io::Result<bool> {
        if [self, other].iter().any(|it| it.ty().is_a(ArtifactType::VERDICT)) {
            return Ok(self.verdict().truth() == other.verdict().truth());
        }
        match (self.paths(), other.paths()) {
            (own, theirs) if own.len() > 1 || theirs.len() > 1 => Ok(own == theirs),
            ([own], [theirs]) if own.is_dir() && theirs.is_dir() => files::are_same(own, theirs),
            (own, theirs) if own.iter().chain(theirs).any(|path| path.is_dir()) => Ok(false),
            _ => Ok(self.read()? == other.read()?),
        }
    }

    /// The class and the confidence of a classification, which is written `CLASS CONFIDENCE`.
    pub(crate) fn classification(&self) -> Option<(&str, f64)> {
        let (class, confidence) = self.text()?.trim().rsplit_once(' ')?;
        Some((class.trim(), confidence.parse().ok().filter(|it: &f64| it.is_finite())?))
    }
}

impl From<Verdict> for Artifact {
    fn from(verdict: Verdict) -> Self {
        Self::from_text(ArtifactType::VERDICT, verdict.as_str())
    }
}

/// The text, or the path.
impl fmt::Display for Artifact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let paths: Vec<String> = self.paths().iter().map(|path| files::shown(path)).collect();
        f.write_str(self.text().unwrap_or(&paths.join(", ")))
    }
}

impl Artifacts {
    /// The same artifacts with one more, which replaces any at that port.
    pub fn with(mut self, port: &str, artifact: impl Into<Artifact>) -> Self {
        self.set(port.into(), artifact.into());
        self
    }

    /// The artifact at a port.
    pub fn get(&self, port: &str) -> Option<&Artifact> {
        self.iter().find(|(name, _)| *name == port).map(|(_, artifact)| artifact)
    }

    /// Each port with its artifact.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Artifact)> {
        self.0.iter().map(|(port, artifact)| (&**port, artifact))
    }

    pub(crate) fn set(&mut self, port: Name, artifact: Artifact) {
        match self.0.iter_mut().find(|(name, _)| *name == port) {
            Some(entry) => entry.1 = artifact,
            None => self.0.push((port, artifact)),
        }
    }

    /// These artifacts and those of `newer`, which prevail.
    pub(crate) fn updated(mut self, newer: &Self) -> Self {
        newer.0.iter().for_each(|(port, artifact)| self.set(port.clone(), artifact.clone()));
        self
    }

    /// Those at some of the ports.
    pub(crate) fn only<'a>(&self, ports: impl IntoIterator<Item = &'a Name>) -> Self {
        Self(ports.into_iter().filter_map(|it| Some((it.clone(), self.get(it)?.clone()))).collect())
    }
}

/// Panics if there is no such port. An actor is always given all the inputs of its signature.
impl std::ops::Index<&str> for Artifacts {
    type Output = Artifact;

    fn index(&self, port: &str) -> &Artifact {
        self.get(port).unwrap_or_else(|| panic!("there is no port `{port}`"))
    }
}

/// As CoVeriTeam prints a result: `{'verdict': 'true', 'witness': ''}`.
impl fmt::Display for Artifacts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entries = self.iter().map(|(port, artifact)| format!("'{port}': '{artifact}'"));
        write!(f, "{{{}}}", entries.collect::<Vec<_>>().join(", "))
    }
}
