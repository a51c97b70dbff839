//! Objects, each as the list of all that any path has written to it.
//!
//! Paths are followed in an order that keeps each run's own, so a read sees the last write whose guard
//! holds. Nothing needs to be joined where paths meet.

use std::collections::BTreeMap;
use std::rc::Rc;

use cavil_sat::{Bits, Lit, Stop};
use rustc_hash::FxHashMap;

use super::guards::Guard;
use super::values::{self, Tagged, Value, has_tag, plain, select, tagged};
use super::{Depth, Ending, Scalar, Walk};
use crate::program::{PLAIN, UNSET};

/// Enough for the tag of any object.
pub(super) const TAG_BITS: usize = 32;
/// Enough for any offset within an object.
const OFFSET_BITS: usize = 32;

/// The objects that some path may still use, by their tags.
pub(super) struct Memory {
    objects: BTreeMap<u32, Object>,
    next_tag: u32,
}

struct Object {
    size: Bits,
    is_constant: bool,
    writes: Vec<(Guard, Write)>,
    /// The places in `writes` of those to each known offset, and of the others.
    at_offset: FxHashMap<i128, Vec<usize>>,
    anywhere: Vec<usize>,
}

#[derive(Clone)]
pub(super) enum Write {
    /// One byte, if the pointer was to this object.
    Byte { is_here: Lit, offset: Bits, byte: Value },
    /// Every byte becomes zero, with this tag.
    Fill { is_here: Lit, tag: u32 },
    /// Any byte may have become part of a number.
    SomeNumbers,
    /// Any byte may have become anything.
    Anything,
}

impl Memory {
    pub fn new(first_tag: u32) -> Self {
        Self { objects: BTreeMap::new(), next_tag: first_tag }
    }

    pub fn next_tag(&self) -> u32 {
        self.next_tag
    }

    pub fn allocate(&mut self, size: Bits, tag: u32) -> Value {
        let (writes, at_offset, anywhere) = Default::default();
        let mut object = Object { size, is_constant: false, writes, at_offset, anywhere };
        object.write(Guard::ALWAYS, Write::Fill { is_here: Lit::TRUE, tag });
        self.objects.insert(self.next_tag, object);
        self.next_tag += 1;
        tagged(Bits::constant(0), self.next_tag - 1)
    }

    pub fn free_from(&mut self, tag: u32) {
        self.objects.split_off(&tag);
    }

    pub fn seal(&mut self, tag: u32) {
        self.objects.entry(tag).and_modify(|it| it.is_constant = true);
    }

    /// Writes to every object that can be changed.
    pub fn write_all(&mut self, guard: Guard, write: &Write) {
        self.objects
            .values_mut()
            .filter(|it| !it.is_constant)
            .for_each(|it| it.write(guard, write.clone()));
    }

    fn write(&mut self, tag: u32, guard: Guard, write: Write) {
        self.objects.entry(tag).and_modify(|it| it.write(guard, write));
    }
}

impl Object {
    fn write(&mut self, guard: Guard, write: Write) {
        let known =
            if let Write::Byte { offset, .. } = &write { offset.as_constant() } else { None };
        known
            .map_or(&mut self.anywhere, |offset| self.at_offset.entry(offset).or_default())
            .push(self.writes.len());
        self.writes.push((guard, write));
    }

    /// The place of the last write before `end` that may be to this offset.
    fn write_before(&self, end: usize, offset: Option<i128>) -> Option<usize> {
        let Some(offset) = offset else { return end.checked_sub(1) };
        let last =
            |places: &Vec<usize>| places[..places.partition_point(|&it| it < end)].last().copied();
        self.at_offset.get(&offset).and_then(last).max(last(&self.anywhere))
    }
}

impl Walk<'_> {
    /// The objects that a pointer may be into, each with the condition for that.
    fn targets(&mut self, pointer: &Value) -> Vec<(u32, Lit)> {
        let objects = &self.memory.objects;
        match pointer.tag.as_constant() {
            Some(tag) => Vec::from_iter(
                objects.contains_key(&(tag as u32)).then_some((tag as u32, Lit::TRUE)),
            ),
            None => objects
                .keys()
                .map(|&tag| (tag, has_tag(self.circuit, pointer, tag)))
                .filter(|it| it.1 != Lit::FALSE)
                .collect(),
        }
    }

    /// Whether so many bytes from a pointer on lie within an object.
    fn is_within(&mut self, pointer: &Value, length: usize, is_written: bool) -> Lit {
        let (end, mut is_within) =
            (self.circuit.add(&pointer.number, &Bits::constant(length as i128)), Lit::FALSE);
        for (tag, is_here) in self.targets(pointer) {
            let object = &self.memory.objects[&tag];
            let fits = self.circuit.less_or_equal(&end, &object.size);
            let fits = self.circuit.and_all([
                is_here,
                fits,
                !pointer.number.sign(),
                Lit::from(!(is_written && object.is_constant)),
            ]);
            is_within = self.circuit.or(is_within, fits);
        }
        is_within
    }

    /// An induction lacks the objects that the passes and calls which it skips have made. So a pointer
    /// that may be into one of those has gone beyond the circuit, which is worse than undefined.
    fn note_unknown_objects(&mut self, guard: Guard, pointer: &Value) {
        if matches!(self.depth, Depth::Inductive(_)) && pointer.tag.as_constant().is_none() {
            let known = Vec::from_iter(self.targets(pointer).into_iter().map(|it| !it.1));
            let is_object = !self
                .circuit
                .less(&pointer.tag, &Bits::constant(self.program.first_object_tag().into()));
            let is_unknown = self.circuit.and_all(known.into_iter().chain([is_object]));
            self.end_if(guard, is_unknown, Ending::Unfinished);
        }
    }

    fn is_null(&mut self, pointer: &Value) -> Lit {
        let parts = [has_tag(self.circuit, pointer, PLAIN), self.circuit.is_zero(&pointer.number)];
        self.circuit.and_all(parts)
    }

    /// The same pointer, which must be within its object or just past it.
    pub(super) fn admitted(&mut self, guard: Guard, pointer: &Value) -> Value {
        self.note_unknown_objects(guard, pointer);
        let cases = [self.is_within(pointer, 0, false), self.is_null(pointer)];
        let is_admitted = self.circuit.or_all(cases);
        self.end_if(guard, !is_admitted, Ending::Undefined("a pointer outside of its object"));
        Rc::new(Tagged {
            number: pointer.number.wrap_unsigned(OFFSET_BITS),
            tag: pointer.tag.clone(),
        })
    }

    fn offsets(
        &mut self,
        guard: Guard,
        pointer: &Value,
        length: usize,
        is_written: bool,
    ) -> Result<Vec<Bits>, Stop> {
        self.budget.reserve(400 * length as u64)?;
        self.note_unknown_objects(guard, pointer);
        let is_within = self.is_within(pointer, length, is_written);
        self.end_if(guard, !is_within, Ending::Undefined("an access outside of any object"));
        let offset = |at| {
            self.budget
                .spend(10)
                .map(|()| self.circuit.add(&pointer.number, &Bits::constant(at as i128)))
        };
        (0..length).map(offset).collect()
    }

    pub(super) fn read(
        &mut self,
        guard: Guard,
        pointer: &Value,
        length: usize,
    ) -> Result<Vec<Value>, Stop> {
        let (offsets, mut bytes) = (self.offsets(guard, pointer, length, false)?, Vec::new());
        let targets = self.targets(pointer);
        for offset in &offsets {
            let mut chosen: Option<Value> = None;
            for &(tag, is_here) in &targets {
                let own = self.byte(guard, tag, offset)?;
                chosen = Some(
                    chosen.map_or(own.clone(), |other| select(self.circuit, is_here, &own, &other)),
                );
            }
            bytes.push(chosen.unwrap_or_else(values::unset));
        }
        Ok(bytes)
    }

    fn byte(&mut self, guard: Guard, tag: u32, wanted: &Bits) -> Result<Value, Stop> {
        let (object, known, circuit) =
            (&self.memory.objects[&tag], wanted.as_constant(), &mut *self.circuit);
        let (mut end, mut seen) = (object.writes.len(), Vec::new());
        while let Some(place) =
            object.write_before(end, known).filter(|_| !matches!(seen.last(), Some((Lit::TRUE, _))))
        {
            self.budget.spend(20)?;
            let (writer, write) = &object.writes[place];
            let was_made = self.guards.given(*writer, guard);
            end = place;
            if was_made == Lit::FALSE {
                continue;
            }
            let (conditions, byte) = match write {
                Write::Byte { is_here, offset, byte } => {
                    ([*is_here, circuit.equal(offset, wanted)], byte.clone())
                }
                Write::Fill { is_here, tag } => {
                    ([*is_here, Lit::TRUE], tagged(Bits::constant(0), *tag))
                }
                unknown => {
                    let made = self
                        .unknown_bytes
                        .entry((tag, place, wanted.clone()))
                        .or_insert_with(|| match unknown {
                            Write::SomeNumbers => {
                                (circuit.input(), plain(circuit.fresh_unsigned(8)))
                            }
                            _ => (
                                Lit::TRUE,
                                Rc::new(Tagged {
                                    number: circuit.fresh_unsigned(8),
                                    tag: circuit.fresh_unsigned(TAG_BITS),
                                }),
                            ),
                        });
                    ([made.0, Lit::TRUE], made.1.clone())
                }
            };
            seen.push((circuit.and_all(conditions.into_iter().chain([was_made])), byte));
        }
        Ok(seen.iter().rev().fold(values::unset(), |older, (is_seen, byte)| {
            select(circuit, *is_seen, byte, &older)
        }))
    }

    pub(super) fn write(
        &mut self,
        guard: Guard,
        pointer: &Value,
        bytes: &[Value],
    ) -> Result<(), Stop> {
        let offsets = self.offsets(guard, pointer, bytes.len(), true)?;
        for (tag, is_here) in self.targets(pointer) {
            self.budget.spend(10 * bytes.len() as u64)?;
            for (offset, byte) in offsets.iter().cloned().zip(bytes.iter().cloned()) {
                self.memory.write(tag, guard, Write::Byte { is_here, offset, byte });
            }
        }
        Ok(())
    }

    pub(super) fn clear(&mut self, guard: Guard, object: &Value, is_zero: bool) {
        for (tag, is_here) in self.targets(object) {
            self.memory.write(
                tag,
                guard,
                Write::Fill { is_here, tag: if is_zero { PLAIN } else { UNSET } },
            );
        }
    }

    /// Forgets all that is known of what the pointer may be into.
    pub(super) fn forget(&mut self, guard: Guard, object: &Value) {
        self.targets(object)
            .into_iter()
            .for_each(|(tag, _)| self.memory.write(tag, guard, Write::Anything));
    }

    pub(super) fn load(
        &mut self,
        guard: Guard,
        ty: Scalar,
        address: &Value,
    ) -> Result<Value, Stop> {
        let bytes = self.read(guard, address, ty.bytes())?;
        let number =
            Bits::unsigned(bytes.iter().flat_map(|byte| (0..8).map(|at| byte.number.bit(at))));
        let unset = Vec::from_iter(bytes.iter().map(|it| has_tag(self.circuit, it, UNSET)));
        let is_unset = self.circuit.or_all(unset);
        self.end_if(guard, is_unset, Ending::unset_load(ty));
        let mut needs =
            Vec::from_iter(bytes.iter().map(|it| self.circuit.equal(&it.tag, &bytes[0].tag)));
        let (is_plain, mut value) =
            (has_tag(self.circuit, &bytes[0], PLAIN), plain(values::wrap(ty, &number)));
        match ty {
            Scalar::Pointer(_) => {
                let is_zero = self.circuit.is_zero(&number);
                needs.push(self.circuit.or(!is_plain, is_zero));
                value = Rc::new(Tagged { number, tag: bytes[0].tag.clone() });
            }
            Scalar::Bool => {
                needs.extend([is_plain, self.circuit.is_zero(&number.shifted_right(1))])
            }
            _ => needs.push(is_plain),
        }
        let is_fitting = self.circuit.and_all(needs);
        self.end_if(guard, !is_fitting, Ending::misread());
        Ok(value)
    }

    pub(super) fn store(
        &mut self,
        guard: Guard,
        ty: Scalar,
        address: &Value,
        value: &Value,
    ) -> Result<(), Stop> {
        let byte = |at| {
            Rc::new(Tagged {
                number: value.number.shifted_right(8 * at).wrap_unsigned(8),
                tag: value.tag.clone(),
            })
        };
        self.write(guard, address, &Vec::from_iter((0..ty.bytes()).map(byte)))
    }
}
