//! Games with rules of their own. To the rest of the dice a game is an ordinary tree to roll and a
//! judge of the result, so a new one is a file here and a line in [`GAMES`].

mod cthulhu;
mod forged;
mod game;
mod pbta;
mod savage;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use game::Game;
use game::Listing;

use crate::language::cursor::Cursor;
use crate::language::error::DiceError;
use crate::language::parse::{check_sign, comment};

const GAMES: [Listing; 4] = [savage::LISTING, forged::LISTING, cthulhu::LISTING, pbta::LISTING];

/// Whether the name of a game comes next.
pub fn starts_game(mut cursor: Cursor<'_>) -> bool {
    GAMES.iter().any(|listing| cursor.eat_word(listing.word))
}

/// Reads a game's roll, if one comes next, and leaves the cursor at its comment.
pub fn read(cursor: &mut Cursor<'_>) -> Result<Option<Arc<dyn Game>>, DiceError> {
    let start = cursor.position();
    let Some(listing) = GAMES.iter().find(|listing| cursor.eat_word(listing.word)) else {
        return Ok(None);
    };
    let Listing { name, takes, example, .. } = listing;
    let error = |message: String, span| DiceError::new(message).at(span).example(example);
    let Some(game) = (listing.read)(cursor) else {
        return Err(error(format!("{name} takes {takes}."), start..cursor.word_span().end));
    };
    let rest = cursor.after_spaces();
    if comment(*cursor).is_err() || looks_like_an_option(rest) {
        let message = format!("{name} has no such modifier. It takes {takes}.");
        return Err(error(message, rest.word_span()));
    }
    Ok(Some(game))
}

/// Whether a word such as `b1`, which another game would take, comes next.
fn looks_like_an_option(mut cursor: Cursor<'_>) -> bool {
    cursor.sees(char::is_alphabetic) && {
        let is_check = check_sign(&mut { cursor }).is_some();
        cursor.advance();
        is_check || cursor.sees_digit()
    }
}
