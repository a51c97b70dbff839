//! HTML for notebooks. Where there is none, the notebook shows the text.

use cavil::internal;
use pyo3::prelude::*;

#[pyfunction]
pub fn result_html(py: Python, result: &str, models: Vec<String>) -> Option<String> {
    py.detach(|| internal::stored_result_html(result, &models))
}

#[pyfunction]
pub fn model_html(py: Python, data: &str) -> Option<String> {
    py.detach(|| internal::model_html(data))
}

#[pyfunction]
pub fn value_html(steps: &str) -> Option<String> {
    internal::value_html(steps)
}

#[pyfunction]
pub fn instance_html(atoms: Vec<String>, relations: Vec<internal::Relation>) -> String {
    internal::instance_html(&atoms, &relations)
}
