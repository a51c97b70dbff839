//! FSP's syntax trees. What can nest is in arenas, so that it is dropped without recursion.

use cavil_logic::text::{Diagnostic, Location, Source};
use indexmap::IndexMap;

use crate::{Label, Lts};

#[derive(Clone, Default)]
pub(super) struct Syntax {
    pub sources: Vec<Source>,
    pub processes: IndexMap<Label, Definition>,
    /// The constants, ranges and sets, each with its text.
    pub globals: IndexMap<Label, (Name, Domain, String)>,
    pub expressions: Vec<(Expression, Place)>,
    pub sets: Vec<Vec<Labels>>,
    pub locals: Vec<Local>,
    pub bodies: Vec<Body>,
    pub renamings: Vec<Vec<Renaming>>,
}

/// A source by its number, and a span in it.
#[derive(Clone, Copy)]
pub(super) struct Place(pub usize, pub usize, pub usize);

#[derive(Clone)]
pub(super) struct Name {
    pub text: Label,
    pub place: Place,
}

#[derive(Clone)]
pub(super) enum Expression {
    Number(i64),
    /// `'label`.
    Label(Label),
    Name(Label),
    /// `#Set`.
    Count(Domain),
    /// `@(Set, index)`.
    Member(Domain, usize),
    Unary(&'static str, usize),
    Binary(&'static str, usize, usize),
}

/// What an index ranges over. A lone name may turn out to be a range or a set.
#[derive(Clone, Copy)]
pub(super) enum Domain {
    Value(usize),
    Range(usize, usize),
    Set(usize),
    /// The members of one set that another lacks.
    Difference(usize, usize),
}

/// `[i:domain]`, or any other part of a label.
#[derive(Clone)]
pub(super) enum Part {
    Word(Label),
    Index(Option<Label>, Domain),
}

/// Parts one after another, which stand for all the labels that they can spell.
pub(super) type Labels = Vec<Part>;

#[derive(Clone)]
pub(super) enum Local {
    Stop,
    End,
    Error,
    Named(Name, Vec<usize>),
    If(usize, usize, usize),
    Choice(Vec<Branch>),
    /// A process that ends, and what follows it.
    Sequence(Call, usize),
}

/// `when guard a -> b -> next`.
#[derive(Clone)]
pub(super) struct Branch {
    pub guard: Option<usize>,
    pub actions: Vec<Labels>,
    pub next: usize,
}

#[derive(Clone)]
pub(super) struct Call {
    pub name: Name,
    pub arguments: Vec<usize>,
}

#[derive(Clone)]
pub(super) enum Body {
    Call(Call),
    Parallel(Vec<usize>),
    Forall(Labels, usize),
    If(usize, usize, usize),
    /// `a:P`, a copy for each label.
    Labelled(Labels, usize),
    /// `{a, b}::P`, one process that answers to each label.
    Shared(Labels, usize),
    Renamed(usize, usize),
}

#[derive(Clone)]
pub(super) enum Renaming {
    /// The new labels, and the old.
    Pair(Labels, Labels),
    Forall(Labels, usize),
}

#[derive(Clone)]
pub(super) struct Definition {
    pub name: Name,
    /// Each with its default.
    pub parameters: Vec<(Label, usize)>,
    /// `property`, `minimal`, `deterministic` and `compose`.
    pub keywords: Vec<Label>,
    pub form: Form,
    /// `\ set`, or with `false`, `@ set`.
    pub hiding: Option<(bool, Domain)>,
}

#[derive(Clone)]
pub(super) enum Form {
    Primitive {
        equations: Vec<Equation>,
        extension: Option<Domain>,
        renaming: Option<usize>,
    },
    /// A priority is `<< set`, or with `false`, `>> set`.
    Composite {
        body: usize,
        priority: Option<(bool, Domain)>,
    },
    Given(Lts),
}

/// `NAME[i:R] = local`. The first of a process has its name and no indices.
#[derive(Clone)]
pub(super) struct Equation {
    pub name: Name,
    pub indices: Labels,
    pub local: usize,
}

impl Definition {
    pub fn plain(name: Name, form: Form) -> Self {
        Self { name, parameters: Vec::new(), keywords: Vec::new(), form, hiding: None }
    }

    pub fn has(&self, keyword: &str) -> bool {
        self.keywords.iter().any(|it| **it == *keyword)
    }
}

impl Syntax {
    pub fn location(&self, Place(source, start, end): Place) -> Location {
        self.sources[source].at(start..end)
    }

    pub fn error(&self, place: Place, message: impl Into<String>) -> Diagnostic {
        self.location(place).error(message)
    }

    pub fn defined_twice(&self, name: &Name, first: &Name) -> Diagnostic {
        let error = self.error(name.place, format!("`{}` is defined twice", name.text));
        error.with_note(self.location(first.place), "first here")
    }

    pub fn define(&mut self, definition: Definition) -> Result<(), Diagnostic> {
        if let Some(first) = self.processes.get(&definition.name.text) {
            return Err(self.defined_twice(&definition.name, &first.name));
        }
        self.processes.insert(definition.name.text.clone(), definition);
        Ok(())
    }
}

/// Adds to an arena.
pub(super) fn stored<T>(arena: &mut Vec<T>, item: T) -> usize {
    arena.push(item);
    arena.len() - 1
}
