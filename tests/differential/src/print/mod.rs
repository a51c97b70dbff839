//! Writes a case as text.

mod cav;
mod smtlib;

use crate::syntax::{Case, Dialect, Kind, Symbol, Term, Ty};

pub fn text(case: &Case, dialect: Dialect) -> String {
    match dialect {
        Dialect::Cav => cav::theory(case),
        Dialect::Smtlib => smtlib::script(case),
    }
}

/// What differs between the dialects when a spelling is filled in.
trait Notation {
    const DIALECT: Dialect;

    fn term(&self, term: &Term) -> String;

    fn ty(&self, ty: &Ty) -> String;

    /// A function that is no lambda, applied to a variable.
    fn applied(&self, function: &Term, variable: &str) -> String;

    /// A symbol's spelling with these arguments, in parentheses unless it is one word.
    fn spell(&self, symbol: &Symbol, term: &Term) -> String {
        let spelling = symbol.spelling(Self::DIALECT).expect("the generator keeps to the dialect");
        let (mut text, mut letters) = (String::new(), spelling.chars().peekable());
        while let Some(letter) = letters.next() {
            let is_mark = |next: &char| "$&~%".contains(letter) && "012T".contains(*next);
            let Some(index) = letters.next_if(is_mark) else {
                text.push(letter);
                continue;
            };
            let Some(argument) = index.to_digit(10).map(|at| &term.parts[at as usize]) else {
                text += &self.ty(&term.ty);
                continue;
            };
            text += &match (letter, &argument.kind) {
                ('$', _) => self.term(argument),
                ('~', _) => self.ty(&argument.ty.arguments()[0]),
                ('&', Kind::Lambda) => variable(&argument.parts[0]),
                ('&', _) => "v0".to_owned(),
                (_, Kind::Lambda) => self.term(&argument.parts[1]),
                _ => self.applied(argument, "v0"),
            };
        }
        if spelling.chars().all(|it| it.is_alphanumeric() || it == '_') {
            text
        } else {
            format!("({text})")
        }
    }
}

fn variable(term: &Term) -> String {
    format!("v{}", term.as_variable().expect("only a variable is bound"))
}

fn joined<T>(
    items: impl IntoIterator<Item = T>,
    between: &str,
    show: impl FnMut(T) -> String,
) -> String {
    items.into_iter().map(show).collect::<Vec<_>>().join(between)
}
