//! Limits on a process tree, and the meter that keeps them.

use std::path::Path;
use std::time::{Duration, Instant};

use super::{TICK, Usage, system, tree};
use crate::{Failure, files};

/// The most that wall time exceeds processor time, as in CoVeriTeam.
const LONGEST_WAIT: Duration = Duration::from_secs(30);
const SHORTEST_WAIT: Duration = Duration::from_secs(1);
const DISK_INTERVAL: Duration = Duration::from_millis(100);
/// Looking takes at most one part in this many of a core.
const LOOKING_SHARE: u32 = 20;

/// What a tool may use, with all its processes together.
#[derive(Clone, Debug)]
pub struct Limits {
    /// Processor time.
    pub cpu: Duration,
    /// If not given, it follows from the processor time.
    pub wall: Option<Duration>,
    /// Bytes that are resident.
    pub memory: u64,
    /// Bytes that are printed.
    pub output: u64,
    /// Bytes in files.
    pub disk: u64,
    /// Threads count too.
    pub processes: usize,
    /// Only passed on to a tool-info module.
    pub cores: Option<usize>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            cpu: Duration::from_secs(900),
            wall: None,
            memory: 8_000_000_000,
            output: 20_000_000,
            disk: 4_000_000_000,
            processes: 1024,
            cores: None,
        }
    }
}

impl Limits {
    pub(crate) fn wall(&self) -> Duration {
        self.wall.unwrap_or(self.cpu.saturating_add(self.cpu.clamp(SHORTEST_WAIT, LONGEST_WAIT)))
    }
}

/// A time as BenchExec writes it, such as `2 min`, though fractions are allowed.
pub(crate) fn parse_time(text: &str) -> Option<Duration> {
    let units = [("", 1.0), ("ms", 1e-3), ("s", 1.0), ("min", 60.0), ("h", 3600.0), ("d", 86400.0)];
    Duration::try_from_secs_f64(quantity(text, &units)?).ok()
}

/// A size as BenchExec writes it, such as `8 GB`, or in powers of 1024 as Cavil's flags have it.
pub(crate) fn parse_size(text: &str) -> Option<u64> {
    let mut units = vec![("", 1.0), ("B", 1.0)];
    let names = [["kB", "KiB", "K"], ["MB", "MiB", "M"], ["GB", "GiB", "G"], ["TB", "TiB", "T"]];
    for (power, [decimal, binary, short]) in (1..).zip(names) {
        let [thousands, blocks] = [1000f64, 1024.0].map(|base| base.powi(power));
        units.extend([(decimal, thousands), (binary, blocks), (short, blocks)]);
    }
    Some(quantity(text, &units)? as u64).filter(|&bytes| bytes > 0)
}

fn quantity(text: &str, units: &[(&str, f64)]) -> Option<f64> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let (_, factor) = units.iter().find(|(name, _)| name.eq_ignore_ascii_case(unit.trim()))?;
    Some(number.trim().parse::<f64>().ok()? * factor).filter(|&it| it > 0.0)
}

/// What a running tree has used.
pub(super) struct Meter<'a> {
    limits: &'a Limits,
    root: u32,
    folders: &'a [&'a Path],
    start: Instant,
    next_look: Instant,
    next_weighing: Instant,
    cpu: Duration,
    memory: u64,
    unlinked: u64,
}

impl<'a> Meter<'a> {
    pub fn new(limits: &'a Limits, root: u32, folders: &'a [&'a Path]) -> Self {
        let start = Instant::now();
        let (next_look, next_weighing) = (start + TICK, start + DISK_INTERVAL);
        Self {
            limits,
            root,
            folders,
            start,
            next_look,
            next_weighing,
            cpu: Duration::ZERO,
            memory: 0,
            unlinked: 0,
        }
    }

    pub fn check(&mut self) -> Result<(), Failure> {
        let (now, wall) = (Instant::now(), self.limits.wall());
        if now - self.start > wall {
            return Err(Failure::timeout(format!("it was still running after {wall:?}")));
        }
        if now >= self.next_look {
            let sample = tree::sample(self.root, self.limits);
            (self.cpu, self.memory) = (self.cpu.max(sample.cpu), self.memory.max(sample.memory));
            self.unlinked = sample.unlinked;
            self.next_look = now + (now.elapsed() * LOOKING_SHARE).clamp(TICK, 10 * TICK);
            if sample.threads > self.limits.processes {
                let limit = self.limits.processes;
                return Err(Failure::error(format!(
                    "it started more than {limit} processes and threads"
                )));
            }
        }
        if now >= self.next_weighing || self.unlinked > self.limits.disk {
            self.weigh()?;
            self.next_weighing = now + DISK_INTERVAL.max(now.elapsed() * LOOKING_SHARE);
        }
        self.within()
    }

    /// The processor time and the memory in the end, and whether they are within the limits.
    pub fn finish(mut self, usage: Usage) -> (Duration, u64, Result<(), Failure>) {
        (self.cpu, self.memory) = (self.cpu.max(usage.cpu), self.memory.max(usage.memory));
        (self.cpu, self.memory, self.within().and_then(|()| self.weigh()))
    }

    fn within(&self) -> Result<(), Failure> {
        let Limits { cpu, memory, .. } = *self.limits;
        if self.memory > memory {
            Err(Failure::error(format!("it took more than {} MB of memory", memory as f64 / 1e6)))
        } else if self.cpu > cpu {
            Err(Failure::timeout(format!("it took more than {cpu:?} of processor time")))
        } else {
            Ok(())
        }
    }

    fn weigh(&self) -> Result<(), Failure> {
        let mut bytes = self.unlinked;
        for folder in self.folders {
            // Files come and go while they are counted. The next look will see them.
            for (path, _) in files::below(folder).unwrap_or_default() {
                bytes +=
                    folder.join(path).symlink_metadata().map_or(0, |it| system::bytes_on_disk(&it));
            }
        }
        if bytes > self.limits.disk {
            return Err(Failure::error("it wrote more than its `disklimit`"));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantities_have_benchexec_s_units() {
        let sizes = ["8 GB", "200MB", "1 KiB", "2G", "15"].map(|it| parse_size(it).unwrap());
        assert_eq!(sizes, [8_000_000_000, 200_000_000, 1024, 2 << 30, 15]);
        let times = ["2 min", "10 s", "0.5", "1h"].map(|it| parse_time(it).unwrap().as_millis());
        assert_eq!(times, [120_000, 10_000, 500, 3_600_000]);
        for text in ["", "0", "-1 s", "GB", "1 parsec", "nan"] {
            assert!(parse_size(text).is_none() && parse_time(text).is_none(), "{text}");
        }
    }
}
