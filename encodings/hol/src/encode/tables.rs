//! Recursive functions as relations that equal their own bodies, row by row.
//!
//! A function is specialised: what a call passes unchanged through the recursion, and any function,
//! becomes part of the table's [`Signature`], and only the bound variables inside it become columns.
//!
//! Bodies are monotonic in what is known, so the equations always have a solution. Every solution
//! is sound if the recursion terminates, by induction on it.

use std::rc::Rc;

use cavil_logic::{Instance, Type};
use cavil_relational::{Decl, Expr, Formula, TupleSet, Variable};
use cavil_sat::deep;
use rustc_hash::FxHashMap;

use super::carrier::FALSE;
use super::graph::{contains, select};
use super::terms::Env;
use super::value::{Built, Head};
use super::{Atom, Chore, Encoded, Encoder, Form, Truth, Val};
use crate::plan::{Function, Role};

/// How many specialisations a function gets, beyond two for each level.
const SPECIALISATIONS: usize = 8;

/// A function, and its arguments in terms of the variables of its table's columns.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Signature {
    pub callee: Instance,
    pub arguments: Vec<Val>,
    /// Those of the specialised arguments come first.
    pub columns: Vec<Type>,
}

#[derive(Default)]
pub(super) struct Tables {
    pub unfoldings: usize,
    variables: Vec<Variable>,
    /// The value of the variable of a column, by its position and type.
    columns: FxHashMap<(usize, Type), Val>,
    specialisations: FxHashMap<Instance, usize>,
    signatures: rustc_hash::FxHashSet<Rc<Signature>>,
    /// The relation to the result; for a predicate, the rows where it is true and where it is false.
    pub relations: FxHashMap<Rc<Signature>, Vec<Expr>>,
    pub approximations: FxHashMap<(Rc<Signature>, usize), Expr>,
}

/// The atoms that a call gives the columns.
type Row = Vec<(Atom, Type)>;

impl Encoder<'_> {
    pub(super) fn read_table(
        &mut self,
        callee: &Instance,
        function: &Function,
        arguments: &[Val],
    ) -> Encoded<Val> {
        let (signature, row) = self.signature(callee, function, arguments)?;
        let result = function.body.ty();
        if !self.tables.relations.contains_key(&signature) {
            let (rows, name) = (self.rows(&signature)?, &self.theory[callee.symbol].name);
            let uppers = match result.is_bool() {
                true => vec![rows.clone(), rows],
                false => vec![rows.product(&self.carrier(result)?.all())],
            };
            let relations =
                uppers.into_iter().map(|upper| Expr::clone(&self.relation(name, upper))).collect();
            self.tables.relations.insert(signature.clone(), relations);
            self.chores.push_back(Chore::Define(signature.clone()));
        }
        Ok(match &self.tables.relations[&signature][..] {
            [yes, no] => Val::Truth(Truth { yes: contains(yes, &row), no: contains(no, &row) }),
            relations => self.load(Atom::computed(select(&relations[0], &row)), result),
        })
    }

    pub(super) fn define(&mut self, signature: &Rc<Signature>) -> Encoded<()> {
        let Some(function) = self.plan.function(&signature.callee, self.budget)? else {
            return Ok(());
        };
        if function.recursion.is_fixed_point()
            && !self.has_one_solution(&signature.callee, &function)
        {
            return self.define_invariant(signature, &function);
        }
        let body = self.value(
            &function.body,
            &Env::default().with(&function.parameters, &signature.arguments),
            None,
        )?;
        let (declarations, row) = self.each_row(signature)?;
        let formulas = match &self.tables.relations[signature].clone()[..] {
            [yes, no] => {
                let (yes, no, body) = (contains(yes, &row), contains(no, &row), body.truth());
                [yes.and(&no).not(), yes.iff(&body.yes).and(&no.iff(&body.no))]
            }
            relations => {
                let (entry, result) = (select(&relations[0], &row), function.body.ty());
                let mut value = self.store(&body, result)?.expr;
                // That an infinite value is outside the sample would justify itself.
                if self.may_be_infinite(&function) {
                    value = value.intersection(&self.carrier(result)?.exact_set);
                }
                [entry.lone(), entry.equals(&value)]
            }
        };
        self.constraints
            .extend(formulas.map(|formula| Formula::forall(declarations.clone(), &formula)));
        Ok(())
    }

    pub(super) fn rows(&mut self, signature: &Signature) -> Encoded<TupleSet> {
        let columns = signature
            .columns
            .iter()
            .map(|ty| Ok(self.carrier(ty)?.all()))
            .collect::<Encoded<Vec<_>>>()?;
        Ok(columns
            .into_iter()
            .reduce(|all, next| all.product(&next))
            .expect("a table has a column"))
    }

    /// The variables of the columns, declared and as a row.
    pub(super) fn each_row(&mut self, signature: &Signature) -> Encoded<(Vec<Decl>, Vec<Atom>)> {
        let (mut declarations, mut row) = (Vec::new(), Vec::new());
        for (at, ty) in signature.columns.iter().enumerate() {
            let (carrier, variable) = (self.carrier(ty)?, &self.tables.variables[at]);
            declarations.push(variable.one_of(&Expr::constant(carrier.all())));
            row.push(Atom::bound(variable, carrier.is_complete()));
        }
        Ok((declarations, row))
    }

    /// The table that serves a call, and the call's row in it.
    pub(super) fn signature(
        &mut self,
        callee: &Instance,
        function: &Function,
        arguments: &[Val],
    ) -> Encoded<(Rc<Signature>, Vec<Atom>)> {
        let (mut signature, mut row) =
            self.specialised(callee, function, arguments, self.plan.settings.specialise)?;
        if !self.tables.signatures.contains(&signature) {
            let made = self.tables.specialisations.entry(callee.clone()).or_default();
            *made += 1;
            if made.saturating_sub(SPECIALISATIONS) > self.sizes.level.saturating_mul(2) {
                self.level();
                (signature, row) = self.specialised(callee, function, arguments, false)?;
            }
            self.tables.signatures.insert(signature.clone());
        }
        Ok((signature, row))
    }

    fn specialised(
        &mut self,
        callee: &Instance,
        function: &Function,
        given: &[Val],
        specialise: bool,
    ) -> Encoded<(Rc<Signature>, Vec<Atom>)> {
        let (mut row, mut arguments) = (Row::new(), vec![None; given.len()]);
        for (at, (value, parameter)) in
            std::iter::zip(given, &function.parameters).enumerate().filter(|_| specialise)
        {
            let (is_fixed, before) = (function.roles[at] == Role::Fixed, row.len());
            if parameter.ty().as_function().is_some() {
                if is_fixed || value.nesting() <= self.level().saturating_add(1) {
                    arguments[at] = Some(self.lift(value, parameter.ty(), &mut row)?);
                }
            } else if is_fixed {
                // A value that would take several columns is cheaper as one atom.
                arguments[at] = Some(self.lift(value, parameter.ty(), &mut row)?)
                    .filter(|_| row.len() <= before + 1);
                if arguments[at].is_none() {
                    row.truncate(before);
                }
            }
        }
        let mut open: Vec<usize> = (0..given.len()).filter(|&at| arguments[at].is_none()).collect();
        open.sort_by_key(|&at| function.roles[at] != Role::Fixed);
        for at in open {
            let ty = function.parameters[at].ty();
            row.push((self.store(&given[at], ty)?, ty.clone()));
            arguments[at] = Some(self.column(row.len() - 1, ty)?);
        }
        if row.is_empty() {
            self.column(0, &Type::bool())?;
            row.push((Atom::constant(FALSE, true), Type::bool()));
        }
        let (row, columns) = row.into_iter().unzip();
        let arguments = arguments.into_iter().flatten().collect();
        Ok((Rc::new(Signature { callee: callee.clone(), arguments, columns }), row))
    }

    fn column(&mut self, at: usize, ty: &Type) -> Encoded<Val> {
        let is_exact = self.carrier(ty)?.is_complete();
        if at == self.tables.variables.len() {
            self.tables.variables.push(Variable::new("column"));
        }
        let atom = Atom::bound(&self.tables.variables[at], is_exact);
        let value = self.load(atom.clone(), ty);
        let value = self.tables.columns.entry((at, ty.clone())).or_insert(value).clone();
        self.memo.atoms.insert((value.clone(), ty.clone()), atom);
        Ok(value)
    }

    /// The value with each part that depends on a bound variable made into a column.
    fn lift(&mut self, value: &Val, ty: &Type, row: &mut Row) -> Encoded<Val> {
        if value.is_closed() {
            return Ok(value.clone());
        }
        self.budget.spend(super::WORK_PER_TERM)?;
        let mut lift_all = |this: &mut Self, values: &[Val], types: Vec<Type>| {
            std::iter::zip(values, types)
                .map(|(value, ty)| deep(|| this.lift(value, &ty, row)))
                .collect::<Encoded<Vec<Val>>>()
        };
        let lifted = match value.form() {
            Some(Form::Closure { lambda, captured }) => {
                let types = self.free_variables(lambda)?.iter().map(|it| it.ty().clone()).collect();
                Form::Closure { lambda: lambda.clone(), captured: lift_all(self, captured, types)? }
            }
            Some(Form::Partial { head, ty, arguments }) => {
                let (parameters, result) = ty.uncurried();
                let head = match head {
                    Head::Vector(results) => {
                        Head::Vector(lift_all(self, results, vec![result; results.len()])?)
                    }
                    Head::Stored(atom) => {
                        let lifted = lift_all(self, &[Val::Atom(atom.clone())], vec![ty.clone()])?;
                        Head::Stored(self.store(&lifted[0], ty)?)
                    }
                    closed => closed.clone(),
                };
                Form::Partial {
                    head,
                    ty: ty.clone(),
                    arguments: lift_all(self, arguments, parameters)?,
                }
            }
            Some(form) if let Some(built) = form.as_constructed() => {
                let fields =
                    lift_all(self, &built.fields, self.theory.fields(built.constructor, ty))?;
                Form::Data { built: vec![Built { fields, ..built.clone() }], stored: None }
            }
            _ => {
                let entry = (self.store(value, ty)?, ty.clone());
                let at = row.iter().position(|it| *it == entry).unwrap_or_else(|| {
                    row.push(entry);
                    row.len() - 1
                });
                return self.column(at, ty);
            }
        };
        Ok(self.node(lifted))
    }
}
