//! Runs each target on its seeds, which include every input that a fuzzer has found a fault with.

#![cfg(unix)]

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use cavil_fuzz_targets::{Mutator, TARGETS};
use cavil_sat::Budget;

/// Each seed for witnesses takes a search to make.
const MOST_SEEDS: usize = 300;

#[test]
fn no_seed_panics_and_many_are_accepted() {
    // A checker catches the panics on its threads.
    static HAS_PANICKED: AtomicBool = AtomicBool::new(false);
    std::panic::set_hook(Box::new(|panic| {
        HAS_PANICKED.store(true, Relaxed);
        eprintln!("{panic}");
    }));
    for target in TARGETS {
        let (words, mut accepted) = (target.dictionary(), 0);
        for (at, seed) in target.seeds().take(MOST_SEEDS).enumerate() {
            let changed = Mutator::new(&words, at as u32).mutate(&seed, &seed);
            for input in [seed].into_iter().chain(changed) {
                println!("{}: {:?}", target.name, String::from_utf8_lossy(&input));
                accepted += usize::from(target.run(&input, &Budget::unlimited()));
                assert!(!HAS_PANICKED.load(Relaxed));
            }
        }
        assert!(accepted >= 10 && words.len() >= 30, "{}: {accepted}, {words:?}", target.name);
    }
}

#[test]
fn each_target_has_a_program() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let manifest = std::fs::read_to_string(folder.join("Cargo.toml")).unwrap();
    for name in TARGETS.iter().map(|target| target.name) {
        let path = format!("shims/{name}.rs");
        assert!(manifest.contains(&path) && folder.join(&path).exists(), "{path} is missing");
    }
}
