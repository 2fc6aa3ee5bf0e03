//! A table with what its links lead to: all that a reply says about it.

use std::slice::from_ref;

use serde_json::{Value, json};

use super::linked::Secrets;
use super::visible::{Links, VisibleTables};
use super::wording::{access_word, missing_table};
use crate::command::{Call, Result};
use crate::reply::{Line, Reply, fitted};
use crate::table::{Odds, StoredTable, Style, TableName};
use crate::words::counted;

const ENDLESS: &str = "A draw from this table might never finish: its links run in a loop that \
                       does not die away. Make rows such as “roll twice” less likely.";

#[derive(Clone, Debug)]
pub struct Overview {
    pub stored: StoredTable,
    /// The links that lead this person nowhere.
    pub missing: Vec<TableName>,
    pub secrets: Secrets,
    /// Whether a draw might never finish. Only [`VisibleTables::overview`] looks far enough to tell.
    pub is_endless: bool,
    /// Whether this command made the table.
    pub is_new: bool,
}

impl VisibleTables<'_> {
    pub async fn overview(&mut self, stored: StoredTable) -> Result<Overview> {
        let links = self.links_for(from_ref(&stored)).await?;
        if stored.table.links().is_empty() {
            return Ok(Overview::new(stored, &links));
        }
        let linked = self.linked_by(&links, stored.clone()).await?;
        // It may be posted, and a loop through a secret table tells of its odds.
        let may_tell = stored.info.is_secret() || Secrets::of(&linked).0.is_empty();
        let is_endless = may_tell && self.call.quick(move || linked.might_not_finish()).await?;
        Ok(Overview { is_endless, ..Overview::new(stored, &links) })
    }
}

impl Overview {
    /// Of the table that this name means to the caller.
    pub async fn of(call: &Call, table: &str) -> Result<Self> {
        let (mut visible, stored) = VisibleTables::reading(call, table).await?;
        visible.overview(stored).await
    }

    pub fn new(stored: StoredTable, links: &Links) -> Self {
        let (mut missing, mut secrets) = (Vec::new(), Secrets::default());
        for name in stored.table.links() {
            match links.follow(name) {
                Some(info) => secrets.0.extend(info.is_secret().then(|| name.clone())),
                None => missing.push(name.clone()),
            }
        }
        Self { stored, missing, secrets, is_endless: false, is_new: false }
    }

    /// A private reply headed by our words and the table's name.
    pub fn heading(&self, words: &str) -> Reply {
        Reply::private().title(Line::from(words).user(self.stored.info.name.as_str()))
    }

    pub fn odds(&self) -> Odds<'_> {
        self.stored.table.odds_without(&self.stored.drawn, 0)
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let own = self.stored.table.warnings().iter().map(ToString::to_string);
        let endless = self.is_endless.then(|| ENDLESS.to_owned());
        own.chain(endless).chain(self.missing.iter().map(missing_table))
    }

    /// Such as `12 rows · d20 · deck, 3 cards out · locked`.
    pub fn facts(&self) -> String {
        let definition = self.stored.table.definition();
        let style = match definition.style {
            Style::Repeat => None,
            Style::Deck => Some(format!("deck, {} out", counted(self.stored.drawn.len(), "card"))),
            Style::Drops => Some("drops: each row is tried on its own".to_owned()),
        };
        let die = definition.die.as_ref().map(|die| fitted(die, 60));
        let facts = [counted(definition.rows.len(), "row")].into_iter().chain(die).chain(style);
        facts.chain([access_word(definition.access).to_owned()]).collect::<Vec<_>>().join(" · ")
    }

    /// What `--json` prints for a table.
    pub fn json(&self) -> Value {
        let (stored, odds) = (&self.stored, self.odds());
        let definition = stored.table.definition();
        let choices = definition.rows.iter().enumerate().map(|(index, row)| {
            json!({
                "index": index, "text": row.text, "probability": odds.chance(index),
                "chance": row.chance, "out": stored.drawn.contains(&index),
            })
        });
        json!({
            "table": stored.info.name,
            "choices": choices.collect::<Vec<_>>(),
            "default": {
                "index": definition.rows.len(), "text": definition.default,
                "probability": odds.default(),
            },
            "warnings": self.warnings().collect::<Vec<_>>(),
            "die": definition.die, "style": definition.style, "leftover": definition.leftover,
            "access": definition.access,
        })
    }
}
