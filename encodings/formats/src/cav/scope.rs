//! Reading on where a document ends, or where one of its goals stands.

use std::sync::Arc;

use cavil_logic::Problem;

use super::Read;
use super::elaborate::{Claim, Elaborator, Environment};
use super::syntax::Parser;
use crate::{Context, Document, DocumentScope, Expression, Goal, GoalScope, Location, Source};

/// The declarations that were made before `time`.
struct Before {
    environment: Arc<Environment>,
    time: usize,
}

/// The goals share the theory of the whole document, but each has only the axioms above it.
pub(super) fn document(elaborator: Elaborator, claims: Vec<Claim>) -> Document {
    let environment = Arc::new(elaborator.environment);
    let goals = claims.into_iter().map(|claim| Goal {
        name: claim.conjecture.name.clone(),
        location: claim.location,
        problem: Ok(Problem {
            theory: environment.theory.clone(),
            axioms: environment.axioms[..claim.axioms].to_vec(),
            conjecture: claim.conjecture,
        }),
        attributes: claim.attributes,
        fixed_axioms: environment.implied.iter().copied().filter(|&it| it < claim.axioms).collect(),
        scope: Some(Arc::new(Before { environment: environment.clone(), time: claim.time })),
    });
    Document { warnings: elaborator.warnings, goals: goals.collect(), scope: Some(environment) }
}

impl DocumentScope for Environment {
    fn conjecture(&self, source: &Source, context: &Context) -> Read<Document> {
        let text = source.whole();
        let statement = Parser::new(&text, self.operators.clone(), context)?.whole_statement()?;
        let mut elaborator = Elaborator::resume(self.clone(), source, context);
        let claim = elaborator.conjecture(statement, "conjecture".into())?;
        Ok(document(elaborator, vec![claim]))
    }
}

impl GoalScope for Before {
    fn expressions(
        &self,
        problem: &Problem,
        texts: &[Location],
        context: &Context,
    ) -> Read<(Problem, Vec<Expression>)> {
        let mut environment = self.environment.before(self.time);
        let mut expressions = Vec::new();
        for text in texts {
            let term = Parser::new(text, environment.operators.clone(), context)?.whole_term()?;
            let mut elaborator = Elaborator::resume(environment, &text.source, context);
            expressions.push(elaborator.expression(&term, &problem.conjecture)?);
            environment = elaborator.environment;
        }
        Ok((Problem { theory: environment.theory, ..problem.clone() }, expressions))
    }
}
