//! Answering an ordinary message.

use std::panic::AssertUnwindSafe;
use std::sync::PoisonError;
use std::time::Instant;

use futures_util::FutureExt;
use reqwest::{Method, StatusCode};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use serenity::all::{GuildId, MessageId};

use super::bot::Bot;
use super::interaction::User;
use super::message::Message;
use super::metrics::Ending;
use super::post::Post;
use super::reading::Asked;
use super::respond::log;
use crate::command::{Call, Caller, Error, Limits, Result};
use crate::features::{self, roll};
use crate::ids::{ChannelId, Realm, UserId};
use crate::reply::{Audience, Delivery, Line, Reply};

#[derive(Deserialize)]
struct Incoming {
    id: MessageId,
    channel_id: serenity::all::ChannelId,
    guild_id: Option<GuildId>,
    author: User,
    member: Option<Member>,
    content: String,
    #[serde(rename = "type", default)]
    kind: u8,
}

#[derive(Deserialize)]
struct Member {
    nick: Option<String>,
}

#[derive(Serialize)]
struct Outgoing<'a> {
    #[serde(flatten)]
    message: &'a Message,
    message_reference: Value,
    /// With this, a request that is retried cannot post twice.
    nonce: MessageId,
    enforce_nonce: bool,
}

/// `own_id` is the bot's, which a mention holds.
pub async fn on_message(bot: &Bot, payload: &RawValue, own_id: u64) {
    const PLAIN_OR_REPLY: [u8; 2] = [0, 19];

    let Ok(message) = serde_json::from_str::<Incoming>(payload.get()) else {
        return tracing::debug!("a message could not be read");
    };
    let asked = bot.reading.find(&message.content, own_id, message.guild_id.is_none());
    let Some(asked) =
        asked.filter(|_| !message.author.bot && PLAIN_OR_REPLY.contains(&message.kind))
    else {
        return;
    };
    let call = Call::new(bot.app.clone(), message.caller());
    // To say "busy" in the channel would only add to the flood.
    let Ok(_ticket) = bot.commands.try_enter(&call.caller) else { return };
    if bot.rest.is_stale(message.id.get()).await {
        return tracing::warn!("dropped a message that is over 30 seconds old");
    }
    let start = Instant::now();
    let outcome = AssertUnwindSafe(answer(&call, asked)).catch_unwind().await;
    let outcome = outcome.unwrap_or_else(|_| Err(Error::internal("a command panicked")));
    let ending = Ending::of(&outcome);
    let reply = match outcome {
        Ok(None) => return,
        Ok(Some(reply)) => reply,
        Err(error) => {
            log(&error);
            error.into_reply()
        }
    };
    let answer = Message::prepare(Post::from(reply.to(Audience::Channel)), &call).await;
    let ending = if post(bot, &message, answer).await { ending } else { Ending::Lost };
    bot.metrics.count("message", ending, start.elapsed());
}

impl Incoming {
    /// A message does not say what its author may do, so in a server no one is a GM.
    fn caller(&self) -> Caller {
        let user = UserId(self.author.id.get());
        Caller {
            user,
            name: self.author.name(self.member.as_ref().and_then(|it| it.nick.as_ref())),
            realm: self.guild_id.map_or(Realm::Person(user), |it| Realm::Server(it.get())),
            channel: ChannelId(self.channel_id.get()),
            is_overheard: self.guild_id.is_some(),
            manages_realm: self.guild_id.is_none(),
            roles: Vec::new(),
            limits: Limits::CHAT,
            seed: None,
            dialect: None,
        }
    }
}

async fn answer(call: &Call, asked: Asked) -> Result<Option<Reply>> {
    let line = match asked {
        Asked::Line(line) => line,
        _ if !call.settings().await.is_ok_and(|settings| settings.typed) => return Ok(None),
        Asked::Prefixed(dice) => format!("roll {dice}"),
        Asked::Inline(texts) => return roll::inline(call, texts).await,
    };
    let (command, request) = features::line::request(&line, features::commands())?;
    let is_private =
        ["private", "gm"].iter().any(|it| request.options.get(*it) == Some(&json!(true)));
    if call.caller.is_overheard && (is_private || !command.may_be_overheard) {
        return Err(Error::overheard(command.path));
    }
    match features::run(request, call).await {
        Ok(Reply { delivery: Delivery::Form(_), .. }) => {
            Err(Error::input(format!("A message cannot open a form, so use /{}.", command.path)))
        }
        // The same words follow every refusal of these, so that they confirm no secret.
        Err(error @ Error::Refused(_))
            if call.caller.is_overheard && command.path.contains(' ') =>
        {
            let note = Line::from("What is secret or for a GM takes ")
                .code(format!("/{}", command.path))
                .text(".");
            Ok(Some(error.into_reply().line(note)))
        }
        outcome => outcome.map(Some),
    }
}

/// Tells whether Discord took it.
async fn post(bot: &Bot, to: &Incoming, message: Message) -> bool {
    let message_reference = json!({ "message_id": to.id, "fail_if_not_exists": false });
    let body = Outgoing { message: &message, message_reference, nonce: to.id, enforce_nonce: true };
    let (path, id) = (format!("/channels/{}/messages", to.channel_id), to.id.get());
    let outcome = bot.rest.send(Method::POST, &path, &body, &message.uploads).await;
    match &outcome {
        Ok(()) => tracing::info!(id, "answered a message"),
        Err(error) if error.status() == Some(StatusCode::FORBIDDEN) => {
            let channel = to.channel_id.get();
            if bot
                .forbidden
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .put(channel, ())
                .is_none()
            {
                tracing::warn!(
                    channel,
                    "a permission is missing here: answering a message takes Send Messages, Embed Links, Attach Files and Read Message History"
                );
            }
        }
        Err(error) => tracing::error!(id, %error, "the answer to a message was lost"),
    }
    outcome.is_ok()
}
