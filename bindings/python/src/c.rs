//! What C programs need beyond a check.

use cavil::Source;
use pyo3::prelude::*;

use crate::checking::{Flags, Theory, with_checker};

/// As JSON, as text, and as files by their names.
type Suite = (String, String, Vec<(String, String)>);

/// `given` has the name and the text of each test.
#[pyfunction]
pub fn generate_tests(
    py: Python,
    program: &Theory,
    criterion: String,
    given: Vec<(String, String)>,
    flags: Flags,
) -> PyResult<Suite> {
    let program = program.0.conjectures()[0].clone();
    let given = Vec::from_iter(given.into_iter().map(|(name, text)| Source::new(name, text)));
    with_checker(py, &flags, move |checker| {
        let suite = checker.generate_tests(&program, &criterion, &given)?;
        Ok((
            suite.to_json(),
            suite.to_string(),
            suite.files().map(|(name, text)| (name.into(), text.into())).collect(),
        ))
    })
}
