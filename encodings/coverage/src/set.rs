//! Sets of axioms.

use fixedbitset::FixedBitSet;

/// Some of a study's axioms, by number. Only sets with the same capacity may be compared.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Set(FixedBitSet);

impl Set {
    /// These `members`, all of which are less than `capacity`.
    pub fn new(capacity: usize, members: impl IntoIterator<Item = usize>) -> Self {
        Self(FixedBitSet::with_capacity(capacity)).with(members)
    }

    /// In increasing order.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.ones()
    }

    /// How many members it has.
    pub fn len(&self) -> usize {
        self.0.count_ones(..)
    }

    /// Whether it has no member.
    pub fn is_empty(&self) -> bool {
        self.0.is_clear()
    }

    /// Whether `axiom` is a member.
    pub fn contains(&self, axiom: usize) -> bool {
        self.0.contains(axiom)
    }

    /// Whether `other` has all its members.
    pub fn is_subset(&self, other: &Self) -> bool {
        self.0.is_subset(&other.0)
    }

    /// The same set and these members.
    pub fn with(&self, members: impl IntoIterator<Item = usize>) -> Self {
        let mut larger = self.clone();
        members.into_iter().for_each(|axiom| larger.0.insert(axiom));
        larger
    }

    /// The same set but for these members.
    pub fn without(&self, members: impl IntoIterator<Item = usize>) -> Self {
        let mut smaller = self.clone();
        members.into_iter().for_each(|axiom| smaller.0.remove(axiom));
        smaller
    }
}
