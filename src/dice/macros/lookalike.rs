//! Names that the parser can tell from dice, and a reader cannot.

use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;
use unicode_security::skeleton;

/// Hangul's fillers, which are the only letters that Unicode draws as nothing.
pub fn is_blank_letter(letter: char) -> bool {
    matches!(letter, '\u{115f}' | '\u{1160}' | '\u{3164}' | '\u{ffa0}')
}

/// Whether a name starts with what could pass for dice, as `ԁ20`, `ld20` and `d-20` do.
pub fn looks_like_dice(name: &str) -> bool {
    static DICE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new("^(?:[0-9]*d|d[-_' ]+)(?:[0-9]+|f)").expect("the pattern is sound")
    });
    let seen: String = name.nfkc().filter(|&it| !is_blank_letter(it)).map(as_seen).collect();
    let Some(dice) = DICE.find(&seen) else { return false };
    let start = || name.chars().take(dice.as_str().chars().count());
    // Ordinary words are safe, though `do` and `idol` have only letters that can pass for digits.
    let is_disguised = name.contains(is_blank_letter)
        || start().any(|it| !it.is_ascii() && as_seen(it).is_ascii());
    let rest = &seen[dice.end()..];
    let ends_there = !rest.starts_with(char::is_alphanumeric) || rest.starts_with("kh");
    start().any(char::is_numeric) || is_disguised && ends_there
}

/// The digit or letter of dice that a character resembles in either case, or else itself.
fn as_seen(character: char) -> char {
    let resembled = |case: String| match skeleton(&case).collect::<String>().as_bytes() {
        // With any accent or hook, which the skeleton sets after it.
        [b'd' | b'D'] | [b'd' | b'D', 0xcc, _] => Some('d'),
        b"f" | b"F" => Some('f'),
        b"o" | b"O" => Some('0'),
        b"l" => Some('1'),
        &[digit @ b'0'..=b'9'] => Some(digit.into()),
        _ => None,
    };
    let cases = [character.to_string(), character.to_uppercase().to_string()];
    cases.into_iter().find_map(resembled).unwrap_or(character)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lookalikes_are_found_and_words_are_left_alone() {
        let blanks = ["d\u{3164}20", "\u{3164}d20", "\u{115f}df"];
        let letters = ["ԁ20", "ԁ20 attack", "dl2", "ld20", "зd6", "dбо", "ⅾ20", "ｄ２０", "ld6kh3"];
        let others = ["d-20", "d_20", "d 20", "ԁ20ro1", "ԁ6x", "ld20r1", "ď20", "ɗ20"];
        for name in blanks.into_iter().chain(letters).chain(others) {
            assert!(looks_like_dice(name), "{name}");
        }
        for name in ["do", "idol", "doom 2", "dolphin", "dió", "old 2", "id 4", "дракон", "sword2"]
        {
            assert!(!looks_like_dice(name), "{name}");
        }
    }
}
