//! Which axioms a theory's conjectures exercise. [`Checker::coverage`] finds out.
//!
//! ```
//! use cavil::coverage::{Guidance, Settings};
//! use cavil::{Checker, Source};
//!
//! let text = "const p : Bool  const q : Bool  const r : Bool
//!     axiom just_p: p  axiom both: p /\\ q  axiom just_r: r
//!     conjecture c: p";
//! let checker = Checker::default();
//! let theory = checker.read(&Source::new("tiny.cav", text))?;
//! let coverage = checker.coverage(&[theory], &Settings::default(), &mut Guidance::default())?;
//! assert_eq!(coverage.minimal_sets("c").len(), 2);
//! assert_eq!(coverage.uncovered(), ["just_r"]);
//! # Ok::<(), cavil::Diagnostic>(())
//! ```

mod guidance;
mod json;
mod outside;
mod own;
mod settings;
mod subject;
mod text;

use std::sync::Arc;
use std::time::Duration;

use cavil_coverage::{Findings, Set, Standing};
use cavil_formats::Document;

use crate::internal::status::Status;
use crate::{Checker, Diagnostic, Outcome, Reason, Report, Theory};
pub use guidance::Guidance;
pub(crate) use outside::OutsideProver;
pub(crate) use own::OwnProver;
pub use settings::Settings;
pub(crate) use subject::Subject;

/// What a search for minimal sets of axioms found. It displays as `cavil coverage` prints it.
pub struct Coverage {
    pub(crate) checker: Checker,
    pub(crate) subject: Subject,
    pub(crate) settings: Settings,
    pub(crate) findings: Findings,
    /// For each conjecture that was asked about and not proved, what a check says of it.
    pub(crate) reports: Vec<Option<Report>>,
    /// A conjecture, an axiom, and the counterexample without that.
    pub(crate) dropped: Vec<(usize, usize, Report)>,
    pub(crate) fault: Option<Reason>,
    pub(crate) warnings: Vec<Diagnostic>,
    pub(crate) time: Duration,
}

impl Coverage {
    /// The axioms that are in a minimal set of some conjecture.
    pub fn covered(&self) -> Vec<&str> {
        self.names(&self.findings.covered)
    }

    /// The other axioms.
    pub fn uncovered(&self) -> Vec<&str> {
        self.names(&self.subject.all().without(self.findings.covered.iter()))
    }

    /// The sets of axioms from which a conjecture is proved, and is not without any one of them.
    pub fn minimal_sets(&self, conjecture: &str) -> Vec<Vec<&str>> {
        let test = self.subject.tests.iter().position(|name| name == conjecture);
        let sets = test.iter().flat_map(|&test| &self.findings.tests[test].sets);
        sets.map(|set| self.names(&set.axioms)).collect()
    }

    /// Axioms that are proved to contradict each other, if any are.
    pub fn inconsistent(&self) -> Option<Vec<&str>> {
        self.findings.inconsistent.as_ref().map(|set| self.names(&set.axioms))
    }

    /// How often the prover was called.
    pub fn prover_calls(&self) -> u64 {
        self.findings.calls
    }

    /// What went wrong with the prover, if it is not Cavil itself.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The exit status of `cavil coverage`.
    pub fn status(&self) -> u8 {
        let of_test = |test: usize| match (self.report(test), self.outcome(test)) {
            (Some(report), Outcome::None) if report.expected.is_none() => Status::Undecided,
            (Some(report), _) => Status::of(report),
            (None, Outcome::Proved) if self.subject.expects_a_model(test) => Status::Refuted,
            (None, Outcome::Proved) if !self.findings.tests[test].sets.is_empty() => {
                Status::Success
            }
            (None, _) => Status::Undecided,
        };
        let others = [
            self.findings.inconsistent.as_ref().map(|_| Status::Refuted),
            self.fault.as_ref().map(|_| Status::Internal),
        ];
        let all = (0..self.reports.len()).map(of_test).chain(others.into_iter().flatten());
        all.max().unwrap_or(Status::Success).code()
    }

    /// For each minimal set but a conjecture's first, a file name and a problem in `.cav` that has
    /// just those axioms.
    pub fn tests(&self) -> Result<Vec<(String, String)>, Diagnostic> {
        let (mut files, mut stems) = (Vec::new(), subject::Names::default());
        for (test, tested) in self.findings.tests.iter().enumerate() {
            let is_plain = |it: char| it.is_alphanumeric() || it == '_';
            let name = self.subject.tests[test].chars().take(60);
            let stem = String::from_iter(name.map(|it| if is_plain(it) { it } else { '_' }));
            // Some file systems do not tell the cases apart.
            let stem = stems.unique([stem.to_lowercase()]);
            for (at, set) in tested.sets.iter().enumerate().skip(1) {
                let conjecture = self.subject.with_only(test, &set.axioms);
                let document = Document::new(vec![conjecture.goal]);
                let theory = Theory::new(Arc::clone(&conjecture.origin), document, Duration::ZERO);
                files.push((
                    format!("{stem}-{}.cav", at + 1),
                    self.checker.convert(&theory, "cav")?.text,
                ));
            }
        }
        Ok(files)
    }

    /// A fragment of HTML, with its styles.
    pub fn to_html(&self) -> String {
        crate::drawing::coverage_html(self)
    }

    pub(crate) fn names(&self, axioms: &Set) -> Vec<&str> {
        axioms.iter().map(|axiom| &*self.subject.axioms[axiom]).collect()
    }

    pub(crate) fn report(&self, test: usize) -> Option<&Report> {
        self.reports[test]
            .as_ref()
            .filter(|_| self.findings.tests[test].standing != Standing::Proved)
    }

    pub(crate) fn outcome(&self, test: usize) -> Outcome {
        match self.findings.tests[test].standing {
            Standing::Proved => Outcome::Proved,
            _ => self.report(test).map_or(Outcome::Unknown, |report| report.outcome),
        }
    }

    /// The bounded set of a conjecture, unless a longer search has refuted it after all.
    pub(crate) fn bounded(&self, test: usize) -> Option<&Set> {
        let bounded = self.findings.tests[test].bounded.as_ref();
        bounded.filter(|_| self.outcome(test) != Outcome::Counterexample)
    }

    /// The counterexample to a conjecture without an axiom.
    pub(crate) fn without(&self, test: usize, axiom: usize) -> Option<&Report> {
        self.dropped.iter().find(|it| (it.0, it.1) == (test, axiom)).map(|it| &it.2)
    }
}
