//! What a reader gives: goals, and the means to read more text in their scope.

use std::sync::Arc;

use cavil_logic::{Name, Problem, Reason, Term, Var};

use crate::{Context, Diagnostic, Interpretation, Location, Source};

/// One input, read.
#[derive(Clone, Default)]
pub struct Document {
    /// What may not be as the author meant.
    pub warnings: Vec<Diagnostic>,
    /// The goals, in order. A `.cav` file that only defines things has none.
    pub goals: Vec<Goal>,
    /// What is declared at the end of the input, if the format can read on from there.
    #[doc(hidden)]
    pub scope: Option<Arc<dyn DocumentScope>>,
}

/// One thing to check.
#[derive(Clone)]
pub struct Goal {
    /// The name shown to users.
    pub name: Name,
    /// Where it is stated.
    pub location: Location,
    /// The problem, or why this valid input is not supported.
    pub problem: Result<Problem, Reason>,
    /// The options written on it, which the library interprets.
    #[doc(hidden)]
    pub attributes: Vec<Attribute>,
    /// What is declared where it stands, if the format can read terms there.
    #[doc(hidden)]
    pub scope: Option<Arc<dyn GoalScope>>,
    /// The positions of the axioms that belong to the question or to the format, such as a negated
    /// conjecture, under [`Context::keeps_axioms`].
    #[doc(hidden)]
    pub fixed_axioms: Vec<usize>,
}

/// An option on a goal, as written: `key [subject] [= value]`, such as `card List a = 1..3`.
#[derive(Clone, Debug)]
pub struct Attribute {
    /// The name of the option.
    pub key: Location,
    /// The type, constructor or predicate that it is for.
    pub subject: Option<Location>,
    /// What follows `=`.
    pub value: Option<Location>,
}

/// A term to evaluate in a model. It may use the conjecture's variables.
#[derive(Clone, Debug)]
pub struct Expression {
    /// The term.
    pub term: Term,
    /// Its other free variables, such as `a1`. Each stands for the element of its type with this
    /// index, counted from 0, which a model may lack.
    pub elements: Vec<(Var, usize)>,
}

/// Reads further conjectures at the end of a document.
pub trait DocumentScope: Send + Sync {
    /// The goal that `source` states, and the warnings about it.
    fn conjecture(&self, source: &Source, context: &Context) -> Result<Document, Diagnostic>;
}

/// Reads terms where a goal stands.
pub trait GoalScope: Send + Sync {
    /// The terms, and the same problem over a theory that also has what they use.
    fn expressions(
        &self,
        problem: &Problem,
        texts: &[Location],
        context: &Context,
    ) -> Result<(Problem, Vec<Expression>), Diagnostic>;

    /// See [`crate::smtlib::read_model`].
    #[doc(hidden)]
    fn smtlib_model(
        &self,
        _: &Problem,
        text: &Source,
        _: &Context,
    ) -> Result<(Problem, Interpretation), Diagnostic> {
        Err(crate::smtlib::not_for_this_problem(text))
    }
}

impl Document {
    /// A document with these goals and no warnings, which takes no further conjectures.
    pub fn new(goals: Vec<Goal>) -> Self {
        Self { goals, ..Self::default() }
    }

    /// Appends the goal that `source` states, as `-e` does. It sees all that the document declares.
    #[doc(hidden)]
    pub fn add_conjecture(&mut self, source: &Source, context: &Context) -> Result<(), Diagnostic> {
        let Some(scope) = &self.scope else {
            let error = source.whole().error("a conjecture can be added only to a `.cav` file");
            return Err(error.with_help("state it in the file instead"));
        };
        let added = scope.conjecture(source, context)?;
        self.warnings.extend(added.warnings);
        self.goals.extend(added.goals);
        Ok(())
    }
}

impl Goal {
    /// A goal with no attributes and no scope.
    pub fn new(
        name: impl Into<Name>,
        location: Location,
        problem: Result<Problem, Reason>,
    ) -> Self {
        let (attributes, scope, fixed_axioms) = Default::default();
        Self { name: name.into(), location, problem, attributes, scope, fixed_axioms }
    }

    /// Reads all of this goal's `eval` terms. They belong to the theory of the problem returned,
    /// which is to be searched in place of [`Goal::problem`].
    #[doc(hidden)]
    pub fn expressions(
        &self,
        texts: &[Location],
        context: &Context,
    ) -> Result<(Problem, Vec<Expression>), Diagnostic> {
        let problem =
            self.problem.as_ref().map_err(|reason| self.location.error(&reason.message))?;
        match (&self.scope, texts) {
            (_, []) => Ok((problem.clone(), Vec::new())),
            (Some(scope), _) => scope.expressions(problem, texts, context),
            (None, [first, ..]) => {
                Err(first.error("terms can be evaluated only in `.cav`, SMT-LIB and TIP"))
            }
        }
    }
}
