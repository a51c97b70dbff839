//! Bad input, includes and limits.

use cavil::plugin::Loader;
use cavil::{Diagnostic, Outcome, Source};

use crate::checker;

/// The only files that there are.
struct Library;

impl Loader for Library {
    fn load(&self, path: &str, _: &Source, _: u64) -> Result<Source, Diagnostic> {
        let text = match path {
            "facts.ax" => "fof(p, axiom, p). fof(2, axiom, q). include('more.ax').",
            "more.ax" => "fof('r', axiom, r).",
            "loop.ax" => "include('back.ax').",
            "back.ax" => "\ninclude('loop.ax').",
            _ => return Err(Diagnostic::error(format!("there is no `{path}`"))),
        };
        Ok(Source::new(path, text))
    }
}

fn check(text: &str) -> Result<Outcome, Diagnostic> {
    let checker = checker().with_loader(Library);
    Ok(checker.check(&checker.read(&Source::new("test.p", text))?.conjectures()[0])?.outcome)
}

#[test]
fn a_selection_reaches_through_nested_includes() {
    for (selection, claim, expected) in [
        ("", "p & q & r", Outcome::Proved),
        (", *", "p & q & r", Outcome::Proved),
        (", [2, r]", "q & r", Outcome::Proved),
        (", [2, r]", "p", Outcome::Counterexample),
        (", [p]", "r", Outcome::Counterexample),
    ] {
        let text = format!("include('facts.ax'{selection}). fof(c, conjecture, {claim}).");
        assert_eq!(check(&text).unwrap(), expected, "{text}");
    }
}

#[test]
fn each_fault_is_located() {
    for (text, place, message) in [
        ("% nothing", "test.p:1:1", "has no formulas"),
        ("include('gone.ax').", "test.p:1:9", "there is no `gone.ax`"),
        ("include('loop.ax').", "back.ax:2:9", "`loop.ax` includes itself"),
        ("include('facts.ax', [p, s]).", "test.p:1:25", "has no formula `s`"),
        ("fof(a, axiom, p)", "test.p:1:16", "expected a `.`"),
        ("fof(a, axiom, p & q | r).", "test.p:1:21", "without brackets"),
        ("fof(a, axiom, p => q => r).", "test.p:1:22", "without brackets"),
        ("fof(a, axiom, ! [X] : p(X) & q(X)).", "test.p:1:32", "`X` is not bound"),
        ("fof(a, axiom, ! [X] : X).", "test.p:1:23", "expected a formula"),
        ("fof(a, axiom, p(q & r)).", "test.p:1:17", "expected a term"),
        ("fof(a, axiom, ! [X: $i] : p).", "test.p:1:19", "no types"),
        ("fof(a, axiom, $less(1, 2)).", "test.p:1:15", "no arithmetic"),
        ("fof(a, axiom, 'p).", "test.p:1:15", "does not end"),
        ("fof(a, axiom, p ∧ q).", "test.p:1:17", "not ASCII"),
        ("fof(a, axiom, p, [q).", "test.p:1:20", "expected `]`"),
        ("fof(a, axoim, p).", "test.p:1:8", "not a role"),
        ("cnf(a, axiom, p & q).", "test.p:1:15", "disjunction of literals"),
        ("tff(a, axiom, p @ a).", "test.p:1:17", "higher-order"),
        ("tff(a, axiom, p(1)).", "test.p:1:17", "the type $int, not $i"),
        ("tff(a, axiom, $less(1, 1/2)).", "test.p:1:24", "the type $rat, not $int"),
        ("tff(a, axiom, 1/0 = 1/1).", "test.p:1:15", "denominator"),
        ("tff(a, type, c: t).", "test.p:1:17", "unknown type `t`"),
        ("tff(a, type, c: $i). tff(a, type, c: $o).", "test.p:1:35", "already has the type $i"),
        ("tff(a, type, f: $i > $i). tff(a, axiom, f = f).", "test.p:1:41", "1 argument, not 0"),
        ("tff(a, type-datatype, t: $tType).", "test.p:1:23", "no values"),
        ("tff(a, axiom, $let([x: $i, y: $i], x := a, p)).", "test.p:1:28", "not defined"),
        ("thf(a, axiom, p).", "test.p:1:15", "not declared"),
        ("tff(a, type, x: $real). tff(a, axiom, ().", "test.p:1:40", "expected a formula"),
    ] {
        let error = check(text).expect_err(text);
        assert!(error.message().contains(message), "{text}\n{error}");
        assert_eq!(error.location().unwrap().to_string(), place, "{error}");
    }
}

#[test]
fn no_damage_to_a_problem_makes_the_reader_panic() {
    let text =
        "thf(l, type, l: $tType > $tType). thf(f, type, f: !>[A: $tType]: ((l @ A) > [A, $o])).
        thf(a, axiom, ! [A: $tType, X: l @ A] : $let([x: A, y: $o], [x, y] := f @ A @ X,
            ((!!) @ A @ ((=) @ x)) <~> ($ite @ y @ ((~) @ y) @ ($less @ -1/2 @ ($to_rat @ 2))))).
        cnf(b, axiom-sub(role), ~ p(X, \"o\") | 'q' != 1, source([1]), []).";
    let words: Vec<&str> =
        text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '$').collect();
    let read = |text: String| checker().read(&Source::new("test.p", text));
    assert_eq!(read(text.into()).unwrap().conjectures()[0].name(), "axioms");
    for at in 0..words.len() {
        for other in ["", "[] ", "$tType ", "X ", "(&) ", "f @ "] {
            let damaged = [&words[..at], &[other], &words[at + 1..]].concat().concat();
            match read(damaged.clone()) {
                Ok(theory) => assert_eq!(theory.conjectures()[0].name(), "axioms", "{damaged}"),
                Err(error) => assert!(error.location().is_some(), "{damaged}"),
            }
        }
    }
}

#[test]
fn nesting_is_read_up_to_the_limit() {
    let nested = |depth: usize| {
        let text = format!("fof(a, axiom, p({}a{})).", "f(".repeat(depth), ")".repeat(depth));
        checker().read(&Source::new("test.p", text)).map(|it| it.conjectures()[0].name().to_owned())
    };
    assert_eq!(nested(99_000).unwrap(), "axioms");
    assert!(nested(100_000).unwrap_err().message().contains("nests deeper"));
}
