//! Types: a name and arguments.
//!
//! In a signature `a` and `b` stand for any type, `n` for a type of numbers, `w` for one of whole
//! numbers and `v` for one of bit-vectors. `U`, `V` and `t` are sorts, whose size a model chooses.

use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Ty(Rc<(&'static str, Vec<Ty>)>);

/// Types for type variables. The first entry for a name counts.
#[derive(Clone, Default)]
pub struct Substitution(pub Vec<(&'static str, Ty)>);

impl Ty {
    pub fn new(name: &'static str, arguments: Vec<Ty>) -> Self {
        Self(Rc::new((name, arguments)))
    }

    pub fn plain(name: &'static str) -> Self {
        Self::new(name, Vec::new())
    }

    pub fn bool() -> Self {
        Self::plain("Bool")
    }

    /// A function in `.cav`, and an array in SMT-LIB.
    pub fn function(from: Ty, to: Ty) -> Self {
        Self::new("->", vec![from, to])
    }

    pub fn curried<'t>(parameters: impl DoubleEndedIterator<Item = &'t Ty>, result: &Ty) -> Self {
        parameters.rfold(result.clone(), |to, from| Self::function(from.clone(), to))
    }

    pub fn name(&self) -> &'static str {
        self.0.0
    }

    pub fn arguments(&self) -> &[Ty] {
        &self.0.1
    }

    pub fn is_variable(&self) -> bool {
        matches!(self.name(), "a" | "b" | "n" | "w" | "v")
    }

    pub fn is_sort(&self) -> bool {
        matches!(self.name(), "U" | "V" | "t")
    }

    pub fn is_number(&self) -> bool {
        matches!(self.name(), "Nat" | "Int" | "Rat")
    }

    /// The number of bits of a bit-vector.
    pub fn width(&self) -> Option<u32> {
        self.name().strip_prefix("BV")?.parse().ok()
    }

    /// The domain and range of a function, an array or a finite set.
    pub fn as_function(&self) -> Option<(Ty, Ty)> {
        match (self.name(), self.arguments()) {
            ("->", [from, to]) => Some((from.clone(), to.clone())),
            ("FSet", [element]) => Some((element.clone(), Self::bool())),
            _ => None,
        }
    }

    /// The type and all those inside it.
    pub fn parts(&self) -> Vec<&Ty> {
        std::iter::once(self).chain(self.arguments().iter().flat_map(Ty::parts)).collect()
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.name() == name || self.arguments().iter().any(|it| it.mentions(name))
    }

    /// Whether this type variable may stand for `ty`.
    pub fn admits(&self, ty: &Ty) -> bool {
        match self.name() {
            "n" => ty.is_number(),
            "w" => matches!(ty.name(), "Nat" | "Int"),
            "v" => ty.width().is_some(),
            _ => true,
        }
    }
}

impl Substitution {
    pub fn get(&self, name: &str) -> Option<&Ty> {
        self.0.iter().find(|it| it.0 == name).map(|it| &it.1)
    }

    /// Extends itself so as to turn `pattern` into `ty`, and says whether it could.
    pub fn fit(&mut self, pattern: &Ty, ty: &Ty) -> bool {
        if !pattern.is_variable() {
            let mut pairs = std::iter::zip(pattern.arguments(), ty.arguments());
            return pattern.name() == ty.name() && pairs.all(|(inner, ty)| self.fit(inner, ty));
        }
        if let Some(known) = self.get(pattern.name()) {
            return known == ty;
        }
        self.0.push((pattern.name(), ty.clone()));
        pattern.admits(ty)
    }

    /// Whether it has a type for every variable of `pattern`.
    pub fn covers(&self, pattern: &Ty) -> bool {
        (!pattern.is_variable() || self.get(pattern.name()).is_some())
            && pattern.arguments().iter().all(|it| self.covers(it))
    }

    pub fn apply(&self, pattern: &Ty) -> Ty {
        match (pattern.arguments(), self.get(pattern.name())) {
            (_, Some(ty)) => ty.clone(),
            ([], None) => pattern.clone(),
            (inner, None) => {
                Ty::new(pattern.name(), inner.iter().map(|it| self.apply(it)).collect())
            }
        }
    }
}
