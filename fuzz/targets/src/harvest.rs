//! Seeds and dictionaries come from the repository as it is, so they never fall behind it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::LONGEST;

const SAMPLES: [&str; 7] = [
    "README.md",
    "docs/*.md",
    "examples/**/*.[ck]*",
    "tests/**/*",
    "core/actors/tests/**/*",
    "encodings/*/tests/**/*",
    "bindings/[cr]*/tests/**/*",
];
const LONGEST_WORD: usize = 32;

/// The files that a pattern matches, from the top of the repository.
pub fn files(pattern: &str) -> impl Iterator<Item = (PathBuf, Vec<u8>)> + use<> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let pattern = format!("{}/{pattern}", glob::Pattern::escape(&root.to_string_lossy()));
    let paths = glob::glob(&pattern).expect("the pattern is valid").flatten();
    paths.filter_map(|path| std::fs::read(&path).ok().map(|bytes| (path, bytes)))
}

/// Every sample file, block in the manual and string in a test.
pub fn texts() -> &'static BTreeSet<String> {
    static TEXTS: LazyLock<BTreeSet<String>> = LazyLock::new(|| {
        let texts = SAMPLES.into_iter().flat_map(files).flat_map(|(path, bytes)| {
            let text = String::from_utf8_lossy(&bytes);
            match path.extension().and_then(|it| it.to_str()) {
                Some("rs") => literals(&text),
                Some("md") => blocks(&text),
                _ => vec![text.into()],
            }
        });
        texts.flat_map(pieces).collect()
    });
    &TEXTS
}

/// The short literals in these Rust files, and the names that other files define.
pub fn words(patterns: &[&str]) -> Vec<String> {
    let words = patterns.iter().flat_map(|it| files(it)).flat_map(|(path, bytes)| {
        let text = String::from_utf8_lossy(&bytes);
        match path.extension().is_some_and(|it| it == "rs") {
            true => literals(&text),
            false => text.lines().filter_map(|it| it.split(' ').nth(1)).map(Into::into).collect(),
        }
    });
    let is_word = |it: &String| (1..=LONGEST_WORD).contains(&it.len()) && !it.contains([' ', '`']);
    words.filter(is_word).collect::<BTreeSet<_>>().into_iter().collect()
}

fn literals(code: &str) -> Vec<String> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r##"(?s)//[^\n]*|'\\?.'|r#"(.*?)"#|"((?:[^"\\]|\\.)*)""##;
        Regex::new(pattern).expect("the pattern is valid")
    });
    let escapes = [("\\\n", ""), ("\\n", "\n"), ("\\\"", "\""), ("\\\\", "\\")];
    let plain =
        |text: &str| escapes.iter().fold(text.into(), |all: String, it| all.replace(it.0, it.1));
    let literals = TOKEN.captures_iter(code).filter_map(|token| {
        token.get(1).map(|raw| raw.as_str().into()).or(token.get(2).map(|it| plain(it.as_str())))
    });
    literals.collect()
}

fn blocks(page: &str) -> Vec<String> {
    let blocks = page.split("\n```").skip(1).step_by(2);
    blocks.filter_map(|block| Some(block.split_once('\n')?.1.to_owned() + "\n")).collect()
}

/// A long text gives its paragraphs instead.
fn pieces(text: String) -> Vec<String> {
    if text.len() <= LONGEST { vec![text] } else { text.split("\n\n").map(Into::into).collect() }
}
