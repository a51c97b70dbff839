//! What a witness or another tool says of a problem's unknowns.

use cavil_logic::{Instance, Name, Term, Type, Value, Var};
use indexmap::IndexMap;

/// A model, or a part of one. What it does not mention is left open.
#[derive(Clone, Debug, Default)]
pub struct Interpretation {
    /// The number of elements of the uninterpreted types that it fixes.
    pub domains: IndexMap<Type, usize>,
    /// The values of the conjecture's variables, in their order. It may stop short.
    pub variables: Vec<Option<Value>>,
    /// The uninterpreted and unspecified symbols that are given as values.
    pub constants: IndexMap<Instance, Value>,
    /// Those that are given as terms, such as `fun x => x + 1`.
    pub definitions: IndexMap<Instance, Term>,
    /// What else it says, as formulas such as `f 1 = 5`. They may use the conjecture's variables.
    pub facts: Vec<Term>,
    /// The names whose values matter, and are in a notation that is not read.
    pub unread: Vec<Name>,
    /// The other free variables of those terms. Each is the element of its type with this index.
    pub elements: Vec<(Var, usize)>,
}

impl Interpretation {
    /// A size costs a witness only its digits, but costs the reader memory for each element.
    pub const LARGEST_DOMAIN: usize = 1 << 20;
}
