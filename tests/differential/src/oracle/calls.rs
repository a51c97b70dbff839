//! Calls of defined functions and predicates.

use std::rc::Rc;

use super::Oracle;
use super::value::{Answer, Doubt, Entry, Env, Value};
use crate::syntax::{Clause, Declaration, Definition, Expansion, Meaning, Style, Symbol, Term, Ty};

/// More calls that build codata than this are taken for a value that never repeats itself.
const MOST_SHARED_CALLS: usize = 40;

/// A definition at the types of one call.
pub struct Unfolding {
    name: Rc<str>,
    ty: Ty,
    style: Style,
    clauses: Vec<Clause>,
    builds_codata: bool,
}

impl<'a> Oracle<'a> {
    pub(super) fn call(
        &mut self,
        symbol: &Rc<Symbol>,
        term: &Term,
        arguments: Vec<Value>,
        env: &Env,
    ) -> Answer<Value> {
        let unfolding = self.unfolding(symbol, term)?;
        let is_concrete = || arguments.iter().all(Value::is_concrete);
        match unfolding.style {
            style if style.is_predicate() && !is_concrete() => Err(Doubt::Unknown),
            style if style.is_predicate() => {
                self.derive(&unfolding, arguments, env).map(Value::Bool)
            }
            _ if unfolding.builds_codata && is_concrete() => {
                self.shared(unfolding, term, arguments)
            }
            _ => self.first_clause(&unfolding, term, &arguments),
        }
    }

    fn first_clause(&mut self, it: &Unfolding, term: &Term, arguments: &[Value]) -> Answer<Value> {
        for clause in &it.clauses {
            if let Some(env) = self.bind(&clause.patterns, arguments, &Env::default())? {
                return self.evaluate(&clause.body, &env);
            }
        }
        self.chosen(&it.name, term, arguments)
    }

    /// A call that is met again gives the same knot, which closes a cycle.
    fn shared(&mut self, it: Rc<Unfolding>, term: &Term, arguments: Vec<Value>) -> Answer<Value> {
        for at in 0..self.shared_calls.len() {
            let (earlier, theirs, knot) = self.shared_calls[at].clone();
            if earlier.name == it.name && earlier.ty == it.ty {
                match self.all_equal(&theirs, &arguments) {
                    Ok(true) => return Ok(Value::Knot(knot)),
                    Ok(false) | Err(Doubt::Unknown) => {}
                    Err(doubt) => return Err(doubt),
                }
            }
        }
        if self.shared_calls.len() >= MOST_SHARED_CALLS {
            return Err(Doubt::Unknown);
        }
        let knot = self.new_knot();
        self.shared_calls.push((it.clone(), arguments.clone(), knot));
        let value = self.first_clause(&it, term, &arguments)?;
        self.knots[knot] = Some(Value::Data(self.opened(&value)?));
        Ok(Value::Knot(knot))
    }

    pub(super) fn new_knot(&mut self) -> usize {
        self.knots.push(None);
        self.knots.len() - 1
    }

    /// Looks for a derivation. A goal that needs itself fails if it is inductive, and otherwise holds.
    fn derive(&mut self, it: &Unfolding, arguments: Vec<Value>, caller: &Env) -> Answer<bool> {
        let mut env = Env::default();
        for entry in caller.entries() {
            let Entry::Goal(name, earlier) = entry else { continue };
            if *name == it.name && self.all_equal(earlier, &arguments)? {
                return Ok(it.style == Style::Coinductive);
            }
            env = env.with(Entry::Goal(name.clone(), earlier.clone()));
        }
        let env = env.with(Entry::Goal(it.name.clone(), arguments.clone()));
        self.any(&it.clauses, |this, rule| match this.bind(&rule.patterns, &arguments, &env)? {
            Some(env) => this.truth(&rule.body, &env),
            None => Ok(false),
        })
    }

    fn unfolding(&mut self, symbol: &Rc<Symbol>, term: &Term) -> Answer<Rc<Unfolding>> {
        if let Some((_, known)) = self.unfoldings.get(&term.address()) {
            return Ok(known.clone());
        }
        self.spend(20)?;
        let types = symbol.instance(&term.parts, &term.ty);
        let (style, clauses) = if let Meaning::Template(names, body) = &symbol.meaning {
            let mut expansion =
                Expansion { catalogue: self.catalogue, types, scope: Vec::new(), latest: 0 };
            let patterns: Vec<Term> = names.iter().map(|&name| expansion.bind(name)).collect();
            let open = Symbol::new(&symbol.name, Vec::new(), term.ty.clone(), 0, Meaning::Chosen);
            let open = Term::apply(&Rc::new(open), term.ty.clone(), patterns.clone());
            expansion.scope.push(("unspecified", open));
            (Style::Plain, vec![Clause { patterns, body: expansion.term(body, Some(&term.ty)) }])
        } else {
            let (style, definition) = self.definition(symbol).ok_or(Doubt::Unknown)?;
            (style, definition.clauses.iter().map(|it| it.instantiate(&types)).collect())
        };
        let unfolding = Rc::new(Unfolding {
            name: symbol.name.clone(),
            ty: Ty::curried(term.parts.iter().map(|it| &it.ty), &term.ty),
            style,
            clauses,
            builds_codata: self.datatype(&term.ty).is_some_and(|it| it.is_codata),
        });
        self.unfoldings.insert(term.address(), (term.clone(), unfolding.clone()));
        Ok(unfolding)
    }

    fn definition(&self, symbol: &Symbol) -> Option<(Style, &'a Definition)> {
        self.case.declarations.iter().find_map(|declaration| {
            let Declaration::Definitions(style, group) = declaration else { return None };
            Some((*style, group.iter().find(|it| it.symbol.name == symbol.name)?))
        })
    }
}
