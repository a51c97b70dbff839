//! First-order terms and formulas, shared where they are used twice.

use std::rc::Rc;

use cavil_logic::Type;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::{Origin, Symbol};

pub(super) type TermId = usize;
/// Numbers of variables, in order and without repeats.
pub(super) type Variables = Rc<[usize]>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Shape {
    Variable(usize),
    /// A function, or in an atom a predicate, with its arguments.
    Apply(usize, Vec<TermId>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Atom {
    Holds(TermId),
    Equal(TermId, TermId),
}

/// A node, and whether it is meant as it stands rather than negated.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Formula(pub usize, pub bool);

#[derive(Clone)]
pub(super) enum Connective {
    Atom(Atom),
    And(Rc<[Formula]>),
    Iff(Formula, Formula),
    Forall(Variables, Formula),
}

pub(super) struct Node {
    pub connective: Connective,
    pub free: Variables,
    pub uses: usize,
}

/// Terms and formulas over one signature.
#[derive(Default)]
pub(super) struct Formulas {
    pub types: IndexSet<Type, FxBuildHasher>,
    pub symbols: Vec<Symbol>,
    /// The type of each variable.
    pub variables: Vec<usize>,
    /// Each term, with its variables.
    pub terms: IndexMap<Shape, Variables, FxBuildHasher>,
    pub nodes: Vec<Node>,
    /// The formulas that must hold, for all values of their free variables.
    pub facts: Vec<Formula>,
    /// For some types, a long list of constants that differ. The facts say so only of neighbours.
    pub distinct: IndexMap<usize, IndexSet<usize>>,
}

impl std::ops::Not for Formula {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0, !self.1)
    }
}

impl Formulas {
    pub fn term(&mut self, shape: Shape) -> TermId {
        self.terms.get_index_of(&shape).unwrap_or_else(|| {
            let free = match &shape {
                Shape::Variable(variable) => [*variable].into(),
                Shape::Apply(_, arguments) => union(arguments.iter().map(|&it| &self.terms[it])),
            };
            self.terms.insert_full(shape, free).0
        })
    }

    pub fn shape(&self, term: TermId) -> &Shape {
        self.terms.get_index(term).expect("terms are never removed").0
    }

    /// A new function, or predicate if it has no `result`, applied to these variables.
    pub fn helper(&mut self, variables: &[usize], result: Option<usize>) -> TermId {
        let parameters = variables.iter().map(|&it| self.variables[it]).collect();
        self.symbols.push(Symbol { origin: Origin::Helper, parameters, result });
        let arguments = variables.iter().map(|&it| self.term(Shape::Variable(it))).collect();
        self.term(Shape::Apply(self.symbols.len() - 1, arguments))
    }

    pub fn node(&mut self, connective: Connective) -> Formula {
        let (parts, uses_each) = match &connective {
            Connective::Atom(_) => (Vec::new(), 0),
            Connective::And(parts) => (parts.to_vec(), 1),
            Connective::Iff(left, right) => (vec![*left, *right], 2),
            Connective::Forall(_, body) => (vec![*body], 1),
        };
        parts.iter().for_each(|part| self.nodes[part.0].uses += uses_each);
        let inner = union(parts.iter().map(|part| &self.nodes[part.0].free));
        let free = match &connective {
            Connective::Atom(Atom::Holds(term)) => self.terms[*term].clone(),
            Connective::Atom(Atom::Equal(a, b)) => union([&self.terms[*a], &self.terms[*b]]),
            Connective::Forall(bound, _) => {
                inner.iter().copied().filter(|it| bound.binary_search(it).is_err()).collect()
            }
            _ => inner,
        };
        self.nodes.push(Node { connective, free, uses: 0 });
        Formula(self.nodes.len() - 1, true)
    }

    pub fn all(&mut self, parts: impl IntoIterator<Item = Formula>) -> Formula {
        self.node(Connective::And(parts.into_iter().collect()))
    }

    pub fn either(&mut self, condition: Formula, yes: Formula, no: Formula) -> Formula {
        let cases = [!self.all([condition, !yes]), !self.all([!condition, !no])];
        self.all(cases)
    }
}

pub(super) fn union<'a>(sets: impl IntoIterator<Item = &'a Variables>) -> Variables {
    let mut all: Vec<usize> = sets.into_iter().flat_map(|set| set.iter().copied()).collect();
    all.sort_unstable();
    all.dedup();
    all.into()
}
