//! Cavil, the subject of the test: its strategies one by one, and now and then all of it together.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use cavil::{Checker, Conjecture, Options, Registry, Source, Theory, internal};
use cavil_hol::Relational;
use cavil_logic::{
    Conclusion, Findings, Model, Outcome, Problem, Reason, ReasonKind, Scope, Search, Strategy,
};
use cavil_sat::{Backend, Budget, Stop};
use cavil_symbolic::{Random, Symbolic};

use crate::print;
use crate::solvers::Pair;
use crate::syntax::{Case, Dialect};

/// The work that a strategy gets for a case.
const WORK: u64 = 50_000;
/// One case in this many gets that many times the work, to reach the larger scopes.
const THOROUGH_SHARE: u64 = 11;
/// One case in this many also goes through the portfolio, which splits, shrinks and explains. Of
/// the others, one does so after `cavil convert`, and two are converted for the peers.
const PORTFOLIO_SHARE: u64 = 5;
/// Only against a search that never ends. A case that meets it is counted, and is no disagreement.
const PATIENCE: Duration = Duration::from_secs(600);
/// One case in this many has a solver that is not metered, as that starts a process for each call.
const UNMETERED_SHARE: u64 = 6;
/// The name of each dialect's format.
const FORMATS: [&str; 2] = ["cav", "smtlib"];

/// What is tested. The default is Cavil as it comes.
pub struct Subject {
    /// The formats.
    pub registry: Registry,
    /// The strategies.
    pub strategies: Vec<Arc<dyn Strategy>>,
    /// The SAT solvers, of which at least two must be metered.
    pub solvers: Vec<Backend>,
}

/// What one strategy, or the portfolio, made of a case.
pub(crate) struct Run {
    pub name: String,
    pub outcome: Outcome,
    /// The counterexamples.
    pub models: Vec<Model>,
    /// The scopes that it says have no counterexample, if it is a strategy that covers the sizes.
    pub scopes: Vec<Scope>,
    /// Whether it says so of all the sizes asked for.
    pub is_exhaustive: bool,
    /// An internal error or a panic.
    pub fault: Option<String>,
    pub is_late: bool,
}

/// All that Cavil made of a case.
pub(crate) struct Runs {
    pub problem: Problem,
    pub runs: Vec<Run>,
    pub solvers: Pair,
    /// Its own translation of a higher-order case, for the peers.
    pub script: Option<String>,
}

/// A strategy with a limit on its work.
struct Limited(Arc<dyn Strategy>);

fn read(checker: &Checker, dialect: Dialect, text: String) -> Result<Theory, String> {
    let name = if dialect == Dialect::Cav { "case.cav" } else { "case.smt2" };
    checker.read(&Source::new(name, text)).map_err(|error| error.message().to_owned())
}

fn work(seed: u64) -> u64 {
    WORK * if seed.is_multiple_of(THOROUGH_SHARE) { THOROUGH_SHARE } else { 1 }
}

impl Default for Subject {
    fn default() -> Self {
        let strategies: Vec<Arc<dyn Strategy>> =
            vec![Arc::new(Random), Arc::new(Symbolic), Arc::new(Relational)];
        Self { registry: Registry::default(), strategies, solvers: Backend::built_in() }
    }
}

impl Subject {
    /// The error says why the text was not read.
    pub(crate) fn run(&self, case: &Case) -> Result<Runs, String> {
        let checker = self.checker(case);
        let theory = read(&checker, case.dialect, print::text(case, case.dialect))?;
        let conjecture = theory.conjectures()[0].clone();
        let problem = internal::problem(&conjecture).map_err(Reason::to_string)?.clone();
        let (mut settings, _) =
            internal::search(&checker, &conjecture).map_err(|it| it.to_string())?;
        let solvers = self.pair(case.seed);
        settings.solver = solvers.backend();
        let trust = problem.trust(&settings, &Budget::unlimited()).map_err(|it| it.to_string())?;
        let wanted = case.option("counterexamples").and_then(|it| it.parse().ok()).unwrap_or(1);
        let run = |strategy: &Arc<dyn Strategy>| {
            let findings = Findings::new(wanted, trust.clone());
            let budget =
                Budget::unlimited().with_timeout(PATIENCE).with_work_limit(work(case.seed));
            let search = || Search::run(&**strategy, &problem, &settings, &findings, &budget);
            Run::of_strategy(&**strategy, catch_unwind(AssertUnwindSafe(search)).ok(), &findings)
        };
        let mut runs: Vec<Run> = self.strategies.iter().map(run).collect();
        let converted = |dialect: Dialect| {
            let conversion = checker.convert(&theory, FORMATS[dialect as usize]).ok();
            conversion.filter(|it| it.warnings.is_empty() && !case.may_diverge).map(|it| it.text)
        };
        let (mut script, turn) = (None, case.seed / PORTFOLIO_SHARE);
        match case.seed % PORTFOLIO_SHARE {
            0 => runs.push(Run::of_portfolio(&checker, &conjecture)?),
            1 => {
                let is_cav = case.dialect == Dialect::Smtlib || turn.is_multiple_of(2);
                let dialect = if is_cav { Dialect::Cav } else { Dialect::Smtlib };
                if let Some(text) = converted(dialect) {
                    let theory =
                        read(&checker, dialect, text).map_err(|it| it + ", once converted")?;
                    let run = Run::of_portfolio(&checker, &theory.conjectures()[0])?;
                    runs.push(Run {
                        name: "portfolio after conversion".into(),
                        models: Vec::new(),
                        ..run
                    });
                }
            }
            2 | 3 if !case.suits_peers => script = converted(Dialect::Smtlib),
            _ => {}
        }
        Ok(Runs { problem, runs, solvers, script })
    }

    fn checker(&self, case: &Case) -> Checker {
        let mut registry = self.registry.clone();
        self.strategies.iter().for_each(|it| registry.add_strategy(Limited(it.clone())));
        let names: Vec<&str> = self.strategies.iter().map(|it| it.name()).collect();
        let fixed = [
            ("strategy", names.join(",")),
            ("seed", case.seed.to_string()),
            ("timeout", PATIENCE.as_secs().to_string()),
            ("jobs", "1".to_owned()),
            ("memory", "4G".to_owned()),
        ];
        let set = |options: Options, (name, value): &(&str, String)| options.with(name, value);
        let options = fixed.iter().chain(&case.options).try_fold(Options::default(), set);
        Checker::new(options.expect("the generator's options are valid")).with_registry(registry)
    }

    /// Two solvers, so that over the seeds each is checked by each other.
    fn pair(&self, seed: u64) -> Pair {
        let (metered, unmetered): (Vec<_>, Vec<_>) =
            self.solvers.iter().cloned().partition(|it| it.capabilities().metered);
        let (turn, count) = ((seed / UNMETERED_SHARE) as usize, metered.len());
        let offset = 1 + turn / count % (count - 1);
        let mut pair = [turn, turn + offset].map(|at| metered[at % count].clone());
        if let Some(solver) = unmetered.first().filter(|_| seed.is_multiple_of(UNMETERED_SHARE)) {
            pair[usize::from(!turn.is_multiple_of(3))] = solver.clone();
        }
        let [first, second] = pair;
        Pair::new(first, second)
    }
}

impl Run {
    /// There is no `ending` if it panicked.
    fn of_strategy(
        strategy: &dyn Strategy,
        ending: Option<Result<Conclusion, Stop>>,
        findings: &Findings,
    ) -> Self {
        let record = findings.record();
        let outcome = match ending {
            _ if !record.counterexamples.is_empty() => Outcome::Counterexample,
            Some(Ok(Conclusion::Proved)) => Outcome::Proved,
            _ if record.potential.is_some() => Outcome::Potential,
            _ if !record.finished.is_empty() => Outcome::None,
            _ => Outcome::Unknown,
        };
        let fault = match &ending {
            None => Some("it panicked".to_owned()),
            Some(Ok(Conclusion::Unsupported(why))) if why.kind == ReasonKind::Internal => {
                Some(why.to_string())
            }
            _ => record.fault.as_ref().map(Reason::to_string),
        };
        // A scope is finished "but for the models offered", and under what the options force.
        let is_plain = record.potential.is_none()
            && record.assumes.is_empty()
            && (record.counterexamples.is_empty()
                || record.enough && record.counterexamples.len() == 1)
            && strategy.covers_the_sizes();
        Self {
            name: strategy.name().to_owned(),
            outcome,
            models: record.counterexamples.iter().map(|it| it.model.clone()).collect(),
            scopes: record.finished.iter().filter(|_| is_plain).map(|it| it.1.clone()).collect(),
            is_exhaustive: outcome == Outcome::None && ending == Some(Ok(Conclusion::Exhausted)),
            fault,
            is_late: ending == Some(Err(Stop::Timeout)),
        }
    }

    fn of_portfolio(checker: &Checker, conjecture: &Conjecture) -> Result<Self, String> {
        let report = checker.check(conjecture).map_err(|error| error.to_string())?;
        let examples = report.examples.iter().filter(|_| report.outcome == Outcome::Counterexample);
        let reason = |kind| report.reason.as_ref().filter(|it| it.kind == kind);
        Ok(Self {
            name: "portfolio".to_owned(),
            outcome: report.outcome,
            models: examples.map(|it| internal::found(it).1.clone()).collect(),
            scopes: Vec::new(),
            is_exhaustive: false,
            fault: reason(ReasonKind::Internal).map(Reason::to_string),
            is_late: reason(ReasonKind::Timeout).is_some(),
        })
    }
}

impl Strategy for Limited {
    fn name(&self) -> &str {
        self.0.name()
    }

    fn covers_the_sizes(&self) -> bool {
        self.0.covers_the_sizes()
    }

    fn search(&self, search: &Search) -> Result<Conclusion, Stop> {
        self.0.search(
            &search.with_budget(search.budget().with_work_limit(work(search.settings().seed))),
        )
    }
}
