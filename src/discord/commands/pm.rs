//! `/pm`: loot tables.

use serenity::all::{CreateAutocompleteResponse, ResolvedValue};

use super::choices::choices;
use super::pm_files::{edit, export, import, starter};
use crate::app::pm::choose::Choose;
use crate::app::pm::list::ListTables;
use crate::app::pm::manage::{DeleteTable, RenameTable};
use crate::app::pm::probability::FindProbability;
use crate::app::pm::rows::{AddRow, ChangeRow, RemoveRow, ResetTable, ShuffleDeck};
use crate::app::pm::settings::TableSettings;
use crate::app::pm::show::ShowTable;
use crate::app::pm::suggest as suggestions;
use crate::app::pm::undo::UndoChange;
use crate::discord::respond::{call_for, respond, suggest};
use crate::discord::{Answered, Context};
use crate::table::{Access, Leftover, Style};

/// Loot tables that know their odds
#[poise::command(
    slash_command,
    subcommands(
        "add",
        "choose",
        "show",
        "list",
        "probability",
        "change",
        "remove",
        "reset",
        "delete",
        "rename",
        "undo",
        "settings",
        "shuffle",
        "edit",
        "import",
        "export",
        "starter"
    ),
    subcommand_required
)]
pub async fn pm(_: Context<'_>) -> Answered {
    Ok(())
}

/// Add a row, making the table if it is new
#[poise::command(slash_command)]
async fn add(
    ctx: Context<'_>,
    #[description = "The table's name"]
    #[autocomplete = "tables"]
    table: String,
    #[description = "The row's text; [[2d6]] is rolled and [[gems]] draws from that table"]
    choice: String,
    #[description = "25%, 1/4, a weight such as x3, or with a die a range such as 1-5"]
    chance: Option<String>,
    #[description = "Make it a die table, such as d20 or 2d6"] die: Option<String>,
    #[description = "Who may see and edit the table"] access: Option<AccessChoice>,
) -> Answered {
    respond(ctx, AddRow { table, choice, chance, die, access: access.map(Into::into) }).await
}

/// Draw from a table
#[poise::command(slash_command)]
async fn choose(
    ctx: Context<'_>,
    #[description = "The table's name"]
    #[autocomplete = "tables"]
    table: String,
    #[description = "How many draws, up to 100"] count: Option<i64>,
    #[description = "No row twice, in nested tables too"] unique: Option<bool>,
    #[description = "Added to the roll of the table's die"] modifier: Option<i64>,
    #[description = "Show only me, with a button to reveal it"] private: Option<bool>,
) -> Answered {
    let (unique, private) = (unique.unwrap_or(false), private.unwrap_or(false));
    respond(ctx, Choose { table, count, unique, modifier, private }).await
}

/// Show a table's rows and their real chances
#[poise::command(slash_command)]
async fn show(
    ctx: Context<'_>,
    #[description = "The table's name"]
    #[autocomplete = "tables"]
    table: String,
    #[description = "Show only me"] private: Option<bool>,
) -> Answered {
    respond(ctx, ShowTable { table, private: private.unwrap_or(false) }).await
}

/// List the tables here
#[poise::command(slash_command)]
async fn list(ctx: Context<'_>) -> Answered {
    respond(ctx, ListTables).await
}

/// The chance of one result, through nested tables too
#[poise::command(slash_command)]
async fn probability(
    ctx: Context<'_>,
    #[description = "The table's name"]
    #[autocomplete = "tables"]
    table: String,
    #[description = "The result's text, or a row's number, like #3"]
    #[autocomplete = "results"]
    choice: String,
) -> Answered {
    respond(ctx, FindProbability { table, choice }).await
}

/// Change a row's chance, text or position
#[poise::command(slash_command)]
async fn change(
    ctx: Context<'_>,
    #[description = "The table's name"]
    #[autocomplete = "tables"]
    table: String,
    #[description = "The row's text, or its number, like #3"]
    #[autocomplete = "rows"]
    choice: String,
    #[description = "The new chance, weight or range"] chance: Option<String>,
    #[description = "The new text"] text: Option<String>,
    #[description = "The new place in the table, from 1"] position: Option<i64>,
) -> Answered {
    respond(ctx, ChangeRow { table, choice, chance, text, position }).await
}

/// Remove a row
#[poise::command(slash_command)]
async fn remove(
    ctx: Context<'_>,
    #[description = "The table's name"]
    #[autocomplete = "tables"]
    table: String,
    #[description = "The row's text, or its number, like #3"]
    #[autocomplete = "rows"]
    choice: String,
) -> Answered {
    respond(ctx, RemoveRow { table, choice }).await
}

/// Remove every row of a table
#[poise::command(slash_command)]
async fn reset(
    ctx: Context<'_>,
    #[description = "The table's name"]
    #[autocomplete = "tables"]
    table: String,
) -> Answered {
    respond(ctx, ResetTable { table }).await
}

/// Delete a table
#[poise::command(slash_command)]
async fn delete(
    ctx: Context<'_>,
    #[description = "The table's name"]
    #[autocomplete = "tables"]
    table: String,
) -> Answered {
    respond(ctx, DeleteTable { table }).await
}

/// Rename a table; links to it keep working
#[poise::command(slash_command)]
async fn rename(
    ctx: Context<'_>,
    #[description = "The table's name now"]
    #[autocomplete = "tables"]
    table: String,
    #[description = "Its new name"] name: String,
) -> Answered {
    respond(ctx, RenameTable { table, name }).await
}

/// Take back the last change to a table, a delete too
#[poise::command(slash_command)]
async fn undo(
    ctx: Context<'_>,
    #[description = "The table's name"]
    #[autocomplete = "undoable_tables"]
    table: String,
) -> Answered {
    respond(ctx, UndoChange { table }).await
}

/// Show or change how a table is drawn and who may use it
#[poise::command(slash_command)]
async fn settings(
    ctx: Context<'_>,
    #[description = "The table's name"]
    #[autocomplete = "tables"]
    table: String,
    #[description = "Rows repeat, stay out like cards, or each drop on its own chance"]
    style: Option<StyleChoice>,
    #[description = "Who may see and edit the table"] access: Option<AccessChoice>,
    #[description = "The text of the default choice"] default: Option<String>,
    #[description = "What becomes of the chance that the rows leave"] leftover: Option<
        LeftoverChoice,
    >,
    #[description = "The table's die, such as d20, or none"] die: Option<String>,
) -> Answered {
    let (style, access) = (style.map(Into::into), access.map(Into::into));
    let leftover = leftover.map(Into::into);
    respond(ctx, TableSettings { table, style, access, default, leftover, die }).await
}

/// Put a deck's drawn cards back
#[poise::command(slash_command)]
async fn shuffle(
    ctx: Context<'_>,
    #[description = "The deck's name"]
    #[autocomplete = "tables"]
    table: String,
) -> Answered {
    respond(ctx, ShuffleDeck { table }).await
}

pub(super) async fn tables(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    suggest(suggestions::tables(&call_for(ctx), typed)).await
}

async fn undoable_tables(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    suggest(suggestions::undoable_tables(&call_for(ctx), typed)).await
}

async fn rows(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    suggest(suggestions::rows(&call_for(ctx), table_so_far(ctx), typed)).await
}

async fn results(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    suggest(suggestions::results(&call_for(ctx), table_so_far(ctx), typed)).await
}

/// What the `table` option holds while another is being typed.
fn table_so_far(ctx: Context<'_>) -> &str {
    match ctx.args.iter().find(|option| option.name == "table").map(|option| &option.value) {
        Some(ResolvedValue::String(table)) => table,
        _ => "",
    }
}

choices!(AccessChoice for Access: Locked "locked", Open "open", Secret "secret");
choices!(StyleChoice for Style: Repeat "repeat", Deck "deck", Drops "drops");
choices!(LeftoverChoice for Leftover: Default "default", Reroll "reroll");
