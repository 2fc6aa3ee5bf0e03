//! `/game`: the games that can be rolled here, and a server's own.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::visible::VisibleMacros;
use crate::app::reply::{Example, Line, Reply, escaped};
use crate::app::{Call, Command, Error, FileReader, Kind, Opt, Result, Suggestion, Typing};
use crate::base::words::{closest, grouped, shortened};
use crate::dice::Script;
use crate::dice::games::{Game, GameError, Games, MAX_FILE_BYTES};

/// For each server.
const MAX_GAMES: usize = 25;

const GAME: Opt = Kind::Text.required("game", "Its word or its title").suggesting(&suggest);

async fn games(call: &Call) -> Result<Games> {
    let visible = VisibleMacros::of(call).await?;
    call.compute(move || visible.games()).await
}

/// The games with this in a word or title, the best matches first.
fn matching<'g>(games: &'g Games, typed: &str) -> Vec<&'g Arc<Game>> {
    let typed = typed.trim().to_lowercase();
    let rank = |game: &Game| {
        let title = game.title().to_lowercase();
        let tests = [
            game.words().any(|it| it == typed),
            title == typed,
            title.starts_with(&typed),
            game.words().any(|it| it.starts_with(&typed)),
            title.contains(&typed),
        ];
        tests.iter().position(|&holds| holds)
    };
    let mut found: Vec<_> = games.all().filter(|game| rank(game).is_some()).collect();
    found.sort_by_cached_key(|game| rank(game));
    found
}

async fn suggest(Typing { call, typed, .. }: Typing<'_>) -> Result<Vec<Suggestion>> {
    let games = games(call).await?;
    let suggestion = |game: &Arc<Game>| {
        // A few share a word, as `dh 45` and `dh 4d10` do.
        let is_first =
            games.all().find(|it| it.word() == game.word()).is_some_and(|it| Arc::ptr_eq(it, game));
        Suggestion::new(
            format!("{}: {}", game.word(), game.title()),
            if is_first { game.word() } else { game.title() },
        )
    };
    Ok(matching(&games, typed).into_iter().map(suggestion).collect())
}

async fn find(call: &Call, typed: &str) -> Result<Arc<Game>> {
    let games = games(call).await?;
    matching(&games, typed).first().map(|&game| Arc::clone(game)).ok_or_else(|| {
        let guess = closest(typed, games.all().flat_map(|game| game.words().chain([game.title()])));
        let guess = guess.map(|guess| format!(" Did you mean “{guess}”?")).unwrap_or_default();
        Error::input(format!("There is no game “{}” here.{guess}", shortened(typed, 50)))
            .or_example(Example::of("game list"))
    })
}

fn described(reply: Reply, game: &Game) -> Reply {
    let examples = game.examples().map(|(dice, _)| {
        Line::new().example(Example::of("roll").with("dice", shortened(&dice, 100)))
    });
    let help = Some(game.help())
        .filter(|help| !help.is_empty())
        .map(|help| Line::new().user(shortened(help, 1_000)));
    reply
        .lines(help)
        .line(Line::from("It takes ").user(shortened(game.takes(), 400)).text("."))
        .lines(examples)
        .json(summary(game))
}

fn summary(game: &Game) -> serde_json::Value {
    let examples: Vec<_> = game.examples().map(|(dice, _)| dice).collect();
    json!({ "word": game.word(), "title": game.title(), "help": game.help(), "takes": game.takes(), "examples": examples })
}

fn file_of(reply: Reply, word: &str, source: &str) -> Reply {
    reply.file(format!("{word}.toml"), escaped(source).into())
}

#[derive(Deserialize)]
pub struct ListGames {}

impl Command for ListGames {
    const PATH: &str = "game list";
    const MAY_BE_OVERHEARD: bool = true;
    const DESCRIPTION: &str = "List the games that can be rolled here";
    const EXAMPLES: &[&str] = &["game list · every game, with its word"];

    async fn run(self, call: &Call) -> Result<Reply> {
        let games = games(call).await?;
        let lines = |games: &mut dyn Iterator<Item = &Arc<Game>>| {
            Vec::from_iter(
                games.map(|game| Line::new().user(format!("{} · {}", game.word(), game.title()))),
            )
        };
        let own = games.own();
        let mut reply = Reply::private();
        if !own.is_empty() {
            reply = reply.title("Added here").lines(lines(&mut own.iter()));
        }
        let more = Line::from("Each has a page: ").example(Example::of(ShowGame::EXAMPLES[0]));
        let all: Vec<_> = games.all().map(|game| summary(game)).collect();
        Ok(reply
            .title("Games")
            .lines(lines(&mut games.all().skip(own.len())))
            .line("")
            .line(more)
            .json(json!({ "games": all })))
    }
}

#[derive(Deserialize)]
pub struct ShowGame {
    game: String,
}

impl Command for ShowGame {
    const PATH: &str = "game show";
    const MAY_BE_OVERHEARD: bool = true;
    const DESCRIPTION: &str = "A game's rule, with examples";
    const OPTIONS: &[Opt] = &[GAME];
    const EXAMPLES: &[&str] = &["game show game:vtm · its rule, and what to type"];

    async fn run(self, call: &Call) -> Result<Reply> {
        let game = find(call, &self.game).await?;
        Ok(described(Reply::private().title(Line::new().user(game.title())), &game))
    }
}

#[derive(Deserialize)]
pub struct GameSource {
    game: String,
}

impl Command for GameSource {
    const PATH: &str = "game source";
    const DESCRIPTION: &str = "Get a game's file, to make your own from";
    const OPTIONS: &[Opt] = &[GAME];
    const EXAMPLES: &[&str] = &["game source game:pbta · its file; change the word and a rule"];

    async fn run(self, call: &Call) -> Result<Reply> {
        let game = find(call, &self.game).await?;
        let reply = Reply::private().title(Line::from("The file of ").user(game.title()));
        Ok(file_of(reply, game.word(), &game.source)
            .json(json!({ "word": game.word(), "text": game.source })))
    }
}

async fn must_be_gm(call: &Call) -> Result<()> {
    if call.is_gm().await? {
        return Ok(());
    }
    Err(Error::input("Only a GM can add or remove a game.").or_example(Example::of("game list")))
}

#[derive(Deserialize)]
pub struct AddGame {}

impl Command for AddGame {
    const PATH: &str = "game add";
    const DESCRIPTION: &str = "Add a game of your own, or replace one (GMs only)";
    const OPTIONS: &[Opt] = &[Kind::File.required("file", "A game's TOML file")];
    const EXAMPLES: &[&str] = &["game add file:house.toml · your house rule, with exact odds"];

    async fn run(self, call: &Call) -> Result<Reply> {
        must_be_gm(call).await?;
        let refusal =
            |cause: String| Error::input(cause).or_example(Example::of(GameSource::EXAMPLES[0]));
        let file = call.take_upload().ok_or(Error::Unreadable)?;
        let source = call.read_file(GameReader {}, file.bytes).await;
        let source =
            source.map_err(|error| error.or_example(Example::of(GameSource::EXAMPLES[0])))?;
        let games = games(call).await?;
        let check = move || {
            let checked = Game::parse(&source).and_then(|game| {
                games
                    .without(game.word())
                    .check_room_for(&game)
                    .and_then(|()| Script::try_out(game))
            });
            checked.map_err(|error| explained(&error, &source))
        };
        let game = call.compute(check).await?.map_err(refusal)?;

        let mut change = call.begin_change(call.caller.realm).await?;
        let stored = change.games().await?;
        let old = stored.iter().find(|(word, _)| word == game.word());
        if old.is_none() && stored.len() >= MAX_GAMES {
            let cause = format!(
                "The limit is {MAX_GAMES} games of your own, and this would make {}. Remove one first.",
                MAX_GAMES + 1
            );
            return Err(Error::input(cause).or_example(Example::of("game list")));
        }
        change.save_game(game.word(), &game.source).await?;
        change.commit().await?;
        let verb = if old.is_some() { "Replaced " } else { "Added " };
        Ok(described(Reply::private().title(Line::from(verb).user(game.title())), &game))
    }
}

/// Gives the text of a game's file once it has parsed, which the bot then does for itself.
#[derive(Serialize, Deserialize)]
pub struct GameReader {}

impl FileReader for GameReader {
    const NAME: &str = "game";
    type Output = String;

    fn read(self, bytes: &[u8]) -> std::result::Result<String, String> {
        if bytes.len() > MAX_FILE_BYTES {
            return Err(format!(
                "A game's file may have {} bytes, and this has {}.",
                grouped(MAX_FILE_BYTES),
                grouped(bytes.len())
            ));
        }
        let (source, _, is_garbled) = encoding_rs::UTF_8.decode(bytes);
        if is_garbled {
            return Err("A game's file is text. Save it as UTF-8.".into());
        }
        Game::parse(&source).map_err(|error| explained(&error, &source))?;
        Ok(source.into_owned())
    }
}

fn explained(error: &GameError, source: &str) -> String {
    shortened(&error.in_words(source), 600).into_owned()
}

#[derive(Deserialize)]
pub struct RemoveGame {
    game: String,
}

impl Command for RemoveGame {
    const PATH: &str = "game remove";
    const DESCRIPTION: &str = "Remove a game that was added here (GMs only)";
    const OPTIONS: &[Opt] = &[GAME];
    const EXAMPLES: &[&str] = &["game remove game:house"];

    async fn run(self, call: &Call) -> Result<Reply> {
        must_be_gm(call).await?;
        let typed = self.game.trim().to_lowercase();
        let games = games(call).await?;
        let titled = games.own().iter().find(|game| game.title().to_lowercase() == typed);
        let word = titled
            .filter(|_| games.own().iter().all(|it| it.word() != typed))
            .map_or(typed.as_str(), |game| game.word());
        let mut change = call.begin_change(call.caller.realm).await?;
        let source = change.delete_game(word).await?.ok_or_else(|| {
            Error::input(format!(
                "No game “{}” has been added here, and a built-in one stays.",
                shortened(word, 50)
            ))
            .or_example(Example::of("game list"))
        })?;
        change.commit().await?;
        let reply = Reply::private()
            .title(Line::from("Removed ").user(word))
            .line("This is its file, should you want it back.");
        Ok(file_of(reply, word, &source).json(json!({ "word": word, "text": source })))
    }
}
