//! Seeded random systems: every way of checking agrees with a plain one that is written here.

use std::collections::{BTreeSet, HashMap, VecDeque};

use cavil_logic::text::Source;
use cavil_lts::*;
use cavil_sat::{Backend, Budget};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

const ACTIONS: [&str; 7] = ["a", "b", "c", "d", "e", "f", "g"];
const RULES: [Rule; 3] = [Rule::Asym, Rule::Sym, Rule::Circ];
const HEURISTICS: [Option<Heuristic>; 4] =
    [None, Some(Heuristic::AllDiff), Some(Heuristic::Forward), Some(Heuristic::Backward)];

fn process(random: &mut Pcg64, name: &str, is_property: bool) -> String {
    let (states, actions) = (random.random_range(1..=4), random.random_range(2..=4));
    let actions = Vec::from_iter(ACTIONS.choose_multiple(random, actions).copied());
    let mut text = format!("{}{name} = S0", if is_property { "property " } else { "" });
    for state in 0..states {
        let count = random.random_range(1..=actions.len()) + if is_property { 3 } else { 0 };
        let branches = (0..count).map(|_| {
            let action =
                if random.random_bool(0.08) { "tau" } else { actions.choose(random).unwrap() };
            match random.random_range(0..60) {
                0 => format!("{action} -> ERROR"),
                1 | 2 => format!("{action} -> END"),
                _ => format!("{action} -> S{}", random.random_range(0..states)),
            }
        });
        text += &format!(", S{state} = ({})", Vec::from_iter(branches).join(" | "));
    }
    format!("{text} + {{{}}}.\n", actions.join(", "))
}

fn read(text: &str, target: &str) -> System {
    let (files, budget) = ([(Source::new("random.lts", text), false)], Budget::unlimited());
    let system = Model::read(&files, 100, &budget)
        .and_then(|it| it.system(&Source::new("target", target), &budget));
    system.unwrap_or_else(|error| panic!("{error}"))
}

fn generate(seed: u64) -> (String, System) {
    let random = &mut Pcg64::seed_from_u64(seed);
    let components = (0..random.random_range(1..=4)).map(|at| format!("M{at}"));
    let names = Vec::from_iter(
        components.chain((0..random.random_range(1..=2)).map(|at| format!("P{at}"))),
    );
    let mut text =
        String::from_iter(names.iter().map(|name| process(random, name, name.starts_with('P'))));
    let hidden = if random.random_bool(0.2) { "a" } else { "" };
    text += &format!("||INNER = ({}) \\ {{{hidden}}}.\n", names[..2].join(" || "));
    let target =
        Vec::from_iter(["INNER"].into_iter().chain(names[2..].iter().map(|it| &**it))).join(" || ");
    (format!("seed {seed}: {target}\n{text}"), read(&text, &target))
}

/// The length of a shortest way to an error, and the number of states.
fn plainly(parts: &[&Lts]) -> (Option<usize>, usize) {
    let labels = BTreeSet::from_iter(parts.iter().flat_map(|it| it.alphabet()));
    let targets = |at: usize, from: State, label: Option<&Label>| {
        Vec::from_iter(
            parts[at].transitions().filter(|it| (it.0, it.1) == (from, label)).map(|it| it.2),
        )
    };
    let start = Vec::from_iter(parts.iter().map(|it| it.initial()));
    let (mut depths, mut queue) = (HashMap::from([(start.clone(), 0)]), VecDeque::from([start]));
    while let Some(state) = queue.pop_front() {
        if state.contains(&ERROR) {
            return (Some(depths[&state]), 0);
        }
        let takers = |label| {
            Vec::from_iter((0..parts.len()).filter(|&at| parts[at].alphabet().contains(label)))
        };
        let visible = labels.iter().map(|&label| (Some(label), takers(label)));
        for (label, takers) in visible.chain((0..parts.len()).map(|at| (None, vec![at]))) {
            let mut nexts = vec![state.clone()];
            for at in takers {
                let moved = |next: &Vec<State>, to| [&next[..at], &[to], &next[at + 1..]].concat();
                nexts = targets(at, state[at], label)
                    .iter()
                    .flat_map(|&to| nexts.iter().map(move |it| moved(it, to)))
                    .collect();
            }
            for next in nexts {
                if !depths.contains_key(&next) {
                    depths.insert(next.clone(), depths[&state] + 1);
                    queue.push_back(next);
                }
            }
        }
    }
    (None, depths.len())
}

#[test]
fn the_explicit_search_counts_the_states_and_gives_a_shortest_trace() {
    let budget = &Budget::unlimited();
    for (text, system) in (0..1500).map(generate) {
        let ((length, states), found) =
            (plainly(&system.parts()), explore(&system.parts(), false, budget));
        let trace = found.ending.unwrap();
        assert_eq!(trace.as_ref().map(Vec::len), length, "{text}");
        assert!(length.is_some() || found.states == states as u64, "{text}");
        let stuck = explore(&system.parts(), true, budget).ending.unwrap();
        assert_eq!(stuck.is_some(), trace.is_some() || found.deadlocks > 0, "{text}");
        for (trace, deadlock) in [(trace, false), (stuck, true)] {
            assert!(
                trace.is_none_or(|it| replay(&system, &it, deadlock, budget).unwrap().is_ok()),
                "{text}"
            );
        }
    }
}

#[test]
fn every_rule_and_heuristic_agrees_with_the_monolithic_check() {
    let (budget, mut proofs, mut refinements) = (&Budget::unlimited(), 0, 0);
    for (text, system) in (0..1500).map(generate) {
        let is_safe = plainly(&system.parts()).0.is_none();
        proofs += usize::from(is_safe);
        for (rule, heuristic) in RULES.into_iter().flat_map(|rule| HEURISTICS.map(|it| (rule, it)))
        {
            let learned = learn(&system, rule, heuristic, budget);
            refinements += learned.added.len();
            let is_right = match learned.ending.unwrap() {
                Ok(all) => {
                    let all = Vec::from_iter(all.iter().map(|it| &it.lts));
                    is_safe && check_premises(&system, rule, &all, budget).unwrap().is_none()
                }
                Err(trace) => {
                    let trace = Vec::from_iter(trace.into_iter().map(Some));
                    !is_safe && replay(&system, &trace, false, budget).unwrap().is_ok()
                }
            };
            assert!(is_right, "{rule:?} {heuristic:?} {text}");
        }
    }
    assert!((200..1300).contains(&proofs) && refinements > 500, "{proofs} {refinements}");
}

#[test]
fn no_assumptions_meet_the_premises_for_a_system_that_can_fail() {
    let (budget, mut met) = (&Budget::unlimited(), 0);
    for (seed, (text, system)) in (0..1500).map(generate).enumerate() {
        let random = &mut Pcg64::seed_from_u64(seed as u64 + 9000);
        let count = system.components.iter().filter(|it| !it.is_property).count();
        for rule in RULES.repeat(4) {
            let count = if rule == Rule::Sym { count } else { random.random_range(1..=count) };
            let all = Vec::from_iter((0..count).map(|_| read(&process(random, "A", false), "A")));
            let all = Vec::from_iter(all.iter().map(|it| &it.components[0].lts));
            if check_premises(&system, rule, &all, budget).unwrap().is_none() {
                assert_eq!(plainly(&system.parts()).0, None, "{rule:?} {text}");
                met += 1;
            }
        }
    }
    assert!(met > 100, "{met}");
}

#[test]
fn the_relational_search_finds_a_fault_at_just_its_depth() {
    let (budget, backend) = (&Budget::unlimited(), &Backend::default());
    for ((text, system), deadlock) in (0..300).map(generate).zip([false, true].into_iter().cycle())
    {
        let length = explore(&system.parts(), deadlock, budget).ending.unwrap().map(|it| it.len());
        let search =
            |depth| search_to_depth(&system.parts(), deadlock, depth, backend, budget).unwrap();
        assert!(
            length.map_or(Some(6), |it| it.checked_sub(1)).is_none_or(|it| search(it).is_none()),
            "{text}"
        );
        for trace in length.into_iter().flat_map(|it| [search(it), search(it + 2)]) {
            assert!(
                replay(&system, &trace.expect(&text), deadlock, budget).unwrap().is_ok(),
                "{text}"
            );
        }
    }
}

#[test]
fn an_environment_is_safe_just_if_it_keeps_to_the_weakest_assumption() {
    let (budget, mut safe) = (&Budget::unlimited(), 0);
    for seed in 0..1000 {
        let random = &mut Pcg64::seed_from_u64(seed);
        let text = ["M", "E", "P"]
            .map(|name| process(random, name, name == "P"))
            .concat()
            .replace("ERROR", "STOP");
        let system = read(&text, "M || P || E");
        let parts = system.parts();
        let has = |label: &&Label| parts[..2].iter().any(|it| it.alphabet().contains(label));
        let interface = parts[2].alphabet().iter().filter(has).cloned().collect();
        let weakest = weakest_assumption(&parts[..2], &interface, budget).unwrap();
        let kept = read(&format!("{text}property {}", show_fsp(&weakest, "W")), "E || W");
        let is_safe = plainly(&parts).0.is_none();
        assert_eq!(plainly(&kept.parts()).0.is_none(), is_safe, "{text}");
        safe += usize::from(is_safe);
    }
    assert!((100..900).contains(&safe), "{safe}");
}

#[test]
fn minimising_and_determinising_change_no_verdict() {
    for (text, system) in (0..500).map(generate) {
        let (title, text) = text.split_once('\n').unwrap();
        let target = title.split_once(": ").unwrap().1;
        for keyword in ["minimal", "deterministic", "compose"] {
            let reduced = read(&text.replace("||INNER", &format!("{keyword} ||INNER")), target);
            assert_eq!(
                plainly(&reduced.parts()).0.is_some(),
                plainly(&system.parts()).0.is_some(),
                "{keyword} {text}"
            );
        }
    }
}
