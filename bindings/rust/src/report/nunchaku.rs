//! A report as Nunchaku's answer.

use cavil_formats::nun::{Findings, Style, show_model};
use cavil_logic::{Outcome, ReasonKind};

use super::Report;
use super::example::Details;

impl Report {
    /// The answer as Nunchaku prints it for Isabelle: `SAT` and a model, `UNSAT` or `UNKNOWN`.
    #[doc(hidden)]
    pub fn to_nunchaku(&self) -> String {
        let backend = format!("backend:cavil, time:{:.1}s", self.time.as_secs_f64());
        if let Some(answer) = self.decided_for_nunchaku(Style::Plain) {
            return format!("{answer}\n{{{backend}}}");
        }
        let Some(reason) = &self.reason else {
            return format!("UNKNOWN\n(INCOMPLETE {{{backend}}})");
        };
        let cause = match reason.kind {
            ReasonKind::Timeout => "TIMEOUT",
            ReasonKind::Unsupported => "OUT_OF_SCOPE",
            ReasonKind::Internal => "BACKEND_ERROR",
            _ => "INCOMPLETE",
        };
        format!("UNKNOWN\n({cause} {{{backend}, message={:?}}})", reason.message)
    }

    /// The answer as `nunchaku -o sexp` prints it for Lean.
    #[doc(hidden)]
    pub fn to_nunchaku_sexp(&self) -> String {
        self.decided_for_nunchaku(Style::Sexp).unwrap_or_else(|| "UNKNOWN".into())
    }

    /// The clients check nothing, so only what is confirmed or proved counts.
    fn decided_for_nunchaku(&self, style: Style) -> Option<String> {
        if self.outcome == Outcome::Proved {
            return Some("UNSAT".into());
        }
        let example = self.example().filter(|_| self.outcome == Outcome::Counterexample)?;
        let ((problem, model, _), Details { inner, choices }) =
            (&*example.found, &*example.details);
        let outer = problem.conjecture.variables.iter().zip(&model.variables);
        let skolems = outer.chain(inner.iter().map(|(it, value)| (it, value)));
        let skolems = skolems.filter(|_| self.shows_witnesses).collect();
        Some(show_model(problem, &Findings { model, skolems, choices }, style))
    }
}
