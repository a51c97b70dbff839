//! Artifacts, the actors that exchange them, and compositions of actors, after CoVeriTeam.
//!
//! An [`Actor`] turns [`Artifacts`] into others. A [`Composition`] is a tree of actors whose
//! [`Signature`] is inferred as it is built. A [`Runner`] runs one, or a whole `.cvt` program, and
//! keeps a [`Trace`].
//!
//! This crate is internal to Cavil and may change in any release. Use the `cavil` crate.

mod access;
mod actor;
mod archive;
mod artifact;
mod catalogue;
mod compose;
mod cvt;
mod external;
mod files;
mod process;
mod run;
mod utility;
pub mod yaml;

pub use actor::{Actor, ActorType, Failure, Signature};
pub use archive::Policy;
pub use artifact::{Artifact, ArtifactType, Artifacts, Verdict};
pub use catalogue::Catalogue;
pub use compose::{Composition, Guard};
pub use external::Tool;
pub use run::{Event, Runner, Step, Trace};

/// What the service and its clients need besides.
pub mod hosting {
    pub use crate::access::{Enclosure, Needed, normalised};
    pub use crate::cvt::read_program;
    pub use crate::files::{regular, shown};
    pub use crate::process::{Ended, Limits, Watch};
    pub use crate::run::hosting::{for_guest, register, registered, survey};
    pub use crate::run::new_folder;
}

use cavil_logic::Name;
use cavil_logic::text::{Diagnostic, Location, Source};

/// Names in backquotes, with commas between them.
fn listed(names: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    let names: Vec<String> = names.into_iter().map(|name| format!("`{name}`")).collect();
    if names.is_empty() { "none".into() } else { names.join(", ") }
}
