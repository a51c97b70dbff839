//! Skips the passes of a loop that only counts.
//!
//! One pass is run with a slope for each value: how much greater it is in each later pass. Every
//! instruction says for how many passes its result keeps to that line, and the run to its path. If
//! the pass leaves each value one slope further and with the same slope, so do all of those.

use std::ops::RangeInclusive;

use super::{Frame, Input, LONGEST_PATH, Machine};
use crate::program::{Instruction, Operand, Operator};
use crate::{Ending, Scalar};

/// The most instructions that one run skips, since the compiled program must be able to repeat it.
const MOST_SKIPPED: u64 = 1 << 36;
const LEAST_WAIT: u64 = 4096;
const LONGEST_TRACE: u64 = 1 << 16;
/// The budget is not looked at during a trace, which so ends if its instructions cost more than this.
const MEAN_COST: u64 = 8;
/// A leap has paid if it skips this many times the steps that were waited for it.
const GOOD_GAIN: u64 = 16;
/// Beyond any difference of two integers.
const FAR: i128 = 1 << 100;

/// When to try next. Each try that does not pay doubles the wait, and looks for a longer pass.
pub(super) struct Schedule {
    due: u64,
    wait: u64,
    skipped: u64,
}

/// A value in this pass, and its slope.
#[derive(Clone, Copy)]
struct Line {
    now: i128,
    slope: i128,
}

struct Pass {
    /// One for each of the machine's values.
    slopes: Vec<i128>,
    /// How many more passes go the same way so far.
    repeats: i128,
}

impl Schedule {
    pub const FIRST: Self = Self { due: 0, wait: LEAST_WAIT, skipped: 0 };
}

impl Machine<'_> {
    pub(super) fn leap_if_due(
        &mut self,
        schedule: &mut Schedule,
        input: Input,
    ) -> Result<(), Ending> {
        // A path that is still being recorded must have no gap.
        if self.run.steps < schedule.due || self.run.path.len() < LONGEST_PATH {
            return Ok(());
        }
        let trace = self.trace(LONGEST_TRACE.min(schedule.wait / 4) as usize, input)?;
        let skipped = period(&trace).map_or(Ok(0), |length| self.leap(length, input))?;
        let has_paid = skipped / GOOD_GAIN >= schedule.wait;
        schedule.wait = if has_paid { LEAST_WAIT } else { 2 * schedule.wait };
        schedule.due = self.run.steps + schedule.wait;
        schedule.skipped += skipped;
        if schedule.skipped < MOST_SKIPPED { Ok(()) } else { Err(Ending::Unfinished) }
    }

    /// Runs at most so many instructions, and lists them.
    fn trace(&mut self, length: usize, input: Input) -> Result<Vec<*const Instruction>, Ending> {
        let (mut trace, end) = (Vec::new(), self.run.steps + MEAN_COST * length as u64);
        while trace.len() < length && self.run.steps < end {
            trace.push(self.frame.place());
            self.step(input)?;
        }
        Ok(trace)
    }

    /// Runs one pass of this length to guess the slopes and one to prove them, and skips the
    /// passes that are like those. Gives the number of instructions that it skipped.
    fn leap(&mut self, length: usize, input: Input) -> Result<u64, Ending> {
        self.run.steps += self.values.len() as u64;
        let earlier = self.values.clone();
        if self.trace(length, input)?.len() < length || self.values.len() != earlier.len() {
            return Ok(0);
        }
        let (start, places, statements) = (self.values.clone(), self.places(), self.run.statements);
        let slopes = Vec::from_iter(start.iter().zip(earlier).map(|(a, b)| a.number - b.number));
        let mut pass = Pass { slopes: slopes.clone(), repeats: MOST_SKIPPED.into() };
        for _ in 0..length {
            if !self.step_along(&mut pass, input)? {
                return Ok(0);
            }
        }
        let mut ends = self.values.iter().zip(start).zip(&slopes);
        if self.places() != places
            || pass.slopes != slopes
            || !ends.all(|((end, it), slope)| end.tag == it.tag && end.number == it.number + slope)
        {
            return Ok(0);
        }
        let repeats = pass.repeats as u64;
        self.run.statements += repeats * (self.run.statements - statements);
        self.values.iter_mut().zip(slopes).for_each(|(it, by)| it.number += by * pass.repeats);
        Ok(repeats * length as u64)
    }

    /// Runs an instruction, and says whether later passes may still be like this one.
    fn step_along(&mut self, pass: &mut Pass, input: Input) -> Result<bool, Ending> {
        let (Frame { function, next, result, .. }, objects) = (self.frame, self.objects.len());
        let instruction = &function.code[next];
        let lines = Vec::from_iter(instruction.operands().iter().map(|&it| self.line(pass, it)));
        self.step(input)?;
        if let Instruction::Call { .. } = instruction {
            pass.slopes.extend(lines.iter().map(|it| it.slope));
        }
        pass.slopes.resize(self.values.len(), 0);
        let to = match *instruction {
            Instruction::Move { to, .. } => self.position(to),
            Instruction::Return(_) => self.position(Operand::Temporary(result)),
            Instruction::Binary { to, .. }
            | Instruction::Convert { to, .. }
            | Instruction::Offset { to, .. }
            | Instruction::Load { to, .. } => self.position(Operand::Temporary(to)),
            _ => None,
        };
        let slope = pass.slope(instruction, &lines, to.map_or(0, |at| self.values[at].number));
        if let (Some(at), Some(slope)) = (to, slope) {
            pass.slopes[at] = slope;
        }
        Ok(slope.is_some() && pass.repeats > 0 && self.objects.len() == objects)
    }

    fn line(&self, pass: &Pass, operand: Operand) -> Line {
        Line {
            now: self.get(operand).map_or(0, |it| it.number),
            slope: self.position(operand).map_or(0, |at| pass.slopes[at]),
        }
    }

    fn places(&self) -> Vec<*const Instruction> {
        self.callers.iter().chain([&self.frame]).map(Frame::place).collect()
    }
}

impl Frame<'_> {
    fn place(&self) -> *const Instruction {
        &self.function.code[self.next]
    }
}

impl Pass {
    /// The slope of an instruction's `result`. None if it has none, writes memory or reads an input.
    fn slope(&mut self, instruction: &Instruction, lines: &[Line], result: i128) -> Option<i128> {
        use Instruction::*;
        match (instruction, lines) {
            (Statement(_) | Jump(_) | Goal(_) | Call { .. }, _) => Some(0),
            (Move { .. } | Return(_), [from]) => Some(from.slope),
            (Branch { .. } | Require(..), &[condition]) => Some(self.keep_sign(condition)),
            (Binary { .. } | Convert { .. } | Offset { .. } | Load { .. }, _)
                if lines.iter().all(|it| it.slope == 0) =>
            {
                Some(0)
            }
            (&Convert { from, into: Scalar::Bool, .. }, &[value]) => {
                range(from).map(|_| self.keep_sign(value))
            }
            (&Convert { from, into, .. }, &[value]) => {
                range(from)?;
                Some(self.keep(Line { now: result, ..value }, range(into)?))
            }
            (&Binary { operator, ty, .. }, &[left, right]) => {
                self.of_operation(operator, range(ty)?, [left, right], result)
            }
            _ => None,
        }
    }

    /// A result that has wrapped is still right up to a power of two, and so right while it fits.
    fn of_operation(
        &mut self,
        operator: Operator,
        range: RangeInclusive<i128>,
        [left, right]: [Line; 2],
        result: i128,
    ) -> Option<i128> {
        let divides_slope = |divisor: i128| right.slope == 0 && left.slope % divisor == 0;
        let slope = match operator {
            Operator::Add => left.slope + right.slope,
            Operator::Subtract => left.slope - right.slope,
            Operator::Multiply if right.slope == 0 => left.slope.checked_mul(right.now)?,
            Operator::Multiply if left.slope == 0 => right.slope.checked_mul(left.now)?,
            Operator::Equal | Operator::Less | Operator::LessOrEqual => {
                self.keep_sign(Line { now: left.now - right.now, slope: left.slope - right.slope })
            }
            Operator::Remainder if right.now > 0 && divides_slope(right.now) => {
                self.keep_sign(left)
            }
            Operator::And if right.now > 0 && divides_slope(2 << right.now.ilog2()) => 0,
            _ => return None,
        };
        Some(self.keep(Line { now: result, slope }, range))
    }

    /// Gives the slope of whatever depends on the sign alone.
    fn keep_sign(&mut self, line: Line) -> i128 {
        let sign = line.now.signum();
        self.keep(line, sign.min(sign * FAR)..=sign.max(sign * FAR));
        0
    }

    /// Allows only the passes in which a line stays within a range, and gives its slope.
    fn keep(&mut self, Line { now, slope }: Line, range: RangeInclusive<i128>) -> i128 {
        let room = if slope > 0 { range.end() - now } else { range.start() - now };
        self.repeats = room.checked_div(slope).map_or(self.repeats, |it| it.min(self.repeats));
        slope
    }
}

/// The values of an integer type.
fn range(ty: Scalar) -> Option<RangeInclusive<i128>> {
    match ty {
        Scalar::Signed(bits) => Some(-(1 << (bits - 1))..=(1 << (bits - 1)) - 1),
        Scalar::Unsigned(bits) => Some(0..=(1 << bits) - 1),
        _ => None,
    }
}

/// The length of the shortest part that a trace repeats, if it has it twice (Knuth, Morris, Pratt).
fn period(trace: &[*const Instruction]) -> Option<usize> {
    let (mut borders, mut border) = (vec![0], 0);
    for place in trace.iter().skip(1) {
        while border > 0 && *place != trace[border] {
            border = borders[border - 1];
        }
        border += usize::from(*place == trace[border]);
        borders.push(border);
    }
    Some(trace.len() - border).filter(|&length| length <= border)
}
