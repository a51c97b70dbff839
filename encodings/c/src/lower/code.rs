//! The instructions of one function, as they are written.

use rustc_hash::FxHashMap;

use super::order::Orders;
use super::survey::Survey;
use super::types::Type;
use super::{Lowered, Lowering, Refusal};
use crate::interpret::arithmetic;
use crate::program::{Function, Instruction, Operand, Operator};
use crate::{Ending, Scalar, Span};

/// A place in the code that may not be written yet.
pub(super) type Label = usize;

#[derive(Default)]
pub(super) struct Code {
    pub function: Function,
    /// Of what is being lowered.
    pub span: Span,
    positions: Vec<Option<usize>>,
    /// How many temporaries are in use, and how many of them the statement's surroundings need.
    temporaries: u32,
    pub live: u32,
    /// Each label of the source, with where it is first named.
    pub named: FxHashMap<String, (Label, Span)>,
    /// Each with how many scopes are open there.
    pub breaks: Vec<(Label, usize)>,
    pub continues: Vec<(Label, usize)>,
    /// For each `switch` around, the labels of the cases still to come, the next one last.
    pub cases: Vec<Vec<Label>>,
    /// The type that it returns, unless it is the code before the entry.
    pub result: Option<Type>,
    pub survey: Survey,
    pub orders: Orders,
    /// How much code there is up to the last instruction that changes more than a temporary.
    effects_end: usize,
}

impl Code {
    pub fn emit(&mut self, instruction: Instruction) {
        if let Instruction::Move { to: Operand::Local(_) | Operand::Global(_), .. }
        | Instruction::Store { .. }
        | Instruction::Copy { .. }
        | Instruction::Call { .. }
        | Instruction::Input { .. } = instruction
        {
            self.effects_end = self.length() + 1;
        }
        self.function.code.push(instruction);
        self.function.spans.push(self.span.clone());
    }

    pub fn has_effects_since(&self, length: usize) -> bool {
        self.effects_end > length
    }

    pub fn length(&self) -> usize {
        self.function.code.len()
    }

    /// Forgets what was written after there was so much.
    pub fn truncate(&mut self, length: usize) {
        self.function.code.truncate(length);
        self.function.spans.truncate(length);
        self.effects_end = self.effects_end.min(length);
        while self.orders.groups.pop_if(|group| group.end > length).is_some() {}
        self.positions.iter_mut().flatten().for_each(|position| *position = length.min(*position));
    }

    pub fn label(&mut self) -> Label {
        self.positions.push(None);
        self.positions.len() - 1
    }

    pub fn place(&mut self, label: Label) {
        self.positions[label] = Some(self.length());
    }

    pub fn is_placed(&self, label: Label) -> bool {
        self.positions[label].is_some()
    }

    pub fn temporary(&mut self) -> u32 {
        self.temporaries += 1;
        self.function.temporaries = self.function.temporaries.max(self.temporaries as usize);
        self.temporaries - 1
    }

    /// Writes an instruction whose result is a new temporary.
    pub fn computed(&mut self, instruction: impl FnOnce(u32) -> Instruction) -> Operand {
        let to = self.temporary();
        self.emit(instruction(to));
        Operand::Temporary(to)
    }

    /// The value that `operand` has now, whatever is assigned later.
    pub fn kept(&mut self, operand: Operand) -> Operand {
        match operand {
            Operand::Local(_) | Operand::Global(_) => {
                self.computed(|to| Instruction::Move { to: Operand::Temporary(to), from: operand })
            }
            _ => operand,
        }
    }

    pub fn local(&mut self, ty: Scalar) -> Operand {
        self.function.locals.push(ty);
        Operand::Local(self.function.locals.len() as u32 - 1)
    }

    pub fn start_statement(&mut self, span: Span) {
        (self.span, self.temporaries) = (span, self.live);
        self.emit(Instruction::Statement(self.live));
    }

    /// Keeps the temporaries in use through the statements to come. Gives what `live` was.
    pub fn keep_temporaries(&mut self) -> u32 {
        std::mem::replace(&mut self.live, self.temporaries)
    }

    pub fn branch(&mut self, condition: Operand, yes: Label, no: Label) {
        self.emit(match condition {
            Operand::Constant(number) => Instruction::Jump(if number == 0 { no } else { yes }),
            _ => Instruction::Branch { condition, yes, no },
        });
    }

    pub fn binary(
        &mut self,
        operator: Operator,
        ty: Scalar,
        left: Operand,
        right: Operand,
    ) -> Operand {
        if let (Operand::Constant(a), Operand::Constant(b)) = (left, right)
            && let Ok(folded) = arithmetic::binary(operator, ty, a, b)
        {
            return Operand::Constant(folded);
        }
        self.computed(|to| Instruction::Binary { to, operator, ty, left, right })
    }

    pub fn convert(&mut self, value: Operand, from: Scalar, into: Scalar) -> Operand {
        match value {
            _ if from == into => value,
            Operand::Constant(number)
                if let Ok(folded) = arithmetic::convert(number, from, into) =>
            {
                Operand::Constant(folded)
            }
            _ => self.computed(|to| Instruction::Convert { to, value, from, into }),
        }
    }

    /// An address within the same object.
    pub fn offset(&mut self, pointer: Operand, bytes: u64) -> Operand {
        let (index, scale) = (Operand::Constant(bytes.into()), Operand::Constant(1));
        if bytes == 0 {
            pointer
        } else {
            self.computed(|to| Instruction::Offset { to, pointer, index, scale, is_checked: false })
        }
    }

    pub fn finish(mut self) -> (Function, Orders) {
        self.emit(Instruction::Return(Operand::Unset));
        let last = self.length() - 1;
        let resolve = |label: &mut usize| *label = self.positions[*label].unwrap_or(last);
        for instruction in &mut self.function.code {
            match instruction {
                Instruction::Jump(target) => resolve(target),
                Instruction::Branch { yes, no, .. } => [yes, no].into_iter().for_each(resolve),
                _ => {}
            }
        }
        (self.function, self.orders)
    }
}

impl Lowering<'_> {
    /// Lowers one step of a statement. If it is not supported, a run that gets there ends.
    pub(super) fn or_give_up(
        &mut self,
        span: Span,
        lower: impl FnOnce(&mut Self) -> Lowered<()>,
    ) -> Lowered<()> {
        self.budget.spend(40)?;
        self.code.start_statement(span);
        let (length, scopes, live) = (self.code.length(), self.scopes.len(), self.code.live);
        let Err(refusal) = lower(self) else { return Ok(()) };
        let Refusal::Unsupported(what) = refusal else { return Err(refusal) };
        self.scopes.truncate(scopes);
        self.code.truncate(length);
        self.code.live = live;
        self.code.emit(Instruction::End(Ending::Unsupported(what)));
        Ok(())
    }

    /// What `lower` gives, with none of its code.
    pub(super) fn unevaluated<T>(
        &mut self,
        lower: impl FnOnce(&mut Self) -> Lowered<T>,
    ) -> Lowered<T> {
        let length = self.code.length();
        let lowered = lower(self);
        self.code.truncate(length);
        lowered
    }

    /// A new object that lasts for the call.
    pub(super) fn frame_object(&mut self, size: u64) -> Operand {
        let pointer = self.code.local(self.address_type());
        self.code.function.objects.push((self.code.function.locals.len() as u32 - 1, size));
        pointer
    }

    /// Lowers into the code that runs before the entry.
    pub(super) fn at_start<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let is_there = self.code.result.is_none();
        let swap = |it: &mut Self| {
            if !is_there {
                std::mem::swap(&mut it.code, &mut it.start);
            }
        };
        swap(self);
        let lowered = lower(self);
        swap(self);
        lowered
    }
}
