//! Whether a witness shows what it claims. A violation is confirmed only by a run of the program itself.

use cavil_c::suite::Test;
use cavil_c::witness::Automaton;
use cavil_c::{Ending, Property, Run, Searched, Unit, search};
use cavil_formats::Context;
use serde_json::Value as Json;

use super::checking::{ending, finding, inputs_of, means};
use super::{Input, MAIN, Posed};
use crate::witness::{about, bare_claims};
use crate::{Diagnostic, Options, Outcome, Source, Validation, Validity};

type Judgement = (Validity, String);

pub(super) fn validate(
    input: &Input,
    witness: &Source,
    options: &Options,
    context: &Context,
) -> Result<Vec<Validation>, Diagnostic> {
    let validation = |posed: Posed, claim, (validity, reason)| Validation {
        conjecture: posed.name,
        claim,
        validity,
        reason,
        assumes: Vec::new(),
        report: None,
    };
    if !witness.text().trim_start().starts_with('{') {
        let (posed, automaton) = input.with_witness(witness, options, context)?;
        let judged = followed(&posed, &automaton, options, context)?.0;
        return Ok(vec![validation(posed, Outcome::Counterexample, judged)]);
    }
    let judge = |(name, claim, evidence): (String, Outcome, Option<Json>)| {
        let named = Property::named(&name).filter(|it| !matches!(it, Property::Call(_)));
        let posed = input.posed(&name, (named, None), options, context)?;
        let program = posed.lowered(context)?;
        let judged = match claim {
            _ if posed.name != name => (
                Validity::Unknown,
                format!("the claim is about `{name}`; give the options that it was made with"),
            ),
            _ if matches!(posed.property, Property::Other(_)) => {
                (Validity::Unknown, "the property is not supported".into())
            }
            Outcome::Counterexample | Outcome::Potential => {
                let test = evidence.as_ref().and_then(inputs_of).ok_or_else(|| {
                    about(witness, "claims", "this is no witness for a C program".to_owned())
                })?;
                replayed(&posed, &test.run(&program, &context.budget)?)
            }
            Outcome::Proved => {
                let searched = search(&program, means(&[], options, context));
                match (&searched.violation, finding(&searched, &posed.unit).outcome) {
                    (Some((run, _)), _) => (
                        Validity::Refuted,
                        format!("there is a run in which {}", ending(&posed.unit, run)),
                    ),
                    (_, Outcome::Proved) => (Validity::Confirmed, "Cavil proves it too".into()),
                    _ => undecided(&searched, &posed.unit),
                }
            }
            _ => (Validity::Unknown, format!("the answer `{claim}` claims nothing")),
        };
        Ok(validation(posed, claim, judged))
    };
    bare_claims(witness)?.into_iter().map(judge).collect()
}

impl Input {
    /// A witness in one of SV-COMP's formats, and the program as it means it.
    pub fn with_witness(
        &self,
        witness: &Source,
        options: &Options,
        context: &Context,
    ) -> Result<(Posed, Automaton), Diagnostic> {
        let automaton = Automaton::read(witness)?;
        let named = automaton
            .specification
            .as_ref()
            .and_then(|it| Property::read(&Source::new(witness.name(), it)).ok());
        let own = self
            .properties
            .iter()
            .find(|it| Some(&it.1) == named.as_ref())
            .or(self.properties.first());
        let posed =
            self.posed(own.map_or(MAIN, |it| &it.0), (named, automaton.model), options, context)?;
        if !posed.is_standard {
            return Err(Diagnostic::error("a witness of SV-COMP's is about a whole program")
                .with_help("leave out `--function` and `--reach`"));
        }
        Ok((posed, automaton))
    }
}

/// Also gives the run that confirms it.
pub(crate) fn followed(
    posed: &Posed,
    automaton: &Automaton,
    options: &Options,
    context: &Context,
) -> Result<(Judgement, Option<Run>), Diagnostic> {
    if let Property::Other(text) = &posed.property {
        return Ok(((Validity::Unknown, format!("the property {text} is not supported")), None));
    }
    let program = posed.lowered(context)?;
    let watch = |is_strict| {
        let monitored =
            automaton.monitored(&posed.unit, &posed.property, is_strict, &context.budget)?;
        let searched = search(&monitored.program, means(&[], options, context));
        Ok::<_, Diagnostic>((finding(&searched, &monitored.unit).outcome, searched, monitored))
    };
    let mut watched = watch(true)?;
    if let Some((run, _)) =
        watched.1.violation.as_ref().filter(|it| watched.2.accepts(automaton, &it.0))
    {
        let run = Test::of(run).run(&program, &context.budget)?;
        let (validity, reason) = replayed(posed, &run);
        return Ok(if validity == Validity::Confirmed {
            ((validity, reason), Some(run))
        } else {
            ((Validity::Unknown, reason), None)
        });
    }
    if watched.0 == Outcome::Proved && automaton.may_lag() {
        watched = watch(false)?;
    }
    let judged = match watched {
        (Outcome::Counterexample, ..) => (
            Validity::Unknown,
            "a run breaks the property, but does not take the witness to its end".into(),
        ),
        (Outcome::Proved, _, it) if it.is_complete => {
            (Validity::Refuted, "no run that follows the witness breaks the property".into())
        }
        (Outcome::Proved, ..) => {
            (Validity::Unknown, "only one of the witness's choices was followed".into())
        }
        (_, searched, monitored) => undecided(&searched, &monitored.unit),
    };
    Ok((judged, None))
}

fn replayed(posed: &Posed, run: &Run) -> Judgement {
    let how = ending(&posed.unit, run);
    match run.ending {
        Ending::Violated(_) if run.inputs.is_empty() => (Validity::Confirmed, how),
        Ending::Violated(_) => {
            (Validity::Confirmed, format!("with the inputs {}, {how}", Test::of(run)))
        }
        Ending::Halted => (Validity::Refuted, "the run ends without breaking the property".into()),
        _ => (Validity::Unknown, format!("the run stops short: {how}")),
    }
}

fn undecided(searched: &Searched, unit: &Unit) -> Judgement {
    let undefined = searched
        .undefined
        .as_ref()
        .map(|run| format!("a run has undefined behaviour: {}", ending(unit, run)));
    (
        Validity::Unknown,
        undefined.or(finding(searched, unit).reason.map(|it| it.message)).unwrap_or_default(),
    )
}
