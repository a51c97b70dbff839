//! `check`, `validate`, `assume` and `run` on transition systems.

mod common;

use common::{Ended, Folder, root};
use serde_json::{Value, json};

const RULES: [&str; 4] = ["mono", "asym", "sym", "circ"];

fn folder(others: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(others);
    for path in ["channel.lts", "arbiter.lts", "pipelines/learning.cvt"] {
        let text = std::fs::read_to_string(root().join("examples").join(path)).unwrap();
        folder.write(path.trim_start_matches("pipelines/"), &text);
    }
    folder
}

impl Folder {
    fn line(&self, words: &str) -> Ended {
        self.run(&Vec::from_iter(words.split(' ')))
    }

    fn check(&self, words: &str) -> (i32, Value) {
        let ended = self.line(&format!("check --output json {words}"));
        (ended.status, ended.json().remove(0))
    }

    fn edit(&self, name: &str, change: impl Fn(&mut Value)) {
        let mut json = serde_json::from_slice(&std::fs::read(self.0.join(name)).unwrap()).unwrap();
        change(&mut json);
        self.write(name, &json.to_string());
    }
}

#[test]
fn every_rule_gives_an_answer_that_its_witness_confirms() {
    let folder = folder(&[]);
    for rule in RULES {
        for (target, status, trace) in
            [("SAFE", 0, json!(null)), ("UNSAFE", 1, json!(["input", "send", "ack", "input"]))]
        {
            let (ended, report) = folder
                .check(&format!("channel.lts --target {target} --rule {rule} --witness w.json"));
            assert_eq!((ended, &report["trace"]), (status, &trace), "{report}");
            assert!(report["states"].as_u64() > Some(0));
            assert!(
                folder
                    .line("validate channel.lts w.json")
                    .out
                    .starts_with(&format!("confirmed: {target}"))
            );
        }
    }
}

#[test]
fn the_channel_has_the_published_sizes() {
    let folder = folder(&[]);
    assert!(
        folder
            .line("assume channel.lts --target SAFE --output aut")
            .out
            .starts_with("des (0, 9, 4)")
    );
    for refine in ["none", "forward", "backward", "alldiff"] {
        let (_, report) =
            folder.check(&format!("channel.lts --target SAFE --rule asym --refine {refine}"));
        assert_eq!(report["assumptions"][0]["states"], 2);
        assert_eq!(report["refinements"].to_string().contains("send"), refine != "none");
    }
    let (_, report) = folder.check("channel.lts --target SAFE --rule asym --refine forward");
    assert_eq!(report["refinements"][0], json!(["send"]));
}

#[test]
fn assumptions_from_a_design_are_checked_on_a_more_detailed_component() {
    let detailed = "DETAILED = (send -> decode -> output -> log -> ack -> DETAILED).
        EAGER = (send -> HELD), HELD = (send -> HELD | output -> ack -> EAGER).";
    let folder = folder(&[("detail.lts", detailed)]);
    folder.check("channel.lts --target SAFE --rule asym --witness w.json");
    let validate = |name| {
        folder
            .line(&format!("validate channel.lts detail.lts w.json --target SENDER||{name}||ORDER"))
    };
    assert_eq!([validate("DETAILED").status, validate("HASTY").status], [0, 1]);
    let eager = validate("EAGER");
    assert!(eager.out.contains("EAGER can break A1 by `send send output`"), "{eager:?}");
}

#[test]
fn a_witness_that_was_tampered_with_is_refuted_or_refused() {
    let folder = folder(&[]);
    let evidence = |target: &str, rule: &str, change: &dyn Fn(&mut Value)| {
        folder.check(&format!("channel.lts --target {target} --rule {rule} --witness w.json"));
        folder.edit("w.json", |json| change(&mut json["claims"][0]));
        folder.line("validate channel.lts w.json")
    };
    assert_eq!(
        evidence("UNSAFE", "mono", &|it| it["evidence"]["trace"] = json!(["input", "send"])).status,
        1
    );
    assert_eq!(
        evidence("UNSAFE", "mono", &|it| it["evidence"]["trace"] = json!(["ack", "output"])).status,
        1
    );
    for rule in RULES {
        assert_eq!(evidence("SAFE", rule, &|it| it["conjecture"] = json!("UNSAFE")).status, 1);
    }
    assert_eq!(evidence("SAFE", "sym", &|it| it["evidence"]["assumptions"] = json!([])).status, 1);
    evidence("SAFE", "asym", &|it| it["evidence"]["assumptions"][0]["states"] = json!(1))
        .assert_refused(&["no state 1", "w.json:"]);
}

#[test]
fn a_witness_of_format_1_is_read() {
    let witness = r#"{"format": 1, "problem": {"sha256": ""}, "claims": [
        {"conjecture": "SAFE", "outcome": "proved", "evidence": {"rule": "asym", "deadlock": false, "assumptions": [
            {"component": "SENDER", "states": 2, "alphabet": ["ack", "output", "send"],
             "transitions": [[0, "ack", 0], [0, "send", 1], [1, "output", 0], [1, "send", 0]]}]}},
        {"conjecture": "UNSAFE", "outcome": "counterexample",
         "evidence": {"rule": "mono", "deadlock": false, "trace": ["input", "send", "ack", "input"]}}]}"#;
    let ended = folder(&[("w.json", witness)]).line("validate channel.lts w.json");
    assert_eq!((ended.status, ended.out.lines().count()), (0, 2), "{ended:?}");
}

#[test]
fn a_deadlock_counts_only_when_asked_and_only_under_mono() {
    let folder = folder(&[("d.lts", "A = (a -> x -> y -> A). B = (y -> x -> B).")]);
    let (status, report) = folder.check("d.lts");
    assert_eq!((status, &report["states"], &report["deadlocks"]), (0, &json!(2), &json!(1)));
    for strategy in ["auto", "relational"] {
        let (status, report) =
            folder.check(&format!("d.lts --deadlock --strategy {strategy} --witness w.json"));
        assert_eq!(
            (status, &report["trace"], &report["fault"]["kind"]),
            (1, &json!(["a"]), &json!("deadlock"))
        );
        assert_eq!(folder.line("validate d.lts w.json").status, 0);
    }
    folder.line("check d.lts --deadlock --rule asym").assert_refused(&["needs `--rule mono`"]);
}

#[test]
fn a_bounded_search_proves_nothing() {
    let (status, report) =
        folder(&[]).check("channel.lts --target UNSAFE --strategy relational --depth 3");
    assert_eq!(
        (status, &report["outcome"], &report["scopes"][2]),
        (0, &json!("none"), &json!({"depth": 3}))
    );
}

#[test]
fn files_of_both_kinds_form_one_model_in_any_order() {
    let folder = folder(&[
        ("all.lts", "||ALL = (SENDER || LATE || ORDER)."),
        ("late.aut", "des (0, 3, 3)\r\n(0, \"send\", 1)\r\n(1, ack, 2)\r\n(2, \"output\", 0)\r\n"),
    ]);
    assert_eq!(folder.check("all.lts late.aut channel.lts --target ALL").0, 1);
    folder
        .line("check all.lts channel.lts --target ALL")
        .assert_refused(&["`LATE` is not defined", "all.lts:1:20"]);
    folder.line("check channel.lts --target safe").assert_refused(&["capital"]);
}

#[test]
fn a_state_explosion_ends_at_the_memory_limit_where_learning_does_not() {
    let folder = folder(&[]);
    let (status, report) = folder.check("arbiter.lts --target ROVER(9) --memory 80M --timeout 600");
    assert_eq!(
        (status, &report["outcome"], &report["reason"]["kind"]),
        (3, &json!("unknown"), &json!("memory"))
    );
    assert_eq!(
        folder.check("arbiter.lts --target ROVER(9) --memory 80M --timeout 600 --rule asym").0,
        0
    );
}

#[test]
fn a_component_that_no_environment_can_save_has_no_assumption() {
    let ended = folder(&[]).line("assume channel.lts --target SAFE --alphabet output");
    assert_eq!((ended.status, &*ended.out), (1, "ASSUMPTION = ERROR\n+ {output}.\n"));
}

#[test]
fn the_learner_and_the_teacher_make_a_loop() {
    let folder = folder(&[]);
    let run = |target| {
        folder
            .line(&format!("run learning.cvt --input problem=channel.lts --input target={target}"))
    };
    let (safe, unsafe_) = (run("SAFE"), run("UNSAFE"));
    assert_eq!([&*safe.out, &*unsafe_.out], ["true\n", "false\n"], "{safe:?}");
    assert!(safe.err.contains("of 2 states"), "{safe:?}");
}
