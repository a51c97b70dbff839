//! The tester's own syntax tree, which the generator builds, the printers write and the oracle reads.

mod case;
mod catalogue;
mod template;
mod term;
mod types;

pub use case::{Case, Clause, Datatype, Declaration, Definition, Dialect, Restriction, Style};
pub use catalogue::Catalogue;
pub use template::{Expansion, Sexp};
pub use term::{Kind, Meaning, Symbol, Term};
pub use types::{Substitution, Ty};
