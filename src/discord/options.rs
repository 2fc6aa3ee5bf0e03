//! The options of a slash command, as its struct takes them.

use serde_json::json;
use serenity::all::{CommandData, CommandDataOptionValue as Given};

use super::bot::Bot;
use super::download::download;
use super::suggestions::meant;
use crate::app::reply::Options;
use crate::app::{Call, Declaration, Error, Kind, Opt, Place, Result, Ticket, Typing};

/// An attachment past this size waits for its turn.
const MAX_SMALL_FILE: u32 = 256 << 10;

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

/// The options but for any attachment, and any that is still being typed.
pub async fn typed(call: &Call, command: &Declaration, data: &CommandData) -> Result<Options> {
    let mut options = Options::new();
    for (option, value) in given(command, data) {
        let value = match (option.kind, value) {
            (Kind::File, _) | (_, Given::Autocomplete { .. }) => continue,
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

/// Gives the call any attachment, and returns a ticket to hold while a large one is in memory.
pub async fn attach(
    bot: &Bot,
    call: &Call,
    command: &Declaration,
    data: &CommandData,
) -> Result<Option<Ticket>> {
    let Some(id) = given(command, data).find_map(|(_, value)| value.as_attachment_id()) else {
        return Ok(None);
    };
    let attachment = data.resolved.attachments.get(&id).ok_or(Error::Unreadable)?;
    let mut ticket = None;
    if attachment.size > MAX_SMALL_FILE {
        ticket = Some(bot.attachments.enter(&call.caller, false).await?);
    }
    call.attach(download(attachment, &bot.api.client).await?);
    Ok(ticket)
}
