//! Theories, and the reports of checks.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use cavil::{Checker, Conjecture, Diagnostic, Options, Outcome, Registry, Source, internal};
use pyo3::prelude::*;

use crate::imports::{Import, Imports};
use crate::models::{Earlier, Memory, Model, Models, satisfying, survey};
use crate::place::Place;
use crate::strategy::Scripted;
use crate::{errors, waiting};

/// The names and values of options, as on the command line.
pub type Flags = Vec<(String, String)>;

#[pyclass(frozen, module = "cavil._native")]
pub struct Theory(pub cavil::Theory, Imports);

#[pyclass(frozen, module = "cavil._native")]
pub struct Report {
    report: cavil::Report,
    conjecture: Conjecture,
    /// About the options, and about the formula if it was read for this check.
    #[pyo3(get)]
    warnings: Vec<String>,
}

/// One of the theory's conjectures, by its position, or a further formula.
#[derive(FromPyObject)]
enum Question {
    Stated(usize),
    Formula(String),
}

pub fn options(flags: &Flags) -> PyResult<Options> {
    flags.iter().try_fold(Options::default(), |options, (name, value)| {
        let refused = |error| errors::misuse(format!("option `{name}`: {error}"));
        options.with(name, value).map_err(refused)
    })
}

/// Runs `work` with a checker that Ctrl-C stops.
pub fn with_checker<T: Send + 'static>(
    py: Python,
    flags: &Flags,
    work: impl FnOnce(Checker) -> Result<T, Diagnostic> + Send + 'static,
) -> PyResult<T> {
    let checker = Checker::new(options(flags)?);
    let interrupter = checker.interrupter();
    waiting::run(py, || interrupter.interrupt(), || work(checker))?.map_err(errors::input)
}

pub fn rendered(warnings: &[Diagnostic]) -> Vec<String> {
    warnings.iter().map(|warning| warning.render(false)).collect()
}

fn idle_options(checker: &Checker, conjecture: &Conjecture) -> Vec<Diagnostic> {
    internal::problem(conjecture).map(|it| internal::idle_options(checker, it)).unwrap_or_default()
}

impl Report {
    fn new(report: cavil::Report, conjecture: Conjecture, warnings: Vec<Diagnostic>) -> Self {
        let warnings = [rendered(&warnings), rendered(&report.warnings)].concat();
        Self { report, conjecture, warnings }
    }
}

impl Question {
    /// A theory and the position of the conjecture in it.
    fn read(
        &self,
        checker: &Checker,
        theory: &cavil::Theory,
    ) -> Result<(cavil::Theory, usize), Diagnostic> {
        match self {
            Self::Stated(at) if *at < theory.conjectures().len() => Ok((theory.clone(), *at)),
            Self::Stated(_) => Err(Diagnostic::error("the theory has no such conjecture")),
            Self::Formula(text) => {
                Ok((checker.read_conjecture(theory, &Source::new("<formula>", &**text))?, 0))
            }
        }
    }

    fn conjecture(
        &self,
        checker: &Checker,
        theory: &cavil::Theory,
    ) -> Result<Conjecture, Diagnostic> {
        self.read(checker, theory).map(|(theory, at)| theory.conjectures()[at].clone())
    }
}

#[pymethods]
impl Theory {
    #[new]
    fn new(
        py: Python,
        name: String,
        text: String,
        folder: Option<PathBuf>,
        imports: Vec<Import>,
        flags: Flags,
    ) -> PyResult<Self> {
        let source = folder.into_iter().fold(Source::new(name, text), Source::with_folder);
        let imports = Imports::new(imports);
        with_checker(py, &flags, move |checker| {
            Ok(Self(checker.with_loader(imports.clone()).read(&source)?, imports))
        })
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf, flags: Flags) -> PyResult<Self> {
        let imports = Imports::default();
        with_checker(py, &flags, move |checker| {
            Ok(Self(checker.with_loader(imports.clone()).read_file(path)?, imports))
        })
    }

    /// The model that some texts form, each with its name.
    #[staticmethod]
    fn together(py: Python, texts: Vec<(String, String)>, flags: Flags) -> PyResult<Self> {
        let sources = Vec::from_iter(texts.into_iter().map(|(name, text)| Source::new(name, text)));
        with_checker(py, &flags, move |checker| {
            Ok(Self(checker.read_together(&sources)?, Imports::default()))
        })
    }

    #[getter]
    fn source(&self) -> &str {
        self.0.source().text()
    }

    #[getter]
    fn conjectures(&self) -> Vec<&str> {
        self.0.conjectures().iter().map(Conjecture::name).collect()
    }

    #[getter]
    fn warnings(&self) -> Vec<String> {
        rendered(self.0.warnings())
    }

    #[getter]
    fn imports(&self) -> Vec<Import> {
        self.1.listed()
    }

    /// `tick` is told the progress now and then, and may raise to stop the check.
    fn check(
        &self,
        py: Python,
        question: Question,
        options: (Flags, Place),
        strategies: Vec<Py<PyAny>>,
        memory: Option<PyRef<Memory>>,
        tick: Option<Py<PyAny>>,
    ) -> PyResult<Report> {
        let (flags, place) = options;
        let (options, failure) = (self::options(&flags)?, Arc::default());
        let mut checker = Checker::new(options.clone());
        if !strategies.is_empty() {
            let mut registry = Registry::default();
            for strategy in strategies {
                registry.add_strategy(Scripted::new(py, strategy, &failure)?);
            }
            checker = checker.with_registry(registry);
        }
        let progress = Arc::new(Mutex::new(String::new()));
        if tick.is_some() {
            let progress = progress.clone();
            checker = checker.with_progress(move |it| {
                let current = it.current.iter().map(|(name, scope)| format!("; {name} at {scope}"));
                let text = format!("{} scopes{}", it.finished, current.collect::<String>());
                *progress.lock().unwrap_or_else(PoisonError::into_inner) = text;
            });
        }
        let (theory, interrupter) = (self.0.clone(), checker.interrupter());
        let memory = memory.map(|it| Memory::clone(&it));
        let work = move || {
            let checker = place.apply(checker)?;
            let (read, at) = question.read(&checker, &theory)?;
            let conjecture = read.conjectures()[at].clone();
            let report = check(&checker, options, &conjecture, memory.as_ref())?;
            let warnings = match question {
                Question::Formula(_) => read.warnings().to_vec(),
                Question::Stated(_) => idle_options(&checker, &conjecture),
            };
            Ok(Report::new(report, conjecture, warnings))
        };
        let tick = |py: Python| {
            let text = progress.lock().unwrap_or_else(PoisonError::into_inner).clone();
            Scripted::raise(&failure)?;
            tick.iter().try_for_each(|tick| tick.call1(py, (&text,)).map(drop))
        };
        let mut results = waiting::start(1, |sender| drop(sender.send(work())))?;
        let report = waiting::receive(py, &mut results, || interrupter.interrupt(), tick)?;
        Scripted::raise(&failure)?;
        report.map_err(errors::input)
    }

    /// Checks the conjectures at these positions, and gives `deliver` each report or `InputError`.
    fn check_all(
        &self,
        py: Python,
        positions: Vec<usize>,
        options: (Flags, Place),
        tick: Py<PyAny>,
        deliver: Py<PyAny>,
    ) -> PyResult<()> {
        let (flags, place) = options;
        let checker = place.apply(Checker::new(self::options(&flags)?)).map_err(errors::input)?;
        let stated = |&at: &usize| Question::Stated(at).conjecture(&checker, &self.0);
        let conjectures: Result<Vec<_>, _> = positions.iter().map(stated).collect();
        let (conjectures, interrupter) =
            (conjectures.map_err(errors::input)?, checker.interrupter());
        let mut results = waiting::start(positions.len(), move |sender| {
            for (report, it) in checker.check_all(&conjectures).zip(&conjectures) {
                let shown = |report| Report::new(report, it.clone(), idle_options(&checker, it));
                if sender.send(report.map(shown)).is_err() {
                    break;
                }
            }
        })?;
        let deliver_next = |_| {
            let tick = |py: Python| tick.call0(py).map(drop);
            match waiting::receive(py, &mut results, || interrupter.interrupt(), tick)? {
                Ok(report) => deliver.call1(py, (report,)).map(drop),
                Err(error) if internal::remote::is_about_the_server(&error) => {
                    Err(errors::input(error))
                }
                Err(error) => deliver.call1(py, (errors::input(error).into_value(py),)).map(drop),
            }
        };
        positions.into_iter().try_for_each(deliver_next).inspect_err(|_| interrupter.interrupt())
    }

    /// The model that [`Model::stored`] wrote.
    fn restore(
        &self,
        py: Python,
        question: Question,
        stored: String,
        flags: Flags,
    ) -> PyResult<Model> {
        let (theory, stored) = (self.0.clone(), Source::new("<model>", stored));
        with_checker(py, &flags, move |checker| {
            Model::restored(&checker, question.conjecture(&checker, &theory)?, &stored)
        })
    }

    /// The list, and the warnings about the formula and the options.
    fn models(
        &self,
        py: Python,
        question: Question,
        flags: Flags,
        up_to_isomorphism: bool,
    ) -> PyResult<(Models, Vec<String>)> {
        let theory = self.0.clone();
        let prepared = with_checker(py, &flags, move |checker| {
            let (read, at) = question.read(&checker, &theory)?;
            let conjecture = read.conjectures()[at].clone();
            let problem = internal::problem(&conjecture).map(satisfying).map_err(Clone::clone);
            let mut warnings = Vec::new();
            if let Question::Formula(_) = question {
                // Those without a place are about options, and know nothing of the other constants.
                warnings
                    .extend(read.warnings().iter().filter(|it| it.location().is_some()).cloned());
            }
            warnings.extend(problem.iter().flat_map(|it| internal::idle_options(&checker, it)));
            Ok((internal::search(&checker, &conjecture)?, conjecture, problem, warnings))
        });
        let (search, conjecture, problem, warnings) = prepared?;
        let problem = problem.map_err(|reason| errors::undecided(&reason))?;
        Ok((Models::new(conjecture, problem, search, up_to_isomorphism)?, rendered(&warnings)))
    }

    fn survey(
        &self,
        py: Python,
        questions: Vec<Question>,
        models: Vec<PyRef<Model>>,
        flags: Flags,
    ) -> PyResult<Vec<Vec<Option<bool>>>> {
        let (theory, models) =
            (self.0.clone(), Vec::from_iter(models.iter().map(|it| Model::clone(it))));
        with_checker(py, &flags, move |checker| {
            let read = |it: &Question| it.conjecture(&checker, &theory);
            let conjectures = questions.iter().map(read).collect::<Result<Vec<_>, _>>()?;
            Ok(survey(&conjectures, &models, &internal::limits(&checker)?.1)?)
        })
    }
}

/// Checks, trying the remembered counterexamples first and remembering a new one.
fn check(
    checker: &Checker,
    options: Options,
    conjecture: &Conjecture,
    memory: Option<&Memory>,
) -> Result<cavil::Report, Diagnostic> {
    let memory = if internal::wants_one(checker, conjecture)? { memory } else { None };
    let (Some(memory), Ok(problem)) = (memory, internal::problem(conjecture)) else {
        return checker.check(conjecture);
    };
    if let Some(model) = memory.recall(problem, &internal::search(checker, conjecture)?) {
        let mut registry = Registry::default();
        registry.add_strategy(Earlier(model));
        let options = options
            .with("strategy", Earlier::NAME)
            .map_err(|it| Diagnostic::error(it.to_string()))?;
        let report = Checker::new(options).with_registry(registry).check(conjecture)?;
        if report.outcome == Outcome::Counterexample {
            return Ok(report);
        }
    }
    let report = checker.check(conjecture)?;
    if let (Outcome::Counterexample, Some(example)) = (report.outcome, report.example()) {
        memory.remember(Model::shown(conjecture, example));
    }
    Ok(report)
}

#[pymethods]
impl Report {
    fn json(&self) -> String {
        self.report.to_json()
    }

    fn witness(&self) -> String {
        cavil::Witness::new([&self.report]).to_json()
    }

    /// The same in those of SV-COMP's formats that it has.
    fn exports(&self) -> Vec<(&str, String)> {
        let witness = cavil::Witness::new([&self.report]);
        let forms = [("graphml", witness.to_graphml()), ("yaml", witness.to_yaml())];
        forms.into_iter().filter_map(|(form, text)| Some((form, text?.into()))).collect()
    }

    fn text(&self) -> String {
        self.report.to_string()
    }

    #[getter]
    fn outcome(&self) -> &str {
        self.report.outcome.as_str()
    }

    /// Its kind and its message.
    #[getter]
    fn reason(&self) -> Option<(&str, &str)> {
        self.report.reason.as_ref().map(|it| (it.kind.as_str(), &*it.message))
    }

    fn models(&self) -> Vec<Model> {
        self.report.examples.iter().map(|it| Model::shown(&self.conjecture, it)).collect()
    }
}
