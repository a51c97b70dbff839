//! A translation unit: its preprocessed text, its syntax tree, and where each part came from.

mod preprocess;
pub(crate) mod tokens;

use std::sync::Arc;

use cavil_logic::text::{Diagnostic, Location, Oddity, Source};
use cavil_sat::Budget;
use lang_c::ast::TranslationUnit;
use lang_c::driver::{Config, SyntaxError, parse_preprocessed};

use crate::DataModel;
use preprocess::{Load, preprocess};
use tokens::{Kind, tokens, with_implicit_ints};

/// The parser and the walks over its trees recurse, so they get a stack for the worst case.
const STACK_PER_TOKEN: usize = 24 << 10;
const LEAST_STACK: usize = 1 << 20;
/// The most brackets within each other, and tokens in one expression or in one chain of `else`.
const DEEPEST: usize = 50_000;
/// The parser takes time that grows steeply with the depth of some brackets.
const DEEPEST_BRACKETS: usize = 256;
/// And with the signs among these, since it reads `--` in two ways.
const PREFIXES: [&str; 8] = ["-", "+", "!", "~", "*", "&", "sizeof", "__extension__"];
const MOST_SIGNS: usize = 12;

/// A stretch of a unit's text.
pub type Span = std::ops::Range<usize>;

/// A C file with all that it includes. Cheap to clone.
#[derive(Clone)]
pub struct Unit(Arc<Parsed>);

struct Parsed {
    text: String,
    tree: TranslationUnit,
    stack: usize,
    model: DataModel,
    places: Places,
}

struct Places {
    /// The first is the main one.
    files: Arc<[File]>,
    /// Where each line of the text starts, with its file and its number there. A line of a system
    /// header has the place of its `#include`, and is marked as foreign.
    lines: Vec<(usize, usize, usize, bool)>,
}

#[derive(Clone)]
struct File {
    source: Source,
    blanked: String,
}

impl Unit {
    /// Preprocesses and parses a file. Its own headers come from `load`.
    pub fn read(
        source: &Source,
        model: DataModel,
        load: Load,
        budget: &Budget,
    ) -> Result<Self, Diagnostic> {
        let (text, files) = preprocess(source, model, load, budget)?;
        Self::parse(with_implicit_ints(&text), files.into(), model, budget)
    }

    /// The unit that has another `text`, for the same files and then some `more`.
    pub(crate) fn rewritten(
        &self,
        text: String,
        more: &[Source],
        budget: &Budget,
    ) -> Result<Self, Diagnostic> {
        let more =
            more.iter().map(|it| File { source: it.clone(), blanked: tokens::blanked(it.text()) });
        Self::parse(
            text,
            self.0.places.files.iter().cloned().chain(more).collect(),
            self.0.model,
            budget,
        )
    }

    /// The main file and its own headers.
    pub(crate) fn sources(&self) -> impl Iterator<Item = Source> {
        self.0.places.files.iter().map(|it| it.source.clone())
    }

    /// A text of another unit, with line markers for when its files follow these.
    pub(crate) fn following(&self, text: &str) -> String {
        let first = self.0.places.files.len();
        let moved = |line: &str| {
            let (start, rest) = line.strip_prefix("# ")?.split_once(" \"")?;
            let (number, rest) = rest.split_once(".c\"")?;
            Some(format!(
                "# {start} \"{}.c\"{rest}",
                number.parse::<usize>().ok()?.checked_add(first)?
            ))
        };
        let lines = text.split_inclusive('\n').map(|line| moved(line).unwrap_or(line.into()));
        format!("# 1 \"{first}.c\"\n{}", String::from_iter(lines))
    }

    fn parse(
        text: String,
        files: Arc<[File]>,
        model: DataModel,
        budget: &Budget,
    ) -> Result<Self, Diagnostic> {
        budget.reserve(200 * text.len() as u64)?;
        budget.spend(text.len() as u64)?;
        let places = Places::new(&text, files);
        let depth = depth(&text).map_err(|at| {
            places
                .location(&text, at..at + 1)
                .error("this nests too deeply, or goes on for too long, to be read")
        })?;
        let stack = LEAST_STACK + depth * STACK_PER_TOKEN;
        match stacker::maybe_grow(stack, stack, || parse_preprocessed(&Config::with_gcc(), text)) {
            Ok(parsed) => Ok(Self(Arc::new(Parsed {
                text: parsed.source,
                tree: parsed.unit,
                stack,
                model,
                places,
            }))),
            Err(error) => Err(places.syntax_error(&error)),
        }
    }

    /// The preprocessed text, with its line markers.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The main file.
    pub fn source(&self) -> &Source {
        &self.0.places.files[0].source
    }

    /// The data model that it was read for.
    pub fn model(&self) -> DataModel {
        self.0.model
    }

    /// Gives the syntax tree to `walk`, on a stack that is large enough.
    pub(crate) fn walk<'a, T>(&'a self, walk: impl FnOnce(&'a TranslationUnit) -> T) -> T {
        stacker::maybe_grow(self.0.stack, self.0.stack, || walk(&self.0.tree))
    }

    /// Where a span is in the user's files.
    pub fn location(&self, span: Span) -> Location {
        self.0.places.location(self.text(), span)
    }

    /// The file and the line that an offset is on, unless it is in no file of the user's.
    pub fn place(&self, offset: usize) -> Option<(&Source, usize)> {
        let (_, file, line, is_foreign) = self.0.places.line(offset);
        (!is_foreign).then(|| (&self.0.places.files[file].source, line))
    }

    /// The line of the main file that an offset is on, unless it is from elsewhere.
    pub fn line(&self, offset: usize) -> Option<usize> {
        let (_, file, line, is_foreign) = self.0.places.line(offset);
        (file == 0 && !is_foreign).then_some(line)
    }
}

impl Drop for Parsed {
    fn drop(&mut self) {
        stacker::maybe_grow(self.stack, self.stack, || self.tree.0.clear());
    }
}

/// A bound on the depth of the syntax tree, or where the text passes a limit.
fn depth(text: &str) -> Result<usize, usize> {
    let (mut open, mut length, mut deepest, mut has_ended) = (Vec::new(), 0, 0, false);
    let mut signs = 0;
    for (_, span) in tokens(text, true) {
        let token = &text[span.clone()];
        signs = if PREFIXES.contains(&token) {
            signs + usize::from(["-", "+"].contains(&token))
        } else {
            0
        };
        if std::mem::take(&mut has_ended) && token != "else" {
            length = open.last().copied().unwrap_or(0);
        }
        length += 1;
        match token {
            "(" | "[" | "{" => open.push(length),
            ")" | "]" | "}" => length = open.pop().unwrap_or(0),
            _ => {}
        }
        has_ended = [";", ",", "}"].contains(&token);
        deepest = deepest.max(length);
        if length > DEEPEST || open.len() > DEEPEST_BRACKETS || signs > MOST_SIGNS {
            return Err(span.start);
        }
    }
    Ok(deepest)
}

impl File {
    /// A line without the space around it.
    fn line(&self, number: usize) -> Location {
        let text = self.blanked.split('\n').nth(number.saturating_sub(1)).map(str::trim);
        let start =
            text.map_or(self.blanked.len(), |it| it.as_ptr().addr() - self.blanked.as_ptr().addr());
        self.source.at(start..start + text.map_or(0, str::len))
    }
}

impl Places {
    fn new(text: &str, files: Arc<[File]>) -> Self {
        let (mut lines, mut start, mut file, mut number, mut is_foreign) =
            (Vec::new(), 0, 0, 1, false);
        for line in text.split_inclusive('\n') {
            lines.push((start, file, number, is_foreign));
            start += line.len();
            let marker = line.strip_prefix("# ").and_then(|it| it.split_once(" \""));
            match marker
                .and_then(|(number, name)| Some((number.parse().ok()?, name.split_once(".c\""))))
            {
                Some((line, name)) => {
                    let own = name
                        .and_then(|it| it.0.parse().ok())
                        .filter(|&it: &usize| it < files.len());
                    (file, number, is_foreign) =
                        own.map_or((file, number, true), |own| (own, line, false));
                }
                None => number += usize::from(!is_foreign),
            }
        }
        Self { files, lines }
    }

    fn line(&self, offset: usize) -> (usize, usize, usize, bool) {
        let after = self.lines.partition_point(|it| it.0 <= offset);
        self.lines.get(after.wrapping_sub(1)).copied().unwrap_or((0, 0, 1, false))
    }

    /// The very place, if no macro before it has changed the line, and else the whole line.
    fn location(&self, text: &str, span: Span) -> Location {
        let (start, file, number, _) = self.line(span.start);
        let whole = self.files[file].line(number);
        let own = self.files[file].blanked[whole.range()]
            .char_indices()
            .filter(|it| !it.1.is_ascii_whitespace());
        let mut own = own.map(|(at, character)| (whole.range().start + at, character)).peekable();
        let solid = |span: Span| {
            text.get(span).unwrap_or_default().chars().filter(|it| !it.is_ascii_whitespace())
        };
        if !solid(start..span.start).all(|character| own.next().is_some_and(|it| it.1 == character))
        {
            return whole;
        }
        let first = own.peek().map_or(whole.range().end, |it| it.0);
        let same = own.zip(solid(span)).take_while(|(own, character)| own.1 == *character);
        whole
            .source
            .at(first..same.last().map_or(first, |((at, character), _)| at + character.len_utf8()))
    }

    fn syntax_error(
        &self,
        SyntaxError { source: text, offset, expected, .. }: &SyntaxError,
    ) -> Diagnostic {
        let found = tokens(text, true)
            .find(|it| it.0 != Kind::Directive && it.1.end > *offset)
            .map(|it| it.1);
        let end = text.trim_end().len();
        let place = self.location(text, found.clone().unwrap_or(end..end));
        if let Some(oddity) = Oddity::among(place.text(), place.range().start) {
            return oddity.error(&place.source);
        }
        let found = found.map_or("the end".into(), |span| format!("`{:.40}`", &text[span]));
        let closers = Vec::from_iter(
            [";", ")", "]", "}"]
                .iter()
                .filter(|it| expected.contains(**it))
                .map(|it| format!("`{it}`")),
        );
        match closers.len() {
            1 | 2 => place.error(format!(
                "syntax error: expected {}, but found {found}",
                closers.join(" or ")
            )),
            _ => place.error(format!("syntax error at {found}")),
        }
    }
}
