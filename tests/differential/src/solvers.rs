//! Two SAT solvers behind the face of one: the first answers, and the second checks it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cavil_sat::{Backend, Budget, SolveError, Solver, Stop};

/// The calls of one case that are put to the second solver, and the work that each may take.
const CHECKS: u64 = 4;
const WORK_PER_CHECK: u64 = 100_000;
/// The calls of one case to a solver that is not metered, and so starts a process for each.
const UNMETERED_CALLS: u64 = 8;

/// What the solvers of one case did.
#[derive(Default)]
pub struct Log {
    pub answers: u64,
    /// The answers that the second solver agreed with, by whether they were satisfiable.
    pub agreements: [u64; 2],
    pub fault: Option<String>,
    checks: u64,
}

#[derive(Clone)]
pub struct Pair {
    pub first: Backend,
    pub second: Backend,
    log: Arc<Mutex<Log>>,
}

struct Checked {
    pair: Pair,
    solver: Box<dyn Solver>,
    clauses: Vec<Vec<i32>>,
    /// The second solver, and how many of the clauses it has.
    checker: Option<(Box<dyn Solver>, usize)>,
}

impl Pair {
    pub fn new(first: Backend, second: Backend) -> Self {
        Self { first, second, log: Arc::default() }
    }

    pub fn backend(&self) -> Backend {
        let pair = self.clone();
        Backend::new(self.first.name(), self.first.capabilities(), move || Checked {
            pair: pair.clone(),
            solver: pair.first.create(),
            clauses: Vec::new(),
            checker: None,
        })
    }

    pub fn log(&self) -> MutexGuard<'_, Log> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Checked {
    fn is_model(&mut self, assumptions: &[i32]) -> bool {
        let mut clauses = self.clauses.iter().map(Vec::as_slice).chain(assumptions.chunks(1));
        clauses.all(|clause| clause.iter().any(|&it| self.solver.value(it.abs()) == (it > 0)))
    }

    /// The second solver's answer, if it is this call's turn and it gives one.
    fn second_opinion(&mut self, assumptions: &[i32]) -> Option<Result<bool, String>> {
        let most = if self.pair.second.capabilities().metered { CHECKS } else { CHECKS / 2 };
        let mut log = self.pair.log();
        // Every other call, so as not to spend all the checks on the smallest scope.
        if log.checks == most || (log.answers + self.clauses.len() as u64).is_multiple_of(2) {
            return None;
        }
        log.checks += 1;
        let (checker, loaded) = self.checker.get_or_insert_with(|| (self.pair.second.create(), 0));
        self.clauses[*loaded..].iter().for_each(|clause| checker.add_clause(clause));
        *loaded = self.clauses.len();
        match checker.solve(assumptions, &Budget::unlimited().with_work_limit(WORK_PER_CHECK)) {
            Err(SolveError::Stopped(_)) => None,
            answer => Some(answer.map_err(|error| error.to_string())),
        }
    }
}

impl Solver for Checked {
    fn add_clause(&mut self, clause: &[i32]) {
        self.solver.add_clause(clause);
        self.clauses.push(clause.to_vec());
    }

    fn solve(&mut self, assumptions: &[i32], budget: &Budget) -> Result<bool, SolveError> {
        if !self.pair.first.capabilities().metered && self.pair.log().answers >= UNMETERED_CALLS {
            budget.cancel();
            return Err(Stop::Cancelled.into());
        }
        let answer = self.solver.solve(assumptions, budget)?;
        // A refutation is checked under the assumptions that it claims to need.
        let needed = assumptions.iter().copied().filter(|&it| answer || self.solver.failed(it));
        let needed: Vec<i32> = needed.collect();
        let is_wrong_model = answer && !self.is_model(assumptions);
        let opinion = self.second_opinion(&needed);
        let (first, second, mut log) =
            (self.pair.first.name(), self.pair.second.name(), self.pair.log());
        log.answers += 1;
        match opinion {
            _ if is_wrong_model => {
                log.fault = Some(format!("the model of {first} breaks a clause"))
            }
            Some(Ok(theirs)) if theirs == answer => log.agreements[usize::from(answer)] += 1,
            Some(Ok(_)) => {
                log.fault = Some(format!("{first} says {answer}, and {second} the opposite"))
            }
            Some(Err(error)) => log.fault = Some(format!("{second}: {error}")),
            None => {}
        }
        Ok(answer)
    }

    fn value(&mut self, variable: i32) -> bool {
        self.solver.value(variable)
    }

    fn failed(&mut self, assumption: i32) -> bool {
        self.solver.failed(assumption)
    }
}
