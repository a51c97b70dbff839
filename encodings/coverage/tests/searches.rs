//! Studies with provers whose minimal sets are known by construction.

use std::collections::BTreeSet;
use std::time::Duration;

use cavil_coverage::{Answer, Findings, Goal, Open, Order, Plan, Prover, Set, Study, Table, Test};
use cavil_sat::{Budget, Stop};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

const AXIOMS: usize = 12;
const LATE: Answer = Answer::Open(Open { is_late: true, is_bounded: false });
const ORDERS: [Order; 3] = [Order::Beam(None), Order::Breadth, Order::Depth];

struct Scripted<F>(F);

impl<F: FnMut(usize, &Set, &Budget) -> Answer> Prover for Scripted<F> {
    fn ask(&mut self, goal: Goal, axioms: &Set, budget: &Budget) -> Answer {
        match goal {
            Goal::Conjecture(test) => self.0(test, axioms, budget),
            _ => Answer::Refuted,
        }
    }
}

fn set(members: &[usize]) -> Set {
    Set::new(AXIOMS, members.iter().copied())
}

fn plan(tests: usize, order: Order) -> Plan {
    let all = Set::new(AXIOMS, 0..AXIOMS);
    Plan {
        axioms: (0..AXIOMS).map(|at| format!("a{at}")).collect(),
        tests: vec![Test { axioms: all.clone(), context: Some(0) }; tests],
        contexts: vec![all],
        order,
        most_calls: None,
        call_time: Duration::from_secs(3600),
    }
}

fn study(
    plan: &Plan,
    table: &mut Table,
    ask: impl FnMut(usize, &Set, &Budget) -> Answer,
) -> Findings {
    Study::begin(plan, &mut Scripted(ask), table, &Budget::unlimited()).finish()
}

/// Proves from any of `proofs`, and gives that as the core.
fn knowing(proofs: &[Set], axioms: &Set) -> Answer {
    let proof = proofs.iter().find(|it| it.is_subset(axioms));
    proof.map_or(Answer::Refuted, |it| Answer::Proved(Some(it.clone())))
}

fn found(findings: &Findings, test: usize) -> BTreeSet<Set> {
    findings.tests[test].sets.iter().map(|it| it.axioms.clone()).collect()
}

#[test]
fn every_order_finds_just_the_minimal_sets_whatever_the_cores() {
    for seed in 0..200 {
        let mut random = Pcg64::seed_from_u64(seed);
        let mut some = |share| Set::new(AXIOMS, (0..AXIOMS).filter(|_| random.random_bool(share)));
        let proofs = [1, 3, 6].map(|count| Vec::from_iter((0..count).map(|_| some(0.3))));
        let order = ORDERS[seed as usize % 3];
        let findings = study(&plan(3, order), &mut Table::default(), |test, axioms, _| {
            match (knowing(&proofs[test], axioms), seed % 4) {
                (Answer::Proved(_), 0) => Answer::Proved(None),
                (Answer::Proved(_), 1) => Answer::Proved(Some(some(0.5))),
                (Answer::Proved(_), 2) => Answer::Proved(Some(axioms.without(some(0.3).iter()))),
                (answer, _) => answer,
            }
        });
        for (test, proofs) in proofs.iter().enumerate() {
            let is_minimal =
                |it: &&Set| !proofs.iter().any(|other| other != *it && other.is_subset(it));
            let minimal: BTreeSet<Set> = proofs.iter().filter(is_minimal).cloned().collect();
            assert_eq!(found(&findings, test), minimal, "seed {seed}");
            assert_eq!(findings.tests[test].sets.len(), minimal.len());
            let in_all = (0..AXIOMS).filter(|&axiom| minimal.iter().all(|it| it.contains(axiom)));
            assert_eq!(findings.tests[test].indispensable, Vec::from_iter(in_all));
        }
        assert!(findings.is_complete && findings.stop.is_none());
    }
}

#[test]
fn a_time_out_is_no_failure_and_leaves_a_doubt() {
    let (mut table, proofs) = (Table::default(), [set(&[0, 1])]);
    let findings = study(&plan(1, Order::Beam(None)), &mut table, |_, axioms, _| {
        match knowing(&proofs, axioms) {
            Answer::Refuted => LATE,
            proved => proved,
        }
    });
    assert_eq!((findings.successes, findings.failures, findings.undecided), (0, 0, 2));
    assert_eq!(table, Table::default());
    assert_eq!(findings.tests[0].sets[0].doubts, [0, 1]);
    assert!(findings.tests[0].indispensable.is_empty() && !findings.is_complete);
}

#[test]
fn what_takes_longer_is_asked_again_at_length() {
    let (quick, slow) = ([set(&[0, 1])], [set(&[0]), set(&[2, 3])]);
    let findings =
        study(&plan(1, Order::Beam(None)), &mut Table::default(), |_, axioms, budget| {
            let has_time = budget.remaining() > Some(Duration::from_secs(1800));
            match knowing(&quick, axioms) {
                Answer::Refuted if has_time => knowing(&slow, axioms),
                Answer::Refuted => LATE,
                proved => proved,
            }
        });
    assert_eq!(found(&findings, 0), slow.into());
    assert_eq!(findings.covered_at_first(), set(&[0]));
    assert!(findings.is_complete);
}

#[test]
fn a_beam_discards_an_axiom_that_was_never_replaced() {
    let proofs = [vec![set(&[0])], vec![set(&[0]), set(&[1])]];
    let sets = |width| {
        let ask = |test: usize, axioms: &Set, _: &Budget| knowing(&proofs[test], axioms);
        let findings = study(&plan(2, Order::Beam(width)), &mut Table::default(), ask);
        (findings.tests[1].sets.len(), findings.is_complete)
    };
    assert_eq!([sets(Some(5)), sets(None)], [(1, false), (2, true)]);
}

#[test]
fn a_beam_tries_untried_axioms_then_replaced_ones_then_the_rest() {
    let (mut table, earlier) = (Table::default(), [set(&[0, 1]), set(&[0, 5])]);
    study(&plan(1, Order::Breadth), &mut table, |_, axioms, _| knowing(&earlier, axioms));
    let (mut forbidden, all) = (Vec::new(), Set::new(AXIOMS, 0..AXIOMS));
    study(&plan(1, Order::Beam(None)), &mut table, |_, axioms, _| {
        forbidden.extend(all.without(axioms.iter()).iter().filter(|_| axioms.len() == AXIOMS - 1));
        knowing(&[set(&[0, 1, 2])], axioms)
    });
    assert_eq!(forbidden, [2, 1, 0]);
}

#[test]
fn a_replacement_from_the_table_spares_calls() {
    let (mut table, proofs) = (Table::default(), [set(&[10, 11]), set(&[3, 11])]);
    let mut calls = || {
        let ask = |_, axioms: &Set, _: &Budget| match knowing(&proofs, axioms) {
            Answer::Proved(_) => Answer::Proved(None),
            refuted => refuted,
        };
        study(&plan(1, Order::Beam(None)), &mut table, ask).curve.last().copied().unwrap()
    };
    let (first, second) = (calls(), calls());
    assert!(second.0 < first.0 && first.1 == 3 && second.1 == 3, "{first:?} {second:?}");
}

#[test]
fn the_limit_on_calls_holds() {
    let proofs = Vec::from_iter((0..AXIOMS - 1).map(|at| set(&[at, at + 1])));
    for most in 0..40 {
        let (plan, mut calls) = (Plan { most_calls: Some(most), ..plan(2, Order::Breadth) }, 0);
        let findings = study(&plan, &mut Table::default(), |_, axioms, _| {
            calls += 1;
            knowing(&proofs, axioms)
        });
        assert!(calls <= most);
        assert_eq!((findings.calls, findings.stop), (most, Some(Stop::Work)));
        assert!(found(&findings, 0).iter().all(|it| proofs.contains(it)) && !findings.is_complete);
    }
}

#[test]
fn a_set_that_only_leaves_no_counterexample_covers_nothing() {
    let findings = study(&plan(1, Order::Beam(None)), &mut Table::default(), |_, axioms, _| {
        match knowing(&[set(&[4, 7])], axioms) {
            Answer::Proved(_) => Answer::Open(Open { is_late: false, is_bounded: true }),
            refuted => refuted,
        }
    });
    assert_eq!(findings.tests[0].bounded, Some(set(&[4, 7])));
    assert!(findings.tests[0].sets.is_empty() && findings.covered.is_empty());
}
