//! Models: shown to Python, listed, remembered and surveyed.

mod distinct;
mod enumeration;
mod isomorphism;
mod memory;
mod searches;
mod survey;
mod tables;
mod transfer;

use std::sync::Arc;

use cavil::{Checker, Conjecture, Diagnostic, Example, Source, internal};
use cavil_formats::cav::Printer;
use cavil_logic::Problem;
use pyo3::prelude::*;

use crate::checking::{Flags, with_checker};
use crate::errors;
pub use enumeration::Models;
pub use memory::{Earlier, Memory};
pub use searches::satisfying;
pub use survey::survey;

#[pyclass(frozen, module = "cavil._native")]
#[derive(Clone)]
pub struct Model {
    conjecture: Conjecture,
    problem: Arc<Problem>,
    model: Arc<cavil_logic::Model>,
}

impl Model {
    pub fn shown(conjecture: &Conjecture, example: &Example) -> Self {
        let (problem, model) = internal::found(example);
        Self {
            conjecture: conjecture.clone(),
            problem: problem.clone().into(),
            model: model.clone().into(),
        }
    }

    /// A stored model of the conjecture or of its negation. The variables tell which it is.
    pub fn restored(
        checker: &Checker,
        conjecture: Conjecture,
        stored: &Source,
    ) -> Result<Self, Diagnostic> {
        let posed = internal::problem(&conjecture).map_err(|it| Diagnostic::error(&it.message))?;
        let read = |it: Problem| internal::restore(checker, &it, stored).map(|model| (it, model));
        let (problem, model) = read(posed.clone()).or_else(|_| read(satisfying(posed)))?;
        Ok(Self { conjecture, problem: problem.into(), model: model.into() })
    }
}

#[pymethods]
impl Model {
    /// JSON: the elements of each type, and the name, type, text and steps of each value.
    fn data(&self, py: Python) -> String {
        py.detach(|| internal::model_data(&self.problem, &self.model))
    }

    /// JSON: the model as a witness has it.
    fn stored(&self, py: Python) -> String {
        py.detach(|| internal::store(&self.problem, &self.model))
    }

    /// JSON: the steps of a term's value.
    fn eval(&self, py: Python, term: String, flags: Flags) -> PyResult<String> {
        let own = self.clone();
        let evaluated = with_checker(py, &flags, move |checker| {
            let value = internal::evaluate(
                &checker,
                &own.conjecture,
                (&own.problem, &own.model),
                &Source::new("<term>", term),
            )?;
            Ok(value.map(|(problem, ty, value)| {
                internal::value_steps(
                    &problem.theory,
                    &Printer::new(&problem, &own.model),
                    &value,
                    &ty,
                )
                .to_string()
            }))
        });
        evaluated?.map_err(|reason| errors::undecided(&reason))
    }
}
