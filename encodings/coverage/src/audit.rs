//! Questions about the axioms themselves: whether they are consistent, and which are needless.

use cavil_sat::Stop;

use crate::oracle::{Patience, Reply};
use crate::{Goal, Set, Standing, Study};

impl Study<'_> {
    pub(crate) fn look_for_contradiction(&mut self) -> Result<(), Stop> {
        let mut contexts = self.plan.contexts.iter().enumerate();
        contexts.try_for_each(|(context, axioms)| self.try_to_contradict(context, axioms))
    }

    /// A prover that sees no contradiction among many axioms may see it among few. The sets that a
    /// wrong axiom has made short work of are the ones to try, and the later are the likelier.
    pub(crate) fn look_for_contradiction_in_sets(&mut self) -> Result<(), Stop> {
        let usual = self.findings.covered_at_first();
        let tests = std::iter::zip(&self.plan.tests, &self.findings.tests);
        let sets = tests.flat_map(|(test, tested)| {
            tested.sets.iter().filter_map(|set| Some((test.context?, set.axioms.clone())))
        });
        let mut sets: Vec<(usize, Set)> = sets.collect();
        sets.sort_by_key(|(_, set)| (set.is_subset(&usual), set.len()));
        sets.iter().try_for_each(|(context, set)| self.try_to_contradict(*context, set))
    }

    fn try_to_contradict(&mut self, context: usize, axioms: &Set) -> Result<(), Stop> {
        let goal = Goal::Falsity(context);
        if self.findings.inconsistent.is_none()
            && !axioms.is_empty()
            && let Reply::Proved(proved) = self.oracle.ask(goal, axioms)?
        {
            // Whatever a limit cuts short, a contradiction is to be reported.
            let doubts = proved.iter().collect();
            self.findings.inconsistent = Some(crate::Minimal { axioms: proved.clone(), doubts });
            let oracle = &mut self.oracle;
            let ask = |axioms: &Set| oracle.ask_with(Patience::Full, goal, axioms);
            self.findings.inconsistent = Some(crate::shrink::shrink(proved, axioms, false, ask)?);
        }
        Ok(())
    }

    /// The axioms that no conjecture has used come first, since that may be why.
    pub(crate) fn look_for_consequences(&mut self) -> Result<(), Stop> {
        let mut axioms = Vec::from_iter(0..self.plan.axioms.len());
        axioms.sort_by_key(|&axiom| self.findings.covered.contains(axiom));
        for axiom in axioms.into_iter().filter(|_| self.findings.inconsistent.is_none()) {
            let Some(context) = self.plan.contexts.iter().position(|it| it.contains(axiom)) else {
                continue;
            };
            let others = self.plan.contexts[context].without([axiom]);
            let is_needed = |test: usize| {
                self.findings.tests[test].standing == Standing::Proved
                    && self.plan.tests[test].axioms == self.plan.contexts[context]
                    && self.oracle.is_refuted(Goal::Conjecture(test), &others)
            };
            let is_known = self.findings.consequences.iter().any(|it| it.0 == axiom);
            if is_known || (0..self.plan.tests.len()).any(is_needed) {
                continue;
            }
            let goal = Goal::Axiom { context, axiom };
            if let Reply::Proved(proved) = self.oracle.ask(goal, &others)? {
                let premises = self.oracle.minimise(goal, proved, &others)?;
                self.findings.consequences.push((axiom, premises));
            }
        }
        Ok(())
    }
}
