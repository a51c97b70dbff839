//! Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use cavil::Checker;

use crate::status::Status;

/// How long the main thread gets to print what it has.
const GRACE: Duration = Duration::from_millis(170);
/// The same, if it must first tell a server to stop.
const REMOTE_GRACE: Duration = Duration::from_millis(2500);

static HAS_SERVER: AtomicBool = AtomicBool::new(false);

/// Leaves time after Ctrl-C to cancel a job.
pub fn allow_for_a_server() {
    HAS_SERVER.store(true, Relaxed);
}

/// Has Ctrl-C stop whatever `checker` is doing.
pub fn stop_on_interrupt(checker: &Checker) {
    let interrupter = checker.interrupter();
    on_interrupt(move || interrupter.interrupt());
}

/// On Ctrl-C calls `stop`, and soon after ends the process, which may be waiting for input.
pub fn on_interrupt(stop: impl Fn() + Send + 'static) {
    // Should the handler not take, Ctrl-C still ends the process in the usual way.
    let _ = ctrlc::set_handler(move || {
        stop();
        std::thread::sleep(if HAS_SERVER.load(Relaxed) { REMOTE_GRACE } else { GRACE });
        std::process::exit(Status::Interrupted.code().into());
    });
}
