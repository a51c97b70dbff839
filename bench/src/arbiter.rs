//! The assume-guarantee rules beside the monolithic check, on an arbiter with more and more users.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use serde_json::Value as Json;

use crate::{Result, measure};

const MODEL: &str = include_str!("../../examples/arbiter.lts");
const LEAST_STATES_A_SECOND: f64 = 1e6;
/// A search of fewer states is too short to time.
const TIMED_STATES: u64 = 1_000_000;
/// Each rule, and how it refines.
const METHODS: [(&str, &str); 7] = [
    ("mono", "none"),
    ("asym", "backward"),
    ("asym", "forward"),
    ("asym", "alldiff"),
    ("asym", "none"),
    ("circ", "backward"),
    ("sym", "backward"),
];

#[derive(clap::Args)]
pub struct Arguments {
    /// The numbers of users
    #[arg(long, value_delimiter = ',', default_value = "2,4,6,7,12")]
    users: Vec<usize>,
    /// Seconds for each run that learns
    #[arg(long, default_value = "20")]
    timeout: String,
}

pub fn run(cavil: &Path, arguments: &Arguments) -> Result {
    let folder = tempfile::tempdir()?;
    let model = folder.path().join("arbiter.lts");
    std::fs::write(&model, MODEL)?;
    println!(
        "| users | rule | refinement | outcome | largest assumption | states | MB | seconds |\n|-:|-|-|-|-:|-:|-:|-:|"
    );
    let (mut slowest, mut overflows, mut wins) = (f64::INFINITY, false, false);
    // A method that has reached a limit would with more users too.
    let mut methods = METHODS.to_vec();
    for users in &arguments.users {
        for (rule, refine) in methods.clone() {
            let timeout = if rule == "mono" { "3600" } else { &arguments.timeout };
            let mut command = Command::new(cavil);
            command.arg("check").arg(&model).args([
                "--target",
                &format!("ROVER({users})"),
                "--output",
                "json",
            ]);
            command.args([
                "--rule",
                rule,
                "--refine",
                refine,
                "--memory",
                "1G",
                "--timeout",
                timeout,
            ]);
            let run = measure::run(&mut command, Duration::from_secs(7200))?;
            let report: Json = serde_json::from_str(&run.output)?;
            let (states, seconds) =
                (report["states"].as_u64().unwrap_or(0), run.wall.as_secs_f64());
            let outcome = report["reason"]["kind"]
                .as_str()
                .or(report["outcome"].as_str())
                .unwrap_or_default();
            let sizes = report["assumptions"]
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(|it| it["states"].as_u64());
            let largest = sizes.max().map(|it| it.to_string()).unwrap_or_default();
            println!(
                "| {users} | {rule} | {refine} | {outcome} | {largest} | {states} | {} | {seconds:.2} |",
                run.peak_bytes >> 20
            );
            match outcome {
                "proved" => wins |= overflows && rule == "asym" && refine != "none",
                "memory" | "timeout" => methods.retain(|it| *it != (rule, refine)),
                _ => return Err(format!("the arbiter is safe, but the answer is {report}").into()),
            }
            overflows |= rule == "mono" && outcome == "memory";
            if rule == "mono" && outcome == "proved" && states >= TIMED_STATES {
                slowest = slowest.min(states as f64 / seconds);
            }
        }
    }
    println!(
        "\nThe explicit search visited at least {:.2} million states a second.",
        slowest / 1e6
    );
    match (wins, slowest.is_finite() && slowest >= LEAST_STATES_A_SECOND) {
        (false, _) => Err("ASYM verified no size at which the monolithic check passes 1 GB".into()),
        (_, false) => Err("the target is a million states a second".into()),
        _ => Ok(()),
    }
}
