//! The oracle's values and environments.

use std::cell::RefCell;
use std::rc::Rc;

use num_rational::Ratio;

use crate::syntax::{Term, Ty};

/// A value that shares its parts may have exponentially many.
const MOST_PARTS: usize = 200;

pub type Answer<T> = Result<T, Doubt>;
pub type Number = Ratio<i128>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// This value could not be worked out, though others may be.
    Unknown,
    /// The picks so far describe no model.
    Impossible,
    /// The steps are used up.
    Exhausted,
}

#[derive(Clone)]
pub enum Value {
    Bool(bool),
    /// A number, a bit-vector or an element of a sort.
    Number(Number),
    /// A constructor and its fields. A typedef wraps its member, and a quotient the key of its class.
    Data(Rc<(Rc<str>, Vec<Value>)>),
    /// Codata that may contain itself, by its place among the oracle's knots.
    Knot(usize),
    Function(Rc<Function>),
    /// Any of the values of an infinite type that differ from all the landmarks at this level. If it
    /// is an integer, it lies beyond them on this side.
    Far {
        level: usize,
        is_positive: bool,
    },
}

pub struct Function {
    pub domain: Ty,
    pub code: Code,
}

pub enum Code {
    /// A lambda.
    Closure(Term, Env),
    /// Arguments with their results, and the result elsewhere.
    Table(Vec<(Value, Value)>, Value),
    /// The results picked so far, and their type.
    Open(RefCell<Vec<(Value, Value)>>, Ty),
}

#[derive(Clone, Default)]
pub struct Env(Option<Rc<(Entry, Env)>>);

pub enum Entry {
    Variable(usize, Value),
    /// A predicate and arguments whose truth is being derived.
    Goal(Rc<str>, Vec<Value>),
}

impl Value {
    pub fn integer(value: i128) -> Self {
        Self::Number(value.into())
    }

    pub fn data(constructor: impl Into<Rc<str>>, fields: Vec<Value>) -> Self {
        Self::Data(Rc::new((constructor.into(), fields)))
    }

    pub fn function(domain: &Ty, code: Code) -> Self {
        Self::Function(Rc::new(Function { domain: domain.clone(), code }))
    }

    pub fn truth(&self) -> Answer<bool> {
        if let Self::Bool(truth) = self { Ok(*truth) } else { Err(Doubt::Unknown) }
    }

    pub fn number(&self) -> Answer<Number> {
        if let Self::Number(number) = self { Ok(*number) } else { Err(Doubt::Unknown) }
    }

    /// Whether it is seen to be one value, with nothing far inside.
    pub fn is_concrete(&self) -> bool {
        let mut parts = vec![self];
        for _ in 0..MOST_PARTS {
            match parts.pop() {
                None => return true,
                Some(Self::Far { .. }) => return false,
                Some(Self::Data(data)) => parts.extend(&data.1),
                Some(Self::Function(function)) => {
                    let Code::Closure(_, env) = &function.code else { continue };
                    parts.extend(env.entries().filter_map(|entry| match entry {
                        Entry::Variable(_, value) => Some(value),
                        Entry::Goal(..) => None,
                    }));
                }
                Some(_) => {}
            }
        }
        false
    }
}

impl Env {
    pub fn with(&self, entry: Entry) -> Self {
        Self(Some(Rc::new((entry, self.clone()))))
    }

    /// The entries, innermost first.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        std::iter::successors(self.0.as_deref(), |link| link.1.0.as_deref()).map(|link| &link.0)
    }

    pub fn get(&self, variable: usize) -> Option<&Value> {
        self.entries().find_map(|entry| match entry {
            Entry::Variable(id, value) if *id == variable => Some(value),
            _ => None,
        })
    }
}
