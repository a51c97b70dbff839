//! Tokens. Every spelling of a symbol becomes its first ASCII one.

use cavil_logic::text::{Oddity, is_accent};

use super::spellings::{is_mark, respelled, respelled_word};
use crate::{Context, Diagnostic, Source, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    /// A name between `«` and `»`, or `#"` and `"`. The text still has its escapes.
    Quoted,
    Operator,
    /// A keyword or punctuation.
    Mark,
    Number,
    Text,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Span,
    /// The column from 0, if this is the first token of its line.
    pub indent: Option<usize>,
    /// For an opening bracket, the position of the token that closes it.
    pub closer: usize,
}

fn starts_word(c: char) -> bool {
    c == '_' || (c.is_alphabetic() && c != 'λ')
}

fn continues_word(c: char) -> bool {
    starts_word(c) || c.is_numeric() || c == '\'' || !c.is_ascii() && is_accent(c)
}

fn is_symbol(c: char) -> bool {
    "!#$%&*+-/:<=>?@\\^|~".contains(c)
}

/// Whether `text` is read as a plain name, itself.
pub fn is_word(text: &str) -> bool {
    matches!(scan(text), Some((Kind::Word, name, length)) if name == text && length == text.len())
}

/// Whether `text` is read as an operator, itself.
pub fn is_operator(text: &str) -> bool {
    let whole = matches!(scan(text), Some((Kind::Operator, name, length)) if name == text && length == text.len());
    whole && comment_length(text) == Some(0)
}

/// All tokens from `span`, ending with [`Kind::End`]. Their brackets are balanced.
pub fn tokens<'a>(
    source: &'a Source,
    span: Span,
    context: &Context,
) -> Result<Vec<Token<'a>>, Diagnostic> {
    let text = &source.text()[..span.end];
    let (mut tokens, mut open) = (Vec::<Token>::new(), Vec::<usize>::new());
    let (mut at, mut line_start) = (span.start, (span.start == 0).then_some(0));
    let mut deepest = Span::default();
    while let Some(first) = text[at..].chars().next() {
        context.budget.spend(2)?;
        let rest = &text[at..];
        let skipped =
            if first.is_whitespace() { Some(first.len_utf8()) } else { comment_length(rest) };
        let Some(skipped) = skipped else {
            return Err(source
                .error(at..at + 2, "this comment never ends")
                .with_help("close it with `-/`"));
        };
        if skipped > 0 {
            line_start = rest[..skipped].rfind('\n').map(|it| at + it + 1).or(line_start);
            at += skipped;
            continue;
        }
        let (kind, mut name, mut length) = scan(rest).ok_or_else(|| stray(source, at, rest))?;
        // In `p.1.2` the digits are two projections.
        if kind == Kind::Number
            && tokens.last().is_some_and(|it| it.text == "." && it.span.end == at)
        {
            length = name.find('.').unwrap_or(length);
            name = &name[..length];
        }
        let margin = line_start.take().map(|start| Span::from(start..at));
        let indent = margin.map(|it| indentation(source, it, &mut deepest)).transpose()?;
        tokens.push(Token { kind, text: name, span: (at..at + length).into(), indent, closer: 0 });
        balance(&mut tokens, &mut open, source, context)?;
        at += length;
    }
    if let Some(&opener) = open.last() {
        let Token { text, span, .. } = tokens[opener];
        return Err(source.error(span, format!("this `{text}` is never closed")));
    }
    let end = tokens.last().map_or(span.start, |last| last.span.end);
    tokens.push(Token {
        kind: Kind::End,
        text: "",
        span: (end..end).into(),
        indent: None,
        closer: 0,
    });
    Ok(tokens)
}

/// The width of a line's `margin`. A tab has no agreed width, so a margin must have its tabs where
/// the `deepest` has them, which is the longest since a line that had none.
fn indentation(source: &Source, margin: Span, deepest: &mut Span) -> Result<usize, Diagnostic> {
    let tabs = |it: Span| source.text()[it.start..it.end].chars().map(|it| it == '\t');
    if std::iter::zip(tabs(margin), tabs(*deepest)).any(|(own, other)| own != other) {
        let error =
            source.error(margin, "this line is indented with another mix of tabs and spaces");
        return Err(error
            .with_note(source.at(*deepest), "than this")
            .with_help("use one or the other"));
    }
    let width = tabs(margin).count();
    if width == 0 || tabs(*deepest).nth(width).is_none() {
        *deepest = margin;
    }
    Ok(width)
}

/// The error for `rest`, which is at `at` and starts with no token.
fn stray(source: &Source, at: usize, rest: &str) -> Diagnostic {
    let first = rest.chars().next().unwrap_or_default();
    let (length, line) = (first.len_utf8(), rest.lines().next().unwrap_or_default());
    let end = rest[length..].find(|c| !continues_word(c)).map_or(rest.len(), |it| it + length);
    let (oddity, message) = match first {
        '"' | '«' | '#' => {
            (Oddity::among(line, at), "this quotation does not end on its line".into())
        }
        _ => (
            Oddity::in_name(&rest[..end], at),
            format!("the character {first:?} has no meaning here"),
        ),
    };
    oddity.map_or_else(|| source.error(at..at + length, message), |it| it.error(source))
}

/// Accounts for the last token, if it is a bracket.
fn balance(
    tokens: &mut [Token],
    open: &mut Vec<usize>,
    source: &Source,
    context: &Context,
) -> Result<(), Diagnostic> {
    let last = tokens.len() - 1;
    let Token { kind, text, span, .. } = tokens[last];
    match (kind, text) {
        (Kind::Mark, "(" | "[" | "{") if open.len() >= context.nesting_limit => {
            return Err(context.too_deep(source.at(span)));
        }
        (Kind::Mark, "(" | "[" | "{") => open.push(last),
        (Kind::Mark, ")" | "]" | "}") => {
            let Some(opener) = open.pop().map(|at| &mut tokens[at]) else {
                return Err(source.error(span, format!("this `{text}` closes nothing")));
            };
            if !matches!((opener.text, text), ("(", ")") | ("[", "]") | ("{", "}")) {
                let error =
                    source.error(span, format!("this `{text}` does not match `{}`", opener.text));
                return Err(error.with_note(source.at(opener.span), "the open bracket is here"));
            }
            opener.closer = last;
        }
        _ => {}
    }
    Ok(())
}

/// The length of the comment that starts `text`: 0 if none does, and `None` if it never ends.
fn comment_length(text: &str) -> Option<usize> {
    if text.starts_with("--") && !text.starts_with("-->") {
        return Some(text.find('\n').unwrap_or(text.len()));
    }
    // `1/-2` is a fraction.
    let opens = |text: &[u8]| matches!(text, [b'/', b'-', b' ' | b'\t' | b'\n' | b'-' | b'!', ..]);
    let (bytes, mut depth, mut at) = (text.as_bytes(), 0, 0);
    loop {
        let rest = bytes.get(at..).filter(|rest| !rest.is_empty())?;
        match rest {
            _ if opens(rest) => (depth, at) = (depth + 1, at + 2),
            [b'-', b'/', ..] if depth > 0 => (depth, at) = (depth - 1, at + 2),
            _ if depth > 0 => at += 1,
            _ => {}
        }
        if depth == 0 {
            return Some(at);
        }
    }
}

/// The kind, text and length of the token that starts `text`.
fn scan(text: &str) -> Option<(Kind, &str, usize)> {
    let run = |from: usize, wanted: fn(char) -> bool| {
        text[from..].find(|c| !wanted(c)).map_or(text.len(), |length| from + length)
    };
    let first = text.chars().next()?;
    let (kind, length) = match first {
        '"' => return quotation(text, "\"", '"', Kind::Text),
        '«' => return quotation(text, "«", '»', Kind::Quoted),
        '#' if text.starts_with("#\"") => return quotation(text, "#\"", '"', Kind::Quoted),
        '\'' if text[1..].starts_with(starts_word) => {
            let (end, is_plain) =
                (run(1, continues_word), |it: &&str| Oddity::in_name(it, 0).is_none());
            return Some((Kind::Word, Some(&text[1..end]).filter(is_plain)?, end));
        }
        '0'..='9' => {
            let whole = run(0, |c| c.is_ascii_digit());
            let decimal = matches!(text.as_bytes()[whole..], [b'.', b'0'..=b'9', ..]);
            (Kind::Number, if decimal { run(whole + 1, |c| c.is_ascii_digit()) } else { whole })
        }
        _ if text.starts_with("exists!") => (Kind::Mark, "exists!".len()),
        _ if text.starts_with("∃!") => (Kind::Mark, "∃!".len()),
        // It is a minus, and no part of an arrow or a comment.
        '−' if text['−'.len_utf8()..].starts_with(['>', '−']) => return None,
        _ if text.starts_with("..") => (Kind::Mark, 2),
        _ if starts_word(first) => (Kind::Word, run(0, continues_word)),
        _ if is_symbol(first) => (Kind::Operator, operator_length(&text[..run(0, is_symbol)])),
        _ if first == '\''
            || first.is_control()
            || matches!(first, '»' | '\u{200b}'..='\u{206f}' if !"‥…•".contains(first)) =>
        {
            return None;
        }
        _ => (Kind::Operator, first.len_utf8()),
    };
    let written = &text[..length];
    Some(match (respelled_word(written), respelled(written)) {
        (Some(word), _) => (Kind::Word, word, length),
        (_, other) if is_mark(other.unwrap_or(written)) => {
            (Kind::Mark, other.unwrap_or(written), length)
        }
        (_, Some(operator)) => (Kind::Operator, operator, length),
        _ if Oddity::in_name(written, 0).is_some() => return None,
        _ => (kind, written, length),
    })
}

/// How much of a run of symbols is one token: not a comment after it, nor the sign in `x=-1`.
fn operator_length(run: &str) -> usize {
    let is_known =
        |it: &str| is_mark(it) || respelled(it).is_some() || super::Fixity::built_in(it).is_some();
    if is_known(run) {
        return run.len();
    }
    match (run.find("--"), run.strip_suffix(['-', '~', '\\'])) {
        (Some(comment @ 1..), _) => comment,
        (_, Some(operator)) if is_known(operator) => operator.len(),
        _ => run.len(),
    }
}

fn quotation<'a>(
    text: &'a str,
    opener: &str,
    closer: char,
    kind: Kind,
) -> Option<(Kind, &'a str, usize)> {
    let mut inside = text.char_indices().skip(opener.chars().count());
    loop {
        match inside.next()? {
            (_, '\n' | super::HIDDEN) => return None,
            (_, '\\') => _ = inside.next().filter(|(_, c)| !c.is_control())?,
            (at, c) if c == closer => {
                return Some((kind, &text[opener.len()..at], at + c.len_utf8()));
            }
            _ => {}
        }
    }
}

/// The text that a quotation stands for.
pub fn unescaped(quoted: &str) -> String {
    let (mut text, mut rest) = (String::new(), quoted.chars());
    while let Some(c) = rest.next() {
        text.push(match c {
            '\\' => rest.next().map_or(c, |escaped| if escaped == 'n' { '\n' } else { escaped }),
            _ => c,
        });
    }
    text
}
