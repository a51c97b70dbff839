//! What the words of a model mean before it declares any of its own.

use cavil_logic::{Problem, SymbolId, Term, Type};
use cavil_sat::Budget;

use super::names::{Names, generic, is_individual, untyped_shape};
use crate::tptp::read::{Entry, Signature};
use crate::tptp::spelling::INDIVIDUAL;
use crate::tptp::syntax;

/// The problem's types and symbols, and a new constant for each variable of its conjecture.
/// Where it has `Nat` but no `Int`, `$int` stands for `Nat`.
pub fn signature_of(problem: &Problem, budget: &Budget) -> (Signature, Vec<SymbolId>) {
    let (mut theory, names) = ((*problem.theory).clone(), Names::new(problem));
    let individual = names.types.keys().find(|it| is_individual(&theory, it)).cloned();
    let individual = individual.unwrap_or_else(|| {
        let id = theory.declare_type(INDIVIDUAL, Vec::new());
        generic(&theory, id)
    });
    let mut signature = Signature::new(theory, individual);
    let used = &problem.footprint(budget).unwrap_or_default().types;
    if used.contains(&Type::nat()) && !used.contains(&Type::int()) {
        signature.integer = Type::nat();
    }
    signature
        .types
        .extend(names.types.iter().map(|(ty, it)| (syntax::name(it).into(), ty.clone())));
    for (&symbol, word) in &names.symbols {
        let (term, theory) = (signature.generic(symbol), &signature.theory);
        let shape =
            |term: &Term| untyped_shape(theory, term.ty()).map(|it| (it.0, it.1, term.clone()));
        let entry = match signature.symbols.remove(&*syntax::name(word)) {
            None => Entry::Declared(term, theory[symbol].type_parameters.clone()),
            Some(Entry::Declared(other, _)) => {
                Entry::Implicit([other, term].iter().filter_map(shape).collect())
            }
            Some(Entry::Implicit(others)) => {
                Entry::Implicit(others.into_iter().chain(shape(&term)).collect())
            }
        };
        signature.symbols.insert(syntax::name(word).into(), entry);
    }
    let variables =
        problem.conjecture.variables.iter().zip(&names.variables).filter_map(|(it, word)| {
            let term = signature.declare(&syntax::name(word), Vec::new(), it.ty().clone());
            term.as_call().map(|(instance, _)| instance.symbol)
        });
    let variables = variables.collect();
    (signature, variables)
}
