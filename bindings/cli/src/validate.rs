//! `cavil validate`.

use std::path::PathBuf;

use cavil::internal::{self, Fetched};
use cavil::{Checker, Diagnostic, Source, Validation, Validity};
use serde_json::json;

use crate::flags::{Flags, OfValidator};
use crate::status::Status;
use crate::{console, inputs, interrupt};

const AFTER_HELP: &str = "\
Examples:
  cavil check lists.cav --witness lists.json; cavil validate lists.cav lists.json
  z3 -model problem.smt2 | cavil validate problem.smt2 -

The options for searching apply to partial models and to claims of truth.

Exit status: 0 confirmed, 1 refuted, 2 bad input or another problem's witness, 3 unknown.";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Arguments {
    /// The problem, in any format that `check` reads; `-` is standard input
    problem: PathBuf,
    /// From `check --witness`, an SMT solver, a TPTP system or a C verifier; `-` is standard input.
    /// Any files before it are further parts of one model
    #[arg(required = true)]
    witness: Vec<PathBuf>,
    /// The formula that `check` was given with `-e`
    #[arg(short = 'e', value_name = "CONJECTURE", allow_hyphen_values = true)]
    formula: Option<String>,
    /// How to print the results
    #[arg(long, value_enum, value_name = "FORM", default_value_t, overrides_with = "output")]
    output: Output,
    #[command(flatten)]
    flags: Flags<OfValidator>,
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
    let validations = match validate(&checker, &arguments) {
        Ok(validations) => validations,
        Err(error) => {
            console::diagnostic(&error);
            return match error.stop() {
                _ if checker.interrupter().is_interrupted() => Status::Interrupted,
                Some(_) => Status::Undecided,
                None => Status::BadInput,
            };
        }
    };
    for validation in &validations {
        console::result(&match arguments.output {
            // Names come from the input, and must not steer the terminal.
            Output::Text => {
                validation.to_string().replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
            }
            Output::Json => to_json(validation),
        });
    }
    let validity = validations.iter().map(|validation| validation.validity).max();
    internal::discard(validations);
    match validity {
        _ if checker.interrupter().is_interrupted() => Status::Interrupted,
        Some(Validity::Confirmed) => Status::Success,
        Some(Validity::Refuted) => Status::Refuted,
        _ => Status::Undecided,
    }
}

fn validate(checker: &Checker, arguments: &Arguments) -> Result<Vec<Validation>, Diagnostic> {
    let Arguments { problem, witness, formula, .. } = arguments;
    let (witness, parts) = witness.split_last().expect("one is required");
    let problem = Vec::from_iter([problem].into_iter().chain(parts));
    if problem.iter().any(|it| *it == "-") && witness == "-" {
        return Err(Diagnostic::error("only one of the two can be standard input"));
    }
    let Fetched { source: witness, wait } = internal::fetch(checker, witness)?;
    let mut theory = inputs::read(checker, &problem)?;
    if let Some(formula) = formula {
        theory = checker.read_conjecture(&theory, &Source::new("-e", formula))?;
    }
    let theory = internal::delayed(theory, wait);
    let validations = checker.validate(&theory, &witness);
    internal::discard(theory);
    validations
}

fn to_json(Validation { conjecture, claim, validity, reason, assumes, .. }: &Validation) -> String {
    let assumes = assumes.iter().map(|it| json!({"kind": it.kind.as_str(), "message": it.message}));
    json!({
        "format": 1,
        "conjecture": conjecture,
        "claim": claim.as_str(),
        "validity": validity.as_str(),
        "reason": reason,
        "assumes": assumes.collect::<Vec<_>>(),
    })
    .to_string()
}
