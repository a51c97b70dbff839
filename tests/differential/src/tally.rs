//! Counts of what was tested and how it ended.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use crate::syntax::{Case, Declaration, Kind, Meaning};

/// Named counts. They are written one to a line, as the count, a tab and the name.
#[derive(Clone, Debug, Default)]
pub struct Tally(BTreeMap<String, u64>);

impl Tally {
    /// Raises a count.
    pub fn add(&mut self, name: impl Into<String>, count: u64) {
        if count > 0 {
            *self.0.entry(name.into()).or_default() += count;
        }
    }

    /// The sum of the counts whose names start and end so.
    pub fn total(&self, start: &str, end: &str) -> u64 {
        self.0
            .iter()
            .filter(|it| it.0.starts_with(start) && it.0.ends_with(end))
            .map(|it| it.1)
            .sum()
    }

    /// Adds the counts that are written in a text, and passes over its other lines.
    pub fn include(&mut self, text: &str) {
        for (count, name) in text.lines().filter_map(|line| line.split_once('\t')) {
            self.add(name, count.trim().parse().unwrap_or(0));
        }
    }

    /// Counts the case, and each construct and option that it uses.
    pub(crate) fn survey(&mut self, case: &Case) {
        let mut uses: BTreeSet<String> =
            case.options.iter().map(|it| format!("option {}", it.0)).collect();
        for declaration in &case.declarations {
            let (kind, count) = match declaration {
                Declaration::Sort(_) => ("sort", 1),
                Declaration::Datatypes(group) if group[0].is_codata => ("codatatype", group.len()),
                Declaration::Datatypes(group) if group[0].is_record() => ("record", 1),
                Declaration::Datatypes(group) => ("datatype", group.len()),
                Declaration::Restriction(it) => {
                    (if it.key.is_some() { "quotient" } else { "typedef" }, 1)
                }
                Declaration::Constant(_) | Declaration::Variable(_) => continue,
                Declaration::Definitions(style, group) => (style.keyword(), group.len()),
                Declaration::Axiom(it) => {
                    (if it.mentions_type("a") { "polymorphic axiom" } else { "axiom" }, 1)
                }
            };
            uses.insert(format!("declaration {}{kind}", if count > 1 { "mutual " } else { "" }));
        }
        for term in case.terms().iter().flat_map(|it| it.subterms()) {
            uses.insert(format!("type {}", term.ty.name()));
            let name = match &term.kind {
                Kind::Variable(_) | Kind::Numeral(_) => continue,
                Kind::Lambda => "lambda",
                Kind::Match => "match",
                Kind::Apply(symbol) => match symbol.meaning {
                    Meaning::Defined => "(defined)",
                    Meaning::Chosen if &*symbol.name != "undefined" => "(uninterpreted)",
                    Meaning::Constructor => "(constructor)",
                    Meaning::Selector(..) => "(selector)",
                    _ => &symbol.name,
                },
            };
            uses.insert(format!("symbol {name}"));
        }
        self.add("cases", 1);
        uses.into_iter().for_each(|it| self.add(format!("with {it}"), 1));
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(name, count)| writeln!(f, "{count:>9}\t{name}"))
    }
}
