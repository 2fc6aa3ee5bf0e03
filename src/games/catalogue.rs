//! The games that can be rolled: those in `games/`, and a server's own.

use std::sync::{Arc, LazyLock};

use include_dir::{Dir, include_dir};

use super::file::{Checked, require};
use super::game::{Game, Typed};
use crate::language::cursor::Cursor;
use crate::language::parse::{Grammar, notation, sees_form, starts_roll};

/// Read when first wanted, which plain dice never are.
static BUILT_IN: LazyLock<Vec<Arc<Game>>> = LazyLock::new(|| {
    static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/games");
    let read = |file: &include_dir::File<'_>| {
        let source = file.contents_utf8().unwrap_or_default();
        Game::parse(source)
            .unwrap_or_else(|error| panic!("{}: {}", file.path().display(), error.in_words(source)))
    };
    let mut games: Vec<_> = FILES.files().map(read).map(Arc::new).collect();
    games.sort_by_cached_key(|game| game.title().to_lowercase());
    games
});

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

    /// The game whose roll comes next. A server's own wins, should a later release take its word.
    pub fn read<'c>(&self, cursor: Cursor<'c>) -> Option<(&Arc<Game>, Typed<'c>)> {
        if sees_form(cursor) {
            return None;
        }
        let longest = |games: &'_ [Arc<Game>]| {
            let rolls =
                games.iter().enumerate().filter_map(|(at, game)| Some((at, game.read(cursor)?)));
            rolls.max_by_key(|(_, typed)| (typed.end.position(), typed.numbers.is_some()))
        };
        let own = longest(&self.0).map(|(at, typed)| (&self.0[at], typed));
        own.or_else(|| longest(&BUILT_IN).map(|(at, typed)| (&BUILT_IN[at], typed)))
    }

    /// Refuses a new game if any of these, or dice, are typed as it is.
    pub fn check_room_for(&self, game: &Game) -> Checked<()> {
        let file = &game.file;
        for word in [&file.word].into_iter().chain(&file.also) {
            let heads = game
                .heads
                .iter()
                .zip(file.heads.get_ref())
                .map(|(head, place)| (head.sample(word.get_ref()), place));
            for (text, place) in [(word.get_ref().clone(), word)].into_iter().chain(heads) {
                let mut cursor = Cursor::new(&text);
                if let Some((other, _)) = self.read(cursor) {
                    require(
                        false,
                        place,
                        format!("“{text}” is taken by {}. Choose another word.", other.title()),
                    )?;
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
