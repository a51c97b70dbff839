//! `cavil coverage`, with Cavil, z3 and cvc5 as provers.

#![cfg(target_os = "linux")]

mod brute_force;
#[path = "../common/mod.rs"]
mod common;
mod files;
mod reports;

use std::collections::BTreeSet;

use common::Folder;
use serde_json::Value;

/// So long that a busy machine changes no answer.
const PATIENT: [&str; 4] = ["--call-timeout", "60", "--timeout", "600"];

type Sets = BTreeSet<BTreeSet<String>>;

impl Folder {
    /// The exit status and the report.
    fn cover(&self, arguments: &[&str]) -> (i32, Value) {
        let patience = if arguments.contains(&"--call-timeout") { &[][..] } else { &PATIENT };
        let ended = self.run(&[&["coverage", "--output", "json"], patience, arguments].concat());
        (ended.status, ended.json().remove(0))
    }
}

fn cover(name: &str, text: &str, arguments: &[&str]) -> (i32, Value) {
    Folder::with(&[(name, text)]).cover(&[&[name], arguments].concat())
}

fn sets(list: &Value) -> Sets {
    serde_json::from_value(list.clone()).unwrap()
}

/// Each set is its names with spaces between.
fn named(sets: &[&str]) -> Sets {
    sets.iter().map(|set| set.split_whitespace().map(Into::into).collect()).collect()
}
