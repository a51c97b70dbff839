//! What a reader of problems is, and what it may use.

use std::path::Path;
use std::sync::Arc;

use cavil_sat::Budget;

use crate::{Diagnostic, Document, Location, Source};

/// A language in which problems are written.
pub trait Format: Send + Sync {
    /// The name that `--input-format` takes.
    fn name(&self) -> &'static str;

    /// The usual file extensions, without the dot.
    fn extensions(&self) -> &'static [&'static str];

    /// Whether `text` looks like this format. It need not be valid.
    fn recognises(&self, text: &str) -> bool;

    /// Reads the whole text. Valid input that is not supported gives goals that say so.
    fn read(&self, source: &Source, context: &Context) -> Result<Document, Diagnostic>;
}

/// Finds the texts that an input imports.
pub trait Loader: Send + Sync {
    /// The text that `path` names when it is written in `from`. Readers tell texts apart by name.
    fn load(&self, path: &str, from: &Source, size_limit: u64) -> Result<Source, Diagnostic>;
}

/// Loads imports from the file system: beside the importing file, or in the working directory if
/// the importer is no file.
#[derive(Clone, Copy, Debug, Default)]
pub struct Files;

/// The limits and the means of a reader.
#[derive(Clone)]
#[non_exhaustive]
pub struct Context {
    /// Polled while reading. A [`cavil_sat::Stop`] converts to a [`Diagnostic`].
    pub budget: Budget,
    /// How deeply the input may nest.
    pub nesting_limit: usize,
    /// The most bytes in one input.
    pub size_limit: u64,
    /// The only way to other texts.
    pub loader: Arc<dyn Loader>,
    /// Whether axioms may be left out later. None is then turned into a definition, and
    /// [`crate::Goal::fixed_axioms`] is filled in.
    #[doc(hidden)]
    pub keeps_axioms: bool,
}

impl Loader for Files {
    fn load(&self, path: &str, from: &Source, size_limit: u64) -> Result<Source, Diagnostic> {
        let path = from.folder().unwrap_or(Path::new("")).join(path);
        // Two routes to one file must give one name.
        let here = std::env::current_dir().unwrap_or_default();
        let real = path.canonicalize().unwrap_or(path);
        Source::from_file(real.strip_prefix(here).unwrap_or(&real), size_limit)
    }
}

impl Context {
    /// The default limit on nesting.
    #[doc(hidden)]
    pub const NESTING_LIMIT: usize = 100_000;

    /// The default limits, with imports from the file system.
    pub fn new(budget: Budget) -> Self {
        Self {
            budget,
            nesting_limit: Self::NESTING_LIMIT,
            size_limit: Source::SIZE_LIMIT,
            loader: Arc::new(Files),
            keeps_axioms: false,
        }
    }

    /// Loads the text that is imported as `path` at `location`.
    pub fn import(&self, path: &str, location: &Location) -> Result<Source, Diagnostic> {
        let loaded = self.loader.load(path, &location.source, self.size_limit);
        loaded.map_err(|error| error.at(location.clone()))
    }

    /// The error for input that passes the nesting limit at `location`.
    pub fn too_deep(&self, location: Location) -> Diagnostic {
        let limit = self.nesting_limit;
        Diagnostic::error(format!("the input nests deeper than the limit of {limit}"))
            .at(location)
            .with_help("raise the limit with `--max-nesting`")
    }
}

impl Default for Context {
    fn default() -> Self {
        Self::new(Budget::unlimited())
    }
}
