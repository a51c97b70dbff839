//! Trees, from the root downwards.

use super::markup::Markup;
use super::svg::{Canvas, HALF_HEIGHT, Point, half_width};

const LEVEL: f64 = 44.0;
const GAP: f64 = 10.0;
const MOST_NODES: usize = 120;
const MOST_LEVELS: usize = 24;

struct Node {
    label: String,
    /// Later nodes.
    children: std::ops::Range<usize>,
    level: usize,
}

/// Draws the top of a tree, which may be endless. `open` gives a node's label and children.
pub(super) fn draw<T>(
    root: T,
    mut open: impl FnMut(T) -> (String, Vec<T>),
    description: &str,
) -> Markup {
    // Level by level, so that a deep branch does not crowd out the others. `None` is an ellipsis.
    let mut pending = std::collections::VecDeque::from([(Some(root), 0)]);
    let mut nodes: Vec<Node> = Vec::new();
    while let Some((next, level)) = pending.pop_front() {
        let (label, children) = next.map_or_else(|| ("…".into(), Vec::new()), &mut open);
        let first = nodes.len() + pending.len() + 1;
        let room = if level + 1 < MOST_LEVELS { MOST_NODES.saturating_sub(first) } else { 0 };
        let ellipsis = (children.len() > room).then_some(None);
        let shown = children.into_iter().take(room).map(Some).chain(ellipsis);
        pending.extend(shown.map(|it| (it, level + 1)));
        nodes.push(Node { label, children: first..nodes.len() + pending.len() + 1, level });
    }
    laid_out(&nodes).finish(description)
}

fn laid_out(nodes: &[Node]) -> Canvas {
    let mut widths = vec![0.0; nodes.len()];
    for (at, node) in nodes.iter().enumerate().rev() {
        let below: f64 = widths[node.children.clone()].iter().sum();
        widths[at] = below.max(2.0 * half_width(&node.label) + GAP);
    }
    let mut middles = vec![0.0; nodes.len()];
    for (at, node) in nodes.iter().enumerate() {
        let mut left = middles[at] - widths[node.children.clone()].iter().sum::<f64>() / 2.0;
        for child in node.children.clone() {
            middles[child] = left + widths[child] / 2.0;
            left += widths[child];
        }
    }
    let centre = |at: usize| Point(middles[at], nodes[at].level as f64 * LEVEL);
    let (mut canvas, down) = (Canvas::default(), Point(0.0, HALF_HEIGHT));
    for (at, node) in nodes.iter().enumerate() {
        canvas.label(&node.label, centre(at), node.children.is_empty());
        node.children
            .clone()
            .for_each(|child| canvas.line(centre(at) + down, centre(child) - down));
    }
    canvas
}
