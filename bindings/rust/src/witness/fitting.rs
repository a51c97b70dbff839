//! Puts a stored model to a problem, which may have been edited since.

use cavil_formats::{Context, Diagnostic, Source};
use cavil_logic::{Model, Problem};
use rustc_hash::FxHashSet;

use super::names::{Vocabulary, symbol_name, type_name};
use super::{StoredModel, evidence};
use crate::validation::Evidence;

/// The model, without what the problem does not have, and with a first value for each variable that
/// it lacks. `None` if a value does not belong to its type. Nothing is confirmed of it.
pub(crate) fn fitted(
    problem: &Problem,
    stored: &StoredModel,
    context: &Context,
) -> Result<Option<Model>, Diagnostic> {
    let (theory, variables) = (&*problem.theory, &problem.conjecture.variables);
    let vocabulary = Vocabulary::new(problem, &*problem.footprint(&context.budget)?, false);
    let sorts = vocabulary.types.iter().filter(|ty| theory.is_uninterpreted(ty));
    let sorts: FxHashSet<_> = sorts.map(|ty| type_name(theory, ty)).collect();
    let constants: FxHashSet<_> =
        vocabulary.constants.iter().map(|it| symbol_name(theory, it)).collect();
    let names: FxHashSet<&str> = variables.iter().map(|it| &**it.name()).collect();
    let mut stored = stored.clone();
    stored.domains.retain(|domain| sorts.contains(&domain.ty));
    stored.constants.retain(|it| constants.contains(&(it.name.clone(), it.types.clone())));
    stored.variables.retain(|it| names.contains(&*it.name));

    let Evidence { given, hints, .. } =
        match evidence(problem, &stored, &Source::new("", ""), context) {
            Err(error) if error.stop().is_none() => return Ok(None),
            evidence => evidence?,
        };
    let values = std::iter::zip(given.variables, variables)
        .map(|(value, it)| value.or_else(|| theory.first_value(it.ty(), &mut |_| None)));
    let Some(variables) = values.collect() else { return Ok(None) };
    Ok(Some(Model { domains: given.domains, variables, constants: given.constants, hints }))
}
