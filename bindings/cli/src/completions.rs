//! `cavil completions`.

use clap::builder::PossibleValuesParser;
use clap_complete::Shell;

use crate::console;
use crate::status::Status;

const AFTER_HELP: &str = "\
Examples:
  cavil completions bash > ~/.local/share/bash-completion/completions/cavil
  cavil completions zsh > ~/.zfunc/_cavil       (a folder in $fpath)
  cavil completions fish > ~/.config/fish/completions/cavil.fish";

/// The usual values of the options that take any text.
const VALUES: [(&str, &str); 8] = [
    ("strategy", "auto relational symbolic random"),
    ("solver", "auto cadical batsat varisat splr"),
    ("input-format", "cav smtlib tip tptp nun lts aut c yml"),
    ("rule", "mono asym sym circ"),
    ("refine", "backward forward alldiff none"),
    ("data-model", "ILP32 LP64"),
    ("expect", "counterexample potential none proved unknown"),
    ("prover", "z3 cvc5"),
];

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Arguments {
    shell: Shell,
}

pub fn run(arguments: &Arguments, command: clap::Command) -> Status {
    let hinted = |flag: clap::Arg| match VALUES.iter().find(|it| Some(it.0) == flag.get_long()) {
        Some((_, values)) => flag.value_parser(PossibleValuesParser::new(values.split(' '))),
        None => flag,
    };
    let mut command = command.mut_subcommands(|verb| verb.mut_args(hinted));
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut command, "cavil", &mut script);
    console::result(String::from_utf8_lossy(&script).trim_end());
    Status::Success
}
