//! Results, models and instances. Each is drawn from its JSON, so that a stored one looks the same.

use serde::Deserialize;
use serde_json::{Map, Value as Json};

use super::automata;
use super::blocks::{self, LINES, Room, Tone, aside, badge, code, equation, heading, note, page};
use super::graph::Graph;
use super::markup::{Markup, tag};
use super::pictures::Subject;
use super::value::Parts;
use crate::Report;
use crate::lts::Stored;
use crate::report::{counted, data};

const MOST_ROWS: usize = 200;
const MOST_MODELS: usize = 20;
const MOST_REMARKS: usize = 20;

/// What is drawn of [`Report::to_json`].
#[derive(Default, Deserialize)]
#[serde(default)]
struct Answer {
    conjecture: String,
    outcome: String,
    satisfy: bool,
    model: Option<Map<String, Json>>,
    domains: Map<String, Json>,
    witnesses: Map<String, Json>,
    why: Map<String, Json>,
    eval: Map<String, Json>,
    scopes: Vec<Map<String, Json>>,
    assumes: Vec<Remark>,
    reason: Option<Remark>,
    vacuity: Option<Remark>,
    suggestion: Option<String>,
    expected: Option<String>,
    strategy: Option<String>,
    seconds: f64,
    trace: Option<Vec<String>>,
    fault: Option<Fault>,
    states: Option<usize>,
    assumptions: Vec<Stored>,
    path: Option<Vec<usize>>,
}

#[derive(Deserialize)]
struct Fault {
    kind: String,
    component: Option<String>,
    message: Option<String>,
}

#[derive(Deserialize)]
struct Remark {
    message: String,
    #[serde(default)]
    proved: bool,
}

/// What [`data::model`] gives.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Model {
    domains: Map<String, Json>,
    enumerations: Map<String, Json>,
    /// The name, type, text and steps of each.
    values: Vec<(String, String, String, Vec<Json>)>,
}

/// A relation of an instance: its name, its text, and its tuples of atoms.
pub type Relation = (String, String, Vec<Vec<usize>>);

/// A report as HTML.
pub fn report_html(report: &Report) -> String {
    page([report_markup(report)])
}

pub(super) fn report_markup(report: &Report) -> Markup {
    let models = report.examples.iter().map(|it| data::model(&it.found.0, &it.found.1));
    let drawn = result(&report.to_json(), &Vec::from_iter(models));
    drawn.unwrap_or_else(|| code(&report.to_string()))
}

/// The same, from the report's JSON and the data of its models, unless they are something else.
pub fn stored_result_html(json: &str, models: &[String]) -> Option<String> {
    result(json, models).map(|it| page([it]))
}

fn result(json: &str, models: &[String]) -> Option<Markup> {
    let models = models.iter().map(|it| serde_json::from_str(it).ok());
    let models: Vec<Model> = models.collect::<Option<_>>()?;
    Some(serde_json::from_str::<Answer>(json).ok()?.draw(&models))
}

/// A model as HTML, from its data.
pub fn model_html(data: &str) -> Option<String> {
    Some(page([serde_json::from_str::<Model>(data).ok()?.draw(&mut Room::new())]))
}

/// A value of no known type as HTML, from its steps, if a picture says more than its text.
pub fn value_html(steps: &str) -> Option<String> {
    let (parts, whole) = Parts::read(&serde_json::from_str::<Vec<Json>>(steps).ok()?)?;
    let subject = Subject { parts: &parts, whole, ty: "", text: &parts.text(whole) };
    subject.picture(|_| None).map(|it| page([it]))
}

/// An instance of the relational engine as HTML.
pub fn instance_html(atoms: &[String], relations: &[Relation]) -> String {
    let row = |(name, text, tuples): &Relation| {
        let edge = |it: &Vec<usize>| <[usize; 2]>::try_from(&it[..]).ok().map(Into::into);
        let edges: Option<Vec<(usize, usize)>> = tuples.iter().map(edge).collect();
        let label = |&atom: &usize| atoms.get(atom).cloned().unwrap_or_default();
        let graph = edges.and_then(|edges| Graph::of(&edges, label).draw(text));
        equation(name, graph.unwrap_or_else(|| code(text)))
    };
    page([equations(&mut Room::new(), relations, row)])
}

fn equations<T>(room: &mut Room, items: &[T], row: impl Fn(&T) -> Markup) -> Markup {
    let (rows, more) = room.fill(items, MOST_ROWS, |_, it| row(it));
    [blocks::equations(rows)].into_iter().chain(more).collect()
}

impl Model {
    fn draw(&self, room: &mut Room) -> Markup {
        equations(room, &self.values, |(name, ty, text, steps)| {
            let picture = Parts::read(steps).and_then(|(parts, whole)| {
                Subject { parts: &parts, whole, ty, text }.picture(|ty| self.values_of(ty))
            });
            equation(name, picture.unwrap_or_else(|| code(text)))
        })
    }

    fn values_of(&self, ty: &str) -> Option<Vec<String>> {
        match self.domains.get(ty).or(self.enumerations.get(ty)) {
            Some(names) => Vec::deserialize(names).ok(),
            None => (ty == "Bool").then(|| vec!["false".into(), "true".into()]),
        }
    }
}

impl Answer {
    fn draw(&self, models: &[Model]) -> Markup {
        let name = tag("b").style(&["min-width:0"]).with(code(&self.conjecture));
        let mut parts = vec![heading([self.badge(), name, aside(&self.facts().join(" · "))])];
        let (mut room, numbered) = (Room::new(), Vec::from_iter(models.iter().enumerate()));
        let (drawn, more) = room.fill(&numbered, MOST_MODELS, |room, &(at, model)| {
            let number =
                (models.len() > 1).then(|| note(&format!("{} of {}", at + 1, models.len())));
            let values = model.draw(room);
            let terms = if at == 0 { self.terms(model, room) } else { None };
            let section = tag("div").style(&["margin-top:6px"]);
            section.with_all(number.into_iter().chain([values]).chain(terms))
        });
        parts.extend(
            drawn.into_iter().chain(more).chain(self.behaviour()).chain(self.run(&mut room)),
        );
        let (remarks, more) = Room::new().fill(&self.remarks(), MOST_REMARKS, |_, it| note(it));
        parts.into_iter().chain(remarks).chain(more).collect()
    }

    /// The trace or the assumptions of a transition system.
    fn behaviour(&self) -> Vec<Markup> {
        let trace = self.trace.as_ref().zip(self.fault.as_ref()).map(
            |(actions, Fault { kind, component, .. })| {
                automata::trace(
                    actions,
                    heading(
                        [badge(kind, Tone::Bad)].into_iter().chain(component.as_deref().map(code)),
                    ),
                )
            },
        );
        let (assumptions, more) = Room::new().fill(&self.assumptions, MOST_MODELS, |_, it| {
            let (states, actions) = (counted(it.states as usize, "state"), it.alphabet.join(", "));
            let title = heading([
                code(&it.component),
                aside(&format!("assumes {states} over {{{actions}}}")),
            ]);
            tag("div")
                .style(&["margin-top:8px"])
                .with_all([title].into_iter().chain(automata::picture(it)))
        });
        trace.into_iter().chain(assumptions).chain(more).collect()
    }

    /// The fault, the inputs and the path of a C program.
    fn run(&self, room: &mut Room) -> Vec<Markup> {
        let Some(path) = &self.path else { return Vec::new() };
        let fault = self.fault.iter().filter_map(|it| it.message.as_deref()).map(note);
        let lines = Vec::from_iter(path.iter().take(MOST_ROWS).map(usize::to_string)).join(" → ");
        let lines =
            note(&format!("Lines {lines}{}", if path.len() > MOST_ROWS { " → …" } else { "" }));
        fault.chain(self.terms(&Model::default(), room)).chain([lines]).collect()
    }

    fn badge(&self) -> Markup {
        match (&*self.outcome, self.satisfy) {
            ("counterexample", true) => badge("model", Tone::Good),
            ("counterexample", false) => badge("counterexample", Tone::Bad),
            ("proved", true) => badge("proved to have no model", Tone::Bad),
            ("proved", false) => badge("proved", Tone::Good),
            ("potential", _) => badge("potential", Tone::Doubtful),
            ("none", _) => badge("none", Tone::Calm),
            (other, _) => badge(other, Tone::Neutral),
        }
    }

    fn facts(&self) -> Vec<String> {
        let sizes = self.domains.iter().map(|(ty, elements)| {
            format!("{ty} has {}", counted(elements.as_array().map_or(0, Vec::len), "element"))
        });
        let sizes = sizes.chain(self.states.map(|count| counted(count, "state")));
        sizes.chain(self.strategy.clone()).chain([blocks::duration(self.seconds)]).collect()
    }

    /// The values that the first model's data lacks, and the terms that explain it.
    fn terms(&self, first: &Model, room: &mut Room) -> Option<Markup> {
        let is_drawn =
            |at: usize, text: &Json| first.values.get(at).is_some_and(|it| *text == it.2);
        let further = self.model.iter().flatten().enumerate();
        let further = further.filter(|(at, (_, text))| !is_drawn(*at, text)).map(|it| it.1);
        let asked = self.eval.iter().filter(|(term, _)| !self.why.contains_key(*term));
        let terms = Vec::from_iter(further.chain(&self.witnesses).chain(&self.why).chain(asked));
        let rule =
            if first.values.is_empty() { "" } else { "border-top-width:1px;padding-top:4px" };
        (!terms.is_empty()).then(|| {
            let rows = equations(room, &terms, |(term, text)| {
                equation(term, code(text.as_str().unwrap_or_default()))
            });
            tag("div").style(&[LINES, rule, "margin-top:6px"]).with(rows)
        })
    }

    fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        if self.outcome == "none" {
            let sizes = self.scopes.last().into_iter().flatten();
            let sizes = Vec::from_iter(sizes.map(|(ty, size)| format!("{ty} = {size}"))).join(", ");
            let last = if sizes.is_empty() { sizes } else { format!(", the last with {sizes}") };
            let sought = if self.satisfy { "model" } else { "counterexample" };
            let scopes = counted(self.scopes.len(), "scope");
            remarks.push(format!("No {sought} in {scopes}{last}. This is not a proof."));
        }
        let lead = if self.outcome == "potential" { "Not confirmed" } else { "Reason" };
        remarks.extend(self.reason.iter().map(|it| format!("{lead}: {}", it.message)));
        remarks.extend(self.vacuity.iter().map(|it| {
            format!("{}: {}", if it.proved { "Vacuous" } else { "Perhaps vacuous" }, it.message)
        }));
        let guess = |premise| format!("A guess: it may hold with the premise {premise}");
        remarks.extend(self.suggestion.iter().map(guess));
        let is_met =
            |it: &&String| **it == self.outcome || (*it == "none" && self.outcome == "proved");
        let unmet = self.expected.iter().filter(|it| !is_met(it));
        remarks.extend(unmet.map(|it| format!("FAILED: expected {it}")));
        remarks.extend(self.assumes.iter().map(|it| format!("Assumes: {}", it.message)));
        remarks
    }
}
