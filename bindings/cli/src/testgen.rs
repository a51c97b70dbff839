//! `cavil testgen`.

use std::path::{Path, PathBuf};

use cavil::internal::{self, hosting};
use cavil::{Checker, Diagnostic, ReasonKind, Source};

use crate::flags::{Flags, OfTester};
use crate::status::Status;
use crate::{console, inputs, interrupt};

const AFTER_HELP: &str = "\
Examples:
  cavil testgen examples/c/triangle.c
  cavil testgen examples/c/triangle.c --function kind --pre 'a < 100' --tests old-suite

Exit status: 0 every goal is covered or infeasible, 2 bad input, 3 some are open, 70 internal error.";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Arguments {
    /// A C program, or a task definition; `-` is standard input
    file: PathBuf,
    /// What to cover: branches, statements, or what a .prp file says
    #[arg(long, value_name = "NAME", default_value = "branches")]
    criterion: String,
    /// Tests to start from, in Test-Comp's format: a file or a folder
    #[arg(long, value_name = "PATH")]
    tests: Vec<PathBuf>,
    /// The folder for the tests and their harness
    #[arg(long, value_name = "DIR", default_value = "test-suite")]
    suite: PathBuf,
    /// How to print the report
    #[arg(long, value_enum, value_name = "FORM", default_value_t, overrides_with = "output")]
    output: Output,
    #[command(flatten)]
    flags: Flags<OfTester>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Output {
    #[default]
    Text,
    Json,
}

pub fn run(arguments: Arguments) -> Status {
    let checker = Checker::new(arguments.flags.0.clone());
    interrupt::stop_on_interrupt(&checker);
    let status = generate(&checker, &arguments).unwrap_or_else(|error| {
        console::diagnostic(&error);
        if error.stop().is_some() { Status::Undecided } else { Status::BadInput }
    });
    if checker.interrupter().is_interrupted() { Status::Interrupted } else { status }
}

fn generate(checker: &Checker, arguments: &Arguments) -> Result<Status, Diagnostic> {
    let Arguments { file, criterion, tests, suite: folder, output, .. } = arguments;
    let program = inputs::read(checker, &[file])?;
    internal::require_conjecture(&program)?;
    let given =
        tests.iter().map(|it| read_tests(checker, it)).collect::<Result<Vec<_>, _>>()?.concat();
    let suite = checker.generate_tests(&program.conjectures()[0], criterion, &given)?;
    suite.write(folder).map_err(|error| {
        Diagnostic::error(format!("cannot write the suite to `{}`: {error}", folder.display()))
    })?;
    console::result(&match output {
        Output::Text => {
            suite.to_string().replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
        }
        Output::Json => suite.to_json(),
    });
    Ok(match suite.reason() {
        Some(reason) if reason.kind == ReasonKind::Internal => Status::Internal,
        _ if suite.is_complete() => Status::Success,
        _ => Status::Undecided,
    })
}

fn read_tests(checker: &Checker, path: &Path) -> Result<Vec<Source>, Diagnostic> {
    let mut files = vec![path.to_owned()];
    if path.is_dir() {
        let names = hosting::regular(path).map_err(|error| {
            Diagnostic::error(format!("cannot read `{}`: {error}", path.display()))
        })?;
        let is_test = |it: &PathBuf| {
            it.extension().is_some_and(|it| it.eq_ignore_ascii_case("xml"))
                && !it.ends_with("metadata.xml")
        };
        files = names.into_iter().filter(is_test).map(|it| path.join(it)).collect();
    }
    files.iter().map(|file| Ok(internal::fetch(checker, file)?.source)).collect()
}
