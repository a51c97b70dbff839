//! `cavil testgen`.

use serde_json::Value;

use crate::{folder, read, shell};

fn goals(report: &Value, status: &str) -> Vec<u64> {
    let own = report["goals"].as_array().unwrap().iter().filter(|it| it["status"] == status);
    own.map(|it| it["line"].as_u64().unwrap()).collect()
}

#[test]
fn gcov_misses_just_the_branches_that_are_infeasible() {
    let folder = folder(&[]);
    let ended = folder.run(&["testgen", "triangle.c", "--function", "kind", "--output", "json"]);
    assert_eq!(ended.status, 0, "{ended:?}");
    assert_eq!(goals(&ended.json()[0], "infeasible"), [12, 23, 23]);
    let script = "cc -w --coverage -I. test-suite/harness.c -o h && for t in $(seq $(ls test-suite/test-* | wc -l)); do TEST=$t ./h; done; gcov -bc h-harness.gcda";
    assert!(shell(&folder, script).status.success());
    let (mut line, mut missed, mut taken) = (0, Vec::new(), 0);
    for text in read(&folder, "triangle.c.gcov").lines() {
        match text.strip_prefix("branch") {
            Some(rest) if rest.contains("taken 0") || rest.contains("never") => missed.push(line),
            Some(_) => taken += 1,
            None => {
                line = text.split(':').nth(1).and_then(|it| it.trim().parse().ok()).unwrap_or(line)
            }
        }
    }
    assert_eq!((missed, taken), (vec![12, 23, 23], goals(&ended.json()[0], "covered").len()));
}

#[test]
fn a_test_for_the_error_reaches_it_when_compiled_for_either_data_model() {
    for (model, flags) in [("ILP32", "-m32 -msse2 -mfpmath=sse"), ("LP64", "")] {
        let text = "extern long __VERIFIER_nondet_long(); extern float __VERIFIER_nondet_float(); void exit(int);
            void reach_error() { exit(42); }
            int main() { long n = __VERIFIER_nondet_long(); float x = __VERIFIER_nondet_float();
                if (n < -5 && n - 1UL == -1UL / 2 && x * 3 == 0.75f) reach_error(); }";
        let folder = folder(&[("a.c", text)]);
        assert_eq!(
            folder
                .run(&["testgen", "a.c", "--criterion", "unreach-call.prp", "--data-model", model])
                .status,
            0
        );
        assert!(read(&folder, "test-suite/test-1.xml").contains("coversError=\"true\""));
        assert_eq!(
            shell(&folder, &format!("cc -w {flags} -I. test-suite/harness.c && ./a.out"))
                .status
                .code(),
            Some(42)
        );
    }
}

#[test]
fn given_tests_are_kept_and_their_paths_shown() {
    let folder = folder(&[
        ("own.xml", "<testcase><input>2</input><input>0x2</input><input>2</input></testcase>"),
        ("bad.xml", "<testcase>\n<input>two</input></testcase>"),
    ]);
    let ended = folder.run(&["testgen", "triangle.c", "--tests", "own.xml"]);
    assert!(ended.out.contains("own.xml takes lines 20 21 22 23 8 9 11 12 14 8"), "{ended:?}");
    let tests = |words: &[&str]| {
        folder.run(&[&["testgen", "triangle.c", "--output", "json"], words].concat()).json()[0]["tests"].clone()
    };
    assert!(
        tests(&["--tests", "test-suite"]).as_array().unwrap().iter().all(|it| it["given"] == true)
    );
    let fewer = tests(&["--criterion", "statements"]).as_array().unwrap().len();
    assert_eq!(folder.0.join("test-suite").read_dir().unwrap().count(), fewer + 2);
    folder
        .run(&["testgen", "triangle.c", "--tests", "bad.xml"])
        .assert_refused(&["bad.xml:2:1", "expected a number"]);
}

#[test]
fn a_goal_that_needs_the_local_of_a_deep_call_is_not_infeasible() {
    let text = "int f(int *p, int n) { int x = 0; if (n == 300 && *p == 7) return 1; x = 7;
        return __VERIFIER_nondet_int() == n + 12345 ? f(&x, n + 1) : 0; }
        int main() { return f(0, 0); }";
    let ended = folder(&[("a.c", text)]).run(&["testgen", "a.c", "--timeout", "1"]);
    assert!(
        ended.out.contains(" goals: ")
            && !ended.out.contains("infeasible, line 1: `*p == 7` is true"),
        "{ended:?}"
    );
}

#[test]
fn a_goal_past_an_endless_loop_is_infeasible_only_by_induction() {
    let text = "int main() {\n  unsigned x = 0;\n  while (__VERIFIER_nondet_int()) x += 2;\n  if (x & 1) return 1;\n}";
    let folder = folder(&[("a.c", text), ("b.c", &text.replace("x += 2", "x += mystery()"))]);
    let report = |file| {
        folder.run(&["testgen", file, "--output", "json", "--timeout", "2"]).json().remove(0)
    };
    assert_eq!(goals(&report("a.c"), "infeasible"), [4]);
    assert_eq!(
        (goals(&report("b.c"), "infeasible"), goals(&report("b.c"), "open")),
        (vec![], vec![4])
    );
}
