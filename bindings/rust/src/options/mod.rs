//! Options, which flags, attributes and programs all set through one table.

mod machine;
pub(crate) mod parse;
mod subjects;
mod table;

use std::time::Duration;

use cavil_formats::{Attribute, Context, Diagnostic, Location, Source};
use cavil_logic::{Outcome, Settings};
use cavil_sat::Budget;

use crate::prover::Prover;
use crate::registry::AUTO;
pub(crate) use subjects::Subject;
pub use table::OptionInfo;
use table::{Given, TABLE};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

/// How to read and check. Attributes on a conjecture take precedence over these.
///
/// ```
/// let options = cavil::Options::default().with("timeout", "0.5")?.with("card", "a=1..3")?;
/// assert!(options.with("card", "many").is_err());
/// # Ok::<(), cavil::OptionError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Options {
    pub(crate) settings: Settings,
    pub(crate) timeout: Option<Duration>,
    pub(crate) jobs: Option<usize>,
    pub(crate) memory: Option<u64>,
    pub(crate) strategy: String,
    pub(crate) solver: String,
    pub(crate) input_format: Option<String>,
    pub(crate) size_limit: u64,
    pub(crate) nesting_limit: usize,
    pub(crate) expect: Option<Outcome>,
    pub(crate) counterexamples: usize,
    pub(crate) eval: Vec<Location>,
    pub(crate) satisfy: bool,
    pub(crate) suggest: bool,
    pub(crate) shrink: bool,
    pub(crate) show_constants: bool,
    pub(crate) show_witnesses: bool,
    pub(crate) prover: Option<Prover>,
    pub(crate) systems: crate::lts::Settings,
    pub(crate) programs: crate::c::Settings,
    pub(crate) subjects: Vec<Subject>,
    /// The name and the text of each that was set, as a flag would have it.
    pub(crate) given: Vec<(&'static str, String)>,
}

/// An option that does not exist, or a value that it does not take.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OptionError {
    /// No option has this name.
    #[error("there is no option called `{0}`")]
    Unknown(String),
    /// The value is not of the form described.
    #[error("expected {0}")]
    Expected(&'static str),
}

impl Default for Options {
    fn default() -> Self {
        Self {
            settings: Settings::default(),
            timeout: None,
            jobs: None,
            memory: None,
            strategy: AUTO.into(),
            solver: AUTO.into(),
            input_format: None,
            size_limit: Source::SIZE_LIMIT,
            nesting_limit: Context::NESTING_LIMIT,
            expect: None,
            counterexamples: 1,
            eval: Vec::new(),
            satisfy: false,
            suggest: false,
            shrink: true,
            show_constants: false,
            show_witnesses: true,
            prover: None,
            systems: Default::default(),
            programs: Default::default(),
            subjects: Vec::new(),
            given: Vec::new(),
        }
    }
}

impl Options {
    /// Every option, in the order of the help.
    pub fn all() -> &'static [OptionInfo] {
        TABLE
    }

    /// Sets an option as `--name=value` would. In a name, `_` and `-` are the same.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        let option = OptionInfo::named(name).ok_or_else(|| OptionError::Unknown(name.into()))?;
        let (subject, value) = option.split(value);
        let place = Source::new(format!("--{}", option.name), value).whole();
        self.give(option, Given { subject, value, place })?;
        self.subjects.extend(subject.map(|name| Subject {
            option,
            name: name.into(),
            place: None,
        }));
        Ok(())
    }

    /// The same options with one more set. See [`Options::set`].
    pub fn with(mut self, name: &str, value: &str) -> Result<Self, OptionError> {
        self.set(name, value).map(|()| self)
    }

    /// The limits on memory and on the input that these options set, with no limit on time.
    pub fn limits(&self) -> Context {
        let mut context = Context::new(Budget::unlimited().with_memory_limit(self.memory()));
        (context.size_limit, context.nesting_limit) = (self.size_limit, self.nesting_limit);
        context
    }

    /// The time for each conjecture.
    pub fn timeout(&self) -> Duration {
        self.timeout.unwrap_or(DEFAULT_TIMEOUT)
    }

    pub(crate) fn jobs(&self) -> usize {
        self.jobs.unwrap_or_else(machine::cores)
    }

    pub(crate) fn memory(&self) -> u64 {
        self.memory.unwrap_or_else(|| machine::memory() / 2)
    }

    /// The warning about an option that does nothing for an input in this format, if one is set.
    pub(crate) fn for_other_inputs(&self, format: &str) -> Option<Diagnostic> {
        const FORMULAS: &str = "formulas";
        const SYSTEMS: &str = "`.lts` and `.aut` files";
        const PROGRAMS: &str = "C programs";
        let own = match format {
            "lts" | "aut" => SYSTEMS,
            "c" | "yml" => PROGRAMS,
            _ => FORMULAS,
        };
        self.given.iter().find_map(|(name, _)| {
            let option = OptionInfo::named(name)?;
            let inputs = match (option.group, option.name) {
                (table::SYSTEMS, _) => SYSTEMS,
                (table::PROGRAMS, _) => PROGRAMS,
                (_, "expect" | "satisfy") => own,
                (table::ANSWER | table::ENCODING, _) => FORMULAS,
                (_, "card" | "assume-termination" | "prover") => FORMULAS,
                _ => own,
            };
            (inputs != own).then(|| Diagnostic::warning(format!("`--{name}` is only for {inputs}")))
        })
    }

    /// Sets the option that is written on a conjecture.
    pub(crate) fn apply(&mut self, attribute: &Attribute) -> Result<(), Diagnostic> {
        let Attribute { key, subject, value } = attribute;
        let name = key.text();
        let Some(option) = OptionInfo::named(name) else {
            let names = TABLE.iter().filter(|it| it.is_attribute).map(|it| it.name);
            let names = names.collect::<Vec<_>>().join(", ").replace('-', "_");
            let error = key.error(format!("there is no attribute called `{name}`"));
            return Err(error.with_help(format!("the attributes are {names}")));
        };
        if !option.is_attribute {
            let error = key.error(format!("`{name}` cannot be set on a conjecture"));
            return Err(error.with_help(format!("use the flag `--{}`", option.name)));
        }
        if let (Some(subject), None) = (subject, option.subject) {
            let error = subject.error(format!("expected `=` or `,` after `{name}`"));
            return Err(error.with_help(format!("write `{name} = {}`", option.value)));
        }
        if value.is_none() && !option.is_boolean() {
            let error = key.error(format!("`{name}` needs a value"));
            return Err(error.with_help(format!("write `{name} = {}`", option.value)));
        }
        if let Some(place) = subject {
            self.subjects.push(Subject {
                option,
                name: place.text().into(),
                place: subject.clone(),
            });
        }
        let place = value.as_ref().unwrap_or(key);
        let given = Given {
            subject: subject.as_ref().map(Location::text),
            value: value.as_ref().map_or("true", |value| value.text().trim()),
            place: place.clone(),
        };
        self.give(option, given).map_err(|error| place.error(format!("{error} for `{name}`")))
    }

    fn give(&mut self, option: &OptionInfo, given: Given) -> Result<(), OptionError> {
        let subject = given.subject.map(|it| format!("{it}=")).unwrap_or_default();
        let text = subject + given.value;
        (option.set)(self, given).map(|()| self.given.push((option.name, text)))
    }
}
