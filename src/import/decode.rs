//! From a file's bytes to tidy text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::UTF_8;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::error::{Cause, ReadError};
use super::notes::Notes;

/// The text with `\n` for every line end, and without terminal codes or a code fence round it.
pub fn text_of(bytes: &[u8], notes: &mut Notes) -> Result<String, ReadError> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, encoding, is_damaged) = detector.guess(LOCALE, Utf8Detection::Allow).decode(bytes);
    if is_damaged {
        return Err(Cause::Encoding.into());
    }
    // UTF-16 has UTF-8 as its output encoding, and neither is a guess.
    if encoding.output_encoding() != UTF_8 {
        let name = encoding.name();
        notes.explain(format!("Read as {name}. If letters look wrong, save the file as UTF-8."));
    }
    let strays = text.chars().filter(|&c| is_stray(c) && c != ESCAPE).count();
    if strays > 8 && strays * 10 > text.len() {
        return Err(Cause::NotText.into());
    }
    Ok(unfenced(tidied(&text)))
}

const ESCAPE: char = '\x1b';
/// The bot speaks English. Told nothing, the detector takes the £ of a short file for a Polish Ł.
const LOCALE: Option<&[u8]> = Some(b"uk");

fn is_stray(c: char) -> bool {
    is_dropped(c) && !c.is_whitespace()
}

/// Whether reading a file drops this character, or changes it to a line end.
pub fn is_dropped(c: char) -> bool {
    (c.is_control() && !matches!(c, '\n' | '\t')) || c == '\u{feff}'
}

/// The text as a keyboard would type it, so that a row or a name can be found by typing it: macOS
/// stores accents apart from their letters, and web pages have no-break spaces.
pub fn as_typed(text: &str) -> Cow<'_, str> {
    const NO_BREAK: char = '\u{a0}';
    if text.is_ascii() || (is_nfc(text) && !text.contains(NO_BREAK)) {
        return text.into();
    }
    text.nfc().map(|c| if c == NO_BREAK { ' ' } else { c }).collect()
}

pub fn tidied(text: &str) -> String {
    let mut tidy = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\r' if chars.peek() == Some(&'\n') => {}
            '\r' | '\x0b' | '\x0c' | '\u{85}' => tidy.push('\n'),
            ESCAPE if chars.next_if_eq(&'[').is_some() => {
                while chars.next_if(|&c| c.is_ascii_digit() || c == ';').is_some() {}
                chars.next_if(char::is_ascii_alphabetic);
            }
            _ if is_stray(c) => {}
            _ => tidy.push(c),
        }
    }
    tidy
}

/// Blanks the fence of text copied from a chat, so that the lines keep their numbers.
fn unfenced(text: String) -> String {
    let fenced = || {
        let (opening, rest) = text.split_once("```")?;
        let (language, inside) = rest.split_at(rest.find('\n')?);
        let inside = inside.trim_end().strip_suffix("```")?;
        let is_bare = opening.trim().is_empty() && !language.trim().contains(' ');
        is_bare.then(|| format!("{opening}{inside}"))
    };
    fenced().unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> Result<String, String> {
        text_of(bytes, &mut Notes::default()).map_err(|error| error.to_string())
    }

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "1–2 Épée\n3 Bow";
        let utf16 = |mark: &str, order: fn(u16) -> [u8; 2]| {
            format!("{mark}{text}").encode_utf16().flat_map(order).collect::<Vec<_>>()
        };
        for bytes in [
            format!("\u{feff}{text}").into_bytes(),
            utf16("\u{feff}", u16::to_le_bytes),
            utf16("\u{feff}", u16::to_be_bytes),
            b"1\x962 \xc9p\xe9e\r\n3 Bow".to_vec(),
            "1–2 \x1b[32mÉpée\x1b[0m\0\r3 Bow".into(),
        ] {
            assert_eq!(read(&bytes).as_deref(), Ok(text), "{bytes:?}");
        }
    }

    #[test]
    fn a_short_file_of_any_alphabet_is_read() {
        for (text, encoding) in [
            ("3,£5 note", encoding_rs::WINDOWS_1252),
            ("Naïve squire", encoding_rs::WINDOWS_1252),
            ("Sword\nКинжал", encoding_rs::WINDOWS_1251),
            ("回復薬\n剣", encoding_rs::SHIFT_JIS),
        ] {
            assert_eq!(read(&encoding.encode(text).0).as_deref(), Ok(text));
        }
    }

    #[test]
    fn damaged_text_and_utf_16_without_its_mark_are_refused() {
        assert!(read(b"\xef\xbb\xbfD\xc3").unwrap_err().contains("as UTF-8"));
        let unmarked: Vec<_> =
            "1-2 Sword\n3 Bow".encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert!(read(&unmarked).unwrap_err().contains("as UTF-8"));
    }

    #[test]
    fn a_code_fence_goes_and_line_numbers_stay() {
        assert_eq!(read(b"```csv\na,1\n```\n").as_deref(), Ok("\na,1\n"));
    }
}
