//! Each way to save a file gives the clean file's result, or a message that names the cause.

use crate::uses::{USES, Use, folder};

/// A way to save a text, and what a refusal of the result must say. With no words none may come.
type Way = (&'static str, fn(&str) -> Vec<u8>, &'static str);

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

fn remark(text: &str, bytes: &[u8]) -> Vec<u8> {
    let parts: Vec<&[u8]> = text.split("remark").map(str::as_bytes).collect();
    parts.join(bytes)
}

/// The text with its first comment as it is, and `old` replaced after that.
fn pasted(text: &str, old: &str, new: &str) -> Vec<u8> {
    let (comment, rest) = text.split_once('\n').unwrap();
    format!("{comment}\n{}", rest.replace(old, new)).into()
}

const ENCODINGS: &[Way] = &[
    ("a byte-order mark", |it| format!("\u{feff}{it}").into(), ""),
    ("CRLF", |it| it.replace('\n', "\r\n").into(), ""),
    ("CR", |it| it.replace('\n', "\r").into(), ""),
    (
        "UTF-16 from Windows",
        |it| utf16(&format!("\u{feff}{it}").replace('\n', "\r\n"), u16::to_le_bytes),
        "",
    ),
    ("big-endian UTF-16", |it| utf16(&format!("\u{feff}{it}"), u16::to_be_bytes), ""),
    ("UTF-16 with no mark", |it| utf16(it, u16::to_le_bytes), ""),
    ("Latin-1", |it| remark(it, b"Gr\xf6\xdfe"), ""),
    ("Windows-1252", |it| remark(it, b"\x93so\x85 on\x94 \x96 \x80"), ""),
    ("Latin-1 and UTF-8", |it| remark(it, b"\xe2\x88\x80 caf\xe9"), ""),
    ("oddities in a comment", |it| remark(it, "“e\u{301}” –\u{a0}\u{200b}".as_bytes()), ""),
    ("no final newline", |it| it.trim_end().into(), ""),
    ("trailing blanks", |it| (it.replace('\n', " \t\n") + "\n\n").into(), ""),
];

const PASTES: &[Way] = &[
    ("tabs", |it| it.replace("  ", "\t").into(), "tab"),
    ("non-breaking spaces", |it| pasted(it, " ", "\u{a0}"), "non-breaking space"),
    ("a non-breaking indent", |it| pasted(it, "  ", "\u{a0}\u{a0}"), "non-breaking space"),
    ("non-breaking line ends", |it| it.replace('\n', "\u{a0}\n").into(), "non-breaking space"),
    ("zero-width spaces", |it| pasted(it, " ", "\u{200b} "), "zero-width space"),
    ("zero-width line starts", |it| it.replace('\n', "\n\u{200b}").into(), "zero-width space"),
    ("joined files", |it| it.replacen('\n', "\n\u{feff}", 1).into(), "byte-order mark"),
    ("double quotes", |it| pasted(it, "\"", "”"), "typographic quote"),
    ("single quotes", |it| pasted(it, "'", "’"), "typographic quote"),
    ("dashes", |it| pasted(it, "-", "–"), "typographic dash"),
    ("minus signs", |it| pasted(it, "-", "−"), "typographic minus"),
];

/// None of these can be read.
const MISTAKES: &[Way] = &[
    ("gzip", |it| [b"\x1f\x8b\x08\x00", it.as_bytes()].concat(), "compressed with gzip"),
    ("zip", |it| [b"PK\x03\x04", it.as_bytes()].concat(), "zip archive"),
    ("a program", |_| b"\x7fELF\x02\x01\x01\0\0\0(\x90\x90)".into(), "binary file"),
    ("RTF", |it| format!("{{\\rtf1\\ansi {it}}}").into(), "rich text"),
    (
        "UTF-32",
        |it| format!("\u{feff}{it}").chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(),
        "UTF-32",
    ),
];

fn assert_each(ways: &[Way], may_be_read: bool) {
    let (folder, mut faults) = (folder(), String::new());
    for case @ Use { line, extension, answer, .. } in USES {
        let (name, text) = (format!("file.{extension}"), case.text(&folder));
        let clean = case.run(&folder, &name, text.as_bytes());
        assert!(clean.out.contains(answer), "{line}: {clean:?}");
        for (way, save, cause) in ways {
            let ended = case.run(&folder, &name, &save(&text));
            let is_same =
                (ended.status, &ended.out, &ended.err) == (clean.status, &clean.out, &clean.err);
            // A pipeline goes on after an actor has refused its input.
            let is_refused = matches!(ended.status, 1 | 2) || ended.out == "ERROR";
            let is_named =
                !cause.is_empty() && [&ended.out, &ended.err].iter().any(|it| it.contains(cause));
            if !(is_same && may_be_read || is_refused && is_named) {
                faults +=
                    &format!("\n== {way}, .{extension}, {line}\n{}\n{}", ended.out, ended.err);
            }
        }
    }
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn no_encoding_or_line_ending_changes_the_result() {
    assert_each(ENCODINGS, true);
}

#[test]
fn a_pasted_character_is_read_as_meant_or_named() {
    assert_each(PASTES, true);
}

#[test]
fn a_file_that_is_no_text_is_called_what_it_is() {
    assert_each(MISTAKES, false);
}

#[test]
fn no_name_of_a_file_changes_the_result() {
    let folder = folder();
    for case @ Use { line, extension, .. } in USES {
        let text = case.text(&folder);
        let clean = case.run(&folder, &format!("file.{extension}"), text.as_bytes());
        for name in [
            format!("FILE.{}", extension.to_uppercase()),
            format!("größe – copy (2).{extension}"),
            format!("the\u{301}orie.{extension}"),
        ] {
            let ended = case.run(&folder, &name, text.as_bytes());
            assert_eq!(
                (ended.status, &ended.out),
                (clean.status, &clean.out),
                "{line}: {name}: {ended:?}"
            );
        }
    }
}
