//! Threads with large stacks. One that has done its job waits a little for another, since starting
//! threads would otherwise be a large part of a small check.

use std::io;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

const STACK_SIZE: usize = 8 << 20;
/// How long a thread waits for another job before it ends.
const PATIENCE: Duration = Duration::from_millis(100);

type Job = Box<dyn FnOnce() + Send>;

/// The ways to the threads that wait, the latest last. Some may have ended since.
struct Idle {
    process: u32,
    threads: Vec<SyncSender<Job>>,
}

static IDLE: Mutex<Idle> = Mutex::new(Idle { process: 0, threads: Vec::new() });

/// Runs `job` at once on another thread, which nobody joins.
pub fn start(job: impl FnOnce() + Send + 'static) -> io::Result<()> {
    let mut job: Job = Box::new(job);
    while let Some(thread) = idle().and_then(|mut idle| idle.threads.pop()) {
        match thread.send(job) {
            Ok(()) => return Ok(()),
            Err(refused) => job = refused.0,
        }
    }
    let thread = std::thread::Builder::new().name("cavil".into()).stack_size(STACK_SIZE);
    thread.spawn(move || serve(job)).map(drop)
}

fn serve(first: Job) {
    // The channel has no room, so no job can be left in it when this thread gives up.
    let (sender, jobs) = sync_channel(0);
    let mut next = Some(first);
    while let Some(job) = next {
        job();
        let is_listed = idle().map(|mut idle| idle.threads.push(sender.clone()));
        next = is_listed.and_then(|()| jobs.recv_timeout(PATIENCE).ok());
    }
}

/// The list, unless it is in use. A forked child has none of its parent's threads, so it neither
/// waits for a lock that one of them may have held, nor touches their channels.
fn idle() -> Option<MutexGuard<'static, Idle>> {
    let (process, mut idle) = (std::process::id(), IDLE.try_lock().ok()?);
    if idle.process != process {
        std::mem::forget(std::mem::replace(&mut *idle, Idle { process, threads: Vec::new() }));
    }
    Some(idle)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::sync::mpsc::channel;
    use std::sync::{Arc, Barrier};

    use super::*;

    #[test]
    fn jobs_in_a_row_share_threads() {
        let (sender, receiver) = channel();
        let run = |_| {
            let sender = sender.clone();
            start(move || sender.send(std::thread::current().id()).unwrap()).unwrap();
            receiver.recv().unwrap()
        };
        assert!((0..200).map(run).collect::<HashSet<_>>().len() < 200);
    }

    #[test]
    fn no_job_waits_for_another_or_for_a_thread_that_has_ended() {
        for _ in 0..2 {
            let barrier = Arc::new(Barrier::new(9));
            for _ in 0..8 {
                let barrier = barrier.clone();
                start(move || _ = barrier.wait()).unwrap();
            }
            barrier.wait();
            std::thread::sleep(PATIENCE);
        }
    }
}
