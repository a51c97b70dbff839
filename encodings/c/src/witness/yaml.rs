//! Version 2.0: segments of waypoints in YAML.

use cavil_actors::yaml::{Node, read_alone};
use cavil_logic::text::{Diagnostic, Source};
use serde_json::json;

use super::{Automaton, Edge, Place, State, Step, Trigger};
use crate::{DataModel, Header};

const SINK: usize = 0;

pub(super) fn read(source: &Source) -> Result<Automaton, Diagnostic> {
    let document = read_alone(source)?;
    let is_sequence = |it: &&Node| {
        it.get("entry_type").is_some_and(|it| it.text().is_ok_and(|it| it == "violation_sequence"))
    };
    let entry = document.items().iter().find(is_sequence);
    let entry = entry.ok_or_else(|| {
        document.error("expected a violation witness, with `entry_type: violation_sequence`")
    })?;
    let (mut states, content) =
        (vec![State { is_sink: true, ..State::default() }], entry.required("content")?);
    for (at, segment) in content.items().iter().enumerate() {
        let waypoints = segment.required("segment")?;
        let edges = waypoints
            .items()
            .iter()
            .map(|it| edge(it.required("waypoint")?, states.len() + 1))
            .collect::<Result<Vec<_>, _>>()?;
        let is_last = at + 1 == content.items().len();
        match edges.split_last() {
            Some((last, avoided))
                if last.target != SINK && avoided.iter().all(|it| it.target == SINK) =>
            {
                if (last.trigger == Trigger::Error) != is_last {
                    return Err(
                        waypoints.error("the last segment, and only that, ends in a `target`")
                    );
                }
            }
            _ => {
                return Err(
                    waypoints.error("a segment has waypoints to avoid, and then one to follow")
                );
            }
        }
        states.push(State { edges, ..State::default() });
    }
    states.push(State { is_violation: true, ..State::default() });
    let task = |key| entry.get("metadata")?.get("task")?.get(key)?.text().ok();
    let specification = task("specification").map(|it| {
        if it.contains("CHECK") { it.into() } else { format!("CHECK( init(main()), LTL({it}) )") }
    });
    Ok(Automaton {
        specification,
        model: task("data_model").and_then(DataModel::named),
        states,
        entry: SINK + 1,
        is_of_steps: false,
    })
}

fn edge(waypoint: &Node, next: usize) -> Result<Edge, Diagnostic> {
    let location = waypoint.required("location")?;
    let number = |node: &Node| node.parsed("a number", |it| it.parse().ok());
    let value = || waypoint.required("constraint")?.required("value")?.text();
    let kind = waypoint.required("type")?;
    let (trigger, assumption) = match kind.text()? {
        "assumption" => (Trigger::Before, Some(value()?)),
        // Otherwise it is a case of a `switch`.
        "branching" => (value()?.parse().map_or(Trigger::Other, Trigger::Branch), None),
        "function_enter" => (Trigger::Enter(None), None),
        "function_return" => (Trigger::Return(None), Some(value()?)),
        "target" => (Trigger::Error, None),
        _ => {
            return Err(kind.error(
                "expected assumption, branching, function_enter, function_return or target",
            ));
        }
    };
    let target = waypoint
        .required("action")?
        .parsed("follow or avoid", |it| {
            [("follow", next), ("avoid", SINK)].into_iter().find(|own| own.0 == it)
        })?
        .1;
    let (line, column) = (
        Some(number(location.required("line")?)?),
        location.get("column").map(number).transpose()?,
    );
    Ok(Edge {
        target,
        trigger,
        line,
        column,
        assumptions: assumption.into_iter().map(String::from).collect(),
    })
}

/// A string of JSON is one of YAML too.
pub(super) fn write(header: &Header, steps: &[Step], target: Place) -> String {
    let file = json!(header.file);
    let segment = |kind: &str, (line, column): Place, more: String| {
        let column = column.map(|it| format!(", column: {it}")).unwrap_or_default();
        format!(
            "  - segment:\n    - waypoint:\n        type: {kind}\n        action: follow\n        location: {{file_name: {file}, line: {line}{column}}}\n{more}"
        )
    };
    let constraint = |it: &Step| {
        format!(
            "        constraint: {{value: {}, format: acsl_expression}}\n",
            json!(it.assumption)
        )
    };
    let inputs = steps.iter().map(|it| segment("function_return", it.end, constraint(it)));
    let content = String::from_iter(inputs.chain([segment("target", target, String::new())]));
    format!(
        "- entry_type: violation_sequence
  metadata:
    format_version: \"2.0\"
    uuid: {}
    creation_time: \"{}\"
    producer: {{name: Cavil, version: \"{}\"}}
    task:
      input_files: [{file}]
      input_file_hashes: {{{file}: \"{}\"}}
      specification: {}
      data_model: {}
      language: C
  content:
{content}",
        header.uuid(&content),
        header.time,
        env!("CARGO_PKG_VERSION"),
        header.hash,
        json!(header.specification),
        header.model.name(),
    )
}
