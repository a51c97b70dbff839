//! From a witness file to claims about a theory's conjectures.

mod model;
mod values;

use cavil_formats::{Context, Diagnostic, Source};
use cavil_logic::text::Oddity;
use cavil_logic::{Model, Outcome, Problem};
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;

use super::Inputs;
use super::schema::{FORMAT, File, Header, Identity};
use crate::validation::{Claim, Evidence, Support};
use crate::{Conjecture, Theory};
pub(crate) use model::evidence;

fn file(witness: &Source) -> Result<File, Diagnostic> {
    let Header { format } = parse(witness)?;
    if format != FORMAT {
        let message = format!("this witness has format {format}, and Cavil reads format {FORMAT}");
        return Err(about(witness, "format", message).with_help("use a later release of Cavil"));
    }
    let file: File = parse(witness)?;
    if file.claims.is_empty() {
        return Err(about(witness, "claims", "the witness has no claims".into()));
    }
    Ok(file)
}

/// The subject, the outcome and the evidence of each claim, whichever input it was made for.
pub(crate) fn bare_claims(
    witness: &Source,
) -> Result<Vec<(String, Outcome, Option<serde_json::Value>)>, Diagnostic> {
    let claims = file(witness)?.claims.into_iter();
    claims.map(|it| Ok((it.conjecture, outcome(&it.outcome, witness)?, it.evidence))).collect()
}

/// The claims of a witness file, which must be about `theory`.
pub(crate) fn claims(theory: &Theory, witness: &Source) -> Result<Vec<Claim>, Diagnostic> {
    let File { problem, claims, .. } = file(witness)?;
    require_same(&problem, &Inputs::of_theory(theory).identity(), witness)?;
    // Namesakes are claimed in their order.
    let mut unclaimed = FxHashMap::<&str, Vec<&Conjecture>>::default();
    for conjecture in theory.conjectures().iter().rev() {
        unclaimed.entry(conjecture.name()).or_default().push(conjecture);
    }
    let claims = claims.into_iter().map(|claim| {
        let (name, file) = (&*claim.conjecture, theory.source().name());
        let conjecture = match unclaimed.get_mut(name).map(Vec::pop) {
            Some(Some(conjecture)) => conjecture.clone(),
            Some(None) => return Err(about(witness, name, format!("`{name}` is claimed twice"))),
            None => {
                return Err(about(witness, name, format!("`{file}` has no conjecture `{name}`")));
            }
        };
        let outcome = outcome(&claim.outcome, witness)?;
        let support = claim.model.map_or(Support::Nothing, |it| Support::Stored(it.into()));
        Ok(Claim { conjecture, outcome, satisfy: Some(claim.satisfy), support, status: None })
    });
    claims.collect()
}

/// The model that `text` stores, as in a claim. It must give every variable a value.
pub(crate) fn whole_model(
    problem: &Problem,
    text: &Source,
    context: &Context,
) -> Result<Model, Diagnostic> {
    let Evidence { given, hints, .. } = evidence(problem, &parse(text)?, text, context)?;
    let variables = given.variables.into_iter().collect::<Option<_>>();
    let variables = variables.ok_or_else(|| text.error(0..0, "the model lacks a variable"))?;
    Ok(Model { domains: given.domains, variables, constants: given.constants, hints })
}

fn outcome(word: &str, witness: &Source) -> Result<Outcome, Diagnostic> {
    use Outcome::{Counterexample, None, Potential, Proved, Unknown};
    let all = [Counterexample, Potential, None, Proved, Unknown];
    all.into_iter().find(|it| it.as_str() == word).ok_or_else(|| {
        about(witness, word, format!("there is no outcome called `{word}`"))
            .with_help(format!("choose from {}", all.map(Outcome::as_str).join(", ")))
    })
}

fn require_same(claimed: &Identity, actual: &Identity, witness: &Source) -> Result<(), Diagnostic> {
    let (theirs, ours) = (&claimed.file, &actual.file);
    let message = if !claimed.sha256.eq_ignore_ascii_case(&actual.sha256) {
        match theirs == ours {
            true => format!("the witness is for another version of `{ours}`"),
            false => format!("the witness is for `{theirs}`, not for `{ours}`"),
        }
    } else if claimed.with != actual.with {
        format!(
            "the witness is for `{theirs}` with other imports, or another `-e`, than is given here"
        )
    } else {
        return Ok(());
    };
    Err(about(witness, &claimed.sha256, message)
        .with_help("give the problem that the witness was made from, or make a new witness"))
}

fn parse<T: DeserializeOwned>(witness: &Source) -> Result<T, Diagnostic> {
    crate::json::parse(witness, "a witness file")
}

/// An error at the first string in the file that is `word`.
pub(crate) fn about(witness: &Source, word: &str, message: String) -> Diagnostic {
    let quoted = serde_json::Value::from(word).to_string();
    let start = witness.text().find(&quoted);
    let error = witness.error(start.map_or(0..0, |start| start..start + quoted.len()), message);
    Oddity::among(word, 0).into_iter().fold(error, |error, oddity| {
        error.with_help(format!("it has {}: {}", oddity.what, oddity.advice))
    })
}
