//! `cavil convert`.

use std::path::PathBuf;

use cavil::{Checker, Diagnostic};

use crate::flags::Limits;
use crate::status::Status;
use crate::{console, inputs};

const AFTER_HELP: &str = "\
Examples:
  cavil convert problem.p --to cav
  cavil convert examples/lists.cav --to smtlib | z3 -in

Exit status: 0 converted, 2 bad input or something that the format cannot express.";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Arguments {
    /// A problem in .cav, SMT-LIB, TIP, TPTP or .nun; `-` is standard input
    file: PathBuf,
    /// The format to write
    #[arg(long, value_name = "FORMAT", value_parser = ["cav", "smtlib"])]
    to: String,
    /// The format to read [default: by the extension, else the content]
    #[arg(long, value_name = "NAME")]
    input_format: Option<String>,
    /// Keep recursive definitions that are not proved to terminate, rather than make them axioms
    #[arg(long)]
    assume_termination: bool,
    #[command(flatten)]
    limits: Limits,
}

pub fn run(arguments: Arguments) -> Status {
    convert(arguments).map_or_else(
        |error| {
            console::diagnostic(&error);
            Status::BadInput
        },
        |()| Status::Success,
    )
}

fn convert(arguments: Arguments) -> Result<(), Diagnostic> {
    let Arguments { file, to, input_format, assume_termination, limits } = arguments;
    let mut options = limits.0;
    let settings = [
        ("input-format", input_format),
        ("assume-termination", Some(assume_termination.to_string())),
    ];
    for (name, value) in settings {
        let set = value.map_or(Ok(()), |value| options.set(name, &value));
        set.map_err(|error| Diagnostic::error(error.to_string()))?;
    }
    let checker = Checker::new(options);
    let theory = inputs::read(&checker, &[file])?;
    theory.warnings().iter().for_each(console::diagnostic);
    if theory.conjectures().is_empty() {
        let error = Diagnostic::error(format!("`{}` has no conjecture", theory.source().name()));
        return Err(error.with_help("only conjectures are converted, with all that they use"));
    }
    let conversion = checker.convert(&theory, &to);
    cavil::internal::discard(theory);
    let conversion = conversion?;
    conversion.warnings.iter().for_each(console::diagnostic);
    console::result(conversion.text.trim_end());
    Ok(())
}
