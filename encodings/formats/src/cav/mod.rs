//! The `.cav` language, which docs/language.md describes.
//!
//! `syntax` parses one declaration at a time, `elaborate` adds it to a theory, with `infer` for
//! its terms, and `print` writes values and terms back.

mod elaborate;
mod infer;
mod print;
mod scope;
mod syntax;

use crate::{Context, Diagnostic, Document, Format, Source};
use elaborate::Elaborator;
pub use print::{Printer, show_name, show_problems};
pub use syntax::{Part, outline};

type Read<T> = Result<T, Diagnostic>;

/// Cavil's own language.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cav;

impl Format for Cav {
    fn name(&self) -> &'static str {
        "cav"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["cav"]
    }

    /// Text in no other format is read as this one, whose errors then say what is wrong with it.
    fn recognises(&self, _text: &str) -> bool {
        true
    }

    fn read(&self, source: &Source, context: &Context) -> Read<Document> {
        let mut elaborator = Elaborator::new(source, context)?;
        let claims = elaborator.file()?;
        Ok(scope::document(elaborator, claims))
    }
}
