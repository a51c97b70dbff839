//! The `cavil` command. Each subcommand is a module with its `Arguments` and a `run`.
//!
//! This crate is internal to Cavil and may change in any release. Use the `cavil` crate.

mod assume;
mod check;
mod completions;
mod console;
mod convert;
mod coverage;
mod flags;
mod inputs;
mod interrupt;
mod nunchaku;
mod relational;
mod run;
mod serve;
mod sink;
mod smt;
mod testgen;
mod validate;

use std::ffi::OsString;
use std::path::Path;

use cavil::internal::status;
use clap::{CommandFactory, Parser, Subcommand};

use relational::{kodkodi, solve};
use status::Status;

/// Finds counterexamples to putative theorems.
#[derive(Parser)]
#[command(name = "cavil", version)]
struct Command {
    #[command(subcommand)]
    verb: Verb,
}

#[derive(Subcommand)]
enum Verb {
    /// Look for a counterexample to each conjecture
    Check(check::Arguments),
    /// Check a witness, or another tool's answer
    Validate(validate::Arguments),
    /// Answer SMT-LIB commands as a solver does, from a file or a pipe
    Smt(smt::Arguments),
    /// Write a problem as .cav or SMT-LIB
    Convert(convert::Arguments),
    /// Find which axioms the conjectures exercise, and which none does
    Coverage(coverage::Arguments),
    /// Print the weakest assumption under which a component keeps its properties
    Assume(assume::Arguments),
    /// Write tests that cover a C program, and prove the other goals infeasible
    Testgen(testgen::Arguments),
    /// Solve problems of bounded relational logic, in Kodkodi's .kki format
    Solve(solve::Arguments),
    /// Run a pipeline of verifiers and validators, in CoVeriTeam's language
    Run(run::Arguments),
    /// Check for others over HTTP, and in a web page
    Serve(serve::Arguments),
    #[command(skip)]
    ServeJob,
    /// Stand in for Kodkodi, with its flags and its output
    Kodkodi(kodkodi::Arguments),
    /// Stand in for Nunchaku, with its flags and its output
    Nunchaku(nunchaku::Arguments),
    /// Print the script that completes these commands in a shell
    Completions(completions::Arguments),
}

/// A link to this program that is named `kodkodi` or `nunchaku` is that command.
fn verb(all: Vec<OsString>) -> Verb {
    let mut words = all.iter().cloned();
    match words.next().as_ref().and_then(|program| Path::new(program).file_stem()) {
        Some(name) if name == "kodkodi" => {
            Verb::Kodkodi(kodkodi::Arguments { words: words.collect() })
        }
        Some(name) if name == "nunchaku" => {
            Verb::Nunchaku(nunchaku::Arguments { words: words.collect() })
        }
        _ if all.get(1).is_some_and(|word| word == serve::JOB) => Verb::ServeJob,
        _ => Command::try_parse_from(all).map_or_else(|message| end_with(&message), |it| it.verb),
    }
}

/// Prints the help, the version or a complaint about the command line.
fn end_with(message: &clap::Error) -> ! {
    match message.print() {
        Err(error) if !message.use_stderr() => console::give_up(&error),
        _ => std::process::exit(message.exit_code()),
    }
}

/// Runs a command line, which starts with the program's name, and gives the exit status.
/// `itself` is the command that starts this program again.
pub fn main(words: Vec<OsString>, itself: &[OsString]) -> u8 {
    sink::survive_the_size_limit();
    let run = || match verb(words) {
        Verb::Check(arguments) => check::run(arguments),
        Verb::Validate(arguments) => validate::run(arguments),
        Verb::Smt(arguments) => smt::run(arguments),
        Verb::Convert(arguments) => convert::run(arguments),
        Verb::Coverage(arguments) => coverage::run(arguments),
        Verb::Testgen(arguments) => testgen::run(arguments),
        Verb::Assume(arguments) => assume::run(arguments),
        Verb::Solve(arguments) => solve::run(arguments),
        Verb::Run(arguments) => run::run(arguments),
        Verb::Serve(arguments) => serve::run(arguments, itself),
        Verb::ServeJob => serve::run_job(),
        Verb::Kodkodi(arguments) => kodkodi::run(arguments),
        Verb::Nunchaku(arguments) => nunchaku::run(arguments),
        Verb::Completions(arguments) => completions::run(&arguments, Command::command()),
    };
    let status = std::panic::catch_unwind(run).unwrap_or_else(|_| {
        console::note("error: an internal error stopped Cavil");
        Status::Internal
    });
    status.code()
}
