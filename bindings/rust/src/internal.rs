//! What Cavil's own bindings need beyond the public interface. It may change in any release.

pub mod status;

/// The forms of options' values.
pub mod parse {
    pub use crate::options::parse::{seconds, size};
}
/// The client of `cavil serve`.
pub mod remote {
    pub use crate::remote::{Client, Ending, Job, Update, import_of, is_about_the_server};
}
pub use cavil_actors::hosting;

use std::path::Path;
use std::time::Duration;

use cavil_formats::Goal;
use cavil_logic::{Model, Problem, Reason, Settings, Type, Value};

pub use crate::checker::Fetched;
pub use crate::draft::Draft;
pub use crate::drawing::{
    Relation, composition_html, instance_html, model_html, report_html, stored_result_html,
    trace_html, value_html,
};
use crate::explain::evaluate_expression;
pub use crate::report::data::model as model_data;
pub use crate::report::steps::steps as value_steps;
pub use crate::threads::start;
use crate::witness::{stored_model, whole_model};
use crate::{Checker, Conjecture, Diagnostic, Example, Options, Source, Theory};

/// The same options with at most this much memory, and at most the machine's cores.
pub fn capped(options: Options, memory: u64) -> Options {
    let jobs = options.jobs.map(|jobs| jobs.min(Options::default().jobs()));
    Options { memory: Some(options.memory().min(memory)), jobs, ..options }
}

/// The text of a file, or for `-` of standard input, unless one of the checker's limits comes first.
pub fn fetch(checker: &Checker, path: &Path) -> Result<Fetched, Diagnostic> {
    if path == "-" {
        checker.fetch_stream("<stdin>", std::io::stdin())
    } else {
        checker.fetch_file(path)
    }
}

/// Whether a file of this name is read together with the others of its kind.
pub fn is_part_of_a_model(checker: &Checker, path: &Path) -> bool {
    checker.is_part_of_a_model(&path.to_string_lossy())
}

/// An automaton as the JSON that results have, and back.
pub fn automaton_to_json(automaton: &crate::lts::Automaton) -> String {
    serde_json::to_string(&crate::lts::Stored::shown(&automaton.0, "")).unwrap_or_default()
}

/// See [`automaton_to_json`].
pub fn automaton_from_json(text: &str) -> Option<crate::lts::Automaton> {
    serde_json::from_str::<crate::lts::Stored>(text)
        .ok()?
        .restored()
        .ok()
        .map(crate::lts::Automaton)
}

/// The theory in what [`fetch`] gave. If a limit came first, its one conjecture says so.
pub fn read_fetched(
    checker: &Checker,
    name: &str,
    fetched: Result<Fetched, Diagnostic>,
) -> Result<Theory, Diagnostic> {
    checker.read_fetched(name, fetched)
}

/// The same theory, with this much more time counted against the limit of its first conjecture.
pub fn delayed(theory: Theory, wait: Duration) -> Theory {
    theory.delayed(wait)
}

/// Frees a value on another thread, since freeing a large one takes time that no limit allows for.
pub fn discard(value: impl Send + 'static) {
    let _ = start(move || drop(value));
}

/// What a client rebuilds a report from.
pub fn record(report: &crate::Report) -> serde_json::Value {
    serde_json::to_value(crate::report::Record::of(report)).unwrap_or_default()
}

/// Refuses a theory that has nothing to check.
pub fn require_conjecture(theory: &Theory) -> Result<(), Diagnostic> {
    if !theory.conjectures().is_empty() {
        return Ok(());
    }
    let source = theory.source();
    let fault = if source.text().trim().is_empty() { "is empty" } else { "has no conjecture" };
    Err(Diagnostic::error(format!("`{}` {fault}", source.name()))
        .with_help("state something to check, as in `conjecture name: rev xs = xs`"))
}

/// The problem that a conjecture poses, unless it is not supported.
pub fn problem(conjecture: &Conjecture) -> Result<&Problem, &Reason> {
    conjecture.goal.problem.as_ref()
}

/// The same checker, stopping when `budget` does.
pub fn within(checker: Checker, budget: &cavil_sat::Budget) -> Checker {
    checker.within(budget)
}

/// The model behind an example, and its problem.
pub fn found(example: &Example) -> (&Problem, &Model) {
    (&example.found.0, &example.found.1)
}

/// The settings of a search, and a budget with the checker's limits but that on time.
pub fn search(
    checker: &Checker,
    conjecture: &Conjecture,
) -> Result<(Settings, cavil_sat::Budget), Diagnostic> {
    let (options, _) = checker.prepare(&conjecture.goal, &conjecture.origin)?;
    Ok((options.settings, checker.context(Duration::MAX).budget))
}

/// A term's value in a model of `problem`, which is that of the conjecture or of its negation.
/// It comes with its type, and a problem that declares that.
pub fn evaluate(
    checker: &Checker,
    conjecture: &Conjecture,
    (problem, model): (&Problem, &Model),
    term: &Source,
) -> Result<Result<(Problem, Type, Value), Reason>, Diagnostic> {
    let context = checker.context(checker.options().timeout());
    let posed = |it: Problem| Problem { conjecture: problem.conjecture.clone(), ..it };
    let goal = conjecture.goal.clone();
    let goal = Goal { problem: goal.problem.map(posed), ..goal };
    let (problem, expressions) = goal.expressions(&[term.whole()], &context)?;
    let value = evaluate_expression(&problem, model, &expressions[0], &context.budget);
    Ok(value.map(|value| (problem, expressions[0].term.ty().clone(), value)))
}

/// A model as JSON, in the form that it has in a witness.
pub fn store(problem: &Problem, model: &Model) -> String {
    serde_json::to_string(&stored_model(problem, model)).unwrap_or_default()
}

/// The model that [`store`] wrote. Nothing is confirmed of it.
pub fn restore(checker: &Checker, problem: &Problem, text: &Source) -> Result<Model, Diagnostic> {
    whole_model(problem, text, &checker.context(checker.options().timeout()))
}

/// The warnings about options that are given for something that the problem does not have.
pub fn idle_options(checker: &Checker, problem: &Problem) -> Vec<Diagnostic> {
    let (options, budget) = (checker.options(), checker.context(Duration::MAX).budget);
    options.subjects.iter().filter_map(|it| it.warning(&[problem], &budget)).collect()
}

/// The checker's SAT solver, and a budget with its limits, on time only if one was set.
pub fn limits(checker: &Checker) -> Result<(cavil_sat::Backend, cavil_sat::Budget), Diagnostic> {
    let options = checker.options();
    let solver = crate::Registry::default().solver(&options.solver)?;
    Ok((solver, checker.context(options.timeout.unwrap_or(Duration::MAX)).budget))
}

/// Whether the options and the conjecture's attributes ask for just one counterexample.
pub fn wants_one(checker: &Checker, conjecture: &Conjecture) -> Result<bool, Diagnostic> {
    let (options, _) = checker.prepare(&conjecture.goal, &conjecture.origin)?;
    Ok(options.counterexamples == 1 && !options.satisfy)
}
