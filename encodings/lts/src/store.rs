//! The states that a search has seen, each a few words, numbered as they come.

use cavil_sat::{Budget, Stop};

const EMPTY: u64 = u64::MAX;
/// So that the high half of a hash is enough to place it.
const MOST_SLOTS: usize = 1 << 32;

pub(crate) struct Store {
    width: usize,
    words: Vec<u64>,
    /// Open addressing. A slot has the high half of a state's hash, and then its number.
    slots: Vec<u64>,
    count: usize,
}

pub(crate) fn hash(state: &[u64]) -> u64 {
    let mixed = |hash: u64, word: &u64| {
        let wide = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
        (wide >> 64) as u64 ^ wide as u64
    };
    mixed(state.iter().fold(0x243f_6a88_85a3_08d3, mixed), &0)
}

impl Store {
    pub fn new(width: usize) -> Self {
        Self { width, words: Vec::new(), slots: vec![EMPTY; 64], count: 0 }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn get(&self, number: usize) -> &[u64] {
        &self.words[number * self.width..][..self.width]
    }

    /// Starts to fetch the slot for a hash, so that several fetches can overlap.
    pub fn touch(&self, hash: u64) {
        std::hint::black_box(self.slots[self.home(hash)]);
    }

    /// The number of a state, which is the highest if it is new.
    pub fn insert(&mut self, state: &[u64], hash: u64, budget: &Budget) -> Result<u32, Stop> {
        let mut at = self.home(hash);
        while self.slots[at] != EMPTY {
            let slot = self.slots[at];
            if slot >> 32 == hash >> 32 && self.get(slot as u32 as usize).iter().eq(state) {
                return Ok(slot as u32);
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
        self.slots[at] = hash >> 32 << 32 | self.count as u64;
        self.words.extend_from_slice(state);
        self.count += 1;
        if self.count > self.slots.len() / 4 * 3 {
            self.grow(budget)?;
        }
        Ok(self.count as u32 - 1)
    }

    fn home(&self, hash: u64) -> usize {
        (hash >> (64 - self.slots.len().trailing_zeros())) as usize
    }

    fn grow(&mut self, budget: &Budget) -> Result<(), Stop> {
        let length = 2 * self.slots.len();
        if length > MOST_SLOTS {
            return Err(Stop::Memory);
        }
        budget.reserve(8 * length as u64)?;
        let old = std::mem::replace(&mut self.slots, vec![EMPTY; length]);
        for chunk in old.chunks(1 << 12) {
            for &slot in chunk.iter().filter(|&&it| it != EMPTY) {
                let mut at = self.home(slot);
                while self.slots[at] != EMPTY {
                    at = (at + 1) & (length - 1);
                }
                self.slots[at] = slot;
            }
            budget.spend(chunk.len() as u64 / 4)?;
        }
        Ok(())
    }
}
