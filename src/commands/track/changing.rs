//! `/track`, and its − and + buttons.

use serde::{Deserialize, Serialize};

use super::holder::{self, Holder, Whose};
use super::wording::{json_of, line, lines, shown};
use crate::app::reply::{Delivery, Example, Line, Reply};
use crate::app::{Call, Command, Error, Kind, Opt, Result, Suggestion, Typing};
use crate::base::ids::UserId;
use crate::base::words::{grouped, is_digits};
use crate::commands::init::change::Change;
use crate::party::counter::{Adjustment, Counter, Counters, HP, Refill, TEMP};
use crate::party::fight::Wound;

pub const WHO: Opt = Kind::Text
    .optional("who", "The table, a combatant or a character, if not your own")
    .suggesting(&holder::suggest);

#[derive(Deserialize)]
pub struct Track {
    name: Option<String>,
    change: Option<String>,
    who: Option<String>,
    refill: Option<Refill>,
}

impl Command for Track {
    const PATH: &str = "track";
    const MAY_BE_OVERHEARD: bool = true;
    const DESCRIPTION: &str = "Count spell slots, Sanity, clocks or hit points";
    const OPTIONS: &[Opt] = &[
        Kind::Text.optional("name", "Such as slots3, san or hp").positional().suggesting(&suggest),
        Kind::Text
            .optional("change", "2/2 makes it; also -1, +2, -1d6, =40, full, and none to delete it")
            .positional(),
        WHO,
        Kind::Choice(&["short", "long", "never"]).optional("refill", "The rest that fills it"),
    ];
    const EXAMPLES: &[&str] = &[
        "track name:slots3 change:2/2 · make one, and then -1, +2, -1d6, =1, full or none",
        "track name:Alarm change:0/6 who:table · a clock that everyone shares",
        "track · all of yours and the table's",
    ];

    async fn run(self, call: &Call) -> Result<Reply> {
        let mut whose = Whose::named(call, self.who.as_deref()).await?;
        let is_asking = self.change.is_none() && self.refill.is_none();
        let Some(name) = &self.name else {
            return if is_asking {
                self.list(call, whose).await
            } else {
                Err(Error::input("Name the counter to change."))
            };
        };
        let typed = self.change.as_deref().map(|change| self.adjustment(call, name, change));
        let (adjustment, working) = match typed {
            Some(typed) => typed.await.map(|(adjustment, working)| (Some(adjustment), working))?,
            None => (None, None),
        };
        // A clock needs no `who` once it is there.
        let may_make = matches!(adjustment, Some(Adjustment::SetWithMax(..)));
        if self.who.is_none()
            && !may_make
            && whose.read(call).await?.counters.get(name).is_none()
            && Whose::table().read(call).await?.counters.get(name).is_some()
        {
            whose = Whose::table();
        }
        let audience = whose.audience(call)?;
        call.expect(audience);
        let (title, counters) = if is_asking {
            let mut tracked = whose.read(call).await?;
            (tracked.holder, with_temp(&mut tracked.counters, name)?)
        } else {
            let edit = Edit { name, adjustment, refill: self.refill, holder: &whose.holder };
            whose.change(call, |counters, player| edit.make(counters, player)).await?
        };
        let reply = if adjustment == Some(Adjustment::Delete) {
            let was = Line::new().user_bold(&title).text(" · deleted ").then(shown(&counters[0]));
            Reply::public().line(was).json(json_of([]))
        } else {
            reply(call, &whose.holder, &title, &counters, working).await?
        };
        Ok(reply.to(audience))
    }
}

impl Track {
    async fn list(&self, call: &Call, whose: Whose) -> Result<Reply> {
        let audience = whose.audience(call)?;
        let mut all = vec![whose.read(call).await?];
        if self.who.is_none() {
            all.push(Whose::table().read(call).await?);
        }
        let holders = || all.iter().map(|it| (it.holder.as_str(), it.counters.all()));
        let none = all.iter().all(|it| it.counters.is_empty()).then(|| {
            Line::from("No counters yet. Make one: ").example(Example::of(Self::EXAMPLES[0]))
        });
        Ok(Reply::public()
            .to(audience)
            .lines(holders().flat_map(|(holder, counters)| lines(holder, counters)))
            .lines(none)
            .json(json_of(holders())))
    }

    /// With how its dice fell, if it has any.
    async fn adjustment(
        &self,
        call: &Call,
        name: &str,
        typed: &str,
    ) -> Result<(Adjustment, Option<Line>)> {
        let typed = typed.trim();
        let plain = typed.trim_start_matches('=').trim();
        let number = |digits: &str| {
            is_digits(digits.trim()).then(|| digits.trim().parse().unwrap_or(i64::MAX))
        };
        let fraction =
            plain.split_once('/').and_then(|(value, max)| number(value).zip(number(max)));
        let settled = match plain.to_lowercase().as_str() {
            "full" => Some(Adjustment::Fill),
            "none" => Some(Adjustment::Delete),
            _ => fraction
                .map(|(value, max)| Adjustment::SetWithMax(value, max))
                .or(number(plain).map(Adjustment::Set)),
        };
        if let Some(settled) = settled {
            return Ok((settled, None));
        }
        if !typed.starts_with(['+', '-', '−', '–', '=']) {
            return Err(Error::input("A change is such as 2/2, -1, +2, -1d6, =40, full or none."));
        }
        let change = Change::parse(typed)?;
        let example = |change: &str| {
            let example = Example::of(Self::PATH).with("name", name).with("change", change);
            self.who.iter().fold(example, |example, who| example.with("who", who))
        };
        let (amount, working) = change.amount(call, example).await?;
        let adjustment = match change.wound {
            Wound::Damage => Adjustment::Spend(amount),
            Wound::Healing => Adjustment::Gain(amount),
            Wound::Set => Adjustment::Set(amount),
            Wound::Temporary => {
                let cause = "Temporary hit points are a counter of their own.";
                let example =
                    Example::of(Self::PATH).with("name", TEMP).with("change", format!("={amount}"));
                return Err(Error::input(cause).or_example(example));
            }
        };
        Ok((adjustment, working))
    }
}

struct Edit<'a> {
    name: &'a str,
    adjustment: Option<Adjustment>,
    refill: Option<Refill>,
    holder: &'a Holder,
}

impl Edit<'_> {
    /// `player` is the caller, unless they are a GM.
    fn make(&self, counters: &mut Counters, player: Option<UserId>) -> Result<Vec<Counter>> {
        let is_tables = *self.holder == Holder::Table;
        let is_new = counters.get(self.name).is_none();
        let redefines = self.refill.is_some()
            || matches!(self.adjustment, Some(Adjustment::SetWithMax(..) | Adjustment::Delete));
        let is_anothers =
            counters.get(self.name).is_some_and(|it| player.is_some() && it.maker != player);
        if is_tables && is_anothers && redefines {
            return Err(Error::input(
                "Anyone may move one of the table's counters, but only its maker and the GMs can \
                 make it anew or delete it.",
            ));
        }
        let if_made_full =
            if matches!(self.holder, Holder::Player(..)) { Refill::Long } else { Refill::Never };
        let adjusted =
            self.adjustment.map(|it| counters.adjust(self.name, it, if_made_full)).transpose()?;
        if let Some(deleted) = adjusted.filter(|_| self.adjustment == Some(Adjustment::Delete)) {
            return Ok(vec![deleted]);
        }
        let counter = counters.named(self.name)?;
        counter.refill = self.refill.unwrap_or(counter.refill);
        if is_new && is_tables {
            counter.maker = player;
        }
        with_temp(counters, self.name)
    }
}

/// The counter of this name, and after hit points any temporary ones.
fn with_temp(counters: &mut Counters, name: &str) -> Result<Vec<Counter>> {
    let counter = counters.named(name)?.clone();
    let temp = counters.get(TEMP).filter(|temp| counter.key() == HP && temp.value > 0).cloned();
    Ok([counter].into_iter().chain(temp).collect())
}

/// Its buttons are for the first of the counters.
async fn reply(
    call: &Call,
    holder: &Holder,
    title: &str,
    counters: &[Counter],
    working: Option<Line>,
) -> Result<Reply> {
    let working = working.map(|working| Line::from(" · ").then(working));
    let campaign = call.campaign_id().await?;
    let nudge = |up| Nudge {
        of: holder.clone(),
        name: counters[0].name.clone(),
        up,
        campaign: campaign.clone(),
    };
    Ok(Reply::public()
        .line(line(title, counters).then(working.unwrap_or_default()))
        .button(nudge(false).button("−"))
        .button(nudge(true).button("+"))
        .json(json_of([(title, counters)])))
}

#[derive(Serialize, Deserialize)]
pub struct Nudge {
    of: Holder,
    name: String,
    #[serde(default)]
    up: bool,
    /// The id of the campaign that the counter is in.
    campaign: Option<String>,
}

impl Command for Nudge {
    const PATH: &str = "nudge";

    async fn run(self, call: &Call) -> Result<Reply> {
        call.must_be_in(self.campaign.as_deref(), "counter").await?;
        let whose = Whose::known(self.of);
        let adjustment = Some(if self.up { Adjustment::Gain(1) } else { Adjustment::Spend(1) });
        let edit = Edit { name: &self.name, adjustment, refill: None, holder: &whose.holder };
        let (title, counters) =
            whose.change(call, |counters, player| edit.make(counters, player)).await?;
        Ok(reply(call, &whose.holder, &title, &counters, None)
            .await?
            .to(whose.audience(call)?)
            .delivered(Delivery::Replace))
    }
}

async fn suggest(Typing { call, typed, others }: Typing<'_>) -> Result<Vec<Suggestion>> {
    let who = others.get("who").and_then(|who| who.as_str());
    let Ok(whose) = Whose::named(call, who).await else { return Ok(Vec::new()) };
    let mut counters = Vec::new();
    for whose in [whose].into_iter().chain(who.is_none().then(Whose::table)) {
        counters.extend(whose.read(call).await.iter().flat_map(|it| it.counters.all()).cloned());
    }
    counters.retain(|counter| counter.key().contains(&typed.trim().to_lowercase()));
    let suggestion = |Counter { name, value, max, .. }| {
        let most = max.map(|max| format!("/{}", grouped(max))).unwrap_or_default();
        Suggestion::new(format!("{name} ({}{most})", grouped(value)), name)
    };
    Ok(Suggestion::led_by(typed, counters.into_iter().map(suggestion).collect()))
}
