//! `/roll`, `/odds` and `/macro`.

use serenity::all::CreateAutocompleteResponse;

use crate::app::dice::macros::{DeleteMacro, ListMacros, SaveMacro};
use crate::app::dice::odds::ShowOdds;
use crate::app::dice::roll::RollDice;
use crate::app::dice::suggest as suggestions;
use crate::discord::respond::{call_for, respond, suggest};
use crate::discord::{Answered, Context};

/// Roll dice, and see how likely the result was
#[poise::command(slash_command)]
pub async fn roll(
    ctx: Context<'_>,
    #[description = "Such as d20+5 adv, 4d6kh3, fitd3, or the name of a macro"]
    #[autocomplete = "previews"]
    dice: String,
    #[description = "Only you see it, until you press Reveal"] private: Option<bool>,
    #[description = "Only you and the GMs can see the result"] gm: Option<bool>,
    #[description = "Highest first, as for initiative"] sort: Option<bool>,
) -> Answered {
    let [private, gm, sort] = [private, gm, sort].map(Option::unwrap_or_default);
    respond(ctx, RollDice { dice, private, gm, sort }).await
}

/// The exact odds of a roll, or of one roll against another
#[poise::command(slash_command)]
pub async fn odds(
    ctx: Context<'_>,
    #[description = "Such as 4d6kh3 or d20+5 vs 15"]
    #[autocomplete = "previews"]
    dice: String,
    #[description = "A second roll to compare it with"]
    #[autocomplete = "previews"]
    versus: Option<String>,
) -> Answered {
    respond(ctx, ShowOdds { dice, versus, sample: None }).await
}

/// Saved rolls
#[poise::command(slash_command, rename = "macro", subcommands("save", "list", "delete"))]
pub async fn macros(_: Context<'_>) -> Answered {
    // Discord never runs a command that has subcommands.
    Ok(())
}

/// Save a roll under a name
#[poise::command(slash_command)]
async fn save(
    ctx: Context<'_>,
    #[description = "What to type in /roll, such as sword"]
    #[autocomplete = "names_or_new"]
    name: String,
    #[description = "Such as d20+7; 1d8+4, or {1}d10!t8 to take a number"]
    #[autocomplete = "saved_previews"]
    dice: String,
    #[description = "Save it for the whole server (GMs only)"] shared: Option<bool>,
) -> Answered {
    respond(ctx, SaveMacro { name, dice, shared: shared.unwrap_or_default() }).await
}

/// List your macros and the server's
#[poise::command(slash_command)]
async fn list(ctx: Context<'_>) -> Answered {
    respond(ctx, ListMacros).await
}

/// Delete a macro
#[poise::command(slash_command)]
async fn delete(
    ctx: Context<'_>,
    #[description = "The macro to delete"]
    #[autocomplete = "names"]
    name: String,
    #[description = "The server's, even if you have your own of that name"] shared: Option<bool>,
) -> Answered {
    respond(ctx, DeleteMacro { name, shared: shared.unwrap_or_default() }).await
}

async fn previews(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    suggest(suggestions::dice(&call_for(ctx), typed)).await
}

async fn saved_previews(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    suggest(suggestions::dice_to_save(&call_for(ctx), typed)).await
}

async fn names(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    suggest(suggestions::macro_names(&call_for(ctx), typed)).await
}

async fn names_or_new(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    suggest(suggestions::names_to_save(&call_for(ctx), typed)).await
}
