//! Compositions and their conditions.

use cavil::actors::{self as core, Artifacts, Failure, Signature, Step, Verdict};
use cavil::{Checker, Diagnostic};
use pyo3::prelude::*;

use super::artifacts::{Artifact, ArtifactType, Given, gathered, listed};
use crate::checking::Flags;
use crate::errors;

type Ports = Vec<(String, ArtifactType)>;

#[pyclass(frozen, from_py_object, module = "cavil._native")]
#[derive(Clone)]
pub struct Guard(core::Guard);

#[pyclass(frozen, from_py_object, module = "cavil._native")]
#[derive(Clone)]
pub struct Composition(pub(super) core::Composition);

#[pymethods]
impl Guard {
    #[staticmethod]
    fn verdict_in(port: &str, verdicts: Vec<Artifact>) -> Self {
        let verdicts: Vec<Verdict> = verdicts.iter().map(|it| it.0.verdict()).collect();
        Self(core::Guard::verdict_in(port, &verdicts))
    }

    #[staticmethod]
    fn instance_of(port: &str, kind: ArtifactType) -> Self {
        Self(core::Guard::instance_of(port, kind.0))
    }

    #[staticmethod]
    fn same(port: &str, other: &str) -> Self {
        Self(core::Guard::same(port, other))
    }

    #[staticmethod]
    fn reads(port: &str, text: &str) -> Self {
        Self(core::Guard::reads(port, text))
    }

    fn negated(&self) -> Self {
        Self(self.0.clone().negated())
    }

    fn both(&self, other: Self) -> Self {
        Self(self.0.clone().and(other.0))
    }

    fn either(&self, other: Self) -> Self {
        Self(self.0.clone().or(other.0))
    }

    fn text(&self) -> String {
        self.0.to_string()
    }
}

fn built(composition: Result<core::Composition, Diagnostic>) -> PyResult<Composition> {
    composition.map(Composition).map_err(errors::input)
}

fn inner(parts: Vec<Composition>) -> Vec<core::Composition> {
    parts.into_iter().map(|it| it.0).collect()
}

fn borrowed(names: &[String]) -> Vec<&str> {
    names.iter().map(String::as_str).collect()
}

#[pymethods]
impl Composition {
    #[staticmethod]
    fn create(kind: &str, name: &str, version: Option<&str>, flags: Flags) -> PyResult<Self> {
        built(Checker::default().runner().actor(kind, name, version, &flags))
    }

    /// `act` takes and gives artifacts with their ports. What it raises is its failure.
    #[staticmethod]
    fn function(name: &str, inputs: Ports, outputs: Ports, act: Py<PyAny>) -> Self {
        let signature =
            inputs.iter().fold(Signature::default(), |it, (port, ty)| it.with_input(port, ty.0));
        let signature = outputs.iter().fold(signature, |it, (port, ty)| it.with_output(port, ty.0));
        Self(core::Composition::function(name, signature, move |inputs: &Artifacts, _: &Step| {
            let call = |py: Python| {
                let outputs =
                    act.call1(py, (listed(inputs),)).and_then(|it| it.extract::<Given>(py));
                outputs.map(gathered).map_err(|error| Failure::error(error.to_string()))
            };
            Python::try_attach(call).unwrap_or_else(|| Err(Failure::error("Python is ending")))
        }))
    }

    #[staticmethod]
    fn sequence(parts: Vec<Self>) -> PyResult<Self> {
        built(core::Composition::sequence(inner(parts)))
    }

    #[staticmethod]
    fn parallel(parts: Vec<Self>) -> PyResult<Self> {
        built(core::Composition::parallel(inner(parts)))
    }

    #[staticmethod]
    fn portfolio(parts: Vec<Self>, guard: Guard) -> PyResult<Self> {
        built(core::Composition::portfolio(inner(parts), guard.0))
    }

    #[staticmethod]
    fn ite(guard: Guard, then: Self, otherwise: Option<Self>) -> PyResult<Self> {
        built(core::Composition::ite(guard.0, then.0, otherwise.map(|it| it.0)))
    }

    #[staticmethod]
    fn rename(ports: Vec<(String, ArtifactType, String)>) -> PyResult<Self> {
        built(core::Composition::rename(&Vec::from_iter(
            ports.iter().map(|it| (&*it.0, it.1.0, &*it.2)),
        )))
    }

    #[staticmethod]
    fn setter(port: &str, artifact: Artifact) -> Self {
        Self(core::Composition::setter(port, artifact.0))
    }

    #[staticmethod]
    fn joiner(kind: ArtifactType, inputs: Vec<String>, output: &str) -> PyResult<Self> {
        built(core::Composition::joiner(kind.0, &borrowed(&inputs), output))
    }

    #[staticmethod]
    fn comparator(kind: ArtifactType, inputs: Vec<String>, output: &str) -> PyResult<Self> {
        built(core::Composition::comparator(kind.0, &borrowed(&inputs), output))
    }

    fn repeat_until(&self, guard: Guard) -> PyResult<Self> {
        built(core::Composition::repeat_until(guard.0, self.0.clone()))
    }

    fn repeat_until_stable(&self, ports: Vec<String>) -> PyResult<Self> {
        built(core::Composition::repeat_until_stable(&borrowed(&ports), self.0.clone()))
    }

    fn identity(&self) -> PyResult<Self> {
        built(self.0.identity())
    }

    /// Its name, its kind, its condition, and the types of its inputs and its outputs.
    fn describe<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let (it, named) =
            (&self.0, |(port, ty): (&str, core::ArtifactType)| (port.to_owned(), ty.name()));
        let inputs = Vec::from_iter(it.signature().inputs().map(named));
        let outputs = Vec::from_iter(it.signature().outputs().map(named));
        Ok((it.name(), it.actor_type().name(), it.condition(), inputs, outputs)
            .into_pyobject(py)?
            .into_any())
    }

    fn html(&self) -> String {
        cavil::internal::composition_html(&self.0)
    }

    fn parts(&self) -> Vec<Self> {
        self.0.parts().iter().cloned().map(Self).collect()
    }

    fn text(&self) -> String {
        self.0.to_string()
    }
}
