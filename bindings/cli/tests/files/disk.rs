//! Output that cannot be written: the command ends cleanly, and leaves no part of a file.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::common::{BINARY, Ended, Folder, root};
use crate::uses::{USES, folder};

/// Its witness, its conversion and each of its answers take more than 512 bytes.
fn long_problem() -> String {
    let names: Vec<String> = (0..40).map(|at| format!("a_rather_long_name_{at}")).collect();
    format!("conjecture c: {}", names.join(" \\/ "))
}

/// Runs a shell script in which `cavil` can make no file longer than 512 bytes.
fn with_little_room(folder: &Folder, script: &str) -> Ended {
    let script = format!("cavil() {{ (ulimit -f 1; exec \"$0\" \"$@\"); }}; {script}");
    Command::new("sh").args(["-c", &script, BINARY]).current_dir(&folder.0).output().unwrap().into()
}

/// All files below a folder, with their contents.
fn contents(folder: &Path) -> BTreeMap<PathBuf, String> {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let found = entries.filter(|path| !path.is_symlink()).flat_map(|path| match path.is_dir() {
        true => contents(&path),
        false => {
            [(path.clone(), String::from_utf8_lossy(&std::fs::read(path).unwrap()).into())].into()
        }
    });
    found.collect()
}

/// How each command ends with this standard output.
fn each_command(output: impl Fn() -> Stdio) -> impl Iterator<Item = (String, Ended)> {
    let folder = folder();
    let mut commands: Vec<_> = ["--help", "--version", "kodkodi -help", "nunchaku --help"]
        .map(|line| (line.split(' ').map(String::from).collect(), Stdio::null()))
        .into();
    let mut ended = Vec::new();
    for case in USES {
        let name = format!("file.{}", case.extension);
        commands.push(case.prepare(&folder, &name, case.text(&folder).as_bytes()));
        for (words, input) in commands.drain(..) {
            let result = folder.command(&[]).args(&words).stdin(input).stdout(output()).output();
            ended.push((words.join(" "), result.unwrap().into()));
        }
    }
    ended.into_iter()
}

#[test]
fn a_closed_pipe_ends_every_command_quietly() {
    for (line, ended) in each_command(|| std::io::pipe().unwrap().1.into()) {
        assert!(ended.status == 141 && !ended.err.contains("error"), "{line}: {ended:?}");
    }
}

#[test]
fn a_full_disk_ends_every_command_with_its_cause() {
    for (line, ended) in each_command(|| File::create("/dev/full").unwrap().into()) {
        assert!(ended.status == 2 && ended.err.contains("No space left"), "{line}: {ended:?}");
    }
}

#[test]
fn messages_that_cannot_be_written_change_no_status() {
    let folder = folder();
    for (line, status) in
        [("check clean.cav -v", 1), ("check nope", 2), ("chekc", 2), ("run clean.cvt -v", 0)]
    {
        let mut command = folder.command(&line.split(' ').collect::<Vec<_>>());
        let ended = command.stderr(File::create("/dev/full").unwrap()).output().unwrap();
        assert_eq!(ended.status.code(), Some(status), "{line}");
    }
}

#[test]
fn a_file_that_does_not_fit_leaves_the_old_one_and_nothing_else() {
    let pigeons = std::fs::read_to_string(root().join("examples/pigeons.kki")).unwrap();
    let old = ["old", "old.cnf", "old.lrat"].map(|name| (name, "old\n"));
    let folder =
        Folder::with(&[&old[..], &[("a.cav", &long_problem()), ("a.kki", &pigeons)]].concat());
    let before = contents(&folder.0);
    for script in [
        "cavil check a.cav --witness old",
        "cavil check a.cav --witness new",
        "cavil check a.cav --output json >>old",
        "cavil convert a.cav --to smtlib >>old",
        "cavil solve a.kki --proof old",
        "cavil solve a.kki --output dimacs >>old",
    ] {
        let ended = with_little_room(&folder, script);
        assert!(ended.status == 2 && ended.err.contains("too large"), "{script}: {ended:?}");
        assert_eq!(contents(&folder.0), before, "{script}");
    }
    with_little_room(&folder, "cavil convert a.cav --to smtlib >new");
    assert_eq!(std::fs::read(folder.0.join("new")).unwrap(), b"");
}

#[test]
fn a_pipeline_leaves_no_part_of_a_witness_or_a_trace() {
    let folder = folder();
    folder.write("clean.cav", &long_problem());
    let ended = with_little_room(&folder, "cavil run clean.cvt");
    assert!(ended.status == 2 && ended.err.contains("trace.json`: File too large"), "{ended:?}");
    assert_eq!(contents(&folder.0.join("cvt-output")), BTreeMap::new());
}

#[test]
fn a_disk_that_is_really_full_keeps_the_old_witness() {
    let folder = Folder::with(&[("a.cav", &long_problem())]);
    std::fs::create_dir(folder.0.join("disk")).unwrap();
    let script = "echo old >disk/w; cat /dev/zero >disk/rest 2>/dev/null
        \"$0\" check a.cav --witness disk/w >/dev/null; echo $?; ls -A disk; cat disk/w";
    let mut sandbox = Command::new("bwrap");
    sandbox.args(["--dev-bind", "/", "/", "--size", "16384", "--tmpfs"]).arg(folder.0.join("disk"));
    let ended = sandbox.args(["sh", "-c", script, BINARY]).current_dir(&folder.0).output();
    let ended = Ended::from(ended.unwrap());
    assert!(ended.out == "2\nrest\nw\nold\n" && ended.err.contains("No space left"), "{ended:?}");
}
