//! From the bytes of a file to its text.

/// The characters that Windows-1252 has from 0x80, where Latin-1 has only controls.
const WINDOWS: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
/// Text has no zero byte this early.
const INSPECTED: usize = 1024;

const UNPACK: &str = "unpack it first";
const SAVE: &str = "save it as plain text, in UTF-8";

/// How files start that are given by mistake, what they are, and what to do.
const MISTAKES: [(&[u8], &str, &str); 12] = [
    (b"\x1f\x8b", "is compressed with gzip", UNPACK),
    (b"BZh91AY", "is compressed with bzip2", UNPACK),
    (b"\xfd7zXZ", "is compressed with xz", UNPACK),
    (b"\x28\xb5\x2f\xfd", "is compressed with zstd", UNPACK),
    (
        b"PK\x03\x04",
        "is a zip archive or an office document",
        "unpack it, or save it as plain text",
    ),
    (b"%PDF-", "is a PDF document", SAVE),
    (b"{\\rtf", "is rich text (RTF)", SAVE),
    (b"<!DOCTYPE html", "is a web page", SAVE),
    (b"<html", "is a web page", SAVE),
    (b"\xff\xfe\0\0", "is in UTF-32", SAVE),
    (b"\0\0\xfe\xff", "is in UTF-32", SAVE),
    (b"version https://git-lfs", "is only a pointer to Git LFS", "fetch it with `git lfs pull`"),
];

/// Whether a file that starts so can be taken apart at ASCII bytes before it is decoded.
pub fn is_plain(start: &[u8]) -> bool {
    utf16_unit(start).is_none() && mistake(start).is_none()
}

/// What a file is that is no text, and what to do about it.
pub(super) fn mistake(bytes: &[u8]) -> Option<(&'static str, &'static str)> {
    let starts_with =
        |magic: &[u8]| bytes.get(..magic.len()).is_some_and(|it| it.eq_ignore_ascii_case(magic));
    let known = MISTAKES.into_iter().find(|(magic, ..)| starts_with(magic));
    let start = &bytes[..bytes.len().min(INSPECTED)];
    let is_binary = match utf16_unit(start) {
        Some(_) => start.as_chunks().0.contains(&[0, 0]),
        None => start.contains(&0),
    };
    let binary = ("is a binary file, not text", "check its name; text is best saved in UTF-8");
    known.map(|(_, what, advice)| (what, advice)).or(is_binary.then_some(binary))
}

/// UTF-16, or else UTF-8 in which each stray byte is taken for Windows-1252, and so for Latin-1.
pub(super) fn decoded(bytes: Vec<u8>) -> String {
    if let Some(unit) = utf16_unit(&bytes) {
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        return String::from_utf16_lossy(&units);
    }
    let stray = |&byte: &u8| WINDOWS.chars().nth(usize::from(byte - 0x80)).unwrap_or(byte.into());
    String::from_utf8(bytes).unwrap_or_else(|error| {
        let mut text = String::new();
        for chunk in error.as_bytes().utf8_chunks() {
            text.push_str(chunk.valid());
            text.extend(chunk.invalid().iter().map(stray));
        }
        text
    })
}

fn utf16_unit(bytes: &[u8]) -> Option<fn([u8; 2]) -> u16> {
    match bytes {
        [0xff, 0xfe, ..] | [1..=255, 0, 1..=255, 0, ..] => Some(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=255, 0, 1..=255, ..] => Some(u16::from_be_bytes),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_stray_byte_leaves_the_utf8_around_it_alone() {
        let bytes = ["∀ é ".as_bytes(), b"\x80\xe9", " ¬".as_bytes()].concat();
        assert_eq!(super::decoded(bytes), "∀ é €é ¬");
        assert_eq!(super::decoded(b"\x93caf\xe9\x94 \x9f\xff".into()), "“café” Ÿÿ");
    }
}
