//! Joins the targets to libFuzzer.

pub use cavil_fuzz_targets::{Fuzzer, Mutator};
pub use libfuzzer_sys;

/// The entry points for the target that has the program's name.
#[macro_export]
macro_rules! shim {
    () => {
        use std::sync::LazyLock;

        use $crate::libfuzzer_sys::{fuzz_crossover, fuzz_mutator, fuzz_target, fuzzer_mutate};
        use $crate::{Fuzzer, Mutator};

        static FUZZER: LazyLock<Fuzzer> = LazyLock::new(|| Fuzzer::start(env!("CARGO_BIN_NAME")));

        fuzz_target!(|input: &[u8]| FUZZER.run(input));

        fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
            let own = &bytes[..size];
            match Mutator::new(&FUZZER.words, seed).mutate(own, own) {
                Some(new) if new.len() <= most && !seed.is_multiple_of(4) => {
                    bytes[..new.len()].copy_from_slice(&new);
                    new.len()
                }
                _ => fuzzer_mutate(bytes, size, most),
            }
        });

        fuzz_crossover!(|own: &[u8], donor: &[u8], bytes: &mut [u8], seed: u32| {
            let new = Mutator::new(&FUZZER.words, seed).mutate(own, donor);
            let new = new.filter(|it| it.len() <= bytes.len()).unwrap_or_default();
            bytes[..new.len()].copy_from_slice(&new);
            new.len()
        });
    };
}
