//! Values in the form that suits each: a table, a graph or a tree.

use indexmap::IndexMap;

use super::blocks::{grid, shortened};
use super::graph::Graph;
use super::markup::Markup;
use super::tree;
use super::value::{Id, Part, Parts};

const LONGEST_SIDE: usize = 24;
const WIDEST_CELL: usize = 32;

/// A value, with its type and its text.
pub(super) struct Subject<'a> {
    pub parts: &'a Parts,
    pub whole: Id,
    pub ty: &'a str,
    pub text: &'a str,
}

impl Subject<'_> {
    /// Its picture, unless its text is as good. `values_of` lists the values of a finite type.
    pub fn picture(&self, values_of: impl Fn(&str) -> Option<Vec<String>>) -> Option<Markup> {
        let (parameters, result) = self.ty.rsplit_once(" -> ").unwrap_or(("", self.ty));
        let side = |ty| values_of(ty).filter(|it| (1..=LONGEST_SIDE).contains(&it.len()));
        let sides: Option<Vec<_>> = parameters.split(" -> ").map(side).collect();
        match (&self.parts[self.whole], sides.as_deref()) {
            (Part::Function { .. }, Some([rows, columns])) => {
                let is_homogeneous = parameters.split_once(" -> ").is_some_and(|it| it.0 == it.1);
                let graph = (result == "Bool" && is_homogeneous).then(|| self.relation(rows));
                graph.flatten().or_else(|| self.operation(rows, columns))
            }
            (Part::Function { .. }, Some([_])) if result == "Bool" => None,
            (Part::Function { .. }, Some([arguments])) => {
                let result = |it: &String| Some(self.parts.text(self.parts.apply(self.whole, it)?));
                mapping(arguments.clone(), arguments.iter().map(result).collect::<Option<_>>()?)
            }
            (Part::Function { entries, default }, _) => match self.parts[*default] {
                Part::Truth(holds) if !holds => self.pairs(entries),
                Part::Truth(_) | Part::Function { .. } => None,
                _ => self.exceptions(entries, *default),
            },
            (Part::Data { labels, fields, .. }, _)
                if labels.is_empty() && fields.iter().any(|&it| !self.branches(it).is_empty()) =>
            {
                Some(tree::draw(vec![self.whole], |path| self.node(&path), self.text))
            }
            _ => None,
        }
    }

    fn at(&self, row: &str, column: &str) -> Option<Id> {
        self.parts.apply(self.parts.apply(self.whole, row)?, column)
    }

    fn operation(&self, rows: &[String], columns: &[String]) -> Option<Markup> {
        let mut table = vec![[&[String::new()], columns].concat()];
        for row in rows {
            let cells = columns.iter().map(|column| Some(self.parts.text(self.at(row, column)?)));
            table.push([Some(row.clone())].into_iter().chain(cells).collect::<Option<_>>()?);
        }
        narrow(&table)
    }

    fn relation(&self, nodes: &[String]) -> Option<Markup> {
        let mut graph = Graph { labels: nodes.to_vec(), edges: Default::default() };
        for (from, row) in nodes.iter().enumerate() {
            for (to, column) in nodes.iter().enumerate() {
                if matches!(self.parts[self.at(row, column)?], Part::Truth(true)) {
                    graph.edges.insert((from, to));
                }
            }
        }
        graph.draw(self.text)
    }

    /// A finite set of pairs.
    fn pairs(&self, entries: &[(Id, Id)]) -> Option<Markup> {
        let mut edges = Vec::new();
        for (pair, result) in self.distinct(entries, LONGEST_SIDE * LONGEST_SIDE)?.into_values() {
            let Part::Tuple(ends) = &self.parts[pair] else { return None };
            let [from, to] = <[String; 2]>::try_from(self.parts.texts(ends)).ok()?;
            if matches!(self.parts[result], Part::Truth(true)) {
                // By length first, so that 9 comes before 10.
                edges.push(((from.len(), from), (to.len(), to)));
            }
        }
        Graph::of(&edges, |it| it.1.clone()).draw(self.text)
    }

    /// A function that is constant but at some arguments.
    fn exceptions(&self, entries: &[(Id, Id)], default: Id) -> Option<Markup> {
        let entries = self.distinct(entries, LONGEST_SIDE).filter(|it| !it.is_empty())?;
        let results = Vec::from_iter(entries.values().map(|it| it.1).chain([default]));
        mapping(entries.into_keys().chain(["else".into()]).collect(), self.parts.texts(&results))
    }

    /// The first entry for each argument, by its text, if they are few and those texts are whole.
    fn distinct(&self, entries: &[(Id, Id)], most: usize) -> Option<IndexMap<String, (Id, Id)>> {
        let mut distinct = IndexMap::new();
        for &entry in Some(entries).filter(|it| it.len() <= most)? {
            let text = Some(self.parts.text(entry.0)).filter(|it| !it.contains('…'))?;
            distinct.entry(text).or_insert(entry);
        }
        Some(distinct)
    }

    /// The subtrees in a field: itself, or its items. A field with none goes into the label.
    fn branches(&self, field: Id) -> Vec<Id> {
        let items = match &self.parts[field] {
            Part::List(items) | Part::Tuple(items) => items.clone(),
            _ => vec![field],
        };
        let is_data = |&it: &Id| matches!(self.parts[it], Part::Data { .. });
        if items.iter().all(is_data) { items } else { Vec::new() }
    }

    /// The label of the last node of a path from the root, and the paths to its children.
    fn node(&self, path: &[Id]) -> (String, Vec<Vec<Id>>) {
        let (own, above) = (path[path.len() - 1], &path[..path.len() - 1]);
        if let Some(up) = above.iter().rev().position(|&it| it == own) {
            return (format!("↑ {} up", up + 1), Vec::new());
        }
        match &self.parts[own] {
            Part::Data { name, labels, fields } if labels.is_empty() => {
                let (mut words, mut children) = (vec![shortened(name, 200)], Vec::new());
                for &field in fields {
                    let branches = self.branches(field);
                    words.extend(branches.is_empty().then(|| self.parts.argument(field)));
                    children.extend(branches.into_iter().map(|it| [path, &[it]].concat()));
                }
                (words.join(" "), children)
            }
            _ => (self.parts.text(own), Vec::new()),
        }
    }
}

fn mapping(arguments: Vec<String>, results: Vec<String>) -> Option<Markup> {
    narrow(&[[vec![String::new()], arguments].concat(), [vec!["↦".into()], results].concat()])
}

fn narrow(table: &[Vec<String>]) -> Option<Markup> {
    table.iter().flatten().all(|it| it.chars().count() <= WIDEST_CELL).then(|| grid(table))
}
