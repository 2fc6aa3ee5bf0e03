//! `/book`.

use serenity::all::CreateAutocompleteResponse;

use super::choices::choices;
use crate::app::book::{
    BookOptions, ModeName, ReadBook, RunTrials, ShowBookOdds, suggest_readings,
};
use crate::discord::respond::{respond, suggest};
use crate::discord::{Answered, Context};

choices!(ModeChoice for ModeName: Standard "standard", Bulk "bulk");

/// The book of duplication: each reading duplicates an object or destroys it
#[poise::command(slash_command, subcommands("read", "odds", "trials"), subcommand_required)]
pub async fn book(_: Context<'_>) -> Answered {
    Ok(())
}

/// Read the book, and see what becomes of your objects
#[expect(clippy::too_many_arguments, reason = "poise takes each option as an argument")]
#[poise::command(slash_command)]
async fn read(
    ctx: Context<'_>,
    #[description = "How many: 50, 50 bulk, 10k, 1 hour, 10 with 3 shields"]
    #[autocomplete = "preview"]
    readings: String,
    #[description = "Read to one object at a time, or to all at once"] mode: Option<ModeChoice>,
    #[description = "How many objects there are at first (1)"] start: Option<i64>,
    #[description = "Stop on reaching at least this many"] target: Option<i64>,
    #[description = "Show only a run that lasts this many readings"] min_length: Option<i64>,
    #[description = "The chance to duplicate, such as 60% (1/2)"] chance: Option<String>,
    #[description = "What you read it to, such as shield"] object: Option<String>,
    #[description = "Replay the run that had this seed"] seed: Option<String>,
    #[description = "Show it to you alone, with a Reveal button"] private: Option<bool>,
) -> Answered {
    let shared = options(readings, mode, start, target, chance);
    let options = BookOptions { min_length: as_typed(min_length), object, ..shared };
    respond(ctx, ReadBook { options, seed, private: private == Some(true), ledger_file: None })
        .await
}

/// The exact odds, before anyone risks the shield
#[poise::command(slash_command)]
async fn odds(
    ctx: Context<'_>,
    #[description = "How many: 50, 50 bulk, 10k, 1 hour, 10 with 3 shields"]
    #[autocomplete = "preview"]
    readings: String,
    #[description = "Read to one object at a time, or to all at once"] mode: Option<ModeChoice>,
    #[description = "How many objects there are at first (1)"] start: Option<i64>,
    #[description = "How many you hope to reach"] target: Option<i64>,
    #[description = "The chance to duplicate, such as 60% (1/2)"] chance: Option<String>,
) -> Answered {
    respond(ctx, ShowBookOdds(options(readings, mode, start, target, chance))).await
}

/// Many runs at once, beside the exact odds
#[expect(clippy::too_many_arguments, reason = "poise takes each option as an argument")]
#[poise::command(slash_command)]
async fn trials(
    ctx: Context<'_>,
    #[description = "How many in each run: 50, 50 bulk, 10k, 1 hour, 10 with 3 shields"]
    #[autocomplete = "preview"]
    readings: String,
    #[description = "How many runs to make (1,000)"] runs: Option<i64>,
    #[description = "Read to one object at a time, or to all at once"] mode: Option<ModeChoice>,
    #[description = "How many objects there are at first (1)"] start: Option<i64>,
    #[description = "Stop a run on reaching at least this many"] target: Option<i64>,
    #[description = "Count only runs that last this many readings"] min_length: Option<i64>,
    #[description = "The chance to duplicate, such as 60% (1/2)"] chance: Option<String>,
    #[description = "Replay the trials that had this seed"] seed: Option<String>,
) -> Answered {
    let shared = options(readings, mode, start, target, chance);
    let options = BookOptions { min_length: as_typed(min_length), ..shared };
    respond(ctx, RunTrials { options, runs: as_typed(runs), seed }).await
}

async fn preview(_: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    suggest(async { Ok(suggest_readings(typed)) }).await
}

fn options(
    readings: String,
    mode: Option<ModeChoice>,
    start: Option<i64>,
    target: Option<i64>,
    chance: Option<String>,
) -> BookOptions {
    let mode = mode.map(ModeName::from);
    let (start, target) = (as_typed(start), as_typed(target));
    BookOptions { readings, mode, start, target, chance, ..BookOptions::default() }
}

/// The use case judges every count, so a negative one gets the same refusal as in the terminal.
fn as_typed(count: Option<i64>) -> Option<String> {
    count.map(|count| count.to_string())
}
