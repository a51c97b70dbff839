//! The guidance table, and its file.

use std::io;
use std::path::Path;

use cavil_coverage::Table;
use serde::{Deserialize, Serialize};

use crate::draft::Draft;
use crate::{Diagnostic, Source, json};

const FORMAT: u64 = 1;
const WHAT: &str = "a guidance table";

/// What has replaced each axiom, and how often that has failed. It can be kept from run to run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Guidance(pub(crate) Table);

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    format: u64,
    axioms: T,
}

#[derive(Deserialize)]
struct Header {
    format: u64,
}

impl Guidance {
    /// Reads what [`Guidance::to_json`] gave.
    pub fn from_json(source: &Source) -> Result<Self, Diagnostic> {
        let Header { format } = json::parse(source, WHAT)?;
        if format != FORMAT {
            let message = format!("`{}` is {WHAT} of format {format}", source.name());
            return Err(Diagnostic::error(message)
                .with_help(format!("this version of Cavil reads format {FORMAT}")));
        }
        json::parse(source, WHAT).map(|stored: Stored<Table>| Self(stored.axioms))
    }

    /// Reads a file. If there is none yet, the table is empty.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        match path.as_ref().try_exists() {
            Ok(false) => Ok(Self::default()),
            _ => Self::from_json(&Source::from_file(path.as_ref(), Source::SIZE_LIMIT)?),
        }
    }

    /// The text of the file.
    pub fn to_json(&self) -> String {
        let stored = Stored { format: FORMAT, axioms: &self.0 };
        serde_json::to_string_pretty(&stored).unwrap_or_default() + "\n"
    }

    /// Writes the file. Whatever happens, `path` has either its old content or all of the new.
    pub fn write(&self, path: impl AsRef<Path>) -> io::Result<()> {
        Draft::write(path.as_ref(), &self.to_json())?.commit()
    }
}
