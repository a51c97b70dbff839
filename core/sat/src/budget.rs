//! The limits that every long loop polls: a deadline, memory, an amount of work and a cancel flag.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use crate::memory::{reclaim, resident_bytes};

/// Work between two looks at the clock.
const CLOCK_INTERVAL: u64 = 1 << 11;
/// Work between two looks at the resident memory, which costs a system call.
const MEMORY_INTERVAL: u64 = 1 << 18;

/// Why a computation ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum Stop {
    /// The deadline passed.
    #[error("the time limit was reached")]
    Timeout,
    /// The process outgrew the memory limit, or was about to.
    #[error("the memory limit was reached")]
    Memory,
    /// The allowance of work was used up.
    #[error("the work limit was reached")]
    Work,
    /// Somebody called [`Budget::cancel`].
    #[error("the search was cancelled")]
    Cancelled,
}

/// Hears of the work done under a budget, and may block to let another thread take its turn.
pub trait Pacer: Send + Sync {
    /// Called now and then with the budget's total work so far.
    fn worked(&self, total: u64);
}

/// Limits on a computation. Clones share one account.
///
/// Work is counted in units of roughly 20 ns (one gate, one evaluation step) and never by the
/// clock, so that limits on work give the same result on every run.
#[derive(Clone, Default)]
pub struct Budget(Arc<Account>);

#[derive(Default)]
struct Account {
    parent: Option<Budget>,
    deadline: Option<Instant>,
    memory_limit: Option<u64>,
    work_limit: Option<u64>,
    pacer: Option<Arc<dyn Pacer>>,
    cancelled: AtomicBool,
    out_of_memory: AtomicBool,
    reclaimed: OnceLock<()>,
    work: AtomicU64,
}

impl Budget {
    /// A budget that stops only when cancelled.
    pub fn unlimited() -> Self {
        Self::default()
    }

    /// A part of this budget that can be cancelled on its own.
    pub fn child(&self) -> Self {
        self.narrowed(|_| {})
    }

    /// A part of this budget that also ends `timeout` from now.
    pub fn with_timeout(&self, timeout: Duration) -> Self {
        let deadline = Instant::now().checked_add(timeout);
        self.narrowed(|account| account.deadline = deadline)
    }

    /// A part of this budget that also ends when the process holds more than `bytes`.
    pub fn with_memory_limit(&self, bytes: u64) -> Self {
        self.narrowed(|account| account.memory_limit = Some(bytes))
    }

    /// A part of this budget that also ends after `work` units.
    pub fn with_work_limit(&self, work: u64) -> Self {
        self.narrowed(|account| account.work_limit = Some(work))
    }

    /// A part of this budget whose work is reported to `pacer`.
    #[doc(hidden)]
    pub fn with_pacer(&self, pacer: Arc<dyn Pacer>) -> Self {
        self.narrowed(|account| account.pacer = Some(pacer))
    }

    fn narrowed(&self, limit: impl FnOnce(&mut Account)) -> Self {
        let mut account = Account::default();
        account.parent = Some(self.clone());
        limit(&mut account);
        Self(Arc::new(account))
    }

    /// Stops everything that runs under this budget or a part of it.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// The work done so far. Work under a part of this budget arrives in batches.
    pub fn work(&self) -> u64 {
        self.0.work.load(Relaxed)
    }

    /// The time until the nearest deadline, if there is one.
    pub fn remaining(&self) -> Option<Duration> {
        let deadline = self.accounts().filter_map(|account| account.deadline).min()?;
        Some(deadline.saturating_duration_since(Instant::now()))
    }

    /// Records `work` and, every so often, checks the limits. Cheap enough for an inner loop.
    ///
    /// A later call may succeed after an earlier one failed, so pass a failure on at once.
    #[inline]
    pub fn spend(&self, work: u64) -> Result<(), Stop> {
        let before = self.0.work.fetch_add(work, Relaxed);
        let batches = before.wrapping_add(work) / CLOCK_INTERVAL - before / CLOCK_INTERVAL;
        if batches == 0 { Ok(()) } else { self.settle(before, work, batches * CLOCK_INTERVAL) }
    }

    #[cold]
    fn settle(&self, before: u64, work: u64, batched: u64) -> Result<(), Stop> {
        self.0.worked(before, before + work);
        for account in self.accounts().skip(1) {
            let before = account.work.fetch_add(batched, Relaxed);
            account.worked(before, before + batched);
        }
        self.check()
    }

    /// Checks the limits now.
    pub fn check(&self) -> Result<(), Stop> {
        let now = Instant::now();
        self.accounts().try_for_each(|account| account.check(now))
    }

    /// Fails if allocating `bytes` more would pass the memory limit. Call it before a large allocation.
    pub fn reserve(&self, bytes: u64) -> Result<(), Stop> {
        const TOO_SMALL_TO_MATTER: u64 = 1 << 20;
        let fits = || bytes < isize::MAX as u64 && self.accounts().all(|it| it.has_room(bytes));
        if bytes < TOO_SMALL_TO_MATTER || fits() { Ok(()) } else { Err(Stop::Memory) }
    }

    fn accounts(&self) -> impl Iterator<Item = &Account> {
        std::iter::successors(Some(&*self.0), |account| account.parent.as_ref().map(|up| &*up.0))
    }
}

impl Account {
    fn worked(&self, before: u64, after: u64) {
        if before / MEMORY_INTERVAL != after / MEMORY_INTERVAL && !self.has_room(0) {
            self.out_of_memory.store(true, Relaxed);
        }
        if let Some(pacer) = &self.pacer {
            pacer.worked(after);
        }
    }

    /// The first lack of room may be due to what earlier work left, so it is looked into.
    fn has_room(&self, bytes: u64) -> bool {
        let Some(limit) = self.memory_limit else { return true };
        let Some(most) = limit.checked_sub(bytes) else { return false };
        resident_bytes() <= most || {
            let may_wait = || self.parent.as_ref().is_none_or(|parent| parent.check().is_ok());
            self.reclaimed.get_or_init(|| reclaim(most.min(limit / 4), may_wait));
            resident_bytes() <= most
        }
    }

    fn check(&self, now: Instant) -> Result<(), Stop> {
        if self.cancelled.load(Relaxed) {
            Err(Stop::Cancelled)
        } else if self.out_of_memory.load(Relaxed) {
            Err(Stop::Memory)
        } else if self.deadline.is_some_and(|deadline| now >= deadline) {
            Err(Stop::Timeout)
        } else if self.work_limit.is_some_and(|limit| self.work.load(Relaxed) > limit) {
            Err(Stop::Work)
        } else {
            Ok(())
        }
    }
}

impl Drop for Account {
    /// Passes up the last, partial batch, so that many short-lived parts still add up.
    fn drop(&mut self) {
        if let Some(parent) = &self.parent {
            let _ = parent.spend(*self.work.get_mut() % CLOCK_INTERVAL);
        }
    }
}

impl std::fmt::Debug for Budget {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Budget").field("work", &self.work()).finish_non_exhaustive()
    }
}
