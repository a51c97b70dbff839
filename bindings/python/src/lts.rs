//! What transition systems need beyond a check. An automaton passes as JSON.

use std::path::PathBuf;

use cavil::{Source, internal};
use pyo3::prelude::*;

use crate::checking::{Flags, Theory, with_checker};
use crate::errors;

/// The text of a file, however it was saved.
#[pyfunction]
pub fn read_text(py: Python, path: PathBuf) -> PyResult<String> {
    with_checker(py, &Flags::new(), move |checker| {
        Ok(internal::fetch(&checker, &path)?.source.text().into())
    })
}

#[pyfunction]
pub fn weakest_assumption(
    py: Python,
    model: &Theory,
    components: Vec<String>,
    alphabet: Option<Vec<String>>,
    flags: Flags,
) -> PyResult<String> {
    let target = model.0.conjectures()[0].clone();
    with_checker(py, &flags, move |checker| {
        let components = Vec::from_iter(components.iter().map(String::as_str));
        let alphabet = alphabet.as_ref().map(|all| Vec::from_iter(all.iter().map(String::as_str)));
        Ok(internal::automaton_to_json(&checker.weakest_assumption(
            &target,
            &components,
            alphabet.as_deref(),
        )?))
    })
}

#[pyfunction]
pub fn composition(py: Python, model: &Theory, flags: Flags) -> PyResult<String> {
    let target = model.0.conjectures()[0].clone();
    with_checker(py, &flags, move |checker| {
        Ok(internal::automaton_to_json(&checker.composition(&target)?))
    })
}

/// The validity and the reason of the claim that fares worst.
#[pyfunction]
pub fn validate(
    py: Python,
    model: &Theory,
    witness: String,
    flags: Flags,
) -> PyResult<(&'static str, String)> {
    let (model, witness) = (model.0.clone(), Source::new("<witness>", witness));
    let validations = with_checker(py, &flags, move |checker| checker.validate(&model, &witness))?;
    let worst = validations.into_iter().max_by_key(|it| it.validity);
    worst
        .map(|it| (it.validity.as_str(), it.reason))
        .ok_or_else(|| errors::internal("nothing was validated"))
}

/// As FSP with this name, as `.aut`, and as a picture.
#[pyfunction]
pub fn automaton_forms(json: &str, name: &str) -> PyResult<(String, String, Option<String>)> {
    let automaton = internal::automaton_from_json(json)
        .ok_or_else(|| errors::misuse("this is no automaton"))?;
    Ok((automaton.to_fsp(name), automaton.to_aut(), automaton.to_svg()))
}
