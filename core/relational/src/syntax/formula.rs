//! Formulas.

use std::borrow::Borrow;

use super::{Binder, Decl, Expr, Multiplicity, Op, Term};
use crate::Error;

/// An expression whose value is true or false.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Formula(pub(crate) Term);

impl Formula {
    /// True or false.
    pub fn constant(value: bool) -> Self {
        Self(Term::new(Op::Truth(value), 0, []))
    }

    /// The conjunction of `formulas`.
    pub fn all(formulas: impl IntoIterator<Item: Borrow<Formula>>) -> Self {
        Self::connect(Op::And, true, formulas)
    }

    /// The disjunction of `formulas`.
    pub fn any(formulas: impl IntoIterator<Item: Borrow<Formula>>) -> Self {
        Self::connect(Op::Or, false, formulas)
    }

    /// Whether `body` holds for all values of the declared variables.
    pub fn forall(decls: impl IntoIterator<Item = Decl>, body: &Formula) -> Self {
        Self::quantify(Binder::Forall, true, decls, body)
    }

    /// Whether `body` holds for some values of the declared variables.
    pub fn exists(decls: impl IntoIterator<Item = Decl>, body: &Formula) -> Self {
        Self::quantify(Binder::Exists, false, decls, body)
    }

    /// `then` if `condition` holds, and else `otherwise`.
    pub fn if_else(condition: &Formula, then: &Formula, otherwise: &Formula) -> Self {
        match (then.as_constant(), otherwise.as_constant()) {
            (Some(true), _) => condition.or(otherwise),
            (Some(false), _) => condition.not().and(otherwise),
            (_, Some(true)) => condition.implies(then),
            (_, Some(false)) => condition.and(then),
            _ => Self(Term::if_else(&condition.0, &then.0, &otherwise.0)),
        }
    }

    /// The value, if it was folded to a constant.
    #[doc(hidden)]
    pub fn as_constant(&self) -> Option<bool> {
        if let Op::Truth(value) = self.0.op() { Some(*value) } else { None }
    }

    /// Whether every variable in it is declared in it.
    #[doc(hidden)]
    pub fn is_closed(&self) -> bool {
        self.0.free().is_empty()
    }

    /// The name of a variable that it uses and does not declare, if there is one.
    #[doc(hidden)]
    pub fn free_variable(&self) -> Option<&str> {
        self.0.free().first().map(|variable| &*variable.name)
    }

    /// The first fault made in building it, such as an arity mismatch.
    pub fn check(&self) -> Result<(), Error> {
        self.0.check()
    }

    /// The negation.
    pub fn not(&self) -> Self {
        match self.0.op() {
            Op::Truth(value) => Self::constant(!value),
            Op::Not => Self(self.0.operands()[0].clone()),
            _ => Self(Term::new(Op::Not, 0, [&self.0])),
        }
    }

    /// Whether both hold.
    pub fn and(&self, other: &Formula) -> Self {
        Self::all([self, other])
    }

    /// Whether either holds.
    pub fn or(&self, other: &Formula) -> Self {
        Self::any([self, other])
    }

    /// Whether `other` holds if this does.
    pub fn implies(&self, other: &Formula) -> Self {
        self.not().or(other)
    }

    /// Whether both or neither hold.
    pub fn iff(&self, other: &Formula) -> Self {
        match (self.as_constant(), other.as_constant()) {
            (Some(true), _) => other.clone(),
            (Some(false), _) => other.not(),
            (_, Some(_)) => other.iff(self),
            _ => Self(Term::new(Op::Iff, 0, [&self.0, &other.0])),
        }
    }

    fn connect(op: Op, unit: bool, formulas: impl IntoIterator<Item: Borrow<Formula>>) -> Self {
        let mut operands: smallvec::SmallVec<[Term; 4]> = formulas
            .into_iter()
            .filter(|formula| formula.borrow().as_constant() != Some(unit))
            .map(|formula| formula.borrow().0.clone())
            .collect();
        operands.dedup();
        let decisive = operands.iter().find(|operand| matches!(operand.op(), Op::Truth(_)));
        match (decisive, &operands[..]) {
            (Some(constant), _) => Self(constant.folded_from(&operands)),
            (_, []) => Self::constant(unit),
            (_, [only]) => Self(only.clone()),
            _ => Self(Term::new(op, 0, &operands)),
        }
    }

    fn quantify(
        binder: fn(Multiplicity) -> Binder,
        vacuous: bool,
        decls: impl IntoIterator<Item = Decl>,
        body: &Formula,
    ) -> Self {
        let decls: Vec<Decl> = decls.into_iter().collect();
        decls.iter().rev().fold(body.clone(), |body, decl| {
            let domain = Expr(decl.domain.clone());
            let has_values = || match decl.multiplicity {
                Multiplicity::One | Multiplicity::Some => domain.some(),
                Multiplicity::Lone | Multiplicity::Set => Self::constant(true),
            };
            let folded = match body.as_constant() {
                Some(value) if value == vacuous => body.clone(),
                Some(_) => has_values().iff(&body),
                None if domain.is_none() && has_values().as_constant() == Some(false) => {
                    Self::constant(vacuous)
                }
                None => Self(decl.bind(binder(decl.multiplicity), 0, &body.0)),
            };
            Self(folded.0.folded_from([&decl.domain, &body.0]))
        })
    }
}
