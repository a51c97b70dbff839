//! Terms of a given type.

use std::rc::Rc;

use rand::seq::IndexedRandom;

use super::{Family, Generator};
use crate::syntax::{Datatype, Declaration, Dialect, Meaning, Substitution, Symbol, Term, Ty};

const SMALL_NUMERALS: [i128; 14] = [0, 0, 0, 1, 1, 1, 2, 2, 3, 3, 4, 5, 7, 8];
/// Around the edges of what the strategies keep in a few bits or in a machine word.
const LARGE_NUMERALS: [i128; 10] =
    [15, 16, 17, 100, 255, 1001, 1 << 31, (1 << 62) + 1, (1 << 63) - 1, 1 << 64];
const ATTEMPTS: usize = 8;
const LARGEST_TYPE: usize = 7;

impl Generator<'_> {
    pub(super) fn formula(&mut self, depth: i32) -> Term {
        self.compound(&Ty::bool(), depth)
    }

    pub(super) fn term(&mut self, ty: &Ty, depth: i32) -> Term {
        let is_bool = ty.name() == "Bool";
        match depth {
            0 if is_bool && self.chance(75) => self.compound(ty, 0),
            _ if depth <= 0 || self.chance(if is_bool { 4 } else { 35 }) => self.leaf(ty, depth),
            _ => self.compound(ty, depth),
        }
    }

    pub(super) fn compound(&mut self, ty: &Ty, depth: i32) -> Term {
        if ty.name() == "->" && self.is_cav() && self.chance(25) {
            return self.lambda(ty, depth);
        }
        if depth > 0
            && self.chance(7)
            && let Some(cases) = self.cases(ty, depth)
        {
            return cases;
        }
        // A `let rec` may not call the definition around it.
        let may_recur = self.atoms.iter().all(|it| it.as_variable().is_some());
        let fits = |it: &&Rc<Symbol>| {
            Substitution::default().fit(&it.result, ty)
                && (may_recur
                    || !it.spelling(Dialect::Cav).is_some_and(|it| it.starts_with("let rec")))
        };
        // At the bottom, only what relates leaves.
        let is_atomic = |it: &&Rc<Symbol>| {
            let is_formula = |(at, ty): (usize, &Ty)| ty.name() == "Bool" || it.binds(at);
            &*it.name == "app"
                || !(it.result.is_variable() || it.parameters.iter().enumerate().any(is_formula))
        };
        let candidates = self.symbols.iter().filter(fits).filter(|it| depth > 0 || is_atomic(it));
        let candidates: Vec<Rc<Symbol>> = candidates.cloned().collect();
        for _ in 0..ATTEMPTS {
            let Ok(symbol) = candidates.choose_weighted(&mut self.random, |it| it.weight) else {
                break;
            };
            if let Some(parameters) = self.parameter_types(symbol, ty) {
                let mut arguments = Vec::new();
                for (at, parameter) in parameters.iter().enumerate() {
                    let make = |this: &mut Self| match symbol.binds(at) {
                        true => this.lambda(parameter, depth),
                        false => this.term(parameter, depth - 1),
                    };
                    // `x = x` tests little.
                    let may_repeat = ty.name() != "Bool" || self.chance(10);
                    let argument = self.insisting(make, |it| may_repeat || !arguments.contains(it));
                    arguments.push(argument);
                }
                return Term::apply(symbol, ty.clone(), arguments);
            }
        }
        self.leaf(ty, depth)
    }

    /// The types of a symbol's arguments, unless they stray too far from those of the case.
    fn parameter_types(&mut self, symbol: &Symbol, result: &Ty) -> Option<Vec<Ty>> {
        let mut types = symbol.instance(&[], result);
        for (at, parameter) in symbol.parameters.iter().enumerate() {
            let mut extended = types.clone();
            if !symbol.binds(at) && extended.fit(parameter, &self.likely_type()) {
                types = extended;
            }
            self.complete(&mut types, parameter)?;
        }
        let parameters: Vec<Ty> = symbol.parameters.iter().map(|it| types.apply(it)).collect();
        let mut plain =
            parameters.iter().enumerate().filter(|it| !symbol.binds(it.0)).map(|it| it.1);
        let is_small = parameters.iter().all(|it| it.parts().len() <= LARGEST_TYPE);
        (is_small && (plain.all(|it| self.is_familiar(it)) || self.chance(25)))
            .then_some(parameters)
    }

    /// Gives a type to each variable of `pattern` that has none.
    pub(super) fn complete(&mut self, types: &mut Substitution, pattern: &Ty) -> Option<()> {
        for variable in pattern.parts().into_iter().filter(|it| it.is_variable()) {
            if !types.covers(variable) {
                let ty =
                    (0..ATTEMPTS).map(|_| self.likely_type()).find(|it| variable.admits(it))?;
                types.fit(variable, &ty);
            }
        }
        Some(())
    }

    /// Often the type of something in scope, so that it gets used.
    fn likely_type(&mut self) -> Ty {
        let recent = &self.atoms[self.atoms.len().saturating_sub(3)..];
        let atom = recent.choose(&mut self.random).map(|it| it.ty.clone());
        atom.filter(|_| self.chance(65)).unwrap_or_else(|| self.some_type())
    }

    fn is_familiar(&self, ty: &Ty) -> bool {
        let mut known = self.pool.iter().chain(self.atoms.iter().map(|it| &it.ty));
        ty.name() == "Bool" || known.any(|it| it.parts().contains(&ty))
    }

    pub(super) fn lambda(&mut self, ty: &Ty, depth: i32) -> Term {
        let variable = self.variable(ty.arguments()[0].clone());
        let body = self.using(vec![variable.clone()], &ty.arguments()[1], depth - 1);
        Term::lambda(variable, body)
    }

    pub(super) fn leaf(&mut self, ty: &Ty, depth: i32) -> Term {
        let atoms: Vec<Term> = self.atoms.iter().filter(|it| it.ty == *ty).cloned().collect();
        if !atoms.is_empty() && self.chance(75) {
            return self.one_of(&atoms);
        }
        let percent = match (ty.is_number() || ty.width().is_some(), self.is_in_claim) {
            (true, true) => 40,
            (false, true) => 20,
            (_, false) => 75,
        };
        if self.chance(percent) { self.literal(ty, depth) } else { self.unknown(ty) }
    }

    /// A value written out, as far as the type allows.
    pub(super) fn literal(&mut self, ty: &Ty, depth: i32) -> Term {
        if let Some(width) = ty.width() {
            let size = 1 << width;
            let any = self.below(size);
            return Term::numeral(
                self.one_of(&[0, 1, size / 2, size - 1, any, any]) as i128,
                ty.clone(),
            );
        }
        if ty.is_number() {
            let numerals: &[i128] = if self.chance(94) { &SMALL_NUMERALS } else { &LARGE_NUMERALS };
            let sign = if ty.name() != "Nat" && self.chance(25) { -1 } else { 1 };
            return Term::numeral(sign * self.one_of(numerals), ty.clone());
        }
        match (ty.name(), self.datatype(ty)) {
            ("Bool", _) => {
                let name = self.one_of(&["true", "false"]);
                self.catalogue.apply(name, [])
            }
            ("->", _) if self.is_cav() && depth > -2 => self.lambda(ty, depth.min(1)),
            (_, Some(datatype)) if depth > -3 => {
                let constructor = if depth < -1 {
                    datatype.constructors[0].clone()
                } else {
                    self.one_of(&datatype.constructors)
                };
                let fields = Datatype::fields(&constructor, ty);
                let fields = fields.iter().map(|it| self.literal(it, depth - 1)).collect();
                Term::apply(&constructor, ty.clone(), fields)
            }
            _ => self.unknown(ty),
        }
    }

    /// A constant or a free variable, which is usually one that is already in use.
    pub(super) fn unknown(&mut self, ty: &Ty) -> Term {
        if ty.mentions("a") {
            let atom = self.atoms.iter().rfind(|it| it.ty == *ty).cloned();
            let undefined = self.catalogue.symbol("undefined").expect("the catalogue has it");
            return atom.unwrap_or_else(|| Term::apply(undefined, ty.clone(), Vec::new()));
        }
        let declared = self.declarations.iter().filter_map(|it| match it {
            Declaration::Constant(it) | Declaration::Variable(it) => Some(it.clone()),
            _ => None,
        });
        let known: Vec<_> =
            declared.filter(|it| it.parameters.is_empty() && it.result == *ty).collect();
        let symbol = match self.chance([100, 45, 20, 5].get(known.len()).copied().unwrap_or(0)) {
            true => self.declare(Vec::new(), ty.clone()),
            false => self.one_of(&known),
        };
        Term::apply(&symbol, ty.clone(), Vec::new())
    }

    fn declare(&mut self, parameters: Vec<Ty>, result: Ty) -> Rc<Symbol> {
        let is_variable = self.is_in_claim && (result.mentions("t") || self.chance(80));
        let name = self.name(if is_variable { "x_" } else { "c_" });
        let weight = if result.name() == "Bool" { 25 } else { 15 };
        let symbol = Rc::new(Symbol::new(&name, parameters, result, weight, Meaning::Chosen));
        let declaration = if is_variable { Declaration::Variable } else { Declaration::Constant };
        self.declarations.push(declaration(symbol.clone()));
        symbol
    }

    /// Declares some functions and predicates.
    pub(super) fn add_constants(&mut self) {
        let count = match self.family {
            Family::FirstOrder => self.one_of(&[1, 2, 2, 3, 4]),
            _ => self.one_of(&[0, 0, 0, 1, 1, 2]),
        };
        for _ in 0..count {
            let parameters = (0..self.one_of(&[1, 1, 2])).map(|_| self.some_type()).collect();
            let result = if self.chance(45) { Ty::bool() } else { self.some_type() };
            self.add_constant(parameters, result);
        }
    }

    pub(super) fn add_constant(&mut self, parameters: Vec<Ty>, result: Ty) {
        let symbol = self.declare(parameters, result);
        self.symbols.push(symbol);
    }
}
