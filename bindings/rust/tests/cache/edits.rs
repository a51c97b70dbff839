//! Edits a theory at random, and compares every answer from a cache with one that is searched for.

use cavil::{Outcome, Report};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use super::{check_all, checker};

/// The forms that a declaration can take. Those of one layer use only earlier layers.
const LAYERS: &[&[&[&str]]] = &[
    &[
        &["datatype C = R | G", "datatype C = R | G | B", "datatype C = G | R"],
        &["type T", "datatype T = Only", "datatype T = One | Other"],
        &["", "def idle = length [1]", "datatype Idle = Idle Nat", "-- a remark"],
        &["const u : Bool", "def u = true", "def u = false"],
        &["datatype D = End | More D", "codatatype D = End | More D"],
    ],
    &[
        &["def f (c : C) = c", "def f (c : C) = R", "def f c = if c = R then G else R"],
        &["def p c = c = R", "def p (c : C) = true", "def p c = c != R"],
        &["const k : C", "def k = R", "def k : C = undefined"],
        &["const t : T", "def t : T = undefined"],
        &["inductive q : C -> Bool | q c ==> q c", "coinductive q : C -> Bool | q c ==> q c"],
        &["fun w (c : C) : Bool = c = G", "fun w (c : C) : Bool = if c = R then w G else true"],
    ],
    &[
        &["def g c = f (f c)", "def g c = f c", "def g (c : C) = k"],
        &["typedef S = {c | p c}", "typedef S = {c | c = R \\/ c = G}", "typedef S = {c | c = G}"],
        &["", "axiom red: k = R", "axiom red: p k"],
        &["", "", "", "axiom apart: u", "axiom apart: u /\\ not u"],
        &["", "axiom single: forall x. x = t", "axiom single: exists x. x != t"],
    ],
    &[
        &["conjecture a: g c = c", "conjecture a: g c = R", "conjecture a [satisfy]: g c != c"],
        &["conjecture b: p c ==> g c = k", "conjecture renamed: p c ==> g c = k"],
        &["conjecture c: rep_S s = R", "conjecture c: (s : S) = z"],
        &["conjecture d: (x : T) = y", "conjecture d [card T = 1]: (x : T) = y"],
        &["conjecture e: q c", "conjecture e: not (q c)"],
        &["conjecture h: w c", "conjecture h [eval = g c]: w c \\/ u"],
        &["conjecture i: d != More d", "conjecture i: k = R \\/ k = G"],
    ],
];

/// Which counterexample is found may differ, and nothing else.
fn essence(report: &Report) -> String {
    match report.outcome {
        Outcome::Counterexample => format!("{} {:?}", report.conjecture, report.assumes),
        _ => report.to_string(),
    }
}

#[test]
fn no_edit_leaves_a_stale_answer() {
    let fresh = checker(&[("strategy", "relational"), ("card", "1..3")]);
    let (mut hits, mut changes, mut recalled) = (0, 0, 0);
    for seed in 0..3 {
        let (mut random, folder) = (Pcg64::seed_from_u64(seed), tempfile::tempdir().unwrap());
        let cached = fresh.clone().with_cache(folder.path()).unwrap();
        let first = |layer: &&[&'static [&'static str]]| layer.iter().map(|&it| (it, 0)).collect();
        let mut layers: Vec<Vec<(&[&str], usize)>> = LAYERS.iter().map(first).collect();
        let mut refuted = 0;
        for _ in 0..40 {
            let layer = &mut layers[random.random_range(0..LAYERS.len())];
            layer.shuffle(&mut random);
            layer[0].1 = random.random_range(0..layer[0].0.len());
            let lines: Vec<&str> = layers.iter().flatten().map(|(forms, at)| forms[*at]).collect();
            let text = lines.join("\n");
            let [answers, truths] = [&cached, &fresh].map(|it| check_all(it, "t.cav", &text));
            for (answer, truth) in answers.iter().zip(&truths) {
                assert_eq!(essence(answer), essence(truth), "seed {seed}:\n{text}");
                hits += usize::from(answer.is_cached);
                recalled += usize::from(answer.strategy.as_deref() == Some("earlier"));
            }
            let now = truths.iter().filter(|it| it.outcome == Outcome::Counterexample).count();
            changes += usize::from(std::mem::replace(&mut refuted, now) != now);
        }
    }
    assert!(hits > 400 && changes > 20 && recalled > 20, "{hits}, {changes}, {recalled}");
}
