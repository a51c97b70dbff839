//! Coverage in words. The sentences serve the HTML too.

use std::fmt::{Display, Formatter, Result};

use cavil_coverage::{Minimal, Set, Standing};

use super::Coverage;
use crate::Outcome;
use crate::report::counted;

const MOST_SETS: usize = 8;
const MOST_EXCHANGES: usize = 15;
const WIDTH: usize = 96;

impl Coverage {
    pub(crate) fn headline(&self) -> String {
        let total = self.subject.axioms.len();
        let share = |count: usize| (100 * count).checked_div(total).unwrap_or(100);
        let (before, after) = (self.findings.covered_at_first().len(), self.findings.covered.len());
        let axioms = counted(total, "axiom");
        format!(
            "{after} of {axioms} covered ({}%); the first proofs used {before} ({}%)",
            share(after),
            share(before)
        )
    }

    /// What the search cost, and how sure it is to have found everything.
    pub(crate) fn account(&self) -> [String; 2] {
        let (findings, seconds) = (&self.findings, self.time.as_secs_f64());
        let (calls, tried) =
            (counted(findings.calls as usize, "call"), findings.successes + findings.failures);
        let mut cost = format!("{calls} of {} in {seconds:.1} s; ", self.settings.prover);
        cost += &format!(
            "{} of {} succeeded",
            findings.successes,
            counted(tried as usize, "replacement")
        );
        if findings.undecided > 0 {
            cost += &format!(", and {} more ran out of time", findings.undecided);
        }
        let completeness = match (findings.is_complete, self.reason()) {
            (true, None) => "there are no other minimal sets".into(),
            (true, Some(reason)) => format!("there are no other minimal sets, but {reason}"),
            (false, Some(reason)) => format!("there may be other minimal sets: {reason}"),
            (false, None) => "there may be other minimal sets".into(),
        };
        [cost, completeness]
    }

    pub(crate) fn listed(&self, axioms: &Set) -> String {
        if axioms.is_empty() { "no axiom".into() } else { self.names(axioms).join(", ") }
    }

    /// The name of an axiom, with a mark if it is not shown to be needed in `set`.
    pub(crate) fn member(&self, set: &Minimal, axiom: usize) -> String {
        let mark = if set.doubts.contains(&axiom) { "?" } else { "" };
        format!("{}{mark}", self.subject.axioms[axiom])
    }

    pub(crate) fn marked(&self, set: &Minimal) -> String {
        let names = Vec::from_iter(set.axioms.iter().map(|axiom| self.member(set, axiom)));
        if names.is_empty() { self.listed(&set.axioms) } else { names.join(", ") }
    }

    pub(crate) fn legend(&self) -> Option<&'static str> {
        let sets = self.findings.tests.iter().flat_map(|test| &test.sets);
        sets.chain(&self.findings.inconsistent)
            .any(|set| !set.doubts.is_empty())
            .then_some("without an axiom marked `?` the prover found neither a proof nor a model")
    }

    /// Why the prover has no set for a conjecture, unless a counterexample or a bounded set says so.
    pub(crate) fn obstacle(&self, test: usize) -> Option<String> {
        let Standing::Open(open) = self.findings.tests[test].standing else { return None };
        let (prover, seconds) = (&self.settings.prover, self.settings.call_time.as_secs_f64());
        let is_explained =
            self.outcome(test) == Outcome::Counterexample || self.bounded(test).is_some();
        (!is_explained).then(|| match open.is_late {
            true => format!("{prover} has not proved it within the call timeout of {seconds} s"),
            false => format!("{prover} gave no answer"),
        })
    }

    fn write_test(&self, lines: &mut Vec<String>, test: usize) {
        let (name, tested) = (&self.subject.tests[test], &self.findings.tests[test]);
        match (self.report(test), self.outcome(test), tested.sets.len()) {
            (Some(report), ..) => {
                let mut report = report.clone();
                report.conjecture.clone_from(name);
                lines.extend(report.to_string().lines().map(Into::into));
            }
            (None, Outcome::Proved, 0) => {
                lines.push(format!("{name}: proved, but no set is minimised"))
            }
            (None, Outcome::Proved, sets) => {
                lines.push(format!("{name}: proved, {}", counted(sets, "minimal set")));
            }
            (None, ..) => lines.push(format!("{name}: unknown (a limit came before its turn)")),
        }
        lines.extend(self.obstacle(test).map(|why| format!("  {why}")));
        if let Some(bounded) = self.bounded(test) {
            wrap(
                lines,
                &format!("not proved; no counterexample in scope with {}", self.listed(bounded)),
            );
        }
        tested.sets.iter().take(MOST_SETS).for_each(|set| wrap(lines, &self.marked(set)));
        lines.extend(rest(tested.sets.len(), MOST_SETS));
        for &axiom in &tested.indispensable {
            let (dropped, report) = (&self.subject.axioms[axiom], self.without(test, axiom));
            let text = report.map(|it| it.to_string().split_off(it.conjecture.len()));
            let text = text.unwrap_or(format!(": refuted by {}", self.settings.prover));
            lines
                .extend(format!("without {dropped}{text}").lines().map(|line| format!("  {line}")));
        }
    }

    fn write_axioms(&self, lines: &mut Vec<String>) {
        let (findings, subject) = (&self.findings, &self.subject);
        let mut section = |title: &str, rows: Vec<String>, most: usize| {
            if !rows.is_empty() {
                lines.extend([String::new(), format!("{title}:")]);
                rows.iter().take(most).for_each(|row| wrap(lines, row));
                lines.extend(rest(rows.len(), most));
            }
        };
        let exchanges =
            findings.exchanges.iter().map(|it| it.sides.each_ref().map(|it| self.listed(it)));
        section(
            "interchangeable",
            exchanges.map(|it| it.join("  <->  ")).collect(),
            MOST_EXCHANGES,
        );
        let consequences = findings.consequences.iter();
        let consequences = consequences.map(|(axiom, set)| {
            format!("{} from {}", subject.axioms[*axiom], self.listed(&set.axioms))
        });
        section("following from the others", consequences.collect(), usize::MAX);
        let unused = Some(self.uncovered().join(", ")).filter(|names| !names.is_empty());
        section(
            if findings.stop.is_none() { "never used" } else { "not used so far" },
            unused.into_iter().collect(),
            1,
        );
        let contradiction = findings.inconsistent.iter().flat_map(|set| {
            set.axioms
                .iter()
                .map(|it| format!("{}: {}", self.member(set, it), subject.formulas[it]))
        });
        section("INCONSISTENT, so that anything follows", contradiction.collect(), usize::MAX);
    }
}

impl Display for Coverage {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let mut lines = Vec::new();
        (0..self.reports.len()).for_each(|test| self.write_test(&mut lines, test));
        self.write_axioms(&mut lines);
        lines.extend([String::new(), self.headline()]);
        lines.extend(self.account().into_iter().chain(self.legend().map(Into::into)));
        // A name may hold what a terminal would obey.
        let lines = lines.iter().map(|line| line.replace(char::is_control, "\u{fffd}"));
        f.write_str(&Vec::from_iter(lines).join("\n"))
    }
}

/// Adds a list as indented lines, broken after its commas.
fn wrap(lines: &mut Vec<String>, list: &str) {
    let mut line = String::from("  ");
    for item in list.split_inclusive(", ") {
        if line.chars().count() + item.chars().count() > WIDTH && !line.trim().is_empty() {
            lines.push(std::mem::replace(&mut line, "    ".into()).trim_end().into());
        }
        line += item;
    }
    lines.push(line);
}

fn rest(count: usize, shown: usize) -> Option<String> {
    (count > shown).then(|| format!("  and {} more", count - shown))
}
