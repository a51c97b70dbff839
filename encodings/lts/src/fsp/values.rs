//! The values of expressions, and the labels that sets and indices spell.

use cavil_logic::text::Diagnostic;
use cavil_sat::{Budget, deep};
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::syntax::{Domain, Expression, Part, Place, Syntax};
use crate::{Label, Lts};

pub(super) type Made<T> = Result<T, Diagnostic>;
/// The variables and parameters in scope, the innermost last.
pub(super) type Scope = Vec<(Label, Value)>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Value {
    Number(i64),
    Label(Label),
}

/// Turns definitions into transition systems.
pub(super) struct Elaborator<'a> {
    pub syntax: &'a Syntax,
    pub budget: &'a Budget,
    pub nesting_limit: usize,
    /// The values of the globals. Those that are being worked out have none.
    globals: FxHashMap<Label, Option<Vec<Value>>>,
    pub primitives: FxHashMap<(Label, Vec<Value>), Lts>,
    /// The processes that are being made.
    pub calls: FxHashSet<(Label, Vec<Value>)>,
    /// How many times actions of a composition have been hidden.
    pub hidings: usize,
}

impl<'a> Elaborator<'a> {
    pub fn new(syntax: &'a Syntax, nesting_limit: usize, budget: &'a Budget) -> Self {
        let (globals, primitives, calls, hidings) = Default::default();
        Self { syntax, budget, nesting_limit, globals, primitives, calls, hidings }
    }

    /// Each way to read `parts`: their values, and the scope with the variables that they bind.
    pub fn readings(&mut self, parts: &[Part], scope: &Scope) -> Made<Vec<(Vec<Value>, Scope)>> {
        let mut readings = vec![(Vec::new(), scope.clone())];
        for part in parts {
            let mut longer = Vec::new();
            for (values, scope) in readings {
                let (variable, choices) = match part {
                    Part::Word(word) => (None, vec![Value::Label(word.clone())]),
                    Part::Index(variable, domain) => {
                        (variable.as_ref(), self.domain(*domain, &scope)?)
                    }
                };
                for value in choices {
                    self.budget.spend(8 + 2 * (values.len() + scope.len()) as u64)?;
                    let bound = variable.map(|name| (name.clone(), value.clone()));
                    let scope = scope.iter().cloned().chain(bound).collect();
                    longer.push((values.iter().cloned().chain([value]).collect(), scope));
                }
            }
            readings = longer;
        }
        Ok(readings)
    }

    /// The same, with the values as one label.
    pub fn labels(&mut self, parts: &[Part], scope: &Scope) -> Made<Vec<(Label, Scope)>> {
        Ok(self
            .readings(parts, scope)?
            .into_iter()
            .map(|(values, scope)| (spelt(&values), scope))
            .collect())
    }

    pub fn set(&mut self, domain: Domain, scope: &Scope) -> Made<IndexSet<Label>> {
        Ok(self.domain(domain, scope)?.iter().map(|value| value.to_string().into()).collect())
    }

    fn domain(&mut self, domain: Domain, scope: &Scope) -> Made<Vec<Value>> {
        deep(|| match domain {
            Domain::Value(expression) => match &self.syntax.expressions[expression] {
                (Expression::Name(name), place) => self.named(name, *place, scope),
                _ => Ok(vec![self.value(expression, scope)?]),
            },
            Domain::Range(low, high) => {
                let (low, high) = (self.number(low, scope)?, self.number(high, scope)?);
                let count = if low <= high { high.abs_diff(low).saturating_add(1) } else { 0 };
                self.budget.reserve(count.saturating_mul(100))?;
                (low..=high)
                    .map(|it| Ok(self.budget.spend(1).map(|()| Value::Number(it))?))
                    .collect()
            }
            Domain::Set(set) => {
                let mut members = IndexSet::new();
                for labels in &self.syntax.sets[set] {
                    let labels = self.labels(labels, scope)?.into_iter();
                    members.extend(labels.map(|(label, _)| Value::of(label)));
                }
                Ok(members.into_iter().collect())
            }
            Domain::Difference(all, unwanted) => {
                let unwanted = FxHashSet::from_iter(self.domain(Domain::Set(unwanted), scope)?);
                Ok(self
                    .domain(Domain::Set(all), scope)?
                    .into_iter()
                    .filter(|it| !unwanted.contains(it))
                    .collect())
            }
        })
    }

    fn named(&mut self, name: &Label, place: Place, scope: &Scope) -> Made<Vec<Value>> {
        self.budget.spend(1 + scope.len() as u64 / 4)?;
        if let Some((_, value)) = scope.iter().rev().find(|it| it.0 == *name) {
            return Ok(vec![value.clone()]);
        }
        let fault = |what: &str| self.syntax.error(place, format!("`{name}` {what}"));
        match (self.globals.get(name), self.syntax.globals.get(name)) {
            (Some(Some(known)), _) => Ok(known.clone()),
            (Some(None), _) => Err(fault("is defined in terms of itself")),
            (None, None) => Err(fault("is not defined")),
            (None, Some((_, domain, _))) => {
                self.globals.insert(name.clone(), None);
                let values = self.domain(*domain, &Scope::new())?;
                self.globals.insert(name.clone(), Some(values.clone()));
                Ok(values)
            }
        }
    }

    pub fn holds(&mut self, expression: usize, scope: &Scope) -> Made<bool> {
        Ok(self.number(expression, scope)? != 0)
    }

    fn number(&mut self, expression: usize, scope: &Scope) -> Made<i64> {
        match self.value(expression, scope)? {
            Value::Number(number) => Ok(number),
            Value::Label(label) => {
                let place = self.syntax.expressions[expression].1;
                Err(self
                    .syntax
                    .error(place, format!("expected a number, but this is the action `{label}`")))
            }
        }
    }

    pub fn value(&mut self, expression: usize, scope: &Scope) -> Made<Value> {
        self.budget.spend(2)?;
        let (syntax, (expression, place)) = (self.syntax, &self.syntax.expressions[expression]);
        let number = deep(|| -> Made<_> {
            Ok(match *expression {
                Expression::Number(number) => Ok(Some(number)),
                Expression::Label(ref label) => Err(Value::Label(label.clone())),
                Expression::Name(ref name) => match &self.named(name, *place, scope)?[..] {
                    [only] => Err(only.clone()),
                    _ => {
                        return Err(syntax.error(
                            *place,
                            format!("`{name}` is a range or a set, not one value"),
                        ));
                    }
                },
                Expression::Count(set) => Ok(Some(self.domain(set, scope)?.len() as i64)),
                Expression::Member(set, index) => {
                    let (members, index) = (self.domain(set, scope)?, self.number(index, scope)?);
                    let member = usize::try_from(index).ok().and_then(|at| members.get(at));
                    Err(member.cloned().ok_or_else(|| {
                        syntax.error(*place, format!("the set has no member {index}"))
                    })?)
                }
                Expression::Unary("!", operand) => Ok(Some((!self.holds(operand, scope)?).into())),
                Expression::Unary("-", operand) => Ok(self.number(operand, scope)?.checked_neg()),
                Expression::Unary(_, operand) => Ok(Some(self.number(operand, scope)?)),
                Expression::Binary(operator, left, right) => {
                    Ok(self.binary(operator, left, right, scope)?)
                }
            })
        })?;
        let undefined = || syntax.error(*place, "this divides by zero, or its result is too large");
        number.map_or_else(Ok, |number| number.map(Value::Number).ok_or_else(undefined))
    }

    fn binary(
        &mut self,
        operator: &str,
        left: usize,
        right: usize,
        scope: &Scope,
    ) -> Made<Option<i64>> {
        let truth = match operator {
            "||" => self.holds(left, scope)? || self.holds(right, scope)?,
            "&&" => self.holds(left, scope)? && self.holds(right, scope)?,
            "==" | "!=" => {
                (self.value(left, scope)? == self.value(right, scope)?) == (operator == "==")
            }
            _ => {
                return Ok(arithmetic(
                    operator,
                    self.number(left, scope)?,
                    self.number(right, scope)?,
                ));
            }
        };
        Ok(Some(truth.into()))
    }
}

fn arithmetic(operator: &str, left: i64, right: i64) -> Option<i64> {
    match operator {
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "*" => left.checked_mul(right),
        "/" => left.checked_div(right),
        "%" => left.checked_rem(right),
        "<<" => left.checked_mul(2i64.checked_pow(right.try_into().ok()?)?),
        ">>" => left.checked_shr(right.try_into().ok()?),
        "&" => Some(left & right),
        "|" => Some(left | right),
        "^" => Some(left ^ right),
        "<" => Some((left < right).into()),
        "<=" => Some((left <= right).into()),
        ">" => Some((left > right).into()),
        _ => Some((left >= right).into()),
    }
}

/// Values as one label.
pub(super) fn spelt(values: &[Value]) -> Label {
    Vec::from_iter(values.iter().map(Value::to_string)).join(".").into()
}

impl Value {
    fn of(label: Label) -> Self {
        let number = label.parse().ok().filter(|it: &i64| it.to_string() == *label);
        number.map_or(Self::Label(label), Self::Number)
    }
}

impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Label(label) => label.fmt(f),
        }
    }
}
