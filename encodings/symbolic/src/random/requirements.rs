//! What a counterexample must do, as separate formulas in the order in which they are tried.

use cavil_logic::{Op, Problem, Term, TermKind};
use cavil_sat::{Budget, Stop};

use super::machine::{Machine, Requirement};

/// Simple axioms come first, since they fill holes. Then comes the conjecture, and last the axioms
/// that take a search, since they make decisions about everything.
pub(super) fn compile(
    problem: &Problem,
    machine: &mut Machine,
    budget: &Budget,
) -> Result<Vec<Requirement>, Stop> {
    let is_polymorphic = problem.axioms.iter().any(|axiom| !axiom.type_parameters.is_empty());
    let instances = if is_polymorphic { Some(problem.footprint(budget)?) } else { None };
    let mut parts = |formula: &Term, wanted: bool| -> Result<Vec<Requirement>, Stop> {
        let parts = conjuncts(formula, wanted).into_iter().map(|(part, wanted)| {
            let formula = machine.program.formula(part);
            machine.charge().map(|()| Requirement { formula, wanted })
        });
        parts.collect()
    };
    let conjecture = parts(&problem.conjecture.formula, false)?;
    let mut axioms = Vec::new();
    for axiom in instances.as_ref().map_or(&problem.axioms, |it| &it.axioms) {
        axioms.extend(parts(&axiom.formula, true)?);
    }
    let (last, first): (Vec<_>, Vec<_>) =
        axioms.into_iter().partition(|it| machine.program.traits(it.formula.body).searches);
    Ok(first.into_iter().chain(conjecture).chain(last).collect())
}

/// Formulas that must all have the truth value beside them for `formula` to have the `wanted` one.
fn conjuncts(formula: &Term, wanted: bool) -> Vec<(&Term, bool)> {
    let (mut found, mut pending) = (Vec::new(), vec![(formula, wanted)]);
    while let Some((formula, wanted)) = pending.pop() {
        match (formula.kind(), wanted) {
            (TermKind::Op(Op::Not, parts), _) => pending.push((&parts[0], !wanted)),
            (TermKind::Op(Op::And, parts), true) | (TermKind::Op(Op::Or, parts), false) => {
                pending.extend(parts.iter().rev().map(|part| (part, wanted)));
            }
            (TermKind::Op(Op::Implies, parts), false) => {
                pending.extend([(&parts[1], false), (&parts[0], true)])
            }
            _ => found.push((formula, wanted)),
        }
    }
    found
}
