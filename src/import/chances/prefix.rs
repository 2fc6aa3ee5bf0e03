//! The roll at the start of a line: `1.`, `01-05`, `3 or less:`.

use super::cell;
use crate::table::{Range, TableError};

const MARKS: [char; 3] = ['.', ')', ':'];
const DASHES: [char; 3] = ['-', '–', '—'];

pub struct Prefix<'a> {
    /// The roll, normalised.
    pub roll: String,
    /// Its lowest and highest number. A range that runs backwards is refused later, with its line.
    pub bounds: (i64, i64),
    /// What sets it off from the text, other than space.
    pub mark: Option<char>,
    pub text: &'a str,
}

impl Prefix<'_> {
    pub fn is_span(&self) -> bool {
        self.bounds.0 < self.bounds.1
    }

    pub fn has_dash_mark(&self) -> bool {
        self.mark.is_some_and(|mark| DASHES.contains(&mark))
    }
}

/// `dash_is_mark` settles "1 - 4 goblins": four goblins on a 1, or goblins on 1 to 4.
pub fn of(line: &str, dash_is_mark: bool) -> Option<Prefix<'_>> {
    if let Some((roll, rest)) = bracketed(line) {
        return parsed(roll, rest);
    }
    let is_open = ["bis ", "ab "].iter().any(|word| line.starts_with(word));
    if !is_open && !line.starts_with(|c: char| c.is_numeric() || "<>≤≥".contains(c)) {
        return None;
    }
    let head = &line[..line.floor_char_boundary(40)];
    let ends_word = |&(at, c): &(usize, char)| {
        let next = line[at + c.len_utf8()..].chars().next();
        let is_decimal_point =
            c == '.' && next.is_some_and(|next| next.is_ascii_digit() || next == '.');
        // A PDF can lose the space between its columns: "01-50Goblins".
        let starts_glued_word = c.is_uppercase()
            && next.is_some_and(char::is_lowercase)
            && line[..at].ends_with(|last: char| last.is_ascii_digit());
        c.is_whitespace() || starts_glued_word || (MARKS.contains(&c) && !is_decimal_point)
    };
    let mut ends: Vec<_> = head.char_indices().filter(ends_word).map(|(at, _)| at).collect();
    ends.extend((head.len() == line.len()).then_some(line.len()));
    // The longest reading wins: "3 or less" over "3".
    ends.into_iter().take(3).rev().find_map(|end| {
        let (roll, rest) = line.split_at(end);
        let prefix = parsed(roll, rest)?;
        let is_spaced = roll.contains(' ') && roll.contains(DASHES);
        (!(is_spaced && dash_is_mark && prefix.mark.is_none())).then_some(prefix)
    })
}

/// The inside of `(1-3)` or `[1-3]`, and the words after it.
fn bracketed(line: &str) -> Option<(&str, &str)> {
    let (inside, rest) = line.strip_prefix(['(', '['])?.split_once([')', ']'])?;
    let is_roll = inside.len() < 40 && inside.starts_with(char::is_numeric);
    (is_roll && rest.starts_with(' ')).then_some((inside, rest))
}

fn parsed<'a>(roll: &str, rest: &'a str) -> Option<Prefix<'a>> {
    // None of these is a range: "3 -", "2 + a friend", "1 -2 to hit", "1<tab>-2", "1 a 10 foot pole".
    let has_loose_sign = roll.ends_with(" +") || (roll.contains(" -") && !roll.contains("- "));
    if roll.ends_with(DASHES)
        || roll.ends_with(MARKS)
        || roll.contains('\t')
        || has_loose_sign
        || roll.to_lowercase().contains(" a ")
    {
        return None;
    }
    let roll = cell::normalised(roll.trim_end());
    let roll = cell::run_of_faces(&roll).unwrap_or(roll);
    let bounds = match roll.parse::<Range>() {
        Ok(range) => range.bounds(),
        Err(TableError::BackwardRange(_)) => {
            let low = roll.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
            (low, low)
        }
        Err(_) => return None,
    };
    let spaced_dash = rest.trim_start().strip_prefix(DASHES).filter(|text| text.starts_with(' '));
    let marked = rest.strip_prefix(MARKS).or(spaced_dash);
    let mark = marked.and(rest.trim_start().chars().next());
    Some(Prefix { roll, bounds, mark, text: marked.unwrap_or(rest).trim() })
}
