//! What a block declares has no value once a run has left it, even for a pointer that is left over.

use super::code::Label;
use super::{Lowered, Lowering, Place, Scope};
use crate::Span;
use crate::program::{Instruction, Operand};

impl Lowering<'_> {
    pub(super) fn scoped(
        &mut self,
        span: Span,
        lower: impl FnOnce(&mut Self) -> Lowered<()>,
    ) -> Lowered<()> {
        self.scopes.push(Scope { span, ..Scope::default() });
        lower(self)?;
        self.unset_beyond(self.scopes.len() - 1)?;
        self.scopes.pop();
        Ok(())
    }

    /// Jumps to where only so many scopes are open.
    pub(super) fn jump_out(&mut self, (target, open): (Label, usize)) -> Lowered<()> {
        self.unset_beyond(open)?;
        self.code.emit(Instruction::Jump(target));
        Ok(())
    }

    /// How many of the open scopes hold this label.
    pub(super) fn scopes_around(&self, label: &str) -> usize {
        let at = self.code.survey.labels.get(label);
        let innermost =
            self.scopes.iter().rposition(|it| at.is_some_and(|at| it.span.contains(at)));
        innermost.map_or(self.scopes.len(), |it| it + 1)
    }

    fn unset_beyond(&mut self, open: usize) -> Lowered<()> {
        for scope in &self.scopes[open..] {
            self.budget.spend(1 + 4 * scope.places.len() as u64)?;
            scope.places.iter().for_each(|place| self.code.emit(place.unsetting()));
        }
        Ok(())
    }
}

impl Place {
    /// The instruction that takes its value away.
    pub(super) fn unsetting(&self) -> Instruction {
        match self.is_address {
            true => Instruction::Clear { object: self.operand, is_zero: false },
            false => Instruction::Move { to: self.operand, from: Operand::Unset },
        }
    }
}
