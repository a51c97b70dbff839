//! Divergence, division by zero and huge numbers end in a clean outcome under every strategy.

use cavil::{Checker, Options, Outcome, ReasonKind, Report, Source};

const STRATEGIES: [&str; 4] = ["random", "symbolic", "relational", "auto"];

/// The report of each strategy, which is neither an internal error nor out of memory.
fn reports(name: &str, text: &str, timeout: &str) -> [(&'static str, Report); 4] {
    STRATEGIES.map(|strategy| {
        let options = Options::default()
            .with("strategy", strategy)
            .unwrap()
            .with("timeout", timeout)
            .unwrap();
        let checker = Checker::new(options.with("jobs", "1").unwrap());
        let theory =
            checker.read(&Source::new(name, text)).unwrap_or_else(|error| panic!("{error}"));
        let report = checker.check(&theory.conjectures()[0]).unwrap();
        let kind = report.reason.as_ref().map(|reason| reason.kind);
        assert!(
            !matches!(kind, Some(ReasonKind::Internal | ReasonKind::Memory)),
            "{strategy}: {text}\n{report}"
        );
        (strategy, report)
    })
}

fn assert_never(wrong: Outcome, name: &str, text: &str) {
    for (strategy, report) in reports(name, text, "0.15") {
        assert_ne!(report.outcome, wrong, "{strategy}: {text}");
    }
}

fn assert_refuted(name: &str, text: &str) {
    for (strategy, report) in reports(name, text, "30") {
        assert_eq!(report.outcome, Outcome::Counterexample, "{strategy}: {text}\n{report}");
    }
}

#[test]
fn a_diverging_function_confirms_nothing() {
    for text in [
        "fun up : Nat -> Nat | n => up (n + 1) + 1\nconjecture c: up n = 0",
        "fun same : Bool -> Bool | b => not same b\nconjecture c: same b",
        "fun grow : List Nat -> Nat | xs => if sum xs = 1 /\\ null xs then 0 else 1 + grow (0 :: xs ++ xs)
conjecture c: grow xs = 0",
        "fun square : Nat -> Nat | n => if n = 0 then 0 else square (n * n + 1) + 1\nconjecture c: square 2 = 0",
    ] {
        assert_never(Outcome::Counterexample, "a.cav", text);
    }
    let unused = "(define-fun-rec g ((n Int)) Bool (not (g n))) (check-sat)";
    assert_never(Outcome::Counterexample, "a.smt2", unused);
}

#[test]
fn division_by_zero_means_what_the_format_says() {
    assert_never(
        Outcome::Counterexample,
        "a.cav",
        "conjecture c: x div 0 = 0 /\\ (i : Int) mod 0 = i /\\ (q : Rat) / 0 = 0",
    );
    assert_refuted("a.cav", "conjecture c: x div x = 1");
    assert_refuted("a.smt2", "(assert (= (div 1 0) 2)) (assert (= (mod 1 0) 3)) (check-sat)");
    let two_values = "(declare-const x Int) (assert (= x 0)) (assert (distinct (div 1 x) (div 1 0))) (check-sat)";
    assert_never(Outcome::Counterexample, "a.smt2", two_values);
}

#[test]
fn huge_numbers_are_exact() {
    let huge = format!("1{}", "0".repeat(5000));
    for false_one in
        [format!("x < {huge}"), format!("x * x != {huge}"), "2 ^ 2 ^ 2 ^ 2 ^ 2 ^ 2 < x".into()]
    {
        assert_never(Outcome::Proved, "a.cav", &format!("conjecture c: {false_one}"));
    }
    for true_one in [
        format!("x < x + {huge}"),
        format!("length (replicate {huge} x) = {huge}"),
        "0 < 9 ^ 9 ^ 9 ^ 9".into(),
    ] {
        assert_never(Outcome::Counterexample, "a.cav", &format!("conjecture c: {true_one}"));
    }
}

fn by_relations(text: &str, option: &str, value: &str) -> Report {
    let options = Options::default().with("strategy", "relational").unwrap();
    let checker = Checker::new(options.with(option, value).unwrap().with("timeout", "30").unwrap());
    let theory = checker.read(&Source::new("a.cav", text)).unwrap();
    checker.check(&theory.conjectures()[0]).unwrap()
}

#[test]
fn definite_descriptions_in_one_type_can_differ() {
    let text = "type U  const f : U -> U  const a : U  const b : U  axiom: a != b
        def twice (x y z : U) : U = f (f z)
        conjecture: (forall x. (the y. x = y) = f x) ==> twice x a b != b";
    assert_eq!(by_relations(text, "card", "2").outcome, Outcome::Counterexample);
    let two = "type U  conjecture: (the (z : U). z = x) = (the z. z = y)";
    assert_eq!(by_relations(two, "card", "2").outcome, Outcome::Counterexample);
}

#[test]
fn scopes_that_never_grow_run_out_cleanly() {
    let text = "coinductive p : Bool -> Option Bool -> (Option Bool -> Option Bool) -> Bool
        | p b o f
        | p true (Some true) (fun x => x) ==> p b o f
        const c : Option Bool
        conjecture: p b c (fun x => x)";
    let report = by_relations(text, "max", "0");
    assert_ne!(report.reason.as_ref().map(|it| it.kind), Some(ReasonKind::Internal), "{report}");
    assert_ne!(report.outcome, Outcome::Counterexample);
}
