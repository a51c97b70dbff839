//! The options for C programs.

use cavil_c::{DataModel, Property};
use cavil_formats::Context;

use crate::registry::AUTO;
use crate::{Diagnostic, OptionError, Options, Source};

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub model: Option<DataModel>,
    /// A name, the text of a property file, or the path of one.
    pub property: Option<String>,
    pub function: Option<String>,
    pub setup: Option<String>,
    pub pre: Option<Source>,
    pub post: Option<Source>,
    pub against: Option<String>,
    pub reach: Option<usize>,
}

/// Whether this is what a property file has, and not its path.
pub(super) fn is_stated(text: &str) -> bool {
    ["CHECK", "COVER"]
        .iter()
        .filter_map(|it| text.trim_start().strip_prefix(it))
        .any(|rest| rest.trim_start().starts_with('('))
}

impl Settings {
    pub fn set_model(&mut self, name: &str) -> Result<(), OptionError> {
        DataModel::named(name)
            .map(|it| self.model = Some(it))
            .ok_or(OptionError::Expected("ILP32 or LP64"))
    }

    /// Whether they replace the properties of a task definition.
    pub(super) fn asks_otherwise(&self) -> bool {
        self.property.is_some() || self.reach.is_some() || self.function.is_some()
    }

    pub(super) fn property_file(&self) -> Option<&str> {
        self.property.as_deref().filter(|it| Property::named(it).is_none() && !is_stated(it))
    }

    pub(super) fn property(&self, context: &Context) -> Result<Option<Property>, Diagnostic> {
        let read = |given: &String| match self.property_file() {
            Some(path) => {
                let help = "a property is unreach-call, assert, no-overflow or a .prp file";
                Property::read(
                    &super::attachment("property", path, context)
                        .map_err(|it| it.with_help(help))?,
                )
            }
            None => Property::named(given)
                .map_or_else(|| Property::read(&Source::new("--property", given)), Ok),
        };
        self.property.as_ref().map(read).transpose()
    }

    /// Refuses options that do not go together.
    pub(super) fn admit(&self, options: &Options) -> Result<(), Diagnostic> {
        let given = [
            ("setup", self.setup.is_some()),
            ("pre", self.pre.is_some()),
            ("post", self.post.is_some()),
            ("against", self.against.is_some()),
        ];
        let message = match given.into_iter().find(|it| it.1) {
            Some((option, _)) if self.function.is_none() => {
                format!("`--{option}` needs `--function`")
            }
            _ if self.reach.is_some()
                && (self.property.is_some() || self.post.is_some() || self.against.is_some()) =>
            {
                "`--reach` takes the place of `--property`, `--post` and `--against`".into()
            }
            _ if options.satisfy => "`--satisfy` is only for formulas".into(),
            _ if options.strategy != AUTO => "`--strategy` does not apply to a C program".into(),
            _ => return Ok(()),
        };
        Err(Diagnostic::error(message))
    }
}
