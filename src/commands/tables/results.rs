//! The reply to a draw, for each of its audiences.

use std::collections::BTreeSet;

use super::access::{Viewer, may_link};
use super::chart::TableChart;
use super::view::View;
use super::wording::{missing_table, quoted};
use crate::app::reply::{Action, Audience, Button, Line, Reply, Style, fitted};
use crate::app::{Call, Caller, Command};
use crate::base::words::{counted, grouped, percent, shortened};
use crate::commands::hoard::take::Take;
use crate::table::{
    self, A_SECRET, Access, Draw, Drawn, LinkedTables, Odds, Order, Outcome, Step, TableSource,
};

/// The characters of results that a chat reply carries, its attached overflow included.
const MAX_CHARACTERS: usize = 200_000;
/// The characters of results in the trail, which a button has to hold.
const MAX_TRAIL: usize = 10_000;
const MAX_BRIEF: usize = 1_500;
const MAX_STEPS_SHOWN: usize = 8;
const MAX_WARNINGS: usize = 3;
const MAX_DECKS_NAMED: usize = 10;

pub struct Results<'a> {
    pub caller: &'a Caller,
    pub linked: &'a LinkedTables<'a>,
    pub order: Order,
    pub outcome: &'a Outcome,
}

impl Results<'_> {
    /// Gives a private reply its Reveal button, unless the draw followed a link that may be a guess.
    pub fn revealing(&self, call: &Call, private: Reply, public: Reply) -> Reply {
        let infos = self.linked.infos();
        if self.outcome.followed.iter().all(|&(from, to)| may_link(&infos[from], &infos[to])) {
            return call.revealing(private, public);
        }
        private.line(
            "This cannot be revealed: it reached a secret table by a link that others could have written.",
        )
    }

    /// Has the channel told how many cards a private draw took from decks that are not the drawer's.
    pub fn announcing_cards(&self, call: &Call, viewer: Viewer, private: Reply) -> Reply {
        let told = |(place, out): &(usize, Drawn)| {
            let deck = Some(&self.linked.infos()[*place]).filter(|deck| !viewer.manages(deck))?;
            let cards = counted(out.len() - deck.drawn().len(), "card");
            let line = Line::new().user_bold(call.name()).text(format!(" draws {cards} from "));
            let left = grouped(deck.rows - out.len());
            Some(line.user(deck.name.as_str()).text(format!(" in private. {left} left.")))
        };
        let mut lines: Vec<_> = self.outcome.decks.iter().filter_map(told).collect();
        if lines.len() > MAX_DECKS_NAMED {
            let more = counted(lines.split_off(MAX_DECKS_NAMED).len(), "more deck");
            lines.push(format!("And from {more}.").into());
        }
        if lines.is_empty() { private } else { private.announced(Reply::public().lines(lines)) }
    }

    /// What can go into the hoard: no link that was missing or left secret.
    pub fn take(&self) -> Option<Take> {
        let is_link = |text: &str| {
            text.contains("[[") || !self.outcome.sealed.is_empty() && text.contains(A_SECRET)
        };
        Take::of(self.outcome.haul.items().iter().filter(|it| !is_link(&it.text)))
    }

    /// Gives a reply that is meant for the channel its Take button.
    pub fn offering(&self, reply: Reply) -> Reply {
        let take =
            self.take().filter(|_| self.caller.limits.buttons > 0).map(|it| it.button("Take"));
        take.into_iter().fold(reply, Reply::button)
    }

    /// Only what came up, for a table whose very name is secret.
    pub fn alone(&self) -> Reply {
        Reply::public().lines(self.haul())
    }

    /// In the channel, without the name or the odds of any secret table that the draw went through.
    pub fn reply(&self, view: &View) -> Reply {
        let root = self.linked.root();
        let infos = self.linked.infos();
        let secrets = &view.secrets(&root.info, &root.table);
        let is_shown =
            |place: usize| view.audience == Audience::Private || !infos[place].is_secret();
        let odds = root.table.odds_without(&root.drawn, self.order.modifier);
        let lit = self.outcome.draws.iter().map(|draw| draw.index).collect::<BTreeSet<_>>();
        let chart = TableChart {
            name: &root.info.name,
            table: &root.table,
            odds: &odds,
            lit: &lit,
            secrets,
            names_only_lit: view.audience == Audience::Channel && root.info.access != Access::Open,
        };
        let origin = self
            .each_draw()
            .next()
            .filter(|_| self.order.count == 1)
            .map(|it| self.origin(it, &odds));
        let title = self.title().user(origin.unwrap_or_default());
        let items = Vec::from_iter(self.items());
        let brief =
            vec![self.title().text(": ").row(fitted(&items.join(", "), MAX_BRIEF), Style::Bold)];
        let reply =
            Reply { brief, ..Reply::public() }.to(view.audience).title(title).chart(chart.build());
        let reply = self
            .warnings(is_shown)
            .fold(reply.lines(self.haul()).lines(self.cards_left()), Reply::warning);

        if !self.order.with_paths {
            // A million styled lines would take half a gigabyte.
            return reply.fixed(
                self.each_draw().map(|draws| self.number_of(draws) + &joined(draws)).collect(),
            );
        }
        let paths = self.each_draw().map(|draws| (draws, self.path(draws, is_shown)));
        if self.order.count == 1
            && paths.clone().all(|(draws, path)| path.is_none() && items == [joined(draws)])
        {
            return reply;
        }
        let room = self.caller.limits.scaled(MAX_TRAIL / self.order.count);
        let trail = paths.flat_map(|(draws, path)| {
            let line = Line::from(self.number_of(draws))
                .row(shortened(&joined(draws), room), Style::Plain);
            [line.user(self.origin(draws, &odds))].into_iter().chain(path)
        });
        match self.caller.limits.buttons {
            0 => reply.line("").lines(trail),
            _ => reply.button(Button::new(
                "Trail",
                Action::Show(Box::new(Reply::private().lines(trail))),
            )),
        }
    }

    fn title(&self) -> Line {
        let times = self.outcome.draws.last().map_or(0, |draw| draw.number + 1);
        let line = match (&self.caller.name, times) {
            (Some(name), 1) => Line::new().user(name).text(" draws"),
            (Some(name), _) => Line::new().user(name).text(format!(" draws {times} times")),
            (None, _) => Line::from(counted(times, "draw")),
        };
        line.text(" from ").user(self.linked.root().info.name.as_str())
    }

    fn each_draw(&self) -> impl Iterator<Item = &[Draw]> + Clone {
        self.outcome.draws.chunk_by(|a, b| a.number == b.number)
    }

    fn number_of(&self, draws: &[Draw]) -> String {
        if self.order.count > 1 { format!("{}) ", draws[0].number + 1) } else { String::new() }
    }

    /// Such as ` · rolled 14 + 2 = 16 on d20 · #3, 25%`.
    fn origin(&self, draws: &[Draw], odds: &Odds) -> String {
        let definition = self.linked.root().table.definition();
        let rolled = draws[0].roll.zip(definition.die.as_ref()).map(|(roll, die)| {
            let total = i128::from(roll) + i128::from(self.order.modifier);
            let die =
                format!("{die}{}", if self.order.roll.is_some() { " at the table" } else { "" });
            match self.order.modifier {
                0 => format!(" · rolled {roll} on {die}"),
                plus @ 1.. => format!(" · rolled {roll} + {plus} = {total} on {die}"),
                minus => format!(" · rolled {roll} − {} = {total} on {die}", minus.unsigned_abs()),
            }
        });
        // Once a row has been used up, the odds are no longer those that the command began with.
        let odds_hold =
            draws[0].number == 0 || !(self.order.unique || definition.style == table::Style::Deck);
        let choices = draws.iter().take(MAX_STEPS_SHOWN).map(|draw| {
            let row = self.row_name(LinkedTables::ROOT, draw.index);
            if odds_hold { format!("{row} ({})", percent(odds.chance(draw.index))) } else { row }
        });
        format!("{} · {}", rolled.unwrap_or_default(), listed(choices, draws.len(), ", "))
    }

    /// Such as `↳ hoard #2 → gems #1, gems #4`. What lies behind a hidden table is hidden too.
    fn path(&self, draws: &[Draw], is_shown: impl Fn(usize) -> bool) -> Option<Line> {
        let mut hidden_below = usize::MAX;
        let steps = draws.iter().flat_map(|draw| &draw.path).filter(|step| {
            if step.depth <= hidden_below {
                hidden_below = if is_shown(step.table) { usize::MAX } else { step.depth };
            }
            hidden_below == usize::MAX
        });
        let steps: Vec<&Step> = steps.collect();
        let named = steps.iter().enumerate().take(MAX_STEPS_SHOWN).map(|(at, step)| {
            let joint = match steps[..at].last() {
                None => "",
                Some(previous) if previous.depth < step.depth => " → ",
                Some(previous) if previous.depth == step.depth => ", ",
                Some(_) => "; ",
            };
            let table = shortened(self.linked.infos()[step.table].name.as_str(), 40);
            let rolled = step.roll.map_or_else(String::new, |roll| format!(" (rolled {roll})"));
            format!("{joint}{table} {}{rolled}", self.row_name(step.table, step.index))
        });
        (!steps.is_empty()).then(|| Line::from("↳ ").user(listed(named, steps.len(), "")))
    }

    fn row_name(&self, place: usize, choice: usize) -> String {
        let is_row = choice < self.linked.infos()[place].rows;
        if is_row { format!("#{}", choice + 1) } else { "default".to_owned() }
    }

    /// The haul's amounts and then its things. The results stand for it if they come to nothing, or
    /// if one draw has a label that its haul would lose, as `Ahead: [[monsters]]` has.
    fn items(&self) -> impl Iterator<Item = String> {
        let Outcome { haul, draws, .. } = self.outcome;
        let mut items = Vec::from_iter(haul.items());
        items.sort_by_key(|item| !item.is_amount);
        let mut texts = Vec::from_iter(items.iter().map(ToString::to_string));
        let has_label = |text: &String| text.contains(": ");
        let loses_label =
            draws.iter().any(|it| has_label(&it.text)) && !texts.iter().any(has_label);
        if texts.is_empty() || self.order.count == 1 && loses_label {
            texts = self.each_draw().take(1).flatten().map(|draw| draw.text.clone()).collect();
        }
        let all_bytes: usize = texts.iter().map(String::len).sum();
        let room = if all_bytes > self.caller.limits.scaled(MAX_CHARACTERS) {
            (MAX_CHARACTERS / texts.len()).max(20)
        } else {
            usize::MAX
        };
        texts.into_iter().map(move |text| shortened(&text, room).into_owned())
    }

    /// An item a line. If even the first must go in an attachment, its start is shown.
    fn haul(&self) -> impl Iterator<Item = Line> {
        let mut items = self.items().peekable();
        let room = self.caller.limits.text;
        let start = items
            .peek()
            .filter(|it| Line::new().user(*it).size() > room)
            .map(|it| fitted(it, room / 3));
        start
            .map(|start| Line::from("It begins: ").user(start))
            .into_iter()
            .chain(items.map(|it| Line::new().row(it, Style::Plain)))
    }

    fn cards_left(&self) -> Option<Line> {
        let (_, out) = self.outcome.decks.iter().find(|(place, _)| *place == LinkedTables::ROOT)?;
        let cards = self.linked.infos()[LinkedTables::ROOT].rows;
        Some(format!("{} of {} left.", grouped(cards - out.len()), counted(cards, "card")).into())
    }

    fn warnings(&self, is_shown: impl Fn(usize) -> bool) -> impl Iterator<Item = Line> {
        let ran_out = self.outcome.ran_out.iter().filter(|&&place| is_shown(place)).map(|&place| {
            format!("The table {} ran out of rows.", quoted(&self.linked.infos()[place].name))
        });
        let missing = self.outcome.missing.iter().map(missing_table);
        let texts: Vec<_> = ran_out.chain(missing).take(MAX_WARNINGS).collect();
        texts.into_iter().map(|text| Line::new().user(text))
    }
}

fn joined(draws: &[Draw]) -> String {
    draws.iter().map(|draw| draw.text.as_str()).collect::<Vec<_>>().join(", ")
}

/// The first few of `all` things, and how many more there are.
fn listed(shown: impl Iterator<Item = String>, all: usize, joint: &str) -> String {
    let shown: Vec<_> = shown.collect();
    match all - shown.len() {
        0 => shown.join(joint),
        more => format!("{} and {} more", shown.join(joint), grouped(more)),
    }
}
