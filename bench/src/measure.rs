//! Runs a command, and measures its time and peak memory.

use std::io::{self, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

/// One run of a command.
pub struct Measurement {
    /// The exit status; `None` after a signal, as when the limit was passed.
    pub status: Option<i32>,
    pub output: String,
    pub wall: Duration,
    /// User and system time, on all cores.
    pub cpu: Duration,
    /// The peak resident memory. Linux counts it from before `exec`, so keep this program small.
    pub peak_bytes: u64,
}

/// Runs `command` for at most `limit`, keeping its standard output and dropping its errors.
pub fn run(command: &mut Command, limit: Duration) -> io::Result<Measurement> {
    let mut output = Vec::new();
    let measurement = run_into(command, limit, &mut output)?;
    Ok(Measurement { output: String::from_utf8_lossy(&output).into_owned(), ..measurement })
}

/// The same, but what it prints goes to `output`.
pub fn run_into(
    command: &mut Command,
    limit: Duration,
    output: &mut impl Write,
) -> io::Result<Measurement> {
    let start = Instant::now();
    let spawned = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
    let mut child = spawned.map_err(|error| {
        io::Error::new(error.kind(), format!("{}: {error}", command.get_program().display()))
    })?;
    let mut stdout = child.stdout.take().expect("it is piped");
    let (done, waiting) = channel::<()>();
    std::thread::scope(|scope| {
        let child = &mut child;
        scope.spawn(move || {
            if waiting.recv_timeout(limit) == Err(RecvTimeoutError::Timeout) {
                let _ = child.kill();
            }
        });
        let read = io::copy(&mut stdout, output);
        drop(done);
        read
    })?;
    let (status, usage) = reap(child.id())?;
    let time = |it: libc::timeval| Duration::new(it.tv_sec as u64, it.tv_usec as u32 * 1000);
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    Ok(Measurement {
        status: libc::WIFEXITED(status).then(|| libc::WEXITSTATUS(status)),
        wall: start.elapsed(),
        output: String::new(),
        cpu: time(usage.ru_utime) + time(usage.ru_stime),
        peak_bytes: usage.ru_maxrss as u64 * unit,
    })
}

/// The middle of some times, of which there is at least one.
pub fn median(times: impl IntoIterator<Item = Duration>) -> Duration {
    let mut times: Vec<Duration> = times.into_iter().collect();
    times.sort();
    times[times.len() / 2]
}

#[allow(unsafe_code)]
fn reap(id: u32) -> io::Result<(i32, libc::rusage)> {
    // SAFETY: all zeros is a valid `rusage`, and `wait4` writes only through the two pointers.
    unsafe {
        let (mut status, mut usage) = (0, std::mem::zeroed());
        match libc::wait4(id as libc::pid_t, &mut status, 0, &mut usage) {
            -1 => Err(io::Error::last_os_error()),
            _ => Ok((status, usage)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_has_its_status_output_and_memory() {
        let mut command = Command::new("sh");
        let done = run(command.args(["-c", "echo hi; exit 3"]), Duration::from_secs(60)).unwrap();
        assert_eq!((done.status, &*done.output), (Some(3), "hi\n"));
        assert!(done.peak_bytes > 100_000);
    }

    #[test]
    fn a_run_past_the_limit_is_killed() {
        let done = run(Command::new("sleep").arg("600"), Duration::from_millis(10)).unwrap();
        assert_eq!(done.status, None);
    }
}
