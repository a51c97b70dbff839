//! C programs: counterexamples, proofs, tests and witnesses.
//!
//! A [`Unit`] is a preprocessed text with its syntax tree. It is lowered to a [`Program`] of simple
//! instructions, which is unwound into circuits, and run by an interpreter that confirms what they
//! find. Everything else, from a line to reach to a witness to follow, is a rewriting of the text.
//!
//! This crate is internal to Cavil and may change in any release. Use the `cavil` crate.

mod generate;
mod header;
mod interpret;
mod lower;
mod program;
mod property;
pub mod rewrite;
mod search;
pub mod suite;
mod text;
mod unwind;
pub mod witness;
mod xml;

pub use generate::{Generated, Reach, generate};
pub use header::Header;
pub use interpret::{Consumed, Run, run};
pub use lower::lower;
pub use program::{DataModel, Ending, Program, Scalar};
pub use property::{Definition, Property};
pub use search::{Means, Method, Searched, search};
pub use text::{Span, Unit};
