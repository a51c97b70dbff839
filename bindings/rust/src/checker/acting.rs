//! What actors need of a checker.

use cavil_actors::Runner;
use cavil_formats::smtlib::Dialect;
use cavil_logic::{Problem, Reason};
use cavil_sat::Budget;

use super::Checker;
use crate::{Conjecture, Diagnostic, Options, Source};

impl Checker {
    /// Runs compositions of the actors in this checker's registry. The actors called `cavil` start
    /// from its options, and its [`Checker::interrupter`] stops every run.
    pub fn runner(&self) -> Runner {
        Runner::new(self.registry.catalogue().clone(), self.clone(), self.budget.clone())
    }

    pub(crate) fn options(&self) -> &Options {
        &self.options
    }

    /// The error is about a plug-in that the options name.
    pub(crate) fn with_options(self, options: Options) -> Result<Self, Diagnostic> {
        self.registry.strategies(&options.strategy)?;
        self.registry.solver(&options.solver)?;
        Ok(Self { options, ..self })
    }

    /// For a step of a run, whose limits neither a cache nor a server would know of.
    pub(crate) fn within(self, budget: &Budget) -> Self {
        Self { budget: budget.clone(), cache: None, remote: None, ..self }
    }

    /// Whether a text is meant to be SMT-LIB, which it need not be that Cavil can read.
    pub(crate) fn is_smtlib(&self, source: &Source) -> bool {
        let format = self.registry.format(self.options.input_format.as_deref(), source);
        format.is_ok_and(|format| format.name() == "smtlib")
            && Dialect::of(source.text(), &self.context(self.options.timeout())) == Dialect::Smtlib
    }

    /// The problem that [`Checker::check`] would search, or why there is none.
    pub(crate) fn problem(
        &self,
        conjecture: &Conjecture,
    ) -> Result<Result<Problem, Reason>, Diagnostic> {
        let (options, _) = self.prepare(&conjecture.goal, &conjecture.origin)?;
        Ok(conjecture.goal.problem.clone().map(|problem| match options.satisfy {
            true => Problem { conjecture: problem.conjecture.negated(), ..problem },
            false => problem,
        }))
    }
}
