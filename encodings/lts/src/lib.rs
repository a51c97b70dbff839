//! Labelled transition systems: reading them, searching their composition, and verifying it one
//! component at a time under learned assumptions (Giannakopoulou, Pasareanu and others, 2003-2008).
//!
//! This crate is internal to Cavil and may change in any release. Use the `cavil` crate.

mod aut;
mod bounded;
mod determinise;
mod explore;
mod fsp;
mod learning;
mod lts;
mod minimise;
mod product;
mod rename;
mod replay;
mod store;
mod system;
mod weakest;

pub use aut::{is_aut, show_aut};
pub use bounded::search_to_depth;
pub use explore::{Exploration, explore};
pub use fsp::{Model, is_fsp, show_fsp};
pub use learning::{
    Assumption, Failure, Heuristic, Learned, Learner, Premise, Rule, Teacher, check_premises, learn,
};
pub use lts::{Alphabet, Builder, ERROR, Label, Lts, State, Word};
pub use replay::{Fault, replay};
pub use system::{Component, System, shown};
pub use weakest::weakest_assumption;
