//! `cavil smt`.

use std::fs::File;
use std::io::{self, BufReader};
use std::path::PathBuf;

use cavil::{Checker, Diagnostic};

use crate::flags::{Flags, OfSolver};
use crate::status::Status;
use crate::{console, interrupt};

const AFTER_HELP: &str = "\
The time limit is for each command.

Exit status: 0, or 2 if a command was refused, or 70 after an internal error.";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Arguments {
    /// A script in SMT-LIB; without one, or with `-`, commands come from standard input
    #[arg(value_name = "FILE")]
    file: Option<PathBuf>,

    #[command(flatten)]
    flags: Flags<OfSolver>,
}

pub fn run(arguments: Arguments) -> Status {
    let checker = Checker::new(arguments.flags.0);
    // A plug-in that does not exist is a fault of the command line, not of each `check-sat`.
    let probe = cavil::Source::new("probe.smt2", "(check-sat)");
    if let Err(error) = checker.read(&probe) {
        console::diagnostic(&error);
        return Status::BadInput;
    }
    interrupt::stop_on_interrupt(&checker);
    let code = match arguments.file.filter(|path| path != "-") {
        None => checker.answer_smtlib("<stdin>", io::stdin().lock(), console::result),
        Some(path) => {
            let name = path.display().to_string();
            match File::open(&path) {
                Ok(file) => checker.answer_smtlib(&name, BufReader::new(file), console::result),
                Err(error) => {
                    console::diagnostic(&Diagnostic::error(format!(
                        "cannot read `{name}`: {error}"
                    )));
                    return Status::BadInput;
                }
            }
        }
    };
    match code {
        _ if checker.interrupter().is_interrupted() => Status::Interrupted,
        0 => Status::Success,
        2 => Status::BadInput,
        _ => Status::Internal,
    }
}
