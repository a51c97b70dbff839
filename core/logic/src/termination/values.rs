//! Follows each way through a term, to sketch its value there.

use cavil_sat::deep;
use num_bigint::BigInt;
use num_traits::Signed;

use super::lemmas::Lemma;
use super::paths::{Analysis, Attempt, Env, Path, Sketch};
use crate::linear::Linear;
use crate::{Arm, Instance, Op, Recursion, SymbolId, Term, TermKind, Type, TypeKind};

/// Definitions with more subterms than this are not looked into.
const LARGEST_INLINED: usize = 40;

/// A term that another comes down to, on this path and with these variables.
type Branch<'t> = (Path, Env, &'t Term);

impl<'a> Analysis<'a> {
    /// The term's value on each way through it.
    pub fn values(
        &mut self,
        term: &Term,
        env: &Env,
        mut path: Path,
    ) -> Attempt<Vec<(Path, Sketch)>> {
        self.spend(1 + (env.values.len() + path.shapes.len()) as u64 / 8)?;
        let ty = env.resolve(term.ty());
        let known = match term.kind() {
            TermKind::Var(var) => env.values.iter().rfind(|it| it.0 == *var).map(|it| it.1.clone()),
            TermKind::Number(value) if ty.is_integral() => {
                Some(self.with_amount(Linear::constant(value.clone())))
            }
            _ => None,
        };
        if let Some(known) = known {
            return Ok(vec![(path, known)]);
        } else if ty.is_bool() {
            let value = self.arbitrary(&ty, &mut path);
            return Ok(vec![(path, value)]);
        }
        let mut found = Vec::new();
        if let Some(branches) = self.branches(term, env, &path)? {
            for (path, env, body) in branches {
                found.extend(deep(|| self.values(body, &env, path))?);
            }
            return Ok(found);
        }
        let operands: Vec<Term> = match term.kind() {
            TermKind::Op(_, operands) if ty.is_integral() && operands[0].ty().is_integral() => {
                operands.clone()
            }
            TermKind::Apply(head, _) if head.as_var().is_some() => vec![head.clone()],
            TermKind::Apply(_, arguments) => arguments.clone(),
            _ => Vec::new(),
        };
        for (mut path, operands) in self.all_values(&operands, env, path)? {
            let value = match (term.kind(), term.as_call()) {
                (TermKind::Op(op, _), _) if !operands.is_empty() => {
                    found.extend(self.calculate(*op, &operands, &ty, path));
                    continue;
                }
                (_, Some((callee, _))) => self.result(callee, operands, &ty, &mut path)?,
                _ => {
                    let value = self.arbitrary(&ty, &mut path);
                    path.parts.extend(
                        term.spine().0.as_var().and(operands.first()).map(|it| (value.id, it.id)),
                    );
                    value
                }
            };
            found.push((path, value));
        }
        Ok(found)
    }

    pub fn all_values(
        &mut self,
        terms: &[Term],
        env: &Env,
        path: Path,
    ) -> Attempt<Vec<(Path, Vec<Sketch>)>> {
        let mut ways = vec![(path, Vec::new())];
        for term in terms {
            for (path, earlier) in std::mem::take(&mut ways) {
                let values = deep(|| self.values(term, env, path))?.into_iter();
                ways.extend(values.map(|(path, value)| (path, [&earlier[..], &[value]].concat())));
            }
        }
        Ok(ways)
    }

    /// The terms that this one may come down to, if it is a conditional, a `let`, a `match`, or a
    /// call of a small definition.
    pub fn branches<'t>(
        &mut self,
        term: &'t Term,
        env: &Env,
        path: &Path,
    ) -> Attempt<Option<Vec<Branch<'t>>>>
    where
        'a: 't,
    {
        let mut found = Vec::new();
        match term.kind() {
            TermKind::Op(Op::If, operands) => {
                for (truth, branch) in [(true, &operands[1]), (false, &operands[2])] {
                    let paths = deep(|| self.assume(&operands[0], truth, env, path.clone()))?;
                    found.extend(paths.into_iter().map(|path| (path, env.clone(), branch)));
                }
            }
            TermKind::Let(variable, value, body) => {
                for (path, value) in deep(|| self.values(value, env, path.clone()))? {
                    found.push((path, env.with(std::slice::from_ref(variable), &[value]), body));
                }
            }
            TermKind::Match(subject, arms, otherwise) => {
                let ty = env.resolve(subject.ty());
                for (path, subject) in deep(|| self.values(subject, env, path.clone()))? {
                    for (path, constructor, fields) in self.shapes(&subject, &ty, path)? {
                        match arms.iter().find(|arm| arm.constructor == constructor) {
                            Some(Arm { fields: names, body, .. }) => {
                                found.push((path, env.with(names, &fields), body))
                            }
                            None => found
                                .extend(otherwise.as_ref().map(|body| (path, env.clone(), body))),
                        }
                    }
                }
            }
            _ => {
                let Some((callee, arguments)) = term.as_call() else { return Ok(None) };
                let Some(definition) = self.theory[callee.symbol].definition().filter(|it| {
                    it.group < self.group
                        && self.theory[it.group].recursion == Recursion::None
                        && it.parameters.len() == arguments.len()
                        && it.body.subterms().nth(LARGEST_INLINED).is_none()
                }) else {
                    return Ok(None);
                };
                let callee =
                    Instance { symbol: callee.symbol, types: env.types.apply(&callee.types) };
                let inner = Env { values: Vec::new(), types: self.theory.substitution(&callee) };
                for (path, values) in self.all_values(arguments, env, path.clone())? {
                    found.push((
                        path,
                        inner.with(&definition.parameters, &values),
                        &definition.body,
                    ));
                }
            }
        }
        Ok(Some(found))
    }

    /// Each constructor that the value may have, with its fields.
    pub fn shapes(
        &mut self,
        value: &Sketch,
        ty: &Type,
        path: Path,
    ) -> Attempt<Vec<(Path, SymbolId, Vec<Sketch>)>> {
        if let Some((constructor, fields)) = path.shape(value) {
            return Ok(vec![(path.clone(), constructor, fields.to_vec())]);
        }
        let mut found = Vec::new();
        for &constructor in self.theory.constructors(ty) {
            self.spend(1)?;
            let mut path = path.clone();
            let types = self.theory.fields(constructor, ty);
            let fields: Vec<Sketch> =
                types.iter().map(|ty| self.arbitrary(ty, &mut path)).collect();
            if self.thorough && self.is_data(ty) {
                path.facts.require_zero(&value.amount.minus(&size(&fields, &types)));
            }
            self.record_shape(value, constructor, &fields, ty, &mut path);
            found.push((path, constructor, fields));
        }
        Ok(found)
    }

    pub fn record_shape(
        &self,
        value: &Sketch,
        constructor: SymbolId,
        fields: &[Sketch],
        ty: &Type,
        path: &mut Path,
    ) {
        if self.is_data(ty) {
            path.parts.extend(fields.iter().map(|field| (field.id, value.id)));
        }
        if !self.theory.is_restricted(ty) {
            path.shapes.push((value.id, constructor, fields.to_vec()));
        }
    }

    fn result(
        &mut self,
        callee: &Instance,
        arguments: Vec<Sketch>,
        ty: &Type,
        path: &mut Path,
    ) -> Attempt<Sketch> {
        let symbol = &self.theory[callee.symbol];
        if symbol.constructor().is_some() && self.is_data(ty) {
            let value = self.with_amount(size(&arguments, &self.theory.fields(callee.symbol, ty)));
            self.record_shape(&value, callee.symbol, &arguments, ty, path);
            return Ok(value);
        }
        let value = self.arbitrary(ty, path);
        if self.thorough
            && let Some(it) = symbol.definition()
            && it.parameters.len() == arguments.len()
            && self.is_data(it.body.ty())
        {
            for (at, argument) in arguments.iter().enumerate() {
                if self.is_data(it.parameters[at].ty())
                    && self.has_lemma(callee.symbol, Lemma::NoLarger(at))?
                {
                    path.facts.require(&argument.amount.minus(&value.amount));
                }
            }
        }
        Ok(value)
    }

    fn calculate(
        &mut self,
        op: Op,
        operands: &[Sketch],
        ty: &Type,
        mut path: Path,
    ) -> Vec<(Path, Sketch)> {
        let (a, b) = (&operands[0].amount, &operands[operands.len() - 1].amount);
        let divisor = b.as_constant().filter(|it| it.is_positive());
        let exact = match (op, a.as_constant(), b.as_constant()) {
            (Op::Add, ..) => a.plus(b),
            (Op::Subtract, ..) => a.minus(b),
            (Op::Convert, ..) => a.clone(),
            (Op::Multiply, Some(factor), _) => b.times(factor),
            (Op::Multiply, _, Some(factor)) => a.times(factor),
            _ => {
                let value = self.arbitrary(ty, &mut path);
                let remainder = match (op, divisor) {
                    (Op::EuclideanDiv | Op::FloorDiv, Some(by)) => {
                        Some(a.minus(&value.amount.times(by)))
                    }
                    (Op::EuclideanMod | Op::FloorMod, _) if path.facts.entails(&b.offset(-1)) => {
                        Some(value.amount.clone())
                    }
                    _ => None,
                };
                if let Some(remainder) = remainder {
                    path = path.requiring(&remainder).requiring(&b.minus(&remainder).offset(-1));
                }
                return vec![(path, value)];
            }
        };
        if matches!(op, Op::Subtract | Op::Convert)
            && matches!(ty.kind(), TypeKind::Nat)
            && !path.facts.entails(&exact)
        {
            let stopped =
                (path.clone().requiring(&exact.complement()), self.with_amount(Linear::default()));
            return vec![stopped, (path.requiring(&exact), self.with_amount(exact))];
        }
        vec![(path, self.with_amount(exact))]
    }
}

/// The number of constructors in a datatype value with these fields.
fn size(fields: &[Sketch], types: &[Type]) -> Linear {
    let counted = std::iter::zip(fields, types).filter(|(_, ty)| !ty.is_integral());
    counted.fold(Linear::constant(BigInt::from(1)), |sum, (field, _)| sum.plus(&field.amount))
}
