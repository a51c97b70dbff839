//! Programs that are made from others by adding to their text. No line changes its number.

mod driver;
mod goals;
mod sites;

use cavil_logic::text::Diagnostic;
use cavil_sat::Budget;

use crate::{Property, Span, Unit};
pub use driver::{Contract, Driven, ENTRY, drive};
pub(crate) use driver::{OTHER, RESULT, spelled};
pub use goals::{Criterion, Goal, annotated, instrumented, pruned};
pub(crate) use sites::{Form, Kind, Site, Sites};

/// The starts of the names of the functions that give inputs. The second is a driver's.
pub(crate) const INPUTS: [&str; 2] = ["__VERIFIER_nondet_", "__cavil_input_"];
/// What every name that a rewriting adds starts with.
pub(crate) const ADDED: &str = "__cavil_";
/// A call of this breaks any property.
pub(crate) const ERROR: &str = "__cavil_error";
/// `GOAL(number, value)` reaches a goal, and gives the value.
pub(crate) const GOAL: &str = "__cavil_goal";
/// `IF_KNOWN(condition)` is true if the condition has names that are not known there.
pub(crate) const IF_KNOWN: &str = "__cavil_if_known";
pub(crate) const HALT: &str = "__builtin_abort()";

/// Texts to put around parts of a unit, which lie apart or within each other.
#[derive(Default)]
pub(crate) struct Edits(Vec<(Span, String, String)>);

impl Edits {
    /// Of two around the same part, the first is the outer.
    pub fn around(&mut self, span: Span, before: impl Into<String>, after: impl Into<String>) {
        self.0.push((span, before.into(), after.into()));
    }

    /// Evaluates `expression`, a number, as a statement or a call starts.
    pub fn before(&mut self, site: &Site, expression: &str) {
        let (before, after) = match site.kind {
            Kind::Statement { is_item: true, .. } => (format!("{expression}; "), ""),
            Kind::Statement { .. } | Kind::Case => (format!("if ({expression}, 0); else "), ""),
            _ => (format!("({expression}, "), ")"),
        };
        self.around(site.span.clone(), before, after);
    }

    /// Evaluates one of two expressions, as a condition holds or fails.
    pub fn on_either(&mut self, condition: Span, [yes, no]: [String; 2]) {
        self.around(condition, "((", format!(") ? ({yes}, 1) : ({no}, 0))"));
    }

    /// `prologue` goes on the first line.
    pub fn apply(mut self, unit: &Unit, prologue: &str) -> String {
        self.0.sort_by_key(|(span, ..)| (span.start, std::cmp::Reverse(span.end)));
        let (text, mut open, mut copied) = (unit.text(), Vec::<(usize, &str)>::new(), 0);
        let mut whole =
            format!("{prologue}{}", if text.trim_start().starts_with('#') { "\n" } else { "" });
        let last = (text.len()..text.len(), String::new(), String::new());
        for (span, before, after) in self.0.iter().chain([&last]) {
            let closed = std::iter::from_fn(|| open.pop_if(|it| it.0 <= span.start));
            for (at, added) in closed.chain([(span.start, &**before)]) {
                whole.extend([&text[copied..at.max(copied)], added]);
                copied = at.max(copied);
            }
            open.push((span.end, after));
        }
        whole
    }
}

/// A text for other programs to read, without the line markers, which name no real files.
pub fn standing_alone(text: &str) -> String {
    let is_marker = |line: &str| {
        line.strip_prefix("# ").is_some_and(|it| it.starts_with(|it: char| it.is_ascii_digit()))
    };
    text.split_inclusive('\n').filter(|it| !is_marker(it)).collect()
}

/// The unit in which to start a statement on this line of the main file breaks any property.
pub fn failing_at(unit: &Unit, line: usize, budget: &Budget) -> Result<Unit, Diagnostic> {
    let (sites, mut edits) = (Sites::of(unit), Edits::default());
    let statements = || sites.all.iter().filter(|it| matches!(it.kind, Kind::Statement { .. }));
    statements()
        .filter(|it| it.line == line)
        .for_each(|it| edits.before(it, &format!("{ERROR}()")));
    if edits.0.is_empty() {
        let error = Diagnostic::error(format!(
            "no statement starts on line {line} of `{}`",
            unit.source().name()
        ));
        let nearest =
            statements().map(|it| it.line).min_by_key(|it| (it.abs_diff(line), *it < line));
        return Err(nearest
            .into_iter()
            .fold(error, |error, it| error.with_help(format!("the nearest is on line {it}"))));
    }
    unit.rewritten(edits.apply(unit, ""), &[], budget)
}

/// The program without the errors of runs that have at most so many passes of loops, jumps and calls
/// in all. A search that has finished this bound has found that there are none.
pub fn reduced(unit: &Unit, property: &Property, bound: u64) -> String {
    const COUNT: &str = "__cavil_passes";
    let (sites, mut edits) = (Sites::of(unit), Edits::default());
    for site in &sites.all {
        match &site.kind {
            Kind::Call { callee, .. } if property.forbids(callee) => {
                edits.before(site, &format!("{COUNT} > {bound}U || ({HALT}, 0)"))
            }
            Kind::Statement { may_repeat: true, .. } | Kind::Call { .. } => {
                edits.before(site, &format!("{COUNT} += {COUNT} <= {bound}U"))
            }
            _ => {}
        }
    }
    standing_alone(&edits.apply(unit, &format!("static unsigned {COUNT}; ")))
}
