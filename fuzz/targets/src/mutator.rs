//! Changes whole words, brackets and lines. A change of bytes seldom gets past a parser.

use std::ops::Range;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use crate::SEPARATOR;

#[rustfmt::skip]
const NUMBERS: [&str; 12] = [
    "0", "1", "2", "31", "32", "64", "65536", "2147483647", "4294967295", "4294967296",
    "9223372036854775807", "18446744073709551615",
];

/// Makes a new input of an old one, in any language that has words and brackets.
pub struct Mutator<'a> {
    words: &'a [String],
    random: Pcg32,
}

impl<'a> Mutator<'a> {
    /// `words` are those of the language.
    pub fn new(words: &'a [String], seed: u32) -> Self {
        Self { words, random: Pcg32::seed_from_u64(seed.into()) }
    }

    /// `own` with one change, for which a piece may come from `donor`.
    pub fn mutate(mut self, own: &[u8], donor: &[u8]) -> Option<Vec<u8>> {
        let cut = *[lines, words, words, phrases, phrases].choose(&mut self.random)?;
        // The last text is the one that the target is about.
        let last = own.iter().rposition(|&it| it == SEPARATOR).unwrap_or(0);
        let first = if self.random.random_ratio(3, 4) { last } else { 0 };
        let place = cut(&own[first..]).choose(&mut self.random)?.clone();
        let (before, old, after) =
            (&own[..first + place.start], &own[first..][place.clone()], &own[first + place.end..]);
        let other = &donor[cut(donor).choose(&mut self.random)?.clone()];
        let word = self.words.choose(&mut self.random)?.as_bytes();
        let new = match self.random.random_range(0..16) {
            0..6 if old[0].is_ascii_digit() => NUMBERS.choose(&mut self.random)?.as_bytes().into(),
            0..3 => word.into(),
            3..9 => other.into(),
            9 | 10 => Vec::new(),
            11 | 12 => [old, b" ", other].concat(),
            13 => [old, b", ", other].concat(),
            14 => [b"(", word, b" ", old, b")"].concat(),
            _ => [b"(", old, b" ", word, b" ", other, b")"].concat(),
        };
        Some([before, &new, after].concat())
    }
}

/// The runs of bytes of which each `belongs` with the one before.
fn runs(text: &[u8], belongs: impl Fn(u8, u8) -> bool) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    text.chunk_by(move |&before, &byte| belongs(before, byte)).map(move |run| {
        end += run.len();
        end - run.len()..end
    })
}

fn lines(text: &[u8]) -> Vec<Range<usize>> {
    runs(text, |before, _| before != b'\n').collect()
}

/// Names, numbers and operators.
fn words(text: &[u8]) -> Vec<Range<usize>> {
    let is_letter = |it: u8| it.is_ascii_alphanumeric() || !it.is_ascii() || b"_$-".contains(&it);
    let is_sign = |it: u8| b"!#%&*+-./:<=>?@\\^|~".contains(&it);
    let belongs = |a, b| is_letter(a) && is_letter(b) || is_sign(a) && is_sign(b);
    runs(text, belongs)
        .filter(|run| is_letter(text[run.start]) || is_sign(text[run.start]))
        .collect()
}

/// Names, and brackets with what they hold and the name that they follow.
fn phrases(text: &[u8]) -> Vec<Range<usize>> {
    let (mut found, mut open) = (words(text), Vec::new());
    found.retain(|word| text[word.start].is_ascii_alphanumeric());
    for (at, byte) in text.iter().enumerate() {
        if b"([{".contains(byte) {
            let name = text[..at].iter().rev().take_while(|it| it.is_ascii_alphanumeric());
            open.push(at - name.count());
        } else if b")]}".contains(byte) {
            found.extend(open.pop().map(|start| start..at + 1));
        }
    }
    found
}
