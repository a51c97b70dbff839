//! FSP, the notation of Magee and Kramer's "Concurrency: State Models and Java Programs".

mod composite;
mod lexer;
mod parser;
mod primitive;
mod print;
mod syntax;
mod values;

use cavil_logic::text::{Diagnostic, Location, Source};
use cavil_sat::Budget;

use crate::{System, aut};
use lexer::Kind;
use parser::Parser;
pub use print::show_fsp;
use syntax::{Definition, Form, Name, Syntax};
use values::Elaborator;

/// The definitions of some `.lts` and `.aut` files. An `.aut` file defines one process, whose name
/// is the file's in capitals.
pub struct Model {
    syntax: Syntax,
    nesting_limit: usize,
}

/// Whether a text starts as FSP does.
pub fn is_fsp(text: &str) -> bool {
    const KEYWORDS: [&str; 9] = [
        "const",
        "range",
        "set",
        "property",
        "minimal",
        "deterministic",
        "compose",
        "progress",
        "menu",
    ];
    let start = lexer::kinds(text).skip_while(|it| KEYWORDS.contains(&it.1)).take(2);
    matches!(Vec::from_iter(start)[..], [(_, "||"), _] | [(Kind::Upper, _), (_, "=" | "(")])
}

impl Model {
    /// Reads files that form one model, in any order. Each comes with whether it is `.aut`.
    pub fn read(
        files: &[(Source, bool)],
        nesting_limit: usize,
        budget: &Budget,
    ) -> Result<Self, Diagnostic> {
        let mut syntax = Syntax::default();
        for (source, is_aut) in files {
            let mut parser = Parser::new(source, &mut syntax, nesting_limit, budget);
            if *is_aut {
                let name =
                    Name { text: name_of_file(source.name()).into(), place: parser.place(0..0) };
                syntax.define(Definition::plain(name, Form::Given(aut::read(source, budget)?)))?;
            } else {
                parser.file()?;
            }
        }
        Ok(Self { syntax, nesting_limit })
    }

    /// What is checked when no target is named: each composition, or else all processes together.
    pub fn targets(&self) -> Vec<(String, Location)> {
        let all = self.syntax.processes.values();
        let target =
            |it: &Definition| (it.name.text.to_string(), self.syntax.location(it.name.place));
        let composites = all.clone().filter(|it| matches!(it.form, Form::Composite { .. }));
        let together =
            || all.clone().map(target).reduce(|a, b| (format!("{} || {}", a.0, b.0), a.1));
        Some(Vec::from_iter(composites.map(target)))
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| Vec::from_iter(together()))
    }

    /// The system that `target` stands for. It is a name, or any composition such as `A || B(3)`.
    pub fn system(&self, target: &Source, budget: &Budget) -> Result<System, Diagnostic> {
        let mut syntax = self.syntax.clone();
        let body = Parser::new(target, &mut syntax, self.nesting_limit, budget).target()?;
        let components =
            Elaborator::new(&syntax, self.nesting_limit, budget).body(body, &Vec::new())?;
        if components.is_empty() {
            return Err(target.whole().error("this composition has no process"));
        }
        Ok(System { components })
    }

    /// The processes that came from `.aut` files, in their order, as FSP.
    pub fn automata_as_fsp(&self) -> impl Iterator<Item = String> {
        self.syntax.processes.values().filter_map(|it| match &it.form {
            Form::Given(lts) => Some(show_fsp(lts, &it.name.text)),
            _ => None,
        })
    }
}

fn name_of_file(path: &str) -> String {
    let stem = std::path::Path::new(path).file_stem().unwrap_or_default().to_string_lossy();
    let name =
        stem.trim_matches(['<', '>']).to_uppercase().replace(|it: char| !it.is_alphanumeric(), "_");
    let is_reserved = ["STOP", "END", "ERROR"].contains(&&*name);
    if name.starts_with(char::is_uppercase) && !is_reserved { name } else { format!("P_{name}") }
}
