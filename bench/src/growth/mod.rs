//! How time and memory grow with the input: each shape at its full size and at a tenth of it.

pub mod shapes;

use std::path::Path;
use std::process::Command;
use std::sync::Mutex;
use std::time::Duration;

use crate::Result;
use crate::measure::{self, Measurement};
use shapes::Shape;

const LIMIT: Duration = Duration::from_secs(300);
const PEER_LIMIT: Duration = Duration::from_secs(2);
/// Caches make a large input somewhat dearer by the byte, but a quadratic step makes it 100.
const MOST_GROWTH: f64 = 30.0;
/// Below this a ratio of times is mostly noise.
const SHORTEST_JUDGED: Duration = Duration::from_millis(300);

#[derive(clap::Args)]
pub struct Arguments {
    /// Only the files whose names contain one of these, such as `lets` or `.cav`
    names: Vec<String>,
    /// How many shapes to measure at once
    #[arg(long, default_value_t = 2)]
    jobs: usize,
}

/// The runs on one file.
struct Runs {
    read: Measurement,
    check: Measurement,
    validate: Measurement,
}

/// A line of the table, and whether it meets the targets.
type Row = (String, bool);

pub fn run(cavil: &Path, arguments: &Arguments) -> Result {
    let mut shapes = shapes::all();
    shapes.retain(|it| {
        arguments.names.is_empty() || arguments.names.iter().any(|name| it.name.contains(name))
    });
    // The longest are last in the list, and should start first.
    let (pending, rows) = (Mutex::new(shapes.iter().enumerate().rev()), Mutex::new(Vec::new()));
    let next = || pending.lock().ok()?.next();
    let work = || {
        while let Some((at, shape)) = next() {
            let row = row(cavil, shape)
                .unwrap_or_else(|error| (format!("| {} | {error} |", shape.name), false));
            rows.lock().iter_mut().for_each(|rows| rows.push((at, row.clone())));
        }
    };
    std::thread::scope(|scope| (0..arguments.jobs.max(1)).for_each(|_| drop(scope.spawn(work))));
    let mut rows = rows.into_inner()?;
    rows.sort();
    println!(
        "| shape | size | read s | × | check s | × | peak MB | × | validate s | × | cvc5 reads, s |"
    );
    println!("|-|-|-|-|-|-|-|-|-|-|-|");
    rows.iter().for_each(|(_, (line, _))| println!("{line}"));
    let missed: Vec<&str> =
        rows.iter().filter(|(_, row)| !row.1).map(|(at, _)| &*shapes[*at].name).collect();
    if !missed.is_empty() {
        return Err(format!(
            "these fail, or grow more than {MOST_GROWTH}-fold: {}",
            missed.join(", ")
        )
        .into());
    }
    Ok(())
}

fn row(cavil: &Path, shape: &Shape) -> Result<Row> {
    let folder = tempfile::tempdir()?;
    let [small, large] =
        [shape.size / 10, shape.size].map(|size| runs(cavil, shape, size, folder.path()));
    let (small, large, mut is_linear) = (small?, large?, true);
    let mut times = |small: &Measurement, large: &Measurement| {
        let growth = large.cpu.div_duration_f64(small.cpu);
        is_linear &= growth <= MOST_GROWTH || large.cpu < SHORTEST_JUDGED;
        format!("{:.2} | {growth:.0}", large.cpu.as_secs_f64())
    };
    let read = times(&small.read, &large.read);
    let (check, validate) =
        (times(&small.check, &large.check), times(&small.validate, &large.validate));
    let (bytes, peer) = (large.check.peak_bytes, peer(shape, folder.path())?);
    let (megabytes, growth) = (bytes / 1_000_000, bytes as f64 / small.check.peak_bytes as f64);
    let Shape { name, size, .. } = shape;
    let line = format!(
        "| {name} | {size} | {read} | {check} | {megabytes} | {growth:.0} | {validate} | {peer} |"
    );
    Ok((line, is_linear && growth <= MOST_GROWTH))
}

fn runs(cavil: &Path, shape: &Shape, size: usize, folder: &Path) -> Result<Runs> {
    shape.write(size, &folder.join(&shape.name))?;
    std::fs::write(folder.join("unknown"), "unknown")?;
    let (cavil, timeout) = (cavil.canonicalize()?, LIMIT.as_secs().to_string());
    let run = |verb: &str, words: &[&str], status: i32| -> Result<Measurement> {
        let mut command = Command::new(&cavil);
        command
            .current_dir(folder)
            .args([verb, &shape.name, "--jobs", "1", "--timeout", &timeout])
            .args(words);
        // A large model held here would count towards the peak of every later run.
        let run = measure::run_into(&mut command, LIMIT, &mut std::io::sink())?;
        match run.status == Some(status) {
            true => Ok(run),
            false => Err(format!("`{verb}` at {size} gave the status {:?}", run.status).into()),
        }
    };
    // An answer that claims nothing leaves `validate` only the problem to read.
    let read = run("validate", &["unknown"], 3)?;
    let check = run("check", &["--witness", "witness.json"], 1)?;
    Ok(Runs { read, check, validate: run("validate", &["witness.json"], 0)? })
}

/// The processor time that cvc5 takes to parse the file.
fn peer(shape: &Shape, folder: &Path) -> Result<String> {
    let language = match shape.name.rsplit('.').next() {
        Some("smt2") => "--lang=smt2",
        Some("p") => "--lang=tptp",
        _ => return Ok(String::new()),
    };
    let mut command = Command::new("cvc5");
    command.current_dir(folder).args(["--parse-only", "--incremental", language, &shape.name]);
    let limit = PEER_LIMIT * (1 + (folder.join(&shape.name).metadata()?.len() >> 23) as u32);
    let run = measure::run(&mut command, limit)?;
    Ok(match run.status {
        Some(0) => format!("{:.2}", run.cpu.as_secs_f64()),
        _ if run.wall >= limit => format!("over {:.0}", run.cpu.as_secs_f64().floor()),
        _ => "fails".into(),
    })
}
