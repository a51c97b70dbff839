//! What is known of how each axiom can be replaced. It goes by names, so that it outlives a study.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

/// The guidance table. A call that ran out of time leaves no mark on it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Table(BTreeMap<String, Entry>);

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub successes: u64,
    pub failures: u64,
    /// The commonest first.
    pub replacements: Vec<Replacement>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Replacement {
    pub by: BTreeSet<String>,
    pub count: u64,
}

impl Table {
    pub(crate) fn entry(&self, axiom: &str) -> Option<&Entry> {
        self.0.get(axiom).filter(|it| it.successes > 0 || it.failures > 0)
    }

    pub(crate) fn record_success(&mut self, axiom: &str, by: BTreeSet<String>) {
        let Entry { successes, replacements, .. } = self.0.entry(axiom.into()).or_default();
        *successes = successes.saturating_add(1);
        match replacements.iter_mut().find(|it| it.by == by) {
            Some(known) => known.count = known.count.saturating_add(1),
            None => replacements.push(Replacement { by, count: 1 }),
        }
        replacements.sort_by_key(|it| std::cmp::Reverse(it.count));
    }

    pub(crate) fn record_failure(&mut self, axiom: &str) {
        let Entry { failures, .. } = self.0.entry(axiom.into()).or_default();
        *failures = failures.saturating_add(1);
    }
}
