//! Nunchaku's flags, most of which steer encodings and back ends that Cavil does not have.

use std::ffi::OsString;
use std::path::PathBuf;

use cavil::Options;

use crate::console;

pub const USAGE: &str = "\
Usage: nunchaku [options] [FILE]
  -i, --input FORMAT       nunchaku, tptp or tip [default: by the extension]
  -o, --output FORMAT      nunchaku, sexp or tptp [default: nunchaku]
  -t, --timeout SECS       Give up after this long [default: 30]
  -j N                     Cores to use [default: all]
  --prelude FILE           Read this .nun file first; may be repeated
  --no-skolems-in-model    Leave out the values of the goal's quantified variables
  -nc, --no-color          Never colour errors
  --version, --help        Show the version, or this, and exit
Nunchaku's flags for its back ends, encodings and diagnostics are accepted, and have no effect.";

const IGNORED: [&str; 11] = [
    "--checks",
    "--no-checks",
    "--no-specialize",
    "--no-polarize",
    "--polarize-rec",
    "--no-polarize-rec",
    "--cvc4-schedule",
    "--no-cvc4-schedule",
    "--cvc4-1.5",
    "-bt",
    "--backtrace",
];

const IGNORED_WITH_A_VALUE: [&str; 7] = [
    "-s",
    "--solvers",
    "-d",
    "--debug",
    "--kodkod-min-bound",
    "--kodkod-max-bound",
    "--kodkod-bound-increment",
];

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Output {
    #[default]
    Nunchaku,
    Sexp,
    Tptp,
}

#[derive(Default)]
pub struct Flags {
    pub file: Option<PathBuf>,
    pub preludes: Vec<PathBuf>,
    pub output: Output,
    pub colour: bool,
    pub options: Options,
}

impl Flags {
    pub fn parse(words: Vec<OsString>) -> Result<Self, String> {
        let (mut flags, mut words) = (Self { colour: true, ..Self::default() }, words.into_iter());
        let mut input = None;
        while let Some(word) = words.next() {
            let text = word.to_string_lossy();
            let attached = text.split_once('=').filter(|_| text.starts_with('-'));
            let flag = attached.map_or(&*text, |(flag, _)| flag);
            let mut value = || {
                let value = attached.map(|(_, value)| value.into()).or_else(|| words.next());
                value.ok_or_else(|| format!("`{flag}` needs a value"))
            };
            let mut written = || value().map(|it| it.to_string_lossy().to_lowercase());
            match flag {
                "-i" | "--input" => input = Some(input_format(&written()?)?),
                "-o" | "--output" => flags.output = output_format(&written()?)?,
                // Isabelle rounds down to whole seconds.
                "-t" | "--timeout" => match written()? {
                    none if none == "0" => flags.set(flag, "timeout", "0.5")?,
                    seconds => flags.set(flag, "timeout", &seconds)?,
                },
                "-j" => flags.set(flag, "jobs", &written()?)?,
                "--prelude" => flags.preludes.push(value()?.into()),
                "--skolems-in-model" => flags.set(flag, "show-witnesses", "true")?,
                "--no-skolems-in-model" => flags.set(flag, "show-witnesses", "false")?,
                "--color" | "--no-color" | "-nc" => flags.colour = flag == "--color",
                "--version" => show(&format!("nunchaku {} cavil", env!("CARGO_PKG_VERSION"))),
                "--help" | "-help" | "-h" => show(USAGE),
                "--dump" | "--dump-into" => {
                    return Err(format!("`{flag}` has nothing to write: Cavil runs no back ends"));
                }
                _ if IGNORED.contains(&flag) || flag.starts_with("--pp-") => {}
                _ if IGNORED_WITH_A_VALUE.contains(&flag) => _ = value()?,
                _ if flag.starts_with('-') => return Err(format!("there is no flag `{flag}`")),
                _ if flags.file.is_some() => return Err("only one file can be given".into()),
                _ => flags.file = Some(word.clone().into()),
            }
        }
        let by_extension =
            || match flags.file.as_ref()?.extension()?.to_ascii_lowercase().to_str()? {
                "p" => Some("tptp"),
                "smt2" => Some("tip"),
                _ => None,
            };
        let format = input.or_else(by_extension).unwrap_or("nun");
        if format != "nun" && !flags.preludes.is_empty() {
            return Err("`--prelude` needs a problem in .nun".into());
        }
        flags.set("--input", "input-format", format).map(|()| flags)
    }

    fn set(&mut self, flag: &str, option: &str, value: &str) -> Result<(), String> {
        self.options.set(option, value).map_err(|error| format!("{error} after `{flag}`"))
    }
}

fn input_format(name: &str) -> Result<&'static str, String> {
    match name {
        "nunchaku" => Ok("nun"),
        "tptp" => Ok("tptp"),
        "tip" => Ok("tip"),
        _ => Err(format!("there is no input format `{name}`")),
    }
}

fn output_format(name: &str) -> Result<Output, String> {
    match name {
        "nunchaku" => Ok(Output::Nunchaku),
        "sexp" => Ok(Output::Sexp),
        "tptp" => Ok(Output::Tptp),
        _ => Err(format!("there is no output format `{name}`")),
    }
}

fn show(text: &str) -> ! {
    console::result(text);
    std::process::exit(0)
}
