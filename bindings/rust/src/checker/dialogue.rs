//! Answers SMT-LIB commands as they come, as a solver does.

use std::cell::Cell;
use std::io::BufRead;
use std::sync::Arc;
use std::time::Duration;

use cavil_formats::Goal;
use cavil_formats::smtlib::{Answer, Commands, Engine, Session, error_response};
use cavil_logic::{Outcome, Reason, ReasonKind};

use super::Checker;
use crate::Conjecture;
use crate::theory::{Origin, Statement};
use crate::witness::Imports;

struct Searcher<'a> {
    checker: &'a Checker,
    /// Set once Cavil has contradicted itself.
    fault: Cell<Option<Reason>>,
}

impl Checker {
    /// Behaves as an SMT solver: reads one command at a time from `input`, and gives `respond` what
    /// it asks for, if anything. The time limit is for each command.
    ///
    /// Returns the exit status of `cavil smt`: 0, or 2 if a command was refused, or 70 after an
    /// internal error.
    #[doc(hidden)]
    pub fn answer_smtlib(
        &self,
        name: &str,
        input: impl BufRead,
        mut respond: impl FnMut(&str),
    ) -> u8 {
        let mut commands = Commands::new(name, input, self.options.size_limit);
        let (mut session, mut status) = (Session::default(), 0);
        let searcher = Searcher { checker: self, fault: Cell::new(None) };
        while self.budget.check().is_ok() {
            let command = match commands.read() {
                Ok(Some(command)) => command,
                Ok(None) => break,
                Err(error) => {
                    respond(&error_response(&format!("cannot read `{name}`: {error}")));
                    return status.max(2);
                }
            };
            let response =
                session.respond(&command, &self.context(self.options.timeout()), &searcher);
            match searcher.fault.take() {
                Some(fault) => {
                    respond(&error_response(&format!("internal error: {fault}")));
                    status = 70;
                }
                None => response.text.iter().for_each(|text| respond(text)),
            }
            status = status.max(if response.is_error { 2 } else { 0 });
            if response.is_last {
                break;
            }
        }
        status
    }
}

impl Engine for Searcher<'_> {
    fn check(&self, goal: &Goal, time: Option<Duration>) -> Answer {
        let mut checker = self.checker.clone();
        checker.options.timeout = time.or(checker.options.timeout);
        // Nobody would see an explanation.
        checker.options.show_witnesses = false;
        let (source, settled) = (goal.location.source.clone(), Default::default());
        let imports = Imports::through(checker.loader.clone());
        let origin = Arc::new(Origin { settled, ..Origin::new(source, "smtlib", imports) });
        let (goal, statement) = (goal.clone(), Statement::Own(0));
        let conjecture = Conjecture { origin, goal, reading: Duration::ZERO, statement };
        let report = match checker.check_afresh(&conjecture) {
            Ok(report) => report,
            Err(error) => {
                return Answer::Unknown(
                    Reason::new(ReasonKind::Unsupported, error.message()),
                    None,
                );
            }
        };
        let model = report.example().map(|example| example.found.1.clone());
        match (report.outcome, model, report.reason) {
            (Outcome::Counterexample, Some(model), _) => Answer::Sat(model),
            (Outcome::Proved, ..) => Answer::Unsat,
            (_, model, Some(reason)) => {
                if reason.kind == ReasonKind::Internal {
                    self.fault.set(Some(reason.clone()));
                }
                Answer::Unknown(reason, model)
            }
            (_, model, None) => Answer::Unknown(
                Reason::new(ReasonKind::Limit, "no model was found in the scopes searched"),
                model,
            ),
        }
    }
}
