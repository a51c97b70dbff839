//! The conjectures of some theories, with their axioms numbered.
//!
//! Axioms of different files are one if they have the same name, read the same, and use the same
//! definitions.

use std::hash::{DefaultHasher, Hasher};
use std::time::Duration;

use cavil_coverage::{Goal, Plan, Set, Test};
use cavil_formats::cav::Printer;
use cavil_logic::{Axiom, Model, Outcome, Problem, Reason, Term, TermKind};
use cavil_sat::{Budget, Stop};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Settings;
use crate::{Checker, Conjecture, Diagnostic};

pub(crate) struct Subject {
    /// The names of the axioms, and of the conjectures. Those in one list differ.
    pub axioms: Vec<String>,
    pub tests: Vec<String>,
    /// Each axiom as `.cav`.
    pub formulas: Vec<String>,
    /// One for each test, and then those that only hold axioms.
    scenes: Vec<Scene>,
    /// The scenes whose axioms no other has all of.
    contexts: Vec<usize>,
}

/// A conjecture, and the axioms where it stands.
struct Scene {
    conjecture: Conjecture,
    problem: Result<Problem, Reason>,
    expected: Option<Outcome>,
    /// The number of each of the problem's axioms, unless it cannot be left out.
    numbers: Vec<Option<usize>>,
}

/// Names that are taken.
#[derive(Default)]
pub(super) struct Names(FxHashSet<String>);

impl Names {
    /// Takes the first of the `wishes` that is free, or else the last with a number.
    pub fn unique<const N: usize>(&mut self, wishes: [String; N]) -> String {
        let last = wishes[N - 1].clone();
        let mut names = wishes.into_iter().chain((2..).map(|number| format!("{last}#{number}")));
        names.find(|name| self.0.insert(name.clone())).unwrap_or_default()
    }
}

impl Subject {
    pub fn new(
        checker: &Checker,
        tests: Vec<Conjecture>,
        endings: Vec<Conjecture>,
    ) -> Result<Self, Diagnostic> {
        let qualified = |name: &str, it: &Conjecture| format!("{}:{name}", it.origin.source.name());
        let mut files = FxHashMap::<&str, FxHashSet<&str>>::default();
        for test in &tests {
            files.entry(test.name()).or_default().insert(test.origin.source.name());
        }
        let mut taken = Names::default();
        let names = tests.iter().map(|test| match files[test.name()].len() {
            1 => taken.unique([test.name().into()]),
            _ => taken.unique([qualified(test.name(), test)]),
        });
        let (axioms, formulas, scenes, contexts) = Default::default();
        let mut subject = Self { tests: names.collect(), axioms, formulas, scenes, contexts };

        let (mut taken, mut by_text) = (Names::default(), FxHashMap::default());
        // The conjectures of one file share their axioms, which need be printed only once.
        let mut by_address = FxHashMap::<(_, *const TermKind), usize>::default();
        let (budget, model) = (checker.context(Duration::MAX).budget, Model::default());
        for conjecture in tests.into_iter().chain(endings) {
            let (problem, mut numbers) = (checker.problem(&conjecture)?, Vec::new());
            for problem in problem.iter() {
                let printer = Printer::new(problem, &model);
                let fixed = FxHashSet::from_iter(conjecture.goal.fixed_axioms.iter().copied());
                for (at, axiom @ Axiom { name, formula, .. }) in problem.axioms.iter().enumerate() {
                    budget.spend(20)?;
                    let address = (name.clone(), std::ptr::from_ref(formula.kind()));
                    if !fixed.contains(&at) && !by_address.contains_key(&address) {
                        let text = printer.term(formula);
                        let key = (name.clone(), text.clone(), meaning(problem, axiom, &budget)?);
                        let number = *by_text.entry(key).or_insert_with(|| {
                            subject.formulas.push(text);
                            subject.axioms.push(taken.unique([name.to_string()]));
                            subject.axioms.len() - 1
                        });
                        by_address.insert(address.clone(), number);
                    }
                    numbers
                        .push(by_address.get(&address).copied().filter(|_| !fixed.contains(&at)));
                }
            }
            let expected = checker.prepare(&conjecture.goal, &conjecture.origin)?.0.expect;
            let conjecture = Conjecture { reading: Duration::ZERO, ..conjecture };
            subject.scenes.push(Scene { conjecture, problem, expected, numbers });
        }
        subject.find_contexts();
        Ok(subject)
    }

    fn find_contexts(&mut self) {
        let scenes = (0..self.scenes.len()).filter(|&it| !self.scenes[it].is_a_refutation());
        let mut scenes = Vec::from_iter(scenes.map(|scene| (scene, self.available(scene))));
        scenes.sort_by_key(|it| std::cmp::Reverse(it.1.len()));
        let mut largest = Vec::<Set>::new();
        for (scene, axioms) in scenes {
            if !axioms.is_empty() && !largest.iter().any(|it| axioms.is_subset(it)) {
                self.contexts.push(scene);
                largest.push(axioms);
            }
        }
    }

    pub fn plan(&self, settings: &Settings) -> Result<Plan, Diagnostic> {
        let contexts = Vec::from_iter(self.contexts.iter().map(|&scene| self.available(scene)));
        let test = |scene: usize| {
            let axioms = self.available(scene);
            let context = contexts.iter().position(|it| axioms.is_subset(it));
            Test { axioms, context: context.filter(|_| !self.scenes[scene].is_a_refutation()) }
        };
        Ok(Plan {
            axioms: self.axioms.clone(),
            tests: (0..self.tests.len()).map(test).collect(),
            contexts,
            order: settings.order()?,
            most_calls: settings.most_calls,
            call_time: settings.call_time,
        })
    }

    pub fn all(&self) -> Set {
        Set::new(self.axioms.len(), 0..self.axioms.len())
    }

    pub fn conjectures(&self) -> impl Iterator<Item = &Conjecture> {
        self.scenes.iter().take(self.tests.len()).map(|scene| &scene.conjecture)
    }

    pub fn expects_a_model(&self, test: usize) -> bool {
        self.scenes[test].expected.is_some_and(|it| !matches!(it, Outcome::None | Outcome::Proved))
    }

    pub fn name_of(&self, goal: Goal) -> &str {
        match goal {
            Goal::Conjecture(test) => &self.tests[test],
            Goal::Falsity(_) => "the axioms' consistency",
            Goal::Axiom { axiom, .. } => &self.axioms[axiom],
        }
    }

    /// The problem of deriving `goal` from `axioms`, and the numbers of the axioms in it.
    pub fn problem(
        &self,
        goal: Goal,
        axioms: &Set,
    ) -> Result<(Problem, Vec<Option<usize>>), Reason> {
        let scene = &self.scenes[match goal {
            Goal::Conjecture(test) => test,
            Goal::Falsity(context) | Goal::Axiom { context, .. } => self.contexts[context],
        }];
        let whole = scene.problem.as_ref().map_err(Clone::clone)?;
        let claim = |formula| cavil_logic::Conjecture::new(self.name_of(goal), Vec::new(), formula);
        let conjecture = match goal {
            Goal::Conjecture(_) => whole.conjecture.clone(),
            Goal::Falsity(_) => claim(Term::bool(false)),
            Goal::Axiom { axiom, .. } => {
                let at = scene.numbers.iter().position(|&it| it == Some(axiom));
                claim(at.map_or(Term::bool(false), |at| whole.axioms[at].formula.clone()))
            }
        };
        let has_fixed = matches!(goal, Goal::Conjecture(_)) || !scene.asks_by_axioms();
        let kept = std::iter::zip(&whole.axioms, &scene.numbers)
            .filter(|(_, number)| number.map_or(has_fixed, |it| axioms.contains(it)));
        let (axioms, numbers) = kept.map(|(axiom, number)| (axiom.clone(), *number)).unzip();
        Ok((Problem { theory: whole.theory.clone(), axioms, conjecture }, numbers))
    }

    /// The conjecture of a test with only these axioms, and no expectation.
    pub fn with_only(&self, test: usize, axioms: &Set) -> Conjecture {
        let Scene { conjecture, numbers, .. } = &self.scenes[test];
        let (mut conjecture, mut numbers) = (conjecture.clone(), numbers.iter());
        if let Ok(problem) = &mut conjecture.goal.problem {
            let is_kept = |number: &Option<usize>| number.is_none_or(|it| axioms.contains(it));
            problem.axioms.retain(|_| numbers.next().is_some_and(is_kept));
        }
        conjecture.goal.attributes.retain(|it| it.key.text() != "expect");
        conjecture
    }

    fn available(&self, scene: usize) -> Set {
        Set::new(self.axioms.len(), self.scenes[scene].numbers.iter().flatten().copied())
    }
}

impl Scene {
    /// Whether the question is among the axioms, as a negated conjecture is.
    fn asks_by_axioms(&self) -> bool {
        let has_no_claim = self.problem.iter().all(|it| it.conjecture.formula == Term::bool(false));
        has_no_claim && !self.conjecture.origin.is_cav()
    }

    /// Whether it is among the named ones, which are then meant to have no model.
    fn is_a_refutation(&self) -> bool {
        self.asks_by_axioms() && !self.numbers.contains(&None)
    }
}

/// A digest of an axiom with all the definitions that it uses.
fn meaning(problem: &Problem, axiom: &Axiom, budget: &Budget) -> Result<u64, Stop> {
    let conjecture = cavil_logic::Conjecture::new("", Vec::new(), Term::bool(false));
    let alone = Problem { theory: problem.theory.clone(), axioms: vec![axiom.clone()], conjecture };
    let mut digester = DefaultHasher::new();
    alone.describe(&mut digester, budget).map(|()| digester.finish())
}
