//! Small seeded theories, against every subset of their axioms in every model.
//!
//! With only two unary predicates and no equality, a model is known by which of the four kinds of
//! element it has, so fifteen models decide every question.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use super::{Sets, cover, sets};

const AXIOMS: usize = 7;
const CONJECTURES: usize = 3;
/// A bit for each model, whose number has a bit for each kind of element in it.
const ALL_MODELS: u16 = 0xfffe;

/// A formula, and the models in which it holds.
fn formula(random: &mut Pcg64, depth: u32) -> (String, u16) {
    if depth > 0 && random.random_bool(0.5) {
        let ((left, these), (right, those)) =
            (formula(random, depth - 1), formula(random, depth - 1));
        return match random.random_bool(0.7) {
            true => (format!("({left}) \\/ ({right})"), these | those),
            false => (format!("({left}) /\\ ({right})"), these & those),
        };
    }
    let kinds: u16 = random.random_range(1..15);
    let literal = |name: &str, bit: u16| format!("{}{name} x", if bit == 0 { "not " } else { "" });
    let cases = (0..4).filter(|kind| kinds >> kind & 1 == 1);
    let cases =
        cases.map(|kind| format!("{} /\\ {}", literal("p", kind & 1), literal("q", kind & 2)));
    let body = Vec::from_iter(cases).join(" \\/ ");
    let is_universal = random.random_bool(0.4);
    let holds = |model: &u16| if is_universal { model & !kinds == 0 } else { model & kinds != 0 };
    let models = (1..16).filter(holds).map(|model| 1 << model).sum();
    (format!("{} x. {body}", if is_universal { "forall" } else { "exists" }), models)
}

/// The minimal subsets of the axioms, but for the one `spared`, whose models are among the `goal`.
fn minimal_sets(axioms: &[u16], spared: Option<usize>, goal: u16) -> Sets {
    let members = |subset: usize| (0..AXIOMS).filter(move |at| subset >> at & 1 == 1);
    let suffices =
        |subset| members(subset).fold(ALL_MODELS, |all, at| all & axioms[at]) & !goal == 0;
    let is_minimal = |&subset: &usize| {
        suffices(subset)
            && members(subset).all(|at| Some(at) != spared && !suffices(subset ^ 1 << at))
    };
    let subsets = (0..1 << AXIOMS).filter(is_minimal);
    subsets.map(|subset| members(subset).map(|at| format!("a{at}")).collect()).collect()
}

/// Gives the number of sets compared.
fn compare(seed: u64, flags: &[&str]) -> usize {
    let random = &mut Pcg64::seed_from_u64(seed);
    let formulas = Vec::from_iter((0..AXIOMS + CONJECTURES).map(|_| formula(random, 2)));
    let mut text = String::from("type T  const p : T -> Bool  const q : T -> Bool\n");
    for (at, (formula, _)) in formulas.iter().enumerate() {
        let start = if at < AXIOMS { "axiom a" } else { "conjecture c" };
        text += &format!("{start}{at}: {formula}\n");
    }
    let models = Vec::from_iter(formulas.iter().map(|it| it.1));
    let (_, report) = cover("theory.cav", &text, flags);
    let context = format!("{flags:?}\n{text}{report}");
    let mut all = Vec::new();
    for (at, &goal) in models.iter().enumerate().skip(AXIOMS) {
        let (name, expected) = (format!("c{at}"), minimal_sets(&models, None, goal));
        assert_eq!(sets(&report["minimal_sets"][&name]), expected, "{name} {context}");
        let outcome = if expected.is_empty() { "counterexample" } else { "proved" };
        assert_eq!(report["conjectures"][&name]["outcome"], outcome, "{name} {context}");
        all.extend(expected);
    }
    let covered: Sets = [all.iter().flatten().cloned().collect()].into();
    assert_eq!(sets(&[report["covered"].clone()].into()), covered, "{context}");
    assert_eq!(report["complete"], true, "{context}");

    let contradictions = minimal_sets(&models, None, 0);
    assert_eq!(report["consistent"], contradictions.is_empty(), "{context}");
    let is_among = |set: &serde_json::Value, all: &Sets| sets(&[set.clone()].into()).is_subset(all);
    if !contradictions.is_empty() {
        assert!(is_among(&report["inconsistent"], &contradictions), "{context}");
        return all.len();
    }
    for at in 0..AXIOMS {
        let premises = minimal_sets(&models, Some(at), models[at]);
        match report["redundant"].get(format!("a{at}")) {
            Some(set) => assert!(is_among(set, &premises), "a{at} {context}"),
            None => assert!(premises.is_empty(), "a{at} {context}"),
        }
    }
    all.len()
}

#[test]
fn cavil_finds_just_the_minimal_sets_in_every_order() {
    let searches = ["beam", "breadth", "depth"].into_iter().cycle();
    let compared = (0..90).zip(searches).map(|(seed, search)| compare(seed, &["--search", search]));
    assert!(compared.sum::<usize>() > 300);
}

#[test]
fn so_it_does_without_an_incremental_solver() {
    let compared = (100..112).map(|seed| compare(seed, &["--card", "1.."]));
    assert!(compared.sum::<usize>() > 30);
}

#[test]
fn so_does_z3() {
    assert!((200..206).map(|seed| compare(seed, &["--prover", "z3"])).sum::<usize>() > 10);
}
