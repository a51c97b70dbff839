//! The command as a process: limits, Ctrl-C, terminals, pipes and `--watch`.

#![cfg(unix)]

mod common;

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use common::{Ended, Folder, check};

/// True, and beyond every strategy, so that only a limit ends the search.
const ENDLESS: &str = "conjecture endless: rev (rev xs) = xs";

fn interrupt(child: &Child) {
    let command = format!("kill -INT {}", child.id());
    assert!(Command::new("sh").args(["-c", &command]).status().unwrap().success());
}

#[test]
fn the_time_limit_is_given_as_the_reason() {
    let report = check(ENDLESS, &["--timeout", "0.3", "--output", "json"]).json().remove(0);
    assert_eq!(report["reason"]["kind"], "timeout");
}

#[test]
fn the_time_limit_covers_reading() {
    let text = "(assert (= 1 1))".repeat(100_000);
    let ended = check(&text, &["--timeout", "0.000001", "--output", "json"]);
    assert_eq!((ended.status, &ended.json()[0]["reason"]["kind"]), (3, &"timeout".into()));
}

#[test]
fn the_memory_limit_ends_the_search_and_not_the_process() {
    let report = check(ENDLESS, &["--memory", "1M", "--output", "json"]).json().remove(0);
    assert_eq!(report["reason"]["kind"], "memory");
}

#[test]
fn ctrl_c_ends_the_search_and_skips_the_rest() {
    let folder = Folder::with(&[(
        "a.cav",
        &format!("conjecture first: false\n{ENDLESS}\nconjecture last: false"),
    )]);
    let mut command = folder.command(&["check", "a.cav", "--timeout", "1000"]);
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "first: counterexample");
    interrupt(&child);
    assert!(lines.all(|line| !line.starts_with("last")));
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[test]
fn a_closed_pipe_ends_the_process_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Folder::with(&[]).command(&["check", "-e", "false"]).stdout(writer).output();
    let ended = Ended::from(output.unwrap());
    assert_eq!((ended.status, &*ended.err), (141, ""));
}

#[test]
fn watching_follows_a_file_and_its_imports() {
    let main = "import \"k.cav\"\nconjecture c: n != k";
    let folder = Folder::with(&[("a.cav", main), ("k.cav", "def k = 1")]);
    let mut command = folder.command(&["check", "a.cav", "--watch"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut next = || lines.find(|line| line.starts_with("  n = ")).unwrap();
    let first = next();
    folder.write("k.cav", "def k = 1 + 1");
    let second = next();
    folder.write("a.cav", &format!("{main} + 1"));
    let third = next();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!([first, second, third], ["  n = 1", "  n = 2", "  n = 3"]);
}

#[test]
fn bash_completes_commands_flags_and_values() {
    let folder = Folder::with(&[]);
    folder.write("cavil.bash", &folder.run(&["completions", "bash"]).out);
    let complete = |line: &str| {
        let script = r#"source cavil.bash; COMP_WORDS=(cavil "$@"); COMP_CWORD=$#
            _cavil cavil "${COMP_WORDS[$#]}" "${COMP_WORDS[$# - 1]}"; echo "${COMPREPLY[@]}""#;
        let mut bash = Command::new("bash");
        bash.args(["-c", script, "bash"]).args(line.split(' ')).current_dir(&folder.0);
        Ended::from(bash.output().unwrap()).out
    };
    assert_eq!(complete("se"), "serve\n");
    assert_eq!(complete("check --stra"), "--strategy\n");
    assert_eq!(complete("check --output s"), "smtlib szs\n");
    assert_eq!(complete("check --rule a"), "asym\n");
}
