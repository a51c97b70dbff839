//! Cuts a stream into commands, reading no further than the end of each, since whoever writes to a
//! pipe may wait for the answer.

use std::io::{self, BufRead, Chain, Cursor, ErrorKind, Read};

use cavil_logic::text::is_plain;

use crate::Source;

/// The text of one command, and where it starts.
pub struct Command {
    pub(super) source: Source,
    pub(super) line: usize,
    pub(super) column: usize,
}

/// The commands in a stream of bytes.
pub struct Commands<R> {
    name: String,
    /// The first part is all the text of a stream that had to be decoded as a whole.
    input: Chain<Cursor<String>, R>,
    has_begun: bool,
    size_limit: u64,
    line: usize,
    column: usize,
}

/// What the bytes read so far leave open.
#[derive(Default)]
struct Nesting {
    depth: usize,
    /// The byte that ends the current comment, string or quoted symbol.
    closer: Option<u8>,
}

impl Nesting {
    fn take(&mut self, byte: u8) {
        match (self.closer, byte) {
            (Some(b'\n'), b'\r') => self.closer = None,
            (Some(closer), _) => self.closer = Some(closer).filter(|_| byte != closer),
            (None, b';') => self.closer = Some(b'\n'),
            (None, b'"' | b'|') => self.closer = Some(byte),
            (None, b'(') => self.depth += 1,
            (None, b')') => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
    }
}

impl<R: BufRead> Commands<R> {
    /// `name` is what messages call the stream, and no command may be longer than `size_limit`.
    pub fn new(name: &str, input: R, size_limit: u64) -> Self {
        let input = Cursor::default().chain(input);
        Self { name: name.into(), input, has_begun: false, size_limit, line: 1, column: 1 }
    }

    /// UTF-16 comes from a file, and not from someone who waits for an answer.
    fn begin(&mut self) -> io::Result<()> {
        let (decoded, stream) = self.input.get_mut();
        if stream.fill_buf().is_ok_and(|start| !is_plain(start)) {
            let source = Source::from_reader("it", stream, self.size_limit).map_err(|error| {
                let help = error.help().map(|help| format!("; {help}")).unwrap_or_default();
                io::Error::other(error.message().replacen("`it`", "it", 1) + &help)
            })?;
            *decoded = Cursor::new(source.text().into());
        }
        Ok(())
    }

    fn peek(&mut self) -> io::Result<Option<u8>> {
        loop {
            match self.input.fill_buf() {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                filled => return filled.map(|bytes| bytes.first().copied()),
            }
        }
    }

    fn advance(&mut self, byte: u8) {
        self.input.consume(1);
        let starts_character = byte & 0xC0 != 0x80;
        (self.line, self.column) = match byte {
            b'\n' => (self.line + 1, 1),
            _ => (self.line, self.column + usize::from(starts_character)),
        };
    }

    /// The next command, or stray word, or whatever is left unclosed at the end.
    pub fn read(&mut self) -> io::Result<Option<Command>> {
        if !std::mem::replace(&mut self.has_begun, true) {
            self.begin()?;
        }
        loop {
            match self.piece()? {
                // A byte-order mark, or a space that is not ASCII, gets no response.
                Some(blank) if blank.source.text().trim().is_empty() => {}
                command => return Ok(command),
            }
        }
    }

    fn piece(&mut self) -> io::Result<Option<Command>> {
        let mut nesting = Nesting::default();
        while let Some(byte) = self.peek()? {
            if nesting.closer.is_none() && byte != b';' && !byte.is_ascii_whitespace() {
                break;
            }
            nesting.take(byte);
            self.advance(byte);
        }
        let (line, column, mut bytes) = (self.line, self.column, Vec::new());
        while let Some(byte) = self.peek()? {
            let is_outside = nesting.depth == 0 && nesting.closer.is_none();
            if is_outside
                && !bytes.is_empty()
                && (byte.is_ascii_whitespace() || b"(;".contains(&byte))
            {
                break;
            }
            if bytes.len() as u64 >= self.size_limit {
                let limit = self.size_limit;
                let message = format!(
                    "the command on line {line} is longer than the limit of {limit} bytes; raise it with `--max-input`"
                );
                return Err(io::Error::new(ErrorKind::FileTooLarge, message));
            }
            nesting.take(byte);
            self.advance(byte);
            bytes.push(byte);
            if byte == b')' && nesting.depth == 0 && nesting.closer.is_none() {
                break;
            }
        }
        let command =
            |bytes| Command { source: Source::from_bytes(&self.name, bytes), line, column };
        Ok((!bytes.is_empty()).then(|| command(bytes)))
    }
}
