use super::*;
use crate::actors::Composition;
use crate::{Checker, Source};

fn drawn(theory: &str) -> String {
    let checker = Checker::default();
    let theory = checker.read(&Source::new("test.cav", theory)).unwrap();
    report_html(&checker.check(&theory.conjectures()[0]).unwrap())
}

/// The texts between the tags, with spaces between them.
fn texts(html: &str) -> String {
    let texts = html.split('<').filter_map(|it| Some(it.split_once('>')?.1));
    texts.filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" ")
}

#[test]
fn an_operation_on_an_enumeration_is_a_table() {
    let html = drawn(
        "datatype C = R | G
         conjecture c: not (f R R = 1 /\\ f R G = 2 /\\ f G R = 3 /\\ f G G = (4 : Nat))",
    );
    assert!(texts(&html).contains("f = R G R 1 2 G 3 4"), "{html}");
}

#[test]
fn a_relation_has_an_arrow_for_each_pair() {
    let html = drawn(
        "datatype C = R | G | B
         conjecture c: not (forall x y. r x y <=> x = R /\\ y != B)",
    );
    assert_eq!(["<rect", "<polygon"].map(|it| html.matches(it).count()), [3, 2]);
    assert!(!html.contains("NaN") && !html.contains("inf"), "{html}");
}

#[test]
fn the_first_entry_for_an_argument_counts() {
    let table = value_html(r#"[1, 5, 1, 6, 2, 7, 0, ["function", 7]]"#).unwrap();
    assert_eq!(texts(&table), "1 2 else ↦ 5 7 0");
    let pair = r#"1, 2, ["tuple", 2]"#;
    assert_eq!(
        value_html(&format!(r#"[{pair}, false, {pair}, true, false, ["function", 5]]"#)),
        None
    );
}

#[test]
fn a_model_is_not_called_a_counterexample() {
    assert!(texts(&drawn("conjecture c [satisfy]: n * n = 144")).starts_with("model c"));
    assert!(texts(&drawn("conjecture c [satisfy]: p /\\ not p")).starts_with("proved to have no"));
}

#[test]
fn huge_things_have_small_drawings() {
    let spine = r#", 7, ["data", 0, "Leaf", []], ["data", 3, "Node", []]"#.repeat(100_000);
    let tree = value_html(&format!(r#"[["data", 0, "Leaf", []]{spine}]"#)).unwrap();
    assert!(tree.len() < 30_000 && tree.contains('…'));

    let relations = vec![("r".to_owned(), "x".repeat(10_000), Vec::new()); 1000];
    let instance = instance_html(&[], &relations);
    assert!(instance.len() < 400_000 && texts(&instance).ends_with(" more"));

    let mut composition = Composition::setter("a", crate::actors::Verdict::True.into());
    for _ in 0..5 {
        composition = Composition::sequence(vec![composition; 12]).unwrap();
    }
    assert!(composition_html(&composition).len() < 400_000);
}

#[test]
fn steps_that_make_no_value_draw_nothing() {
    for steps in [r#"[["list", 2]]"#, r#"[["back", 0]]"#, r#"[["close", 0]]"#, "[[1]]", "[]", "{"] {
        assert_eq!(value_html(steps), None);
    }
}

#[test]
fn names_stay_text_in_content_and_attributes() {
    let html = drawn("datatype T = «\"><i>» T | E  conjecture «<i>»: t = E");
    assert!(!html.contains("<i>") && html.contains("aria-label=\"«&quot;&gt;&lt;i&gt;» E\""));
}
