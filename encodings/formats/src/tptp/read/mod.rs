//! Gives the trees of one statement their types and their meaning.

mod arithmetic;
mod binders;
mod builtins;
mod datatypes;
mod hoisting;
mod local;
mod signature;
mod terms;
mod types;

use std::borrow::Cow;

use cavil_logic::{Name, Reason, ReasonKind, Term, Type, Var};
use cavil_sat::{Budget, Stop};
use rustc_hash::FxHashMap;

use super::spelling;
use super::syntax::{Expr, Form, Language};
use crate::{Diagnostic, Location, Source};
use hoisting::Hoisted;
pub use signature::{Entry, Signature};

pub type Read<T> = Result<T, Refusal>;

const REALS: &str = "the theory of reals";

pub enum Refusal {
    /// The input is ill formed or ill typed, or the budget ran out.
    Invalid(Diagnostic),
    /// The input is valid, but cannot be searched.
    Unsupported(Reason),
}

/// What a variable stands for.
#[derive(Clone)]
enum Bound {
    Term(Term),
    Type(Type),
}

/// Reads one statement.
pub struct Reader<'r> {
    signature: &'r mut Signature,
    source: &'r Source,
    language: Language,
    budget: &'r Budget,
    variables: FxHashMap<&'r str, Bound>,
    /// What each enclosing `$let` defines, innermost last.
    locals: FxHashMap<Cow<'r, str>, Vec<Term>>,
    /// The variables of a clause that no quantifier binds.
    free: Vec<Var>,
    /// The type quantifiers that can move to the front, by where they start.
    hoisted: FxHashMap<usize, Hoisted>,
    type_parameters: Vec<Name>,
}

impl<'r> Reader<'r> {
    pub fn new(
        signature: &'r mut Signature,
        source: &'r Source,
        language: Language,
        budget: &'r Budget,
    ) -> Self {
        let (variables, locals, free, hoisted, type_parameters) = Default::default();
        Self {
            signature,
            source,
            language,
            budget,
            variables,
            locals,
            free,
            hoisted,
            type_parameters,
        }
    }

    /// A whole formula, which is assumed or else claimed for all types in place of those named.
    pub fn closed(mut self, formula: &'r Expr, is_assumed: bool) -> Read<(Vec<Name>, Term)> {
        match self.language {
            Language::Cnf => self.check_clause(formula)?,
            Language::Fof => {}
            _ => self.hoisted = hoisting::quantifiers(formula, is_assumed),
        }
        let formula = self.formula(formula)?;
        Ok((self.type_parameters, Term::forall(self.free, formula)))
    }

    fn check_clause(&self, clause: &Expr) -> Read<()> {
        let mut pending = vec![(clause, true)];
        while let Some((part, is_outer)) = pending.pop() {
            match (part.form, part.text) {
                (Form::Atom(_), _) | (Form::Connective, "=" | "!=") => {}
                (Form::Connective, "|") if is_outer => {
                    pending.extend(part.parts.iter().map(|it| (it, true)));
                }
                (Form::Connective, "~") => pending.push((&part.parts[0], false)),
                _ => {
                    let error = self.error(part, "a clause is a disjunction of literals");
                    return Err(error.with_help("use `fof` for other formulas").into());
                }
            }
        }
        Ok(())
    }

    pub fn unsupported(&self, place: &Expr, feature: &str) -> Refusal {
        Refusal::unsupported(&self.source.at(place.span), feature)
    }

    fn error(&self, place: &Expr, message: impl Into<String>) -> Diagnostic {
        self.source.error(place.span, message)
    }

    fn invalid<T>(&self, place: &Expr, message: impl Into<String>) -> Read<T> {
        Err(self.error(place, message).into())
    }

    fn show(&self, ty: &Type) -> String {
        let (theory, is_curried) = (&self.signature.theory, self.language == Language::Thf);
        let name = |ty: &Type| match theory.declaration(ty) {
            Some(declaration) => spelling::word(&declaration.name).into(),
            None => theory.show_type(ty),
        };
        spelling::ty(theory, ty, is_curried, &name)
    }
}

impl Refusal {
    pub fn unsupported(place: &Location, feature: &str) -> Self {
        let message =
            format!("{feature} is not supported ({}:{})", place.source.name(), place.line());
        Self::Unsupported(Reason::new(ReasonKind::Unsupported, message))
    }
}

#[doc(hidden)]
impl From<Refusal> for Diagnostic {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Invalid(error) => error,
            Refusal::Unsupported(reason) => Self::error(reason.message),
        }
    }
}

impl From<Diagnostic> for Refusal {
    fn from(error: Diagnostic) -> Self {
        Self::Invalid(error)
    }
}

impl From<Stop> for Refusal {
    fn from(stop: Stop) -> Self {
        Self::Invalid(stop.into())
    }
}

/// `1 argument`, `2 arguments`.
fn arguments(count: usize) -> String {
    format!("{count} argument{}", if count == 1 { "" } else { "s" })
}
