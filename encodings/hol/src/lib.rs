//! The `relational` strategy: higher-order logic in relations, after Nitpick (Blanchette and
//! Nipkow, 2010).
//!
//! A [`plan`] says what does not depend on sizes. The [`search`] goes through scopes, and has
//! each [encoded](encode) for the relational engine. A [`first_order`] problem takes a shorter way.
//!
//! This crate is internal to Cavil and may change in any release. Use the `cavil` crate.

mod encode;
mod first_order;
mod plan;
mod search;
#[cfg(test)]
mod tests;

use cavil_logic::{Conclusion, Search, Strategy};
use cavil_sat::Stop;

pub use first_order::{Cores, Selection};
pub use search::combinations;

/// Searches scope by scope, with infinite types cut to a finite part.
#[derive(Clone, Copy, Debug, Default)]
pub struct Relational;

impl Strategy for Relational {
    fn name(&self) -> &str {
        "relational"
    }

    fn covers_the_sizes(&self) -> bool {
        true
    }

    fn search(&self, search: &Search) -> Result<Conclusion, Stop> {
        first_order::run(search)?.map_or_else(|| search::run(search), Ok)
    }
}
