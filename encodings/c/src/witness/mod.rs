//! SV-COMP's violation witnesses. Both formats are read as an automaton, which is then written into
//! the program. So to validate a witness is to search the program that follows it.

mod graphml;
mod monitor;
mod yaml;

use cavil_logic::text::{Diagnostic, Source};

use crate::{Consumed, DataModel, Header, Program, Run, Scalar, Unit};
pub use monitor::Monitored;

/// A witness, as it was read.
#[derive(Default)]
pub struct Automaton {
    /// The property that it names, as in a property file.
    pub specification: Option<String>,
    /// The data model that it names.
    pub model: Option<DataModel>,
    states: Vec<State>,
    entry: usize,
    /// Whether its edges are for the steps of another tool, which may divide a statement otherwise.
    is_of_steps: bool,
}

#[derive(Default)]
struct State {
    is_violation: bool,
    is_sink: bool,
    edges: Vec<Edge>,
}

struct Edge {
    target: usize,
    trigger: Trigger,
    line: Option<usize>,
    column: Option<usize>,
    /// C expressions, which may have `\result`.
    assumptions: Vec<String>,
}

/// The kind of event that takes an edge.
#[derive(Clone, PartialEq, Eq)]
enum Trigger {
    /// A statement starts.
    Before,
    /// One ends.
    After,
    Branch(bool),
    /// A call starts, or returns, of this function or of any.
    Enter(Option<String>),
    Return(Option<String>),
    /// The property is broken.
    Error,
    /// Something that is not watched for.
    Other,
}

/// Which of the two formats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// Version 1.0.
    Graphml,
    /// Version 2.0.
    Yaml,
}

impl Automaton {
    /// Reads either format.
    pub fn read(source: &Source) -> Result<Self, Diagnostic> {
        if source.text().trim_start().starts_with('<') {
            graphml::read(source)
        } else {
            yaml::read(source)
        }
    }
}

/// The witness for a run of a unit's `main`. It fixes each input that the main file reads.
pub fn write(
    notation: Notation,
    header: &Header,
    unit: &Unit,
    program: &Program,
    run: &Run,
) -> String {
    let steps = run.inputs.iter().filter_map(|input| {
        let (start, end) = (place(unit, input.span.start)?, place(unit, input.span.end - 1)?);
        Some(Step {
            line: start.0,
            end,
            function: input.function(program),
            assumption: assumption(input),
        })
    });
    let (steps, target) = (Vec::from_iter(steps), place(unit, run.span.start));
    match notation {
        Notation::Graphml => graphml::write(header, &steps, target.map(|it| it.0)),
        Notation::Yaml => yaml::write(header, &steps, target.unwrap_or((1, None))),
    }
}

/// A line of the main file, and a column unless a macro has changed the line.
type Place = (usize, Option<usize>);

/// A call that gives an input.
struct Step<'a> {
    line: usize,
    /// Of its `)`.
    end: Place,
    function: &'a str,
    assumption: String,
}

fn place(unit: &Unit, offset: usize) -> Option<Place> {
    let (line, location) = (unit.line(offset)?, unit.location(offset..offset + 1));
    let before = &location.source.text()[..location.range().start];
    let column = before.len() - before.rfind('\n').map_or(0, |it| it + 1) + 1;
    Some((line, (location.range().len() == 1).then_some(column)))
}

fn assumption(input: &Consumed) -> String {
    let text = input.ty.show(input.value);
    let constant = match input.ty {
        Scalar::Float(_) if text.contains("nan") => return "\\result != \\result".into(),
        Scalar::Float(_) if text.contains("inf") => text.replace("inf", "1.0 / 0.0"),
        Scalar::Float(32) => text + "f",
        Scalar::Unsigned(32..) => text + "U",
        _ => text,
    };
    format!("\\result == {constant}")
}
