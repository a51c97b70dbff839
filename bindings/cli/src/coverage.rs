//! `cavil coverage`.

use std::io;
use std::path::{Path, PathBuf};

use cavil::coverage::{Coverage, Guidance, Settings};
use cavil::internal::Draft;
use cavil::{Checker, Diagnostic, OptionError, Progress};

use crate::flags::{Flags, OfCoverage};
use crate::status::Status;
use crate::{console, inputs, interrupt};

const AFTER_HELP: &str = "\
Examples:
  cavil coverage examples/orders.cav
  cavil coverage examples/verifier.cav --prover z3 --output html > coverage.html

Exit status: 0 all proved, 1 a false conjecture or inconsistent axioms, 2 bad input,
3 a conjecture not proved, 70 internal error.";

const PAGE: &str = "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\">\
    <meta name=\"color-scheme\" content=\"light dark\"><title>Axiom coverage</title>\
    <body style=\"max-width:60rem;margin:2rem auto;padding:0 1rem\">";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Arguments {
    /// Files with named axioms, in .cav, SMT-LIB, TIP, TPTP or .nun; `-` is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// cavil, z3, cvc5, or the .yml definition of a verifier that reads SMT-LIB [default: cavil]
    #[arg(long, value_name = "NAME")]
    prover: Option<String>,
    /// The order in which axioms are forbidden [default: beam]
    #[arg(long, value_name = "ORDER", value_parser = ["beam", "breadth", "depth"])]
    search: Option<String>,
    /// Keep only this many nodes for each conjecture [default: all, the best first]
    #[arg(long, value_name = "N", value_parser = tried("beam-width"))]
    beam_width: Option<String>,
    /// Call the prover at most this often
    #[arg(long, value_name = "N", value_parser = tried("max-calls"))]
    max_calls: Option<String>,
    /// Time for one call of the prover [default: 1]
    #[arg(long, value_name = "SECS", value_parser = tried("call-timeout"))]
    call_timeout: Option<String>,
    /// Steer the search by the table in this file, if there is one, and save what is learnt there
    #[arg(long, value_name = "FILE")]
    guidance: Option<PathBuf>,
    /// Write each new minimal set to this folder, as a test problem
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
    /// How to print the report
    #[arg(long, value_enum, value_name = "FORM", default_value_t, overrides_with = "output")]
    output: Output,
    #[command(flatten)]
    flags: Flags<OfCoverage>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Output {
    #[default]
    Text,
    Json,
    Html,
}

fn tried(name: &'static str) -> impl Fn(&str) -> Result<String, OptionError> + Clone {
    move |value| Settings::default().set(name, value).map(|()| value.to_owned())
}

pub fn run(arguments: Arguments) -> Status {
    let mut checker = Checker::new(arguments.flags.0.clone());
    if console::is_screen(&io::stderr()) {
        checker = checker.with_progress(|Progress { conjecture, elapsed, .. }| {
            console::progress(&format!(
                "{:.0} s, asking about {conjecture}",
                elapsed.as_secs_f64()
            ));
        });
    }
    interrupt::stop_on_interrupt(&checker);
    let status = cover(&checker, &arguments).unwrap_or_else(|error| {
        console::diagnostic(&error);
        Status::BadInput
    });
    if checker.interrupter().is_interrupted() { Status::Interrupted } else { status }
}

fn cover(checker: &Checker, arguments: &Arguments) -> Result<Status, Diagnostic> {
    let Arguments { files, guidance: table, tests, .. } = arguments;
    let mut guidance = table.as_ref().map_or(Ok(Guidance::default()), Guidance::open)?;
    let theories =
        files.iter().map(|file| inputs::read(checker, &[file])).collect::<Result<Vec<_>, _>>()?;
    theories.iter().flat_map(|theory| theory.warnings()).for_each(console::diagnostic);
    // What cannot be written is refused before the search, rather than after it.
    table
        .iter()
        .try_for_each(|path| Draft::write(path, &"").map(drop).map_err(unwritable(path)))?;
    tests
        .iter()
        .try_for_each(|folder| std::fs::create_dir_all(folder).map_err(unwritable(folder)))?;

    let coverage = checker.coverage(&theories, &settings(arguments)?, &mut guidance)?;
    let saved = table.iter().try_for_each(|path| guidance.write(path).map_err(unwritable(path)));
    coverage.warnings().iter().for_each(console::diagnostic);
    console::result(&match arguments.output {
        Output::Text => coverage.to_string(),
        Output::Json => coverage.to_json(),
        Output::Html => format!("{PAGE}{}</body></html>", coverage.to_html()),
    });
    tests.iter().try_for_each(|folder| write_tests(&coverage, folder))?;
    saved.map(|()| Status::from_code(coverage.status()))
}

fn settings(arguments: &Arguments) -> Result<Settings, Diagnostic> {
    let Arguments { prover, search, beam_width, max_calls, call_timeout, .. } = arguments;
    let given = [
        ("prover", prover),
        ("search", search),
        ("beam-width", beam_width),
        ("max-calls", max_calls),
        ("call-timeout", call_timeout),
    ];
    let mut given = given.into_iter().filter_map(|(name, value)| Some((name, value.as_ref()?)));
    let settings = given.try_fold(Settings::default(), |it, (name, value)| it.with(name, value));
    settings.map_err(|error| Diagnostic::error(error.to_string()))
}

fn write_tests(coverage: &Coverage, folder: &Path) -> Result<(), Diagnostic> {
    coverage.tests()?.iter().try_for_each(|(name, text)| {
        let path = folder.join(name);
        Draft::write(&path, text).and_then(Draft::commit).map_err(unwritable(&path))
    })
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> Diagnostic {
    move |error| Diagnostic::error(format!("cannot write `{}`: {error}", path.display()))
}
