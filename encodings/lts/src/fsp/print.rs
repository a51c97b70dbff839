//! A transition system as FSP.

use indexmap::IndexMap;

use crate::{ERROR, Label, Lts, State, shown};

/// A process called `name`, which reads back as `lts` does.
pub fn show_fsp(lts: &Lts, name: &str) -> String {
    let state = |state: State| match state {
        ERROR => "ERROR".into(),
        0 => name.into(),
        _ => format!("{name}_{state}"),
    };
    let equation = |from: State| {
        let mut by_target = IndexMap::<State, Vec<String>>::new();
        for &(action, to) in lts.moves(from) {
            by_target.entry(to).or_default().push(label(lts.label(action)));
        }
        let branches = by_target.iter().map(|(&to, labels)| match &labels[..] {
            [only] => format!("{only} -> {}", state(to)),
            _ => format!("{{{}}} -> {}", labels.join(", "), state(to)),
        });
        let separator = format!("\n{} | ", " ".repeat(state(from).chars().count() + 2));
        match by_target.len() {
            0 => format!("{} = {}", state(from), if lts.is_end(from) { "END" } else { "STOP" }),
            _ => format!("{} = ({})", state(from), Vec::from_iter(branches).join(&separator)),
        }
    };
    let mut text = match lts.size() {
        0 => format!("{name} = ERROR"),
        _ => Vec::from_iter(lts.states().map(equation)).join(",\n"),
    };
    let used = crate::Alphabet::from_iter(lts.transitions().filter_map(|it| it.1.cloned()));
    let unused = Vec::from_iter(
        lts.alphabet().iter().filter(|it| !used.contains(*it)).map(|it| label(Some(it))),
    );
    if !unused.is_empty() {
        text += &format!("\n+ {{{}}}", unused.join(", "));
    }
    text + ".\n"
}

fn label(label: Option<&Label>) -> String {
    let (name, mut text) = (shown(label), String::new());
    for part in name.split('.') {
        let is_word = part.starts_with(|it: char| it.is_ascii_lowercase())
            && part.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
            && !["when", "if", "then", "else", "forall"].contains(&part);
        if part.parse::<i32>().is_ok_and(|number| number.to_string() == part) {
            text += &format!("[{part}]");
        } else if is_word {
            text += &format!("{}{part}", if text.is_empty() { "" } else { "." });
        } else {
            return format!("\"{name}\"");
        }
    }
    text
}
