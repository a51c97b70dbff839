//! What is asked of a program: SV-COMP's property files, and its task definitions.

use cavil_actors::yaml;
use cavil_logic::text::{Diagnostic, Location, Source};

use crate::{DataModel, Ending, Run};

/// What must not happen.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Property {
    /// A call of `reach_error` or `__VERIFIER_error`, or a failed `assert`.
    Errors,
    /// A call of this function.
    Call(String),
    /// A failed `assert`.
    Assertions,
    /// A signed overflow.
    Overflow,
    /// Nothing of the program's own: only what a rewriting has added.
    Nothing,
    /// What this formula of a property file says, which Cavil cannot check.
    Other(String),
}

/// A task of SV-COMP.
#[derive(Clone, Debug)]
pub struct Definition {
    /// The path of the program, and where that is written.
    pub program: (String, Location),
    /// Those of the property files.
    pub properties: Vec<(String, Location)>,
    /// The data model, if it has one.
    pub model: Option<DataModel>,
}

impl Property {
    /// The property of this name, as in `unreach-call`.
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "unreach-call" => Some(Self::Call("reach_error".into())),
            "assert" => Some(Self::Assertions),
            "no-overflow" => Some(Self::Overflow),
            _ => None,
        }
    }

    /// Reads a `.prp` file. To cover a call is to look for a run that makes it.
    pub fn read(source: &Source) -> Result<Self, Diagnostic> {
        let text: String = source.text().split_whitespace().collect();
        let between = |start: &str, end: &str| text.strip_prefix(start)?.strip_suffix(end);
        let called = between("CHECK(init(main()),LTL(G!call(", "())))");
        let called = called.or_else(|| between("COVER(init(main()),FQL(COVEREDGES(@CALL(", "))))"));
        Ok(
            match called
                .filter(|name| name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_'))
            {
                Some("__assert_fail") => Self::Assertions,
                Some(name) => Self::Call(name.into()),
                None if text == "CHECK(init(main()),LTL(G!overflow))" => Self::Overflow,
                None if text.starts_with("CHECK(") || text.starts_with("COVER(") => {
                    Self::Other(Vec::from_iter(source.text().split_whitespace()).join(" "))
                }
                None => {
                    let error = source.error(0..0, "expected a property");
                    return Err(error.with_help(
                        "one is `CHECK( init(main()), LTL(G ! call(reach_error())) )`",
                    ));
                }
            },
        )
    }

    /// SV-COMP's name for it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Errors | Self::Call(_) => "unreach-call",
            Self::Assertions => "assert",
            Self::Overflow => "no-overflow",
            Self::Nothing | Self::Other(_) => "other",
        }
    }

    /// As in a property file.
    pub fn text(&self) -> String {
        let formula = match self {
            Self::Errors => "G ! call(reach_error())".into(),
            Self::Call(name) => format!("G ! call({name}())"),
            Self::Assertions => "G ! call(__assert_fail())".into(),
            Self::Overflow => "G ! overflow".into(),
            Self::Nothing => "true".into(),
            Self::Other(text) => return text.clone(),
        };
        format!("CHECK( init(main()), LTL({formula}) )")
    }

    /// The property of SV-COMP's that a run breaks, if it breaks this one.
    pub fn broken_by(&self, run: &Run) -> Self {
        match (self, &run.ending) {
            (Self::Errors, Ending::Violated(how)) => {
                how.split('`').nth(1).map_or(Self::Assertions, |name| Self::Call(name.into()))
            }
            _ => self.clone(),
        }
    }

    /// Whether it forbids a call of this function.
    pub(crate) fn forbids(&self, function: &str) -> bool {
        let is_assertion = ["__assert_fail", "__assert_rtn", "__assert"].contains(&function);
        match self {
            Self::Errors => is_assertion || ["reach_error", "__VERIFIER_error"].contains(&function),
            Self::Call(name) => name == function,
            Self::Assertions => is_assertion,
            Self::Overflow | Self::Nothing | Self::Other(_) => false,
        }
    }
}

impl Definition {
    /// Reads a `.yml` file.
    pub fn read(source: &Source) -> Result<Self, Diagnostic> {
        let task = yaml::read_alone(source)?;
        let path = |node: &yaml::Node| Ok((node.text()?.to_owned(), node.place.clone()));
        let files = task.required("input_files")?;
        let [program] = files.items() else { return Err(files.error("expected one input file")) };
        let option = |name| task.get("options").and_then(|options| options.get(name));
        option("language")
            .map(|it| it.parsed("the language C", |it| (it == "C").then_some(())))
            .transpose()?;
        let properties = task.get("properties").map_or(&[][..], yaml::Node::items).iter();
        Ok(Self {
            program: path(program)?,
            properties: properties
                .map(|it| path(it.required("property_file")?))
                .collect::<Result<_, Diagnostic>>()?,
            model: option("data_model")
                .map(|it| it.parsed("ILP32 or LP64", DataModel::named))
                .transpose()?,
        })
    }
}
