//! From a file's bytes to tidy text.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::error::{Cause, ReadError};
use super::notes::Notes;

/// The text with `\n` for every line end, and without terminal codes or a code fence round it.
pub fn text_of(bytes: &[u8], notes: &mut Notes) -> Result<String, ReadError> {
    let text = decoded(bytes, notes)?;
    let strays = text.chars().filter(|&c| is_stray(c) && c != ESCAPE).count();
    if strays > 8 && strays * 10 > text.len() {
        return Err(Cause::NotText.into());
    }
    Ok(unfenced(tidied(&text)))
}

const ESCAPE: char = '\x1b';

fn decoded<'a>(bytes: &'a [u8], notes: &mut Notes) -> Result<Cow<'a, str>, ReadError> {
    let marked = Encoding::for_bom(bytes).or_else(|| Some((unmarked_utf16(bytes)?, 0)));
    let (encoding, mark) = marked.unwrap_or((UTF_8, 0));
    let body = &bytes[mark..];
    if encoding != UTF_8 {
        let text = encoding.decode_without_bom_handling_and_without_replacement(body);
        return text.ok_or_else(|| Cause::Encoding.into());
    }
    let first_fault = match str::from_utf8(body) {
        Ok(text) => return Ok(text.into()),
        Err(error) => error.valid_up_to(),
    };
    if marked.is_some() || !could_be_western(body) {
        let line = 1 + body[..first_fault].iter().filter(|&&byte| byte == b'\n').count();
        return Err(Cause::Encoding.at(line));
    }
    notes.explain("Read as Windows-1252. If letters look wrong, save the file as UTF-8.");
    Ok(WINDOWS_1252.decode_without_bom_handling(body).0)
}

/// Latin text in UTF-16 has a zero in every other byte.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let sample = &bytes[..bytes.len().min(1_000)];
    let zeros = |side| sample.iter().skip(side).step_by(2).filter(|&&byte| byte == 0).count();
    let (even, odd) = (zeros(0), zeros(1));
    let stands_out = even.abs_diff(odd) > 1 && even.abs_diff(odd) * 8 > sample.len();
    stands_out.then_some(if odd > even { UTF_16LE } else { UTF_16BE })
}

/// Any bytes decode as Windows-1252, so rule out what would come out as nonsense: UTF-8 with a
/// few damaged bytes, and other alphabets, whose words are runs of different bytes past ASCII.
fn could_be_western(bytes: &[u8]) -> bool {
    let (mut sound, mut damaged) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        sound += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        damaged += chunk.invalid().len();
    }
    let is_foreign_word = |run: &[u8]| run.chunk_by(u8::eq).count() >= 6;
    sound < damaged && !bytes.split(u8::is_ascii).any(is_foreign_word)
}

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
            utf16("", u16::to_le_bytes),
            utf16("", u16::to_be_bytes),
            b"1\x962 \xc9p\xe9e\r\n3 Bow".to_vec(),
            "1–2 \x1b[32mÉpée\x1b[0m\0\r3 Bow".into(),
        ] {
            assert_eq!(read(&bytes).as_deref(), Ok(text), "{bytes:?}");
        }
    }

    #[test]
    fn what_would_decode_to_nonsense_is_refused_with_its_line() {
        let cyrillic = b"Sword\n\xca\xe8\xed\xe6\xe0\xeb";
        let damaged = b"\xc3\x89p\xc3\xa9e\nD\xc3";
        for bytes in [&cyrillic[..], damaged] {
            assert!(read(bytes).unwrap_err().starts_with("Line 2: "));
        }
    }

    #[test]
    fn a_code_fence_goes_and_line_numbers_stay() {
        assert_eq!(read(b"```csv\na,1\n```\n").as_deref(), Ok("\na,1\n"));
    }
}
