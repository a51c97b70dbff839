//! The way down from a type to those of the values inside its own, which may go round in a circle.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::TypeId;
use crate::{Type, TypeKind};

/// A type that comes this often inside smaller ones of its name is taken to grow for ever.
const REPEATS: usize = 4;

#[derive(Default)]
pub(super) struct Descent {
    outer: Vec<Type>,
    positions: FxHashMap<Type, usize>,
    /// The name, depth and position of each outer type that has arguments.
    applied: BTreeSet<(TypeId, usize, usize)>,
    /// How often the way has ended in a circle or in growth. What is found while this stays the
    /// same does not depend on the outer types.
    pub cuts: usize,
}

impl Descent {
    pub fn enter(&mut self, ty: &Type) {
        self.applied.extend(self.key(ty));
        self.positions.insert(ty.clone(), self.outer.len());
        self.outer.push(ty.clone());
    }

    pub fn leave(&mut self) {
        let Some(ty) = self.outer.pop() else { return };
        self.positions.remove(&ty);
        if let Some(key) = self.key(&ty) {
            self.applied.remove(&key);
        }
    }

    /// The outer types from `ty` on, if it is among them.
    pub fn cycle(&mut self, ty: &Type) -> Option<&[Type]> {
        let start = *self.positions.get(ty)?;
        self.cuts += 1;
        Some(&self.outer[start..])
    }

    /// Whether `ty` comes from a non-uniform recursion, whose types never repeat.
    pub fn keeps_growing(&mut self, ty: &Type) -> bool {
        let grows = self.key(ty).is_some_and(|(id, depth, _)| {
            self.applied.range((id, 0, 0)..(id, depth, 0)).nth(REPEATS - 1).is_some()
        });
        self.cuts += usize::from(grows);
        grows
    }

    fn key(&self, ty: &Type) -> Option<(TypeId, usize, usize)> {
        match ty.kind() {
            TypeKind::Named(id, arguments) if !arguments.is_empty() => {
                Some((*id, ty.depth(), self.outer.len()))
            }
            _ => None,
        }
    }
}
