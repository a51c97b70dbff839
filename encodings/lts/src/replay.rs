//! Replays a trace on each component by itself. It shares no code with the searches.

use std::collections::BTreeSet;

use cavil_sat::{Budget, Stop};

use crate::product::has_terminated;
use crate::{ERROR, Label, Lts, State, System};

/// What a trace leads to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The component at this position is in [`ERROR`] after so many of the steps.
    Violation {
        /// Its position.
        component: usize,
        /// The number of steps.
        steps: usize,
    },
    /// Nothing more can happen.
    Deadlock,
}

/// The fault that the system can reach by `trace`, or why there is none. Internal steps may come
/// anywhere, whether the trace has them or not.
pub fn replay(
    system: &System,
    trace: &[Option<Label>],
    deadlock_is_a_fault: bool,
    budget: &Budget,
) -> Result<Result<Fault, String>, Stop> {
    let parts = system.parts();
    let mut places = Vec::from_iter(parts.iter().map(|lts| settled(lts, [lts.initial()].into())));
    for steps in 0..=trace.len() {
        budget.spend(places.iter().map(|it| 4 + 4 * it.len() as u64).sum())?;
        if let Some(component) = places.iter().position(|it| it.contains(&ERROR)) {
            // Internal steps that the trace has before the error stay a part of it.
            let steps = steps + trace[steps..].iter().take_while(|it| it.is_none()).count();
            return Ok(Ok(Fault::Violation { component, steps }));
        }
        let Some(Some(label)) = trace.get(steps) else { continue };
        let refusal =
            |who: &str| format!("{who} step {}, `{}`", steps + 1, crate::shown(Some(label)));
        if parts.iter().all(|lts| !lts.alphabet().contains(label)) {
            return Ok(Err(refusal("no component has")));
        }
        for (component, states) in std::iter::zip(&system.components, &mut places) {
            if component.lts.alphabet().contains(label) {
                *states = settled(&component.lts, after(&component.lts, states, Some(label)));
            }
            if states.is_empty() {
                return Ok(Err(refusal(&format!("{} cannot take", component.name))));
            }
        }
    }
    Ok(match deadlock_is_a_fault && can_be_stuck(&parts, &places, budget)? {
        true => Ok(Fault::Deadlock),
        false => Err("it can be run, but leads to no fault".into()),
    })
}

fn after(lts: &Lts, states: &BTreeSet<State>, label: Option<&Label>) -> BTreeSet<State> {
    let moves = states.iter().flat_map(|&state| lts.moves(state));
    moves.filter(|it| lts.label(it.0) == label).map(|it| it.1).collect()
}

fn settled(lts: &Lts, mut states: BTreeSet<State>) -> BTreeSet<State> {
    let mut newest = states.clone();
    while !newest.is_empty() {
        newest = after(lts, &newest, None);
        newest.retain(|&state| states.insert(state));
    }
    states
}

/// Whether some choice of a state for each part is a deadlock.
fn can_be_stuck(parts: &[&Lts], places: &[BTreeSet<State>], budget: &Budget) -> Result<bool, Stop> {
    let offers =
        |lts: &Lts, state, label| lts.moves(state).iter().any(|it| lts.label(it.0) == label);
    let stable = |(lts, states): (&&Lts, &BTreeSet<State>)| {
        Vec::from_iter(states.iter().copied().filter(|&state| !offers(lts, state, None)))
    };
    let choices = Vec::from_iter(std::iter::zip(parts, places).map(stable));
    let mut picks = vec![0; parts.len()];
    while choices.iter().all(|it| !it.is_empty()) {
        let chosen = Vec::from_iter((0..parts.len()).map(|at| (parts[at], choices[at][picks[at]])));
        let mut is_stuck = !has_terminated(chosen.iter().copied());
        for label in chosen
            .iter()
            .flat_map(|&(lts, state)| lts.moves(state).iter().map(|it| lts.label(it.0)))
        {
            budget.spend(4 * parts.len() as u64)?;
            let refuses = |&(lts, state): &(&Lts, State)| {
                label.is_some_and(|it| lts.alphabet().contains(it)) && !offers(lts, state, label)
            };
            is_stuck = is_stuck && chosen.iter().any(refuses);
        }
        budget.spend(4 * parts.len() as u64)?;
        let turning = (0..parts.len()).find(|&at| picks[at] + 1 < choices[at].len());
        let Some(turning) = turning.filter(|_| !is_stuck) else { return Ok(is_stuck) };
        picks[..turning].fill(0);
        picks[turning] += 1;
    }
    Ok(false)
}
