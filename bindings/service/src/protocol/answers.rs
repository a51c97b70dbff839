//! What a job tells of itself.

use cavil::{Diagnostic, Location, Severity};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

/// A job as it is now.
#[derive(Clone, Serialize, ToSchema)]
pub struct JobState {
    pub id: String,
    pub state: State,
    /// From 1. It grows when a restart finds the job unfinished, and the events then start again.
    pub attempt: u32,
    /// Once it is done, the exit status that the same command has locally.
    pub status: Option<u8>,
    /// Why it failed.
    pub message: Option<String>,
    pub progress: Option<Progress>,
    pub events: Vec<Event>,
    /// Whether it failed because its time was up.
    #[serde(skip)]
    pub is_overdue: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Queued,
    Running,
    /// It ran to its end, whatever it found. Bad input ends so too.
    Done,
    /// It passed a limit of the service, or its process died.
    Failed,
    Cancelled,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct Progress {
    /// The conjecture or the actor that is being worked on.
    pub subject: String,
    /// How many conjectures or actors have ended.
    pub done: usize,
    /// How many conjectures there are.
    pub total: Option<usize>,
    /// How many scopes of the conjecture are finished.
    pub scopes: Option<usize>,
    /// The time spent on the subject.
    pub seconds: f64,
    pub detail: String,
}

/// Later releases may add kinds of event, which a client should pass over.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Event {
    /// The answer to one conjecture.
    Result {
        /// The conjecture's number, from 0.
        index: usize,
        /// As `cavil check --output json` prints it.
        #[schema(value_type = Object)]
        result: Value,
        /// As `cavil check` prints it.
        text: String,
        location: Place,
        #[serde(skip_serializing_if = "Option::is_none")]
        html: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schema(value_type = Option<Object>)]
        record: Option<Value>,
    },
    /// An error or a warning about the input.
    Diagnostic { diagnostic: Notice },
    /// A program's `print`.
    Printed { text: String },
    /// What an actor says about its result.
    Note { text: String },
    /// What ran in one `execute`.
    Trace {
        text: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        html: Option<String>,
    },
}

/// An error or a warning.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[schema(as = Diagnostic)]
pub struct Notice {
    /// `error` or `warning`.
    pub severity: String,
    pub message: String,
    pub help: Option<String>,
    /// As the command line shows it.
    pub rendered: String,
    pub location: Option<Place>,
}

/// Lines and columns count from 1, in characters. The end is just after the last one.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct Place {
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
}

impl JobState {
    pub fn queued(id: String, attempt: u32) -> Self {
        let (status, message, progress, events, is_overdue) = Default::default();
        Self { id, state: State::Queued, attempt, status, message, progress, events, is_overdue }
    }

    /// A copy without the first `count` events.
    pub fn after(&self, count: usize) -> Self {
        Self {
            id: self.id.clone(),
            message: self.message.clone(),
            progress: self.progress.clone(),
            events: self.events.get(count..).unwrap_or_default().to_vec(),
            ..*self
        }
    }

    /// The errors and warnings among the events.
    pub fn notices(&self) -> impl Iterator<Item = &Notice> {
        self.events.iter().filter_map(|event| match event {
            Event::Diagnostic { diagnostic } => Some(diagnostic),
            _ => None,
        })
    }

    /// The results among the events.
    pub fn results(&self) -> impl Iterator<Item = &Value> {
        self.events.iter().filter_map(|event| match event {
            Event::Result { result, .. } => Some(result),
            _ => None,
        })
    }
}

impl State {
    pub const ENDINGS: [Self; 3] = [Self::Done, Self::Failed, Self::Cancelled];

    pub fn has_ended(self) -> bool {
        Self::ENDINGS.contains(&self)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Queued => "queued",
            Self::Running => "running",
            Self::Done => "done",
            Self::Failed => "failed",
            Self::Cancelled => "cancelled",
        }
    }
}

impl Notice {
    pub fn is_error(&self) -> bool {
        self.severity == "error"
    }
}

impl From<&Diagnostic> for Event {
    fn from(diagnostic: &Diagnostic) -> Self {
        let is_error = diagnostic.severity() == Severity::Error;
        let diagnostic = Notice {
            severity: if is_error { "error" } else { "warning" }.into(),
            message: diagnostic.message().into(),
            help: diagnostic.help().map(Into::into),
            rendered: diagnostic.render(false),
            location: diagnostic.location().map(Into::into),
        };
        Self::Diagnostic { diagnostic }
    }
}

impl From<&Location> for Place {
    fn from(start: &Location) -> Self {
        let end = start.source.at(start.range().end..start.range().end);
        Self {
            file: start.source.name().into(),
            line: start.line(),
            column: start.column(),
            end_line: end.line(),
            end_column: end.column(),
        }
    }
}
