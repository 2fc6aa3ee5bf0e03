//! `/pm add`, `change`, `remove`, `reset` and `shuffle`: what anyone who may edit a table can do.

use super::linked::View;
use super::paging::fitted;
use super::save::{Saved, revise, save_all};
use super::{example_for, example_of_adding};
use crate::app::reply::{Example, Line, Reply};
use crate::app::{Call, Error, Result, UseCase};
use crate::store::tables::{Change, Stored};
use crate::table::{Access, Chance, Definition, Leftover, Style, TableError};
use crate::words::counted;

pub struct AddRow {
    pub table: String,
    pub choice: String,
    pub chance: Option<String>,
    pub die: Option<String>,
    pub access: Option<Access>,
}

impl UseCase for AddRow {
    fn example() -> Example {
        example_of_adding("loot")
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        let names = vec![self.table.parse()?];
        let plan = move |_, old: Option<&Stored>| self.added_to(old);
        let Saved { view, is_new } = save_all(call, Change::Add, names, plan).await?.remove(0);
        let row = view.stored.entry.summary.rows - 1;
        let title = match is_new {
            true => named("Made the table ", &view),
            false => named(&format!("Added row #{} to ", row + 1), &view),
        };
        Ok(view.reply(
            call,
            Reply::private().title(title).lines(weight_note(&view, row)),
            Some(row),
        ))
    }
}

impl AddRow {
    fn added_to(&self, old: Option<&Stored>) -> Result<Definition> {
        let mut definition = old.map(Stored::definition).unwrap_or_default();
        definition.access = self.access.unwrap_or(definition.access);
        if let Some(die) = &self.die {
            definition.set_die(die)?;
        }
        definition.add(&self.choice, self.chance.as_deref()).map_err(|error| {
            let ranged =
                example_for("add", "loot").argument("choice", "Wolves").argument("chance", "1-5");
            match definition.die.is_some() || matches!(error, TableError::RangeWithoutDie(_)) {
                true => Error::from(error).or_example(ranged.option("die", "d20")),
                false => error.into(),
            }
        })?;
        Ok(definition)
    }
}

pub struct ChangeRow {
    pub table: String,
    pub choice: String,
    pub chance: Option<String>,
    pub text: Option<String>,
    /// From 1.
    pub position: Option<i64>,
}

impl UseCase for ChangeRow {
    fn example() -> Example {
        example_for("change", "loot").argument("choice", "#1").option("chance", "10%")
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        let Self { table, choice, chance, text, position } = self;
        if chance.is_none() && text.is_none() && position.is_none() {
            return Err(Error::input("Say what to change: the row's chance, text or position."));
        }
        let has_chance = chance.is_some();
        let edit = move |definition: &mut Definition| {
            let row = definition.find(&choice)?;
            chance.map(|chance| definition.set_chance(row, &chance)).transpose()?;
            if let Some(text) = text {
                text.trim().clone_into(&mut definition.rows[row].text);
            }
            Ok(position.map_or(Ok(row), |position| definition.reposition(row, position))?)
        };
        let (view, row) = revise(call, &table, Change::Row, edit).await?;
        let heading =
            Reply::private().title(named(&format!("Changed row #{} of ", row + 1), &view));
        Ok(view.reply(
            call,
            heading.lines(weight_note(&view, row).filter(|_| has_chance)),
            Some(row),
        ))
    }
}

pub struct RemoveRow {
    pub table: String,
    pub choice: String,
}

impl UseCase for RemoveRow {
    fn example() -> Example {
        example_for("remove", "loot").argument("choice", "#1")
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        let edit = move |definition: &mut Definition| {
            let row = definition.find(&self.choice)?;
            Ok((row, definition.remove(row).text, stop_rerolling_if_empty(definition)))
        };
        let (view, (row, text, note)) = revise(call, &self.table, Change::Remove, edit).await?;
        let heading = Reply::private()
            .title(named(&format!("Removed row #{} from ", row + 1), &view))
            .line(Line::from("It said: ").user(fitted(&text, 150)))
            .lines(note);
        Ok(view.reply(call, heading, None))
    }
}

pub struct ResetTable {
    pub table: String,
}

impl UseCase for ResetTable {
    fn example() -> Example {
        example_for("reset", "loot")
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        let edit = |definition: &mut Definition| {
            let rows = std::mem::take(&mut definition.rows).len();
            Ok((rows, stop_rerolling_if_empty(definition)))
        };
        let (view, (rows, note)) = revise(call, &self.table, Change::Reset, edit).await?;
        let undo = Line::from(format!("To get back its {}: ", counted(rows, "row")))
            .example(example_for("undo", &view.stored.entry.name));
        let heading = Reply::private().title(named("Emptied ", &view));
        Ok(view.reply(call, heading.lines((rows > 0).then_some(undo)).lines(note), None))
    }
}

pub struct ShuffleDeck {
    pub table: String,
}

impl UseCase for ShuffleDeck {
    fn example() -> Example {
        example_for("shuffle", "cards")
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        let make_a_deck = example_for("settings", self.table.trim()).option("style", "deck");
        let edit = |definition: &mut Definition| match definition.style {
            Style::Deck => Ok(std::mem::take(&mut definition.drawn).len()),
            _ => Err(Error::input("This table is not a deck, so it has no cards to put back.")
                .or_example(make_a_deck)),
        };
        let (view, cards) = revise(call, &self.table, Change::Shuffle, edit).await?;
        let title = named(&format!("Shuffled {} back into ", counted(cards, "card")), &view);
        Ok(view.reply(call, Reply::private().title(title), None))
    }
}

/// Our words, and then the table's name.
pub(super) fn named(words: &str, view: &View) -> Line {
    Line::from(words).user(view.stored.entry.name.as_str())
}

/// Says that a row has a weight, and how to write what may have been meant instead.
fn weight_note(view: &View, row: usize) -> Option<Line> {
    let Chance::Weight(weight) = view.stored.table.definition().rows[row].chance else {
        return None;
    };
    let fixed = weight.as_percentage().unwrap_or_else(|| "one like 25%".to_owned());
    Some(Line::from(format!(
        "It has weight {weight}: rows with weights share what the fixed chances leave. \
         For a fixed chance, write {fixed}."
    )))
}

/// An empty table has nothing to reroll to, and that should not keep anyone from emptying it.
fn stop_rerolling_if_empty(definition: &mut Definition) -> Option<Line> {
    (definition.rows.is_empty() && definition.leftover == Leftover::Reroll).then(|| {
        definition.leftover = Leftover::Default;
        Line::from("With no row to reroll to, the leftover goes to the default again.")
    })
}
