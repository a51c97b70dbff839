//! Constants that differ from one another may as well be the first elements of their sort.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::{Argument, Clauses, Role};
use crate::first_order::{Halt, Step};

impl Clauses {
    /// Names elements by constants that are said to differ, no more for a type than `most` allows.
    pub fn name_distinct_constants(&mut self, most: impl Fn(usize) -> usize) -> Step<()> {
        let (mut different, mut degrees) = (FxHashSet::default(), vec![0; self.symbols.len()]);
        for clause in self.clauses.iter().filter(|it| it.sorts.len() == 1) {
            if let [a, b] = &clause.literals[..]
                && let (Some(left), Some(right), false, false) =
                    (a.symbol, b.symbol, a.truth, b.truth)
                && self.symbols[left].is_constant()
                && self.symbols[right].is_constant()
                && different.insert((left.min(right), left.max(right)))
            {
                degrees[left] += 1;
                degrees[right] += 1;
            }
        }
        let mut constants: Vec<usize> = (0..degrees.len()).filter(|&it| degrees[it] > 0).collect();
        constants.sort_by_key(|&it| Reverse(degrees[it]));
        let mut cliques = vec![Vec::<usize>::new(); self.sorts.len()];
        for list in std::mem::take(&mut self.distinct) {
            // A constant that is in no clause has no sort.
            let is_open = list.iter().all(|&it| self.roles[it] == Role::Open);
            let sort = self.symbols[list[0]].result.filter(|_| is_open).ok_or(Halt::Unsuitable)?;
            if list.len() > most(self.extents[self.sorts[sort].extent].ty) {
                return Err(Halt::Unsuitable);
            }
            cliques[sort] = list;
        }
        for constant in constants {
            let Some(sort) = self.symbols[constant].result else { continue };
            let differs = |&it: &usize| different.contains(&(it.min(constant), it.max(constant)));
            if cliques[sort].len() < most(self.extents[self.sorts[sort].extent].ty)
                && cliques[sort].iter().all(differs)
            {
                cliques[sort].push(constant);
            }
        }
        self.name_elements(cliques.into_iter().flatten());
        Ok(())
    }

    /// Makes each of these constants the next element of its sort, and takes it out of the clauses.
    fn name_elements(&mut self, constants: impl IntoIterator<Item = usize>) {
        for constant in constants {
            let Some(sort) = self.symbols[constant].result else { continue };
            self.roles[constant] = Role::Element(self.sorts[sort].named);
            self.sorts[sort].named += 1;
        }
        let roles = &self.roles;
        let element = |symbol: Option<usize>| match roles[symbol?] {
            Role::Element(element) => Some(Argument::Element(element)),
            _ => None,
        };
        let clauses = std::mem::take(&mut self.clauses).into_iter().filter_map(|mut clause| {
            let mut values: Vec<Argument> =
                (0..clause.sorts.len()).map(Argument::Variable).collect();
            let mut kept = Vec::new();
            for mut literal in std::mem::take(&mut clause.literals) {
                match (element(literal.symbol), literal.arguments.first()) {
                    (Some(element), Some(&Argument::Variable(variable))) if !literal.truth => {
                        let earlier = std::mem::replace(&mut values[variable], element);
                        if earlier != element && earlier != Argument::Variable(variable) {
                            return None;
                        }
                        continue;
                    }
                    (Some(element), _) => {
                        literal.symbol = None;
                        literal.arguments.push(element);
                    }
                    (None, _) => {}
                }
                kept.push(literal);
            }
            clause.literals = kept;
            clause.replace(|variable| values[variable]);
            clause.tidied()
        });
        self.clauses = clauses.collect();
    }
}
