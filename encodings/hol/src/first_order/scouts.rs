//! Searches beyond a size that is hard to refute. A model is often easy to find where there is one,
//! and easier still if it has an automorphism. Scouts prove nothing: they only find models.

use cavil_sat::{Backend, Budget, SolveError, Stop};

use super::clauses::Clauses;
use super::ground::{Answer, Cycles, Grounding, Request};
use super::{Halt, Step};

const SHORTEST_TURN: u64 = 100_000;
/// The most elements that an automorphism keeps.
const MOST_FIXED: usize = 3;
/// Each atom is entered for its whole orbit, which is quadratic in a huge domain.
const LARGEST_SYMMETRIC: usize = 1_000;
/// The loading work of all the scouts' solvers together, which bounds their memory.
const MOST_LOADED: u64 = 60_000_000;

pub(super) struct Scouts<'a> {
    clauses: &'a Clauses,
    request: Request,
    most: Vec<usize>,
    backend: &'a Backend,
    scouts: Vec<Scout<'a>>,
    /// The bounds of the furthest scout so far.
    furthest: Vec<usize>,
}

struct Scout<'a> {
    bounds: Vec<usize>,
    request: Request,
    /// The work of loading its solver, and all its work so far with that counted from the start.
    cost: u64,
    spent: u64,
    grounding: Option<Grounding<'a>>,
}

impl<'a> Scouts<'a> {
    pub fn new(
        clauses: &'a Clauses,
        request: Request,
        most: Vec<usize>,
        backend: &'a Backend,
    ) -> Self {
        Self { clauses, request, most, backend, scouts: Vec::new(), furthest: Vec::new() }
    }

    /// Hands over the solver of a scout that has begun on these bounds, once all below are refuted.
    pub fn take(&mut self, bounds: &[usize]) -> Option<Grounding<'a>> {
        self.scouts.retain(|scout| !is_behind(&scout.bounds, bounds));
        let at =
            self.scouts.iter().position(|it| it.bounds == bounds && it.request.cycles.is_none())?;
        self.scouts.swap_remove(at).grounding
    }

    /// Does about this much work beyond `bounds`, and gives the solver that has a model if one does.
    pub fn search(
        &mut self,
        bounds: &[usize],
        work: u64,
        budget: &Budget,
    ) -> Step<Option<Grounding<'a>>> {
        if is_behind(&self.furthest, bounds) {
            self.furthest = bounds.to_vec();
            self.enlist_symmetric();
        }
        let budget = budget.child();
        while budget.work() < work {
            if self.scouts.iter().all(|it| it.bounds != self.furthest || it.grounding.is_some())
                || self.furthest == bounds
            {
                self.advance();
            }
            let loaded: u64 =
                self.scouts.iter().filter(|it| it.grounding.is_some()).map(|it| it.cost).sum();
            let fitting = self
                .scouts
                .iter()
                .enumerate()
                .filter(|(_, it)| it.grounding.is_some() || loaded + it.cost <= MOST_LOADED);
            let Some((at, _)) =
                fitting.min_by_key(|(_, it)| it.spent.saturating_mul(it.price(bounds)))
            else {
                break;
            };
            // A large solver waits until the search as a whole has cost as much.
            if self.scouts[at].grounding.is_none() && self.scouts[at].cost > 2 * work {
                break;
            }
            let scout = &mut self.scouts[at];
            match scout.take_turn(self.clauses, self.backend, &budget)? {
                Some(Answer::Model) => return Ok(self.scouts.swap_remove(at).grounding),
                Some(Answer::Outgrown(_)) => {
                    let refuted = self.scouts.swap_remove(at);
                    if refuted.bounds == self.furthest {
                        self.advance();
                    }
                }
                None => {}
            }
        }
        Ok(None)
    }

    /// Enlists the scouts of the next larger bounds.
    fn advance(&mut self) {
        let raise = |(&bound, &most): (&usize, &usize)| most.min(bound + 1 + bound / 12);
        let next: Vec<usize> = std::iter::zip(&self.furthest, &self.most).map(raise).collect();
        if next == self.furthest {
            return;
        }
        self.furthest = next;
        let mut request = self.request.clone();
        if let [only] = &self.clauses.extents[..]
            && !only.is_monotonic
        {
            request.least = self.furthest.clone();
        }
        self.enlist(request);
        self.enlist_symmetric();
    }

    fn enlist_symmetric(&mut self) {
        let ([sort], &[size @ ..=LARGEST_SYMMETRIC]) =
            (&self.clauses.sorts[..], &self.furthest[..])
        else {
            return;
        };
        for fixed in sort.named..=MOST_FIXED.max(sort.named).min(size) {
            let moved = size - fixed;
            for length in (2..=moved).filter(|length| moved % length == 0) {
                let cycles = Some(Cycles { fixed, length });
                self.enlist(Request { least: vec![size], cycles, ..Request::default() });
            }
        }
    }

    fn enlist(&mut self, request: Request) {
        let (bounds, cost) = (self.furthest.clone(), request.cost(self.clauses, &self.furthest));
        self.scouts.push(Scout { bounds, request, cost, spent: cost, grounding: None });
    }
}

impl<'a> Scout<'a> {
    /// What a unit of its work counts for, when the next turn goes to the least spent.
    fn price(&self, ladder: &[usize]) -> u64 {
        let lead = std::iter::zip(&self.bounds, ladder).map(|(own, it)| own.saturating_sub(*it));
        let lead = lead.max().unwrap_or(0) as u64;
        match self.request.cycles {
            Some(cycles) => (1 + lead) * (self.bounds[0] / cycles.length) as u64 * 3,
            None => lead * lead,
        }
    }

    fn take_turn(
        &mut self,
        clauses: &'a Clauses,
        backend: &Backend,
        budget: &Budget,
    ) -> Step<Option<Answer>> {
        let grounding = match &mut self.grounding {
            Some(grounding) => grounding,
            None => {
                let mut grounding = Grounding::new(clauses, self.request.clone(), backend);
                grounding.grow(self.bounds.clone(), budget)?;
                self.grounding.insert(grounding)
            }
        };
        let turn = SHORTEST_TURN.max(self.spent / 3);
        self.spent += turn;
        match grounding.solve(&budget.with_work_limit(turn)) {
            Err(SolveError::Stopped(Stop::Work)) => Ok(budget.check().map(|()| None)?),
            answer => answer.map(Some).map_err(Halt::from),
        }
    }
}

fn is_behind(bounds: &[usize], others: &[usize]) -> bool {
    bounds.len() < others.len() || std::iter::zip(bounds, others).any(|(own, other)| own < other)
}
