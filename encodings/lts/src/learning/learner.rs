//! Angluin's L*, with Rivest and Schapire's use of counterexamples, for languages that have every
//! prefix of their words.
//!
//! A word is a list of positions in an alphabet, and the teacher is a function that says whether the
//! language has a word.

use rustc_hash::FxHashMap;

use crate::{Alphabet, Builder, ERROR, Lts, State};

/// The observation table.
#[derive(Debug)]
pub struct Learner {
    letters: u32,
    /// What tells states apart. The first is the empty word.
    suffixes: Vec<Vec<u32>>,
    /// For each state a word of the language that reaches it.
    prefixes: Vec<Vec<u32>>,
    /// Which of the suffixes continue each prefix within the language. No two of these are equal.
    rows: Vec<Vec<bool>>,
    /// The same for each prefix with each letter, and the state that has that row.
    steps: Vec<(Vec<bool>, State)>,
}

impl Learner {
    /// A learner for an alphabet of this size.
    pub fn new(letters: usize) -> Self {
        let (prefixes, rows, steps) = Default::default();
        Self { letters: letters as u32, suffixes: vec![Vec::new()], prefixes, rows, steps }
    }

    /// The smallest automaton that fits the table, once that is filled and closed.
    pub fn conjecture<E>(
        &mut self,
        alphabet: &Alphabet,
        has: &mut impl FnMut(&[u32]) -> Result<bool, E>,
    ) -> Result<Lts, E> {
        if self.prefixes.is_empty() && has(&[])? {
            self.prefixes.push(Vec::new());
            self.rows.push(Vec::new());
        }
        for (prefix, row) in std::iter::zip(&self.prefixes, &mut self.rows) {
            fill(row, prefix, &self.suffixes, has)?;
        }
        let mut states: FxHashMap<Vec<bool>, State> = self.rows.iter().cloned().zip(0..).collect();
        let (mut builder, mut from) = (Builder::new(alphabet.iter().cloned(), 0), 0);
        while from < self.prefixes.len() {
            builder.state();
            self.steps.resize(
                self.steps.len().max((from + 1) * self.letters as usize),
                Default::default(),
            );
            for letter in 0..self.letters {
                let word = [&self.prefixes[from][..], &[letter]].concat();
                let (row, to) = &mut self.steps[from * self.letters as usize + letter as usize];
                fill(row, &word, &self.suffixes, has)?;
                *to = ERROR;
                if row[0] {
                    *to = *states.entry(row.clone()).or_insert_with(|| {
                        self.prefixes.push(word);
                        self.rows.push(row.clone());
                        self.rows.len() as State - 1
                    });
                    builder.add(from as State, letter, *to);
                }
            }
            from += 1;
        }
        Ok(builder.finish(if self.prefixes.is_empty() { ERROR } else { 0 }))
    }

    /// Whether the latest conjecture has `word`.
    pub fn accepts(&self, word: &[u32]) -> bool {
        self.state_after(word) != ERROR
    }

    /// Takes a word on which the latest conjecture is wrong. The next has more states.
    pub fn correct<E>(
        &mut self,
        word: &[u32],
        has: &mut impl FnMut(&[u32]) -> Result<bool, E>,
    ) -> Result<(), E> {
        // With the start of the word replaced by the prefix of its state, the answer is the true one
        // for no letter and the conjecture's for all. Where it turns, the rest tells two states apart.
        let (conjectured, mut right, mut wrong) = (self.accepts(word), 0, word.len());
        while wrong - right > 1 {
            let middle = right.midpoint(wrong);
            let answer = match self.prefixes.get(self.state_after(&word[..middle]) as usize) {
                Some(prefix) => has(&[prefix, &word[middle..]].concat())?,
                None => false,
            };
            *(if answer == conjectured { &mut wrong } else { &mut right }) = middle;
        }
        self.suffixes.push(word[wrong..].to_vec());
        Ok(())
    }

    fn state_after(&self, word: &[u32]) -> State {
        let step = |from: State, &letter: &u32| match from {
            ERROR => ERROR,
            _ => self.steps[from as usize * self.letters as usize + letter as usize].1,
        };
        word.iter().fold(if self.prefixes.is_empty() { ERROR } else { 0 }, step)
    }
}

/// Nothing continues a word that the language lacks, so one answer is enough for its row.
fn fill<E>(
    row: &mut Vec<bool>,
    word: &[u32],
    suffixes: &[Vec<u32>],
    has: &mut impl FnMut(&[u32]) -> Result<bool, E>,
) -> Result<(), E> {
    while row.len() < suffixes.len() && row.first() != Some(&false) {
        row.push(has(&[word, &suffixes[row.len()]].concat())?);
    }
    Ok(())
}
