//! Obsidian's links and its Dice Roller's rolls, as words and our own `[[…]]`.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::import::stated_die;

/// A roll in code, a link (its note, its heading or block, and its alias), or a line's id.
static SYNTAX: LazyLock<Regex> = LazyLock::new(|| {
    let roll = r"`dice(?:-mod|\+|-)?:([^`\n]+)`";
    let link = r"!?\[\[([^\[\]|#^\\\n]*)([#^][^\[\]|\\\n]+)?(?:\\?\|([^\[\]\n]+))?\]\]";
    let id = r"(?m) \^[a-z0-9-]*[a-z][a-z0-9-]{2,}$";
    Regex::new(&format!("{roll}|{link}|{id}")).expect("the pattern is sound")
});

/// A link to a block as Markdown spells it: its words, its note and the block's id.
static MARKDOWN_LINK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\[([^\[\]\n]*)\]\(<?([^()#\n]*)#(?:\^|%5[Ee])([\w-]+)>?\)")
        .expect("the pattern is sound")
});

/// The name in a line such as `^crawlers`.
pub fn block_id(line: &str) -> Option<&str> {
    line.strip_prefix('^')
        .filter(|id| id.len() > 1 || id.starts_with(char::is_alphabetic))
        .filter(|id| !id.contains(' '))
}

/// The text, with every line where it was.
pub fn rewritten(text: &str) -> Cow<'_, str> {
    let text = MARKDOWN_LINK.replace_all(text, |found: &Captures| match &found[1] {
        "" => format!("[[#^{}]]", &found[3]),
        words => format!("[[#^{}|{words}]]", &found[3]),
    });
    if !text.contains("[[") && !text.contains("`dice") {
        return text;
    }
    let blocks: HashSet<_> = text.lines().filter_map(|line| block_id(line.trim())).collect();
    // Where Dice Roller rolls the tables, a bare link leads to a note, unless a table has its name.
    let has_dice_roller = text.contains("`dice");
    let tables: HashSet<_> = text
        .lines()
        .filter_map(|line| Some(line.strip_prefix('#')?.trim_matches(['#', ' '])))
        .chain(blocks.iter().copied())
        .map(str::to_lowercase)
        .collect();
    let rewritten = SYNTAX.replace_all(&text, |found: &Captures| {
        let part = |at| found.get(at).map(|it| it.as_str().trim());
        if let Some(formula) = part(1) {
            return roll(formula);
        }
        let note = part(2).unwrap_or_default();
        let place = part(3).unwrap_or_default();
        let block = place.rsplit_once('^').map(|(_, id)| id);
        // `[[4#d6]]` and `[[2d6 # fire]]` are our own dice.
        let is_ours = note.starts_with(|c: char| c.is_ascii_digit()) || found[0].contains(" #");
        let is_picture =
            [".png", ".jpg", ".jpeg", ".webp", ".gif", ".svg"].iter().any(|it| note.ends_with(it));
        let is_note = has_dice_roller
            && !tables.contains(&note.to_lowercase())
            && stated_die::leading(note)
                .is_none_or(|(_, rest)| rest.starts_with(char::is_uppercase));
        match (block, part(4)) {
            _ if is_picture || part(2).is_none() => String::new(),
            (Some(id), alias) if blocks.contains(id) || (alias.is_none() && !is_ours) => {
                format!("[[{id}]]")
            }
            (_, Some(alias)) => alias.to_owned(),
            _ if is_note && !is_ours && place.is_empty() => {
                note.rsplit('/').next().unwrap_or(note).to_owned()
            }
            _ if is_ours || place.is_empty() => found[0].to_owned(),
            _ => place.rsplit('#').next().unwrap_or(place).to_owned(),
        }
    });
    rewritten.into_owned().into()
}

/// `2d4|avg`, `[[Note#^id]]` or `1d4[[Note#^id]]|Column`. What follows a bar only sets the display.
fn roll(formula: &str) -> String {
    let formula = formula.split('|').next().unwrap_or_default().trim_end_matches(['\\', ' ']);
    let Some((times, target)) = formula.split_once("[[") else { return format!("[[{formula}]]") };
    let table = target.trim_end_matches(']').rsplit(['^', '#', '/']).next().unwrap_or_default();
    match times.trim().trim_end_matches('d') {
        "" | "1" => format!("[[{table}]]"),
        times => format!("[[{times} x {table}]]"),
    }
}
