//! Makes a well-typed problem from a seed.
//!
//! Each case has a few types and a random part of the symbols that go with them, so that its parts
//! bear on one another and rare symbols get their turn.

mod claims;
mod definitions;
mod laws;
mod options;
mod patterns;
mod predicates;
mod terms;
mod types;

use std::rc::Rc;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::syntax::{Case, Catalogue, Datatype, Declaration, Dialect, Symbol, Term, Ty};

const TRIES: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Family {
    /// Sorts, functions and predicates, in either dialect.
    FirstOrder,
    /// Higher-order logic in which every type is finite.
    Finite,
    /// All of `.cav`.
    General,
    Smtlib,
}

struct Generator<'a> {
    catalogue: &'a Catalogue,
    random: Pcg64,
    family: Family,
    dialect: Dialect,
    /// The types that the case is about.
    pool: Vec<Ty>,
    /// The names that its types may be made of.
    formers: Vec<&'static str>,
    /// What its terms may apply.
    symbols: Vec<Rc<Symbol>>,
    datatypes: Vec<Rc<Datatype>>,
    declarations: Vec<Declaration>,
    /// The bound variables in scope, and the recursive calls that are allowed here.
    atoms: Vec<Term>,
    /// The latest number given to a variable or a symbol.
    latest: usize,
    is_in_claim: bool,
    may_diverge: bool,
}

pub fn generate(catalogue: &Catalogue, seed: u64) -> Case {
    let mut random = Pcg64::seed_from_u64(seed);
    let (family, name, dialect) = match random.random_range(0..100) {
        0..8 => (Family::FirstOrder, "first-order", Dialect::Cav),
        8..15 => (Family::FirstOrder, "first-order", Dialect::Smtlib),
        15..35 => (Family::Finite, "finite", Dialect::Cav),
        35..75 => (Family::General, "general", Dialect::Cav),
        _ => (Family::Smtlib, "smtlib", Dialect::Smtlib),
    };
    let mut generator = Generator {
        catalogue,
        random,
        family,
        dialect,
        pool: Vec::new(),
        formers: vec!["Bool"],
        symbols: Vec::new(),
        datatypes: catalogue.datatypes.clone(),
        declarations: Vec::new(),
        atoms: Vec::new(),
        latest: 0,
        is_in_claim: false,
        may_diverge: false,
    };
    generator.add_types();
    generator.add_constants();
    generator.add_definitions();
    generator.add_axioms();
    let claim = generator.claim();
    Case {
        seed,
        family: name,
        dialect,
        suits_peers: matches!(family, Family::FirstOrder | Family::Smtlib),
        may_diverge: generator.may_diverge,
        options: generator.options(),
        declarations: generator.declarations,
        claim,
    }
}

impl Generator<'_> {
    fn chance(&mut self, percent: u32) -> bool {
        self.random.random_ratio(percent, 100)
    }

    fn below(&mut self, bound: usize) -> usize {
        self.random.random_range(0..bound)
    }

    fn one_of<T: Clone>(&mut self, items: &[T]) -> T {
        items.choose(&mut self.random).expect("there is something to choose from").clone()
    }

    fn is_cav(&self) -> bool {
        self.dialect == Dialect::Cav
    }

    /// Whether the case may use what only `.cav` has.
    fn is_higher_order(&self) -> bool {
        matches!(self.family, Family::Finite | Family::General)
    }

    fn name(&mut self, prefix: &str) -> String {
        self.latest += 1;
        format!("{prefix}{}", self.latest)
    }

    fn variable(&mut self, ty: Ty) -> Term {
        self.latest += 1;
        Term::variable(self.latest, ty)
    }

    /// What `make` gives with these atoms in scope.
    fn within<T>(&mut self, atoms: Vec<Term>, make: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.atoms.len();
        self.atoms.extend(atoms);
        let made = make(self);
        self.atoms.truncate(outer);
        made
    }

    /// What `make` gives, after a few tries for something that `is_apt`.
    fn insisting(
        &mut self,
        mut make: impl FnMut(&mut Self) -> Term,
        is_apt: impl Fn(&Term) -> bool,
    ) -> Term {
        let declared = self.declarations.len();
        for _ in 1..TRIES {
            let term = make(self);
            if is_apt(&term) {
                return term;
            }
            self.declarations.truncate(declared);
        }
        make(self)
    }

    /// A term that uses one of these atoms, if that comes about within a few tries.
    fn using(&mut self, atoms: Vec<Term>, ty: &Ty, depth: i32) -> Term {
        let is_apt = |term: &Term| atoms.is_empty() || atoms.iter().any(|it| term.contains(it));
        self.within(atoms.clone(), |this| this.insisting(|this| this.term(ty, depth), is_apt))
    }

    /// Whether the case's types and dialects allow a symbol of the catalogue.
    fn allows(&self, symbol: &Symbol) -> bool {
        let is_spelled = match self.family {
            Family::FirstOrder => symbol.spellings.iter().all(Option::is_some),
            _ => symbol.spelling(self.dialect).is_some(),
        };
        let mut parameters = symbol.parameters.iter().enumerate();
        is_spelled
            && self.allows_type(&symbol.result)
            && parameters.all(|(at, ty)| match symbol.binds(at) {
                true => ty.arguments().iter().all(|it| self.allows_type(it)),
                false => self.allows_type(ty),
            })
    }

    fn allows_type(&self, pattern: &Ty) -> bool {
        pattern.parts().into_iter().all(|part| match part.is_variable() {
            true => self.pool.iter().any(|ty| part.admits(ty)),
            false => self.formers.contains(&part.name()),
        })
    }
}
