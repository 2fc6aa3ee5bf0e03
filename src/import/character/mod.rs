//! Characters in other programs' files. This tells whose file it is, and each program has a reader.

mod beyond;
mod fifth_edition;
mod file;
mod foundry;
mod pathbuilder;
#[cfg(test)]
mod tests;

use serde_json::Value;

pub use self::file::Imported;
use crate::base::budget;
use crate::party::character::CharacterError;

/// Files that get mistaken for these, each with a field that only it has.
const OTHERS: [(&str, &str); 8] = [
    ("/data/serverMessage", "D&D Beyond's answer for a character that is not public"),
    ("/system/build", "a Foundry pf2e actor"),
    ("/system/details/keyability", "a Foundry pf2e actor"),
    ("/results", "a Foundry table, for /pm import"),
    ("/oddtome", "a file of tables, for /pm import"),
    ("/character/attribs", "a Roll20 character"),
    ("/prototypeToken", "a Foundry actor of another game"),
    ("/system", "a Foundry item or other document"),
];

pub fn import(text: &str) -> Result<Imported, CharacterError> {
    budget::spend(50 * text.len());
    let other = |what: String| CharacterError::OtherFile(format!("That is {what}"));
    let file: Value = serde_json::from_str(text).map_err(|error| {
        other(format!(
            "not JSON, or is cut short (see line {}, column {})",
            error.line(),
            error.column()
        ))
    })?;
    let system = if file["system"].is_object() { &file["system"] } else { &file["data"] };
    let build = if file["build"].is_object() { &file["build"] } else { &file };
    let is_beyond = |sheet: &&Value| sheet["classes"].is_array() && sheet["stats"].is_array();
    let imported = if build["proficiencies"].is_object() && build["abilities"].is_object() {
        pathbuilder::read(build)
    } else if system["skills"]["ath"].is_object() && system["abilities"]["str"].is_object() {
        foundry::read(&file, system)
    } else if let Some(character) =
        [&file["data"], &file["character"], &file].into_iter().find(is_beyond)
    {
        beyond::read(character)
    } else {
        let known = OTHERS.iter().find(|(field, _)| file.pointer(field).is_some());
        Err(other(known.map_or("JSON of some other kind", |it| it.1).to_owned()))
    }?;
    imported.character.check_size().map(|()| imported)
}
