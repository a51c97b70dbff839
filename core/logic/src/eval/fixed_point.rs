//! Inductive and coinductive predicates, by goal-directed iteration.
//!
//! Every goal that comes up starts as false, for a least fixed point, and is evaluated under what
//! is believed of the others until nothing changes. A goal that turns true has a derivation. The
//! goals that stay false support only one another, so none has. A greatest fixed point is the dual.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Evaluator;
use super::describe::Key;
use super::runtime::{Answer, Doubt, Env, Live, Thunk};
use crate::{GroupId, Instance, Recursion, SymbolId, Theory};

const GOALS_PER_EFFORT: usize = 100;

/// One fixed point in the making.
pub(super) struct Goals {
    group: GroupId,
    /// What a goal is believed to be until shown otherwise.
    presumed: bool,
    /// The functions among the first goal's arguments, which may have no finite description.
    parameters: Vec<Live>,
    progress: RefCell<Progress>,
}

#[derive(Default)]
struct Progress {
    round: usize,
    changed: bool,
    /// Each goal's answer so far, and the round in which it was last evaluated.
    beliefs: FxHashMap<(Instance, Vec<Key>), (Answer<bool>, usize)>,
}

impl Goals {
    pub fn is_about(&self, theory: &Theory, symbol: SymbolId) -> bool {
        theory[symbol].definition().is_some_and(|definition| definition.group == self.group)
    }
}

impl Evaluator<'_> {
    pub(super) fn fixed_point(
        &mut self,
        group: GroupId,
        predicate: Instance,
        arguments: &[Thunk],
    ) -> Answer<bool> {
        let mut parameters = Vec::new();
        for argument in arguments {
            parameters
                .extend(Some(self.force(argument)?).filter(|it| matches!(it, Live::Function(_))));
        }
        let presumed = self.theory[group].recursion == Recursion::Greatest;
        let goals = Rc::new(Goals { group, presumed, parameters, progress: RefCell::default() });
        loop {
            let answer = self.goal(&goals, predicate.clone(), arguments.to_vec());
            let mut progress = goals.progress.borrow_mut();
            let stable = !std::mem::take(&mut progress.changed);
            let last = progress.round;
            progress.round += 1;
            if answer.as_ref().map_or_else(Doubt::is_fatal, |truth| *truth != presumed) {
                return answer;
            }
            if stable {
                for (goal, (belief, round)) in progress.beliefs.drain() {
                    if let (Ok(truth), true) = (belief, round == last) {
                        self.settle(goal, truth);
                    }
                }
                return answer;
            }
        }
    }

    /// What is believed of a goal, after evaluating it if this round has not.
    pub(super) fn goal(
        &mut self,
        goals: &Rc<Goals>,
        predicate: Instance,
        arguments: Vec<Thunk>,
    ) -> Answer<bool> {
        let keys = arguments.iter().map(|argument| self.goal_key(goals, argument));
        let goal = (predicate, keys.collect::<Answer<Vec<Key>>>()?);
        if let Some(truth) = self.settled_goals.get(&goal) {
            return Ok(*truth);
        }
        let before = {
            let Progress { round, beliefs, .. } = &mut *goals.progress.borrow_mut();
            if beliefs.len() >= GOALS_PER_EFFORT * self.effort && !beliefs.contains_key(&goal) {
                self.hit_limit = true;
                return Err(Doubt::Diverges);
            }
            let (belief, seen) =
                beliefs.entry(goal.clone()).or_insert((Ok(goals.presumed), usize::MAX));
            let is_final = matches!(belief, Ok(truth) if *truth != goals.presumed);
            if std::mem::replace(seen, *round) == *round || is_final {
                return belief.clone();
            }
            belief.clone()
        };
        let now = self.speculating(false, |this| this.apply_rules(goals, &goal));
        let progress = &mut *goals.progress.borrow_mut();
        match (&before, &now) {
            (_, Err(doubt)) if doubt.is_fatal() => return now,
            (_, Ok(truth)) if *truth != goals.presumed => self.settle(goal.clone(), *truth),
            (Ok(_), Err(_)) => {}
            _ => return before,
        }
        progress.changed = true;
        progress.beliefs.insert(goal, (now.clone(), progress.round));
        now
    }

    /// Evaluates the fixed-point equation. Its arguments are made afresh from their descriptions,
    /// since the originals may mention holes that other goals know nothing of.
    fn apply_rules(
        &mut self,
        goals: &Rc<Goals>,
        (predicate, keys): &(Instance, Vec<Key>),
    ) -> Answer<bool> {
        let definition = self.theory[predicate.symbol].definition().ok_or_else(super::ill_typed)?;
        let env = Env::new(self.theory.substitution(predicate), Some(goals.clone()));
        let mut arguments = Vec::new();
        for (key, parameter) in std::iter::zip(keys, &definition.parameters) {
            arguments.push(Thunk::from(match key {
                Key::Described(value) => self.load(value, &env.resolve(parameter.ty()))?,
                Key::Identical(value) => value.0.clone(),
            }));
        }
        self.truth(&definition.body, &env.with(&definition.parameters, &arguments))
    }

    fn goal_key(&mut self, goals: &Goals, argument: &Thunk) -> Answer<Key> {
        let value = self.force(argument)?;
        if goals.parameters.iter().any(|parameter| parameter.identity() == value.identity()) {
            return Ok(Key::identical(value));
        }
        self.describe(argument).map(Key::Described)
    }

    fn settle(&mut self, goal: (Instance, Vec<Key>), truth: bool) {
        if goal.1.iter().all(|key| matches!(key, Key::Described(_))) {
            self.settled_goals.insert(goal, truth);
        }
    }
}
