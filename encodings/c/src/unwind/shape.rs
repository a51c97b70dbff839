//! What can be seen of a program without running it: its loops, its recursion, and what they change.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use cavil_sat::{Budget, Stop};
use indexmap::IndexSet;

use crate::program::{Function, Instruction, Operand};
use crate::{Program, Scalar};

/// From the start of each loop to its last instruction. Of any two that overlap, one holds the other.
pub(super) type Loops = BTreeMap<usize, usize>;

/// What some instructions, and all that they call, may do.
#[derive(Default)]
pub(super) struct Effects {
    /// The globals, and the locals of the instructions' own function.
    pub changed: IndexSet<Operand>,
    pub read: IndexSet<Operand>,
    /// Those of `changed` that may lose their value.
    pub unset: IndexSet<Operand>,
    /// Their own function's objects that are declared anew, or go out of scope.
    pub cleared: IndexSet<Operand>,
    pub constants: IndexSet<i128>,
    pub called: BTreeSet<u32>,
    pub stores_numbers: bool,
    pub stores_anything: bool,
}

pub(super) fn loops(function: &Function) -> Loops {
    let mut loops = Loops::new();
    for (at, instruction) in function.code.iter().enumerate() {
        let targets = match *instruction {
            Instruction::Jump(target) => [target; 2],
            Instruction::Branch { yes, no, .. } => [yes, no],
            _ => continue,
        };
        loops.extend(targets.into_iter().filter(|&target| target <= at).map(|head| (head, at)));
    }
    let mut later: Vec<(usize, usize)> = Vec::new();
    for (&head, end) in loops.iter_mut().rev() {
        while let Some((_, inner)) = later.pop_if(|it| it.0 <= *end) {
            *end = inner.max(*end);
        }
        later.push((head, *end));
    }
    loops
}

impl Effects {
    pub fn of(
        program: &Program,
        function: u32,
        range: RangeInclusive<usize>,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let (mut effects, mut due) =
            (Self::default(), vec![(&program.functions[function as usize].code[range], true)]);
        while let Some((code, is_own)) = due.pop() {
            budget.spend(4 * code.len() as u64)?;
            for instruction in code {
                effects.note(instruction, is_own);
                if let Instruction::Call { function, .. } = *instruction
                    && effects.called.insert(function)
                {
                    due.push((&program.functions[function as usize].code, false));
                }
            }
        }
        Ok(effects)
    }

    fn note(&mut self, instruction: &Instruction, is_own: bool) {
        let is_seen = |it: &Operand| {
            matches!(it, Operand::Global(_)) || is_own && matches!(it, Operand::Local(_))
        };
        match *instruction {
            Instruction::Move { to, from } if is_seen(&to) => {
                self.changed.insert(to);
                self.unset.extend((from == Operand::Unset).then_some(to));
            }
            Instruction::Allocate { to, .. } if is_own => _ = self.changed.insert(to),
            Instruction::Clear { object, .. } if is_own => _ = self.cleared.insert(object),
            Instruction::Store { ty: Scalar::Pointer(_), .. }
            | Instruction::Store { value: Operand::Unset, .. }
            | Instruction::Copy { .. } => {
                self.stores_anything = true;
            }
            Instruction::Store { .. } => self.stores_numbers = true,
            _ => {}
        }
        let operands = match *instruction {
            Instruction::Binary { left, right, .. } => [left, right],
            Instruction::Move { from: it, .. }
            | Instruction::Convert { value: it, .. }
            | Instruction::Return(it) => [it; 2],
            _ => return,
        };
        self.read.extend(operands.into_iter().filter(is_seen));
        self.constants.extend(
            operands
                .into_iter()
                .filter_map(|it| if let Operand::Constant(it) = it { Some(it) } else { None }),
        );
    }
}
