//! The games that can be rolled: those in `games/`, and a server's own.

use std::sync::{Arc, LazyLock};

use include_dir::{Dir, include_dir};

use super::file::{Checked, GameError, require};
use super::game::{Game, Typed};
use crate::base::budget::Budget;
use crate::dice::syntax::cursor::Cursor;
use crate::dice::syntax::parse::{Grammar, notation, sees_form, starts_roll};

/// Read when first wanted, which plain dice never are.
static BUILT_IN: LazyLock<Vec<Arc<Game>>> = LazyLock::new(built_in);

fn built_in() -> Vec<Arc<Game>> {
    static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/games");
    let read = |file: &include_dir::File<'_>| {
        let source = file.contents_utf8().unwrap_or_default();
        Game::parse(source)
            .unwrap_or_else(|error| panic!("{}: {}", file.path().display(), error.in_words(source)))
    };
    // Were the first command's budget to run out here, the lock would be poisoned for all others.
    let (games, _) = Budget::UNLIMITED.run(|| FILES.files().map(read).map(Arc::new).collect());
    let mut games: Vec<_> = games.unwrap_or_default();
    games.sort_by_cached_key(|game| game.title().to_lowercase());
    games
}

/// The built-in games, with these of a server's own.
#[derive(Clone, Debug, Default)]
pub struct Games(Vec<Arc<Game>>);

impl FromIterator<Game> for Games {
    fn from_iter<I: IntoIterator<Item = Game>>(games: I) -> Self {
        Self(games.into_iter().map(Arc::new).collect())
    }
}

impl Games {
    pub fn own(&self) -> &[Arc<Game>] {
        &self.0
    }

    pub fn without(&self, word: &str) -> Self {
        Self(self.0.iter().filter(|game| game.word() != word).cloned().collect())
    }

    pub fn all(&self) -> impl DoubleEndedIterator<Item = &Arc<Game>> {
        self.0.iter().chain(BUILT_IN.iter())
    }

    /// The game whose roll comes next. A server's own beats a built-in one by reading further,
    /// or if a later release has taken its word.
    pub fn read<'c>(&self, cursor: Cursor<'c>) -> Option<(&Arc<Game>, Typed<'c>)> {
        if sees_form(cursor) {
            return None;
        }
        let own = longest(&self.0, cursor);
        let built_in = longest(&BUILT_IN, cursor);
        let is_shadowing = |(game, typed): &(&Arc<Game>, Typed<'_>)| {
            built_in.as_ref().is_some_and(|(other, its)| {
                its.end.position() >= typed.end.position()
                    && other.words().all(|word| game.words().all(|it| it != word))
            })
        };
        own.filter(|own| !is_shadowing(own)).or(built_in)
    }

    /// Refuses a new game if any of these, or dice, are typed as it is.
    pub fn check_room_for(&self, game: &Game) -> Checked<()> {
        let file = &game.file;
        for word in file.words() {
            let heads = game
                .heads
                .iter()
                .zip(file.heads.get_ref())
                .map(|(head, place)| (head.sample(word.get_ref()), place));
            for (text, place) in [(word.get_ref().clone(), word)].into_iter().chain(heads) {
                let mut cursor = Cursor::new(&text);
                if let Some((other, _)) = self.read(cursor) {
                    return Err(GameError::at(
                        place,
                        format!(
                            "“{text}” is taken by {}. Choose another word, or take this one out.",
                            other.title()
                        ),
                    ));
                }
                let is_dice = starts_roll(cursor) || notation(&mut cursor, Grammar::Stored).is_ok();
                require(
                    !is_dice,
                    place,
                    format!("“{text}” is already dice. Choose another word."),
                )?;
            }
        }
        Ok(())
    }
}

fn longest<'g, 'c>(
    games: &'g [Arc<Game>],
    cursor: Cursor<'c>,
) -> Option<(&'g Arc<Game>, Typed<'c>)> {
    let rolls = games.iter().filter_map(|game| Some((game, game.read(cursor)?)));
    rolls.max_by_key(|(game, typed)| {
        (typed.end.position(), typed.numbers.is_some(), game.file.means.is_none())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_files_are_read_whole_however_little_budget_is_left() {
        let spent = Budget { steps: 0, bytes: 0, is_trial: true };
        assert_eq!(spent.run(|| built_in().len()).0, Ok(BUILT_IN.len()));
    }
}
