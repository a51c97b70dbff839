//! A case as an SMT-LIB script, whose models are the counterexamples.

use super::{Notation, joined, variable};
use crate::syntax::{
    Case, Datatype, Declaration, Definition, Dialect, Kind, Meaning, Style, Term, Ty,
};

struct Smtlib;

impl Notation for Smtlib {
    const DIALECT: Dialect = Dialect::Smtlib;

    fn term(&self, term: &Term) -> String {
        match (&term.kind, &term.parts[..], term.ty.width()) {
            (Kind::Variable(_), ..) => variable(term),
            (Kind::Numeral(value), _, Some(width)) => format!("(_ bv{value} {width})"),
            (Kind::Numeral(value @ ..0), ..) => format!("(- {})", -value),
            (Kind::Numeral(value), ..) => value.to_string(),
            (Kind::Apply(symbol), fields, _)
                if matches!(symbol.meaning, Meaning::Constructor) && symbol.is_ambiguous() =>
            {
                let head = format!("(as {} {})", symbol.name, sort(&term.ty));
                match joined(fields, " ", |it| self.term(it)) {
                    fields if fields.is_empty() => head,
                    fields => format!("({head} {fields})"),
                }
            }
            (Kind::Apply(symbol), ..) => self.spell(symbol, term),
            (Kind::Lambda, parts, _) => {
                format!("(lambda ({}) {})", sorted(&parts[0]), self.term(&parts[1]))
            }
            (Kind::Match, parts, _) => {
                let arms = joined(parts[1..].chunks(2), " ", |arm| {
                    let pattern = match arm[0].symbol() {
                        Some(constructor) => self.spell(constructor, &arm[0]),
                        None => variable(&arm[0]),
                    };
                    format!("({pattern} {})", self.term(&arm[1]))
                });
                format!("(match {} ({arms}))", self.term(&parts[0]))
            }
        }
    }

    fn ty(&self, ty: &Ty) -> String {
        sort(ty)
    }

    fn applied(&self, function: &Term, variable: &str) -> String {
        format!("(select {} {variable})", self.term(function))
    }
}

fn sort(ty: &Ty) -> String {
    let name = match ty.name() {
        "->" => "Array",
        "FSet" => "Set",
        "Pair" => "Tuple",
        name => name,
    };
    match (ty.width(), ty.arguments()) {
        (Some(width), _) => format!("(_ BitVec {width})"),
        (None, []) => name.to_owned(),
        (None, arguments) => format!("({name} {})", joined(arguments, " ", sort)),
    }
}

fn sorted(bound: &Term) -> String {
    format!("({} {})", variable(bound), sort(&bound.ty))
}

pub(super) fn script(case: &Case) -> String {
    let declarations = joined(&case.declarations, "", |it| declaration(it) + "\n");
    format!("{declarations}(assert (not {}))\n(check-sat)\n", Smtlib.term(&case.claim))
}

fn declaration(it: &Declaration) -> String {
    match it {
        Declaration::Sort(ty) => format!("(declare-sort {} 0)", ty.name()),
        Declaration::Datatypes(group) => {
            let names =
                joined(group, " ", |it| format!("({} {})", it.ty.name(), it.ty.arguments().len()));
            let command = if group[0].is_codata { "codatatypes" } else { "datatypes" };
            format!("(declare-{command} ({names}) ({}))", joined(group, " ", |it| datatype(it)))
        }
        Declaration::Constant(it) | Declaration::Variable(it) => {
            let parameters = joined(&it.parameters, " ", sort);
            format!("(declare-fun {} ({parameters}) {})", it.name, sort(&it.result))
        }
        Declaration::Definitions(style, group) => {
            let head = |Definition { symbol, clauses }: &Definition| {
                let parameters = joined(&clauses[0].patterns, " ", sorted);
                format!("{} ({parameters}) {}", symbol.name, sort(&symbol.result))
            };
            let bodies = joined(group, " ", |it| Smtlib.term(&it.clauses[0].body));
            match (style, &group[..]) {
                (Style::Plain, [only]) => format!("(define-fun {} {bodies})", head(only)),
                (_, [only]) => format!("(define-fun-rec {} {bodies})", head(only)),
                _ => format!("(define-funs-rec (({})) ({bodies}))", joined(group, ") (", head)),
            }
        }
        Declaration::Axiom(formula) => format!("(assert {})", Smtlib.term(formula)),
        Declaration::Restriction(_) => unreachable!("SMT-LIB has no typedef or quotient"),
    }
}

fn datatype(it: &Datatype) -> String {
    let constructors = joined(&it.constructors, " ", |constructor| {
        let fields = joined(constructor.parameters.iter().enumerate(), "", |(at, field)| {
            format!(" ({} {})", Datatype::selector_name(&constructor.name, at), sort(field))
        });
        format!("({}{fields})", constructor.name)
    });
    match it.ty.arguments() {
        [] => format!("({constructors})"),
        parameters => format!("(par ({}) ({constructors}))", joined(parameters, " ", sort)),
    }
}
