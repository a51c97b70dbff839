//! Guesses at what holds in every pass of a loop, or of every call. Those that fail are dropped.

use cavil_sat::{Bits, Circuit, Lit};
use indexmap::IndexSet;

use super::values::{Value, has_tag};
use crate::Scalar;
use crate::program::UNSET;

const MOST_CONSTANTS: usize = 6;
/// How many of the variables are compared with each other.
const MOST_RELATED: usize = 6;
/// Facts with a product or a sum are dear, so they are guessed only among this many variables.
const FEW: usize = 3;
const LARGEST_STEP: i128 = 64;

/// The numbers are places in a list of variables.
#[derive(Clone, Copy)]
pub(super) enum Fact {
    IsSet(usize),
    KeepsObject(usize),
    /// It has the same remainder by this power of two as at first.
    KeepsLowBits(usize, usize),
    AtMost(Term, Term),
    /// The first plus a multiple of the second is what it was at first, in so many bits.
    Balances {
        pair: [usize; 2],
        factor: i128,
        bits: usize,
    },
    /// The first is the sum of the others, in so many bits.
    IsSum([usize; 3], usize),
}

#[derive(Clone, Copy)]
pub(super) enum Term {
    Constant(i128),
    Now(usize),
    Next(usize),
    AtFirst(usize),
}

/// The facts about variables of these types, of which the first so many are `changing`.
pub(super) fn guesses(types: &[Scalar], changing: usize, constants: &IndexSet<i128>) -> Vec<Fact> {
    let is_integer = |&at: &usize| matches!(types[at], Scalar::Signed(_) | Scalar::Unsigned(_));
    let near = constants.iter().take(MOST_CONSTANTS).flat_map(|it| [it - 1, *it, it + 1]);
    let bounds = IndexSet::<i128>::from_iter([0, 1].into_iter().chain(near));
    let mut facts = Vec::from_iter((0..changing).map(Fact::IsSet));
    facts.extend(
        (0..changing).filter(|&at| matches!(types[at], Scalar::Pointer(_))).map(Fact::KeepsObject),
    );
    for at in (0..changing).filter(is_integer) {
        let terms = bounds.iter().copied().map(Term::Constant).chain([Term::AtFirst(at)]);
        facts.extend(terms.flat_map(|term| {
            [Fact::AtMost(Term::Now(at), term), Fact::AtMost(term, Term::Now(at))]
        }));
        facts.extend((1..=3).map(|bits| Fact::KeepsLowBits(at, bits)));
    }
    let [own, fixed] = [0..changing, changing..types.len()]
        .map(|it| Vec::from_iter(it.filter(is_integer).take(MOST_RELATED)));
    for (place, &a) in own.iter().enumerate() {
        for &b in own[..place].iter().chain(&fixed) {
            facts.extend([(a, b), (b, a)].into_iter().flat_map(|(a, b)| {
                [Term::Now(b), Term::Next(b)].map(|b| Fact::AtMost(Term::Now(a), b))
            }));
            let bits = types[a].bits().min(types[b].bits());
            if b < changing {
                facts.extend([1, -1].map(|factor| Fact::Balances { pair: [a, b], factor, bits }));
            }
        }
    }
    if own.len() <= FEW && fixed.len() <= FEW {
        facts.extend(arithmetic_guesses(types, &own, &fixed, constants));
    }
    facts
}

/// That one variable goes in steps as another counts, or is the sum of two that do not change.
fn arithmetic_guesses(
    types: &[Scalar],
    own: &[usize],
    fixed: &[usize],
    constants: &IndexSet<i128>,
) -> Vec<Fact> {
    let steps = constants.iter().filter(|it| (2..=LARGEST_STEP).contains(*it)).take(FEW);
    let (factors, mut facts) = (Vec::from_iter(steps.flat_map(|&it| [it, -it])), Vec::new());
    for &a in own {
        let bits = types[a].bits();
        for &b in own.iter().filter(|&&b| b != a) {
            facts.extend(factors.iter().map(|&factor| Fact::Balances {
                pair: [a, b],
                factor,
                bits,
            }));
        }
        for (place, &b) in fixed.iter().enumerate() {
            facts.extend(fixed[..place].iter().map(|&c| Fact::IsSum([a, b, c], bits)));
        }
    }
    facts
}

impl Fact {
    pub fn holds(self, circuit: &mut Circuit, now: &[Value], first: &[Value]) -> Lit {
        match self {
            Self::IsSet(at) => !has_tag(circuit, &now[at], UNSET),
            Self::KeepsObject(at) => circuit.equal(&now[at].tag, &first[at].tag),
            Self::KeepsLowBits(at, bits) => {
                circuit.equal(&now[at].number.wrap(bits), &first[at].number.wrap(bits))
            }
            Self::AtMost(low, high) => {
                let [low, high] = [low, high].map(|term| match term {
                    Term::Constant(value) => Bits::constant(value),
                    Term::Now(at) => now[at].number.clone(),
                    Term::Next(at) => circuit.add(&now[at].number, &Bits::constant(1)),
                    Term::AtFirst(at) => first[at].number.clone(),
                });
                circuit.less_or_equal(&low, &high)
            }
            Self::Balances { pair: [a, b], factor, bits } => {
                let combine = if factor > 0 { Circuit::add } else { Circuit::sub };
                let [now, first] = [now, first].map(|it| {
                    let multiple = circuit.mul(&it[b].number, &Bits::constant(factor.abs()));
                    combine(circuit, &it[a].number, &multiple).wrap(bits)
                });
                circuit.equal(&now, &first)
            }
            Self::IsSum([whole, a, b], bits) => {
                let sum = circuit.add(&now[a].number, &now[b].number);
                circuit.equal(&now[whole].number.wrap(bits), &sum.wrap(bits))
            }
        }
    }
}
