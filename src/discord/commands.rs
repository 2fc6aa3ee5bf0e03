//! The slash commands, made from the declarations.

use serde_json::{Value, json};
use serenity::all::{
    AutocompleteChoice, CommandOptionType, CreateAutocompleteResponse, CreateCommandOption,
    ResolvedValue,
};

use super::caller::{caller, installed_in};
use super::download::download;
use super::exchange::Exchange;
use super::respond::{PATIENCE, conduct, log};
use super::{Answered, Bot, Context, Never};
use crate::command::{Call, Declaration, Error, Kind, Opt, Place, Result, Suggestion, Typing};
use crate::features;
use crate::reply::{Options, Request, on_one_line};
use crate::words::shortened;

pub fn all() -> Vec<poise::Command<Bot, Never>> {
    let named = |name: &'static str, description: &'static str| poise::Command {
        name: name.into(),
        qualified_name: name.into(),
        description: Some(description.into()),
        ..respond()
    };
    features::tree(
        |command| poise::Command {
            parameters: command.options(Place::Chat).map(parameter).collect(),
            ..named(command.name(), command.description)
        },
        |name, description, subcommands| poise::Command { subcommands, ..named(name, description) },
    )
}

fn parameter(option: &Opt) -> poise::CommandParameter<Bot, Never> {
    use poise::SlashArgument;

    let type_setter: fn(CreateCommandOption) -> CreateCommandOption = match option.kind {
        Kind::Text => String::create,
        Kind::Flag | Kind::Output => bool::create,
        Kind::Integer | Kind::Count => i64::create,
        Kind::Choice(_) => |builder| builder.kind(CommandOptionType::Integer),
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
            .and(Some(|ctx, typed| Box::pin(suggest(ctx, typed)))),
        name_localizations: Default::default(),
        description_localizations: Default::default(),
        channel_types: None,
        __non_exhaustive: (),
    }
}

/// Answers any slash command.
#[poise::command(slash_command)]
async fn respond(ctx: Context<'_>) -> Answered {
    let (call, path) = (call_for(ctx), &ctx.command().qualified_name);
    let work = async {
        let command = features::find(path)?;
        let options = options(ctx, command).await.map_err(|error| command.explaining(error))?;
        Ok(features::run(Request { command: path.to_string(), options }, &call).await?.into())
    };
    let exchange = Exchange::for_command(&ctx.data().rest, ctx.interaction);
    conduct(path, &exchange, &call, Box::pin(work)).await;
    Ok(())
}

/// The options that were given, with any attachment downloaded.
async fn options(ctx: Context<'_>, command: &Declaration) -> Result<Options> {
    let mut options = Options::new();
    for option in command.options(Place::Chat) {
        let Some(given) = ctx.args.iter().find(|given| given.name == option.name) else { continue };
        let value = match (&given.value, option.kind) {
            (ResolvedValue::Attachment(file), _) => json!(download(ctx, file).await?),
            (value, kind) => plain_value(value, kind).ok_or(Error::Unreadable)?,
        };
        options.insert(option.name.to_owned(), value);
    }
    Ok(options)
}

fn plain_value(value: &ResolvedValue<'_>, kind: Kind) -> Option<Value> {
    Some(match (value, kind) {
        (&ResolvedValue::Integer(index), Kind::Choice(words)) => json!(words.get(index as usize)?),
        (ResolvedValue::Integer(count), Kind::Count) => json!(count.to_string()),
        (ResolvedValue::Integer(number), _) => json!(number),
        (ResolvedValue::String(text), _) => json!(text),
        (ResolvedValue::Boolean(is_set), _) => json!(is_set),
        (ResolvedValue::Role(role), _) => json!(role.id.get()),
        _ => return None,
    })
}

/// Answers an autocomplete, with nothing if the suggestions fail or are late.
async fn suggest(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    let suggestions = match tokio::time::timeout(PATIENCE, suggestions(ctx, typed)).await {
        Ok(outcome) => outcome.inspect_err(log).unwrap_or_default(),
        Err(_) => Vec::new(),
    };
    // A value that was cut short would run a different command from the one shown.
    let fits = |it: &Suggestion| {
        (1..=Suggestion::MAX_LENGTH).contains(&it.value.chars().count())
            && !it.label.trim().is_empty()
    };
    let choice = |it: Suggestion| {
        AutocompleteChoice::new(
            shortened(&on_one_line(&it.label), Suggestion::MAX_LENGTH),
            it.value,
        )
    };
    let choices = suggestions.into_iter().filter(fits).take(Suggestion::MAX_SHOWN).map(choice);
    CreateAutocompleteResponse::new().set_choices(choices.collect())
}

async fn suggestions(ctx: Context<'_>, typed: &str) -> Result<Vec<Suggestion>> {
    let (mut suggester, mut others) = (None, Options::new());
    for option in features::find(&ctx.command().qualified_name)?.options(Place::Chat) {
        match ctx.args.iter().find(|given| given.name == option.name).map(|given| &given.value) {
            Some(ResolvedValue::Autocomplete { .. }) => suggester = option.suggester,
            value => others.extend(
                value
                    .and_then(|it| plain_value(it, option.kind))
                    .map(|it| (option.name.into(), it)),
            ),
        }
    }
    let typing = Typing { call: &call_for(ctx), typed, others: &others };
    suggester.ok_or(Error::Unreadable)?.suggest(typing).await
}

fn call_for(ctx: Context<'_>) -> Call {
    let interaction = ctx.interaction;
    let server = installed_in(interaction.guild_id, &interaction.authorizing_integration_owners);
    Call::new(
        ctx.data().app.clone(),
        caller(&interaction.user, interaction.member.as_deref(), server),
    )
}
