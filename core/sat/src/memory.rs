//! The resident memory of the process, and getting rid of what earlier work left in it.

use std::time::Duration;

const PAUSE: Duration = Duration::from_millis(20);
/// After so many pauses with no fall, what is left counts as in use.
const IDLE_PAUSES: u32 = 10;
/// A smaller fall may be noise.
const LEAST_FALL: u64 = 1 << 20;

pub(crate) fn resident_bytes() -> u64 {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64)
}

/// Returns free memory to the system, and waits for the threads that a stopped search left to free
/// theirs, until only `enough` is resident or `may_wait` fails.
pub(crate) fn reclaim(enough: u64, may_wait: impl Fn() -> bool) {
    let measure = || {
        return_free_pages();
        resident_bytes()
    };
    let pause = || may_wait().then(|| std::thread::sleep(PAUSE)).is_some();
    follow_the_fall(enough, measure, pause);
}

fn follow_the_fall(enough: u64, mut measure: impl FnMut() -> u64, pause: impl Fn() -> bool) {
    let (mut lowest, mut idle) = (measure(), 0);
    while lowest > enough && idle < IDLE_PAUSES && pause() {
        let now = measure();
        (lowest, idle) = if now + LEAST_FALL <= lowest { (now, 0) } else { (lowest, idle + 1) };
    }
}

/// By itself glibc returns only what is free at the end of a heap.
#[allow(unsafe_code)]
fn return_free_pages() {
    // SAFETY: this takes the allocator's locks, and touches no memory that is in use.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::malloc_trim(0)
    };
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many of the `megabytes` are looked at. The last stays for ever.
    fn looks(megabytes: &[u64], may_wait: bool) -> usize {
        let mut count = 0;
        let measure = || {
            count += 1;
            megabytes[count.min(megabytes.len()) - 1] << 20
        };
        follow_the_fall(100 << 20, measure, || may_wait);
        count
    }

    #[test]
    fn waiting_goes_on_while_the_memory_falls() {
        let steps: Vec<u64> = [400, 300, 200, 100].iter().flat_map(|&it| [it; 8]).collect();
        assert_eq!(looks(&steps, true), 25);
    }

    #[test]
    fn waiting_ends_if_the_memory_is_in_use_or_the_time_is_up() {
        assert_eq!(looks(&[400, 300], true), 12);
        assert_eq!(looks(&[400, 500, 400, 500], true), 11);
        assert_eq!(looks(&[400, 300], false), 1);
    }
}
