//! The options of a slash command, as its struct takes them.

use serde_json::{Value, json};

use super::bot::Bot;
use super::download::Attachment;
use super::interaction::Data;
use super::suggestions::meant;
use crate::command::{Call, Declaration, Error, Kind, Opt, Place, Result, Ticket, Typing};
use crate::reply::Options;

/// An attachment past this size waits for its turn.
const MAX_SMALL_FILE: usize = 256 << 10;

/// Each of the command's options that was given, in the order in which they are declared.
pub fn given<'a>(
    command: &Declaration,
    data: &'a Data,
) -> impl Iterator<Item = (&'static Opt, &'a Data)> + use<'a> {
    let (_, given) = data.command();
    command
        .options(Place::Chat)
        .filter_map(|option| Some((option, given.iter().find(|it| it.name == option.name)?)))
}

/// The options but for any attachment, and any that is still being typed.
pub async fn typed(call: &Call, command: &Declaration, data: &Data) -> Result<Options> {
    let mut options = Options::new();
    for (option, Data { value, focused, .. }) in given(command, data) {
        let value = match (option.kind, value) {
            _ if *focused => continue,
            (Kind::File, _) => continue,
            (Kind::Text, Value::String(typed)) => {
                Some(meant(option, Typing { call, typed, others: &options }).await.into())
            }
            (Kind::Choice(words), _) => {
                value.as_u64().and_then(|at| words.get(at as usize)).map(|it| json!(it))
            }
            (Kind::Count, _) => value.as_i64().map(|count| count.to_string().into()),
            (Kind::Role | Kind::Person, _) => {
                value.as_str().and_then(|id| id.parse::<u64>().ok()).map(Value::from)
            }
            _ => Some(value.clone()),
        };
        options.insert(option.name.to_owned(), value.ok_or(Error::Unreadable)?);
    }
    Ok(options)
}

/// All the options, and a ticket to hold for as long as a large attachment is in memory.
pub async fn all(
    bot: &Bot,
    call: &Call,
    command: &Declaration,
    data: &Data,
) -> Result<(Options, Option<Ticket>)> {
    let (mut options, mut ticket) = (typed(call, command, data).await?, None);
    for (option, Data { value: id, .. }) in given(command, data) {
        if option.kind != Kind::File {
            continue;
        }
        let attachment = data.resolved["attachments"][id.as_str().unwrap_or_default()].clone();
        let attachment: Attachment =
            serde_json::from_value(attachment).or(Err(Error::Unreadable))?;
        if attachment.size > MAX_SMALL_FILE && ticket.is_none() {
            ticket = Some(bot.attachments.enter(&call.caller, false).await?);
        }
        let file = attachment.download(&bot.rest).await?;
        options.insert(option.name.to_owned(), call.compute(move || json!(file)).await?);
    }
    Ok((options, ticket))
}
