//! `cavil check`.

mod output;
mod watch;
mod witness;

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use cavil::internal::parse::size;
use cavil::{Checker, Diagnostic, Source, Theory};

use crate::flags::Flags;
use crate::status::Status;
use crate::{console, inputs, interrupt};
use output::{Output, Printer};

const AFTER_HELP: &str = "\
Examples:
  cavil check examples/lists.cav
  cavil check -e 'rev (xs ++ ys) = rev xs ++ rev ys'

Most options can also be written on a conjecture, where they take precedence:
  conjecture small [card a = 1..3, expect = none]: rev (rev xs) = xs

Exit status: 0 none or proved, 1 counterexample, 2 bad input, 3 potential or unknown,
70 internal error.";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Arguments {
    /// Files in .cav, SMT-LIB, TIP, TPTP, .nun or C, or the .lts and .aut files of one model; `-` is standard input
    #[arg(value_name = "FILE", required_unless_present = "formulas")]
    files: Vec<PathBuf>,
    /// Check this formula, in place of the files' own conjectures
    #[arg(short = 'e', value_name = "CONJECTURE", allow_hyphen_values = true)]
    formulas: Vec<String>,
    /// How to print the results
    #[arg(long, value_enum, value_name = "FORM", default_value_t, overrides_with = "output")]
    output: Output,
    /// Also write the answers to this file, for `cavil validate`; .graphml and .yml are SV-COMP's formats
    #[arg(long, value_name = "FILE")]
    witness: Option<PathBuf>,
    /// Say what each strategy did, or why it does not apply
    #[arg(short, long)]
    verbose: bool,
    /// Check again whenever a file or one of its imports changes
    #[arg(short, long, requires = "files")]
    watch: bool,
    /// Keep the answers in this folder, and search again only where something has changed
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// The room for the cache, after which the least recently used answers go [default: 256M]
    #[arg(long, value_name = "SIZE", value_parser = size, requires = "cache")]
    cache_size: Option<u64>,
    /// Leave the searches to this `cavil serve`, with the token in CAVIL_TOKEN
    #[arg(long, value_name = "URL", conflicts_with = "cache")]
    remote: Option<String>,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(arguments: Arguments) -> Status {
    if let Err(error) = witness::check_usage(&arguments) {
        return refuse(&error);
    }
    if arguments.watch {
        if arguments.files.iter().any(|file| file == "-") {
            return refuse(&Diagnostic::error("`--watch` needs files, not standard input"));
        }
        let check = |checker: &Checker| _ = check_all(checker, &arguments);
        return refuse(&watch::forever(&arguments.files, || new_checker(&arguments), check));
    }
    let checker = match new_checker(&arguments) {
        Ok(checker) => checker,
        Err(error) => return refuse(&error),
    };
    interrupt::stop_on_interrupt(&checker);
    check_all(&checker, &arguments)
}

fn new_checker(arguments: &Arguments) -> Result<Checker, Diagnostic> {
    let mut checker = Checker::new(arguments.flags.0.clone());
    if console::is_screen(&io::stderr()) {
        checker = checker.with_progress(output::show_progress);
    }
    if let Some(url) = &arguments.remote {
        interrupt::allow_for_a_server();
        checker = checker.with_remote(url)?;
    }
    let checker = arguments.cache_size.into_iter().fold(checker, Checker::with_cache_size);
    arguments.cache.iter().try_fold(checker, Checker::with_cache)
}

fn check_all(checker: &Checker, arguments: &Arguments) -> Status {
    let Arguments { files, output, verbose, .. } = arguments;
    let groups = inputs::grouped(checker, files);
    let mut printer = Printer::new(*output, *verbose, groups.len() > 1);
    printer.kept = arguments.witness.as_ref().map(|_| Vec::new());
    let mut status = Status::Success;
    for input in groups.into_iter().chain(files.is_empty().then(Vec::new)) {
        let checked = check_input(checker, &input, &arguments.formulas, &mut printer);
        let checked = checked.inspect_err(|_| printer.print_refusal(input.first().copied()));
        status = status.max(checked.unwrap_or_else(|error| refuse(&error)));
        if checker.interrupter().is_interrupted() {
            status = Status::Interrupted;
            break;
        }
    }
    if let Err(error) = witness::write(arguments, &printer.kept.unwrap_or_default()) {
        status = status.max(refuse(&error));
    }
    status
}

/// Checks the formulas, or else the file's own conjectures.
fn check_input(
    checker: &Checker,
    files: &[&Path],
    formulas: &[String],
    printer: &mut Printer,
) -> Result<Status, Diagnostic> {
    let theory = match files {
        [path] if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("kki")) => {
            return Err(Diagnostic::error(format!("`{}` states no conjecture", path.display()))
                .with_help("use `cavil solve` for a .kki file"));
        }
        [] => checker.read(&Source::new("-e", ""))?,
        _ => inputs::read(checker, files)?,
    };
    theory.warnings().iter().for_each(console::diagnostic);
    if formulas.is_empty() {
        cavil::internal::require_conjecture(&theory)?;
        let status = check_theory(checker, &theory, printer);
        cavil::internal::discard(theory);
        return Ok(status);
    }
    let mut status = Status::Success;
    for formula in formulas {
        let stated = checker.read_conjecture(&theory, &Source::new("-e", formula))?;
        let is_new = |it: &&Diagnostic| {
            theory.warnings().iter().all(|old| old.to_string() != it.to_string())
        };
        stated.warnings().iter().filter(is_new).for_each(console::diagnostic);
        status = status.max(check_theory(checker, &stated, printer));
    }
    Ok(status)
}

fn check_theory(checker: &Checker, theory: &Theory, printer: &mut Printer) -> Status {
    let interrupter = checker.interrupter();
    let mut all = checker.check_all(theory.conjectures());
    let reports =
        std::iter::from_fn(|| if interrupter.is_interrupted() { None } else { all.next() });
    // An option that fits no conjecture of the file is refused once.
    let mut refusals = HashSet::new();
    let statuses = reports.map(|report| match report {
        Ok(report) => {
            report.warnings.iter().for_each(console::diagnostic);
            printer.print(&report);
            Status::of(&report)
        }
        Err(error) if refusals.insert(error.to_string()) => refuse(&error),
        Err(_) => Status::BadInput,
    });
    statuses.max().unwrap_or(Status::Success)
}

fn refuse(error: &Diagnostic) -> Status {
    console::diagnostic(error);
    Status::BadInput
}
