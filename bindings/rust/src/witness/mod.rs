//! Witness files, which docs/witnesses.md describes.
//!
//! Every later release must read what this one writes. So a file names things only as the input
//! does, in a notation that nothing else in Cavil shares, and `schema` may only gain optional keys.

mod fitting;
mod identity;
mod names;
mod read;
mod schema;
mod write;

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use serde_json::Value as Json;

use crate::Report;
use crate::draft::Draft;
pub(crate) use fitting::fitted;
pub(crate) use identity::{Import, Imports, Inputs};
pub(crate) use read::{about, bare_claims, claims, evidence, whole_model};
pub(crate) use schema::StoredModel;
pub(crate) use write::{exact_model, model as stored_model};

/// Down to this depth a file has a line for each key and item.
const SPREAD_DEPTH: usize = 5;

/// The answers to the conjectures of one input, in the form that [`crate::Checker::validate`] reads.
///
/// ```
/// use cavil::{Checker, Source, Validity, Witness};
///
/// let checker = Checker::default();
/// let theory = checker.read(&Source::new("rev.cav", "conjecture same: rev xs = xs"))?;
/// let witness = Witness::new([&checker.check(&theory.conjectures()[0])?]);
/// let validations = checker.validate(&theory, &Source::new("rev.json", witness.to_json()))?;
/// assert_eq!(validations[0].validity, Validity::Confirmed);
/// # Ok::<(), cavil::Diagnostic>(())
/// ```
#[derive(Clone, Debug)]
pub struct Witness {
    file: schema::File,
    /// That of the first counterexample in others' formats, by their extensions.
    exports: BTreeMap<String, String>,
}

impl Witness {
    /// The witness for these reports. Those about another input than the first are left out.
    pub fn new<'a>(reports: impl IntoIterator<Item = &'a Report>) -> Self {
        let reports: Vec<&Report> = reports.into_iter().collect();
        let own = reports.iter().filter(|it| it.inputs.is_same(&reports[0].inputs));
        let exports = own
            .clone()
            .filter_map(|it| it.account.as_ref())
            .map(|it| &it.exports)
            .find(|it| !it.is_empty());
        let file = schema::File {
            format: schema::FORMAT,
            producer: format!("cavil {}", env!("CARGO_PKG_VERSION")),
            problem: reports.first().map(|it| it.inputs.identity()).unwrap_or_default(),
            claims: own.map(|report| write::claim(report)).collect(),
        };
        Self { file, exports: exports.cloned().unwrap_or_default() }
    }

    /// SV-COMP's witness 1.0, if a whole C program has a counterexample.
    pub fn to_graphml(&self) -> Option<&str> {
        self.exports.get("graphml").map(|it| &**it)
    }

    /// The same in its version 2.0.
    pub fn to_yaml(&self) -> Option<&str> {
        self.exports.get("yml").map(|it| &**it)
    }

    /// The text of the file.
    pub fn to_json(&self) -> String {
        let mut text = String::new();
        lay_out(&serde_json::to_value(&self.file).unwrap_or_default(), 0, &mut text);
        text + "\n"
    }

    /// Writes the file, in SV-COMP's format if it is named `.graphml`, `.yml` or `.yaml`. Whatever happens, `path` has either its old content or all of the new.
    pub fn write(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let extension = path.as_ref().extension().unwrap_or_default().to_ascii_lowercase();
        let text = match extension.to_str() {
            Some("graphml") => self.to_graphml().map(String::from),
            Some("yml" | "yaml") => self.to_yaml().map(String::from),
            _ => Some(self.to_json()),
        };
        let refusal = || {
            io::Error::new(
                io::ErrorKind::Unsupported,
                "that format is for a counterexample to a whole C program",
            )
        };
        Draft::write(path.as_ref(), &text.ok_or_else(refusal)?)?.commit()
    }
}

fn lay_out(json: &Json, depth: usize, text: &mut String) {
    let (brackets, items): (_, Vec<(Option<&String>, &Json)>) = match json {
        Json::Array(items) => (['[', ']'], items.iter().map(|it| (None, it)).collect()),
        Json::Object(map) => (['{', '}'], map.iter().map(|(key, it)| (Some(key), it)).collect()),
        _ => return *text += &json.to_string(),
    };
    let line = |depth: usize| format!("\n{}", "  ".repeat(depth));
    let (first, between, last) = match depth < SPREAD_DEPTH && !items.is_empty() {
        true => (line(depth + 1), line(depth + 1), line(depth)),
        false => (String::new(), " ".to_owned(), String::new()),
    };
    text.push(brackets[0]);
    for (at, (key, item)) in items.into_iter().enumerate() {
        text.extend(if at == 0 { ["", &first] } else { [",", &between] });
        text.extend(key.map(|key| format!("{}: ", Json::from(&**key))));
        lay_out(item, depth + 1, text);
    }
    *text += &last;
    text.push(brackets[1]);
}
