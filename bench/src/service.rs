//! How many small checks `cavil serve` answers in a second, beside the command and z3.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use ureq::Agent;

use crate::Result;
use crate::measure::{self, median};

const IN_SMTLIB: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/rev_append.smt2");
const CLIENTS: usize = 16;
const ROUNDS: usize = 5;
const LEAST_RATE: f64 = 100.0;
/// Of the service's memory, from the end of the first round to that of the last.
const MOST_GROWTH: f64 = 1.1;
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub struct Arguments {
    /// The checks in each of the five rounds
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..))]
    checks: u32,
}

/// Is stopped when dropped.
struct Service(Child);

/// What the clients saw in one round.
struct Round {
    rate: f64,
    times: Vec<Duration>,
}

type Attempt = std::result::Result<(), String>;

pub fn run(cavil: &Path, arguments: &Arguments) -> Result {
    let (data, checks) = (tempfile::tempdir()?, arguments.checks as usize);
    let mut command = Command::new(cavil);
    command.args(["serve", "--port", "0", "--data"]).arg(data.path()).env_remove("CAVIL_TOKEN");
    let mut service = Service(command.stdout(Stdio::piped()).spawn()?);
    let mut line = String::new();
    BufReader::new(service.0.stdout.take().ok_or("no output")?).read_line(&mut line)?;
    let url = line.split_whitespace().last().ok_or("the service did not start")?;
    let config = Agent::config_builder().proxy(None).timeout_global(Some(PATIENCE));
    let agent: Agent = config.max_idle_connections_per_host(CLIENTS).build().into();

    println!("| run | checks a second | median ms | slowest ms | service's MB |\n|-|-:|-:|-:|-:|");
    let (mut rates, mut memories) = (Vec::new(), Vec::new());
    for number in 0..ROUNDS {
        let round = Round::of(checks, |at| ask(&agent, url, number * checks + at))?;
        let megabytes = memory(&agent, url)? / 1e6;
        round.print(&format!("service, round {}", number + 1), &format!("{megabytes:.1}"));
        rates.push(round.rate);
        memories.push(megabytes);
    }
    let own = |at| start(Command::new(cavil).args(["check", "-e", &conjecture(at)]), 1);
    Round::of(checks, own)?.print("a `cavil check` for each", "");
    Round::of(checks, |_| start(Command::new("z3").arg(IN_SMTLIB), 0))?
        .print("a `z3` for each", "");
    if rates.iter().any(|&it| it < LEAST_RATE) || memories[ROUNDS - 1] > memories[0] * MOST_GROWTH {
        return Err(format!("the targets are {LEAST_RATE} a second, and flat memory").into());
    }
    Ok(())
}

/// No two are the same, so no answer can come from the cache.
fn conjecture(number: usize) -> String {
    format!("rev (xs ++ ys) = rev xs ++ rev ys \\/ n = {}", number + 1)
}

fn ask(agent: &Agent, url: &str, number: usize) -> Attempt {
    let source = format!("conjecture c{number}: {}", conjecture(number));
    let request = json!({"source": source, "input_format": "cav", "timeout": 5}).to_string();
    let answer = agent.post(format!("{url}/v1/check")).send(request);
    let text =
        answer.and_then(|it| it.into_body().read_to_string()).map_err(|it| it.to_string())?;
    let result = &serde_json::from_str::<Value>(&text).unwrap_or_default()["results"][0];
    let is_fresh = result["outcome"] == "counterexample" && result["cached"] != true;
    if is_fresh { Ok(()) } else { Err(text) }
}

fn start(command: &mut Command, status: i32) -> Attempt {
    let ended = measure::run(command, PATIENCE).map_err(|error| error.to_string())?;
    if ended.status == Some(status) {
        Ok(())
    } else {
        Err(format!("{command:?}: {}", ended.output))
    }
}

fn memory(agent: &Agent, url: &str) -> Result<f64> {
    let text = agent.get(format!("{url}/metrics")).call()?.into_body().read_to_string()?;
    let bytes = text.lines().find_map(|line| line.strip_prefix("process_resident_memory_bytes "));
    Ok(bytes.ok_or("the metrics lack the memory")?.parse()?)
}

impl Round {
    /// Shares `count` attempts among the clients. One that fails ends the benchmark.
    fn of(count: usize, attempt: impl Fn(usize) -> Attempt + Sync) -> Result<Self> {
        let (start, next) = (Instant::now(), AtomicUsize::new(0));
        let timed = |at| {
            let start = Instant::now();
            attempt(at).map(|()| start.elapsed())
        };
        let numbers = || std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        let client = || numbers().take_while(|&at| at < count).map(timed).collect::<Vec<_>>();
        let times = std::thread::scope(|scope| {
            let clients = [(); CLIENTS].map(|()| scope.spawn(client));
            let all =
                clients.into_iter().flat_map(|it| it.join().expect("a client does not panic"));
            all.collect::<std::result::Result<_, _>>()
        })?;
        Ok(Self { rate: count as f64 / start.elapsed().as_secs_f64(), times })
    }

    fn print(&self, name: &str, memory: &str) {
        let slowest = self.times.iter().copied().max().unwrap_or_default();
        let [usual, slowest] = [median(self.times.clone()), slowest].map(|it| it.as_millis());
        println!("| {name} | {:.0} | {usual} | {slowest} | {memory} |", self.rate);
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}
