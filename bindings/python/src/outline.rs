//! The declarations of a notebook's cell.

use cavil::{Source, internal};
use cavil_formats::cav::{self, Part};
use pyo3::prelude::*;

use crate::checking::{Flags, with_checker};

/// The fields of `cavil._cells.Declaration`.
#[derive(IntoPyObject)]
pub struct Declaration {
    keyword: String,
    text: String,
    line: usize,
    column: usize,
    starts_line: bool,
    names: Vec<String>,
    provides: Vec<String>,
    words: Vec<String>,
}

/// The declarations of `text`, which is read with the operators that `earlier` declares.
#[pyfunction]
pub fn outline(py: Python, earlier: String, text: String) -> PyResult<Vec<Declaration>> {
    let [earlier, text] = [earlier, text].map(|it| Source::new("<cell>", it));
    with_checker(py, &Flags::new(), move |checker| {
        let context = cavil_formats::Context::new(internal::limits(&checker)?.1);
        Ok(cav::outline(&earlier, &text, &context)?.into_iter().map(Declaration::from).collect())
    })
}

impl From<Part> for Declaration {
    fn from(Part { keyword, location, text, starts_line, names, provides, words }: Part) -> Self {
        let (line, column) = (location.line(), location.column());
        Self { keyword, text, line, column, starts_line, names, provides, words }
    }
}
