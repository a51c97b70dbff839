//! Names the engine by a digest of its sources, since stored answers must not outlive a change to
//! it, and the version number changes only with a release.
//!
//! Unlike the identity of an executable, this is the same for the command and the Python package,
//! and on every machine. A change to any of these sources rebuilds this crate anyway.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{fs, io};

fn main() -> io::Result<()> {
    let root = Path::new("../..");
    let mut inputs = vec![PathBuf::from("src"), root.join("Cargo.lock")];
    // A published crate stands alone, and its version number then names the rest.
    for group in ["core", "encodings"].map(|it| root.join(it)).iter().filter(|it| it.is_dir()) {
        inputs.extend(entries(group)?.iter().map(|member| member.join("src")));
    }
    let mut hasher = DefaultHasher::new();
    for input in inputs.iter().filter(|it| it.exists()) {
        println!("cargo::rerun-if-changed={}", input.display());
        digest(input, &mut hasher)?;
    }
    println!("cargo::rustc-env=CAVIL_SOURCES={:016x}", hasher.finish());
    Ok(())
}

fn digest(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_dir() {
        return entries(path)?.iter().try_for_each(|entry| digest(entry, hasher));
    }
    (path, fs::read(path)?).hash(hasher);
    Ok(())
}

/// In order, and without those that editors hide.
fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if !entry.file_name().to_string_lossy().starts_with('.') {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}
