//! Input texts, and the located diagnostics that every reader reports.

mod decoding;
mod diagnostic;
mod oddity;
mod source;

pub use decoding::is_plain;
pub use diagnostic::{Diagnostic, Severity};
pub use oddity::{Oddity, is_accent, lookalikes};
pub use source::{Location, Source, Span};
