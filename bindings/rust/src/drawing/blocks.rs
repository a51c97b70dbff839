//! The textual parts of a drawing: code, notes, badges and tables.

use super::markup::{Markup, tag};

pub(super) const FAINT: &str = "opacity:.72";
pub(super) const SMALL: &str = "font-size:13px";
pub(super) const MONO: &str = "font-family:ui-monospace,Menlo,Consolas,monospace";
pub(super) const LINES: &str = "border:0 solid rgba(128,128,128,.45)";
const WRAPPED: &str = "white-space:pre-wrap;overflow-wrap:break-word";
// Notebooks stripe, stretch and align every table, unless told otherwise.
const TABLE: &str = "border-collapse:collapse;margin:0;width:auto;border:none;table-layout:auto";
const PLAIN: &str = "background:none";

const LONGEST_TEXT: usize = 2000;

/// The colour of a badge.
#[derive(Clone, Copy)]
pub(super) enum Tone {
    Bad,
    Doubtful,
    Calm,
    Good,
    Neutral,
}

/// The bytes that a drawing may still take.
pub(super) struct Room(usize);

impl Room {
    pub fn new() -> Self {
        Self(300_000)
    }

    /// Draws the first items, for as long as there is room, and then counts the others.
    pub fn fill<T>(
        &mut self,
        items: &[T],
        most: usize,
        mut draw: impl FnMut(&mut Self, &T) -> Markup,
    ) -> (Vec<Markup>, Option<Markup>) {
        let mut drawn = Vec::new();
        while drawn.len() < most.min(items.len()) && self.0 > 0 {
            let before = self.0;
            let markup = draw(self, &items[drawn.len()]);
            self.0 = before.saturating_sub(markup.size());
            drawn.push(markup);
        }
        let left = items.len() - drawn.len();
        (drawn, (left > 0).then(|| note(&format!("and {left} more"))))
    }
}

/// At most `longest` characters, the last of which is an ellipsis if any were left out.
pub(super) fn shortened(text: &str, longest: usize) -> String {
    match text.chars().nth(longest) {
        None => text.to_owned(),
        Some(_) => text.chars().take(longest - 1).chain(['…']).collect(),
    }
}

pub(super) fn code(text: &str) -> Markup {
    tag("span").style(&[MONO, SMALL, WRAPPED]).with(shortened(text, LONGEST_TEXT))
}

pub(super) fn aside(text: &str) -> Markup {
    tag("span").style(&[FAINT, SMALL]).with(shortened(text, LONGEST_TEXT))
}

pub(super) fn note(text: &str) -> Markup {
    tag("div").style(&[FAINT, SMALL, WRAPPED]).with(shortened(text, LONGEST_TEXT))
}

pub(super) fn badge(text: &str, tone: Tone) -> Markup {
    let colour = match tone {
        Tone::Bad => "background:#c62828",
        Tone::Doubtful => "background:#b45309",
        Tone::Calm => "background:#1565c0",
        Tone::Good => "background:#2e7d32",
        Tone::Neutral => "background:#616161",
    };
    let shape = "color:#fff;border-radius:10px;padding:1px 9px 2px;font-size:12px;font-weight:600";
    tag("span").style(&[colour, shape, "white-space:nowrap"]).with(shortened(text, 40))
}

/// Things side by side, which wrap.
pub(super) fn heading(parts: impl IntoIterator<Item = Markup>) -> Markup {
    tag("div")
        .style(&["display:flex;flex-wrap:wrap;align-items:baseline;gap:0 8px"])
        .with_all(parts)
}

/// A whole drawing.
pub(super) fn page(parts: impl IntoIterator<Item = Markup>) -> String {
    let style = "font-family:system-ui,sans-serif;font-size:14px;line-height:1.5;overflow-x:auto";
    // MathJax would take dollars in a name for mathematics.
    let page = tag("div").attribute("class", "tex2jax_ignore mathjax_ignore").style(&[style]);
    page.with_all(parts).into_html()
}

/// A row for [`equations`].
pub(super) fn equation(term: &str, value: Markup) -> Markup {
    let style = [PLAIN, "padding:2px 8px 2px 0;text-align:left;vertical-align:top;border:none"];
    let cells = [code(term), tag("span").style(&[FAINT]).with(code("=")), value];
    tag("tr").style(&[PLAIN]).with_all(cells.map(|it| tag("td").style(&style).with(it)))
}

pub(super) fn equations(rows: Vec<Markup>) -> Markup {
    tag("table").attribute("role", "presentation").style(&[TABLE]).with_all(rows)
}

/// A table whose first row and column are headings.
pub(super) fn grid(rows: &[Vec<String>]) -> Markup {
    let cell = |row: usize, column: usize, text: &str| {
        let lines = match (row, column) {
            (0, 0) => "border-width:0 1px 1px 0",
            (0, _) => "border-width:0 0 1px",
            (_, 0) => "border-width:0 1px 0 0",
            _ => "",
        };
        let is_heading = (row == 0) != (column == 0);
        let style = ["padding:2px 9px;text-align:center", LINES, lines];
        tag(if is_heading { "th" } else { "td" }).style(&style).with(text)
    };
    let rows = rows.iter().enumerate().map(|(row, texts)| {
        let cells = texts.iter().enumerate().map(|(column, text)| cell(row, column, text));
        tag("tr").style(&[PLAIN]).with_all(cells)
    });
    tag("table").style(&[TABLE, MONO, SMALL, "white-space:nowrap"]).with_all(rows)
}

pub(super) fn duration(seconds: f64) -> String {
    match seconds * 1e3 {
        ..0.95 => "under 1 ms".into(),
        milliseconds @ ..999.5 => format!("{milliseconds:.0} ms"),
        _ => format!("{seconds:.1} s"),
    }
}
