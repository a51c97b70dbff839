//! Holes, and the decisions that fill them with a constructor, an element or a truth value.

use rand::Rng;

use super::integers::Range;
use super::trail::{Menu, question};
use super::{Doubt, Halt, Machine, Run, Word};
use crate::random::program::{Kind, ShapeId, Variant};

/// Larger domains than this are not enumerated.
const MOST_ELEMENTS: usize = 1 << 16;

/// A value that has not been looked at yet.
#[derive(Clone, Copy)]
pub(super) struct Hole {
    pub value: Option<Word>,
    pub shape: ShapeId,
    /// The search that decides it.
    pub level: u16,
    /// How many values of its own type it is nested in.
    depth: u16,
    /// How many constructors a random value for it has, roughly.
    pub room: u32,
    /// What it may be, if it is an integer.
    pub range: Range,
}

/// What a test has settled about an uninterpreted type.
#[derive(Clone, Copy)]
pub(super) struct Domain {
    pub shape: ShapeId,
    /// The number of elements so far. Those not yet used are all alike, so one stands for all.
    pub size: usize,
    /// Whether a quantifier has ranged over it, so that it can grow no more.
    pub is_closed: bool,
}

impl Machine<'_> {
    /// A hole for an input or a quantified variable.
    pub(super) fn new_variable(&mut self, shape: ShapeId, level: u16) -> Word {
        let room = self.levels[usize::from(level)].sampling.as_ref().map_or(0, |it| it.room);
        self.new_hole(shape, level, 0, room)
    }

    pub(super) fn new_hole(&mut self, shape: ShapeId, level: u16, depth: u16, room: u32) -> Word {
        self.steps += 1;
        let range = self.first_range(shape, level);
        self.heap.holes.push(Hole { value: None, shape, level, depth, room, range });
        Word::Hole(self.heap.holes.len() as u32 - 1)
    }

    pub(super) fn fill_hole(&mut self, hole: u32, value: Word) {
        let hole = &mut self.heap.holes[hole as usize];
        hole.value = Some(value);
        let holder = self.levels[usize::from(hole.level)].mark.words;
        self.heap.retain(holder, value);
    }

    /// Decides the outermost layer of an open hole.
    #[inline(never)]
    pub(super) fn refine(&mut self, id: u32) -> Run<Word> {
        let hole = self.heap.holes[id as usize];
        let value = match self.program.shapes.kind(hole.shape) {
            Kind::Bool => Word::Bool(self.decide_among(hole.level, 2)? == 1),
            Kind::Natural | Kind::Integer => self.decide_integer(hole)?,
            Kind::Rational => self.decide_rational(hole)?,
            Kind::Sort => Word::Int(self.decide_element(hole)? as i32),
            Kind::Function(domain, range) => self.new_table(domain, range, hole),
            Kind::Data(first) => self.decide_constructor(hole, first)?,
            Kind::TooLarge => return Err(self.doubting(Doubt::Types)),
        };
        self.fill_hole(id, value);
        Ok(value)
    }

    fn decide_among(&mut self, level: u16, count: usize) -> Run<i64> {
        self.decide(level, question(("among", count)), |menu, _| {
            (0..count as i64).for_each(|choice| menu.offer(choice, 0));
            menu.arrange();
        })
    }

    fn decide_element(&mut self, hole: Hole) -> Run<i64> {
        let at = self.domains.iter().position(|it| it.shape == hole.shape).unwrap_or_else(|| {
            self.domains.push(Domain { shape: hole.shape, size: 0, is_closed: false });
            self.domains.len() - 1
        });
        let Domain { size, is_closed, .. } = self.domains[at];
        let (least, most) = self.program.shapes.sizes(hole.shape);
        self.is_confined |= least > 1 || most < usize::MAX;
        if hole.level > 0 {
            self.constants_are_tainted = true;
        }
        if is_closed {
            return self.decide_among(hole.level, size);
        } else if hole.level > 0 {
            let size = self.decide_size(size.max(least), most)?;
            self.domains[at] = Domain { shape: hole.shape, size, is_closed: true };
            return self.decide_among(hole.level, size);
        }
        let element = self.decide(0, question(("element", size)), |menu, _| {
            (0..size as i64).for_each(|element| menu.offer(element, 0));
            if size < most {
                menu.offer(size as i64, u32::from(size > 0 && menu.sampling.is_none()));
            }
            menu.arrange();
        })?;
        self.domains[at].size = size.max(element as usize + 1);
        Ok(element)
    }

    fn decide_size(&mut self, least: usize, most: usize) -> Run<usize> {
        if least > MOST_ELEMENTS {
            return Err(self.doubting(Doubt::Search));
        }
        let size = self.decide(0, question(("size", least, most)), |menu, _| {
            let extra = menu.sampling.as_ref().map_or(menu.allowance / 2 + 1, |it| it.scale.min(4));
            let largest = most.min(least + (extra as usize).min(MOST_ELEMENTS));
            menu.is_partial = largest < most;
            for size in least..=largest {
                // Each element makes every table larger, and so counts for more than a constructor.
                menu.offer(
                    size as i64,
                    if menu.sampling.is_some() { 0 } else { 2 * (size - least) as u32 },
                );
            }
            menu.arrange();
        })?;
        Ok(size as usize)
    }

    fn decide_constructor(&mut self, hole: Hole, first: u16) -> Run<Word> {
        let variants = self.program.shapes.variants(hole.shape);
        // A type of size n has no value that nests n deep, since its parts are values too. That
        // confines only the inputs: a quantifier means all values.
        let most = self.program.shapes.sizes(hole.shape).1;
        let may_nest = hole.level > 0 || usize::from(hole.depth) + 1 < most;
        self.is_confined |= !may_nest;
        let tag = match &*variants {
            [only] if only.cost == 0 => only.tag,
            _ => self.decide(hole.level, question(hole.shape), |menu, _| {
                list_variants(menu, &variants, hole, may_nest)
            })? as u16,
        };
        let variant = &variants[usize::from(tag - first)];
        if variant.fields.is_empty() {
            return Ok(Word::Data(tag, 0));
        }
        let start = self.heap.allocate(variant.fields.len() as u32);
        let mut rooms = Rooms::new(self, hole, variant);
        for (&field, at) in std::iter::zip(&variant.fields, start..) {
            let depth = if field == hole.shape { hole.depth.saturating_add(1) } else { 0 };
            self.heap[at] =
                self.new_hole(field, hole.level, depth, rooms.next(field == hole.shape));
        }
        if variants.len() == 1
            && self.program.theory.is_restricted(self.program.shapes.ty(hole.shape))
        {
            self.admit(hole, self.heap[start])?;
        }
        Ok(Word::Data(tag, start))
    }

    /// Ends the test unless `field` makes a value of the hole's subset or quotient type.
    fn admit(&mut self, hole: Hole, field: Word) -> Run<()> {
        let level = usize::from(hole.level);
        if self.levels[level].is_frozen {
            return Err(Halt::Blocked);
        }
        let Kind::Data(tag) = self.program.shapes.kind(hole.shape) else { return Ok(()) };
        let count = if self.program.shapes.tag(tag).is_quotient { 2 } else { 1 };
        match self.meets_condition(hole.shape, &[field, field][..count]) {
            Ok(true) => Ok(()),
            Ok(false) => Err(Halt::DeadEnd(hole.level)),
            Err(halt) => Err(halt),
        }
    }

    /// Whether the set of a subset type, or the relation of a quotient, holds of `arguments`.
    pub(super) fn meets_condition(&mut self, shape: ShapeId, arguments: &[Word]) -> Run<bool> {
        let known = self.type_conditions.iter().find(|it| it.0 == shape).map(|it| it.1);
        let routine = match known {
            Some(routine) => routine,
            None => {
                let (theory, ty) = (self.program.theory, self.program.shapes.ty(shape));
                let condition = theory.subset_members(ty).or_else(|| theory.quotient_relation(ty));
                let routine = self.program.formula(&condition.ok_or(Halt::Doubt)?);
                self.type_conditions.push((shape, routine));
                routine
            }
        };
        self.constants_are_tainted |= self.program.traits(routine.body).reads_input;
        let frame = self.heap.frame(routine.frame_size);
        let condition = self.eval(routine.body, frame)?;
        let truth =
            arguments.iter().try_fold(condition, |function, &it| self.apply(function, it))?;
        Ok(self.demand(truth)? == Word::Bool(true))
    }
}

fn list_variants(menu: &mut Menu, variants: &[Variant], hole: Hole, may_nest: bool) {
    let is_free = menu.sampling.is_some() && hole.room > 0;
    for variant in variants.iter().filter(|it| may_nest || !it.fields.contains(&hole.shape)) {
        let is_free = is_free || (menu.sampling.is_some() && !variant.grows);
        menu.offer(variant.tag.into(), if is_free { 0 } else { variant.cost });
    }
    menu.arrange();
    if let Some(sampling) = &mut menu.sampling {
        let grows = sampling.generator.random_range(0..=2 * hole.room) > 0;
        menu.prefer(|tag| variants[tag as usize - usize::from(variants[0].tag)].grows == grows);
    }
}

/// Shares the room of a random value among its fields.
struct Rooms {
    whole: u32,
    /// The room that the fields of the value's own type have yet to share, and their number.
    left: u32,
    heirs: u32,
    is_recursive: bool,
    noise: u64,
}

impl Rooms {
    fn new(machine: &Machine, hole: Hole, variant: &Variant) -> Self {
        let trail = &machine.levels[usize::from(hole.level)];
        let heirs = variant.fields.iter().filter(|&&it| it == hole.shape).count() as u32;
        let noise = trail.sampling.as_ref().map_or(0, |it| question((it.salt, trail.len())));
        Self {
            whole: hole.room,
            left: hole.room.saturating_sub(1),
            heirs,
            is_recursive: heirs > 0,
            noise,
        }
    }

    fn next(&mut self, is_heir: bool) -> u32 {
        if self.whole == 0 {
            return 0;
        } else if !is_heir {
            return if self.is_recursive {
                self.draw(self.whole / 2 + 1)
            } else {
                self.whole * 2 / 3
            };
        }
        let share = if self.heirs == 1 { self.left } else { self.draw(2 * self.left / self.heirs) };
        (self.left, self.heirs) = (self.left - share, self.heirs - 1);
        share
    }

    fn draw(&mut self, most: u32) -> u32 {
        self.noise = question(self.noise ^ 1);
        (self.noise >> 32) as u32 % (most + 1)
    }
}
