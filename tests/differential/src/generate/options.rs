//! The options under which a case is checked.

use super::{Family, Generator};

/// Each option, its chance, and its values.
const OPTIONS: [(&str, u32, &[&str]); 12] = [
    ("card", 50, &["1..3", "1..3", "1..3", "1..2", "2..3", "1", "2", "3", "5"]),
    ("box", 12, &["true", "true", "false"]),
    ("mono", 8, &["true", "false"]),
    ("binary-ints", 25, &["true", "true", "false"]),
    ("bits", 8, &["1", "2", "1..4", "8"]),
    ("specialise", 15, &["false"]),
    ("closure", 15, &["false"]),
    ("iter", 6, &["0", "1", "1..3"]),
    ("wf", 6, &["true", "false"]),
    ("max", 3, &["0", "1", "2"]),
    ("counterexamples", 8, &["2", "4"]),
    ("assume-termination", 10, &["true"]),
];

impl Generator<'_> {
    pub(super) fn options(&mut self) -> Vec<(&'static str, String)> {
        let mut options = Vec::new();
        for (name, percent, values) in OPTIONS {
            if self.chance(percent) {
                options.push((name, self.one_of(values).to_owned()));
            }
        }
        if self.family == Family::FirstOrder && self.chance(50) {
            options.retain(|it| it.0 != "card");
        }
        options
    }
}
