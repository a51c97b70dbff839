//! Gets the texts of files and streams, which may keep their reader waiting for ever.

use std::io::Read;
use std::path::Path;
use std::time::{Duration, Instant};

use cavil_formats::{Diagnostic, Source};

use super::Checker;
use crate::supervise::supervise_strictly;

/// An ordinary file of up to this many bytes comes too quickly to need watching.
const SMALL_FILE: u64 = 1 << 20;

/// A text that has arrived.
pub struct Fetched {
    /// The text.
    pub source: Source,
    /// The time that it took, as far as that counts against the limit.
    pub wait: Duration,
}

impl Checker {
    pub(crate) fn fetch_file(&self, path: &Path) -> Result<Fetched, Diagnostic> {
        let (size_limit, own) = (self.options.size_limit, path.to_owned());
        let size = path.metadata().ok().filter(|it| it.is_file()).map(|it| it.len());
        let read = move || Source::from_file(&own, size_limit);
        if size.is_some_and(|size| size <= SMALL_FILE || size > size_limit) {
            return Ok(Fetched { source: read()?, wait: Duration::ZERO });
        }
        self.fetch(size.unwrap_or(0), read)
    }

    pub(crate) fn fetch_stream(
        &self,
        name: &str,
        stream: impl Read + Send + 'static,
    ) -> Result<Fetched, Diagnostic> {
        let (size_limit, name) = (self.options.size_limit, name.to_owned());
        self.fetch(0, move || Source::from_reader(&name, stream, size_limit))
    }

    /// Whoever writes to a pipe may take long, so only a time limit that was asked for applies.
    fn fetch(
        &self,
        bytes: u64,
        read: impl FnOnce() -> Result<Source, Diagnostic> + Send + 'static,
    ) -> Result<Fetched, Diagnostic> {
        let (start, timeout) = (Instant::now(), self.options.timeout);
        let budget = self.context(timeout.unwrap_or(Duration::MAX)).budget;
        budget.reserve(bytes)?;
        let source = supervise_strictly("the reader", &budget, read).unwrap_or_else(|reason| {
            budget.check()?;
            Err(Diagnostic::error(reason.message))
        })?;
        Ok(Fetched { source, wait: timeout.map_or(Duration::ZERO, |_| start.elapsed()) })
    }
}
