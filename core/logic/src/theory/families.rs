//! Types that many languages have built in. They are ordinary datatypes and subsets, with a mark
//! that lets a strategy or a printer treat them as what they are.

use num_bigint::BigInt;

use super::{Theory, TypeId};
use crate::{Name, Op, Term, Type, Var};

/// What a declared type stands for. Each has one constructor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    /// The subset of `Int` that so many bits can count, from 0.
    Words(usize),
    /// The finite ones among the sets of its parameter.
    FiniteSets,
    /// The functions from its first parameter to its second.
    Arrays,
    /// So many fields, one for each parameter.
    Tuples(usize),
}

impl Theory {
    /// Declares and defines the type of a family.
    #[doc(hidden)]
    pub fn define_family(&mut self, family: Family) -> TypeId {
        let (name, constructor, arity) = match family {
            Family::Words(width) => (format!("BitVec{width}"), format!("bv{width}"), 0),
            Family::FiniteSets => ("FiniteSet".into(), "finite_set".into(), 1),
            Family::Arrays => ("Array".into(), "array".into(), 2),
            Family::Tuples(arity) => (format!("Tuple{arity}"), format!("tuple{arity}"), arity),
        };
        let parameters: Vec<Name> = (1..=arity).map(|at| format!("a{at}").into()).collect();
        let types: Vec<Type> = parameters.iter().cloned().map(Type::variable).collect();
        let id = self.declare_type(name, parameters);
        self.types[id.0].family = Some(family);
        self.define_datatypes(&[id], false);
        match family {
            Family::Words(width) => self.define_subset(id, constructor, below_power_of_two(width)),
            Family::FiniteSets => {
                let set = Var::new("s", Type::set(types[0].clone()));
                let is_finite = Term::op(Op::Finite, vec![set.term()]);
                self.define_subset(id, constructor, Term::lambda(vec![set], is_finite))
            }
            Family::Arrays => {
                let function = Type::function(types[0].clone(), types[1].clone());
                self.add_constructor(id, constructor, vec![function])
            }
            Family::Tuples(_) => self.add_constructor(id, constructor, types),
        };
        id
    }

    /// The family of a type, if it has one.
    #[doc(hidden)]
    pub fn family(&self, ty: &Type) -> Option<Family> {
        self.declaration(ty)?.family
    }
}

fn below_power_of_two(exponent: usize) -> Term {
    let (n, int) = (Var::new("n", Type::int()), |value: BigInt| Term::number(value, Type::int()));
    let low = Term::op(Op::LessEqual, vec![int(BigInt::ZERO), n.term()]);
    let high = Term::op(Op::Less, vec![n.term(), int(BigInt::from(1) << exponent)]);
    Term::lambda(vec![n], Term::all(vec![low, high]))
}
