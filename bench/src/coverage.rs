//! Axioms covered against calls of the prover, for beam, breadth-first and depth-first search.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use serde_json::Value as Json;

use crate::{Result, measure};

const EXAMPLE: &str = include_str!("../../examples/verifier.cav");
const PLANTED: &str = "len_suffix";
const MOST_TIME: Duration = Duration::from_secs(60);
const MOST_BYTES: u64 = 1 << 30;
const SEARCHES: [&str; 3] = ["beam", "breadth", "depth"];
const CALLS: [u64; 5] = [25, 50, 100, 200, 400];

#[derive(clap::Args)]
pub struct Arguments {
    /// Further problems, such as TPTP theorems with many axioms
    files: Vec<PathBuf>,
    /// Seconds for each search of those
    #[arg(long, default_value = "10")]
    timeout: String,
}

pub fn run(cavil: &Path, arguments: &Arguments) -> Result {
    let folder = tempfile::tempdir()?;
    let example = folder.path().join("verifier.cav");
    std::fs::write(&example, EXAMPLE)?;
    let calls = CALLS.map(|count| format!("{count} calls")).join(" | ");
    println!(
        "| problem | axioms | search | first proofs | {calls} | at the end | calls | replaced, failed, timed out | share | seconds | MB |"
    );
    println!("|-|-:|-|{}", "-:|".repeat(CALLS.len() + 7));
    let mut faults = Vec::new();
    for search in SEARCHES {
        let (report, run) = row(cavil, &example, &["--search", search])?;
        let has = |key: &str| report[key].as_array().is_some_and(|it| it.contains(&PLANTED.into()));
        if search == SEARCHES[0] && (has("covered_at_first") || !has("inconsistent")) {
            faults.push("the planted axiom is not brought to light by the search");
        }
        if run.wall > MOST_TIME || run.peak_bytes > MOST_BYTES {
            faults.push("the example takes more than 60 s or 1 GB");
        }
    }
    for (file, search) in arguments.files.iter().flat_map(|it| SEARCHES.map(|search| (it, search)))
    {
        row(cavil, file, &["--search", search, "--timeout", &arguments.timeout])?;
    }
    if faults.is_empty() { Ok(()) } else { Err(faults.join("; ").into()) }
}

fn row(cavil: &Path, file: &Path, flags: &[&str]) -> Result<(Json, measure::Measurement)> {
    let mut command = Command::new(cavil);
    command.args(["coverage", "--prover", "z3", "--output", "json"]).args(flags).arg(file);
    let run = measure::run(&mut command, Duration::from_secs(7200))?;
    let report: Json = serde_json::from_str(&run.output)
        .map_err(|_| format!("`cavil coverage` refused {}", file.display()))?;
    let count = |key: &str| report[key].as_array().map_or(0, Vec::len);
    let curve: Vec<(u64, u64)> = serde_json::from_value(report["curve"].clone())?;
    let after =
        |calls: u64| curve.iter().rfind(|it| it.0 <= calls).map_or(0, |it| it.1).to_string();
    let tried = ["successful", "failed", "undecided"].map(|it| report["replacements"][it].as_u64());
    let [replaced, failed, late] = tried.map(Option::unwrap_or_default);
    let share = (100 * replaced).checked_div(replaced + failed + late);
    println!(
        "| {} | {} | {} | {} | {} | {} | {} | {replaced}, {failed}, {late} | {} | {:.0} | {} |",
        file.file_name().unwrap_or_default().display(),
        count("covered") + count("uncovered"),
        report["search"].as_str().unwrap_or_default(),
        count("covered_at_first"),
        CALLS.map(after).join(" | "),
        count("covered"),
        report["prover_calls"],
        share.map(|it| format!("{it}%")).unwrap_or_default(),
        run.wall.as_secs_f64(),
        run.peak_bytes >> 20,
    );
    Ok((report, run))
}
