//! Declared symbols that a reader has defined, since the axioms say what they are. Users still
//! expect them in a model.

use cavil_sat::Budget;

use super::{Meaning, SymbolId, Theory};
use crate::{Model, Name, Patience, Problem, Term, Value, evaluate};

/// The work, about 2 ms, that goes into showing a term as a table.
const TABLE_WORK: u64 = 100_000;
/// The same for all of them together.
const TOTAL_TABLE_WORK: u64 = 64 * TABLE_WORK;

/// One of the things that such a symbol may be.
#[derive(Clone, Debug)]
pub struct Solution {
    /// When it is this one.
    pub guard: Term,
    /// The closed term that it then equals.
    pub value: Term,
    /// Its parameters, result and body in the words of the input, if it stands there.
    pub text: Option<Name>,
}

impl Theory {
    /// Records what a symbol's definition was made from. The first whose guard holds counts.
    #[doc(hidden)]
    pub fn set_solutions(&mut self, symbol: SymbolId, solutions: Vec<Solution>) {
        self.symbols[symbol.0].solutions = solutions;
        self.solved.push(symbol);
    }

    /// Whether a symbol only serves to choose among the solutions of another.
    #[doc(hidden)]
    pub fn selects_a_solution(&self, symbol: SymbolId) -> bool {
        let own = &self[symbol];
        matches!(own.meaning, Meaning::Unspecified)
            && self.solved.iter().any(|&it| self[it].name == own.name)
    }
}

impl Problem {
    /// The solved symbols, each after those that it uses, with its solution in `model` and with its
    /// value if that is a small table.
    #[doc(hidden)]
    pub fn solutions(
        &self,
        model: &Model,
        budget: &Budget,
    ) -> Vec<(SymbolId, &Solution, Option<Value>)> {
        let theory = &*self.theory;
        let value = |term: &Term| evaluate(self, model, term, Patience::Brief, budget).ok();
        let tabulating = budget.with_work_limit(TOTAL_TABLE_WORK);
        let quickly = |term: &Term| {
            tabulating.check().ok()?;
            evaluate(self, model, term, Patience::Brief, &tabulating.with_work_limit(TABLE_WORK))
                .ok()
        };
        let solved = theory.solved.iter().filter_map(|&symbol| {
            let mut solutions = theory[symbol].solutions.iter();
            let solution = solutions.find(|it| {
                it.text.is_none()
                    || it.guard == Term::bool(true)
                    || value(&it.guard) == Some(Value::Bool(true))
            })?;
            let takes_functions =
                theory[symbol].ty.uncurried().0.iter().any(|it| it.as_function().is_some());
            let table = match solution.text {
                None => value(&solution.value),
                Some(_) if takes_functions => None,
                Some(_) => quickly(&solution.value),
            };
            Some((symbol, solution, table))
        });
        solved.collect()
    }
}
