//! The verdict that a solver's output amounts to.

use cavil_logic::text::Oddity;

use super::{Failure, Verdict};
use crate::Source;
use crate::validation::next_expression;

/// Asking for a model after `unsat` is common, and changes no later answer.
const HARMLESS: [&str; 3] = ["is not available", "Cannot get", "cannot get"];

/// False if any question of the script is satisfiable, and true if none is. A solver goes on past a
/// command that it cannot read, and a script can print or divert answers, so they must add up.
pub(super) fn verdict(script: &Source, output: &str) -> Result<Verdict, Failure> {
    let (questions, mut answers) = (questions(script), Vec::new());
    for line in output.lines().map(str::trim_end) {
        let is_fault = line.starts_with("(error") && !HARMLESS.iter().any(|it| line.contains(it));
        if is_fault && Some(answers.len()) != questions.filter(|&count| count > 0) {
            return Err(Failure::error(format!("it printed `{line:.200}`{}", pasted(script))));
        }
        answers.extend(["sat", "unsat", "unknown"].into_iter().find(|word| *word == line));
    }
    if Some(answers.len()) != questions {
        let (given, asked) = (answers.len(), questions.unwrap_or(0));
        return Err(Failure::error(format!("it printed {given} answers to {asked} questions")));
    }
    Ok(match () {
        () if answers.contains(&"sat") => Verdict::False,
        () if answers.is_empty() || answers.contains(&"unknown") => Verdict::Unknown,
        () => Verdict::True,
    })
}

/// The first character outside the comments that is not what it seems, as the end of a sentence.
fn pasted(script: &Source) -> String {
    let lines = script.text().lines().map(|line| line.split(';').next().unwrap_or_default());
    let first = lines.zip(1..).find_map(|(line, number)| Some((Oddity::among(line, 0)?, number)));
    first.map(|(oddity, line)| format!("; line {line} has {}", oddity.what)).unwrap_or_default()
}

/// How often the script asks before its `exit`, if its brackets match.
fn questions(script: &Source) -> Option<usize> {
    let (mut count, mut at) = (0, 0);
    while let Some(command) = next_expression(script, at).ok()? {
        at = command.end;
        if script.text()[command.clone()].starts_with('(') {
            match next_expression(script, command.start + 1).ok()?.map(|it| &script.text()[it]) {
                Some("exit") => break,
                name => count += usize::from(name.is_some_and(|it| it.starts_with("check-sat"))),
            }
        }
    }
    Some(count)
}
