//! Models: plain data that says what every unknown of a problem is.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use cavil_sat::deep;
use indexmap::IndexMap;
use num_bigint::BigInt;
use num_rational::BigRational;

use crate::{Instance, Name, SymbolId, Type};

/// A value with a finite description. Its type is known from where it stands.
///
/// `==` compares descriptions; the evaluator decides whether two describe the same value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// A truth value.
    Bool(bool),
    /// A `Nat` or an `Int`.
    Int(BigInt),
    /// A `Rat`.
    Rat(BigRational),
    /// An element of an uninterpreted type, counted from 0.
    Element(usize),
    /// A constructor with all its fields.
    Data(SymbolId, Values),
    /// A function of one argument. Curried functions nest.
    Function(Arc<Table>),
    /// Codata that contains itself: a constructor and its fields, where [`Value::Back`] may occur.
    Loop(SymbolId, Values),
    /// An enclosing [`Value::Loop`]; 0 is the innermost.
    Back(usize),
}

/// A shared list of values, which may nest to any depth.
#[derive(Clone, Default)]
pub struct Values(Option<Arc<[Value]>>);

/// A function that is constant outside finitely many arguments.
#[derive(Clone)]
pub struct Table {
    /// Arguments and results. The first entry whose argument matches counts.
    pub entries: Vec<(Value, Value)>,
    /// The result everywhere else.
    pub default: Value,
}

/// A choice for everything that a problem leaves open.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    /// The number of elements of each type variable and uninterpreted type; 1 if absent.
    pub domains: IndexMap<Type, usize>,
    /// The value of each of the conjecture's variables, in their order.
    pub variables: Vec<Value>,
    /// The uninterpreted and unspecified symbols. An absent one has the first value of its type.
    pub constants: IndexMap<Instance, Value>,
    /// Values worth trying for quantified variables. They are not part of the model's meaning.
    #[doc(hidden)]
    pub hints: Vec<Hint>,
}

/// A value that may settle a quantifier, such as that of a Skolem constant.
#[derive(Clone, Debug, PartialEq)]
pub struct Hint {
    /// The name of the bound variable that it is meant for, if it is meant for one.
    pub variable: Option<Name>,
    /// Its type.
    pub ty: Type,
    /// The value.
    pub value: Value,
}

impl Value {
    /// A `Nat` or an `Int`.
    pub fn int(value: impl Into<BigInt>) -> Self {
        Self::Int(value.into())
    }

    /// A constructor with all its fields.
    pub fn data(constructor: SymbolId, fields: Vec<Value>) -> Self {
        Self::Data(constructor, fields.into())
    }

    /// The function with these entries, and `default` elsewhere.
    pub fn function(entries: Vec<(Value, Value)>, default: Value) -> Self {
        Self::Function(Arc::new(Table { entries, default }))
    }

    /// A constructor with fields in which `Back(0)` is the value itself: a loop if that occurs.
    pub fn looping(constructor: SymbolId, fields: Vec<Value>) -> Self {
        if fields.iter().any(|field| field.refers_to(0)) {
            return Self::Loop(constructor, fields.into());
        }
        Self::data(constructor, fields.iter().map(|field| field.without_loop(0)).collect())
    }

    fn refers_to(&self, outer: usize) -> bool {
        deep(|| match self {
            Self::Back(loops) => *loops == outer,
            Self::Data(_, fields) => fields.iter().any(|field| field.refers_to(outer)),
            Self::Loop(_, fields) => fields.iter().any(|field| field.refers_to(outer + 1)),
            Self::Function(table) => {
                let mut results = table.entries.iter().map(|(_, result)| result);
                table.default.refers_to(outer) || results.any(|result| result.refers_to(outer))
            }
            _ => false,
        })
    }

    /// The value for use outside the loop that is `Back(unused)` here, and that it never refers to.
    pub(crate) fn without_loop(&self, unused: usize) -> Self {
        let all = |values: &[Value], unused: usize| -> Values {
            deep(|| values.iter().map(|it| it.without_loop(unused)).collect::<Vec<_>>().into())
        };
        match self {
            Self::Back(loops) if *loops > unused => Self::Back(loops - 1),
            Self::Data(constructor, fields) => Self::Data(*constructor, all(fields, unused)),
            Self::Loop(constructor, fields) => Self::Loop(*constructor, all(fields, unused + 1)),
            Self::Function(table) => {
                let entry =
                    |(key, result): &(Value, Value)| (key.clone(), result.without_loop(unused));
                deep(|| {
                    Self::function(
                        table.entries.iter().map(entry).collect(),
                        table.default.without_loop(unused),
                    )
                })
            }
            _ => self.clone(),
        }
    }
}

impl Model {
    /// The number of elements of an uninterpreted type.
    pub fn size_of(&self, ty: &Type) -> usize {
        self.domains.get(ty).copied().unwrap_or(1)
    }
}

impl From<Vec<Value>> for Values {
    fn from(values: Vec<Value>) -> Self {
        Self((!values.is_empty()).then(|| values.into()))
    }
}

impl std::ops::Deref for Values {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        self.0.as_deref().unwrap_or(&[])
    }
}

impl PartialEq for Values {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(&**self, &**other) || deep(|| **self == **other)
    }
}

impl Eq for Values {}

impl Hash for Values {
    fn hash<H: Hasher>(&self, state: &mut H) {
        deep(|| (**self).hash(state));
    }
}

impl std::fmt::Debug for Values {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        deep(|| (**self).fmt(f))
    }
}

impl Drop for Values {
    fn drop(&mut self) {
        if let Some(values) = self.0.take() {
            deep(|| drop(values));
        }
    }
}

// Curried functions nest as deeply as data does.
impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        deep(|| self.entries == other.entries && self.default == other.default)
    }
}

impl Eq for Table {}

impl Hash for Table {
    fn hash<H: Hasher>(&self, state: &mut H) {
        deep(|| (&self.entries, &self.default).hash(state));
    }
}

impl std::fmt::Debug for Table {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        deep(|| {
            f.debug_struct("Table")
                .field("entries", &self.entries)
                .field("default", &self.default)
                .finish()
        })
    }
}

impl Drop for Table {
    fn drop(&mut self) {
        let inside = (
            std::mem::take(&mut self.entries),
            std::mem::replace(&mut self.default, Value::Bool(false)),
        );
        deep(|| drop(inside));
    }
}
