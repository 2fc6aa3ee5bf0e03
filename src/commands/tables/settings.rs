//! `/pm settings`: shows or changes how a table is drawn and who may use it.

use serde::Deserialize;

use super::job::answer;
use super::options::{ACCESS, TABLE};
use crate::app::reply::{Line, Reply};
use crate::app::{Call, Command, Kind, Opt, Result};
use crate::store::tables::Change;
use crate::table::{Access, Definition, Leftover, Style};

#[derive(Deserialize)]
pub struct TableSettings {
    table: String,
    style: Option<Style>,
    access: Option<Access>,
    default: Option<String>,
    leftover: Option<Leftover>,
    die: Option<String>,
}

impl Command for TableSettings {
    const PATH: &str = "pm settings";
    const DESCRIPTION: &str = "Show or change how a table is drawn and who may use it";
    const OPTIONS: &[Opt] = &[
        TABLE,
        Kind::Choice(&["repeat", "deck", "drops"])
            .optional("style", "Rows repeat, stay out like cards, or each drop on its own chance"),
        ACCESS,
        Kind::Text.optional("default", "The text of the default choice"),
        Kind::Choice(&["default", "reroll"])
            .optional("leftover", "What becomes of the chance that the rows leave"),
        Kind::Text.optional("die", "The table's die, such as d20, or none"),
    ];
    const EXAMPLES: &[&str] = &[
        "pm settings table:loot style:deck · \
         a drawn row stays out until a shuffle; drops tries every row",
        "pm settings table:loot access:secret · \
         only you and the GMs see it; open lets anyone edit",
    ];

    async fn run(self, call: &Call) -> Result<Reply> {
        let Self { table, style, access, default, leftover, die } = self;
        answer(call, move |tables| {
            let edit = |definition: &mut Definition| {
                die.as_ref().map(|die| definition.set_die(die)).transpose()?;
                definition.style = style.unwrap_or(definition.style);
                definition.leftover = leftover.unwrap_or(definition.leftover);
                if let Some(default) = &default {
                    default.trim().clone_into(&mut definition.default);
                }
                Ok(())
            };
            let (title, overview) = match (style, access, &default, leftover, &die) {
                (None, None, None, None, None) => {
                    ("Settings of ", tables.overview(tables.open(&table)?)?)
                }
                _ => (
                    "Saved the settings of ",
                    tables.revise(&table, Change::Settings, access, edit)?.0,
                ),
            };
            let heading =
                overview.heading(title).lines(explained(overview.stored.table.definition()));
            Ok(Reply { chart: None, ..overview.reply(&tables.call, heading, None) })
        })
        .await
    }
}

fn explained(definition: &Definition) -> [Line; 3] {
    let style = match definition.style {
        Style::Repeat => ("repeat", "any row can come up again"),
        Style::Deck => ("deck", "a drawn row stays out until a shuffle"),
        Style::Drops => ("drops", "every row is tried on its own chance"),
    };
    let access = match definition.access {
        Access::Locked => ("locked", "anyone draws; its maker and GMs edit"),
        Access::Open => ("open", "anyone draws and edits"),
        Access::Secret => ("secret", "only its maker and GMs see it"),
    };
    let leftover = match definition.leftover {
        Leftover::Default => ("default", "what the rows leave gives the default choice"),
        Leftover::Reroll => ("reroll", "the rows share what they leave"),
    };
    [("Style", style), ("Access", access), ("Leftover", leftover)].map(
        |(name, (value, meaning))| {
            Line::from(format!("{name}: ")).bold(value).text(format!(" ({meaning})"))
        },
    )
}
