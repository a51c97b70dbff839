//! Problems as scripts in plain SMT-LIB 2.6, which any solver reads.
//!
//! Polymorphic symbols are written once for each instance, function values become arrays, and
//! `Nat` becomes the non-negative part of `Int`. Every model of the problem gives one of the
//! script, so `unsat` can be believed. The script of a whole problem also has no other models, if
//! arrays are all functions and no axiom is polymorphic. What cannot be written so is refused.

mod axioms;
mod datatypes;
mod definitions;
mod names;
mod sorts;
mod symbols;
mod terms;

use std::collections::BTreeMap;

use cavil_logic::{
    Footprint, GroupId, Instance, Model, Name, Problem, Reason, ReasonKind, Term, Theory, Type, Var,
};
use cavil_sat::Budget;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use names::Names;
use sorts::Sort;
use symbols::Function;

type Written<T = String> = Result<T, Reason>;

/// A script whose models are the counterexamples to `problem`. A polymorphic axiom is written only
/// at the types in use.
pub fn show_problem(problem: &Problem, budget: &Budget) -> Result<String, Reason> {
    Script::new(&problem.theory, None, budget).of_problem(problem)
}

/// The same script, which also asks for an unsatisfiable core; and the axiom that each of its labels
/// stands for.
pub fn show_problem_for_cores(
    problem: &Problem,
    budget: &Budget,
) -> Result<(String, FxHashMap<String, Name>), Reason> {
    let (footprint, mut script) =
        (problem.footprint(budget)?, Script::new(&problem.theory, None, budget));
    script.labels =
        (0..footprint.axioms.len()).map(|at| script.fresh(&format!("ax{at}"))).collect();
    let names = footprint.axioms.iter().map(|axiom| axiom.name.clone());
    let labels = script.labels.iter().cloned().zip(names).collect();
    let text = script.of_problem(problem)?;
    Ok((format!("(set-option :produce-unsat-cores true)\n{text}(get-unsat-core)\n"), labels))
}

/// A script that is unsatisfiable only if `claim` holds in `model`, or else the recursive
/// definitions that it uses have no solution. The claim may use the conjecture's variables.
pub fn show_claim(
    problem: &Problem,
    model: &Model,
    claim: &Term,
    budget: &Budget,
) -> Result<String, Reason> {
    let script = Script::new(&problem.theory, Some(model), budget);
    script.finish(&problem.conjecture.variables, &[claim.clone().negated()])
}

/// The parts of a script, which grow in any order as terms are written.
struct Script<'a> {
    theory: &'a Theory,
    /// What the unknowns are, if they are not left to the solver.
    model: Option<&'a Model>,
    budget: &'a Budget,
    names: Names,
    sorts: FxHashMap<Type, Sort>,
    locals: FxHashMap<Var, String>,
    /// The conjecture's variables, and the variables that stand for elements.
    globals: FxHashMap<Var, Function>,
    instances: FxHashMap<Instance, Function>,
    /// The variable that stands for choice among the values of each type.
    choosers: FxHashMap<Type, Var>,
    sort_declarations: String,
    /// The name and the cases of each datatype.
    datatypes: IndexMap<Type, (String, String)>,
    declarations: String,
    guards: Block,
    values: String,
    definitions: BTreeMap<GroupId, Block>,
    assertions: String,
    /// What the first of the problem's formulas are to be called.
    labels: Vec<String>,
}

/// The two parallel lists of `declare-datatypes` or `define-funs-rec`.
#[derive(Default)]
struct Block(Vec<(String, String)>);

impl<'a> Script<'a> {
    fn new(theory: &'a Theory, model: Option<&'a Model>, budget: &'a Budget) -> Self {
        let (sorts, locals, globals, instances, datatypes, guards, definitions) =
            Default::default();
        let [sort_declarations, declarations, values, assertions] = Default::default();
        Self {
            theory,
            model,
            budget,
            names: Names::default(),
            choosers: FxHashMap::default(),
            sorts,
            locals,
            globals,
            instances,
            sort_declarations,
            datatypes,
            declarations,
            guards,
            values,
            definitions,
            assertions,
            labels: Vec::new(),
        }
    }

    fn of_problem(self, problem: &Problem) -> Written {
        let footprint = problem.footprint(self.budget)?;
        let axioms = footprint.axioms.iter().map(|axiom| axiom.formula.clone());
        let claim = Some(problem.conjecture.formula.clone()).filter(|it| *it != Term::bool(false));
        let formulas: Vec<Term> = axioms.chain(claim.map(Term::negated)).collect();
        self.finish(&problem.conjecture.variables, &formulas)
    }

    fn finish(mut self, variables: &[Var], formulas: &[Term]) -> Written {
        if Footprint::of(self.theory, formulas, self.budget)?.truncated {
            return Err(unsupported("polymorphic recursion"));
        }
        let free: Vec<_> = formulas.iter().map(Term::free_variables).collect();
        for (at, variable) in variables.iter().enumerate() {
            if self.model.is_none() || free.iter().any(|free| free.contains(variable)) {
                let value = self.model.map(|model| &model.variables[at]);
                let function = self.unknown(variable.name(), variable.ty(), value)?;
                self.globals.insert(variable.clone(), function);
            }
        }
        for (at, formula) in formulas.iter().enumerate() {
            let text = self.term(formula)?;
            let labelled = self.labels.get(at).map(|label| format!("(! {text} :named {label})"));
            self.assert(&labelled.unwrap_or(text));
            self.locals.drain().for_each(|(_, name)| self.names.release(&name));
        }
        let mut text = format!("(set-logic ALL)\n{}", self.sort_declarations);
        text += &self.datatype_commands()?;
        text += &self.declarations;
        text += &self.guards.command("define-funs-rec");
        text += &self.values;
        text += &self.definition_commands()?;
        Ok(text + &self.assertions + "(check-sat)\n")
    }

    fn assert(&mut self, formula: &str) {
        self.assertions += &format!("(assert {formula})\n");
    }

    fn fresh(&mut self, wanted: &str) -> String {
        self.names.fresh(wanted)
    }
}

impl Block {
    fn command(&self, name: &str) -> String {
        if self.0.is_empty() {
            return String::new();
        }
        let heads: Vec<String> = self.0.iter().map(|(head, _)| format!("({head})")).collect();
        let bodies: Vec<&str> = self.0.iter().map(|(_, body)| &**body).collect();
        format!("({name}\n  ({})\n  ({}))\n", heads.join("\n   "), bodies.join("\n   "))
    }

    fn separately(&self, name: &str) -> String {
        self.0.iter().map(|(head, body)| format!("({name} {head}\n  {body})\n")).collect()
    }
}

fn unsupported(what: impl std::fmt::Display) -> Reason {
    Reason::new(ReasonKind::Unsupported, format!("SMT-LIB cannot express {what}"))
}

/// A function applied to arguments, of which there may be none.
fn applied(function: &str, arguments: &[String]) -> String {
    if arguments.is_empty() {
        return function.to_owned();
    }
    format!("({function} {})", arguments.join(" "))
}

/// The conjunction, if there is anything to join.
fn all(mut formulas: Vec<String>) -> Option<String> {
    if formulas.len() > 1 { Some(applied("and", &formulas)) } else { formulas.pop() }
}
