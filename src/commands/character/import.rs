//! `/character import`. Only the entries are stored, and never the file.

use serde::{Deserialize, Serialize};

use super::roster::json_of;
use super::stored;
use crate::app::reply::{Example, Line, Reply};
use crate::app::{Call, Command, Error, FileReader, Kind, Opt, Result};
use crate::base::words::shortened;
use crate::commands::track;
use crate::import::character;
use crate::import::character::Imported;
use crate::import::plain_text;
use crate::party::character::Character;

#[derive(Deserialize)]
pub struct ImportCharacter {}

impl Command for ImportCharacter {
    const PATH: &str = "character import";
    const DESCRIPTION: &str = "Make or update a character from Pathbuilder 2e or Foundry's dnd5e";
    const OPTIONS: &[Opt] = &[Kind::File.required("file", "The character, exported as JSON")];
    const EXAMPLES: &[&str] =
        &["character import file:borin.json · from D&D Beyond, Pathbuilder 2e or Foundry's dnd5e"];

    async fn run(self, call: &Call) -> Result<Reply> {
        let file = call.take_upload().ok_or(Error::Unreadable)?;
        let reader = CharacterReader { file_name: shortened(&file.name, 60).into_owned() };
        let Imported { character: mut new, source, left_out, unknown } =
            call.read_file(reader, file.bytes).await?;
        let (character, kept) = stored::change_and_play(call, Character::new(&new.name)?, |old| {
            let kept = new.keep_from(old.clone());
            *old = new;
            Ok(kept)
        })
        .await?;

        track::take_maximums(call, &character).await?;

        let listed = |lead: &str, names: &[String]| {
            (!names.is_empty())
                .then(|| Line::from(lead).user(shortened(&names.join(", "), 600)).text("."))
        };
        let summary = format!(
            " is in use here, with {} entries from {source}. See them: ",
            character.macros().len()
        );
        let reply = Reply::private()
            .line(
                Line::new()
                    .user_bold(&character.name)
                    .text(summary)
                    .example(Example::of("character show")),
            )
            .line(left_out.as_str())
            .lines(listed("Kept as you set them, though the file differs: ", &kept));
        let mut json = json_of(&character);
        json["warnings"] = [left_out]
            .into_iter()
            .chain(unknown.iter().map(|it| format!("Not worked out: {it}")))
            .collect();
        Ok(listed("I could not work out ", &unknown)
            .into_iter()
            .fold(reply, Reply::warning)
            .json(json))
    }
}

#[derive(Serialize, Deserialize)]
pub struct CharacterReader {
    /// Empty for a pipe.
    file_name: String,
}

impl FileReader for CharacterReader {
    const NAME: &str = "character";
    type Output = Imported;

    fn read(self, bytes: &[u8]) -> std::result::Result<Imported, String> {
        let text = plain_text(bytes).map_err(|error| error.to_string())?;
        character::import(&text).map_err(|error| match self.file_name.as_str() {
            "" => error.to_string(),
            name => format!("{name}: {error}"),
        })
    }
}
