//! The types of higher-order logic. Every type is non-empty.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::{Arc, LazyLock};

use cavil_sat::deep;
use rustc_hash::FxBuildHasher;

use crate::{Name, TypeId};

/// A type. Cheap to clone and hash.
#[derive(Clone)]
pub struct Type(Arc<Node>);

struct Node {
    kind: TypeKind,
    hash: u64,
    has_variables: bool,
    depth: usize,
}

/// The outermost layer of a [`Type`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    /// Truth values.
    Bool,
    /// 0, 1, 2 and so on.
    Nat,
    /// The integers.
    Int,
    /// The rationals.
    Rat,
    /// A parameter of a declaration or, in a conjecture, an arbitrary type.
    Variable(Name),
    /// Total functions. A set is a function to `Bool`.
    Function(Type, Type),
    /// A declared type with its arguments.
    Named(TypeId, Vec<Type>),
}

/// A simultaneous replacement of type variables.
#[derive(Clone, Debug, Default)]
pub struct Substitution(Vec<(Name, Type)>);

impl Type {
    fn new(kind: TypeKind) -> Self {
        let hash = FxBuildHasher.hash_one(&kind);
        let has_variables =
            matches!(kind, TypeKind::Variable(_)) || kind.parts().any(Type::has_variables);
        let depth = 1 + kind.parts().map(Type::depth).max().unwrap_or(0);
        Self(Arc::new(Node { kind, hash, has_variables, depth }))
    }

    /// The type of truth values.
    pub fn bool() -> Self {
        static BOOL: LazyLock<Type> = LazyLock::new(|| Type::new(TypeKind::Bool));
        BOOL.clone()
    }

    /// The type of natural numbers.
    pub fn nat() -> Self {
        static NAT: LazyLock<Type> = LazyLock::new(|| Type::new(TypeKind::Nat));
        NAT.clone()
    }

    /// The type of integers.
    pub fn int() -> Self {
        static INT: LazyLock<Type> = LazyLock::new(|| Type::new(TypeKind::Int));
        INT.clone()
    }

    /// The type of rationals.
    pub fn rat() -> Self {
        Self::new(TypeKind::Rat)
    }

    /// A type variable.
    pub fn variable(name: impl Into<Name>) -> Self {
        Self::new(TypeKind::Variable(name.into()))
    }

    /// The type `from -> to`.
    pub fn function(from: Type, to: Type) -> Self {
        Self::new(TypeKind::Function(from, to))
    }

    /// The curried type `parameters[0] -> parameters[1] -> ... -> result`.
    #[doc(hidden)]
    pub fn curried(parameters: impl IntoIterator<Item = Type>, result: Type) -> Self {
        let parameters: Vec<Type> = parameters.into_iter().collect();
        parameters.into_iter().rfold(result, |to, from| Self::function(from, to))
    }

    /// The type of sets of `element`, which is `element -> Bool`.
    pub fn set(element: Type) -> Self {
        Self::function(element, Self::bool())
    }

    /// A declared type applied to its arguments.
    pub fn named(id: TypeId, arguments: Vec<Type>) -> Self {
        Self::new(TypeKind::Named(id, arguments))
    }

    /// The outermost layer.
    pub fn kind(&self) -> &TypeKind {
        &self.0.kind
    }

    /// Whether this is `Bool`.
    pub fn is_bool(&self) -> bool {
        matches!(self.kind(), TypeKind::Bool)
    }

    /// Whether this is `Nat` or `Int`.
    pub fn is_integral(&self) -> bool {
        matches!(self.kind(), TypeKind::Nat | TypeKind::Int)
    }

    /// Whether this is `Nat`, `Int` or `Rat`.
    #[doc(hidden)]
    pub fn is_numeric(&self) -> bool {
        self.is_integral() || matches!(self.kind(), TypeKind::Rat)
    }

    /// Whether a type variable occurs.
    #[doc(hidden)]
    pub fn has_variables(&self) -> bool {
        self.0.has_variables
    }

    /// How deeply the type nests, from 1.
    #[doc(hidden)]
    pub fn depth(&self) -> usize {
        self.0.depth
    }

    /// The domain and range, if this is a function type.
    pub fn as_function(&self) -> Option<(&Type, &Type)> {
        match self.kind() {
            TypeKind::Function(from, to) => Some((from, to)),
            _ => None,
        }
    }

    /// All curried parameters, and the result, which is not a function type.
    #[doc(hidden)]
    pub fn uncurried(&self) -> (Vec<Type>, Type) {
        let (mut parameters, mut result) = (Vec::new(), self);
        while let Some((from, to)) = result.as_function() {
            parameters.push(from.clone());
            result = to;
        }
        (parameters, result.clone())
    }

    /// The types directly inside this one.
    #[doc(hidden)]
    pub fn parts(&self) -> impl Iterator<Item = &Type> {
        self.kind().parts()
    }

    /// Adds the type variables that `found` lacks, in order of first occurrence.
    #[doc(hidden)]
    pub fn collect_variables(&self, found: &mut Vec<Name>) {
        match self.kind() {
            _ if !self.has_variables() => {}
            TypeKind::Variable(name) if !found.contains(name) => found.push(name.clone()),
            _ => deep(|| self.parts().for_each(|part| part.collect_variables(found))),
        }
    }

    /// The type with its variables replaced.
    #[doc(hidden)]
    pub fn substitute(&self, substitution: &Substitution) -> Type {
        if !self.has_variables() || substitution.is_empty() {
            return self.clone();
        }
        deep(|| match self.kind() {
            TypeKind::Variable(name) => substitution.get(name).unwrap_or(self).clone(),
            TypeKind::Function(from, to) => {
                Self::function(from.substitute(substitution), to.substitute(substitution))
            }
            TypeKind::Named(id, arguments) => Self::named(*id, substitution.apply(arguments)),
            _ => self.clone(),
        })
    }
}

impl TypeKind {
    fn parts(&self) -> impl Iterator<Item = &Type> {
        let (pair, list) = match self {
            Self::Function(from, to) => (Some([from, to]), &[][..]),
            Self::Named(_, arguments) => (None, &arguments[..]),
            _ => (None, &[][..]),
        };
        pair.into_iter().flatten().chain(list)
    }
}

impl Substitution {
    /// Replaces each of `parameters` by the argument at its position.
    pub fn new(parameters: &[Name], arguments: &[Type]) -> Self {
        Self(parameters.iter().cloned().zip(arguments.iter().cloned()).collect())
    }

    /// Whether nothing is replaced.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// What replaces `variable`.
    pub fn get(&self, variable: &str) -> Option<&Type> {
        self.0.iter().find(|(name, _)| &**name == variable).map(|(_, ty)| ty)
    }

    /// Each of `types` with its variables replaced.
    pub fn apply(&self, types: &[Type]) -> Vec<Type> {
        types.iter().map(|ty| ty.substitute(self)).collect()
    }

    /// Extends the substitution so that it turns `pattern` into `ty`, if that is possible.
    pub fn extend_to_match(&mut self, pattern: &Type, ty: &Type) -> bool {
        match (pattern.kind(), ty.kind()) {
            (TypeKind::Variable(name), _) => match self.get(name) {
                Some(earlier) => earlier == ty,
                None => {
                    self.0.push((name.clone(), ty.clone()));
                    true
                }
            },
            (TypeKind::Named(a, _), TypeKind::Named(b, _)) if a != b => false,
            (TypeKind::Function(..), TypeKind::Function(..))
            | (TypeKind::Named(..), TypeKind::Named(..)) => {
                deep(|| pattern.parts().zip(ty.parts()).all(|(a, b)| self.extend_to_match(a, b)))
            }
            _ => pattern == ty,
        }
    }
}

impl PartialEq for Type {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || (self.0.hash == other.0.hash && deep(|| self.kind() == other.kind()))
    }
}

impl Eq for Type {}

impl Hash for Type {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl std::fmt::Debug for Type {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        deep(|| self.kind().fmt(f))
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        let kind = std::mem::replace(&mut self.kind, TypeKind::Bool);
        deep(|| drop(kind));
    }
}
