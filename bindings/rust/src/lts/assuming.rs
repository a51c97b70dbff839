//! Automata that are worked out from a system.

use cavil_formats::Context;
use cavil_lts::{Alphabet, Component, Lts, System, shown, weakest_assumption};

use super::Automaton;
use crate::{Checker, Conjecture, Diagnostic};

impl Checker {
    /// The weakest assumption under which some components of a target keep its properties.
    ///
    /// A component is named by its definition, by a composition that it is in, or as a trace shows
    /// it. With no name it is the first. The `alphabet` is by default what those components and the
    /// properties share with the other components.
    pub fn weakest_assumption(
        &self,
        target: &Conjecture,
        components: &[&str],
        alphabet: Option<&[&str]>,
    ) -> Result<Automaton, Diagnostic> {
        let owned = |names: &[&str]| Vec::from_iter(names.iter().map(|&name| name.to_owned()));
        let (names, alphabet) = (owned(components), alphabet.map(owned));
        self.worked_out(target, move |system, context| {
            let (own, others) = parted(system, &names)?;
            let interface = match alphabet {
                Some(prefixes) => starting_with(&prefixes, &actions(&own))?,
                None if others.is_empty() => {
                    let error = Diagnostic::error(
                        "the target has no other component to share actions with",
                    );
                    return Err(
                        error.with_help("name the actions of the environment with `--alphabet`")
                    );
                }
                None => &actions(&own) & &actions(&others),
            };
            Ok(weakest_assumption(&own, &interface, &context.budget)?)
        })
    }

    /// All the components of a target as one automaton.
    pub fn composition(&self, target: &Conjecture) -> Result<Automaton, Diagnostic> {
        self.worked_out(target, |system, context| Ok(system.composed(&context.budget)?))
    }

    fn worked_out(
        &self,
        target: &Conjecture,
        work: impl FnOnce(&System, &Context) -> Result<Lts, Diagnostic> + Send + 'static,
    ) -> Result<Automaton, Diagnostic> {
        let own = target.clone();
        self.working_on(target, move |options, context| {
            work(&super::system(&own, options, &context.budget)?, context)
        })
        .map(Automaton)
    }
}

/// The components of these names together with the properties, and the other components.
fn parted<'a>(
    system: &'a System,
    names: &[String],
) -> Result<(Vec<&'a Lts>, Vec<&'a Lts>), Diagnostic> {
    let is_called = |it: &Component, name: &String| it.name == *name || it.origins.contains(name);
    if let Some(name) =
        names.iter().find(|name| !system.components.iter().any(|it| is_called(it, name)))
    {
        let all = Vec::from_iter(system.components.iter().take(30).map(|it| &*it.name)).join(", ");
        return Err(Diagnostic::error(format!("the target has no component `{name}`"))
            .with_help(format!("it has {all}")));
    }
    let first =
        system.components.iter().position(|it| !it.is_property).filter(|_| names.is_empty());
    let (mut own, mut others) = (Vec::new(), Vec::new());
    for (at, it) in system.components.iter().enumerate() {
        let is_own =
            it.is_property || first == Some(at) || names.iter().any(|name| is_called(it, name));
        if is_own { &mut own } else { &mut others }.push(&it.lts);
    }
    Ok((own, others))
}

fn actions(parts: &[&Lts]) -> Alphabet {
    parts.iter().flat_map(|it| it.alphabet()).cloned().collect()
}

/// As in FSP, `send` also stands for `send.0`.
fn starting_with(prefixes: &[String], all: &Alphabet) -> Result<Alphabet, Diagnostic> {
    let mut chosen = Alphabet::new();
    for prefix in prefixes {
        let dotted = prefix.replace('[', ".").replace(']', "");
        let fits = |rest: &str| rest.is_empty() || rest.starts_with('.');
        let mut own = all
            .iter()
            .filter(|it| shown(Some(it)).strip_prefix(&dotted).is_some_and(fits))
            .peekable();
        own.peek().ok_or_else(|| {
            Diagnostic::error(format!(
                "neither the component nor a property has the action `{prefix}`"
            ))
        })?;
        chosen.extend(own.cloned());
    }
    Ok(chosen)
}
