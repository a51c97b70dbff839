//! The evaluator's entry points: judging a model, and evaluating a term in one.

use cavil_sat::{Budget, Stop};

use super::Evaluator;
use super::runtime::{Answer, Doubt, Env, Live, Thunk};
use crate::{Instance, Model, Problem, Reason, ReasonKind, Term, Theory, Type, Value, Var};

const EFFORTS: [usize; 4] = [1, 8, 64, 512];
const MOST_CHOICES: usize = 16;
/// However brief the patience, a large problem gets the steps to be gone through a few times.
const STEPS_PER_SUBTERM: u64 = 16;

/// How long the evaluator tries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Patience {
    /// Some tens of milliseconds, for one candidate among many.
    Brief,
    /// Some seconds.
    Full,
}

impl Patience {
    fn steps(self) -> u64 {
        if self == Self::Brief { 400_000 } else { 100_000_000 }
    }
}

/// Whether a model is a counterexample.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The axioms hold and the conjecture fails.
    Confirmed,
    /// It is not: the message says which formula is the wrong way, or which value is ill formed.
    Refuted(String),
    /// The evaluator cannot tell.
    Undecided(Reason),
}

/// A verdict, and what it rests on.
#[derive(Clone, Debug)]
pub struct Judgement {
    /// The verdict.
    pub verdict: Verdict,
    /// The first few unspecified values that the evaluation used.
    pub choices: Vec<Choice>,
    /// What it takes on trust about quotients. For definitions see [`Problem::trust`].
    pub assumes: Vec<Reason>,
}

/// The model's choice of a value that a definition leaves open, as in `hd [] = a1`.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    /// The unspecified function, which has the definition's name.
    pub function: Instance,
    /// Its arguments.
    pub arguments: Vec<Value>,
    /// Its result.
    pub result: Value,
}

impl Choice {
    /// The types of its arguments, and that of its result, which may be a function.
    #[doc(hidden)]
    pub fn types(&self, theory: &Theory) -> (Vec<Type>, Type) {
        let (mut given, last) = theory.type_of(&self.function).uncurried();
        let rest = given.split_off(self.arguments.len().min(given.len()));
        (given, Type::curried(rest, last))
    }
}

/// Judges whether `model` is a counterexample, provided that the definitions are consistent.
pub fn confirm(
    problem: &Problem,
    model: &Model,
    patience: Patience,
    budget: &Budget,
) -> Result<Judgement, Stop> {
    let footprint = problem.footprint(budget)?;
    let (mut choices, mut assumes) = (Vec::new(), Vec::new());
    let (mut open, steps) = (None, patience.steps() + STEPS_PER_SUBTERM * footprint.size);
    let answer = with_growing_effort(&problem.theory, model, steps, budget, |evaluator| {
        open = None;
        let env = evaluator.load_model(problem)?;
        let conjecture = (None, &problem.conjecture.formula);
        let axioms = footprint.axioms.iter().map(|axiom| (Some(&axiom.name), &axiom.formula));
        let mut wrong = None;
        let answer =
            evaluator.any([conjecture].into_iter().chain(axioms), |this, (axiom, formula)| {
                let truth =
                    this.truth(formula, &env).inspect_err(|_| _ = open.get_or_insert(axiom))?;
                wrong = (truth != axiom.is_some()).then(|| match axiom {
                    Some(name) => format!("the axiom {name} fails in it"),
                    None => "the conjecture holds in it".to_owned(),
                });
                Ok(wrong.is_some())
            });
        choices = std::mem::take(&mut evaluator.choices);
        if let (true, Some(message)) = (answer?, wrong) {
            return Ok(Verdict::Refuted(message));
        }
        open = None;
        let polymorphic: Vec<_> =
            problem.axioms.iter().filter(|it| !it.type_parameters.is_empty()).collect();
        if let Some(axiom) = polymorphic.first()
            && (footprint.truncated || !evaluator.extends_to_all_types(&polymorphic, &footprint)?)
        {
            let message = format!("the axiom {} is confirmed only at the types in use", axiom.name);
            return Ok(Verdict::Undecided(Reason::new(ReasonKind::Axiom, message)));
        }
        evaluator.check_type_definitions(footprint.types.iter(), &mut assumes)
    });
    let verdict = match answer {
        Err(Doubt::Stopped(stop)) => return Err(stop),
        Err(Doubt::Malformed(message)) => Verdict::Refuted(message.to_string()),
        Err(doubt) => Verdict::Undecided(match (open.flatten(), explain(&problem.theory, doubt)) {
            (Some(axiom), why) => {
                Reason::new(ReasonKind::Axiom, format!("the axiom {axiom} is unconfirmed: {why}"))
            }
            (None, why) => why,
        }),
        Ok(verdict) => verdict,
    };
    Ok(Judgement { verdict, choices, assumes })
}

/// The value in `model` of a term, which may use the conjecture's variables.
pub fn evaluate(
    problem: &Problem,
    model: &Model,
    term: &Term,
    patience: Patience,
    budget: &Budget,
) -> Result<Value, Reason> {
    let answer =
        with_growing_effort(&problem.theory, model, patience.steps(), budget, |evaluator| {
            let env = evaluator.load_model(problem)?;
            evaluator.describe(&env.delay(term))
        });
    answer.map_err(|doubt| explain(&problem.theory, doubt))
}

/// Whether a subset or quotient type has a value, when every uninterpreted type has one element
/// and every uninterpreted symbol the first value of its type; `None` if that cannot be told.
pub fn is_inhabited(theory: &Theory, ty: &Type, budget: &Budget) -> Option<bool> {
    let inhabited = with_growing_effort(
        theory,
        &Model::default(),
        Patience::Brief.steps(),
        budget,
        |evaluator| evaluator.has_a_value(ty),
    );
    inhabited.ok()
}

/// Runs `task` again with wider limits for as long as it is they that leave it in doubt.
fn with_growing_effort<T>(
    theory: &Theory,
    model: &Model,
    mut steps: u64,
    budget: &Budget,
    mut task: impl FnMut(&mut Evaluator) -> Answer<T>,
) -> Answer<T> {
    let mut doubt = None;
    for effort in EFFORTS {
        let mut evaluator = Evaluator::new(theory, model, budget, effort, steps);
        let answer = task(&mut evaluator);
        steps = evaluator.steps_left;
        match answer {
            Err(new) if !new.is_fatal() => {
                // Running out of steps on a retry says less than the doubt that led to the retry.
                doubt = if steps == 0 { doubt.or(Some(new)) } else { Some(new) };
            }
            answer => return answer,
        }
        if steps == 0 || !evaluator.hit_limit {
            break;
        }
    }
    Err(doubt.unwrap_or(Doubt::Diverges))
}

fn explain(theory: &Theory, doubt: Doubt) -> Reason {
    match doubt {
        Doubt::Stopped(stop) => stop.into(),
        Doubt::Malformed(message) => Reason::new(ReasonKind::Internal, &*message),
        Doubt::TooMany(ty) => {
            let message = format!(
                "it depends on more values of {} than could be examined",
                theory.show_type(&ty)
            );
            Reason::new(ReasonKind::Undecided, message)
        }
        Doubt::Diverges | Doubt::Needs(_) => {
            Reason::new(ReasonKind::Divergence, "its evaluation did not end within the limits")
        }
    }
}

impl Evaluator<'_> {
    /// Checks every value of the model, and binds the conjecture's variables.
    fn load_model(&mut self, problem: &Problem) -> Answer<Env> {
        let (model, variables) = (self.model, &problem.conjecture.variables);
        if model.variables.len() != variables.len() || model.domains.values().any(|size| *size == 0)
        {
            return Err(Doubt::Malformed("the model lacks a variable or has an empty type".into()));
        }
        for instance in model.constants.keys() {
            self.constant(instance)?;
        }
        let values = std::iter::zip(&model.variables, variables);
        let values =
            values.map(|(value, variable)| self.load(value, variable.ty()).map(Thunk::from));
        Ok(Env::default().with(variables, &values.collect::<Answer<Vec<Thunk>>>()?))
    }

    /// Subsets and quotients mean nothing unless they have a value, and the relation is symmetric
    /// and transitive. That the relation is so is taken on trust where it cannot be decided.
    fn check_type_definitions<'t>(
        &mut self,
        types: impl Iterator<Item = &'t Type>,
        assumes: &mut Vec<Reason>,
    ) -> Answer<Verdict> {
        assumes.clear();
        let theory = self.theory;
        // There is always the word 0, and the empty set.
        for ty in types.filter(|ty| theory.is_restricted(ty) && theory.family(ty).is_none()) {
            let reason = |what: &str| {
                Reason::new(
                    ReasonKind::TypeDefinition,
                    what.replace("{}", &self.theory.show_type(ty)),
                )
            };
            let empty = reason("{} is empty in this model");
            let improper = reason("the relation of {} is not symmetric and transitive");
            let trusted = reason("the relation of {} is symmetric and transitive");
            if !self.has_a_value(ty)? {
                return Ok(Verdict::Undecided(empty));
            }
            let Some(same) = self.theory.quotient_relation(ty) else { continue };
            match self.truth(&is_partial_equivalence(&same), &Env::default()) {
                Ok(true) => {}
                Ok(false) => return Ok(Verdict::Undecided(improper)),
                Err(fatal) if fatal.is_fatal() => return Err(fatal),
                Err(_) => assumes.push(trusted),
            }
        }
        Ok(Verdict::Confirmed)
    }

    fn has_a_value(&mut self, ty: &Type) -> Answer<bool> {
        self.exists_in(ty, &mut |this, value| match this.force(&value[0])? {
            hole @ Live::Hole(_) if this.theory.is_restricted(ty) => Err(Self::needs_shape(&hole)),
            _ => Ok(true),
        })
    }

    pub(super) fn note_choice(&mut self, function: Instance, arguments: &[Thunk], result: &Live) {
        if self.choices.len() < MOST_CHOICES
            && let Ok(arguments) = arguments.iter().map(|it| self.describe(it)).collect()
            && let Ok(result) = self.describe(&result.clone().into())
        {
            let choice = Choice { function, arguments, result };
            if !self.choices.contains(&choice) {
                self.choices.push(choice);
            }
        }
    }
}

fn is_partial_equivalence(same: &Term) -> Term {
    let base = same.ty().uncurried().0.remove(0);
    let [x, y, z] = ["x", "y", "z"].map(|name| Var::new(name, base.clone()));
    let related = |a: &Var, b: &Var| same.apply([a.term(), b.term()]);
    let transitive = related(&y, &z).implies(related(&x, &z));
    let body = related(&x, &y).implies(Term::all(vec![related(&y, &x), transitive]));
    Term::forall(vec![x, y, z], body)
}
