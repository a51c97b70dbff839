//! The rule SYM: each component has its own assumption, and no violation lies outside them all.

use cavil_sat::Stop;

use super::Run;
use super::split::{Split, alphabet_of};
use super::teacher::{Lesson, merged};
use crate::system::HIDDEN;
use crate::{Alphabet, Lts, Word};

pub(super) fn learn(split: &Split, run: &mut Run) -> Result<Result<Vec<Lts>, Word>, Stop> {
    let watched = split.components.iter().map(|it| run.watched(it, &split.property));
    let watched = watched.collect::<Result<Vec<_>, _>>()?;
    let (mut interface, mut seen) = (alphabet_of([&split.property]), Alphabet::new());
    let labels = split.components.iter().flat_map(Lts::alphabet);
    interface.extend(labels.filter(|&label| !seen.insert(label.clone())).cloned());
    let mut alphabet = run.first_alphabet(&interface, split.property.alphabet());
    let mut lessons = Vec::<(Lesson, Lts)>::new();
    loop {
        for (at, own) in watched.iter().enumerate() {
            let letters = &alphabet & &alphabet_of([own]);
            if lessons.get(at).is_none_or(|it| it.0.alphabet != letters) {
                let mut lesson = Lesson::new(own, letters);
                let assumption = lesson.strong_enough(run)?;
                lessons.splice(at..lessons.len().min(at + 1), [(lesson, assumption)]);
            }
        }
        let assumptions = Vec::from_iter(lessons.iter().map(|it| &it.1));
        let Some(trace) = ruled_out_violation(&assumptions, &split.property, run)? else {
            return Ok(Ok(lessons.into_iter().map(|it| it.1).collect()));
        };
        let mut has_learnt = false;
        for (lesson, assumption) in &mut lessons {
            if lesson.is_safe(&trace, run.budget)? {
                lesson.correct(&trace, run.budget)?;
                *assumption = lesson.strong_enough(run)?;
                has_learnt = true;
            }
        }
        if !has_learnt {
            match realised(&watched, trace, &alphabet, run)? {
                Ok(real) => return Ok(Err(real)),
                Err(larger) => alphabet = larger,
            }
        }
    }
}

/// A trace that breaks `property` at its end, and that none of the `assumptions` allows.
pub(super) fn ruled_out_violation(
    assumptions: &[&Lts],
    property: &Lts,
    run: &mut Run,
) -> Result<Option<Word>, Stop> {
    let signal = format!("{HIDDEN}ruled out");
    // Once the property is broken, only the signal is to follow.
    let others = &alphabet_of(assumptions.iter().copied()) - &alphabet_of([property]);
    let mut parts = vec![property.allowing(&others).signalling_errors(&signal, false, true)];
    for assumption in assumptions {
        parts.push(assumption.completed(run.budget)?.signalling_errors(&signal, true, false));
    }
    let trace = run.violation(&Vec::from_iter(&parts))?;
    Ok(trace.map(|trace| trace.into_iter().filter(|it| **it != signal).collect()))
}

/// Each component can fail along `trace`. Gives a trace on which they do so together, or else a
/// larger alphabet.
fn realised(
    watched: &[Lts],
    mut trace: Word,
    alphabet: &Alphabet,
    run: &mut Run,
) -> Result<Result<Word, Alphabet>, Stop> {
    let mut settled = alphabet.clone();
    for own in watched {
        let shared = &settled & &alphabet_of([own]);
        let Some(real) = run.violation_along(own, &trace, &shared)? else {
            let seeming = run.violation_along(own, &trace, alphabet)?.unwrap_or_default();
            return Ok(Err(run.refined(alphabet, &shared, [&trace, &seeming])));
        };
        trace = merged(&real, &trace, &shared);
        settled.extend(own.alphabet().iter().cloned());
    }
    Ok(Ok(trace))
}
