//! Runs the examples in the manual.
//!
//! A fenced block that starts with a comment naming a file is written to that file. In a `console`
//! block each `$` line is run, and must print what follows it, where `...` stands for any text.

#![cfg(unix)]

mod common;

use std::path::Path;
use std::process::Command;

use common::{BINARY, Ended, Folder, root};

#[test]
fn command_line() {
    run_page("docs/cli.md");
}

#[test]
fn coverage() {
    run_page("docs/coverage.md");
}

#[test]
fn transition_systems() {
    run_page("docs/lts.md");
}

#[test]
fn c_programs() {
    run_page("docs/c.md");
}

#[test]
fn incremental() {
    run_page("docs/incremental.md");
}

#[test]
fn language() {
    run_page("docs/language.md");
}

#[test]
fn tutorial() {
    run_page("docs/tutorial.md");
}

#[test]
fn kodkodi() {
    run_page("docs/kodkodi.md");
}

#[test]
fn solvers() {
    run_page("docs/solvers.md");
}

#[test]
fn pipelines() {
    ["docs/pipelines.md", "docs/cvt.md", "docs/tools.md"].into_iter().for_each(run_page);
}

#[test]
fn outcomes() {
    run_page("docs/outcomes.md");
}

#[test]
fn symbolic() {
    run_page("docs/symbolic.md");
}

#[test]
fn readme() {
    run_page("README.md");
}

#[test]
fn first_order() {
    run_page("docs/first-order.md");
}

#[test]
fn smt() {
    run_page("docs/smt.md");
}

#[test]
fn smtlib() {
    run_page("docs/smtlib.md");
}

#[test]
fn nunchaku() {
    run_page("docs/nunchaku.md");
}

#[test]
fn witnesses() {
    run_page("docs/witnesses.md");
}

#[test]
fn tptp() {
    run_page("docs/tptp.md");
}

#[test]
fn convert() {
    run_page("docs/convert.md");
}

#[test]
fn every_flag_is_in_the_manual() {
    let page = std::fs::read_to_string(root().join("docs/cli.md")).unwrap();
    for option in cavil::Options::all() {
        assert!(page.contains(&format!("`--{}", option.name)), "--{} is missing", option.name);
    }
}

fn run_page(page: &str) {
    let (text, folder) = (std::fs::read_to_string(root().join(page)).unwrap(), Folder::with(&[]));
    std::os::unix::fs::symlink(root().join("examples"), folder.0.join("examples")).unwrap();
    let (mut commands, mut faults) = (0, String::new());
    for block in text.split("\n```").skip(1).step_by(2) {
        let (language, body) = block.split_once('\n').unwrap();
        let first = body.lines().next().unwrap_or_default();
        let name =
            ["-- ", "; ", "// ", "# ", "% "].iter().find_map(|mark| first.strip_prefix(mark));
        if let Some(name) = name.filter(|name| name.contains('.') && !name.contains(' ')) {
            folder.write(name, &format!("{body}\n"));
        }
        for example in format!("\n{body}").split("\n$ ").skip(1).filter(|_| language == "console") {
            let (command, expected) = example.split_once('\n').unwrap_or((example, ""));
            let printed = shell(&folder, command);
            commands += 1;
            if !matches(expected.trim_end(), printed.trim_end()) {
                faults += &format!("\n$ {command}\n{printed}-- but {page} has:\n{expected}\n");
            }
        }
    }
    assert!(commands > 0 && faults.is_empty(), "{faults}");
}

fn shell(folder: &Folder, command: &str) -> String {
    let binaries = Path::new(BINARY).parent().unwrap().display();
    let path = format!("{binaries}:{}", std::env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell.arg("-c").arg(format!("exec 2>&1; {command}")).env("PATH", path).current_dir(&folder.0);
    Ended::from(shell.output().unwrap()).out
}

fn matches(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once("...") else { return pattern == text };
    let Some(text) = text.strip_prefix(start) else { return false };
    (0..=text.len()).filter_map(|at| text.get(at..)).any(|tail| matches(rest, tail))
}
