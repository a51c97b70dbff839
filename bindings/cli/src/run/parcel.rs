//! The files that a program needs on a service. They keep their absolute paths, since the job's
//! folder stands for the whole file system.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cavil::actors::ArtifactType;
use cavil::internal::hosting::{self, Needed};
use cavil::internal::remote::import_of;
use cavil::plugin::{Files, Loader};
use cavil::{Checker, Diagnostic, Source};
use cavil_service::Content;

/// Contents by their paths in the job's folder.
pub type Parcel = BTreeMap<String, Content>;

/// A loader that keeps what it loads.
#[derive(Clone, Default)]
struct Collector(Arc<Mutex<Collected>>);

#[derive(Default)]
struct Collected {
    files: Parcel,
    /// The file here that each of those is.
    originals: BTreeMap<String, PathBuf>,
    /// A path that two different files need.
    clash: Option<String>,
    /// The imports that were not found since the last that was, each with where it was looked for.
    missed: Vec<(String, PathBuf)>,
}

/// What is needed, with the files in its folders and what its theories import.
pub fn gather(checker: &Checker, needed: &[Needed]) -> Result<Parcel, Diagnostic> {
    let collector = Collector::default();
    let reader = checker.clone().with_loader(collector.clone());
    for (path, ty) in needed {
        let unreadable =
            |error| Diagnostic::error(format!("cannot read `{}`: {error}", path.display()));
        let files = match path.is_dir() {
            true => {
                hosting::regular(path).map_err(unreadable)?.iter().map(|it| path.join(it)).collect()
            }
            false => vec![path.clone()],
        };
        if path.is_file() && ty.is_a(ArtifactType::PROGRAM) {
            // A fault in it is for the actor that gets it to report.
            let _ = reader.read_file(path);
        }
        for file in files {
            let content = std::fs::read(&file).map_err(unreadable)?.into();
            collector.collected().add(name(&file), &file, content);
        }
    }
    let Collected { files, clash, .. } = std::mem::take(&mut *collector.collected());
    let Some(path) = clash else { return Ok(files) };
    Err(Diagnostic::error("the program's files cannot be sent to a server")
        .with_help(format!("through a link or a library, `/{path}` leads to two different files")))
}

/// A path from the root. As on the service, `..` undoes the name before it, even that of a link.
pub fn name(path: &Path) -> String {
    let (here, mut names) = (std::env::current_dir().unwrap_or_default().join(path), Vec::new());
    for component in here.components() {
        match component {
            Component::Normal(name) => names.push(name.to_string_lossy()),
            Component::ParentDir => _ = names.pop(),
            _ => {}
        }
    }
    names.join("/")
}

impl Collected {
    fn add(&mut self, name: String, file: &Path, content: Content) {
        let file = file.canonicalize().unwrap_or_else(|_| file.into());
        if *self.originals.entry(name.clone()).or_insert_with(|| file.clone()) != file {
            self.clash = Some(name.clone());
        }
        self.files.insert(name, content);
    }

    /// A `.cav` file is read once, by however many paths it is imported.
    fn add_import(&mut self, name: String, source: &Source) {
        let file = Path::new(source.name()).canonicalize().unwrap_or_default();
        let is_cav = source.extension().is_some_and(|it| it.eq_ignore_ascii_case("cav"));
        let first = self.originals.iter().find(|it| is_cav && *it.1 == file).map(|it| it.0);
        let text = first.map_or(source.text().into(), |first| import_of(first));
        if self.originals.get(&name) != Some(&file) {
            self.add(name, &file, Content::Text(text));
        }
    }
}

impl Collector {
    fn collected(&self) -> MutexGuard<'_, Collected> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Loader for Collector {
    fn load(&self, written: &str, from: &Source, size_limit: u64) -> Result<Source, Diagnostic> {
        let path = from.folder().unwrap_or(Path::new("")).join(written);
        let (loaded, mut collected) = (Files.load(written, from, size_limit), self.collected());
        let source =
            loaded.inspect_err(|_| collected.missed.push((written.into(), path.clone())))?;
        // The service has no TPTP library, so a file from ours goes where it is first looked for.
        let mut missed = std::mem::take(&mut collected.missed).into_iter();
        let first = missed.find(|(earlier, _)| Path::new(written).ends_with(earlier));
        let path = first.map_or(path, |(_, first)| first);
        collected.add_import(name(&path), &source);
        Ok(source.with_folder(path.parent().unwrap_or(&path)))
    }
}
