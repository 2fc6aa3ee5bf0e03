//! Writes a surface tree as text that parses to the same tree.

use std::ops::Range;

use super::part::{Kind, Part};

/// The parts with no space before the first.
pub fn print(parts: &[Part]) -> String {
    let mut text = continuing(parts);
    if parts.first().is_some_and(|first| first.is_spaced) {
        text.remove(0);
    }
    text
}

/// The parts as they follow other text.
pub fn continuing(parts: &[Part]) -> String {
    let mut text = String::with_capacity(32 + 4 * parts.len());
    write(parts, &mut text);
    text
}

fn write(parts: &[Part], text: &mut String) {
    for part in parts {
        if part.is_spaced {
            text.push(' ');
        }
        text.push_str(&part.text);
        if let Some(group) = part.group() {
            write(&group.parts, text);
            text.push_str(&group.closing);
        }
    }
}

/// [`print`], which also tells each part where it stands.
pub fn print_placing(parts: &mut [Part]) -> String {
    if let Some(first) = parts.first_mut() {
        first.is_spaced = false;
    }
    place(parts, 0);
    continuing(parts)
}

fn place(parts: &mut [Part], mut end: usize) -> usize {
    for part in parts {
        let start = end + usize::from(part.is_spaced);
        end = start + part.text.len();
        if let Kind::Group(group) = &mut part.kind {
            end = place(&mut group.parts, end) + group.closing.len();
        }
        part.span = start..end;
    }
    end
}

/// The parts with other text in place of some, and of the space before those.
pub fn replacing(parts: &[Part], range: Range<usize>, replacement: &str) -> String {
    format!("{}{replacement}{}", continuing(&parts[..range.start]), continuing(&parts[range.end..]))
}

/// The text on one line with single spaces, unless there is none.
pub fn tidied(text: &str) -> Option<String> {
    let words = text.split(|letter: char| letter.is_whitespace() || letter.is_control());
    let text = Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ");
    (!text.is_empty()).then_some(text)
}
