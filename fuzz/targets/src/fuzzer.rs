//! What happens around each input under libFuzzer.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::panic::{AssertUnwindSafe, PanicHookInfo, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use cavil_sat::{Budget, Pacer};

use crate::Target;

/// Names a folder in which to note each panic, and go on. Without it the first ends the process.
const FINDINGS: &str = "CAVIL_FUZZ_FINDINGS";
/// The processor time after which an input's budget is cancelled.
const PATIENCE: Duration = Duration::from_secs(1);
/// The processor time after which a reader that has not heeded that is said to hang.
const HANG: Duration = Duration::from_secs(3);

/// The input that is being read: when that began, and its budget.
type Current = Arc<Mutex<Option<(Duration, Budget)>>>;

/// Lives for as long as any part of an input's budget does.
struct Holders;

impl Pacer for Holders {
    fn worked(&self, _: u64) {}
}

/// One target, watched.
pub struct Fuzzer {
    /// Its dictionary.
    pub words: Vec<String>,
    target: &'static Target,
    current: Current,
    /// Holds the input, since nothing can be saved once the stack has overflowed.
    copy: Option<File>,
}

impl Fuzzer {
    /// Starts to watch the target of this name.
    pub fn start(name: &str) -> Self {
        let (target, current) = (Target::named(name).expect("it is listed"), Current::default());
        let watched = current.clone();
        std::thread::spawn(move || watch(&watched));
        let copy = std::env::var_os(FINDINGS).map(PathBuf::from).map(|folder| {
            let copy = File::create(folder.join("current")).expect("the folder can be written");
            // A hook also sees the panics that a checker catches on its threads.
            std::panic::set_hook(Box::new(move |panic| _ = note(&folder, panic)));
            copy
        });
        Self { words: target.dictionary(), target, current, copy }
    }

    /// Reads one input.
    pub fn run(&self, input: &[u8]) {
        if let Some(copy) = &self.copy {
            _ = copy.write_all_at(input, 0).and_then(|()| copy.set_len(input.len() as u64));
        }
        let holders = Arc::new(Holders);
        let budget = Budget::unlimited().with_pacer(holders.clone());
        *self.current.lock().unwrap() = Some((processor_time(), budget.clone()));
        _ = catch_unwind(AssertUnwindSafe(|| self.target.run(input, &budget)));
        // A checker leaves behind a thread that ignores its budget, so that is waited for.
        self.current.lock().unwrap().iter_mut().for_each(|it| it.1 = Budget::unlimited());
        budget.cancel();
        drop(budget);
        while Arc::strong_count(&holders) > 1 {
            std::thread::sleep(Duration::from_micros(50));
        }
        *self.current.lock().unwrap() = None;
    }
}

/// libFuzzer's own limit is on wall time, which says nothing on a busy machine.
fn watch(current: &Current) {
    loop {
        std::thread::sleep(PATIENCE / 4);
        let Some((start, budget)) = &*current.lock().unwrap() else { continue };
        let spent = processor_time() - *start;
        if spent > HANG {
            eprintln!("The reader hangs: it ignores its budget.");
            std::process::abort();
        } else if spent > PATIENCE {
            budget.cancel();
        }
    }
}

/// Keeps the shortest input that panics at each place.
fn note(folder: &Path, panic: &PanicHookInfo) -> std::io::Result<()> {
    let place = panic.location().map(ToString::to_string).unwrap_or_default();
    let name = place.rsplit("/src/").next().unwrap_or_default().replace(['/', ':', '.'], "-");
    let (path, input) =
        (folder.join(format!("panic-{name}")), std::fs::read(folder.join("current"))?);
    if path.metadata().is_ok_and(|earlier| earlier.len() <= input.len() as u64) {
        return Ok(());
    }
    std::fs::write(path.with_extension("log"), format!("{panic}\n"))?;
    std::fs::write(path, input)
}

#[allow(unsafe_code)]
fn processor_time() -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the call only writes to `time`.
    unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}
