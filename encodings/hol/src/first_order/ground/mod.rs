//! Clauses over finite domains, in one SAT solver that keeps what it has learnt as they grow.
//!
//! Each extent has a literal for "more than k elements". Only the assumption that there are no
//! more than the bound limits a model, so the failed assumptions say which extents must grow, and
//! a refutation that uses none holds at every size, infinite ones included.

mod cells;
mod cycles;
mod decode;
mod instances;
mod sat;
mod table;
mod tuples;

use cavil_sat::{Backend, Budget, SolveError};

use super::clauses::{Clause, Clauses, Role};
use super::{Halt, Step};
use cells::Cells;
pub(super) use cycles::Cycles;
use sat::{Sat, TRUE, WORK_PER_CLAUSE};
use table::Table;

/// A clause with at most this many instances gets them all at once.
const FEW_INSTANCES: u64 = 3_000;
/// So do the clauses that no predicate guards, with up to an equal share of this many. Candidates
/// violate those so often that waiting for them to is slow.
const UNGUARDED_INSTANCES: u64 = 800_000;
/// The most work that loading one solver may take, which keeps it within about a gigabyte.
const MOST_LOADING_WORK: u64 = 120_000_000;
const BYTES_PER_UNIT_OF_WORK: u64 = 7;

/// Which models are looked for.
#[derive(Clone, Default)]
pub(super) struct Request {
    /// The fewest elements of each extent.
    pub least: Vec<usize>,
    /// Whether a model with a smaller one inside may be passed over.
    pub is_generated: bool,
    pub cycles: Option<Cycles>,
    /// Whether even a clause with few instances gets only those that candidates violate.
    pub is_lazy: bool,
}

pub(super) enum Answer {
    Model,
    /// Any model has more than the bound in one of these extents.
    Outgrown(Vec<usize>),
}

pub(super) struct Grounding<'a> {
    clauses: &'a Clauses,
    request: Request,
    sat: Sat,
    bounds: Vec<usize>,
    /// For each extent and number, that it has more elements than that.
    more: Vec<Vec<i32>>,
    tables: Vec<Table>,
    cells: Cells,
    is_invariant: Vec<bool>,
    /// The latest candidate.
    assignment: Vec<bool>,
    /// The propositions that are assumed, each with its literal.
    assumed: Vec<(usize, i32)>,
    /// Those that the latest refutation used.
    blamed: Vec<(usize, i32)>,
    buffer: Vec<i32>,
}

impl Request {
    /// About how much work it takes to load a solver for these bounds.
    pub fn cost(&self, clauses: &Clauses, bounds: &[usize]) -> u64 {
        let size = |sort: usize| bounds[clauses.sorts[sort].extent];
        let functions = std::iter::zip(&clauses.symbols, &clauses.roles);
        let functions = functions.filter(|(it, role)| it.result.is_some() && **role == Role::Open);
        let values =
            functions.map(|(it, _)| tuples::count(it.columns().map(size)).saturating_mul(6));
        let instances =
            clauses.clauses.iter().map(|it| self.instances(clauses, it, bounds).unwrap_or(1));
        let total = values.chain(instances).fold(0, u64::saturating_add);
        total.saturating_mul(WORK_PER_CLAUSE) / self.cycles.map_or(1, |it| it.length as u64)
    }

    /// How many instances the clause has, if it is to get them all at once.
    fn instances(&self, clauses: &Clauses, clause: &Clause, bounds: &[usize]) -> Option<u64> {
        let count = tuples::count(clause.sorts.iter().map(|&it| bounds[clauses.sorts[it].extent]));
        let share = UNGUARDED_INSTANCES / clauses.clauses.len() as u64;
        let is_few = count <= FEW_INSTANCES || (count <= share && !clauses.is_guarded(clause));
        (is_few && !self.is_lazy).then_some(count)
    }
}

impl<'a> Grounding<'a> {
    /// A solver with no elements yet.
    pub fn new(clauses: &'a Clauses, request: Request, backend: &Backend) -> Self {
        let mut more: Vec<Vec<i32>> =
            request.least.iter().map(|&it| vec![TRUE; it.max(1)]).collect();
        for sort in &clauses.sorts {
            for extent in
                [Some(sort.extent), clauses.extents[sort.extent].within].into_iter().flatten()
            {
                more[extent] = vec![TRUE; more[extent].len().max(sort.named)];
            }
        }
        Self {
            clauses,
            is_invariant: request.cycles.map_or(Vec::new(), |_| cycles::invariant_symbols(clauses)),
            request,
            sat: Sat::new(backend),
            bounds: vec![0; more.len()],
            more,
            tables: clauses.symbols.iter().map(|_| Table::new()).collect(),
            cells: Cells::default(),
            assignment: Vec::new(),
            assumed: Vec::new(),
            blamed: Vec::new(),
            buffer: Vec::new(),
        }
    }

    /// The smallest bounds that could do.
    pub fn least_bounds(&self) -> Vec<usize> {
        self.more.iter().map(|more| more.iter().take_while(|&&it| it == TRUE).count()).collect()
    }

    /// Raises the bounds. The first call must raise them all.
    pub fn grow(&mut self, bounds: Vec<usize>, budget: &Budget) -> Step<()> {
        let [before, after] = [&self.bounds, &bounds].map(|it| self.request.cost(self.clauses, it));
        if after > MOST_LOADING_WORK {
            return Err(Halt::Unsuitable);
        }
        budget.reserve(after.saturating_sub(before) * BYTES_PER_UNIT_OF_WORK)?;
        let old = std::mem::replace(&mut self.bounds, bounds);
        self.grow_cells(&old, budget)?;
        Ok(self.grow_instances(&old, budget)?)
    }

    pub fn bounds(&self) -> &[usize] {
        &self.bounds
    }

    /// Gives propositions their values, in place of those assumed before.
    pub fn assume(&mut self, values: impl IntoIterator<Item = (usize, bool)>) {
        let literal = |(symbol, truth): (usize, bool)| {
            (symbol, self.new_atom(symbol, &[]) * if truth { 1 } else { -1 })
        };
        self.assumed = values.into_iter().map(literal).collect();
    }

    /// The propositions whose being true the latest [`Answer::Outgrown`] rests on.
    pub fn blamed(&self) -> impl Iterator<Item = usize> {
        self.blamed.iter().filter(|(_, literal)| *literal > 0).map(|(symbol, _)| *symbol)
    }

    /// Looks for a model within the bounds. It can be called again after the budget stopped it.
    pub fn solve(&mut self, budget: &Budget) -> Result<Answer, SolveError> {
        let extents = 0..self.bounds.len();
        let limits: Vec<i32> =
            extents.clone().map(|it| -self.more_than(it, self.bounds[it])).collect();
        // The limits come last, so that a refutation that can do without them is likelier to.
        let assumptions = Vec::from_iter(self.assumed.iter().map(|it| it.1).chain(limits.clone()));
        while self.sat.solver.solve(&assumptions, budget)? {
            self.assignment = self.sat.assignment();
            if !self.refine(&self.sizes(), budget)? {
                return Ok(Answer::Model);
            }
            budget.spend(self.sat.take_work())?;
        }
        let outgrown: Vec<usize> =
            extents.filter(|&it| self.sat.solver.failed(limits[it])).collect();
        self.blamed =
            self.assumed.iter().copied().filter(|it| self.sat.solver.failed(it.1)).collect();
        let excuses = self.blamed.iter().map(|it| -it.1);
        self.sat.add(outgrown.iter().map(|&it| -limits[it]).chain(excuses));
        Ok(Answer::Outgrown(outgrown))
    }

    /// The size of each extent in the candidate.
    fn sizes(&self) -> Vec<usize> {
        let counted = |it: usize| {
            self.more[it].iter().take_while(|&&more| self.assignment[more as usize]).count()
        };
        let size = |(at, extent): (usize, &super::clauses::Extent)| match extent.within {
            Some(within) => self.bounds[at].min(counted(within)),
            None if extent.is_monotonic => self.bounds[at],
            None => counted(at),
        };
        self.clauses.extents.iter().enumerate().map(size).collect()
    }

    fn more_than(&mut self, extent: usize, number: usize) -> i32 {
        while let Some(&fewer) =
            self.more[extent].last().filter(|_| self.more[extent].len() <= number)
        {
            let more = self.sat.fresh();
            self.sat.add([-more, fewer]);
            if let Some(within) = self.clauses.extents[extent].within {
                let room = self.more_than(within, self.more[extent].len());
                self.sat.add([-more, room]);
            }
            self.more[extent].push(more);
        }
        self.more[extent][number]
    }

    /// Literals of which one holds if some of these elements does not exist. In a monotonic sort
    /// such an element can be a copy, and needs no excuse.
    fn absences(&mut self, sorts: &[usize], elements: &[usize]) -> Vec<i32> {
        let mut absences = Vec::new();
        for (&sort, &element) in std::iter::zip(sorts, elements) {
            let extent = self.clauses.sorts[sort].extent;
            if !self.clauses.extents[extent].is_monotonic {
                let absent = -self.more_than(extent, element);
                if self.sat.fact(absent) != Some(false) && !absences.contains(&absent) {
                    absences.push(absent);
                }
            }
        }
        absences
    }

    /// The variable of an atom, made if need be.
    fn new_atom(&mut self, symbol: usize, tuple: &[usize]) -> i32 {
        let table = &mut self.tables[symbol];
        if let known @ 1.. = table.get(tuple.iter().copied()) {
            return known;
        }
        let atom = self.sat.fresh();
        table.set(tuple, atom);
        if let Some(cycles) = self.request.cycles.filter(|_| self.is_invariant[symbol]) {
            for times in 1..cycles.length {
                table.set(&Vec::from_iter(tuple.iter().map(|&it| cycles.turned(it, times))), atom);
            }
        }
        atom
    }
}
