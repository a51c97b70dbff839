//! Splits a problem into parts that share no unknown symbol and no uninterpreted type.
//!
//! All that the model chooses within one formula, definition or type is put into one class, so
//! each of them is looked at once however often it is used.

use cavil_sat::{Budget, Stop, deep};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use crate::{
    Conjecture, Flavour, GroupId, Problem, SymbolId, Term, TermKind, Theory, Type, TypeId, TypeKind,
};

/// A member of the class of what the model chooses within something, if it chooses anything.
type Class = Option<usize>;

struct Classes<'a> {
    theory: &'a Theory,
    budget: &'a Budget,
    /// Union-find.
    leaders: Vec<usize>,
    unknowns: FxHashMap<SymbolId, usize>,
    groups: FxHashMap<GroupId, Class>,
    declarations: FxHashMap<TypeId, Class>,
    types: FxHashMap<Type, Class>,
}

impl Problem {
    /// The conjecture with the axioms that bear on it, and the other axioms in independent problems
    /// with the conjecture `false`. Their models have nothing in common, so they can be merged.
    #[doc(hidden)]
    pub fn split(&self, budget: &Budget) -> Result<(Problem, Vec<Problem>), Stop> {
        let part =
            |conjecture| Problem { theory: self.theory.clone(), axioms: Vec::new(), conjecture };
        let (mut own, mut others) = (part(self.conjecture.clone()), IndexMap::new());
        if self.axioms.is_empty() {
            return Ok((own, Vec::new()));
        }
        let (leaders, unknowns, groups, declarations, types) = Default::default();
        let mut classes = Classes {
            theory: &self.theory,
            budget,
            leaders,
            unknowns,
            groups,
            declarations,
            types,
        };
        let claim = classes.fresh();
        for term in self
            .conjecture
            .variables
            .iter()
            .map(|it| it.term())
            .chain([self.conjecture.formula.clone()])
        {
            classes.term(&term, Some(claim))?;
        }
        let mut members = Vec::with_capacity(self.axioms.len());
        for axiom in &self.axioms {
            let class = classes
                .term(&axiom.formula, (!axiom.type_parameters.is_empty()).then_some(claim))?;
            members.push(class.unwrap_or_else(|| classes.fresh()));
        }
        for (axiom, member) in self.axioms.iter().zip(members) {
            let unclaimed =
                || part(Conjecture::new(axiom.name.clone(), Vec::new(), Term::bool(false)));
            match classes.leader(member) {
                leader if leader == claim => &mut own,
                leader => others.entry(leader).or_insert_with(unclaimed),
            }
            .axioms
            .push(axiom.clone());
        }
        Ok((own, others.into_values().collect()))
    }
}

impl Classes<'_> {
    fn fresh(&mut self) -> usize {
        self.leaders.push(self.leaders.len());
        self.leaders.len() - 1
    }

    /// The oldest member of a class.
    fn leader(&mut self, mut member: usize) -> usize {
        while self.leaders[member] != member {
            self.leaders[member] = self.leaders[self.leaders[member]];
            member = self.leaders[member];
        }
        member
    }

    fn joined(&mut self, a: Class, b: Class) -> Class {
        let Some((a, b)) = a.zip(b) else { return a.or(b) };
        let (a, b) = (self.leader(a), self.leader(b));
        self.leaders[a.max(b)] = a.min(b);
        Some(a.min(b))
    }

    /// The class of a term, joined with `class`.
    fn term(&mut self, term: &Term, mut class: Class) -> Result<Class, Stop> {
        for part in term.subterms() {
            self.budget.spend(2)?;
            class = self.ty(part.ty(), class)?;
            match part.kind() {
                TermKind::Quantified(_, variables, _) => {
                    class =
                        variables.iter().try_fold(class, |class, it| self.ty(it.ty(), class))?;
                }
                TermKind::Symbol(instance) => {
                    let own = self.symbol(instance.symbol)?;
                    let joined = self.joined(class, own);
                    class =
                        instance.types.iter().try_fold(joined, |class, it| self.ty(it, class))?;
                }
                _ => {}
            }
        }
        Ok(class)
    }

    fn symbol(&mut self, symbol: SymbolId) -> Result<Class, Stop> {
        let theory = self.theory;
        if theory[symbol].is_chosen_by_model() {
            let known = self.unknowns.get(&symbol).copied();
            let member = known.unwrap_or_else(|| self.fresh());
            self.unknowns.insert(symbol, member);
            return Ok(Some(member));
        }
        let Some(group) = theory[symbol].definition().map(|it| it.group) else { return Ok(None) };
        if let Some(known) = self.groups.get(&group) {
            return Ok(*known);
        }
        // A group's uses of itself add nothing.
        self.groups.insert(group, None);
        let mut definitions =
            theory[group].members.iter().filter_map(|&it| theory[it].definition());
        let class = definitions.try_fold(None, |class, it| deep(|| self.term(&it.body, class)))?;
        self.groups.insert(group, class);
        Ok(class)
    }

    /// The class of a type, joined with `class`.
    fn ty(&mut self, ty: &Type, class: Class) -> Result<Class, Stop> {
        let own = match (ty.kind(), self.types.get(ty).copied()) {
            (_, Some(known)) => known,
            (kind, None) => deep(|| {
                let head =
                    if let TypeKind::Named(id, _) = kind { self.declaration(*id)? } else { None };
                let own = ty.parts().try_fold(head, |class, part| self.ty(part, class))?;
                self.types.insert(ty.clone(), own);
                Ok::<_, Stop>(own)
            })?,
        };
        Ok(self.joined(class, own))
    }

    /// The class of a declared type, and of those that it is recursive with.
    fn declaration(&mut self, id: TypeId) -> Result<Class, Stop> {
        if let Some(known) = self.declarations.get(&id) {
            return Ok(*known);
        }
        let (theory, mut together, mut next) = (self.theory, IndexSet::from([id]), 0);
        let mut class = match &theory[id].flavour {
            Flavour::Uninterpreted => Some(self.fresh()),
            Flavour::Subset(condition) | Flavour::Quotient(condition) => {
                self.term(condition, None)?
            }
            Flavour::Data | Flavour::Codata => None,
        };
        while let Some(&member) = together.get_index(next) {
            next += 1;
            let constructors =
                theory[member].constructors.iter().filter_map(|&it| theory[it].constructor());
            let mut pending: Vec<&Type> = constructors.flat_map(|it| &it.fields).collect();
            while let Some(ty) = pending.pop() {
                self.budget.spend(2)?;
                pending.extend(ty.parts());
                let &TypeKind::Named(inner, _) = ty.kind() else { continue };
                if theory[inner].first_of_group == theory[id].first_of_group {
                    together.insert(inner);
                } else {
                    let inner = deep(|| self.declaration(inner))?;
                    class = self.joined(class, inner);
                }
            }
        }
        self.declarations.extend(together.into_iter().map(|member| (member, class)));
        Ok(class)
    }
}
