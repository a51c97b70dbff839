//! From statements to the one goal of a file.

use std::sync::Arc;

use cavil_logic::{Axiom, Conjecture, Name, Problem, Reason, Term};

use super::read::{Read, Reader, Refusal, Signature};
use super::syntax::{Language, Statement};
use super::{definitions, include};
use crate::{Context, Diagnostic, Document, Goal, Location, Source};

/// The name of the goal where there is no conjecture.
const NO_CONJECTURE: &str = "axioms";

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Axiom,
    Definition,
    Conjecture,
    Type,
    Logic,
    Unknown,
}

#[derive(Default)]
struct Parts {
    signature: Signature,
    axioms: Vec<Axiom>,
    /// The positions of the axioms that may define a symbol.
    defining: Vec<usize>,
    /// The positions of those that are negated conjectures, or that the format implies.
    fixed: Vec<usize>,
    conjectures: Vec<Term>,
    /// The name and the place of each conjecture.
    stated: Vec<(Name, Location)>,
    /// Whether the problem has other models than the standard ones of higher-order logic.
    has_general_models: bool,
    /// The first thing that is not supported. Later formulas are only parsed.
    unsupported: Option<Reason>,
    warnings: Vec<Diagnostic>,
    statements: usize,
}

pub fn read(source: &Source, context: &Context) -> Result<Document, Diagnostic> {
    let mut parts = Parts::default();
    include::visit(source, context, &mut |source, statement| {
        let added = parts.add(source, statement, context);
        parts.note(added)
    })?;
    if parts.statements == 0 {
        let error = source.error(0..0, format!("`{}` has no formulas", source.name()));
        return Err(error.with_help("state one, as in `fof(name, conjecture, p => q).`"));
    }
    if parts.unsupported.is_none() {
        let completed = parts.complete(context);
        parts.note(completed)?;
    }
    Ok(parts.document(source))
}

impl Parts {
    /// Tells what is merely unsupported from what is wrong.
    fn note(&mut self, result: Read<()>) -> Result<(), Diagnostic> {
        match result {
            Ok(()) => {}
            Err(Refusal::Unsupported(reason)) => self.unsupported = Some(reason),
            Err(Refusal::Invalid(error)) => return Err(error),
        }
        Ok(())
    }

    fn add(&mut self, source: &Source, statement: &Statement, context: &Context) -> Read<()> {
        let Statement { language, formula, .. } = statement;
        let role = if *language == Language::Tpi { Role::Logic } else { role(source, statement)? };
        let name = Name::from(statement.name.unquoted());
        self.statements += 1;
        if role == Role::Conjecture {
            self.stated.push((name.clone(), source.at(statement.name.span)));
        }
        if self.unsupported.is_some() {
            return Ok(());
        }
        let mut reader = Reader::new(&mut self.signature, source, *language, &context.budget);
        match role {
            _ if *language == Language::Tpi => return Err(reader.unsupported(formula, "TPI")),
            Role::Logic => return Err(reader.unsupported(formula, "non-classical logic")),
            Role::Type => return reader.declare(formula, statement.subrole),
            Role::Conjecture => {
                let (_, claim) = self.closed(source, statement, false, context)?;
                self.conjectures.push(claim);
            }
            Role::Axiom | Role::Definition | Role::Unknown => {
                let (type_parameters, formula) = self.closed(source, statement, true, context)?;
                let defines = role == Role::Definition || definitions::names_a_lambda(&formula);
                if !context.keeps_axioms && *language == Language::Thf && defines {
                    self.defining.push(self.axioms.len());
                } else if context.keeps_axioms && statement.role.text == "negated_conjecture" {
                    self.fixed.push(self.axioms.len());
                }
                self.has_general_models |= !type_parameters.is_empty();
                self.axioms.push(Axiom { name, type_parameters, formula });
            }
        }
        if role == Role::Unknown {
            let message = "a formula of unknown role is taken as an axiom";
            self.warnings.push(source.warning(statement.role.span, message));
        }
        self.has_general_models |= *language == Language::Thf;
        Ok(())
    }

    /// The formula and its type variables. Of two ways to read it, the well-typed one is meant.
    fn closed(
        &mut self,
        source: &Source,
        statement: &Statement,
        is_assumed: bool,
        context: &Context,
    ) -> Read<(Vec<Name>, Term)> {
        let mut read = |formula| {
            Reader::new(&mut self.signature, source, statement.language, &context.budget)
                .closed(formula, is_assumed)
        };
        match (read(&statement.formula), statement.alternative.as_ref().map(read)) {
            (Ok(_), Some(Ok(_))) => {
                let feature = "an equation that may be inside or outside an application";
                Err(Refusal::unsupported(&source.at(statement.formula.span), feature))
            }
            (Err(Refusal::Invalid(error)), Some(second)) if error.stop().is_none() => second,
            (Err(Refusal::Unsupported(_)), Some(Ok(second))) => Ok(second),
            (first, _) => first,
        }
    }

    /// Does what must wait for the last statement.
    fn complete(&mut self, context: &Context) -> Read<()> {
        self.signature.define_datatypes()?;
        let distinctness = self.signature.distinctness(&context.budget)?;
        let theory = &mut self.signature.theory;
        definitions::extract(theory, &mut self.axioms, &self.defining, &context.budget)?;
        let stated = self.axioms.len();
        self.axioms.extend(distinctness);
        self.fixed.extend(stated..self.axioms.len());
        if self.has_general_models {
            theory.admit_general_models();
        }
        Ok(())
    }

    fn document(self, source: &Source) -> Document {
        let names: Vec<&str> = self.stated.iter().map(|(name, _)| &**name).collect();
        let name = if names.is_empty() { NO_CONJECTURE.into() } else { names.join(" & ") };
        let formula = match &self.conjectures[..] {
            [] => Term::bool(false),
            // A bare `false` would say that no conjecture was stated.
            [only] if *only == Term::bool(false) => Term::bool(true).negated(),
            _ => Term::all(self.conjectures),
        };
        let problem = Problem {
            theory: Arc::new(self.signature.theory),
            axioms: self.axioms,
            conjecture: Conjecture::new(&*name, Vec::new(), formula),
        };
        let place = self.stated.first().map_or(source.at(0..0), |(_, place)| place.clone());
        let goal = Goal::new(name, place, self.unsupported.map_or(Ok(problem), Err));
        let goal = Goal { fixed_axioms: self.fixed, ..goal };
        Document { warnings: self.warnings, ..Document::new(vec![goal]) }
    }
}

fn role(source: &Source, statement: &Statement) -> Result<Role, Diagnostic> {
    Ok(match statement.role.text {
        "axiom" | "hypothesis" | "assumption" | "lemma" | "theorem" | "corollary" | "plain"
        | "negated_conjecture" | "interpretation" | "fi_domain" | "fi_functors"
        | "fi_predicates" => Role::Axiom,
        "definition" => Role::Definition,
        "conjecture" | "question" => Role::Conjecture,
        "type" => Role::Type,
        "logic" => Role::Logic,
        "unknown" => Role::Unknown,
        other => {
            let error = source.error(statement.role.span, format!("`{other}` is not a role"));
            return Err(error.with_help("the usual ones are `axiom`, `conjecture` and `type`"));
        }
    })
}
