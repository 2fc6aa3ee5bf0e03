//! The answer to an import or a paste: how it was read, and the tables that it made.

use serde::ser::Error as _;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use super::overview::Overview;
use super::wording::{access_word, example_for, missing_table, quoted};
use crate::command::{Call, Limits};
use crate::reply::{Json, Line, Reply, fitted};
use crate::table::format::{Import, Notes};
use crate::words::{counted, grouped};

pub struct Receipt<'a> {
    /// What was done: "Imported".
    pub verb: &'static str,
    pub import: &'a Import,
    /// In the order of the import's tables.
    pub saved: &'a [Overview],
}

impl Receipt<'_> {
    pub fn reply(&self, call: &Call) -> Reply {
        let (notes, limits) = (self.notes(), call.caller.limits);
        let reply = match self.saved {
            [overview] => {
                let heading = overview.heading(&format!("{} ", self.verb));
                let heading = heading.line(Line::new().user(notes.reading.join(" ")));
                overview.reply(call, with_warnings(heading, &notes.warnings, limits), None)
            }
            _ => with_warnings(self.list(limits), &notes.warnings, limits),
        };
        let tables = self.saved.iter().map(|overview| {
            json!({ "name": overview.stored.info.name, "rows": overview.stored.info.rows, "new": overview.is_new })
        });
        let result = ReceiptJson {
            table: reply.json.clone(),
            format: self.import.format,
            notes,
            tables: tables.collect(),
        };
        reply.json(result)
    }

    /// All that there is to say, but for what a lone table's own overview says.
    fn notes(&self) -> Notes {
        let mut notes = self.import.notes.clone();
        notes.reading.insert(0, format!("Read as {}.", self.import.format));
        for ((name, imported), overview) in self.import.tables.iter().zip(self.saved) {
            let mut warnings = imported.notes.warnings.clone();
            if let (Some(kept), Some(read)) =
                (&overview.stored.table.definition().die, &imported.die)
                && kept != read
            {
                warnings.push(format!("The table keeps its own die, {kept}."));
            }
            if self.saved.len() == 1 {
                notes.reading.extend_from_slice(&imported.notes.reading);
                notes.warnings.extend(warnings);
                continue;
            }
            // A few from each table, so that one faulty table does not drown the rest.
            let own = overview.stored.table.warnings().iter().map(ToString::to_string);
            warnings.extend(own.chain(overview.missing.iter().map(missing_table)).take(3));
            notes.warnings.extend(warnings.iter().map(|it| format!("In {}: {it}", quoted(name))));
        }
        notes
    }

    fn list(&self, limits: Limits) -> Reply {
        let most = limits.scaled(12);
        let line = |overview: &Overview| {
            let (info, table) = (&overview.stored.info, overview.stored.table.definition());
            let odds =
                table.die.as_ref().map_or_else(|| "no die".to_owned(), |die| fitted(die, 30));
            let (rows, access) = (counted(info.rows, "row"), access_word(table.access));
            let fate = if overview.is_new { "" } else { " · was here before" };
            Line::new()
                .user_bold(fitted(info.name.as_str(), 70))
                .user(format!(" · {rows} · {odds} · {access}{fate}"))
        };
        let more = self.saved.len().checked_sub(most).filter(|&more| more > 0);
        let show = self.saved.first().map(|first| example_for("show", &first.stored.info.name));
        Reply::private()
            .title(format!("{} {}", self.verb, counted(self.saved.len(), "table")))
            .line(format!("Read as {}.", self.import.format))
            .lines(self.import.notes.reading.iter().map(|note| Line::new().user(note)))
            .lines(self.saved.iter().take(most).map(line))
            .lines(more.map(|more| format!("And {} more.", grouped(more)).into()))
            .lines(show.map(|show| Line::from("To see the odds of one: ").example(show)))
    }
}

fn with_warnings(reply: Reply, warnings: &[String], limits: Limits) -> Reply {
    let most = limits.scaled(5);
    let more = warnings.len().checked_sub(most).filter(|&more| more > 0);
    let more = more.map(|more| format!("And {} more.", grouped(more)));
    let shown = warnings.iter().take(most).chain(&more);
    shown.fold(reply, |reply, warning| reply.warning(Line::new().user(warning)))
}

/// What `--json` prints: for one table, all that `pm show` gives as well.
struct ReceiptJson {
    table: Option<Json>,
    format: &'static str,
    notes: Notes,
    tables: Vec<Value>,
}

impl Serialize for ReceiptJson {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let table = self.table.as_ref().map(|table| serde_json::from_str(&table.text()?));
        let mut fields: Map<_, _> =
            table.transpose().map_err(S::Error::custom)?.unwrap_or_default();
        let mut warnings: Vec<Value> = self.notes.warnings.iter().map(|it| json!(it)).collect();
        if let Some(Value::Array(of_table)) = fields.remove("warnings") {
            warnings.extend(of_table);
        }
        fields.extend([
            ("format".to_owned(), json!(self.format)),
            ("reading".to_owned(), json!(self.notes.reading)),
            ("tables".to_owned(), json!(self.tables)),
            ("warnings".to_owned(), json!(warnings)),
        ]);
        fields.serialize(serializer)
    }
}
