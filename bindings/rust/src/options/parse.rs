//! The forms of options' values.

use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use cavil_logic::Outcome;

use super::OptionError::{self, Expected};
use crate::prover::Prover;

type Parsed<T> = Result<T, OptionError>;

pub(super) fn boolean(text: &str) -> Parsed<bool> {
    text.parse().map_err(|_| Expected("`true` or `false`"))
}

pub(crate) fn name(text: &str) -> Parsed<String> {
    if text.is_empty() { Err(Expected("some text")) } else { Ok(text.into()) }
}

pub(super) fn prover(text: &str) -> Parsed<Prover> {
    Prover::named(text).ok_or(Expected("`z3` or `cvc5`"))
}

pub(crate) fn whole<T: FromStr>(text: &str) -> Parsed<T> {
    text.parse().map_err(|_| Expected("a whole number"))
}

pub(crate) fn positive(text: &str) -> Parsed<usize> {
    text.parse().ok().filter(|&number| number > 0).ok_or(Expected("a whole number above 0"))
}

/// A time above 0.
pub fn seconds(text: &str) -> Parsed<Duration> {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    let seconds = seconds.ok_or(Expected("a number of seconds above 0, such as `5` or `0.5`"))?;
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

/// A number of bytes, with a unit in powers of 1024.
pub fn size(text: &str) -> Parsed<u64> {
    let text = text.to_ascii_uppercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.strip_suffix("IB").or(unit.strip_suffix('B')).unwrap_or(unit);
    let power = ["", "K", "M", "G", "T"].iter().position(|known| *known == unit);
    let bytes = number.trim().parse().ok().zip(power);
    let bytes = bytes.map(|(number, power): (f64, _)| (number * 1024f64.powi(power as i32)) as u64);
    bytes.filter(|&bytes| bytes > 0).ok_or(Expected("a size such as `500M` or `2G`"))
}

/// `N`, `N..M` or `N..`.
pub(super) fn range(text: &str) -> Parsed<RangeInclusive<usize>> {
    let (least, most) = text.split_once("..").unwrap_or((text, text));
    let most = if most.trim().is_empty() { Ok(usize::MAX) } else { most.trim().parse() };
    match (least.trim().parse(), most) {
        (Ok(least), Ok(most)) if least <= most => Ok(least..=most),
        (Ok(_), Ok(_)) => Err(Expected("a range with the smaller number first")),
        _ => Err(Expected("a number or a range, such as `3`, `1..5` or `2..`")),
    }
}

pub(super) fn positive_range(text: &str) -> Parsed<RangeInclusive<usize>> {
    let range = range(text)?;
    if *range.start() == 0 { Err(Expected("a size of at least 1")) } else { Ok(range) }
}

pub(super) fn outcome(text: &str) -> Parsed<Outcome> {
    use Outcome::{Counterexample, None, Potential, Proved, Unknown};
    let mut outcomes = [Counterexample, Potential, None, Proved, Unknown].into_iter();
    let found = outcomes.find(|outcome| outcome.as_str() == text);
    found.ok_or(Expected("`counterexample`, `potential`, `none`, `proved` or `unknown`"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_have_binary_units() {
        let sizes = ["512", "2k", "1.5 MiB", "2GB"].map(|text| size(text).unwrap());
        assert_eq!(sizes, [512, 2 << 10, 3 << 19, 2 << 30]);
        assert!(["", "0", "-1G", "2X", "G", "1iB2"].iter().all(|text| size(text).is_err()));
    }

    #[test]
    fn ranges_may_be_single_or_open() {
        let ranges = ["3", "1..5", "2 .. 4", "2.."].map(|text| range(text).unwrap());
        assert_eq!(ranges, [3..=3, 1..=5, 2..=4, 2..=usize::MAX]);
        assert!(["", "..", "..3", "5..1", "1-3", "1..2..3"].iter().all(|it| range(it).is_err()));
        assert!(positive_range("0..2").is_err());
    }

    #[test]
    fn times_are_positive_and_may_be_huge() {
        assert_eq!(seconds("0.25"), Ok(Duration::from_millis(250)));
        assert_eq!(seconds("1e300"), Ok(Duration::MAX));
        assert!(["0", "-1", "NaN", "soon"].iter().all(|text| seconds(text).is_err()));
    }
}
