//! The limit is on the whole process, so this test has one to itself.

#![cfg(all(target_os = "linux", target_env = "gnu"))]

use std::hint::black_box;

use cavil_sat::{Budget, Stop};

#[test]
fn only_memory_that_is_in_use_counts_against_the_limit() {
    let resident = || memory_stats::memory_stats().unwrap().physical_mem as u64;
    let limit = resident() + (50 << 20);
    for look in [Budget::spend, Budget::reserve] {
        let ask = || look(&Budget::unlimited().with_memory_limit(limit), 1 << 20);
        let mut blocks: Vec<Vec<u8>> = (0..100_000).map(|_| black_box(vec![1; 1000])).collect();
        assert_eq!(ask(), Err(Stop::Memory));

        // The few that stay keep the allocator from shrinking its heaps.
        blocks.iter_mut().enumerate().filter(|(at, _)| at % 1000 != 999).for_each(|(_, block)| {
            *block = Vec::new();
        });
        assert!(resident() > limit);
        assert_eq!(ask(), Ok(()));
    }
}
