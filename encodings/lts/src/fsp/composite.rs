//! Compositions as lists of components.
//!
//! Labels and relabellings go to each component, and a hidden action gets a name that nothing else
//! has. So the components are only composed where an operator needs the whole, as priority does.

use cavil_sat::deep;
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::syntax::{Body, Call, Definition, Form, Renaming};
use super::values::{Elaborator, Made, Scope, Value};
use crate::system::HIDDEN;
use crate::{Alphabet, Component, Label, Lts, System};

/// The new labels for each old prefix.
type Renamings = FxHashMap<Label, Vec<Label>>;

/// A label, and each shorter one that it starts with.
fn prefixes(label: &str) -> impl Iterator<Item = &str> {
    let ends = label.rmatch_indices('.').map(|it| it.0);
    [label.len()]
        .into_iter()
        .chain(ends)
        .map(|end| &label[..end])
        .filter(|_| !label.contains(HIDDEN))
}

fn is_among(set: &IndexSet<Label>, label: &str) -> bool {
    prefixes(label).any(|prefix| set.contains(prefix))
}

impl<'a> Elaborator<'a> {
    pub fn body(&mut self, body: usize, scope: &Scope) -> Made<Vec<Component>> {
        self.budget.spend(20)?;
        let mut components = Vec::new();
        deep(|| -> Made<()> {
            match &self.syntax.bodies[body] {
                Body::Call(call) => components = self.call(call, scope)?,
                Body::If(condition, yes, no) => {
                    let chosen = if self.holds(*condition, scope)? { yes } else { no };
                    components = self.body(*chosen, scope)?;
                }
                Body::Parallel(parts) => {
                    for &part in parts {
                        components.extend(self.body(part, scope)?);
                    }
                }
                Body::Forall(indices, inner) => {
                    for (_, scope) in self.readings(indices, scope)? {
                        components.extend(self.body(*inner, &scope)?);
                    }
                }
                Body::Labelled(labels, inner) => {
                    for (label, scope) in self.labels(labels, scope)? {
                        let copy = self.body(*inner, &scope)?;
                        components.extend(self.prefixed(copy, &[label], ":")?);
                    }
                }
                Body::Shared(labels, inner) => {
                    let labels =
                        Vec::from_iter(self.labels(labels, scope)?.into_iter().map(|it| it.0));
                    let shared = self.body(*inner, scope)?;
                    components = self.prefixed(shared, &labels, "::")?;
                }
                Body::Renamed(renaming, inner) => {
                    let (inner, renamings) =
                        (self.body(*inner, scope)?, self.renamings(*renaming, scope)?);
                    for group in
                        inner.chunk_by(|a, b| a.enclosure.is_some() && a.enclosure == b.enclosure)
                    {
                        components.extend(self.sealed(group, &renamings)?);
                    }
                    for component in &mut components {
                        component.lts = self.relabelled(&component.lts, &renamings)?;
                    }
                }
            }
            Ok(())
        })?;
        Ok(components)
    }

    pub fn call(&mut self, Call { name, arguments }: &Call, outer: &Scope) -> Made<Vec<Component>> {
        let syntax = self.syntax;
        let fault =
            |what: &str| syntax.error(name.place, format!("the process `{}` {what}", name.text));
        let definition = syntax.processes.get(&name.text).ok_or_else(|| {
            let names = Vec::from_iter(syntax.processes.keys().take(30).map(|it| &**it)).join(", ");
            fault("is not defined").with_help(format!("the processes are: {names}"))
        })?;
        if !arguments.is_empty() && arguments.len() != definition.parameters.len() {
            return Err(fault(&format!("has {} parameters", definition.parameters.len())));
        }
        let mut scope = Scope::new();
        for (at, (parameter, default)) in definition.parameters.iter().enumerate() {
            let value = match arguments.get(at) {
                Some(&argument) => self.value(argument, outer)?,
                None => self.value(*default, &scope)?,
            };
            scope.push((parameter.clone(), value));
        }
        let key = (name.text.clone(), Vec::from_iter(scope.iter().map(|it| it.1.clone())));
        if self.calls.len() >= self.nesting_limit || !self.calls.insert(key.clone()) {
            return Err(fault("contains itself without end"));
        }
        let components = self.instance(definition, &key, &scope)?;
        self.calls.remove(&key);
        Ok(components)
    }

    fn instance(
        &mut self,
        definition: &'a Definition,
        key: &(Label, Vec<Value>),
        scope: &Scope,
    ) -> Made<Vec<Component>> {
        let hiding = definition
            .hiding
            .map(|(hides, set)| Made::Ok((hides, self.set(set, scope)?)))
            .transpose()?;
        let is_hidden = |label: &Label| {
            hiding.as_ref().is_some_and(|(hides, set)| is_among(set, label) == *hides)
        };
        let mut lts = match &definition.form {
            _ if let Some(known) = self.primitives.get(key) => {
                self.budget.spend((known.size() + known.transition_count()) as u64)?;
                return Ok(vec![component(definition, key, known.clone())]);
            }
            Form::Given(lts) => lts.clone(),
            Form::Primitive { equations, extension, renaming } => {
                let lts = self.primitive(equations, *extension, scope)?;
                let renamings = renaming.map(|it| self.renamings(it, scope)).transpose()?;
                renamings.map(|it| self.relabelled(&lts, &it)).transpose()?.unwrap_or(lts)
            }
            Form::Composite { body, priority: None } if definition.keywords.is_empty() => {
                // Numbered from the outside, so that a change within leaves the names in a witness.
                self.hidings += usize::from(hiding.is_some());
                let (number, components) = (self.hidings, self.body(*body, scope)?);
                return components
                    .into_iter()
                    .map(|it| self.within(definition, number, it, is_hidden))
                    .collect();
            }
            Form::Composite { body, priority } => {
                let priority = priority
                    .map(|(is_high, set)| Made::Ok((is_high, self.set(set, scope)?)))
                    .transpose()?;
                let is_preferred = |label: Option<&Label>| {
                    priority.as_ref().is_none_or(|(is_high, set)| {
                        label.is_some_and(|it| is_among(set, it)) == *is_high
                    })
                };
                System { components: self.body(*body, scope)? }
                    .composed_preferring(is_preferred, self.budget)?
            }
        };
        if hiding.is_some() {
            lts = lts.hiding(is_hidden, self.budget)?;
        }
        if definition.has("deterministic") || definition.has("property") {
            lts = lts.determinised(self.budget)?;
        }
        if definition.has("deterministic") || definition.has("minimal") {
            lts = lts.minimised(self.budget)?;
        }
        if definition.has("property") {
            lts = lts.completed(self.budget)?;
        }
        self.primitives.insert(key.clone(), lts.clone());
        Ok(vec![component(definition, key, lts)])
    }

    fn within(
        &self,
        definition: &Definition,
        number: usize,
        mut component: Component,
        is_hidden: impl Fn(&Label) -> bool,
    ) -> Made<Component> {
        let name = |label: &Label| match is_hidden(label) && !label.contains(HIDDEN) {
            true => vec![format!("{label}{HIDDEN}{number}").into()],
            false => vec![label.clone()],
        };
        self.budget.spend(20)?;
        if definition.hiding.is_some() {
            component.lts = component.lts.renamed(name, self.budget)?;
            component.enclosure = Some((number, definition.name.text.clone()));
        }
        component.origins.push(definition.name.text.to_string());
        Ok(component)
    }

    fn prefixed(
        &self,
        mut components: Vec<Component>,
        prefixes: &[Label],
        mark: &str,
    ) -> Made<Vec<Component>> {
        let names = |label: &Label| match label.contains(HIDDEN) && prefixes.len() != 1 {
            true => vec![label.clone()],
            false => prefixes.iter().map(|prefix| format!("{prefix}.{label}").into()).collect(),
        };
        let start = if let [only] = prefixes {
            only.to_string()
        } else {
            format!("{{{}}}", prefixes.join(","))
        };
        for component in &mut components {
            component.lts = component.lts.renamed(names, self.budget)?;
            component.name = format!("{start}{mark}{}", component.name);
        }
        Ok(components)
    }

    fn renamings(&mut self, renaming: usize, scope: &Scope) -> Made<Renamings> {
        let (mut all, mut pending) = (Renamings::default(), vec![(renaming, scope.clone())]);
        while let Some((renaming, scope)) = pending.pop() {
            for one in &self.syntax.renamings[renaming] {
                let (Renaming::Pair(first, _) | Renaming::Forall(first, _)) = one;
                for (new, scope) in self.labels(first, &scope)? {
                    match one {
                        Renaming::Forall(_, inner) => pending.push((*inner, scope)),
                        Renaming::Pair(_, old) => {
                            let old = self.labels(old, &scope)?.into_iter();
                            old.for_each(|(old, _)| all.entry(old).or_default().push(new.clone()));
                        }
                    }
                }
            }
        }
        Ok(all)
    }

    fn relabelled(&self, lts: &Lts, renamings: &Renamings) -> Made<Lts> {
        Ok(lts.renamed(|label| new_names(label, renamings), self.budget)?)
    }

    /// As in LTSA, a composition that hides is finished: no later relabelling makes its parts
    /// synchronise. So they become one if two of their actions are to get the same name.
    fn sealed(&self, group: &[Component], renamings: &Renamings) -> Made<Vec<Component>> {
        let old = Alphabet::from_iter(group.iter().flat_map(|it| it.lts.alphabet()).cloned());
        let (mut new, mut taken) =
            (old.iter().flat_map(|it| new_names(it, renamings)), Alphabet::new());
        let (system, first) = (System { components: group.to_vec() }, &group[0]);
        let Some((_, name)) =
            first.enclosure.as_ref().filter(|_| group.len() > 1 && !new.all(|it| taken.insert(it)))
        else {
            return Ok(system.components);
        };
        let (lts, origins) = (system.composed(self.budget)?, vec![name.to_string()]);
        Ok(vec![Component {
            name: name.to_string(),
            origins,
            lts,
            is_property: false,
            enclosure: None,
        }])
    }
}

/// The longest prefix of a label that has new names gives way to each of them.
fn new_names(label: &Label, renamings: &Renamings) -> Vec<Label> {
    match prefixes(label).find_map(|it| renamings.get_key_value(it)) {
        Some((old, new)) => {
            new.iter().map(|new| format!("{new}{}", &label[old.len()..]).into()).collect()
        }
        None => vec![label.clone()],
    }
}

fn component(definition: &Definition, (name, values): &(Label, Vec<Value>), lts: Lts) -> Component {
    let arguments = Vec::from_iter(values.iter().map(Value::to_string)).join(",");
    Component {
        name: if values.is_empty() { name.to_string() } else { format!("{name}({arguments})") },
        origins: vec![name.to_string()],
        lts,
        is_property: definition.has("property"),
        enclosure: None,
    }
}
