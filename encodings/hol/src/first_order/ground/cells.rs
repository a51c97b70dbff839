//! Functions. A cell is a function at some arguments, and has exactly one value.
//!
//! Symmetry is broken by least numbers: the cells are in one sequence, and each has a value that
//! was met before it, as an argument or a value, or else the least one that was not.

use cavil_sat::{Budget, Stop};

use super::sat::TRUE;
use super::{Grounding, tuples};
use crate::first_order::clauses::Role;

/// How many cells of one sort, constants aside, are in the sequence.
const MOST_ORDERED_CELLS: usize = 400;
/// Up to this many values exclude one another in pairs.
const MOST_PAIRWISE: usize = 12;

#[derive(Default)]
pub(super) struct Cells {
    all: Vec<Cell>,
    sequences: Vec<Sequence>,
}

struct Cell {
    symbol: usize,
    arguments: Vec<usize>,
    /// The variable of each value.
    atoms: Vec<i32>,
    /// One of these holds if it has one of those values.
    cover: Vec<i32>,
    order: Option<Order>,
}

/// A cell's place in the sequence.
struct Order {
    /// The cell of the same sort before it.
    previous: Option<usize>,
    /// How many elements have been met for certain, and how many values it can have.
    met: usize,
    width: usize,
    /// For each element from `met` on, that this cell or an earlier one has it.
    reached: Vec<i32>,
}

/// The state of the sequence for one sort.
#[derive(Clone, Default)]
struct Sequence {
    last: Option<usize>,
    length: usize,
    met: usize,
}

impl Grounding<'_> {
    /// Makes the cells and values that the elements up to `self.bounds` add to those up to `old`.
    pub(super) fn grow_cells(&mut self, old: &[usize], budget: &Budget) -> Result<(), Stop> {
        let clauses = self.clauses;
        let is_function =
            |&it: &usize| clauses.roles[it] == Role::Open && clauses.symbols[it].result.is_some();
        let functions = (0..clauses.symbols.len()).filter(is_function);
        let (constants, mut functions): (Vec<usize>, Vec<usize>) =
            functions.partition(|&it| clauses.symbols[it].is_constant());
        functions.sort_by_key(|&it| clauses.symbols[it].parameters.len());
        if self.cells.sequences.is_empty() {
            let sequence = |met| Sequence { met, ..Sequence::default() };
            self.cells.sequences = clauses.sorts.iter().map(|it| sequence(it.named)).collect();
            constants.into_iter().for_each(|constant| self.add_cell(constant, &[]));
        }
        let (mut takers, mut first_sorts) = (vec![Vec::new(); old.len()], vec![None; old.len()]);
        let extents = |function: usize| {
            clauses.symbols[function].parameters.iter().map(|&it| clauses.sorts[it].extent)
        };
        for &function in &functions {
            extents(function).for_each(|extent| takers[extent].push(function));
        }
        takers.iter_mut().for_each(Vec::dedup);
        for (at, sort) in clauses.sorts.iter().enumerate().rev() {
            first_sorts[sort.extent] = Some(at);
        }
        // One element at a time, for the extent that has fewest.
        let mut additions: Vec<(usize, usize)> = (0..old.len())
            .flat_map(|it| (old[it]..self.bounds[it]).map(move |element| (element, it)))
            .collect();
        additions.sort_unstable();
        let (mut bounds, mut origins) = (old.to_vec(), Vec::new());
        for (element, extent) in additions {
            origins.extend(first_sorts[extent].and_then(|sort| self.origin(sort, element)));
            bounds[extent] += 1;
            budget.spend(1 + takers[extent].len() as u64)?;
            for &function in &takers[extent] {
                let new = Vec::from_iter(extents(function).map(|it| bounds[it]));
                let old = Vec::from_iter(
                    extents(function).map(|it| bounds[it] - usize::from(it == extent)),
                );
                tuples::for_each_new(&old, &new, |arguments| {
                    self.add_cell(function, arguments);
                    budget.spend(8)
                })?;
            }
        }
        for cell in 0..self.cells.all.len() {
            self.extend_cell(cell);
            budget.spend(1 + self.sat.take_work())?;
        }
        for (extent, element, cell) in origins {
            let exists = self.more_than(extent, element);
            self.sat.add([-exists, self.cells.reached(cell, element)]);
        }
        Ok(())
    }

    /// The last cell that can give this element, if the element need not exist unless one does.
    fn origin(&self, sort: usize, element: usize) -> Option<(usize, usize, Option<usize>)> {
        let (extent, sequence) = (self.clauses.sorts[sort].extent, &self.cells.sequences[sort]);
        let applies = self.request.is_generated
            && self.request.cycles.is_none()
            && self.clauses.sorts[sort].is_generated;
        (applies && element >= sequence.met.max(1) && sequence.length < MOST_ORDERED_CELLS)
            .then_some((extent, element, sequence.last))
    }

    fn add_cell(&mut self, symbol: usize, arguments: &[usize]) {
        let (declared, cells) = (&self.clauses.symbols[symbol], &mut self.cells);
        let Some(sort) = declared.result else { return };
        if self.request.cycles.is_some_and(|cycles| !cycles.is_least(arguments)) {
            return;
        }
        let is_ordered =
            self.request.cycles.is_none() && cells.sequences[sort].length < MOST_ORDERED_CELLS;
        let order = is_ordered.then(|| {
            for (&parameter, argument) in std::iter::zip(&declared.parameters, arguments) {
                cells.sequences[parameter].met = cells.sequences[parameter].met.max(argument + 1);
            }
            let sequence = &mut cells.sequences[sort];
            sequence.length += usize::from(!arguments.is_empty());
            let (previous, met) = (sequence.last.replace(cells.all.len()), sequence.met);
            let width = cells.order(previous).map_or(met, |it| it.width.max(met)) + 1;
            Order { previous, met, width, reached: Vec::new() }
        });
        let (atoms, cover) = Default::default();
        cells.all.push(Cell { symbol, arguments: arguments.to_vec(), atoms, cover, order });
    }

    /// Gives a cell the values that it lacks.
    fn extend_cell(&mut self, at: usize) {
        let (clauses, cell) = (self.clauses, &self.cells.all[at]);
        let (symbol, declared) = (cell.symbol, &clauses.symbols[cell.symbol]);
        let Some(extent) = declared.result.map(|sort| clauses.sorts[sort].extent) else { return };
        let (bound, width) =
            (self.bounds[extent], cell.order.as_ref().map_or(usize::MAX, |it| it.width));
        if cell.atoms.len() >= bound.min(width) {
            return;
        }
        let (mut tuple, first_new) = (cell.arguments.clone(), cell.atoms.len());
        let mut total = self.absences(&declared.parameters, &tuple);
        tuple.push(0);
        let is_counted =
            !clauses.extents[extent].is_monotonic || clauses.extents[extent].within.is_some();
        for value in first_new..bound.min(width) {
            tuple[declared.parameters.len()] = value;
            let atom = self.new_atom(symbol, &tuple);
            if is_counted {
                let exists = self.more_than(extent, value);
                self.sat.add([-atom, exists]);
            }
            self.add_value(at, atom);
        }
        total.extend(&self.cells.all[at].atoms);
        if bound < width {
            total.push(self.more_than(extent, bound));
        }
        self.sat.add(total);
    }

    fn add_value(&mut self, at: usize, atom: i32) {
        let (cells, sat) = (&mut self.cells, &mut self.sat);
        let value = cells.all[at].atoms.len();
        if let Some(&Order { previous, met, .. }) =
            cells.order(Some(at)).filter(|it| value >= it.met)
        {
            if value > met {
                sat.add([-atom, cells.reached(previous, value - 1)]);
            }
            let reached = sat.fresh();
            sat.add([-reached, atom, cells.reached(previous, value)]);
            cells.all[at].order.iter_mut().for_each(|order| order.reached.push(reached));
        }
        let cell = &mut cells.all[at];
        if cell.cover.len() == MOST_PAIRWISE {
            let any = sat.fresh();
            cell.cover.drain(..).for_each(|earlier| sat.add([-earlier, any]));
            cell.cover.push(any);
        }
        cell.cover.iter().for_each(|&earlier| sat.add([-atom, -earlier]));
        cell.cover.push(atom);
        cell.atoms.push(atom);
    }
}

impl Cells {
    fn order(&self, cell: Option<usize>) -> Option<&Order> {
        self.all[cell?].order.as_ref()
    }

    /// That `element` is met by the end of this cell.
    fn reached(&self, cell: Option<usize>, element: usize) -> i32 {
        let Some(order) = self.order(cell) else { return -TRUE };
        element
            .checked_sub(order.met)
            .map_or(TRUE, |at| order.reached.get(at).copied().unwrap_or(-TRUE))
    }
}
