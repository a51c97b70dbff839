//! From statements to a theory and its one problem.

mod asserting;
mod attributes;
mod builtins;
mod clauses;
mod declarations;
mod definitions;
mod equations;
mod implicit;
mod include;
mod predicates;
mod problem;

use cavil_logic::{Axiom, Constructor, Name, Reason, ReasonKind, SymbolId, Term, Theory, TypeId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Read;
use super::infer::Inference;
use super::syntax::{ExprId, Ident, Parser, Statement, Tree};
use crate::{Attribute, Context, Location, Source};
pub use builtins::Builtin;

/// How the name of an axiom starts that the text states.
const STATED_AXIOM: &str = "on line";

/// What a name stands for outside all binders. Types and terms share their names.
#[derive(Clone, Copy)]
pub enum Global {
    Type(TypeId),
    Symbol(SymbolId),
}

/// Axioms that are promised to be consistent, and so matter only if their constants do.
struct Specification {
    constants: Vec<SymbolId>,
    axioms: Vec<Axiom>,
}

pub struct Elaborator<'c> {
    pub context: &'c Context,
    pub theory: Theory,
    /// The texts being read, from the main one to the latest include.
    open: Vec<Source>,
    globals: FxHashMap<Name, (Global, Location)>,
    /// A `match` finds these even where another declaration hides them.
    constructors: FxHashMap<Name, SymbolId>,
    builtins: FxHashMap<Builtin, SymbolId>,
    infinite_types: FxHashSet<TypeId>,
    /// For a type that stands for a part of an infinite one, that one.
    approximated: FxHashMap<TypeId, TypeId>,
    axioms: Vec<Axiom>,
    specifications: Vec<Specification>,
    goals: Vec<(Term, Location)>,
    /// How to search, as far as the declarations say.
    options: Vec<Attribute>,
    unsupported: Option<Reason>,
}

impl<'c> Elaborator<'c> {
    pub fn new(main: &Source, context: &'c Context) -> Self {
        Self {
            context,
            theory: Theory::default(),
            open: vec![main.clone()],
            globals: FxHashMap::default(),
            constructors: FxHashMap::default(),
            builtins: FxHashMap::default(),
            infinite_types: FxHashSet::default(),
            approximated: FxHashMap::default(),
            axioms: Vec::new(),
            specifications: Vec::new(),
            goals: Vec::new(),
            options: Vec::new(),
            unsupported: None,
        }
    }

    pub fn file(&mut self, source: &Source) -> Read<()> {
        let mut parser = Parser::new(source, self.context);
        while let Some((statement, tree)) = parser.statement()? {
            self.statement(&statement, &tree)?;
        }
        Ok(())
    }

    fn statement(&mut self, statement: &Statement, tree: &Tree) -> Read<()> {
        match statement {
            Statement::Val(signature, attributes) => self.val(tree, signature, attributes),
            Statement::Axioms(formulas) => formulas.iter().try_for_each(|&formula| {
                let axiom = self.assumption(tree, formula, true)?;
                self.axioms.push(axiom);
                Ok(())
            }),
            Statement::Goal(formula) => {
                match self.assumption(tree, *formula, false)? {
                    it if it.type_parameters.is_empty() => {
                        self.goals.push((it.formula, tree.at(*formula)))
                    }
                    for_all_types => {
                        self.axioms.push(Axiom { name: "goal".into(), ..for_all_types })
                    }
                }
                Ok(())
            }
            Statement::Data { group, coinductive } => self.datatypes(tree, group, *coinductive),
            Statement::Rec(group) => self.functions(tree, group),
            Statement::Spec(signatures, axioms) => self.specification(tree, signatures, axioms),
            Statement::Pred { group, coinductive } => self.predicates(tree, group, *coinductive),
            Statement::Copy(copy) => self.copy(tree, copy),
            Statement::Include(path) => self.include(&tree.source.at(*path)),
        }
    }

    fn assumption(&mut self, tree: &Tree, expr: ExprId, generalises: bool) -> Read<Axiom> {
        let (type_parameters, formula) =
            Inference::new(self, tree).assumption(expr, generalises)?;
        let formula = self.with_assertions_outside(formula)?;
        Ok(Axiom { name: self.name_of_axiom(&tree.at(expr)), type_parameters, formula })
    }

    fn name_of_axiom(&self, place: &Location) -> Name {
        match self.open.len() {
            1 => format!("{STATED_AXIOM} {}", place.line()).into(),
            _ => format!("{STATED_AXIOM} {} of {}", place.line(), place.source.name()).into(),
        }
    }

    pub fn global(&mut self, name: &str) -> Option<Global> {
        let declared = self.globals.get(name).map(|(global, _)| *global);
        declared.or_else(|| Builtin::named(name).map(|it| Global::Symbol(self.builtin(it))))
    }

    pub fn constructor(&self, name: &str) -> Option<(SymbolId, &Constructor)> {
        let symbol = *self.constructors.get(name)?;
        Some((symbol, self.theory[symbol].constructor()?))
    }

    /// Gives `name` a meaning, which hides any earlier one.
    fn bind(&mut self, tree: &Tree, name: &Ident, global: Global) {
        self.globals.insert(name.text.clone(), (global, tree.source.at(name.span)));
    }

    fn require_new(&self, tree: &Tree, name: &Ident) -> Read<()> {
        let Some((_, first)) = self.globals.get(&name.text) else { return Ok(()) };
        let error = tree.source.error(name.span, format!("`{}` is declared twice", name.text));
        Err(error.with_note(first.clone(), "the earlier declaration is here"))
    }

    /// Notes that the problem is valid so far, but cannot be searched.
    pub fn give_up(&mut self, what: &str, place: Location) {
        let message = format!("{what} is not supported, at {place}");
        self.unsupported.get_or_insert(Reason::new(ReasonKind::Unsupported, message));
    }
}
