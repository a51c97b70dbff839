//! C programs, and SV-COMP's task definitions.
//!
//! A [`Checker`] reads, checks and validates them as it does formulas, under options such as
//! `data-model`, `property` and `function`. This module has what is theirs alone.
//!
//! ```
//! use cavil::{Checker, Outcome, Source};
//!
//! let text = "int main() { if (__VERIFIER_nondet_int() / 7 == 6) reach_error(); }";
//! let checker = Checker::default();
//! let program = checker.read(&Source::new("answer.c", text))?;
//! let main = &program.conjectures()[0];
//! assert_eq!(checker.check(main)?.outcome, Outcome::Counterexample);
//! assert!(checker.generate_tests(main, "branches", &[])?.is_complete());
//! # Ok::<(), cavil::Diagnostic>(())
//! ```

mod checking;
mod settings;
mod suite;
mod validating;

use std::sync::Arc;

use cavil_c::rewrite::{self, Contract};
use cavil_c::{DataModel, Definition, Program, Property, Unit};
use cavil_formats::{Context, Document, Goal, Loader};
use serde_json::Value as Json;

#[cfg(doc)]
use crate::Checker;
use crate::portfolio::Finding;
use crate::task::{Account, Language, Task};
use crate::{Conjecture, Diagnostic, Location, Options, Reason, ReasonKind, Source, Validation};
pub(crate) use settings::Settings;
pub use suite::Suite;
pub(crate) use validating::followed;

const MAIN: &str = "main";

pub(crate) enum Notation {
    C,
    Definition,
}

/// A program, and what its definition asks of it.
pub(crate) struct Input {
    source: Source,
    format: &'static str,
    unit: Unit,
    /// What the unit's headers came through.
    loader: Arc<dyn Loader>,
    model: Option<DataModel>,
    /// By the names of their files.
    properties: Vec<(String, Property)>,
}

/// A program as the options have it.
pub(crate) struct Posed {
    pub name: String,
    pub unit: Unit,
    pub property: Property,
    /// The text of the entry, if that is not `main`.
    pub driver: Option<String>,
    /// Whether it is the whole program under a property that SV-COMP can state.
    is_standard: bool,
}

impl Language for Notation {
    fn name(&self) -> &'static str {
        self.extensions()[0]
    }

    fn extensions(&self) -> &'static [&'static str] {
        match self {
            Self::C => &["c", "i"],
            Self::Definition => &["yml", "yaml"],
        }
    }

    fn recognises(&self, text: &str) -> bool {
        let has_line = |starts: &[&str]| {
            text.lines().take(200).any(|line| starts.iter().any(|it| line.starts_with(it)))
        };
        match self {
            Self::C => {
                has_line(&["#include", "int main(", "int main (", "extern void ", "extern int "])
            }
            Self::Definition => has_line(&["input_files:"]),
        }
    }

    fn read(
        &self,
        sources: &[Source],
        options: &Options,
        context: &Context,
    ) -> Result<(Document, Arc<dyn Task>), Diagnostic> {
        let (source, loader) = (sources[0].clone(), context.loader.clone());
        let (mut program, mut model, mut properties) = (source.clone(), None, Vec::new());
        if let Self::Definition = self {
            let definition = Definition::read(&source)?;
            let load = |(path, place): &(String, Location)| {
                load(&*loader, path, place, context).map_err(|it| it.at(place.clone()))
            };
            (program, model) = (load(&definition.program)?, definition.model);
            for entry in &definition.properties {
                let (file, name) =
                    (load(entry)?, std::path::Path::new(&entry.0).file_stem().unwrap_or_default());
                if !file.text().trim_start().starts_with("COVER") {
                    properties.push((name.to_string_lossy().into(), Property::read(&file)?));
                }
            }
        }
        let unit = read(
            &program,
            options.programs.model.or(model).unwrap_or(DataModel::Lp64),
            &*loader,
            context,
        )?;
        let names = properties
            .iter()
            .map(|it: &(String, _)| it.0.clone())
            .filter(|_| !options.programs.asks_otherwise());
        let names =
            Some(Vec::from_iter(names)).filter(|it| !it.is_empty()).unwrap_or(vec![MAIN.into()]);
        let reason = Reason::new(ReasonKind::Unsupported, "a C program is no formula");
        let goals =
            names.into_iter().map(|name| Goal::new(name, source.at(0..0), Err(reason.clone())));
        let document = Document::new(goals.collect());
        Ok((
            document,
            Arc::new(Input { source, format: self.name(), unit, loader, model, properties }),
        ))
    }
}

fn load(
    loader: &dyn Loader,
    path: &str,
    place: &Location,
    context: &Context,
) -> Result<Source, Diagnostic> {
    loader.load(path, &place.source, context.size_limit)
}

fn read(
    source: &Source,
    model: DataModel,
    loader: &dyn Loader,
    context: &Context,
) -> Result<Unit, Diagnostic> {
    Unit::read(source, model, &|path, place| load(loader, path, place, context), &context.budget)
}

/// The file that an option names.
fn attachment(option: &str, path: &str, context: &Context) -> Result<Source, Diagnostic> {
    context.loader.load(path, &Source::new(format!("--{option}"), path), context.size_limit)
}

impl Input {
    pub fn of(conjecture: &Conjecture) -> Result<&Self, Diagnostic> {
        let task = conjecture.origin.task.as_deref().map(|task| task as &dyn std::any::Any);
        task.and_then(|it| it.downcast_ref()).ok_or_else(|| match &conjecture.goal.problem {
            Err(reason) if reason.kind != ReasonKind::Unsupported => {
                crate::task::refusal(reason.clone())
            }
            _ => {
                Diagnostic::error(format!("`{}` is no C program", conjecture.origin.source.name()))
            }
        })
    }

    /// `named` is what a witness says, which counts where nothing else does.
    pub fn posed(
        &self,
        question: &str,
        named: (Option<Property>, Option<DataModel>),
        options: &Options,
        context: &Context,
    ) -> Result<Posed, Diagnostic> {
        let (Settings { function, setup, pre, post, against, reach, .. }, budget) =
            (&options.programs, &context.budget);
        options.programs.admit(options)?;
        let model = options.programs.model.or(self.model).or(named.1).unwrap_or(self.unit.model());
        let mut unit = if model == self.unit.model() {
            self.unit.clone()
        } else {
            read(self.unit.source(), model, &*self.loader, context)?
        };
        let own = self.properties.iter().find(|it| it.0 == question).cloned();
        let property =
            options.programs.property(context)?.or(own.clone().map(|it| it.1)).or(named.0);
        let mut property = property.unwrap_or(Property::Errors);
        let mut name = own
            .filter(|_| !options.programs.asks_otherwise())
            .map_or(property.name().into(), |it| it.0);
        if let Some(line) = *reach {
            (unit, property, name) = (
                rewrite::failing_at(&unit, line, budget)?,
                Property::Nothing,
                format!("line {line}"),
            );
        }
        let mut driver = None;
        if let Some(function) = function {
            let against = against.as_ref().map(|path| {
                read(&attachment("against", path, context)?, model, &*context.loader, context)
            });
            let contract = Contract {
                function: function.clone(),
                setup: setup.clone(),
                pre: pre.clone(),
                post: post.clone(),
                against: against.transpose()?,
            };
            let driven = rewrite::drive(&unit, &contract, budget)?;
            (unit, driver, name) = (
                driven.unit,
                Some(driven.driver),
                if reach.is_some() { name } else { function.clone() },
            );
        }
        Ok(Posed { name, unit, property, is_standard: driver.is_none() && reach.is_none(), driver })
    }
}

impl Posed {
    fn entry(&self) -> &'static str {
        if self.driver.is_some() { rewrite::ENTRY } else { MAIN }
    }

    pub fn lowered(&self, context: &Context) -> Result<Program, Diagnostic> {
        cavil_c::lower(&self.unit, self.entry(), &self.property, &context.budget).map_err(|error| {
            let has_no_main = error.message().ends_with("no function `main`");
            if has_no_main {
                error.with_help("name the one to check with `--function`")
            } else {
                error
            }
        })
    }
}

impl Task for Input {
    fn check(
        &self,
        question: &str,
        earlier: &[Json],
        options: &Options,
        context: &Context,
    ) -> Result<(Finding, Account), Diagnostic> {
        checking::check(
            &self.posed(question, (None, None), options, context)?,
            earlier,
            options,
            context,
        )
    }

    fn prepare(
        &self,
        question: &str,
        options: &Options,
        context: &Context,
    ) -> Result<(), Diagnostic> {
        self.posed(question, (None, None), options, context)?.lowered(context).map(drop)
    }

    fn validate(
        &self,
        witness: &Source,
        options: &Options,
        context: &Context,
    ) -> Result<Vec<Validation>, Diagnostic> {
        validating::validate(self, witness, options, context)
    }

    fn sent(&self) -> (String, &'static str) {
        (self.source.text().into(), self.format)
    }

    fn attachments(
        &self,
        options: &Options,
        context: &Context,
    ) -> Result<Vec<(&'static str, Source)>, Diagnostic> {
        let paths = [
            ("property", options.programs.property_file()),
            ("against", options.programs.against.as_deref()),
        ];
        paths
            .into_iter()
            .filter_map(|(option, path)| {
                Some(attachment(option, path?, context).map(|it| (option, it)))
            })
            .collect()
    }

    fn recalls(&self) -> bool {
        true
    }
}
