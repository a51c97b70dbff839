//! `cavil check` on C.

use serde_json::{Value, json};

use crate::common::Folder;
use crate::folder;

const ABS: &str = "int calls;\nint magnitude(int x) {\n  calls = 1;\n  return x < 0 ? -x : x;\n}\n";

fn answer(folder: &Folder, words: &[&str]) -> Value {
    let ended = folder.run(&[&["check", "--output", "json"], words].concat());
    ended.json().pop().unwrap_or_else(|| panic!("{ended:?}"))
}

#[test]
fn a_counterexample_has_its_inputs_and_its_path() {
    let folder = folder(&[(
        "a.c",
        "int main() {\n  int n = __VERIFIER_nondet_int();\n  if (n * 3U == 126)\n    reach_error();\n}\n",
    )]);
    let found = answer(&folder, &["a.c"]);
    assert_eq!((&found["model"], &found["path"]), (&json!({"n": "42"}), &json!([2, 3, 4])));
    assert_eq!(found["fault"]["line"], 4);
    let ended = folder.run(&["check", "a.c"]);
    assert!(ended.status == 1 && ended.out.contains("\n  n = 42\n"), "{ended:?}");
}

#[test]
fn the_input_to_a_long_loop_is_the_least_that_fails() {
    let folder = folder(&[(
        "a.c",
        "int main() {\n  unsigned n = __VERIFIER_nondet_uint(), i = 0;\n  while (i < n) i++;\n  if (i > 123456789) reach_error();\n}\n",
    )]);
    assert_eq!(answer(&folder, &["a.c"])["model"], json!({"n": "123456790"}));
}

#[test]
fn the_data_model_comes_from_the_flag_or_the_task() {
    let task = "format_version: '2.0'\ninput_files: 'a.c'\nproperties:\n  - property_file: unreach-call.prp\n  - property_file: end.prp\noptions: {language: C, data_model: ILP32}\n";
    let files = [
        ("a.c", "int main() { if (sizeof(long) == 4) reach_error(); }"),
        ("a.yml", task),
        ("end.prp", "CHECK( init(main()), LTL(F end) )"),
    ];
    let folder = folder(&files);
    assert_eq!(answer(&folder, &["a.c"])["outcome"], "proved");
    assert_eq!(answer(&folder, &["a.c", "--data-model", "ILP32"])["outcome"], "counterexample");
    let both = folder.run(&["check", "a.yml", "--output", "json"]).json();
    let both = Vec::from_iter(both.iter().map(|it| json!([it["conjecture"], it["outcome"]])));
    assert_eq!(both, [json!(["unreach-call", "counterexample"]), json!(["end", "unknown"])]);
}

#[test]
fn undefined_behaviour_is_potential_unless_it_is_the_property() {
    let folder = folder(&[("a.c", ABS)]);
    let found = answer(&folder, &["a.c", "--function", "magnitude"]);
    assert_eq!(
        (&found["outcome"], &found["fault"]["message"]),
        (&json!("potential"), &json!("a signed overflow (line 4)"))
    );
    let found = answer(&folder, &["a.c", "--function", "magnitude", "--property", "no-overflow"]);
    assert_eq!(
        (&found["outcome"], &found["model"]["x"]),
        (&json!("counterexample"), &json!("-2147483648"))
    );
}

#[test]
fn a_function_is_judged_by_its_conditions_or_against_another_version() {
    let folder = folder(&[
        ("a.c", ABS),
        ("same.c", &ABS.replace("x < 0", "x <= 0")),
        ("other.c", &ABS.replace("x < 0", "x < -1")),
    ]);
    let ask = |words: &[&str]| {
        answer(
            &folder,
            &[&["a.c", "--function", "magnitude", "--pre", "x > -1000"], words].concat(),
        )
    };
    assert_eq!(ask(&["--post", "\\result >= 0 && calls == 1"])["outcome"], "proved");
    assert_eq!(ask(&["--post", "\\result > 0"])["model"]["x"], "0");
    assert_eq!(ask(&["--post", "calls >= \\old(calls)"])["model"]["calls"], "2");
    assert_eq!(ask(&["--against", "same.c"])["outcome"], "proved");
    assert_eq!(ask(&["--against", "other.c"])["model"]["x"], "-1");
    folder
        .run(&["check", "a.c", "--function", "magnitude", "--pre", "x > y"])
        .assert_refused(&["--pre:1:5", "`y`"]);
    folder.write("wider.c", "long magnitude(int x) { return (x < 0 ? -x : x) + (1L << 32); }");
    assert_eq!(ask(&["--against", "wider.c"])["outcome"], "counterexample");
    folder.run(&["check", "a.c", "--pre", "1"]).assert_refused(&["needs `--function`"]);
    folder.run(&["check", "a.c"]).assert_refused(&["no function `main`", "--function"]);
}

#[test]
fn versions_are_compared_by_value_and_on_all_their_globals() {
    let folder = folder(&[
        ("a.c", "int g; int f(int x) { return x; }"),
        ("unsigned.c", "unsigned f(int x) { return x; }"),
        ("more.c", "int h; int f(int x) { return h ? 0 : x; }"),
        ("retyped.c", "long g; int f(int x) { return x; }"),
        ("pointer.c", "int g; int *f(int x) { return &g; }"),
        ("real.c", "float f(int x) { return x; }"),
    ]);
    let against = |other| ["check", "a.c", "--function", "f", "--against", other];
    assert_eq!(answer(&folder, &against("unsigned.c")[1..])["model"]["x"], "-1");
    assert_eq!(answer(&folder, &against("more.c")[1..])["model"]["h"], "1");
    folder.run(&against("retyped.c")).assert_refused(&["`g` must have the same type"]);
    for other in ["real.c", "pointer.c"] {
        folder.run(&against(other)).assert_refused(&["a number of the same kind"]);
    }
}

#[test]
fn constants_keep_their_values_through_typedefs_and_in_fields() {
    let text = "typedef const int fixed; fixed g = 1; struct { const int k; int n; } s = {2};
                int f(void) { return g + s.k; }";
    let words = ["a.c", "--function", "f", "--post", "\\result == 3"];
    assert_eq!(answer(&folder(&[("a.c", text)]), &words)["outcome"], "proved");
}

#[test]
fn a_witness_is_not_judged_by_another_question() {
    let folder = folder(&[]);
    folder.run(&["check", "triangle.c", "--reach", "14", "--witness", "w.json"]);
    let other = folder.run(&["validate", "triangle.c", "w.json"]);
    assert!(other.status == 3 && other.out.contains("`line 14`"), "{other:?}");
    assert_eq!(folder.run(&["validate", "triangle.c", "w.json", "--reach", "14"]).status, 0);
}

#[test]
fn an_option_for_another_kind_of_input_is_told_of_once() {
    let folder = folder(&[("a.lts", "P = (a -> P). ||A = (P). ||B = (P).")]);
    let cases: [(&[&str], &str); 5] = [
        (&["lock.c", "--card", "2"], "`--card` is only for formulas"),
        (&["lock.c", "--deadlock"], "`--deadlock` is only for `.lts`"),
        (&["a.lts", "--suggest"], "`--suggest` is only for formulas"),
        (&["a.lts", "--strategy", "random"], "does not apply"),
        (&["-e", "n = 1", "--function", "f"], "`--function` is only for C programs"),
    ];
    for (words, message) in cases {
        let ended = folder.run(&[&["check"], words].concat());
        assert_eq!(ended.err.matches(message).count(), 1, "{ended:?}");
    }
    folder.run(&["coverage", "lock.c"]).assert_refused(&["`lock.c` has no axioms"]);
}

#[test]
fn a_line_is_reached_or_proved_unreachable() {
    let folder = folder(&[]);
    assert_eq!(
        answer(&folder, &["triangle.c", "--reach", "14"])["model"],
        json!({"a": "1", "b": "1", "c": "1"})
    );
    assert_eq!(answer(&folder, &["triangle.c", "--reach", "13"])["outcome"], "proved");
    folder
        .run(&["check", "triangle.c", "--reach", "18"])
        .assert_refused(&["no statement starts on line 18"]);
}

#[test]
fn what_is_not_modelled_is_named_with_its_line() {
    let folder = folder(&[("a.c", "#include <stdlib.h>\nint main() {\n  return !malloc(4);\n}")]);
    let found = answer(&folder, &["a.c"]);
    assert_eq!(
        (&found["outcome"], &found["reason"]["message"]),
        (&json!("unknown"), &json!("the heap (`malloc`) is not supported (line 3)"))
    );
}

#[test]
fn errors_are_placed_in_the_users_own_files() {
    let files = [
        ("a.c", "#include <stdio.h>\n/* two\nlines */\nint main() {\n  return 1 +;\n}"),
        ("b.c", "#include \"b.h\"\nint main() {}"),
        ("b.h", "\nint x = ;"),
        ("c.c", "\n#include \"nowhere.h\"\n"),
        ("d.c", "int main() {\n  return x;\n}"),
    ];
    let folder = folder(&files);
    for (file, place) in
        [("a.c", "a.c:5:13"), ("b.c", "b.h:2:9"), ("c.c", "c.c:2:"), ("d.c", "d.c:2:10")]
    {
        folder.run(&["check", file]).assert_refused(&[place]);
    }
}

#[test]
fn a_cache_has_earlier_inputs_tried_first_and_gives_no_stale_answer() {
    let folder = folder(&[]);
    let (text, ask) =
        (crate::read(&folder, "lock.c"), || answer(&folder, &["lock.c", "--cache", "cache"]));
    assert_eq!(ask()["strategy"], "unwinding");
    folder.write("lock.c", &text.replace("turn < 4", "turn < 5"));
    assert_eq!(ask()["strategy"], "earlier");
    folder.write("lock.c", &text.replace("turn < 4", "turn < 2"));
    assert_eq!(ask()["outcome"], "proved");
}
