//! Which axioms do some conjectures exercise? A [`Study`] finds a minimal set of axioms for each,
//! and then forbids axioms to force other proofs.
//!
//! The axioms are numbers here, and all that is known of them comes from a [`Prover`].
//!
//! This crate is internal to Cavil and may change in any release. Use the `cavil` crate.

mod audit;
mod findings;
mod frontier;
mod guidance;
mod oracle;
mod prover;
mod search;
mod set;
mod shrink;
mod study;

pub use findings::{Exchange, Findings, Minimal, Standing, Tested};
pub use frontier::Order;
pub use guidance::Table;
pub use prover::{Answer, Goal, Open, Prover};
pub use set::Set;
pub use study::{Plan, Study, Test};
