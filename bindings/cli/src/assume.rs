//! `cavil assume`.

use std::path::PathBuf;

use cavil::{Checker, Diagnostic};

use crate::flags::{Flags, OfAutomaton};
use crate::status::Status;
use crate::{console, inputs, interrupt};

const AFTER_HELP: &str = "\
Examples:
  cavil assume examples/channel.lts --target SAFE --component SENDER
  cavil assume examples/channel.lts --target 'SENDER || ORDER' --alphabet send,output,ack --output svg

Exit status: 0 there is an assumption, 1 the component fails in every environment, 2 bad input,
3 a limit was reached.";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Arguments {
    /// The .lts and .aut files of one model; `-` is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// A process or a composition within the target; repeat it for several [default: the first]
    #[arg(long, value_name = "NAME")]
    component: Vec<String>,
    /// The actions of the assumption [default: those shared with the other components]
    #[arg(long, value_name = "ACTIONS", value_delimiter = ',')]
    alphabet: Option<Vec<String>>,
    /// How to print it
    #[arg(long, value_enum, value_name = "FORM", default_value_t, overrides_with = "output")]
    output: Output,
    #[command(flatten)]
    flags: Flags<OfAutomaton>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Output {
    #[default]
    Fsp,
    Aut,
    Svg,
}

pub fn run(arguments: Arguments) -> Status {
    let checker = Checker::new(arguments.flags.0.clone());
    interrupt::stop_on_interrupt(&checker);
    assume(&checker, &arguments).unwrap_or_else(|error| {
        console::diagnostic(&error);
        match error.stop() {
            _ if checker.interrupter().is_interrupted() => Status::Interrupted,
            Some(_) => Status::Undecided,
            None => Status::BadInput,
        }
    })
}

fn assume(checker: &Checker, arguments: &Arguments) -> Result<Status, Diagnostic> {
    let theory = inputs::read(checker, &arguments.files)?;
    let [target] = theory.conjectures() else {
        let names =
            Vec::from_iter(theory.conjectures().iter().take(30).map(|it| it.name())).join(", ");
        return Err(Diagnostic::error("there is not just one composition")
            .with_help(format!("choose with `--target`: {names}")));
    };
    let components = Vec::from_iter(arguments.component.iter().map(|it| it.trim()));
    let alphabet =
        arguments.alphabet.as_ref().map(|all| Vec::from_iter(all.iter().map(|it| it.trim())));
    let assumption = checker.weakest_assumption(target, &components, alphabet.as_deref())?;
    let mut used = Vec::from_iter(assumption.transitions().map(|it| it.1));
    used.sort_unstable();
    let unused = Vec::from_iter(
        assumption.alphabet().into_iter().filter(|it| used.binary_search(it).is_err()),
    );
    if matches!(arguments.output, Output::Aut) && used.contains(&"i") {
        console::diagnostic(&Diagnostic::warning("in an .aut file, `i` is the internal action"));
    }
    let text = match arguments.output {
        Output::Fsp => assumption.to_fsp("ASSUMPTION"),
        Output::Aut if unused.is_empty() => assumption.to_aut(),
        Output::Aut => {
            let message =
                format!("an .aut file cannot say that it never allows {}", unused.join(", "));
            console::diagnostic(&Diagnostic::warning(message));
            assumption.to_aut()
        }
        Output::Svg if assumption.states() == 0 => String::new(),
        Output::Svg => assumption.to_svg().ok_or_else(|| {
            Diagnostic::error(format!(
                "the assumption, of {} states, is too large to draw",
                assumption.states()
            ))
        })?,
    };
    console::result(text.trim_end());
    if assumption.states() > 0 {
        return Ok(Status::Success);
    }
    console::note("the component can fail whatever its environment does");
    Ok(Status::Refuted)
}
