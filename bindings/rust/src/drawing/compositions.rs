//! Compositions and their traces, as boxes within boxes.

use super::blocks::{
    LINES, Room, Tone, aside, badge, code, duration, heading, note, page, shortened,
};
use super::markup::{Markup, tag};
use crate::actors::{ArtifactType, Composition, Trace, Verdict};

const MOST_PARTS: usize = 24;
const MOST_NOTES: usize = 8;
const LONGEST_LINE: usize = 200;

/// A composition as HTML.
pub fn composition_html(composition: &Composition) -> String {
    page([planned(composition, &mut Room::new()), note(&composition.signature().to_string())])
}

/// A run as HTML.
pub fn trace_html(trace: &Trace) -> String {
    page([traced(trace, &mut Room::new())])
}

fn planned(composition: &Composition, room: &mut Room) -> Markup {
    let parts = room.fill(composition.parts(), MOST_PARTS, |room, it| planned(it, room));
    frame(composition, Vec::new(), Vec::new(), parts)
}

fn traced(trace: &Trace, room: &mut Room) -> Markup {
    let verdicts = trace.outputs.iter().map(|it| it.1);
    let verdicts = verdicts.filter(|it| it.ty().is_a(ArtifactType::VERDICT) && !it.is_absent());
    let badges = verdicts.take(MOST_NOTES).map(|it| {
        let tone = match it.verdict() {
            Verdict::True => Tone::Good,
            Verdict::False => Tone::Bad,
            Verdict::Error => Tone::Doubtful,
            _ => Tone::Neutral,
        };
        badge(&it.to_string(), tone)
    });
    let ending = badges.chain([aside(&duration(trace.wall.as_secs_f64()))]).collect();
    let said = Vec::from_iter(trace.failure.iter().map(|it| &it.message).chain(&trace.notes));
    let (notes, more) = Room::new().fill(&said, MOST_NOTES, |_, it| {
        note(&shortened(it.lines().next().unwrap_or_default(), LONGEST_LINE))
    });
    let parts = room.fill(&trace.parts, MOST_PARTS, |room, it| traced(it, room));
    frame(&trace.composition, ending, notes.into_iter().chain(more).collect(), parts)
}

fn frame(
    composition: &Composition,
    ending: Vec<Markup>,
    notes: Vec<Markup>,
    (parts, more): (Vec<Markup>, Option<Markup>),
) -> Markup {
    let (name, kind) = (composition.name(), composition.actor_type().name());
    let title = [tag("b").with(shortened(name, LONGEST_LINE))].into_iter();
    let title = title.chain((name != kind).then(|| aside(kind)));
    let title = title.chain(composition.condition().map(|it| code(&it))).chain(ending);
    let is_in_turn = matches!(kind, "SEQUENCE" | "REPEAT");
    let steps = parts.into_iter().chain(more).enumerate().map(|(at, part)| {
        let arrow = (is_in_turn && at > 0).then(|| tag("span").with("→"));
        let step = tag("div").style(&["display:flex;align-items:center;gap:6px"]);
        step.with_all(arrow.into_iter().chain([part]))
    });
    let flow = if is_in_turn { "flex-flow:row wrap" } else { "flex-flow:column" };
    let is_atom = composition.parts().is_empty();
    let inside = tag("div").style(&["display:flex;gap:6px;margin-top:4px", flow]);
    let inside = (!is_atom).then(|| inside.with_all(steps));
    let fill = if is_atom { "background:rgba(66,133,244,.12)" } else { "" };
    let shape = "display:inline-block;border-width:1px;border-radius:8px;padding:4px 9px 6px";
    let content = [heading(title)].into_iter().chain(notes).chain(inside);
    tag("div").style(&[LINES, shape, fill]).with_all(content)
}
