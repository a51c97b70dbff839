//! The same stop in a program that uses the library, and so lives on afterwards.

use std::path::Path;
use std::time::{Duration, Instant};

use cavil::{Checker, Options};

use crate::Result;

/// The process counts as idle once it uses less than a tenth of this in as much time.
const GLANCE: Duration = Duration::from_millis(50);
const MOST_GLANCES: usize = 200;

#[derive(Clone, Copy)]
pub struct Call {
    pub lateness: Duration,
    /// The processor time that threads left behind take.
    pub afterwards: Duration,
}

/// Does what `cavil check FILE --option=value...` does. Other commands give nothing.
pub fn call(words: &str, folder: &Path, timeout: Duration) -> Result<Option<Call>> {
    let mut words = words.split(' ');
    let (Some("check"), Some(file)) = (words.next(), words.next().filter(|it| *it != "-")) else {
        return Ok(None);
    };
    let mut options = Options::default().with("timeout", &timeout.as_secs_f64().to_string())?;
    for (name, value) in words.filter_map(|word| word.strip_prefix("--")?.split_once('=')) {
        options.set(name, value)?;
    }
    let (checker, due) = (Checker::new(options), Instant::now() + timeout);
    let theory = checker.read_file(folder.join(file))?;
    let _report = checker.check(&theory.conjectures()[0])?;
    let (lateness, returned) = (due.elapsed(), processor_time());
    for _ in 0..MOST_GLANCES {
        let before = processor_time();
        std::thread::sleep(GLANCE);
        if processor_time() - before < GLANCE / 10 {
            break;
        }
    }
    Ok(Some(Call { lateness, afterwards: processor_time() - returned }))
}

#[allow(unsafe_code)]
fn processor_time() -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: this writes only through the pointer.
    unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}
