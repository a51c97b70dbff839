//! Proofs that recursive equations have exactly one solution.
//!
//! Termination is by the size-change principle (Lee, Jones and Ben-Amram, 2001): every endless
//! chain of calls would make some measure fall for ever. The measures are the structure of a
//! datatype argument, its number of constructors, and linear expressions in integer arguments.

mod calls;
mod conditions;
mod lemmas;
mod paths;
mod values;

use cavil_sat::Budget;
use indexmap::IndexSet;

use crate::linear::{Linear, Unknown};
use crate::{GroupId, Recursion, SymbolId, Theory};
use calls::{Call, Position, Target};
use paths::{Analysis, Attempt, GaveUp};

const MOST_GRAPHS: usize = 2_000;
const MOST_MEASURES: usize = 24;

/// What may fall from one call to the next.
#[derive(Clone, PartialEq)]
enum Measure {
    /// The parameter at this position, ordered by being a part.
    Structure(usize),
    /// An expression in the parameters' amounts, by position. It only falls while it is at least 0.
    Amount(Linear),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Change {
    Unknown,
    NoGreater,
    Smaller,
}

/// How each measure of the caller, by row, relates to each measure of the callee.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Graph {
    caller: usize,
    callee: usize,
    columns: usize,
    changes: Vec<Vec<Change>>,
}

impl Theory {
    /// Whether the group's equations are proved to have exactly one solution: its recursion
    /// terminates, or its corecursion is productive. `false` if the budget stops first.
    #[doc(hidden)]
    pub fn is_well_founded(&self, group: GroupId, budget: &Budget) -> bool {
        if let Some(known) = self[group].well_founded.get() {
            return *known;
        }
        let attempt = |thorough| Analysis::new(self, group, budget, thorough).proves();
        let proved = match attempt(false) {
            Ok(false) | Err(GaveUp::TooHard) => attempt(true),
            answer => answer,
        };
        match proved {
            Err(GaveUp::Stopped) => false,
            proved => *self[group].well_founded.get_or_init(|| proved == Ok(true)),
        }
    }
}

impl Analysis<'_> {
    fn proves(&mut self) -> Attempt<bool> {
        let group = self.group;
        let (members, recursion) = (&self.theory[group].members, self.theory[group].recursion);
        if recursion == Recursion::None {
            return Ok(true);
        }
        let mut calls = Vec::new();
        for &member in members {
            calls.push(self.calls_in(member, |_| Target::Group(group))?);
        }
        let all_in_place = calls.iter().flatten().all(|call| call.position != Position::Used);
        if recursion == Recursion::Corecursive && all_in_place {
            calls.iter_mut().for_each(|own| own.retain(|call| call.position == Position::Tail));
        }
        let measures: Vec<Vec<Measure>> =
            std::iter::zip(members, &calls).map(|(&it, calls)| self.measures(it, calls)).collect();
        let mut graphs = IndexSet::new();
        for (caller, calls) in calls.iter().enumerate() {
            for call in calls {
                if self.thorough && call.path.facts.is_refuted() {
                    continue;
                }
                let callee = members.iter().position(|it| Some(*it) == call.callee);
                let callee = callee.ok_or(GaveUp::TooHard)?;
                let mut changes = Vec::new();
                for before in &measures[caller] {
                    let row = measures[callee].iter().map(|after| self.change(call, before, after));
                    changes.push(row.collect::<Attempt<_>>()?);
                }
                graphs.insert(Graph { caller, callee, columns: measures[callee].len(), changes });
            }
        }
        self.always_descends(graphs)
    }

    fn measures(&self, function: SymbolId, calls: &[Call]) -> Vec<Measure> {
        let parameters = self.theory[function].definition().map_or(&[][..], |it| &it.parameters);
        let (mut measures, mut amounts, mut total) = (Vec::new(), Vec::new(), Linear::default());
        for (at, parameter) in parameters.iter().enumerate() {
            let (ty, amount) = (parameter.ty(), Linear::unknown(at as Unknown));
            if self.is_data(ty) {
                measures.push(Measure::Structure(at));
            }
            if self.is_data(ty) || ty.is_integral() {
                total = total.plus(&amount);
                amounts.push(amount);
            }
        }
        if !self.thorough {
            return measures;
        }
        let is_amount = |(unknown, _): &(Unknown, _)| amounts.contains(&Linear::unknown(*unknown));
        let guards = calls.iter().flat_map(|call| call.path.facts.inequalities());
        let guards = guards.filter(|guard| guard.terms.iter().all(is_amount));
        for amount in amounts.iter().chain([&total]).chain(guards).cloned().map(Measure::Amount) {
            if !measures.contains(&amount) && measures.len() < MOST_MEASURES {
                measures.push(amount);
            }
        }
        measures
    }

    fn change(&mut self, call: &Call, before: &Measure, after: &Measure) -> Attempt<Change> {
        Ok(match (before, after) {
            (Measure::Structure(parameter), Measure::Structure(argument)) => {
                let whole = *parameter as Unknown;
                match call.arguments.get(*argument) {
                    Some(argument) if argument.id == whole => Change::NoGreater,
                    Some(argument) if call.path.is_inside(argument.id, whole) => Change::Smaller,
                    _ => Change::Unknown,
                }
            }
            (Measure::Amount(before), Measure::Amount(measure)) => {
                let mut after = Linear::constant(measure.constant.clone());
                for (at, factor) in &measure.terms {
                    let Some(argument) = call.arguments.get(*at as usize) else {
                        return Ok(Change::Unknown);
                    };
                    after = after.plus(&argument.amount.times(factor));
                }
                let (facts, fall) = (&call.path.facts, before.minus(&after));
                self.spend(facts.inequalities().len() as u64)?;
                if !facts.entails(&fall) {
                    Change::Unknown
                } else if facts.entails(&fall.offset(-1)) && facts.entails(before) {
                    Change::Smaller
                } else {
                    Change::NoGreater
                }
            }
            _ => Change::Unknown,
        })
    }

    /// Whether every chain of calls that can repeat itself makes a measure smaller.
    fn always_descends(&mut self, mut chains: IndexSet<Graph>) -> Attempt<bool> {
        let steps: Vec<Graph> = chains.iter().cloned().collect();
        let mut next = 0;
        while let Some(chain) = chains.get_index(next).cloned() {
            next += 1;
            let descends = |(at, row): (usize, &Vec<Change>)| row[at] == Change::Smaller;
            if chain.caller == chain.callee
                && !chain.changes.iter().enumerate().any(descends)
                && chain.then(&chain) == chain
            {
                return Ok(false);
            }
            for step in steps.iter().filter(|step| step.caller == chain.callee) {
                self.spend(chain.changes.len() as u64)?;
                chains.insert(chain.then(step));
            }
            if chains.len() > MOST_GRAPHS {
                return Err(GaveUp::TooHard);
            }
        }
        Ok(true)
    }
}

impl Graph {
    fn then(&self, next: &Self) -> Self {
        let through = |row: &[Change], column: usize| {
            let pairs = std::iter::zip(row, &next.changes).map(|(a, onward)| (*a, onward[column]));
            let known = pairs.filter(|(a, b)| *a.min(b) != Change::Unknown);
            known.map(|(a, b)| a.max(b)).max().unwrap_or(Change::Unknown)
        };
        let row =
            |row: &Vec<Change>| (0..next.columns).map(|column| through(row, column)).collect();
        Self {
            caller: self.caller,
            callee: next.callee,
            columns: next.columns,
            changes: self.changes.iter().map(row).collect(),
        }
    }
}
