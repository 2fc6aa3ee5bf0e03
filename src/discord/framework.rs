//! poise's framework, with one action for every slash command and one for all autocomplete.

use std::convert::Infallible;
use std::sync::Arc;

use poise::{FrameworkContext, FrameworkError, FrameworkOptions, PrefixFrameworkOptions};
use serenity::all::{FullEvent, Interaction};

use super::arrival::Arrival;
use super::bot::Bot;
use super::events::{apologise, on_command, on_form, on_press, on_typing};
use super::membership::Sighting;
use super::schema::{self, Actions};
use super::typed::on_message;

/// A command's errors are answers like any other, so none reaches poise.
pub type Framework = poise::Framework<Arc<Bot>, Infallible>;

pub fn commands() -> Vec<poise::Command<Arc<Bot>, Infallible>> {
    schema::commands(&Actions::<Arc<Bot>, Infallible> {
        slash: |context| {
            Box::pin(async move {
                on_command(context.data(), context.interaction, &context.command().qualified_name)
                    .await;
                Ok(())
            })
        },
        autocomplete: |context, _| {
            let path = &context.command().qualified_name;
            Box::pin(on_typing(context.data(), context.interaction, path))
        },
    })
}

pub fn framework(bot: Arc<Bot>) -> Framework {
    let options = FrameworkOptions {
        commands: commands(),
        event_handler: |context, event| {
            Box::pin(async move {
                on_event(context, event).await;
                Ok(())
            })
        },
        on_error: |error| Box::pin(on_error(error)),
        // Messages are read as the terminal reads its arguments.
        prefix_options: PrefixFrameworkOptions { mention_as_prefix: false, ..Default::default() },
        initialize_owners: false,
        manual_cooldowns: true,
        ..Default::default()
    };
    Framework::new(options, move |_, _, _| Box::pin(async move { Ok(bot) }))
}

async fn on_event(context: FrameworkContext<'_, Arc<Bot>, Infallible>, event: &FullEvent) {
    let bot = context.user_data;
    let shard = context.serenity_context.shard_id.0;
    match event {
        FullEvent::InteractionCreate { interaction: Interaction::Component(press) } => {
            on_press(bot, press).await;
        }
        FullEvent::InteractionCreate { interaction: Interaction::Modal(form) } => {
            on_form(bot, form).await;
        }
        FullEvent::Message { new_message } => on_message(bot, new_message, context.bot_id()).await,
        FullEvent::Ready { data_about_bot } => {
            let servers = &data_about_bot.guilds;
            bot.link.note_acceptance(shard);
            bot.sightings
                .tell(Sighting::Ready(shard, servers.iter().map(|it| it.id.get()).collect()));
            tracing::info!(shard, servers = servers.len(), "connected");
        }
        FullEvent::Resume { .. } => {
            bot.link.note_acceptance(shard);
            tracing::info!(shard, "resumed");
        }
        FullEvent::GuildCreate { guild, .. } => {
            let own = guild.roles.values().find(|it| it.tags.bot_id == Some(context.bot_id()));
            bot.own_roles().extend(own.map(|role| (guild.id, role.id)));
            bot.sightings.tell(Sighting::Joined(guild.id.get()));
        }
        FullEvent::GuildDelete { incomplete, .. } if !incomplete.unavailable => {
            bot.own_roles().remove(&incomplete.id);
            bot.sightings.tell(Sighting::Removed(incomplete.id.get()));
        }
        _ => {}
    }
}

/// poise's own handler would show our insides. Its errors quote what people typed, so none is logged.
async fn on_error(error: FrameworkError<'_, Arc<Bot>, Infallible>) {
    let (bot, interaction) = match error {
        FrameworkError::UnknownInteraction { framework, interaction, .. } => {
            (framework.user_data, interaction)
        }
        FrameworkError::CommandStructureMismatch { ctx, .. } => (ctx.data(), ctx.interaction),
        _ => return tracing::error!("poise could not dispatch an event"),
    };
    let is_typing = interaction.data.autocomplete().is_some();
    apologise(bot, &Arrival::from(interaction).address, is_typing).await;
}
