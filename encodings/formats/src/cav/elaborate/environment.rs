//! What names mean.

use std::sync::Arc;

use cavil_logic::{Axiom, Name, SymbolId, Theory, Type, TypeId};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Elaborator;
use super::reuse::Steps;
use crate::cav::Read;
use crate::cav::infer::Builtin;
use crate::cav::syntax::{Ident, Operators};
use crate::{Diagnostic, Location};

/// All that has been declared.
#[derive(Clone, Default)]
pub struct Environment {
    pub theory: Arc<Theory>,
    pub axioms: Vec<Axiom>,
    /// The positions of those that a declaration implies.
    pub implied: Vec<usize>,
    pub operators: Operators,
    /// The types that have a field of each name, oldest first, with its selector.
    pub fields: FxHashMap<Name, Vec<(TypeId, SymbolId)>>,
    pub(super) user: Names,
    /// The part of the prelude that has been used.
    pub(super) prelude: Names,
    /// The prelude's numeric functions, by their position in it and their numeric type.
    pub(super) numeric_instances: FxHashMap<(usize, Type), SymbolId>,
    /// How many names have been bound.
    pub(super) time: usize,
    pub(super) steps: Steps,
}

#[derive(Clone, Default)]
pub(super) struct Names {
    pub terms: IndexMap<Name, Entry<Global>, FxBuildHasher>,
    pub types: IndexMap<Name, Entry<TypeName>, FxBuildHasher>,
}

#[derive(Clone)]
pub(super) struct Entry<T> {
    pub meaning: T,
    pub location: Location,
    time: usize,
}

/// What the name of a term stands for.
#[derive(Clone)]
pub enum Global {
    Symbol(SymbolId),
    /// The selector of a field, which other types may have too.
    Selector(SymbolId),
    /// The function into a typedef or quotient, and the constructor that it guards.
    Abstraction {
        function: SymbolId,
        constructor: SymbolId,
    },
    Builtin(Builtin),
    /// A function of the prelude that is defined afresh for each numeric type: its position there,
    /// and its type.
    Numeric(usize, Type),
}

/// What the name of a type stands for.
#[derive(Clone)]
pub struct TypeName {
    pub parameters: Vec<Name>,
    pub ty: Type,
}

impl Environment {
    /// Without the user's names that were bound since `time`.
    pub fn before(&self, time: usize) -> Self {
        let mut earlier = self.clone();
        earlier.user.terms.retain(|_, entry| entry.time < time);
        earlier.user.types.retain(|_, entry| entry.time < time);
        earlier
    }

    fn names(&mut self, in_prelude: bool) -> &mut Names {
        if in_prelude { &mut self.prelude } else { &mut self.user }
    }
}

impl Elaborator<'_> {
    /// What a name means here. The user's names shadow the prelude's.
    pub fn global(&mut self, name: &str) -> Read<Option<Global>> {
        match self.environment.user.terms.get(name).filter(|_| !self.in_prelude) {
            Some(entry) => Ok(Some(entry.meaning.clone())),
            None if Builtin::is_internal(name) && !self.in_prelude => Ok(None),
            None => self.prelude_global(name),
        }
    }

    /// The constructor that a name means here. Unlike [`Self::global`], this defines nothing.
    pub fn constructor(&self, name: &str, in_prelude: bool) -> Option<SymbolId> {
        let own = self.environment.user.terms.get(name).filter(|_| !self.in_prelude && !in_prelude);
        match own.or_else(|| self.environment.prelude.terms.get(name))?.meaning {
            Global::Symbol(symbol) => self.theory()[symbol].constructor().map(|_| symbol),
            Global::Abstraction { constructor, .. } => Some(constructor),
            _ => None,
        }
    }

    /// Where the user gave a name its meaning.
    pub fn definition_of(&self, name: &str) -> Option<&Location> {
        self.environment.user.terms.get(name).map(|entry| &entry.location)
    }

    pub fn type_name(&self, name: &str) -> Option<&TypeName> {
        let own = self.environment.user.types.get(name).filter(|_| !self.in_prelude);
        own.or_else(|| self.environment.prelude.types.get(name)).map(|entry| &entry.meaning)
    }

    pub(super) fn bind(&mut self, name: &Ident, meaning: Global) -> Read<()> {
        if matches!(&*name.text, "=" | "!=" | "/\\" | "\\/" | "==>" | "->" | "<=>") {
            let error = self.error(
                name.span,
                format!("`{}` is part of the logic, and cannot be defined", name.text),
            );
            return Err(error.with_help("choose another operator"));
        }
        let entry = self.entry(name, meaning);
        let both_fields = |earlier: &Entry<Global>| {
            matches!((&earlier.meaning, &entry.meaning), (Global::Selector(_), Global::Selector(_)))
        };
        let terms = &mut self.environment.names(self.in_prelude).terms;
        if let Some(earlier) = terms.get(&name.text).filter(|it| !both_fields(it)) {
            return Err(defined_twice(name, &entry.location, &earlier.location));
        }
        terms.insert(name.text.clone(), entry);
        Ok(())
    }

    pub(super) fn bind_type(&mut self, name: &Ident, meaning: TypeName) -> Read<()> {
        let entry = self.entry(name, meaning);
        let location = entry.location.clone();
        match self.environment.names(self.in_prelude).types.insert(name.text.clone(), entry) {
            Some(earlier) => Err(defined_twice(name, &location, &earlier.location)),
            None => Ok(()),
        }
    }

    fn entry<T>(&mut self, name: &Ident, meaning: T) -> Entry<T> {
        self.environment.time += 1;
        Entry { meaning, location: self.source.at(name.span), time: self.environment.time - 1 }
    }
}

fn defined_twice(name: &Ident, here: &Location, earlier: &Location) -> Diagnostic {
    let error = here.error(format!("`{}` is defined twice", name.text));
    error
        .with_note(earlier.clone(), "the first definition is here")
        .with_help("rename one of the two")
}
