//! The constructors of terms. Debug builds check that the parts are well typed.

use num_bigint::BigInt;

use super::{Arm, Op, Quantifier, Term, TermKind, Var};
use crate::{Instance, Type};

impl Term {
    /// A symbol at type `ty`, which is its declared type at the instance's type arguments.
    /// [`crate::Theory::term`] works that out.
    #[doc(hidden)]
    pub fn symbol(instance: Instance, ty: Type) -> Self {
        Self::new(TermKind::Symbol(instance), ty)
    }

    /// `true` or `false`.
    pub fn bool(value: bool) -> Self {
        Self::new(TermKind::Bool(value), Type::bool())
    }

    /// A whole number of the numeric type `ty`.
    pub fn number(value: impl Into<BigInt>, ty: Type) -> Self {
        debug_assert!(ty.is_numeric());
        Self::new(TermKind::Number(value.into()), ty)
    }

    /// This function applied to curried arguments, of which there may be none.
    pub fn apply(&self, arguments: impl IntoIterator<Item = Term>) -> Self {
        let (head, earlier) = self.spine();
        let mut all = earlier.to_vec();
        let mut ty = self.ty();
        for argument in arguments {
            let (from, to) = ty.as_function().expect("only a function is applied");
            debug_assert_eq!(from, argument.ty());
            ty = to;
            all.push(argument);
        }
        if all.len() == earlier.len() {
            return self.clone();
        }
        Self::new(TermKind::Apply(head.clone(), all), ty.clone())
    }

    /// `fun parameters => body`, curried; `body` if there are none.
    pub fn lambda(parameters: Vec<Var>, body: Term) -> Self {
        parameters.into_iter().rfold(body, |body, parameter| {
            let ty = Type::function(parameter.ty().clone(), body.ty().clone());
            Self::new(TermKind::Lambda(parameter, body), ty)
        })
    }

    /// A quantified formula; `body` if there are no variables.
    #[doc(hidden)]
    pub fn quantified(quantifier: Quantifier, variables: Vec<Var>, body: Term) -> Self {
        debug_assert!(body.ty().is_bool());
        if variables.is_empty() {
            return body;
        }
        Self::new(TermKind::Quantified(quantifier, variables, body), Type::bool())
    }

    /// `forall variables. body`.
    pub fn forall(variables: Vec<Var>, body: Term) -> Self {
        Self::quantified(Quantifier::Forall, variables, body)
    }

    /// `exists variables. body`.
    pub fn exists(variables: Vec<Var>, body: Term) -> Self {
        Self::quantified(Quantifier::Exists, variables, body)
    }

    /// `let variable = value in body`.
    pub fn let_in(variable: Var, value: Term, body: Term) -> Self {
        debug_assert_eq!(variable.ty(), value.ty());
        let ty = body.ty().clone();
        Self::new(TermKind::Let(variable, value, body), ty)
    }

    /// A case distinction. `otherwise` serves the constructors without an arm.
    pub fn matching(subject: Term, arms: Vec<Arm>, otherwise: Option<Term>) -> Self {
        let mut bodies = arms.iter().map(|arm| &arm.body).chain(&otherwise);
        let ty = bodies.next().expect("a match has a case").ty().clone();
        debug_assert!(bodies.all(|body| *body.ty() == ty));
        Self::new(TermKind::Match(subject, arms, otherwise), ty)
    }

    /// An operation other than [`Op::Convert`], for which see [`Term::convert`].
    pub fn op(op: Op, operands: Vec<Term>) -> Self {
        let ty = match op {
            Op::Not | Op::And | Op::Or | Op::Implies => {
                debug_assert!(operands.iter().all(|operand| operand.ty().is_bool()));
                Type::bool()
            }
            Op::Finite => Type::bool(),
            Op::Equal | Op::Less | Op::LessEqual => {
                debug_assert_eq!(operands[0].ty(), operands[1].ty());
                Type::bool()
            }
            Op::If => {
                debug_assert!(operands[0].ty().is_bool() && operands[1].ty() == operands[2].ty());
                operands[1].ty().clone()
            }
            Op::Choose => operands[1].ty().clone(),
            Op::Sum => operands[0].ty().as_function().expect("a sum adds a function").1.clone(),
            _ => {
                debug_assert!(operands.len() == 2 && operands[0].ty() == operands[1].ty());
                operands[0].ty().clone()
            }
        };
        Self::new(TermKind::Op(op, operands), ty)
    }

    /// This number in the numeric type `ty`.
    #[doc(hidden)]
    pub fn convert(self, ty: Type) -> Self {
        debug_assert!(ty.is_numeric());
        Self::new(TermKind::Op(Op::Convert, vec![self]), ty)
    }

    /// The negation.
    pub fn negated(self) -> Self {
        Self::op(Op::Not, vec![self])
    }

    /// The conjunction; `true` of none.
    pub fn all(formulas: Vec<Term>) -> Self {
        Self::junction(Op::And, formulas)
    }

    /// The disjunction; `false` of none.
    pub fn any(formulas: Vec<Term>) -> Self {
        Self::junction(Op::Or, formulas)
    }

    fn junction(op: Op, mut formulas: Vec<Term>) -> Self {
        match formulas.len() {
            0 => Self::bool(op == Op::And),
            1 => formulas.remove(0),
            _ => Self::op(op, formulas),
        }
    }

    /// `self ==> conclusion`.
    pub fn implies(self, conclusion: Term) -> Self {
        Self::op(Op::Implies, vec![self, conclusion])
    }

    /// `self = other`.
    pub fn equals(self, other: Term) -> Self {
        Self::op(Op::Equal, vec![self, other])
    }

    /// `if condition then yes else no`.
    pub fn if_else(condition: Term, yes: Term, no: Term) -> Self {
        Self::op(Op::If, vec![condition, yes, no])
    }
}
