//! A generated problem.

use std::rc::Rc;

use super::{Substitution, Symbol, Term, Ty};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Cav,
    Smtlib,
}

#[derive(Clone)]
pub struct Case {
    pub seed: u64,
    /// The kind of problem, for the tally.
    pub family: &'static str,
    /// What Cavil is given.
    pub dialect: Dialect,
    /// Whether it can be written in SMT-LIB.
    pub suits_peers: bool,
    /// Whether a recursion may not end, so that its equation may have no solution.
    pub may_diverge: bool,
    pub declarations: Vec<Declaration>,
    pub claim: Term,
    pub options: Vec<(&'static str, String)>,
}

#[derive(Clone)]
pub enum Declaration {
    Sort(Ty),
    Datatypes(Vec<Rc<Datatype>>),
    Restriction(Restriction),
    Constant(Rc<Symbol>),
    /// A free variable of the claim.
    Variable(Rc<Symbol>),
    Definitions(Style, Vec<Definition>),
    Axiom(Term),
}

pub struct Datatype {
    /// The type, applied to its parameters.
    pub ty: Ty,
    pub is_codata: bool,
    pub constructors: Vec<Rc<Symbol>>,
}

/// A typedef or a quotient.
#[derive(Clone)]
pub struct Restriction {
    pub ty: Ty,
    /// The values of the base type that count.
    pub members: Term,
    /// For a quotient, the function on which related values agree.
    pub key: Option<Term>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Plain,
    Recursive,
    Corecursive,
    Inductive,
    Coinductive,
}

#[derive(Clone)]
pub struct Definition {
    pub symbol: Rc<Symbol>,
    pub clauses: Vec<Clause>,
}

/// An equation of a function, or a rule of a predicate with its premise for the body.
#[derive(Clone)]
pub struct Clause {
    pub patterns: Vec<Term>,
    pub body: Term,
}

impl Datatype {
    pub fn is_record(&self) -> bool {
        self.ty.name() == "R"
    }

    /// The types of a constructor's fields in the instance `ty`.
    pub fn fields(constructor: &Symbol, ty: &Ty) -> Vec<Ty> {
        let types = constructor.instance(&[], ty);
        constructor.parameters.iter().map(|it| types.apply(it)).collect()
    }

    pub fn selector_name(constructor: &str, field: usize) -> String {
        format!("{}_{field}", constructor.to_lowercase())
    }
}

impl Restriction {
    pub fn base(&self) -> &Ty {
        &self.members.ty.arguments()[0]
    }
}

impl Style {
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Plain => "def",
            Self::Recursive => "fun",
            Self::Corecursive => "corec",
            Self::Inductive => "inductive",
            Self::Coinductive => "coinductive",
        }
    }

    pub fn is_predicate(self) -> bool {
        matches!(self, Self::Inductive | Self::Coinductive)
    }
}

impl Clause {
    pub fn instantiate(&self, types: &Substitution) -> Self {
        let patterns = self.patterns.iter().map(|it| it.instantiate(types)).collect();
        Self { patterns, body: self.body.instantiate(types) }
    }
}

impl Declaration {
    pub fn terms_mut(&mut self) -> Vec<&mut Term> {
        match self {
            Self::Restriction(it) => [&mut it.members].into_iter().chain(&mut it.key).collect(),
            Self::Definitions(_, group) => {
                group.iter_mut().flat_map(|it| &mut it.clauses).map(|it| &mut it.body).collect()
            }
            Self::Axiom(formula) => vec![formula],
            _ => Vec::new(),
        }
    }
}

impl Case {
    /// The claim, and every term of a declaration.
    pub fn terms_mut(&mut self) -> Vec<&mut Term> {
        let declared = self.declarations.iter_mut().flat_map(Declaration::terms_mut);
        [&mut self.claim].into_iter().chain(declared).collect()
    }

    pub fn terms(&self) -> Vec<Term> {
        self.clone().terms_mut().into_iter().map(|it| it.clone()).collect()
    }

    pub fn sorts(&self) -> Vec<&'static str> {
        let declared = self.declarations.iter().filter_map(|it| match it {
            Declaration::Sort(ty) => Some(ty.name()),
            _ => None,
        });
        declared.chain(self.claim.mentions_type("t").then_some("t")).collect()
    }

    pub fn option(&self, name: &str) -> Option<&str> {
        self.options.iter().find(|it| it.0 == name).map(|it| &*it.1)
    }
}
