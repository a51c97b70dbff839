//! Relational expressions.

use super::{Binder, Decl, Formula, IntExpr, Op, Term};
use crate::TupleSet;
use crate::error::{Error, same_arity};

/// An expression whose value is a set of tuples. An atom is a set of one tuple of arity 1.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Expr(pub(crate) Term);

impl Expr {
    pub(super) fn leaf(op: Op, arity: usize) -> Self {
        if arity == 0 {
            return Self::wrong_arity("a relation", "an arity of 1 or more", 0, []);
        }
        Self(Term::new(op, arity, []))
    }

    /// No tuples.
    pub fn none(arity: usize) -> Self {
        Self::leaf(Op::Empty, arity)
    }

    /// Every atom.
    pub fn univ() -> Self {
        Self::leaf(Op::Univ, 1)
    }

    /// Every atom paired with itself.
    pub fn iden() -> Self {
        Self::leaf(Op::Iden, 2)
    }

    /// The atoms that stand for integers.
    pub fn ints() -> Self {
        Self::leaf(Op::Ints, 1)
    }

    /// One atom. Naming an atom exempts it from symmetry breaking.
    pub fn atom(atom: usize) -> Self {
        Self::leaf(Op::Atom(atom), 1)
    }

    /// A constant. Atoms that it does not tell apart stay interchangeable.
    pub fn constant(tuples: TupleSet) -> Self {
        let arity = tuples.arity();
        let op = match tuples.len() {
            0 => Op::Empty,
            1 if arity == 1 => Op::Atom(tuples.iter().flatten().sum()),
            _ => Op::Constant(tuples),
        };
        Self::leaf(op, arity)
    }

    /// The tuples of values of the declared variables for which `condition` holds.
    pub fn comprehension(decls: impl IntoIterator<Item = Decl>, condition: &Formula) -> Self {
        let decls = match Decl::first_order("a comprehension", decls) {
            Ok(decls) => decls,
            Err(error) => return Self(Term::malformed(error, [&condition.0])),
        };
        Self(decls.iter().zip(1..).fold(condition.0.clone(), |body, (decl, arity)| {
            match (decl.domain.op(), body.op()) {
                (Op::Empty, _) | (_, Op::Empty | Op::Truth(false)) => {
                    Self::none(arity).0.folded_from([&decl.domain, &body])
                }
                (_, Op::Truth(true)) => decl.domain.clone(),
                _ if arity == 1 => decl.bind(Binder::Filter, arity, &body),
                _ => decl.bind(Binder::Prefix, arity, &body),
            }
        }))
    }

    /// `then` if `condition` holds, and else `otherwise`.
    pub fn if_else(condition: &Formula, then: &Expr, otherwise: &Expr) -> Self {
        Self(match same_arity("a conditional", then.arity(), otherwise.arity()) {
            Ok(()) => Term::if_else(&condition.0, &then.0, &otherwise.0),
            Err(error) => Term::malformed(error, [&condition.0, &then.0, &otherwise.0]),
        })
    }

    /// The number of atoms in each tuple.
    pub fn arity(&self) -> usize {
        self.0.arity()
    }

    /// Whether it was folded to the empty relation. `false` promises nothing.
    #[doc(hidden)]
    pub fn is_none(&self) -> bool {
        *self.0.op() == Op::Empty
    }

    /// The atom, if it was folded to one.
    #[doc(hidden)]
    pub fn as_atom(&self) -> Option<usize> {
        if let Op::Atom(atom) = self.0.op() { Some(*atom) } else { None }
    }

    /// Whether every variable in it is declared in it.
    #[doc(hidden)]
    pub fn is_closed(&self) -> bool {
        self.0.free().is_empty()
    }

    /// The first fault made in building it, such as an arity mismatch.
    pub fn check(&self) -> Result<(), Error> {
        self.0.check()
    }

    /// The tuples in either.
    pub fn union(&self, other: &Expr) -> Self {
        let folded = if other.is_none() || self == other { Some(self) } else { None };
        self.combine("a union", Op::Union, other, folded.or(self.is_none().then_some(other)))
    }

    /// The tuples in both.
    pub fn intersection(&self, other: &Expr) -> Self {
        let folded = if self.is_none() || self == other { Some(self) } else { None };
        let folded = folded.or(other.is_none().then_some(other));
        self.combine("an intersection", Op::Intersection, other, folded)
    }

    /// The tuples that `other` lacks.
    pub fn difference(&self, other: &Expr) -> Self {
        let folded = (self.is_none() || other.is_none()).then_some(self);
        self.combine("a difference", Op::Difference, other, folded)
    }

    /// `other`, and the tuples of this whose first atom starts no tuple of `other`.
    pub fn override_with(&self, other: &Expr) -> Self {
        let folded = other.is_none().then_some(self).or(self.is_none().then_some(other));
        self.combine("an override", Op::Override, other, folded)
    }

    /// The relational join `self.other`, on the last column of this and the first of `other`.
    pub fn join(&self, other: &Expr) -> Self {
        match (self.arity() + other.arity()).saturating_sub(2) {
            0 => Self::wrong_arity("a join", "an operand of arity 2 or more", 1, [self, other]),
            arity => self.strict(Op::Join, arity, other),
        }
    }

    /// Each tuple of this followed by each tuple of `other`.
    pub fn product(&self, other: &Expr) -> Self {
        self.strict(Op::Product, self.arity() + other.arity(), other)
    }

    /// The pairs, reversed.
    pub fn transpose(&self) -> Self {
        self.of_binary("a transpose", Op::Transpose)
    }

    /// The transitive closure.
    pub fn closure(&self) -> Self {
        self.of_binary("a closure", Op::Closure)
    }

    /// The transitive closure, and every atom of the universe paired with itself.
    pub fn reflexive_closure(&self) -> Self {
        self.closure().union(&Self::iden())
    }

    /// The given columns, counted from 0, of each tuple. They may repeat and come in any order.
    pub fn project(&self, columns: &[usize]) -> Self {
        let arity = self.arity();
        if let Some(&column) = columns.iter().find(|&&column| column >= arity) {
            Self(Term::malformed(Error::NoSuchColumn { column, arity }, [&self.0]))
        } else if columns.is_empty() || self.is_none() {
            Self::none(columns.len())
        } else if columns.iter().copied().eq(0..arity) {
            self.clone()
        } else {
            Self(Term::new(Op::Project(columns.into()), columns.len(), [&self.0]))
        }
    }

    /// Like [`project`](Self::project), with computed columns. It is empty if one is missing.
    pub fn project_by(&self, columns: &[IntExpr]) -> Self {
        if columns.is_empty() {
            return Self::none(0);
        }
        let operands = [&self.0].into_iter().chain(columns.iter().map(|column| &column.0));
        Self(Term::new(Op::ProjectBy, columns.len(), operands))
    }

    /// Whether every tuple of this is in `other`.
    pub fn is_in(&self, other: &Expr) -> Formula {
        self.compare("`in`", Op::Subset, other)
    }

    /// Whether both have the same tuples.
    pub fn equals(&self, other: &Expr) -> Formula {
        self.compare("`=`", Op::Equal, other)
    }

    /// Whether it has a tuple.
    pub fn some(&self) -> Formula {
        self.multiplicity(Op::Some, false)
    }

    /// Whether it has no tuple.
    pub fn no(&self) -> Formula {
        self.some().not()
    }

    /// Whether it has at most one tuple.
    pub fn lone(&self) -> Formula {
        self.multiplicity(Op::Lone, true)
    }

    /// Whether it has exactly one tuple.
    pub fn one(&self) -> Formula {
        self.multiplicity(Op::One, false)
    }

    /// The number of tuples.
    pub fn count(&self) -> IntExpr {
        IntExpr(Term::new(Op::Count, 0, [&self.0]))
    }

    /// The sum of the integers that the atoms of this set stand for.
    pub fn sum(&self) -> IntExpr {
        IntExpr(match self.arity() {
            1 => Term::new(Op::SumAtoms, 0, [&self.0]),
            found => Self::wrong_arity("a sum", "a set of arity 1", found, [self]).0,
        })
    }

    fn multiplicity(&self, op: Op, when_empty: bool) -> Formula {
        match self.0.op() {
            Op::Empty => Formula::constant(when_empty),
            Op::Atom(_) => Formula::constant(true),
            _ => Formula(Term::new(op, 0, [&self.0])),
        }
    }

    fn compare(&self, operation: &'static str, op: Op, other: &Expr) -> Formula {
        let operands = [&self.0, &other.0];
        if let Err(error) = same_arity(operation, self.arity(), other.arity()) {
            return Formula(Term::malformed(error, operands));
        }
        let folded = match (self.0.op(), other.0.op()) {
            _ if self == other => Formula::constant(true),
            (Op::Atom(_), Op::Atom(_)) => Formula::constant(false),
            (_, Op::Empty) => self.no(),
            (Op::Empty, _) if op == Op::Equal => other.no(),
            (Op::Empty, _) => Formula::constant(true),
            _ => return Formula(Term::new(op, 0, operands)),
        };
        Formula(folded.0.folded_from(operands))
    }

    fn combine(&self, operation: &'static str, op: Op, other: &Expr, fold: Option<&Expr>) -> Self {
        let operands = [&self.0, &other.0];
        Self(match (same_arity(operation, self.arity(), other.arity()), fold) {
            (Err(error), _) => Term::malformed(error, operands),
            (Ok(()), Some(folded)) => folded.0.folded_from(operands),
            (Ok(()), None) => Term::new(op, self.arity(), operands),
        })
    }

    /// An operation that is empty if either operand is.
    fn strict(&self, op: Op, arity: usize, other: &Expr) -> Self {
        if self.is_none() || other.is_none() {
            return Self(Self::none(arity).0.folded_from([&self.0, &other.0]));
        }
        Self(Term::new(op, arity, [&self.0, &other.0]))
    }

    fn of_binary(&self, operation: &'static str, op: Op) -> Self {
        match self.arity() {
            2 if self.is_none() => self.clone(),
            2 => Self(Term::new(op, 2, [&self.0])),
            found => Self::wrong_arity(operation, "a relation of arity 2", found, [self]),
        }
    }

    pub(super) fn wrong_arity<const N: usize>(
        operation: &'static str,
        expected: &'static str,
        found: usize,
        operands: [&Expr; N],
    ) -> Self {
        let error = Error::WrongArity { operation, expected, found };
        Self(Term::malformed(error, operands.map(|operand| &operand.0)))
    }
}
