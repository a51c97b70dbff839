//! Random first-order problems, on which the fast path must agree with the general method.

use cavil_logic::{
    Conclusion, Findings, Patience, Problem, Record, Search, Settings, Strategy, Verdict, confirm,
};
use cavil_sat::{Backend, Budget, Stop};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use super::clauses::Clauses;
use super::ground::{Answer, Cycles, Grounding, Request};
use crate::tests::{problem_in, seeds};

const THEORY: &str = "
    type A  type B
    const a : A  const a' : A  const a'' : A  const b : B  const b' : B
    const f : A -> A  const op : A -> A -> A  const g : A -> B  const h : B -> B -> A
    const p : A -> Bool  const p' : A -> Bool  const r : A -> B -> Bool  const q : Bool
    def same (x : A) (y : A) : Bool = (p x <=> p y) /\\ (exists z. r x z /\\ not r y z)";

struct Method(fn(&Search) -> Result<Conclusion, Stop>);

impl Strategy for Method {
    fn name(&self) -> &str {
        "method"
    }

    fn search(&self, search: &Search) -> Result<Conclusion, Stop> {
        self.0(search)
    }
}

const FAST: Method = Method(|search| Ok(super::run(search)?.expect("it is first-order")));
const GENERAL: Method = Method(crate::search::run);

fn run(method: &Method, problem: &Problem, sizes: (usize, usize)) -> (Conclusion, Record) {
    let (mut settings, budget) = (Settings::default(), Budget::unlimited());
    settings.sizes.set(None, sizes.0..=sizes.1);
    let findings = Findings::new(1, problem.trust(&settings, &budget).unwrap());
    let conclusion = Search::run(method, problem, &settings, &findings, &budget).unwrap();
    (conclusion, findings.record().clone())
}

struct Generator {
    random: Pcg64,
    scope: Vec<(String, char)>,
    has_two_types: bool,
}

impl Generator {
    fn problem(seed: u64) -> (Problem, String) {
        let random = Pcg64::seed_from_u64(seed);
        let mut it = Self { random, scope: Vec::new(), has_two_types: seed.is_multiple_of(2) };
        let mut facts: Vec<String> =
            (0..2 + seed % 5).map(|_| it.quantified("forall", 3)).collect();
        let extras =
            ["a != a'", "a != a''", "a' != a''", "(forall x. f x != x)", "p a", "not p a'"];
        facts.extend(
            extras.choose_multiple(&mut it.random, seed as usize % 7).map(|it| it.to_string()),
        );
        let conjecture = format!("not ({})", facts.join(" /\\ "));
        (problem_in(THEORY, &conjecture), format!("seed {seed}: {conjecture}"))
    }

    fn sort(&mut self) -> char {
        if self.has_two_types && self.random.random_ratio(1, 3) { 'B' } else { 'A' }
    }

    fn quantified(&mut self, quantifier: &str, depth: usize) -> String {
        let (name, sort) = (format!("x{}", self.scope.len()), self.sort());
        self.scope.push((name.clone(), sort));
        let body = self.formula(depth);
        self.scope.pop();
        format!("({quantifier} {name} : {sort}. {body})")
    }

    fn formula(&mut self, depth: usize) -> String {
        let sort = self.sort();
        let pick = if depth == 0 {
            self.random.random_range(0..6)
        } else {
            self.random.random_range(3..17)
        };
        let part = |it: &mut Self| it.formula(depth - 1);
        match pick {
            0 => format!("p {}", self.term('A', 1)),
            1 => format!("p' {}", self.term('A', 0)),
            2 if self.has_two_types => format!("r {} {}", self.term('A', 1), self.term('B', 1)),
            2 => "q".into(),
            3 | 4 => format!("({} = {})", self.term(sort, 2), self.term(sort, 1)),
            5 => format!("({} != {})", self.term(sort, 1), self.term(sort, 1)),
            6 => format!("(not {})", part(self)),
            7 => format!("({} /\\ {})", part(self), part(self)),
            8 => format!("({} \\/ {} \\/ {})", part(self), part(self), part(self)),
            9 => format!("({} ==> {})", part(self), part(self)),
            10 => format!("({} <=> {})", part(self), part(self)),
            11 => format!(
                "(let s = {} in if {} then s else not s \\/ {})",
                part(self),
                part(self),
                part(self)
            ),
            12 if self.has_two_types => format!("same {} {}", self.term('A', 1), self.term('A', 1)),
            12..=14 => self.quantified("forall", depth - 1),
            _ => self.quantified("exists", depth - 1),
        }
    }

    fn term(&mut self, sort: char, depth: usize) -> String {
        let variables: Vec<&String> =
            self.scope.iter().filter(|it| it.1 == sort).map(|it| &it.0).collect();
        let pick = self.random.random_range(0..if depth == 0 { 4 } else { 10 });
        match (pick, sort) {
            (0..3, _) if !variables.is_empty() => {
                variables.choose(&mut self.random).unwrap().to_string()
            }
            (0..4, 'A') => ["a", "a'", "a''"].choose(&mut self.random).unwrap().to_string(),
            (0..4, _) => ["b", "b'"].choose(&mut self.random).unwrap().to_string(),
            (4, _) => format!(
                "(if {} then {} else {})",
                self.formula(0),
                self.term(sort, 0),
                self.term(sort, depth - 1)
            ),
            (_, 'B') => format!("(g {})", self.term('A', depth - 1)),
            (5, _) if self.has_two_types => {
                format!("(h {} {})", self.term('B', depth - 1), self.term('B', 0))
            }
            (5..8, _) => {
                format!("(op {} {})", self.term('A', depth - 1), self.term('A', depth - 1))
            }
            _ => format!("(f {})", self.term('A', depth - 1)),
        }
    }
}

#[test]
fn the_fast_path_has_a_model_just_when_the_general_method_does() {
    let mut tally = [0; 3];
    for seed in seeds(400) {
        let (problem, case) = Generator::problem(seed);
        for sizes in [(1, 1), (1, 2), (1, 3), (2, 3), (3, 3)] {
            let (conclusion, fast) = run(&FAST, &problem, sizes);
            let is_proved = conclusion == Conclusion::Proved;
            let general = run(&GENERAL, &problem, if is_proved { (1, 3) } else { sizes }).1;
            assert_eq!(fast.fault, None, "{case}");
            assert_eq!(
                fast.counterexamples.len(),
                general.counterexamples.len(),
                "{sizes:?}, {case}"
            );
            let found = fast.counterexamples.iter().flat_map(|it| it.model.domains.values());
            assert!(found.into_iter().all(|it| (sizes.0..=sizes.1).contains(it)), "{case}");
            tally[if is_proved { 2 } else { fast.counterexamples.len() }] += 1;
        }
    }
    assert!(tally.iter().all(|&count| count > seeds(400).end / 4), "{tally:?}");
}

#[test]
fn lazy_instances_and_automorphisms_give_true_models() {
    let (budget, mut found) = (Budget::unlimited(), [0; 3]);
    for seed in seeds(400) {
        let (problem, case) = Generator::problem(seed);
        let mut clauses = Clauses::new(&problem, 0..0, &budget).unwrap();
        clauses.name_distinct_constants(|_| 3).unwrap();
        clauses.split(&budget).unwrap();
        let has_model = |request: Request, size: usize| {
            let mut grounding = Grounding::new(&clauses, request, &Backend::default());
            grounding.grow(vec![size; clauses.extents.len()], &budget).unwrap();
            let has_model = matches!(grounding.solve(&budget).unwrap(), Answer::Model);
            if has_model {
                let model =
                    grounding.model(&problem, &vec![1; clauses.types.len()], &budget).unwrap();
                let verdict = confirm(&problem, &model, Patience::Full, &budget).unwrap().verdict;
                assert_eq!(verdict, Verdict::Confirmed, "{case}");
            }
            has_model
        };
        let eager = Request { least: vec![1; clauses.extents.len()], ..Request::default() };
        let expected = has_model(eager.clone(), 4);
        assert_eq!(has_model(Request { is_lazy: true, ..eager }, 4), expected, "{case}");
        found[usize::from(expected)] += 1;
        if let [sort] = &clauses.sorts[..] {
            let cycles = Some(Cycles { fixed: sort.named, length: 2 + seed as usize % 3 });
            let size = sort.named + 2 + seed as usize % 3;
            found[2] += u64::from(has_model(
                Request { least: vec![size], cycles, ..Request::default() },
                size,
            ));
        }
    }
    assert!(found.iter().all(|&count| count > seeds(400).end / 40), "{found:?}");
}

#[test]
fn an_effectively_propositional_problem_runs_out_of_sizes() {
    let conjecture =
        "(forall x y. p x /\\ p y ==> x = y) /\\ p a /\\ p a' /\\ (p' a <=> q) ==> (p' a' <=> q)";
    assert_eq!(run(&FAST, &problem_in(THEORY, conjecture), (1, 99)).0, Conclusion::Proved);
}

#[test]
fn a_problem_with_only_infinite_models_is_not_proved() {
    let conjecture = "(forall x y. f x = f y ==> x = y) ==> (exists x. f x = a)";
    let (conclusion, record) = run(&FAST, &problem_in(THEORY, conjecture), (1, 7));
    assert_eq!((conclusion, record.finished.len()), (Conclusion::Exhausted, 7));
}

#[test]
fn the_smallest_group_that_does_not_commute_has_six_elements() {
    let conjecture = "(forall x y z. op (op x y) z = op x (op y z)) /\\ (forall x. op a x = x /\\ op (f x) x = a)
        ==> op u v = op v u";
    let record = run(&FAST, &problem_in(THEORY, conjecture), (1, 99)).1;
    assert_eq!(record.counterexamples[0].model.domains[0], 6);
}
