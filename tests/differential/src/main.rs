//! The differential tester's command line.

use std::io;
use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;

use cavil_differential::{Subject, Tally, Tester};
use clap::Parser;

/// Sets Cavil's strategies and SAT solvers against one another, brute force, z3 and cvc5.
#[derive(Parser)]
enum Command {
    /// Tests the case of each seed, and prints each disagreement and then a tally
    Run {
        /// The seeds, such as 0..1000
        #[arg(value_parser = seeds)]
        seeds: Range<u64>,
        /// How many disagreements of each kind to shrink
        #[arg(long, default_value_t = 3)]
        shrink: u64,
        /// Write each seed to standard error before its test, to find one that crashes or hangs
        #[arg(long)]
        trace: bool,
    },
    /// Prints the case of a seed
    Show { seed: u64 },
    /// Adds up the tallies in the output of several runs
    Sum { files: Vec<PathBuf> },
}

fn seeds(text: &str) -> Result<Range<u64>, &'static str> {
    let range = text.split_once("..").and_then(|(a, b)| Some(a.parse().ok()?..b.parse().ok()?));
    range.ok_or("expected a range such as 0..1000")
}

fn main() -> ExitCode {
    match execute(Command::parse()) {
        Ok(tally) => {
            print!("{tally}");
            ExitCode::from(u8::from(tally.total("disagreement", "") > 0))
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

fn execute(command: Command) -> io::Result<Tally> {
    let mut tally = Tally::default();
    match command {
        Command::Run { seeds, shrink, trace } => {
            let mut tester = Tester::new(Subject::default())?;
            for seed in seeds {
                if trace {
                    eprintln!("{seed}");
                }
                let Some(failure) = tester.test(seed, &mut tally) else { continue };
                let is_early = tally.total("disagreement", &failure.disagreement.kind) <= shrink;
                println!("{}", if is_early { tester.shrink(failure) } else { failure });
            }
        }
        Command::Show { seed } => print!("{}", Tester::new(Subject::default())?.show(seed)),
        Command::Sum { files } => {
            for file in files {
                let text = std::fs::read_to_string(&file);
                let named = |error| io::Error::other(format!("{}: {error}", file.display()));
                tally.include(&text.map_err(named)?);
            }
        }
    }
    Ok(tally)
}
