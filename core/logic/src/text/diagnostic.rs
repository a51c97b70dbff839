//! Errors and warnings about the input.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use cavil_sat::Stop;

use super::Location;

/// Bytes of a long line that are shown on either side of the place meant.
const SHOWN: usize = 100;

/// Whether reading can go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The input is refused.
    Error,
    /// The input is accepted, but may not say what was meant.
    Warning,
}

/// An error or a warning: what is wrong, where, and what to do.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Parts>);

#[derive(Clone, Debug)]
struct Parts {
    severity: Severity,
    message: String,
    location: Option<Location>,
    notes: Vec<(Location, String)>,
    help: Option<String>,
    stop: Option<Stop>,
}

impl Diagnostic {
    /// An error with no place yet. [`super::Source::error`] makes one with a place.
    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message.into())
    }

    /// A warning with no place yet.
    pub fn warning(message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, message.into())
    }

    fn new(severity: Severity, message: String) -> Self {
        let notes = Vec::new();
        Self(Box::new(Parts { severity, message, location: None, notes, help: None, stop: None }))
    }

    /// Sets the place.
    pub fn at(mut self, location: Location) -> Self {
        self.0.location = Some(location);
        self
    }

    /// Says what to do.
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Points to another place that matters, such as an earlier declaration.
    pub fn with_note(mut self, location: Location, note: impl Into<String>) -> Self {
        self.0.notes.push((location, note.into()));
        self
    }

    /// Whether this is an error or a warning.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Where: the file, line, column and source line.
    pub fn location(&self) -> Option<&Location> {
        self.0.location.as_ref()
    }

    /// What to do.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// Why the budget ended reading, if it did. The input is then not at fault.
    pub fn stop(&self) -> Option<Stop> {
        self.0.stop
    }

    /// The whole report, without a final line ending.
    pub fn render(&self, colour: bool) -> String {
        let level = match self.severity() {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let title = Group::with_title(level.primary_title(self.message()));
        let mut groups = vec![self.location().into_iter().fold(title, show)];
        for (location, note) in &self.0.notes {
            groups.push(show(Group::with_title(Level::NOTE.primary_title(note)), location));
        }
        if let Some(help) = self.help() {
            let last = groups.pop().map(|group| group.element(Level::HELP.message(help)));
            groups.extend(last);
        }
        if colour { Renderer::styled() } else { Renderer::plain() }.render(&groups)
    }
}

/// Adds the line where `location` starts, or of a huge line only the part around it.
fn show<'a>(group: Group<'a>, location: &'a Location) -> Group<'a> {
    let (text, name, span) = (location.source.text(), location.source.name(), location.range());
    let (number, line) = location.source.line_at(span.start);
    let start = text.floor_char_boundary(span.start.saturating_sub(SHOWN).max(line.start));
    let end = text.ceil_char_boundary((span.start + SHOWN).min(line.end));
    let marked = AnnotationKind::Primary.span(span.start - start..span.end.min(end) - start);
    let snippet = Snippet::source(&text[start..end]).line_start(number).annotation(marked);
    if start == line.start {
        group.element(snippet.path(name))
    } else {
        let origin = Origin::path(name).line(number).char_column(location.column());
        group.element(origin).element(snippet)
    }
}

impl From<Stop> for Diagnostic {
    fn from(stop: Stop) -> Self {
        let mut diagnostic = Self::error(format!("{stop} while reading the input"));
        diagnostic.0.stop = Some(stop);
        diagnostic.0.help =
            (stop == Stop::Memory).then(|| "raise the limit with `--memory`".into());
        diagnostic
    }
}

impl std::fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl std::error::Error for Diagnostic {}

#[cfg(test)]
mod tests {
    use crate::text::Source;

    #[test]
    fn a_report_has_the_place_the_line_and_the_help() {
        let source = Source::new("f.cav", "one\ntwo three\n");
        let error = source.error(8..13, "too many").with_help("count again");
        let expected = "error: too many\n --> f.cav:2:5\n  |\n2 | two three\n  |     ^^^^^\n  |\n  = help: count again";
        assert_eq!(error.render(false), expected);
        assert!(error.render(true).contains('\u{1b}'));
    }

    #[test]
    fn a_huge_line_is_cut_but_keeps_its_column() {
        let source = Source::new("f", "é".repeat(100_000));
        let report = source.error(100_000..200_000, "here").to_string();
        assert!(report.contains("f:1:50001") && report.len() < 1000, "{report}");
    }

    #[test]
    fn the_end_of_the_text_is_a_place() {
        for (text, place) in [("", "f:1:1"), ("ab", "f:1:3"), ("ab\n", "f:2:1")] {
            let report = Source::new("f", text).error(9..12, "here").to_string();
            assert!(report.contains(place), "{report}");
        }
    }
}
