//! The rules ASYM and CIRC: each assumption is the property of the components that follow.
//!
//! CIRC is ASYM with the first component once more at the end, which changes no trace.

use cavil_sat::{Stop, deep};

use super::split::{Split, alphabet_of};
use super::teacher::{Lesson, merged};
use super::{Rule, Run};
use crate::determinise::Subsets;
use crate::{Alphabet, ERROR, Lts, Word};

/// The work, about 100 ms, after which learning at a link counts as slow.
const TRIAL: u64 = 5_000_000;
/// The work in which a search gets through some tens of thousands of states.
const SMALL_SEARCH: u64 = 400_000;

/// The assumptions from some link on, or a trace of those links that breaks their property.
type Ending = Result<Vec<Lts>, Word>;

struct Link<'a> {
    component: &'a Lts,
    /// The actions of the components that follow.
    later: Alphabet,
    /// What refinement has added here under earlier properties.
    added: Alphabet,
    /// Traces of this and the later components, which have broken earlier properties.
    traces: Vec<Word>,
    /// What is left of [`TRIAL`].
    trial: u64,
    /// Whether a search of this and the later components together may be worth a try.
    may_be_small: bool,
}

/// The components in the order of the premises.
pub(super) fn order(split: &Split, rule: Rule) -> Vec<&Lts> {
    let again =
        split.components.first().filter(|_| rule == Rule::Circ && split.components.len() > 1);
    split.components.iter().chain(again).collect()
}

pub(super) fn learn(split: &Split, rule: Rule, run: &mut Run) -> Result<Ending, Stop> {
    let (components, mut links) = (order(split, rule), Vec::new());
    for (at, &component) in components.iter().enumerate() {
        // The first component needs no assumption about itself.
        let end = if at == 0 { split.components.len() } else { components.len() };
        let later = alphabet_of(components[at + 1..end].iter().copied());
        run.budget.spend(8 * later.len() as u64)?;
        let (added, traces) = Default::default();
        links.push(Link { component, later, added, traces, trial: TRIAL, may_be_small: at > 0 });
    }
    keep(&mut links, &split.property, run)
}

/// Do the components of `links` together keep `property`?
fn keep(links: &mut [Link], property: &Lts, run: &mut Run) -> Result<Ending, Stop> {
    let [link, rest @ ..] = links else { return Ok(Ok(Vec::new())) };
    let (view, letters) = (&mut Subsets::new(property, property.alphabet()), |it: &Word| {
        Vec::from_iter(it.iter().filter_map(|label| property.action(label)))
    });
    for trace in &link.traces {
        if letters(trace).iter().try_fold(view.initial, |at, &it| view.step(at, it, run.budget))?
            == ERROR
        {
            return Ok(Err(trace.clone()));
        }
    }
    let ending = decide(link, rest, property, run)?;
    Ok(ending.inspect_err(|trace| link.traces.push(trace.clone())))
}

/// Learning starts afresh at every later link for each candidate, which can take exponential time.
/// Where it proves slow, and the components that are left have few states together, they are searched.
fn decide(
    link: &mut Link,
    rest: &mut [Link],
    property: &Lts,
    run: &mut Run,
) -> Result<Ending, Stop> {
    let parts =
        Vec::from_iter(rest.iter().map(|it| it.component).chain([link.component, property]));
    let search = |run: &mut Run| Ok(run.violation(&parts)?.map_or(Ok(Vec::new()), Err));
    if rest.is_empty() {
        return search(run);
    }
    if link.may_be_small && link.trial > 0 {
        let (ending, work) =
            run.within(link.trial, |run| deep(|| assume(link, rest, property, run)))?;
        link.trial = link.trial.saturating_sub(work);
        if let Some(ending) = ending {
            return Ok(ending);
        }
    }
    if link.may_be_small
        && let (Some(ending), _) = run.within(SMALL_SEARCH, search)?
    {
        return Ok(ending);
    }
    link.may_be_small = false;
    deep(|| assume(link, rest, property, run))
}

fn assume(
    link: &mut Link,
    rest: &mut [Link],
    property: &Lts,
    run: &mut Run,
) -> Result<Ending, Stop> {
    let watched = run.watched(link.component, property)?;
    let interface = &alphabet_of([&watched]) & &link.later;
    let first = &run.first_alphabet(&interface, property.alphabet()) | &(&link.added & &interface);
    let mut lesson = Lesson::new(&watched, first);
    loop {
        let assumption = lesson.strong_enough(run)?;
        let mut trace = match keep(rest, &assumption.completed(run.budget)?, run)? {
            Ok(later) => return Ok(Ok([vec![assumption], later].concat())),
            Err(trace) => trace,
        };
        trace.retain(|label| link.later.contains(label));
        let Some(seeming) = run.violation_along(&watched, &trace, &lesson.alphabet)? else {
            lesson.correct(&trace, run.budget)?;
            continue;
        };
        if let Some(real) = run.violation_along(&watched, &trace, &interface)? {
            return Ok(Err(merged(&real, &trace, &interface)));
        }
        let larger = run.refined(&lesson.alphabet, &interface, [&trace, &seeming]);
        link.added.extend(&larger - &lesson.alphabet);
        lesson = Lesson::new(&watched, larger);
    }
}
