//! Remembers the parts of the prelude that were added to a finished theory, since the next formula
//! about it is likely to need them too.
//!
//! A step is reused only from the very state in which it was taken, so what is read never depends
//! on what was read before. A state is known by the address of its theory: an entry keeps that
//! theory alive and so unchanged, and every step leads to another one.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cavil_logic::{SymbolId, Theory, Type};
use rustc_hash::FxHashMap;

use super::Elaborator;
use super::environment::Names;
use crate::cav::Read;

const MOST_STEPS: usize = 128;
/// Each step holds a copy of the theory, which is not worth it with more symbols than this.
const MOST_SYMBOLS: usize = 500;

/// A declaration's position in the prelude, and the numeric type that it is defined for, if any.
pub(super) type Addition = (usize, Option<Type>);

/// The steps taken, by the address of the theory and the time that they start from.
#[derive(Clone, Default)]
pub(super) struct Steps(Arc<Mutex<Taken>>);

type Taken = FxHashMap<(usize, usize, Addition), Step>;

/// All that an addition from the prelude changes.
#[derive(Clone)]
struct Step {
    _start: Arc<Theory>,
    theory: Arc<Theory>,
    prelude: Names,
    numeric_instances: FxHashMap<(usize, Type), SymbolId>,
    time: usize,
}

impl Steps {
    fn taken(&self) -> MutexGuard<'_, Taken> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Elaborator<'_> {
    /// Makes the addition with `add`, unless the result is known.
    pub(super) fn add_from_prelude(
        &mut self,
        addition: Addition,
        add: impl FnOnce(&mut Self) -> Read<()>,
    ) -> Read<()> {
        let it = &mut self.environment;
        let key = (Arc::as_ptr(&it.theory).addr(), it.time, addition);
        // Nothing else can start from a theory that is not shared.
        let may_recur = !self.in_prelude
            && Arc::strong_count(&it.theory) > 1
            && it.theory.symbols().nth(MOST_SYMBOLS).is_none();
        let known = may_recur.then(|| it.steps.taken().get(&key).cloned()).flatten();
        if let Some(step) = known {
            (it.theory, it.prelude) = (step.theory, step.prelude);
            (it.numeric_instances, it.time) = (step.numeric_instances, step.time);
            return Ok(());
        }
        let start = may_recur.then(|| it.theory.clone());
        Arc::make_mut(&mut it.theory);
        add(self)?;
        if let (Some(_start), it) = (start, &self.environment) {
            let (theory, prelude) = (it.theory.clone(), it.prelude.clone());
            let (numeric_instances, time) = (it.numeric_instances.clone(), it.time);
            let mut taken = it.steps.taken();
            if taken.len() == MOST_STEPS {
                taken.clear();
            }
            taken.insert(key, Step { _start, theory, prelude, numeric_instances, time });
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use cavil_logic::Problem;

    use super::*;
    use crate::cav::Cav;
    use crate::{Context, Document, Format, Source};

    fn document() -> Document {
        Cav.read(&Source::new("theory", "def twice xs = xs ++ xs"), &Context::default()).unwrap()
    }

    fn problem(document: &Document, formula: &str) -> Problem {
        let (mut document, source) = (document.clone(), Source::new("formula", formula));
        document.add_conjecture(&source, &Context::default()).unwrap();
        document.goals.remove(0).problem.unwrap()
    }

    #[test]
    fn a_formula_is_read_the_same_whatever_came_before() {
        let formulas = [
            "rev (twice xs) = xs",
            "sum xs = length (rev xs)",
            "sum (xs : List Int) = max 1 2",
            "min m n = length (rev xs)",
            "max m n = length (rev xs)",
            "(match xs with | [y] => y) = hd (rev xs)",
        ];
        let names = |problem: Problem| {
            Vec::from_iter(problem.theory.symbols().map(|it| {
                let symbol = &problem.theory[it];
                (symbol.name.clone(), symbol.ty.clone())
            }))
        };
        let shared = document();
        for formula in formulas.repeat(2) {
            assert_eq!(names(problem(&shared, formula)), names(problem(&document(), formula)));
        }
        let [a, b] = ["rev xs = xs", "rev [x] = []"].map(|it| problem(&shared, it).theory);
        assert!(Arc::ptr_eq(&a, &b));
    }
}
