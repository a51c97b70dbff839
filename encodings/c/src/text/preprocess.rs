//! Runs the system's preprocessor on copies of a file and of its own headers.
//!
//! Those come through the loader. If the preprocessor opens any other file than these and the
//! system's headers, nothing that it printed is shown.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;

use cavil_actors::hosting::{Limits, Watch};
use cavil_logic::text::{Diagnostic, Location, Source};
use cavil_sat::Budget;

use super::File;
use super::tokens::{blanked, hollowed};
use crate::DataModel;

const MOST_HEADERS: usize = 1000;
const LARGEST_OUTPUT: u64 = 256 << 20;

/// Gives the text that a path names, where that is written.
pub type Load<'a> = &'a dyn Fn(&str, &Location) -> Result<Source, Diagnostic>;

/// The preprocessed text, and the files that its line markers name by their numbers.
pub(super) fn preprocess(
    source: &Source,
    model: DataModel,
    load: Load,
    budget: &Budget,
) -> Result<(String, Vec<File>), Diagnostic> {
    let mut files = vec![File { source: source.clone(), blanked: blanked(source.text()) }];
    let main = &files[0].blanked;
    if !["#", "%:", "\\\n", "\\\r", "__LINE__", "__FILE__", "_Pragma", "_TYPE__", "_MAX__"]
        .iter()
        .any(|it| main.contains(it))
    {
        return Ok((main.clone(), files));
    }
    let failed =
        |error: std::io::Error| Diagnostic::error(format!("the preprocessor cannot run: {error}"));
    let (folder, mut done) = (tempfile::tempdir().map_err(failed)?, 0);
    while done < files.len() {
        budget.check()?;
        let text = with_own_headers(&mut files, done, load);
        std::fs::write(folder.path().join(format!("{done}.c")), text).map_err(failed)?;
        done += 1;
    }
    let mut command = Command::new("cc");
    command.args([
        "-E",
        "-v",
        "-H",
        "-w",
        "-std=gnu11",
        "-fno-diagnostics-show-caret",
        "-o",
        "out.i",
        "0.c",
    ]);
    command.args(model.flags()).current_dir(folder.path()).env("LC_ALL", "C");
    let (limits, mut log) =
        (&Limits { disk: LARGEST_OUTPUT, memory: 1 << 30, ..Limits::default() }, Vec::new());
    let ended = Watch { limits, budget, folders: &[folder.path()], is_isolated: false }
        .run(command, &mut log);
    let ended = ended.map_err(|error| failed(error).with_help("install a C compiler, as `cc`"))?;
    budget.check()?;
    let log = String::from_utf8_lossy(&log);
    if !has_kept_within(&log, folder.path()) {
        let error =
            Diagnostic::error(format!("`{}` includes a file that it may not", source.name()));
        return Err(error.with_help("write a header of your own as `#include \"name.h\"`"));
    }
    match ended.status {
        Ok(0) => Ok((
            String::from_utf8_lossy(&std::fs::read(folder.path().join("out.i")).map_err(failed)?)
                .into(),
            files,
        )),
        Ok(_) => Err(complaint(&log, &files, model)),
        Err(failure) => {
            Err(Diagnostic::error(format!("the preprocessor failed: {}", failure.message)))
        }
    }
}

/// The text of a file, in which each header that the loader has is named by its number.
fn with_own_headers(files: &mut Vec<File>, number: usize, load: Load) -> String {
    let (source, mut text) = (files[number].source.clone(), String::new());
    let own = hollowed(source.text());
    for line in own.split_inclusive('\n') {
        let start = line.as_ptr().addr() - own.as_ptr().addr();
        let header = quoted_header(line).filter(|_| files.len() < MOST_HEADERS).and_then(|name| {
            load(&line[name.clone()], &source.at(start + name.start..start + name.end)).ok()
        });
        let Some(header) = header else {
            text += line;
            continue;
        };
        let known = files.iter().position(|it| it.source.name() == header.name());
        text += &format!("#include \"{}.c\"\n", known.unwrap_or(files.len()));
        files.extend(
            known.is_none().then(|| File { blanked: blanked(header.text()), source: header }),
        );
    }
    text
}

fn quoted_header(line: &str) -> Option<Range<usize>> {
    let rest = line
        .trim_start()
        .strip_prefix('#')?
        .trim_start()
        .strip_prefix("include")?
        .trim_start()
        .strip_prefix('"')?;
    let start = line.len() - rest.len();
    Some(start..start + rest.find('"')?)
}

/// `-v` lists the system's folders, and `-H` each file that is opened, after some dots.
fn has_kept_within(log: &str, own: &Path) -> bool {
    let listed = log.lines().skip_while(|it| !it.starts_with("#include <...>")).skip(1);
    let listed = listed.take_while(|it| it.starts_with(' ')).map(|it| PathBuf::from(it.trim()));
    let folders =
        Vec::from_iter(listed.chain([own.into()]).filter_map(|it| it.canonicalize().ok()));
    let opened = log
        .lines()
        .filter(|it| it.starts_with('.'))
        .filter_map(|it| it.trim_start_matches('.').strip_prefix(' '));
    { opened }.all(|path| {
        own.join(path)
            .canonicalize()
            .is_ok_and(|real| folders.iter().any(|it| real.starts_with(it)))
    })
}

/// The preprocessor's first error, at the last place in the user's files that it names up to there.
fn complaint(log: &str, files: &[File], model: DataModel) -> Diagnostic {
    let mut place = None;
    for line in log.lines() {
        let start =
            line.trim_start_matches("In file included").trim_start().trim_start_matches("from ");
        let own = start.split_once(".c:").and_then(|(file, rest)| {
            let line = rest.split([':', ',']).next()?.parse().ok()?;
            Some(files.get(file.parse::<usize>().ok()?)?.line(line))
        });
        let is_own = own.is_some();
        place = if line.starts_with(' ') && place.is_some() { place } else { own.or(place) };
        if let Some((_, message)) = line.split_once("error: ") {
            let error = place.into_iter().fold(Diagnostic::error(message), Diagnostic::at);
            let may_lack_headers = !is_own && model == DataModel::Ilp32;
            return if may_lack_headers {
                error.with_help("ILP32 needs the 32-bit headers, which Debian has in gcc-multilib")
            } else {
                error
            };
        }
    }
    Diagnostic::error("the preprocessor failed")
}
