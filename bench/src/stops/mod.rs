//! How late Cavil stops at a time limit and at Ctrl-C, and how far it passes a memory limit.

mod cases;
mod library;

use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::{Result, measure};
use cases::{Case, Moments};

const MOST_LATENESS: Duration = Duration::from_millis(200);
/// A process that is this late is killed.
const PATIENCE: Duration = Duration::from_secs(10);
const MEMORY_LIMIT: u64 = 200 << 20;
const MOST_MEMORY: u64 = MEMORY_LIMIT * 3 / 2;

#[derive(clap::Args)]
pub struct Arguments {
    /// Only the cases whose descriptions contain one of these
    words: Vec<String>,
}

pub fn run(cavil: &Path, arguments: &Arguments) -> Result {
    let (folder, cavil) = (tempfile::tempdir()?, cavil.canonicalize()?);
    cases::write_inputs(folder.path())?;
    let command = |words: &str| {
        let mut command = Command::new(&cavil);
        command.current_dir(folder.path()).args(words.split(' '));
        command
    };
    let is_wanted = |what: &str| {
        arguments.words.is_empty() || arguments.words.iter().any(|it| what.contains(it))
    };
    let mut missed = Vec::new();
    heed_interrupts();
    // These come first, since a child's peak counts the memory of this process.
    println!("| under a limit of {} MiB | peak MiB |\n|-|-|", MEMORY_LIMIT >> 20);
    for &(what, words) in cases::HUNGRY.iter().filter(|it| is_wanted(it.0)) {
        let run =
            measure::run(command(words).arg(format!("--memory={MEMORY_LIMIT}")), 6 * PATIENCE)?;
        println!("| {what} | {} |", run.peak_bytes >> 20);
        missed.extend((run.peak_bytes > MOST_MEMORY || run.status != Some(3)).then_some(what));
    }
    println!(
        "\n| stopped in | time limit, ms late | Ctrl-C, ms | library, ms late | processor ms afterwards |\n|-|-|-|-|-|"
    );
    for case in cases::all().into_iter().filter(|it| is_wanted(it.what)) {
        let (mut late, mut afterwards) = ([Duration::ZERO; 3], None);
        for moment in moments(&case, command(case.words))? {
            let timed = lateness(
                command(case.words).arg(format!("--timeout={}", moment.as_secs_f64())),
                moment,
                false,
            )?;
            let interrupted = lateness(&mut command(case.words), moment, true)?;
            let call = library::call(case.words, folder.path(), moment)?;
            let now = [timed, interrupted, call.map_or(Duration::ZERO, |it| it.lateness)];
            late = [0, 1, 2].map(|at| late[at].max(now[at]));
            afterwards = afterwards.max(call.map(|it| it.afterwards));
        }
        let [timed, interrupted, called] = late.map(|it| it.as_millis());
        let library = afterwards.map_or("|".into(), |it| format!("{called} | {}", it.as_millis()));
        println!("| {} | {timed} | {interrupted} | {library} |", case.what);
        missed.extend(late.iter().any(|it| *it > MOST_LATENESS).then_some(case.what));
    }
    if !missed.is_empty() {
        return Err(format!("these miss a target: {}", missed.join("; ")).into());
    }
    Ok(())
}

fn moments(case: &Case, mut command: Command) -> Result<Vec<Duration>> {
    Ok(match case.moments {
        Moments::At(millis) => vec![Duration::from_millis(millis)],
        Moments::Throughout => {
            let whole = lateness(&mut command, Duration::ZERO, false)?;
            [1, 3, 5, 7].map(|eighths| whole * eighths / 8).into()
        }
    })
}

/// How long after `moment` the process ends. Its standard input stays open and silent.
fn lateness(command: &mut Command, moment: Duration, interrupts: bool) -> Result<Duration> {
    let mut due = Instant::now() + moment;
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    std::thread::sleep(moment);
    if interrupts {
        due = Instant::now();
        interrupt(&child);
    }
    loop {
        match child.try_wait()? {
            Some(status) if status.code() == Some(70) => {
                return Err(format!("{command:?} failed").into());
            }
            Some(_) => return Ok(due.elapsed()),
            None if due.elapsed() > PATIENCE => child.kill()?,
            None => {}
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[allow(unsafe_code)]
fn interrupt(child: &Child) {
    // SAFETY: a plain system call. The child is not yet reaped, so its id is still its own.
    unsafe { libc::kill(child.id() as libc::pid_t, libc::SIGINT) };
}

/// A shell starts a background job with SIGINT ignored, and the children would inherit that.
#[allow(unsafe_code)]
fn heed_interrupts() {
    // SAFETY: this installs no handler.
    unsafe { libc::signal(libc::SIGINT, libc::SIG_DFL) };
}
