//! Labelled transition systems, from FSP (`.lts`) and Aldebaran (`.aut`) files.
//!
//! A [`Checker`] reads, checks and validates them as it does formulas, under the options `target`,
//! `rule`, `refine` and `deadlock`. This module has what is theirs alone.
//!
//! ```
//! use cavil::{Checker, Source};
//!
//! let text = "LAMP = (on -> off -> LAMP). USER = (on -> on -> USER).
//!     property DARK = (off -> DARK) + {on}. ||ROOM = (LAMP || USER || DARK).";
//! let checker = Checker::default();
//! let model = checker.read(&Source::new("room.lts", text))?;
//! let room = &model.conjectures()[0];
//! assert_eq!(checker.check(room)?.trace(), Some(vec!["on"]));
//! assert_eq!(checker.weakest_assumption(room, &["LAMP"], None)?.to_fsp("A"), "A = STOP\n+ {on}.\n");
//! # Ok::<(), cavil::Diagnostic>(())
//! ```

mod assuming;
mod automaton;
mod checking;
mod settings;
mod validating;

use std::sync::Arc;

use cavil_formats::{Context, Document, Goal};
use cavil_lts::{Model, System, is_aut, is_fsp};
use cavil_sat::Budget;

#[cfg(doc)]
use crate::Checker;
use crate::portfolio::Finding;
use crate::task::{Account, Language, Task};
use crate::{Conjecture, Diagnostic, Options, Reason, ReasonKind, Source, Validation};
pub use automaton::Automaton;
pub(crate) use automaton::Stored;
pub(crate) use checking::{proved, refuted};
use settings::Method;
pub(crate) use settings::Settings;

pub(crate) enum Notation {
    Fsp,
    Aldebaran,
}

/// The files of one model.
struct Files {
    model: Model,
    /// Each with whether it is `.aut`.
    files: Vec<(Source, bool)>,
}

impl Language for Notation {
    fn name(&self) -> &'static str {
        self.extensions()[0]
    }

    fn extensions(&self) -> &'static [&'static str] {
        match self {
            Self::Fsp => &["lts", "fsp"],
            Self::Aldebaran => &["aut"],
        }
    }

    fn recognises(&self, text: &str) -> bool {
        match self {
            Self::Fsp => is_fsp(text),
            Self::Aldebaran => is_aut(text),
        }
    }

    fn joins(&self) -> bool {
        true
    }

    fn read(
        &self,
        sources: &[Source],
        options: &Options,
        context: &Context,
    ) -> Result<(Document, Arc<dyn Task>), Diagnostic> {
        let is_meant_as_aut = |source: &Source| match options.input_format.as_deref() {
            Some(asked) => asked == "aut",
            None => {
                is_aut(source.text())
                    || source.extension().is_some_and(|it| it.eq_ignore_ascii_case("aut"))
            }
        };
        let files = Vec::from_iter(sources.iter().map(|it| (it.clone(), is_meant_as_aut(it))));
        let model = Model::read(&files, context.nesting_limit, &context.budget)?;
        let asked =
            options.systems.target.as_ref().map(|it| vec![(it.clone(), sources[0].at(0..0))]);
        let targets = asked.unwrap_or_else(|| model.targets());
        if targets.is_empty() {
            let error = Diagnostic::error(format!("`{}` defines no process", sources[0].name()));
            return Err(error.with_help("define one, as in `P = (a -> P).`"));
        }
        let reason = Reason::new(ReasonKind::Unsupported, "a transition system is no formula");
        let goals =
            targets.into_iter().map(|(name, place)| Goal::new(name, place, Err(reason.clone())));
        Ok((Document::new(goals.collect()), Arc::new(Files { model, files })))
    }
}

impl Files {
    /// The target, which the options may replace, and its system.
    fn system<'a>(
        &self,
        target: &'a str,
        options: &'a Options,
        budget: &Budget,
    ) -> Result<(&'a str, System), Diagnostic> {
        let target = options.systems.target.as_deref().unwrap_or(target);
        Ok((target, self.model.system(&Source::new("--target", target), budget)?))
    }
}

impl Task for Files {
    fn check(
        &self,
        question: &str,
        _: &[serde_json::Value],
        options: &Options,
        context: &Context,
    ) -> Result<(Finding, Account), Diagnostic> {
        let method = Method::of(options)?;
        let (target, system) = self.system(question, options, &context.budget)?;
        let (finding, account) = checking::check(&system, method, options, &context.budget);
        Ok((finding, Account { subject: target.into(), ..account }))
    }

    fn prepare(
        &self,
        question: &str,
        options: &Options,
        context: &Context,
    ) -> Result<(), Diagnostic> {
        Method::of(options)?;
        self.system(question, options, &context.budget).map(drop)
    }

    fn validate(
        &self,
        witness: &Source,
        options: &Options,
        context: &Context,
    ) -> Result<Vec<Validation>, Diagnostic> {
        let claims = crate::witness::bare_claims(witness)?.into_iter();
        let judge = |(claimed, claim, evidence): (String, _, _)| {
            let (target, system) = self.system(&claimed, options, &context.budget)?;
            let (validity, reason) =
                validating::judge(&system, claim, evidence, witness, &context.budget)?;
            Ok(Validation {
                conjecture: target.into(),
                claim,
                validity,
                reason,
                assumes: Vec::new(),
                report: None,
            })
        };
        claims.map(judge).collect()
    }

    fn sent(&self) -> (String, &'static str) {
        let mut automata = self.model.automata_as_fsp();
        let text = |(source, is_aut): &(Source, bool)| match is_aut {
            true => automata.next(),
            false => Some(format!("{}\n", source.text())),
        };
        (self.files.iter().filter_map(text).collect(), Notation::Fsp.name())
    }
}

/// The system that a conjecture is about.
pub(crate) fn system(
    conjecture: &Conjecture,
    options: &Options,
    budget: &Budget,
) -> Result<System, Diagnostic> {
    let task = conjecture.origin.task.as_deref().map(|task| task as &dyn std::any::Any);
    match (task.and_then(|it| it.downcast_ref::<Files>()), &conjecture.goal.problem) {
        (Some(files), _) => Ok(files.system(conjecture.name(), options, budget)?.1),
        (None, Err(reason)) if reason.kind != ReasonKind::Unsupported => {
            Err(Diagnostic::error(&reason.message))
        }
        (None, _) => Err(Diagnostic::error(format!(
            "`{}` is no transition system",
            conjecture.origin.source.name()
        ))),
    }
}
