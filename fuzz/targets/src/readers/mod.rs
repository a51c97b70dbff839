//! The targets.

mod pipelines;
mod problems;
mod programs;
mod systems;
mod witnesses;

use std::hint::black_box;
use std::sync::Arc;

use cavil_formats::{Context, Diagnostic, Loader, Source};
use cavil_sat::Budget;

use crate::{SEPARATOR, Target};

/// Every reader. Each also has a program in `fuzz/shims`.
pub const TARGETS: &[Target] = &[
    problems::CAV,
    problems::SMTLIB,
    problems::TPTP,
    problems::NUN,
    problems::KKI,
    systems::LTS,
    programs::C,
    programs::SV_COMP,
    pipelines::CVT,
    witnesses::WITNESS,
];

/// Gives one text for every import, in place of the file system.
struct Only(Vec<u8>);

impl Loader for Only {
    fn load(&self, path: &str, _: &Source, size_limit: u64) -> Result<Source, Diagnostic> {
        Source::from_reader(path, &self.0[..], size_limit)
    }
}

/// The first text of an input, and the rest.
fn split(input: &[u8]) -> (&[u8], &[u8]) {
    let mut parts = input.splitn(2, |&byte| byte == SEPARATOR);
    (parts.next().unwrap_or_default(), parts.next().unwrap_or_default())
}

fn joined(first: &str, second: &str) -> String {
    format!("{first}{}{second}", char::from(SEPARATOR))
}

fn source(name: &str, bytes: &[u8]) -> Option<Source> {
    accepted(Source::from_reader(name, bytes, Source::SIZE_LIMIT))
}

fn context(imported: &[u8], budget: &Budget) -> Context {
    let mut context = Context::new(budget.clone());
    context.loader = Arc::new(Only(imported.into()));
    context
}

fn render(diagnostic: &Diagnostic) {
    black_box(diagnostic.to_string());
}

fn accepted<T>(result: Result<T, Diagnostic>) -> Option<T> {
    result.inspect_err(render).ok()
}

/// The text as a seed, if it has any of these marks of a language.
fn marked(text: &str, marks: &[&str]) -> Vec<String> {
    marks.iter().find(|mark| text.contains(*mark)).map(|_| text.into()).into_iter().collect()
}
