//! `/pm undo`: takes back the latest change to a table.

use serde::Deserialize;

use super::manage::farewell;
use super::options::TABLE;
use super::suggest;
use super::visible::{VisibleTables, no_such_table};
use super::wording::{example_for, quoted};
use crate::command::{Call, Command, Error, Opt, Result};
use crate::ids::UserId;
use crate::reply::{Line, Reply, Span};
use crate::store::tables::{Change, MAX_UNDO_DAYS, MAX_UNDO_STEPS, Record, UndoSnapshot};
use crate::table::{StoredTable, Table, TableInfo, TableName};

#[derive(Deserialize)]
pub struct UndoChange {
    table: String,
}

impl Command for UndoChange {
    const PATH: &str = "pm undo";
    const DESCRIPTION: &str = "Take back the last change to a table, a delete too";
    const OPTIONS: &[Opt] = &[TABLE.suggesting(&suggest::undoable_tables)];
    const EXAMPLES: &[&str] = &["pm undo table:loot · take back the last change, even a delete"];

    async fn run(self, call: &Call) -> Result<Reply> {
        let name: TableName = self.table.parse()?;
        call.app.existing_store().await?.ok_or_else(|| no_such_table(&name, &[]))?;
        let mut visible = VisibleTables::to_change(call).await?;
        let current = visible.find(&name).await?;
        let info = match &current {
            Some(stored) => stored.info.clone(),
            None => match visible.deleted(Some(&name)).await?.into_iter().next() {
                Some(info) => info,
                None => return Err(no_such_table(&name, &visible.all().await?)),
            },
        };
        visible.viewer.must_edit(&info)?;
        let history = visible.transaction.history(&info).await?;
        let undone = *history.first().ok_or_else(|| nothing_to_undo(&info.name))?;
        let taken_back = described("Took back ", undone);

        match (visible.transaction.take_latest(&info).await?, current) {
            (Some(snapshot), current) => {
                let stored = visible.restore(info, current, snapshot, undone.change).await?;
                let overview = visible.finish_with(stored).await?;
                let next = history.get(1).map(|&next| described("The next undo takes back ", next));
                let heading = overview.heading("Restored ").line(taken_back).lines(next);
                Ok(overview.reply(call, heading, None))
            }
            (None, Some(made)) => {
                visible.viewer.must_manage(&info)?;
                visible.transaction.delete_table(&info).await?;
                let overview = visible.finish_with(made).await?;
                let heading = overview.heading("Removed ").line(taken_back);
                Ok(farewell(
                    call,
                    &overview,
                    heading.line("That had made the table, so it is gone."),
                ))
            }
            (None, None) => Err(nothing_to_undo(&info.name)),
        }
    }
}

impl VisibleTables<'_> {
    /// Writes a table as it was, if this person could have made the change that this takes back.
    async fn restore(
        &mut self,
        info: TableInfo,
        current: Option<StoredTable>,
        UndoSnapshot { name, mut definition }: UndoSnapshot,
        undone: Change,
    ) -> Result<StoredTable> {
        let Some(current) = current else {
            self.viewer.must_manage(&info)?;
            let table = self.call.quick(|| Table::new(definition)).await??;
            return Ok(self.transaction.write_table(info, table).await?);
        };
        match undone {
            Change::Shuffle => definition.drawn.extend(&current.drawn),
            // These bring their own cards, so those that are out say nothing of the old ones.
            Change::Import | Change::Edit if current.drawn.is_empty() => {}
            _ => definition.follow_draws(&current.definition()),
        }
        if undone == Change::Rename {
            self.viewer.must_manage(&info)?;
            return Ok(self.rename(info, definition, name).await?.0);
        }
        let table = self.call.quick(|| Table::new(definition)).await??;
        self.may_replace(&current, &table).await?;
        Ok(self.transaction.write_table(info, table).await?)
    }
}

/// Such as `Took back the delete by @Ana on <time>.`
fn described(opening: &str, Record { change, author, made_at }: Record) -> Line {
    let change = match change {
        Change::Add => "an added row",
        Change::Row => "a changed row",
        Change::Remove => "a removed row",
        Change::Reset => "a reset",
        Change::Delete => "a delete",
        Change::Rename => "a rename",
        Change::Settings => "a change of settings",
        Change::Shuffle => "a shuffle",
        Change::Import => "an import",
        Change::Edit => "an edit",
    };
    let line = Line::from(format!("{opening}{change}, "));
    let line = match author {
        UserId::TERMINAL => line.text("from the terminal"),
        _ => line.text("by ").span(Span::Person(author)),
    };
    line.text(", ").span(Span::Time(made_at)).text(".")
}

fn nothing_to_undo(name: &TableName) -> Error {
    Error::input(format!(
        "There is nothing to undo in {}. A table keeps its last {MAX_UNDO_STEPS} changes, for \
         {MAX_UNDO_DAYS} days.",
        quoted(name)
    ))
    .or_example(example_for("show", name))
}
