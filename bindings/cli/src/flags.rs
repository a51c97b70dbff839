//! The library's table of options, as flags.

use std::marker::PhantomData;

use cavil::{OptionError, OptionInfo, Options};
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, Error, FromArgMatches};

const SYSTEMS: &str = "Transition systems";
const PROGRAMS: &str = "C programs";

/// The options that the flags give. A subcommand takes those that it heeds, with
/// `#[command(flatten)]`.
pub struct Flags<Taken = All>(pub Options, PhantomData<Taken>);

/// Only the flags for time, memory and the size of the input.
pub type Limits = Flags<OfLimits>;

/// Some of the options.
pub trait Choice {
    fn has(option: &OptionInfo) -> bool;

    fn reworded(command: Command) -> Command {
        command
    }
}

pub struct All;
pub struct OfLimits;
/// For a script, which says itself what is to be shown.
pub struct OfSolver;
/// For judging an answer, rather than giving one.
pub struct OfValidator;
/// For many calls of a prover, which has a flag of its own.
pub struct OfCoverage;
/// For working an automaton out from a transition system.
pub struct OfAutomaton;
/// For covering a C program.
pub struct OfTester;

impl Choice for All {
    fn has(_: &OptionInfo) -> bool {
        true
    }
}

impl Choice for OfLimits {
    fn has(option: &OptionInfo) -> bool {
        ["timeout", "memory", "max-input", "max-nesting"].contains(&option.name)
    }

    fn reworded(command: Command) -> Command {
        let command = command.mut_args(|flag| match flag.get_help_heading() {
            Some("Input") => flag.help_heading("Limits"),
            _ => flag,
        });
        command.mut_arg("timeout", |flag| flag.help("Time for each problem [default: 30]"))
    }
}

impl Choice for OfSolver {
    fn has(option: &OptionInfo) -> bool {
        option.name == "shrink"
            || !["Answer", SYSTEMS, PROGRAMS].contains(&option.group)
                && option.name != "input-format"
    }

    fn reworded(command: Command) -> Command {
        command.mut_arg("timeout", |flag| flag.help("Time for each command [default: 30]"))
    }
}

impl Choice for OfValidator {
    fn has(option: &OptionInfo) -> bool {
        ["satisfy", "shrink", "target"].contains(&option.name)
            || !["Answer", SYSTEMS].contains(&option.group)
    }

    fn reworded(command: Command) -> Command {
        command.mut_arg("timeout", |flag| flag.help("Time for each claim [default: 30]"))
    }
}

impl Choice for OfCoverage {
    fn has(option: &OptionInfo) -> bool {
        !["Answer", "Relational encoding", SYSTEMS, PROGRAMS].contains(&option.group)
            && option.name != "prover"
    }

    fn reworded(command: Command) -> Command {
        command.mut_arg("timeout", |flag| flag.help("Time for all of the work [default: 45]"))
    }
}

impl Choice for OfAutomaton {
    fn has(option: &OptionInfo) -> bool {
        OfLimits::has(option) || ["target", "input-format"].contains(&option.name)
    }

    fn reworded(command: Command) -> Command {
        let help = "The composition of the component, its properties and its environment";
        with_formats(OfLimits::reworded(command), "lts or aut")
            .mut_arg("target", |flag| flag.help(help).help_heading(None))
    }
}

impl Choice for OfTester {
    fn has(option: &OptionInfo) -> bool {
        OfLimits::has(option)
            || ["input-format", "solver", "seed", "data-model", "function", "setup", "pre"]
                .contains(&option.name)
    }

    fn reworded(command: Command) -> Command {
        with_formats(OfLimits::reworded(command), "c or yml")
    }
}

fn with_formats(command: Command, formats: &str) -> Command {
    let help = format!("{formats} [default: by the extension, else the content]");
    command.mut_arg("input-format", |flag| flag.help(help).help_heading(None))
}

impl<Taken: Choice> Args for Flags<Taken> {
    fn augment_args(command: Command) -> Command {
        Taken::reworded(command.args(Options::all().iter().filter(|it| Taken::has(it)).map(flag)))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<Taken> FromArgMatches for Flags<Taken> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        let mut flags = Self(Options::default(), PhantomData);
        flags.update_from_arg_matches(matches).map(|()| flags)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        for option in Options::all() {
            for value in matches.try_get_many::<String>(option.name).into_iter().flatten().flatten()
            {
                let set = self.0.set(option.name, value);
                set.map_err(|error| Error::raw(ErrorKind::InvalidValue, error))?;
            }
        }
        Ok(())
    }
}

fn flag(option: &'static OptionInfo) -> Arg {
    let tried = |value: &str| -> Result<String, OptionError> {
        Options::default().set(option.name, value).map(|()| value.to_owned())
    };
    let flag = Arg::new(option.name).long(option.name).help(option.help);
    let flag = flag.help_heading(option.group).action(ArgAction::Append).value_parser(tried);
    match (option.subject, option.is_boolean()) {
        (Some(subject), true) => flag.value_name(format!("[{subject}=]BOOL")),
        (Some(subject), false) => flag.value_name(format!("[{subject}=]{}", option.value)),
        (None, false) => flag.value_name(option.value).allow_negative_numbers(true),
        (None, true) => flag
            .value_name("BOOL")
            .num_args(0..=1)
            .require_equals(true)
            .default_missing_value("true"),
    }
}
