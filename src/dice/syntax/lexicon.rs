//! The rule words of `lexicon.toml`, and finding them among a roll's parts.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use compact_str::CompactString;
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

use super::surface::part::{Kind, Part};

/// Read when first wanted, which plain dice never are.
pub static LEXICON: LazyLock<Lexicon> =
    LazyLock::new(|| toml::from_str(include_str!("lexicon.toml")).expect("a test reads the file"));

/// A shorter word is too often another word after one slip.
const SHORTEST_SLIP: usize = 7;

/// What a word does. The file says where each does it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rule {
    Opening,
    Advantage,
    Disadvantage,
    With,
    Without,
    Versus,
    Plus,
    Minus,
    Best,
    Worst,
    Against,
    Critical,
    Half,
    Twice,
    Repeats,
    Exploding,
    Damage,
    Hit,
    KeepHighest,
    KeepLowest,
    DropHighest,
    DropLowest,
    Reroll,
    RerollUpTo,
    Highest,
    Lowest,
    Difficulty,
    Under,
    Over,
    Times,
    MaybeHalf,
    Unbuilt,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lexicon {
    real_words: Vec<String>,
    die_letters: Vec<char>,
    articles: Vec<String>,
    numbers: Vec<String>,
    rules: BTreeMap<Rule, Vec<Spelling>>,
}

/// Its words, numbers and marks in lower case, cut as the lexer cuts them.
#[derive(Deserialize)]
#[serde(from = "String")]
struct Spelling(Vec<String>);

impl From<String> for Spelling {
    fn from(text: String) -> Self {
        let letters = Vec::from_iter(text.to_lowercase().chars());
        let is_in_word = |letter: &char| letter.is_alphabetic() || *letter == '-';
        let pieces = letters.chunk_by(|left, right| is_in_word(left) && is_in_word(right));
        Self(pieces.map(String::from_iter).filter(|piece| piece != " ").collect())
    }
}

/// A spelling that some parts start with.
#[derive(Clone)]
pub struct Found {
    pub rule: Rule,
    /// How many parts it takes.
    pub length: usize,
    /// The part that stands for its `#`.
    pub number: Option<Part>,
    /// Which part is one slip from its word, and that word.
    pub slip: Option<(usize, &'static str)>,
}

impl Lexicon {
    pub fn is_die_letter(&self, letter: char) -> bool {
        letter.to_lowercase().all(|letter| self.die_letters.contains(&letter))
    }

    /// Each spelling that the parts start with: the longest first, and those with a slip last.
    pub fn find(&'static self, parts: &[Part]) -> Vec<Found> {
        let Some(first) = parts.first().map(folded) else { return Vec::new() };
        let may_start = |word: &String| *word == first || word == "#" || self.is_slip(&first, word);
        let spellings =
            self.rules.iter().flat_map(|(rule, all)| all.iter().map(move |it| (*rule, it)));
        let candidates = spellings.filter(|(_, spelling)| may_start(&spelling.0[0]));
        let mut all =
            Vec::from_iter(candidates.filter_map(|(rule, it)| self.matched(rule, it, parts)));
        all.sort_by_key(|found| (found.slip.is_some(), std::cmp::Reverse(found.length)));
        all
    }

    /// How many parts the rule's longest spelling takes, if they start with one.
    pub fn length_of(&'static self, rule: Rule, parts: &[Part]) -> Option<usize> {
        let matches = self.rules[&rule].iter().filter_map(|it| self.matched(rule, it, parts));
        matches.filter(|found| found.slip.is_none()).map(|found| found.length).max()
    }

    fn matched(&self, rule: Rule, spelling: &'static Spelling, parts: &[Part]) -> Option<Found> {
        let mut found = Found { rule, length: 0, number: None, slip: None };
        for word in &spelling.0 {
            let is_article = |part| self.articles.iter().any(|article| *article == folded(part));
            found.length += usize::from(found.length > 0 && is_article(parts.get(found.length)?));
            let part = parts.get(found.length)?;
            match &part.kind {
                Kind::Number(_) if word == "#" => found.number = Some(part.clone()),
                Kind::Word if word == "#" => {
                    let typed = folded(part);
                    let names_faces = matches!(rule, Rule::Reroll | Rule::RerollUpTo);
                    let typed = typed.strip_suffix('s').filter(|_| names_faces).unwrap_or(&typed);
                    let place = self.numbers.iter().position(|number| number == typed)?;
                    found.number = Some(Part::number(1 + i64::try_from(place).ok()?));
                }
                Kind::Macro(_)
                | Kind::Bound(_)
                | Kind::Modifier(_)
                | Kind::Group(_)
                | Kind::Until => {
                    return None;
                }
                _ if folded(part) == word => {}
                _ if found.slip.is_none() && self.is_slip(&folded(part), word) => {
                    found.slip = Some((found.length, word));
                }
                _ => return None,
            }
            found.length += 1;
        }
        Some(found)
    }

    fn is_slip(&self, typed: &str, word: &str) -> bool {
        // One slip leaves an end of the word as it was, which rules out most words cheaply.
        let ends = |text: &str| [text.chars().next(), text.chars().next_back()];
        typed.len() >= SHORTEST_SLIP
            && typed.len().abs_diff(word.len())
                <= if typed.is_ascii() && word.is_ascii() { 1 } else { 2 }
            && ends(typed).into_iter().zip(ends(word)).any(|(typed, meant)| typed == meant)
            && typed.chars().count() >= SHORTEST_SLIP
            && strsim::osa_distance(typed, word) == 1
            && self.real_words.iter().all(|real| real != typed)
    }
}

fn folded(part: &Part) -> CompactString {
    if part.text.is_ascii() {
        part.text.to_ascii_lowercase()
    } else {
        part.text.nfkc().flat_map(char::to_lowercase).collect()
    }
}
