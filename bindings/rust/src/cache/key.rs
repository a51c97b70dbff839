//! What an answer is stored under: a digest of everything that can change it.

use std::hash::{Hash, Hasher};
use std::path::Path;

use cavil_formats::Context;
use cavil_logic::{Outcome, Problem};
use cavil_sat::{Backend, Stop};
use sha2::{Digest, Sha256};

use crate::witness::Inputs;
use crate::{Conjecture, Options};

const ENGINE: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("CAVIL_SOURCES"));
/// The options that have no say in which models are wanted.
const INCIDENTAL: &str = "timeout jobs memory expect eval suggest show-constants show-witnesses \
    input-format max-input max-nesting";

pub(super) type Key = [u8; 32];

pub(crate) struct Keys {
    /// Of the problem, the options and the engine.
    search: Key,
    /// The same, unless a premise is to be suggested. That may use anything in the input.
    counterexample: Key,
    /// What the conjecture has in common with its earlier versions, in any release.
    pub(super) lineage: Key,
}

struct Digester(Sha256);

impl Keys {
    /// `options` are those of this conjecture, with its attributes.
    pub fn new(
        problem: &Problem,
        conjecture: &Conjecture,
        options: &Options,
        context: &Context,
    ) -> Result<Self, Stop> {
        let mut digester = Digester(Sha256::new());
        let solvers: Vec<&str> = Backend::built_in().iter().map(Backend::name).collect();
        (ENGINE, solvers).hash(&mut digester);
        describe(options, &mut digester);
        problem.describe(&mut digester, &context.budget)?;
        let search = digester.0.clone().finalize().into();
        if options.suggest {
            let (place, format) = (conjecture.location().span, conjecture.origin.format);
            (Inputs::of(conjecture).texts(), place, format).hash(&mut digester);
        }
        let lineage = lineage(conjecture, options);
        Ok(Self { search, counterexample: digester.0.finalize().into(), lineage })
    }

    /// Those of a counterexample that is only ever tried again. It has this `evidence`.
    pub fn of_task(
        conjecture: &Conjecture,
        options: &Options,
        evidence: Option<&serde_json::Value>,
    ) -> Self {
        let lineage = lineage(conjecture, options);
        let own = Sha256::digest(serde_json::json!([lineage, evidence]).to_string()).into();
        Self { search: own, counterexample: own, lineage }
    }

    pub(super) fn all(&self) -> [&Key; 2] {
        [&self.counterexample, &self.search]
    }

    pub(super) fn of(&self, outcome: Outcome) -> &Key {
        if outcome == Outcome::Counterexample { &self.counterexample } else { &self.search }
    }
}

/// A new option does not compile until it has its place here.
fn describe(options: &Options, digester: &mut Digester) {
    let Options {
        settings,
        timeout,
        jobs,
        memory,
        strategy,
        counterexamples,
        satisfy,
        suggest,
        shrink,
        prover,
        // These are in the settings or the problem by now.
        solver: _,
        input_format: _,
        size_limit: _,
        nesting_limit: _,
        subjects: _,
        given: _,
        // No answer about a transition system or a program is given from the store.
        systems: _,
        programs: _,
        // These are applied afresh to a stored answer.
        expect: _,
        eval: _,
        show_constants: _,
        show_witnesses: _,
    } = options;
    let mut settings = settings.clone();
    // A machine's cores and memory count no more than its speed, unless the user chose them.
    settings.jobs = 0;
    (format!("{settings:?} {prover:?}"), timeout, jobs, memory, strategy).hash(digester);
    (counterexamples, satisfy, suggest, shrink).hash(digester);
}

fn lineage(conjecture: &Conjecture, options: &Options) -> Key {
    let file = Path::new(conjecture.origin.source.name()).file_name().unwrap_or_default();
    let is_incidental = |name: &str| INCIDENTAL.split_whitespace().any(|it| it == name);
    let steering: Vec<_> = options.given.iter().filter(|(name, _)| !is_incidental(name)).collect();
    let words = serde_json::json!([file.to_string_lossy(), conjecture.name(), steering]);
    Sha256::digest(words.to_string()).into()
}

impl Hasher for Digester {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.clone().finalize().iter().take(8).fold(0, |sum, &byte| (sum << 8) | u64::from(byte))
    }
}
