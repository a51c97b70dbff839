//! Finds the calls in a definition, each with what is known where it is made.

use cavil_sat::deep;

use super::lemmas::Lemma;
use super::paths::{Analysis, Attempt, Env, GaveUp, Path, Sketch};
use crate::{GroupId, Op, SymbolId, Term, TermKind, Type, Var};

/// Whose calls are looked for.
pub(super) enum Target {
    Group(GroupId),
    Variable(Var),
}

/// What becomes of a call's result.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Position {
    /// It is the caller's result.
    Tail,
    /// It is a part of the caller's result, behind a constructor of codata.
    Guarded,
    /// Anything else.
    Used,
}

pub(super) struct Call {
    pub callee: Option<SymbolId>,
    /// Those that are given. Nothing is known of the rest.
    pub arguments: Vec<Sketch>,
    pub path: Path,
    pub position: Position,
}

/// Where a term stands.
#[derive(Clone, Default)]
struct Place {
    /// The types of the constructors around it, unless something else is around it too.
    constructors: Option<Vec<Type>>,
    /// What it will be applied to.
    arguments: Vec<Sketch>,
}

struct Finder<'f, 'a> {
    analysis: &'f mut Analysis<'a>,
    target: Target,
    calls: Vec<Call>,
}

impl Analysis<'_> {
    /// The calls in the body of `function`. `target` is given its parameters.
    pub(super) fn calls_in(
        &mut self,
        function: SymbolId,
        target: impl FnOnce(&[Var]) -> Target,
    ) -> Attempt<Vec<Call>> {
        let definition = self.theory[function].definition().ok_or(GaveUp::TooHard)?;
        let (path, env) = self.enter(&definition.parameters);
        let mut finder =
            Finder { analysis: self, target: target(&definition.parameters), calls: Vec::new() };
        let place = Place { constructors: Some(Vec::new()), arguments: Vec::new() };
        finder.visit(&definition.body, &env, path, &place)?;
        Ok(finder.calls)
    }
}

impl Finder<'_, '_> {
    fn is_target(&self, term: &Term) -> bool {
        match (term.kind(), &self.target) {
            (TermKind::Var(variable), Target::Variable(target)) => variable == target,
            (TermKind::Symbol(it), Target::Group(group)) => {
                self.analysis.theory[it.symbol].definition().is_some_and(|it| it.group == *group)
            }
            _ => false,
        }
    }

    fn has_call(&mut self, term: &Term) -> Attempt<bool> {
        let mut seen = 0;
        let found = term.subterms().inspect(|_| seen += 1).any(|it| self.is_target(it));
        self.analysis.spend(1 + seen / 16)?;
        Ok(found)
    }

    fn visit(&mut self, term: &Term, env: &Env, mut path: Path, place: &Place) -> Attempt<()> {
        if !self.has_call(term)? {
            return Ok(());
        }
        deep(|| match term.kind() {
            TermKind::Op(Op::If, _) | TermKind::Let(..) | TermKind::Match(..) => {
                self.visit(term.children()[0].1, env, path.clone(), &Place::default())?;
                let branches = self.analysis.branches(term, env, &path)?.unwrap_or_default();
                branches
                    .into_iter()
                    .try_for_each(|(path, env, body)| self.visit(body, &env, path, place))
            }
            TermKind::Op(op @ (Op::And | Op::Or | Op::Implies), operands) => {
                self.visit_connective(*op, operands, env, path)
            }
            TermKind::Lambda(variable, body) => {
                let mut inner = place.clone();
                let value = match inner.arguments.is_empty() {
                    true => self.analysis.arbitrary(variable.ty(), &mut path),
                    false => inner.arguments.remove(0),
                };
                self.visit(body, &env.with(std::slice::from_ref(variable), &[value]), path, &inner)
            }
            TermKind::Var(_) | TermKind::Symbol(_) | TermKind::Apply(..) => {
                self.visit_application(term, env, path, place)
            }
            _ => term.children().into_iter().try_for_each(|(variables, child)| {
                let mut path = path.clone();
                let values = variables.iter().map(|it| self.analysis.arbitrary(it.ty(), &mut path));
                let env = env.with(variables, &values.collect::<Vec<_>>());
                self.visit(child, &env, path, &Place::default())
            }),
        })
    }

    /// An operand matters only where the earlier ones, and those without calls, do not decide.
    fn visit_connective(
        &mut self,
        op: Op,
        operands: &[Term],
        env: &Env,
        path: Path,
    ) -> Attempt<()> {
        let has_call =
            operands.iter().map(|it| self.has_call(it)).collect::<Attempt<Vec<bool>>>()?;
        for (at, operand) in operands.iter().enumerate().filter(|(at, _)| has_call[*at]) {
            let others =
                operands.iter().enumerate().filter(|(other, _)| *other < at || !has_call[*other]);
            let undecided =
                others.map(|(other, it)| (it, op == Op::And || (op == Op::Implies && other == 0)));
            for path in self.analysis.assume_all(undecided, env, path.clone())? {
                self.visit(operand, env, path, &Place::default())?;
            }
        }
        Ok(())
    }

    fn visit_application(
        &mut self,
        term: &Term,
        env: &Env,
        path: Path,
        place: &Place,
    ) -> Attempt<()> {
        let theory = self.analysis.theory;
        let (head, arguments) = term.spine();
        let callee = term.as_call().map(|(instance, _)| instance.symbol);
        if self.is_target(head) {
            let position = match &place.constructors {
                Some(types) if types.is_empty() => Position::Tail,
                Some(types) if theory.may_cycle(types) => Position::Guarded,
                _ => Position::Used,
            };
            for (path, mut arguments) in self.analysis.all_values(arguments, env, path.clone())? {
                arguments.extend(place.arguments.iter().cloned());
                self.calls.push(Call { callee, arguments, path, position });
            }
        } else if !arguments.is_empty() {
            self.visit(head, env, path.clone(), &Place::default())?;
        }
        let builds = callee.is_some_and(|it| theory[it].constructor().is_some())
            && term.ty().as_function().is_none()
            && !theory.is_restricted(term.ty());
        let around = place.constructors.as_ref().filter(|_| builds);
        let constructors = around.map(|outer| [&outer[..], &[term.ty().clone()]].concat());
        for (at, argument) in arguments.iter().enumerate() {
            match callee {
                Some(callee) if !builds && self.has_call(argument)? => {
                    self.visit_argument(callee, arguments, at, env, path.clone())?;
                }
                _ => {
                    let place = Place { constructors: constructors.clone(), arguments: Vec::new() };
                    self.visit(argument, env, path.clone(), &place)?;
                }
            }
        }
        Ok(())
    }

    /// In `map f xs`, `f` is applied to parts of `xs` alone.
    fn visit_argument(
        &mut self,
        callee: SymbolId,
        arguments: &[Term],
        function: usize,
        env: &Env,
        path: Path,
    ) -> Attempt<()> {
        let parameters =
            self.analysis.theory[callee].definition().map_or(&[][..], |it| &it.parameters);
        let slots = parameters.get(function).map_or(0, |it| it.ty().uncurried().0.len());
        let types = arguments[function].ty().uncurried().0;
        for (source, whole) in arguments.iter().enumerate().take(parameters.len()) {
            for slot in 0..slots {
                let lemma = Lemma::Feeds { function, slot, source };
                if !self.analysis.is_data(parameters[source].ty())
                    || !self.analysis.has_lemma(callee, lemma)?
                {
                    continue;
                }
                for (mut path, whole) in self.analysis.values(whole, env, path.clone())? {
                    let given =
                        types[..=slot].iter().map(|ty| self.analysis.arbitrary(ty, &mut path));
                    let place = Place { constructors: None, arguments: given.collect() };
                    path.parts.push((place.arguments[slot].id, whole.id));
                    self.visit(&arguments[function], env, path, &place)?;
                }
                return Ok(());
            }
        }
        self.visit(&arguments[function], env, path, &Place::default())
    }
}
