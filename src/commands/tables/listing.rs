//! A page of a table's rows, with its default, warnings and graph: the body of most replies.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::chart::TableChart;
use super::job::answer;
use super::overview::Overview;
use crate::app::reply::{Audience, Delivery, Line, Page, Pressers, Reply, Span, Style, fitted};
use crate::app::{Call, Command, Limits, Result};
use crate::base::words::{grouped, percent};
use crate::table::{self, Chance, Leftover, Odds, Secrets};

/// What the texts of one page share in a chat message.
const MAX_TEXTS: usize = 1_600;

/// A button to another page.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TurnPage {
    table: String,
    page: usize,
    private: bool,
}

impl Command for TurnPage {
    const PATH: &str = "pm page";

    async fn run(self, call: &Call) -> Result<Reply> {
        answer(call, move |tables| {
            let stored = tables.open(&self.table)?;
            let overview = tables.view_of(&stored.info, self.private).overview(stored)?;
            Ok(overview.page(&tables.call, self.page).delivered(Delivery::Replace))
        })
        .await
    }
}

impl Overview {
    /// Adds the table to a private reply about a change, round the row that it was made to.
    pub fn reply(&self, call: &Call, heading: Reply, lit: Option<usize>) -> Reply {
        let page = Page::numbered(
            lit.unwrap_or(0) / Page::MAX_LINES,
            Page::MAX_LINES,
            self.stored.info.rows,
        );
        Listing { overview: self, page, lit, limits: call.caller.limits }
            .add_to(heading.to(Audience::Private))
    }

    /// The table under its name.
    pub fn page(&self, call: &Call, number: usize) -> Reply {
        let info = &self.stored.info;
        let limits = call.caller.limits;
        let page = Page::numbered(number, limits.scaled(Page::MAX_LINES), info.rows);
        let heading = self.heading("").to(self.audience);
        Listing { overview: self, page, lit: None, limits }.add_to(heading)
    }
}

struct Listing<'a> {
    overview: &'a Overview,
    page: Page,
    /// The row that was just changed.
    lit: Option<usize>,
    limits: Limits,
}

impl Listing<'_> {
    /// Adds the table to a reply whose audience is settled.
    fn add_to(&self, reply: Reply) -> Reply {
        let stored = &self.overview.stored;
        let is_private = reply.audience == Audience::Private;
        let secrets = &self.overview.secrets;
        let odds = self.overview.odds();
        let overview = self.overview.clone();
        let lit = BTreeSet::from_iter(self.lit);
        let chart = TableChart {
            name: &stored.info.name,
            table: &stored.table,
            odds: &odds,
            lit: &lit,
            secrets,
            names_only_lit: false,
        };

        let reply = reply
            .line(Line::new().span(Span::User(self.overview.facts(), Style::Italic)))
            .lines(self.page.range().map(|row| self.row_line(row, &odds, secrets)))
            .line(self.default_line(&odds, secrets))
            .chart(chart.build())
            .lazy_json(move || overview.json());
        // Anyone's button carries its request in plain sight, and a private table's name must not.
        let pressers = if is_private { Pressers::Owner } else { Pressers::Anyone };
        self.page.add_to(self.add_warnings(reply), |(label, page)| {
            let table = stored.info.name.to_string();
            TurnPage { table, page, private: is_private }.button(label).only_for(pressers)
        })
    }

    fn row_line(&self, row: usize, odds: &Odds, secrets: &Secrets) -> Line {
        let stored = &self.overview.stored;
        let text = self.text_of(row, secrets);
        let real = odds.chance(row);
        let line = Line::new().code(format!("#{}", row + 1)).text(" ");
        if stored.drawn.contains(&row) {
            return line.row(text, Style::Struck).text(" · out");
        }
        let set = match stored.table.definition().rows[row].chance {
            Chance::Fixed(set) if percent(set.to_f64()) == percent(real) => String::new(),
            Chance::Fixed(set) => format!(" (set to {})", percent(set.to_f64())),
            Chance::Weight(weight) => format!(" (x{weight})"),
            Chance::Range(range) => format!(" (rolls {range})"),
        };
        let line = line.row(text, if self.lit == Some(row) { Style::Bold } else { Style::Plain });
        line.text(format!(" · {}{set}", percent(real)))
    }

    fn default_line(&self, odds: &Odds, secrets: &Secrets) -> Line {
        let definition = self.overview.stored.table.definition();
        let note = match (definition.leftover, definition.style) {
            (Leftover::Reroll, _) => " (what the rows leave is rerolled)",
            (_, table::Style::Drops) => " (when no row comes up)",
            _ => "",
        };
        let text = self.text_of(definition.rows.len(), secrets);
        Line::from("Default: ")
            .row(text, Style::Plain)
            .text(format!(" · {}{note}", percent(odds.default())))
    }

    fn text_of(&self, choice: usize, secrets: &Secrets) -> String {
        let text = secrets.masked(self.overview.stored.table.text_of(choice));
        fitted(&text, self.limits.scaled(MAX_TEXTS) / (self.page.range().len() + 1))
    }

    /// The first few warnings, with any about the row that was just changed ahead of the rest.
    fn add_warnings(&self, reply: Reply) -> Reply {
        let overview = self.overview;
        let most = self.limits.warnings;
        let lit = self.lit.and_then(|row| overview.warning_about(row));
        let others = overview.warnings().enumerate().filter(|&(at, _)| Some(at) != lit);
        let shown =
            lit.and_then(|at| overview.warnings().nth(at)).into_iter().chain(others.map(|it| it.1));
        let more = overview.count_of_warnings().saturating_sub(most);
        let more = (more > 0).then(|| format!("And {} more like these.", grouped(more)));
        shown
            .take(most)
            .chain(more)
            .fold(reply, |reply, text| reply.warning(Line::new().user(text)))
    }
}
