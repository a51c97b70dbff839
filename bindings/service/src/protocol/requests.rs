//! The work that a client can ask for.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use cavil::Options;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Uploads, inside};

/// A job: either `check` or `run`.
#[derive(Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, expecting = "an object")]
pub struct Submission {
    pub check: Option<Check>,
    pub run: Option<Run>,
    /// What the events should have besides.
    #[serde(default)]
    pub with: Vec<Extra>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Extra {
    /// Results and traces as they are drawn in a notebook.
    Html,
    /// What Cavil's own clients rebuild a result from.
    Record,
}

/// What `cavil check` does.
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, expecting = "an object")]
pub struct Check {
    /// The text of the problem.
    #[schema(example = "conjecture same: rev xs = xs")]
    pub source: String,
    /// Its path in the job's folder, which results and errors show. The default is `input`.
    pub name: Option<String>,
    /// `cav`, `smtlib`, `tip`, `tptp`, `nun`, `lts`, `aut`, `c` or `yml`. The default follows from the name or the text.
    pub input_format: Option<String>,
    /// Seconds for each conjecture.
    pub timeout: Option<f64>,
    /// A formula to check in place of the source's own conjectures.
    pub conjecture: Option<String>,
    /// The conjectures to check, counted from 0. The default is all.
    pub only: Option<Vec<usize>>,
    /// What the source imports.
    #[serde(default)]
    pub files: Uploads,
    /// The flags of `cavil check`, without their dashes.
    #[serde(default)]
    pub options: BTreeMap<String, Values>,
}

/// What `cavil run` does.
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, expecting = "an object")]
pub struct Run {
    /// The path of the `.cvt` program, from the working directory.
    pub program: String,
    /// The program, and all that it names.
    pub files: Uploads,
    /// Where in the job's folder the program runs.
    #[serde(default)]
    pub working_directory: String,
    /// The program's variables.
    #[serde(default)]
    #[schema(value_type = BTreeMap<String, Values>)]
    pub inputs: Inputs,
    /// Seconds for the whole run.
    pub timeout: Option<f64>,
    /// The most rounds of a `REPEAT`.
    pub max_rounds: Option<usize>,
}

pub type Inputs = BTreeMap<String, Values>;

/// One value, or a list of them.
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(untagged, expecting = "expected a text, a number, `true`, `false`, or a list of those")]
pub enum Values {
    One(Scalar),
    Many(Vec<Scalar>),
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(untagged)]
pub enum Scalar {
    Text(String),
    #[schema(value_type = f64)]
    Number(serde_json::Number),
    Switch(bool),
}

impl Submission {
    /// Finds the faults that need no worker to be found.
    pub fn validate(&self) -> Result<(), String> {
        match (&self.check, &self.run) {
            (Some(check), None) => {
                inside(check.name())?;
                check.options()?;
                check.files.decoded().map(drop)
            }
            (None, Some(run)) => {
                run.timeout()?;
                run.folder()?;
                run.files.decoded().map(drop)
            }
            _ => Err("a job has either `check` or `run`".into()),
        }
    }
}

impl Check {
    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or("input")
    }

    pub fn options(&self) -> Result<Options, String> {
        let timeout = self.timeout.map(|it| ("timeout".to_owned(), it.to_string()));
        let format = self.input_format.clone().map(|it| ("input_format".to_owned(), it));
        let mut all = pairs(&self.options).into_iter().chain(timeout).chain(format);
        all.try_fold(Options::default(), |options, (name, value)| {
            options.with(&name, &value).map_err(|error| format!("`{name}`: {error}"))
        })
    }
}

impl Run {
    pub fn inputs(&self) -> Vec<(String, String)> {
        pairs(&self.inputs)
    }

    pub fn timeout(&self) -> Result<Duration, String> {
        let Some(seconds) = self.timeout else { return Ok(Duration::MAX) };
        let options = Options::default().with("timeout", &seconds.to_string());
        options.map(|it| it.timeout()).map_err(|error| format!("`timeout`: {error}"))
    }

    /// The working directory, from the job's folder.
    pub fn folder(&self) -> Result<PathBuf, String> {
        inside(&self.working_directory)
    }
}

/// Each name with each of its values, as a command line would have them.
fn pairs(named: &BTreeMap<String, Values>) -> Vec<(String, String)> {
    let text = |value: &Scalar| match value {
        Scalar::Text(text) => text.clone(),
        Scalar::Number(number) => number.to_string(),
        Scalar::Switch(switch) => switch.to_string(),
    };
    let mut pairs = Vec::new();
    for (name, values) in named {
        let values = match values {
            Values::One(value) => std::slice::from_ref(value),
            Values::Many(values) => values,
        };
        pairs.extend(values.iter().map(|value| (name.clone(), text(value))));
    }
    pairs
}
