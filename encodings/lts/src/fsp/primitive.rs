//! A primitive process as a transition system.
//!
//! As in LTSA, every local process counts towards the alphabet, even one that cannot be reached.

use cavil_sat::deep;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::syntax::{Branch, Call, Domain, Equation, Local, Name};
use super::values::{Elaborator, Made, Scope, spelt};
use crate::lts::visible;
use crate::{Builder, ERROR, Label, Lts, State, System};

struct Unfolding<'e, 'a> {
    elaborator: &'e mut Elaborator<'a>,
    equations: &'a [Equation],
    builder: Builder,
    /// The local processes, by name and indices. As in a label, `[0][1]` is one with `0.1`.
    locals: IndexMap<(Label, Label), Instance<'a>, FxBuildHasher>,
    /// The states whose moves are still to be added: from a position in the actions of a branch.
    pending: Vec<(State, &'a Branch, usize, Scope)>,
    /// The states in which a process of a sequence has ended, each with what follows.
    sequels: Vec<(State, usize, Scope)>,
    stop: State,
    end: State,
}

enum Instance<'a> {
    Waiting(&'a Equation, Scope),
    Begun(&'a Equation),
    Known(State),
}

impl<'a> Elaborator<'a> {
    pub fn primitive(
        &mut self,
        equations: &'a [Equation],
        extension: Option<Domain>,
        scope: &Scope,
    ) -> Made<Lts> {
        let (mut builder, mut locals) = (Builder::default(), IndexMap::default());
        for equation @ Equation { name, indices, .. } in equations {
            for (values, scope) in self.readings(indices, scope)? {
                let first = locals.insert(
                    (name.text.clone(), spelt(&values)),
                    Instance::Waiting(equation, scope),
                );
                if let Some(Instance::Waiting(first, _)) = first {
                    return Err(self.syntax.defined_twice(name, &first.name));
                }
            }
        }
        for label in extension.map(|set| self.set(set, scope)).transpose()?.unwrap_or_default() {
            builder.action(Some(&label));
        }
        let (stop, end, pending, sequels) =
            (builder.state(), builder.state(), Vec::new(), Vec::new());
        builder.end(end);
        Unfolding { elaborator: self, equations, builder, locals, pending, sequels, stop, end }
            .finish()
    }
}

impl<'a> Unfolding<'_, 'a> {
    fn finish(mut self) -> Made<Lts> {
        let (initial, mut joins) = (self.instance(0)?, FxHashMap::default());
        for at in 0..self.locals.len() {
            self.instance(at)?;
            while !self.pending.is_empty() || !self.sequels.is_empty() {
                if let Some((from, branch, position, scope)) = self.pending.pop() {
                    self.add_moves(from, branch, position, &scope)?;
                } else if let Some((ended, next, scope)) = self.sequels.pop() {
                    joins.insert(ended, self.state(next, &scope)?);
                }
            }
        }
        // What follows an end is never itself one that has a sequel.
        self.builder.redirect(|state| joins.get(&state).copied().unwrap_or(state));
        self.builder.reserve(self.elaborator.budget)?;
        Ok(self.builder.finish(initial))
    }

    fn add_moves(
        &mut self,
        from: State,
        branch: &'a Branch,
        position: usize,
        scope: &Scope,
    ) -> Made<()> {
        for (label, scope) in self.elaborator.labels(&branch.actions[position], scope)? {
            let to = if position + 1 < branch.actions.len() {
                let between = self.builder.state();
                self.pending.push((between, branch, position + 1, scope));
                between
            } else {
                self.state(branch.next, &scope)?
            };
            let action = self.builder.action(visible(&label));
            self.builder.add(from, action, to);
        }
        Ok(())
    }

    fn instance(&mut self, at: usize) -> Made<State> {
        match self.locals[at] {
            Instance::Known(state) => Ok(state),
            Instance::Begun(Equation { name, .. }) => {
                let message = format!("`{}` leads back to itself with no action", name.text);
                Err(self.elaborator.syntax.error(name.place, message))
            }
            Instance::Waiting(equation, ref mut scope) => {
                let scope = std::mem::take(scope);
                self.locals[at] = Instance::Begun(equation);
                let state = self.state(equation.local, &scope)?;
                self.locals[at] = Instance::Known(state);
                Ok(state)
            }
        }
    }

    fn state(&mut self, local: usize, scope: &Scope) -> Made<State> {
        self.elaborator.budget.spend(8)?;
        deep(|| match &self.elaborator.syntax.locals[local] {
            Local::Stop => Ok(self.stop),
            Local::End => Ok(self.end),
            Local::Error => Ok(ERROR),
            Local::Named(name, indices) => self.named(name, indices, scope),
            Local::Sequence(call, next) => self.sequence(call, *next, scope),
            Local::If(condition, yes, no) => {
                let chosen = if self.elaborator.holds(*condition, scope)? { yes } else { no };
                self.state(*chosen, scope)
            }
            Local::Choice(branches) => {
                let state = self.builder.state();
                for branch in branches.iter().rev() {
                    if branch.guard.map_or(Ok(true), |it| self.elaborator.holds(it, scope))? {
                        self.pending.push((state, branch, 0, scope.clone()));
                    }
                }
                Ok(state)
            }
        })
    }

    fn named(&mut self, name: &Name, indices: &[usize], scope: &Scope) -> Made<State> {
        let values =
            indices.iter().map(|&it| self.elaborator.value(it, scope)).collect::<Made<Vec<_>>>()?;
        if let Some(at) = self.locals.get_index_of(&(name.text.clone(), spelt(&values))) {
            return self.instance(at);
        }
        self.elaborator.budget.spend(self.equations.len() as u64 / 4)?;
        let mut namesakes = self.equations.iter().filter(|it| it.name.text == name.text).peekable();
        let (syntax, first) = (self.elaborator.syntax, namesakes.peek().copied());
        let fault =
            |what: String| syntax.error(name.place, format!("the process `{}` {what}", name.text));
        match first {
            // The indices are out of range.
            _ if namesakes.any(|it| it.indices.is_empty() == indices.is_empty()) => Ok(ERROR),
            Some(_) if indices.is_empty() => Err(fault("needs an index".into())),
            Some(_) => Err(fault("takes no index".into())),
            None if syntax.processes.contains_key(&name.text) => Err(fault(
                "is not defined in this process".into(),
            )
            .with_help("a local process follows a comma, and only the last has a full stop")),
            None => Err(fault("is not defined".into())),
        }
    }

    /// A copy of the process that is called, whose end is what follows.
    fn sequence(&mut self, call: &'a Call, next: usize, scope: &Scope) -> Made<State> {
        let first = System { components: self.elaborator.call(call, scope)? }
            .composed(self.elaborator.budget)?;
        if first.is_end(first.initial()) {
            return self.state(next, scope);
        }
        self.elaborator.budget.spend(8 * (first.size() + first.transition_count()) as u64)?;
        let copies = Vec::from_iter(first.states().map(|_| self.builder.state()));
        let copy = |state: State| copies.get(state as usize).copied().unwrap_or(ERROR);
        first.alphabet().iter().for_each(|label| _ = self.builder.action(Some(label)));
        for (from, label, to) in first.transitions() {
            let action = self.builder.action(label.map(|it| &**it));
            self.builder.add(copy(from), action, copy(to));
        }
        self.sequels.extend(
            first.states().filter(|&it| first.is_end(it)).map(|it| (copy(it), next, scope.clone())),
        );
        Ok(copy(first.initial()))
    }
}
