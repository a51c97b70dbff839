//! `cavil kodkodi`: Kodkodi's flags, output and exit statuses, for its clients to call.

use std::ffi::OsString;
use std::io;
use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};
use std::time::Duration;

use cavil::relational::{Budget, Counting, Error, Stop, kki};
use cavil::{Diagnostic, Options, Source};

use super::{GRACE, Numbered, Task, numbered, print};
use crate::console;

const FAILED: i32 = 1;
const TIMED_OUT: i32 = 2;

const USAGE: &str = "\
Usage: kodkodi [options] < PROBLEMS.kki
  -help             Show this and exit
  -version          Show the version and exit
  -verbose          Also print the universe, the bounds and the formula
  -solve-all        List all instances of each problem
  -prove            Print a minimal unsatisfiable core
  -max-solutions N  Exit once N instances have been printed
  -exit-on-success  The same as -max-solutions 1
  -max-msecs N      Give up after N ms in all, with status 2
  -max-threads N    Solve up to N problems at once [default: the processors]
  -clean-up-inst    Accepted, and without effect";

#[derive(clap::Args)]
#[command(disable_help_flag = true, override_help = USAGE)]
pub struct Arguments {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    pub words: Vec<OsString>,
}

#[derive(Default)]
struct Flags {
    verbose: bool,
    solve_all: bool,
    prove: bool,
    max_solutions: Option<usize>,
    max_time: Option<Duration>,
    max_threads: Option<NonZeroUsize>,
}

/// What the workers share.
struct Run {
    flags: Flags,
    budget: Budget,
    /// The number of instances still wanted. Whoever holds the lock may print.
    wanted: Mutex<usize>,
    status: AtomicI32,
}

pub fn run(arguments: Arguments) -> ! {
    let flags = Flags::parse(arguments.words).unwrap_or_else(|error| {
        console::note(&format!("Error: {error}\n{USAGE}"));
        std::process::exit(FAILED)
    });
    let context = Options::default().limits();
    let budget =
        flags.max_time.map_or(context.budget.clone(), |it| context.budget.with_timeout(it));
    let wanted = Mutex::new(flags.max_solutions.unwrap_or(usize::MAX));
    let run: &Run = Box::leak(Box::new(Run { flags, budget, wanted, status: AtomicI32::new(0) }));
    if let Some(time) = run.flags.max_time {
        std::thread::spawn(move || {
            std::thread::sleep(time.saturating_add(GRACE));
            run.fail(TIMED_OUT);
            run.end()
        });
    }
    match Source::from_reader("<stdin>", io::stdin(), context.size_limit) {
        Ok(source) => run.solve_all(numbered(kki::read(&source, &context))),
        Err(error) => run.refuse(&error),
    }
    run.end()
}

impl Flags {
    fn parse(words: Vec<OsString>) -> Result<Self, String> {
        let mut words = words.into_iter().map(|word| word.to_string_lossy().into_owned());
        let mut flags = Self::default();
        while let Some(flag) = words.next() {
            let mut number = || {
                let number = words.next().and_then(|word| word.parse::<usize>().ok());
                number.ok_or(format!("`{flag}` needs a whole number"))
            };
            let finish = |text: &str| -> ! {
                console::result(text);
                std::process::exit(0)
            };
            match &*flag {
                "-help" | "--help" | "-h" => finish(USAGE),
                "-version" | "--version" => {
                    finish(concat!("Kodkodi version 1.5.7 (Cavil ", env!("CARGO_PKG_VERSION"), ")"))
                }
                "-verbose" => flags.verbose = true,
                "-solve-all" => flags.solve_all = true,
                "-prove" => flags.prove = true,
                "-clean-up-inst" => {}
                "-exit-on-success" => flags.max_solutions = Some(1),
                "-max-solutions" => flags.max_solutions = Some(number()?.max(1)),
                "-max-msecs" => flags.max_time = Some(Duration::from_millis(number()? as u64)),
                "-max-threads" => flags.max_threads = NonZeroUsize::new(number()?),
                "-server" | "-port" => return Err("Kodkodi's TCP mode is not supported".into()),
                _ => return Err(format!("unknown option `{flag}`")),
            }
        }
        Ok(flags)
    }
}

impl Run {
    fn solve_all(
        &'static self,
        problems: impl Iterator<Item = Result<Numbered, Diagnostic>> + Send,
    ) {
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let threads = self.flags.max_threads.map_or(cores, |most| most.get().min(4 * cores));
        let problems = Mutex::new(problems);
        let work = || {
            while let Some(problem) = problems.lock().ok().and_then(|mut problems| problems.next())
            {
                match problem {
                    Ok(_) if self.budget.check() == Err(Stop::Timeout) => {
                        return self.fail(TIMED_OUT);
                    }
                    Ok(problem) => self.solve(&problem),
                    Err(error) => self.refuse(&error),
                }
            }
        };
        std::thread::scope(|scope| (0..threads).for_each(|_| drop(scope.spawn(work))));
    }

    fn solve(&'static self, numbered: &Numbered) {
        let Flags { verbose, solve_all, prove, .. } = self.flags;
        let unlabelled = numbered.problem.options.symmetry_breaking;
        let counting = if unlabelled { Counting::UpToIsomorphism } else { Counting::Labelled };
        let most = self.wanted.lock().map_or(1, |wanted| *wanted).max(1);
        let task =
            Task { counting: solve_all.then_some(counting), most, core: prove, is_last: false };
        let mut sections = Vec::new();
        let summary = super::run(
            &numbered.problem,
            task,
            &numbered.budget(&self.budget),
            |instance, statistics| {
                sections.push(print::satisfiable(numbered, instance, statistics));
            },
        );
        let mut block = print::header(numbered);
        if verbose {
            block += &print::description(numbered);
        }
        if summary.is_unsatisfiable() {
            block += &print::without_instance(numbered, &summary);
        }
        let Ok(mut wanted) = self.wanted.lock() else { return };
        let shown = sections.len().min((*wanted).max(1));
        if shown > 0 || summary.is_unsatisfiable() {
            console::result(&(block + &sections[..shown].concat()));
        }
        let was_last = *wanted > 0 && shown == *wanted;
        *wanted = wanted.saturating_sub(shown);
        drop(wanted);
        match summary.error {
            Some(Error::Stopped(Stop::Timeout)) => self.fail(TIMED_OUT),
            Some(error) => {
                console::note(&format!("Error: problem {}: {error}", numbered.number));
                self.fail(FAILED);
            }
            None => {}
        }
        if was_last {
            self.end_soon(numbered.problem.delay);
        }
    }

    /// Ends the process now, or after `delay` unless the other problems are done before that.
    fn end_soon(&'static self, delay: Duration) {
        if delay.is_zero() {
            self.end();
        }
        std::thread::spawn(move || {
            std::thread::sleep(delay);
            self.end()
        });
    }

    fn refuse(&self, error: &Diagnostic) {
        console::note(&match error.location() {
            Some(at) => format!("line {}:{} {}", at.line(), at.column() - 1, error.message()),
            None => format!("Error: {}", error.message()),
        });
        self.fail(FAILED);
    }

    /// The first failure gives the exit status.
    fn fail(&self, status: i32) {
        let _ = self.status.compare_exchange(0, status, Relaxed, Relaxed);
    }

    /// Ends the process between two blocks of output.
    fn end(&self) -> ! {
        let wanted = self.wanted.lock();
        let satisfied = wanted.as_ref().is_ok_and(|wanted| **wanted == 0);
        let status = if satisfied { 0 } else { self.status.load(Relaxed) };
        if status == TIMED_OUT {
            console::note("Ran out of time");
        }
        std::process::exit(status)
    }
}
