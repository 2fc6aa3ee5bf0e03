//! poise's slash commands, made from the declarations.

use poise::{ApplicationContext, BoxFuture, FrameworkError};
use serenity::all::{
    CommandOptionType, CreateAutocompleteResponse, CreateCommand, CreateCommandOption,
    InstallationContext, InteractionContext,
};

use crate::app::{Kind, Opt, Place};
use crate::commands;

/// Where the commands are offered.
#[derive(Clone, Copy)]
pub enum Reach {
    OneServer,
    ServersAndDms,
    /// Also wherever people bring the app.
    Everywhere,
}

type Context<'a, U, E> = ApplicationContext<'a, U, E>;
type Outcome<'a, U, E> = BoxFuture<'a, Result<(), FrameworkError<'a, U, E>>>;
type Choices<'a> = BoxFuture<'a, CreateAutocompleteResponse>;

/// What poise calls, for every command alike.
pub struct Actions<U, E> {
    pub slash: for<'a> fn(Context<'a, U, E>) -> Outcome<'a, U, E>,
    pub autocomplete: for<'a> fn(Context<'a, U, E>, &'a str) -> Choices<'a>,
}

/// The commands as they are registered.
pub fn offered<U, E>(mut commands: Vec<poise::Command<U, E>>, reach: Reach) -> Vec<CreateCommand> {
    use InstallationContext as Install;
    use InteractionContext::{BotDm, Guild, PrivateChannel};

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

pub fn commands<U, E>(actions: &Actions<U, E>) -> Vec<poise::Command<U, E>> {
    let named = |name: &'static str, description: &'static str| poise::Command {
        name: name.into(),
        qualified_name: name.into(),
        description: Some(description.into()),
        slash_action: Some(actions.slash),
        ..Default::default()
    };
    commands::tree(
        |command| poise::Command {
            parameters: command.options(Place::Chat).map(|it| parameter(it, actions)).collect(),
            ..named(command.name(), command.description)
        },
        |name, description, subcommands| poise::Command { subcommands, ..named(name, description) },
    )
}

fn parameter<U, E>(option: &Opt, actions: &Actions<U, E>) -> poise::CommandParameter<U, E> {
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
        autocomplete_callback: option.suggester.and(Some(actions.autocomplete)),
        name_localizations: Default::default(),
        description_localizations: Default::default(),
        channel_types: None,
        __non_exhaustive: (),
    }
}
