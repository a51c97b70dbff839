//! Whether given assumptions meet the premises of a rule. That is a proof, wherever they come from.

use cavil_sat::{Budget, Stop};

use super::split::{Split, without_signals};
use super::{Rule, Run, chain, symmetric};
use crate::{Lts, System, Word};

/// One of a rule's premises.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Premise {
    /// The rule takes another number of assumptions for a system of so many components.
    Count(usize),
    /// These components keep the property, or the assumption at this position, under their own.
    Keeps(Vec<String>, Option<usize>),
    /// No violation lies outside all the assumptions.
    Together,
}

/// A premise that does not hold, and a trace that shows it.
#[derive(Clone, Debug)]
pub struct Failure {
    /// The premise.
    pub premise: Premise,
    /// The trace.
    pub trace: Word,
}

/// The first premise that fails. The assumptions are for the components in order. In a chain, the
/// components that are left over are checked together.
pub fn check_premises(
    system: &System,
    rule: Rule,
    assumptions: &[&Lts],
    budget: &Budget,
) -> Result<Option<Failure>, Stop> {
    let (split, run) = (Split::new(system, budget)?, &mut Run::new(None, budget));
    let assumptions = assumptions.iter().map(|it| it.without_errors().determinised(budget));
    let assumptions = assumptions.collect::<Result<Vec<_>, _>>()?;
    let (components, count) = (chain::order(&split, rule), split.components.len());
    let failure = |premise, trace| Ok(Some(Failure { premise, trace: without_signals(trace) }));
    let name = |at: usize| split.names[at % count].clone();
    if assumptions.len() > count || rule == Rule::Sym && assumptions.len() < count {
        return failure(Premise::Count(count), Word::new());
    }
    let (mut property, mut kept) = (split.property.clone(), None);
    for (at, assumption) in assumptions.iter().enumerate() {
        if let Some(trace) = run.violation_under(assumption, &[components[at], &property])? {
            return failure(Premise::Keeps(vec![name(at)], kept), trace);
        }
        if rule != Rule::Sym {
            (property, kept) = (assumption.completed(budget)?, Some(at));
        }
    }
    let (premise, trace) = if rule == Rule::Sym {
        (
            Premise::Together,
            symmetric::ruled_out_violation(&Vec::from_iter(&assumptions), &property, run)?,
        )
    } else {
        let rest = assumptions.len()..components.len();
        let trace = run.violation(&[&components[rest.clone()], &[&property]].concat())?;
        (Premise::Keeps(rest.map(name).collect(), kept), trace)
    };
    trace.map_or(Ok(None), |trace| failure(premise, trace))
}
