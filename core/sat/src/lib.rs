//! Budgets, circuits, CNF and SAT solvers.
//!
//! This crate is internal to Cavil and may change in any release. Use the `cavil` crate.
//!
//! ```
//! use cavil_sat::{Backend, Bits, Budget, CircuitSolver};
//!
//! let mut sat = CircuitSolver::new(&Backend::default());
//! let x = sat.fresh_unsigned(4);
//! let square = sat.mul(&x, &x);
//! let goal = sat.equal(&square, &Bits::constant(49));
//! assert!(sat.solve(&[goal], &Budget::unlimited())?);
//! assert_eq!(sat.integer(&x), Some(7));
//! # Ok::<(), cavil_sat::SolveError>(())
//! ```

mod bits;
mod budget;
mod cardinality;
mod circuit;
mod circuit_solver;
mod cnf;
mod lit;
mod memory;
mod model;
mod proof;
mod solver;
mod stack;

pub use bits::Bits;
pub use budget::{Budget, Pacer, Stop};
pub use circuit::Circuit;
pub use circuit_solver::CircuitSolver;
pub use cnf::Cnf;
pub use lit::Lit;
pub use proof::Refutation;
pub use solver::{Backend, Capabilities, SolveError, Solver};
pub use stack::deep;
