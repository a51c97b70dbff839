//! What the fuzzers of Cavil's readers run, and where they start. See docs/fuzzing.md.

#![cfg(unix)]

mod fuzzer;
mod harvest;
mod mutator;
mod readers;

use cavil_sat::Budget;

pub use fuzzer::Fuzzer;
pub use mutator::Mutator;
pub use readers::TARGETS;

/// Parts an input into texts, such as a problem and its witness.
const SEPARATOR: u8 = b'\x0c';
/// The most bytes in an input.
const LONGEST: usize = 4096;
/// Far more than any seed takes, and little enough that no input holds a fuzzer up.
const WORK_LIMIT: u64 = 300_000;
const MEMORY_LIMIT: u64 = 1 << 30;

/// A reader to fuzz.
pub struct Target {
    /// The name of its program in `fuzz/shims`.
    pub name: &'static str,
    /// Reads an input, renders what is wrong with it, and tells whether it was accepted.
    read: fn(&[u8], &Budget) -> bool,
    /// The inputs to make of a text from the repository, which may be in any language.
    seeds_from: fn(&str) -> Vec<String>,
    /// Patterns for the reader's own files, whose short literals are its dictionary.
    sources: &'static [&'static str],
}

impl Target {
    /// The target of this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        TARGETS.iter().find(|target| target.name == name)
    }

    /// Reads an input under a part of `budget`, and tells whether it was accepted.
    pub fn run(&self, input: &[u8], budget: &Budget) -> bool {
        (self.read)(input, &budget.with_work_limit(WORK_LIMIT).with_memory_limit(MEMORY_LIMIT))
    }

    /// Inputs to start from. Nothing is done for one until it is asked for.
    pub fn seeds(&self) -> impl Iterator<Item = Vec<u8>> {
        let made = harvest::texts().iter().flat_map(|text| (self.seeds_from)(text));
        let kept = harvest::files(&format!("fuzz/seeds/{}/*", self.name)).map(|it| it.1);
        kept.chain(made.map(String::into_bytes).filter(|seed| seed.len() <= LONGEST))
    }

    /// The words that the reader knows.
    pub fn dictionary(&self) -> Vec<String> {
        harvest::words(self.sources)
    }
}
