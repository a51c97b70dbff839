//! Large inputs get the right answer, and one that passes a limit is refused by its name.

mod common;
#[path = "../../../bench/src/growth/shapes.rs"]
mod shapes;

use std::process::Stdio;

use common::{Ended, Folder, check};

/// These run at their full size, to show that no stack overflows. The others run at a tenth.
const AT_FULL_SIZE: [&str; 7] = [
    "list.cav",
    "arguments.cav",
    "lets.smt2",
    "applications.p",
    "ifs.nun",
    "types.cav",
    "binders.smt2",
];
const LARGEST_TENTH: usize = 5_000;

fn shapes_are_refuted_and_validated(extension: &str) {
    let (folder, shapes) = (Folder::with(&[]), shapes::all());
    let shapes: Vec<_> = shapes.iter().filter(|it| it.name.ends_with(extension)).collect();
    assert!(shapes.len() > 10);
    for shape in shapes {
        let name = &*shape.name;
        let size = if AT_FULL_SIZE.contains(&name) {
            shape.size
        } else {
            LARGEST_TENTH.min(shape.size / 10)
        };
        shape.write(size, &folder.0.join(name)).unwrap();
        let limits = ["--timeout", "600", "--jobs", "1", "--output", "json"];
        let reports =
            folder.run(&[&["check", name, "--witness", "w.json"], &limits[..]].concat()).json();
        assert_eq!(reports.len(), if name.starts_with("conjectures") { size } else { 1 }, "{name}");
        assert!(
            reports.iter().all(|it| it["outcome"] == "counterexample"),
            "{name}: {}",
            reports[0]["reason"]
        );
        let validated = folder.run(&[&["validate", name, "w.json"], &limits[..]].concat());
        assert_eq!(validated.status, 0, "{name}: {validated:?}");
    }
}

#[test]
fn large_cav() {
    shapes_are_refuted_and_validated(".cav");
}

#[test]
fn large_smtlib() {
    shapes_are_refuted_and_validated(".smt2");
}

#[test]
fn large_tptp() {
    shapes_are_refuted_and_validated(".p");
}

#[test]
fn large_nun() {
    shapes_are_refuted_and_validated(".nun");
}

/// A script about 300 constants, which is too many to differ pair by pair. `ALL` stands for them.
fn about_many_constants(assertions: &str) -> String {
    let names: Vec<String> = (0..300).map(|at| format!("c{at}")).collect();
    let declarations: String = names.iter().map(|it| format!("(declare-const {it} U)")).collect();
    format!(
        "(declare-sort U 0){declarations}{}(check-sat)",
        assertions.replace("ALL", &names.join(" "))
    )
}

#[test]
fn many_distinct_constants_mean_what_few_do() {
    let cases = [
        ("(assert (distinct ALL))", "sat"),
        ("(assert (distinct ALL))(assert (= c3 c250))", "unsat"),
        ("(assert (distinct ALL c7))", "unsat"),
        ("(assert (not (distinct ALL)))", "sat"),
        ("(declare-const d U)(assert (distinct ALL))(assert (distinct ALL d))", "sat"),
        ("(assert (distinct ALL))(assert (forall ((x U)) (or (= x c0) (= x c1))))", "unsat"),
    ];
    for (assertions, answer) in cases {
        let ended =
            check(&about_many_constants(assertions), &["--output", "smtlib", "--timeout", "600"]);
        assert_eq!(ended.out.lines().next(), Some(answer), "{assertions}: {}", ended.err);
    }
}

#[test]
fn a_model_that_merges_two_of_many_distinct_constants_is_refuted() {
    let folder = Folder::with(&[("a.smt2", &about_many_constants("(assert (distinct ALL))"))]);
    assert_eq!(
        folder.run(&["check", "a.smt2", "--witness", "w.json", "--timeout", "600"]).status,
        1
    );
    let witness = std::fs::read_to_string(folder.0.join("w.json")).unwrap();
    folder.write("w.json", &witness.replace(r#""element": 299"#, r#""element": 5"#));
    assert_eq!(folder.run(&["validate", "a.smt2", "w.json"]).status, 1);
    assert!(folder.run(&["convert", "a.smt2", "--to", "cav"]).out.contains("300"));
}

#[test]
fn a_type_that_doubles_at_each_of_many_steps_is_counted() {
    let steps = (1..=200).map(|at| format!("datatype T{at} = A{at} | B{at} T{0} T{0}\n", at - 1));
    let text = format!("datatype T0 = Z\n{}conjecture c: x = A200", steps.collect::<String>());
    assert_eq!(check(&text, &["--timeout", "600"]).status, 1);
}

#[test]
fn each_limit_is_named_with_its_flag() {
    let folder = Folder::with(&[]);
    for shape in shapes::all().iter().filter(|it| it.name.starts_with("applications")) {
        let name = &*shape.name;
        shape.write(100_001, &folder.0.join(name)).unwrap();
        folder.run(&["check", name]).assert_refused(&["limit of 100000", "--max-nesting"]);
        folder
            .run(&["check", name, "--max-input", "1000"])
            .assert_refused(&["limit of 1000 bytes", "--max-input"]);
        let ended = folder.run(&["check", name, "--max-nesting", "1000000", "--memory", "2M"]);
        assert!(
            ended.status == 3 && ended.out.contains("`--memory` raises it from 2 MiB"),
            "{ended:?}"
        );
    }
}

#[test]
fn the_time_limit_covers_the_wait_for_standard_input() {
    let folder = Folder::with(&[("a.cav", "conjecture c: false")]);
    let commands: [(&[&str], i32); 5] = [
        (&["check", "-"], 3),
        (&["validate", "a.cav", "-"], 3),
        (&["solve", "-"], 3),
        (&["convert", "-", "--to", "cav"], 2),
        (&["nunchaku"], 0),
    ];
    for (words, status) in commands {
        let (reader, _writer) = std::io::pipe().unwrap();
        let mut command = folder.command(&[words, &["--timeout", "0.05"]].concat());
        let ended = Ended::from(command.stdin(Stdio::from(reader)).output().unwrap());
        assert_eq!(ended.status, status, "{words:?}: {ended:?}");
        assert!(
            (ended.out + &ended.err).contains("the time limit was reached while reading"),
            "{words:?}"
        );
    }
}
