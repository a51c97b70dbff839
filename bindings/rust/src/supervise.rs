//! Keeps a time limit even where the work does not poll its budget, as while it frees memory.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Sender, channel};
use std::time::{Duration, Instant};

use cavil_logic::{Reason, ReasonKind};
use cavil_sat::{Budget, Stop};

const POLL_INTERVAL: Duration = Duration::from_millis(10);
const POLLS_IN_A_TICK: u32 = 5;
/// How long work may go on after its budget has stopped, to say what it has.
const GRACE: Duration = Duration::from_millis(120);
pub(crate) const NO_THREAD: &str = "no thread could start";

enum Message<N, T> {
    News(N),
    Done(Result<T, Reason>),
}

/// Runs `work` on a thread of its own, which is left behind if it outlasts `budget`. The news that
/// it tells is heard on this thread. The error is the limit reached, or a panic of the `culprit`.
pub(crate) fn supervise<N: Send + 'static, T: Send + 'static>(
    culprit: &str,
    budget: &Budget,
    work: impl FnOnce(&dyn Fn(N)) -> T + Send + 'static,
    hear: impl Fn(N),
) -> Result<T, Reason> {
    oversee(culprit, budget, GRACE, work, hear, || ())
}

/// Like [`supervise`], for work that tells no news. `tick` is called now and then instead.
pub(crate) fn supervise_ticking<T: Send + 'static>(
    culprit: &str,
    budget: &Budget,
    work: impl FnOnce() -> T + Send + 'static,
    tick: impl Fn(),
) -> Result<T, Reason> {
    oversee(culprit, budget, GRACE, |_| work(), |()| (), tick)
}

/// Like [`supervise`], for work that has nothing to say once it is stopped.
pub(crate) fn supervise_strictly<T: Send + 'static>(
    culprit: &str,
    budget: &Budget,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Reason> {
    oversee(culprit, budget, Duration::ZERO, |_| work(), |()| (), || ())
}

fn oversee<N: Send + 'static, T: Send + 'static>(
    culprit: &str,
    budget: &Budget,
    grace: Duration,
    work: impl FnOnce(&dyn Fn(N)) -> T + Send + 'static,
    hear: impl Fn(N),
    tick: impl Fn(),
) -> Result<T, Reason> {
    let (sender, receiver) = channel();
    let teller: Sender<Message<N, T>> = sender.clone();
    let tell = move |news| _ = teller.send(Message::News(news));
    spawn(culprit, move || work(&tell), move |done| _ = sender.send(Message::Done(done)))?;
    let mut stopped: Option<(Stop, Instant)> = None;
    let mut polls = (1..=POLLS_IN_A_TICK).cycle();
    loop {
        match receiver.recv_timeout(POLL_INTERVAL) {
            Ok(Message::Done(done)) => return done,
            Ok(Message::News(news)) => hear(news),
            Err(_) if polls.next() == Some(POLLS_IN_A_TICK) => tick(),
            Err(_) => {}
        }
        stopped = stopped.or_else(|| Some((budget.check().err()?, Instant::now())));
        if let Some((stop, _)) = stopped.filter(|(_, since)| since.elapsed() >= grace) {
            return Err(stop.into());
        }
    }
}

/// Starts `work` on a thread that nobody joins. That passes on its result, or the internal error
/// that a panic amounts to.
pub(crate) fn spawn<T>(
    culprit: &str,
    work: impl FnOnce() -> T + Send + 'static,
    finish: impl FnOnce(Result<T, Reason>) + Send + 'static,
) -> Result<(), Reason> {
    let name = culprit.to_owned();
    let run =
        move || finish(catch_unwind(AssertUnwindSafe(work)).map_err(|it| panicked(&name, &*it)));
    let refused = |error| Reason::new(ReasonKind::Limit, format!("{NO_THREAD}: {error}"));
    crate::threads::start(run).map_err(refused)
}

fn panicked(culprit: &str, panic: &(dyn Any + Send)) -> Reason {
    let message = panic.downcast_ref::<String>().map(String::as_str);
    let message = message.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
    Reason::new(ReasonKind::Internal, format!("{culprit} panicked: {message}"))
}
