//! The files that a command is given.

use std::io;
use std::path::{Path, PathBuf};

use cavil::{Checker, Diagnostic, Theory, internal};

/// Each file by itself, except that the `.lts` and `.aut` files are together where the first is.
pub fn grouped<'a>(checker: &Checker, files: &'a [PathBuf]) -> Vec<Vec<&'a Path>> {
    let (mut groups, mut model) = (Vec::<Vec<&Path>>::new(), None);
    let is_named_so = |file: &PathBuf| internal::is_part_of_a_model(checker, file);
    for file in files {
        let own = groups.len();
        let is_part = is_named_so(file) || file == "-" && files.iter().any(is_named_so);
        let at = if is_part { *model.get_or_insert(own) } else { own };
        groups.resize(own.max(at + 1), Vec::new());
        groups[at].push(file);
    }
    groups
}

/// The theory in a file, or in files that form one model. `-` is standard input.
pub fn read(checker: &Checker, files: &[impl AsRef<Path>]) -> Result<Theory, Diagnostic> {
    match files {
        [only] if only.as_ref() == "-" => checker.read_stream("<stdin>", io::stdin()),
        [only] => checker.read_file(only),
        _ => {
            let sources =
                files.iter().map(|file| Ok(internal::fetch(checker, file.as_ref())?.source));
            checker.read_together(&sources.collect::<Result<Vec<_>, Diagnostic>>()?)
        }
    }
}
