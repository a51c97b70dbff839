//! `validate` judges all that an answer says, and nothing that it does not say.

use serde_json::json;

use crate::common::{Ended, Folder};

const ABOVE: &str = "(declare-const x Int) (assert (> x 7)) (check-sat)";
const MOVES: &str = "fof(moves, axiom, ![X]: f(X) != X).";

fn validate(file: &str, problem: &str, answer: &str) -> Ended {
    Folder::with(&[(file, problem)]).validate(file, answer, &["--jobs", "1"])
}

#[test]
fn values_are_read_in_every_form_that_a_solver_prints() {
    for form in [
        "sat ((x N))",
        "((x N))",
        "sat (((+ x 0) N))",
        "sat (define-fun x () Int N)",
        "sat () ((define-fun x () Int N))",
        "sat ((define-fun x () Int 8)) ((x N))",
        "sat (error \"no core\") (model (define-fun x () Int N)) (model (define-fun x () Int N))",
    ] {
        let judged = |value| validate("a.smt2", ABOVE, &form.replace('N', value));
        judged("5").assert_validity("refuted", "");
        judged("8").assert_validity("confirmed", "the model satisfies");
    }
    validate("a.smt2", ABOVE, "sat").assert_validity("confirmed", "no model was given");
    let echo = format!("{ABOVE} (echo \"all done\")");
    validate("a.smt2", &echo, "sat\nall done").assert_validity("confirmed", "no model was given");
}

#[test]
fn a_model_that_cannot_be_read_is_refused() {
    for (answer, words) in [
        ("sat (= x 5)", "cannot be read"),
        ("sat\nx -> 5", "cannot be read"),
        ("sat ((y 5))", "`y`"),
        ("sat ((define-fun-rec x () Int 5))", "recursive"),
        ("sat ((define-fun x () Int 5) (define-fun x () Int 8))", "`x` twice"),
        ("sat ((define-fun x () Int 8)) ((define-fun |x| () Int 5))", "`x` twice"),
    ] {
        validate("a.smt2", ABOVE, answer).assert_refused(&["given:", words]);
    }
    let stream = "(declare-codatatype S ((more (head Int) (rest S)))) (declare-const s S)
                  (assert (= (head s) 1)) (check-sat)";
    validate("a.smt2", stream, "sat ((define-fun s () S (mu ((c S)) (more 0 c))))")
        .assert_validity("unknown", "not read");
}

#[test]
fn a_sort_has_a_size_only_if_the_model_states_one() {
    let start = "(declare-sort U 0) (declare-const a U) (declare-const b U) (declare-fun f (U) U)";
    for assertion in ["(distinct a b)", "(forall ((x U)) (distinct (f x) x))"] {
        let problem = format!("{start} (assert {assertion}) (check-sat)");
        let judged = |size: &str, a: &str| {
            validate("a.smt2", &problem, &format!("sat ({size}\n(define-fun a () U {a}))"))
        };
        judged("", "(as @U_0 U)").assert_validity("confirmed", "by search");
        judged("; cardinality of U is 1", "(as @U_0 U)").assert_validity("refuted", "");
        judged("; cardinality of U is 9223372036854775807", "(as @U_0 U)")
            .assert_refused(&["the size of `U` must be from 1 to", ":1:"]);
        judged("(declare-fun e () U) (forall ((x U)) (= x e))", "e").assert_validity("refuted", "");
    }
}

#[test]
fn a_tptp_model_needs_no_output_lines_and_may_have_gaps() {
    let judged = |rows: &str| {
        let model = format!(
            "% SZS status Satisfiable for n
             fof(d, fi_domain, ![X]: (X = \"1\" | X = \"2\")). fof(f, fi_functors, {rows})."
        );
        validate("n.p", MOVES, &model)
    };
    judged(r#"f("1") = "1" & f("2") = "1""#).assert_validity("refuted", "axiom moves fails");
    judged(r#"f("2") = "1""#).assert_validity("confirmed", "by search");
    judged(r#"f("1") = "2""#).assert_validity("confirmed", "default values");
    judged(r#"f("2") = "2""#).assert_validity("refuted", "");
    for (answer, words) in [
        ("% SZS status Satisfiable\ninterpretation(1, [], [function(f(_), [0])]).", "given:2"),
        ("% SZS status Satisfiable\n% SZS status Unsatisfiable", "already the status"),
    ] {
        validate("n.p", MOVES, answer).assert_refused(&[words]);
    }
}

#[test]
fn each_szs_status_has_its_own_meaning() {
    let follows = "fof(a, axiom, p). fof(c, conjecture, p).";
    let opposed = "fof(a, axiom, ~ p). fof(c, conjecture, p).";
    let absurd = "fof(a, axiom, p & ~ p). fof(c, conjecture, q).";
    for (problem, status, validity, words) in [
        (follows, "Theorem", "confirmed", ""),
        (follows, "ContradictoryAxioms", "refuted", "the axioms have no model"),
        (absurd, "ContradictoryAxioms", "confirmed", "the axioms have no model"),
        (follows, "Satisfiable", "confirmed", "holds in some model"),
        (opposed, "Satisfiable", "refuted", "holds in some model"),
        (follows, "CounterSatisfiable", "refuted", ""),
        (follows, "CounterTheorem", "refuted", "fails in every model"),
        (opposed, "CounterTheorem", "confirmed", "fails in every model"),
        (follows, "Unsatisfiable", "unknown", "`Unsatisfiable`"),
        ("fof(a, axiom, p & ~ p).", "Unsatisfiable", "confirmed", ""),
        (follows, "Tautology", "unknown", "axioms are valid"),
        (opposed, "Tautology", "refuted", ""),
        ("fof(c, conjecture, p | ~ p).", "Tautology", "confirmed", ""),
        ("fof(a, axiom, p & ~ p).", "Tautology", "unknown", "without a conjecture"),
        (follows, "Equivalent", "unknown", "`Equivalent`"),
    ] {
        println!("{status}: {problem}");
        validate("t.p", problem, &format!("% SZS status {status} for t"))
            .assert_validity(validity, words);
    }
}

#[test]
fn a_question_without_an_answer_is_unknown() {
    let twice = format!("{ABOVE} (check-sat)");
    let folder = Folder::with(&[("a.cav", "conjecture a: b\nconjecture b: not b")]);
    let mut witness = folder.witness(&["a.cav"]);
    witness["claims"] = json!([witness["claims"][0]]);
    for (ended, line) in [
        (validate("a.smt2", &twice, "sat"), "unknown: check-sat-2: no answer was given"),
        (validate("a.smt2", &twice, "sat unknown"), "unknown: check-sat-2: the answer `unknown`"),
        (folder.validate("a.cav", &witness, &[]), "unknown: b: no answer was given"),
    ] {
        assert!(ended.status == 3 && ended.out.contains(line), "{ended:?}");
    }
    let own = folder.run(&["check", "a.cav", "--output", "szs"]).out;
    folder.validate("a.cav", &own, &[]).assert_validity("confirmed", "\nconfirmed: b");
}

#[test]
fn that_all_sets_are_finite_is_not_confirmed() {
    for problem in ["type U\nconjecture c: finite (s : Set U)", "conjecture c: finite (s : Set a)"]
    {
        let folder = Folder::with(&[("a.cav", problem)]);
        folder.validate("a.cav", "unsat", &["--timeout", "0.3"]).assert_validity("unknown", "");
    }
}
