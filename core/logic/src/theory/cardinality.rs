//! How many values a type has.

use cavil_sat::deep;
use rustc_hash::FxHashMap;

use super::descent::Descent;
use super::{Family, Flavour, Theory};
use crate::{Type, TypeKind};
use Cardinality::{Finite, Infinite, Unknown};

/// How many values a type has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cardinality {
    /// This many, or more if it is `u64::MAX`.
    Finite(u64),
    /// Infinitely many.
    Infinite,
    /// Not known from the declarations alone, as for a subset or a quotient.
    Unknown,
}

/// Counts the values of types, each type once. It must always be given the same theory and sizes.
#[derive(Default)]
pub struct Cardinalities {
    known: FxHashMap<Type, Cardinality>,
    descent: Descent,
    counts_families: bool,
}

/// The size of each uninterpreted type.
type Sizes<'a> = &'a dyn Fn(&Type) -> usize;

impl Theory {
    /// How many values `ty` has, given the size of each uninterpreted type.
    #[doc(hidden)]
    pub fn cardinality(&self, ty: &Type, size_of: Sizes) -> Cardinality {
        Cardinalities::default().of(self, ty, size_of)
    }

    /// Like [`Theory::cardinality`], but it also counts words and finite sets, which are subsets.
    #[doc(hidden)]
    pub fn cardinality_with_families(&self, ty: &Type, size_of: Sizes) -> Cardinality {
        Cardinalities::with_families().of(self, ty, size_of)
    }
}

impl Cardinalities {
    /// See [`Theory::cardinality_with_families`].
    pub fn with_families() -> Self {
        Self { counts_families: true, ..Self::default() }
    }

    /// How many values `ty` has.
    pub fn of(&mut self, theory: &Theory, ty: &Type, size_of: Sizes) -> Cardinality {
        match ty.kind() {
            TypeKind::Bool => return Finite(2),
            _ if ty.is_numeric() => return Infinite,
            _ if theory.is_uninterpreted(ty) => return Finite(size_of(ty) as u64),
            _ if let Some(known) = self.known.get(ty) => return *known,
            _ => {}
        }
        if let Some(cycle) = self.descent.cycle(ty) {
            // Codata that never offers a choice has one value; telling so is not worth the code.
            let branches = |ty: &Type| theory.constructors(ty).len() > 1;
            return if theory.may_cycle(cycle) && !cycle.iter().any(branches) {
                Unknown
            } else {
                Infinite
            };
        }
        let cuts = self.descent.cuts;
        let count = deep(|| match ty.as_function() {
            Some((from, to)) => self.of(theory, to, size_of).power(self.of(theory, from, size_of)),
            None => self.constructed(theory, ty, size_of),
        });
        if count != Unknown || cuts == self.descent.cuts {
            self.known.insert(ty.clone(), count);
        }
        count
    }

    fn constructed(&mut self, theory: &Theory, ty: &Type, size_of: Sizes) -> Cardinality {
        let family = theory.family(ty).filter(|_| self.counts_families);
        if let Some(Family::Words(width)) = family {
            return Finite(if width < 64 { 1 << width } else { u64::MAX });
        }
        let is_free = theory
            .declaration(ty)
            .is_some_and(|it| matches!(it.flavour, Flavour::Data | Flavour::Codata));
        if !(is_free || family.is_some()) || self.descent.keeps_growing(ty) {
            return Unknown;
        }
        self.descent.enter(ty);
        let products = theory.constructors(ty).iter().map(|&constructor| {
            let fields = theory.fields(constructor, ty).into_iter();
            Cardinality::combine(
                fields.map(|it| self.of(theory, &it, size_of)),
                1,
                u64::saturating_mul,
            )
        });
        let total = Cardinality::combine(products, 0, u64::saturating_add);
        self.descent.leave();
        total
    }
}

impl Cardinality {
    /// The number of functions from a domain of this cardinality.
    fn power(self, domain: Self) -> Self {
        match (domain, self) {
            (_, Finite(1)) => Finite(1),
            (Finite(from), Finite(to)) => {
                Finite(to.saturating_pow(u32::try_from(from).unwrap_or(u32::MAX)))
            }
            (_, Infinite) | (Infinite, Finite(_)) => Infinite,
            _ => Unknown,
        }
    }

    /// The sum or product of the cardinalities of non-empty types.
    fn combine(parts: impl Iterator<Item = Self>, unit: u64, op: fn(u64, u64) -> u64) -> Self {
        let mut total = Finite(unit);
        for part in parts {
            total = match (total, part) {
                (_, Infinite) => return Infinite,
                (Finite(a), Finite(b)) => Finite(op(a, b)),
                _ => Unknown,
            };
        }
        total
    }
}
