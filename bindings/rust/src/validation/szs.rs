//! The answers in a TPTP system's output.

use std::ops::Range;
use std::path::Path;

use cavil_formats::{Diagnostic, Source};
use cavil_logic::Outcome;

use super::Support;
use super::answers::{Answer, excerpt};
use super::status::has_model;
use crate::Theory;

/// What systems call a problem that has no file.
const NAMELESS: [&str; 4] = ["stdin", "unknown", "-", "unnamed"];
/// In the name of a problem.
const MOST_WORDS: usize = 32;

/// One status, and all that is printed with it.
#[derive(Default)]
struct Reply<'t> {
    status: Option<&'t str>,
    /// The text between the `SZS output` lines of each model.
    blocks: Vec<Range<usize>>,
    /// The lines outside any `SZS output`, from the first that starts a formula.
    loose: Vec<Range<usize>>,
}

/// The statuses with their models, or none if this is no TPTP system's output. Of several statuses
/// for a single question, the last that says something counts.
pub(super) fn answers(theory: &Theory, source: &Source) -> Result<Vec<Answer>, Diagnostic> {
    let (mut replies, mut reply, mut opening, mut start) = (Vec::new(), Reply::default(), None, 0);
    for line in source.text().split_inclusive('\n') {
        let span = start..start + line.len();
        start = span.end;
        let error = |message| source.error(span.start..span.start + line.trim_end().len(), message);
        let rest =
            line.split_once("SZS").map(|it| it.1).filter(|it| it.starts_with(char::is_whitespace));
        let Some(rest) = rest else {
            let is_formula = !reply.loose.is_empty() || starts_model(line);
            if opening.is_none() && is_formula && !line.starts_with('#') {
                reply.loose.push(span);
            }
            continue;
        };
        let words: Vec<&str> = rest.split_whitespace().collect();
        if let ["status", _, "for", name @ ..] | ["output", "start", _, "for", name @ ..] = &words[..]
            // The name may have spaces, and a remark may follow it.
            && (1..=name.len().min(MOST_WORDS)).all(|count| !is_called(theory, &name[..count].join(" ")))
            && let Some(name) = name.first()
        {
            let file = theory.source().name();
            return Err(error(format!("the answer is for `{name}`, not for `{file}`")));
        }
        match words[..] {
            ["status", new, ..] => match reply.status {
                Some(_) if theory.conjectures().len() > 1 => {
                    let next = Reply { status: Some(new), ..Reply::default() };
                    replies.push(std::mem::replace(&mut reply, next));
                }
                Some(old) => match (has_model(old), has_model(new)) {
                    (Some(before), Some(now)) if before != now => {
                        return Err(error(format!("there is already the status `{old}`")));
                    }
                    (Some(_), None) => {}
                    _ => reply.status = Some(new),
                },
                None => reply.status = Some(new),
            },
            ["output", "start", ref form @ ..] => {
                let others = ["Proof", "Refutation", "Derivation", "Saturation"];
                let is_model =
                    !others.iter().any(|it| form.first().is_some_and(|own| own.contains(it)));
                opening = Some((span.end, is_model));
            }
            ["output", "end", ..] => {
                let model = opening.take().filter(|(_, is_model)| *is_model);
                reply.blocks.extend(model.map(|(from, _)| from..span.start));
            }
            _ => {}
        }
    }
    if let Some((at, true)) = opening {
        return Err(source.error(at..at, "this model has no `SZS output end`"));
    }
    let is_bare = first_formula(source.text()).is_some_and(is_annotated);
    if reply.status.is_some() || !reply.blocks.is_empty() || is_bare {
        replies.push(reply);
    }
    replies.into_iter().map(|reply| reply.answer(source)).collect()
}

impl Reply<'_> {
    fn answer(mut self, source: &Source) -> Result<Answer, Diagnostic> {
        let text = |span: &Range<usize>| &source.text()[span.clone()];
        let claims_model = self.status.map_or(Some(true), has_model);
        // The model of a problem that has no symbols may have no formulas.
        self.blocks.retain(|span| first_formula(text(span)).is_some());
        self.blocks.dedup_by_key(|span| text(span));
        let has_role = |span: &&Range<usize>| {
            let role = text(span).split(',').nth(1).unwrap_or_default().trim_start();
            role.starts_with("fi_") || role.starts_with("interpretation")
        };
        let with_role = self.loose.iter().find(has_role);
        let support = match (&self.blocks[..], with_role) {
            _ if claims_model == Some(false) => Support::Nothing,
            ([_, second, ..], _) | ([_], Some(second)) => {
                return Err(source.error(second.start..second.start, "this is a second model"));
            }
            ([_], None) => Support::Tptp(excerpt(source, &self.blocks)),
            ([], None) if claims_model.is_none() || self.loose.is_empty() => Support::Nothing,
            ([], _) => Support::Tptp(excerpt(source, &self.loose)),
        };
        Ok(match self.status {
            Some(word) => Answer::Status(word.into(), support),
            None => Answer::Plain(Outcome::Counterexample, support),
        })
    }
}

/// The first line that is neither blank nor a comment.
fn first_formula(text: &str) -> Option<&str> {
    text.lines().map(str::trim_start).find(|it| !it.is_empty() && !it.starts_with(['%', '#']))
}

fn is_annotated(line: &str) -> bool {
    let language = line.split_once('(').map(|(language, _)| language.trim());
    matches!(language, Some("fof" | "tff" | "thf" | "tcf" | "cnf"))
}

/// A model in Mace4's notation or in SMT-LIB counts, so that it is refused and not overlooked.
fn starts_model(line: &str) -> bool {
    is_annotated(line)
        || first_formula(line)
            .is_some_and(|it| it.starts_with("interpretation(") || it.contains("(define-fun"))
}

/// A copy of a problem under another name usually still has the old one in its header.
fn is_called(theory: &Theory, name: &str) -> bool {
    let stem = |path: &str| {
        let file = Path::new(path).file_name().and_then(|it| it.to_str()).unwrap_or(path);
        let is_known = |it: &str| ["p", "tptp", "ax", "smt2"].contains(&&*it.to_ascii_lowercase());
        let stem = file.rsplit_once('.').filter(|it| is_known(it.1)).map_or(file, |it| it.0);
        stem.trim_matches(['<', '>']).split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let (source, name) = (theory.source(), stem(name));
    let mut header = source.text().lines().filter(|line| line.starts_with("% File"));
    source.folder().is_none()
        || NAMELESS.contains(&&*name)
        || stem(source.name()) == name
        || Path::new(source.name()).file_stem().is_some_and(|it| *it == *name)
        || header.any(|line| line.split_whitespace().any(|word| word == name))
}
