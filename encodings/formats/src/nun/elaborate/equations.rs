//! Compiles a function's clauses to tests of one constructor each. The first that fits counts.

use std::collections::BTreeMap;

use cavil_logic::{Arm, Name, SymbolId, Term, TermKind, Theory, Type, Var};
use cavil_sat::{Budget, Stop, deep};

use super::clauses::{Clause, constructed};

struct Compiler<'a> {
    theory: &'a mut Theory,
    budget: &'a Budget,
    symbol: SymbolId,
    parameters: Vec<Var>,
    /// The value where no clause applies, once it is needed.
    open_case: Option<Term>,
}

/// A clause that may still apply.
#[derive(Clone)]
struct Candidate<'a> {
    clause: &'a Clause,
    /// The subjects that are yet to be tested, with their patterns.
    pending: Vec<(Term, &'a Term)>,
    bindings: Vec<(Var, Term)>,
}

/// The one equation that some clauses of one symbol amount to. Where none applies, the value is
/// `otherwise`, or else unspecified.
pub fn compile(
    theory: &mut Theory,
    clauses: &[&Clause],
    otherwise: Option<Term>,
    budget: &Budget,
) -> Result<(SymbolId, Vec<Var>, Term), Stop> {
    let symbol = clauses[0].symbol;
    let names: Vec<Vec<Option<&Name>>> = clauses.iter().map(|it| parameter_names(it)).collect();
    let arity = names.iter().map(Vec::len).max().unwrap_or(0);
    let types = theory[symbol].ty.uncurried().0.into_iter().take(arity).enumerate();
    let named = |at: usize| names.iter().find_map(|it| *it.get(at)?).cloned().unwrap_or("x".into());
    let parameters: Vec<Var> = types.map(|(at, ty)| Var::new(named(at), ty)).collect();
    let candidates = clauses.iter().map(|&clause| {
        let mut candidate = Candidate { clause, pending: Vec::new(), bindings: Vec::new() };
        candidate.insert(0, &parameters, &clause.patterns);
        candidate
    });
    let candidates = candidates.collect();
    let mut compiler = Compiler { theory, budget, symbol, parameters, open_case: otherwise };
    let body = compiler.compile(candidates)?;
    Ok((symbol, compiler.parameters, body))
}

/// What a clause calls each argument, with those of a `fun` that is its body.
fn parameter_names(clause: &Clause) -> Vec<Option<&Name>> {
    let mut names: Vec<_> = clause.patterns.iter().map(|it| it.as_var().map(Var::name)).collect();
    let mut body = &clause.body;
    while let TermKind::Lambda(parameter, inner) = body.kind() {
        names.push(Some(parameter.name()));
        body = inner;
    }
    names
}

impl<'a> Candidate<'a> {
    /// Matches `subjects` with `patterns`, whose tests go to this position among the pending ones.
    fn insert(&mut self, at: usize, subjects: &[Var], patterns: &'a [Term]) {
        for (subject, pattern) in subjects.iter().zip(patterns).rev() {
            match pattern.as_var() {
                Some(variable) => self.bindings.push((variable.clone(), subject.term())),
                None => self.pending.insert(at, (subject.term(), pattern)),
            }
        }
    }

    fn test_of(&self, subject: &Term) -> Option<(usize, &'a Term)> {
        let at = self.pending.iter().position(|(tested, _)| tested == subject)?;
        Some((at, self.pending[at].1))
    }
}

impl Compiler<'_> {
    fn compile(&mut self, candidates: Vec<Candidate>) -> Result<Term, Stop> {
        let size = candidates.iter().map(|it| 8 + it.pending.len() + it.bindings.len());
        self.budget.spend(size.sum::<usize>() as u64)?;
        let Some(first) = candidates.first() else { return Ok(self.open_case()) };
        deep(|| match first.pending.first().map(|(subject, _)| subject.clone()) {
            Some(subject) if subject.ty().is_bool() => self.test(&candidates, subject),
            Some(subject) => self.split(&candidates, subject),
            None => self.leaf(&candidates),
        })
    }

    /// The body of the first candidate, all of whose patterns fit.
    fn leaf(&mut self, candidates: &[Candidate]) -> Result<Term, Stop> {
        let Candidate { clause, bindings, .. } = &candidates[0];
        self.budget.spend(8 * clause.body.subterms().count() as u64)?;
        let further: Vec<Term> =
            self.parameters[clause.patterns.len()..].iter().map(Var::term).collect();
        let body = clause.body.substitute(bindings.clone()).reduce(&further);
        if clause.guards.is_empty() {
            return Ok(body);
        }
        let guard = Term::all(clause.guards.clone()).substitute(bindings.clone());
        Ok(Term::if_else(guard, body, self.compile(candidates[1..].to_vec())?))
    }

    fn test(&mut self, candidates: &[Candidate], subject: Term) -> Result<Term, Stop> {
        let mut branch = |truth: bool| {
            let fits = |pattern: &Term| (*pattern == Term::bool(truth)).then_some(&[][..]);
            self.compile(narrowed(candidates, &subject, &[], fits))
        };
        let (yes, no) = (branch(true)?, branch(false)?);
        Ok(Term::if_else(subject, yes, no))
    }

    /// Tells apart the constructors that any candidate wants of `subject`.
    fn split(&mut self, candidates: &[Candidate], subject: Term) -> Result<Term, Stop> {
        let (mut wanting, mut indifferent) = (BTreeMap::<SymbolId, Vec<_>>::new(), Vec::new());
        for (at, candidate) in candidates.iter().enumerate() {
            match candidate.test_of(&subject).and_then(|it| constructed(self.theory, it.1)) {
                Some((constructor, patterns)) => {
                    wanting.entry(constructor).or_default().push((at, patterns))
                }
                None => indifferent.push(at),
            }
        }
        let mut arms = Vec::new();
        for (constructor, own) in wanting {
            let named = |at: usize| {
                own.iter()
                    .find_map(|it| it.1[at].as_var())
                    .map_or("x".into(), |it| it.name().clone())
            };
            let types = self.theory.fields(constructor, subject.ty()).into_iter().enumerate();
            let fields: Vec<Var> = types.map(|(at, ty)| Var::new(named(at), ty)).collect();
            let mut remaining: Vec<usize> =
                own.iter().map(|it| it.0).chain(indifferent.iter().copied()).collect();
            remaining.sort_unstable();
            let remaining = narrowed(
                remaining.iter().map(|&at| &candidates[at]),
                &subject,
                &fields,
                |pattern| {
                    constructed(self.theory, pattern)
                        .filter(|it| it.0 == constructor)
                        .map(|it| it.1)
                },
            );

            arms.push(Arm { constructor, body: self.compile(remaining)?, fields });
        }
        let otherwise = match arms.len() < self.theory.constructors(subject.ty()).len() {
            true => Some(self.compile(narrowed(candidates, &subject, &[], |_| None))?),
            false => None,
        };
        Ok(Term::matching(subject, arms, otherwise))
    }

    fn open_case(&mut self) -> Term {
        let value = self.open_case.get_or_insert_with(|| {
            let defined = self.theory[self.symbol].clone();
            let types = defined.type_parameters.iter().cloned().map(Type::variable).collect();
            let open =
                self.theory.declare_unspecified(defined.name, defined.type_parameters, defined.ty);
            self.theory.term(open, types).apply(self.parameters.iter().map(Var::term))
        });
        value.clone()
    }
}

/// The candidates that are left once `subject` is known to have these `fields`. `fits` gives the
/// patterns for them, of a pattern that agrees with what is known.
fn narrowed<'a: 'c, 'c>(
    candidates: impl IntoIterator<Item = &'c Candidate<'a>>,
    subject: &Term,
    fields: &[Var],
    fits: impl Fn(&'a Term) -> Option<&'a [Term]>,
) -> Vec<Candidate<'a>> {
    let narrow = |candidate: &Candidate<'a>| {
        let Some((at, pattern)) = candidate.test_of(subject) else {
            return Some(candidate.clone());
        };
        let (patterns, mut candidate) = (fits(pattern)?, candidate.clone());
        candidate.pending.remove(at);
        candidate.insert(at, fields, patterns);
        Some(candidate)
    };
    candidates.into_iter().filter_map(narrow).collect()
}
