//! A table's rows, real chances, default, warnings and graph: the body of most replies.

use std::collections::BTreeSet;

use serde::{Serialize, Serializer};
use serde_json::json;

use super::chart::TableChart;
use super::linked::{Secrets, View};
use super::paging::{Page, fitted};
use super::quoted;
use super::show::TablePage;
use crate::app::action::{Action, Pressers};
use crate::app::reply::{self, Audience, Line, Reply, Span};
use crate::app::{Call, Surface};
use crate::table::{Access, Chance, Leftover, Odds, Style, TableName};
use crate::words::{counted, grouped, percent};

/// What the texts of one page share in a chat message.
const ROOM_FOR_TEXTS: usize = 1_600;

const ENDLESS: &str = "A draw from this table might never finish: its links run in a loop that \
                       does not die away. Make rows such as “roll twice” less likely.";

/// How to show a table.
pub struct Overview<'a> {
    pub view: &'a View,
    pub page: Page,
    /// The row that was just changed.
    pub lit: Option<usize>,
    pub surface: Surface,
}

impl View {
    /// A private reply that says what was done, and shows the table round the row it was done to.
    pub fn reply(&self, call: &Call, heading: Reply, lit: Option<usize>) -> Reply {
        let page = Page::holding(lit.unwrap_or(0), self.stored.entry.summary.rows);
        Overview { view: self, page, lit, surface: call.caller.surface }
            .add_to(heading.to(Audience::Private))
    }

    fn odds(&self) -> Odds<'_> {
        self.stored.table.odds_without(&self.stored.drawn, 0)
    }

    fn warnings(&self) -> impl Iterator<Item = String> {
        let own = self.stored.table.warnings().iter().map(ToString::to_string);
        let endless = self.is_endless.then(|| ENDLESS.to_owned());
        own.chain(endless).chain(self.missing.iter().map(missing_table))
    }

    /// Such as `12 rows · d20 · deck, 3 cards out · locked`.
    fn facts(&self) -> String {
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
}

pub fn access_word(access: Access) -> &'static str {
    match access {
        Access::Locked => "locked",
        Access::Open => "open",
        Access::Secret => "secret",
    }
}

pub fn missing_table(name: &TableName) -> String {
    format!("The table {} is missing, so the link to it stays as text.", quoted(name))
}

impl Overview<'_> {
    /// Adds the table to a reply whose audience is settled.
    pub fn add_to(&self, reply: Reply) -> Reply {
        let stored = &self.view.stored;
        let is_private = reply.audience == Audience::Private;
        let secrets = if is_private { &Secrets::default() } else { &self.view.secrets };
        let odds = self.view.odds();
        let lit = BTreeSet::from_iter(self.lit);
        let chart = TableChart {
            name: &stored.entry.name,
            table: &stored.table,
            odds: &odds,
            lit: &lit,
            secrets,
        };

        let reply = reply
            .line(Line::new().span(Span::User(self.view.facts(), reply::Style::Italic)))
            .lines(self.page.range().map(|row| self.row_line(row, &odds, secrets)))
            .line(self.default_line(&odds, secrets))
            .chart(chart.build())
            .json(TableJson(self.view.clone()));
        // Anyone's button carries its action in plain sight, and a private table's name must not.
        let pressers = if is_private { Pressers::Owner } else { Pressers::Anyone };
        let table = stored.entry.name.to_string();
        let turn_to = |page| Action::TablePage(TablePage(table.clone(), page, is_private));
        self.page.add_to(self.add_warnings(reply), pressers, turn_to)
    }

    fn row_line(&self, row: usize, odds: &Odds, secrets: &Secrets) -> Line {
        let stored = &self.view.stored;
        let (text, real) = (self.text_of(row, secrets), odds.chance(row));
        let line = Line::new().code(format!("#{}", row + 1)).text(" ");
        if stored.drawn.contains(&row) {
            return line.span(Span::User(text, reply::Style::Struck)).text(" · out");
        }
        let set = match stored.table.definition().rows[row].chance {
            Chance::Fixed(set) if percent(set.to_f64()) == percent(real) => String::new(),
            Chance::Fixed(set) => format!(" (set to {})", percent(set.to_f64())),
            Chance::Weight(weight) => format!(" (x{weight})"),
            Chance::Range(range) => format!(" (rolls {range})"),
        };
        let line = if self.lit == Some(row) { line.user_bold(text) } else { line.user(text) };
        line.text(format!(" · {}{set}", percent(real)))
    }

    fn default_line(&self, odds: &Odds, secrets: &Secrets) -> Line {
        let definition = self.view.stored.table.definition();
        let note = match (definition.leftover, definition.style) {
            (Leftover::Reroll, _) => " (what the rows leave is rerolled)",
            (_, Style::Drops) => " (when no row comes up)",
            _ => "",
        };
        let text = self.text_of(definition.rows.len(), secrets);
        Line::from("Default: ").user(text).text(format!(" · {}{note}", percent(odds.default())))
    }

    fn text_of(&self, choice: usize, secrets: &Secrets) -> String {
        let text = secrets.masked(self.view.stored.table.text_of(choice));
        match self.surface {
            Surface::Chat => fitted(&text, ROOM_FOR_TEXTS / (self.page.range().len() + 1)),
            Surface::Terminal => text.into_owned(),
        }
    }

    /// The first few warnings, with any about the row that was just changed ahead of the rest.
    fn add_warnings(&self, reply: Reply) -> Reply {
        let most = if self.surface == Surface::Chat { 4 } else { 20 };
        let own = self.view.stored.table.warnings();
        let lit = own.iter().position(|it| self.lit.is_some() && it.row() == self.lit);
        let others = self.view.warnings().enumerate().filter(|&(at, _)| Some(at) != lit);
        let shown = lit.map(|at| own[at].to_string()).into_iter().chain(others.map(|it| it.1));
        let more = own.len() + usize::from(self.view.is_endless) + self.view.missing.len();
        let more = more.saturating_sub(most);
        let more = (more > 0).then(|| format!("And {} more like these.", grouped(more)));
        shown
            .take(most)
            .chain(more)
            .fold(reply, |reply, text| reply.warning(Line::new().user(text)))
    }
}

/// What `--json` prints for a table. It is worked out only then.
struct TableJson(View);

impl Serialize for TableJson {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (stored, odds) = (&self.0.stored, self.0.odds());
        let definition = stored.table.definition();
        let choices = definition.rows.iter().enumerate().map(|(index, row)| {
            json!({
                "index": index, "text": row.text, "probability": odds.chance(index),
                "chance": row.chance, "out": stored.drawn.contains(&index),
            })
        });
        json!({
            "table": stored.entry.name,
            "choices": choices.collect::<Vec<_>>(),
            "default": {
                "index": definition.rows.len(), "text": definition.default,
                "probability": odds.default(),
            },
            "warnings": self.0.warnings().collect::<Vec<_>>(),
            "die": definition.die, "style": definition.style, "leftover": definition.leftover,
            "access": definition.access,
        })
        .serialize(serializer)
    }
}
