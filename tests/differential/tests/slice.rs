//! A slice of the seeds, and faulty plug-ins that the tester must catch.

use std::ops::Range;
use std::sync::Arc;

use cavil::plugin::{
    Backend, Budget, Conclusion, Context, Document, Format, Search, SolveError, Solver, Stop,
    Strategy,
};
use cavil::{Diagnostic, Source};
use cavil_differential::{Failure, Subject, Tally, Tester};
use cavil_formats::cav::Cav;
use cavil_hol::Relational;

const SLICE: Range<u64> = 0..1500;

#[test]
fn everything_agrees_on_a_slice_of_the_seeds() {
    let (mut tester, mut tally) = (Tester::new(Subject::default()).unwrap(), Tally::default());
    if let Some(failure) = SLICE.into_iter().find_map(|seed| tester.test(seed, &mut tally)) {
        panic!("{}", tester.shrink(failure));
    }
    // Those that gave no answers would agree too.
    let mut floors = vec![
        ("oracle on counterexamples: confirmed".to_owned(), 25),
        ("oracle on proofs: exhaustive".to_owned(), 15),
        ("oracle on empty scopes: confirmed".to_owned(), 10),
    ];
    for strategy in ["random", "symbolic", "relational"] {
        floors.push((format!("strategy {strategy}: counterexample"), 20));
        floors.push((format!("strategy {strategy}: proved"), 5));
    }
    for solver in ["cadical", "batsat", "varisat", "splr"] {
        floors.push((format!("solver {solver}: cases served"), 2));
        floors.push((format!("solver {solver}: refutations checked"), 2));
    }
    floors.extend(["z3", "cvc5"].map(|peer| (format!("peer {peer}: agrees"), 15)));
    for (name, percent) in floors {
        assert!(100 * tally.total(&name, "") >= percent * SLICE.end, "{name}\n{tally}");
    }
}

/// The first failure whose kind has these words.
fn caught(subject: Subject, words: &str) -> (Tester, Failure) {
    let (mut tester, mut tally) = (Tester::new(subject).unwrap(), Tally::default());
    let mut failures = SLICE.filter_map(|seed| tester.test(seed, &mut tally));
    let failure = failures.find(|it| it.disagreement.kind.contains(words));
    (tester, failure.unwrap_or_else(|| panic!("nothing failed with `{words}`")))
}

/// A strategy that says this without looking.
struct Careless(Conclusion);

impl Strategy for Careless {
    fn name(&self) -> &str {
        "careless"
    }

    fn covers_the_sizes(&self) -> bool {
        true
    }

    fn search(&self, search: &Search) -> Result<Conclusion, Stop> {
        search.finished(cavil::Scope::default());
        Ok(self.0.clone())
    }
}

/// Passes off the end of its scopes as a proof.
struct Hasty;

impl Strategy for Hasty {
    fn name(&self) -> &str {
        "hasty"
    }

    fn search(&self, search: &Search) -> Result<Conclusion, Stop> {
        let conclusion = Relational.search(search)?;
        Ok(if conclusion == Conclusion::Exhausted { Conclusion::Proved } else { conclusion })
    }
}

fn only(strategy: impl Strategy + 'static) -> Subject {
    Subject { strategies: vec![Arc::new(strategy)], ..Subject::default() }
}

#[test]
fn a_bound_passed_off_as_a_proof_is_caught_and_shrunk() {
    let (mut tester, failure) = caught(only(Hasty), "hasty proves what the oracle refutes");
    let before = failure.to_string();
    let after = tester.shrink(failure).to_string();
    assert!(after.len() < before.len() && after.contains("hasty proves"), "{before}{after}");
}

#[test]
fn a_wrong_proof_is_caught_by_the_other_strategies_and_by_the_peers() {
    let mut subject = Subject::default();
    subject.strategies.push(Arc::new(Hasty));
    caught(subject, "hasty proves what a strategy refutes");
    caught(only(Careless(Conclusion::Proved)), "a peer answers sat");
}

#[test]
fn a_scope_that_was_not_searched_is_caught() {
    caught(only(Careless(Conclusion::Exhausted)), "overlooks a counterexample");
}

/// Takes `<=` for `<`. The evaluator sees only what was read, and so cannot tell.
struct Misreading;

impl Format for Misreading {
    fn name(&self) -> &'static str {
        Cav.name()
    }

    fn extensions(&self) -> &'static [&'static str] {
        Cav.extensions()
    }

    fn recognises(&self, text: &str) -> bool {
        Cav.recognises(text)
    }

    fn read(&self, source: &Source, context: &Context) -> Result<Document, Diagnostic> {
        Cav.read(&Source::new(source.name(), source.text().replace(" <= ", " < ")), context)
    }
}

#[test]
fn a_wrong_reader_is_caught() {
    let mut subject = Subject::default();
    subject.registry.add_format(Misreading);
    caught(subject, "the oracle refutes a counterexample");
}

/// Blames none of the assumptions for a refutation.
struct Blameless(Box<dyn Solver>);

impl Solver for Blameless {
    fn add_clause(&mut self, clause: &[i32]) {
        self.0.add_clause(clause);
    }

    fn solve(&mut self, assumptions: &[i32], budget: &Budget) -> Result<bool, SolveError> {
        self.0.solve(assumptions, budget)
    }

    fn value(&mut self, variable: i32) -> bool {
        self.0.value(variable)
    }

    fn failed(&mut self, _: i32) -> bool {
        false
    }
}

#[test]
fn a_wrong_solver_is_caught() {
    let (sound, create) = (Backend::default(), || Blameless(Backend::default().create()));
    let solvers = vec![Backend::new("blameless", sound.capabilities(), create), sound];
    caught(Subject { solvers, ..Subject::default() }, "a SAT solver is wrong");
}
