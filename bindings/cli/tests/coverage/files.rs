//! The guidance table and the test problems that are written, and what is refused.

use serde_json::{Value, json};

use super::common::Folder;

const THEORY: &str = "const p : Bool  const q : Bool  const r : Bool
    axiom just_p: p  axiom just_q: q  axiom step: q ==> p  axiom idle: r
    conjecture «../odd name»: p";

/// Must be read by every later release.
const TABLE_1: &str = r#"{"format": 1, "axioms": {
    "just_p": {"successes": 2, "failures": 1, "replacements": [{"by": ["just_q", "step"], "count": 2}]},
    "elsewhere": {"successes": 0, "failures": 7, "replacements": []}}}"#;

#[test]
fn a_table_is_added_to_and_loses_nothing() {
    let folder = Folder::with(&[("t.cav", THEORY), ("table.json", TABLE_1)]);
    folder.cover(&["t.cav", "--guidance", "table.json"]);
    let text = std::fs::read_to_string(folder.0.join("table.json")).unwrap();
    let table = &serde_json::from_str::<Value>(&text).unwrap()["axioms"];
    assert_eq!(table["just_p"]["replacements"], json!([{"by": ["just_q", "step"], "count": 3}]));
    assert_eq!(
        (&table["just_p"]["successes"], &table["elsewhere"]["failures"]),
        (&json!(3), &json!(7))
    );
}

#[test]
fn a_table_that_cannot_be_read_is_refused_and_kept() {
    for (text, words) in [
        ("{\"format\": 2}", ["format 2", "reads format 1"]),
        ("{\"format\": 1,\n \"axioms\": 3}", ["not a guidance table", "table.json:2:"]),
        (THEORY, ["not a guidance table", "table.json:1:"]),
    ] {
        let folder = Folder::with(&[("t.cav", THEORY), ("table.json", text)]);
        folder.run(&["coverage", "t.cav", "--guidance", "table.json"]).assert_refused(&words);
        assert_eq!(std::fs::read_to_string(folder.0.join("table.json")).unwrap(), text);
    }
}

#[test]
fn a_new_set_is_written_as_a_problem_that_needs_all_its_axioms() {
    let folder = Folder::with(&[("t.cav", THEORY)]);
    let (_, report) = folder.cover(&["t.cav", "--tests", "new"]);
    assert_eq!(folder.0.join("new").read_dir().unwrap().count(), 1);
    let (status, again) = folder.cover(&["new/___odd_name-2.cav"]);
    assert_eq!((status, &again["uncovered"]), (0, &json!([])));
    assert_eq!(again["covered"], report["minimal_sets"]["../odd name"][1]);
}

#[test]
fn bad_usage_is_refused_before_the_search() {
    let folder = Folder::with(&[("t.cav", THEORY), ("none.cav", "axiom a: true")]);
    for (arguments, word) in [
        (&["none.cav"][..], "has no conjecture"),
        (&["t.cav", "--prover", "vampire"], "no ProgramVerifier called `vampire`"),
        (&["t.cav", "--beam-width", "0"], "--beam-width"),
        (&["t.cav", "--beam-width", "3", "--search", "depth"], "has a width"),
        (&["t.cav", "--guidance", "no/such/table.json"], "cannot write"),
        (&["t.cav", "--tests", "t.cav"], "cannot write"),
    ] {
        folder.run(&[&["coverage"], arguments].concat()).assert_refused(&[word]);
    }
}

#[test]
fn the_limit_on_calls_is_kept_and_named() {
    let (status, report) = Folder::with(&[("t.cav", THEORY)]).cover(&["t.cav", "--max-calls", "0"]);
    assert_eq!(
        (status, &report["prover_calls"], &report["reason"]["kind"]),
        (3, &json!(0), &json!("limit"))
    );
}
