//! A report as text for people.

use std::fmt::{Display, Formatter, Result};

use cavil_logic::Outcome;

use super::{Binding, Example, Report, Run};

/// Terms longer than this are not lined up with the others.
const WIDEST_ALIGNED: usize = 44;

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        self.write_answer(f)?;
        self.account
            .iter()
            .flat_map(|it| &it.lines)
            .try_for_each(|line| write!(f, "\n  {line}"))?;
        if let Some(vacuity) = &self.vacuity {
            let hedge = if vacuity.is_proved { "" } else { "perhaps " };
            write!(f, "\n  {hedge}vacuous: {}", vacuity.message)?;
        }
        self.assumes.iter().try_for_each(|reason| write!(f, "\n  assumes: {reason}"))?;
        match (&self.suggestion, self.suggesting) {
            (Some(premise), _) => write!(f, "\n  a guess: it may hold with the premise {premise}")?,
            (None, Some(Ok(()))) => write!(f, "\n  no simple premise was found that repairs it")?,
            (None, Some(Err(stop))) => write!(f, "\n  no premise was found before {stop}")?,
            (None, None) => {}
        }
        match (self.expected, self.is_as_expected()) {
            (Some(expected), Some(false)) => write!(f, "\n  FAILED: expected {expected}"),
            _ => Ok(()),
        }
    }
}

impl Report {
    fn write_answer(&self, f: &mut Formatter<'_>) -> Result {
        let name = &self.conjecture;
        for (at, example) in self.examples.iter().enumerate() {
            let is_model = self.satisfies && self.outcome == Outcome::Counterexample;
            let outcome = if is_model { "model" } else { self.outcome.as_str() };
            write!(f, "{}{name}: {outcome}", if at > 0 { "\n" } else { "" })?;
            if self.examples.len() > 1 {
                write!(f, " {} of {}", at + 1, self.examples.len())?;
            }
            write_example(f, example)?;
        }
        match (self.outcome, &self.reason) {
            (_, Some(reason)) if self.is_internal_error() => {
                write!(f, "{name}: internal error\n  {reason}")?;
                write!(f, "\n  the fault is in Cavil or a plug-in, not in the input")
            }
            (Outcome::Potential, Some(reason)) if self.examples.is_empty() => {
                write!(f, "{name}: potential ({reason})")
            }
            (Outcome::Potential, Some(reason)) => write!(f, "\n  not confirmed: {reason}"),
            (Outcome::None, reason) => {
                write!(f, "{name}: none in {}", counted(self.scopes.len(), "scope"))?;
                reason.iter().try_for_each(|reason| write!(f, " ({reason})"))?;
                self.runs.iter().try_for_each(|run| match &run.last {
                    Some(last) if !last.0.is_empty() => {
                        write!(f, "\n  {}: up to {last}", run.strategy)
                    }
                    _ => Ok(()),
                })
            }
            (Outcome::Unknown, Some(reason)) => write!(f, "{name}: unknown ({reason})"),
            (Outcome::Proved, _) if self.satisfies => write!(f, "{name}: proved to have no model"),
            (outcome, _) if self.examples.is_empty() => write!(f, "{name}: {outcome}"),
            _ => Ok(()),
        }
    }
}

fn write_example(f: &mut Formatter<'_>, example: &Example) -> Result {
    let Example { domains, values, choices, witnesses, why, evaluated, .. } = example;
    let sizes: Vec<String> = (domains.iter().filter(|it| !it.is_incidental))
        .map(|it| format!("{} has {}", it.name, counted(it.elements.len(), "element")))
        .collect();
    if !sizes.is_empty() {
        write!(f, " ({})", sizes.join(", "))?;
    }
    let mut values = values.iter().filter(|it| !it.is_incidental);
    values.try_for_each(|binding| write_binding(f, binding, 0, ""))?;
    choices.iter().try_for_each(|binding| write_binding(f, binding, 0, "  -- unspecified"))?;
    witnesses.iter().try_for_each(|binding| write_binding(f, binding, 0, "  -- witness"))?;
    let terms = || why.iter().chain(evaluated.iter().filter(|it| !why.contains(it)));
    let widths = terms().map(|it| width(&it.term)).filter(|&it| it <= WIDEST_ALIGNED);
    let column = if terms().count() > 1 { widths.max().unwrap_or(0) + 1 } else { 0 };
    terms().try_for_each(|binding| write_binding(f, binding, column, ""))
}

fn write_binding(f: &mut Formatter<'_>, binding: &Binding, column: usize, note: &str) -> Result {
    let Binding { term, value, table, .. } = binding;
    let Some(table) = table else { return write!(f, "\n  {term:column$} = {value}{note}") };
    write!(f, "\n  {term} ={note}")?;
    let first = table.iter().map(|row| width(&row[0])).max().unwrap_or(0);
    let other = table.iter().flat_map(|row| &row[1..]).map(|it| width(it)).max().unwrap_or(0);
    for (at, row) in table.iter().enumerate() {
        let cells: Vec<String> = row[1..].iter().map(|cell| format!("{cell:other$}")).collect();
        let cells = cells.join("  ");
        write!(f, "\n    {:first$} | {}", row[0], cells.trim_end())?;
        if at == 0 {
            write!(f, "\n    {}+{}", "-".repeat(first + 1), "-".repeat(width(&cells) + 1))?;
        }
    }
    Ok(())
}

impl Display for Run {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let (scopes, work) = (counted(self.finished, "scope"), self.work as f64 / 1e6);
        write!(f, "{} {} ({scopes}, {work:.2}M units of work)", self.strategy, self.ending)
    }
}

fn width(text: &str) -> usize {
    text.chars().count()
}

pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
