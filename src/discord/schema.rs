//! The slash commands as they are registered, made from the declarations.

use serenity::all::{
    CommandOptionType, CreateAutocompleteResponse, CreateCommand, CreateCommandOption,
    InstallationContext, InteractionContext,
};

use crate::command::{Kind, Opt, Place};
use crate::features;

/// Where the commands are offered.
#[derive(Clone, Copy)]
pub enum Reach {
    OneServer,
    ServersAndDms,
    /// Also wherever people bring the app.
    Everywhere,
}

pub fn commands(reach: Reach) -> Vec<CreateCommand> {
    use InstallationContext as Install;
    use InteractionContext::{BotDm, Guild, PrivateChannel};

    let mut commands = tree();
    for command in &mut commands {
        (command.install_context, command.interaction_context) = match reach {
            Reach::OneServer => (None, None),
            Reach::ServersAndDms => (Some(vec![Install::Guild]), Some(vec![Guild, BotDm])),
            Reach::Everywhere => (
                Some(vec![Install::Guild, Install::User]),
                Some(vec![Guild, BotDm, PrivateChannel]),
            ),
        };
    }
    poise::builtins::create_application_commands(&commands)
}

/// poise takes a callback as the sign of a slash command or of autocomplete. None is ever called.
fn tree() -> Vec<poise::Command<(), ()>> {
    let named = |name: &'static str, description: &'static str| poise::Command {
        name: name.into(),
        qualified_name: name.into(),
        description: Some(description.into()),
        slash_action: Some(|_| Box::pin(async { Ok(()) })),
        ..Default::default()
    };
    features::tree(
        |command| poise::Command {
            parameters: command.options(Place::Chat).map(parameter).collect(),
            ..named(command.name(), command.description)
        },
        |name, description, subcommands| poise::Command { subcommands, ..named(name, description) },
    )
}

fn parameter(option: &Opt) -> poise::CommandParameter<(), ()> {
    use poise::SlashArgument;

    let type_setter: fn(CreateCommandOption) -> CreateCommandOption = match option.kind {
        Kind::Text => String::create,
        Kind::Flag | Kind::Switch | Kind::Output => bool::create,
        Kind::Integer | Kind::Count => i64::create,
        Kind::Choice(_) => |builder| builder.kind(CommandOptionType::Integer),
        Kind::Person => serenity::all::User::create,
        Kind::Role => serenity::all::Role::create,
        Kind::File | Kind::Piped => serenity::all::Attachment::create,
    };
    let words = if let Kind::Choice(words) = option.kind { words } else { &[] };
    let choice = |&word: &&'static str| poise::CommandParameterChoice {
        name: word.into(),
        localizations: Default::default(),
        __non_exhaustive: (),
    };
    poise::CommandParameter {
        name: option.name.into(),
        description: Some(option.description.into()),
        required: option.is_required,
        choices: words.iter().map(choice).collect(),
        type_setter: Some(type_setter),
        autocomplete_callback: option
            .suggester
            .and(Some(|_, _| Box::pin(async { CreateAutocompleteResponse::new() }))),
        name_localizations: Default::default(),
        description_localizations: Default::default(),
        channel_types: None,
        __non_exhaustive: (),
    }
}
