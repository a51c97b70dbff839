//! From witnesses to validations.

use std::time::Instant;

use cavil_formats::{Diagnostic, Source};
use cavil_logic::{Outcome, Reason};

use super::Checker;
use crate::portfolio::Portfolio;
use crate::supervise::{supervise, supervise_strictly};
use crate::validation::{Claim, Examination, Subject, Support, claims};
use crate::{Theory, Validation, Validity};

impl Checker {
    /// Judges each claim of a [`crate::Witness`], of an SMT solver's output or of an SZS answer.
    /// Each conjecture has an entry, which is `Unknown` if nothing is claimed of it. The error is about a witness that cannot be read, or that is for
    /// another problem.
    pub fn validate(
        &self,
        theory: &Theory,
        witness: &Source,
    ) -> Result<Vec<Validation>, Diagnostic> {
        let unjudged = |reason: &Reason| -> Vec<Validation> {
            let claims = theory
                .conjectures()
                .iter()
                .map(|it| Claim::new(it, Outcome::Unknown, Support::Nothing));
            claims.map(|claim| claim.judged(Validity::Unknown, &reason.message)).collect()
        };
        if let Some(task) = &theory.origin.task {
            let judged = self.validate_task(
                task,
                witness,
                self.options.timeout().saturating_sub(theory.reading()),
            )?;
            return Ok(judged.unwrap_or_else(|reason| unjudged(&reason)));
        }
        if let [unread] = theory.conjectures()
            && let Err(reason) = &unread.goal.problem
            && reason.kind != cavil_logic::ReasonKind::Unsupported
        {
            return Ok(unjudged(reason));
        }
        let (start, own, text) = (Instant::now(), theory.clone(), witness.clone());
        let budget = self.context(self.options.timeout().saturating_sub(theory.reading())).budget;
        let mut claims =
            match supervise_strictly("the reader", &budget, move || claims(&own, &text)) {
                Ok(claims) => claims?,
                Err(reason) => return Ok(unjudged(&reason)),
            };
        claims.iter_mut().take(1).for_each(|first| first.conjecture.reading += start.elapsed());
        claims.iter().map(|claim| self.judge(claim, witness)).collect()
    }

    fn judge(&self, claim: &Claim, witness: &Source) -> Result<Validation, Diagnostic> {
        let Some(status) = &claim.status else { return self.judge_as_asked(claim, witness) };
        let validation = match status.subject {
            Err(why) => claim.judged(Validity::Unknown, format!("`{}` {why}", status.word)),
            Ok(subject) => {
                let mut turned = self.clone();
                turned.options.satisfy = subject == Subject::Negation;
                turned.judge_as_asked(claim, witness)?
            }
        };
        let asked = if self.options.satisfy { Subject::Negation } else { Subject::Conjecture };
        Ok(status.explained(claim, asked, validation))
    }

    fn judge_as_asked(&self, claim: &Claim, witness: &Source) -> Result<Validation, Diagnostic> {
        let conjecture = &claim.conjecture;
        let (mut options, strategies) = self.prepare(&conjecture.goal, &conjecture.origin)?;
        if let Some(claimed) = claim.satisfy.filter(|it| *it != options.satisfy) {
            let (name, how) = (witness.name(), if claimed { "with" } else { "without" });
            return Err(Diagnostic::error(format!("`{name}` was made {how} `--satisfy`"))
                .with_help(format!("validate it {how} that flag too")));
        }
        let unknown = |reason: Reason| claim.judged(Validity::Unknown, reason.message);
        let mut original = match (claim.outcome, &conjecture.goal.problem) {
            _ if matches!(claim.support, Support::Silence) => {
                return Ok(claim.judged(Validity::Unknown, "no answer was given"));
            }
            (Outcome::None | Outcome::Unknown, _) => {
                let reason = format!("the answer `{}` claims nothing", claim.outcome);
                return Ok(claim.judged(Validity::Unknown, reason));
            }
            (_, Err(reason)) => return Ok(unknown(reason.clone())),
            (Outcome::Proved, _) => return Ok(claim.against(self.check_afresh(conjecture)?)),
            (_, Ok(problem)) => problem.clone(),
        };
        if options.satisfy {
            original.conjecture = original.conjecture.negated();
        }
        (options.shrink, options.eval) = (false, Vec::new());
        let context = self.context(options.timeout().saturating_sub(conjecture.reading));
        let (budget, own, witness) = (context.budget.clone(), claim.clone(), witness.clone());
        let work = move |_: &dyn Fn(())| {
            let portfolio = &Portfolio::new(strategies, &options, None);
            let (claim, original, witness, options) = (&own, &original, &witness, &options);
            Examination { claim, original, witness, options, portfolio, context: &context }.run()
        };
        Ok(match supervise("the validation", &budget, work, |()| ()) {
            Ok(Ok(validation)) => validation,
            Ok(Err(error)) => unknown(error.stop().ok_or(error)?.into()),
            Err(reason) => unknown(reason),
        })
    }
}
