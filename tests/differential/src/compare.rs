//! Sets Cavil's answers to one case against one another, the oracle's and the peers'.

use cavil_logic::{Outcome, Scope};

use crate::oracle::{Oracle, Size, Sizes, Verdict};
use crate::peers::Reply;
use crate::subject::{Run, Runs};
use crate::syntax::{Case, Dialect};
use crate::{Tally, Tester, print};

/// The largest size of a sort at which the oracle looks for a counterexample.
const LARGEST_SIZE: usize = 3;
const REFUSAL: &str = "the text was refused";

/// Something that cannot be right.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Disagreement {
    /// Its class, which a shrunk case keeps.
    pub kind: String,
    /// What else is known of it.
    pub detail: String,
}

impl Disagreement {
    /// Whether it may have the same cause. Texts are refused for many reasons.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.kind == other.kind && (self.kind != REFUSAL || self.detail == other.detail)
    }
}

struct Comparison<'a> {
    case: &'a Case,
    runs: &'a Runs,
    oracle: Oracle<'a>,
    /// What the oracle has said of each choice of sizes.
    searched: Vec<(Sizes, Verdict)>,
    /// Whether the oracle found or confirmed a counterexample.
    is_false: bool,
    tally: &'a mut Tally,
}

/// The first disagreement about the case, if there is one.
pub(crate) fn compare(
    tester: &mut Tester,
    case: &Case,
    tally: &mut Tally,
) -> Result<(), Disagreement> {
    let runs = tester.subject.run(case).map_err(|why| disagreement(REFUSAL, why))?;
    let script = case.suits_peers.then(|| print::text(case, Dialect::Smtlib));
    let script = script.or_else(|| runs.script.clone());
    let replies =
        tester.peers.iter_mut().filter_map(|it| Some((it.name(), it.ask(script.as_ref()?)?)));
    let replies: Vec<(&str, Reply)> = replies.collect();
    let oracle = Oracle::new(&tester.catalogue, case);
    let mut it =
        Comparison { case, runs: &runs, oracle, searched: Vec::new(), is_false: false, tally };
    it.count(&replies);
    it.among_themselves()?;
    it.counterexamples()?;
    it.proofs()?;
    runs.runs.iter().try_for_each(|run| it.scopes(run))?;
    it.with_peers(&replies)
}

fn disagreement(kind: impl Into<String>, detail: impl Into<String>) -> Disagreement {
    Disagreement { kind: kind.into(), detail: detail.into() }
}

impl<'a> Comparison<'a> {
    fn first_with(&self, outcome: Outcome) -> Option<&'a Run> {
        self.runs.runs.iter().find(|it| it.outcome == outcome)
    }

    fn count(&mut self, replies: &[(&str, Reply)]) {
        let outcomes =
            [Outcome::Counterexample, Outcome::Proved, Outcome::Potential, Outcome::None];
        let best = outcomes.into_iter().find(|&it| self.first_with(it).is_some());
        self.tally
            .add(format!("family {}: {}", self.case.family, best.unwrap_or(Outcome::Unknown)), 1);
        for run in &self.runs.runs {
            self.tally.add(format!("strategy {}: {}", run.name, run.outcome), 1);
            self.tally.add(format!("strategy {}: out of time", run.name), run.is_late.into());
        }
        replies.iter().for_each(|(name, reply)| {
            self.tally.add(format!("peer {name}: {reply:?}").to_lowercase(), 1)
        });
        let (pair, log) = (&self.runs.solvers, self.runs.solvers.log());
        let (first, second) = (pair.first.name(), pair.second.name());
        self.tally.add(format!("solver {first}: cases served"), (log.answers > 0).into());
        self.tally.add(format!("solver {first}: answers"), log.answers);
        self.tally.add(format!("solver {second}: refutations checked"), log.agreements[0]);
        self.tally.add(format!("solver {second}: models checked"), log.agreements[1]);
    }

    fn among_themselves(&self) -> Result<(), Disagreement> {
        if let Some(fault) = &self.runs.solvers.log().fault {
            return Err(disagreement("a SAT solver is wrong", fault));
        }
        for run in &self.runs.runs {
            if let Some(fault) = &run.fault {
                return Err(disagreement(format!("{} has an internal error", run.name), fault));
            }
        }
        match (self.first_with(Outcome::Proved), self.first_with(Outcome::Counterexample)) {
            (Some(prover), Some(refuter)) => Err(disagreement(
                format!("{} proves what a strategy refutes", prover.name),
                &refuter.name,
            )),
            _ => Ok(()),
        }
    }

    fn counterexamples(&mut self) -> Result<(), Disagreement> {
        let runs = self.runs;
        for run in &runs.runs {
            for model in &run.models {
                let verdict = self.oracle.judge(&runs.problem, model);
                if verdict == Verdict::NoCounterexample {
                    return Err(disagreement("the oracle refutes a counterexample", &run.name));
                }
                self.is_false |= verdict == Verdict::Counterexample;
            }
        }
        if self.first_with(Outcome::Counterexample).is_some() {
            let verdict = if self.is_false { "confirmed" } else { "undecided" };
            self.tally.add(format!("oracle on counterexamples: {verdict}"), 1);
        }
        Ok(())
    }

    fn proofs(&mut self) -> Result<(), Disagreement> {
        let Some(prover) = self.first_with(Outcome::Proved) else { return Ok(()) };
        // In SMT-LIB, an equation without a solution leaves no model. The oracle would not notice.
        if self.case.may_diverge && self.case.dialect == Dialect::Smtlib {
            return Ok(());
        }
        let finite: Vec<Size> = (1..=LARGEST_SIZE).map(Size::Finite).collect();
        let mut exact = Vec::new();
        for sizes in
            self.combinations(&finite).into_iter().chain(self.combinations(&[Size::Infinite]))
        {
            match self.search(&sizes) {
                Verdict::Counterexample => {
                    let kind = format!("{} proves what the oracle refutes", prover.name);
                    return Err(disagreement(kind, format!("{sizes:?}")));
                }
                verdict => exact.push(verdict == Verdict::NoCounterexample),
            }
        }
        let verdict = if exact.contains(&true) { "exhaustive at some sizes" } else { "sampled" };
        self.tally.add(format!("oracle on proofs: {verdict}"), 1);
        Ok(())
    }

    /// A scope is complete if it lists only sorts, as all other types are then taken whole.
    fn scopes(&mut self, run: &Run) -> Result<(), Disagreement> {
        let is_cut = self.case.option("max").is_some();
        let complete: Vec<Sizes> = run.scopes.iter().filter_map(|it| self.sizes_of(it)).collect();
        if is_cut || self.case.may_diverge || complete.is_empty() {
            return Ok(());
        }
        let asked = self
            .case
            .option("card")
            .filter(|_| run.is_exhaustive && complete.len() == run.scopes.len());
        let skipped = asked.map(|range| {
            let bounds: Vec<usize> = range.split("..").filter_map(|it| it.parse().ok()).collect();
            self.combinations(
                &(bounds[0]..=bounds[bounds.len() - 1]).map(Size::Finite).collect::<Vec<_>>(),
            )
        });
        let is_small =
            |sizes: &Sizes| sizes.iter().all(|it| matches!(it.1, Size::Finite(..=LARGEST_SIZE)));
        let mut claimed: Vec<Sizes> = skipped.unwrap_or(complete);
        claimed.retain(is_small);
        for sizes in claimed {
            let verdict = match self.search(&sizes) {
                Verdict::NoCounterexample => "confirmed",
                Verdict::Undecided => "undecided",
                Verdict::Counterexample => {
                    let kind = format!("{} overlooks a counterexample in scope", run.name);
                    return Err(disagreement(kind, format!("{sizes:?}")));
                }
            };
            self.tally.add(format!("oracle on empty scopes: {verdict}"), 1);
        }
        Ok(())
    }

    fn sizes_of(&self, Scope(scope): &Scope) -> Option<Sizes> {
        let sorts = self.case.sorts();
        let size = |sort| Size::Finite(scope.iter().find(|it| it.0 == sort).map_or(1, |it| it.1));
        let is_complete = scope.iter().all(|it| sorts.contains(&&*it.0));
        is_complete.then(|| sorts.iter().map(|&sort| (sort, size(sort))).collect())
    }

    /// A peer is wrong now and then too, so one that is outvoted only gets counted.
    fn with_peers(&mut self, replies: &[(&str, Reply)]) -> Result<(), Disagreement> {
        let (ours, opposite) =
            match (self.first_with(Outcome::Proved), self.first_with(Outcome::Counterexample)) {
                (Some(_), _) => (Reply::Unsat, Reply::Sat),
                (_, Some(_)) => (Reply::Sat, Reply::Unsat),
                _ => return Ok(()),
            };
        let has_ally = self.is_false || replies.iter().any(|it| it.1 == ours);
        let is_trusting = self.case.may_diverge && self.case.option("assume-termination").is_some();
        for &(name, reply) in replies.iter().filter(|_| !is_trusting) {
            let opponents = replies.iter().filter(|it| it.1 == opposite).count();
            if reply == opposite && (!has_ally || opponents > 1) {
                return Err(disagreement(format!("a peer answers {reply:?}").to_lowercase(), name));
            }
            self.tally.add(format!("peer {name}: agrees"), (reply == ours).into());
            self.tally.add(format!("peer {name}: outvoted"), (reply == opposite).into());
        }
        Ok(())
    }

    fn search(&mut self, sizes: &Sizes) -> Verdict {
        if let Some((_, verdict)) = self.searched.iter().find(|it| it.0 == *sizes) {
            return *verdict;
        }
        let verdict = self.oracle.search(sizes.clone());
        self.searched.push((sizes.clone(), verdict));
        verdict
    }

    /// Every way to give each sort one of these sizes.
    fn combinations(&self, sizes: &[Size]) -> Vec<Sizes> {
        self.case.sorts().into_iter().fold(vec![Sizes::new()], |partial, sort| {
            let extended = |size| partial.iter().map(move |it| [&it[..], &[(sort, size)]].concat());
            sizes.iter().copied().flat_map(extended).collect()
        })
    }
}
