//! What it takes to write a [`Strategy`], a [`Format`] or a [`Solver`] for a [`crate::Registry`].

pub use cavil_formats::{Context, Document, Files, Format, Goal, Loader};
pub use cavil_logic::{
    Arm, Axiom, Claim, Conclusion, Conjecture, Instance, Model, Op, Problem, Quantifier, Reply,
    Search, Settings, Strategy, SymbolId, Table, Term, TermKind, Theory, Type, TypeId, TypeKind,
    Value, Values, Var,
};
pub use cavil_sat::{Backend, Budget, Capabilities, SolveError, Solver, Stop};
