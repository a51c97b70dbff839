//! Work runs on threads of its own, so that Python's can let go of the GIL and attend to Ctrl-C.

use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::errors;

const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// How long work that was stopped gets to end, before it is left to do so in the background.
const GRACE: Duration = Duration::from_millis(80);

/// Starts `work`, which can be `ahead` results ahead of the one who receives them.
pub fn start<T: Send + 'static>(
    ahead: usize,
    work: impl FnOnce(SyncSender<T>) + Send + 'static,
) -> PyResult<Receiver<T>> {
    let (sender, receiver) = sync_channel(ahead);
    let refused = |error| PyRuntimeError::new_err(format!("no thread could start: {error}"));
    cavil::internal::start(move || work(sender)).map_err(refused)?;
    Ok(receiver)
}

/// The next result. If a signal handler or `tick` raises meanwhile, `stop` is called first.
pub fn receive<T: Send>(
    py: Python,
    results: &mut Receiver<T>,
    stop: impl FnOnce(),
    mut tick: impl FnMut(Python) -> PyResult<()>,
) -> PyResult<T> {
    loop {
        let waiting = &mut *results;
        match py.detach(move || waiting.recv_timeout(POLL_INTERVAL)) {
            Ok(result) => return Ok(result),
            Err(RecvTimeoutError::Disconnected) => {
                return Err(errors::internal("the work panicked"));
            }
            Err(RecvTimeoutError::Timeout) => {}
        }
        if let Err(raised) = py.check_signals().and_then(|()| tick(py)) {
            stop();
            py.detach(move || drop(results.recv_timeout(GRACE)));
            return Err(raised);
        }
    }
}

/// The result of `work`, which `stop` can cut short.
pub fn run<T: Send + 'static>(
    py: Python,
    stop: impl FnOnce(),
    work: impl FnOnce() -> T + Send + 'static,
) -> PyResult<T> {
    receive(py, &mut start(1, |sender| drop(sender.send(work())))?, stop, |_| Ok(()))
}
