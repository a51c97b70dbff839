//! Axiom coverage.

use std::path::PathBuf;

use cavil::coverage::{Guidance, Settings};
use cavil::{Checker, Diagnostic, OptionError};
use pyo3::prelude::*;

use crate::checking::{Flags, Theory, options, rendered};
use crate::{errors, waiting};

#[pyclass(frozen, module = "cavil._native")]
pub struct Coverage(cavil::coverage::Coverage);

#[pymethods]
impl Coverage {
    /// `flags` are those of `cavil coverage`. `tick` is called now and then, and may raise.
    #[new]
    fn new(
        py: Python,
        theories: Vec<PyRef<Theory>>,
        flags: Flags,
        table: Option<PathBuf>,
        tick: Py<PyAny>,
    ) -> PyResult<Self> {
        let (mut settings, mut others) = (Settings::default(), Flags::new());
        for (name, value) in flags {
            match settings.set(&name, &value) {
                Ok(()) => {}
                Err(OptionError::Unknown(_)) => others.push((name, value)),
                Err(error) => return Err(errors::misuse(format!("option `{name}`: {error}"))),
            }
        }
        let theories = Vec::from_iter(theories.iter().map(|theory| theory.0.clone()));
        let checker = Checker::new(options(&others)?);
        let interrupter = checker.interrupter();
        let work = move || {
            let mut guidance = table.as_ref().map_or(Ok(Guidance::default()), Guidance::open)?;
            let save = |guidance: &Guidance| {
                table.iter().try_for_each(|path| {
                    let refusal = |error| format!("cannot write `{}`: {error}", path.display());
                    guidance.write(path).map_err(|error| Diagnostic::error(refusal(error)))
                })
            };
            // Saving first refuses a bad path before the search, rather than after it.
            save(&guidance)?;
            let coverage = checker.coverage(&theories, &settings, &mut guidance)?;
            save(&guidance).map(|()| coverage)
        };
        let mut results = waiting::start(1, move |sender| drop(sender.send(work())))?;
        let tick = |py: Python| tick.call0(py).map(drop);
        let coverage = waiting::receive(py, &mut results, || interrupter.interrupt(), tick)?;
        coverage.map(Self).map_err(errors::input)
    }

    #[getter]
    fn warnings(&self) -> Vec<String> {
        rendered(self.0.warnings())
    }

    /// As JSON, as text and as HTML.
    fn forms(&self, py: Python) -> (String, String, String) {
        py.detach(|| (self.0.to_json(), self.0.to_string(), self.0.to_html()))
    }

    fn tests(&self, py: Python) -> PyResult<Vec<(String, String)>> {
        py.detach(|| self.0.tests()).map_err(errors::input)
    }
}
