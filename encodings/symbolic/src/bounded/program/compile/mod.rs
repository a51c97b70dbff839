//! From terms to units. Lambdas and suspended terms become units of their own.

mod calls;

use std::rc::Rc;

use cavil_logic::{
    Arm, GroupId, Instance, Op, Recursion, Substitution, SymbolId, Term, TermKind, Type, TypeKind,
    Var,
};
use cavil_sat::{Budget, Stop, deep};
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use super::descent::Descent;
use super::rules::Rules;
use super::{Exists, Expr, Junction, Match, Polarity, Program, Slot, Source, Toll, Unit, UnitId};

const WORK_PER_TERM: u64 = 10;

/// The variables of one unit.
#[derive(Default)]
struct Scope {
    slots: FxHashMap<Var, Slot>,
    count: usize,
    /// For each variable of an enclosing unit, its slot there and its slot here.
    captures: Vec<(Slot, Slot)>,
}

struct Compiler<'c, 'a> {
    program: &'c mut Program<'a>,
    budget: &'c Budget,
    types: Substitution,
    /// The definition being compiled.
    owner: Option<(SymbolId, GroupId)>,
    descent: Descent,
    scopes: Vec<Scope>,
    paid_calls: usize,
}

type Compiled = Result<Expr, Stop>;

pub fn goal(
    program: &mut Program,
    variables: &[Var],
    formula: &Term,
    budget: &Budget,
) -> Result<Unit, Stop> {
    let formula = Rules { theory: program.theory, budget }.rewrite(formula)?;
    Ok(Compiler::new(program, budget).unit(variables, &formula, Some(true))?.0)
}

pub fn definition(
    program: &mut Program,
    instance: &Instance,
    polarity: Polarity,
    budget: &Budget,
) -> Result<Unit, Stop> {
    let theory = program.theory;
    let definition = theory[instance.symbol].definition().expect("only definitions are called");
    let body = Rules { theory, budget }.rewrite(&definition.body)?;
    let mut compiler = Compiler {
        types: theory.substitution(instance),
        owner: Some((instance.symbol, definition.group)),
        descent: Descent::of(instance.symbol, definition, &body),
        ..Compiler::new(program, budget)
    };
    let (unit, _) = compiler.unit(&definition.parameters, &body, polarity)?;
    let recurses = theory[definition.group].recursion != Recursion::None;
    let descends_on = compiler.descent.order;
    let branches = |at: &usize| {
        let ty = definition.parameters[*at].ty();
        let mut constructors = theory.constructors(ty).iter();
        constructors
            .any(|&it| theory.fields(it, ty).iter().filter(|field| *field == ty).count() > 1)
    };
    let tree = descends_on.first().copied().filter(|_| descends_on.len() == 1).filter(branches);
    Ok(Unit { strict: true, recurses, descends_on, tree, ..unit })
}

impl<'c, 'a> Compiler<'c, 'a> {
    fn new(program: &'c mut Program<'a>, budget: &'c Budget) -> Self {
        let (types, descent, scopes) = Default::default();
        Self { program, budget, types, owner: None, descent, scopes, paid_calls: 0 }
    }

    /// A unit, and the slots of the enclosing one that are its first arguments.
    fn unit(
        &mut self,
        own: &[Var],
        body: &Term,
        polarity: Polarity,
    ) -> Result<(Unit, Vec<Slot>), Stop> {
        self.scopes.push(Scope::default());
        let (own, mut body) = self.binding(own, body, polarity)?;
        let mut scope = self.scopes.pop().unwrap_or_default();
        super::witnesses::share(&mut body, polarity, &mut scope.count);
        let (captured, mut parameters): (Vec<Slot>, Vec<Slot>) = scope.captures.into_iter().unzip();
        parameters.extend(own);
        let (slots, descends_on) = (scope.count, Vec::new());
        Ok((
            Unit {
                parameters,
                slots,
                body,
                domain: None,
                strict: false,
                recurses: false,
                descends_on,
                tree: None,
            },
            captured,
        ))
    }

    fn add(&mut self, unit: Unit) -> UnitId {
        self.program.add(Source::Compiled(Rc::new(unit)))
    }

    fn binding(
        &mut self,
        variables: &[Var],
        body: &Term,
        polarity: Polarity,
    ) -> Result<(Vec<Slot>, Expr), Stop> {
        let level = self.scopes.len() - 1;
        let scope = &mut self.scopes[level];
        let slots: Vec<Slot> = (scope.count..scope.count + variables.len()).collect();
        scope.count += variables.len();
        let bound = std::iter::zip(variables, &slots);
        let shadowed: Vec<_> =
            bound.map(|(it, slot)| scope.slots.insert(it.clone(), *slot)).collect();
        let body = self.strict(body, polarity)?;
        for (variable, earlier) in std::iter::zip(variables, shadowed) {
            match earlier {
                Some(slot) => self.scopes[level].slots.insert(variable.clone(), slot),
                None => self.scopes[level].slots.remove(variable),
            };
        }
        Ok((slots, body))
    }

    fn variable(&mut self, variable: &Var) -> Slot {
        let home = self.scopes.iter().rposition(|scope| scope.slots.contains_key(variable));
        let home = home.expect("every variable is bound");
        let mut slot = self.scopes[home].slots[variable];
        for scope in &mut self.scopes[home + 1..] {
            scope.captures.push((slot, scope.count));
            slot = scope.count;
            scope.slots.insert(variable.clone(), slot);
            scope.count += 1;
        }
        slot
    }

    /// Code for a value that may never be needed: it does next to nothing until then.
    fn lazy(&mut self, term: &Term) -> Compiled {
        let is_atom = |it: &Term| matches!(it.kind(), TermKind::Var(_) | TermKind::Number(_));
        let is_cheap = match term.kind() {
            TermKind::Op(Op::Add | Op::Subtract, operands) => operands.iter().all(is_atom),
            TermKind::Bool(_) | TermKind::Lambda(..) => true,
            _ => is_atom(term),
        };
        if is_cheap {
            return self.strict(term, None);
        }
        if let Some((head, arguments)) = term.as_call()
            && self.arity(head) >= arguments.len()
        {
            self.budget.spend(WORK_PER_TERM)?;
            return deep(|| self.application(term, None, Self::lazy));
        }
        let (unit, captured) = self.unit(&[], term, None)?;
        Ok(Expr::Call(self.add(unit), Toll::Free, captured.into_iter().map(Expr::Slot).collect()))
    }

    fn plain(&mut self, term: &Term) -> Compiled {
        self.strict(term, None)
    }

    fn strict(&mut self, term: &Term, polarity: Polarity) -> Compiled {
        self.budget.spend(WORK_PER_TERM)?;
        deep(|| match term.kind() {
            TermKind::Var(variable) => Ok(Expr::Slot(self.variable(variable))),
            TermKind::Bool(value) => Ok(Expr::Bool(*value)),
            TermKind::Number(value) => {
                Ok(value.to_i64().map_or_else(|| Expr::Large(value.clone()), Expr::Small))
            }
            TermKind::Symbol(_) | TermKind::Apply(..) => {
                self.application(term, polarity, Self::plain)
            }
            TermKind::Lambda(variable, body) => {
                let (unit, captured) = self.unit(std::slice::from_ref(variable), body, None)?;
                let domain = Some(self.resolve(variable.ty()));
                Ok(Expr::Closure(self.add(Unit { domain, ..unit }), captured))
            }
            // `Rules` has left only existential ones, over one variable.
            TermKind::Quantified(_, variables, body) => {
                let (slots, body) = self.binding(variables, body, polarity)?;
                let (name, ty) = (variables[0].name().clone(), self.resolve(variables[0].ty()));
                Ok(Expr::Exists(Box::new(Exists {
                    name,
                    ty,
                    slot: slots[0],
                    polarity,
                    witness: None,
                    body,
                })))
            }
            TermKind::Let(variable, value, body) => {
                let value = self.lazy(value)?;
                let (slots, body) = self.binding(std::slice::from_ref(variable), body, polarity)?;
                Ok(Expr::Let(slots[0], Box::new([value, body])))
            }
            TermKind::Match(subject, arms, otherwise) => {
                self.matching(subject, arms, otherwise.as_ref(), polarity)
            }
            TermKind::Op(op, operands) => self.operation(*op, operands, term.ty(), polarity),
        })
    }

    fn matching(
        &mut self,
        subject: &Term,
        cases: &[Arm],
        otherwise: Option<&Term>,
        polarity: Polarity,
    ) -> Compiled {
        let constructors = self.program.theory.constructors(subject.ty());
        let subject = self.plain(subject)?;
        let mut arms = Vec::new();
        let cases: FxHashMap<_, &Arm> =
            cases.iter().rev().map(|arm| (arm.constructor, arm)).collect();
        self.budget.spend(constructors.len() as u64 / 8)?;
        for constructor in constructors {
            let arm = cases.get(constructor);
            arms.push(arm.map(|arm| self.binding(&arm.fields, &arm.body, polarity)).transpose()?);
        }
        let otherwise = otherwise.map(|term| self.strict(term, polarity)).transpose()?;
        Ok(Expr::Match(Box::new(Match { subject, arms, otherwise })))
    }

    fn operation(&mut self, op: Op, operands: &[Term], ty: &Type, polarity: Polarity) -> Compiled {
        let not = |expr| Expr::Not(Box::new(expr));
        let opposite = polarity.map(|wanted| !wanted);
        let natural = matches!(self.resolve(ty).kind(), TypeKind::Nat);
        let cut_off = |expr| if natural { Expr::Natural(Box::new(expr)) } else { expr };
        Ok(match op {
            Op::Not => not(self.strict(&operands[0], opposite)?),
            Op::And | Op::Or | Op::Implies => {
                let paid_before = self.paid_calls;
                let operands = operands.iter().enumerate().map(|(at, operand)| match (op, at) {
                    (Op::Implies, 0) => self.strict(operand, opposite).map(not),
                    _ => self.strict(operand, polarity),
                });
                let operands = operands.collect::<Result<_, _>>()?;
                let guards_recursion = self.paid_calls > paid_before;
                Expr::Junction(Junction { decisive: op != Op::And, operands, guards_recursion })
            }
            Op::If => Expr::If(Box::new([
                self.plain(&operands[0])?,
                self.strict(&operands[1], polarity)?,
                self.strict(&operands[2], polarity)?,
            ])),
            Op::Equal => Expr::Equal(self.pair(&operands[0], &operands[1])?),
            Op::Less | Op::LessEqual if !self.resolve(operands[0].ty()).is_integral() => {
                Expr::Gap("an order on values that are not numbers")
            }
            Op::Less => Expr::Less(self.pair(&operands[0], &operands[1])?),
            Op::LessEqual => not(Expr::Less(self.pair(&operands[1], &operands[0])?)),
            Op::Subtract => cut_off(Expr::Arithmetic(op, self.pair(&operands[0], &operands[1])?)),
            Op::Convert => cut_off(self.plain(&operands[0])?),
            Op::Choose | Op::Sum | Op::Finite => {
                let element = self.resolve(&operands[0].ty().uncurried().0[0]);
                let operands = operands.iter().map(|it| self.plain(it));
                Expr::OnSet(op, element, operands.collect::<Result<_, _>>()?)
            }
            Op::Divide => Expr::Gap("rational numbers"),
            _ => Expr::Arithmetic(op, self.pair(&operands[0], &operands[1])?),
        })
    }

    fn pair(&mut self, left: &Term, right: &Term) -> Result<Box<[Expr; 2]>, Stop> {
        Ok(Box::new([self.plain(left)?, self.plain(right)?]))
    }

    fn resolve(&self, ty: &Type) -> Type {
        ty.substitute(&self.types)
    }
}
