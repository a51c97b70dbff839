//! Counts of what the service has done, in Prometheus's text format.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::protocol::State;

#[derive(Default)]
pub struct Metrics(Mutex<Counts>);

#[derive(Default)]
struct Counts {
    /// By the pattern of the route, and the status.
    requests: BTreeMap<(String, u16), u64>,
    jobs: BTreeMap<&'static str, u64>,
    work: Duration,
}

impl Metrics {
    pub fn answered(&self, route: &str, status: u16) {
        *self.counts().requests.entry((route.into(), status)).or_default() += 1;
    }

    pub fn job_ended(&self, state: State, time: Duration) {
        let mut counts = self.counts();
        *counts.jobs.entry(state.name()).or_default() += 1;
        counts.work += time;
    }

    pub fn text(&self, (waiting, running): (usize, usize)) -> String {
        let counts = self.counts();
        let requests = counts.requests.iter().map(|((route, status), count)| {
            format!("{{route=\"{route}\",status=\"{status}\"}} {count}")
        });
        let jobs = State::ENDINGS.map(|state| {
            let count = counts.jobs.get(state.name()).unwrap_or(&0);
            format!("{{state=\"{}\"}} {count}", state.name())
        });
        let memory = memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem);
        let one = |value: &dyn std::fmt::Display| vec![format!(" {value}")];
        let families = [
            ("cavil_requests_total", "Requests answered.", requests.collect()),
            ("cavil_jobs_total", "Jobs that have ended.", jobs.to_vec()),
            ("cavil_job_seconds_total", "The time they ran.", one(&counts.work.as_secs_f64())),
            ("cavil_jobs_waiting", "Jobs in the queue.", one(&waiting)),
            ("cavil_jobs_running", "Jobs that are running.", one(&running)),
            ("process_resident_memory_bytes", "The service's memory, without jobs.", one(&memory)),
        ];
        let mut text = String::new();
        for (name, help, samples) in families {
            let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
            text += &format!("# HELP {name} {help}\n# TYPE {name} {kind}\n");
            text.extend(samples.iter().flat_map(|sample| [name, sample, "\n"]));
        }
        text
    }

    fn counts(&self) -> MutexGuard<'_, Counts> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
