//! Automata and traces. As in LTSA the states are in a row, with the moves forward above it and the
//! moves back below.

use indexmap::IndexMap;

use super::blocks::{LINES, MONO, Room, SMALL, aside, shortened};
use super::markup::{Markup, tag};
use super::svg::{Canvas, HALF_HEIGHT, Point, half_width};
use crate::lts::Stored;

const MOST_STATES: u64 = 24;
const MOST_ARROWS: usize = 80;
const MOST_STEPS: usize = 300;
/// How much higher an arrow goes for each state that it passes.
const RISE: f64 = 26.0;

pub(crate) fn automaton_svg(automaton: &Stored) -> Option<String> {
    picture(automaton).map(Markup::into_html)
}

pub(super) fn picture(automaton: &Stored) -> Option<Markup> {
    let mut arrows = IndexMap::<(i64, i64), Vec<&str>>::new();
    for (from, label, to) in &automaton.transitions {
        arrows.entry((*from as i64, *to)).or_default().push(label.as_deref().unwrap_or("tau"));
    }
    if !(1..=MOST_STATES).contains(&automaton.states) || arrows.len() > MOST_ARROWS {
        return None;
    }
    let arrows = Vec::from_iter(arrows.into_iter().map(|(ends, labels)| (ends, labels.join(", "))));
    let near = arrows.iter().filter(|((from, to), _)| from.abs_diff(*to) <= 1);
    let gap = 2.0 * near.map(|(_, label)| half_width(label)).fold(30.0, f64::max) + 24.0;
    let centre = |state: i64| Point(state as f64 * gap, 0.0);
    let mut canvas = Canvas::default();
    for state in 0..automaton.states as i64 {
        canvas.label(&state.to_string(), centre(state), state > 0);
    }
    if arrows.iter().any(|((_, to), _)| *to < 0) {
        canvas.label("ERROR", centre(-1), true);
    }
    for ((from, to), label) in &arrows {
        let (span, up) = ((to - from) as f64, if to >= from { -1.0 } else { 1.0 });
        // A loop is higher than the arrows to the neighbours, and lower than the others.
        let (height, foot, lean) = match from.abs_diff(*to) {
            0 => (RISE + 8.0, 4.0, -20.0),
            1 => (10.0, 9.0 * span, gap / 4.0 * span),
            _ => (RISE * (span.abs() + 0.6), 7.0 * span.signum(), gap / 5.0 * span),
        };
        let edge = Point(0.0, up * (HALF_HEIGHT + 1.0));
        let foot = Point(if from == to { -foot } else { foot }, 0.0);
        let (start, tip) = (centre(*from) + edge + foot, centre(*to) + edge - foot);
        let lift = Point(0.0, up * height / 0.75);
        canvas.arrow([start, start + lift + Point(lean, 0.0), tip + lift - Point(lean, 0.0), tip]);
        canvas.text(label, (start + tip) * 0.5 + Point(0.0, up * (height + 9.0)));
    }
    let described = arrows.iter().map(|((from, to), label)| format!("{from} to {to} by {label}"));
    Some(canvas.finish(&Vec::from_iter(described).join("; ")))
}

/// The actions of a trace, with arrows between them, and then its `ending`.
pub(super) fn trace(actions: &[String], ending: Markup) -> Markup {
    let style = [
        MONO,
        SMALL,
        LINES,
        "border-width:1px;border-radius:7px;padding:0 7px;background:rgba(66,133,244,.12)",
    ];
    let (steps, more) = Room::new().fill(actions, MOST_STEPS, |_, action| {
        [tag("span").style(&style).with(shortened(action, 80)), aside("→")].into_iter().collect()
    });
    let row = "display:flex;flex-wrap:wrap;align-items:baseline;gap:4px 6px;margin-top:8px";
    tag("div").style(&[row]).with_all(steps.into_iter().chain(more).chain([ending]))
}
