//! `/pm undo`: takes back the latest change to a table.

use super::desk::{Desk, no_such_table};
use super::manage::farewell;
use super::rows::named;
use super::{example_for, quoted};
use crate::app::reply::{Example, Line, Reply, Span};
use crate::app::{Call, Error, Result, UseCase};
use crate::store::UserId;
use crate::store::tables::{
    Change, Earlier, Entry, MAX_UNDO_STEPS, Record, Stored, UNDO_DAYS, Version,
};
use crate::table::TableName;

pub struct UndoChange {
    pub table: String,
}

impl UseCase for UndoChange {
    fn example() -> Example {
        example_for("undo", "loot")
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        let name: TableName = self.table.parse()?;
        call.existing_store().await?.ok_or_else(|| no_such_table(&name, &[]))?;
        let mut desk = Desk::to_change(call).await?;
        let current = desk.find(&name).await?;
        let entry = match &current {
            Some(stored) => stored.entry.clone(),
            None => match desk.deleted(Some(&name)).await?.into_iter().next() {
                Some(entry) => entry,
                None => return Err(no_such_table(&name, &desk.entries().await?)),
            },
        };
        desk.viewer.must_edit(&entry)?;
        let history = desk.shelf.history(&entry).await?;
        let undone = *history.first().ok_or_else(|| nothing_to_undo(&entry.name))?;
        let heading = Reply::private().line(described("Took back ", undone));

        match (desk.shelf.take_latest(&entry).await?, current) {
            (Some(earlier), current) => {
                let stored = desk.restore(entry, current, earlier, undone.change).await?;
                let view = desk.finish_with(stored).await?;
                let next = history.get(1).map(|&next| described("The next undo takes back ", next));
                Ok(view.reply(call, titled(named("Restored ", &view), heading.lines(next)), None))
            }
            (None, Some(made)) => {
                desk.viewer.must_manage(&entry)?;
                desk.shelf.delete(&entry).await?;
                let view = desk.finish_with(made).await?;
                let heading = heading.line("That had made the table, so it is gone.");
                Ok(farewell(call, &view, titled(named("Removed ", &view), heading)))
            }
            (None, None) => Err(nothing_to_undo(&entry.name)),
        }
    }
}

impl Desk<'_> {
    /// Writes a table as it was, if this person could have made the change that this takes back.
    async fn restore(
        &mut self,
        entry: Entry,
        current: Option<Stored>,
        Earlier { name, mut definition }: Earlier,
        undone: Change,
    ) -> Result<Stored> {
        let Some(current) = current else {
            self.viewer.must_manage(&entry)?;
            let version = self.call.quick(|| Version::new(definition)).await??;
            return Ok(self.shelf.write(entry, version).await?);
        };
        match undone {
            Change::Shuffle => definition.drawn.extend(&current.drawn),
            // These bring their own cards, so those that are out say nothing of the old ones.
            Change::Import | Change::Edit if current.drawn.is_empty() => {}
            _ => definition.follow_draws(&current.definition()),
        }
        if undone == Change::Rename {
            self.viewer.must_manage(&entry)?;
            return Ok(self.rename(entry, definition, name).await?.0);
        }
        let version = self.call.quick(|| Version::new(definition)).await??;
        self.may_replace(&current, &version).await?;
        Ok(self.shelf.write(entry, version).await?)
    }
}

fn titled(title: Line, body: Reply) -> Reply {
    let mut reply = Reply::private().title(title);
    reply.blocks.extend(body.blocks);
    reply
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
         {UNDO_DAYS} days.",
        quoted(name)
    ))
    .or_example(example_for("show", name))
}
