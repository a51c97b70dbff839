//! A predicate that clauses need only to be true, or only to be false, may be so everywhere.

use std::ops::Range;

use super::{Clauses, Role};

impl Clauses {
    /// Drops the clauses that such predicates satisfy, and marks the symbols that are left in none.
    pub(super) fn drop_pure_predicates(&mut self, kept: Range<usize>) {
        // How often each symbol is wanted false and true, and in which clauses.
        let mut uses = vec![([0usize; 2], Vec::new()); self.symbols.len()];
        for (at, clause) in self.clauses.iter().enumerate() {
            for literal in &clause.literals {
                let Some(symbol) = literal.symbol else { continue };
                uses[symbol].0[usize::from(literal.truth)] += 1;
                uses[symbol].1.push(at);
            }
        }
        let mut pending: Vec<usize> = (0..self.symbols.len()).collect();
        let mut is_kept = vec![true; self.clauses.len()];
        while let Some(symbol) = pending.pop() {
            let [against, wanted] = uses[symbol].0;
            let is_pure = self.symbols[symbol].result.is_none() && (against == 0 || wanted == 0);
            let is_free = self.roles[symbol] == Role::Open && !kept.contains(&symbol);
            if !is_free || !(is_pure || against + wanted == 0) {
                continue;
            }
            self.roles[symbol] = Role::Absent(wanted > 0);
            for at in std::mem::take(&mut uses[symbol].1) {
                if !std::mem::replace(&mut is_kept[at], false) {
                    continue;
                }
                for literal in &self.clauses[at].literals {
                    let Some(other) = literal.symbol else { continue };
                    uses[other].0[usize::from(literal.truth)] -= 1;
                    pending.push(other);
                }
            }
        }
        let mut is_kept = is_kept.into_iter();
        self.clauses.retain(|_| is_kept.next() == Some(true));
    }
}
