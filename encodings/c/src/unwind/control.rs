//! The order in which paths are followed: forward through a function, joining those that meet, and
//! through each loop one pass at a time.

use std::collections::BTreeMap;

use cavil_sat::{Bits, Lit, Stop, deep};

use super::guards::Guard;
use super::values::{self, Value, select};
use super::{Depth, Ending, State, Walk};
use crate::program::{Function, Instruction, Operand, UNSET};

/// A pass or a call that no input decides counts this many times less against the bound.
const CHEAPER: u64 = 64;
/// A larger circuit is not made. A solver could do little with it.
const MOST_GATES: usize = 4_000_000;

/// The paths that have returned from a call, and their result.
pub(super) type Returned = Option<(State, Value)>;

/// One call.
pub(super) struct Frame<'a> {
    pub number: u32,
    pub function: &'a Function,
    /// The paths that wait at each instruction.
    pub pending: BTreeMap<usize, State>,
    /// Those that have jumped back to the start of a loop.
    again: BTreeMap<usize, State>,
    returned: Returned,
    /// The last instruction that a path has jumped to in this pass, and that one plainly has not.
    farthest: [usize; 2],
}

/// The paths of a frame that are not being followed.
pub(super) struct Elsewhere(BTreeMap<usize, State>, BTreeMap<usize, State>, Returned);

/// A call under way: its function, its guard, and how much of the bound its recursion has used.
pub(super) type Activation = (u32, Guard, u64);

impl Frame<'_> {
    pub fn set_aside(&mut self) -> Elsewhere {
        Elsewhere(
            std::mem::take(&mut self.pending),
            std::mem::take(&mut self.again),
            self.returned.take(),
        )
    }

    /// Drops the paths that have arisen since.
    pub fn restore(&mut self, Elsewhere(pending, again, returned): Elsewhere) {
        (self.pending, self.again, self.returned) = (pending, again, returned);
    }
}

impl<'a> Walk<'a> {
    /// `state` has only a guard and the globals, and so has the one that is returned.
    fn call(&mut self, number: u32, arguments: Vec<Value>, state: State) -> Result<Returned, Stop> {
        let outer = self.calls.iter().rfind(|it| it.0 == number);
        let used = outer
            .map_or(0, |&(_, guard, used)| used + if guard == state.guard { 1 } else { CHEAPER });
        let depth = self.depth;
        match depth {
            Depth::Inductive(_) if self.effects(number, None)?.called.contains(&number) => {
                self.summarise(number, arguments, state)
            }
            _ if self.is_too_deep(state.guard, used) => Ok(None),
            _ => {
                self.calls.push((number, state.guard, used));
                let returned = self.enter(number, arguments, state);
                self.calls.pop();
                returned
            }
        }
    }

    pub(super) fn enter(
        &mut self,
        number: u32,
        mut locals: Vec<Value>,
        state: State,
    ) -> Result<Returned, Stop> {
        let (function, first_tag, unset) =
            (&self.program.functions[number as usize], self.memory.next_tag(), values::unset());
        locals.resize(function.locals.len(), unset.clone());
        for &(local, size) in &function.objects {
            locals[local as usize] = self.memory.allocate(Bits::constant(size.into()), UNSET);
        }
        let pending =
            [(0, State { locals, temporaries: vec![unset; function.temporaries], ..state })].into();
        let mut frame = Frame {
            number,
            function,
            pending,
            again: BTreeMap::new(),
            returned: None,
            farthest: [0; 2],
        };
        deep(|| self.advance(&mut frame, None, function.code.len()))?;
        self.memory.free_from(first_tag);
        Ok(frame.returned)
    }

    /// Ends the paths as unfinished if they have used up the bound.
    fn is_too_deep(&mut self, guard: Guard, used: u64) -> bool {
        self.unwound.is_cut |= self.circuit.node_count() > MOST_GATES;
        let is_too_deep = self.unwound.is_cut
            || matches!(self.depth, Depth::Bounded(bound) if used > bound * CHEAPER);
        if is_too_deep {
            self.end(guard, Ending::Unfinished);
        }
        is_too_deep
    }

    /// Follows all paths up to `end`, within the loop that starts at `head`, if any.
    fn advance(&mut self, frame: &mut Frame, head: Option<usize>, end: usize) -> Result<(), Stop> {
        let (loops, mut from) =
            (&self.loops[frame.number as usize], head.map_or(0, |head| head + 1));
        while let Some(&at) = frame.pending.keys().next().filter(|&&at| at <= end) {
            match loops.range(from..).next().filter(|it| *it.0 <= at) {
                Some((&inner, &last)) => {
                    if at <= last {
                        deep(|| self.repeat(frame, inner))?;
                    }
                    from = last + 1;
                }
                None => frame
                    .pending
                    .remove(&at)
                    .into_iter()
                    .try_for_each(|state| self.follow(frame, at, state))?,
            }
        }
        Ok(())
    }

    fn repeat(&mut self, frame: &mut Frame, head: usize) -> Result<(), Stop> {
        let (end, mut used) = (self.loops[frame.number as usize][&head], 0);
        for count in 0.. {
            let (guard, outer) =
                (frame.pending.get(&head).map(|it| it.guard), std::mem::take(&mut frame.farthest));
            let again = self.pass(frame, head, Some(count))?;
            let [taken, declined] = frame.farthest;
            frame.farthest = [taken.max(outer[0]), declined.max(outer[1])];
            let Some(state) = again else { break };
            used += if guard == Some(state.guard) || taken <= end && declined > end {
                1
            } else {
                CHEAPER
            };
            let depth = self.depth;
            match depth {
                _ if self.is_too_deep(state.guard, used) => break,
                Depth::Inductive(k) => return self.induct(frame, head, state, k),
                Depth::Bounded(_) => frame.pending.insert(head, state),
            };
        }
        Ok(())
    }

    /// One pass of a loop, and the paths that go on to another.
    pub(super) fn pass(
        &mut self,
        frame: &mut Frame,
        head: usize,
        count: Option<u64>,
    ) -> Result<Option<State>, Stop> {
        let end = self.loops[frame.number as usize][&head];
        self.within(head, count, |own| own.advance(frame, Some(head), end))?;
        Ok(frame.again.remove(&head))
    }

    /// Follows one path until it jumps, or another may meet it.
    fn follow(&mut self, frame: &mut Frame, mut at: usize, mut state: State) -> Result<(), Stop> {
        loop {
            self.pay(8)?;
            match frame.function.code[at] {
                Instruction::Jump(target) => return self.go(frame, at, target, state),
                Instruction::Branch { condition, yes, no } => {
                    return self.branch(frame, at, [yes, no], condition, state);
                }
                Instruction::Return(result) => {
                    let result = match result {
                        Operand::Temporary(_) => self.operand(&state, result),
                        _ => self.get(&state, result),
                    };
                    let own = State { locals: Vec::new(), temporaries: vec![result], ..state };
                    let earlier = frame
                        .returned
                        .take()
                        .map(|(state, result)| State { temporaries: vec![result], ..state });
                    let mut joined = self.joined(own, earlier)?;
                    frame.returned = joined.temporaries.pop().map(|result| (joined, result));
                    frame.farthest[0] = usize::MAX;
                    return Ok(());
                }
                Instruction::Call { to, function, ref arguments } => {
                    let arguments =
                        Vec::from_iter(arguments.iter().map(|&it| self.get(&state, it)));
                    let shared = State::new(state.guard, std::mem::take(&mut state.globals));
                    let Some((shared, result)) = self
                        .within(at, Some(u64::MAX), |own| own.call(function, arguments, shared))?
                    else {
                        return Ok(());
                    };
                    (state.guard, state.globals, state.temporaries[to as usize]) =
                        (shared.guard, shared.globals, result);
                }
                Instruction::End(ref ending) => {
                    self.end(state.guard, ending.clone());
                    return Ok(());
                }
                ref other => self.execute(&mut state, other, at)?,
            }
            at += 1;
            if frame.pending.contains_key(&at)
                || self.loops[frame.number as usize].contains_key(&at)
            {
                return self.go(frame, at - 1, at, state);
            }
        }
    }

    fn branch(
        &mut self,
        frame: &mut Frame,
        at: usize,
        targets: [usize; 2],
        condition: Operand,
        state: State,
    ) -> Result<(), Stop> {
        let condition = self.get(&state, condition);
        let is_zero: Lit = self.circuit.is_zero(&condition.number);
        for (target, own) in targets.into_iter().zip([!is_zero, is_zero]) {
            match self.guards.and(self.circuit, state.guard, own) {
                Some(guard) => self.go(frame, at, target, State { guard, ..state.clone() })?,
                None => frame.farthest[1] = frame.farthest[1].max(target),
            }
        }
        Ok(())
    }

    fn go(
        &mut self,
        frame: &mut Frame,
        from: usize,
        target: usize,
        state: State,
    ) -> Result<(), Stop> {
        let waiting = if target <= from { &mut frame.again } else { &mut frame.pending };
        let joined = self.joined(state, waiting.remove(&target))?;
        waiting.insert(target, joined);
        frame.farthest[0] = frame.farthest[0].max(target);
        Ok(())
    }

    fn joined(&mut self, mut state: State, other: Option<State>) -> Result<State, Stop> {
        self.pay((state.globals.len() + state.locals.len() + state.temporaries.len()) as u64)?;
        let Some(other) = other else { return Ok(state) };
        let is_own;
        (state.guard, is_own) = self.guards.or(self.circuit, state.guard, other.guard);
        let own =
            [&mut state.globals, &mut state.locals, &mut state.temporaries].into_iter().flatten();
        for (own, other) in
            own.zip([&other.globals, &other.locals, &other.temporaries].into_iter().flatten())
        {
            *own = select(self.circuit, is_own, own, other);
        }
        Ok(state)
    }
}
