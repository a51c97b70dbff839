//! All runs of a program at once, as circuits: up to a bound, or of any length by induction.

mod control;
mod facts;
mod floats;
mod guards;
mod induction;
mod instructions;
mod memory;
mod shape;
mod values;

use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use cavil_sat::{Backend, Bits, Budget, Circuit, CircuitSolver, Lit, SolveError, Stop};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::program::{Operand, PLAIN};
use crate::{Ending, Program, Scalar};
use control::Activation;
use guards::{Guard, Guards};
use induction::Site;
use memory::Memory;
use shape::{Effects, Loops};
use values::Value;

/// The steps that the interpreter may count for filling objects, which here costs nothing.
const LARGE_OBJECTS: u64 = 20_000_000;

/// How far loops and recursion are followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Depth {
    /// For so many further passes and calls. Every model is a run.
    Bounded(u64),
    /// For ever, by induction over so many passes. Every run is a model.
    Inductive(u32),
}

/// The conditions under which a run does each thing, with no undefined behaviour before.
pub(crate) struct Unwound {
    pub violates: Lit,
    pub is_undefined: Lit,
    pub is_unsupported: Lit,
    pub is_unfinished: Lit,
    pub goals: FxHashMap<u32, Lit>,
    /// Whether the circuit grew too large, so that a higher bound would give no more.
    pub is_cut: bool,
    /// No run within it takes the interpreter more steps than this.
    pub steps: u64,
    /// Whether nothing has gone wrong up to the instruction in hand.
    is_sound: Lit,
    inputs: Vec<(Lit, Bits)>,
    claims: IndexMap<(Site, usize), Claim>,
}

/// A guessed fact.
struct Claim {
    is_believed: Lit,
    is_broken: Lit,
}

/// A solver, to which it dereferences, that is kept from one bound to the next. An input at the same
/// point of a run keeps its variables, so the circuits share their gates and what was learned of them.
pub(crate) struct Unwinder<'a> {
    program: &'a Program,
    solver: CircuitSolver,
    loops: Vec<Loops>,
    points: Points,
}

/// A point is a number for some calls and passes within each other.
#[derive(Default)]
struct Points {
    /// By the point around, the instruction, and the number of the pass.
    within: FxHashMap<(usize, usize, u64), usize>,
    inputs: FxHashMap<(usize, usize), Bits>,
}

/// Some paths that have come to the same instruction.
#[derive(Clone)]
struct State {
    guard: Guard,
    globals: Vec<Value>,
    locals: Vec<Value>,
    temporaries: Vec<Value>,
}

struct Walk<'a> {
    program: &'a Program,
    loops: &'a [Loops],
    depth: Depth,
    budget: &'a Budget,
    circuit: &'a mut Circuit,
    /// How many of the gates have been paid for.
    paid: usize,
    points: &'a mut Points,
    /// There is none within an induction, which stands for many.
    point: Option<usize>,
    guards: Guards,
    memory: Memory,
    calls: Vec<Activation>,
    effects: FxHashMap<(u32, Option<usize>), Rc<Effects>>,
    /// What was read where nothing is known, by the object, the write and the offset.
    unknown_bytes: FxHashMap<(u32, usize, Bits), (Lit, Value)>,
    /// The recursive functions whose bodies are being followed, with their outermost arguments.
    summarised: Vec<(u32, Vec<Value>)>,
    /// Whether the paths in hand are taken to go well.
    is_assuming: bool,
    unwound: Unwound,
}

impl<'a> Unwinder<'a> {
    pub fn new(program: &'a Program, backend: &Backend) -> Self {
        let loops = program.functions.iter().map(shape::loops).collect();
        Self { program, solver: CircuitSolver::new(backend), loops, points: Points::default() }
    }

    pub fn unwind(&mut self, depth: Depth, budget: &Budget) -> Result<Unwound, Stop> {
        let (program, never, (goals, inputs, claims)) =
            (self.program, Lit::FALSE, Default::default());
        let (calls, effects, unknown_bytes, summarised) = Default::default();
        let mut walk = Walk {
            program,
            loops: &self.loops,
            depth,
            budget,
            paid: self.solver.node_count(),
            circuit: &mut self.solver,
            points: &mut self.points,
            point: matches!(depth, Depth::Bounded(_)).then_some(0),
            guards: Guards::new(),
            memory: Memory::new(program.first_object_tag()),
            calls,
            effects,
            unknown_bytes,
            summarised,
            is_assuming: false,
            unwound: Unwound {
                violates: never,
                is_undefined: never,
                is_unsupported: never,
                is_unfinished: never,
                is_cut: false,
                steps: LARGE_OBJECTS,
                is_sound: Lit::TRUE,
                goals,
                inputs,
                claims,
            },
        };
        for &(size, _) in &program.objects {
            walk.memory.allocate(Bits::constant(size.into()), PLAIN);
        }
        let globals = vec![values::plain(Bits::constant(0)); program.globals.len()];
        walk.enter(0, Vec::new(), State::new(Guard::ALWAYS, globals))?;
        Ok(walk.unwound)
    }

    /// The inputs of the run in the solver's latest model.
    pub fn inputs(&self, unwound: &Unwound) -> Vec<i128> {
        let read = unwound.inputs.iter().filter(|it| self.value(it.0));
        read.map(|it| self.integer(&it.1).unwrap_or_default()).collect()
    }

    /// Drops each guessed fact that can be the first to fail (Flanagan and Leino's Houdini). The
    /// others hold, and these are the assumptions that say so. It can be called again after a stop.
    pub fn invariants(
        &mut self,
        unwound: &mut Unwound,
        budget: &Budget,
    ) -> Result<Vec<Lit>, SolveError> {
        loop {
            let mut assumptions = Vec::from_iter(unwound.claims.values().map(|it| it.is_believed));
            assumptions.push(self.or_all(unwound.claims.values().map(|it| it.is_broken)));
            if !self.solve(&assumptions, budget)? {
                assumptions.pop();
                return Ok(assumptions);
            }
            unwound.claims.retain(|_, claim| !self.value(claim.is_broken));
        }
    }
}

impl Deref for Unwinder<'_> {
    type Target = CircuitSolver;

    fn deref(&self) -> &CircuitSolver {
        &self.solver
    }
}

impl DerefMut for Unwinder<'_> {
    fn deref_mut(&mut self) -> &mut CircuitSolver {
        &mut self.solver
    }
}

impl State {
    fn new(guard: Guard, globals: Vec<Value>) -> Self {
        Self { guard, globals, locals: Vec::new(), temporaries: Vec::new() }
    }

    fn variable(&self, variable: Operand) -> &Value {
        match variable {
            Operand::Local(at) => &self.locals[at as usize],
            Operand::Global(at) => &self.globals[at as usize],
            Operand::Temporary(at) => &self.temporaries[at as usize],
            _ => unreachable!("this is no variable"),
        }
    }

    fn variable_mut(&mut self, variable: Operand) -> &mut Value {
        match variable {
            Operand::Local(at) => &mut self.locals[at as usize],
            Operand::Global(at) => &mut self.globals[at as usize],
            Operand::Temporary(at) => &mut self.temporaries[at as usize],
            _ => unreachable!("this is no variable"),
        }
    }
}

impl Walk<'_> {
    fn pay(&mut self, work: u64) -> Result<(), Stop> {
        let gates = self.circuit.node_count()
            - std::mem::replace(&mut self.paid, self.circuit.node_count());
        self.unwound.steps += work;
        self.budget.spend(4 * work + 2 * gates as u64)
    }

    /// Follows a call, or a pass of a loop, as a point of its own.
    fn within<T>(
        &mut self,
        at: usize,
        count: Option<u64>,
        follow: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (outer, next) = (self.point, self.points.within.len() + 1);
        self.point = outer
            .zip(count)
            .map(|(outer, count)| *self.points.within.entry((outer, at, count)).or_insert(next));
        let followed = follow(self);
        self.point = outer;
        followed
    }

    fn input(&mut self, guard: Guard, ty: Scalar, at: usize) -> Bits {
        let Some(point) = self.point else { return values::fresh(self.circuit, ty) };
        let input = self
            .points
            .inputs
            .entry((point, at))
            .or_insert_with(|| values::fresh(self.circuit, ty));
        self.unwound.inputs.push((self.guards.lit(guard), input.clone()));
        input.clone()
    }

    /// These paths go no further.
    fn end(&mut self, guard: Guard, ending: Ending) {
        self.note(self.guards.lit(guard), ending);
    }

    /// The runs on which `condition` holds end here. Their paths are still followed, as that keeps the
    /// guards simple, but nothing that they do counts.
    fn end_if(&mut self, guard: Guard, condition: Lit, ending: Ending) {
        let ends = self.circuit.and(self.guards.lit(guard), condition);
        if ends != Lit::FALSE {
            self.note(ends, ending);
            self.unwound.is_sound = self.circuit.and(self.unwound.is_sound, !ends);
        }
    }

    fn note(&mut self, ends: Lit, ending: Ending) {
        let ends = self.circuit.and(ends, self.unwound.is_sound);
        let kind = match self.program.judged(ending) {
            // A circuit that is cut short stands for no run that goes well, so it always counts.
            Ending::Unfinished => &mut self.unwound.is_unfinished,
            _ if self.is_assuming => return,
            Ending::Halted => return,
            Ending::Violated(_) => &mut self.unwound.violates,
            Ending::Overflowed | Ending::Undefined(_) => &mut self.unwound.is_undefined,
            Ending::Unsupported(_) => &mut self.unwound.is_unsupported,
        };
        *kind = self.circuit.or(*kind, ends);
    }
}
