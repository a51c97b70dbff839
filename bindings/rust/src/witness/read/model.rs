//! From a stored model to what it says of a problem's unknowns.

use std::hash::Hash;

use cavil_formats::{Context, Diagnostic, Interpretation, Source};
use cavil_logic::{Hint, Problem, Type};
use rustc_hash::FxHashMap;

use super::about;
use super::values::{Fault, Reader};
use crate::validation::{Evidence, Sketch};
use crate::witness::StoredModel;
use crate::witness::names::{Vocabulary, symbol_name, type_name};
use crate::witness::schema::{Entry, StoredDomain};

/// Things by name. Each is found once, and namesakes in their order.
struct Directory<K, T>(FxHashMap<K, Vec<T>>);

/// What a reader makes up for itself, as it does the unspecified functions and the hints, may be
/// called otherwise in another release. Such entries are skipped if they do not fit.
pub(crate) fn evidence(
    problem: &Problem,
    stored: &StoredModel,
    witness: &Source,
    context: &Context,
) -> Result<Evidence, Diagnostic> {
    let theory = &*problem.theory;
    let has_only_variables =
        stored.domains.is_empty() && stored.constants.is_empty() && stored.hints.is_empty();
    let vocabulary =
        Vocabulary::new(problem, &*problem.footprint(&context.budget)?, !has_only_variables);
    let lacks = |what: &str, name: &str| {
        about(witness, name, format!("the problem has no {what} `{name}`, or it is given twice"))
    };
    let mut evidence = Evidence::default();
    let sorts = vocabulary.types.iter().filter(|ty| theory.is_uninterpreted(ty));
    let mut sorts = Directory::new(sorts, |ty| type_name(theory, ty));
    for StoredDomain { ty: name, size } in &stored.domains {
        let ty = sorts.take(name).ok_or_else(|| lacks("uninterpreted type", name))?;
        if !(1..=Interpretation::LARGEST_DOMAIN).contains(size) {
            let message = format!(
                "the size of `{name}` must be from 1 to {}",
                Interpretation::LARGEST_DOMAIN
            );
            return Err(about(witness, name, message));
        }
        evidence.given.domains.insert(ty.clone(), *size);
    }

    let domains = evidence.given.domains.clone();
    let reader = Reader { theory, domains: &domains, parts: &stored.parts, context };
    let read = |Entry { name, value, .. }: &Entry, ty: &Type| {
        reader.read(value, ty).map_err(|fault| match fault {
            Fault::Stopped(stop) => stop.into(),
            Fault::Bad(why) => about(witness, name, format!("in the value of `{name}`, {why}")),
        })
    };
    let variables = &problem.conjecture.variables;
    evidence.given.variables.resize(variables.len(), None);
    let mut positions = Directory::new(0..variables.len(), |&at| variables[at].name().to_string());
    for entry in &stored.variables {
        let at = positions.take(&entry.name).ok_or_else(|| lacks("variable", &entry.name))?;
        match read(entry, variables[at].ty())? {
            Sketch::Whole(value) => evidence.given.variables[at] = Some(value),
            sketch => evidence.add_sketch(variables[at].term(), sketch),
        }
    }
    let is_defined = |name: &str| {
        theory.symbols().any(|it| *theory[it].name == *name && theory[it].definition().is_some())
    };
    let is_generic = |Entry { name, types, .. }: &Entry| {
        let mut namesakes = theory.symbols().filter(|&it| *theory[it].name == **name);
        namesakes.any(|it| theory[it].type_parameters.len() == types.len())
    };
    let lists = [
        (&stored.constants, &vocabulary.constants, true),
        (&stored.unspecified, &vocabulary.unspecified, false),
    ];
    for (entries, known, is_users) in lists {
        let mut known = Directory::new(known, |it| symbol_name(theory, it));
        for entry in entries {
            let instance = match known.take(&(entry.name.clone(), entry.types.clone())) {
                Some(instance) => instance,
                // Which instances of a polymorphic axiom are looked at may change too.
                None if !is_users || (!entry.types.is_empty() && is_generic(entry)) => continue,
                // So may which constants a reader finds a definition for.
                None if is_defined(&entry.name) => continue,
                None => return Err(lacks("constant", &entry.name)),
            };
            let constant = theory.term(instance.symbol, instance.types.clone());
            match read(entry, constant.ty()) {
                Ok(Sketch::Whole(it)) => _ = evidence.given.constants.insert(instance.clone(), it),
                Ok(sketch) => evidence.add_sketch(constant, sketch),
                Err(error) if is_users || error.stop().is_some() => return Err(error),
                Err(_) => {}
            }
        }
    }
    // No name is shorter than its type is deep, and naming all parts of a deep type is quadratic.
    let longest = stored.hints.iter().map(|hint| hint.ty.len()).max().unwrap_or(0);
    let types = vocabulary.types.iter().rev().filter(|ty| ty.depth() <= longest);
    let types: FxHashMap<String, &Type> = types.map(|ty| (type_name(theory, ty), ty)).collect();
    for hint in &stored.hints {
        if let Some(&ty) = types.get(&hint.ty)
            && let Ok(Sketch::Whole(value)) = reader.read(&hint.value, ty)
        {
            let variable = hint.variable.as_deref().map(Into::into);
            evidence.hints.push(Hint { variable, ty: ty.clone(), value });
        }
    }
    Ok(evidence)
}

impl<K: Eq + Hash, T> Directory<K, T> {
    fn new(things: impl IntoIterator<Item = T>, name: impl Fn(&T) -> K) -> Self {
        let mut named = FxHashMap::<K, Vec<T>>::default();
        things.into_iter().for_each(|thing| named.entry(name(&thing)).or_default().push(thing));
        named.values_mut().for_each(|namesakes| namesakes.reverse());
        Self(named)
    }

    fn take(&mut self, name: &K) -> Option<T> {
        self.0.get_mut(name)?.pop()
    }
}
