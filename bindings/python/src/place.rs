//! The options that say where answers come from: a cache, or a server.

use std::path::PathBuf;

use cavil::{Checker, Diagnostic, internal};
use pyo3::prelude::*;

use crate::errors;

#[derive(Clone, FromPyObject)]
pub struct Place {
    cache: Option<PathBuf>,
    cache_size: Option<String>,
    remote: Option<String>,
}

impl Place {
    /// This opens the cache, so the GIL should not be held.
    pub fn apply(&self, mut checker: Checker) -> Result<Checker, Diagnostic> {
        if let Some(text) = &self.cache_size {
            let refused = |error| Diagnostic::error(format!("option `cache_size`: {error}"));
            checker = checker.with_cache_size(internal::parse::size(text).map_err(refused)?);
        }
        match (&self.cache, &self.remote) {
            (Some(_), Some(_)) => Err(Diagnostic::error("give `cache` or `remote`, not both")
                .with_help("a server has a cache of its own")),
            (Some(folder), None) => checker.with_cache(folder),
            (None, Some(url)) => checker.with_remote(url),
            (None, None) => Ok(checker),
        }
    }
}

/// Raises what a check in this place would, before it searches.
#[pyfunction]
pub fn try_place(py: Python, place: Place) -> PyResult<()> {
    py.detach(|| place.apply(Checker::default()).map(drop)).map_err(errors::input)
}
