//! `cavil check --witness`.

use std::io::ErrorKind;
use std::path::Path;

use cavil::{Checker, Diagnostic, Outcome, Report, Witness};

use super::Arguments;
use crate::{console, inputs};

/// Refuses before the search what could not be written after it, or should not be.
pub fn check_usage(
    Arguments { files, formulas, witness, flags, .. }: &Arguments,
) -> Result<(), Diagnostic> {
    let Some(path) = witness else { return Ok(()) };
    if inputs::grouped(&Checker::new(flags.0.clone()), files).len() > 1 || formulas.len() > 1 {
        return Err(Diagnostic::error("a witness is about one problem")
            .with_help("with `--witness`, give at most one file and one `-e`"));
    }
    let real = |path: &Path| path.canonicalize().ok();
    if real(path).is_some() && files.iter().any(|file| real(file) == real(path)) {
        return Err(unwritable(path, "it is the problem itself"));
    }
    match path.parent().filter(|folder| *folder != "" && !folder.is_dir()) {
        Some(_) => Err(unwritable(path, "there is no such folder")),
        None if path.is_dir() => Err(unwritable(path, "it is a folder")),
        None => Ok(()),
    }
}

/// Input that was refused has no reports, and leaves the file as it is.
pub fn write(arguments: &Arguments, reports: &[Report]) -> Result<(), Diagnostic> {
    let Some(path) = arguments.witness.as_ref().filter(|_| !reports.is_empty()) else {
        return Ok(());
    };
    let is_refuted = reports.iter().any(|it| it.outcome == Outcome::Counterexample);
    match Witness::new(reports).write(path) {
        Err(error) if error.kind() == ErrorKind::Unsupported && !is_refuted => {
            console::note(&format!(
                "there is no counterexample, so `{}` is not written",
                path.display()
            ));
            Ok(())
        }
        written => written.map_err(|error| unwritable(path, &error.to_string())),
    }
}

fn unwritable(path: &Path, cause: &str) -> Diagnostic {
    Diagnostic::error(format!("cannot write the witness `{}`: {cause}", path.display()))
}
