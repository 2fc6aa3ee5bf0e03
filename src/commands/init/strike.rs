//! Making a roll at its targets, and telling what it did without telling their numbers.

use serde_json::{Value, json};

use super::aim::{Aimed, Effect, Save};
use super::blows::{buttons, health};
use super::sheets::{ARMOUR_CLASS, Sheet};
use super::stored::Held;
use super::turns::PressNext;
use crate::app::reply::{Line, Reply};
use crate::app::{Call, Command, Error, Limits, Result};
use crate::base::random::{Generator, Seed};
use crate::base::words::{grouped, shortened};
use crate::chart::Chart;
use crate::chart::distribution::{Panel, Strip};
use crate::commands::luck;
use crate::commands::roll::mistake;
use crate::commands::roll::outcome::outcome;
use crate::commands::roll::results::tone_of;
use crate::commands::roll::text::Heading;
use crate::dice::{DiceError, Effort, Outcome, Rolled, Script, Strike};
use crate::party::fight::{Blow, FightError, Hit};
use crate::party::luck::Tally;

/// Over all the targets of one command.
const MAX_ATTACKS: usize = 40;

/// What befell one target.
struct Fate {
    hit: Hit,
    /// What is said before its health.
    line: Line,
    json: Value,
}

/// A roll that has been made, and is yet to change the fight.
struct Thrown {
    /// What is said before the targets.
    reply: Reply,
    rolls: Vec<Value>,
    fates: Vec<Fate>,
    tally: Tally,
}

/// `name` is the roller's.
pub async fn strike(call: &Call, aimed: Aimed, name: Option<String>) -> Result<Reply> {
    call.expect(call.audience(false));
    let targets = aimed.targets.iter().filter_map(|name| aimed.encounter.fight.named(name));
    let sheets = Sheet::of_each(call, &aimed.encounter, &Vec::from_iter(targets)).await?;
    let is_healing = matches!(aimed.effect, Effect::Healing);
    let is_attack = matches!(aimed.effect, Effect::Attack);
    let heading = Heading {
        name,
        call: aimed.call.clone(),
        occasion: None,
        is_sorted: false,
        limits: Limits { text: call.caller.limits.text / 3, ..call.caller.limits },
    };
    let seed = call.seed();
    let its_seed = seed.clone();
    let work = move || match &aimed.effect {
        Effect::Attack => attacks(&aimed, &sheets, &heading, &its_seed),
        Effect::Damage(save) => amount(&aimed, save.as_ref(), &sheets, &heading, &its_seed),
        Effect::Healing => amount(&aimed, None, &sheets, &heading, &its_seed),
    };
    let Thrown { mut reply, rolls, fates, tally } = call.compute(work).await??;

    let blow = Blow {
        id: Seed::fresh().to_string(),
        author: call.caller.user,
        is_healing,
        is_halved: false,
        is_undone: false,
        hits: fates.iter().map(|fate| fate.hit.clone()).collect(),
    };
    let what = if is_healing { "some healing" } else { "some damage" };
    let deal = Held::new(call).await?.change(what, |fight, actor| {
        if let Some(gone) = blow.hits.iter().find(|hit| fight.named(&hit.target).is_none()) {
            return Err(FightError::Unknown(gone.target.clone()).into());
        }
        fight.deal(blow.clone());
        Ok(fight.current().is_some_and(|it| it.player.or(it.adder) == Some(actor.user)))
    });
    let (encounter, is_own_turn) = deal.await?;
    luck::count(call, &tally, false).await?;

    let mut targets = Vec::new();
    for Fate { hit, line, mut json } in fates {
        let Some(target) = encounter.fight.named(&hit.target) else { continue };
        let amount = Line::new().bold(grouped(hit.amount)).text(if is_healing {
            " healed. "
        } else {
            " damage. "
        });
        reply = match hit.is_waiting {
            true => {
                reply.line(line).line("It has no armour class, so a GM says whether that hits.")
            }
            false if is_attack => reply.line(line).line(amount.then(health(call, target))),
            false => reply.line(line.then(amount).then(health(call, target))),
        };
        json["name"] = hit.target.into();
        json["amount"] = hit.amount.into();
        json["applied"] = (!hit.is_waiting).into();
        json["health"] = json!(target.hit_points.map(|points| points.health()));
        targets.push(json);
    }
    reply.buttons = buttons(&blow);
    reply.buttons.extend(
        is_own_turn.then(|| PressNext { moves: encounter.moves, anew: true }.button("Next")),
    );
    // The brief form would leave out what the roll did.
    reply.brief.clear();
    let reply = reply
        .seed(&seed)
        .json(json!({ "seed": seed.as_str(), "rolls": rolls, "targets": targets }));
    Ok(call.obeying_settings(reply).await)
}

fn refusal(error: DiceError) -> Error {
    mistake::refusal(&error)
}

/// One roll serves every target.
fn amount(
    aimed: &Aimed,
    save: Option<&Save>,
    sheets: &[Sheet],
    heading: &Heading,
    seed: &Seed,
) -> Result<Thrown> {
    let mut tally = Tally::default();
    let made = outcome(&aimed.script, heading, seed, |made| {
        made.iter().for_each(|it| tally.count(&it.rolled, it.forecast));
        let total = made.iter().fold(0, |sum: i64, it| sum.saturating_add(it.rolled.total));
        (total.max(0), made.iter().map(|it| json_of(&it.rolled)).collect())
    });
    let (reply, (total, rolls)) = made.map_err(refusal)?;

    let mut generator = Seed::new(format!("{seed} saves")).generator();
    let fate = |(name, sheet): (&String, &Sheet)| {
        let has_saved =
            save.map(|save| sheet.save(&save.ability, &mut generator) >= save.difficulty);
        let (amount, line) = match has_saved {
            Some(true) if save.is_some_and(|save| save.negates) => {
                (0, Line::new().user(name).text(" saves: "))
            }
            Some(true) => (total / 2, Line::new().user(name).text(" saves: ")),
            Some(false) => (total, Line::new().user(name).text(" fails: ")),
            None => (total, Line::new()),
        };
        Fate {
            hit: Hit::new(name.clone(), amount, false),
            line,
            json: json!({ "saved": has_saved }),
        }
    };
    Ok(Thrown { reply, rolls, fates: aimed.targets.iter().zip(sheets).map(fate).collect(), tally })
}

/// Each target is attacked with rolls of its own. Their working would show the armour class.
fn attacks(aimed: &Aimed, sheets: &[Sheet], heading: &Heading, seed: &Seed) -> Result<Thrown> {
    let count =
        aimed.targets.len() * aimed.script.rolls().iter().map(|roll| roll.times).sum::<usize>();
    if count > MAX_ATTACKS {
        return Err(Error::input(format!(
            "The limit is {MAX_ATTACKS} attacks in one command, and this makes {count}."
        )));
    }
    let mut generator = seed.generator();
    let mut thrown = Thrown {
        reply: Reply::public(),
        rolls: Vec::new(),
        fates: Vec::new(),
        tally: Tally::default(),
    };
    let mut dealt = Vec::new();
    for (name, sheet) in aimed.targets.iter().zip(sheets) {
        let script = match sheet.total(ARMOUR_CLASS, &mut generator) {
            Some(armour_class) => aimed.script.clone().against(armour_class),
            None => aimed.script.clone(),
        };
        let rolled = script.roll(&mut generator).map_err(refusal)?;
        rolled.iter().for_each(|it| thrown.tally.count(it, None));
        thrown.rolls.extend(rolled.iter().map(json_of));
        dealt.extend(rolled.iter().map(|it| it.total).filter(|&total| total > 0));
        let outcomes = Vec::from_iter(rolled.iter().flat_map(Rolled::strikes).map(|it| it.outcome));
        thrown.reply.tone =
            thrown.reply.tone.max(outcomes.iter().flatten().map(|&it| tone_of(it)).max());

        let who =
            heading.name.iter().fold(Line::new(), |line, name| line.user_bold(name).text(" "));
        let told = Vec::from_iter(rolled.iter().map(told)).join(" · ");
        let line = who.text("→ ").user(name).text(format!(": {}", shortened(&told, 600)));
        let total = rolled.iter().fold(0, |sum: i64, it| sum.saturating_add(it.total));
        let hit = Hit::new(name.clone(), total, outcomes.contains(&None));
        thrown.fates.push(Fate { hit, line, json: json!({}) });
    }
    let dice = aimed.script.rolls().iter().map(|roll| match roll.times {
        1 => roll.text.clone(),
        times => format!("{times}#{}", roll.text),
    });
    let called = aimed
        .call
        .iter()
        .fold(Line::new(), |line, call| line.code(shortened(call, 200)).text(" → "));
    thrown.reply.chart = damage_chart(&aimed.script, dealt, &mut generator);
    thrown.reply = thrown.reply.line(called.code(shortened(&Vec::from_iter(dice).join("; "), 400)));
    Ok(thrown)
}

/// `27, critical hit, 20`
fn told(rolled: &Rolled<'_>) -> String {
    let each = |strike: &Strike| match strike.outcome {
        Some(outcome) => format!("{}, {}", grouped(strike.to_hit), outcome.name()),
        None => format!("{} to hit", grouped(strike.to_hit)),
    };
    let strikes = Vec::from_iter(rolled.strikes().iter().map(each)).join("; ");
    let has_missed = rolled.strikes().iter().all(|it| it.outcome == Some(Outcome::Miss));
    if has_missed && rolled.total == 0 {
        strikes
    } else {
        format!("{strikes}, {}", grouped(rolled.total))
    }
}

/// The odds of the attack as it was typed, which know of no target's armour class.
fn damage_chart(script: &Script, dealt: Vec<i64>, generator: &mut Generator) -> Option<Chart> {
    let roll = script.rolls().first()?;
    let forecast = roll.forecast(&mut Effort::quick(), generator).ok()?;
    let dealt =
        if script.rolls().iter().all(|it| it.text == roll.text) { dealt } else { Vec::new() };
    Some(Chart::Strip(Strip::new([Panel::new(
        "the damage of a hit",
        &forecast.totals,
        dealt,
        None,
    )])))
}

fn json_of(rolled: &Rolled<'_>) -> Value {
    let mut json = json!({ "dice": rolled.roll.text, "total": rolled.total });
    if let Some(Strike { to_hit, outcome }) = rolled.strike() {
        json["to_hit"] = to_hit.into();
        json["outcome"] = json!(outcome.map(Outcome::name));
    }
    json
}
