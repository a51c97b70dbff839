//! The model checker as a teacher of one component's weakest assumption.

use cavil_sat::{Budget, Stop};

use super::split::{Split, alphabet_of, without_signals};
use super::{Learner, Run};
use crate::determinise::Subsets;
use crate::{Alphabet, Builder, ERROR, Label, Lts, System, Word};

/// A learner, with what answers its questions.
pub(super) struct Lesson<'a> {
    /// The component with its property.
    watched: &'a Lts,
    pub alphabet: Alphabet,
    letters: Vec<Label>,
    view: Subsets<'a>,
    learner: Learner,
}

impl<'a> Lesson<'a> {
    pub fn new(watched: &'a Lts, alphabet: Alphabet) -> Self {
        let (view, learner) = (Subsets::new(watched, &alphabet), Learner::new(alphabet.len()));
        Self { watched, letters: alphabet.iter().cloned().collect(), alphabet, view, learner }
    }

    /// The next conjecture under which the component keeps its property.
    pub fn strong_enough(&mut self, run: &mut Run) -> Result<Lts, Stop> {
        loop {
            let has = &mut |word: &[u32]| is_safe(&mut self.view, word, run.budget);
            let candidate = self.learner.conjecture(&self.alphabet, has)?;
            run.candidates += 1;
            match run.violation_under(&candidate, &[self.watched])? {
                Some(trace) => self.correct(&trace, run.budget)?,
                None => return Ok(candidate),
            }
        }
    }

    /// Whether the component keeps its property along the part of `trace` that is in the alphabet.
    pub fn is_safe(&mut self, trace: &[Label], budget: &Budget) -> Result<bool, Stop> {
        let word = self.word(trace);
        is_safe(&mut self.view, &word, budget)
    }

    /// Takes a trace on which the latest conjecture is wrong.
    pub fn correct(&mut self, trace: &[Label], budget: &Budget) -> Result<(), Stop> {
        let word = self.word(trace);
        self.learner.correct(&word, &mut |word| is_safe(&mut self.view, word, budget))
    }

    fn word(&self, trace: &[Label]) -> Vec<u32> {
        trace
            .iter()
            .filter_map(|it| self.letters.binary_search(it).ok())
            .map(|at| at as u32)
            .collect()
    }
}

fn is_safe(view: &mut Subsets, word: &[u32], budget: &Budget) -> Result<bool, Stop> {
    budget.spend(4)?;
    let end =
        word.iter().try_fold(view.initial, |state, &action| view.step(state, action, budget))?;
    Ok(end != ERROR)
}

impl Run<'_> {
    /// A way for `watched` to reach an error while its actions in `alphabet` follow `trace`.
    pub(super) fn violation_along(
        &mut self,
        watched: &Lts,
        trace: &[Label],
        alphabet: &Alphabet,
    ) -> Result<Option<Word>, Stop> {
        let (mut line, mut last) = (Builder::new(alphabet.iter().cloned(), 1), 0);
        for label in trace.iter().filter(|it| alphabet.contains(*it)) {
            let (action, next) = (line.action(Some(label)), line.state());
            line.add(std::mem::replace(&mut last, next), action, next);
        }
        self.violation(&[watched, &line.finish(0)])
    }
}

/// One trace with the steps of both, which agree on the `shared` actions as far as `own` goes.
pub(super) fn merged(own: &[Label], others: &[Label], shared: &Alphabet) -> Word {
    let (mut whole, mut others) = (Word::new(), others.iter());
    for label in own {
        if shared.contains(label) {
            whole.extend(others.by_ref().take_while(|it| !shared.contains(*it)).cloned());
        }
        whole.push(label.clone());
    }
    whole
}

/// A teacher of the rule ASYM for the first component and all the others together, for a learner
/// that is elsewhere.
pub struct Teacher {
    /// The name of the first component.
    pub component: String,
    /// The actions that it or the property shares with the others.
    pub alphabet: Alphabet,
    watched: Lts,
    others: Vec<Lts>,
}

impl Teacher {
    /// The teacher for a system.
    pub fn new(system: &System, budget: &Budget) -> Result<Self, Stop> {
        let Split { mut names, components: mut others, property } = Split::new(system, budget)?;
        let watched = Run::new(None, budget).watched(&others.remove(0), &property)?;
        let alphabet = &alphabet_of([&watched]) & &alphabet_of(&others);
        Ok(Self { component: names.remove(0), alphabet, watched, others })
    }

    /// Whether the weakest assumption has each of these words.
    pub fn has(&self, words: &[Word], budget: &Budget) -> Result<Vec<bool>, Stop> {
        let mut lesson = Lesson::new(&self.watched, self.alphabet.clone());
        words.iter().map(|word| lesson.is_safe(word, budget)).collect()
    }

    /// A word on which `candidate` is wrong and that shows it to be of no use, if there is one. The
    /// inner error is a trace of the system to an error.
    pub fn judge(
        &self,
        candidate: &Lts,
        budget: &Budget,
    ) -> Result<Result<Option<Word>, Word>, Stop> {
        let run = &mut Run::new(None, budget);
        let seen = |mut trace: Word| {
            trace.retain(|it| self.alphabet.contains(it));
            Ok(Ok(Some(trace)))
        };
        if let Some(trace) = run.violation_under(candidate, &[&self.watched])? {
            return seen(trace);
        }
        let kept = candidate.determinised(budget)?.completed(budget)?;
        let Some(trace) = run.violation(&Vec::from_iter(self.others.iter().chain([&kept])))? else {
            return Ok(Ok(None));
        };
        match run.violation_along(&self.watched, &trace, &self.alphabet)? {
            Some(own) => Ok(Err(without_signals(merged(&own, &trace, &self.alphabet)))),
            None => seen(trace),
        }
    }
}
