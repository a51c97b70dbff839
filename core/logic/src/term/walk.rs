//! Traversal and substitution.

use cavil_sat::deep;
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::{Arm, Op, Term, TermKind, Var};
use crate::{Instance, Name, Substitution};

impl Term {
    /// The terms directly inside this one, each with the variables bound around it here.
    #[doc(hidden)]
    pub fn children(&self) -> Vec<(&[Var], &Term)> {
        const NONE: &[Var] = &[];
        match self.kind() {
            TermKind::Var(_) | TermKind::Symbol(_) | TermKind::Bool(_) | TermKind::Number(_) => {
                Vec::new()
            }
            TermKind::Apply(function, arguments) => {
                std::iter::once(function).chain(arguments).map(|term| (NONE, term)).collect()
            }
            TermKind::Lambda(var, body) => vec![(std::slice::from_ref(var), body)],
            TermKind::Quantified(_, vars, body) => vec![(vars, body)],
            TermKind::Let(var, value, body) => {
                vec![(NONE, value), (std::slice::from_ref(var), body)]
            }
            TermKind::Match(subject, arms, otherwise) => std::iter::once((NONE, subject))
                .chain(arms.iter().map(|arm| (&arm.fields[..], &arm.body)))
                .chain(otherwise.iter().map(|term| (NONE, term)))
                .collect(),
            TermKind::Op(_, operands) => operands.iter().map(|term| (NONE, term)).collect(),
        }
    }

    /// This term with other children and binders, given in the order of [`Term::children`].
    #[doc(hidden)]
    pub fn with_children(&self, children: Vec<(Vec<Var>, Term)>) -> Term {
        let mut children = children.into_iter();
        let mut next = || children.next().expect("as many children as before");
        match self.kind() {
            TermKind::Var(_) | TermKind::Symbol(_) | TermKind::Bool(_) | TermKind::Number(_) => {
                self.clone()
            }
            TermKind::Apply(..) => next().1.apply(children.map(|(_, term)| term)),
            TermKind::Lambda(..) => {
                let (vars, body) = next();
                Term::lambda(vars, body)
            }
            TermKind::Quantified(quantifier, ..) => {
                let (vars, body) = next();
                Term::quantified(*quantifier, vars, body)
            }
            TermKind::Let(..) => {
                let (value, (mut vars, body)) = (next().1, next());
                Term::let_in(vars.remove(0), value, body)
            }
            TermKind::Match(_, arms, otherwise) => {
                let subject = next().1;
                let arms = arms.iter().map(|arm| {
                    let (fields, body) = next();
                    Arm { constructor: arm.constructor, fields, body }
                });
                let arms = arms.collect();
                Term::matching(subject, arms, otherwise.as_ref().map(|_| next().1))
            }
            TermKind::Op(Op::Convert, _) => next().1.convert(self.ty().clone()),
            TermKind::Op(op, _) => Term::op(*op, children.map(|(_, term)| term).collect()),
        }
    }

    /// This term with `change` applied to each child.
    #[doc(hidden)]
    pub fn map_children(&self, mut change: impl FnMut(&Term) -> Term) -> Term {
        let children = self.children().into_iter();
        self.with_children(children.map(|(vars, term)| (vars.to_vec(), change(term))).collect())
    }

    /// This term and all those inside it, outermost and leftmost first.
    pub fn subterms(&self) -> impl Iterator<Item = &Term> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let term = pending.pop()?;
            // Large problems are walked often, so the usual kinds make no list of children.
            match term.kind() {
                TermKind::Apply(function, arguments) => {
                    pending.extend(arguments.iter().rev());
                    pending.push(function);
                }
                TermKind::Op(_, operands) => pending.extend(operands.iter().rev()),
                _ => pending.extend(term.children().into_iter().rev().map(|(_, child)| child)),
            }
            Some(term)
        })
    }

    /// Each occurrence of a symbol.
    #[doc(hidden)]
    pub fn symbols(&self) -> impl Iterator<Item = &Instance> {
        self.subterms().filter_map(|term| match term.kind() {
            TermKind::Symbol(instance) => Some(instance),
            _ => None,
        })
    }

    /// The type variables, in order of first occurrence.
    #[doc(hidden)]
    pub fn type_variables(&self) -> Vec<Name> {
        let mut found = Vec::new();
        for part in self.subterms() {
            let bound =
                part.children().into_iter().flat_map(|(variables, _)| variables).map(Var::ty);
            let given = part.as_call().into_iter().flat_map(|(instance, _)| &instance.types);
            bound.chain(given).chain([part.ty()]).for_each(|ty| ty.collect_variables(&mut found));
        }
        found
    }

    /// The function applied to arguments, which replace its parameters where it has any.
    #[doc(hidden)]
    pub fn reduce(&self, arguments: &[Term]) -> Term {
        arguments.iter().fold(self.clone(), |function, argument| match function.kind() {
            TermKind::Lambda(parameter, body) => {
                body.substitute([(parameter.clone(), argument.clone())])
            }
            _ => function.apply([argument.clone()]),
        })
    }

    /// The free variables, in order of first occurrence.
    #[doc(hidden)]
    pub fn free_variables(&self) -> IndexSet<Var> {
        fn collect(term: &Term, bound: &mut FxHashMap<Var, usize>, free: &mut IndexSet<Var>) {
            if let Some(var) = term.as_var()
                && bound.get(var).is_none_or(|binders| *binders == 0)
            {
                free.insert(var.clone());
            }
            for (vars, child) in term.children() {
                vars.iter().for_each(|var| *bound.entry(var.clone()).or_default() += 1);
                deep(|| collect(child, bound, free));
                vars.iter().for_each(|var| *bound.entry(var.clone()).or_default() -= 1);
            }
        }
        let mut free = IndexSet::new();
        collect(self, &mut FxHashMap::default(), &mut free);
        free
    }

    /// The term with free variables replaced. Bound variables are renewed, so none captures.
    pub fn substitute(&self, replacements: impl IntoIterator<Item = (Var, Term)>) -> Term {
        self.instantiate(&Substitution::default(), replacements)
    }

    /// Like [`Term::substitute`], replacing type variables too. `replacements` must cover every
    /// free variable whose type changes.
    #[doc(hidden)]
    pub fn instantiate(
        &self,
        types: &Substitution,
        replacements: impl IntoIterator<Item = (Var, Term)>,
    ) -> Term {
        self.renewed(types, &mut replacements.into_iter().collect())
    }

    fn renewed(&self, types: &Substitution, replacements: &mut FxHashMap<Var, Term>) -> Term {
        match self.kind() {
            TermKind::Var(var) => return replacements.get(var).unwrap_or(self).clone(),
            TermKind::Symbol(Instance { symbol, types: arguments }) if !arguments.is_empty() => {
                let instance = Instance { symbol: *symbol, types: types.apply(arguments) };
                return Term::symbol(instance, self.ty().substitute(types));
            }
            _ => {}
        }
        let children = self.children().into_iter().map(|(vars, child)| {
            let renew = |var: &Var| Var::new(var.name().clone(), var.ty().substitute(types));
            let fresh: Vec<Var> = vars.iter().map(renew).collect();
            let shadowed: Vec<Option<Term>> = std::iter::zip(vars, &fresh)
                .map(|(var, fresh)| replacements.insert(var.clone(), fresh.term()))
                .collect();
            let child = deep(|| child.renewed(types, replacements));
            for (var, earlier) in std::iter::zip(vars, shadowed) {
                match earlier {
                    Some(term) => replacements.insert(var.clone(), term),
                    None => replacements.remove(var),
                };
            }
            (fresh, child)
        });
        self.with_children(children.collect())
    }

    /// The formulas whose conjunction this is.
    #[doc(hidden)]
    pub fn conjuncts(&self) -> Vec<&Term> {
        let (mut found, mut pending) = (Vec::new(), vec![self]);
        while let Some(term) = pending.pop() {
            match term.kind() {
                TermKind::Op(Op::And, parts) => pending.extend(parts.iter().rev()),
                _ => found.push(term),
            }
        }
        found
    }
}
