//! What is done with each kind of interaction.

use std::time::Instant;

use serde_json::value::RawValue;

use super::bot::Bot;
use super::buttons::Press;
use super::exchange::Exchange;
use super::interaction::{Address, Data, Interaction, Kind};
use super::membership::{Sighting, Sightings};
use super::message::Message;
use super::metrics::Ending;
use super::respond::{PATIENCE, conduct, log};
use super::{options, suggestions};
use crate::command::{Call, Error, Result, Suggestion, Typing};
use crate::features;
use crate::ids::Realm;
use crate::reply::Request;

pub async fn on_interaction(bot: &Bot, payload: &RawValue, sightings: &Sightings) {
    // serde's errors quote the payload, so none is logged.
    let Ok(address) = serde_json::from_str::<Address>(payload.get()) else {
        return tracing::error!("an interaction could not be read, even to answer it");
    };
    let (id, mut exchange) = (address.id.get(), Exchange::new(&bot.rest, &address));
    if bot.rest.is_stale(id).await {
        return tracing::warn!(id, "dropped an interaction that is over 30 seconds old");
    }
    let interaction = serde_json::from_str::<Interaction>(payload.get()).ok();
    let Some((interaction, caller)) = interaction.as_ref().and_then(|it| Some((it, it.caller()?)))
    else {
        return apologise(&exchange).await;
    };
    if let Realm::Server(server) = caller.realm {
        sightings.tell(Sighting::Used(server));
    }
    exchange.source = interaction.source();
    let (call, data) = (Call::new(bot.app.clone(), caller), &interaction.data);
    match address.kind {
        Kind::Command => on_command(bot, &exchange, &call, data).await,
        Kind::Autocomplete => on_typing(bot, &exchange, &call, data).await,
        Kind::Press => on_press("button", bot, &exchange, &call, interaction, None).await,
        Kind::Form => {
            on_press("form", bot, &exchange, &call, interaction, data.typed().or(Some(""))).await
        }
        Kind::Unknown => apologise(&exchange).await,
    }
}

async fn on_command(bot: &Bot, exchange: &Exchange<'_>, call: &Call, data: &Data) {
    let (path, _) = data.command();
    let work = async {
        let command = features::find(&path)?;
        let options = options::all(bot, call, command, data).await;
        let (options, _ticket) = options.map_err(|error| command.explaining(error))?;
        Ok(features::run(Request { command: path.clone(), options }, call).await?.into())
    };
    conduct(
        features::find(&path).map_or("unknown", |it| it.path),
        bot,
        exchange,
        call,
        Box::pin(work),
    )
    .await;
}

async fn on_press(
    name: &'static str,
    bot: &Bot,
    exchange: &Exchange<'_>,
    call: &Call,
    interaction: &Interaction,
    typed: Option<&str>,
) {
    // A form that was opened before an upgrade may have this mark.
    let id = interaction.data.custom_id.trim_start_matches('~');
    let press = Press {
        call,
        id,
        is_forced_private: interaction.is_forced_private(),
        is_spent: false.into(),
    };
    if !conduct(name, bot, exchange, call, Box::pin(press.run(typed))).await {
        press.take_back().await;
    }
}

/// Answers with nothing if the suggestions fail or are late.
async fn on_typing(bot: &Bot, exchange: &Exchange<'_>, call: &Call, data: &Data) {
    let start = Instant::now();
    let outcome = tokio::time::timeout(PATIENCE, suggested(bot, call, data)).await;
    let mut ending = outcome.as_ref().map_or(Ending::Busy, Ending::of);
    let found = outcome.ok().and_then(|outcome| outcome.inspect_err(log).ok()).unwrap_or_default();
    if let Err(error) = exchange.suggest(suggestions::choices(found)).await {
        tracing::warn!(%error, "suggestions were lost");
        ending = Ending::Lost;
    }
    bot.metrics.count("autocomplete", ending, start.elapsed());
}

async fn suggested(bot: &Bot, call: &Call, data: &Data) -> Result<Vec<Suggestion>> {
    let _ticket = bot.suggestions.try_enter(&call.caller)?;
    let command = features::find(&data.command().0)?;
    let focused = options::given(command, data).find(|(_, given)| given.focused);
    let focused = focused.and_then(|(option, given)| option.suggester.zip(given.value.as_str()));
    let (suggester, typed) = focused.ok_or(Error::Unreadable)?;
    let others = &options::typed(call, command, data).await?;
    suggester.suggest(Typing { call, typed, others }).await
}

async fn apologise(exchange: &Exchange<'_>) {
    tracing::error!(id = exchange.address.id.get(), "an interaction could not be read");
    let outcome = match exchange.address.kind {
        Kind::Autocomplete => exchange.suggest(Vec::new()).await,
        _ => exchange.answer(Message::plain(Error::Unreadable.into_reply())).await,
    };
    if let Err(error) = outcome {
        tracing::error!(%error, "the answer was lost");
    }
}
