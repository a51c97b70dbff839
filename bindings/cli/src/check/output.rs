//! How `cavil check` shows reports and progress.

use std::io;
use std::path::Path;
use std::time::Duration;

use cavil::{Progress, Report};

use crate::console;
use crate::status::Status;

/// A check that ends sooner than this shows no progress.
const QUIET_TIME: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Output {
    #[default]
    Text,
    Json,
    Smtlib,
    Szs,
}

pub struct Printer {
    output: Output,
    verbose: bool,
    names_files: bool,
    last_file: Option<String>,
    /// The reports printed, if they are wanted again.
    pub kept: Option<Vec<Report>>,
}

impl Printer {
    pub fn new(output: Output, verbose: bool, names_files: bool) -> Self {
        Self { output, verbose, names_files, last_file: None, kept: None }
    }

    pub fn print(&mut self, report: &Report) {
        self.kept.iter_mut().for_each(|kept| kept.push(report.clone()));
        match self.output {
            Output::Text => self.print_text(report),
            Output::Json => console::result(&report.to_json()),
            Output::Szs => console::result(&report.to_szs()),
            Output::Smtlib => {
                console::result(&report.to_smtlib());
                // The answer has no room for these.
                let note = |text| console::note(&format!("{}: {text}", report.conjecture));
                report.reason.iter().for_each(|reason| note(reason.to_string()));
                report.assumes.iter().for_each(|reason| note(format!("assumes: {reason}")));
            }
        }
        if self.verbose {
            if report.is_cached {
                console::note("  - from the cache");
            }
            report.runs.iter().for_each(|run| console::note(&format!("  - {run}")));
            console::note(&format!("  - {:.3} s in all", report.time.as_secs_f64()));
        }
    }

    /// Gives the status of an input that was refused, in a form that has one.
    pub fn print_refusal(&self, file: Option<&Path>) {
        if self.output == Output::Szs {
            let file =
                file.map_or("-e".as_ref(), |it| if it == "-" { "<stdin>".as_ref() } else { it });
            let name = Path::file_stem(file).unwrap_or_default().to_string_lossy();
            console::result(&format!(
                "% SZS status InputError for {}",
                name.replace(char::is_control, " ")
            ));
        }
    }

    fn print_text(&mut self, report: &Report) {
        if self.names_files && self.last_file.as_ref() != Some(&report.file) {
            let gap = if self.last_file.is_some() { "\n" } else { "" };
            console::result(&format!("{gap}-- {}", report.file));
            self.last_file = Some(report.file.clone());
        }
        // Names come from the input, and must not steer the terminal.
        let text = report.to_string().replace(|c: char| c.is_control() && c != '\n', "\u{fffd}");
        if !console::has_colour(&io::stdout()) {
            return console::result(&text);
        }
        let colour = match Status::of(report) {
            Status::Success => "32",
            Status::Undecided => "33",
            _ => "31",
        };
        let paint = |line: &str| match line.starts_with(' ') {
            true => line.to_owned(),
            false => format!("\x1b[1;{colour}m{line}\x1b[0m"),
        };
        console::result(&text.lines().map(paint).collect::<Vec<_>>().join("\n"));
    }
}

pub fn show_progress(progress: &Progress) {
    let Progress { conjecture, elapsed, finished, .. } = progress;
    if *elapsed < QUIET_TIME {
        return;
    }
    let mut line = format!("{conjecture}: {:.1} s, {finished} scopes done", elapsed.as_secs_f64());
    if progress.has_potential {
        line += ", one potential counterexample";
    }
    if let Some((strategy, scope)) = &progress.current {
        line += &format!("; {strategy}: {scope}");
    }
    console::progress(&line);
}
