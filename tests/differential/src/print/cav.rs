//! A case as a `.cav` file.

use super::{Notation, joined, variable};
use crate::syntax::{
    Case, Clause, Datatype, Declaration, Definition, Dialect, Kind, Restriction, Style, Symbol,
    Term, Ty,
};

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Term,
    /// Nothing here needs a type.
    Pattern,
    /// A variable here may be free, and so needs its type.
    Rule,
}

impl Notation for Place {
    const DIALECT: Dialect = Dialect::Cav;

    fn term(&self, term: &Term) -> String {
        let (text, needs_type) = match (&term.kind, &term.parts[..]) {
            (Kind::Variable(_), _) => (variable(term), *self == Self::Rule),
            (Kind::Numeral(value @ ..0), _) => (format!("({value})"), true),
            (Kind::Numeral(value), _) => (value.to_string(), true),
            (Kind::Apply(symbol), _) => (self.spell(symbol, term), symbol.is_ambiguous()),
            (Kind::Lambda, parts) => {
                (format!("(fun {} => {})", Self::Rule.term(&parts[0]), self.term(&parts[1])), false)
            }
            (Kind::Match, parts) => {
                let arms = joined(parts[1..].chunks(2), " ", |arm| {
                    format!("| {} => {}", Self::Pattern.term(&arm[0]), self.term(&arm[1]))
                });
                (format!("(match {} with {arms})", self.term(&parts[0])), false)
            }
        };
        if needs_type && *self != Self::Pattern {
            format!("({text} : {})", ty(&term.ty))
        } else {
            text
        }
    }

    fn ty(&self, it: &Ty) -> String {
        ty(it)
    }

    fn applied(&self, function: &Term, variable: &str) -> String {
        format!("({} {variable})", self.term(function))
    }
}

fn ty(it: &Ty) -> String {
    match (it.name(), it.arguments()) {
        ("->", [from, to]) => format!("({} -> {})", ty(from), ty(to)),
        ("Pair", [left, right]) => format!("({} * {})", ty(left), ty(right)),
        (name, []) => name.to_owned(),
        (name, arguments) => format!("({name} {})", joined(arguments, " ", ty)),
    }
}

fn signature(symbol: &Symbol) -> String {
    let types = symbol.parameters.iter().chain([&symbol.result]);
    format!("{} : {}", symbol.name, joined(types, " -> ", ty))
}

pub(super) fn theory(case: &Case) -> String {
    let (mut lines, mut variables) = (Vec::new(), String::new());
    for (at, declaration) in case.declarations.iter().enumerate() {
        lines.push(match declaration {
            Declaration::Sort(sort) => format!("type {}", sort.name()),
            Declaration::Datatypes(group) => mutual(group.iter().map(|it| datatype(it)).collect()),
            Declaration::Restriction(it) => restriction(it),
            Declaration::Constant(symbol) => format!("const {}", signature(symbol)),
            Declaration::Variable(symbol) => {
                variables += &format!(" ({})", signature(symbol));
                continue;
            }
            Declaration::Definitions(style, group) => {
                mutual(group.iter().map(|it| definition(*style, it)).collect())
            }
            Declaration::Axiom(formula) => format!("axiom ax{at}: {}", Place::Term.term(formula)),
        });
    }
    lines.push(format!("conjecture claim{variables}: {}\n", Place::Term.term(&case.claim)));
    lines.join("\n")
}

fn mutual(members: Vec<String>) -> String {
    match &members[..] {
        [only] => only.clone(),
        _ => format!("mutual\n{}\nend", members.join("\n"))
            .replace('\n', "\n  ")
            .replace("  end", "end"),
    }
}

fn datatype(it: &Datatype) -> String {
    let fields = |constructor: &Symbol, between: &str| {
        joined(constructor.parameters.iter().enumerate(), between, |(at, field)| {
            format!("{} : {}", Datatype::selector_name(&constructor.name, at), ty(field))
        })
    };
    if it.is_record() {
        return format!("record R = {{{}}}", fields(&it.constructors[0], ", "));
    }
    let constructors = joined(&it.constructors, " | ", |it| match it.parameters.len() {
        0 => it.name.to_string(),
        _ => format!("{} ({})", it.name, fields(it, ") (")),
    });
    let keyword = if it.is_codata { "codatatype" } else { "datatype" };
    format!("{keyword} {} = {constructors}", ty(&it.ty).trim_matches(['(', ')']))
}

fn restriction(it: &Restriction) -> String {
    let (name, base, members) = (it.ty.name(), ty(it.base()), Place::Term.term(&it.members));
    let Some(key) = it.key.as_ref().map(|key| Place::Term.term(key)) else {
        return format!("typedef {name} = {{x : {base} | {members} x}}");
    };
    let is_total = it.members.parts.get(1).is_some_and(|body| body.arguments_of("true").is_some());
    let domain = if is_total { String::new() } else { format!("{members} x /\\ {members} y /\\ ") };
    format!("quotient {name} = {base} / fun x y => {domain}{key} x = {key} y")
}

fn definition(style: Style, Definition { symbol, clauses }: &Definition) -> String {
    let clauses = joined(clauses, "\n  | ", |clause| {
        if style.is_predicate() {
            return rule(symbol, clause);
        }
        let patterns = joined(&clause.patterns, " ", |it| Place::Pattern.term(it));
        format!("{patterns} => {}", Place::Term.term(&clause.body))
    });
    format!("{} {}\n  | {clauses}", style.keyword(), signature(symbol))
}

/// The outer `exists` of a premise become free variables, and an equation for an argument moves
/// into the conclusion.
fn rule(predicate: &Symbol, Clause { patterns, body }: &Clause) -> String {
    let mut rest = body;
    while let Some([inner]) = rest.arguments_of("exists")
        && matches!(inner.kind, Kind::Lambda)
    {
        rest = &inner.parts[1];
    }
    let mut premises = Vec::new();
    while let Some([first, others]) = rest.arguments_of("and") {
        premises.push(first);
        rest = others;
    }
    premises.extend(Some(rest).filter(|it| it.arguments_of("true").is_none()));
    let (mut arguments, used) = (patterns.clone(), body.variables());
    premises.retain(|premise| {
        let Some([left, right]) = premise.arguments_of("=") else { return true };
        let is_left =
            |it: &Term| it.as_variable().is_some() && it.as_variable() == left.as_variable();
        let at = patterns.iter().position(is_left);
        let at = at.filter(|_| used.iter().filter(|it| is_left(it)).count() == 1);
        at.map(|at| arguments[at] = right.clone()).is_none()
    });
    let premises = joined(premises, "", |it| format!("{} ==> ", Place::Rule.term(it)));
    format!("{premises}{} {}", predicate.name, joined(&arguments, " ", |it| Place::Rule.term(it)))
}
