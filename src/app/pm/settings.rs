//! `/pm settings`: shows or changes how a table is drawn and who may use it.

use super::example_for;
use super::rows::named;
use super::save::revise;
use super::show::view_of;
use crate::app::reply::{Example, Line, Reply};
use crate::app::{Call, Result, UseCase};
use crate::store::tables::Change;
use crate::table::{Access, Definition, Leftover, Style};

pub struct TableSettings {
    pub table: String,
    pub style: Option<Style>,
    pub access: Option<Access>,
    pub default: Option<String>,
    pub leftover: Option<Leftover>,
    pub die: Option<String>,
}

impl UseCase for TableSettings {
    fn example() -> Example {
        example_for("settings", "loot").option("style", "deck")
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        let Self { table, style, access, default, leftover, die } = self;
        let (title, view) = match (style, access, &default, leftover, &die) {
            (None, None, None, None, None) => ("Settings of ", view_of(call, &table).await?),
            _ => {
                let edit = move |definition: &mut Definition| {
                    die.map(|die| definition.set_die(&die)).transpose()?;
                    definition.style = style.unwrap_or(definition.style);
                    definition.access = access.unwrap_or(definition.access);
                    definition.leftover = leftover.unwrap_or(definition.leftover);
                    if let Some(default) = default {
                        default.trim().clone_into(&mut definition.default);
                    }
                    Ok(())
                };
                ("Saved the settings of ", revise(call, &table, Change::Settings, edit).await?.0)
            }
        };
        let heading = Reply::private().title(named(title, &view));
        let heading = heading.lines(explained(view.stored.table.definition()));
        Ok(Reply { chart: None, ..view.reply(call, heading, None) })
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
