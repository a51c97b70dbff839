//! The options of a search for minimal sets.

use std::time::Duration;

use cavil_coverage::Order;

use crate::options::parse;
use crate::{Diagnostic, OptionError};

/// The name under which Cavil is its own prover.
const OWN: &str = "cavil";

/// How to search. The names and values are those of the flags of `cavil coverage`: `prover`,
/// `search`, `beam-width`, `max-calls` and `call-timeout`.
#[derive(Clone, Debug)]
pub struct Settings {
    pub(crate) prover: String,
    search: Order,
    width: Option<usize>,
    pub(crate) most_calls: Option<u64>,
    pub(crate) call_time: Duration,
}

const SEARCHES: [(&str, Order); 3] =
    [("beam", Order::Beam(None)), ("breadth", Order::Breadth), ("depth", Order::Depth)];

impl Default for Settings {
    fn default() -> Self {
        let (search, call_time) = (Order::Beam(None), Duration::from_secs(1));
        Self { prover: OWN.into(), search, width: None, most_calls: None, call_time }
    }
}

impl Settings {
    /// Sets an option as `--name=value` would. In a name, `_` and `-` are the same.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        match &*name.replace('_', "-") {
            "prover" => self.prover = value.into(),
            "search" => {
                let found = SEARCHES.into_iter().find(|it| it.0 == value);
                self.search = found.ok_or(OptionError::Expected("beam, breadth or depth"))?.1;
            }
            "beam-width" => self.width = Some(parse::positive(value)?),
            "max-calls" => self.most_calls = Some(parse::whole(value)?),
            "call-timeout" => self.call_time = parse::seconds(value)?,
            _ => return Err(OptionError::Unknown(name.into())),
        }
        Ok(())
    }

    /// The same settings with one more set.
    pub fn with(mut self, name: &str, value: &str) -> Result<Self, OptionError> {
        self.set(name, value).map(|()| self)
    }

    pub(crate) fn is_own_prover(&self) -> bool {
        self.prover == OWN
    }

    pub(super) fn order(&self) -> Result<Order, Diagnostic> {
        match (self.search, self.width) {
            (Order::Beam(_), width) => Ok(Order::Beam(width)),
            (order, None) => Ok(order),
            _ => Err(Diagnostic::error("only the search `beam` has a width")),
        }
    }

    pub(super) fn search(&self) -> &'static str {
        SEARCHES.into_iter().find(|it| it.1 == self.search).map_or("", |it| it.0)
    }
}
