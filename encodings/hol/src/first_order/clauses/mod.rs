//! A first-order problem as flat clauses with few variables each.

mod clausify;
mod constants;
mod flatten;
mod formula;
mod pure;
mod read;
mod sorts;
mod split;

use std::ops::Range;

use cavil_logic::{Instance, Problem, Type};
use cavil_sat::Budget;

use super::Step;
use formula::Formulas;
pub(super) use sorts::{Extent, Sort};

/// Clauses over sorts that are finer than the problem's types.
#[derive(Clone)]
pub(super) struct Clauses {
    pub types: Vec<Type>,
    pub sorts: Vec<Sort>,
    pub extents: Vec<Extent>,
    pub symbols: Vec<Symbol>,
    /// What is settled of each symbol without search.
    pub roles: Vec<Role>,
    pub clauses: Vec<Clause>,
    /// The symbols from this one on name parts of clauses. Each is last in the clause that defines it.
    pub first_part: usize,
    /// Whether each symbol is likely to hold of few tuples, or is defined by one that is.
    pub is_sparse: Vec<bool>,
    /// Lists of constants that differ, though the clauses do not say so until they are named.
    distinct: Vec<Vec<usize>>,
}

/// A predicate, or a function. Until sorts are inferred, types stand in their place.
#[derive(Clone)]
pub(super) struct Symbol {
    pub origin: Origin,
    pub parameters: Vec<usize>,
    pub result: Option<usize>,
}

#[derive(Clone)]
pub(super) enum Origin {
    Constant(Instance),
    /// The conjecture's variable at this position.
    Variable(usize),
    /// A Skolem function, or the name of a subformula.
    Helper,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// The solver chooses it.
    Open,
    /// No clause mentions it. A predicate has this value throughout.
    Absent(bool),
    /// A constant that is this element.
    Element(usize),
}

/// A disjunction, for all values of its variables.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Clause {
    /// The sort of each variable.
    pub sorts: Vec<usize>,
    pub literals: Vec<Literal>,
}

/// `p(x, y)`, `f(x) = y` or `x = y`, or the negation of one of the first two.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Literal {
    /// Absent for an equation between the two arguments.
    pub symbol: Option<usize>,
    /// A function's result comes last.
    pub arguments: Vec<Argument>,
    pub truth: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Argument {
    Variable(usize),
    Element(usize),
}

impl Clauses {
    /// The problem's clauses, flat but not yet split. The first symbols are the conjecture's
    /// variables, of which the `assumed` ones will be given their values later.
    pub fn new(problem: &Problem, assumed: Range<usize>, budget: &Budget) -> Step<Self> {
        let mut formulas = Formulas::read(problem, budget)?;
        let mut clauses = Vec::new();
        for clause in formulas.clausify(budget)? {
            let flat = formulas.flatten(&clause);
            budget.spend(30 * flat.as_ref().map_or(1, |it| it.literals.len() as u64))?;
            clauses.extend(flat);
        }
        let mut it = Self {
            types: formulas.types.into_iter().collect(),
            sorts: Vec::new(),
            extents: Vec::new(),
            roles: vec![Role::Open; formulas.symbols.len()],
            first_part: formulas.symbols.len(),
            is_sparse: formulas.symbols.iter().map(|it| it.result.is_none()).collect(),
            symbols: formulas.symbols,
            distinct: formulas.distinct.into_values().map(Vec::from_iter).collect(),
            clauses,
        };
        it.drop_pure_predicates(assumed);
        it.infer_sorts();
        Ok(it)
    }

    /// Raises the extents that are cheap to raise. Each step makes an extent dearer, so all get a turn.
    pub fn raised(&self, mut bounds: Vec<usize>, extents: &[usize], most: &[usize]) -> Vec<usize> {
        let smallest = extents.iter().map(|&it| bounds[it]).min().unwrap_or(0);
        for &extent in extents {
            if bounds[extent] <= 2 * smallest {
                // A larger monotonic domain covers the smaller ones.
                let stride =
                    if self.extents[extent].is_monotonic { bounds[extent] / 12 } else { 0 };
                bounds[extent] = most[extent].min(bounds[extent] + 1 + stride);
            }
        }
        bounds
    }

    /// Whether most instances of the clause are likely to hold for want of a premise.
    pub fn is_guarded(&self, clause: &Clause) -> bool {
        clause.literals.iter().any(|it| !it.truth && it.symbol.is_some_and(|it| self.is_sparse[it]))
    }
}

impl Symbol {
    /// The sorts of a literal's arguments.
    pub fn columns(&self) -> impl Iterator<Item = usize> {
        self.parameters.iter().copied().chain(self.result)
    }

    pub fn is_constant(&self) -> bool {
        self.parameters.is_empty() && self.result.is_some()
    }
}

impl Literal {
    pub fn variables(&self) -> impl Iterator<Item = usize> {
        self.arguments.iter().filter_map(|argument| match argument {
            Argument::Variable(variable) => Some(*variable),
            Argument::Element(_) => None,
        })
    }

    /// `y`, if the literal is `f(x) != y`.
    fn defined(&self, symbols: &[Symbol]) -> Option<Argument> {
        symbols[self.symbol?].result?;
        self.arguments.last().copied().filter(|_| !self.truth)
    }
}

impl Clause {
    /// For each variable the literals that it is in, once for each place.
    fn occurrences(&self) -> Vec<Vec<usize>> {
        let mut occurrences = vec![Vec::new(); self.sorts.len()];
        for (at, literal) in self.literals.iter().enumerate() {
            literal.variables().for_each(|variable| occurrences[variable].push(at));
        }
        occurrences
    }

    fn replace(&mut self, mut replacement: impl FnMut(usize) -> Argument) {
        for argument in self.literals.iter_mut().flat_map(|it| &mut it.arguments) {
            if let Argument::Variable(variable) = *argument {
                *argument = replacement(variable);
            }
        }
    }

    /// The clause without repeated or false literals or unused variables, unless it is plainly true.
    fn tidied(mut self) -> Option<Self> {
        self.literals.sort();
        self.literals.dedup();
        let is_same_atom =
            |a: &Literal, b: &Literal| (a.symbol, &a.arguments) == (b.symbol, &b.arguments);
        let is_reflexive = |it: &Literal| it.symbol.is_none() && it.arguments[0] == it.arguments[1];
        if self.literals.windows(2).any(|it| is_same_atom(&it[0], &it[1]))
            || self.literals.iter().any(is_reflexive)
        {
            return None;
        }
        self.literals.retain(|it| it.symbol.is_some() || it.variables().next().is_some());
        let (sorts, mut renamed) = (std::mem::take(&mut self.sorts), Vec::new());
        let mut numbers = vec![None; sorts.len()];
        self.replace(|variable| {
            Argument::Variable(*numbers[variable].get_or_insert_with(|| {
                renamed.push(sorts[variable]);
                renamed.len() - 1
            }))
        });
        Some(Self { sorts: renamed, ..self })
    }
}
