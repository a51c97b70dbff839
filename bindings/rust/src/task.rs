//! Problems that are no formulas, such as transition systems. Each kind is searched in its own way,
//! and confirms its own counterexamples.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Arc;

use cavil_formats::{Context, Document};
use cavil_sat::Stop;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use crate::portfolio::Finding;
use crate::{Diagnostic, Options, Reason, ReasonKind, Source, Validation};

/// A language in which such problems are written.
pub(crate) trait Language: Sync {
    /// The name that `--input-format` takes.
    fn name(&self) -> &'static str;

    fn extensions(&self) -> &'static [&'static str];

    fn recognises(&self, text: &str) -> bool;

    /// Whether all the files that a command is given in such languages form one input.
    fn joins(&self) -> bool {
        false
    }

    /// Reads texts that form one input. Each goal of the document names a question for the task.
    fn read(
        &self,
        sources: &[Source],
        options: &Options,
        context: &Context,
    ) -> Result<(Document, Arc<dyn Task>), Diagnostic>;
}

/// An input in a [`Language`].
pub(crate) trait Task: Any + Send + Sync {
    /// `earlier` has the evidence of counterexamples to earlier versions, if it `recalls`. The error
    /// is about the input or the options.
    fn check(
        &self,
        question: &str,
        earlier: &[Json],
        options: &Options,
        context: &Context,
    ) -> Result<(Finding, Account), Diagnostic>;

    /// Finds the errors that [`Task::check`] would, without searching.
    fn prepare(
        &self,
        question: &str,
        options: &Options,
        context: &Context,
    ) -> Result<(), Diagnostic>;

    /// Judges each claim of a witness.
    fn validate(
        &self,
        witness: &Source,
        options: &Options,
        context: &Context,
    ) -> Result<Vec<Validation>, Diagnostic>;

    /// The input as one text for a server, and the name of its language.
    fn sent(&self) -> (String, &'static str);

    /// The files that options name, which a server needs too.
    fn attachments(
        &self,
        _: &Options,
        _: &Context,
    ) -> Result<Vec<(&'static str, Source)>, Diagnostic> {
        Ok(Vec::new())
    }

    /// Whether a cache should keep its counterexamples.
    fn recalls(&self) -> bool {
        false
    }
}

/// What a task says beyond the outcome.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Account {
    /// What was checked, which an option may have chosen.
    pub subject: String,
    /// Further keys of the report's JSON, and further lines of its text.
    pub fields: Map<String, Json>,
    pub lines: Vec<String>,
    /// What a witness has for the claim.
    pub evidence: Option<Json>,
    /// The same witness in others' formats, by their extensions.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub exports: BTreeMap<String, String>,
}

/// The error that stands for a limit or a fault, where there is no report to put it in.
pub(crate) fn refusal(reason: Reason) -> Diagnostic {
    match reason.kind {
        ReasonKind::Timeout => Stop::Timeout.into(),
        ReasonKind::Memory => Stop::Memory.into(),
        ReasonKind::Cancelled => Stop::Cancelled.into(),
        _ => Diagnostic::error(reason.message),
    }
}
