//! What FSP and `.aut` texts mean, and how bad ones are refused.

use cavil_logic::text::{Diagnostic, Source};
use cavil_lts::*;
use cavil_sat::{Budget, Stop};

fn system(text: &str, target: &str, budget: &Budget) -> Result<System, Diagnostic> {
    let files = [(Source::new("m.lts", text), is_aut(text))];
    Model::read(&files, 100_000, budget)?.system(&Source::new("--target", target), budget)
}

fn automaton(text: &str, target: &str) -> Lts {
    let budget = &Budget::unlimited();
    system(text, target, budget).unwrap_or_else(|it| panic!("{it}")).composed(budget).unwrap()
}

/// The transitions of `P`, such as `0 a 1`.
fn moves(text: &str) -> String {
    let lts = automaton(text, "P");
    let all =
        lts.transitions().map(|(from, label, to)| format!("{from} {} {}", shown(label), to as i32));
    Vec::from_iter(all).join(", ")
}

#[test]
fn each_construct_has_its_meaning() {
    for (text, expected) in [
        ("P = (a -> b -> P | c -> STOP).", "0 a 1, 0 c 2, 1 b 0"),
        ("const N = 1  P = Q[0], Q[i:0..N] = (up -> Q[i+1]).", "0 up 1, 1 up -1"),
        ("P = (in[i:1..2] -> if i > 1 then (big -> P) else P).", "0 in.1 0, 0 in.2 1, 1 big 0"),
        ("P = (a -> if 0 then P).", "0 a 1"),
        ("P(N=2) = (when N % 2 == 0 && !0 a[N * 3 - 1] -> P | when (N < 0) b -> P).", "0 a.5 0"),
        ("set S = {a, b.{c, d}}  P = (S.x[#S] -> P).", "0 a.x.3 0, 0 b.c.x.3 0, 0 b.d.x.3 0"),
        (
            "P = (go[c:{red, blue}] -> Q[c]), Q[c:{red, blue}] = (when c == 'red [c] -> P).",
            "0 go.blue 1, 0 go.red 2, 2 red 0",
        ),
        ("A = (a -> END). P = A; (b -> A; P).", "0 a 1, 1 b 2, 2 a 0"),
        ("A(I=0) = (a[I] -> END). P = A(4); A; END.", "0 a.4 1, 1 a.0 2"),
        ("P = (a.b -> c -> P) / {x/a, {y, z}/c}.", "0 x.b 1, 1 y 0, 1 z 0"),
        ("P = (a[0..1] -> P) / {forall [i:0..1] {b[1-i].x/a[i]}}.", "0 b.0.x 0, 0 b.1.x 0"),
        ("P = (a.b -> ab -> P) \\ {a}.", "0 tau 1, 1 ab 0"),
        ("P = (a.b -> ab -> P) @ {a}.", "0 a.b 1, 1 tau 0"),
        ("property P = (a -> b -> P).", "0 a 1, 0 b -1, 1 a -1, 1 b 0"),
        ("A = (a -> A) + {b}. B = (b -> B). ||P = (A || B).", "0 a 0"),
        ("A = (a -> A), UNUSED = (b -> A). B = (b -> B). ||P = (A || B).", "0 a 0"),
        ("A = (a -> STOP). ||P = {x, y}::A.", "0 x.a 1, 0 y.a 1"),
        ("A = (a -> STOP). ||P = forall [i:0..1] if i then p[i]:A.", "0 p.1.a 1"),
        ("A = (a -> STOP). B = (b -> STOP). ||P = (A || B) / {c/a, c/b}.", "0 c 1"),
        ("A = (a -> STOP). ||H = A \\ {a}. ||P = (H || H).", "0 tau 1, 0 tau 2, 1 tau 3, 2 tau 3"),
        ("A = (a -> A | b -> c -> A). ||P = A << {a}.", "0 a 0"),
        ("A = (a -> A | b -> c -> A). ||P = A >> {a, c}.", "0 b 1, 1 c 0"),
        (
            "set S = {[0][1]}  P = (a[t:S] -> Q[t]), Q[i:0..0][j:1..1] = (y -> Q[i][j][0]).",
            "0 a.0.1 1, 1 y -1",
        ),
        (
            "set S = {a, b, c}  P(X='d.e) = ({S \\ {a, c}} -> [@(S, 2)] -> [X] -> P).",
            "0 b 1, 1 c 2, 2 d.e 0",
        ),
        ("P = ({\"01\", [1]} -> P).", "0 01 0, 0 1 0"),
        (
            "A = (a -> ERROR). B = STOP + {b}. ||C = (A || B) \\ {h}. ||P = C / {x/a, x/b}.",
            "0 x -1",
        ),
        ("A = (a -> ERROR). B = STOP + {b}. ||P = (A || B) / {tau/a, tau/b}.", "0 tau -1"),
        ("A = (a -> END). B = (a -> b -> ERROR). ||C = (A || B). P = C; END.", "0 a 1, 1 b -1"),
        ("P = (a -> P). animation A = \"a.xml\" target P actions {a/x} controls {a/y}", "0 a 0"),
        ("minimal P = (a -> h -> a -> P) \\ {h}.", "0 a 0"),
        ("deterministic P = (a -> b -> P | a -> c -> P).", "0 a 1, 1 b 0, 1 c 0"),
        (
            "/* c */ P = (a -> P). // d\n progress G[i:0..1] = if {a} then b[i]  menu M = {a}",
            "0 a 0",
        ),
    ] {
        assert_eq!(moves(text), expected, "{text}");
    }
}

#[test]
fn a_priority_prunes_as_the_composition_is_made() {
    let text = "A = (a -> b -> c -> A). ||P = ([1..40]:A) << {[1..40].{b, c}}.";
    assert_eq!(automaton(text, "P").size(), 81);
}

#[test]
fn a_hidden_action_has_the_same_label_whatever_is_hidden_further_in() {
    let text = "A = (a -> A). B = (b -> B). ||INNER = B \\ {b}. ||ONE = (A || B) \\ {a}. ||TWO = (A || INNER) \\ {a}.";
    let [one, two] = ["ONE", "TWO"].map(|it| system(text, it, &Budget::unlimited()).unwrap());
    assert_eq!(one.components[0].lts, two.components[0].lts);
}

#[test]
fn minimising_keeps_a_choice_that_an_observer_could_notice() {
    assert_eq!(automaton("minimal P = (a -> b -> P | a -> c -> P).", "P").size(), 3);
    assert_eq!(automaton("minimal P = (a -> P | h -> b -> P) \\ {h}.", "P").size(), 2);
}

#[test]
fn an_end_is_no_deadlock_unless_another_process_is_left_waiting() {
    let text =
        "DONE = (a -> END). STUCK = (b -> STOP). SERVER = (a -> SERVER). MORE = (a -> a -> END).";
    let budget = &Budget::unlimited();
    let deadlocks =
        ["DONE", "STUCK", "DONE || SERVER", "DONE || STUCK", "DONE || MORE"].map(|target| {
            explore(&system(text, target, budget).unwrap().parts(), false, budget).deadlocks
        });
    assert_eq!(deadlocks, [0, 1, 0, 1, 1]);
}

#[test]
fn what_is_printed_reads_back() {
    let lts = automaton(
        "P = (\"odd, name\" -> tau -> a[-1].if -> P | b -> ERROR | c -> END) + {never}.",
        "P",
    );
    assert_eq!(automaton(&show_fsp(&lts, "Q"), "Q"), lts);
    assert!(automaton(&show_aut(&lts), "M").transitions().eq(lts.transitions()));
}

#[test]
fn a_fault_is_named_at_its_place() {
    for (text, words, column) in [
        ("P = (a -> Q).", "`Q` is not defined", 11),
        ("P = (a -> Q). Q = STOP.", "not defined in this process", 11),
        ("||P = (Q || R). Q = STOP.", "`R` is not defined", 13),
        ("P = (a -> P[1]).", "takes no index", 11),
        ("P = (a -> b).", "expected `->`, but found `)`", 12),
        ("P = (a -> P)", "expected `,` or `.`, but found the end", 13),
        ("P = (a => P).", "expected `->`", 8),
        ("P = (a[N] -> P).", "`N` is not defined", 8),
        ("P = (a[1/0] -> P).", "divides by zero", 9),
        ("P = (a[99999999999999999999] -> P).", "too large", 8),
        ("const N = M  const M = N  P = (a[N] -> P).", "in terms of itself", 24),
        ("const N = 1  const N = 2", "defined twice", 20),
        ("P = Q, Q = P.", "back to itself", 1),
        ("||P = (P).", "contains itself", 8),
        ("||P = (q || Q).", "starts with a capital", 8),
        ("P = STOP. /* x", "does not end", 11),
        ("P = (a –> P).", "typographic dash", 8),
        ("fluent F = <a, b>", "not supported", 1),
        ("des (0, 2, 1)\n(0, a, 0)", "has 1 transitions, not 2", 9),
        ("des (0, 1, 1)\n(0, a, 1)", "a state below 1", 8),
    ] {
        let error = system(text, "P", &Budget::unlimited()).unwrap_err();
        assert!(error.message().contains(words), "{text}: {error}");
        assert_eq!(error.location().map(|it| it.column()), Some(column), "{error}");
    }
}

#[test]
fn deep_and_long_inputs_need_no_stack() {
    let count = 30_000;
    let (opens, closes) = ("(a -> ".repeat(count), ")".repeat(count));
    assert_eq!(automaton(&format!("P = {opens}P{closes}."), "P").size(), count);
    assert_eq!(automaton(&format!("P = ({}P).", "a -> ".repeat(count)), "P").size(), count);
    assert_eq!(moves(&format!("P = (a[0{}] -> P).", "+1".repeat(count))), "0 a.30000 0");
    assert_eq!(
        automaton(&format!("A = STOP. ||P = {}A{closes}.", "(".repeat(count)), "P").size(),
        1
    );
}

#[test]
fn a_huge_range_ends_at_a_limit() {
    let budget = &Budget::unlimited().with_memory_limit(4 << 30).with_work_limit(1 << 20);
    for (text, stop) in [
        ("P = (a[0..9000000000000] -> P).", Stop::Memory),
        ("P = (a[0..999][0..999][0..999] -> P).", Stop::Work),
    ] {
        assert_eq!(system(text, "P", budget).unwrap_err().stop(), Some(stop));
    }
}
