//! What befalls combatants: wounds, conditions and leaving.

use serde::Deserialize;

use super::encounter::{Encounter, Held, suggest};
use super::order::{Seen, with_numbers};
use super::turns::{led_by, new_turn};
use crate::command::{Call, Command, Error, Kind, Opt, Result};
use crate::dice::Roll;
use crate::features::roll::mistake;
use crate::features::roll::visible::read;
use crate::fight::{Fight, HitPoints, Wound};
use crate::reply::{Example, Line, Reply, fitted};
use crate::words::{grouped, is_digits, shortened};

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
        Kind::Text
            .required("change", "Such as -13, +2d4+2, =20 or =20/45; one roll serves them all"),
    ];
    const EXAMPLES: &[&str] = &["init hp who:goblin 1, ogre change:-8d6 · also +2d4+2 and =20"];

    async fn run(self, call: &Call) -> Result<Reply> {
        let Change { sign, wound, dice, most } = Change::parse(&self.change)?;
        let example = |dice: &str| {
            Example::of(Self::PATH).with("who", &self.who).with("change", format!("{sign}{dice}"))
        };
        let (script, seed) = (read(call, dice, example).await?.script, call.seed());
        let is_rolled = script.rolls().iter().any(Roll::has_dice);
        let totals = call
            .compute(move || {
                Ok(Vec::from_iter(script.roll(&mut seed.generator())?.iter().map(|it| it.total)))
            })
            .await?;
        let [amount] = totals.map_err(|error| mistake::refusal(&error))?[..] else {
            return Err(Error::input("A change is one roll."));
        };

        let change = Held::new(call).await?.change("a change of hit points", |fight, actor| {
            let places = actor.targets(fight, &self.who)?;
            // Discord shows a command's options to whoever sees its reply.
            let is_secret =
                wound == Wound::Set && places.iter().any(|&at| fight.order[at].player.is_none());
            if is_secret && call.caller.is_overheard {
                return Err(Error::overheard(Self::PATH));
            }
            for &at in &places {
                let combatant = &mut fight.order[at];
                combatant.hit_points = most.or(combatant.hit_points);
                combatant.wound(wound, amount)?;
            }
            Ok((places, if is_secret { Seen::ByRunner } else { Seen::openly(call) }))
        });
        let (Encounter { fight, .. }, (places, seen)) = change.await?;
        let changed = || places.iter().map(|&at| &fight.order[at]);
        let mut reply = statuses(&fight, &places, seen, |_| Line::new());
        if is_rolled {
            reply = led_by(
                Line::new()
                    .code(shortened(dice, 60))
                    .text(" came to ")
                    .bold(grouped(amount.max(0))),
                reply,
            );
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

/// Such as `-2d6+3`, whose first sign covers all the rest, or `=20/45`.
struct Change<'a> {
    sign: char,
    wound: Wound,
    dice: &'a str,
    /// With a new maximum.
    most: Option<HitPoints>,
}

impl<'a> Change<'a> {
    fn parse(text: &'a str) -> Result<Self> {
        let mut characters = text.trim().chars();
        let (sign, wound) = match characters.next() {
            Some('-' | '−' | '–') => ('-', Wound::Damage),
            Some('+') => ('+', Wound::Healing),
            Some('=') => ('=', Wound::Set),
            _ => {
                return Err(Error::input(
                    "A change starts with - for damage, + for healing, or = to set the hit points.",
                ));
            }
        };
        let dice = characters.as_str().trim();
        // In `-5-3` and `-d8-2d6` the second minus is meant as more damage, and in `-10+3` the plus as less.
        let is_sum =
            dice.contains(['+', '-']) && dice.split(['+', '-']).all(|it| is_digits(it.trim()));
        let starts_with_dice = |term: &str| {
            term.trim_start_matches(|it: char| it.is_ascii_digit() || it == ' ')
                .strip_prefix('d')
                .is_some_and(|it| it.starts_with(char::is_numeric))
        };
        if wound == Wound::Damage
            && !dice.starts_with('(')
            && (is_sum || dice.split('-').skip(1).any(starts_with_dice))
        {
            return Err(Error::input(
                "That could be read two ways. Put all the damage in brackets, as in -(5+3).",
            ));
        }
        let both = dice
            .split_once('/')
            .filter(|_| wound == Wound::Set)
            .and_then(|(now, most)| Some((now, most.trim().parse().ok()?)));
        match both.filter(|(now, _)| is_digits(now.trim())) {
            Some((dice, most)) => Ok(Self { sign, wound, dice, most: Some(HitPoints::new(most)?) }),
            None => Ok(Self { sign, wound, dice, most: None }),
        }
    }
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
            let places = actor.targets(fight, &self.who)?;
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
            let places = actor.targets(fight, &self.who)?;
            let names =
                Vec::from_iter(places.iter().map(|&at| fight.order[at].name.as_str())).join(", ");
            fight.remove(&places);
            Ok(names)
        });
        let (encounter, names) = remove.await?;
        let line =
            Line::from("Left the fight: ").user(fitted(&names, call.caller.limits.scaled(200)));
        Ok(match encounter.moves == moves {
            true => Seen::openly(call).reply(&encounter.fight).line(line),
            false => led_by(line, new_turn(call, &encounter)),
        })
    }
}
