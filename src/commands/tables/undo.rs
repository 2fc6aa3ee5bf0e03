//! `/pm undo`: takes back the latest change to a table.

use serde::{Deserialize, Serialize};

use super::job::answer;
use super::options::TABLE;
use super::save::{name_is_taken, spare_name};
use super::suggest;
use super::visible::{VisibleTables, decoded};
use super::wording::{example_for, quoted};
use crate::app::reply::{Line, Pressers, Reply, Span};
use crate::app::{Call, Command, Error, Kind, Opt, Result};
use crate::base::ids::UserId;
use crate::store::tables::{
    Change, MAX_UNDO_DAYS, MAX_UNDO_STEPS, Record, UndoSnapshot, UndoStep, Write,
};
use crate::table::{Definition, LoadError, StoredTable, Table, TableInfo, TableName, cards_in};

#[derive(Serialize, Deserialize)]
pub struct UndoChange {
    table: String,
    which: Option<Which>,
    /// The change that a button offered to take back, so that a second press takes back no other.
    step: Option<i64>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Which {
    Current,
    Deleted,
}

impl Command for UndoChange {
    const PATH: &str = "pm undo";
    const DESCRIPTION: &str = "Take back the last change to a table, a delete too";
    const OPTIONS: &[Opt] = &[
        TABLE.suggesting(&suggest::undoable_tables),
        Kind::Choice(&["current", "deleted"])
            .optional("which", "Which table, if a deleted one had the same name"),
    ];
    const EXAMPLES: &[&str] = &["pm undo table:loot · take back the last change, even a delete"];

    async fn run(self, call: &Call) -> Result<Reply> {
        answer(call, move |tables| {
            let table = self.meant(tables)?;
            if self.step.is_some() && self.step != tables.history(&table)?.first().map(|it| it.id) {
                let cause =
                    "That change is no longer the table's latest, so nothing was taken back.";
                return Err(Error::input(cause).or_example(example_for("show", &table.name)));
            }
            tables.undo(table)
        })
        .await
    }
}

impl UndoChange {
    fn meant(&self, tables: &VisibleTables) -> Result<TableInfo> {
        let name = self.table.parse()?;
        let viewer = tables.viewer;
        let latest = |table: &TableInfo| Ok::<_, Error>(tables.history(table)?.first().copied());
        let current = tables.find(&name);
        let mut deleted = tables.deleted(Some(&name))?;
        if deleted.iter().any(|it| viewer.manages(it)) {
            deleted.retain(|it| viewer.manages(it));
        }
        let meant = match (self.which, current, deleted.first()) {
            (Some(Which::Current), ..) => current,
            (Some(Which::Deleted), _, gone) => gone,
            (None, Some(current), Some(gone)) if viewer.manages(gone) => match latest(current)? {
                // Whoever is at work on the new table means that one.
                Some(change) if change.record.author == viewer.user => Some(current),
                change => return Err(self.question(&name, change, latest(gone)?)),
            },
            (None, Some(_), _) => current,
            // A run of undos goes on into the past, and not back to a table that it removed.
            (None, None, gone) => {
                let was_deleted = |table_info: &&TableInfo| matches!(latest(table_info), Ok(Some(table_info)) if table_info.record.change == Change::Delete);
                deleted.iter().find(was_deleted).or(gone)
            }
        };
        meant.cloned().ok_or_else(|| match self.which {
            Some(Which::Deleted) => {
                Error::input(format!("No deleted table is called {}.", quoted(&name)))
            }
            _ => tables.no_such_table(&name),
        })
    }

    fn question(
        &self,
        name: &TableName,
        change: Option<UndoStep>,
        deletion: Option<UndoStep>,
    ) -> Error {
        let question = format!("Two tables have been called {}. Which do you mean?", quoted(name));
        let choices = [
            (
                change,
                Which::Current,
                "current",
                "In the current one, take back ",
                "The current one",
            ),
            (
                deletion,
                Which::Deleted,
                "deleted",
                "Bring back the other, gone since ",
                "The deleted one",
            ),
        ];
        let mut reply = Reply::private().line(Line::new().user(question));
        for (step, which, word, opening, label) in choices {
            let Some(step) = step else { continue };
            let example = example_for("undo", name).with("which", word);
            let button =
                Self { table: self.table.clone(), which: Some(which), step: Some(step.id) }
                    .button(label);
            reply = reply.line(described(opening, step.record).text(" ").example(example));
            reply = reply.button(button.only_for(Pressers::Owner).once());
        }
        Error::refusal(reply).or_example(example_for("show", name))
    }
}

impl VisibleTables {
    fn undo(&mut self, mut info: TableInfo) -> Result<Reply> {
        self.viewer.must_edit(&info)?;
        let history = self.history(&info)?.to_vec();
        let was_secret = info.is_secret();
        for (at, &step) in history.iter().enumerate() {
            let UndoSnapshot { name, drawn_bits, definition } = self.snapshot(&info, step)?.clone();
            // A guest's undo of another's work is one more change, so that the work can come back.
            let is_guests = !self.viewer.manages(&info) && step.record.author != self.viewer.user;
            let record = is_guests.then(|| self.record(Change::Undo));
            if !is_guests {
                self.note(&info, Write::Unwind { table: info.id, step: step.id });
            }
            let taken_back = described("Took back ", step.record);
            let definition = match definition.as_deref().map(decoded) {
                Some(Some(definition)) => Definition { drawn: cards_in(&drawn_bits), ..definition },
                // A damaged copy is passed over for the one before it.
                Some(None) => continue,
                None if info.is_deleted => break,
                None => {
                    let heading =
                        Reply::private().title(Line::from("Removed ").user(info.name.as_str()));
                    return self.remove(
                        &info,
                        Change::Undo,
                        heading.line(taken_back).line("That had made the table, so it is gone."),
                    );
                }
            };
            if let Some(maker) = step.record.former_maker {
                self.viewer.must_manage(&info)?;
                info.maker = maker;
                info.maker_is_gm = self.listed.iter().any(|it| it.maker == maker && it.maker_is_gm);
            }
            let stored = self.restore(info, definition, &name, step.record.change, record)?;
            let is_public = !stored.info.is_secret();
            let overview = self.overview(stored)?;
            let mut heading = overview.heading("Restored ").line(taken_back);
            if was_secret && is_public {
                heading = heading.warning("It is no longer secret: everyone here can see it.");
            } else if was_secret && step.record.former_maker.is_some() {
                heading = heading
                    .warning("It is no longer secret from its first maker, who has it back.");
            }
            let next = record.or(history.get(at + 1).map(|it| it.record));
            let next = next.map(|record| described("The next undo takes back ", record));
            return Ok(overview.reply(&self.call, heading.lines(next), None));
        }
        Err(nothing_to_undo(&info.name))
    }

    /// Writes a table as it was, if this person could have made the change that this takes back.
    fn restore(
        &mut self,
        mut info: TableInfo,
        mut definition: Definition,
        name: &str,
        undone: Change,
        record: Option<Record>,
    ) -> Result<StoredTable> {
        let current = match (!info.is_deleted).then(|| self.load(&info)) {
            None | Some(Err(LoadError::Damaged(_))) => {
                self.viewer.must_manage(&info)?;
                None
            }
            Some(current) => Some(current?),
        };
        match (&current, undone) {
            (None, _) => {}
            (Some(current), Change::Shuffle) => definition.drawn.extend(&current.drawn),
            // These bring their own cards, so those that are out say nothing of the old ones.
            (Some(current), Change::Import | Change::Edit) if current.drawn.is_empty() => {}
            (Some(current), _) => definition.follow_draws(&current.definition()),
        }
        if info.is_deleted && self.find(&info.name).is_some() {
            let spare = spare_name(&info.name).parse()?;
            info.former_names.insert(0, std::mem::replace(&mut info.name, spare));
            self.find(&info.name).map_or(Ok(()), |_| Err(name_is_taken(&info.name)))?;
        } else if undone == Change::Rename && !info.is_deleted {
            self.viewer.must_manage(&info)?;
            return Ok(self.rename(info, definition, name.parse()?, None)?.0);
        }
        let old = current.as_ref().map_or(&definition, |current| current.table.definition());
        self.may_replace(&info, old, &definition)?;
        Ok(self.write(info, Table::new(definition)?, record))
    }
}

/// Such as `Took back the delete by @Ana on <time>.`
fn described(opening: &str, Record { change, author, made_at, .. }: Record) -> Line {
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
        Change::Undo => "an undo",
    };
    let line = Line::from(format!("{opening}{change}, "));
    let line = match author {
        UserId::TERMINAL => line.text("from the terminal"),
        _ if author.is_forgotten() => line.text("by someone"),
        _ => line.text("by ").span(Span::Person(author)),
    };
    line.text(", ").span(Span::Time(made_at)).text(".")
}

fn nothing_to_undo(name: &TableName) -> Error {
    Error::input(format!(
        "There is nothing to undo in {}. A table keeps each person's last {MAX_UNDO_STEPS} changes, for \
         {MAX_UNDO_DAYS} days.",
        quoted(name)
    ))
    .or_example(example_for("show", name))
}
