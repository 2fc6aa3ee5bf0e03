//! Gateway events other than slash commands: buttons, forms, and poise's own complaints.

use poise::{FrameworkContext, FrameworkError};
use serenity::all::{
    ActionRowComponent, ComponentInteraction, FullEvent, Interaction, MessageFlags,
    ModalInteraction,
};

use super::caller::{caller, installed_in};
use super::exchange::Exchange;
use super::message::Message;
use super::respond::{PERSONAL_FORM, conduct};
use super::{Answered, Bot, Never, buttons};
use crate::command::{Call, Error};
use crate::reply::Audience;

pub async fn on_event(framework: FrameworkContext<'_, Bot, Never>, event: &FullEvent) -> Answered {
    let (bot, shard) = (framework.user_data, framework.serenity_context.shard_id.0);
    match event {
        FullEvent::InteractionCreate { interaction: Interaction::Component(press) } => {
            on_button(bot, press).await
        }
        FullEvent::InteractionCreate { interaction: Interaction::Modal(form) } => {
            on_form(bot, form).await
        }
        FullEvent::Ready { data_about_bot } => {
            tracing::info!(shard, servers = data_about_bot.guilds.len(), "connected");
        }
        FullEvent::Resume { .. } => {
            tracing::info!(shard, "resumed");
            bot.resumed.notify_one();
        }
        _ => {}
    }
    Ok(())
}

async fn on_button(bot: &Bot, press: &ComponentInteraction) {
    let server = installed_in(press.guild_id, &press.authorizing_integration_owners);
    let call = Call::new(bot.app.clone(), caller(&press.user, press.member.as_ref(), server));
    let is_private = press.message.flags.unwrap_or_default().contains(MessageFlags::EPHEMERAL);
    let exchange = Exchange {
        rest: &bot.rest,
        application: press.application_id,
        id: press.id,
        token: &press.token,
        source: Some(Audience::private_if(is_private)),
    };
    let work = buttons::press(&call, &press.data.custom_id, None);
    conduct("button", &exchange, &call, Box::pin(work)).await;
}

async fn on_form(bot: &Bot, form: &ModalInteraction) {
    let (id, server) = match form.data.custom_id.strip_prefix(PERSONAL_FORM) {
        Some(id) => (id, None),
        None => (form.data.custom_id.as_str(), form.guild_id),
    };
    let typed =
        form.data.components.iter().flat_map(|row| &row.components).find_map(|field| match field {
            ActionRowComponent::InputText(field) => field.value.clone(),
            _ => None,
        });
    let call = Call::new(bot.app.clone(), caller(&form.user, form.member.as_ref(), server));
    let exchange = Exchange {
        rest: &bot.rest,
        application: form.application_id,
        id: form.id,
        token: &form.token,
        source: None,
    };
    let work = buttons::press(&call, id, Some(typed.unwrap_or_default()));
    conduct("form", &exchange, &call, Box::pin(work)).await;
}

/// Takes the place of poise's handler, which shows internal errors to players and logs their text.
pub async fn on_error(error: FrameworkError<'_, Bot, Never>) {
    let (bot, interaction) = match (&error, error.ctx()) {
        (FrameworkError::UnknownInteraction { framework, interaction, .. }, _) => {
            (framework.user_data, *interaction)
        }
        (_, Some(poise::Context::Application(ctx))) => (ctx.data(), ctx.interaction),
        _ => return tracing::error!("poise failed outside a command"),
    };
    tracing::error!(command = interaction.data.name, "a command could not be read");
    let exchange = Exchange::for_command(&bot.rest, interaction);
    if let Err(error) = exchange.answer(Message::plain(Error::Unreadable.into_reply())).await {
        tracing::error!(%error, "the answer was lost");
    }
}
