//! The fast path for first-order problems, after Paradox (Claessen and Sörensson, 2003).
//!
//! The problem becomes flat [`clauses`], which are [grounded](ground) over growing domains. Where
//! a size proves hard, [`scouts`] look beyond it.

mod clauses;
mod cores;
mod ground;
mod ladder;
mod scouts;
#[cfg(test)]
mod tests;

use cavil_logic::{Conclusion, Reason, ReasonKind, Search};
use cavil_sat::{SolveError, Stop};

use crate::plan::sizes_asked_for;
use clauses::Clauses;
pub use cores::{Cores, Selection};
use ladder::Ladder;

type Step<T> = Result<T, Halt>;

#[derive(Debug)]
enum Halt {
    Stopped(Stop),
    /// The problem is not first-order, or too large for this method.
    Unsuitable,
    Failed(String),
}

/// Searches, if the problem is first-order. `None` leaves it, or its rest, to the general method.
pub(crate) fn run(search: &Search) -> Result<Option<Conclusion>, Stop> {
    match climb(search) {
        Ok(conclusion) => Ok(Some(conclusion)),
        Err(Halt::Stopped(stop)) => Err(stop),
        Err(Halt::Unsuitable) => Ok(None),
        Err(Halt::Failed(why)) => {
            Ok(Some(Conclusion::Unsupported(Reason::new(ReasonKind::Internal, why))))
        }
    }
}

fn climb(search: &Search) -> Step<Conclusion> {
    let (problem, settings, budget) = (search.problem(), search.settings(), search.budget());
    if !settings.monotonic.is_empty() {
        return Err(Halt::Unsuitable);
    }
    let mut clauses = Clauses::new(problem, 0..0, budget)?;
    let sizes = |ty| sizes_asked_for(settings, settings.sizes.own_for_type(&problem.theory, ty));
    let ranges: Vec<_> = clauses.types.iter().map(sizes).collect();
    clauses.name_distinct_constants(|ty| *ranges[ty].end())?;
    clauses.split(budget)?;
    Ladder::new(search, &clauses, &ranges).climb()
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

impl From<SolveError> for Halt {
    fn from(error: SolveError) -> Self {
        match error {
            SolveError::Stopped(stop) => Self::Stopped(stop),
            error => Self::Failed(error.to_string()),
        }
    }
}
