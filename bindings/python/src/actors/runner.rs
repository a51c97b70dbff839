//! Runs of compositions and of programs.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use cavil::actors::{self as core, Event, Policy};
use cavil::{Checker, Source};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::Composition;
use super::artifacts::{Given, gathered, listed};
use crate::checking::Flags;
use crate::{errors, waiting};

/// How to run: the fields of `cavil.actors._compositions.Settings`.
#[derive(FromPyObject)]
struct Settings {
    folder: PathBuf,
    timeout: Option<f64>,
    isolation: bool,
    max_rounds: usize,
    policy: Option<PathBuf>,
    cache: Option<PathBuf>,
}

#[pyclass(frozen, module = "cavil._native")]
pub struct Runner {
    runner: core::Runner,
    checker: Checker,
    printed: Arc<Mutex<Vec<(bool, String)>>>,
}

/// A run, and the way down to one of its parts.
#[pyclass(frozen, module = "cavil._native")]
pub struct Trace {
    whole: Arc<core::Trace>,
    path: Vec<usize>,
}

#[pymethods]
impl Runner {
    #[new]
    fn new(settings: Settings) -> PyResult<Self> {
        let (checker, printed) = (Checker::default(), Arc::<Mutex<Vec<(bool, String)>>>::default());
        let heard = printed.clone();
        let mut runner =
            checker.runner().with_folder(settings.folder).with_round_limit(settings.max_rounds);
        runner = runner.with_listener(move |event| {
            let mut heard = heard.lock().unwrap_or_else(PoisonError::into_inner);
            match event {
                Event::Printed(text) => heard.push((false, text.to_owned())),
                Event::Warning(warning) => heard.push((true, warning.render(false))),
                _ => {}
            }
        });
        if let Some(seconds) = settings.timeout {
            runner =
                runner.with_timeout(Duration::try_from_secs_f64(seconds).map_err(errors::misuse)?);
        }
        if let Some(policy) = settings.policy {
            runner = runner.with_policy(Policy::read(&policy).map_err(errors::input)?);
        }
        runner = settings.cache.into_iter().fold(runner, core::Runner::with_cache);
        Ok(Self {
            runner: if settings.isolation { runner } else { runner.without_isolation() },
            checker,
            printed,
        })
    }

    fn run<'py>(
        &self,
        py: Python<'py>,
        composition: Composition,
        inputs: Given,
    ) -> PyResult<Bound<'py, PyDict>> {
        let (runner, stop) = (self.runner.clone(), || self.checker.interrupter().interrupt());
        let trace = waiting::run(py, stop, move || runner.run(&composition.0, &gathered(inputs)))?;
        Trace::new(trace.map_err(errors::input)?).fields(py)
    }

    fn run_program<'py>(
        &self,
        py: Python<'py>,
        path: PathBuf,
        inputs: Flags,
    ) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let (runner, stop) = (self.runner.clone(), || self.checker.interrupter().interrupt());
        let run =
            move || runner.run_program(&Source::from_file(&path, Source::SIZE_LIMIT)?, &inputs);
        waiting::run(py, stop, run)?
            .map_err(errors::input)?
            .into_iter()
            .map(|it| Trace::new(it).fields(py))
            .collect()
    }

    /// What was printed, each with whether it is a warning.
    fn printed(&self) -> Vec<(bool, String)> {
        std::mem::take(&mut self.printed.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

#[pymethods]
impl Trace {
    fn html(&self) -> String {
        cavil::internal::trace_html(self.own())
    }
}

impl Trace {
    fn new(whole: core::Trace) -> Self {
        Self { whole: whole.into(), path: Vec::new() }
    }

    fn own(&self) -> &core::Trace {
        self.path.iter().fold(&self.whole, |trace, &at| &trace.parts[at])
    }

    fn fields(self, py: Python) -> PyResult<Bound<PyDict>> {
        let trace = self.own();
        let part = |at| Self { whole: self.whole.clone(), path: [&self.path[..], &[at]].concat() };
        let parts = (0..trace.parts.len()).map(|at| cavil_sat::deep(|| part(at).fields(py)));
        let dict = PyDict::new(py);
        dict.set_item("actor", Composition(trace.composition.clone()))?;
        dict.set_item("inputs", listed(&trace.inputs))?;
        dict.set_item("outputs", listed(&trace.outputs))?;
        dict.set_item("failure", trace.failure.as_ref().map(|it| &it.message))?;
        dict.set_item("notes", &trace.notes)?;
        dict.set_item("seconds", trace.wall.as_secs_f64())?;
        dict.set_item("folder", &trace.folder)?;
        dict.set_item("parts", parts.collect::<PyResult<Vec<_>>>()?)?;
        dict.set_item("_native", self)?;
        Ok(dict)
    }
}
