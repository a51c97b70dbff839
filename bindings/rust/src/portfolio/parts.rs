//! Solves a problem in parts: the conjecture, and each group of axioms that shares nothing with it.
//!
//! The parts' models are merged, and the evaluator then judges the whole on the original problem.

use std::sync::{Mutex, MutexGuard, PoisonError};

use cavil_logic::{Axiom, Claim, Model, Outcome, Problem, Reason, ReasonKind, TermKind};
use cavil_sat::{Budget, Stop};

use super::{Finding, Portfolio};

/// The work, about 40 ms, that each of several groups gets before any is given more. So a hard
/// group does not hide one that plainly has no model.
const FIRST_LOOK: u64 = 2_000_000;

/// More groups than this are solved several at a time, since each race has its cost.
const MOST_GROUPS: usize = 64;

/// The findings about groups of axioms, for the other conjectures of the same theory.
#[derive(Default)]
pub(crate) struct Settled(Mutex<Vec<Entry>>);

struct Entry {
    axioms: Vec<Axiom>,
    method: String,
    finding: Finding,
}

impl Portfolio<'_> {
    /// Looks for `wanted` counterexamples.
    pub fn solve(
        &self,
        problem: &Problem,
        wanted: usize,
        settled: &Settled,
        budget: &Budget,
    ) -> Result<Finding, Stop> {
        if problem.axioms.is_empty() {
            return Ok(self.search(problem, wanted, budget));
        }
        let (own, groups) = problem.split(budget)?;
        let groups = bundled(groups);
        let any_model = matches!(problem.conjecture.formula.kind(), TermKind::Bool(false));
        let is_one_part = groups.len() == 1 && own.axioms.is_empty();
        if groups.is_empty() || (any_model && (is_one_part || wanted > 1)) {
            return Ok(self.search(problem, wanted, budget));
        }
        let mut finding = self.search(&own, wanted, budget);
        if finding.candidates.is_empty() {
            return Ok(finding);
        }
        let parts = self.satisfy(&groups, settled, budget);
        let deciding = parts.iter().find(|part| part.is_fault() || part.outcome == Outcome::Proved);
        let lacking = parts.iter().position(|part| part.candidates.is_empty());
        match (deciding, lacking) {
            (Some(part), _) => return Ok(Finding { is_about_axioms: true, ..part.clone() }),
            (None, Some(at)) if any_model => return Ok(parts[at].clone()),
            (None, Some(at)) => {
                finding.candidates.truncate(1);
                let reason = finding.reason.or_else(|| Some(unconfirmed(&groups[at], &parts[at])));
                return Ok(Finding { outcome: Outcome::Potential, reason, ..finding });
            }
            (None, None) => {}
        }
        if let Some(part) = parts.last().filter(|_| any_model) {
            finding.candidates[0].strategy.clone_from(&part.candidates[0].strategy);
            (finding.scopes, finding.entrants) = (part.scopes.clone(), part.entrants.clone());
        }
        self.merge(problem, finding, &parts, budget)
    }

    /// A finding for each group, unless one that is left without a model for good ends the list.
    fn satisfy(&self, groups: &[Problem], settled: &Settled, budget: &Budget) -> Vec<Finding> {
        let names: Vec<&str> = self.strategies.iter().map(|strategy| strategy.name()).collect();
        let method = format!("{names:?} {:?}", self.settings);
        let solve = |group: &Problem, work: u64| {
            settled.get(group, &method).unwrap_or_else(|| {
                let finding = self.limited(work).search(group, 1, budget);
                if finding.stop().is_none() && budget.check().is_ok() {
                    let (axioms, method) = (group.axioms.clone(), method.clone());
                    settled.entries().push(Entry { axioms, method, finding: finding.clone() });
                }
                finding
            })
        };
        let mut parts: Vec<Finding> = Vec::new();
        for work in [FIRST_LOOK, u64::MAX].into_iter().skip(usize::from(groups.len() == 1)) {
            for (at, group) in groups.iter().enumerate() {
                if parts.get(at).is_some_and(|part| part.stop() != Some(Stop::Work)) {
                    continue;
                }
                let part = solve(group, work);
                let is_late = part.candidates.is_empty() && budget.check().is_err();
                let is_final = part.outcome == Outcome::Proved || part.is_fault() || is_late;
                parts.splice(at..parts.len().min(at + 1), [part]);
                if is_final {
                    return parts;
                }
            }
        }
        parts
    }

    /// Adds the model of every part to each candidate, and has the result judged.
    fn merge(
        &self,
        problem: &Problem,
        own: Finding,
        parts: &[Finding],
        budget: &Budget,
    ) -> Result<Finding, Stop> {
        let doubtful = [&own].into_iter().chain(parts).find(|it| it.outcome == Outcome::Potential);
        let doubt = doubtful.and_then(|finding| finding.reason.clone());
        let mut merged = Finding { candidates: Vec::new(), ..own.clone() };
        for mut candidate in own.candidates {
            parts.iter().for_each(|part| extend(&mut candidate.model, &part.candidates[0].model));
            if doubt.is_some() {
                let (outcome, candidates) = (Outcome::Potential, vec![candidate]);
                return Ok(Finding { outcome, candidates, reason: doubt, ..merged });
            }
            let judged = self.judge(problem, &candidate, Claim::Genuine, budget)?;
            if judged.outcome != Outcome::Counterexample {
                return Ok(Finding { scopes: merged.scopes, entrants: merged.entrants, ..judged });
            }
            (merged.assumes, merged.strategy) = (judged.assumes, judged.strategy);
            merged.candidates.extend(judged.candidates);
        }
        Ok(merged)
    }
}

fn bundled(groups: Vec<Problem>) -> Vec<Problem> {
    let bundles = groups.chunks(groups.len().div_ceil(MOST_GROUPS).max(1));
    let bundle = |groups: &[Problem]| Problem {
        axioms: groups.iter().flat_map(|group| group.axioms.iter().cloned()).collect(),
        ..groups[0].clone()
    };
    bundles.map(bundle).collect()
}

fn extend(model: &mut Model, part: &Model) {
    for (ty, size) in &part.domains {
        model.domains.entry(ty.clone()).or_insert(*size);
    }
    for (instance, value) in &part.constants {
        model.constants.entry(instance.clone()).or_insert_with(|| value.clone());
    }
    model.hints.extend(part.hints.iter().cloned());
}

fn unconfirmed(group: &Problem, finding: &Finding) -> Reason {
    let mut names: Vec<&str> = group.axioms.iter().take(5).map(|axiom| &*axiom.name).collect();
    names.extend((names.len() < group.axioms.len()).then_some("..."));
    let plural = if names.len() > 1 { "s" } else { "" };
    let axioms = format!("the axiom{plural} {}", names.join(", "));
    let message = match &finding.reason {
        Some(why) => format!("no model of {axioms} was found: {why}"),
        None => format!("{axioms} may be inconsistent: there is no model in scope"),
    };
    Reason::new(ReasonKind::Axiom, message)
}

impl Settled {
    fn entries(&self) -> MutexGuard<'_, Vec<Entry>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn get(&self, group: &Problem, method: &str) -> Option<Finding> {
        // Equal terms will not do: after a `pop`, the same number may stand for another symbol.
        let same = |(a, b): (&Axiom, &Axiom)| std::ptr::eq(a.formula.kind(), b.formula.kind());
        let fits = |entry: &&Entry| {
            entry.axioms.len() == group.axioms.len()
                && entry.axioms.iter().zip(&group.axioms).all(same)
                && entry.method == method
        };
        self.entries().iter().find(fits).map(|entry| entry.finding.clone())
    }
}
