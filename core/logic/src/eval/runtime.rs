//! What the evaluator works with: lazy values, environments, and reasons to have no answer.

use std::cell::RefCell;
use std::rc::Rc;

use cavil_sat::{Stop, deep};
use num_bigint::BigInt;
use num_rational::BigRational;
use rustc_hash::FxHashMap;

use super::cases::{Hole, Split};
pub(super) use super::environment::Env;
use crate::linear::Linear;
use crate::{Instance, SymbolId, Term, Type, Value, Var};

pub(super) type Answer<T> = Result<T, Doubt>;

/// Why there is no value. This is the third truth value.
#[derive(Clone)]
pub(super) enum Doubt {
    /// The budget ran out.
    Stopped(Stop),
    /// The model is not one: a value does not have its type.
    Malformed(Rc<str>),
    /// The evaluation went too deep or took too many steps.
    Diverges,
    /// The values of this type could not all be examined.
    TooMany(Type),
    /// The answer depends on a quantified variable, whose quantifier should tell these cases apart.
    Needs(Rc<Split>),
}

/// A value of which the outermost layer is known, or is known to be open.
#[derive(Clone)]
pub(super) enum Live {
    Bool(bool),
    /// A `Nat` or an `Int`, in terms of integer holes.
    Int(Rc<Linear>),
    Rat(Rc<BigRational>),
    Element(usize),
    Data(Rc<Data>),
    Function(Rc<Function>),
    /// Any value of a type other than `Nat` and `Int`.
    Hole(Hole),
}

pub(super) struct Data {
    pub constructor: SymbolId,
    pub ty: Type,
    pub fields: Vec<Thunk>,
}

pub(super) struct Function {
    pub ty: Type,
    pub code: Code,
}

pub(super) enum Code {
    Closure(Var, Term, Env),
    /// A symbol that has fewer arguments than it needs.
    Partial(Instance, Vec<Thunk>),
    /// The first entry that matches, else the default. `stored` is where it was loaded from.
    Table {
        entries: Vec<(Thunk, Thunk)>,
        default: Thunk,
        /// The results of the entries by their element, or else empty.
        by_element: FxHashMap<usize, Thunk>,
        stored: Option<Value>,
    },
    /// One entry, and another function everywhere else.
    Update {
        argument: Thunk,
        result: Thunk,
        elsewhere: Thunk,
    },
}

/// A value that is computed when it is first needed.
#[derive(Clone)]
pub(super) struct Thunk(pub Rc<Slot>);

pub(super) struct Slot(pub RefCell<State>);

#[derive(Clone)]
pub(super) enum State {
    Delayed(Term, Env),
    /// Looked up in the current case each time.
    Open(Hole),
    Done(Answer<Live>),
}

impl Doubt {
    /// Whether no other operand can make up for it.
    pub fn is_fatal(&self) -> bool {
        matches!(self, Self::Stopped(_) | Self::Malformed(_))
    }

    /// The doubt more worth acting on.
    pub fn or(self, later: Self) -> Self {
        let urgency = |doubt: &Self| match doubt {
            Self::Needs(split) => Some(split.urgency()),
            _ => None,
        };
        if urgency(&later) > urgency(&self) { later } else { self }
    }
}

impl From<Stop> for Doubt {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

impl Live {
    pub fn int(value: BigInt) -> Self {
        Self::Int(Rc::new(Linear::constant(value)))
    }

    pub fn function(ty: Type, code: Code) -> Self {
        Self::Function(Rc::new(Function { ty, code }))
    }

    pub fn data(constructor: SymbolId, ty: Type, fields: Vec<Thunk>) -> Self {
        Self::Data(Rc::new(Data { constructor, ty, fields }))
    }

    /// An address that no other function or constructed value has while this one lives.
    pub fn identity(&self) -> Option<usize> {
        match self {
            Self::Data(data) => Some(Rc::as_ptr(data).addr()),
            Self::Function(function) => Some(Rc::as_ptr(function).addr()),
            _ => None,
        }
    }
}

impl Thunk {
    pub fn new(state: State) -> Self {
        Self(Rc::new(Slot(RefCell::new(state))))
    }

    /// A thunk to be set later. Forcing it before then is a circular evaluation.
    pub fn pending() -> Self {
        Self::new(State::Done(Err(Doubt::Diverges)))
    }

    pub fn set(&self, answer: Answer<Live>) {
        self.0.0.replace(State::Done(answer));
    }
}

impl From<Live> for Thunk {
    fn from(value: Live) -> Self {
        Self::new(State::Done(Ok(value)))
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        let state = self.0.replace(State::Done(Ok(Live::Bool(false))));
        deep(|| drop(state));
    }
}
