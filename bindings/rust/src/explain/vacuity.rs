//! Whether a conjecture went unrefuted only because nothing meets its axioms or premises.

use cavil_logic::{Conjecture, Op, Outcome, Problem, Term, TermKind};
use cavil_sat::Budget;

use crate::portfolio::{Finding, Portfolio, Settled};

/// The least work, about 0.2 s, that goes into meeting the axioms, and into the premises.
const LEAST_WORK: u64 = 10_000_000;

/// A sign that `none` or `proved` says nothing about the conclusion.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Vacuity {
    /// What could not be met.
    pub kind: VacuityKind,
    /// Whether it is proved that it can never be met.
    pub is_proved: bool,
    /// A sentence for people.
    pub message: &'static str,
}

/// What could not be met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum VacuityKind {
    /// The axioms.
    Axioms,
    /// The premises of the conjecture, together with the axioms.
    Premises,
}

impl VacuityKind {
    /// The name in lower case, as in output.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Axioms => "axioms",
            Self::Premises => "premises",
        }
    }

    /// What there is to say after a proof, after a whole search, and after a short one.
    fn messages(self) -> [&'static str; 3] {
        match self {
            Self::Axioms => [
                "the axioms have no model: they are inconsistent",
                "the axioms have no model in scope",
                "a short search found no model of the axioms",
            ],
            Self::Premises => [
                "no value meets the premises",
                "no value in scope met the premises",
                "a short search found no value that meets the premises",
            ],
        }
    }
}

impl Vacuity {
    /// Whether there is anything to look into for this problem.
    pub(crate) fn is_possible(problem: &Problem) -> bool {
        let formula = &problem.conjecture.formula;
        *formula != Term::bool(false)
            && !(problem.axioms.is_empty() && implication(formula).0.is_empty())
    }

    /// Looks for a model of the axioms, then of the premises, about as hard as `finding` took.
    pub(crate) fn find(
        problem: &Problem,
        finding: &Finding,
        portfolio: &Portfolio,
        settled: &Settled,
        budget: &Budget,
    ) -> Option<Self> {
        if !matches!(finding.outcome, Outcome::None | Outcome::Proved)
            || !Self::is_possible(problem)
        {
            return None;
        }
        if finding.is_about_axioms {
            return Self::of(VacuityKind::Axioms, finding);
        }
        let portfolio = portfolio.probing(finding.work().max(LEAST_WORK));
        let Conjecture { name, variables, formula, .. } = &problem.conjecture;
        if !problem.axioms.is_empty() {
            let conjecture = Conjecture::new(name.clone(), Vec::new(), Term::bool(false));
            let axioms = Problem { conjecture, ..problem.clone() };
            let probe = portfolio.solve(&axioms, 1, settled, budget).ok()?;
            if probe.candidates.is_empty() {
                return Self::of(VacuityKind::Axioms, &probe);
            }
        }
        let premises = Some(implication(formula).0).filter(|premises| !premises.is_empty())?;
        let unmet = Term::all(premises).implies(Term::bool(false));
        let conjecture = Conjecture::new(name.clone(), variables.clone(), unmet);
        let probe = Problem { conjecture, ..problem.split(budget).ok()?.0 };
        Self::of(VacuityKind::Premises, &portfolio.race(&probe, 1, budget))
    }

    /// The one that was stored, perhaps by a release with other words.
    pub(crate) fn restored(kind: VacuityKind, is_proved: bool, stored: &str) -> Self {
        let [proved, in_scope, briefly] = kind.messages();
        let unproved = if stored == in_scope { in_scope } else { briefly };
        Self { kind, is_proved, message: if is_proved { proved } else { unproved } }
    }

    fn of(kind: VacuityKind, probe: &Finding) -> Option<Self> {
        let [proved, in_scope, briefly] = kind.messages();
        let message = match (probe.outcome, probe.stop()) {
            (Outcome::Proved, _) => proved,
            (Outcome::None, None) => in_scope,
            (Outcome::None, _) if probe.work() >= LEAST_WORK / 10 => briefly,
            _ => return None,
        };
        Some(Self { kind, is_proved: probe.outcome == Outcome::Proved, message })
    }
}

/// The premises and the conclusion.
pub(super) fn implication(mut formula: &Term) -> (Vec<Term>, &Term) {
    let mut found = Vec::new();
    while let TermKind::Op(Op::Implies, sides) = formula.kind() {
        found.push(sides[0].clone());
        formula = &sides[1];
    }
    (found, formula)
}
