//! The search over scopes, on one thread or several.

mod combinations;
mod schedule;
mod scope;

use std::sync::{Mutex, MutexGuard, PoisonError};

use cavil_logic::{Conclusion, Reason, ReasonKind, Search};
use cavil_relational::Error;
use cavil_sat::Stop;

use crate::plan::Plan;
pub use combinations::combinations;
use schedule::{Job, Schedule};
use scope::{Ending, ScopeSearch};

/// The work done before more threads join, so that a small counterexample is found before a large one.
const WORK_ALONE: u64 = 2_000_000;

struct Team<'p> {
    search: Search,
    plan: &'p Plan<'p>,
    schedule: Mutex<Schedule<'p>>,
    /// What ends the whole search.
    conclusion: Mutex<Option<Conclusion>>,
    /// Why some scopes were left out.
    obstacle: Mutex<Option<Reason>>,
}

pub(crate) fn run(search: &Search) -> Result<Conclusion, Stop> {
    let plan = Plan::new(search.problem(), search.settings(), search.budget())?;
    plan.forced.iter().for_each(|reason| search.assuming(reason.clone()));
    let team = Team {
        search: search.with_budget(search.budget().child()),
        plan: &plan,
        schedule: Mutex::new(Schedule::new(&plan)),
        conclusion: Mutex::default(),
        obstacle: Mutex::default(),
    };
    let ended = team.work(WORK_ALONE).and_then(|()| {
        std::thread::scope(|threads| {
            let others: Vec<_> = (1..search.settings().jobs)
                .map(|_| threads.spawn(|| team.work(u64::MAX)))
                .collect();
            let own = team.work(u64::MAX);
            let others = others
                .into_iter()
                .map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            others.fold(own, Result::and)
        })
    });
    let otherwise =
        lock(&team.obstacle).take().map_or(Conclusion::Exhausted, Conclusion::Unsupported);
    lock(&team.conclusion).take().map_or(ended.map(|()| otherwise), Ok)
}

impl Team<'_> {
    /// Searches scopes until none is left, or the team has done this much work.
    fn work(&self, until: u64) -> Result<(), Stop> {
        let budget = self.search.budget();
        while budget.work() < until {
            budget.check()?;
            let Some(job) = lock(&self.schedule).next(budget)? else { break };
            self.search_scope(job)?;
        }
        Ok(())
    }

    fn search_scope(&self, job: Job) -> Result<(), Stop> {
        let search = self.search.with_budget(self.search.budget().with_work_limit(job.allowance));
        let ending = ScopeSearch::new(&search, self.plan, &job.sizes).and_then(ScopeSearch::run);
        let mut schedule = lock(&self.schedule);
        schedule.charge(&job, search.budget().work());
        match ending {
            Ok(Ending::Enough) => self.conclude(Conclusion::Done),
            Ok(Ending::Proved) => self.conclude(Conclusion::Proved),
            Ok(Ending::Refuted(reliance)) => schedule.refuted(job.sizes, reliance),
            Ok(Ending::Unfinished) => {}
            Err(Error::Stopped(Stop::Work)) if self.search.budget().check().is_ok() => {
                schedule.put_off(job)
            }
            Err(Error::Stopped(stop)) => return Err(stop),
            Err(Error::TooLarge(why)) => {
                schedule.abandon(&job);
                *lock(&self.obstacle) = Some(Reason::new(ReasonKind::Limit, why));
            }
            Err(fault) => self.conclude(Conclusion::Unsupported(Reason::new(
                ReasonKind::Internal,
                fault.to_string(),
            ))),
        }
        Ok(())
    }

    fn conclude(&self, conclusion: Conclusion) {
        lock(&self.conclusion).get_or_insert(conclusion);
        self.search.budget().cancel();
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
