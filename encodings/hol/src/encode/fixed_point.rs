//! Predicates whose equation may have several solutions.
//!
//! A least predicate is surely true where finitely many steps derive it, and surely false on any
//! set of arguments that only support one another. A greatest predicate is the dual.

use std::rc::Rc;

use cavil_logic::{GroupId, Instance, Recursion};
use cavil_relational::{Expr, Formula, Variable};
use cavil_sat::deep;

use super::graph::contains;
use super::tables::Signature;
use super::terms::Env;
use super::{Chore, Encoded, Encoder, Truth, Val, meets};
use crate::plan::{Function, Role};

/// Stands for the number of steps where a closure takes them all.
const ALL_STEPS: usize = usize::MAX;
/// Stands for the number of steps where each atom is derived from earlier ones.
const IN_ORDER: usize = usize::MAX - 1;

/// What the recursive calls in a group's rules may rely on.
pub(super) struct Stage {
    pub group: GroupId,
    derived: Derived,
}

enum Derived {
    /// What this many steps derive.
    Within(usize),
    /// The rows of this table that differ from the current one only in having one of these last atoms.
    Only(Rc<Signature>, Expr),
}

impl Encoder<'_> {
    pub(super) fn fixed_point(
        &mut self,
        callee: &Instance,
        arguments: &[Val],
        stage: Option<&Stage>,
    ) -> Encoded<Truth> {
        let Some(function) = self.plan.function(callee, self.budget)? else {
            return Ok(Truth::unknown());
        };
        let (signature, row) = self.signature(callee, &function, arguments)?;
        let derived = match stage.map(|it| &it.derived) {
            Some(Derived::Only(own, atom)) if *own == signature => {
                meets(&row[row.len() - 1].expr, atom)
            }
            Some(Derived::Only(..)) => Formula::constant(false),
            Some(Derived::Within(steps)) => {
                contains(&self.derived(&signature, &function, *steps)?, &row)
            }
            None => {
                let steps = self.steps(callee, &function, &signature);
                contains(&self.derived(&signature, &function, steps)?, &row)
            }
        };
        if !self.tables.relations.contains_key(&signature) {
            let rows = self.rows(&signature)?;
            let invariant = self.relation(&self.theory[callee.symbol].name, rows);
            self.tables.relations.insert(signature.clone(), vec![Expr::clone(&invariant)]);
            self.chores.push_back(Chore::Define(signature.clone()));
        }
        let underivable = contains(&self.tables.relations[&signature][0], &row);
        Ok(Truth { yes: derived, no: underivable }.signed(function.recursion == Recursion::Least))
    }

    fn steps(
        &mut self,
        callee: &Instance,
        function: &Function,
        signature: &Rc<Signature>,
    ) -> usize {
        let settings = self.plan.settings;
        let changing =
            std::iter::zip(&function.roles, &signature.arguments).filter(|it| *it.0 != Role::Fixed);
        let changing: Vec<&Val> = changing.map(|it| it.1).collect();
        let steps = match settings.iterations.get(&self.theory[callee.symbol].name) {
            Some(range) => self.level_within(range),
            None if self.may_number(function, signature) => return IN_ORDER,
            None if settings.closure
                && function.is_linear
                && matches!(changing[..], [only] if only.form().is_none() && !only.is_closed()) =>
            {
                return ALL_STEPS;
            }
            None => self.level().saturating_add(1),
        };
        self.unrolling = Some(self.unrolling.map_or(steps, |fewest| fewest.min(steps)));
        steps
    }

    /// Whether the atoms of the predicate's one argument can be numbered in the order in which it
    /// derives them. That takes a sample whose numbering nothing else depends on.
    fn may_number(&mut self, function: &Function, signature: &Rc<Signature>) -> bool {
        let [ty] = &signature.columns[..] else { return false };
        let is_eligible = self.plan.settings.closure
            && self.theory[function.group].members.len() == 1
            && self.carriers[ty].is_sampled
            && !self.theory.constructors(ty).is_empty()
            && !self.theory.is_restricted(ty)
            && !self.plan.reachable(self.theory.components(ty)).contains(ty);
        is_eligible
            && self.numberings.entry(ty.clone()).or_insert(Some(signature.clone())).as_ref()
                == Some(signature)
    }

    /// The rules with the recursive calls read as `derived` says, as if the predicate were a least one.
    fn rules(
        &mut self,
        signature: &Signature,
        function: &Function,
        derived: Derived,
    ) -> Encoded<Truth> {
        let mut env = Env::default().with(&function.parameters, &signature.arguments);
        env.stage = Some(Rc::new(Stage { group: function.group, derived }));
        Ok(deep(|| self.truth(&function.body, &env, None))?
            .signed(function.recursion == Recursion::Least))
    }

    /// The rows that so many steps derive.
    fn derived(
        &mut self,
        signature: &Rc<Signature>,
        function: &Function,
        steps: usize,
    ) -> Encoded<Expr> {
        let key = (signature.clone(), steps);
        if let Some(known) = self.tables.approximations.get(&key) {
            return Ok(known.clone());
        }
        let (declarations, row) = self.each_row(signature)?;
        let condition = match steps {
            0 => Formula::constant(false),
            IN_ORDER => {
                let carrier = self.carrier(&signature.columns[0])?;
                let own = self.relation("derived", carrier.all());
                let before = carrier.order().union(&carrier.exact_set.product(&carrier.outside()));
                let earlier = own.intersection(&before.join(&row[0].expr));
                let rules =
                    self.rules(signature, function, Derived::Only(signature.clone(), earlier))?;
                let is_derived = row[0].expr.is_in(&own);
                self.constraints
                    .push(Formula::forall(declarations.clone(), &is_derived.iff(&rules.yes)));
                is_derived
            }
            ALL_STEPS => {
                let (last, earlier) = (row.len() - 1, Variable::new("earlier"));
                let (current, all) = (
                    &declarations[last],
                    Expr::constant(self.carrier(&signature.columns[last])?.all()),
                );
                let start = self.rules(
                    signature,
                    function,
                    Derived::Only(signature.clone(), Expr::none(1)),
                )?;
                let step = self.rules(
                    signature,
                    function,
                    Derived::Only(signature.clone(), Expr::clone(&earlier)),
                )?;
                let start = Expr::comprehension([current.clone()], &start.yes);
                let step = Expr::comprehension([earlier.one_of(&all), current.clone()], &step.yes);
                row[last].expr.is_in(&start.union(&start.join(&step.closure())))
            }
            _ => self.rules(signature, function, Derived::Within(steps - 1))?.yes,
        };
        let rows = Expr::comprehension(declarations, &condition);
        self.tables.approximations.insert(key, rows.clone());
        Ok(rows)
    }

    /// No rule may derive a row of the invariant from rows outside it.
    pub(super) fn define_invariant(
        &mut self,
        signature: &Rc<Signature>,
        function: &Function,
    ) -> Encoded<()> {
        let rules = self.rules(signature, function, Derived::Within(0))?;
        let (declarations, row) = self.each_row(signature)?;
        let claimed = contains(&self.tables.relations[signature][0], &row);
        self.constraints.push(Formula::forall(declarations, &claimed.implies(&rules.no)));
        Ok(())
    }
}
