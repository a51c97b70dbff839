//! The answers in an SMT solver's output. Whatever may be part of a model is read or refused.

use std::ops::Range;

use cavil_formats::{Diagnostic, Source};
use cavil_logic::Outcome;
use cavil_logic::text::Oddity;
use rustc_hash::FxHashSet;

use super::Support;
use super::answers::excerpt;

/// One answer, and all that is printed from there to the next.
#[derive(Default)]
struct Reply<'t> {
    outcome: Option<Outcome>,
    /// The parts of its model, each with the comments before it.
    parts: Vec<Range<usize>>,
    seen: FxHashSet<&'t str>,
    /// The first list and the first word that are not understood.
    stray_list: Option<Range<usize>>,
    stray_word: Option<Range<usize>>,
}

/// Each `sat`, `unsat` and `unknown`, with the model that follows it. A lone model claims `sat`.
pub(super) fn answers(
    problem: &Source,
    source: &Source,
) -> Result<Vec<(Outcome, Support)>, Diagnostic> {
    let (text, mut replies, mut reply) = (source.text(), Vec::new(), Reply::default());
    let mut at = 0;
    while let Some(span) = next_expression(source, at)? {
        let (expression, before) = (&text[span.clone()], std::mem::replace(&mut at, span.end));
        let outcome = match expression {
            "sat" => Some(Outcome::Counterexample),
            "unsat" => Some(Outcome::Proved),
            "unknown" | "timeout" => Some(Outcome::Unknown),
            _ => None,
        };
        // An answer that is overlooked would give the next to the wrong question.
        if let Some(oddity) = Oddity::among(expression, span.start)
            && expression.contains("sat")
            && !expression.starts_with(['(', '"'])
        {
            return Err(oddity.error(source));
        }
        if outcome.is_some() {
            replies.push(std::mem::replace(&mut reply, Reply { outcome, ..Reply::default() }));
        } else if is_model(expression) {
            // A script may ask for the same model twice.
            reply.parts.extend(reply.seen.insert(expression).then_some(before..span.end));
        } else if is_remark(expression) {
        } else if expression.starts_with('(') {
            reply.stray_list.get_or_insert(span);
        } else if reply.stray_word.is_none() && !is_echo(problem, expression) {
            reply.stray_word = Some(span);
        }
    }
    replies.push(reply);
    replies.retain(|it| it.outcome.is_some() || !it.parts.is_empty());
    if replies.is_empty() {
        if let Some(oddity) = Oddity::among(text, 0) {
            return Err(oddity.error(source));
        }
        return Err(source
            .error(0..0, format!("there is no answer in `{}`", source.name()))
            .with_help(
                "give a witness from `cavil check --witness`, a solver's output, or an SZS status",
            ));
    }
    replies.into_iter().map(|reply| reply.answer(source)).collect()
}

impl Reply<'_> {
    fn answer(self, source: &Source) -> Result<(Outcome, Support), Diagnostic> {
        let outcome = match self.outcome.unwrap_or(Outcome::Counterexample) {
            // After `unknown` a solver may still show its best attempt.
            Outcome::Unknown if !self.parts.is_empty() => Outcome::Potential,
            outcome @ (Outcome::Proved | Outcome::Unknown) => {
                return Ok((outcome, Support::Nothing));
            }
            outcome => outcome,
        };
        let has_definitions = self.seen.iter().any(|it| it.contains("define-fun"));
        if let Some(span) = self.stray_list.or(self.stray_word.filter(|_| !has_definitions)) {
            if let Some(oddity) = Oddity::among(&source.text()[span.clone()], span.start) {
                return Err(oddity.error(source));
            }
            return Err(source
                .error(span, "this may be part of a model, and cannot be read as one")
                .with_help("give what `get-model` or `get-value` prints, or remove this"));
        }
        Ok(match self.parts[..] {
            [] => (outcome, Support::Nothing),
            _ => (outcome, Support::Smtlib(excerpt(source, &self.parts))),
        })
    }
}

/// Whether a list starts with one of these, comments and spaces aside.
fn starts_with(expression: &str, starts: &[&str]) -> bool {
    let Some(inside) = expression.strip_prefix('(') else { return false };
    let lines = inside.lines().map(|line| line.split(';').next().unwrap_or_default());
    let start: String =
        lines.flat_map(str::chars).filter(|c| !c.is_whitespace()).take(16).collect();
    starts.iter().any(|word| start.starts_with(word))
}

fn is_model(expression: &str) -> bool {
    starts_with(expression, &[")", "(", "model", "define-", "declare-", "forall("])
}

/// Whether it is a response that gives no values.
fn is_remark(expression: &str) -> bool {
    matches!(expression, "success" | "unsupported")
        || expression.starts_with('"')
        || starts_with(expression, &["error\"", ":"])
}

/// z3 prints the text of an `echo` without its quotes.
fn is_echo(problem: &Source, word: &str) -> bool {
    let mut texts = problem.text().split("echo").skip(1).filter_map(|it| it.split('"').nth(1));
    texts.any(|text| text.contains(word))
}

/// The first word or bracketed list from `start` on.
pub(crate) fn next_expression(
    source: &Source,
    start: usize,
) -> Result<Option<Range<usize>>, Diagnostic> {
    let (text, mut at, mut first, mut depth) = (source.text().as_bytes(), start, None, 0usize);
    let until = |from: usize, ends: &dyn Fn(u8) -> bool| {
        text[from..].iter().position(|&it| ends(it)).map_or(text.len(), |length| from + length)
    };
    while let Some(&byte) = text.get(at) {
        if byte == b';' || byte.is_ascii_whitespace() {
            at = if byte == b';' { until(at, &|it| it == b'\n') } else { at + 1 };
            continue;
        }
        let first = *first.get_or_insert(at);
        at = match byte {
            b'(' | b')' => at + 1,
            b'"' | b'|' => (until(at + 1, &|it| it == byte) + 1).min(text.len()),
            _ => until(at, &|it| it.is_ascii_whitespace() || b"();\"|".contains(&it)),
        };
        depth = (depth + usize::from(byte == b'(')).saturating_sub(usize::from(byte == b')'));
        if depth == 0 {
            return Ok(Some(first..at));
        }
    }
    first.map_or(Ok(None), |open| Err(source.error(open..open + 1, "this bracket is never closed")))
}
