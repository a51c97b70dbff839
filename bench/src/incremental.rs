//! What `--cache` saves on a theory of 200 conjectures, after small edits.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use serde_json::Value as Json;

use crate::{Result, measure};

const PART: &str = include_str!("../incremental.cav");
const COPIES: usize = 5;
const CONJECTURES: usize = 200;
const LEAST_RATIO: f64 = 20.0;

/// What is done, the old and the new text, and how many conjectures that bears on.
const EDITS: [(&str, &str, &str, usize); 4] = [
    ("nothing", "", "", 0),
    ("a true conjecture", "height_1 t <= nodes_1 t", "height_1 t < nodes_1 t + 1", 1),
    ("a false conjecture", "= nodes_1 t + 1\n", "> nodes_1 t\n", 1),
    ("a definition", "nodes_1 l + 1 + nodes_1 r", "nodes_1 r + nodes_1 l + 1", 3),
];

#[derive(clap::Args)]
pub struct Arguments {
    /// Further flags of `cavil check`, after `--`
    #[arg(last = true)]
    flags: Vec<String>,
}

pub fn run(cavil: &Path, arguments: &Arguments) -> Result {
    let folder = tempfile::tempdir()?;
    let (file, cache) = (folder.path().join("theory.cav"), folder.path().join("cache"));
    let mut command = Command::new(cavil);
    command.args(["check", "--output", "json", "--cache"]).args([&cache, &file]);
    command.args(&arguments.flags);
    let mut check = |text: &str| -> Result<(Duration, usize)> {
        std::fs::write(&file, text)?;
        let run = measure::run(&mut command, Duration::from_secs(7200))?;
        Ok((run.wall, searched(&run.output)?))
    };
    let mut text: String = (1..=COPIES).map(|at| PART.replace("_0", &format!("_{at}"))).collect();
    let (cold, all) = check(&text)?;
    println!("| edited | searched | seconds | times faster |\n|-|-:|-:|-:|");
    println!("| (an empty cache) | {all} | {:.2} | 1 |", cold.as_secs_f64());
    let mut faults = Vec::new();
    for (what, old, new, touched) in EDITS {
        text = text.replacen(old, new, 1);
        let (time, searched) = check(&text)?;
        let ratio = cold.div_duration_f64(time);
        println!("| {what} | {searched} | {:.2} | {ratio:.0} |", time.as_secs_f64());
        if searched != touched || ratio < LEAST_RATIO {
            faults.push(format!("for {what} the targets are {touched} and {LEAST_RATIO}"));
        }
    }
    if faults.is_empty() { Ok(()) } else { Err(faults.join("; ").into()) }
}

/// How many of the answers were not in the cache. All must be right.
fn searched(output: &str) -> Result<usize> {
    let reports = output.lines().map(serde_json::from_str);
    let reports: Vec<Json> = reports.collect::<serde_json::Result<_>>()?;
    if reports.len() != CONJECTURES {
        return Err(format!("there are {} answers, not {CONJECTURES}", reports.len()).into());
    }
    for report in &reports {
        let is_false = report["conjecture"].as_str().is_some_and(|it| it.starts_with("wrong"));
        let right: &[&str] = if is_false { &["counterexample"] } else { &["none", "proved"] };
        if right.iter().all(|outcome| report["outcome"] != *outcome) {
            return Err(format!("expected {}: {report}", right[0]).into());
        }
    }
    Ok(reports.iter().filter(|report| report["cached"] == false).count())
}
