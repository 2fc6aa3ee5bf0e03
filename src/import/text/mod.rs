//! Plain text: a numbered table, or a list with one entry a line.

pub mod list;
pub mod numbered;
pub mod numbering;

use std::borrow::Cow;

use super::chances::cell;
use super::error::{Cause, ReadError};
use super::markdown::{inline, obsidian};
use super::notes::excerpt;

/// A line that has something on it.
#[derive(Clone, Default)]
struct Line<'a> {
    number: usize,
    /// Without its bullet or heading mark.
    text: Cow<'a, str>,
    /// How many spaces come before it. A tab is four.
    indent: usize,
    follows_blank: bool,
    is_heading: bool,
    is_bullet: bool,
}

impl Line<'_> {
    fn starts_paragraph(&self) -> bool {
        self.follows_blank || self.number == 1
    }

    /// The refusal for a line that starts with a range that a spreadsheet made a date of.
    fn date_for_roll(&self) -> Option<ReadError> {
        let word = self.text.split_whitespace().next().filter(|word| word.contains(['-', '/']))?;
        cell::is_date(word).then(|| Cause::Date(excerpt(word)).at(self.number))
    }
}

fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let mut last_filled = 0;
    let is_rule = |line: &str| line.len() > 2 && line.chars().all(|c| "-=_*".contains(c));
    let all = (1..).zip(text.lines()).skip(front_matter(text));
    let all = all.map(|(number, line)| (number, indent(line), line.trim()));
    let filled = all.filter(move |(_, _, line)| {
        !line.is_empty() && !is_rule(line) && obsidian::block_id(line).is_none()
    });
    filled.map(move |(number, indent, line)| {
        let follows_blank = number > std::mem::replace(&mut last_filled, number) + 1;
        let heading = heading(line);
        let bullet = bullet(line);
        let text = heading.or(bullet).unwrap_or(line);
        let has_markup = text.contains("**") || text.contains("](");
        let text = if has_markup { inline::plain(text).into() } else { text.into() };
        Line {
            number,
            text,
            indent,
            follows_blank,
            is_heading: heading.is_some(),
            is_bullet: bullet.is_some(),
        }
    })
}

pub fn indent(line: &str) -> usize {
    line.chars().take_while(|c| c.is_whitespace()).map(|c| if c == '\t' { 4 } else { 1 }).sum()
}

/// How many lines of Markdown front matter the text starts with.
pub fn front_matter(text: &str) -> usize {
    let Some(rest) = text.strip_prefix("---\n") else { return 0 };
    let has_keys = rest.lines().next().is_some_and(|line| line.contains(':'));
    rest.lines().position(|line| line == "---").filter(|_| has_keys).map_or(0, |index| index + 2)
}

pub fn bullet(line: &str) -> Option<&str> {
    let text = line.strip_prefix(['-', '*', '•', '◦', '–'])?;
    text.starts_with(char::is_whitespace).then(|| text.trim_start())
}

/// The text of a `# Heading`.
pub fn heading(line: &str) -> Option<&str> {
    let text = line.trim_start().strip_prefix('#')?.trim_start_matches('#');
    text.starts_with(char::is_whitespace).then(|| text.trim())
}
