//! What a result about a problem takes on trust from its recursive definitions.

use std::collections::BTreeSet;

use cavil_sat::{Budget, Stop};

use crate::{GroupId, Problem, Promise, Reason, ReasonKind, Recursion, Settings, Theory};

/// What rests on definitions that are not proved to be consistent.
#[derive(Clone, Debug, Default)]
pub struct Trust {
    /// What a counterexample assumes.
    pub assumes: Vec<Reason>,
    /// Why no model is better than potential, if that is so.
    pub obstacle: Option<Reason>,
    /// Whether a refutation that uses no bound is a proof.
    pub allows_proof: bool,
}

impl Problem {
    /// What a result would take on trust.
    #[doc(hidden)]
    pub fn trust(&self, settings: &Settings, budget: &Budget) -> Result<Trust, Stop> {
        let theory = &*self.theory;
        let footprint = self.footprint(budget)?;
        let definitions = footprint.symbols.iter().filter_map(|it| theory[it.symbol].definition());
        // Equations that nobody vouches for may have no solution, used or not.
        let groups: BTreeSet<GroupId> =
            definitions.map(|it| it.group).chain(theory.unvouched_groups()).collect();
        let allows_proof = !footprint.types.iter().any(|ty| theory.quotient_relation(ty).is_some());
        let allows_proof = allows_proof && !self.needs_standard_models(budget)?;
        let allows_proof = allows_proof && theory.doubt_about_axioms().is_none();
        // Strategies take every uninterpreted type to be finite.
        let allows_proof = allows_proof && !footprint.counts_a_sort(theory);
        let mut trust = Trust { allows_proof, ..Trust::default() };
        for group in groups {
            let promised = theory[group].promise == Promise::Consistent;
            let recursive =
                matches!(theory[group].recursion, Recursion::Recursive | Recursion::Corecursive);
            if !recursive || theory.is_well_founded(group, budget) {
                continue;
            }
            budget.check()?;
            let claim = claim(theory, group);
            // Such equations are axioms, and what follows from axioms is proved.
            trust.allows_proof &= !promised;
            if promised || settings.assume_termination {
                trust.assumes.push(Reason::new(ReasonKind::Termination, claim));
            } else if trust.obstacle.is_none() {
                let message = format!(
                    "it is not proved that {claim}; --assume-termination takes that on trust"
                );
                trust.obstacle = Some(Reason::new(ReasonKind::Termination, message));
            }
        }
        Ok(trust)
    }
}

fn claim(theory: &Theory, group: GroupId) -> String {
    let names: Vec<&str> = theory[group].members.iter().map(|&it| &*theory[it].name).collect();
    let property = match (theory[group].recursion, names.len()) {
        (Recursion::Corecursive, 1) => "is productive",
        (Recursion::Corecursive, _) => "are productive",
        (_, 1) => "terminates",
        _ => "terminate",
    };
    format!("{} {property}", names.join(" and "))
}
