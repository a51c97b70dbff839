//! The theory Core, and the application operator of higher-order logics.

use cavil_logic::{Term, Type, Var};

use super::{Call, Read, Reader, Refusal, Sexpr, chain, operands_of, sharing};

/// Whether every logic has this function, so that no script may declare it.
pub(in crate::smtlib) fn is_core(name: &str) -> bool {
    matches!(
        name,
        "true" | "false" | "not" | "=>" | "and" | "or" | "xor" | "=" | "distinct" | "ite"
    )
}

pub(super) fn function(reader: &mut Reader, call: Call) -> Read<Option<Term>> {
    match (call.name, call.indices) {
        ("fmf.card", [sort, size]) => return has_at_most(reader, call, sort, size).map(Some),
        (_, [_, ..]) => return Ok(None),
        _ => {}
    }
    let mut formulas = |least| operands_of(reader, call, least, &Type::bool());
    Ok(match call.name {
        "true" | "false" => {
            call.arity(0, Some(0)).map(|()| Some(Term::bool(call.name == "true")))?
        }
        "not" => {
            call.arity(1, Some(1))?;
            formulas(1)?.pop().map(Term::negated)
        }
        "and" => Some(Term::all(formulas(1)?)),
        "or" => Some(Term::any(formulas(1)?)),
        "=>" | "implies" => {
            formulas(2)?.into_iter().rev().reduce(|rest, premise| premise.implies(rest))
        }
        "xor" => formulas(2)?.into_iter().reduce(|left, right| left.equals(right).negated()),
        "iff" => Some(chain(formulas(2)?, Term::equals)),
        "=" => {
            call.arity(2, None)?;
            let formula = chain(reader.terms_alike(call.arguments, None)?, Term::equals);
            if let [left, right] = call.arguments {
                reader.note_equation(&formula, [left.span, right.span]);
            }
            Some(formula)
        }
        "distinct" => Some(distinct(reader, call)?),
        "ite" | "if" => {
            call.arity(3, Some(3))?;
            let condition = reader.formula(&call.arguments[0])?;
            let branches = reader.terms_alike(&call.arguments[1..], call.hint)?;
            Some(Term::if_else(condition, branches[0].clone(), branches[1].clone()))
        }
        "@" => {
            call.arity(2, None)?;
            let function = reader.term(&call.arguments[0], None)?;
            Some(reader.apply(function, &call.arguments[1..])?)
        }
        _ => None,
    })
}

/// cvc5's `(_ fmf.card SORT SIZE)`: the sort has at most so many elements.
fn has_at_most(reader: &mut Reader, call: Call, sort: &Sexpr, size: &Sexpr) -> Read<Term> {
    const LARGEST: usize = 1 << 12;
    call.arity(0, Some(0))?;
    let (ty, size) = (reader.sort(sort)?, size.count()?);
    if size > LARGEST {
        return Err(Refusal::unsupported(call.form, format!("a cardinality above {LARGEST}")));
    }
    let elements: Vec<Var> = (1..=size).map(|at| Var::new(format!("e{at}"), ty.clone())).collect();
    let any = Var::new("x", ty);
    let is_listed = Term::any(elements.iter().map(|it| any.term().equals(it.term())).collect());
    Ok(Term::exists(elements, Term::forall(vec![any], is_listed)))
}

fn distinct(reader: &mut Reader, call: Call) -> Read<Term> {
    call.arity(2, None)?;
    let operands = reader.terms_alike(call.arguments, None)?;
    if let [left, right] = &operands[..] {
        return Ok(left.clone().equals(right.clone()).negated());
    }
    let mut stopped = Ok(());
    let formula = sharing(operands, |terms| {
        let formula = Term::distinct(reader.theory(), terms, reader.budget);
        formula.map_err(|stop| stopped = Err(stop)).unwrap_or(Term::bool(false))
    });
    Ok(stopped.map(|()| formula)?)
}
