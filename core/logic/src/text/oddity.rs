//! Characters that come with a paste, and look like others or like nothing.

use rustc_hash::FxHashMap;
use unicode_normalization::char::is_combining_mark;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::{Diagnostic, Source, Span};

const DELETE: &str = "delete it";

/// A part of a text that is not what it seems.
#[derive(Clone, Debug)]
pub struct Oddity {
    /// Where it is.
    pub span: Span,
    /// What it is, such as "a typographic dash (U+2013)".
    pub what: String,
    /// What to do.
    pub advice: &'static str,
}

impl Oddity {
    /// The first odd character of `text`, which starts at `offset`.
    pub fn among(text: &str, offset: usize) -> Option<Self> {
        let (at, odd, (kind, advice)) =
            text.char_indices().find_map(|(at, it)| Some((offset + at, it, kind(it)?)))?;
        let what = format!("{kind} (U+{:04X})", u32::from(odd));
        Some(Self { span: (at..at + odd.len_utf8()).into(), what, advice })
    }

    /// The same for a name, which must also be in its composed form, so as to have only one.
    pub fn in_name(name: &str, offset: usize) -> Option<Self> {
        if name.is_ascii() {
            return None;
        }
        Self::among(name, offset).or_else(|| {
            (!is_nfc(name)).then(|| Self {
                span: (offset..offset + name.len()).into(),
                what: "a decomposed letter, such as one whose accent is stored apart".into(),
                advice: "type it again, or save the file in Unicode's composed form, NFC",
            })
        })
    }

    /// What an error about it says.
    pub fn message(&self) -> String {
        format!("found {}", self.what)
    }

    /// The error about it.
    pub fn error(&self, source: &Source) -> Diagnostic {
        source.error(self.span, self.message()).with_help(self.advice)
    }
}

fn kind(character: char) -> Option<(&'static str, &'static str)> {
    Some(match character {
        ..='\u{7f}' => return None,
        '\u{a0}' | '\u{2007}' | '\u{202f}' => ("a non-breaking space", "type a space in its place"),
        _ if character.is_whitespace() => ("a typographic space", "type a space in its place"),
        '\u{200b}'..='\u{200d}' | '\u{2060}' => ("a zero-width space or joiner", DELETE),
        '\u{feff}' => ("a byte-order mark in the middle of the text", DELETE),
        '\u{ad}' => ("a soft hyphen", DELETE),
        '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            ("an invisible mark of direction", DELETE)
        }
        '\u{34f}' | '\u{2061}'..='\u{2064}' | '\u{3164}' | '\u{fe00}'..='\u{fe0f}' => {
            ("an invisible character", DELETE)
        }
        '‘' | '’' | '‚' | '‛' | '′' | '´' | 'ʼ' => {
            ("a typographic quote", "type `'` in its place")
        }
        '“' | '”' | '„' | '‟' | '″' => {
            ("a typographic quote", "type a straight double quote in its place")
        }
        '‐'..='―' => ("a typographic dash", "type `-` or `--` in its place"),
        '¹' | '²' | '³' | '⁰' | '⁴'..='⁹' => {
            ("a superscript digit", "write a power as `x ^ 2`")
        }
        '−' => ("a typographic minus sign", "type `-` in its place"),
        '\u{ff01}'..='\u{ff5e}' if !character.is_alphabetic() => {
            ("a full-width sign", "type the ASCII one in its place")
        }
        '\u{fffd}' => {
            ("a character that was lost when the text was converted", "copy the original again")
        }
        _ => return None,
    })
}

/// Whether a character belongs to the letter before it.
pub fn is_accent(character: char) -> bool {
    is_combining_mark(character)
}

/// Two words that look the same and are not, as quoted names can be. The odd one comes first.
pub fn lookalikes(source: &Source) -> Option<(Span, Span)> {
    let text = Some(source.text()).filter(|it| !it.is_ascii())?;
    let is_invisible = |it: char| kind(it).is_some_and(|(_, advice)| advice == DELETE);
    let is_inside =
        |it: char| it.is_alphanumeric() || it == '_' || is_accent(it) || is_invisible(it);
    let words = || text.split(|it| !is_inside(it)).filter(|word| !word.is_empty());
    let look = |word: &str| word.chars().filter(|&it| !is_invisible(it)).nfc().collect::<String>();
    let is_odd = |word: &&str| !word.is_ascii() && (!is_nfc(word) || word.contains(is_invisible));
    let odd: FxHashMap<String, &str> = words().filter(is_odd).map(|it| (look(it), it)).collect();
    let span = |word: &str| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        Span::from(start..start + word.len())
    };
    let mut candidates = words().take_while(|_| !odd.is_empty());
    candidates.find_map(|word| Some((span(odd.get(word)?), span(word))))
}
