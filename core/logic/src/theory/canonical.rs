//! A description of a problem that leaves out only what cannot bear on its answer: the
//! conjecture's name, what it does not reach, and where things stand in the theory.
//!
//! Stored answers are found by it. Every structure is taken apart field by field, so that a new
//! field does not compile until it is described here.

use std::hash::{Hash, Hasher};
use std::mem::discriminant;

use cavil_sat::{Budget, Stop, deep};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{
    Constructor, Definition, Flavour, Group, GroupId, Instance, Meaning, Solution, Symbol,
    SymbolId, Theory, TypeDeclaration, TypeId,
};
use crate::{Arm, Axiom, Conjecture, Problem, Term, TermKind, Type, TypeKind, Var};

/// Things, numbered in the order in which they are met.
type Met<T> = IndexSet<T, FxBuildHasher>;

struct Describer<'a> {
    theory: &'a Theory,
    budget: &'a Budget,
    sink: &'a mut dyn Hasher,
    variables: Met<Var>,
    types: Met<Type>,
    declarations: Met<TypeId>,
    symbols: Met<SymbolId>,
    groups: Met<GroupId>,
}

impl Problem {
    /// Writes the description to `sink`. It can be compared only within one build of Cavil.
    pub fn describe(&self, sink: &mut dyn Hasher, budget: &Budget) -> Result<(), Stop> {
        let Self { theory, axioms, conjecture } = self;
        let Theory {
            has_general_models,
            doubt,
            types: _,
            symbols: _,
            groups: _,
            // These follow from the others.
            unvouched: _,
            solved: _,
            footprints: _,
        } = &**theory;
        let (variables, types, declarations, symbols, groups) = Default::default();
        let mut describer =
            Describer { theory, budget, sink, variables, types, declarations, symbols, groups };
        describer.put((has_general_models, doubt.as_ref().map(|it| (it.kind, &it.message))));

        let Conjecture { name: _, variables, formula, quantified } = conjecture;
        describer.put(quantified);
        describer.variables(variables);
        describer.term(formula)?;

        let is_polymorphic = axioms.iter().any(|axiom| !axiom.type_parameters.is_empty());
        let mut axioms: Vec<&Axiom> = axioms.iter().collect();
        if !is_polymorphic {
            axioms.sort_by_key(|axiom| &axiom.name);
        }
        describer.put(axioms.len());
        for Axiom { name, type_parameters, formula } in axioms {
            describer.put((name, type_parameters));
            describer.term(formula)?;
        }

        // Equations that may have no solution count as axioms do, used or not.
        let is_doubtful = |&id: &GroupId| !theory.is_well_founded(id, budget);
        describer.groups.extend(theory.unvouched_groups().filter(is_doubtful));
        describer.put(describer.groups.len());
        describer.all_that_was_met()?;
        describer.order(is_polymorphic);
        budget.check()
    }
}

impl Describer<'_> {
    fn put(&mut self, value: impl Hash) {
        value.hash(&mut self.sink);
    }

    fn all_that_was_met(&mut self) -> Result<(), Stop> {
        let (mut declarations, mut symbols, mut groups) = (0, 0, 0);
        loop {
            self.budget.spend(8)?;
            if let Some(&id) = self.declarations.get_index(declarations) {
                declarations += 1;
                self.declaration(id)?;
            } else if let Some(&id) = self.symbols.get_index(symbols) {
                symbols += 1;
                self.symbol(id)?;
            } else if let Some(&id) = self.groups.get_index(groups) {
                groups += 1;
                self.group(id);
            } else {
                return Ok(());
            }
        }
    }

    /// The evaluator asks which came first: of two constants under polymorphic axioms, and of two
    /// types along a cycle.
    fn order(&mut self, is_polymorphic: bool) {
        let theory = self.theory;
        let is_constant = |id: SymbolId| matches!(theory[id].meaning, Meaning::Uninterpreted);
        let mut constants: Vec<usize> = (0..self.symbols.len()).collect();
        constants.retain(|&at| is_polymorphic && is_constant(self.symbols[at]));
        constants.sort_by_key(|&at| self.symbols[at]);
        let is_codata = |&id: &TypeId| matches!(theory[id].flavour, Flavour::Codata);
        let count =
            if self.declarations.iter().any(is_codata) { self.declarations.len() } else { 0 };
        let mut types: Vec<usize> = (0..count).collect();
        types.sort_by_key(|&at| self.declarations[at]);
        self.put((constants, types));
    }

    fn declaration(&mut self, id: TypeId) -> Result<(), Stop> {
        let TypeDeclaration {
            name,
            parameters,
            flavour,
            constructors,
            first_of_group,
            notation,
            labels,
            family,
        } = &self.theory[id];
        self.put((name, parameters, discriminant(flavour), *notation as u8, labels, family));
        self.mention_declaration(*first_of_group);
        self.mention_symbols(constructors);
        match flavour {
            Flavour::Uninterpreted | Flavour::Data | Flavour::Codata => Ok(()),
            Flavour::Subset(term) | Flavour::Quotient(term) => self.term(term),
        }
    }

    fn symbol(&mut self, id: SymbolId) -> Result<(), Stop> {
        let Symbol { name, type_parameters, ty, meaning, solutions } = &self.theory[id];
        self.put((name, type_parameters, discriminant(meaning), solutions.len()));
        self.ty(ty);
        for Solution { guard, value, text } in solutions {
            self.put(text);
            self.term(guard)?;
            self.term(value)?;
        }
        match meaning {
            Meaning::Uninterpreted | Meaning::Unspecified => {}
            Meaning::Constructor(Constructor { datatype, index, fields }) => {
                self.put(index);
                self.mention_declaration(*datatype);
                self.types(fields);
            }
            Meaning::Defined(Definition { parameters, body, group }) => {
                let number = self.groups.insert_full(*group).0;
                self.put(number);
                self.variables(parameters);
                self.term(body)?;
            }
        }
        Ok(())
    }

    fn group(&mut self, id: GroupId) {
        let Group { members, recursion, promise, well_founded: _ } = &self.theory[id];
        self.put((*recursion as u8, *promise as u8));
        self.mention_symbols(members);
    }

    fn mention_declaration(&mut self, id: TypeId) {
        let number = self.declarations.insert_full(id).0;
        self.put(number);
    }

    fn mention_symbols(&mut self, ids: &[SymbolId]) {
        self.put(ids.len());
        for &id in ids {
            let number = self.symbols.insert_full(id).0;
            self.put(number);
        }
    }

    fn variables(&mut self, variables: &[Var]) {
        self.put(variables.len());
        for variable in variables {
            let number = self.variables.insert_full(variable.clone()).0;
            self.put((number, variable.name()));
            self.ty(variable.ty());
        }
    }

    fn types(&mut self, types: &[Type]) {
        self.put(types.len());
        types.iter().for_each(|ty| self.ty(ty));
    }

    fn ty(&mut self, ty: &Type) {
        let (number, is_new) = self.types.insert_full(ty.clone());
        self.put(number);
        if !is_new {
            return;
        }
        self.put(discriminant(ty.kind()));
        deep(|| match ty.kind() {
            TypeKind::Bool | TypeKind::Nat | TypeKind::Int | TypeKind::Rat => {}
            TypeKind::Variable(name) => self.put(name),
            TypeKind::Function(from, to) => [from, to].into_iter().for_each(|it| self.ty(it)),
            TypeKind::Named(id, arguments) => {
                self.mention_declaration(*id);
                self.types(arguments);
            }
        });
    }

    fn term(&mut self, term: &Term) -> Result<(), Stop> {
        for part in term.subterms() {
            self.budget.spend(4)?;
            self.put(discriminant(part.kind()));
            self.ty(part.ty());
            match part.kind() {
                TermKind::Bool(truth) => self.put(truth),
                TermKind::Number(number) => self.put(number),
                TermKind::Apply(_, arguments) => self.put(arguments.len()),
                TermKind::Op(op, operands) => self.put((op, operands.len())),
                TermKind::Symbol(Instance { symbol, types }) => {
                    self.mention_symbols(&[*symbol]);
                    self.types(types);
                }
                TermKind::Var(variable)
                | TermKind::Lambda(variable, _)
                | TermKind::Let(variable, _, _) => self.variables(std::slice::from_ref(variable)),
                TermKind::Quantified(quantifier, variables, _) => {
                    self.put(quantifier);
                    self.variables(variables);
                }
                TermKind::Match(_, arms, otherwise) => {
                    self.put((arms.len(), otherwise.is_some()));
                    for Arm { constructor, fields, body: _ } in arms {
                        self.mention_symbols(&[*constructor]);
                        self.variables(fields);
                    }
                }
            }
        }
        Ok(())
    }
}
