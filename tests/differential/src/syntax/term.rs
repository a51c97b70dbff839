//! Terms, and the symbols that they apply.

use std::rc::Rc;

use super::{Dialect, Sexp, Substitution, Ty};

#[derive(Clone)]
pub struct Term(Rc<Node>);

pub struct Node {
    pub kind: Kind,
    pub ty: Ty,
    pub parts: Vec<Term>,
}

#[derive(Clone)]
pub enum Kind {
    Variable(usize),
    /// A number or a bit-vector.
    Numeral(i128),
    /// The parts are a variable and the body.
    Lambda,
    /// The parts are the subject, then each pattern and its result.
    Match,
    /// The parts are all the symbol's arguments.
    Apply(Rc<Symbol>),
}

pub struct Symbol {
    pub name: Rc<str>,
    pub parameters: Vec<Ty>,
    pub result: Ty,
    /// How often the generator picks it.
    pub weight: u32,
    /// How each [`Dialect`] writes it, if it can. See `catalogue.txt`.
    pub spellings: [Option<String>; 2],
    pub meaning: Meaning,
}

pub enum Meaning {
    /// The oracle knows it by this name.
    Primitive(&'static str),
    /// The names of the parameters, and a term over them.
    Template(Vec<&'static str>, Sexp),
    /// One of the case's definitions.
    Defined,
    /// The model chooses it.
    Chosen,
    Constructor,
    /// This field of this constructor, and unspecified on the others.
    Selector(Rc<str>, usize),
    /// Whether a value is built with this constructor.
    Tester(Rc<str>),
    /// A record with this field replaced.
    Update(usize),
    /// Into a typedef or quotient.
    Abstraction,
    /// Out of a typedef or quotient.
    Representation,
}

impl Symbol {
    /// A symbol that both dialects write as its name, followed by its arguments.
    pub fn new(name: &str, parameters: Vec<Ty>, result: Ty, weight: u32, meaning: Meaning) -> Self {
        let spelling = Self::prefix(name, parameters.len());
        let spellings = [Some(spelling.clone()), Some(spelling)];
        Self { name: name.into(), parameters, result, weight, spellings, meaning }
    }

    pub fn prefix(name: &str, arity: usize) -> String {
        (0..arity).fold(name.to_owned(), |text, at| format!("{text} ${at}"))
    }

    pub fn spelled(mut self, dialect: Dialect, spelling: Option<String>) -> Self {
        self.spellings[dialect as usize] = spelling;
        self
    }

    pub fn spelling(&self, dialect: Dialect) -> Option<&str> {
        self.spellings[dialect as usize].as_deref()
    }

    /// Whether this argument is written as a bound variable and a body.
    pub fn binds(&self, at: usize) -> bool {
        let marks =
            |text: &String| text.as_bytes().windows(2).any(|it| it == [b'%', b'0' + at as u8]);
        self.spellings.iter().flatten().any(marks)
    }

    /// The types for its variables in an application to `arguments` that has the type `result`.
    pub fn instance(&self, arguments: &[Term], result: &Ty) -> Substitution {
        let mut types = Substitution::default();
        types.fit(&self.result, result);
        for (parameter, argument) in std::iter::zip(&self.parameters, arguments) {
            types.fit(parameter, &argument.ty);
        }
        types
    }

    /// Whether the arguments leave the type of the result open.
    pub fn is_ambiguous(&self) -> bool {
        let is_open = |it: &Ty| !self.parameters.iter().any(|ty| ty.mentions(it.name()));
        self.result.parts().into_iter().any(|it| it.is_variable() && is_open(it))
    }
}

impl Term {
    pub fn new(kind: Kind, ty: Ty, parts: Vec<Term>) -> Self {
        Self(Rc::new(Node { kind, ty, parts }))
    }

    pub fn variable(id: usize, ty: Ty) -> Self {
        Self::new(Kind::Variable(id), ty, Vec::new())
    }

    pub fn numeral(value: i128, ty: Ty) -> Self {
        Self::new(Kind::Numeral(value), ty, Vec::new())
    }

    pub fn lambda(variable: Term, body: Term) -> Self {
        let ty = Ty::function(variable.ty.clone(), body.ty.clone());
        Self::new(Kind::Lambda, ty, vec![variable, body])
    }

    pub fn apply(symbol: &Rc<Symbol>, ty: Ty, arguments: Vec<Term>) -> Self {
        Self::new(Kind::Apply(symbol.clone()), ty, arguments)
    }

    pub fn symbol(&self) -> Option<&Rc<Symbol>> {
        if let Kind::Apply(symbol) = &self.kind { Some(symbol) } else { None }
    }

    /// The arguments, if it applies the symbol of this name.
    pub fn arguments_of(&self, name: &str) -> Option<&[Term]> {
        self.symbol().filter(|it| &*it.name == name).map(|_| &self.parts[..])
    }

    pub fn as_variable(&self) -> Option<usize> {
        if let Kind::Variable(id) = self.kind { Some(id) } else { None }
    }

    /// Whether this part binds variables in the next one, rather than having a value.
    pub fn is_pattern(&self, at: usize) -> bool {
        matches!((&self.kind, at % 2), (Kind::Lambda, 0) | (Kind::Match, 1))
    }

    pub fn with_part(&self, at: usize, part: Term) -> Self {
        let mut parts = self.parts.clone();
        parts[at] = part;
        Self::new(self.kind.clone(), self.ty.clone(), parts)
    }

    /// The term and all those inside it.
    pub fn subterms(&self) -> Vec<&Term> {
        let (mut found, mut next) = (vec![self], 0);
        while let Some(&term) = found.get(next) {
            found.extend(&term.parts);
            next += 1;
        }
        found
    }

    pub fn variables(&self) -> Vec<Term> {
        self.subterms().into_iter().filter(|it| it.as_variable().is_some()).cloned().collect()
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.subterms().contains(&other)
    }

    pub fn applies(&self, name: &str) -> bool {
        self.subterms().iter().any(|it| it.arguments_of(name).is_some())
    }

    pub fn mentions_type(&self, name: &str) -> bool {
        self.subterms().iter().any(|it| it.ty.mentions(name))
    }

    pub fn instantiate(&self, types: &Substitution) -> Self {
        if types.0.is_empty() {
            return self.clone();
        }
        let parts = self.parts.iter().map(|it| it.instantiate(types)).collect();
        Self::new(self.kind.clone(), types.apply(&self.ty), parts)
    }

    /// What tells it from every other term that is alive.
    pub fn address(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }
}

impl PartialEq for Term {
    fn eq(&self, other: &Self) -> bool {
        let is_alike = match (&self.kind, &other.kind) {
            (Kind::Variable(a), Kind::Variable(b)) => a == b,
            (Kind::Numeral(a), Kind::Numeral(b)) => a == b,
            (Kind::Apply(a), Kind::Apply(b)) => Rc::ptr_eq(a, b),
            (a, b) => std::mem::discriminant(a) == std::mem::discriminant(b),
        };
        is_alike && self.ty == other.ty && self.parts == other.parts
    }
}

impl std::ops::Deref for Term {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.0
    }
}
