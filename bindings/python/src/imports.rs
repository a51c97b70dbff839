//! The texts that a theory imports, which go with it to other processes.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cavil::plugin::{Files, Loader};
use cavil::{Diagnostic, Source};
use indexmap::IndexMap;

/// The importer's name and the path that it writes, then the name and the text that these lead to.
pub type Import = (String, String, String, String);

type Known = IndexMap<(String, String), Source>;

/// A loader that reads only those files that it does not know yet.
#[derive(Clone, Default)]
pub struct Imports(Arc<Mutex<Known>>);

impl Imports {
    pub fn new(imports: Vec<Import>) -> Self {
        let entry = |(from, path, name, text): Import| ((from, path), Source::new(name, text));
        Self(Arc::new(Mutex::new(imports.into_iter().map(entry).collect())))
    }

    pub fn listed(&self) -> Vec<Import> {
        let known = self.known().clone().into_iter();
        known.map(|((from, path), it)| (from, path, it.name().into(), it.text().into())).collect()
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Loader for Imports {
    fn load(&self, path: &str, from: &Source, size_limit: u64) -> Result<Source, Diagnostic> {
        let key = (from.name().to_owned(), path.to_owned());
        let known = self.known().get(&key).cloned();
        let source = known.map_or_else(|| Files.load(path, from, size_limit), Ok)?;
        self.known().insert(key, source.clone());
        Ok(source)
    }
}
