//! What each instruction that does not jump does to the paths that reach it.

use std::rc::Rc;

use cavil_sat::{Bits, Lit, Stop};

use super::values::{self, Computed, Tagged, Value, has_tag, plain, tagged};
use super::{Ending, Program, State, Walk};
use crate::program::{Instruction, Operand, UNSET};

impl Walk<'_> {
    /// An operand's value, even if it has none.
    pub(super) fn operand(&self, state: &State, operand: Operand) -> Value {
        match operand {
            Operand::Constant(number) => plain(Bits::constant(number)),
            Operand::Object(at) => tagged(Bits::constant(0), self.program.first_object_tag() + at),
            Operand::Function(at) => tagged(Bits::constant(0), Program::function_tag(at)),
            Operand::Unset => values::unset(),
            variable => state.variable(variable).clone(),
        }
    }

    pub(super) fn get(&mut self, state: &State, operand: Operand) -> Value {
        let value = self.operand(state, operand);
        if operand != Operand::Unset {
            let is_unset = has_tag(self.circuit, &value, UNSET);
            self.end_if(state.guard, is_unset, Ending::UNSET_READ);
        }
        value
    }

    fn computed(&mut self, state: &State, (number, endings): Computed) -> Value {
        endings
            .into_iter()
            .for_each(|(condition, ending)| self.end_if(state.guard, condition, ending));
        plain(number)
    }

    pub(super) fn execute(
        &mut self,
        state: &mut State,
        instruction: &Instruction,
        at: usize,
    ) -> Result<(), Stop> {
        let (to, value) = match *instruction {
            Instruction::Binary { to, operator, ty, left, right } => {
                let (left, right) = (self.get(state, left), self.get(state, right));
                let computed = values::binary(self.circuit, operator, ty, &left, &right);
                (to, self.computed(state, computed))
            }
            Instruction::Convert { to, value, from, into } => {
                let value = self.get(state, value);
                let computed = values::convert(self.circuit, &value.number, from, into);
                (to, self.computed(state, computed))
            }
            Instruction::Offset { to, pointer, index, scale, is_checked } => {
                let [pointer, index, scale] = [pointer, index, scale].map(|it| self.get(state, it));
                let distance = self.circuit.mul(&index.number, &scale.number);
                let moved = Rc::new(Tagged {
                    number: self.circuit.add(&pointer.number, &distance),
                    tag: pointer.tag.clone(),
                });
                (to, if is_checked { self.admitted(state.guard, &moved) } else { moved })
            }
            Instruction::Load { to, ty, address } => {
                let address = self.get(state, address);
                (to, self.load(state.guard, ty, &address)?)
            }
            Instruction::Input { to, ty, .. } => (to, plain(self.input(state.guard, ty, at))),
            _ => return self.act(state, instruction),
        };
        state.temporaries[to as usize] = value;
        Ok(())
    }

    /// An instruction that gives no value.
    fn act(&mut self, state: &mut State, instruction: &Instruction) -> Result<(), Stop> {
        let guard = state.guard;
        match *instruction {
            Instruction::Statement(live) => {
                state.temporaries[live as usize..].fill(values::unset())
            }
            Instruction::Move { to, from } => *state.variable_mut(to) = self.get(state, from),
            Instruction::Store { ty, address, value } => {
                let (address, value) = (self.get(state, address), self.get(state, value));
                self.store(guard, ty, &address, &value)?;
            }
            Instruction::Copy { to, from, size } => {
                let (to, from) = (self.get(state, to), self.get(state, from));
                let bytes = self.read(guard, &from, size as usize)?;
                self.write(guard, &to, &bytes)?;
            }
            Instruction::Clear { object, is_zero } => {
                let object = self.get(state, object);
                self.clear(guard, &object, is_zero);
            }
            Instruction::Allocate { to, size } => {
                let size = self.get(state, size).number.clone();
                *state.variable_mut(to) = self.memory.allocate(size, UNSET);
            }
            Instruction::Require(condition, what) => {
                let condition = self.get(state, condition);
                let fails = self.circuit.is_zero(&condition.number);
                self.end_if(guard, fails, Ending::Undefined(what));
            }
            Instruction::Goal(goal) if !self.is_assuming => {
                let is_here = self.circuit.and(self.guards.lit(guard), self.unwound.is_sound);
                let is_reached = self.unwound.goals.entry(goal).or_insert(Lit::FALSE);
                *is_reached = self.circuit.or(*is_reached, is_here);
            }
            Instruction::Seal => {
                let tags = (self.program.first_object_tag()..).zip(&self.program.objects);
                tags.filter(|it| it.1.1).for_each(|(tag, _)| self.memory.seal(tag));
            }
            _ => {}
        }
        Ok(())
    }
}
