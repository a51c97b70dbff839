//! What `cavil check` prints, and its exit status.

mod common;

use common::{Folder, cavil, check};
use serde_json::{Value, json};

const REV_APPEND: &str = "conjecture rev_append: rev (xs ++ ys) = rev xs ++ rev ys";

fn report(text: &str, arguments: &[&str]) -> Value {
    check(text, &[arguments, &["--output", "json"]].concat()).json().remove(0)
}

#[test]
fn a_counterexample_shows_its_values_and_both_sides() {
    let ended = check(REV_APPEND, &["--jobs", "1"]);
    let expected = "\
rev_append: counterexample (a has 2 elements)
  xs = [a1]
  ys = [a2]
  rev (xs ++ ys)    = [a2, a1]
  rev xs ++ rev ys  = [a1, a2]
";
    assert_eq!((ended.status, &*ended.out, &*ended.err), (1, expected, ""));
}

#[test]
fn json_has_the_documented_keys() {
    let report = report(REV_APPEND, &["--jobs", "1"]);
    let expected = json!({
        "format": 1, "file": "<stdin>", "conjecture": "rev_append", "outcome": "counterexample",
        "model": {"xs": "[a1]", "ys": "[a2]"}, "domains": {"a": ["a1", "a2"]},
        "assumes": [], "reason": null,
    });
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(report.get(key), Some(value), "{key}");
    }
    assert!(
        report["scopes"].is_array() && report["strategy"].is_string() && report["seconds"].is_f64()
    );
}

#[test]
fn the_worst_status_counts() {
    let unknown = "(declare-const x Real) (check-sat)";
    let files = [
        ("0.cav", "conjecture c: p \\/ not p"),
        ("1.cav", REV_APPEND),
        ("2.cav", "?"),
        ("3.smt2", unknown),
    ];
    let folder = Folder::with(&files);
    let cases = [("0.cav 0.cav", 0), ("0.cav 3.smt2", 3), ("1.cav 3.smt2", 1), ("2.cav 1.cav", 2)];
    for (files, status) in cases {
        let arguments: Vec<&str> = ["check"].into_iter().chain(files.split(' ')).collect();
        assert_eq!(folder.run(&arguments).status, status, "{files}");
    }
}

#[test]
fn an_expectation_decides_the_status() {
    for (expected, formula, status) in [
        ("counterexample", "p", 0),
        ("none", "p", 1),
        ("none", "p \\/ not p", 0),
        ("counterexample", "p \\/ not p", 1),
    ] {
        let ended = check(&format!("conjecture c [expect = {expected}]: {formula}"), &[]);
        assert_eq!(
            (ended.status, ended.out.contains("FAILED")),
            (status, status == 1),
            "{ended:?}"
        );
    }
    let overridden = check("conjecture c [expect = counterexample]: p", &["--expect", "none"]);
    assert_eq!(overridden.status, 0);
}

#[test]
fn a_formula_sees_the_file_and_replaces_its_conjectures() {
    let folder = Folder::with(&[("a.cav", "def secret = 6\nconjecture own: false")]);
    let reports = folder.run(&["check", "a.cav", "-e", "n != secret", "--output", "json"]).json();
    assert_eq!((reports.len(), &reports[0]["model"]), (1, &json!({"n": "6"})));
    assert_eq!(cavil(&["check", "-e", "-x = (x : Int)", "-e", "true"]).status, 1);
}

#[test]
fn one_core_gives_the_same_output_every_time() {
    let text = "conjecture a: length xs < 9 \\/ not (sorted xs) \\/ sum xs < 40\nconjecture b [card = 1..3]: rev (rev xs) = xs";
    let run = || {
        let mut reports = check(text, &["--jobs", "1", "--seed", "5", "--output", "json"]).json();
        reports.iter_mut().for_each(|report| report["seconds"] = Value::Null);
        reports
    };
    assert_eq!(run(), run());
}

#[test]
fn satisfy_keeps_the_quantifiers_as_they_are_written() {
    assert_eq!(report("conjecture c [satisfy]: n * n = 49", &[])["model"], json!({"n": "7"}));
    assert_eq!(report("conjecture c [satisfy]: forall p. p", &[])["outcome"], "proved");
}

#[test]
fn several_counterexamples_differ() {
    let report = report("conjecture c [counterexamples = 5]: p /\\ q", &[]);
    let others = report["others"].as_array().unwrap().iter();
    let mut models: Vec<String> =
        others.chain([&report]).map(|it| it["model"].to_string()).collect();
    models.sort();
    let model = |p: bool, q: bool| json!({"p": p.to_string(), "q": q.to_string()}).to_string();
    assert_eq!(models, [model(false, false), model(false, true), model(true, false)]);
}

#[test]
fn one_function_is_not_counted_twice() {
    let found = report("conjecture c [counterexamples = 9]: f true /\\ f false", &[]);
    assert_eq!(found["others"].as_array().unwrap().len(), 2, "{found}");
}

#[test]
fn terms_are_evaluated_in_the_counterexample() {
    let text = "conjecture c [eval = length (xs ++ xs), eval = a1 :: xs, eval = a7 :: xs]: xs = []";
    let values = &report(text, &[])["eval"];
    assert_eq!(
        (&values["length (xs ++ xs)"], &values["a1 :: xs"]),
        (&"2".into(), &"[a1, a1]".into())
    );
    assert!(values["a7 :: xs"].as_str().unwrap().starts_with('?'));
    let shown = report("def limit = 2 + 2\nconjecture c [show_constants]: n != limit", &[]);
    assert_eq!(shown["eval"], json!({"limit": "4"}));
}

#[test]
fn an_inner_quantifier_gets_a_witness() {
    let text = "conjecture c: n = 3 ==> (forall k. k < 9 ==> k + n != 8)";
    let found = report(text, &[]);
    assert_eq!((&found["witnesses"], &found["why"]), (&json!({"k": "5"}), &json!({"k + n": "8"})));
    assert_eq!(report(text, &["--show-witnesses=false"])["witnesses"], json!({}));
}

#[test]
fn an_unspecified_value_is_shown_as_the_model_has_it() {
    let parity = "quotient Parity = Nat / fun m n => m mod 2 = n mod 2\n";
    for (formula, model) in [
        ("(some (x : Nat). x = 7) = 3", json!({"some {7}": "7"})),
        ("(the (x : Nat). x = 7) = 3", json!({})),
        ("rep_Parity (Parity 1) mod 2 = 0", json!({"rep_Parity (Parity 1)": "1"})),
        ("hd [] (0 : Nat) \\/ hd [] (1 : Nat)", json!({"hd []": "{}"})),
        (
            "hd [] \\/ hd [] != (2 : Nat)",
            json!({"(hd : List Bool -> Bool) []": "false", "(hd : List Nat -> Nat) []": "2"}),
        ),
    ] {
        let found = report(&format!("{parity}conjecture c: {formula}"), &["--jobs", "1"]);
        assert_eq!((&found["outcome"], &found["model"]), (&json!("counterexample"), &model));
    }
}

#[test]
fn a_defined_predicate_is_looked_into() {
    let text = "def fine n = n < 50 /\\ (let k = 2 * n in k != 14)\nconjecture c: fine n";
    let found = report(text, &[]);
    assert_eq!((&found["why"], &found["witnesses"]), (&json!({"k": "14"}), &json!({})));
}

#[test]
fn unrelated_constants_are_in_the_json_but_not_in_the_text() {
    let text = "type G\nconst e : G\naxiom one: forall x. x = e\nconjecture c: p";
    assert_eq!(check(text, &[]).out, "c: counterexample\n  p = false\n");
    assert_eq!(report(text, &[])["model"], json!({"p": "false", "e": "G1"}));
}

#[test]
fn many_independent_assertions_all_count() {
    let each = |at| format!("(declare-const x{at} Int) (assert (= x{at} {at}))");
    let text: String = (0..200).map(each).collect();
    assert_eq!(report(&text, &[])["model"]["x199"], "199");
    let last = "(declare-const p Bool) (assert (distinct p p))";
    assert_eq!(report(&format!("{text} {last}"), &[])["outcome"], "proved");
}

#[test]
fn an_operation_is_a_table() {
    let text = "datatype B = O | I\nconst f : B -> B -> B\naxiom left: forall x y. f x y = x\nconjecture c: f x y = f y x";
    let ended = check(text, &[]);
    assert!(
        ended.out.contains("  f =\n      | O  I\n    --+-----\n    O | O  O\n    I | I  I\n"),
        "{}",
        ended.out
    );
}

#[test]
fn inconsistent_axioms_are_reported_whatever_the_conjecture() {
    for conjecture in ["q", "p k", "n = n + 0"] {
        let text = format!(
            "datatype T = A | B\nconst p : T -> Bool\nconst k : T\naxiom all_p: forall x. p x\naxiom not_k: not (p k)\nconjecture c: {conjecture}"
        );
        let report = report(&text, &["--card", "1..3"]);
        assert_eq!(
            (&report["vacuity"]["kind"], &report["model"]),
            (&"axioms".into(), &Value::Null)
        );
    }
}

#[test]
fn premises_that_nothing_meets_are_reported() {
    let vacuous = report("conjecture c: p ==> not p ==> q", &[]);
    assert_eq!(
        (&vacuous["outcome"], &vacuous["vacuity"]["kind"]),
        (&"proved".into(), &"premises".into())
    );
    assert_eq!(report("conjecture c: p ==> q ==> p", &[])["vacuity"], Value::Null);
}

#[test]
fn a_missing_premise_is_suggested() {
    for (formula, premise) in [
        ("hd (xs ++ ys) = hd xs", json!("xs != []")),
        ("(n - m) + m = n", json!("m <= n")),
        ("length (take n xs) = n", json!("n <= length xs")),
        ("n + 1 = n", Value::Null),
    ] {
        assert_eq!(
            report(&format!("conjecture c: {formula}"), &["--suggest"])["suggestion"],
            premise
        );
    }
}

#[test]
fn an_smtlib_model_has_every_declared_symbol_and_satisfies_the_input() {
    let declarations = "(declare-const p Bool) (declare-const q Bool) (declare-fun f (Int) Int) (declare-const n Int)";
    let assertions = "(assert p) (assert (= (* 3 n) (- 21))) (check-sat)";
    let ended = check(&format!("{declarations} {assertions}"), &["--output", "smtlib"]);
    let model = ended.out.strip_prefix("sat\n(").unwrap().strip_suffix(")\n").unwrap();
    let again = check(
        &format!("{model} (assert (= q q)) (assert (= (f 0) (f 0))) {assertions}"),
        &["--output", "smtlib"],
    );
    assert_eq!((ended.status, &*again.out), (1, "sat\n(\n)\n"));
}

#[test]
fn unproved_recursion_needs_the_flag_and_is_then_listed() {
    let text = "(define-fun-rec g ((n Int)) Bool (not (g n))) (declare-const p Bool) (assert p) (check-sat)";
    let careful = report(text, &[]);
    assert_eq!(
        (&careful["outcome"], &careful["reason"]["kind"]),
        (&"potential".into(), &"termination".into())
    );
    assert_eq!(report(text, &["--assume-termination"])["assumes"][0]["kind"], "termination");
}
