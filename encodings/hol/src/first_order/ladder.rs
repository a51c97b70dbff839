//! The complete search: domains grow from the smallest, as the refutations demand.

use std::ops::RangeInclusive;

use cavil_logic::{Claim, Conclusion, Reply, Scope, Search};
use cavil_sat::{SolveError, Stop};

use super::clauses::Clauses;
use super::ground::{Answer, Grounding, Request};
use super::scouts::Scouts;
use super::{Halt, Step};

/// The work, about 10 ms, after which a size counts as hard.
const FIRST_TURN: u64 = 500_000;
/// How many times as much work the scouts then get.
const SCOUTING_SHARE: u64 = 2;

pub(super) struct Ladder<'a> {
    search: &'a Search,
    clauses: &'a Clauses,
    /// The sizes to try for each type.
    ranges: &'a [RangeInclusive<usize>],
    request: Request,
}

impl<'a> Ladder<'a> {
    pub fn new(
        search: &'a Search,
        clauses: &'a Clauses,
        ranges: &'a [RangeInclusive<usize>],
    ) -> Self {
        let least = clauses.extents.iter().map(|it| *ranges[it.ty].start()).collect();
        let is_generated = ranges.iter().all(|range| *range.start() == 1);
        Self {
            search,
            clauses,
            ranges,
            request: Request { least, is_generated, ..Request::default() },
        }
    }

    pub fn climb(&self) -> Step<Conclusion> {
        let (search, budget) = (self.search, self.search.budget());
        let backend = &search.settings().solver;
        let mut grounding = Grounding::new(self.clauses, self.request.clone(), backend);
        let most: Vec<usize> =
            self.clauses.extents.iter().map(|it| *self.ranges[it.ty].end()).collect();
        let mut scouts = Scouts::new(self.clauses, self.request.clone(), most.clone(), backend);
        let (mut bounds, mut finished) = (grounding.least_bounds(), None);
        loop {
            if search.settings().searched.contains(&self.scope(&bounds, &[])) {
                let growing: Vec<usize> =
                    (0..most.len()).filter(|&it| bounds[it] < most[it]).collect();
                if growing.is_empty() {
                    return Ok(Conclusion::Exhausted);
                }
                bounds = self.clauses.raised(bounds, &growing, &most);
                continue;
            }
            search.starting(self.scope(&bounds, &[]));
            // A scout takes the smaller sizes as refuted, and a proof cannot rest on another's word.
            match scouts.take(&bounds).filter(|_| search.settings().searched.is_empty()) {
                Some(ahead) => grounding = ahead,
                None => grounding.grow(bounds.clone(), budget)?,
            }
            let mut spent = 0;
            let outgrown = loop {
                // A solver that cannot be paused would lose its work at each turn.
                let turn = match backend.capabilities().metered {
                    true => FIRST_TURN.max(spent / 4),
                    false => u64::MAX,
                };
                match grounding.solve(&budget.with_work_limit(turn)) {
                    Ok(Answer::Model) => return self.offer(&grounding),
                    Ok(Answer::Outgrown(extents)) => break extents,
                    Err(SolveError::Stopped(Stop::Work)) => budget.check()?,
                    Err(error) => return Err(error.into()),
                }
                spent += turn;
                if let Some(found) = scouts.search(&bounds, turn * SCOUTING_SHARE, budget)? {
                    return self.offer(&found);
                }
            };
            let scope = self.scope(&bounds, &outgrown);
            if finished.replace(scope.clone()).is_none_or(|earlier| earlier != scope) {
                search.finished(scope);
            }
            if outgrown.is_empty() && self.ranges.iter().all(|range| *range.start() == 1) {
                return Ok(Conclusion::Proved);
            }
            let growing: Vec<usize> =
                outgrown.into_iter().filter(|&it| bounds[it] < most[it]).collect();
            if growing.is_empty() {
                return Ok(Conclusion::Exhausted);
            }
            bounds = self.clauses.raised(bounds, &growing, &most);
        }
    }

    /// The sizes up to which there is no model, if these extents are outgrown.
    fn scope(&self, bounds: &[usize], outgrown: &[usize]) -> Scope {
        let (extents, types) = (&self.clauses.extents, self.ranges.len());
        let (mut limiting, mut largest) = (vec![None::<usize>; types], vec![None; types]);
        for (extent, &bound) in extents.iter().zip(bounds) {
            largest[extent.ty] = largest[extent.ty].max(Some(bound));
        }
        for &extent in outgrown {
            let least = limiting[extents[extent].ty].get_or_insert(usize::MAX);
            *least = bounds[extent].min(*least);
        }
        let size = |ty: usize| limiting[ty].or(largest[ty]).unwrap_or(*self.ranges[ty].start());
        let (theory, types) =
            (&self.search.problem().theory, self.clauses.types.iter().enumerate());
        Scope(types.map(|(at, ty)| (theory.show_type(ty), size(at))).collect())
    }

    fn offer(&self, grounding: &Grounding) -> Step<Conclusion> {
        let least: Vec<usize> = self.ranges.iter().map(|range| *range.start()).collect();
        let model = grounding.model(self.search.problem(), &least, self.search.budget())?;
        match self.search.offer(model, Claim::Genuine)? {
            Reply::Enough => Ok(Conclusion::Done),
            _ => Err(Halt::Unsuitable),
        }
    }
}
