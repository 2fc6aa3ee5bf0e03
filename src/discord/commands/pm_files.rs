//! The `/pm` commands that move whole tables: `edit`, `import`, `export` and `starter`.

use serenity::all::{Attachment, CreateAutocompleteResponse};

use super::choices::choices;
use super::pm::{AccessChoice, tables};
use crate::app::pm::edit::EditTable;
use crate::app::pm::export::{ExportTables, suggest_tables};
use crate::app::pm::import::{Existing, ImportTables};
use crate::app::pm::starter::AddStarters;
use crate::discord::download::download;
use crate::discord::respond::{call_for, respond, respond_after, suggest};
use crate::discord::{Answered, Context};
use crate::table::format::Format;
use crate::table::limits::MAX_FILE_BYTES;

choices!(ExistingChoice for Existing: Replace "replace", Append "append");
choices!(FormatChoice for Format: Csv "csv", Markdown "markdown", Json "json", Foundry "foundry");

/// Paste a table, or rewrite one whole
#[poise::command(slash_command)]
pub async fn edit(
    ctx: Context<'_>,
    #[description = "The table's name; it is made if it is new"]
    #[autocomplete = "tables"]
    table: String,
    #[description = "Who may see and edit the table"] access: Option<AccessChoice>,
) -> Answered {
    respond(ctx, EditTable { table, access: access.map(Into::into) }).await
}

/// Read tables from a file
#[poise::command(slash_command)]
pub async fn import(
    ctx: Context<'_>,
    #[description = "CSV, TSV, Markdown, plain text, Foundry JSON or Roll20"] file: Attachment,
    #[description = "The table's name, if not the one from the file"]
    #[autocomplete = "tables"]
    table: Option<String>,
    #[description = "The column to use, by header or number"] column: Option<String>,
    #[description = "What to do if the table is there already"] existing: Option<ExistingChoice>,
    #[description = "Who may see and edit the table"] access: Option<AccessChoice>,
) -> Answered {
    let (existing, access) = (existing.map(Into::into), access.map(Into::into));
    let request = async {
        let bytes = download(ctx, &file, MAX_FILE_BYTES).await?;
        let file_name = Some(file.filename.clone());
        Ok(ImportTables { file_name, bytes, table, column, existing, access })
    };
    respond_after(ctx, request).await
}

/// Get a table, or all of them, as a file
#[poise::command(slash_command)]
pub async fn export(
    ctx: Context<'_>,
    #[description = "The table's name, or * for every table"]
    #[autocomplete = "tables_or_all"]
    table: String,
    #[description = "csv at first; json keeps everything"] format: Option<FormatChoice>,
) -> Answered {
    respond(ctx, ExportTables { table, format: format.map(Into::into) }).await
}

/// Add a few nested tables to begin with
#[poise::command(slash_command)]
pub async fn starter(ctx: Context<'_>) -> Answered {
    respond(ctx, AddStarters).await
}

async fn tables_or_all(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    suggest(suggest_tables(&call_for(ctx), typed)).await
}
