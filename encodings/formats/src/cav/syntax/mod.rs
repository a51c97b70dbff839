//! From text to syntax trees. Notation that needs no types to be understood is expanded here.

mod advice;
mod binders;
mod braces;
mod brackets;
mod declarations;
mod lexer;
mod operators;
mod outline;
mod parser;
mod spellings;
mod statements;
mod terms;
mod tree;
mod type_declarations;
mod types;

pub use lexer::{is_operator, is_word};
pub use operators::{Associativity, Fixity, Operators, level};
pub use outline::{Part, outline};
pub use parser::Parser;
pub use tree::*;
