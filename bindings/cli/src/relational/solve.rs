//! `cavil solve`.

use std::fmt::Display;
use std::io;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cavil::internal::{self, Draft, Fetched};
use cavil::plugin::Context;
use cavil::relational::{Backend, Budget, Certificate, Counting, Error, Overflow, Stop, kki};
use cavil::{Checker, Diagnostic};
use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::{Numbered, Task, numbered, print, session_for, worker};
use crate::flags::Limits;
use crate::status::Status;
use crate::{console, interrupt};

const AFTER_HELP: &str = "\
Examples:
  cavil solve examples/pigeons.kki --core --certify
  cavil solve examples/functions.kki --enumerate unlabelled --output json

Exit status: 0 every problem was decided, 2 bad input, 3 a limit was reached, 70 internal error.";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Arguments {
    /// Problems in Kodkodi's .kki format; `-` is standard input
    file: PathBuf,
    /// How to print the results
    #[arg(long, value_enum, value_name = "FORM", default_value = "kodkodi")]
    output: Output,
    /// The SAT solver
    #[arg(long, value_name = "NAME", default_value = "auto", value_parser = solvers())]
    solver: Backend,
    /// List every instance, or one of each isomorphism class
    #[arg(long, value_enum, value_name = "WHICH")]
    enumerate: Option<Which>,
    /// Stop listing after this many instances
    #[arg(long, value_name = "N", requires = "enumerate")]
    max_instances: Option<NonZeroUsize>,
    /// If there is no instance, name a minimal set of conjuncts that has none
    #[arg(long)]
    core: bool,
    /// Give an unsatisfiable answer only with a proof that a separate checker accepted
    #[arg(long)]
    certify: bool,
    /// Certify, and write the clauses to STEM.cnf and the proof to STEM.lrat
    #[arg(long, value_name = "STEM")]
    proof: Option<PathBuf>,
    /// What becomes of an integer that does not fit the bit width
    #[arg(long, value_enum, value_name = "RULE", default_value = "wrap")]
    overflow: Rule,
    #[command(flatten)]
    limits: Limits,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Output {
    Kodkodi,
    Json,
    /// The clauses, in place of an answer
    Dimacs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Which {
    Labelled,
    Unlabelled,
}

#[derive(Clone, Copy, ValueEnum)]
enum Rule {
    Wrap,
    Unknown,
}

fn solvers() -> impl TypedValueParser<Value = Backend> {
    let names = Backend::built_in().into_iter().map(|backend| backend.name());
    PossibleValuesParser::new(names).map(|name| Backend::named(&name).unwrap_or_default())
}

pub fn run(arguments: Arguments) -> Status {
    let context = arguments.limits.0.limits();
    let budget = context.budget.clone();
    interrupt::on_interrupt(move || budget.cancel());
    solve_all(&arguments, &context).unwrap_or_else(|error| {
        console::diagnostic(&error);
        if error.stop().is_some() { Status::Undecided } else { Status::BadInput }
    })
}

fn read(arguments: &Arguments, context: &Context) -> Result<Vec<Numbered>, Diagnostic> {
    let Fetched { source, wait } =
        internal::fetch(&Checker::new(arguments.limits.0.clone()), &arguments.file)?;
    let mut context = context.clone();
    context.budget = context.budget.with_timeout(arguments.limits.0.timeout().saturating_sub(wait));
    let mut problems: Vec<_> = numbered(kki::read(&source, &context)).collect::<Result<_, _>>()?;
    problems.iter_mut().take(1).for_each(|first| first.parsing += wait);
    match problems.len() {
        0 => Err(Diagnostic::error(format!("`{}` has no problem", source.name()))
            .with_help("state one, as in `univ: u3 bounds s0: [{}, u3] solve one s0;`")),
        count @ 2.. if arguments.output == Output::Dimacs => Err(Diagnostic::error(format!(
            "`--output dimacs` takes one problem, but `{}` has {count}",
            source.name()
        ))),
        _ => Ok(problems),
    }
}

fn solve_all(arguments: &Arguments, context: &Context) -> Result<Status, Diagnostic> {
    let problems = read(arguments, context)?;
    let (count, mut status) = (problems.len(), Status::Success);
    for mut numbered in problems {
        let options = &mut numbered.problem.options;
        options.solver = arguments.solver.clone();
        options.certify = arguments.certify || arguments.proof.is_some();
        options.overflow = match arguments.overflow {
            Rule::Wrap => Overflow::Wrap,
            Rule::Unknown => Overflow::Unknown,
        };
        let timeout = arguments.limits.0.timeout().saturating_sub(numbered.parsing);
        let (budget, numbered) = (context.budget.with_timeout(timeout), Arc::new(numbered));
        let error = match arguments.output {
            Output::Dimacs => export(&numbered, &budget).err(),
            _ => solve_one(arguments, &numbered, count, &budget)?,
        };
        status = status.max(error.map_or(Status::Success, |error| complain(&numbered, &error)));
        if status == Status::Interrupted {
            break;
        }
    }
    Ok(status)
}

fn complain(numbered: &Numbered, error: &Error) -> Status {
    let advice =
        if matches!(error, Error::Stopped(Stop::Memory)) { "; `--memory` raises it" } else { "" };
    console::note(&format!("problem {}: {error}{advice}", numbered.number));
    match error {
        Error::Stopped(Stop::Cancelled) => Status::Interrupted,
        Error::Internal(_) => Status::Internal,
        _ => Status::Undecided,
    }
}

fn export(Numbered { problem, .. }: &Numbered, budget: &Budget) -> Result<(), Error> {
    let dimacs = session_for(problem, &problem.formula())?.to_dimacs(budget)?;
    console::result(dimacs.to_string().trim_end());
    Ok(())
}

/// Prints the result of one problem out of `count`, and gives what cut it short.
fn solve_one(
    arguments: &Arguments,
    numbered: &Arc<Numbered>,
    count: usize,
    budget: &Budget,
) -> Result<Option<Error>, Diagnostic> {
    let counting = arguments.enumerate.map(|which| match which {
        Which::Labelled => Counting::Labelled,
        Which::Unlabelled => Counting::UpToIsomorphism,
    });
    let most = arguments.max_instances.map_or(usize::MAX, NonZeroUsize::get);
    let task = Task { counting, most, core: arguments.core, is_last: numbered.number == count };
    let (json, mut instances) = (arguments.output == Output::Json, Vec::new());
    // Each piece starts with an empty line and ends with a line break, which printing adds.
    let show = |piece: String| console::result(piece.trim_end());
    if !json {
        show(print::header(numbered));
    }
    let summary = if json {
        let render = |_: &_, instance: &_, _| print::json_instance(instance);
        worker::run(numbered, task, budget, render, |text| instances.push(text))
    } else {
        worker::run(numbered, task, budget, print::satisfiable, show)
    };
    if json {
        show(print::json(numbered, &summary, &instances, counting.is_some()));
    } else if summary.instances == 0 {
        console::result(&print::without_instance(numbered, &summary));
    } else {
        console::result("");
    }
    if let (Some(stem), Some(certificate)) = (&arguments.proof, &summary.certificate) {
        write_proof(stem, (count > 1).then_some(numbered.number), certificate)?;
    }
    Ok(summary.error)
}

/// Neither file is replaced unless both could be written.
fn write_proof(stem: &Path, number: Option<usize>, proof: &Certificate) -> Result<(), Diagnostic> {
    let unwritable = |path: &Path, error: io::Error| {
        Diagnostic::error(format!("cannot write `{}`: {error}", path.display()))
    };
    let draft = |extension: &str, text: &dyn Display| {
        let mut path = PathBuf::from(stem);
        let ending = number.map_or(format!(".{extension}"), |it| format!(".{it}.{extension}"));
        path.as_mut_os_string().push(ending);
        let draft = Draft::write(&path, text).map_err(|error| unwritable(&path, error))?;
        Ok::<_, Diagnostic>((draft, path))
    };
    let drafts = [draft("cnf", &proof.dimacs())?, draft("lrat", &proof.lrat())?];
    drafts
        .into_iter()
        .try_for_each(|(it, path)| it.commit().map_err(|error| unwritable(&path, error)))
}
