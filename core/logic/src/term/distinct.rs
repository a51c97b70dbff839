//! That some terms differ from one another.
//!
//! Said pair by pair this is quadratic, so many constants are instead said to form a set with as
//! many members. That is an ordinary formula, which whoever recognises it can treat faster.

use cavil_sat::{Budget, Stop};

use super::{Op, Term, TermKind, Var};
use crate::{Theory, Type};

/// Up to this many constants differ pair by pair, which every strategy searches best.
const MOST_PAIRWISE: usize = 200;
const BYTES_PER_PAIR: u64 = 256;

impl Term {
    /// That no two of `terms` are equal. Each may be used many times.
    #[doc(hidden)]
    pub fn distinct(theory: &Theory, terms: &[Term], budget: &Budget) -> Result<Self, Stop> {
        if terms.len() <= MOST_PAIRWISE
            || !theory.is_uninterpreted(terms[0].ty())
            || !terms.iter().all(is_constant)
        {
            return Self::pairwise_distinct(terms, budget);
        }
        budget.spend(8 * terms.len() as u64)?;
        let variable = Var::new("x", terms[0].ty().clone());
        let (member, number) = (variable.term(), |value: usize| Self::number(value, Type::nat()));
        let is_listed =
            Self::any(terms.iter().map(|it| member.clone().equals(it.clone())).collect());
        let sum = [number(1), is_listed].map(|body| Self::lambda(vec![variable.clone()], body));
        Ok(Self::op(Op::Sum, sum.into()).equals(number(terms.len())))
    }

    /// The same as a disequality for each pair.
    #[doc(hidden)]
    pub fn pairwise_distinct(terms: &[Term], budget: &Budget) -> Result<Self, Stop> {
        budget
            .reserve((terms.len() as u64).saturating_pow(2).saturating_mul(BYTES_PER_PAIR / 2))?;
        let mut pairs = Vec::new();
        for (at, later) in terms.iter().enumerate() {
            budget.spend(16 * at as u64)?;
            pairs.extend(terms[..at].iter().map(|it| it.clone().equals(later.clone()).negated()));
        }
        Ok(Self::all(pairs))
    }

    /// The constants, if this is what [`Term::distinct`] makes of many.
    #[doc(hidden)]
    pub fn as_distinct(&self) -> Option<Vec<Term>> {
        let TermKind::Op(Op::Equal, sides) = self.kind() else { return None };
        let (TermKind::Op(Op::Sum, sum), TermKind::Number(count)) =
            (sides[0].kind(), sides[1].kind())
        else {
            return None;
        };
        let TermKind::Lambda(_, summand) = sum[0].kind() else { return None };
        let listed = sum[1].as_listed_set().filter(|_| *summand == Self::number(1, Type::nat()))?;
        (*count == listed.len().into()).then_some(listed)
    }

    /// The constants, if this is `fun x => x = c1 \/ x = c2 \/ ...`.
    pub(crate) fn as_listed_set(&self) -> Option<Vec<Term>> {
        let TermKind::Lambda(variable, body) = self.kind() else { return None };
        let TermKind::Op(Op::Or, cases) = body.kind() else { return None };
        let listed = cases.iter().map(|case| match case.kind() {
            TermKind::Op(Op::Equal, sides) if sides[0].as_var() == Some(variable) => {
                is_constant(&sides[1]).then(|| sides[1].clone())
            }
            _ => None,
        });
        listed.collect()
    }
}

fn is_constant(term: &Term) -> bool {
    matches!(term.kind(), TermKind::Symbol(_))
}
