//! Values and terms as `.cav` text that reads back.

mod notation;
mod term;
mod theory;
mod value;

use std::sync::OnceLock;

use cavil_logic::{Model, Name, Problem, SymbolId, Term, Theory, Type, TypeKind, Value, Var};
use rustc_hash::FxHashSet;

use super::syntax::{Fixity, is_operator, is_word, level};
pub use theory::show_problems;

/// Writes the values and terms of one problem.
pub struct Printer<'a> {
    theory: &'a Theory,
    model: &'a Model,
    variables: &'a [Var],
    /// The names of the symbols and of the conjecture's variables, once they are needed.
    taken: OnceLock<FxHashSet<Name>>,
    /// The names of the constructors, likewise.
    constructors: OnceLock<FxHashSet<Name>>,
}

/// Text in the making.
#[derive(Default)]
struct Text(String);

impl<'a> Printer<'a> {
    /// A printer for values in `model`. For terms alone, any model will do.
    pub fn new(problem: &'a Problem, model: &'a Model) -> Self {
        let (theory, variables) = (&*problem.theory, &problem.conjecture.variables[..]);
        Self { theory, model, variables, taken: OnceLock::new(), constructors: OnceLock::new() }
    }

    fn is_taken(&self, name: &str) -> bool {
        let symbols = self.theory.symbols().map(|symbol| self.theory[symbol].name.clone());
        let variables = self.variables.iter().map(|variable| variable.name().clone());
        self.taken.get_or_init(|| symbols.chain(variables).collect()).contains(name)
    }

    /// A value of type `ty`.
    pub fn value(&self, value: &Value, ty: &Type) -> String {
        value::show(self, value, ty, level::BINDER)
    }

    /// Like [`Printer::value`], in brackets if it needs them as the argument of a function.
    pub fn argument(&self, value: &Value, ty: &Type) -> String {
        value::show(self, value, ty, level::ATOM)
    }

    /// The element of an uninterpreted type with this index from 0, such as `a1`.
    pub fn element(&self, ty: &Type, index: usize) -> String {
        let name = match ty.kind() {
            TypeKind::Variable(name) => name,
            _ => self.theory.declaration(ty).map_or("", |declaration| &declaration.name),
        };
        show_name(&self.unused(format!("{}{}", element_stem(name), index + 1)))
    }

    /// A term.
    pub fn term(&self, term: &Term) -> String {
        term::show(self, term, level::BINDER)
    }

    /// Like [`Printer::term`], in brackets if it needs them on the left of `=`.
    pub fn operand(&self, term: &Term) -> String {
        term::show(self, term, level::COMPARISON + 1)
    }

    /// Whether a constructor is one of the prelude's, whose name the user has taken for another.
    fn is_shadowed(&self, constructor: SymbolId) -> bool {
        let name = &self.theory[constructor].name;
        let mut namesakes = self.theory.symbols().filter(|&it| self.theory[it].name == *name);
        matches!(&**name, "None" | "Some" | "Left" | "Right" | "SCons" | "LNil" | "LCons")
            && namesakes.next() == Some(constructor)
            && namesakes.next().is_some()
    }

    /// A name for a variable inside a value, where it must hide no constructor.
    fn binder(&self, mut name: String) -> String {
        let symbols = self.theory.symbols().map(|it| &self.theory[it]);
        let constructors =
            symbols.filter(|it| it.constructor().is_some()).map(|it| it.name.clone());
        let constructors = self.constructors.get_or_init(|| constructors.collect());
        while constructors.contains(&*name) {
            name.push('\'');
        }
        name
    }

    /// The name, with as many primes as make it new.
    fn unused(&self, mut name: String) -> String {
        while self.is_taken(&name) {
            name.push('\'');
        }
        name
    }
}

/// What the names of a type's elements start with.
pub(super) fn element_stem(type_name: &str) -> String {
    let ends_in_digit = type_name.ends_with(|c: char| c.is_ascii_digit());
    // The elements of TPTP's `$i` are to be plain words.
    let type_name = if type_name == "$i" { "i" } else { type_name };
    format!("{type_name}{}", if ends_in_digit { "_" } else { "" })
}

/// A name as a term: an operator in brackets, and quoted if it is no identifier.
pub fn show_name(name: &str) -> String {
    if is_word(name) || matches!(name, "the" | "some") {
        return name.to_owned();
    }
    if is_operator(name) {
        return format!("({name})");
    }
    format!("«{}»", name.replace('\\', "\\\\").replace('»', "\\»").replace('\n', "\\n"))
}

impl Text {
    fn add(&mut self, text: &str) {
        self.0.push_str(text);
    }

    /// Adds a name, in brackets if as an argument it would be read as an infix word.
    fn name(&mut self, name: &Name, context: u32) {
        let needs_brackets =
            context == level::ATOM && is_word(name) && Fixity::built_in(name).is_some();
        self.add(&if needs_brackets { format!("({name})") } else { show_name(name) });
    }

    /// Starts text of level `own` where `context` is needed, and returns what must end it.
    fn open(&mut self, own: u32, context: u32) -> &'static str {
        self.add(if own < context { "(" } else { "" });
        if own < context { ")" } else { "" }
    }

    /// Adds a comma before each item but the first.
    fn comma(&mut self, position: usize) {
        self.add(if position == 0 { "" } else { ", " });
    }
}
