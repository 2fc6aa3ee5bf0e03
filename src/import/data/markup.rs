//! The marks inside a text of 5etools or Tracery, as words and our own `[[…]]`.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::base::budget;

/// How deep tags are followed inside one another.
const MAX_DEPTH: usize = 4;

static TAG: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{@(\w+) ?([^{}]*)\}").expect("the pattern is sound"));
static SYMBOL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"#([^#.\s\[\]]+)(\.[^#\s]+)?#").expect("the pattern is sound"));

/// `{@item rope|phb|a rope}`, `{@dice 2d6}` and the like.
pub fn without_tags(text: &str) -> String {
    let mut text = text.to_owned();
    for _ in 0..MAX_DEPTH {
        if !text.contains("{@") {
            break;
        }
        budget::spend(200 * text.len());
        text = TAG.replace_all(&text, |tag: &Captures| words_of(&tag[1], &tag[2])).into_owned();
    }
    text
}

fn words_of(tag: &str, inside: &str) -> String {
    let part = |at| inside.split('|').nth(at).map(str::trim).filter(|part| !part.is_empty());
    let first = part(0).unwrap_or_default();
    match tag {
        "dice" | "damage" | "autodice" => {
            format!("[[{}]]", first.replace('×', "*").replace(',', ""))
        }
        "table" => format!("[[{first}]]"),
        "dc" => format!("DC {first}"),
        "hit" | "d20" if !first.starts_with(['+', '-']) => format!("+{first}"),
        "chance" => part(1).map_or_else(|| format!("{first} percent"), str::to_owned),
        // What follows these is an address, not the words to show.
        "filter" | "link" | "book" | "adventure" | "5etools" | "footnote" | "area" | "color" => {
            first.to_owned()
        }
        "deity" | "card" => part(3).unwrap_or(first).to_owned(),
        "quickref" => part(4).unwrap_or(first).to_owned(),
        _ => part(2).unwrap_or(first).to_owned(),
    }
}

/// The text with each `#symbol#` of the grammar as a link, and whether that leaves something undone.
pub fn with_links(text: &str, symbols: &HashSet<&str>) -> (String, bool) {
    if !text.contains('#') {
        return (text.to_owned(), false);
    }
    budget::spend(200 * text.len());
    let mut is_lossy = text.contains(":#");
    let linked = SYMBOL.replace_all(text, |found: &Captures| {
        is_lossy |= found.get(2).is_some() || !symbols.contains(&found[1]);
        if symbols.contains(&found[1]) { format!("[[{}]]", &found[1]) } else { found[0].to_owned() }
    });
    (linked.into_owned(), is_lossy)
}
