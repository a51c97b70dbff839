//! Standard output for results; standard error for progress, warnings and errors.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use cavil::Diagnostic;

use crate::sink;
use crate::status::Status;

/// The status with which a shell reports a process whose reader went away.
const BROKEN_PIPE: i32 = 141;
const CLEAR_LINE: &str = "\r\x1b[K";

static SHOWS_PROGRESS: AtomicBool = AtomicBool::new(false);

/// Prints a result, or ends the process if results cannot be written.
pub fn result(text: &str) {
    clear_progress();
    sink::write_whole(format!("{text}\n").as_bytes()).unwrap_or_else(|error| give_up(&error));
}

/// Ends the process, since standard output cannot be written.
pub fn give_up(error: &io::Error) -> ! {
    if error.kind() == ErrorKind::BrokenPipe {
        std::process::exit(BROKEN_PIPE);
    }
    note(&format!("error: cannot write the result: {error}"));
    std::process::exit(Status::BadInput.code().into())
}

/// Prints a line on standard error.
pub fn note(text: &str) {
    clear_progress();
    let _ = writeln!(io::stderr(), "{text}");
}

/// Prints an error or a warning.
pub fn diagnostic(diagnostic: &Diagnostic) {
    note(&diagnostic.render(has_colour(&io::stderr())));
}

/// Whether a stream is a terminal that understands escape sequences.
pub fn is_screen(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}

pub fn has_colour(stream: &impl IsTerminal) -> bool {
    is_screen(stream) && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// Shows a line on the screen until the next output. The terminal cuts it off rather than wrap it.
pub fn progress(line: &str) {
    let line = line.replace(char::is_control, " ");
    let _ = io::stderr().write_all(format!("{CLEAR_LINE}\x1b[?7l{line}\x1b[?7h").as_bytes());
    SHOWS_PROGRESS.store(true, Relaxed);
}

pub fn clear_progress() {
    if SHOWS_PROGRESS.swap(false, Relaxed) {
        let _ = io::stderr().write_all(CLEAR_LINE.as_bytes());
    }
}
