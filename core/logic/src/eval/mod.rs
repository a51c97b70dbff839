//! The trusted evaluator: call by need, in Kleene's three-valued logic.
//!
//! An answer follows from the model and the defining equations alone, so it holds in every
//! solution of those equations. Whatever cannot be established is a [`Doubt`], never a guess.
//! This file has the evaluation of terms. Its neighbours have one difficulty each.

mod arithmetic;
mod cases;
mod confirm;
mod describe;
mod environment;
mod equality;
mod fixed_point;
mod load;
mod polymorphism;
mod quantifier;
mod runtime;
mod sets;

use std::cell::RefCell;
use std::rc::Rc;

use cavil_sat::{Budget, deep};
use rustc_hash::FxHashMap;

use crate::{
    Cardinalities, Definition, Instance, Meaning, Model, Op, Quantifier, Recursion, Term, TermKind,
    Theory, Type, Value,
};
use cases::{Case, Split};
pub use confirm::{Choice, Judgement, Patience, Verdict, confirm, evaluate, is_inhabited};
use describe::Key;
use runtime::{Answer, Code, Doubt, Env, Live, State, Thunk};

const DEPTH_PER_EFFORT: usize = 2_000;
/// A step costs about this many of the budget's units.
const WORK_PER_STEP: u64 = 4;

struct Evaluator<'a> {
    theory: &'a Theory,
    model: &'a Model,
    budget: &'a Budget,
    /// Scales every limit, so that one hard part cannot starve the others.
    effort: usize,
    /// Whether more effort might have given more answers.
    hit_limit: bool,
    steps_left: u64,
    depth: usize,
    /// The case under examination of each enclosing quantifier, outermost first.
    cases: Vec<Case>,
    /// Constants and corecursive calls. Sharing the calls lets a cyclic result be seen to be one.
    shared: FxHashMap<(Instance, Vec<Key>), Thunk>,
    /// The shared calls on values that may have holes, which last only as long as their case.
    shared_in_cases: Vec<(Instance, Vec<Key>)>,
    settled_goals: FxHashMap<(Instance, Vec<Key>), bool>,
    finite_types: FxHashMap<Type, Rc<[Value]>>,
    /// Without families, and with them.
    cardinalities: [RefCell<Cardinalities>; 2],
    /// Whether an operand is being tried only to spare a split that an earlier one asked for.
    is_speculating: bool,
    /// Thunks that may contain themselves, and so must be cut to be freed.
    knots: Vec<Thunk>,
    choices: Vec<Choice>,
    /// Set while polymorphic axioms are checked at the types that the model leaves out.
    guesses: Option<polymorphism::Guesses<'a>>,
}

impl<'a> Evaluator<'a> {
    fn new(
        theory: &'a Theory,
        model: &'a Model,
        budget: &'a Budget,
        effort: usize,
        steps: u64,
    ) -> Self {
        Self {
            theory,
            model,
            budget,
            effort,
            hit_limit: false,
            steps_left: steps,
            depth: 0,
            cases: Vec::new(),
            shared: FxHashMap::default(),
            shared_in_cases: Vec::new(),
            settled_goals: FxHashMap::default(),
            finite_types: FxHashMap::default(),
            cardinalities: [Cardinalities::default(), Cardinalities::with_families()]
                .map(RefCell::new),
            is_speculating: false,
            knots: Vec::new(),
            choices: Vec::new(),
            guesses: None,
        }
    }

    /// Takes one step deeper, if the limits allow.
    fn descend<T>(&mut self, step: impl FnOnce(&mut Self) -> Answer<T>) -> Answer<T> {
        self.spend(1)?;
        if self.depth >= DEPTH_PER_EFFORT * self.effort {
            self.hit_limit = true;
            return Err(Doubt::Diverges);
        }
        self.depth += 1;
        let answer = deep(|| step(self));
        self.depth -= 1;
        answer
    }

    fn spend(&mut self, steps: u64) -> Answer<()> {
        self.budget.spend(steps.saturating_mul(WORK_PER_STEP))?;
        self.steps_left = self.steps_left.saturating_sub(steps);
        if self.steps_left == 0 { Err(Doubt::Diverges) } else { Ok(()) }
    }

    fn eval(&mut self, term: &Term, env: &Env) -> Answer<Live> {
        self.descend(|this| match term.kind() {
            TermKind::Var(variable) => this.force(env.get(variable)?),
            TermKind::Bool(value) => Ok(Live::Bool(*value)),
            TermKind::Number(value) => Ok(arithmetic::number(value, term.ty())),
            TermKind::Symbol(_) | TermKind::Apply(..) => this.eval_application(term, env),
            TermKind::Lambda(variable, body) => {
                let code = Code::Closure(variable.clone(), body.clone(), env.clone());
                Ok(Live::function(env.resolve(term.ty()), code))
            }
            TermKind::Quantified(quantifier, variables, body) => {
                let wanted = *quantifier == Quantifier::Exists;
                let found = this.exists(variables, env, &mut |this, values| {
                    Ok(this.truth(body, &env.with(variables, values))? == wanted)
                })?;
                Ok(Live::Bool(found == wanted))
            }
            TermKind::Let(variable, value, body) => {
                this.eval(body, &env.with(std::slice::from_ref(variable), &[env.delay(value)]))
            }
            TermKind::Match(subject, arms, otherwise) => {
                let data = match this.eval(subject, env)? {
                    Live::Data(data) => data,
                    other => return Err(Self::needs_shape(&other)),
                };
                match (arms.iter().find(|arm| arm.constructor == data.constructor), otherwise) {
                    (Some(arm), _) => this.eval(&arm.body, &env.with(&arm.fields, &data.fields)),
                    (None, Some(otherwise)) => this.eval(otherwise, env),
                    (None, None) => Err(Doubt::Malformed("a match lacks a case".into())),
                }
            }
            TermKind::Op(op, operands) => this.operate(*op, operands, term.ty(), env),
        })
    }

    fn operate(&mut self, op: Op, operands: &[Term], ty: &Type, env: &Env) -> Answer<Live> {
        let operand = |at: usize| env.delay(&operands[at]);
        Ok(Live::Bool(match op {
            Op::Not => !self.truth(&operands[0], env)?,
            Op::And => !self.any(operands, |this, it| Ok(!this.truth(it, env)?))?,
            Op::Or => self.any(operands, |this, it| this.truth(it, env))?,
            Op::Implies => self.any([false, true], |this, it| {
                Ok(this.truth(&operands[it as usize], env)? == it)
            })?,
            Op::Equal => self.equal(&operand(0), &operand(1))?,
            Op::Finite => self.is_finite(&operand(0), &env.resolve(operands[0].ty()))?,
            Op::If => {
                let branch = if self.truth(&operands[0], env)? { 1 } else { 2 };
                return self.eval(&operands[branch], env);
            }
            Op::Choose => return self.eval_choice(&operand(0), &operands[1], env),
            Op::Sum => {
                let ty = env.resolve(operands[0].ty());
                let members = match self.listed_elements(&operands[1], env)? {
                    Some(members) => members,
                    None => self.members(&operand(1), &ty)?.unwrap_or_default(),
                };
                return self.sum(&operand(0), &members, &ty);
            }
            Op::Convert => {
                let value = self.eval(&operands[0], env)?;
                return self.convert(value, &env.resolve(ty));
            }
            _ => {
                let (left, right) = (self.eval(&operands[0], env)?, self.eval(&operands[1], env)?);
                return self.calculate(op, left, right, &env.resolve(operands[0].ty()));
            }
        }))
    }

    fn truth(&mut self, formula: &Term, env: &Env) -> Answer<bool> {
        Self::as_bool(self.eval(formula, env)?)
    }

    fn as_bool(value: Live) -> Answer<bool> {
        match value {
            Live::Bool(value) => Ok(value),
            other => Err(Self::needs_shape(&other)),
        }
    }

    /// Kleene's disjunction: true if any test is, whatever the others; else in doubt if any is.
    fn any<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut test: impl FnMut(&mut Self, T) -> Answer<bool>,
    ) -> Answer<bool> {
        let mut doubt: Option<Doubt> = None;
        for item in items {
            let awaits_a_split =
                matches!(&doubt, Some(Doubt::Needs(it)) if matches!(**it, Split::Shape(_)));
            match self.speculating(self.is_speculating || awaits_a_split, |this| test(this, item)) {
                Ok(true) => return Ok(true),
                Ok(false) => {}
                Err(fatal) if fatal.is_fatal() => return Err(fatal),
                Err(new) => doubt = Some(doubt.map_or(new.clone(), |old| old.or(new))),
            }
        }
        doubt.map_or(Ok(false), Err)
    }

    /// Runs `step` as a speculation or not. What is remembered must not be one, which may give up.
    fn speculating<T>(&mut self, is_so: bool, step: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.is_speculating, is_so);
        let result = step(self);
        self.is_speculating = before;
        result
    }

    fn force(&mut self, thunk: &Thunk) -> Answer<Live> {
        let state = thunk.0.0.borrow().clone();
        match state {
            State::Done(answer) => answer,
            State::Open(hole) => self.look_up(&hole),
            State::Delayed(term, env) => {
                thunk.set(Err(Doubt::Diverges));
                let answer = self.speculating(false, |this| this.eval(&term, &env));
                thunk.set(answer.clone());
                answer
            }
        }
    }

    fn eval_application(&mut self, term: &Term, env: &Env) -> Answer<Live> {
        let (head, arguments) = term.spine();
        let arguments: Vec<Thunk> = arguments.iter().map(|it| env.delay(it)).collect();
        let TermKind::Symbol(Instance { symbol, types }) = head.kind() else {
            let function = self.eval(head, env)?;
            return self.apply_all(function, &arguments);
        };
        let instance = Instance { symbol: *symbol, types: env.types.apply(types) };
        match &env.goals {
            Some(goals) if goals.is_about(self.theory, *symbol) => {
                self.goal(goals, instance, arguments).map(Live::Bool)
            }
            _ => self.call(instance, arguments, env.resolve(term.ty())),
        }
    }

    /// A symbol applied to any number of arguments, which leaves a value of type `ty`.
    fn call(&mut self, instance: Instance, arguments: Vec<Thunk>, ty: Type) -> Answer<Live> {
        let symbol = &self.theory[instance.symbol];
        let arity = match &symbol.meaning {
            Meaning::Uninterpreted => 0,
            Meaning::Unspecified => symbol.ty.uncurried().0.len(),
            Meaning::Constructor(constructor) => constructor.fields.len(),
            Meaning::Defined(definition) => definition.parameters.len(),
        };
        let Some((needed, extra)) = arguments.split_at_checked(arity) else {
            return Ok(Live::function(ty, Code::Partial(instance, arguments)));
        };
        let value = match &symbol.meaning {
            Meaning::Constructor(_) => return Ok(Live::data(instance.symbol, ty, arguments)),
            Meaning::Defined(definition) => self.unfold(instance, definition, needed)?,
            Meaning::Uninterpreted => self.constant(&instance)?,
            Meaning::Unspecified => {
                let function = self.constant(&instance)?;
                let value = self.apply_all(function, needed)?;
                self.note_choice(instance, needed, &value);
                value
            }
        };
        self.apply_all(value, extra)
    }

    fn unfold(&mut self, instance: Instance, it: &Definition, arguments: &[Thunk]) -> Answer<Live> {
        let recursion = self.theory[it.group].recursion;
        if recursion.is_fixed_point() {
            return self.fixed_point(it.group, instance, arguments).map(Live::Bool);
        }
        let env =
            Env::new(self.theory.substitution(&instance), None).with(&it.parameters, arguments);
        if (recursion == Recursion::Corecursive || arguments.is_empty())
            && let Ok(keys) =
                arguments.iter().map(|it| self.sharing_key(it)).collect::<Answer<Vec<Key>>>()
        {
            let call = (instance, keys);
            let may_have_holes = call.1.iter().any(|key| matches!(key, Key::Identical(_)));
            if may_have_holes && !self.cases.is_empty() && !self.shared.contains_key(&call) {
                self.shared_in_cases.push(call.clone());
            }
            let result = self.shared.entry(call).or_insert_with(|| env.delay(&it.body));
            let result = result.clone();
            return self.force(&result);
        }
        self.eval(&it.body, &env)
    }

    fn apply_all(&mut self, function: Live, arguments: &[Thunk]) -> Answer<Live> {
        arguments.iter().try_fold(function, |function, argument| self.apply(function, argument))
    }

    fn apply(&mut self, function: Live, argument: &Thunk) -> Answer<Live> {
        let function = match function {
            Live::Function(function) => function,
            Live::Hole(hole) => return Err(Split::At(hole, self.describe(argument)?).into()),
            other => return Err(Self::needs_shape(&other)),
        };
        match &function.code {
            Code::Closure(variable, body, env) => {
                let (variable, argument) = (std::slice::from_ref(variable), [argument.clone()]);
                self.eval(body, &env.with(variable, &argument))
            }
            Code::Partial(instance, earlier) => {
                let arguments = earlier.iter().chain([argument]).cloned().collect();
                self.call(instance.clone(), arguments, range(&function.ty)?.clone())
            }
            Code::Table { entries, default, by_element, .. } => {
                if !by_element.is_empty()
                    && let Live::Element(element) = self.force(argument)?
                {
                    return self.force(by_element.get(&element).unwrap_or(default));
                }
                for (key, result) in entries {
                    if self.equal(argument, key)? {
                        return self.force(result);
                    }
                }
                self.force(default)
            }
            Code::Update { argument: key, result, elsewhere } => {
                if self.equal(argument, key)? {
                    return self.force(result);
                }
                let elsewhere = self.force(elsewhere)?;
                self.descend(|this| this.apply(elsewhere, argument))
            }
        }
    }

    /// Whether a predicate holds of these arguments.
    fn holds(&mut self, predicate: &Thunk, arguments: &[Thunk]) -> Answer<bool> {
        let predicate = self.force(predicate)?;
        Self::as_bool(self.apply_all(predicate, arguments)?)
    }
}

fn domain(function: &Type) -> Answer<&Type> {
    function.as_function().map(|(from, _)| from).ok_or_else(ill_typed)
}

fn range(function: &Type) -> Answer<&Type> {
    function.as_function().map(|(_, to)| to).ok_or_else(ill_typed)
}

fn ill_typed() -> Doubt {
    Doubt::Malformed("a value is used at another type than its own".into())
}

impl Drop for Evaluator<'_> {
    fn drop(&mut self) {
        for knot in self.knots.iter().chain(self.shared.values()) {
            knot.set(Err(Doubt::Diverges));
        }
    }
}
