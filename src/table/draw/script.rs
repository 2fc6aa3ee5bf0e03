//! A row's text, cut into the things that it lists, so that a haul can count each.

use crate::table::TableName;
use crate::table::text::{Piece, pieces};

/// What stands between the things in a list, longest first.
const SEPARATORS: [&str; 7] = [", and ", ", plus ", " plus ", " and ", ", ", "; ", " + "];

/// One thing in a row, such as the gems of `[[2d6]] gp and [[1d4 x gems]]`.
#[derive(Debug, Default)]
pub struct Part {
    /// The separator and any label, such as `Roll twice: `, that stand before it.
    pub lead: String,
    pub pieces: Vec<Piece>,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// Counted by its whole text.
    #[default]
    Thing,
    /// A number and a unit, added to others of that unit.
    Amount,
    /// Only a link, so what it gives is counted in its place.
    Link,
}

/// The parts of a text. One that lists no amount and no link is a single thing, like `Pen and ink`.
pub fn parts(text: &str, is_missing: impl Fn(&TableName) -> bool) -> Vec<Part> {
    let settled = |piece| match piece {
        Piece::Link(link) if !link.or_dice.is_empty() && is_missing(&link.table) => {
            Piece::Dice(link.or_dice)
        }
        piece => piece,
    };
    let whole: Vec<_> = pieces(text).into_iter().map(settled).collect();
    let (mut parts, mut depth) = (vec![Part::default()], 0);
    for piece in &whole {
        let Piece::Words(words) = piece else {
            last(&mut parts).pieces.push(piece.clone());
            continue;
        };
        let mut rest = words.as_str();
        while let Some((before, separator, after)) = split_at_separator(rest, &mut depth) {
            last(&mut parts).push_words(before);
            parts.push(Part { lead: separator.to_owned(), ..Part::default() });
            rest = after;
        }
        last(&mut parts).push_words(rest);
    }
    parts.iter_mut().for_each(Part::classify);
    let parts = with_descriptions_joined(parts);
    if parts.iter().all(|part| part.kind == Kind::Thing) {
        return vec![Part { pieces: whole, ..Part::default() }];
    }
    parts
}

/// A written number after a comma describes the thing before it: `Ruby, 50 gp` is no money.
fn with_descriptions_joined(parts: Vec<Part>) -> Vec<Part> {
    let mut joined: Vec<Part> = Vec::new();
    for part in parts {
        match joined.last_mut() {
            Some(thing) if part.describes(thing) => {
                thing.push_words(&part.lead);
                thing.pieces.extend(part.pieces);
            }
            _ => joined.push(part),
        }
    }
    joined
}

fn last(parts: &mut [Part]) -> &mut Part {
    parts.last_mut().expect("a text starts with one part")
}

/// Nothing is cut inside brackets. `depth` counts those that are open.
fn split_at_separator<'a>(
    words: &'a str,
    depth: &mut usize,
) -> Option<(&'a str, &'a str, &'a str)> {
    words.match_indices([',', ';', ' ', '(', ')']).find_map(|(at, mark)| {
        *depth = (*depth + usize::from(mark == "(")).saturating_sub(usize::from(mark == ")"));
        let separator = SEPARATORS.iter().find(|&it| *depth == 0 && words[at..].starts_with(it))?;
        Some((&words[..at], *separator, &words[at + separator.len()..]))
    })
}

impl Part {
    fn push_words(&mut self, words: &str) {
        if !words.is_empty() {
            self.pieces.push(Piece::Words(words.to_owned()));
        }
    }

    /// After a counted thing only a price does, since `2 swords, 3 shields` is a list.
    fn describes(&self, thing: &Self) -> bool {
        let [Piece::Words(words)] = &self.pieces[..] else { return false };
        let price = words.trim_end_matches('.').strip_suffix(" each");
        self.lead == ", "
            && is_written_amount(price.unwrap_or(words))
            && match (thing.kind, thing.pieces.last()) {
                (Kind::Amount, Some(Piece::Words(unit))) => {
                    !is_money(unit) && (price.is_some() || is_money(words))
                }
                (kind, _) => kind == Kind::Thing,
            }
    }

    fn classify(&mut self) {
        let label = match self.pieces.as_slice() {
            [Piece::Words(label), _, ..] if label.trim_end().ends_with(':') => Some(label.clone()),
            _ => None,
        };
        self.kind = match &self.pieces[usize::from(label.is_some())..] {
            [Piece::Link(_)] => Kind::Link,
            [Piece::Link(_), Piece::Words(stop)] if stop == "." => Kind::Link,
            [Piece::Dice(dice), Piece::Words(unit)] if dice.len() == 1 && is_unit(unit) => {
                Kind::Amount
            }
            // Two "10 foot pole"s are not a "20 foot pole", so a written number needs a short unit.
            [Piece::Words(words)] if is_written_amount(words) => Kind::Amount,
            _ => Kind::Thing,
        };
        if let Some(label) = label.filter(|_| self.kind != Kind::Thing) {
            self.lead.push_str(&label);
            self.pieces.remove(0);
        }
    }
}

fn is_unit(words: &str) -> bool {
    words.trim_start().starts_with(char::is_alphabetic)
}

fn is_money(amount: &str) -> bool {
    const UNITS: [&str; 11] =
        ["pp", "gp", "ep", "sp", "cp", "platinum", "gold", "electrum", "silver", "copper", "coins"];
    let unit = amount.trim_matches(|it: char| !it.is_alphabetic()).to_lowercase();
    UNITS.contains(&unit.trim_end_matches(" pieces").trim_end_matches(" coins"))
}

fn is_written_amount(words: &str) -> bool {
    let joined =
        words.find(char::is_alphabetic).map(|at| words.split_at(at)).filter(|it| is_money(it.1));
    words.split_once(' ').or(joined).is_some_and(|(number, unit)| {
        let is_grouped = number.split(',').skip(1).all(|group| group.len() == 3);
        let is_number = is_grouped && number.replace(',', "").parse::<u64>().is_ok();
        is_number && is_unit(unit) && !unit.contains(' ')
    })
}
