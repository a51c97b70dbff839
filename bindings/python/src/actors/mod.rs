//! Artifacts, compositions and their runs.

mod artifacts;
mod compositions;
mod runner;

pub use artifacts::{Artifact, ArtifactType};
pub use compositions::{Composition, Guard};
pub use runner::{Runner, Trace};
