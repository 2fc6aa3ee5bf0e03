//! A party's check and its answers: rolling one, and telling them all.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::app::reply::{Example, Line, Reply, fitted};
use crate::app::{Call, Error, Result};
use crate::base::ids::UserId;
use crate::base::words::{grouped, shortened};
use crate::chart::Chart;
use crate::chart::rows::{Row, Rows, Tone};
use crate::commands::roll::mistake;
use crate::commands::roll::visible::VisibleMacros;
use crate::dice::{Effort, Macros, Roll, Script, Source, Verdict};
use crate::party::luck::Tally;
use crate::store::Document;

/// Stored under its id.
#[derive(Serialize, Deserialize)]
pub struct Check {
    pub asker: UserId,
    pub dice: String,
    pub is_for_gms: bool,
}

impl Document for Check {
    const KIND: &str = "check";
    const DAYS: Option<i64> = Some(30);
    const IS_OF_CAMPAIGN: bool = true;

    fn author(&self) -> Option<UserId> {
        Some(self.asker)
    }
}

/// Stored under its check's id and its player's, so that it goes when they are forgotten.
#[derive(Serialize, Deserialize)]
pub struct Response {
    pub player: UserId,
    /// How many came before it.
    pub place: usize,
    pub name: String,
    edge: Option<Edge>,
    total: i64,
    passed: Option<bool>,
    /// A game's word for it.
    verdict: Option<String>,
}

impl Document for Response {
    const KIND: &str = "check answer";
    const DAYS: Option<i64> = Check::DAYS;
    const IS_OF_CAMPAIGN: bool = true;

    fn person(&self) -> Option<UserId> {
        Some(self.player)
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Edge {
    Adv,
    Dis,
}

impl Edge {
    fn word(self) -> &'static str {
        match self {
            Self::Adv => "adv",
            Self::Dis => "dis",
        }
    }
}

pub fn one_roll() -> Error {
    Error::input("A check is one roll.")
}

impl Check {
    /// Rolls it for the caller.
    pub async fn answer(&self, call: &Call, edge: Option<Edge>) -> Result<(Response, Tally)> {
        let visible = VisibleMacros::of(call).await?;
        let name = visible.character_name.clone().unwrap_or(call.name().to_owned());
        let (dice, player, seed) = (self.dice.clone(), call.caller.user, call.seed());
        let work = move || {
            let script = script(&visible.macros(), &dice, edge)?;
            let mut generator = seed.generator();
            let rolled = script.roll(&mut generator).map_err(|error| mistake::refusal(&error))?;
            let [rolled] = &rolled[..] else { return Err(one_roll()) };
            let mut tally = Tally::default();
            tally.count(
                rolled,
                rolled.roll.forecast(&mut Effort::quick(), &mut generator).ok().as_ref(),
            );
            let (passed, verdict) = match rolled.verdict() {
                Some(Verdict::Check { passed }) => (Some(passed), None),
                Some(Verdict::Game { index, said, .. }) => {
                    let success = rolled.roll.game().and_then(|play| play.success);
                    (success.map(|first| index >= first), Some(shortened(&said, 30).into_owned()))
                }
                None => (None, None),
            };
            Ok((
                Response {
                    player,
                    place: 0,
                    name: name.clone(),
                    edge,
                    total: rolled.total,
                    passed,
                    verdict,
                },
                tally,
            ))
        };
        call.compute(work).await?
    }

    pub fn title(&self) -> Line {
        Line::from("Check: ").user(fitted(&self.dice, 200))
    }

    pub fn results(&self, answers: &[Response]) -> Reply {
        let joined = |answers: &[Response]| {
            answers.iter().map(Response::line).reduce(|all, next| all.text(" · ").then(next))
        };
        let listed = answers
            .iter()
            .map(|it| json!({ "name": it.name, "total": it.total, "passed": it.passed }));
        let none = answers.is_empty().then(|| Line::from("No one has rolled yet."));
        Reply { chart: (!answers.is_empty()).then(|| self.chart(answers)), ..Reply::public() }
            .title(self.title())
            .lines(answers.chunks(8).filter_map(joined).chain(none))
            .json(json!({ "dice": self.dice, "answers": Value::from_iter(listed) }))
    }

    fn chart(&self, answers: &[Response]) -> Chart {
        let mut ranked = Vec::from_iter(answers);
        ranked.sort_by_key(|answer| std::cmp::Reverse((answer.passed, answer.total)));
        let row = |answer: &&Response| {
            let tone = answer
                .passed
                .map_or(Tone::Normal, |passed| if passed { Tone::Lit } else { Tone::Muted });
            Row::new(&answer.name, &format!("#{}", answer.place + 1), answer.total as f64, tone)
        };
        Chart::Rows(
            Rows::new(
                &self.dice,
                "The check",
                ranked.iter().take(Rows::MAX_BARS).map(row).collect(),
            )
            .of_numbers(),
        )
    }
}

/// The dice as this player means them. An entry that is only a number is a bonus to a d20.
fn script(macros: &Macros, dice: &str, edge: Option<Edge>) -> Result<Script> {
    let roll = dice.split_once(" #").map_or(dice, |(roll, _comment)| roll);
    let read = |dice: &str| {
        let script = macros.read(dice, Source::Typed).map(|reading| reading.script);
        script.map_err(|error| mistake::refusal(&error).or_example(Example::of("character show")))
    };
    let die = if read(roll)?.rolls().iter().any(Roll::has_dice) { "" } else { "d20+" };
    read(format!("{die}{roll} {}", edge.map_or("", Edge::word)).trim())
}

impl Response {
    /// `Borin 22 ✓`
    fn line(&self) -> Line {
        let edge = self.edge.map(|edge| format!(" ({})", edge.word())).unwrap_or_default();
        let verdict =
            self.verdict.as_ref().map(|verdict| format!(" {verdict}")).unwrap_or_default();
        let mark = self.passed.map_or("", |passed| if passed { " ✓" } else { " ✗" });
        Line::new()
            .user(fitted(&self.name, 40))
            .text(" ")
            .bold(grouped(self.total))
            .user(verdict)
            .text(mark)
            .text(edge)
    }
}
