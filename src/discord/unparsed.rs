//! Events that serenity could not parse. It refuses a whole one for one odd field.

use serde::Deserialize;
use serde_json::Value;
use serenity::all::{FullEvent, GuildId, InteractionType, UnknownEvent};

use super::arrival::Address;
use super::bot::Bot;
use super::events::apologise;
use super::membership::Sighting;

/// What Discord sells for profiles. It often changes their shapes, and we read none of them.
const ORNAMENTS: [&str; 3] = ["avatar_decoration_data", "collectibles", "primary_guild"];

/// Gives the event if it can be mended, and otherwise does for it what can be done.
///
/// serde's errors quote the payload, so none is logged.
pub async fn on_event(
    bot: &Bot,
    UnknownEvent { kind, mut value, .. }: UnknownEvent,
) -> Option<FullEvent> {
    strip_ornaments(&mut value);
    match kind.as_str() {
        "INTERACTION_CREATE" => return on_interaction(bot, value).await,
        "MESSAGE_CREATE" => match Deserialize::deserialize(&value) {
            Ok(new_message) => return Some(FullEvent::Message { new_message }),
            Err(_) => tracing::debug!("a message could not be read"),
        },
        "GUILD_CREATE" => {
            bot.sightings.tell(Sighting::Joined(GuildId::deserialize(&value["id"]).ok()?.get()));
        }
        // No shard then counts as accepted, so the watchdog ends the process.
        "READY" => tracing::error!("the gateway's READY could not be read"),
        _ => {}
    }
    None
}

async fn on_interaction(bot: &Bot, mut value: Value) -> Option<FullEvent> {
    let channel = value["channel"]["id"].clone();
    let fields = value.as_object_mut()?;
    // Discord calls these optional, and serenity does not.
    fields.entry("channel_id").or_insert(channel);
    fields.entry("locale").or_insert("en-US".into());
    if let Ok(interaction) = Deserialize::deserialize(&value) {
        return Some(FullEvent::InteractionCreate { interaction });
    }
    let is_typing = value["type"] == u8::from(InteractionType::Autocomplete);
    match Address::deserialize(&value) {
        Ok(address) => apologise(bot, &address, is_typing).await,
        Err(_) => tracing::error!("an interaction could not be read, even to answer it"),
    }
    None
}

/// The JSON parser has bounded the depth.
fn strip_ornaments(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|name, _| !ORNAMENTS.contains(&name.as_str()));
            fields.values_mut().for_each(strip_ornaments);
        }
        Value::Array(items) => items.iter_mut().for_each(strip_ornaments),
        _ => {}
    }
}
