//! Process trees, as Linux shows them in `/proc`.

use std::collections::{HashMap, HashSet};
use std::fs::{read_dir, read_to_string};
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use super::{Limits, system};

/// Fields of `/proc/N/stat`, counted from the one after the name.
const PARENT: usize = 1;
const TIMES: std::ops::Range<usize> = 11..15;
const THREADS: usize = 17;
const RESIDENT: usize = 21;

/// What a tree holds now, and the time that it has taken so far.
pub(super) struct Sample {
    pub cpu: Duration,
    pub memory: u64,
    pub threads: usize,
    /// The bytes on disk of open files that no folder has any more.
    pub unlinked: u64,
}

/// The processes below `root`, parents first. The walk stops once there are more than `enough`.
pub(super) fn descendants(root: u32, enough: usize) -> Vec<u32> {
    static LISTS_CHILDREN: LazyLock<bool> =
        LazyLock::new(|| Path::new("/proc/thread-self/children").exists());
    let mut scanned = (!*LISTS_CHILDREN).then(scan);
    let (mut found, mut visited) = (vec![root], 0);
    while let Some(&process) = found.get(visited).filter(|_| found.len() - 1 <= enough) {
        found.extend(match &mut scanned {
            Some(all) => all.remove(&process).unwrap_or_default(),
            None => children(process),
        });
        visited += 1;
    }
    found.split_off(1)
}

pub(super) fn sample(root: u32, limits: &Limits) -> Sample {
    let (page, ticks_a_second) = system::units();
    let processes = descendants(root, limits.processes);
    // Parents are read first, so a child that is reaped meanwhile is missed, not counted twice.
    let all: Vec<Vec<u64>> = [root].iter().chain(&processes).filter_map(|&it| stat(it)).collect();
    let ticks: u64 = all.iter().flat_map(|fields| &fields[TIMES]).sum();
    let mut memory = page * all.iter().map(|fields| fields[RESIDENT]).sum::<u64>();
    if memory > limits.memory {
        // Pages that processes share must count once, which costs more to find out.
        memory = [root].iter().chain(&processes).map(|&process| own_share(process, page)).sum();
    }
    let threads = all.iter().skip(1).map(|fields| fields[THREADS] as usize).sum();
    let [in_memory, unlinked] = nameless_files(&processes);
    let cpu = Duration::from_millis(ticks * 1000 / ticks_a_second);
    Sample { cpu, memory: memory.max(in_memory), threads, unlinked }
}

/// The bytes in open files that have no name: in memory, and on disk. One that is mapped is
/// resident too, so the first is a bound of its own and not to be added.
fn nameless_files(processes: &[u32]) -> [u64; 2] {
    let (mut seen, mut bytes) = (HashSet::new(), [0; 2]);
    let open = processes.iter().flat_map(|process| read_dir(format!("/proc/{process}/fd")));
    for path in open.flatten().flatten().map(|entry| entry.path()) {
        if let Ok(target) = path.read_link()
            && let name = target.to_string_lossy()
            && name.ends_with(" (deleted)")
            && let Ok(file) = path.metadata()
            && seen.insert(system::identity(&file))
        {
            bytes[usize::from(!name.starts_with("/memfd:"))] += system::bytes_on_disk(&file);
        }
    }
    bytes
}

fn children(process: u32) -> Vec<u32> {
    let threads = read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let lists: String =
        threads.filter_map(|it| read_to_string(it.path().join("children")).ok()).collect();
    lists.split_whitespace().filter_map(|child| child.parse().ok()).collect()
}

/// The children of every process, for kernels that do not list them.
fn scan() -> HashMap<u32, Vec<u32>> {
    let mut children: HashMap<u32, Vec<u32>> = HashMap::new();
    let entries = read_dir("/proc").into_iter().flatten().flatten();
    for process in entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()) {
        if let Some(fields) = stat(process) {
            children.entry(fields[PARENT] as u32).or_default().push(process);
        }
    }
    children
}

fn stat(process: u32) -> Option<Vec<u64>> {
    let bytes = std::fs::read(format!("/proc/{process}/stat")).ok()?;
    // The name may hold any bytes, brackets and spaces included.
    let text = String::from_utf8_lossy(&bytes);
    let fields = text.rsplit_once(')')?.1.split_whitespace().take(RESIDENT + 1);
    Some(fields.map(|field| field.parse().unwrap_or(0)).collect::<Vec<_>>())
        .filter(|it| it.len() > RESIDENT)
}

/// The proportional set size, or all that is resident if that is not to be had.
fn own_share(process: u32, page: u64) -> u64 {
    let summary = read_to_string(format!("/proc/{process}/smaps_rollup")).unwrap_or_default();
    let line = summary.lines().find_map(|line| line.strip_prefix("Pss:"));
    let kilobytes = line.and_then(|line| line.split_whitespace().next()?.parse::<u64>().ok());
    kilobytes.map(|it| it * 1024).or_else(|| Some(stat(process)?[RESIDENT] * page)).unwrap_or(0)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn both_ways_find_a_child() {
        let mut child = std::process::Command::new("sleep").arg("60").spawn().unwrap();
        let own = std::process::id();
        let found = [descendants(own, 1000), scan().remove(&own).unwrap_or_default()];
        child.kill().and_then(|()| child.wait()).unwrap();
        assert!(found.iter().all(|all| all.contains(&child.id())), "{found:?}");
    }
}
