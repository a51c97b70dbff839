//! Objects as bytes, each with the tag of the value that it is a part of.

use super::Value;
use crate::program::{PLAIN, UNSET};
use crate::{Ending, Program, Scalar};

/// The most bytes that one run may hold.
const ROOM: usize = 1 << 25;
const OUTSIDE: Ending = Ending::Undefined("an access outside of any object");

pub(super) struct Memory {
    first_tag: u32,
    /// No tag is used twice, so an object that is gone stays gone.
    objects: Vec<Option<Object>>,
    held: usize,
}

struct Object {
    bytes: Vec<(u8, u32)>,
    is_constant: bool,
}

impl Memory {
    pub fn new(program: &Program) -> Self {
        Self { first_tag: program.first_object_tag(), objects: Vec::new(), held: 0 }
    }

    pub fn allocate(&mut self, size: i128, tag: u32) -> Result<Value, Ending> {
        if size > ROOM.saturating_sub(self.held + self.objects.len()) as i128 {
            return Err(Ending::Unfinished);
        }
        self.held += size as usize;
        self.objects
            .push(Some(Object { bytes: vec![(0, tag); size as usize], is_constant: false }));
        Ok(Value { number: 0, tag: self.first_tag + self.objects.len() as u32 - 1 })
    }

    pub fn free(&mut self, tag: u32) {
        self.held -=
            self.objects[(tag - self.first_tag) as usize].take().map_or(0, |it| it.bytes.len());
    }

    pub fn seal(&mut self, object: usize) {
        self.objects[object].iter_mut().for_each(|it| it.is_constant = true);
    }

    fn object(&mut self, pointer: Value) -> Result<&mut Object, Ending> {
        let at = pointer
            .tag
            .checked_sub(self.first_tag)
            .ok_or(Ending::Undefined("a use of the null pointer"))?;
        self.objects[at as usize]
            .as_mut()
            .ok_or(Ending::Undefined("a use of an object that is gone"))
    }

    /// Fails unless the pointer is within its object or just past it.
    pub fn admit(&mut self, pointer: Value) -> Result<(), Ending> {
        let is_null = pointer.tag == PLAIN && pointer.number == 0;
        match is_null || (0..=self.object(pointer)?.bytes.len() as i128).contains(&pointer.number) {
            true => Ok(()),
            false => Err(Ending::Undefined("a pointer outside of its object")),
        }
    }

    fn bytes(
        &mut self,
        address: Value,
        size: usize,
        is_written: bool,
    ) -> Result<&mut [(u8, u32)], Ending> {
        let (object, start) =
            (self.object(address)?, usize::try_from(address.number).map_err(|_| OUTSIDE)?);
        if is_written && object.is_constant {
            return Err(Ending::Undefined("a change to a constant"));
        }
        object.bytes.get_mut(start..start.saturating_add(size)).ok_or(OUTSIDE)
    }

    pub fn load(&mut self, ty: Scalar, address: Value) -> Result<Value, Ending> {
        let bytes = self.bytes(address, ty.bytes(), false)?;
        let (number, tag) =
            (bytes.iter().rev().fold(0, |high, it| high << 8 | i128::from(it.0)), bytes[0].1);
        let is_fitting = match ty {
            Scalar::Pointer(_) => tag != PLAIN || number == 0,
            _ => tag == PLAIN && (ty != Scalar::Bool || number <= 1),
        };
        if bytes.iter().any(|it| it.1 == UNSET) {
            Err(Ending::unset_load(ty))
        } else if is_fitting && bytes.iter().all(|it| it.1 == tag) {
            Ok(Value { number: ty.wrap(number), tag })
        } else {
            Err(Ending::misread())
        }
    }

    pub fn store(&mut self, ty: Scalar, address: Value, value: Value) -> Result<(), Ending> {
        for (at, byte) in self.bytes(address, ty.bytes(), true)?.iter_mut().enumerate() {
            *byte = ((value.number >> (8 * at)) as u8, value.tag);
        }
        Ok(())
    }

    pub fn copy(&mut self, to: Value, from: Value, size: usize) -> Result<(), Ending> {
        let bytes = self.bytes(from, size, false)?.to_vec();
        self.bytes(to, size, true).map(|it| it.copy_from_slice(&bytes))
    }

    /// Gives the size of the object.
    pub fn clear(&mut self, object: Value, tag: u32) -> Result<usize, Ending> {
        let bytes = &mut self.object(object)?.bytes;
        bytes.fill((0, tag));
        Ok(bytes.len())
    }
}
