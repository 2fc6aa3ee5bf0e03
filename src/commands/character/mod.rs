//! `/character`: named sets of macros, which go to every server with their player.

mod entries;
mod import;
mod roster;
mod stored;

pub use import::CharacterReader;

use crate::app::reply::Reply;
use crate::app::{Feature, Topic, declared};

pub const FEATURE: Feature = Feature {
    groups: &[("character", "Your characters: bonuses and attacks by name")],
    topics: &[Topic {
        name: "character",
        aliases: &["characters", "sheet", "pathbuilder"],
        summary: "type a bonus once, or import it, and roll it by name",
        example: "character use name:Borin",
        commands: &[
            declared::<roster::UseCharacter>(),
            declared::<entries::SetEntry>(),
            declared::<import::ImportCharacter>(),
            declared::<entries::EditCharacter>(),
            declared::<roster::ShowCharacter>(),
            declared::<entries::RemoveEntry>(),
            declared::<roster::ListCharacters>(),
            declared::<roster::DeleteCharacter>(),
        ],
        page: |lines| {
            let note = "An entry is a macro, and one with a name of one word can stand wherever a number can, as in d20+dex.";
            Reply::private().title("Characters").lines(lines).line("").line(note)
        },
    }],
    buttons: &[declared::<entries::SaveSheet>(), declared::<entries::ReopenSheet>()],
};
