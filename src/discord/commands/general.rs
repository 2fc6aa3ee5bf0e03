//! `/settings` and `/help`.

use serenity::all::{CreateAutocompleteResponse, Role};

use super::choices::choices;
use crate::app::help::{Help, suggest_topics};
use crate::app::settings::ChangeSettings;
use crate::discord::respond::{respond, suggest};
use crate::discord::{Answered, Context};
use crate::store::RoleId;
use crate::store::settings::Charts;

choices!(ChartsChoice for Charts: Always "always", Button "button");

/// Show or change this server's settings
#[poise::command(slash_command)]
pub async fn settings(
    ctx: Context<'_>,
    #[description = "Show the graph of a roll or draw always, or behind a button"] charts: Option<
        ChartsChoice,
    >,
    #[description = "Members of this role are GMs; @everyone clears it"] gm_role: Option<Role>,
) -> Answered {
    let charts = charts.map(Charts::from);
    respond(ctx, ChangeSettings { charts, gm_role: gm_role.map(|role| RoleId(role.id.get())) })
        .await
}

/// What oddtome does, with examples to copy
#[poise::command(slash_command)]
pub async fn help(
    ctx: Context<'_>,
    #[description = "What to explain"]
    #[autocomplete = "topics"]
    topic: Option<String>,
) -> Answered {
    respond(ctx, Help { topic }).await
}

async fn topics(_: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    suggest(async { Ok(suggest_topics(typed)) }).await
}
