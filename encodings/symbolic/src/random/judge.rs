//! Which candidates go to the trusted evaluator, and how much of the work that may take.

use cavil_logic::{Claim, Model, Patience, Reply, Search, Verdict, confirm};
use cavil_sat::Stop;

/// The work that judging may take beyond its share.
const HEAD_START: u64 = 1 << 16;
/// The least work allowed for one doubtful candidate.
const LEAST_PER_CANDIDATE: u64 = 1 << 14;

pub(super) struct Judge<'a> {
    search: &'a Search,
    /// The work that the evaluator has done.
    work: u64,
    /// Whether it has failed to decide a model of which the machine was sure.
    was_undecided: bool,
    /// Whether it has settled a candidate that the machine could not.
    pub was_helpful: bool,
}

impl<'a> Judge<'a> {
    pub fn new(search: &'a Search) -> Self {
        Self { search, work: 0, was_undecided: false, was_helpful: false }
    }

    pub fn work(&self) -> u64 {
        self.work
    }

    /// Whether judging has so far taken no more than its `share` of the work.
    pub fn has_time(&self, share: u64) -> bool {
        self.work <= HEAD_START + share
    }

    /// Whether one more doubtful candidate would keep judging within `share`, with no head start.
    pub fn can_spare(&self, share: u64) -> bool {
        self.work + LEAST_PER_CANDIDATE <= share
    }

    /// Offers a model that met every requirement. `is_computed` says that this took no search.
    pub fn offer(&mut self, model: Model, is_computed: bool) -> Result<Reply, Stop> {
        let (model, budget) = (self.sized(model)?, self.search.budget().child());
        let search = self.search.with_budget(budget.clone());
        // A search may be beyond the evaluator, and a genuine claim makes it try for seconds.
        let reply = if is_computed && !self.was_undecided {
            search.offer(model, Claim::Genuine)?
        } else {
            match search.offer(model.clone(), Claim::Tentative)? {
                Reply::Refuted => search.offer(model, Claim::Genuine)?,
                reply => reply,
            }
        };
        self.work += budget.work();
        self.was_undecided |= reply == Reply::Undecided;
        Ok(reply)
    }

    /// Offers a model that the machine has doubts about, but only if the evaluator has none: that a
    /// test could not be finished is no evidence against a conjecture.
    pub fn consider(&mut self, model: Model) -> Result<Reply, Stop> {
        let model = self.sized(model)?;
        let budget = self.search.budget().with_work_limit(LEAST_PER_CANDIDATE.max(self.work / 32));
        let judgement = confirm(self.search.problem(), &model, Patience::Brief, &budget);
        self.work += budget.work();
        match judgement.map(|it| it.verdict) {
            Ok(Verdict::Confirmed) => self.search.offer(model, Claim::Tentative),
            Ok(Verdict::Refuted(_)) => {
                self.was_helpful = true;
                Ok(Reply::Refuted)
            }
            Ok(Verdict::Undecided(_)) => Ok(Reply::Undecided),
            Err(_) => self.search.budget().check().map(|()| Reply::Undecided),
        }
    }

    /// Gives each type that the test never looked at the least size that was asked for.
    fn sized(&self, mut model: Model) -> Result<Model, Stop> {
        let (problem, sizes) = (self.search.problem(), &self.search.settings().sizes);
        if !sizes.is_empty() {
            for ty in problem.footprint(self.search.budget())?.sorts(&problem.theory) {
                let least = sizes.for_type(&problem.theory, ty).map_or(1, |it| 1.max(*it.start()));
                model.domains.entry(ty.clone()).or_insert(least);
            }
        }
        Ok(model)
    }
}
