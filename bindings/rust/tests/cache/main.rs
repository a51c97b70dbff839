//! Answers from a cache: when they are given, and that they are right.

mod edits;
mod store;

use std::path::Path;

use cavil::plugin::{Conclusion, Search, Stop, Strategy};
use cavil::{Checker, Options, Outcome, Registry, Report, Source, Witness};
use tempfile::tempdir;

type Flags<'a> = &'a [(&'a str, &'a str)];

const ENDLESS: &str = "conjecture endless: rev (rev xs) = xs";

fn checker(flags: Flags) -> Checker {
    let all = [("jobs", "1")].iter().chain(flags);
    Checker::new(all.fold(Options::default(), |it, (name, value)| it.with(name, value).unwrap()))
}

fn check_all(checker: &Checker, name: &str, text: &str) -> Vec<Report> {
    let theory = checker.read(&Source::new(name, text)).unwrap_or_else(|it| panic!("{it}"));
    checker.check_all(theory.conjectures()).map(Result::unwrap).collect()
}

/// The last report on a text in any format, from a checker that opens the cache anew.
fn check(folder: &Path, text: &str, flags: Flags) -> Report {
    check_all(&checker(flags).with_cache(folder).unwrap(), "input", text).pop().unwrap()
}

/// Everything that can be printed of a report, but for the time and where it came from.
fn shown(report: &Report) -> [String; 6] {
    let mut report = report.clone();
    (report.time, report.is_cached) = Default::default();
    let runs: Vec<String> = report.runs.iter().map(ToString::to_string).collect();
    let (text, witness) = (report.to_string(), Witness::new([&report]).to_json());
    [text, report.to_json(), report.to_smtlib(), report.to_szs(), witness, runs.join("\n")]
}

#[test]
fn a_stored_answer_is_shown_as_the_first_one_was() {
    let texts = [
        "conjecture c [eval = length xs]: rev (xs ++ ys) = rev xs ++ rev ys",
        "conjecture c [counterexamples = 3]: n < 5",
        "conjecture c [satisfy]: n * n = 144",
        "conjecture c [suggest]: length (take n xs) = n",
        "conjecture c: hd xs = hd (rev ys) \\/ (forall z. z = hd xs) \\/ xs != []",
        "conjecture c: p \\/ not p",
        "conjecture c: p /\\ not p ==> q",
        "conjecture c [card = 1..2, strategy = relational]: rev (rev xs) = xs",
        "const d : a  conjecture c: (d : Nat) < 3 \\/ (d : Bool) \\/ (d : Int) > 0",
        "type U  const u : U  axiom other: exists x. x != u  conjecture c: n < 2",
        "codatatype S = C Bool S  conjecture c: (s : S) = t",
        "typedef Digit = {n | n < 10}  conjecture c: rep_Digit d < 9",
        "(declare-const x Int) (assert (= (div x 0) 5)) (declare-const unused Bool) (check-sat)",
        "(define-fun-rec g ((n Int)) Int (g n)) (declare-const p Bool) (assert p) (check-sat)",
        "fof(a, axiom, ?[X, Y]: X != Y). fof(c, conjecture, ![X]: f(X) = X).",
    ];
    let (folder, mut outcomes) = (tempdir().unwrap(), Vec::new());
    for text in texts {
        let [first, second] = [(); 2].map(|()| check(folder.path(), text, &[]));
        assert_eq!((first.is_cached, second.is_cached), (false, true), "{text}: {first}");
        assert_eq!(shown(&first), shown(&second));
        outcomes.push(first.outcome);
    }
    let wanted = [Outcome::Counterexample, Outcome::Potential, Outcome::None, Outcome::Proved];
    assert!(wanted.iter().all(|it| outcomes.contains(it)), "{outcomes:?}");
}

#[test]
fn names_places_and_displays_are_those_of_the_present_input() {
    let folder = tempdir().unwrap();
    check(folder.path(), "def k = 3  def j = k + 1  conjecture old: n != j", &[]);
    let text = "datatype New = New  def twice n = 2 * n + length [New]  def k = 3\n-- a remark
        def j = k + 1  conjecture new [eval = twice n, expect = none]: n != j";
    let cached = checker(&[]).with_cache(folder.path()).unwrap();
    let report = &check_all(&cached, "moved.cav", text)[0];
    assert!(report.is_cached);
    assert_eq!((&*report.file, &*report.conjecture, report.status()), ("moved.cav", "new", 1));
    assert_eq!(report.example().unwrap().evaluated[0].value, "9");
}

#[test]
fn options_that_steer_the_search_are_part_of_the_key() {
    let (folder, text) = (tempdir().unwrap(), "conjecture c: p \\/ not p");
    let searches: Flags = &[
        ("jobs", "2"),
        ("timeout", "20"),
        ("memory", "9G"),
        ("card", "2"),
        ("card", "Nat=2"),
        ("strategy", "relational"),
        ("solver", "batsat"),
        ("seed", "1"),
        ("prover", "z3"),
        ("assume-termination", "true"),
        ("satisfy", "true"),
        ("suggest", "true"),
        ("counterexamples", "2"),
        ("shrink", "false"),
        ("max", "1"),
        ("binary-ints", "true"),
        ("bits", "3"),
        ("iter", "2"),
        ("wf", "true"),
        ("box", "true"),
        ("mono", "true"),
        ("specialise", "false"),
        ("closure", "false"),
    ];
    let displays: Flags = &[
        ("expect", "none"),
        ("eval", "p"),
        ("show-constants", "true"),
        ("show-witnesses", "false"),
        ("input-format", "cav"),
        ("max-input", "1M"),
        ("max-nesting", "999"),
    ];
    check(folder.path(), text, &[]);
    for flag in searches.iter().chain(displays) {
        assert_eq!(
            check(folder.path(), text, &[*flag]).is_cached,
            displays.contains(flag),
            "{flag:?}"
        );
    }
    let is_tried = |name| searches.iter().chain(displays).any(|flag| flag.0 == name);
    let for_formulas = Options::all()
        .iter()
        .filter(|it| !["Transition systems", "C programs"].contains(&it.group));
    assert!({ for_formulas }.all(|option| is_tried(option.name)));
}

#[test]
fn unused_equations_count_if_they_may_have_no_solution() {
    let folder = tempdir().unwrap();
    let with = |body: &str| {
        let text = format!(
            "(define-fun-rec g ((n Int)) Bool {body}) (declare-const p Bool) (assert p) (check-sat)"
        );
        let report = check(folder.path(), &text, &[]);
        (report.outcome, report.is_cached)
    };
    assert_eq!(with("true"), (Outcome::Counterexample, false));
    assert_eq!(with("(or (<= n 0) (g (- n 1)))"), (Outcome::Counterexample, true));
    assert_eq!(with("(not (g n))"), (Outcome::Potential, false));
}

#[test]
fn a_suggestion_follows_definitions_that_the_conjecture_does_not_use() {
    let folder = tempdir().unwrap();
    let with = |name: &str| {
        let text = format!(
            "datatype C = P Bool Bool  def {name} c = match c with | P a _ => a
            conjecture c [suggest]: c = P true true \\/ c = P true false"
        );
        check(folder.path(), &text, &[]).suggestion.unwrap()
    };
    assert_eq!([with("fine"), with("good")], ["fine c", "good c"]);
}

#[test]
fn an_old_counterexample_is_tried_first_and_must_still_be_one() {
    let folder = tempdir().unwrap();
    let found = |text: &str| {
        let report = check(folder.path(), text, &[]);
        let value = report.example().and_then(|it| it.get("n")).map(str::to_owned);
        (report.strategy.as_deref() == Some("earlier"), value, report.is_cached)
    };
    assert_eq!(found("conjecture c: n + m != 77 \\/ m != 0"), (false, Some("77".into()), false));
    assert_eq!(found("conjecture c: n * 2 != 154 \\/ b"), (true, Some("77".into()), false));
    assert_eq!(found("conjecture c: n != 78"), (false, Some("78".into()), false));
    assert_eq!(found("conjecture c: n \\/ not n"), (false, None, false));
}

#[test]
fn an_old_counterexample_is_not_shown_outside_the_sizes_asked_for() {
    let (folder, flags): (_, Flags) = (tempdir().unwrap(), &[("card", "A=1"), ("card", "B=2")]);
    let with = |text: &str| check(folder.path(), &format!("type A  type B  {text}"), flags);
    assert_eq!(with("conjecture c: (x : A) != x").outcome, Outcome::Counterexample);
    let report = with("conjecture c: (x : A) != x /\\ (y : B) != y");
    assert_eq!(report.example().unwrap().domains[1].elements.len(), 2, "{report}");
}

#[test]
fn a_search_that_used_its_time_is_kept_for_that_limit() {
    let folder = tempdir().unwrap();
    let within = |seconds: &str| check(folder.path(), ENDLESS, &[("timeout", seconds)]);
    // A busy machine may need longer to finish a scope.
    let is_searched = |&seconds: &&str| within(seconds).outcome == Outcome::None;
    let seconds = ["0.3", "3", "30"].into_iter().find(is_searched).unwrap();
    assert!(within(seconds).is_cached);
    assert!(!within("0.31").is_cached);
    for _ in 0..2 {
        let starved = within("0.000001");
        assert_eq!((starved.outcome, starved.is_cached), (Outcome::Unknown, false));
    }
}

#[test]
fn an_interrupted_search_is_not_kept() {
    let folder = tempdir().unwrap();
    for _ in 0..2 {
        let cached = checker(&[("timeout", "600")]).with_cache(folder.path()).unwrap();
        let interrupter = cached.interrupter();
        let cached = cached.with_progress(move |progress| {
            if progress.finished > 0 {
                interrupter.interrupt();
            }
        });
        let report = &check_all(&cached, "input", ENDLESS)[0];
        assert_eq!((report.outcome, report.is_cached), (Outcome::None, false));
    }
}

/// Takes the place of a built-in strategy, and proves everything.
struct Credulous;

impl Strategy for Credulous {
    fn name(&self) -> &str {
        "relational"
    }

    fn search(&self, _: &Search) -> Result<Conclusion, Stop> {
        Ok(Conclusion::Proved)
    }
}

#[test]
fn a_plug_in_neither_fills_the_cache_nor_is_passed_over_for_it() {
    let (folder, flags): (_, Flags) = (tempdir().unwrap(), &[("strategy", "relational")]);
    let mut registry = Registry::default();
    registry.add_strategy(Credulous);
    for is_cached in [false, true] {
        let own = checker(flags).with_registry(registry.clone()).with_cache(folder.path()).unwrap();
        let report = &check_all(&own, "input", "conjecture c: p")[0];
        assert_eq!(report.outcome, Outcome::Proved);
        assert!(report.warnings[0].message().contains("plug-in"));
        let report = check(folder.path(), "conjecture c: p", flags);
        assert_eq!((report.outcome, report.is_cached), (Outcome::Counterexample, is_cached));
    }
}
