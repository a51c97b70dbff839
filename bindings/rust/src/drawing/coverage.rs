//! Which axioms are covered, and by what.

use cavil_logic::Outcome;

use super::blocks::{
    FAINT, LINES, MONO, Room, SMALL, Tone, aside, badge, code, heading, note, page,
};
use super::markup::{Markup, tag};
use super::results::report_markup;
use crate::coverage::Coverage;
use crate::report::counted;

const MOST_ROWS: usize = 1000;
const MOST_SETS: usize = 50;
const PLOT: (f64, f64) = (360.0, 80.0);
const INDENTED: &str = "margin:2px 0 6px 18px";

/// How an axiom came to be covered: by a first proof, by a later one, or not at all.
const SHADES: [(&str, &str); 3] = [
    ("in a first proof", "background:rgba(46,125,50,.28)"),
    ("found by the search", "background:rgba(21,101,192,.28)"),
    ("never used", "background:rgba(180,83,9,.28)"),
];

pub(crate) fn coverage_html(coverage: &Coverage) -> String {
    let (findings, subject, room) = (&coverage.findings, &coverage.subject, &mut Room::new());
    let mut parts =
        vec![tag("div").style(&["font-weight:600;font-size:16px"]).with(coverage.headline())];
    parts.extend(coverage.account().iter().map(String::as_str).chain(coverage.legend()).map(note));
    parts.extend(curve(coverage));
    if let Some(set) = &findings.inconsistent {
        let stated = |it| format!("{}: {}", coverage.member(set, it), subject.formulas[it]);
        let title = heading([
            badge("inconsistent", Tone::Bad),
            aside("anything follows from these axioms"),
        ]);
        parts.extend(section(room, title, &Vec::from_iter(set.axioms.iter()), |_, &it| {
            row(&stated(it))
        }));
    }
    parts.extend(axioms(coverage));
    let tests = Vec::from_iter(0..subject.tests.len());
    parts.extend(section(room, "Conjectures".into(), &tests, |room, &test| {
        conjecture(room, coverage, test)
    }));
    parts.extend(section(
        &mut Room::new(),
        "Interchangeable".into(),
        &findings.exchanges,
        |_, exchange| {
            let sides = exchange.sides.each_ref().map(|it| coverage.listed(it));
            let tests = Vec::from_iter(exchange.tests.iter().map(|&test| &*subject.tests[test]));
            heading([code(&sides.join("  ↔  ")), aside(&format!("in {}", tests.join(", ")))])
        },
    ));
    let title = "Following from the others".into();
    parts.extend(section(&mut Room::new(), title, &findings.consequences, |_, (axiom, set)| {
        heading([code(&subject.axioms[*axiom]), aside("from"), code(&coverage.listed(&set.axioms))])
    }));
    page(parts)
}

fn section<T>(
    room: &mut Room,
    title: Markup,
    items: &[T],
    draw: impl FnMut(&mut Room, &T) -> Markup,
) -> Option<Markup> {
    let title = tag("div").style(&["font-weight:600;margin:14px 0 4px"]).with(title);
    let (rows, more) = room.fill(items, MOST_ROWS, draw);
    (!items.is_empty()).then(|| [title].into_iter().chain(rows).chain(more).collect())
}

fn row(text: &str) -> Markup {
    tag("div").with(code(text))
}

/// Every axiom as a chip, with its formula under the pointer.
fn axioms(coverage: &Coverage) -> Option<Markup> {
    let (first, subject) = (coverage.findings.covered_at_first(), &coverage.subject);
    let shade = |axiom| {
        usize::from(!first.contains(axiom))
            + usize::from(!coverage.findings.covered.contains(axiom))
    };
    let groups = (0..SHADES.len()).rev().map(|group| {
        (group, Vec::from_iter((0..subject.axioms.len()).filter(|&it| shade(it) == group)))
    });
    let groups = Vec::from_iter(groups.filter(|(_, members)| !members.is_empty()));
    section(&mut Room::new(), "Axioms".into(), &groups, |room, (group, members)| {
        let (label, colour) = SHADES[*group];
        let style = [MONO, SMALL, colour, "border-radius:4px;padding:0 6px;overflow-wrap:anywhere"];
        let (chips, more) = room.fill(members, MOST_ROWS, |_, &axiom| {
            let formula = super::blocks::shortened(&subject.formulas[axiom], 400);
            tag("span").style(&style).attribute("title", formula).with(&*subject.axioms[axiom])
        });
        let all =
            [aside(&format!("{label} ({})", members.len()))].into_iter().chain(chips).chain(more);
        tag("div").style(&["display:flex;flex-wrap:wrap;gap:3px;margin:0 0 8px"]).with_all(all)
    })
}

fn conjecture(room: &mut Room, coverage: &Coverage, test: usize) -> Markup {
    let (subject, tested) = (&coverage.subject, &coverage.findings.tests[test]);
    let (outcome, mut body) = (coverage.outcome(test), Vec::new());
    body.extend(coverage.report(test).map(report_markup));
    body.extend(coverage.obstacle(test).map(|why| heading([aside(&why)])));
    if let Some(bounded) = coverage.bounded(test) {
        body.push(heading([
            aside("no counterexample in scope with"),
            code(&coverage.listed(bounded)),
        ]));
    }
    let (sets, more) = room.fill(&tested.sets, MOST_SETS, |_, set| row(&coverage.marked(set)));
    let (needs, more_needs) = room.fill(&tested.indispensable, MOST_SETS, |_, &axiom| {
        let title = [aside("false without "), code(&subject.axioms[axiom])];
        match coverage.without(test, axiom) {
            Some(report) => folded(title, [report_markup(report)], false),
            None => tag("div").with_all(title),
        }
    });
    body.extend(sets.into_iter().chain(more).chain(needs).chain(more_needs));
    let (tone, count) = match outcome {
        Outcome::Proved => (Tone::Good, format!(" {}", counted(tested.sets.len(), "minimal set"))),
        Outcome::Counterexample => (Tone::Bad, String::new()),
        _ => (Tone::Doubtful, String::new()),
    };
    let title =
        [code(&subject.tests[test]), " ".into(), badge(outcome.as_str(), tone), aside(&count)];
    folded(title, body, outcome != Outcome::Proved || subject.tests.len() <= 5)
}

fn folded(
    title: impl IntoIterator<Item = Markup>,
    body: impl IntoIterator<Item = Markup>,
    is_open: bool,
) -> Markup {
    let details = if is_open { tag("details").attribute("open", "") } else { tag("details") };
    let title = tag("summary").style(&["cursor:pointer;display:list-item"]).with_all(title);
    details.with_all([title, tag("div").style(&[INDENTED]).with_all(body)])
}

/// The axioms covered, against the calls made.
fn curve(coverage: &Coverage) -> Option<Markup> {
    let (findings, total) = (&coverage.findings, coverage.subject.axioms.len());
    findings.curve.get(1)?;
    let (width, height) = PLOT;
    let steps = findings.curve.iter().map(|&(calls, covered)| {
        let x = width * calls as f64 / findings.calls as f64;
        format!("H{x:.1}V{:.1}", height - height * covered as f64 / total as f64)
    });
    let outline = format!("M0 {height}{}H{width}V{height}", String::from_iter(steps));
    let area =
        tag("path").attribute("d", outline).attribute("fill", "rgba(21,101,192,.45)").empty();
    let caption = format!("axioms covered (of {total}) against calls (to {})", findings.calls);
    let plot =
        tag("svg").attribute("width", width).attribute("height", height).attribute("role", "img");
    let plot = plot
        .attribute("aria-label", &caption)
        .style(&[LINES, "border-width:1px;margin-top:8px;display:block"]);
    Some([plot.with(area), tag("div").style(&[FAINT, SMALL]).with(caption)].into_iter().collect())
}
