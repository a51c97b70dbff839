//! Compiles clauses to tests of one constructor or number each. The first clause that fits counts.

use std::collections::BTreeMap;

use cavil_logic::{Arm, Flavour, Name, Op, SymbolId, Term, TermKind, Type, TypeKind, Var};

use num_bigint::BigInt;
use num_traits::Zero;

use super::clauses::Row;
use super::patterns::Pattern;
use super::{Inference, LocalId, PatternId};
use crate::cav::Read;

/// The value where no clause applies.
pub(super) enum Fallback {
    /// What the enclosing definition leaves open.
    OpenCase,
    Undefined(Type),
}

/// The clauses being compiled.
struct Table<'a> {
    rows: &'a [Row],
    reached: Vec<bool>,
    fallback: Fallback,
    /// The outcomes of the tests on numbers that lead here: the subject, and whether it is equal
    /// to the number (`Op::Equal`) or at least the number (`Op::LessEqual`).
    facts: Vec<(Term, Op, BigInt, bool)>,
}

/// A clause that may still apply.
#[derive(Clone)]
struct Candidate {
    row: usize,
    /// The subjects that are yet to be matched, the leftmost last.
    pending: Vec<(Term, PatternId)>,
    bindings: Vec<(LocalId, Term)>,
}

impl Inference<'_, '_> {
    pub(super) fn lower_match(
        &mut self,
        subjects: Vec<Term>,
        rows: &[Row],
        ty: Type,
    ) -> Read<Term> {
        let mut lets = Vec::new();
        let named = subjects.into_iter().enumerate().map(|(column, subject)| {
            if subject.as_var().is_some() {
                return subject;
            }
            let variable = Var::new(
                self.name_for(rows.iter().map(|row| row.patterns[column])),
                subject.ty().clone(),
            );
            lets.push((variable.clone(), subject));
            variable.term()
        });
        let named: Vec<Term> = named.collect();
        let body = self.compile_rows(&named, rows, Fallback::Undefined(ty))?;
        // A subject that only the outermost test looks at needs no name.
        let is_named =
            rows.iter().flat_map(|row| &row.patterns).any(|&it| self.as_variable(it).is_some());
        if let ([(_, subject)], TermKind::Match(tested, arms, otherwise), false) =
            (&lets[..], body.kind(), is_named)
            && named == std::slice::from_ref(tested)
            && rows
                .iter()
                .any(|row| matches!(self.patterns[row.patterns[0].0], Pattern::Constructor(..)))
        {
            return Ok(Term::matching(subject.clone(), arms.clone(), otherwise.clone()));
        }
        Ok(lets
            .into_iter()
            .rfold(body, |body, (variable, value)| Term::let_in(variable, value, body)))
    }

    /// The name of the first variable among some patterns for one value.
    pub(super) fn name_for(&self, mut patterns: impl Iterator<Item = PatternId>) -> Name {
        patterns
            .find_map(|it| self.as_variable(it))
            .map_or_else(|| "v".into(), |local| self.name_of(local))
    }

    pub(super) fn compile_rows(
        &mut self,
        subjects: &[Term],
        rows: &[Row],
        fallback: Fallback,
    ) -> Read<Term> {
        let mut table =
            Table { rows, reached: vec![false; rows.len()], fallback, facts: Vec::new() };
        let candidates = rows.iter().enumerate().map(|(row, it)| {
            let pending = std::iter::zip(subjects.iter().cloned(), it.patterns.iter().copied())
                .rev()
                .collect();
            Candidate { row, pending, bindings: Vec::new() }
        });
        let term = self.compile(&mut table, candidates.collect())?;
        if let Some(span) = std::iter::zip(rows, table.reached)
            .find_map(|(row, reached)| row.span.filter(|_| !reached))
        {
            let error = self
                .elaborator
                .error(span, "this case never applies: those above it overlap it completely");
            return Err(error.with_help("the first case that fits counts, so move this one up or remove it; a name that is no constructor fits anything"));
        }
        Ok(term)
    }

    fn compile(&mut self, table: &mut Table, candidates: Vec<Candidate>) -> Read<Term> {
        let size =
            candidates.iter().map(|it| 4 + it.pending.len() + it.bindings.len()).sum::<usize>()
                + table.facts.len();
        self.elaborator.context.budget.spend(size as u64)?;
        self.nested(|this| this.compile_first(table, candidates))
    }

    fn compile_first(&mut self, table: &mut Table, mut candidates: Vec<Candidate>) -> Read<Term> {
        loop {
            let Some(first) = candidates.first_mut() else { return self.fallback(&table.fallback) };
            let Some((subject, pattern)) = first.pending.last().cloned() else {
                return self.leaf(table, candidates);
            };
            let (op, number, inner) = match self.patterns[pattern.0].clone() {
                Pattern::Any => {
                    first.pending.pop();
                    continue;
                }
                Pattern::Variable(local) => {
                    first.pending.pop();
                    first.bindings.push((local, subject));
                    continue;
                }
                Pattern::Constructor(..) => return self.split(table, candidates, &subject),
                Pattern::Truth(truth) => (Op::Equal, BigInt::from(truth), None),
                Pattern::Number(number) => (Op::Equal, number, None),
                Pattern::Plus(inner, offset) => (Op::LessEqual, offset, Some(inner)),
            };
            match table.outcome(&subject, op, &number) {
                Some(false) => _ = candidates.remove(0),
                Some(true) => {
                    first.pending.pop();
                    let offset = |_| {
                        Term::op(
                            Op::Subtract,
                            vec![subject.clone(), Term::number(number, Type::nat())],
                        )
                    };
                    first.pending.extend(inner.map(offset).zip(inner));
                }
                None => return self.test(table, candidates, (subject, op, number)),
            }
        }
    }

    /// The body of the first candidate, all of whose patterns fit.
    fn leaf(&mut self, table: &mut Table, mut candidates: Vec<Candidate>) -> Read<Term> {
        let Candidate { row, bindings, .. } = candidates.remove(0);
        table.reached[row] = true;
        for (local, value) in bindings {
            self.locals[local.0].value = Some(value);
        }
        let Row { guard, body, .. } = table.rows[row];
        let Some(guard) = guard else { return self.lower(body) };
        Ok(Term::if_else(self.lower(guard)?, self.lower(body)?, self.compile(table, candidates)?))
    }

    fn test(
        &mut self,
        table: &mut Table,
        candidates: Vec<Candidate>,
        (subject, op, number): (Term, Op, BigInt),
    ) -> Read<Term> {
        let mut branch = |outcome: bool, candidates| {
            table.facts.push((subject.clone(), op, number.clone(), outcome));
            let term = self.compile(table, candidates);
            table.facts.pop();
            term
        };
        let (yes, no) = (branch(true, candidates.clone())?, branch(false, candidates)?);
        if subject.ty().is_bool() {
            return Ok(if number.is_zero() {
                Term::if_else(subject, no, yes)
            } else {
                Term::if_else(subject, yes, no)
            });
        }
        let number = Term::number(number, subject.ty().clone());
        let operands = if op == Op::Equal { vec![subject, number] } else { vec![number, subject] };
        Ok(Term::if_else(Term::op(op, operands), yes, no))
    }

    /// Tells apart the constructors that any candidate wants of `subject`.
    fn split(
        &mut self,
        table: &mut Table,
        candidates: Vec<Candidate>,
        subject: &Term,
    ) -> Read<Term> {
        let wants = candidates.iter().map(|candidate| {
            let at = candidate.pending.iter().rposition(|(tested, _)| tested == subject)?;
            let Pattern::Constructor(constructor, fields) =
                &self.patterns[candidate.pending[at].1.0]
            else {
                return None;
            };
            Some((at, *constructor, fields.clone()))
        });
        let wants: Vec<Option<(usize, SymbolId, Vec<PatternId>)>> = wants.collect();
        let (mut wanting, mut indifferent) = (BTreeMap::<SymbolId, Vec<usize>>::new(), Vec::new());
        for (at, want) in wants.iter().enumerate() {
            want.as_ref().map_or(&mut indifferent, |it| wanting.entry(it.1).or_default()).push(at);
        }
        let mut arms = Vec::new();
        for (constructor, own) in wanting {
            let types =
                self.elaborator.theory().fields(constructor, subject.ty()).into_iter().enumerate();
            let named = |field: usize| {
                self.name_for(own.iter().flat_map(|&at| &wants[at]).map(|it| it.2[field]))
            };
            let fields: Vec<Var> = types.map(|(field, ty)| Var::new(named(field), ty)).collect();
            let mut remaining = [&own[..], &indifferent].concat();
            remaining.sort_unstable();
            let remaining = remaining.into_iter().map(|at| {
                let mut candidate = candidates[at].clone();
                if let Some((at, _, patterns)) = &wants[at] {
                    candidate.pending.splice(
                        *at..=*at,
                        fields.iter().map(Var::term).zip(patterns.iter().copied()).rev(),
                    );
                }
                candidate
            });
            arms.push(Arm { constructor, body: self.compile(table, remaining.collect())?, fields });
        }
        if let Some(representative) = self.representative(subject) {
            let Arm { mut fields, body, .. } = arms.remove(0);
            return Ok(Term::let_in(fields.remove(0), representative, body));
        }
        let others =
            std::iter::zip(candidates, wants).filter(|(_, want)| want.is_none()).map(|(it, _)| it);
        let is_complete = arms.len() == self.elaborator.theory().constructors(subject.ty()).len();
        let otherwise =
            if is_complete { None } else { Some(self.compile(table, others.collect())?) };
        Ok(Term::matching(subject.clone(), arms, otherwise))
    }

    /// For a value of a quotient, the one member of its class that patterns may see.
    fn representative(&self, subject: &Term) -> Option<Term> {
        let (theory, TypeKind::Named(id, arguments)) =
            (self.elaborator.theory(), subject.ty().kind())
        else {
            return None;
        };
        matches!(theory[*id].flavour, Flavour::Quotient(_)).then_some(())?;
        let (_, selector) =
            self.elaborator.environment.fields.get("rep")?.iter().find(|(owner, _)| owner == id)?;
        Some(theory.term(*selector, arguments.clone()).apply([subject.clone()]))
    }
}

impl Table<'_> {
    /// What the tests so far say of `subject = number`, or with `Op::LessEqual` of `number <= subject`.
    fn outcome(&self, subject: &Term, op: Op, number: &BigInt) -> Option<bool> {
        let is_counted = subject.ty().is_bool() || *subject.ty() == Type::nat();
        let (mut lowest, mut highest) =
            (is_counted.then(BigInt::zero), subject.ty().is_bool().then(|| BigInt::from(1)));
        let mut excluded = rustc_hash::FxHashSet::default();
        for (_, op, tested, outcome) in self.facts.iter().filter(|fact| fact.0 == *subject) {
            match (op, outcome) {
                (Op::Equal, true) => {
                    (lowest, highest) = (Some(tested.clone()), Some(tested.clone()))
                }
                (Op::Equal, false) => _ = excluded.insert(tested),
                (_, true) => lowest = Some(tested.clone()),
                (_, false) => highest = Some(tested - 1),
            }
        }
        while let Some(bound) = lowest.as_mut().filter(|it| excluded.contains(&**it)) {
            *bound += 1;
        }
        while let Some(bound) = highest.as_mut().filter(|it| excluded.contains(&**it)) {
            *bound -= 1;
        }
        let (lowest, highest) = (lowest.as_ref(), highest.as_ref());
        match op {
            _ if highest.is_some_and(|it| it < number) => Some(false),
            Op::Equal if excluded.contains(number) || lowest.is_some_and(|it| it > number) => {
                Some(false)
            }
            Op::Equal => (lowest == Some(number) && highest == lowest).then_some(true),
            _ => lowest.is_some_and(|it| it >= number).then_some(true),
        }
    }
}
