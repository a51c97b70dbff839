//! What is reported, and what never is.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use super::common::{Folder, root};
use super::{cover, named, sets};

const PAIR: &str = "const p : Bool  const q : Bool  axiom just_p: p  axiom both: p /\\ q\n";

#[test]
fn a_false_conjecture_has_its_counterexample_and_covers_nothing() {
    let text = "const n : Nat  axiom small: n < 3  conjecture c: n < 2  conjecture d: n < 9";
    for prover in ["cavil", "z3", "cvc5"] {
        let (status, report) = cover("t.cav", text, &["--prover", prover]);
        assert_eq!((status, &report["minimal_sets"]), (1, &json!({"c": [], "d": [["small"]]})));
        assert_eq!(report["conjectures"]["c"]["result"]["model"], json!({"n": "2"}));
        let without = &report["conjectures"]["d"]["indispensable"]["small"];
        assert_eq!(without["model"], json!({"n": "9"}), "{report}");
    }
}

#[test]
fn what_holds_only_in_finite_models_is_bounded_and_covers_nothing() {
    let text = "type T  const f : T -> T  const p : Bool  axiom idle: p
        axiom injective: forall x y. f x = f y ==> x = y
        conjecture onto [card = 1..4]: exists x. f x = y";
    let (status, report) = cover("t.cav", text, &[]);
    assert_eq!(report["bounded_sets"], json!({"onto": [["injective"]]}));
    assert_eq!(
        (status, &report["minimal_sets"]["onto"], &report["covered"]),
        (3, &json!([]), &json!([]))
    );
}

#[test]
fn axioms_that_only_lack_a_finite_model_are_not_inconsistent() {
    let text = "type T  const s : T -> T  const z : T  axiom first: forall x. s x != z
        axiom injective: forall x y. s x = s y ==> x = y  conjecture c: s z != z";
    let (status, report) = cover("t.cav", text, &["--call-timeout", "2"]);
    assert_eq!(
        (status, &report["inconsistent"], &report["consistent"]),
        (0, &json!(null), &json!(null))
    );
    assert_eq!(report["covered"], json!(["first"]));
}

#[test]
fn a_contradiction_after_the_last_conjecture_is_found() {
    let (status, report) =
        cover("t.cav", &format!("{PAIR}conjecture c: p  axiom late: not q"), &[]);
    assert_eq!((status, &report["inconsistent"]), (1, &json!(["both", "late"])));
    assert_eq!(report["uncovered"], json!(["late"]));
}

#[test]
fn the_planted_axiom_of_the_example_is_brought_to_light() {
    let example = std::fs::read_to_string(root().join("examples/verifier.cav")).unwrap();
    let is_kept = |line: &&str| !line.starts_with("conjecture") || line.contains("past_the_end");
    let text = Vec::from_iter(example.lines().filter(is_kept)).join("\n");
    let flags = ["--prover", "z3", "--call-timeout", "3", "--timeout", "600", "--max-calls", "24"];
    let (status, report) = cover("t.cav", &text, &flags);
    assert_eq!((status, &report["covered_at_first"]), (1, &json!(["suffix_all"])), "{report}");
    for key in ["covered", "inconsistent"] {
        assert!(report[key].as_array().unwrap().contains(&json!("len_suffix")), "{report}");
    }
}

/// A folder with the theory `t.cav`, and a script that `NAME.yml` makes a prover of by these rules.
fn with_prover(theory: &str, name: &str, script: &str, rules: &str) -> Folder {
    let program = format!("{name}.sh");
    let definition = format!(
        "actor_name: {name}\nformat_version: '1.2'\ncommand: [./{program}, '${{program}}']\n{rules}"
    );
    let folder = Folder::with(&[
        ("t.cav", theory),
        (&program, script),
        (&format!("{name}.yml"), &definition),
    ]);
    std::fs::set_permissions(folder.0.join(program), Permissions::from_mode(0o755)).unwrap();
    folder
}

#[test]
fn a_prover_that_runs_out_of_time_or_crashes_has_failed_at_nothing() {
    // Too many axioms for Cavil to glance at.
    let idle = (0..20).map(|at| format!("const r{at} : Bool  axiom idle{at}: r{at}\n"));
    let text =
        format!("const p : Bool  axiom just_p: p  {}conjecture c: p", String::from_iter(idle));
    for otherwise in ["exec sleep 600", "kill -9 $$"] {
        let script =
            format!("#!/bin/sh\ngrep -q '(! p ' $1 && printf 'unsat\\n(ax0)\\n' || {otherwise}");
        let rules = "verdicts: [{verdict: 'true', pattern: '^unsat$'}]\noutputs: {witness: stdout}";
        let folder = with_prover(&text, "slow", &script, rules);
        let flags = ["--prover", "slow.yml", "--call-timeout", "2", "--max-calls", "9"];
        let (_, report) =
            folder.cover(&[&["t.cav", "--guidance", "table.json"], &flags[..]].concat());
        assert_eq!(report["minimal_sets"]["c"], json!([["just_p"]]), "{report}");
        assert_eq!(report["replacements"], json!({"successful": 0, "failed": 0, "undecided": 1}));
        assert!(!std::fs::read_to_string(folder.0.join("table.json")).unwrap().contains("just_p"));
    }
}

#[test]
fn the_report_says_why_the_prover_has_no_set() {
    let rules = "verdicts: [{verdict: 'true', pattern: '^unsat$'}, {verdict: unknown, pattern: '^unknown$'}]";
    for (script, why) in [
        ("exec sleep 600", "weak.yml has not proved it within the call timeout of 2 s"),
        ("echo unknown", "weak.yml gave no answer"),
    ] {
        let text = "const p : Bool  axiom just_p: p  conjecture c: p";
        let folder = with_prover(text, "weak", &format!("#!/bin/sh\n{script}"), rules);
        for form in ["text", "html"] {
            let flags = ["--prover", "weak.yml", "--call-timeout", "2", "--max-calls", "1"];
            let ended =
                folder.run(&[&["coverage", "t.cav", "--output", form], &flags[..]].concat());
            assert!(ended.out.contains(why), "{ended:?}");
        }
    }
}

#[test]
fn every_format_has_its_named_axioms() {
    let smtlib = "(declare-const p Bool) (declare-const q Bool) (assert (! p :named just_p))
        (assert (! (and p q) :named both)) (assert (not p)) (check-sat)";
    let texts = [
        ("t.p", "fof(just_p, axiom, p). fof(both, axiom, p & q). fof(c, conjecture, p)."),
        ("t.p", "cnf(just_p, axiom, p). fof(both, axiom, p & q). cnf(c, negated_conjecture, ~p)."),
        ("t.smt2", smtlib),
    ];
    for (name, text) in texts {
        for prover in ["cavil", "z3", "cvc5"] {
            let (status, report) = cover(name, text, &["--prover", prover]);
            let found = report["minimal_sets"].as_object().unwrap().values().next().unwrap();
            assert_eq!((status, sets(found)), (0, named(&["just_p", "both"])), "{text} {report}");
            assert_eq!(report["interchangeable"].as_array().unwrap().len(), 1);
        }
    }
}

#[test]
fn an_axiom_that_reads_as_a_definition_can_be_left_out() {
    let text =
        "(declare-fun f (Int) Int) (assert (! (forall ((x Int)) (= (f x) (+ x 1))) :named next))
        (assert (! (= (f 0) 1) :named at_zero)) (assert (< (f 0) 0)) (check-sat)";
    let (_, report) = cover("t.smt2", text, &["--prover", "z3"]);
    let found = report["minimal_sets"].as_object().unwrap().values().next().unwrap();
    assert_eq!(sets(found), named(&["next", "at_zero"]));
}

#[test]
fn files_share_their_axioms_and_namesakes_are_told_apart() {
    let folder = Folder::with(&[
        ("base.cav", PAIR),
        ("one.cav", "import \"base.cav\"  axiom own: q  conjecture c: q"),
        ("two.cav", "import \"base.cav\"  axiom own: q ==> p  conjecture c: p"),
    ]);
    let (_, report) = folder.cover(&["one.cav", "two.cav"]);
    assert_eq!(sets(&report["minimal_sets"]["one.cav:c"]), named(&["both", "own"]));
    assert_eq!(sets(&report["minimal_sets"]["two.cav:c"]), named(&["both", "just_p"]));
    assert_eq!(report["uncovered"], json!(["own#2"]));
}

#[test]
fn names_stay_text() {
    let text = "fof('<img src=x>', axiom, p). fof('<b>c', conjecture, p).";
    let page = Folder::with(&[("t.p", text)]).run(&["coverage", "t.p", "--output", "html"]).out;
    assert!(page.contains("&lt;img src=x&gt;") && !page.contains("<img") && !page.contains("<b>c"));
}

#[test]
fn the_actor_gives_the_covered_axioms() {
    let program = "analyzer = ActorFactory.create(CoverageAnalyzer, \"cavil\", {'prover': \"z3\", 'call-timeout': \"20\"});
        result = execute(analyzer, {'program': ArtifactFactory.create(Program, \"t.cav\")});
        print(result.verdict);";
    let folder =
        Folder::with(&[("t.cav", &format!("{PAIR}conjecture c: q")), ("main.cvt", program)]);
    let ended = folder.run(&["run", "main.cvt"]);
    assert_eq!(ended.out, "true\n", "{ended:?}");
    let covered = folder.0.join("cvt-output/run-1/1-cavil/covered.txt");
    assert_eq!(std::fs::read_to_string(covered).unwrap(), "both\n");
}

#[test]
fn consistency_is_claimed_only_of_what_was_shown_to_have_a_model() {
    let polymorphic = "axiom two: forall (x y z : 'a). x = y \\/ y = z \\/ x = z  const p : Bool
        axiom just_p: p  conjecture c: p";
    let refutation = "cnf(a, axiom, p). cnf(b, axiom, ~p).";
    for (name, text) in [("t.cav", polymorphic), ("t.p", refutation)] {
        let (_, report) = cover(name, text, &["--prover", "z3"]);
        assert_eq!(report["consistent"], json!(null), "{report}");
    }
    let (_, report) = cover("t.p", "fof(a, axiom, \"x\" = \"y\"). fof(c, conjecture, q).", &[]);
    assert_eq!(report["inconsistent"], json!(["a"]));
}

#[test]
fn axioms_that_read_alike_but_mean_something_else_stay_apart() {
    let text = |k| {
        format!("const n : Nat  def k = {k}  axiom lo: n > 1  axiom hi: n < k  conjecture c: n = 2")
    };
    let folder = Folder::with(&[("a.cav", &text(3)), ("b.cav", &text(1))]);
    let (status, report) = folder.cover(&["a.cav", "b.cav", "--prover", "z3"]);
    assert_eq!((status, &report["inconsistent"]), (1, &json!(["lo", "hi#2"])), "{report}");
}
