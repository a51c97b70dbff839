//! Finds the sets in a script that a universe may have to include.

use cavil_logic::{Axiom, Footprint, Instance, Meaning, Recursion, Term, TermKind, Type, Var};
use cavil_sat::deep;
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::{Read, Reader};
use crate::smtlib::datatypes::arm;

/// The operators whose members are those of their operands, or of the universe.
const BOUNDED: [&str; 6] =
    ["set.empty", "set.union", "set.inter", "set.minus", "set.complement", "set.filter"];
/// The operators that cvc5 simplifies as if a universe among the operands included the other.
const ABSORBING: [&str; 4] = ["set.subset", "set.union", "set.inter", "set.minus"];
/// How far inside arrays and datatypes sets are followed. Deeper ones may have any member.
const DEEPEST: usize = 4;

/// Conditions on the member under which it must be in the universe, and whether that is certain.
pub(super) type Demands = IndexMap<Term, bool>;

/// Finds the demands on the universe of one sort.
pub(super) struct Survey<'a, 'r> {
    reader: &'a Reader<'r>,
    pub universe: Term,
    pub member: Var,
    /// The sorts whose values are or hold sets of the universe's sort.
    holders: FxHashSet<Type>,
    /// With `set.card`, cvc5 also adds what it finds not to be in some set.
    is_counted: bool,
    asserted: FxHashSet<&'a Term>,
}

impl Reader<'_> {
    /// The name of a theory's own function.
    fn operator(&self, instance: &Instance) -> Option<&str> {
        let name = &*self.theory()[instance.symbol].name;
        (self.signature.built_in(name) == Some(instance.symbol)).then_some(name)
    }
}

impl<'a, 'r> Survey<'a, 'r> {
    pub fn of(
        reader: &'a Reader<'r>,
        universe: &Instance,
        axioms: &'a [Axiom],
        claim: &Term,
    ) -> Read<(Self, Demands)> {
        let theory = reader.theory();
        let mut roots: Vec<Term> =
            axioms.iter().map(|it| &it.formula).chain([claim]).cloned().collect();
        let used = Footprint::of(theory, &roots, reader.budget)?;
        for instance in &used.symbols {
            let symbol = &theory[instance.symbol];
            if let Some(definition) = symbol.definition()
                && reader.operator(instance).is_none()
                && reader.signature.selector(instance.symbol).is_none()
                && symbol.solutions.is_empty()
            {
                let whole = Term::lambda(definition.parameters.clone(), definition.body.clone());
                roots.push(whole.instantiate(&theory.substitution(instance), []));
            }
        }
        let is_counted = roots.iter().flat_map(Term::symbols).any(|it| {
            matches!(reader.operator(it), Some("set.card" | "set.fold"))
                && it.types.contains(&universe.types[0])
        });
        let member = Var::new("x", universe.types[0].clone());
        let universe = theory.term(universe.symbol, universe.types.clone());
        let holders = holders(reader, &used, universe.ty())?;
        let asserted = axioms.iter().flat_map(|it| it.formula.conjuncts()).collect();
        let survey = Self { reader, universe, member, holders, is_counted, asserted };

        let declared = theory.symbols().filter(|&it| {
            let symbol = &theory[it];
            matches!(symbol.meaning, Meaning::Uninterpreted)
                && symbol.type_parameters.is_empty()
                && symbol.ty == *survey.universe.ty()
        });
        let mut demands: Demands =
            declared.map(|it| (survey.has(theory.term(it, Vec::new())), true)).collect();
        for (at, mut root) in roots.iter().enumerate() {
            // The parameters of a definition stand for arguments, which are seen at the calls.
            let mut parameters = Vec::new();
            while let TermKind::Lambda(parameter, body) = root.kind() {
                parameters.push(parameter.clone());
                root = body;
            }
            // The instances of a polymorphic assertion are not known here.
            if axioms.get(at).is_some_and(|it| !it.type_parameters.is_empty()) {
                add(&mut demands, Term::bool(true), false);
                continue;
            }
            survey.add_closed(&mut demands, &parameters, survey.demands(root)?)?;
        }
        let variables = claim.free_variables().into_iter().collect::<Vec<_>>();
        let mut closed = Demands::new();
        survey.add_closed(&mut closed, &variables, demands)?;
        Ok((survey, closed))
    }

    fn has(&self, set: Term) -> Term {
        self.reader.field_of(set, 0).apply([self.member.term()])
    }

    pub fn met(&self, demand: Term) -> Axiom {
        let included = demand.implies(self.has(self.universe.clone()));
        let formula = Term::forall(vec![self.member.clone()], included);
        let name = "that the universe includes each set".into();
        Axiom { name, type_parameters: Vec::new(), formula }
    }

    fn demands(&self, term: &Term) -> Read<Demands> {
        self.reader.budget.spend(4)?;
        let mut demands = Demands::new();
        if let Some(is_certain) = self.is_included(term) {
            add(&mut demands, self.holds(term.clone(), 0)?, is_certain);
        }
        if let Some((head, [element, set])) = term.as_call()
            && self.is_counted
            && self.reader.operator(head) == Some("set.member")
            && element.ty() == self.member.ty()
            && *set != self.universe
            && !self.asserted.contains(term)
        {
            add(&mut demands, self.member.term().equals(element.clone()), false);
        }
        for absorbed in self.absorbed(term) {
            add(&mut demands, self.has(absorbed.clone()), false);
        }
        let is_applied = matches!(term.kind(), TermKind::Apply(..)) && term.as_call().is_some();
        for (bound, child) in term.children().into_iter().skip(usize::from(is_applied)) {
            let mut inner = deep(|| self.demands(child))?;
            if let (TermKind::Let(variable, value, _), [_]) = (term.kind(), bound) {
                for (mut demand, is_certain) in inner {
                    if self.free_variables(&demand)?.contains(variable) {
                        demand = Term::let_in(variable.clone(), value.clone(), demand);
                    }
                    add(&mut demands, demand, is_certain);
                }
                continue;
            }
            for variable in bound.iter().filter(|it| self.holders.contains(it.ty())) {
                add(&mut inner, self.holds(variable.term(), 0)?, false);
            }
            self.add_closed(&mut demands, bound, inner)?;
        }
        Ok(demands)
    }

    /// The sets with members of their own that `term` puts beside what may be the universe.
    fn absorbed<'t>(&self, term: &'t Term) -> Vec<&'t Term> {
        let operator = |term: &Term| self.reader.operator(term.as_call()?.0);
        let is_listed = |set: &Term| matches!(operator(set), Some("set.singleton" | "set.empty"));
        let is_built = |set: &Term| operator(set).is_some_and(|it| !BOUNDED.contains(&it));
        let Some((_, [left, right])) = term.as_call() else { return Vec::new() };
        let sets = match operator(term) {
            _ if right.ty() != self.universe.ty() => Vec::new(),
            Some("set.insert") if *right == self.universe => vec![(term, right)],
            Some(name) if ABSORBING.contains(&name) => vec![(left, right), (right, left)],
            _ => Vec::new(),
        };
        let is_absorbed = |&(set, other): &(&Term, &Term)| {
            is_built(set) && *set != self.universe && !is_listed(other)
        };
        sets.into_iter().filter(is_absorbed).map(|(set, _)| set).collect()
    }

    /// Whether it is certain that the universe includes the sets in `term`, if it may have to.
    fn is_included(&self, term: &Term) -> Option<bool> {
        let is_plain =
            matches!(term.kind(), TermKind::Var(_) | TermKind::Let(..) | TermKind::Lambda(..));
        if is_plain || !self.holders.contains(term.ty()) || *term == self.universe {
            return None;
        }
        let Some((head, _)) = term.as_call() else { return Some(false) };
        let (theory, is_set) = (self.reader.theory(), term.ty() == self.universe.ty());
        let symbol = &theory[head.symbol];
        let is_built = match (self.reader.operator(head), &symbol.meaning) {
            (Some("set.choose" | "set.fold"), _) => false,
            (Some(name), _) if BOUNDED.contains(&name) => true,
            (Some(name), _) => {
                !self.is_counted && (name.starts_with("set.") || name.starts_with("rel."))
            }
            (None, Meaning::Constructor(_)) => !(is_set && self.is_counted),
            (None, Meaning::Defined(definition)) if symbol.solutions.is_empty() => {
                self.reader.signature.selector(head.symbol).is_none()
                    && !matches!(theory[definition.group].recursion, Recursion::Recursive)
            }
            (None, meaning) => return Some(is_set && !matches!(meaning, Meaning::Unspecified)),
        };
        (!is_built).then_some(false)
    }

    /// That the member is in one of the sets that `value` is or holds.
    fn holds(&self, value: Term, depth: usize) -> Read<Term> {
        self.reader.budget.spend(16)?;
        let (theory, ty) = (self.reader.theory(), value.ty().clone());
        if ty == *self.universe.ty() {
            return Ok(self.has(value));
        }
        if depth == DEEPEST {
            return Ok(Term::bool(true));
        }
        if let Some((from, _)) = ty.as_function() {
            let argument = Var::new("y", from.clone());
            let result = self.holds(value.apply([argument.term()]), depth + 1)?;
            return Ok(Term::exists(vec![argument], result));
        }
        let arms = theory.constructors(&ty).iter().map(|&constructor| {
            let mut arm = arm(theory, constructor, &ty, |_| Term::bool(false));
            let fields = arm.fields.iter().filter(|it| self.holders.contains(it.ty()));
            let cases = fields.map(|field| self.holds(field.term(), depth + 1));
            arm.body = Term::any(cases.collect::<Read<_>>()?);
            Ok(arm)
        });
        Ok(Term::matching(value, arms.collect::<Read<_>>()?, None))
    }

    /// Adds the `inner` demands for all values of the `bound` variables.
    fn add_closed(&self, demands: &mut Demands, bound: &[Var], inner: Demands) -> Read<()> {
        for (demand, is_certain) in inner {
            let free = if bound.is_empty() { Vec::new() } else { self.free_variables(&demand)? };
            match free.into_iter().filter(|it| bound.contains(it)).collect::<Vec<_>>() {
                used if used.is_empty() => add(demands, demand, is_certain),
                used => add(demands, Term::exists(used, demand), false),
            }
        }
        Ok(())
    }

    fn free_variables(&self, term: &Term) -> Read<Vec<Var>> {
        self.reader.budget.spend(4 * term.subterms().count() as u64)?;
        Ok(term.free_variables().into_iter().collect())
    }
}

fn add(demands: &mut Demands, demand: Term, is_certain: bool) {
    *demands.entry(demand).or_default() |= is_certain;
}

/// `set`, and the sorts in use that have it among their fields or results, at any depth.
fn holders(reader: &Reader, used: &Footprint, set: &Type) -> Read<FxHashSet<Type>> {
    let (mut holders, mut known) = (FxHashSet::from_iter([set.clone()]), 0);
    while known < holders.len() {
        known = holders.len();
        for ty in &used.types {
            reader.budget.spend(4)?;
            let holds = match ty.as_function() {
                Some((_, result)) => holders.contains(result),
                None => reader.theory().components(ty).iter().any(|it| holders.contains(it)),
            };
            holders.extend(holds.then(|| ty.clone()));
        }
    }
    Ok(holders)
}
