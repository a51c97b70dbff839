//! The table of options. Flags, attributes and the help are all made from it.

use cavil_formats::Location;

use super::parse::*;
use super::{OptionError, Options};

const BOOLEAN: &str = "BOOL";

/// The description of one option.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OptionInfo {
    /// The name, as in the flag `--name`.
    pub name: &'static str,
    /// The form of the value, such as `SECS`.
    pub value: &'static str,
    /// What the option may be given for in particular, such as `TYPE`.
    pub subject: Option<&'static str>,
    /// Whether it can also be written on a conjecture.
    pub is_attribute: bool,
    /// The heading under which the help lists it.
    #[doc(hidden)]
    pub group: &'static str,
    /// What it does.
    pub help: &'static str,
    pub(super) set: Setter,
}

type Setter = fn(&mut Options, Given) -> Result<(), OptionError>;

/// What an option is set to.
pub(super) struct Given<'a> {
    pub subject: Option<&'a str>,
    pub value: &'a str,
    /// Where the value is written.
    pub place: Location,
}

const LIMITS: &str = "Limits";
const SEARCH: &str = "Search";
pub(super) const ANSWER: &str = "Answer";
const INPUT: &str = "Input";
pub(super) const ENCODING: &str = "Relational encoding";
pub(super) const SYSTEMS: &str = "Transition systems";
pub(super) const PROGRAMS: &str = "C programs";

#[rustfmt::skip]
pub(super) const TABLE: &[OptionInfo] = &[
    attribute(LIMITS, "timeout", "SECS", "Time for each conjecture [default: 30, and a quick search of .cav]",
        |options, it| seconds(it.value).map(|it| options.timeout = Some(it))),
    flag(LIMITS, "jobs", "N", "Cores to use; with 1 the result is repeatable [default: all]",
        |options, it| positive(it.value).map(|it| options.jobs = Some(it))),
    flag(LIMITS, "memory", "SIZE", "Memory to use, such as 2G [default: half the machine's]",
        |options, it| size(it.value).map(|it| options.memory = Some(it))),

    attribute(SEARCH, "card", "N[..[M]]", "Sizes to try, for all types or for one",
        |options, it| positive_range(it.value).map(|sizes| options.settings.sizes.set(it.subject, sizes))).of("TYPE"),
    attribute(SEARCH, "strategy", "NAME", "relational, symbolic, random, several with commas, or auto [default: auto]",
        |options, it| name(it.value).map(|it| options.strategy = it)),
    attribute(SEARCH, "solver", "NAME", "The SAT solver: auto, cadical, batsat, varisat or splr [default: auto]",
        |options, it| name(it.value).map(|it| options.solver = it)),
    attribute(SEARCH, "seed", "N", "The seed of every random choice [default: 0]",
        |options, it| whole(it.value).map(|it| options.settings.seed = it)),
    attribute(SEARCH, "assume-termination", BOOLEAN, "Trust recursive definitions that are not proved to terminate",
        |options, it| boolean(it.value).map(|it| options.settings.assume_termination = it)),
    flag(SEARCH, "prover", "NAME", "Ask z3 or cvc5 to confirm a potential counterexample",
        |options, it| prover(it.value).map(|it| options.prover = Some(it))),

    attribute(ANSWER, "satisfy", BOOLEAN, "Look for a model of the conjecture, rather than of its negation",
        |options, it| boolean(it.value).map(|it| options.satisfy = it)),
    attribute(ANSWER, "suggest", BOOLEAN, "Guess at a premise that would repair the conjecture",
        |options, it| boolean(it.value).map(|it| options.suggest = it)),
    attribute(ANSWER, "expect", "OUTCOME", "Succeed on this outcome, and fail on any other",
        |options, it| outcome(it.value).map(|it| options.expect = Some(it))),
    attribute(ANSWER, "counterexamples", "N", "Look for this many different ones [default: 1]",
        |options, it| positive(it.value).map(|it| options.counterexamples = it)),
    attribute(ANSWER, "eval", "TERM", "Also show the value of this term in the counterexample",
        |options, it| name(it.value).map(|_| options.eval.push(it.place))),
    attribute(ANSWER, "show-constants", BOOLEAN, "Also show the values of the defined constants that it mentions",
        |options, it| boolean(it.value).map(|it| options.show_constants = it)),
    attribute(ANSWER, "show-witnesses", BOOLEAN, "Show the values that settle inner quantifiers [default: true]",
        |options, it| boolean(it.value).map(|it| options.show_witnesses = it)),
    attribute(ANSWER, "shrink", BOOLEAN, "Make a counterexample smaller before showing it [default: true]",
        |options, it| boolean(it.value).map(|it| options.shrink = it)),

    flag(INPUT, "input-format", "NAME", "cav, smtlib, tip, tptp, nun, lts, aut, c or yml [default: by the extension, else the content]",
        |options, it| name(it.value).map(|it| options.input_format = Some(it))),
    flag(INPUT, "max-input", "SIZE", "The largest input that is read [default: 256M]",
        |options, it| size(it.value).map(|it| options.size_limit = it)),
    flag(INPUT, "max-nesting", "N", "How deeply the input may nest [default: 100000]",
        |options, it| positive(it.value).map(|it| options.nesting_limit = it)),

    attribute(ENCODING, "max", "N", "The most values built with a constructor",
        |options, it| whole(it.value).map(|most| options.settings.constructor_limits.set(it.subject, most))).of("CONSTRUCTOR"),
    attribute(ENCODING, "binary-ints", BOOLEAN, "Encode integers in binary rather than unary",
        |options, it| boolean(it.value).map(|it| options.settings.binary_integers = Some(it))),
    attribute(ENCODING, "bits", "N[..[M]]", "Widths of binary integers, without the sign",
        |options, it| positive_range(it.value).map(|it| options.settings.bits = Some(it))),
    attribute(ENCODING, "iter", "N[..[M]]", "Depths to which (co)inductive predicates are unrolled",
        |options, it| range(it.value).map(|depths| options.settings.iterations.set(it.subject, depths))).of("PREDICATE"),
    attribute(ENCODING, "wf", BOOLEAN, "Take a predicate to be well founded, or not",
        |options, it| boolean(it.value).map(|on| options.settings.well_founded.set(it.subject, on))).of("PREDICATE"),
    attribute(ENCODING, "box", BOOLEAN, "Sample a function or tuple type rather than list it",
        |options, it| boolean(it.value).map(|on| options.settings.boxed.set(it.subject, on))).of("TYPE"),
    attribute(ENCODING, "mono", BOOLEAN, "Take a type to be monotonic, so that it grows with the others",
        |options, it| boolean(it.value).map(|on| options.settings.monotonic.set(it.subject, on))).of("TYPE"),
    attribute(ENCODING, "specialise", BOOLEAN, "Specialise functions on their fixed arguments [default: true]",
        |options, it| boolean(it.value).map(|it| options.settings.specialise = it)),
    attribute(ENCODING, "closure", BOOLEAN, "Encode linear inductive predicates by closure [default: true]",
        |options, it| boolean(it.value).map(|it| options.settings.closure = it)),

    flag(SYSTEMS, "target", "NAME", "The process to check, or a composition such as `A || B` [default: each composition]",
        |options, it| name(it.value).map(|it| options.systems.target = Some(it))),
    flag(SYSTEMS, "rule", "NAME", "mono, or the assume-guarantee rule asym, sym or circ [default: mono]",
        |options, it| options.systems.set_rule(it.value)),
    flag(SYSTEMS, "refine", "NAME", "How alphabets grow: backward, forward, alldiff or none [default: backward]",
        |options, it| options.systems.set_heuristic(it.value)),
    flag(SYSTEMS, "deadlock", BOOLEAN, "Count a deadlock as a fault too",
        |options, it| boolean(it.value).map(|it| options.systems.deadlock = it)),
    flag(SYSTEMS, "depth", "N", "The longest trace that the strategy relational looks for [default: 32]",
        |options, it| whole(it.value).map(|it| options.systems.depth = it)),

    flag(PROGRAMS, "data-model", "NAME", "ILP32 or LP64 [default: the task's, else LP64]",
        |options, it| options.programs.set_model(it.value)),
    flag(PROGRAMS, "property", "NAME", "unreach-call, assert, no-overflow or a .prp file [default: the first two]",
        |options, it| name(it.value).map(|it| options.programs.property = Some(it))),
    flag(PROGRAMS, "reach", "LINE", "Look for inputs that reach this line, in place of a property",
        |options, it| positive(it.value).map(|it| options.programs.reach = Some(it))),
    flag(PROGRAMS, "function", "NAME", "Call this function in place of main, with any arguments and globals",
        |options, it| name(it.value).map(|it| options.programs.function = Some(it))),
    flag(PROGRAMS, "setup", "NAME", "A function to call before it",
        |options, it| name(it.value).map(|it| options.programs.setup = Some(it))),
    flag(PROGRAMS, "pre", "EXPR", "What may be assumed as it is called",
        |options, it| name(it.value).map(|_| options.programs.pre = Some(it.place.source))),
    flag(PROGRAMS, "post", "EXPR", "What must hold as it returns, with \\result and \\old(..)",
        |options, it| name(it.value).map(|_| options.programs.post = Some(it.place.source))),
    flag(PROGRAMS, "against", "FILE", "Another version of the program, where it must give the same result",
        |options, it| name(it.value).map(|it| options.programs.against = Some(it))),
];

type Text = &'static str;

const fn attribute(group: Text, name: Text, value: Text, help: Text, set: Setter) -> OptionInfo {
    OptionInfo { name, value, subject: None, is_attribute: true, group, help, set }
}

/// An option that is for whoever runs Cavil to set, and not for the author of a file.
const fn flag(group: Text, name: Text, value: Text, help: Text, set: Setter) -> OptionInfo {
    OptionInfo { is_attribute: false, ..attribute(group, name, value, help, set) }
}

impl OptionInfo {
    const fn of(self, subject: Text) -> Self {
        Self { subject: Some(subject), ..self }
    }

    pub(super) fn named(name: &str) -> Option<&'static Self> {
        let name = name.replace('_', "-");
        TABLE.iter().find(|option| option.name == name)
    }

    /// Whether the value is `true` or `false`, and `true` if it is left out.
    pub fn is_boolean(&self) -> bool {
        self.value == BOOLEAN
    }

    /// The subject and the value in a flag's text, such as `List a=1..3`.
    pub(super) fn split<'a>(&self, text: &'a str) -> (Option<&'a str>, &'a str) {
        let text = text.trim();
        match text.rsplit_once('=') {
            _ if self.subject.is_none() => (None, text),
            Some((subject, value)) => (Some(subject.trim()), value.trim()),
            None if self.is_boolean() && boolean(text).is_err() => (Some(text), "true"),
            None => (None, text),
        }
    }
}
