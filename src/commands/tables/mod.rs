//! `/pm`: loot tables. Every command reaches them through [`visible::VisibleTables`], which shows it
//! only what [`access`] allows. Its work is a [`job`], which holds no lock and may be run again.

mod access;
mod chart;
mod choose;
mod commit;
mod edit;
mod export;
mod fetched;
mod import;
mod job;
mod link;
mod list;
mod listing;
mod manage;
mod options;
mod overview;
mod probability;
mod quota;
mod reading;
mod receipt;
mod resolve;
mod results;
mod rows;
mod save;
mod settings;
mod show;
mod starter;
mod suggest;
#[cfg(test)]
mod tests;
mod undo;
mod view;
mod visible;
mod wording;

pub use choose::{draw_if_meant, if_meant};
pub use reading::TablesReader;

use crate::app::reply::Reply;
use crate::app::{Feature, Topic, declared};

pub const FEATURE: Feature = Feature {
    groups: &[("pm", "Loot tables that know their odds")],
    topics: &[TABLES, FILES],
    buttons: &[
        declared::<listing::TurnPage>(),
        declared::<list::TurnListPage>(),
        declared::<edit::SaveEdit>(),
        declared::<edit::ReopenEdit>(),
        declared::<resolve::Resolve>(),
    ],
};

const TABLES: Topic = Topic {
    name: "tables",
    aliases: &["pm", "loot", "deck", "secret", "undo"],
    summary: "loot tables, decks and drops, with their real odds",
    example: "pm add table:loot choice:Healing potion chance:25%",
    commands: &[
        declared::<rows::AddRow>(),
        declared::<choose::Choose>(),
        declared::<show::ShowTable>(),
        declared::<list::ListTables>(),
        declared::<probability::FindProbability>(),
        declared::<rows::ChangeRow>(),
        declared::<rows::RemoveRow>(),
        declared::<rows::ResetTable>(),
        declared::<manage::DeleteTable>(),
        declared::<manage::RenameTable>(),
        declared::<undo::UndoChange>(),
        declared::<settings::TableSettings>(),
        declared::<rows::ShuffleDeck>(),
    ],
    page: |lines| Reply::private().title("Tables").lines(lines),
};

const FILES: Topic = Topic {
    name: "import",
    aliases: &["export", "edit", "files", "formats", "starter"],
    summary: "bring tables from files or a paste, and take them away again",
    example: "pm edit table:loot",
    commands: &[
        declared::<edit::EditTable>(),
        declared::<import::ImportTables>(),
        declared::<link::LinkRows>(),
        declared::<export::ExportTables>(),
        declared::<starter::AddStarters>(),
    ],
    page: |lines| {
        let samples = [
            "d6 Weather     weight, item    25% Potion",
            "1-4 Rain       3, Rope         x3 Rope",
            "5-6 Sun        1, Lamp         Lamp",
        ];
        Reply::private()
            .title("Import and export")
            .lines(lines)
            .line("")
            .line("Any of these three will do, as will a plain list:")
            .fixed(samples.map(String::from).into())
            .line("The reply says how the file was read, and undo takes an import back.")
    },
};
