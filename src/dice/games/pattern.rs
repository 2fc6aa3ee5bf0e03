//! How a game, or one of its options, is typed.

use super::file::{Checked, GameError, Text, require};
use crate::dice::syntax::condition::Comparison;
use crate::dice::syntax::cursor::Cursor;
use crate::dice::syntax::parse::{check_sign, is_reserved};

/// Such as `@{pool}`, `vs {target}`, `{+bonus}` or `adv: edge=1`.
#[derive(Debug)]
pub struct Pattern {
    tokens: Vec<Token>,
    /// What typing it adds to these numbers.
    adds: Vec<(String, i64)>,
}

#[derive(Debug, PartialEq)]
enum Token {
    /// The game's word.
    Word,
    Text(String),
    /// Any number of them, or none.
    Space,
    /// `vs`, `dc` or `>=`.
    Versus,
    Number(String),
    Signed(String),
}

/// A number that was typed, and whether it adds to others of its name.
pub type Given<'p> = (&'p str, i64, bool);

pub fn check_name(name: &str, place: &Text) -> Checked<()> {
    let is_name =
        !name.is_empty() && name.bytes().all(|it| it.is_ascii_lowercase()) && !is_reserved(name);
    require(
        is_name,
        place,
        format!(
            "“{name}” cannot be a name. Use letters from a to z, and no word of the dice such as d or adv."
        ),
    )
}

impl Pattern {
    pub fn parse(text: &Text) -> Checked<Self> {
        let mistake = || {
            GameError::at(
                text,
                "This should look like “@{pool}”, “vs {target}”, “{+bonus}” or “adv: edge=1”.",
            )
        };
        let lowered = text.get_ref().to_lowercase();
        let (mut rest, adds) = lowered.split_once(':').unwrap_or((&lowered, ""));
        let mut pattern = Self { tokens: Vec::new(), adds: Vec::new() };
        while let Some(first) = rest.chars().next() {
            let length = match first {
                '{' => rest.find('}').ok_or_else(mistake)? + 1,
                '@' | ' ' => 1,
                _ => rest.find(['{', '@', ' ']).unwrap_or(rest.len()),
            };
            pattern.tokens.push(match &rest[..length] {
                "@" => Token::Word,
                " " => Token::Space,
                "vs" => Token::Versus,
                token if first != '{' => Token::Text(token.into()),
                token if token.starts_with("{+") => Token::Signed(token[2..length - 1].into()),
                token => Token::Number(token[1..length - 1].into()),
            });
            rest = &rest[length..];
        }
        for add in adds.split_terminator(',') {
            let (name, number) = add.split_once('=').ok_or_else(mistake)?;
            pattern.adds.push((
                name.trim().into(),
                number.trim().parse::<i16>().map_err(|_| mistake())?.into(),
            ));
        }
        if let ([Token::Text(flag)], []) = (&pattern.tokens[..], &pattern.adds[..]) {
            pattern.adds.push((flag.clone(), 1));
        }
        pattern.names().try_for_each(|name| check_name(name, text))?;
        if pattern.tokens.iter().all(|it| *it == Token::Space) {
            Err(mistake())
        } else {
            Ok(pattern)
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        let typed = self.tokens.iter().filter_map(|token| match token {
            Token::Number(name) | Token::Signed(name) => Some(name.as_str()),
            _ => None,
        });
        typed.chain(self.adds.iter().map(|(name, _)| name.as_str()))
    }

    pub fn has_word(&self) -> bool {
        self.tokens.contains(&Token::Word)
    }

    pub fn ends_in_space(&self) -> bool {
        self.tokens.last() == Some(&Token::Space)
    }

    /// Some text that it matches.
    pub fn sample(&self, word: &str) -> String {
        let text = |token| match token {
            &Token::Word => word,
            Token::Text(text) => text,
            Token::Space => " ",
            Token::Versus => "vs",
            Token::Number(_) => "2",
            Token::Signed(_) => "+2",
        };
        self.tokens.iter().map(text).collect()
    }

    /// Where it ends if it comes next, and the numbers that it gives.
    pub fn read<'c>(
        &self,
        mut cursor: Cursor<'c>,
        word: &str,
    ) -> Option<(Cursor<'c>, Vec<Given<'_>>)> {
        let mut given = Vec::new();
        let mut is_target = false;
        for token in &self.tokens {
            match token {
                Token::Word => cursor = cursor.after(word)?,
                Token::Text(text) => cursor = cursor.after(text)?,
                Token::Space => cursor.skip_spaces(),
                Token::Versus => {
                    is_target = check_sign(&mut cursor)
                        .filter(|&it| it == Comparison::AtLeast)
                        .map(|_| true)?
                }
                Token::Number(name) => {
                    cursor.skip_spaces();
                    let number = if is_target { cursor.signed_number() } else { cursor.number() };
                    given.push((name.as_str(), number.ok()??, false));
                }
                Token::Signed(name) => {
                    let sign = cursor.eat_one_of(&[("+", 1), ("-", -1)])?;
                    cursor.skip_spaces();
                    // The 1 of `+1d6` is no bonus.
                    if cursor.sees_dice() {
                        return None;
                    }
                    given.push((name, sign * cursor.signed_number().ok()??, true));
                }
            }
        }
        given.extend(self.adds.iter().map(|(name, number)| (name.as_str(), *number, true)));
        Some((cursor, given))
    }
}
