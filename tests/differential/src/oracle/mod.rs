//! Brute force on the tester's own syntax tree. It shares no code with Cavil.
//!
//! A *run* evaluates the axioms and the claim in three-valued logic, and picks a value for each
//! unknown when it first needs one. A run that ends in a definite counterexample is one, whatever the
//! unknowns that it never needed. If no sequence of picks does so, and every pick was from all the
//! values of its type, there is none.

mod calls;
mod equality;
mod evaluate;
mod import;
mod listing;
mod picks;
mod primitives;
mod quantifiers;
mod value;

use std::rc::Rc;

use cavil_logic::{Model, Problem};
use rustc_hash::FxHashMap;

use crate::syntax::{Case, Catalogue, Datatype, Declaration, Restriction, Substitution, Term, Ty};
use calls::Unfolding;
use listing::Listing;
use picks::Picks;
use value::{Answer, Doubt, Env, Value};

/// The steps for going through the picks in order, and then again for picking at random.
const STEPS: u64 = 12_000;
const MOST_RANDOM_RUNS: usize = 100;
const DEEPEST: usize = 250;

/// The size of each sort.
pub type Sizes = Vec<(&'static str, Size)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    Finite(usize),
    Infinite,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Counterexample,
    NoCounterexample,
    Undecided,
}

pub struct Oracle<'a> {
    catalogue: &'a Catalogue,
    case: &'a Case,
    sizes: Sizes,
    /// A model of Cavil's, whose variables and constants are not to be picked.
    given: Option<(&'a Problem, &'a Model)>,
    /// What a counterexample makes true.
    goals: Vec<Term>,
    picks: Picks,
    steps_left: u64,
    depth: usize,
    /// The unknowns that this run has needed, each with its curried type.
    unknowns: Vec<(Rc<str>, Ty, Value)>,
    /// How often an unknown was read.
    readings: u64,
    /// What each [`Value::Knot`] stands for, once that is known.
    knots: Vec<Option<Value>>,
    /// The calls of this run that build codata, each with its arguments and its knot.
    shared_calls: Vec<(Rc<Unfolding>, Vec<Value>, usize)>,
    /// For each far value in use, the values that it is known to differ from.
    landmarks: Vec<Vec<Value>>,
    listings: FxHashMap<Ty, Rc<Listing>>,
    /// By the address of the call, which the entry keeps alive.
    unfoldings: FxHashMap<usize, (Term, Rc<Unfolding>)>,
}

impl<'a> Oracle<'a> {
    pub fn new(catalogue: &'a Catalogue, case: &'a Case) -> Self {
        Self {
            catalogue,
            case,
            sizes: Sizes::new(),
            given: None,
            goals: goals(catalogue, case),
            picks: Picks::in_order(),
            steps_left: 0,
            depth: 0,
            unknowns: Vec::new(),
            readings: 0,
            knots: Vec::new(),
            shared_calls: Vec::new(),
            landmarks: Vec::new(),
            listings: FxHashMap::default(),
            unfoldings: FxHashMap::default(),
        }
    }

    /// Whether there is a counterexample in which the sorts have these sizes.
    pub fn search(&mut self, sizes: Sizes) -> Verdict {
        self.given = None;
        self.decide(sizes)
    }

    /// Whether this model is a counterexample, for some choice of the unspecified values.
    pub fn judge(&mut self, problem: &'a Problem, model: &'a Model) -> Verdict {
        let size = |sort| {
            let found = model.domains.iter().find(|it| problem.theory.show_type(it.0) == sort);
            (sort, Size::Finite(found.map_or(1, |it| *it.1)))
        };
        self.given = Some((problem, model));
        self.decide(self.case.sorts().into_iter().map(size).collect())
    }

    fn decide(&mut self, sizes: Sizes) -> Verdict {
        if self.sizes != sizes {
            self.sizes = sizes;
            self.listings.clear();
        }
        (self.picks, self.steps_left) = (Picks::in_order(), STEPS);
        let mut is_exact = true;
        loop {
            match self.run() {
                Ok(true) => return Verdict::Counterexample,
                Ok(false) | Err(Doubt::Impossible) => {}
                Err(Doubt::Unknown) => is_exact = false,
                Err(Doubt::Exhausted) => break,
            }
            match self.picks.advance() {
                true => {}
                false if is_exact && self.picks.is_complete => return Verdict::NoCounterexample,
                false if self.picks.is_trivial => return Verdict::Undecided,
                false => break,
            }
        }
        (self.picks, self.steps_left) = (Picks::at_random(self.case.seed), STEPS);
        let mut runs = (0..MOST_RANDOM_RUNS).map(|_| self.run());
        match runs.find(|it| matches!(it, Ok(true) | Err(Doubt::Exhausted))) {
            Some(Ok(true)) => Verdict::Counterexample,
            _ => Verdict::Undecided,
        }
    }

    /// Whether the current picks give a counterexample.
    fn run(&mut self) -> Answer<bool> {
        self.unknowns.clear();
        self.shared_calls.clear();
        self.spend(5)?;
        let goals = self.goals.clone();
        self.any(&goals, |this, goal| Ok(!this.truth(goal, &Env::default())?)).map(|fails| !fails)
    }

    fn spend(&mut self, steps: u64) -> Answer<()> {
        self.steps_left = self.steps_left.saturating_sub(steps);
        if self.steps_left == 0 { Err(Doubt::Exhausted) } else { Ok(()) }
    }

    fn descend<T>(&mut self, step: impl FnOnce(&mut Self) -> Answer<T>) -> Answer<T> {
        self.spend(1)?;
        if self.depth == DEEPEST {
            return Err(Doubt::Unknown);
        }
        self.depth += 1;
        let answer = step(self);
        self.depth -= 1;
        answer
    }

    /// True if any test is, and otherwise unknown if any is.
    fn any<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut test: impl FnMut(&mut Self, T) -> Answer<bool>,
    ) -> Answer<bool> {
        let mut otherwise = Ok(false);
        for item in items {
            match test(self, item) {
                Ok(false) => {}
                Err(Doubt::Unknown) => otherwise = Err(Doubt::Unknown),
                decisive => return decisive,
            }
        }
        otherwise
    }

    fn datatype(&self, ty: &Ty) -> Option<&'a Datatype> {
        let declared = self.case.declarations.iter().flat_map(|it| match it {
            Declaration::Datatypes(group) => &group[..],
            _ => &[],
        });
        declared
            .chain(&self.catalogue.datatypes)
            .find(|it| it.ty.name() == ty.name())
            .map(|it| &**it)
    }

    fn restriction(&self, ty: &Ty) -> Option<&'a Restriction> {
        self.case.declarations.iter().find_map(|it| match it {
            Declaration::Restriction(it) if it.ty == *ty => Some(it),
            _ => None,
        })
    }
}

/// The negated claim, the axioms, and that each typedef and quotient has a value. An axiom for all
/// types can fail at one of a few, but is never known to hold.
fn goals(catalogue: &Catalogue, case: &Case) -> Vec<Term> {
    let mut goals = vec![catalogue.apply("not", [case.claim.clone()])];
    for declaration in &case.declarations {
        match declaration {
            Declaration::Axiom(formula) if formula.mentions_type("a") => {
                let types = ["Unit", "Bool", "Nat"].into_iter().chain(case.sorts());
                let at = |ty| formula.instantiate(&Substitution(vec![("a", Ty::plain(ty))]));
                goals.extend(types.map(at));
                goals.extend(
                    catalogue.symbol("unknown").map(|it| Term::apply(it, Ty::bool(), vec![])),
                );
            }
            Declaration::Axiom(formula) => goals.push(formula.clone()),
            Declaration::Restriction(it) => {
                goals.push(catalogue.apply("exists", [it.members.clone()]))
            }
            _ => {}
        }
    }
    goals
}
