//! The ways in which counterexample finders go wrong, each under every strategy.

use cavil::{Checker, Conjecture, Outcome, Report, Source, VacuityKind};

use crate::{File, check, is_false, size, value};

const STRATEGIES: [&str; 3] = ["relational", "symbolic", "random"];

/// No strategy alone may give the outcome `wrong`. Those faults show in the first scopes.
fn never(wrong: Outcome, conjecture: &Conjecture) {
    for strategy in STRATEGIES {
        let report = check(conjecture, &[("strategy", strategy), ("timeout", "0.15")]);
        assert_ne!(report.outcome, wrong, "{strategy}: {report}");
    }
}

/// The portfolio finds a counterexample, and no strategy claims that there is none.
fn refuted(conjecture: &Conjecture) -> Report {
    never(Outcome::Proved, conjecture);
    let report = check(conjecture, &[("timeout", "30")]);
    assert_eq!(report.outcome, Outcome::Counterexample, "{report}");
    report
}

fn read(name: &str) -> File {
    File::read(&format!("pitfalls/{name}"))
}

macro_rules! cases {
    ($($test:ident: $file:literal,)*) => {
        $(#[test]
        fn $test() {
            for conjecture in read($file).conjectures() {
                match is_false(conjecture) {
                    true => drop(refuted(conjecture)),
                    false => never(Outcome::Counterexample, conjecture),
                }
            }
        })*
    };
}

cases! {
    wrap_around: "01_wrap_around.cav",
    overflow: "02_overflow.cav",
    cut_short: "03_cut_short.cav",
    true_universal: "04_true_universal.cav",
    cyclic_data: "05_cyclic_data.cav",
    unspecified: "06_unspecified.cav",
    arithmetic: "07_arithmetic.cav",
    capture: "10_capture.cav",
    fixed_points: "11_fixed_points.cav",
    equal_values: "12_equal_values.cav",
    dropped_axiom: "13_dropped_axiom.cav",
    dropped_typedef: "13_dropped_typedef.cav",
    lockstep: "15_lockstep.cav",
    skolem_in_definition: "16_skolem_in_definition.cav",
    sparse_premises: "17_sparse_premises.cav",
    higher_order: "18_higher_order.cav",
    printed_model: "25_printed_model.cav",
    disagreements: "disagreements.cav",
}

#[test]
fn smtlib_has_its_own_arithmetic() {
    let file = read("07_arithmetic.smt2");
    never(Outcome::Counterexample, &file.conjectures()[0]);
    refuted(&file.conjectures()[1]);
}

#[test]
fn an_ill_founded_definition_has_no_model() {
    never(Outcome::Counterexample, &read("08_ill_founded.smt2").conjectures()[0]);
}

#[test]
fn an_ill_founded_definition_is_named_where_it_is_trusted() {
    let text = "fun g (n : Nat) : Nat = if n = 0 then 1 else g n + 1  conjecture: g 0 = 0";
    let theory = Checker::default().read(&Source::new("g.cav", text)).unwrap();
    let report = check(&theory.conjectures()[0], &[]);
    assert_eq!(theory.warnings().len(), 1);
    assert!(report.assumes.iter().any(|it| it.message == "g terminates"), "{report}");
}

#[test]
fn definitions_share_the_constants_of_assertions() {
    never(Outcome::Counterexample, &read("09_skipped_definition.smt2").conjectures()[0]);
}

#[test]
fn a_bound_is_no_proof() {
    let file = read("14_bound_as_proof.cav");
    assert_eq!(value(&refuted(&file.conjectures()[0]), "x"), "1001");
    file.conjectures()[1..].iter().for_each(|conjecture| never(Outcome::Proved, conjecture));
    let report =
        file.check("far_out", &[("strategy", "relational"), ("card", "1..4"), ("bits", "1..4")]);
    assert_ne!(report.outcome, Outcome::Proved);
}

#[test]
fn type_variables_are_named_in_the_order_of_the_text() {
    let report = read("10_capture.cav").check_text("[(x, y) | x <- xs, y <- ys] = zip xs ys", &[]);
    assert!(value(&report, "xs").starts_with("[a"), "{report}");
}

#[test]
fn sizes_need_not_be_equal() {
    let file = read("15_lockstep.cav");
    let report = file.check("both_ways", &[("strategy", "relational")]);
    assert_eq!((size(&report, "a"), size(&report, "b")), (2, 1));
    assert_eq!(size(&file.check("two_elements", &[("strategy", "relational")]), "a"), 1);
}

#[test]
fn a_sparse_premise_has_its_one_counterexample() {
    let report = read("17_sparse_premises.cav").check("sum_above", &[]);
    assert_eq!(value(&report, "xs"), "[0, 1, 2, 3, 4, 5, 6, 7]");
}

#[test]
fn inconsistent_axioms_are_reported() {
    let report = read("22_inconsistent_axioms.cav").check("anything", &[("card", "1..3")]);
    assert_eq!(report.vacuity.as_ref().map(|it| it.kind), Some(VacuityKind::Axioms), "{report}");
}

#[test]
fn premises_out_of_reach_are_reported() {
    let report =
        read("23_premises_out_of_reach.cav").check("too_long", &[("strategy", "relational")]);
    assert_eq!(report.outcome, Outcome::None);
    assert_eq!(report.vacuity.as_ref().map(|it| it.kind), Some(VacuityKind::Premises), "{report}");
}

#[test]
fn a_model_defines_every_symbol_and_satisfies_the_input() {
    let printed = refuted(&read("24_partial_model.smt2").conjectures()[0]).to_smtlib();
    let definitions =
        printed.strip_prefix("sat\n(").and_then(|it| it.trim_end().strip_suffix(')')).unwrap();
    let names = definitions.split("(define-fun ").skip(1).map(|it| it.split(' ').next().unwrap());
    assert_eq!(names.collect::<Vec<_>>(), ["p", "q", "f"]);
    let script = Source::new("model.smt2", format!("{definitions} (assert p) (check-sat)"));
    refuted(&Checker::default().read(&script).unwrap().conjectures()[0]);
}

#[test]
fn the_printed_function_is_the_one_found() {
    let file = read("25_printed_model.cav");
    for strategy in STRATEGIES {
        let report = file.check("below_two", &[("strategy", strategy)]);
        let applied = format!("({}) {} < 2", value(&report, "f"), value(&report, "n"));
        assert_eq!(file.check_text(&applied, &[]).outcome, Outcome::Counterexample, "{applied}");
    }
}
