//! `cavil._native`: what the Python package needs of Rust. `_native.pyi` has its types.
//!
//! This crate is internal to Cavil and may change in any release.

mod actors;
mod c;
mod checking;
mod coverage;
mod drawing;
mod errors;
mod imports;
mod lts;
mod models;
mod outline;
mod place;
mod relational;
mod strategy;
mod waiting;

use pyo3::prelude::*;

/// Runs the `cavil` command.
#[pyfunction]
fn command(py: Python, words: Vec<std::ffi::OsString>, itself: Vec<std::ffi::OsString>) -> u8 {
    py.detach(|| cavil_cli::main(words, &itself))
}

/// A name as `.cav` text.
#[pyfunction]
fn show_name(name: &str) -> String {
    cavil_formats::cav::show_name(name)
}

#[pyfunction]
fn version() -> &'static str {
    env!("CARGO_PKG_VERSION")
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        actors::{Artifact, ArtifactType, Composition, Guard, Runner, Trace},
        c::generate_tests,
        checking::{Report, Theory},
        command,
        coverage::Coverage,
        drawing::{instance_html, model_html, result_html, value_html},
        lts::{automaton_forms, composition, read_text, validate, weakest_assumption},
        models::{Memory, Model, Models},
        outline::outline,
        place::try_place,
        relational::{Bounds, Instance, Instances, Term},
        show_name, version,
    };
}
