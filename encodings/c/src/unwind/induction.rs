//! Loops and recursion of any length, as circuits that allow every run and some more.
//!
//! Think of the first point at which a run ends badly or breaks a guessed fact. Up to there, all went
//! well. So the passes of a loop before the last, and the calls that have returned, may be assumed to.

use std::rc::Rc;

use cavil_sat::{Lit, Stop};

use super::control::{Frame, Returned};
use super::facts::{Fact, guesses};
use super::guards::Guard;
use super::memory::{TAG_BITS, Write};
use super::shape::Effects;
use super::values::{self, Tagged, Value, plain, select};
use super::{Claim, Scalar, State, Walk};
use crate::program::Operand;

/// Where facts are guessed: in a function, at a loop or at either end.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Site {
    Loop(u32, usize),
    Entry(u32),
    Exit(u32),
}

/// Guessed facts, with the first values that they compare with.
struct Invariant {
    site: Site,
    facts: Vec<Fact>,
    first: Vec<Value>,
}

impl Walk<'_> {
    /// Follows a loop from `state` on: its next `k` passes, and any one pass after `k` good ones.
    pub(super) fn induct(
        &mut self,
        frame: &mut Frame,
        head: usize,
        state: State,
        k: u32,
    ) -> Result<(), Stop> {
        let effects = self.effects(frame.number, Some(head))?;
        let variables = Vec::from_iter(effects.changed.union(&effects.read).copied());
        let type_of = |it: &Operand| match *it {
            Operand::Local(at) => frame.function.locals[at as usize],
            Operand::Global(at) => self.program.globals[at as usize],
            _ => unreachable!("effects are on variables"),
        };
        let types = Vec::from_iter(variables.iter().map(type_of));
        let values_of =
            |state: &State| Vec::from_iter(variables.iter().map(|&it| state.variable(it).clone()));
        let facts = guesses(&types, effects.changed.len(), &effects.constants);
        let invariant =
            Invariant { site: Site::Loop(frame.number, head), facts, first: values_of(&state) };
        let passes = |own: &mut Self, frame: &mut Frame, mut state: Option<State>, count: u32| {
            for _ in 0..count {
                let Some(start) = state else { break };
                frame.pending.insert(head, start);
                state = own.pass(frame, head, None)?;
                state.iter().for_each(|it| own.claim(&invariant, it.guard, &values_of(it)));
            }
            Ok::<_, Stop>(state)
        };
        self.claim(&invariant, state.guard, &invariant.first);
        let [early, late] =
            self.fork(state.guard).map(|guard| guard.map(|guard| State { guard, ..state.clone() }));
        passes(self, frame, early, k)?;
        let Some(mut late) = late else { return Ok(()) };
        for &object in &effects.cleared {
            let object = self.operand(&late, object);
            self.forget(late.guard, &object);
        }
        self.disturb(&mut late, &effects);
        for (&variable, &ty) in
            effects.changed.iter().zip(&types).filter(|it| matches!(it.0, Operand::Local(_)))
        {
            *late.variable_mut(variable) =
                self.arbitrary(ty, late.variable(variable), effects.unset.contains(&variable));
        }
        let elsewhere = frame.set_aside();
        let late = self.assuming(|own| {
            own.claim(&invariant, late.guard, &values_of(&late));
            passes(own, frame, Some(late), k)
        })?;
        frame.restore(elsewhere);
        passes(self, frame, late, 1).map(drop)
    }

    /// A call of a recursive function gives any result that keeps the facts. The outermost one also
    /// follows the body once, for any arguments that keep theirs.
    pub(super) fn summarise(
        &mut self,
        number: u32,
        arguments: Vec<Value>,
        mut state: State,
    ) -> Result<Returned, Stop> {
        let (effects, function) =
            (self.effects(number, None)?, &self.program.functions[number as usize]);
        let types = &function.locals[..arguments.len()];
        let outer = self.summarised.iter().find(|it| it.0 == number).map(|it| it.1.clone());
        let (is_outermost, first) = (outer.is_none(), outer.unwrap_or(arguments.clone()));
        let before = Invariant {
            site: Site::Entry(number),
            facts: guesses(types, types.len(), &effects.constants),
            first,
        };
        let facts = function
            .result
            .map(|ty| guesses(&[&[ty], types].concat(), 1, &effects.constants))
            .unwrap_or_default();
        let after = |own: &mut Self, guard: Guard, result: &Value, arguments: &[Value]| {
            let first = [&[plain(cavil_sat::Bits::constant(0))], arguments].concat();
            let invariant = Invariant { site: Site::Exit(number), facts: facts.clone(), first };
            own.claim(&invariant, guard, &[std::slice::from_ref(result), arguments].concat());
        };
        self.claim(&before, state.guard, &arguments);
        self.disturb(&mut state, &effects);
        if is_outermost && !self.is_assuming {
            let [Some(within), Some(past)] = self.fork(state.guard) else { return Ok(None) };
            let any = Vec::from_iter(
                types.iter().zip(&arguments).map(|(&ty, old)| self.arbitrary(ty, old, false)),
            );
            self.assuming(|own| own.claim(&before, within, &any));
            self.summarised.push((number, arguments.clone()));
            let returned =
                self.enter(number, any.clone(), State { guard: within, ..state.clone() })?;
            self.summarised.pop();
            returned.iter().for_each(|(state, result)| after(self, state.guard, result, &any));
            state.guard = past;
        }
        let result = function
            .result
            .map_or_else(values::unset, |ty| self.arbitrary(ty, &values::unset(), true));
        self.assuming(|own| after(own, state.guard, &result, &arguments));
        Ok(Some((state, result)))
    }

    /// The effects of a loop, or of a whole function.
    pub(super) fn effects(
        &mut self,
        function: u32,
        head: Option<usize>,
    ) -> Result<Rc<Effects>, Stop> {
        if let Some(known) = self.effects.get(&(function, head)) {
            return Ok(known.clone());
        }
        let whole = 0..=self.program.functions[function as usize].code.len() - 1;
        let range = head.map_or(whole, |head| head..=self.loops[function as usize][&head]);
        let effects = Rc::new(Effects::of(self.program, function, range, self.budget)?);
        self.effects.insert((function, head), effects.clone());
        Ok(effects)
    }

    fn fork(&mut self, guard: Guard) -> [Option<Guard>; 2] {
        let choice = self.circuit.input();
        [choice, !choice].map(|it| self.guards.and(self.circuit, guard, it))
    }

    fn assuming<T>(&mut self, follow: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.is_assuming, true);
        let followed = follow(self);
        self.is_assuming = before;
        followed
    }

    /// Each fact is to be shown here, or else is assumed for as long as it is believed.
    fn claim(&mut self, invariant: &Invariant, guard: Guard, now: &[Value]) {
        for (at, fact) in invariant.facts.iter().enumerate() {
            let (circuit, guard) = (&mut *self.circuit, self.guards.lit(guard));
            let holds = fact.holds(circuit, now, &invariant.first);
            let claim = self
                .unwound
                .claims
                .entry((invariant.site, at))
                .or_insert_with(|| Claim { is_believed: circuit.input(), is_broken: Lit::FALSE });
            if self.is_assuming {
                let is_excluded = circuit.and_all([guard, claim.is_believed, !holds]);
                self.unwound.is_sound = circuit.and(self.unwound.is_sound, !is_excluded);
            } else {
                let is_broken = circuit.and_all([guard, self.unwound.is_sound, !holds]);
                claim.is_broken = circuit.or(claim.is_broken, is_broken);
            }
        }
    }

    /// Forgets what is known of the globals and the memory that these effects may change.
    fn disturb(&mut self, state: &mut State, effects: &Effects) {
        for &variable in &effects.changed {
            if let Operand::Global(at) = variable {
                let (ty, old) = (self.program.globals[at as usize], state.variable(variable));
                *state.variable_mut(variable) =
                    self.arbitrary(ty, old, effects.unset.contains(&variable));
            }
        }
        if effects.stores_anything || effects.stores_numbers {
            self.memory.write_all(
                state.guard,
                if effects.stores_anything { &Write::Anything } else { &Write::SomeNumbers },
            );
        }
    }

    /// Any value that a variable may have after assignments.
    fn arbitrary(&mut self, ty: Scalar, old: &Value, may_be_unset: bool) -> Value {
        let number = values::fresh(self.circuit, ty);
        if let Scalar::Pointer(_) = ty {
            return Rc::new(Tagged { number, tag: self.circuit.fresh_unsigned(TAG_BITS) });
        }
        let other = Rc::new(Tagged {
            number: number.clone(),
            tag: if may_be_unset { values::unset().tag.clone() } else { old.tag.clone() },
        });
        let is_set = self.circuit.input();
        select(self.circuit, is_set, &plain(number), &other)
    }
}
