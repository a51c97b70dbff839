//! Instances of clauses. A clause with few gets them all. One with many gets those that a
//! candidate model violates, which are found by joining the atoms that are true in it.

use std::cmp::Reverse;

use cavil_sat::{Budget, Stop, deep};

use super::sat::TRUE;
use super::table::Table;
use super::{Grounding, tuples};
use crate::first_order::clauses::{Argument, Clause, Literal};

/// The most violated instances that one clause gets from one candidate.
const MOST_VIOLATIONS: usize = 2_000;
const UNBOUND: usize = usize::MAX;

/// The search for the instances of one clause that a candidate violates.
struct Violations<'a> {
    /// The literals, in the order in which they are made false.
    plan: Vec<&'a Literal>,
    tables: &'a [Table],
    assignment: &'a [bool],
    /// The size of each variable's sort.
    sizes: Vec<usize>,
    values: Vec<usize>,
    found: Vec<Vec<usize>>,
    budget: &'a Budget,
}

impl Grounding<'_> {
    /// Adds the instances that the elements up to `self.bounds` add to those up to `old`.
    pub(super) fn grow_instances(&mut self, old: &[usize], budget: &Budget) -> Result<(), Stop> {
        let is_first = old.iter().all(|&bound| bound == 0);
        for clause in &self.clauses.clauses {
            if clause.sorts.is_empty() && is_first {
                self.add_instance(clause, &[]);
            } else if self.is_eager(clause) {
                let [old, new] = [old, &self.bounds].map(|it| self.sizes_of(clause, it));
                let cycles = self.request.cycles.filter(|_| self.is_invariant(clause));
                tuples::for_each_new(&old, &new, |values| {
                    if cycles.is_none_or(|cycles| cycles.is_least(values)) {
                        self.add_instance(clause, values);
                    }
                    budget.spend(1 + self.sat.take_work())
                })?;
            }
            budget.spend(2 + self.sat.take_work())?;
        }
        Ok(())
    }

    /// Adds instances that the candidate violates, and says whether there were any. A violated
    /// clause with one variable gets all its instances.
    pub(super) fn refine(&mut self, sizes: &[usize], budget: &Budget) -> Result<bool, Stop> {
        let mut violated = Vec::new();
        for clause in self.clauses.clauses.iter().filter(|it| !self.is_eager(it)) {
            let mut search = Violations {
                plan: plan(clause),
                tables: &self.tables,
                assignment: &self.assignment,
                sizes: self.sizes_of(clause, sizes),
                values: vec![UNBOUND; clause.sorts.len()],
                found: Vec::new(),
                budget,
            };
            search.falsify(0)?;
            // Otherwise a constant would try the elements one by one, with a candidate for each.
            if let ([size], [_, ..], false) =
                (&search.sizes[..], &search.found[..], self.request.is_lazy)
            {
                budget.spend(*size as u64)?;
                search.found = (0..*size).map(|element| vec![element]).collect();
            }
            violated.extend(search.found.into_iter().map(|values| (clause, values)));
        }
        violated.iter().for_each(|(clause, values)| self.add_instance(clause, values));
        Ok(!violated.is_empty())
    }

    fn is_eager(&self, clause: &Clause) -> bool {
        self.request.instances(self.clauses, clause, &self.bounds).is_some()
    }

    fn sizes_of(&self, clause: &Clause, sizes: &[usize]) -> Vec<usize> {
        clause.sorts.iter().map(|&sort| sizes[self.clauses.sorts[sort].extent]).collect()
    }

    fn add_instance(&mut self, clause: &Clause, values: &[usize]) {
        let mut literals = std::mem::take(&mut self.buffer);
        literals.clear();
        // Atoms are made only for an instance that nothing satisfies yet.
        for literal in &clause.literals {
            let mut tuple = literal.arguments.iter().map(|it| it.value(values));
            let atom = match literal.symbol {
                None if tuple.next() == tuple.next() => TRUE,
                None => -TRUE,
                Some(symbol) => match self.tables[symbol].get(tuple) {
                    0 if self.clauses.symbols[symbol].result.is_some() => -TRUE,
                    atom => atom,
                },
            };
            let signed = if literal.truth { atom } else { -atom };
            if self.sat.fact(signed) == Some(true) {
                self.buffer = literals;
                return;
            }
            literals.push(signed);
        }
        for (signed, literal) in std::iter::zip(&mut literals, &clause.literals) {
            if let (0, Some(symbol)) = (*signed, literal.symbol) {
                let tuple = Vec::from_iter(literal.arguments.iter().map(|it| it.value(values)));
                *signed = self.new_atom(symbol, &tuple) * if literal.truth { 1 } else { -1 };
            }
        }
        literals.extend(self.absences(&clause.sorts, values));
        self.sat.add(literals.iter().copied());
        self.buffer = literals;
    }
}

impl Argument {
    fn value(self, values: &[usize]) -> usize {
        match self {
            Self::Variable(variable) => values[variable],
            Self::Element(element) => element,
        }
    }
}

/// Tests come first. Then come negative literals, which only true atoms can make false.
fn plan(clause: &Clause) -> Vec<&Literal> {
    let mut is_bound = vec![false; clause.sorts.len()];
    let (mut rest, mut plan) = (Vec::from_iter(&clause.literals), Vec::new());
    while let Some(at) = (0..rest.len()).min_by_key(|&at| {
        let open = rest[at].variables().filter(|&it| !is_bound[it]).count();
        (
            open > 0,
            rest[at].truth,
            open == rest[at].arguments.len(),
            open,
            Reverse(rest[at].arguments.len()),
        )
    }) {
        let literal = rest.swap_remove(at);
        literal.variables().for_each(|variable| is_bound[variable] = true);
        plan.push(literal);
    }
    plan
}

impl Violations<'_> {
    /// Binds the remaining variables in each way that makes the literals from `step` on false.
    fn falsify(&mut self, step: usize) -> Result<(), Stop> {
        self.budget.spend(1)?;
        let Some(&literal) = self.plan.get(step) else {
            self.found.push(self.values.clone());
            return Ok(());
        };
        let open = literal.variables().find(|&it| self.values[it] == UNBOUND);
        deep(|| match (open, literal.symbol) {
            (None, symbol) => {
                let mut tuple = literal.arguments.iter().map(|it| it.value(&self.values));
                let holds = match symbol {
                    Some(symbol) => self.assignment[self.tables[symbol].get(tuple) as usize],
                    None => tuple.next() == tuple.next(),
                };
                if holds == literal.truth { Ok(()) } else { self.falsify(step + 1) }
            }
            (Some(_), Some(symbol)) if !literal.truth => self.join(step, symbol, Table::ROOT, 0),
            (Some(variable), _) => self.each_value(variable, usize::MAX, |it, _| it.falsify(step)),
        })
    }

    /// Follows the trie of a literal's symbol down from `node`, to the atoms that are true.
    fn join(&mut self, step: usize, symbol: usize, node: i32, place: usize) -> Result<(), Stop> {
        let table = &self.tables[symbol];
        match self.plan[step].arguments.get(place) {
            _ if node == 0 => Ok(()),
            None if self.assignment[node as usize] => self.falsify(step + 1),
            None => Ok(()),
            Some(&Argument::Variable(variable)) if self.values[variable] == UNBOUND => self
                .each_value(variable, table.children(node).len(), |it, value| {
                    it.join(step, symbol, table.child(node, value), place + 1)
                }),
            Some(argument) => {
                self.join(step, symbol, table.child(node, argument.value(&self.values)), place + 1)
            }
        }
    }

    fn each_value(
        &mut self,
        variable: usize,
        end: usize,
        mut visit: impl FnMut(&mut Self, usize) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let end = end.min(self.sizes[variable]);
        self.budget.spend(1 + end as u64 / 4)?;
        for value in 0..end {
            if self.found.len() < MOST_VIOLATIONS {
                self.values[variable] = value;
                deep(|| visit(self, value))?;
            }
        }
        self.values[variable] = UNBOUND;
        Ok(())
    }
}
