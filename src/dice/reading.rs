//! A whole roll in words. Other dice bots disagree about the same text, so a reply says which
//! meaning was taken.

use std::collections::BTreeSet;

use super::roll::{Judge, Roll, Swept};
use super::script::Script;
use super::syntax::cursor::Cursor;
use super::syntax::dialect::Dialect;
use super::syntax::in_words::{in_words, is_plain};
use super::syntax::lower::{Keywords, lower_text};
use super::syntax::operator::Function;
use super::syntax::tree::Node;

impl Script {
    /// How all of its rolls were read.
    pub fn reading(&self) -> String {
        let reading = |roll: &Roll| match roll.times {
            1 => roll.reading(),
            times => format!("{times} times {}", roll.reading()),
        };
        self.as_typed().map(|rolls| reading(&rolls[0])).collect::<Vec<_>>().join("; then ")
    }
}

impl Roll {
    /// How the roll was read. A server's own game has its own words in it.
    pub fn reading(&self) -> String {
        let keywords = keywords(self.keywords);
        let Some(Swept { sweep, body, number }) = &self.swept else {
            return self.reading_once(&keywords);
        };
        let word = &sweep.word;
        let first = sweep.numbers.start();
        let last = sweep.numbers.end();
        let each = match body {
            Some(body) => format!("{keywords}{}", in_words(body)),
            None => format!("as when it is {number}, {}", self.reading_once(&keywords)),
        };
        format!("for each {word} from {first} to {last}: {each}")
    }

    fn reading_once(&self, keywords: &str) -> String {
        let check = match &self.judge {
            Judge::Game(game) => return game.reading.clone(),
            Judge::Check(condition) => format!("; passes on a total of {condition}"),
            Judge::Test => "; passes if that holds".into(),
            Judge::Nobody => String::new(),
        };
        format!("{keywords}{}{check}", in_words(&self.tree))
    }

    /// Whether dice bots disagree about its text, or its reading could surprise.
    pub fn is_doubtful(&self) -> bool {
        let is_rounded = |node: &Node| matches!(node, Node::Call(Function::Round(_), inner, _) if inner.is_fraction());
        let cancels = self.keywords.advantage && self.keywords.disadvantage;
        // No other bot has loops, and their trace shows how they were read.
        if self.game().is_some() || !self.needs_reading() || self.has_loop() && self.hint.is_none()
        {
            return false;
        }
        // Avrae's checks differ only in their total, which its reply shows.
        let reading = |dialect: Dialect| {
            // In Dice Maiden, the `kh3` of `4d6!kh3` is a comment.
            let is_comment = |text: &&str| {
                dialect.choices().games_are_modifiers && text.starts_with(char::is_alphabetic)
            };
            let text = self
                .text
                .split_once('!')
                .filter(|(_, rest)| is_comment(rest))
                .map_or(&*self.text, |(roll, _)| roll);
            let (sweep, notation) = lower_text(Cursor::in_dialect(text, dialect)).ok()?;
            let mut rolls = Vec::new();
            Self::add_all(notation, sweep.as_ref(), &mut rolls);
            let roll = rolls.first()?;
            (roll.is_test() == self.is_test()).then(|| roll.reading())
        };
        let readings = BTreeSet::from_iter(Dialect::ALL.into_iter().filter_map(reading));
        cancels || readings.len() > 1 || self.hint.is_some() || self.tree.has(is_rounded)
    }

    /// Whether the reading says more than the notation does: `2d6+3` needs no explaining.
    pub fn needs_reading(&self) -> bool {
        !matches!(self.judge, Judge::Nobody)
            || self.is_short_name
            || self.keywords != Keywords::default()
            || self.text.contains(['x', 'X'])
            || !is_plain(&self.tree)
    }
}

fn keywords(keywords: Keywords) -> String {
    let edge = match (keywords.advantage, keywords.disadvantage) {
        (true, true) => "advantage and disadvantage cancel: ",
        (true, false) => "advantage: ",
        (false, true) => "disadvantage: ",
        (false, false) => "",
    };
    format!("{edge}{}", if keywords.critical { "critical hit, twice the dice: " } else { "" })
}
