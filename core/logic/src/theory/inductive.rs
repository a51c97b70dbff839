//! Turns the rules of (co)inductive predicates into fixed-point equations.

use cavil_sat::deep;

use super::{GroupId, Promise, Recursion, SymbolId, Theory};
use crate::{Op, Term, TermKind, Var};

/// `forall variables. premises ==> predicate arguments`.
#[derive(Clone, Debug)]
pub struct Rule {
    /// The variables of the rule.
    pub variables: Vec<Var>,
    /// The premises.
    pub premises: Vec<Term>,
    /// The predicate in the conclusion.
    pub predicate: SymbolId,
    /// All its arguments.
    pub arguments: Vec<Term>,
}

/// A premise uses a predicate being defined where making it truer could make the premise false.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NotPositive {
    /// The position of the rule.
    pub rule: usize,
    /// The position of the premise, or the number of premises if the fault is in the conclusion.
    pub premise: usize,
    /// The predicate so used.
    pub predicate: SymbolId,
}

impl Theory {
    /// Defines declared symbols as the least, or greatest, predicates that obey `rules`.
    #[doc(hidden)]
    pub fn define_predicates(
        &mut self,
        predicates: &[SymbolId],
        rules: &[Rule],
        coinductive: bool,
    ) -> Result<GroupId, NotPositive> {
        for (index, rule) in rules.iter().enumerate() {
            let premises =
                rule.premises.iter().enumerate().map(|(at, term)| (at, term, Some(true)));
            let arguments = rule.arguments.iter().map(|term| (rule.premises.len(), term, None));
            for (premise, term, polarity) in premises.chain(arguments) {
                if let Some(predicate) = misused(term, polarity, predicates) {
                    return Err(NotPositive { rule: index, premise, predicate });
                }
            }
        }
        let equations = predicates.iter().map(|&predicate| {
            let types = self[predicate].ty.uncurried().0.into_iter().enumerate();
            let parameters: Vec<Var> =
                types.map(|(index, ty)| Var::new(format!("x{}", index + 1), ty)).collect();
            let own = rules.iter().filter(|rule| rule.predicate == predicate);
            let body = Term::any(own.map(|rule| applies_to(rule, &parameters)).collect());
            (predicate, parameters, body)
        });
        let recursion = if coinductive { Recursion::Greatest } else { Recursion::Least };
        Ok(self.add_group(equations.collect(), recursion, Promise::Consistent))
    }
}

/// The formula that says that `rule` derives its predicate of `parameters`.
fn applies_to(rule: &Rule, parameters: &[Var]) -> Term {
    let mut variables = rule.variables.clone();
    let (mut renamed, mut conditions) = (Vec::new(), Vec::new());
    for (parameter, argument) in std::iter::zip(parameters, &rule.arguments) {
        match variables.iter().position(|variable| argument.as_var() == Some(variable)) {
            Some(at) => renamed.push((variables.remove(at), parameter.term())),
            None => conditions.push(parameter.term().equals(argument.clone())),
        }
    }
    conditions.extend(rule.premises.iter().flat_map(Term::conjuncts).cloned());
    Term::exists(variables, Term::all(conditions)).substitute(renamed)
}

/// One of `predicates` that occurs in `term` other than positively.
fn misused(term: &Term, polarity: Option<bool>, predicates: &[SymbolId]) -> Option<SymbolId> {
    if let Some((instance, arguments)) = term.as_call() {
        if predicates.contains(&instance.symbol) && polarity != Some(true) {
            return Some(instance.symbol);
        }
        return arguments.iter().find_map(|argument| deep(|| misused(argument, None, predicates)));
    }
    term.children().into_iter().enumerate().find_map(|(position, (_, child))| {
        deep(|| misused(child, term.polarity_of_child(position, polarity), predicates))
    })
}

impl Term {
    /// The polarity of a child, by its position in [`Term::children`], given this term's own:
    /// `true` is positive, `false` negative, and `None` both or neither.
    #[doc(hidden)]
    pub fn polarity_of_child(&self, position: usize, polarity: Option<bool>) -> Option<bool> {
        match (self.kind(), position) {
            (TermKind::Op(Op::Not | Op::Implies, _), 0) => polarity.map(|positive| !positive),
            (TermKind::Op(Op::If, _) | TermKind::Let(..) | TermKind::Match(..), 0) => None,
            (TermKind::Op(Op::And | Op::Or | Op::Implies | Op::If, _), _)
            | (TermKind::Quantified(..) | TermKind::Let(..) | TermKind::Match(..), _) => polarity,
            _ => None,
        }
    }
}
