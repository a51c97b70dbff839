//! A composition, with its parts still apart.

use cavil_sat::{Budget, Stop};

use crate::explore::compose_preferring;
use crate::{Label, Lts};

/// What follows this in a label only keeps hidden actions of the same name apart.
pub(crate) const HIDDEN: char = '\u{1}';

/// Processes that run in parallel.
#[derive(Clone, Debug, Default)]
pub struct System {
    /// In the order in which they are written.
    pub components: Vec<Component>,
}

/// One process of a [`System`].
#[derive(Clone, Debug)]
pub struct Component {
    /// Such as `phil.0:PHIL`.
    pub name: String,
    /// The names of its definition, and of the compositions that it is in.
    pub origins: Vec<String>,
    /// Its behaviour.
    pub lts: Lts,
    /// Whether it only watches: it allows each of its actions always, though some lead to an error.
    pub is_property: bool,
    /// The number and the name of the outermost composition around it that hides actions.
    pub(crate) enclosure: Option<(usize, Label)>,
}

impl System {
    /// The behaviour of each component.
    pub fn parts(&self) -> Vec<&Lts> {
        self.components.iter().map(|component| &component.lts).collect()
    }

    /// All the components as one, in which the hidden actions are internal.
    pub fn composed(&self, budget: &Budget) -> Result<Lts, Stop> {
        self.composed_preferring(|_| true, budget)
    }

    pub(crate) fn composed_preferring(
        &self,
        is_preferred: impl Fn(Option<&Label>) -> bool,
        budget: &Budget,
    ) -> Result<Lts, Stop> {
        compose_preferring(&self.parts(), is_preferred, budget)?
            .hiding(|label| label.contains(HIDDEN), budget)
    }
}

/// An action as users know it. A hidden one has the name that it had, and an internal one is `tau`.
pub fn shown(label: Option<&Label>) -> &str {
    label.and_then(|it| it.split(HIDDEN).next()).unwrap_or("tau")
}
