//! What a theory records about each type, symbol and group of definitions.

use std::sync::OnceLock;

use crate::{Family, Name, Solution, Term, Type, Var};

/// A declared type. Later declarations compare greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypeId(pub(super) usize);

/// A symbol. Later declarations compare greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SymbolId(pub(super) usize);

/// Definitions that were made together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GroupId(pub(super) usize);

/// A symbol with an argument for each of its type parameters.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Instance {
    /// The symbol.
    pub symbol: SymbolId,
    /// The type arguments.
    pub types: Vec<Type>,
}

/// A declared type.
#[derive(Clone, Debug)]
pub struct TypeDeclaration {
    /// The name shown to users.
    pub name: Name,
    /// The type parameters.
    pub parameters: Vec<Name>,
    /// What the values are.
    pub flavour: Flavour,
    /// Empty just when the type is uninterpreted.
    pub constructors: Vec<SymbolId>,
    /// The first of the types that were defined together with this one.
    pub first_of_group: TypeId,
    /// How values are written.
    pub notation: Notation,
    /// The names of the fields, if the notation is [`Notation::Record`].
    pub labels: Vec<Name>,
    /// What it stands for, if a language has it built in.
    pub family: Option<Family>,
}

/// What the values of a declared type are.
#[derive(Clone, Debug)]
pub enum Flavour {
    /// Whatever the model chooses, separately for each list of arguments.
    Uninterpreted,
    /// Finite trees of constructors.
    Data,
    /// Finite and infinite trees of constructors.
    Codata,
    /// The constructor applied to each member of this set.
    Subset(Term),
    /// The constructor applied to each value that this relation relates to itself; related
    /// values give the same result.
    Quotient(Term),
}

/// How the values of a datatype are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// `Node Leaf 1 Leaf`.
    Plain,
    /// `[1, 2]`. The constructors are the empty list, then the one with a head and a tail.
    List,
    /// `(1, 2)`, for a type with one constructor whose fields are the type's parameters.
    Tuple,
    /// `{x := 1, y := 2}`, for a type with one constructor.
    Record,
}

/// A declared or defined constant, or a constructor.
#[derive(Clone, Debug)]
pub struct Symbol {
    /// The name shown to users.
    pub name: Name,
    /// Every type variable in the type or the definition.
    pub type_parameters: Vec<Name>,
    /// The type, curried.
    pub ty: Type,
    /// Where the value comes from.
    pub meaning: Meaning,
    /// If the input only declares it, what its definition was made from.
    pub solutions: Vec<Solution>,
}

/// Where the value of a symbol comes from.
#[derive(Clone, Debug)]
pub enum Meaning {
    /// The user declared it, and the model chooses it.
    Uninterpreted,
    /// The model chooses it, for the cases that the definition of the same name leaves open.
    Unspecified,
    /// It builds values of a datatype.
    Constructor(Constructor),
    /// An equation.
    Defined(Definition),
}

/// A constructor of a datatype.
#[derive(Clone, Debug)]
pub struct Constructor {
    /// The type that it builds.
    pub datatype: TypeId,
    /// Its position among that type's constructors.
    pub index: usize,
    /// The types of its fields, over the datatype's parameters.
    pub fields: Vec<Type>,
}

/// The equation `symbol parameters = body`. For a predicate it is the fixed-point equation.
#[derive(Clone, Debug)]
pub struct Definition {
    /// The parameters. The body may be a function that takes more.
    pub parameters: Vec<Var>,
    /// The right-hand side.
    pub body: Term,
    /// The definitions made together with this one.
    pub group: GroupId,
}

/// Definitions that may use one another.
#[derive(Clone, Debug)]
pub struct Group {
    /// The symbols defined.
    pub members: Vec<SymbolId>,
    /// Which solution of the equations is meant.
    pub recursion: Recursion,
    /// What the input promises about the equations.
    pub promise: Promise,
    /// Shared among copies of the theory, so it must depend on no later definition.
    pub(crate) well_founded: OnceLock<bool>,
}

/// Which solution of a group's equations is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recursion {
    /// No body uses a member of the group.
    None,
    /// Any solution; there is exactly one if the recursion terminates.
    Recursive,
    /// Any solution; there is exactly one if the recursion is productive.
    Corecursive,
    /// The least predicates.
    Least,
    /// The greatest predicates.
    Greatest,
}

/// What the input promises about recursive equations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Promise {
    /// They have a solution. Unless that is proved, results that use them say they assume it.
    Consistent,
    /// Nothing: unless they are proved to have a solution, no model of the theory is confirmed.
    Nothing,
}

impl Symbol {
    /// The defining equation, if there is one.
    pub fn definition(&self) -> Option<&Definition> {
        match &self.meaning {
            Meaning::Defined(definition) => Some(definition),
            _ => None,
        }
    }

    /// What it constructs, if it is a constructor.
    pub fn constructor(&self) -> Option<&Constructor> {
        match &self.meaning {
            Meaning::Constructor(constructor) => Some(constructor),
            _ => None,
        }
    }

    /// Whether the model chooses its value.
    pub fn is_chosen_by_model(&self) -> bool {
        matches!(self.meaning, Meaning::Uninterpreted | Meaning::Unspecified)
    }
}

impl Recursion {
    /// Whether a least or greatest fixed point is meant.
    pub fn is_fixed_point(self) -> bool {
        matches!(self, Self::Least | Self::Greatest)
    }
}
