//! The values of terms.

use std::rc::Rc;

use super::Oracle;
use super::value::{Answer, Code, Doubt, Entry, Env, Value};
use crate::syntax::{Kind, Meaning, Restriction, Symbol, Term};

impl Oracle<'_> {
    pub(super) fn evaluate(&mut self, term: &Term, env: &Env) -> Answer<Value> {
        self.descend(|this| match &term.kind {
            Kind::Variable(id) => env.get(*id).cloned().ok_or(Doubt::Unknown),
            Kind::Numeral(value) => Ok(Value::integer(*value)),
            Kind::Lambda => {
                Ok(Value::function(&term.parts[0].ty, Code::Closure(term.clone(), env.clone())))
            }
            Kind::Match => {
                let subject = this.evaluate(&term.parts[0], env)?;
                for arm in term.parts[1..].chunks(2) {
                    if let Some(env) = this.bind(&arm[..1], std::slice::from_ref(&subject), env)? {
                        return this.evaluate(&arm[1], &env);
                    }
                }
                this.unknown(&"undefined".into(), term.ty.clone())
            }
            Kind::Apply(symbol) => this.application(symbol, term, env),
        })
    }

    pub(super) fn truth(&mut self, formula: &Term, env: &Env) -> Answer<bool> {
        self.evaluate(formula, env)?.truth()
    }

    fn application(&mut self, symbol: &Rc<Symbol>, term: &Term, env: &Env) -> Answer<Value> {
        if let Meaning::Primitive(name) = symbol.meaning
            && let Some(value) = self.connective(name, &term.parts, env)
        {
            return value;
        }
        let arguments = term.parts.iter().map(|it| self.evaluate(it, env));
        let arguments: Vec<Value> = arguments.collect::<Answer<_>>()?;
        match &symbol.meaning {
            Meaning::Primitive(name) => self.primitive(name, term, &arguments),
            Meaning::Template(..) | Meaning::Defined => self.call(symbol, term, arguments, env),
            Meaning::Chosen => self.chosen(&symbol.name, term, &arguments),
            Meaning::Constructor => Ok(Value::data(symbol.name.clone(), arguments)),
            Meaning::Selector(constructor, field) => match self.opened(&arguments[0])? {
                data if data.0 == *constructor => Ok(data.1[*field].clone()),
                _ => self.chosen(&symbol.name, term, &arguments),
            },
            Meaning::Tester(constructor) => {
                Ok(Value::Bool(self.opened(&arguments[0])?.0 == *constructor))
            }
            Meaning::Update(field) => {
                let (constructor, mut fields) = (*self.opened(&arguments[0])?).clone();
                fields[*field] = arguments[1].clone();
                Ok(Value::data(constructor, fields))
            }
            Meaning::Abstraction => {
                let restriction = self.restriction(&term.ty).ok_or(Doubt::Unknown)?;
                match self.abstracted(restriction, &arguments[0])? {
                    Some(value) => Ok(value),
                    None => self.chosen(&symbol.name, term, &arguments),
                }
            }
            Meaning::Representation => self.representative(symbol, term, &arguments),
        }
    }

    /// The value of a primitive that may not need all its operands.
    fn connective(&mut self, name: &str, operands: &[Term], env: &Env) -> Option<Answer<Value>> {
        let mut either = |wanted: [bool; 2]| {
            self.any(operands.iter().zip(wanted), |this, (it, wanted)| {
                Ok(this.truth(it, env)? == wanted)
            })
        };
        Some(match name {
            "and" => either([false, false]).map(|fails| Value::Bool(!fails)),
            "or" => either([true, true]).map(Value::Bool),
            "implies" => either([false, true]).map(Value::Bool),
            "if" => self
                .truth(&operands[0], env)
                .and_then(|truth| self.evaluate(&operands[if truth { 1 } else { 2 }], env)),
            _ => return None,
        })
    }

    pub(super) fn apply(&mut self, function: &Value, argument: &Value) -> Answer<Value> {
        let Value::Function(function) = function else { return Err(Doubt::Unknown) };
        match &function.code {
            Code::Closure(lambda, env) => {
                let variable = lambda.parts[0].as_variable().ok_or(Doubt::Unknown)?;
                self.evaluate(
                    &lambda.parts[1],
                    &env.with(Entry::Variable(variable, argument.clone())),
                )
            }
            Code::Table(entries, otherwise) => {
                for (key, result) in entries {
                    if self.equal(key, argument)? {
                        return Ok(result.clone());
                    }
                }
                Ok(otherwise.clone())
            }
            Code::Open(results, range) => self.result(results, range, argument),
        }
    }

    pub(super) fn holds(&mut self, predicate: &Value, argument: &Value) -> Answer<bool> {
        self.apply(predicate, argument)?.truth()
    }

    /// The environment in which the patterns have these values, if they can.
    pub(super) fn bind(
        &mut self,
        patterns: &[Term],
        values: &[Value],
        env: &Env,
    ) -> Answer<Option<Env>> {
        let mut env = env.clone();
        for (pattern, value) in std::iter::zip(patterns, values) {
            let extended = match (&pattern.kind, &pattern.parts[..]) {
                (Kind::Variable(id), _) => Some(env.with(Entry::Variable(*id, value.clone()))),
                (Kind::Apply(symbol), fields) if matches!(symbol.meaning, Meaning::Constructor) => {
                    let data = self.opened(value)?;
                    if data.0 == symbol.name { self.bind(fields, &data.1, &env)? } else { None }
                }
                // The pattern `n + 2`.
                (_, [_, offset]) => {
                    match value.number()? - self.evaluate(offset, &env)?.number()? {
                        rest if rest < 0.into() => None,
                        rest => self.bind(&pattern.parts[..1], &[Value::Number(rest)], &env)?,
                    }
                }
                _ => {
                    let literal = self.evaluate(pattern, &env)?;
                    self.equal(&literal, value)?.then_some(env)
                }
            };
            let Some(extended) = extended else { return Ok(None) };
            env = extended;
        }
        Ok(Some(env))
    }

    /// The constructor and the fields.
    pub(super) fn opened(&self, value: &Value) -> Answer<Rc<(Rc<str>, Vec<Value>)>> {
        match value {
            Value::Data(data) => Ok(data.clone()),
            Value::Knot(knot) => self.opened(self.knots[*knot].as_ref().ok_or(Doubt::Unknown)?),
            _ => Err(Doubt::Unknown),
        }
    }

    /// The value of a typedef or quotient that a value of its base stands for, if any.
    pub(super) fn abstracted(&mut self, it: &Restriction, base: &Value) -> Answer<Option<Value>> {
        let members = self.evaluate(&it.members, &Env::default())?;
        if !self.holds(&members, base)? {
            return Ok(None);
        }
        let key = it.key.as_ref().map(|key| self.evaluate(key, &Env::default())).transpose()?;
        let field = key.map_or(Ok(base.clone()), |key| self.apply(&key, base))?;
        Ok(Some(Value::data(it.ty.name(), vec![field])))
    }

    fn representative(&mut self, symbol: &Symbol, term: &Term, class: &[Value]) -> Answer<Value> {
        let restriction = self.restriction(&term.parts[0].ty).ok_or(Doubt::Unknown)?;
        if restriction.key.is_none() {
            return Ok(self.opened(&class[0])?.1[0].clone());
        }
        let member = self.chosen(&symbol.name, term, class)?;
        match self.abstracted(restriction, &member)? {
            Some(own) if self.equal(&own, &class[0])? => Ok(member),
            _ => Err(Doubt::Impossible),
        }
    }
}
