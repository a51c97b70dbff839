//! What ties a witness to its problem: the digests of the texts that the problem is read from.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cavil_formats::{Diagnostic, Loader, Source};
use sha2::{Digest, Sha256};

use super::schema::Identity;
use crate::{Conjecture, Theory};

/// A loader that remembers what it has loaded.
pub(crate) struct Imports {
    loader: Arc<dyn Loader>,
    log: Mutex<Log>,
}

#[derive(Default)]
struct Log {
    imports: Vec<Import>,
    /// The importer and the path of an import that a reader is now looking for elsewhere.
    missed: Option<(Source, String)>,
}

/// A text that was loaded, with the first request for it.
#[derive(Clone)]
pub(crate) struct Import {
    pub importer: Source,
    pub written: String,
    pub source: Source,
}

/// The texts that a conjecture is read from.
#[derive(Clone, Debug)]
pub(crate) struct Inputs {
    main: Source,
    /// The imports, and the conjecture's own text if it was given separately.
    others: Vec<Source>,
}

impl Imports {
    pub fn through(loader: Arc<dyn Loader>) -> Arc<Self> {
        Arc::new(Self { loader, log: Mutex::default() })
    }

    /// The loader that it passes the requests on to.
    pub fn loader(&self) -> Arc<dyn Loader> {
        self.loader.clone()
    }

    /// In the order of loading.
    pub fn all(&self) -> Vec<Import> {
        self.log().imports.clone()
    }

    fn loaded(&self) -> Vec<Source> {
        self.log().imports.iter().map(|import| import.source.clone()).collect()
    }

    fn log(&self) -> MutexGuard<'_, Log> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Loader for Imports {
    fn load(&self, path: &str, from: &Source, size_limit: u64) -> Result<Source, Diagnostic> {
        let loaded = self.loader.load(path, from, size_limit);
        let mut log = self.log();
        let (importer, written) = log.missed.take().unwrap_or_else(|| (from.clone(), path.into()));
        match &loaded {
            Ok(source) => log.imports.push(Import { importer, written, source: source.clone() }),
            Err(_) => log.missed = Some((importer, written)),
        }
        loaded
    }
}

impl Inputs {
    pub fn of(conjecture: &Conjecture) -> Self {
        let (origin, home) = (&conjecture.origin, &conjecture.location().source);
        let mut others = origin.imports.loaded();
        if !others.iter().chain([&origin.source]).any(|it| is_same(it, home)) {
            others.push(home.clone());
        }
        Self { main: origin.source.clone(), others }
    }

    pub(super) fn of_theory(theory: &Theory) -> Self {
        let others = theory.origin.imports.loaded();
        theory
            .conjectures()
            .first()
            .map_or(Self { main: theory.source().clone(), others }, Self::of)
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        is_same(&self.main, &other.main)
            && self.others.len() == other.others.len()
            && std::iter::zip(&self.others, &other.others).all(|(a, b)| is_same(a, b))
    }

    pub fn texts(&self) -> Vec<&str> {
        [&self.main].into_iter().chain(&self.others).map(Source::text).collect()
    }

    /// Of the main text, and then of the others.
    pub fn digests(&self) -> Vec<String> {
        let Identity { sha256, with, .. } = self.identity();
        [vec![sha256], with].concat()
    }

    pub(super) fn identity(&self) -> Identity {
        let with: BTreeSet<String> = self.others.iter().map(digest).collect();
        let file = self.main.name().to_owned();
        Identity { file, sha256: digest(&self.main), with: with.into_iter().collect() }
    }
}

fn is_same(a: &Source, b: &Source) -> bool {
    std::ptr::eq(a.text(), b.text()) || a.text() == b.text()
}

fn digest(source: &Source) -> String {
    Sha256::digest(source.text()).iter().map(|byte| format!("{byte:02x}")).collect()
}
