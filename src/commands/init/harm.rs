//! What befalls combatants: wounds, conditions and leaving.

use serde::Deserialize;

use super::change::{Change, understood_words};
use super::order::{Seen, with_numbers};
use super::rolling::{Words, read_totals};
use super::stored::{Held, suggest, targets};
use super::turns::{led_by, new_turn};
use crate::app::reply::{Example, Line, Reply, fitted};
use crate::app::{Call, Command, Error, Kind, Opt, Result};
use crate::base::words::{grouped, shortened};
use crate::commands::roll::mistake;
use crate::party::fight::{Encounter, Fight, Wound};

const WHO: Opt = Kind::Text.required("who", "A name, or several with commas").suggesting(&suggest);

/// A line for each of these, after what befell them.
fn statuses(fight: &Fight, places: &[usize], seen: Seen, lead: impl Fn(usize) -> Line) -> Reply {
    let lines = places.iter().map(|&at| seen.status(&fight.order[at], 400).then(lead(at)));
    seen.reply(fight).lines(lines)
}

#[derive(Deserialize)]
pub struct ChangeHitPoints {
    who: String,
    change: String,
}

impl Command for ChangeHitPoints {
    const PATH: &str = "init hp";
    const MAY_BE_OVERHEARD: bool = true;
    const DESCRIPTION: &str = "Damage, heal, or set hit points";
    const OPTIONS: &[Opt] = &[
        WHO,
        Kind::Text.required(
            "change",
            "Such as -13, -8d6 half, +2d4+2, =20 or =20/45; one roll serves them all",
        ),
    ];
    const EXAMPLES: &[&str] =
        &["init hp who:goblin 1, ogre change:-8d6 · also -28 half, +2d4+2 and =20"];

    async fn run(self, call: &Call) -> Result<Reply> {
        let typed = Change::parse(&self.change)?;
        let (amount, breakdown) = self.amount(call, &typed).await?;
        let Change { wound, most, .. } = typed;

        let change = Held::new(call).await?.change("a change of hit points", |fight, actor| {
            let places = targets(actor, fight, &self.who)?;
            // Discord shows a command's options to whoever sees its reply.
            let is_secret =
                wound == Wound::Set && places.iter().any(|&at| fight.order[at].player.is_none());
            if is_secret && call.caller.is_overheard {
                return Err(Error::overheard(Self::PATH));
            }
            for &at in &places {
                let combatant = &mut fight.order[at];
                // Whoever could set them would know them.
                if wound == Wound::Set && !actor.sees_hit_points(combatant) {
                    return Err(Error::input(format!(
                        "Only whoever added {}, or a GM, can set its hit points.",
                        combatant.name
                    )));
                }
                combatant.hit_points = most.or(combatant.hit_points);
                combatant.wound(wound, amount)?;
            }
            Ok((places, if is_secret { Seen::ByRunner(actor) } else { Seen::openly(call) }))
        });
        let (Encounter { fight, .. }, (places, seen)) = change.await?;
        let changed = || places.iter().map(|&at| &fight.order[at]);
        let mut reply = statuses(&fight, &places, seen, |_| Line::new());
        if let Some(breakdown) = breakdown {
            reply = led_by(breakdown, reply);
        }
        if wound == Wound::Set
            && changed().any(|it| it.hit_points.is_some_and(|it| it.most < amount))
        {
            reply = reply.warning(
                Line::from("That is past the maximum. To raise it too: ")
                    .code(format!("={amount}/{amount}")),
            );
        }
        Ok(with_numbers(reply, changed().filter(|_| seen == Seen::ByAll)))
    }
}

impl ChangeHitPoints {
    /// What the change comes to, and how, unless that is just the number that was typed.
    async fn amount(&self, call: &Call, change: &Change) -> Result<(i64, Option<Line>)> {
        let example = |dice: &str| {
            let change = format!("{}{dice}", change.sign);
            Example::of(Self::PATH).with("who", &self.who).with("change", change)
        };
        let words = Words::Refused(understood_words(change.wound));
        let script = read_totals(call, &change.dice, words, example).await?;
        let [roll] = script.rolls() else { return Err(one_roll()) };
        if roll.times > 1 {
            return Err(one_roll());
        }
        change.check_remarks(roll)?;
        let dice = roll.text.clone();
        let is_as_typed = !roll.has_dice() && change.dice.starts_with(&dice);
        let seed = call.seed();
        let total = call.compute(move || Ok(script.roll(&mut seed.generator())?[0].total)).await?;
        let total = total.map_err(|error| mistake::refusal(&error))?.max(0);

        let dice = Line::new().code(shortened(&dice, 200));
        let breakdown =
            if is_as_typed { dice } else { dice.text(" came to ").bold(grouped(total)) };
        let Some(scale) = change.scale else {
            return Ok((total, (!is_as_typed).then_some(breakdown)));
        };
        let amount = scale.applied_to(total);
        let breakdown =
            breakdown.text(format!(", {} to ", scale.participle())).bold(grouped(amount));
        Ok((amount, Some(breakdown)))
    }
}

fn one_roll() -> Error {
    Error::input("A change is one roll.")
}

#[derive(Deserialize)]
pub struct AddNote {
    who: String,
    text: String,
    rounds: Option<i64>,
}

impl Command for AddNote {
    const PATH: &str = "init note";
    const MAY_BE_OVERHEARD: bool = true;
    const DESCRIPTION: &str = "Give a condition, which can end by itself";
    const OPTIONS: &[Opt] = &[
        WHO,
        Kind::Text.required("text", "Such as prone or blessed"),
        Kind::Integer
            .optional("rounds", "It ends as this many of their turns start; 0 ends it now"),
    ];
    const EXAMPLES: &[&str] =
        &["init note who:ogre text:blinded rounds:2 · ends by itself, or now with rounds:0"];

    async fn run(self, call: &Call) -> Result<Reply> {
        let note = Held::new(call).await?.change("a condition", |fight, actor| {
            let places = targets(actor, fight, &self.who)?;
            places.iter().try_for_each(|&at| fight.order[at].note(&self.text, self.rounds))?;
            Ok(places)
        });
        let (Encounter { fight, .. }, places) = note.await?;
        let ended = |_| {
            if self.rounds == Some(0) {
                Line::from(" · no longer ").user(self.text.trim())
            } else {
                Line::new()
            }
        };
        Ok(statuses(&fight, &places, Seen::openly(call), ended))
    }
}

#[derive(Deserialize)]
pub struct Remove {
    who: String,
}

impl Command for Remove {
    const PATH: &str = "init remove";
    const MAY_BE_OVERHEARD: bool = true;
    const DESCRIPTION: &str = "Take someone out of the fight";
    const OPTIONS: &[Opt] = &[WHO];
    const EXAMPLES: &[&str] = &["init remove who:ogre"];

    async fn run(self, call: &Call) -> Result<Reply> {
        let held = Held::new(call).await?;
        let moves = held.encounter.moves;
        let remove = held.change("a removal", |fight, actor| {
            let places = targets(actor, fight, &self.who)?;
            let names =
                Vec::from_iter(places.iter().map(|&at| fight.order[at].name.as_str())).join(", ");
            fight.remove(&places);
            Ok(names)
        });
        let (encounter, names) = remove.await?;
        let line =
            Line::from("Left the fight: ").user(fitted(&names, call.caller.limits.scaled(200)));
        Ok(if encounter.moves == moves {
            Seen::openly(call).reply(&encounter.fight).line(line)
        } else {
            led_by(line, new_turn(call, &encounter))
        })
    }
}
