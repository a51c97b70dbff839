//! Search to a bounded depth, on the relational engine.
//!
//! The atoms are the actions, an internal action for each part, and each part's states with its own
//! error. A relation holds the action of each step, if it has one, and another each part's state.

use cavil_relational::{Bounds, Error, Expr, Formula, Options, Relation, Session, TupleSet};
use cavil_sat::{Backend, Budget};

use crate::lts::TAU;
use crate::{Alphabet, ERROR, Label, Lts, State};

struct Part<'a> {
    lts: &'a Lts,
    /// The atom of its first state. That of its error follows its last.
    first: usize,
    alphabet: Expr,
    /// Source, action and target.
    moves: Expr,
}

/// A way to a fault in at most `depth` steps, if there is one. It need not be the shortest.
pub fn search_to_depth(
    systems: &[&Lts],
    deadlock_is_a_fault: bool,
    depth: usize,
    backend: &Backend,
    budget: &Budget,
) -> Result<Option<Vec<Option<Label>>>, Error> {
    let labels =
        Vec::from_iter(Alphabet::from_iter(systems.iter().flat_map(|it| it.alphabet()).cloned()));
    let actions = labels.len() + systems.len();
    let (mut atoms, mut parts) = (actions, Vec::new());
    for (at, lts) in systems.iter().enumerate() {
        budget.spend(8 * lts.transition_count() as u64)?;
        let action = |own: u32| match lts.label(own) {
            Some(label) => labels.partition_point(|it| it < label),
            None => labels.len() + at,
        };
        parts.push(Part::new(lts, atoms, action)?);
        atoms += lts.size() + 1;
    }
    let (mut bounds, mut formulas, mut steps) = (Bounds::new(atoms), Vec::new(), Vec::new());
    let mut states =
        Vec::from_iter(parts.iter().map(|part| Expr::atom(part.atom(part.lts.initial()))));
    for _ in 0..depth {
        budget.spend(200 * (1 + parts.len() as u64))?;
        let step = Relation::new("step", 1);
        bounds.bound_above(&step, TupleSet::range(0..actions))?;
        formulas.push(step.lone());
        // The steps without an action come last.
        formulas.extend(steps.last().map(|last: &Relation| step.some().implies(&last.some())));
        for (part, state) in std::iter::zip(&parts, &mut states) {
            let next = Relation::new("state", 1);
            bounds.bound_above(&next, TupleSet::range(part.first..part.atom(ERROR) + 1))?;
            let targets = step.join(&state.join(&part.moves));
            let takes_part = step.intersection(&part.alphabet).some();
            formulas.extend([
                next.one(),
                Formula::if_else(&takes_part, &next.is_in(&targets), &next.equals(state)),
            ]);
            *state = Expr::clone(&next);
        }
        steps.push(step);
    }
    let last = Vec::from_iter(std::iter::zip(&parts, &states));
    let violation =
        Formula::any(last.iter().map(|(part, state)| state.equals(&Expr::atom(part.atom(ERROR)))));
    formulas.push(if deadlock_is_a_fault {
        violation.or(&deadlock(&last, actions)?)
    } else {
        violation
    });

    let mut options = Options::default();
    (options.solver, options.symmetry_breaking) = (backend.clone(), false);
    let mut session = Session::new(bounds, options)?;
    formulas.iter().try_for_each(|formula| session.assert(formula))?;
    Ok(session.solve(&[], budget)?.instance().map(|instance| {
        let taken = steps.iter().filter_map(|step| instance.tuples(step)?.iter().next());
        taken.map(|action| labels.get(action[0]).cloned()).collect()
    }))
}

/// That each action is refused by a part that has it, and that they have not terminated.
fn deadlock(last: &[(&Part, &Expr)], actions: usize) -> Result<Formula, Error> {
    let (mut refused, mut ended, mut done) = (Expr::none(1), Vec::new(), Vec::new());
    for &(part @ Part { lts, .. }, state) in last {
        let offered = state.join(&part.moves).join(&Expr::univ());
        refused = refused.union(&part.alphabet.difference(&offered));
        let ends = lts.states().filter(|&it| lts.is_end(it)).map(|it| [part.atom(it)]);
        let has_ended = state.is_in(&Expr::constant(TupleSet::new(1, ends)?));
        done.push(if lts.can_end() { has_ended.clone() } else { offered.some() });
        ended.push(has_ended);
    }
    let is_stuck = Expr::constant(TupleSet::range(0..actions)).is_in(&refused);
    Ok(is_stuck.and(&Formula::any(ended).and(&Formula::all(done)).not()))
}

impl<'a> Part<'a> {
    fn new(lts: &'a Lts, first: usize, action: impl Fn(u32) -> usize) -> Result<Self, Error> {
        let atom = |state: State| first + lts.size().min(state as usize);
        let moves = lts.states().flat_map(|from| lts.moves(from).iter().map(move |it| (from, it)));
        let moves = moves.map(|(from, &(own, to))| [atom(from), action(own), atom(to)]);
        let alphabet = (0..lts.alphabet().len() as u32).chain([TAU]).map(|own| [action(own)]);
        let alphabet = Expr::constant(TupleSet::new(1, alphabet)?);
        Ok(Self { lts, first, alphabet, moves: Expr::constant(TupleSet::new(3, moves)?) })
    }

    fn atom(&self, state: State) -> usize {
        self.first + self.lts.size().min(state as usize)
    }
}
