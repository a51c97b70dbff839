//! An input and its imports, laid out as the files of a job.
//!
//! Each import is put where the server looks for it first, whether it was found here beside its
//! importer, through a link or in a library. So the server is told of no folder but those that the
//! texts themselves name.

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashMap;

use crate::Diagnostic;
use crate::theory::Origin;
use crate::witness::Import;

/// Stands for each folder around the input, as far out as an import reaches with `..`.
const NAMELESS: &str = "_/";
const DEEPEST: usize = 64;

pub(crate) struct Upload {
    /// The path of the input itself.
    pub name: String,
    /// The texts of the imports, by their paths.
    pub files: BTreeMap<String, String>,
}

impl Upload {
    pub fn of(origin: &Origin) -> Result<Self, Diagnostic> {
        let (imports, name) = (origin.imports.all(), origin.source.name());
        let file = Path::new(name).file_name().and_then(|it| it.to_str()).unwrap_or("input");
        let at = |depth| Self::laid_out(origin, NAMELESS.repeat(depth) + file, &imports);
        (0..DEEPEST).find_map(at).ok_or_else(|| {
            Diagnostic::error(format!("the imports of `{name}` cannot be sent to a server"))
                .with_help("through a link or a library, one path leads to two different files")
        })
    }

    /// `None` if a path leaves the job's folder, or two texts need the same one.
    fn laid_out(origin: &Origin, name: String, imports: &[Import]) -> Option<Self> {
        let mut paths = FxHashMap::from_iter([(origin.source.name(), name.clone())]);
        let mut owners = FxHashMap::from_iter([(name.clone(), origin.source.text())]);
        let mut files = BTreeMap::new();
        for Import { importer, written, source } in imports {
            let path = joined(paths.get(importer.name())?, written)?;
            if *owners.entry(path.clone()).or_insert(source.text()) != source.text() {
                return None;
            }
            // A `.cav` file is read once, by however many paths it is imported.
            let first = paths.get(source.name()).filter(|_| origin.is_cav());
            let text = first.map_or(source.text().into(), |first| import_of(first));
            files.entry(path.clone()).or_insert(text);
            if first.is_none() {
                paths.insert(source.name(), path);
            }
        }
        Some(Self { name, files })
    }
}

/// The `.cav` text that stands for the file at this path in the job's folder.
pub fn import_of(path: &str) -> String {
    format!("import \"/{}\"\n", path.replace('\\', "\\\\").replace('"', "\\\""))
}

/// The path in the job's folder of what `importer` calls `written`.
fn joined(importer: &str, written: &str) -> Option<String> {
    let mut parts: Vec<&str> = importer.split('/').collect();
    parts.truncate(if written.starts_with('/') { 0 } else { parts.len() - 1 });
    for part in written.split('/') {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            part => parts.push(part),
        }
    }
    Some(parts.join("/"))
}
