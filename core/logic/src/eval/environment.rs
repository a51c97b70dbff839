//! The variables in scope: a shared list, innermost first.

use std::cell::OnceCell;
use std::rc::Rc;

use cavil_sat::deep;
use rustc_hash::FxHashMap;

use super::fixed_point::Goals;
use super::runtime::{Answer, Doubt, State, Thunk};
use crate::{Substitution, Term, Type, Var};

/// This many bindings are searched one by one. Beyond them, so many together have an index.
const BLOCK: usize = 64;

/// The values of the variables in scope, and the types of the type variables.
#[derive(Clone, Default)]
pub(super) struct Env {
    bindings: Option<Rc<Binding>>,
    pub types: Rc<Substitution>,
    /// The fixed point being computed, inside the rules of a predicate.
    pub goals: Option<Rc<Goals>>,
}

struct Binding {
    variable: Var,
    value: Thunk,
    outer: Option<Rc<Binding>>,
    /// The length of the list from here.
    depth: usize,
    index: OnceCell<Box<Index>>,
}

/// The first bindings of a list, as many as the greatest power of two that divides its length.
struct Index {
    values: FxHashMap<Var, Thunk>,
    rest: Option<Rc<Binding>>,
}

impl Env {
    pub fn new(types: Substitution, goals: Option<Rc<Goals>>) -> Self {
        Self { bindings: None, types: Rc::new(types), goals }
    }

    pub fn with(&self, variables: &[Var], values: &[Thunk]) -> Self {
        let mut env = self.clone();
        for (variable, value) in std::iter::zip(variables, values) {
            let (variable, value, outer) = (variable.clone(), value.clone(), env.bindings.take());
            let depth = 1 + outer.as_ref().map_or(0, |it| it.depth);
            env.bindings =
                Some(Rc::new(Binding { variable, value, outer, depth, index: OnceCell::new() }));
        }
        env
    }

    pub fn get(&self, variable: &Var) -> Answer<&Thunk> {
        let (mut next, mut steps) = (&self.bindings, 0);
        while let Some(binding) = next {
            let (found, rest) = if steps >= BLOCK && binding.depth.is_multiple_of(BLOCK) {
                let index = binding.index.get_or_init(|| Box::new(Index::of(binding)));
                (index.values.get(variable), &index.rest)
            } else {
                ((binding.variable == *variable).then_some(&binding.value), &binding.outer)
            };
            if let Some(value) = found {
                return Ok(value);
            }
            (next, steps) = (rest, steps + 1);
        }
        Err(Doubt::Malformed(format!("{} has no value", variable.name()).into()))
    }

    pub fn resolve(&self, ty: &Type) -> Type {
        ty.substitute(&self.types)
    }

    /// The term's value, to be computed when needed.
    pub fn delay(&self, term: &Term) -> Thunk {
        let known = term.as_var().and_then(|variable| self.get(variable).ok());
        known.cloned().unwrap_or_else(|| Thunk::new(State::Delayed(term.clone(), self.clone())))
    }
}

impl Index {
    fn of(first: &Binding) -> Self {
        let (mut values, mut rest) = (FxHashMap::default(), &None);
        let bindings = std::iter::successors(Some(first), |it| it.outer.as_deref());
        for binding in bindings.take(1 << first.depth.trailing_zeros()) {
            values.entry(binding.variable.clone()).or_insert_with(|| binding.value.clone());
            rest = &binding.outer;
        }
        Self { values, rest: rest.clone() }
    }
}

impl Drop for Binding {
    fn drop(&mut self) {
        let inside = (self.index.take(), self.outer.take());
        deep(|| drop(inside));
    }
}

#[cfg(test)]
mod tests {
    use super::super::runtime::Live;
    use super::*;

    #[test]
    fn each_variable_has_its_innermost_value_at_any_depth() {
        let variables: Vec<Var> = (0..300).map(|_| Var::new("x", Type::bool())).collect();
        let (mut env, mut innermost) = (Env::default(), FxHashMap::default());
        for at in 0..1100usize {
            let (variable, value) = (&variables[at * at % 293], Thunk::from(Live::Element(at)));
            env = env.with(std::slice::from_ref(variable), std::slice::from_ref(&value));
            innermost.insert(variable, value);
            for variable in &variables {
                let [found, wanted] = [env.get(variable).ok(), innermost.get(variable)]
                    .map(|it| it.map(|it| Rc::as_ptr(&it.0)));
                assert_eq!(found, wanted);
            }
        }
    }
}
