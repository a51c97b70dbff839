//! C leaves the order of operands open, and compilers differ. So where one operand may change what
//! another reads or changes, the run ends as not supported. Operands that only ask for inputs or end
//! the run go in gcc's order, where that is known.

use std::ops::Range;

use cavil_sat::{Budget, Stop};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Typed;
use super::code::Code;
use super::types::Type;
use crate::program::{Function, Instruction, Operand};
use crate::rewrite::HALT;
use crate::{Ending, Scalar, Span};

pub(super) const OPEN_ORDER: &str = "an expression whose operands' order may matter";

/// The code of one operand, and what is left to read of its value.
pub(super) struct Part {
    pub code: Range<usize>,
    pub value: Typed,
}

/// Operands that may be worked out in any order.
pub(super) struct Unordered {
    parts: Vec<Part>,
    /// Whether gcc may take them in another order.
    may_swap: bool,
    span: Span,
    /// How much code there was.
    pub end: usize,
}

/// What a function leaves to be checked once all are lowered.
#[derive(Default)]
pub(super) struct Orders {
    pub groups: Vec<Unordered>,
    /// The parameter that points to the room for its result.
    pub result: Option<Operand>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Location {
    Variable(Operand),
    /// Pointers or numbers, in the object that an operand points to, or else in any.
    Memory {
        object: Option<Operand>,
        holds_pointers: bool,
    },
    Inputs,
    /// A harmless end of the run writes this, and an error or a goal reads it.
    Progress,
}

#[derive(Clone, Default)]
struct Accesses {
    read: FxHashSet<Location>,
    written: FxHashSet<Location>,
    called: FxHashSet<u32>,
}

struct Analysis<'a> {
    functions: &'a [Function],
    orders: &'a [Orders],
    text: &'a str,
    /// The globals that rewritings keep count in, which are no part of the user's program.
    added: &'a FxHashSet<Operand>,
    /// What each function's own instructions do that a caller can see.
    seen: FxHashMap<u32, Accesses>,
    budget: &'a Budget,
}

impl Code {
    /// What was written since `start` gave this value.
    pub fn part(&self, start: usize, value: &Typed) -> Part {
        Part { code: start..self.length(), value: value.clone() }
    }

    /// The first part must be the first in the code.
    pub fn in_any_order(&mut self, parts: Vec<Part>, may_swap: bool) {
        if parts.len() > 1 && self.has_effects_since(parts[0].code.start) {
            let (span, end) = (self.span.clone(), self.length());
            self.orders.groups.push(Unordered { parts, may_swap, span, end });
        }
    }
}

/// Ends each run that comes to operands whose order may matter.
pub(super) fn refuse_open_orders(
    functions: &mut [Function],
    orders: &[Orders],
    text: &str,
    added: &FxHashSet<Operand>,
    budget: &Budget,
) -> Result<(), Stop> {
    let mut analysis =
        Analysis { functions, orders, text, added, seen: FxHashMap::default(), budget };
    let mut refused = Vec::new();
    for (function, own) in orders.iter().enumerate() {
        for group in &own.groups {
            if analysis.conflicts(function, group)? {
                refused.push((function, group.parts[0].code.start, group.span.clone()));
            }
        }
    }
    for (function, at, span) in refused {
        functions[function].code[at] = Instruction::End(Ending::Unsupported(OPEN_ORDER.into()));
        functions[function].spans[at] = span;
    }
    Ok(())
}

impl Analysis<'_> {
    fn conflicts(&mut self, function: usize, group: &Unordered) -> Result<bool, Stop> {
        let mut earlier = Accesses::default();
        for part in &group.parts {
            let mut own = self.accesses(function, part.code.clone(), Some(&part.value))?;
            self.add_callees(&mut own)?;
            own.written.retain(|it| match it {
                Location::Variable(variable) => !self.added.contains(variable),
                Location::Inputs | Location::Progress => group.may_swap,
                Location::Memory { .. } => true,
            });
            let pairs = [
                (&own.written, &earlier.written),
                (&own.written, &earlier.read),
                (&earlier.written, &own.read),
            ];
            for (written, touched) in pairs {
                self.budget.spend((written.len() * touched.len()) as u64)?;
                if written.iter().any(|one| touched.iter().any(|other| one.overlaps(other))) {
                    return Ok(true);
                }
            }
            earlier.add(&own);
        }
        Ok(false)
    }

    fn add_callees(&mut self, accesses: &mut Accesses) -> Result<(), Stop> {
        let mut due = Vec::from_iter(accesses.called.iter().copied());
        while let Some(callee) = due.pop() {
            if !self.seen.contains_key(&callee) {
                let length = self.functions[callee as usize].code.len();
                let mut all = self.accesses(callee as usize, 0..length, None)?;
                all.read.retain(Location::is_shared);
                all.written.retain(Location::is_shared);
                self.seen.insert(callee, all);
            }
            let seen = &self.seen[&callee];
            self.budget.spend((1 + seen.read.len() + seen.written.len()) as u64)?;
            due.extend(seen.called.difference(&accesses.called));
            accesses.add(seen);
        }
        Ok(())
    }

    /// What these instructions do themselves, and then a reading of `value`.
    fn accesses(
        &self,
        function: usize,
        code: Range<usize>,
        value: Option<&Typed>,
    ) -> Result<Accesses, Stop> {
        let own = &self.functions[function];
        self.budget.spend(4 * (code.len() + own.objects.len()) as u64)?;
        let locals = own.objects.iter().map(|it| Operand::Local(it.0));
        let mut objects = Objects {
            own: locals.chain(self.orders[function].result).collect(),
            ..Objects::default()
        };
        let mut accesses = Accesses::default();
        for (instruction, span) in std::iter::zip(&own.code[code.clone()], &own.spans[code]) {
            // A witness's monitor halts anywhere, but only in runs that it does not describe.
            if matches!(instruction, Instruction::End(_)) && self.text[span.clone()] == *HALT {
                continue;
            }
            accesses.note(instruction, &objects);
            objects.follow(instruction);
        }
        if let Some(Typed { operand, ty }) = value {
            accesses.read.extend(Location::variable(*operand));
            if let Type::Record(_) = ty {
                accesses.read.extend(objects.at(*operand, None));
            }
        }
        Ok(accesses)
    }
}

/// Which object each temporary is known to point into.
#[derive(Default)]
struct Objects {
    /// The locals that always point to an object of the call itself.
    own: FxHashSet<Operand>,
    temporaries: FxHashMap<u32, Option<Operand>>,
}

impl Objects {
    fn of(&self, pointer: Operand) -> Option<Operand> {
        match pointer {
            Operand::Temporary(at) => *self.temporaries.get(&at)?,
            Operand::Object(_) => Some(pointer),
            _ => self.own.get(&pointer).copied(),
        }
    }

    fn follow(&mut self, instruction: &Instruction) {
        match *instruction {
            Instruction::Statement(live) => self.temporaries.retain(|&at, _| at < live),
            Instruction::Offset { to, pointer: from, .. }
            | Instruction::Move { to: Operand::Temporary(to), from } => {
                // The two sides of a conditional give the same temporary.
                let object = self.of(from);
                let known = self.temporaries.entry(to).or_insert(object);
                *known = object.filter(|_| *known == object);
            }
            _ => {}
        }
    }

    /// Where a value of this type, or else a struct, is at an address.
    fn at(&self, address: Operand, ty: Option<Scalar>) -> impl Iterator<Item = Location> {
        let object = self.of(address);
        let fits = move |&it: &bool| ty.is_none_or(|ty| matches!(ty, Scalar::Pointer(_)) == it);
        let kinds = [false, true].into_iter().filter(fits);
        kinds.map(move |holds_pointers| Location::Memory { object, holds_pointers })
    }
}

impl Accesses {
    fn note(&mut self, instruction: &Instruction, objects: &Objects) {
        self.read.extend(instruction.operands().into_iter().filter_map(Location::variable));
        match *instruction {
            Instruction::Move { to, .. } => self.written.extend(Location::variable(to)),
            Instruction::Load { ty, address, .. } => {
                self.read.extend(objects.at(address, Some(ty)))
            }
            Instruction::Store { ty, address, .. } => {
                self.written.extend(objects.at(address, Some(ty)))
            }
            Instruction::Copy { to, from, .. } => {
                self.read.extend(objects.at(from, None));
                self.written.extend(objects.at(to, None));
            }
            Instruction::Input { .. } => _ = self.written.insert(Location::Inputs),
            Instruction::End(Ending::Halted) => _ = self.written.insert(Location::Progress),
            Instruction::End(Ending::Violated(_)) | Instruction::Goal(_) => {
                _ = self.read.insert(Location::Progress)
            }
            Instruction::Call { function, .. } => _ = self.called.insert(function),
            _ => {}
        }
    }

    fn add(&mut self, other: &Self) {
        self.read.extend(&other.read);
        self.written.extend(&other.written);
        self.called.extend(&other.called);
    }
}

impl Location {
    fn variable(operand: Operand) -> Option<Self> {
        matches!(operand, Operand::Local(_) | Operand::Global(_)).then_some(Self::Variable(operand))
    }

    /// Whether it is more than one call's own.
    fn is_shared(&self) -> bool {
        use Operand::Local;
        !matches!(self, Self::Variable(Local(_)) | Self::Memory { object: Some(Local(_)), .. })
    }

    fn overlaps(&self, other: &Self) -> bool {
        match (*self, *other) {
            (
                Self::Memory { object: one, holds_pointers },
                Self::Memory { object: other, holds_pointers: too },
            ) => holds_pointers == too && one.zip(other).is_none_or(|(one, other)| one == other),
            _ => self == other,
        }
    }
}
