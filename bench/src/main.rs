//! Benchmarks of Cavil beside its peers. Each is a module with its `Arguments` and a `run`.
//!
//!     cargo build --release --workspace && target/release/cavil-bench startup

mod actors;
mod arbiter;
mod coverage;
mod growth;
mod incremental;
mod kodkod;
mod measure;
mod mutation;
mod parity;
mod service;
mod startup;
mod stops;
mod suite;
mod tally;
mod tip;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// What a benchmark returns. It fails if a run goes wrong or a target is missed.
type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Benchmarks of Cavil beside its peers.
#[derive(Parser)]
struct Command {
    /// The binary to measure [default: the `cavil` beside this program]
    #[arg(long, global = true)]
    cavil: Option<PathBuf>,
    #[command(subcommand)]
    benchmark: Benchmark,
}

#[derive(Subcommand)]
enum Benchmark {
    /// What `cavil run` adds to each actor, beside CoVeriTeam
    Actors(actors::Arguments),
    /// A resource arbiter with more and more users: each assume-guarantee rule beside the plain search
    Arbiter(arbiter::Arguments),
    /// Axioms covered against calls of the prover, for the three searches
    Coverage(coverage::Arguments),
    /// A theory of 200 conjectures, checked again with a cache after small edits
    Incremental(incremental::Arguments),
    /// The relational engine beside Kodkod, on a folder of .kki problems
    Kodkod(kodkod::Arguments),
    /// Small checks a second through `cavil serve`, from 16 clients
    Service(service::Arguments),
    /// The time and memory of a whole process that refutes a small conjecture
    Startup(startup::Arguments),
    /// The false conjectures of the TIP suite, beside z3 and cvc5
    Tip(tip::Arguments),
    /// A suite of TPTP, SMT-LIB or .nun problems, beside cvc5 and recorded runs of other peers
    Suite(suite::Arguments),
    /// How many mutants of true lemmas each strategy refutes
    Mutation(mutation::Arguments),
    /// The worked cases of Nitpick's manual, with the relational strategy alone
    Parity(parity::Arguments),
    /// Time and memory on large inputs, at two sizes ten times apart, beside cvc5
    Growth(growth::Arguments),
    /// How closely time limits, memory limits and Ctrl-C are kept in each phase
    Stops(stops::Arguments),
}

fn run(command: Command) -> Result {
    let cavil = command.cavil.unwrap_or(std::env::current_exe()?.with_file_name("cavil"));
    match command.benchmark {
        Benchmark::Actors(arguments) => actors::run(&cavil, &arguments),
        Benchmark::Arbiter(arguments) => arbiter::run(&cavil, &arguments),
        Benchmark::Coverage(arguments) => coverage::run(&cavil, &arguments),
        Benchmark::Incremental(arguments) => incremental::run(&cavil, &arguments),
        Benchmark::Kodkod(arguments) => kodkod::run(&cavil, &arguments),
        Benchmark::Tip(arguments) => tip::run(&cavil, &arguments),
        Benchmark::Suite(arguments) => suite::run(&cavil, &arguments),
        Benchmark::Service(arguments) => service::run(&cavil, &arguments),
        Benchmark::Startup(arguments) => startup::run(&cavil, &arguments),
        Benchmark::Mutation(arguments) => mutation::run(&arguments),
        Benchmark::Growth(arguments) => growth::run(&cavil, &arguments),
        Benchmark::Stops(arguments) => stops::run(&cavil, &arguments),
        Benchmark::Parity(arguments) => parity::run(&cavil, &arguments),
    }
}

fn main() -> ExitCode {
    let done = run(Command::parse()).inspect_err(|error| eprintln!("error: {error}"));
    if done.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
