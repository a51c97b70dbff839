//! How strategies should search. Where a field is an `Option`, `None` leaves the choice to them.

use std::ops::RangeInclusive;

use cavil_sat::Backend;

use crate::{Scope, Theory, Type};

/// How strategies should search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The seed of every random choice.
    pub seed: u64,
    /// The SAT solver.
    pub solver: Backend,
    /// How many threads a strategy may use.
    pub jobs: usize,
    /// Whether to stop at size 10, or after about a second's work, rather than widen until stopped.
    pub quick: bool,
    /// Whether recursive definitions count as consistent even where the input does not promise it.
    #[doc(hidden)]
    pub assume_termination: bool,
    /// The sizes to try, by type; `usize::MAX` leaves a range open. The option `card`.
    #[doc(hidden)]
    pub sizes: ByName<RangeInclusive<usize>>,
    /// The most values built with a constructor, by constructor. The option `max`.
    #[doc(hidden)]
    pub constructor_limits: ByName<usize>,
    /// Whether integers are encoded in binary rather than unary.
    #[doc(hidden)]
    pub binary_integers: Option<bool>,
    /// The widths of binary integers to try, without the sign. The option `bits`.
    #[doc(hidden)]
    pub bits: Option<RangeInclusive<usize>>,
    /// The depths to which predicates are unrolled, by predicate. The option `iter`.
    #[doc(hidden)]
    pub iterations: ByName<RangeInclusive<usize>>,
    /// Whether a predicate is taken to be well founded, by predicate. The option `wf`.
    #[doc(hidden)]
    pub well_founded: ByName<bool>,
    /// Whether a finite function or tuple type is sampled rather than listed. The option `box`.
    #[doc(hidden)]
    pub boxed: ByName<bool>,
    /// Whether a type is taken to be monotonic, so that it grows with the others. The option `mono`.
    #[doc(hidden)]
    pub monotonic: ByName<bool>,
    /// Whether functions are specialised on their fixed arguments.
    #[doc(hidden)]
    pub specialise: bool,
    /// Whether linear inductive predicates are encoded by transitive closure.
    #[doc(hidden)]
    pub closure: bool,
    /// Scopes that someone else has searched. They may be skipped, but no proof may rest on them.
    #[doc(hidden)]
    pub searched: Vec<Scope>,
}

/// A setting that can be given in general and for particular names. Later entries win.
#[derive(Clone, Debug)]
pub struct ByName<T>(Vec<(Option<String>, T)>);

impl Default for Settings {
    fn default() -> Self {
        Self {
            seed: 0,
            solver: Backend::default(),
            jobs: 1,
            quick: false,
            assume_termination: false,
            sizes: ByName::default(),
            constructor_limits: ByName::default(),
            binary_integers: None,
            bits: None,
            iterations: ByName::default(),
            well_founded: ByName::default(),
            boxed: ByName::default(),
            monotonic: ByName::default(),
            specialise: true,
            closure: true,
            searched: Vec::new(),
        }
    }
}

impl<T> Default for ByName<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> ByName<T> {
    /// Sets the value for `name`, or with `None` for all that have none of their own.
    pub fn set(&mut self, name: Option<&str>, value: T) {
        self.0.push((name.map(str::to_owned), value));
    }

    /// Whether nothing was set.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The names that have a value of their own.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|(name, _)| name.as_deref())
    }

    /// The value for all that have none of their own.
    pub fn general(&self) -> Option<&T> {
        self.0.iter().rev().find(|(name, _)| name.is_none()).map(|(_, value)| value)
    }

    /// The value given for this very name. Spaces do not count.
    pub fn own(&self, name: &str) -> Option<&T> {
        let same = |given: &str| {
            let significant = |c: &char| !c.is_whitespace();
            given.chars().filter(significant).eq(name.chars().filter(significant))
        };
        self.0.iter().rev().find(|(given, _)| given.as_deref().is_some_and(same)).map(|it| &it.1)
    }

    /// The value for `name`: its own, or else the general one.
    pub fn get(&self, name: &str) -> Option<&T> {
        self.own(name).or_else(|| self.general())
    }

    /// The value given for this type, in full (`List a`) or else by its head (`List`).
    pub fn own_for_type(&self, theory: &Theory, ty: &Type) -> Option<&T> {
        self.names().next()?;
        self.own(&theory.show_type(ty)).or_else(|| self.own(&theory.declaration(ty)?.name))
    }

    /// The value for a type: its own, or else the general one.
    pub fn for_type(&self, theory: &Theory, ty: &Type) -> Option<&T> {
        self.own_for_type(theory, ty).or_else(|| self.general())
    }
}
