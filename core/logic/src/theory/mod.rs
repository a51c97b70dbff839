//! Theories: the declared types and symbols, and their definitions.
//!
//! Names are for display alone. Readers resolve them, so two symbols may share one.

mod canonical;
mod cardinality;
mod chunks;
mod declarations;
mod descent;
mod families;
mod first_value;
mod inductive;
mod shape;
mod show;
mod solutions;

use std::ops::Index;
use std::sync::OnceLock;

use crate::footprint::Recent;
use crate::{Name, Reason, Substitution, Term, Type, TypeKind, Var};
pub use cardinality::{Cardinalities, Cardinality};
use chunks::Chunks;
pub use declarations::*;
pub use families::Family;
pub use inductive::{NotPositive, Rule};

pub use solutions::Solution;

/// The types and symbols that terms refer to.
#[derive(Clone, Debug, Default)]
pub struct Theory {
    types: Chunks<TypeDeclaration>,
    symbols: Chunks<Symbol>,
    groups: Chunks<Group>,
    /// The recursive groups that nobody promises to be consistent.
    unvouched: Chunks<GroupId>,
    /// The symbols that have solutions, in order of definition.
    solved: Chunks<SymbolId>,
    pub(crate) footprints: Recent,
    has_general_models: bool,
    doubt: Option<Reason>,
}

impl Theory {
    /// Declares an uninterpreted type. It can then be defined, once.
    pub fn declare_type(&mut self, name: impl Into<Name>, parameters: Vec<Name>) -> TypeId {
        let id = TypeId(self.types.len());
        self.types.push(TypeDeclaration {
            name: name.into(),
            parameters,
            flavour: Flavour::Uninterpreted,
            constructors: Vec::new(),
            first_of_group: id,
            notation: Notation::Plain,
            labels: Vec::new(),
            family: None,
        });
        id
    }

    /// Makes the declared types in `group` mutually recursive datatypes or codatatypes.
    /// They get their constructors from [`Theory::add_constructor`].
    pub fn define_datatypes(&mut self, group: &[TypeId], coinductive: bool) {
        for id in group {
            let declaration = &mut self.types[id.0];
            declaration.flavour = if coinductive { Flavour::Codata } else { Flavour::Data };
            declaration.first_of_group = group[0];
        }
    }

    /// Adds a constructor with fields of these types, over the datatype's parameters.
    pub fn add_constructor(
        &mut self,
        datatype: TypeId,
        name: impl Into<Name>,
        fields: Vec<Type>,
    ) -> SymbolId {
        let parameters = self[datatype].parameters.clone();
        let result =
            Type::named(datatype, parameters.iter().cloned().map(Type::variable).collect());
        let id = self.declare(name, parameters, Type::curried(fields.clone(), result));
        let index = self[datatype].constructors.len();
        self.symbols[id.0].meaning = Meaning::Constructor(Constructor { datatype, index, fields });
        self.types[datatype.0].constructors.push(id);
        id
    }

    /// Makes a declared type a copy of the set `members`, and returns its one constructor.
    /// A term may apply that constructor only where the argument is known to be a member.
    #[doc(hidden)]
    pub fn define_subset(&mut self, id: TypeId, name: impl Into<Name>, members: Term) -> SymbolId {
        let base = members.ty().uncurried().0.remove(0);
        self.types[id.0].flavour = Flavour::Subset(members);
        self.add_constructor(id, name, vec![base])
    }

    /// Makes a declared type the classes of a partial equivalence, and returns its one constructor.
    /// A term may apply that constructor only to a value known to be related to itself, and may
    /// use a matched field only in ways that give the same result for its whole class.
    #[doc(hidden)]
    pub fn define_quotient(&mut self, id: TypeId, name: impl Into<Name>, same: Term) -> SymbolId {
        let base = same.ty().uncurried().0.remove(0);
        self.types[id.0].flavour = Flavour::Quotient(same);
        self.add_constructor(id, name, vec![base])
    }

    /// Sets how the type's values are written.
    #[doc(hidden)]
    pub fn set_notation(&mut self, id: TypeId, notation: Notation) {
        self.types[id.0].notation = notation;
    }

    /// Has the values of a type with one constructor written as records with these fields.
    #[doc(hidden)]
    pub fn set_record(&mut self, id: TypeId, labels: Vec<Name>) {
        self.types[id.0].notation = Notation::Record;
        self.types[id.0].labels = labels;
    }

    /// Declares an uninterpreted constant. It can then be defined, once.
    pub fn declare(
        &mut self,
        name: impl Into<Name>,
        type_parameters: Vec<Name>,
        ty: Type,
    ) -> SymbolId {
        let meaning = Meaning::Uninterpreted;
        let (name, solutions) = (name.into(), Vec::new());
        self.symbols.push(Symbol { name, type_parameters, ty, meaning, solutions });
        SymbolId(self.symbols.len() - 1)
    }

    /// Declares the function that gives the values which the definition of `name` leaves open.
    /// It takes the same arguments, so that a model can be shown as `hd [] = a1`.
    #[doc(hidden)]
    pub fn declare_unspecified(
        &mut self,
        name: impl Into<Name>,
        type_parameters: Vec<Name>,
        ty: Type,
    ) -> SymbolId {
        let id = self.declare(name, type_parameters, ty);
        self.symbols[id.0].meaning = Meaning::Unspecified;
        id
    }

    /// Defines declared symbols by one equation each: `symbol parameters = body`.
    /// The bodies may use these symbols, and those that are already final.
    #[doc(hidden)]
    pub fn define(
        &mut self,
        equations: Vec<(SymbolId, Vec<Var>, Term)>,
        promise: Promise,
    ) -> GroupId {
        self.add_group(equations, Recursion::Recursive, promise)
    }

    /// Like [`Theory::define`], for functions that produce codata.
    #[doc(hidden)]
    pub fn define_corecursive(
        &mut self,
        equations: Vec<(SymbolId, Vec<Var>, Term)>,
        promise: Promise,
    ) -> GroupId {
        self.add_group(equations, Recursion::Corecursive, promise)
    }

    fn add_group(
        &mut self,
        equations: Vec<(SymbolId, Vec<Var>, Term)>,
        recursion: Recursion,
        promise: Promise,
    ) -> GroupId {
        let group = GroupId(self.groups.len());
        let members: Vec<SymbolId> = equations.iter().map(|(symbol, ..)| *symbol).collect();
        let mut used = equations.iter().flat_map(|(_, _, body)| body.symbols());
        let own: rustc_hash::FxHashSet<&SymbolId> = members.iter().collect();
        let recursive = used.any(|instance| own.contains(&instance.symbol));
        let recursion = if recursive { recursion } else { Recursion::None };
        drop(used);
        for (symbol, parameters, body) in equations {
            self.symbols[symbol.0].meaning =
                Meaning::Defined(Definition { parameters, body, group });
        }
        if promise == Promise::Nothing
            && matches!(recursion, Recursion::Recursive | Recursion::Corecursive)
        {
            self.unvouched.push(group);
        }
        self.groups.push(Group { members, recursion, promise, well_founded: OnceLock::new() });
        group
    }

    /// Says that the input's semantics also has models with fewer functions (Henkin's) or fewer
    /// types than the standard ones that are searched.
    #[doc(hidden)]
    pub fn admit_general_models(&mut self) {
        self.has_general_models = true;
    }

    /// Whether [`Theory::admit_general_models`] was called.
    #[doc(hidden)]
    pub fn has_general_models(&self) -> bool {
        self.has_general_models
    }

    /// Says that the axioms may ask more than the input does, so that only a model shows anything.
    #[doc(hidden)]
    pub fn doubt_axioms(&mut self, reason: Reason) {
        self.doubt = Some(reason);
    }

    /// The reason given to [`Theory::doubt_axioms`].
    #[doc(hidden)]
    pub fn doubt_about_axioms(&self) -> Option<&Reason> {
        self.doubt.as_ref()
    }

    /// The symbol at these type arguments, as a term.
    pub fn term(&self, symbol: SymbolId, types: Vec<Type>) -> Term {
        let instance = Instance { symbol, types };
        let ty = self.type_of(&instance);
        Term::symbol(instance, ty)
    }

    /// The type of a symbol at its type arguments.
    pub fn type_of(&self, instance: &Instance) -> Type {
        self[instance.symbol].ty.substitute(&self.substitution(instance))
    }

    /// The replacement of the symbol's type parameters by the instance's arguments.
    #[doc(hidden)]
    pub fn substitution(&self, instance: &Instance) -> Substitution {
        Substitution::new(&self[instance.symbol].type_parameters, &instance.types)
    }

    /// The declaration behind a named type.
    #[doc(hidden)]
    pub fn declaration(&self, ty: &Type) -> Option<&TypeDeclaration> {
        match ty.kind() {
            TypeKind::Named(id, _) => Some(&self[*id]),
            _ => None,
        }
    }

    /// All types, in order of declaration.
    #[doc(hidden)]
    pub fn types(&self) -> impl DoubleEndedIterator<Item = TypeId> + use<> {
        (0..self.types.len()).map(TypeId)
    }

    /// All symbols, in order of declaration.
    #[doc(hidden)]
    pub fn symbols(&self) -> impl DoubleEndedIterator<Item = SymbolId> + use<> {
        (0..self.symbols.len()).map(SymbolId)
    }

    /// The groups whose equations nobody promises to have a solution, in order.
    pub(crate) fn unvouched_groups(&self) -> impl Iterator<Item = GroupId> {
        self.unvouched.iter().copied()
    }

    /// All groups of definitions, in order.
    #[doc(hidden)]
    pub fn groups(&self) -> impl DoubleEndedIterator<Item = GroupId> + use<> {
        (0..self.groups.len()).map(GroupId)
    }
}

#[doc(hidden)]
impl Index<TypeId> for Theory {
    type Output = TypeDeclaration;

    fn index(&self, id: TypeId) -> &TypeDeclaration {
        &self.types[id.0]
    }
}

#[doc(hidden)]
impl Index<SymbolId> for Theory {
    type Output = Symbol;

    fn index(&self, id: SymbolId) -> &Symbol {
        &self.symbols[id.0]
    }
}

#[doc(hidden)]
impl Index<GroupId> for Theory {
    type Output = Group;

    fn index(&self, id: GroupId) -> &Group {
        &self.groups[id.0]
    }
}
