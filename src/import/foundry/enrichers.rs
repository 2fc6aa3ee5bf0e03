//! Foundry's links and inline rolls, as plain text and our own `[[…]]`.

use std::collections::BTreeMap;

use crate::import::{decode, html, stated_die};

/// The name of each table of the file, by its id.
pub type Names<'a> = BTreeMap<&'a str, &'a str>;

/// Keeps the search for a closing bracket from making hostile text quadratic.
const MAX_LENGTH: usize = 300;

/// A result's HTML as a row's text.
pub fn plain(source: &str, names: &Names) -> String {
    let source = html::plain(&decode::as_typed(source));
    let mut text = String::with_capacity(source.len());
    let mut rest = source.as_str();
    while let Some(start) = rest.find(['@', '&', '[']) {
        let (before, from) = rest.split_at(start);
        let (words, after) =
            roll(from).or_else(|| link(from, names)).unwrap_or((from[..1].to_owned(), &from[1..]));
        text.extend([before, &words]);
        rest = after;
    }
    text + rest
}

/// The text between `open`, which `text` must start with, and `close`; and what follows that.
fn between<'a>(text: &'a str, open: &str, close: &str) -> Option<(&'a str, &'a str)> {
    let text = text.strip_prefix(open)?;
    let end = text[..text.floor_char_boundary(MAX_LENGTH)].find(close)?;
    // In "[[1d6[fire]]]" the first bracket closes the label.
    let end = end + usize::from(close == "]]" && text[end..].starts_with("]]]"));
    Some((&text[..end], &text[end + close.len()..]))
}

fn label(text: &str) -> (Option<&str>, &str) {
    between(text, "{", "}").map_or((None, text), |(label, rest)| (Some(label), rest))
}

/// `@UUID[Actor.x]{goblin}`, `@RollTable[Gems]` or `&Reference[poisoned]`.
fn link<'a>(text: &'a str, names: &Names) -> Option<(String, &'a str)> {
    let after_sign = text.strip_prefix(['@', '&'])?;
    let length = after_sign.bytes().take_while(u8::is_ascii_alphabetic).count();
    let (kind, rest) = after_sign.split_at(length);
    let (target, rest) =
        between(rest, "[", "]").filter(|_| kind.starts_with(char::is_uppercase))?;
    let (label, rest) = label(rest);
    if let Some(table) = target.rsplit('.').next().and_then(|id| names.get(id)) {
        return Some((format!("[[{}]]", decode::as_typed(table)), rest));
    }
    let name = label.unwrap_or_else(|| match kind {
        "UUID" | "Compendium" => target.rsplit('.').next().unwrap_or(target),
        _ => target.split(['|', '=']).next().unwrap_or(target).trim_end_matches(" apply"),
    });
    let is_table = kind == "RollTable" || target.split('.').any(|part| part == "RollTable");
    Some((if is_table { format!("[[{name}]]") } else { name.to_owned() }, rest))
}

/// `[[/r 1d6]]`, or a game system's `[[/damage 2d6 fire]]` and `[[/save dex dc=15]]`.
fn roll(text: &str) -> Option<(String, &str)> {
    let (inside, rest) = between(text, "[[/", "]]")?;
    let (label, rest) = label(rest);
    let (command, arguments) = inside.split_once(' ').unwrap_or((inside, ""));
    let arguments = arguments.split('#').next().unwrap_or_default().trim();
    let words = match (command, label) {
        (
            "r" | "roll" | "gmr" | "gmroll" | "br" | "broll" | "blindroll" | "pr" | "publicroll"
            | "sr" | "selfroll",
            _,
        ) => {
            // A label such as "2d6 goblins" goes on after its dice.
            let words =
                label.map(|label| stated_die::leading(label).map_or(label, |(_, words)| words));
            format!("[[{arguments}]] {}", words.unwrap_or_default())
        }
        (_, Some(label)) => with_dice(label),
        ("save" | "check" | "skill", None) => difficulty_first(arguments),
        (_, None) => with_dice(&without_options(arguments)),
    };
    Some((words.trim_end().to_owned(), rest))
}

fn with_dice(words: &str) -> String {
    stated_die::leading(words)
        .map_or_else(|| words.to_owned(), |(dice, rest)| format!("[[{dice}]] {rest}"))
}

/// `formula=2d6 type=fire average=true` as `2d6 fire`.
fn without_options(arguments: &str) -> String {
    let values = arguments.split(' ').filter_map(|word| word.rsplit('=').next());
    values
        .filter(|value| !["true", "false", "average"].contains(value))
        .collect::<Vec<_>>()
        .join(" ")
}

/// `constitution dc=15` as `DC 15 constitution`.
fn difficulty_first(arguments: &str) -> String {
    let values = without_options(arguments);
    let (numbers, names): (Vec<_>, Vec<_>) =
        values.split(' ').partition(|word| word.parse::<u32>().is_ok());
    let difficulty = numbers.first().map(|number| format!("DC {number} ")).unwrap_or_default();
    difficulty + &names.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_become_words_and_rolls_become_ours() {
        for (source, text) in [
            ("<p>[[/r 1d6 + 2]] @UUID[Actor.a1]{newts} hatch</p>", "[[1d6 + 2]] newts hatch"),
            ("[[/roll 2d4 # rats]]{2d4 rats} and [[1d8]] bats", "[[2d4]] rats and [[1d8]] bats"),
            ("[[/r 1d6[fire]]] burns", "[[1d6[fire]]] burns"),
            ("a [[/save wisdom dc=12]] save", "a DC 12 wisdom save"),
            ("take [[/damage 3d6 cold average=true]]", "take [[3d6]] cold"),
            ("now &amp;Reference[blinded]", "now blinded"),
            ("@UUID[RollTable.r1]{Gems} or @RollTable[Art]", "[[Gems]] or [[Art]]"),
            ("me@home [sic] & more", "me@home [sic] & more"),
        ] {
            assert_eq!(plain(source, &Names::new()), text);
        }
    }
}
