//! Differential testing: generated problems, on which Cavil's strategies and SAT solvers are set
//! against one another, against brute force, and against z3 and cvc5.

mod compare;
mod generate;
mod oracle;
mod peers;
mod print;
mod shrink;
mod solvers;
mod subject;
mod syntax;
mod tally;

use std::rc::Rc;
use std::{fmt, io};

pub use compare::Disagreement;
use peers::Peer;
pub use subject::Subject;
use syntax::{Case, Catalogue, Dialect};
pub use tally::Tally;

/// Generates cases and compares the answers to them.
pub struct Tester {
    subject: Subject,
    catalogue: Rc<Catalogue>,
    peers: Vec<Peer>,
}

/// A case with a disagreement. It displays as a file for `cavil check`.
pub struct Failure {
    /// What is wrong.
    pub disagreement: Disagreement,
    case: Case,
}

impl Tester {
    /// Starts the peers, which must be on the `PATH`.
    pub fn new(subject: Subject) -> io::Result<Self> {
        Ok(Self { subject, catalogue: Rc::new(Catalogue::read()), peers: Peer::both()? })
    }

    /// The case of this seed, as a file for `cavil check`.
    pub fn show(&self, seed: u64) -> String {
        file(&generate::generate(&self.catalogue, seed), "")
    }

    /// Tests the case of this seed, and counts it.
    pub fn test(&mut self, seed: u64, tally: &mut Tally) -> Option<Failure> {
        let case = generate::generate(&self.catalogue, seed);
        tally.survey(&case);
        let disagreement = compare::compare(self, &case, tally).err()?;
        tally.add(format!("disagreement: {}", disagreement.kind), 1);
        Some(Failure { disagreement, case })
    }

    /// A smaller case with a disagreement of the same kind.
    pub fn shrink(&mut self, Failure { mut disagreement, case }: Failure) -> Failure {
        let case = shrink::shrink(&self.catalogue.clone(), case, |smaller| {
            let found = compare::compare(self, smaller, &mut Tally::default()).err();
            found.filter(|it| it.is_like(&disagreement)).map(|it| disagreement = it).is_some()
        });
        Failure { disagreement, case }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Disagreement { kind, detail } = &self.disagreement;
        f.write_str(&file(&self.case, &format!(": {kind} ({detail})")))
    }
}

fn file(case: &Case, remark: &str) -> String {
    let comment = if case.dialect == Dialect::Cav { "--" } else { ";" };
    let flags: String =
        case.options.iter().map(|(name, value)| format!(" --{name}={value}")).collect();
    let (seed, text) = (case.seed, print::text(case, case.dialect));
    format!("{comment} seed {seed}{remark}\n{comment} cavil check --seed={seed}{flags}\n{text}")
}
