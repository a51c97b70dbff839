//! Typed terms of higher-order logic.
//!
//! Terms are built only by the constructors in `build`, which take well-typed parts: a reader
//! reports type errors before it builds anything.

mod build;
mod distinct;
mod op;
mod walk;

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use cavil_sat::deep;
use num_bigint::BigInt;
use rustc_hash::FxBuildHasher;

use crate::{Instance, Name, SymbolId, Type};
pub use op::Op;

/// A well-typed term. Cheap to clone and hash; equality is structural.
#[derive(Clone)]
pub struct Term(Arc<Node>);

struct Node {
    kind: TermKind,
    ty: Type,
    hash: u64,
}

/// The outermost layer of a [`Term`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TermKind {
    /// A bound variable, a parameter or a free variable of the conjecture.
    Var(Var),
    /// A declared or defined constant, or a constructor.
    Symbol(Instance),
    /// `true` or `false`.
    Bool(bool),
    /// A whole number of the term's type: `Nat`, `Int` or `Rat`.
    Number(BigInt),
    /// A function applied to one or more curried arguments. The function is not an application.
    Apply(Term, Vec<Term>),
    /// `fun x => body`.
    Lambda(Var, Term),
    /// A quantifier over one or more variables.
    Quantified(Quantifier, Vec<Var>, Term),
    /// `let x = value in body`, which is not recursive.
    Let(Var, Term, Term),
    /// A case distinction, one constructor deep. The last part serves the constructors that have
    /// no arm, and is present whenever there are any.
    Match(Term, Vec<Arm>, Option<Term>),
    /// A built-in operation with all its operands.
    Op(Op, Vec<Term>),
}

/// For all, or for some.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quantifier {
    /// For all.
    Forall,
    /// For some.
    Exists,
}

/// One case of a [`TermKind::Match`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Arm {
    /// The constructor that selects this case.
    pub constructor: SymbolId,
    /// A variable for each of its fields.
    pub fields: Vec<Var>,
    /// The value in this case.
    pub body: Term,
}

/// A variable. Each one made by [`Var::new`] differs from all others, whatever its name.
#[derive(Clone)]
pub struct Var(Arc<(Name, Type)>);

impl Var {
    /// A fresh variable.
    pub fn new(name: impl Into<Name>, ty: Type) -> Self {
        Self(Arc::new((name.into(), ty)))
    }

    /// The name shown to users.
    pub fn name(&self) -> &Name {
        &self.0.0
    }

    /// The type.
    pub fn ty(&self) -> &Type {
        &self.0.1
    }

    /// The variable as a term.
    pub fn term(&self) -> Term {
        Term::new(TermKind::Var(self.clone()), self.ty().clone())
    }
}

impl Term {
    fn new(kind: TermKind, ty: Type) -> Self {
        let hash = FxBuildHasher.hash_one((&kind, &ty));
        Self(Arc::new(Node { kind, ty, hash }))
    }

    /// The outermost layer.
    pub fn kind(&self) -> &TermKind {
        &self.0.kind
    }

    /// The type.
    pub fn ty(&self) -> &Type {
        &self.0.ty
    }

    /// The variable, if the term is one.
    #[doc(hidden)]
    pub fn as_var(&self) -> Option<&Var> {
        match self.kind() {
            TermKind::Var(var) => Some(var),
            _ => None,
        }
    }

    /// The function and its arguments, of which there are none unless this is an application.
    #[doc(hidden)]
    pub fn spine(&self) -> (&Term, &[Term]) {
        match self.kind() {
            TermKind::Apply(function, arguments) => (function, arguments),
            _ => (self, &[]),
        }
    }

    /// The symbol and its arguments, if the term is a symbol or one applied.
    #[doc(hidden)]
    pub fn as_call(&self) -> Option<(&Instance, &[Term])> {
        let (head, arguments) = self.spine();
        match head.kind() {
            TermKind::Symbol(instance) => Some((instance, arguments)),
            _ => None,
        }
    }
}

impl Quantifier {
    /// The other quantifier.
    #[doc(hidden)]
    pub fn dual(self) -> Self {
        match self {
            Self::Forall => Self::Exists,
            Self::Exists => Self::Forall,
        }
    }
}

impl PartialEq for Var {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Var {}

impl Hash for Var {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

impl std::fmt::Debug for Var {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}

impl PartialEq for Term {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || (self.0.hash == other.0.hash
                && self.ty() == other.ty()
                && deep(|| self.kind() == other.kind()))
    }
}

impl Eq for Term {}

impl Hash for Term {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl std::fmt::Debug for Term {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        deep(|| self.kind().fmt(f))
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        let kind = std::mem::replace(&mut self.kind, TermKind::Bool(false));
        deep(|| drop(kind));
    }
}
