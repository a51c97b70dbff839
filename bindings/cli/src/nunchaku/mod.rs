//! `cavil nunchaku`: Nunchaku's flags, output and exit statuses, for its clients to call.

mod flags;

use std::ffi::OsString;
use std::io;

use cavil::internal::{self, Fetched};
use cavil::plugin::{Files, Loader};
use cavil::{Checker, Diagnostic, Report, Source};

use crate::{console, interrupt};
use flags::{Flags, Output};

const FAILED: i32 = 1;

#[derive(clap::Args)]
#[command(disable_help_flag = true, override_help = flags::USAGE)]
pub struct Arguments {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    pub words: Vec<OsString>,
}

/// The texts of the command line, which one made-up text includes by their positions.
struct Given(Vec<Source>);

pub fn run(arguments: Arguments) -> ! {
    let flags = Flags::parse(arguments.words).unwrap_or_else(|error| {
        console::note(&format!("error: {error}\n{}", flags::USAGE));
        std::process::exit(FAILED)
    });
    let report = answer(&flags).unwrap_or_else(|error| {
        console::note(&error.render(flags.colour && console::has_colour(&io::stderr())));
        std::process::exit(FAILED)
    });
    console::result(&match flags.output {
        Output::Nunchaku => report.to_nunchaku(),
        Output::Sexp => report.to_nunchaku_sexp(),
        Output::Tptp => report.to_szs(),
    });
    report.assumes.iter().for_each(|reason| console::note(&format!("assumes: {reason}")));
    if flags.output == Output::Sexp {
        report.reason.iter().for_each(|reason| console::note(&reason.message));
    }
    std::process::exit(0)
}

fn answer(flags: &Flags) -> Result<Report, Diagnostic> {
    let (size_limit, mut checker) =
        (flags.options.limits().size_limit, Checker::new(flags.options.clone()));
    interrupt::stop_on_interrupt(&checker);
    let mut fetched = internal::fetch(&checker, flags.file.as_deref().unwrap_or("-".as_ref()));
    let name = fetched.as_ref().map_or("input", |it| it.source.name()).to_owned();
    if let Ok(Fetched { source, .. }) = &mut fetched
        && !flags.preludes.is_empty()
    {
        let preludes = flags.preludes.iter().map(|path| Source::from_file(path, size_limit));
        let folder = source.folder().map(ToOwned::to_owned).unwrap_or_default();
        let texts = preludes.chain([Ok(source.clone())]).collect::<Result<Vec<_>, _>>()?;
        let includes: String = (0..texts.len()).map(|at| format!("include \"{at}\".\n")).collect();
        *source = Source::new(Given::NAME, includes).with_folder(folder);
        checker = checker.with_loader(Given(texts));
    }
    let theory = internal::read_fetched(&checker, &name, fetched)?;
    let report = match theory.conjectures() {
        [only] => checker.check(only),
        all => Err(Diagnostic::error(format!("`{name}` has {} problems, not one", all.len()))),
    };
    internal::discard(theory);
    report
}

impl Given {
    const NAME: &str = "<command line>";
}

impl Loader for Given {
    fn load(&self, path: &str, from: &Source, size_limit: u64) -> Result<Source, Diagnostic> {
        let position = path.parse().ok().filter(|_| from.name() == Self::NAME);
        match position.and_then(|at: usize| self.0.get(at)) {
            Some(text) => Ok(text.clone()),
            None => Files.load(path, from, size_limit),
        }
    }
}
