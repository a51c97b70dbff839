//! Directed graphs, with their nodes on a circle.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use indexmap::IndexSet;

use super::markup::Markup;
use super::svg::{Canvas, HALF_HEIGHT, Point, half_width};

const MOST_NODES: usize = 24;
const MOST_EDGES: usize = 64;

pub(super) struct Graph {
    pub labels: Vec<String>,
    /// Pairs of positions in `labels`.
    pub edges: IndexSet<(usize, usize)>,
}

impl Graph {
    /// The graph whose nodes are the ends of these edges, in order.
    pub fn of<T: Ord>(edges: &[(T, T)], label: impl Fn(&T) -> String) -> Self {
        let mut nodes = Vec::from_iter(edges.iter().flat_map(|(from, to)| [from, to]));
        nodes.sort();
        nodes.dedup();
        let at = |node: &T| nodes.partition_point(|it| *it < node);
        let edges = edges.iter().map(|(from, to)| (at(from), at(to))).collect();
        Self { edges, labels: nodes.into_iter().map(label).collect() }
    }

    /// Its picture, unless that would be empty or a tangle.
    pub fn draw(&self, description: &str) -> Option<Markup> {
        let Self { labels, edges } = self;
        if !(1..=MOST_NODES).contains(&labels.len()) || edges.len() > MOST_EDGES {
            return None;
        }
        let count = labels.len() as f64;
        let widest = labels.iter().map(|it| half_width(it)).fold(0.0, f64::max);
        let radius = if labels.len() > 1 { (widest + 24.0) / (PI / count).sin() } else { 0.0 };
        let outward = |node: usize| {
            let turn = TAU * (node as f64 - 0.5) / count - FRAC_PI_2;
            Point(turn.cos(), turn.sin())
        };
        let centre = |node| outward(node) * radius;
        // Where the line from a node's centre leaves its box.
        let rim = |node: usize, towards: Point| {
            let way = towards - centre(node);
            let across = way.0.abs() / (half_width(&labels[node]) + 1.0);
            centre(node) + way * (1.0 / across.max(way.1.abs() / (HALF_HEIGHT + 1.0)))
        };
        let mut canvas = Canvas::default();
        for (node, label) in labels.iter().enumerate() {
            canvas.label(label, centre(node), false);
        }
        for &(from, to) in edges {
            let bends = if from == to {
                let out = outward(from);
                let reach = Point(out.0 * (half_width(&labels[from]) + 34.0), out.1 * 45.0);
                [-24.0, 24.0].map(|side| centre(from) + reach + out.turned() * side)
            } else {
                // Bent a little if there is an arrow back, so that they are two lines.
                let bend = if edges.contains(&(to, from)) { 0.13 } else { 0.0 };
                let way = centre(to) - centre(from);
                [centre(from) + way * 0.5 + way.turned() * bend; 2]
            };
            canvas.arrow([rim(from, bends[0]), bends[0], bends[1], rim(to, bends[1])]);
        }
        Some(canvas.finish(description))
    }
}
