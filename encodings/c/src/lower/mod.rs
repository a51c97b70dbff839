//! From a syntax tree to a [`Program`]. Only the functions that can be called are lowered.
//!
//! What is not modelled becomes an instruction that ends the run and says so, at the start of its
//! statement. So it only matters if a run gets there.

mod calls;
mod code;
mod constants;
mod declarations;
mod expressions;
mod functions;
mod initializers;
mod operators;
mod order;
mod places;
mod scopes;
mod specifiers;
mod statements;
mod survey;
mod types;

use cavil_logic::text::Diagnostic;
use cavil_sat::{Budget, Stop};
use indexmap::{IndexMap, IndexSet};
use lang_c::ast::FunctionDefinition;
use lang_c::span::Node;
use rustc_hash::FxHashMap;

use crate::program::Operand;
use crate::{Program, Property, Span, Unit};
use code::Code;
pub(crate) use functions::declared_name;
pub(crate) use operators::of_assignment;
use survey::Survey;
use types::{Record, Type};

type Lowered<T> = Result<T, Refusal>;

enum Refusal {
    Invalid(Span, String),
    Unsupported(String),
    Stopped(Stop),
}

/// A value. That of a struct, a union or an array is its address.
#[derive(Clone)]
struct Typed {
    operand: Operand,
    ty: Type,
}

/// What can be assigned to: a variable, or what is at an address.
#[derive(Clone)]
struct Place {
    operand: Operand,
    is_address: bool,
    ty: Type,
}

#[derive(Clone)]
enum Binding {
    Variable(Place),
    Constant(i128),
    Type {
        ty: Type,
        is_const: bool,
    },
    Function(Type),
    /// Any use of it is not supported, for this reason.
    Unusable(String),
}

#[derive(Default)]
struct Scope {
    names: FxHashMap<String, Binding>,
    tags: FxHashMap<String, Type>,
    /// Its variables and compound literals so far, apart from those that last.
    places: Vec<Place>,
    span: Span,
}

struct Lowering<'a> {
    unit: &'a Unit,
    property: &'a Property,
    budget: &'a Budget,
    program: Program,
    scopes: Vec<Scope>,
    records: Vec<Record>,
    /// That of the present function, and that which gives the globals their values.
    code: Code,
    start: Code,
    definitions: FxHashMap<&'a str, &'a Node<FunctionDefinition>>,
    /// The functions of the program from the second on.
    wanted: IndexSet<Wanted>,
    /// The functions whose address is taken.
    pointed_to: IndexSet<String>,
    /// That of the whole file.
    survey: Survey,
    /// Where the parameters of each function are first declared.
    prototypes: FxHashMap<String, usize>,
    /// The object of each string literal. As in gcc, equal ones share it.
    strings: IndexMap<Vec<u8>, Operand>,
    /// The globals that are defined, with whether they may change.
    globals: IndexMap<String, bool>,
    /// What the next input is to be called.
    input_name: Option<String>,
    constants: IndexSet<i128>,
    is_in_prototype: bool,
    /// Whether a pragma changes the layout of structs.
    packs: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Wanted {
    Defined(String),
    /// Calls whichever function of this type its first argument points to.
    Dispatcher(Type),
}

/// The scalars that a function's caller can choose, as C expressions with their types.
pub(crate) struct Interface {
    pub parameters: Vec<(String, crate::Scalar)>,
    pub globals: Vec<(String, crate::Scalar)>,
    /// What its result is held in, if it has one.
    pub result: Option<crate::Scalar>,
}

/// The program that calls `entry`, and in which a run that breaks `property` ends there.
pub fn lower(
    unit: &Unit,
    entry: &str,
    property: &Property,
    budget: &Budget,
) -> Result<Program, Diagnostic> {
    with_lowering(unit, property, budget, |lowering| lowering.whole(entry))
}

pub(crate) fn interface(
    unit: &Unit,
    function: &str,
    budget: &Budget,
) -> Result<Interface, Diagnostic> {
    with_lowering(unit, &Property::Errors, budget, |lowering| lowering.interface(function))
}

fn with_lowering<T>(
    unit: &Unit,
    property: &Property,
    budget: &Budget,
    work: impl FnOnce(Lowering) -> Lowered<T>,
) -> Result<T, Diagnostic> {
    let done = unit.walk(|tree| {
        let (program, records, code, start, definitions, wanted, pointed_to, survey) =
            Default::default();
        let (globals, input_name, constants, is_in_prototype, prototypes, strings) =
            Default::default();
        let packs = unit.text().contains("#pragma pack");
        let scopes = vec![Scope::default()];
        let mut lowering = Lowering {
            unit,
            property,
            budget,
            program,
            scopes,
            records,
            code,
            start,
            definitions,
            wanted,
            pointed_to,
            survey,
            prototypes,
            strings,
            globals,
            input_name,
            constants,
            is_in_prototype,
            packs,
        };
        lowering.file(tree)?;
        work(lowering)
    });
    done.map_err(|refusal| match refusal {
        Refusal::Invalid(span, message) if span.is_empty() => Diagnostic::error(message),
        Refusal::Invalid(span, message) => unit.location(span).error(message),
        Refusal::Unsupported(what) => Diagnostic::error(format!("{what} is not supported")),
        Refusal::Stopped(stop) => stop.into(),
    })
}

impl Lowering<'_> {
    fn binding(&self, name: &str) -> Option<&Binding> {
        self.scopes.iter().rev().find_map(|scope| scope.names.get(name))
    }

    fn scope(&mut self) -> &mut Scope {
        self.scopes.last_mut().expect("the file's scope stays")
    }

    fn bind(&mut self, name: &str, binding: Binding) {
        self.scope().names.insert(name.into(), binding);
    }

    /// An error at what is being lowered.
    fn invalid<T>(&self, message: impl Into<String>) -> Lowered<T> {
        Err(Refusal::Invalid(self.code.span.clone(), message.into()))
    }
}

fn unsupported<T>(what: impl Into<String>) -> Lowered<T> {
    Err(Refusal::Unsupported(what.into()))
}

pub(crate) fn span_of<T>(node: &Node<T>) -> Span {
    node.span.start..node.span.end
}

impl From<Stop> for Refusal {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}
