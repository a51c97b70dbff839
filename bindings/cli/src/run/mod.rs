//! `cavil run`.

mod parcel;
mod remote;

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use cavil::actors::{Event, Policy, Runner, Trace};
use cavil::internal::hosting;
use cavil::internal::parse::seconds;
use cavil::{Checker, Diagnostic};

use crate::status::Status;
use crate::{console, interrupt};

const LOCAL_ONLY: [&str; 5] =
    ["no_isolation", "policy", "cache_dir", "no_cache_update", "only_install_actors"];
const AFTER_HELP: &str = "\
Example:
  cavil run examples/pipelines/validating.cvt --input problem=examples/pipelines/squares.smt2

Exit status: 0 the program ran, whatever its verdicts; 2 it was refused, and nothing ran;
70 internal error.";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Arguments {
    /// A program in CoVeriTeam's language
    #[arg(value_name = "PROGRAM.cvt")]
    program: PathBuf,
    /// Set a variable of the program; NAME+=VALUE adds to a list
    #[arg(long = "input", value_name = "NAME=VALUE", value_parser = assignment)]
    inputs: Vec<(String, String)>,
    /// Where each run keeps its artifacts, logs and trace
    #[arg(long, value_name = "DIR", default_value = "cvt-output")]
    output_dir: PathBuf,
    /// Time for the whole run, after which actors give TIMEOUT [default: none]
    #[arg(long, value_name = "SECS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// The most rounds of a REPEAT
    #[arg(long, value_name = "N", default_value_t = 1000)]
    max_rounds: usize,
    /// Run tools with all your rights, rather than under bubblewrap
    #[arg(long)]
    no_isolation: bool,
    /// The locations and licences that tools may have [default: $COVERITEAM_POLICY]
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// Where archives are kept [default: ~/.cache/cavil]
    #[arg(long, value_name = "DIR")]
    cache_dir: Option<PathBuf>,
    /// Download nothing
    #[arg(long)]
    no_cache_update: bool,
    /// Check the program and install its tools, but run nothing
    #[arg(long)]
    only_install_actors: bool,
    /// Have the `cavil serve` at this address run it, with its own tools
    #[arg(long, value_name = "URL", conflicts_with_all = LOCAL_ONLY)]
    remote: Option<String>,
    /// Show what ran, with its results and times
    #[arg(short, long)]
    verbose: bool,
}

pub fn run(arguments: Arguments) -> Status {
    let checker = Checker::default();
    interrupt::stop_on_interrupt(&checker);
    match execute(&checker, &arguments) {
        _ if checker.interrupter().is_interrupted() => Status::Interrupted,
        Ok(status) => status,
        Err(error) => {
            console::diagnostic(&error);
            Status::BadInput
        }
    }
}

fn execute(checker: &Checker, arguments: &Arguments) -> Result<Status, Diagnostic> {
    let source = hosting::read_program(&arguments.program)?;
    let mut inputs: Vec<(String, String)> = Vec::new();
    for (target, value) in &arguments.inputs {
        inputs.retain(|(name, _)| name != target);
        inputs.push((target.trim_end_matches('+').into(), value.clone()));
    }
    if let Some(url) = &arguments.remote {
        return remote::run(url, checker, &source, &inputs, arguments);
    }
    let runner = runner(checker, arguments)?;
    if arguments.only_install_actors {
        return runner.prepare_program(&source, &inputs).map(|()| Status::Success);
    }
    let traces = runner.run_program(&source, &inputs)?;
    traces.iter().filter(|_| arguments.verbose).for_each(|trace| say(&trace.to_string()));
    Ok(if traces.iter().any(Trace::has_internal_error) {
        Status::Internal
    } else {
        Status::Success
    })
}

fn runner(checker: &Checker, arguments: &Arguments) -> Result<Runner, Diagnostic> {
    let mut runner = (checker.runner().with_listener(show))
        .with_folder(&arguments.output_dir)
        .with_timeout(arguments.timeout.unwrap_or(Duration::MAX))
        .with_round_limit(arguments.max_rounds);
    let inherited = std::env::var_os("COVERITEAM_POLICY").filter(|it| !it.is_empty());
    if let Some(path) = arguments.policy.clone().or(inherited.map(PathBuf::from)) {
        runner = runner.with_policy(Policy::read(path)?);
    }
    if let Some(folder) = &arguments.cache_dir {
        runner = runner.with_cache(folder);
    }
    if arguments.no_cache_update {
        runner = runner.without_cache_update();
    }
    Ok(if arguments.no_isolation { runner.without_isolation() } else { runner })
}

fn show(event: Event) {
    static HAS_SCREEN: std::sync::LazyLock<bool> =
        std::sync::LazyLock::new(|| console::is_screen(&io::stderr()));
    match event {
        Event::Printed(text) => console::result(text),
        Event::Warning(warning) => console::diagnostic(warning),
        Event::Fetching(url) if *HAS_SCREEN => console::progress(&format!("fetching {url}")),
        Event::Started(actor) if *HAS_SCREEN => {
            console::progress(&format!("running {}", actor.name()))
        }
        Event::Ended(trace) => {
            trace.remarks().iter().for_each(|remark| say(remark));
            console::clear_progress();
        }
        _ => {}
    }
}

/// Words that come from tools and inputs must not steer the terminal.
fn say(text: &str) {
    console::note(&text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}"));
}

/// The name, with its `+` if it has one, and the value.
fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let is_name = |name: &str| {
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    let split =
        text.split_once('=').filter(|(name, _)| is_name(name.strip_suffix('+').unwrap_or(name)));
    split
        .map(|(name, value)| (name.into(), value.into()))
        .ok_or("expected NAME=VALUE or NAME+=VALUE")
}
