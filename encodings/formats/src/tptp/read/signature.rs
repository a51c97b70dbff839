//! The types and symbols that have been declared or used.

use cavil_logic::{Axiom, Name, Notation, Promise, SymbolId, Term, Theory, Type, TypeId, Var};
use cavil_sat::{Budget, Stop};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::datatypes::Datatype;
use crate::tptp::spelling::INDIVIDUAL;

pub struct Signature {
    pub theory: Theory,
    pub individual: Type,
    /// What `$int` stands for.
    pub integer: Type,
    /// Each declared type, at its own parameters.
    pub types: FxHashMap<Name, Type>,
    pub symbols: FxHashMap<Name, Entry>,
    pub(super) datatypes: IndexMap<TypeId, Datatype>,
    /// The distinct objects of each type.
    objects: IndexMap<Type, Vec<Term>>,
    tuples: FxHashMap<usize, TypeId>,
    built_in: FxHashMap<(&'static str, Type), SymbolId>,
}

pub enum Entry {
    /// The symbol at its own type parameters, and those in the order in which they are written.
    Declared(Term, Vec<Name>),
    /// A name without a declaration is another symbol at each arity, and as a predicate.
    Implicit(Vec<(usize, bool, Term)>),
}

impl Default for Signature {
    fn default() -> Self {
        let mut theory = Theory::default();
        let individual = Type::named(theory.declare_type(INDIVIDUAL, Vec::new()), Vec::new());
        Self::new(theory, individual)
    }
}

impl Signature {
    /// A signature in which nothing of `theory` has a name yet.
    pub fn new(theory: Theory, individual: Type) -> Self {
        let (types, symbols, datatypes, objects, built_in) = Default::default();
        let tuples = theory.types().filter(|&id| theory[id].notation == Notation::Tuple);
        let tuples = tuples.map(|id| (theory[id].parameters.len(), id)).collect();
        Self {
            theory,
            individual,
            integer: Type::int(),
            types,
            symbols,
            datatypes,
            objects,
            tuples,
            built_in,
        }
    }

    /// Declares an uninterpreted symbol.
    pub fn declare(&mut self, name: &str, parameters: Vec<Name>, ty: Type) -> Term {
        let symbol = self.theory.declare(name, parameters.clone(), ty);
        let term = self.generic(symbol);
        self.symbols.insert(name.into(), Entry::Declared(term.clone(), parameters));
        term
    }

    /// The symbol at its own type parameters.
    pub fn generic(&self, symbol: SymbolId) -> Term {
        let parameters = self.theory[symbol].type_parameters.iter().cloned();
        self.theory.term(symbol, parameters.map(Type::variable).collect())
    }

    /// The predicate or function on individuals that an undeclared name stands for.
    pub(super) fn implicit(&mut self, name: &str, arity: usize, is_predicate: bool) -> Term {
        let result = if is_predicate { Type::bool() } else { self.individual.clone() };
        let ty = Type::curried(vec![self.individual.clone(); arity], result);
        let symbol = self.theory.declare(name, Vec::new(), ty);
        let (term, name) = (self.generic(symbol), self.theory[symbol].name.clone());
        if let Entry::Implicit(uses) =
            self.symbols.entry(name).or_insert(Entry::Implicit(Vec::new()))
        {
            uses.push((arity, is_predicate, term.clone()));
        }
        term
    }

    /// The distinct object of this name, which has the type `ty` if it is new.
    pub(super) fn object(&mut self, name: &str, ty: Type) -> Term {
        if let Some(Entry::Declared(term, _)) = self.symbols.get(name) {
            return term.clone();
        }
        let term = self.declare(name, Vec::new(), ty.clone());
        self.objects.entry(ty).or_default().push(term.clone());
        term
    }

    /// That the distinct objects are distinct.
    pub fn distinctness(&self, budget: &Budget) -> Result<Vec<Axiom>, Stop> {
        let axiom = |objects: &Vec<Term>| {
            let formula = Term::distinct(&self.theory, objects, budget)?;
            Ok(Axiom { name: "distinct objects".into(), type_parameters: Vec::new(), formula })
        };
        self.objects.values().filter(|objects| objects.len() > 1).map(axiom).collect()
    }

    pub(super) fn tuple_type(&mut self, parts: Vec<Type>) -> Type {
        let (theory, length) = (&mut self.theory, parts.len());
        let id = *self.tuples.entry(length).or_insert_with(|| {
            let names: Vec<Name> = (1..=length).map(|at| format!("T{at}").into()).collect();
            let (name, fields) =
                (format!("Tuple{length}"), names.iter().cloned().map(Type::variable));
            let id = theory.declare_type(&*name, names.clone());
            theory.define_datatypes(&[id], false);
            theory.add_constructor(id, name, fields.collect());
            theory.set_notation(id, Notation::Tuple);
            id
        });
        Type::named(id, parts)
    }

    pub(super) fn tuple(&mut self, parts: Vec<Term>) -> Term {
        let types: Vec<Type> = parts.iter().map(|part| part.ty().clone()).collect();
        let ty = self.tuple_type(types.clone());
        self.theory.term(self.theory.constructors(&ty)[0], types).apply(parts)
    }

    /// A defined word at these types. `body` is given its parameters, and the value that the
    /// model chooses for them, to be used where the word has no specified value.
    pub(super) fn built_in(
        &mut self,
        name: &'static str,
        parameters: &[Type],
        result: &Type,
        body: impl FnOnce(&[Term], &mut dyn FnMut() -> Term) -> Term,
    ) -> SymbolId {
        let (theory, ty) = (&mut self.theory, Type::curried(parameters.to_vec(), result.clone()));
        *self.built_in.entry((name, ty.clone())).or_insert_with(|| {
            let mut generic = Vec::new();
            ty.collect_variables(&mut generic);
            let variables = std::iter::zip(["X", "Y"], parameters);
            let variables: Vec<Var> = variables.map(|(it, ty)| Var::new(it, ty.clone())).collect();
            let (terms, mut open): (Vec<Term>, _) =
                (variables.iter().map(Var::term).collect(), None);
            let body = body(&terms, &mut || {
                let symbol = *open.get_or_insert_with(|| {
                    theory.declare_unspecified(name, generic.clone(), ty.clone())
                });
                let types = generic.iter().cloned().map(Type::variable).collect();
                theory.term(symbol, types).apply(terms.clone())
            });
            let symbol = theory.declare(name, generic, ty);
            theory.define(vec![(symbol, variables, body)], Promise::Nothing);
            symbol
        })
    }
}
