//! What is done with each kind of interaction.

use std::time::Instant;

use serenity::all::{
    ActionRowComponent, CommandData, CommandInteraction, ComponentInteraction,
    CreateAutocompleteResponse, ModalInteraction,
};
use tokio::time::timeout;

use super::arrival::{Address, Arrival};
use super::bot::Bot;
use super::buttons::{self, Press};
use super::download::attach;
use super::exchange::Exchange;
use super::membership::Sighting;
use super::message::Message;
use super::metrics::Ending;
use super::respond::{PATIENCE, conduct, log};
use super::{options, suggestions};
use crate::app::reply::Request;
use crate::app::{Call, Error, Result, Suggestion, Typing};
use crate::base::ids::Realm;
use crate::commands;

fn call_of(bot: &Bot, arrival: &Arrival<'_>) -> Call {
    let caller = arrival.caller();
    if let Realm::Server(server) = caller.realm {
        bot.sightings.tell(Sighting::Used(server));
    }
    bot.threads.note(&caller);
    Call::new(bot.app.clone(), caller)
}

pub async fn on_command(bot: &Bot, interaction: &CommandInteraction, path: &str) {
    let arrival = Arrival::from(interaction);
    let call = &call_of(bot, &arrival);
    let command = commands::find(path).ok();
    let work = async {
        let command = command.ok_or(Error::Unreadable)?;
        let explained = |error| command.explaining(error);
        let data = &interaction.data;
        let options = options::typed(call, command, data).await.map_err(explained)?;
        let request = Request { command: path.to_owned(), options };
        let _ticket = attach(bot.downloads(), call, &request).await.map_err(explained)?;
        Ok(commands::run(request, call).await?.into())
    };
    let name = command.map_or("unknown", |command| command.path);
    let exchange = Exchange::new(&bot.api, &arrival.address, None);
    conduct(name, bot, &exchange, call, Box::pin(work)).await;
}

pub async fn on_press(bot: &Bot, press: &ComponentInteraction) {
    run_button(bot, &press.into(), &press.data.custom_id, None).await;
}

pub async fn on_form(bot: &Bot, form: &ModalInteraction) {
    // Format 2 allows this mark, which means nothing.
    let mut arrival = Arrival::from(form);
    let id = form.data.custom_id.trim_start_matches('~');
    if arrival.server.is_some() && arrival.installer.is_none() {
        // A form is for one person, and was stored in their own realm if they brought the app along.
        let is_own = timeout(PATIENCE / 2, buttons::is_own(&bot.app, id, arrival.user())).await;
        arrival.installer = (is_own == Ok(true)).then(|| arrival.user());
    }
    let mut fields = form.data.components.iter().flat_map(|row| &row.components);
    let typed = fields.find_map(|field| match field {
        ActionRowComponent::InputText(field) => field.value.as_deref(),
        _ => None,
    });
    run_button(bot, &arrival, id, Some(typed.unwrap_or_default())).await;
}

/// `typed` is a form's text.
async fn run_button(bot: &Bot, arrival: &Arrival<'_>, id: &str, typed: Option<&str>) {
    let call = &call_of(bot, arrival);
    let is_forced_private = arrival.is_forced_private();
    let press =
        Press { downloads: bot.downloads(), call, id, is_forced_private, is_spent: false.into() };
    let name = if typed.is_some() { "form" } else { "button" };
    let exchange = Exchange::new(&bot.api, &arrival.address, arrival.source());
    if !conduct(name, bot, &exchange, call, Box::pin(press.run(typed))).await {
        press.take_back().await;
    }
}

/// Gives nothing if the suggestions fail or are late. poise sends the answer.
pub async fn on_typing(
    bot: &Bot,
    interaction: &CommandInteraction,
    path: &str,
) -> CreateAutocompleteResponse {
    let start = Instant::now();
    let call = call_of(bot, &interaction.into());
    let outcome = timeout(PATIENCE, suggested(bot, &call, path, &interaction.data)).await;
    let ending = outcome.as_ref().map_or(Ending::Busy, Ending::of);
    bot.metrics.count("autocomplete", ending, start.elapsed());
    let found = outcome.ok().and_then(|outcome| outcome.inspect_err(log).ok()).unwrap_or_default();
    CreateAutocompleteResponse::new().set_choices(suggestions::choices(found))
}

async fn suggested(
    bot: &Bot,
    call: &Call,
    path: &str,
    data: &CommandData,
) -> Result<Vec<Suggestion>> {
    let _ticket = bot.suggestions.try_enter(&call.caller)?;
    let command = commands::find(path)?;
    let (option, typed) = options::focused(command, data).ok_or(Error::Unreadable)?;
    let suggester = option.suggester.ok_or(Error::Unreadable)?;
    let others = &options::typed(call, command, data).await?;
    suggester.suggest(Typing { call, typed, others }).await
}

pub async fn apologise(bot: &Bot, address: &Address, is_typing: bool) {
    tracing::error!(id = address.id.get(), "an interaction could not be read");
    let exchange = Exchange::new(&bot.api, address, None);
    let outcome = if is_typing {
        exchange.suggest_nothing().await
    } else {
        exchange.answer(&Message::plain(Error::Unreadable.into_reply())).await
    };
    if let Err(error) = outcome {
        tracing::error!(%error, "the answer was lost");
    }
}
