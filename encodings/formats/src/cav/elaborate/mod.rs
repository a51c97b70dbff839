//! From declarations to a theory.

mod datatypes;
mod definitions;
mod environment;
mod prelude;
mod restricted;
mod reuse;
mod spelling;
mod statements;
mod types;

use std::sync::Arc;

use cavil_logic::{Name, Theory, Type};
use cavil_sat::deep;
use rustc_hash::FxHashMap;

use super::Read;
use super::syntax::{Declaration, Ident, Parser};
use crate::{Context, Diagnostic, Source, Span};
pub use environment::{Environment, Global, TypeName};
pub use spelling::is_typo_of;
pub use statements::Claim;
pub use types::{HOLE, variables_of};

pub struct Elaborator<'a> {
    pub environment: Environment,
    pub context: &'a Context,
    pub warnings: Vec<Diagnostic>,
    /// How many more comparisons of names may go into warnings about typos.
    pub comparisons_left: usize,
    /// The text being read.
    pub source: Source,
    /// Whether that is the prelude, which sees none of the user's names.
    pub in_prelude: bool,
    /// In a definition of the prelude that serves several numeric types, the one that it is for.
    number: Option<Type>,
    /// Whether each imported text has been read to its end.
    imports: FxHashMap<String, bool>,
}

impl<'a> Elaborator<'a> {
    /// An elaborator that knows only the prelude.
    pub fn new(source: &Source, context: &'a Context) -> Read<Self> {
        let mut elaborator = Self::resume(Environment::default(), source, context);
        elaborator.load_prelude_types()?;
        Ok(elaborator)
    }

    pub fn resume(environment: Environment, source: &Source, context: &'a Context) -> Self {
        let (warnings, imports) = Default::default();
        Self {
            environment,
            context,
            warnings,
            comparisons_left: spelling::MOST_COMPARISONS,
            source: source.clone(),
            in_prelude: false,
            number: None,
            imports,
        }
    }

    pub fn theory(&self) -> &Theory {
        &self.environment.theory
    }

    pub fn theory_mut(&mut self) -> &mut Theory {
        Arc::make_mut(&mut self.environment.theory)
    }

    pub fn error(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        self.source.error(span, message)
    }

    /// Reads all of the current source, and returns its conjectures.
    pub fn file(&mut self) -> Read<Vec<Claim>> {
        let text = self.source.whole();
        self.imports.insert(text.source.name().to_owned(), false);
        let mut parser = Parser::new(&text, self.environment.operators.clone(), self.context)?;
        let (mut claims, mut named) = (Vec::<Claim>::new(), FxHashMap::<Name, usize>::default());
        while let Some(declaration) = parser.declaration()? {
            match declaration {
                Declaration::Import(path) => {
                    self.environment.operators = std::mem::take(&mut parser.operators);
                    self.import(&path)?;
                    parser.operators = std::mem::take(&mut self.environment.operators);
                }
                Declaration::Conjecture(statement) => {
                    let claim = self
                        .conjecture(statement, format!("conjecture{}", claims.len() + 1).into())?;
                    let name = &claim.conjecture.name;
                    if let Some(earlier) = named.insert(name.clone(), claims.len()) {
                        let error = claim
                            .location
                            .error(format!("there is already a conjecture named `{name}`"));
                        let error =
                            error.with_note(claims[earlier].location.clone(), "it is stated here");
                        return Err(error.with_help("rename one of the two"));
                    }
                    claims.push(claim);
                }
                other => self.declare(&other)?,
            }
        }
        self.environment.operators = parser.operators;
        self.imports.insert(text.source.name().to_owned(), true);
        Ok(claims)
    }

    fn import(&mut self, path: &Ident) -> Read<()> {
        let written = self.source.at(path.span);
        let imported = self.context.import(&path.text, &written)?;
        match self.imports.get(imported.name()) {
            Some(true) => Ok(()),
            Some(false) => {
                let error = written
                    .error(format!("`{}` imports itself by way of this line", imported.name()));
                Err(error.with_help("move what the files share into a file of its own"))
            }
            None => {
                self.source = imported;
                deep(|| self.file())?;
                self.source = written.source;
                Ok(())
            }
        }
    }

    /// Makes a declaration that adds to the theory.
    fn declare(&mut self, declaration: &Declaration) -> Read<()> {
        match declaration {
            Declaration::Type(head, None) => self.uninterpreted_type(head),
            Declaration::Type(head, Some(meaning)) => self.type_alias(head, meaning),
            Declaration::Datatypes(group) => self.datatypes(group),
            Declaration::Typedef(head, members) => self.restricted_type(head, None, members),
            Declaration::Quotient(head, base, same) => self.restricted_type(head, Some(base), same),
            Declaration::Constants(names, ty) => self.constants(names, ty),
            Declaration::Functions(group) => {
                let symbols = self.functions(group)?;
                let names = group.iter().map(|function| &function.signature.name);
                names
                    .zip(symbols)
                    .try_for_each(|(name, symbol)| self.bind(name, Global::Symbol(symbol)))
            }
            Declaration::Predicates(group) => self.predicates(group),
            Declaration::Axiom(statement) => self.axiom(statement),
            Declaration::Import(_) | Declaration::Conjecture(_) => Ok(()),
        }
    }
}
