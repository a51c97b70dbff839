//! Makes a case smaller for as long as it keeps its fault.

use crate::syntax::{Case, Catalogue, Declaration, Kind, Symbol, Term};

const MOST_ATTEMPTS: usize = 600;

pub fn shrink(catalogue: &Catalogue, mut case: Case, mut fails: impl FnMut(&Case) -> bool) -> Case {
    // Each search goes on where the last one succeeded, as what came before has just been tried.
    let (mut attempts, mut start) = (0, 0);
    loop {
        let mut candidates = smaller_cases(catalogue, &case);
        let count = candidates.len();
        let order = (0..count).map(|it| (start + it) % count).take(MOST_ATTEMPTS - attempts);
        let found = order.inspect(|_| attempts += 1).find(|&at| fails(&candidates[at]));
        let Some(at) = found else { return case };
        (case, start) = (candidates.swap_remove(at), at);
    }
}

fn smaller_cases(catalogue: &Catalogue, case: &Case) -> Vec<Case> {
    let mut found = Vec::new();
    let mut add = |change: &dyn Fn(&mut Case)| {
        found.push(case.clone());
        found.last_mut().into_iter().for_each(change);
    };
    (0..case.options.len()).for_each(|at| add(&|it| _ = it.options.remove(at)));
    for (at, declaration) in case.declarations.iter().enumerate().rev() {
        if !is_used(case, at) {
            add(&|it| _ = it.declarations.remove(at));
        }
        let Declaration::Definitions(_, group) = declaration else { continue };
        for (member, definition) in group.iter().enumerate().filter(|it| it.1.clauses.len() > 1) {
            for clause in 0..definition.clauses.len() {
                add(&|it| {
                    if let Declaration::Definitions(_, group) = &mut it.declarations[at] {
                        group[member].clauses.remove(clause);
                    }
                });
            }
        }
    }
    for (at, term) in case.terms().iter().enumerate() {
        for smaller in smaller_terms(catalogue, term) {
            add(&|it| *it.terms_mut()[at] = smaller.clone());
        }
    }
    found
}

/// Whether the rest of the case applies a symbol of this declaration. If it only uses a type of it,
/// Cavil refuses the text, which is another fault.
fn is_used(case: &Case, at: usize) -> bool {
    let symbols: Vec<&Symbol> = match &case.declarations[at] {
        Declaration::Constant(symbol) | Declaration::Variable(symbol) => vec![&**symbol],
        Declaration::Definitions(_, group) => group.iter().map(|it| &*it.symbol).collect(),
        _ => return false,
    };
    let mut rest = case.clone();
    rest.declarations.remove(at);
    rest.terms().iter().any(|term| symbols.iter().any(|it| term.applies(&it.name)))
}

/// The term with a part replaced by a literal or by something inside it, the largest parts first.
fn smaller_terms(catalogue: &Catalogue, term: &Term) -> Vec<Term> {
    let mut found = match (term.ty.name(), &term.kind) {
        (_, Kind::Numeral(0)) => Vec::new(),
        (_, Kind::Numeral(value)) => vec![Term::numeral(value / 2, term.ty.clone())],
        _ if term.parts.is_empty() => Vec::new(),
        ("Bool", _) => ["true", "false"].map(|it| catalogue.apply(it, [])).into(),
        _ if term.ty.is_number() => [0, 1].map(|it| Term::numeral(it, term.ty.clone())).into(),
        _ => Vec::new(),
    };
    let free = free_variables(term);
    let inner = term.subterms().into_iter().skip(1).filter(|it| it.ty == term.ty);
    found.extend(
        inner.filter(|it| free_variables(it).iter().all(|it| free.contains(it))).take(4).cloned(),
    );
    for (at, part) in term.parts.iter().enumerate().filter(|it| !term.is_pattern(it.0)) {
        found.extend(smaller_terms(catalogue, part).into_iter().map(|it| term.with_part(at, it)));
    }
    found
}

fn free_variables(term: &Term) -> Vec<usize> {
    let mut found: Vec<usize> = term.as_variable().into_iter().collect();
    for (at, part) in term.parts.iter().enumerate().filter(|it| !term.is_pattern(it.0)) {
        let pattern = at.checked_sub(1).filter(|&it| term.is_pattern(it));
        let bound = pattern.map(|it| free_variables(&term.parts[it])).unwrap_or_default();
        found.extend(free_variables(part).into_iter().filter(|it| !bound.contains(it)));
    }
    found
}
