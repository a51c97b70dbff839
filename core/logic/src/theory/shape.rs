//! What the values of a type look like.

use super::{Flavour, SymbolId, Theory};
use crate::{Substitution, Term, Type, TypeKind};

impl Theory {
    /// Whether the model chooses the values of `ty`: a type variable or an uninterpreted type.
    pub fn is_uninterpreted(&self, ty: &Type) -> bool {
        matches!(ty.kind(), TypeKind::Variable(_))
            || self.declaration(ty).is_some_and(|it| matches!(it.flavour, Flavour::Uninterpreted))
    }

    /// Whether `ty` is a codatatype.
    pub fn is_codata(&self, ty: &Type) -> bool {
        self.declaration(ty).is_some_and(|it| matches!(it.flavour, Flavour::Codata))
    }

    /// Whether `ty` is a subset or a quotient, whose constructor does not take every value.
    pub fn is_restricted(&self, ty: &Type) -> bool {
        let flavour = self.declaration(ty).map(|declaration| &declaration.flavour);
        matches!(flavour, Some(Flavour::Subset(_) | Flavour::Quotient(_)))
    }

    /// The constructors of `ty`, if it has any.
    pub fn constructors(&self, ty: &Type) -> &[SymbolId] {
        self.declaration(ty).map_or(&[], |declaration| &declaration.constructors)
    }

    /// The types of a constructor's fields, where it builds a value of type `ty`.
    pub fn fields(&self, constructor: SymbolId, ty: &Type) -> Vec<Type> {
        let fields = self[constructor].constructor().map_or(&[][..], |it| &it.fields);
        self.arguments_of(ty).apply(fields)
    }

    /// The types of the values directly inside one of type `ty`.
    #[doc(hidden)]
    pub fn components(&self, ty: &Type) -> Vec<Type> {
        match ty.as_function() {
            Some((from, to)) => vec![from.clone(), to.clone()],
            None => self.constructors(ty).iter().flat_map(|&it| self.fields(it, ty)).collect(),
        }
    }

    /// The set that the field of a subset type belongs to.
    #[doc(hidden)]
    pub fn subset_members(&self, ty: &Type) -> Option<Term> {
        match &self.declaration(ty)?.flavour {
            Flavour::Subset(members) => Some(members.instantiate(&self.arguments_of(ty), [])),
            _ => None,
        }
    }

    /// The relation whose classes a quotient type has.
    #[doc(hidden)]
    pub fn quotient_relation(&self, ty: &Type) -> Option<Term> {
        match &self.declaration(ty)?.flavour {
            Flavour::Quotient(same) => Some(same.instantiate(&self.arguments_of(ty), [])),
            _ => None,
        }
    }

    /// The replacement of a named type's parameters by its arguments.
    #[doc(hidden)]
    pub fn arguments_of(&self, ty: &Type) -> Substitution {
        match ty.kind() {
            TypeKind::Named(id, arguments) => Substitution::new(&self[*id].parameters, arguments),
            _ => Substitution::default(),
        }
    }

    /// Whether a value may contain itself by way of `types`. The latest declaration among them
    /// is the one whose recursion the cycle follows; the others are only containers.
    #[doc(hidden)]
    pub fn may_cycle(&self, types: &[Type]) -> bool {
        let declarations = types.iter().filter_map(|ty| self.declaration(ty));
        let latest = declarations.max_by_key(|declaration| declaration.first_of_group);
        latest.is_some_and(|declaration| matches!(declaration.flavour, Flavour::Codata))
    }
}
