//! The options of a slash command, as its struct takes them.

use serde_json::json;
use serenity::all::{CommandData, CommandDataOptionValue as Given};

use super::download::Upload;
use super::suggestions::meant;
use crate::app::reply::Options;
use crate::app::{Call, Declaration, Error, Kind, Opt, Place, Result, Typing};

/// Each of the command's options that was given, in the order in which they are declared.
fn given<'a>(
    command: &Declaration,
    data: &'a CommandData,
) -> impl Iterator<Item = (&'static Opt, &'a Given)> + use<'a> {
    let given = match data.options.first().map(|first| &first.value) {
        Some(Given::SubCommand(options)) => options,
        _ => &data.options,
    };
    let value = |option: &Opt| Some(&given.iter().find(|it| it.name == option.name)?.value);
    command.options(Place::Chat).filter_map(move |option| Some((option, value(option)?)))
}

/// The option that is being typed, and its text so far.
pub fn focused<'a>(
    command: &Declaration,
    data: &'a CommandData,
) -> Option<(&'static Opt, &'a str)> {
    given(command, data).find_map(|(option, value)| match value {
        Given::Autocomplete { value, .. } => Some((option, value.as_str())),
        _ => None,
    })
}

/// The options but for any that is still being typed. An attachment is there as an [`Upload`].
pub async fn typed(call: &Call, command: &Declaration, data: &CommandData) -> Result<Options> {
    let mut options = Options::new();
    for (option, value) in given(command, data) {
        let value = match (option.kind, value) {
            (_, Given::Autocomplete { .. }) => continue,
            (Kind::File, Given::Attachment(id)) => match data.resolved.attachments.get(id) {
                Some(attachment) => json!(Upload::from(attachment)),
                None => continue,
            },
            (Kind::Text, Given::String(typed)) => {
                meant(option, Typing { call, typed, others: &options }).await.into()
            }
            (Kind::Choice(words), &Given::Integer(at)) => {
                json!(words.get(at as usize).ok_or(Error::Unreadable)?)
            }
            (Kind::Count, Given::Integer(count)) => count.to_string().into(),
            (Kind::Integer, &Given::Integer(number)) => number.into(),
            (Kind::Role, Given::Role(id)) => id.get().into(),
            (Kind::Person, Given::User(id)) => id.get().into(),
            (_, &Given::Boolean(is_on)) => is_on.into(),
            _ => return Err(Error::Unreadable),
        };
        options.insert(option.name.to_owned(), value);
    }
    Ok(options)
}
