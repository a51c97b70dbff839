//! Version 1.0: an automaton in GraphML.

use cavil_logic::text::{Diagnostic, Source};
use roxmltree::Node;
use rustc_hash::FxHashMap;

use super::{Automaton, Edge, State, Step, Trigger};
use crate::xml::{self, DECLARATION, children, escaped};
use crate::{DataModel, Header};

fn data<'a>(node: Node<'a, '_>, key: &str) -> Option<&'a str> {
    children(node, "data")
        .find(|it| it.attribute("key") == Some(key))
        .map(|it| it.text().unwrap_or_default().trim())
}

pub(super) fn read(source: &Source) -> Result<Automaton, Diagnostic> {
    let document = xml::read(source, "graphml")?;
    let root = document.root_element();
    let graph = children(root, "graph")
        .next()
        .ok_or_else(|| xml::error(source, root, "this has no `<graph>`"))?;
    if data(graph, "witness-type").is_some_and(|it| it != "violation_witness") {
        return Err(xml::error(
            source,
            graph,
            "this is no violation witness, and only those can be validated",
        ));
    }
    let nodes = Vec::from_iter(children(graph, "node"));
    let numbers = FxHashMap::from_iter(
        nodes.iter().enumerate().filter_map(|(at, it)| Some((it.attribute("id")?, at))),
    );
    let is = |node: Node, key| data(node, key) == Some("true");
    let mut states = Vec::from_iter(nodes.iter().map(|&it| State {
        is_violation: is(it, "violation"),
        is_sink: is(it, "sink"),
        edges: Vec::new(),
    }));
    for edge in children(graph, "edge") {
        let end = |name| {
            edge.attribute(name)
                .and_then(|it| numbers.get(it))
                .ok_or_else(|| xml::error(source, edge, format!("its `{name}` is no node")))
        };
        let line = data(edge, "startline").or(data(edge, "endline")).map(str::parse).transpose();
        let line = line.map_err(|_| xml::error(source, edge, "its line is no number"))?;
        let function = |key| data(edge, key).map(String::from);
        let trigger = match data(edge, "control") {
            Some("condition-true") => Trigger::Branch(true),
            Some("condition-false") => Trigger::Branch(false),
            Some(_) => {
                return Err(xml::error(
                    source,
                    edge,
                    "its `control` is neither `condition-true` nor `condition-false`",
                ));
            }
            None if let Some(name) = function("assumption.resultfunction") => {
                Trigger::Return(Some(name))
            }
            None if let Some(name) = function("enterFunction") => Trigger::Enter(Some(name)),
            None if let Some(name) = function("returnFromFunction").or(function("returnFrom")) => {
                Trigger::Return(Some(name))
            }
            None => Trigger::After,
        };
        // The line of a return is within the function.
        let line = line.filter(|_| {
            !matches!(trigger, Trigger::Return(_))
                || function("assumption.resultfunction").is_some()
        });
        let assumptions = data(edge, "assumption")
            .unwrap_or_default()
            .split(';')
            .map(str::trim)
            .filter(|it| !it.is_empty());
        let own = Edge {
            target: *end("target")?,
            trigger,
            line,
            column: None,
            assumptions: assumptions.map(String::from).collect(),
        };
        states[*end("source")?].edges.push(own);
    }
    let entries = Vec::from_iter((0..nodes.len()).filter(|&at| is(nodes[at], "entry")));
    let [entry] = entries[..] else {
        return Err(xml::error(
            source,
            entries.get(1).map_or(graph, |&it| nodes[it]),
            "a witness has exactly one entry node",
        ));
    };
    let model = data(graph, "architecture").and_then(|it| {
        [DataModel::Ilp32, DataModel::Lp64]
            .into_iter()
            .find(|model| it == format!("{}bit", model.bits()))
    });
    Ok(Automaton {
        specification: data(graph, "specification").map(String::from),
        model,
        states,
        entry,
        is_of_steps: true,
    })
}

pub(super) fn write(header: &Header, steps: &[Step], target: Option<usize>) -> String {
    let facts = [
        ("witness-type", "violation_witness"),
        ("sourcecodelang", "C"),
        ("producer", &format!("Cavil {}", env!("CARGO_PKG_VERSION"))),
        ("specification", &header.specification),
        ("programfile", &header.file),
        ("programhash", &header.hash),
        ("architecture", &format!("{}bit", header.model.bits())),
        ("creationtime", &header.time),
    ];
    let datum = |key: &str, value: &str| format!("<data key=\"{key}\">{}</data>", escaped(value));
    let key = |name: &str, ty: &str, owner: &str| {
        let default = if ty == "boolean" { "<default>false</default>" } else { "" };
        format!(
            " <key id=\"{name}\" attr.name=\"{name}\" attr.type=\"{ty}\" for=\"{owner}\">{default}</key>\n"
        )
    };
    let mut text =
        format!("{DECLARATION}<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n");
    text.extend(facts.map(|it| key(it.0, "string", "graph")));
    text.extend(["entry", "violation"].map(|it| key(it, "boolean", "node")));
    text.extend(
        [("startline", "int"), ("assumption", "string"), ("assumption.resultfunction", "string")]
            .map(|it| key(it.0, it.1, "edge")),
    );
    text += " <graph edgedefault=\"directed\">\n";
    text.extend(facts.map(|(key, value)| format!("  {}\n", datum(key, value))));
    let inputs = steps.iter().map(|it| {
        [
            datum("startline", &it.line.to_string()),
            datum("assumption", &it.assumption),
            datum("assumption.resultfunction", it.function),
        ]
        .concat()
    });
    let last = target.map(|it| datum("startline", &it.to_string())).unwrap_or_default();
    text += &format!("  <node id=\"q0\">{}</node>\n", datum("entry", "true"));
    for (data, to) in inputs.chain([last]).zip(1..) {
        let mark = if to > steps.len() { datum("violation", "true") } else { String::new() };
        text += &format!(
            "  <node id=\"q{to}\">{mark}</node>\n  <edge source=\"q{}\" target=\"q{to}\">{data}</edge>\n",
            to - 1
        );
    }
    text + " </graph>\n</graphml>\n"
}
