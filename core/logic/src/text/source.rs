//! Input texts, and places in them.

use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::{Diagnostic, Oddity, decoding};

/// A named text, with `\n` for every line ending. Cheap to clone.
#[derive(Clone)]
pub struct Source {
    text: Arc<Text>,
    folder: Option<Arc<Path>>,
}

struct Text {
    name: String,
    content: String,
    line_starts: OnceLock<Vec<usize>>,
}

/// A range of bytes in a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    /// The first byte.
    pub start: usize,
    /// The byte after the last.
    pub end: usize,
}

/// A piece of a [`Source`].
#[derive(Clone)]
pub struct Location {
    /// The whole text.
    pub source: Source,
    /// The piece.
    #[doc(hidden)]
    pub span: Span,
}

impl Source {
    /// The default limit on the size of one input, in bytes.
    #[doc(hidden)]
    pub const SIZE_LIMIT: u64 = 256 << 20;

    /// A text that came from no file. `name` is what messages call it.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let mut content: String = text.into();
        if content.starts_with('\u{feff}') {
            content.remove(0);
        }
        if content.contains('\r') {
            content = content.replace("\r\n", "\n").replace('\r', "\n");
        }
        let text = Text { name: name.into(), content, line_starts: OnceLock::new() };
        Self { text: Arc::new(text), folder: None }
    }

    /// The same text, with imports resolved in `folder`.
    pub fn with_folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into().into()), ..self }
    }

    /// Decodes UTF-16 or UTF-8. Any byte that is no part of UTF-8 is taken for Windows-1252, and
    /// so for Latin-1.
    pub fn from_bytes(name: impl Into<String>, bytes: Vec<u8>) -> Self {
        Self::new(name, decoding::decoded(bytes))
    }

    /// Reads and decodes at most `size_limit` bytes, as from standard input. What is no
    /// text, such as a compressed file, is refused.
    pub fn from_reader(name: &str, reader: impl Read, size_limit: u64) -> Result<Self, Diagnostic> {
        let mut bytes = Vec::new();
        let read = reader.take(size_limit.saturating_add(1)).read_to_end(&mut bytes);
        if read.map_err(|error| unreadable(name, &error))? as u64 > size_limit {
            return Err(too_large(name, size_limit));
        }
        if let Some((what, advice)) = decoding::mistake(&bytes) {
            return Err(Diagnostic::error(format!("`{name}` {what}")).with_help(advice));
        }
        Ok(Self::from_bytes(name, bytes))
    }

    /// Reads and decodes a file of at most `size_limit` bytes.
    pub fn from_file(path: &Path, size_limit: u64) -> Result<Self, Diagnostic> {
        let name = path.display().to_string();
        let file = std::fs::File::open(path).map_err(|error| unreadable(&name, &error))?;
        if file.metadata().is_ok_and(|metadata| metadata.len() > size_limit) {
            return Err(too_large(&name, size_limit));
        }
        let folder = path.parent().unwrap_or(Path::new(""));
        Ok(Self::from_reader(&name, file, size_limit)?.with_folder(folder))
    }

    /// What messages call the text; for a file, its path as given.
    pub fn name(&self) -> &str {
        &self.text.name
    }

    /// The text.
    pub fn text(&self) -> &str {
        &self.text.content
    }

    /// Where imports are looked for, if the text came from a file.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// The extension of the name, without the dot.
    pub fn extension(&self) -> Option<&str> {
        Path::new(self.name()).extension()?.to_str()
    }

    /// A piece of the text.
    pub fn at(&self, span: impl Into<Span>) -> Location {
        Location { source: self.clone(), span: span.into() }
    }

    /// All of the text.
    pub fn whole(&self) -> Location {
        self.at(0..self.text().len())
    }

    /// An error about a piece of the text.
    pub fn error(&self, span: impl Into<Span>, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.at(span))
    }

    /// A warning about a piece of the text.
    pub fn warning(&self, span: impl Into<Span>, message: impl Into<String>) -> Diagnostic {
        Diagnostic::warning(message).at(self.at(span))
    }

    /// The number, from 1, and the bytes of the line that holds `offset`, without its ending.
    pub(super) fn line_at(&self, offset: usize) -> (usize, Range<usize>) {
        let text = self.text();
        let starts = self.text.line_starts.get_or_init(|| {
            std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect()
        });
        let line = starts.partition_point(|&start| start <= offset);
        (line, starts[line - 1]..starts.get(line).map_or(text.len(), |next| next - 1))
    }
}

fn unreadable(name: &str, error: &std::io::Error) -> Diagnostic {
    use std::io::ErrorKind::{IsADirectory, NotFound, PermissionDenied};
    let cause = match error.kind() {
        NotFound if let Some(Oddity { what, .. }) = Oddity::in_name(name, 0) => {
            format!("there is no such file; this name has {what}")
        }
        NotFound => "there is no such file".into(),
        IsADirectory => "it is a folder".into(),
        PermissionDenied => "permission is denied".into(),
        _ => error.to_string(),
    };
    Diagnostic::error(format!("cannot read `{name}`: {cause}"))
}

fn too_large(name: &str, limit: u64) -> Diagnostic {
    let limit = match limit {
        _ if limit > 0 && limit.is_multiple_of(1 << 20) => format!("{} MiB", limit >> 20),
        _ => format!("{limit} bytes"),
    };
    Diagnostic::error(format!("`{name}` is larger than the input limit of {limit}"))
        .with_help("raise the limit with `--max-input`")
}

impl Span {
    /// From the start of this span to the end of a later one.
    #[doc(hidden)]
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end.max(self.end) }
    }
}

impl From<Range<usize>> for Span {
    fn from(Range { start, end }: Range<usize>) -> Self {
        Self { start, end }
    }
}

impl Location {
    /// The piece of text.
    pub fn text(&self) -> &str {
        &self.source.text()[self.range()]
    }

    /// The line where the piece starts, from 1.
    pub fn line(&self) -> usize {
        self.source.line_at(self.range().start).0
    }

    /// The column where the piece starts, in characters from 1.
    pub fn column(&self) -> usize {
        let start = self.range().start;
        self.source.text()[self.source.line_at(start).1.start..start].chars().count() + 1
    }

    /// The whole line where the piece starts.
    pub fn source_line(&self) -> &str {
        &self.source.text()[self.source.line_at(self.range().start).1]
    }

    /// An error about this piece.
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        self.source.error(self.span, message)
    }

    /// The span, moved if need be to lie on characters of the text.
    pub fn range(&self) -> Range<usize> {
        let text = self.source.text();
        let start = text.floor_char_boundary(self.span.start);
        start..text.ceil_char_boundary(self.span.end).max(start)
    }
}

impl std::fmt::Debug for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}

impl std::fmt::Display for Location {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}:{}", self.source.name(), self.line(), self.column())
    }
}

impl std::fmt::Debug for Location {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{self}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let utf16 =
            |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
        let encodings: [Vec<u8>; 7] = [
            "a ¬\r\nb".into(),
            "\u{feff}a ¬\rb".into(),
            b"a \xac\nb".into(),
            utf16("\u{feff}a ¬\r\nb", u16::to_le_bytes),
            utf16("\u{feff}a ¬\r\nb", u16::to_be_bytes),
            utf16("a ¬\nb", u16::to_le_bytes),
            utf16("a ¬\nb", u16::to_be_bytes),
        ];
        for bytes in encodings {
            assert_eq!(Source::from_bytes("f", bytes).text(), "a ¬\nb");
        }
    }

    #[test]
    fn the_size_limit_is_exact() {
        assert!(Source::from_reader("f", &b"1234"[..], 4).is_ok());
        let error = Source::from_reader("f", &b"12345"[..], 4).unwrap_err();
        assert_eq!(error.message(), "`f` is larger than the input limit of 4 bytes");
    }

    #[test]
    fn columns_count_characters() {
        let location = Source::new("f", "x\n∀ y. z\n").at(6..7);
        assert_eq!((location.to_string().as_str(), location.text()), ("f:2:3", "y"));
        assert_eq!(location.source_line(), "∀ y. z");
    }
}
