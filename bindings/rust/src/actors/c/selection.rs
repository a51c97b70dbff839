//! A verifier for each property.

use std::sync::Arc;

use cavil_c::Property;

use super::{
    Actor, ActorType, Artifact, ArtifactType, Artifacts, Failure, NAME, Settings, Step,
    built_in_type, source,
};
use crate::Diagnostic;

const PROPERTIES: [&str; 4] = ["unreach-call", "assert", "no-overflow", "other"];

/// Its options name a registered verifier for some properties. Cavil has the rest.
#[derive(Default)]
pub(super) struct Selector(Vec<(String, String)>);

impl Actor for Selector {
    fn name(&self) -> &str {
        "by-property"
    }

    fn actor_type(&self) -> ActorType {
        built_in_type("AlgorithmSelector")
    }

    fn configured(&self, options: &[(String, String)]) -> Result<Arc<dyn Actor>, Diagnostic> {
        match options.iter().find(|it| !PROPERTIES.contains(&&*it.0)) {
            Some((name, _)) => {
                Err(Diagnostic::error(format!("there is no property called `{name}`"))
                    .with_help(format!("they are {}", PROPERTIES.join(", "))))
            }
            None => Ok(Arc::new(Self([&self.0, options].concat()))),
        }
    }

    fn act(&self, inputs: &Artifacts, step: &Step) -> Result<Artifacts, Failure> {
        let property = match inputs["spec"].is_absent() {
            true => Property::Errors,
            false => {
                Property::read(&source(&Settings::default().checker_for(step)?, inputs, "spec")?)?
            }
        };
        let verifier = self.0.iter().rfind(|it| it.0 == property.name()).map_or(NAME, |it| &it.1);
        step.note(format!("{verifier} is the verifier for {}", property.name()));
        Ok(Artifacts::default()
            .with("actordef", Artifact::from_text(ArtifactType::ACTOR_DEFINITION, verifier)))
    }
}
