//! The types of a case, with the symbols that come with them.

use std::rc::Rc;

use super::{Family, Generator};
use crate::syntax::{Datatype, Declaration, Dialect, Meaning, Restriction, Symbol, Term, Ty};

/// Each type's name and number of arguments, and its chance in a finite, general and SMT-LIB case.
const FORMERS: [(&str, usize, [u32; 3]); 23] = [
    ("U", 0, [70, 35, 30]),
    ("V", 0, [15, 6, 6]),
    ("Nat", 0, [0, 50, 0]),
    ("Int", 0, [0, 25, 60]),
    ("Rat", 0, [0, 7, 0]),
    ("BV1", 0, [0, 0, 3]),
    ("BV2", 0, [0, 0, 12]),
    ("BV4", 0, [0, 0, 15]),
    ("BV8", 0, [0, 0, 5]),
    ("Unit", 0, [8, 5, 0]),
    ("C", 0, [30, 15, 20]),
    ("Option", 1, [15, 10, 0]),
    ("Pair", 2, [18, 12, 12]),
    ("Either", 2, [6, 3, 0]),
    ("List", 1, [0, 30, 0]),
    ("->", 2, [75, 50, 28]),
    ("FSet", 1, [0, 0, 20]),
    ("Stream", 1, [0, 8, 0]),
    ("LList", 1, [0, 7, 0]),
    ("R", 0, [8, 6, 0]),
    ("P", 1, [8, 7, 6]),
    ("D", 0, [0, 25, 25]),
    ("->", 2, [25, 10, 5]),
];
/// The share of the catalogue's rarer symbols that a case uses.
const SYMBOLS_IN_USE: u32 = 60;
const LARGEST_TYPE: usize = 5;

impl Generator<'_> {
    pub(super) fn add_types(&mut self) {
        let column = match self.family {
            Family::Finite => Some(0),
            Family::General => Some(1),
            Family::Smtlib => Some(2),
            Family::FirstOrder => None,
        };
        if column.is_none() {
            let count = 1 + usize::from(self.chance(30));
            ["U", "V"][..count].iter().for_each(|&name| self.add_type(name, 0));
        }
        while let Some(column) = column.filter(|_| self.pool.is_empty()) {
            for (name, arity, chances) in FORMERS {
                if self.chance(chances[column]) {
                    self.add_type(name, arity);
                }
            }
        }
        for symbol in &self.catalogue.symbols {
            let is_common = symbol.weight >= 4 && symbol.parameters.len() < 3;
            if symbol.weight > 0
                && self.allows(symbol)
                && (is_common || self.chance(SYMBOLS_IN_USE))
            {
                self.symbols.push(symbol.clone());
            }
        }
        for (name, percent) in [("Sub", 15), ("Quo", 7)] {
            if self.is_higher_order() && self.chance(percent) {
                self.add_restriction(name);
            }
        }
    }

    fn add_type(&mut self, name: &'static str, arity: usize) {
        let mut arguments: Vec<Ty> = (0..arity).map(|_| self.small_type()).collect();
        if name == "->" && self.is_cav() && self.chance(65) {
            let set = Ty::function(arguments[0].clone(), Ty::bool());
            arguments[1] = if self.chance(30) { set } else { Ty::bool() };
        }
        if name == "FSet" && self.formers.contains(&"Pair") {
            arguments = vec![Ty::new("Pair", vec![arguments[0].clone(); 2])];
        }
        let ty = Ty::new(name, arguments);
        match name {
            "C" | "R" => self.add_datatypes(std::slice::from_ref(&ty), false),
            "P" => {
                let is_recursive = self.family != Family::Finite && self.chance(60);
                self.add_datatypes(&[Ty::new("P", vec![Ty::plain("a")])], is_recursive);
            }
            "D" if self.chance(25) => {
                self.add_datatypes(&[ty.clone(), Ty::plain("E")], true);
                self.adopt(Ty::plain("E"));
            }
            "D" => self.add_datatypes(std::slice::from_ref(&ty), true),
            _ => self.declarations.extend(ty.is_sort().then(|| Declaration::Sort(ty.clone()))),
        }
        self.adopt(ty);
    }

    pub(super) fn adopt(&mut self, ty: Ty) {
        self.formers.push(ty.name());
        self.pool.push(ty);
    }

    /// One of the case's types, or now and then `Bool`.
    pub(super) fn some_type(&mut self) -> Ty {
        let at = self.below(4 * self.pool.len() + 1) / 4;
        self.pool.get(at).cloned().unwrap_or_else(Ty::bool)
    }

    pub(super) fn small_type(&mut self) -> Ty {
        let (first, second) = (self.some_type(), self.some_type());
        let smaller = std::cmp::min_by_key(first, second, |it| it.parts().len());
        Some(smaller).filter(|it| it.parts().len() < LARGEST_TYPE).unwrap_or_else(Ty::bool)
    }

    fn add_datatypes(&mut self, group: &[Ty], is_recursive: bool) {
        let is_codata = is_recursive && self.chance(if self.is_cav() { 25 } else { 8 });
        let mut datatypes = Vec::new();
        for ty in group {
            let count = if ty.name() == "R" { 1 } else { self.one_of(&[1, 2, 2, 2, 3, 3]) };
            let constructors = (0..count).map(|at| {
                // The first constructor of data keeps the type from being empty.
                let may_recur = is_recursive && (at > 0 || is_codata);
                let least = usize::from(ty.name() == "R" || (may_recur && at + 1 == count));
                let arity =
                    if ty.name() == "C" && self.chance(70) { 0 } else { self.below(3).max(least) };
                let fields = (0..arity).map(|_| self.field(group, may_recur)).collect();
                self.add_constructor(ty, at, fields)
            });
            let constructors = constructors.collect();
            datatypes.push(Rc::new(Datatype { ty: ty.clone(), is_codata, constructors }));
        }
        self.datatypes.extend(datatypes.iter().cloned());
        self.declarations.push(Declaration::Datatypes(datatypes));
    }

    fn field(&mut self, group: &[Ty], may_recur: bool) -> Ty {
        let own = self.one_of(group);
        if !may_recur || self.chance(40) {
            let parameter = own.arguments().first().filter(|_| self.chance(70));
            return parameter.cloned().unwrap_or_else(|| self.small_type());
        }
        match self.one_of(&["", "", "", "List", "Option", "Pair", "LList", "->"]) {
            name if !self.is_cav() || !self.formers.contains(&name) => own,
            name @ ("Pair" | "->") => Ty::new(name, vec![self.small_type(), own]),
            name => Ty::new(name, vec![own]),
        }
    }

    fn add_constructor(&mut self, ty: &Ty, at: usize, fields: Vec<Ty>) -> Rc<Symbol> {
        let is_record = ty.name() == "R";
        let name: Rc<str> =
            if is_record { "R".into() } else { format!("Mk{}{at}", ty.name()).into() };
        let mut labelled = Vec::new();
        for (at, field) in fields.iter().enumerate() {
            let label = Datatype::selector_name(&name, at);
            let meaning = Meaning::Selector(name.clone(), at);
            let mut selector = Symbol::new(&label, vec![ty.clone()], field.clone(), 4, meaning);
            if is_record {
                selector = selector.spelled(Dialect::Cav, Some(format!("$0.{label}")));
                let parameters = vec![ty.clone(), field.clone()];
                let update = Symbol::new("with", parameters, ty.clone(), 3, Meaning::Update(at));
                let spelling = format!("{{$0 with {label} := $1}}");
                self.symbols.push(Rc::new(update.spelled(Dialect::Cav, Some(spelling))));
            }
            self.symbols.push(Rc::new(selector));
            labelled.push(format!("{label} := ${at}"));
        }
        if !self.is_cav() && ty.arguments().is_empty() {
            let tester =
                Symbol::new("is", vec![ty.clone()], Ty::bool(), 4, Meaning::Tester(name.clone()));
            let spelling = format!("(_ is {name}) $0");
            self.symbols.push(Rc::new(tester.spelled(Dialect::Smtlib, Some(spelling))));
        }
        let mut constructor = Symbol::new(&name, fields, ty.clone(), 7, Meaning::Constructor);
        if is_record {
            constructor =
                constructor.spelled(Dialect::Cav, Some(format!("{{{}}}", labelled.join(", "))));
        }
        self.symbols.push(Rc::new(constructor));
        self.symbols[self.symbols.len() - 1].clone()
    }

    fn add_restriction(&mut self, name: &'static str) {
        let (ty, base) = (Ty::plain(name), self.some_type());
        let variable = self.variable(base.clone());
        let members = match name == "Quo" && self.chance(70) {
            true => self.catalogue.apply("true", []),
            false => self.inhabited_set(&variable),
        };
        let key = (name == "Quo").then(|| {
            let range = self.small_type();
            let body = self.within(vec![variable.clone()], |this| this.compound(&range, 1));
            Term::lambda(variable.clone(), body)
        });
        let members = Term::lambda(variable, members);
        self.declarations.push(Declaration::Restriction(Restriction {
            ty: ty.clone(),
            members,
            key,
        }));
        let into = Symbol::new(name, vec![base.clone()], ty.clone(), 10, Meaning::Abstraction);
        let back = Symbol::new(
            &format!("rep_{name}"),
            vec![ty.clone()],
            base,
            12,
            Meaning::Representation,
        );
        self.symbols.extend([into, back].map(Rc::new));
        self.adopt(ty);
    }

    /// A formula that holds of some value, unless that is for the model to see to.
    fn inhabited_set(&mut self, variable: &Term) -> Term {
        let bound = self.literal(&variable.ty, 1);
        let rest = self.within(vec![variable.clone()], |this| this.formula(1));
        let is_declared = |it: &&Term| it.symbol().is_some_and(|it| it.name.starts_with("c_"));
        if rest.subterms().iter().any(is_declared) && self.chance(50) {
            return rest;
        }
        let relation = if variable.ty.is_number() && self.chance(70) { "<=" } else { "=" };
        let first = self.catalogue.apply(relation, [variable.clone(), bound]);
        if self.chance(35) { first } else { self.catalogue.apply("or", [first, rest]) }
    }

    pub(super) fn datatype(&self, ty: &Ty) -> Option<Rc<Datatype>> {
        self.datatypes.iter().find(|it| it.ty.name() == ty.name()).cloned()
    }
}
