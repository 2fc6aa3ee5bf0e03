//! The answer to an import or a paste: how it was read, and the tables that it made.

use serde_json::{Value, json};

use super::overview::Overview;
use super::wording::{access_word, example_for, missing_table, quoted};
use crate::command::{Call, Limits};
use crate::reply::{Line, Reply, fitted};
use crate::table::StoredTable;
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
        let (saved, format) = (self.saved.to_vec(), self.import.format);
        reply.lazy_json(move || result(&saved, format, &notes))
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
fn result(saved: &[Overview], format: &str, notes: &Notes) -> Value {
    let listed = |Overview { stored: StoredTable { info, .. }, is_new, .. }: &Overview| {
        let (name, rows) = (&info.name, info.rows);
        json!({ "name": name, "rows": rows, "new": is_new })
    };
    let (mut result, mut warnings) = (json!({}), notes.warnings.clone());
    if let [only] = saved {
        result = only.json();
        warnings.extend(only.warnings());
    }
    result["format"] = json!(format);
    result["reading"] = json!(notes.reading);
    result["tables"] = saved.iter().map(listed).collect();
    result["warnings"] = json!(warnings);
    result
}
