//! Axioms and claims.
//!
//! A random formula is nearly always false, and at once. So most claims are laws, relate a term to a
//! variant of itself, or have premises that few values meet.

use std::rc::Rc;

use super::{Family, Generator};
use crate::syntax::{Declaration, Kind, Meaning, Symbol, Term, Ty};

const SMALLEST_CLAIM: usize = 6;

impl Generator<'_> {
    pub(super) fn add_axioms(&mut self) {
        let count = match self.family {
            Family::FirstOrder => self.one_of(&[0, 1, 2, 2, 3, 4]),
            _ => self.one_of(&[0, 0, 0, 0, 0, 1, 1, 2]),
        };
        for _ in 0..count {
            let axiom = match self.below(10) {
                0..5 => self.universal(),
                5 | 6 => self.law(),
                _ => self.formula(2),
            };
            self.declarations.push(Declaration::Axiom(axiom));
        }
        if self.is_higher_order() && self.chance(6) {
            self.add_polymorphic_axiom();
        }
    }

    fn add_polymorphic_axiom(&mut self) {
        let variable = Ty::plain("a");
        let parameters = vec![variable.clone(); self.below(3)];
        let is_predicate = !parameters.is_empty() && self.chance(50);
        self.add_constant(parameters, if is_predicate { Ty::bool() } else { variable.clone() });
        let outer = std::mem::replace(&mut self.pool, vec![variable]);
        let axiom = self.universal();
        self.pool = outer;
        self.declarations.push(Declaration::Axiom(axiom));
    }

    /// A clause or an equation, for all values of some variables.
    fn universal(&mut self) -> Term {
        let types: Vec<Ty> = (0..self.one_of(&[1, 1, 2, 2, 3])).map(|_| self.some_type()).collect();
        let variables: Vec<Term> = types.into_iter().map(|it| self.variable(it)).collect();
        let catalogue = self.catalogue;
        let body = self.within(variables.clone(), |this| {
            (0..this.below(3)).fold(this.formula(1), |clause, _| {
                let connective = this.one_of(&["or", "implies"]);
                catalogue.apply(connective, [this.formula(1), clause])
            })
        });
        variables
            .into_iter()
            .rfold(body, |body, it| catalogue.apply("forall", [Term::lambda(it, body)]))
    }

    pub(super) fn claim(&mut self) -> Term {
        self.is_in_claim = true;
        if self.is_higher_order() && self.chance(20) {
            let (variable, model) = (Ty::plain("t"), self.some_type());
            let arguments = model.arguments().iter().enumerate();
            let arguments =
                arguments.map(|(at, it)| if at == 0 { variable.clone() } else { it.clone() });
            self.adopt(Ty::new(model.name(), arguments.collect()));
            self.adopt(variable);
        }
        // What is declared last should matter.
        let latest = self.declarations.iter().rev().find_map(|it| match it {
            Declaration::Definitions(_, group) => Some(group[0].symbol.name.clone()),
            Declaration::Restriction(it) => Some(format!("rep_{}", it.ty.name()).into()),
            _ => None,
        });
        let is_apt = |claim: &Term| match &latest {
            Some(name) => claim.applies(name),
            None => claim.subterms().len() > SMALLEST_CLAIM,
        };
        self.insisting(Self::any_claim, is_apt)
    }

    fn any_claim(&mut self) -> Term {
        let catalogue = self.catalogue;
        let claim = match self.below(27) {
            0 | 1 => self.formula(3),
            2..8 => self.law(),
            8 => catalogue.apply("not", [self.law()]),
            9..12 => self.variant(),
            12 | 13 => self.congruence(),
            14 | 15 => self.unreachable_value(),
            16 | 17 => self.at_one_point(|this| this.formula(2)),
            18..21 => self.at_one_point(Self::computed_value),
            21..25 => self.prenex(),
            _ => catalogue.apply("implies", [self.formula(2), self.formula(1)]),
        };
        let claim = if self.chance(15) { self.mutated(&claim) } else { claim };
        (0..self.one_of(&[0, 0, 0, 1, 1, 2])).fold(claim, |claim, _| {
            let premise = if self.chance(30) { self.universal() } else { self.formula(1) };
            catalogue.apply("implies", [premise, claim])
        })
    }

    /// That a term is the same as, or implies, one that differs in a single place.
    fn variant(&mut self) -> Term {
        let ty = if self.chance(50) { Ty::bool() } else { self.some_type() };
        let relation = if ty == Ty::bool() && self.chance(70) { "implies" } else { "=" };
        let term = self.compound(&ty, 2);
        let may_repeat = self.chance(15);
        let variant = self.insisting(|this| this.mutated(&term), |it| may_repeat || *it != term);
        self.catalogue.apply(relation, [term, variant])
    }

    /// That equal terms can replace one another.
    fn congruence(&mut self) -> Term {
        let (inner, outer, catalogue) = (self.some_type(), self.some_type(), self.catalogue);
        let sides = [self.term(&inner, 1), self.term(&inner, 1)];
        let hole = self.variable(inner);
        let context = self.using(vec![hole.clone()], &outer, 2);
        let filled = sides.clone().map(|side| replaced(&context, &hole, &side));
        catalogue.apply("implies", [catalogue.apply("=", sides), catalogue.apply("=", filled)])
    }

    /// That a term never has a certain value.
    fn unreachable_value(&mut self) -> Term {
        let ty = self.some_type();
        let sides = [self.compound(&ty, 2), self.literal(&ty, 1)];
        self.catalogue.apply("!=", sides)
    }

    /// A formula whose counterexamples must give the value of a term.
    fn computed_value(&mut self) -> Term {
        let ty = self.result_type();
        let (term, name) = (self.compound(&ty, 2), self.name("y_"));
        let result = Rc::new(Symbol::new(&name, Vec::new(), ty.clone(), 0, Meaning::Chosen));
        self.declarations.push(Declaration::Variable(result.clone()));
        self.catalogue.apply("!=", [Term::apply(&result, ty, Vec::new()), term])
    }

    /// A formula under a few quantifiers, now and then where its truth and its falsity both count.
    fn prenex(&mut self) -> Term {
        let types: Vec<Ty> = (0..self.one_of(&[1, 2, 2, 3])).map(|_| self.some_type()).collect();
        let variables: Vec<Term> = types.into_iter().map(|it| self.variable(it)).collect();
        let uses_all = |body: &Term| variables.iter().all(|it| body.contains(it));
        let make = |this: &mut Self| if this.chance(25) { this.law() } else { this.formula(2) };
        let body = self.within(variables.clone(), |this| this.insisting(make, uses_all));
        let formula = variables.into_iter().rfold(body, |body, it| {
            let quantifier = self.one_of(&["forall", "exists", "exists"]);
            self.catalogue.apply(quantifier, [Term::lambda(it, body)])
        });
        match self.below(4) {
            0 => self.catalogue.apply("not", [formula]),
            1 => self.catalogue.apply("iff", [formula, self.formula(0)]),
            _ => formula,
        }
    }

    /// A formula, for one value of each of its new inputs. So it has few counterexamples, or none.
    fn at_one_point(&mut self, make: fn(&mut Self) -> Term) -> Term {
        let (earlier, catalogue) = (self.declarations.len(), self.catalogue);
        let formula = make(self);
        self.declarations[earlier..].to_vec().iter().fold(formula, |formula, declaration| {
            let (Declaration::Variable(it) | Declaration::Constant(it)) = declaration else {
                return formula;
            };
            if it.name.starts_with("y_") {
                return formula;
            }
            let sides =
                [Term::apply(it, it.result.clone(), Vec::new()), self.literal(&it.result, 1)];
            catalogue.apply("implies", [catalogue.apply("=", sides), formula])
        })
    }

    /// The term with one of its parts made afresh.
    fn mutated(&mut self, term: &Term) -> Term {
        let places: Vec<usize> = (0..term.parts.len()).filter(|&at| !term.is_pattern(at)).collect();
        let is_binder = matches!(term.kind, Kind::Lambda);
        if places.is_empty() || (!is_binder && self.below(term.subterms().len()) == 0) {
            let depth = self.one_of(&[0, 0, 1]);
            return self.term(&term.ty, depth);
        }
        let at = self.one_of(&places);
        let pattern = at.checked_sub(1).filter(|&it| term.is_pattern(it));
        let bound = pattern.map(|it| term.parts[it].variables()).unwrap_or_default();
        term.with_part(at, self.within(bound, |this| this.mutated(&term.parts[at])))
    }
}

fn replaced(term: &Term, variable: &Term, value: &Term) -> Term {
    if term.as_variable() == variable.as_variable() {
        return value.clone();
    }
    let parts = term.parts.iter().map(|it| replaced(it, variable, value)).collect();
    Term::new(term.kind.clone(), term.ty.clone(), parts)
}
