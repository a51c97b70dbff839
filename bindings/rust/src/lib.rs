//! Finds counterexamples to putative theorems.
//!
//! A [`Checker`] reads a [`Source`] into a [`Theory`], and checks each of its conjectures to give
//! a [`Report`]. [`Options`] say how. Formats, strategies and SAT solvers are [`plugin`]s.
//! The [`relational`] engine can also be used on its own, [`actors`] make pipelines, and
//! [`coverage`] tells which axioms a theory's conjectures exercise. [`lts`] is about
//! transition systems.

#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/relational.md")]
struct RelationalManual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/writing-actors.md")]
struct ActorsManual;

pub mod actors;
pub mod c;
mod cache;
mod checker;
pub mod coverage;
mod draft;
mod drawing;
mod explain;
#[doc(hidden)]
pub mod internal;
mod json;
pub mod lts;
mod options;
pub mod plugin;
mod portfolio;
mod prover;
mod registry;
pub mod relational;
mod remote;
mod report;
mod supervise;
mod task;
mod theory;
mod threads;
mod validation;
mod witness;

pub use cavil_formats::{Diagnostic, Location, Severity, Source};
pub use cavil_logic::text::Span;
pub use cavil_logic::{Outcome, Reason, ReasonKind, Scope};
pub use checker::{Checker, Conversion, Interrupter, Progress};
pub use explain::{Vacuity, VacuityKind};
pub use options::{OptionError, OptionInfo, Options};
pub use registry::Registry;
pub use report::{Binding, Domain, Example, Report, Run};
pub use theory::{Conjecture, Theory};
pub use validation::{Validation, Validity};
pub use witness::Witness;
