//! Connectives and defined words. THF may use them as terms, with too few arguments.

use cavil_logic::{Term, TermKind, Type, Var};

use super::{REALS, Read, Reader, arguments, arithmetic};
use crate::tptp::syntax::{Expr, Language};

/// The type of a parameter, given the one type at which a word is used.
#[derive(Clone, Copy, PartialEq)]
enum Parameter {
    Truth,
    Value,
    Set,
}

fn parameters(name: &str) -> Option<&'static [Parameter]> {
    use Parameter::{Set, Truth, Value};
    Some(match name {
        "$true" | "$false" => &[],
        "~" => &[Truth],
        "&" | "|" | "=>" | "<=" | "<=>" | "<~>" | "~|" | "~&" => &[Truth, Truth],
        "=" | "!=" | "@=" => &[Value, Value],
        "!!" | "??" | "@@+" | "@@-" => &[Set],
        "$ite" | "$ite_f" | "$ite_t" => &[Truth, Value, Value],
        _ => &[Value, Value][..arithmetic::arity(name)?],
    })
}

impl Parameter {
    fn at(self, value: &Type) -> Type {
        match self {
            Self::Truth => Type::bool(),
            Self::Value => value.clone(),
            Self::Set => Type::set(value.clone()),
        }
    }

    /// The type at which the word is used, if this parameter has the type `ty`.
    fn value_in(self, ty: &Type) -> Option<Type> {
        match self {
            Self::Truth => None,
            Self::Value => Some(ty.clone()),
            Self::Set => ty.as_function().filter(|(_, to)| to.is_bool()).map(|it| it.0.clone()),
        }
    }
}

impl<'r> Reader<'r> {
    pub(super) fn built_in(
        &mut self,
        head: &'r Expr,
        given: &'r [Expr],
        wanted: Option<&Type>,
    ) -> Read<Term> {
        let name = head.text;
        match (name, given.len()) {
            ("&", 2..) => return Ok(Term::all(self.formulas(given)?)),
            ("|", 2..) => return Ok(Term::any(self.formulas(given)?)),
            ("$let", _) => return self.local(head, given, wanted),
            ("$distinct", _) => return self.distinct(head, given),
            ("$to_real", _) => return Err(self.unsupported(head, REALS)),
            _ => {}
        }
        let Some(parameters) = parameters(name) else {
            return Err(self.unsupported(head, &format!("`{name}`")));
        };
        let is_higher = self.language == Language::Thf;
        if !is_higher && given.len() != parameters.len() {
            let count = arguments(parameters.len());
            return self.invalid(head, format!("`{name}` takes {count}, not {}", given.len()));
        }
        if !self.language.is_typed() && arithmetic::arity(name).is_some() {
            let error = self.error(head, "this language has no arithmetic");
            return Err(error.with_help("use `tff`").into());
        }
        let (mut value, given) = match given {
            [first, rest @ ..] if is_higher && self.is_type_argument(name, first, rest) => {
                (Some(self.ty(first)?), rest)
            }
            _ => (None, given),
        };
        let (direct, further) = given.split_at(given.len().min(parameters.len()));
        let mut operands = Vec::with_capacity(parameters.len());
        for (&parameter, operand) in parameters.iter().zip(direct) {
            operands.push(match &value {
                _ if parameter == Parameter::Truth => self.formula(operand)?,
                Some(value) => self.typed(operand, &parameter.at(value))?,
                None if !self.language.is_typed() && !name.starts_with('$') => {
                    self.typed(operand, value.insert(self.signature.individual.clone()))?
                }
                None => {
                    let is_result = name.starts_with("$ite") && given.len() == parameters.len();
                    let term = self.term(operand, wanted.filter(|_| is_result))?;
                    let found = parameter.value_in(term.ty());
                    value = Some(found.ok_or_else(|| self.error(operand, "expected a predicate"))?);
                    term
                }
            });
        }
        let missing = self.missing(head, &parameters[direct.len()..], value, wanted)?;
        operands.extend(missing.iter().map(Var::term));
        let term = Term::lambda(missing, self.operation(head, operands)?);
        self.applied(head, term, further)
    }

    /// TH1 gives these words their type first, and TH0 does not.
    fn is_type_argument(&self, name: &str, first: &Expr, rest: &[Expr]) -> bool {
        let is_symbol = || self.signature.symbols.contains_key(&*first.spine().0.name());
        matches!(name, "!!" | "??" | "@@+" | "@@-" | "@=")
            && self.is_type(first)
            && !(rest.is_empty() && is_symbol())
    }

    /// Variables for the parameters that have no argument.
    fn missing(
        &self,
        head: &Expr,
        parameters: &[Parameter],
        value: Option<Type>,
        wanted: Option<&Type>,
    ) -> Read<Vec<Var>> {
        if parameters.is_empty() {
            return Ok(Vec::new());
        }
        let types = wanted.map(|it| it.uncurried().0).unwrap_or_default();
        let value =
            value.or_else(|| parameters.iter().zip(&types).find_map(|(it, ty)| it.value_in(ty)));
        let variable = |(parameter, name): (&Parameter, &str)| match (parameter, &value) {
            (Parameter::Truth, _) => Ok(Var::new(name, Type::bool())),
            (_, Some(value)) => Ok(Var::new(name, parameter.at(value))),
            _ => self.invalid(head, format!("the type of `{}` cannot be told here", head.text)),
        };
        parameters.iter().zip(["X", "Y", "Z"]).map(variable).collect()
    }

    fn distinct(&mut self, head: &Expr, given: &'r [Expr]) -> Read<Term> {
        let Some((first, others)) = given.split_first() else {
            return self.invalid(head, "`$distinct` takes at least one argument");
        };
        let first = self.term(first, None)?;
        let mut terms = vec![first.clone()];
        for other in others {
            terms.push(self.typed(other, first.ty())?);
        }
        Ok(Term::distinct(&self.signature.theory, &terms, self.budget)?)
    }

    fn operation(&mut self, head: &Expr, operands: Vec<Term>) -> Read<Term> {
        let operand = |at: usize| operands[at].clone();
        Ok(match head.text {
            "$true" | "$false" => Term::bool(head.text == "$true"),
            "~" => operand(0).negated(),
            "&" => Term::all(operands),
            "|" => Term::any(operands),
            "~&" => Term::all(operands).negated(),
            "~|" => Term::any(operands).negated(),
            "=>" => operand(0).implies(operand(1)),
            "<=" => operand(1).implies(operand(0)),
            "=" | "@=" | "<=>" => operand(0).equals(operand(1)),
            "!=" | "<~>" => operand(0).equals(operand(1)).negated(),
            "!!" | "??" => {
                let (variable, body) = opened(&operands[0]);
                let quantified = if head.text == "!!" { Term::forall } else { Term::exists };
                quantified(vec![variable], body)
            }
            "@@+" | "@@-" => self.choice(head.text == "@@-", operand(0)),
            "$ite" | "$ite_f" | "$ite_t" => Term::if_else(operand(0), operand(1), operand(2)),
            _ => return self.arithmetic(head, operands),
        })
    }
}

/// A variable, and that it belongs to `set`.
fn opened(set: &Term) -> (Var, Term) {
    if let TermKind::Lambda(variable, body) = set.kind() {
        return (variable.clone(), body.clone());
    }
    let variable = Var::new("X", set.ty().uncurried().0.swap_remove(0));
    (variable.clone(), set.apply([variable.term()]))
}
