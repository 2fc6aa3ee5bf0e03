//! `/init add`: creatures, from dice or from the sheets of their GM's characters.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use super::joining::{Arrival, rolled};
use super::order::Seen;
use super::sheets::{ARMOUR_CLASS, ATTACK, Keeping, Sheet};
use super::stored::{Held, must_run};
use crate::app::reply::{Example, Line, Reply};
use crate::app::{Call, Command, Error, Kind, Opt, Result};
use crate::base::random::Seed;
use crate::base::words::grouped;
use crate::commands::roll::visible::{VisibleMacros, own_realm};
use crate::commands::roll::{mistake, suggest};
use crate::dice::{MacroName, check_length};
use crate::party::character::Character;
use crate::party::counter::HP;
use crate::party::fight::{Encounter, HitPoints};

/// Each creature keeps its own entries, through every step of the fight's history.
const MAX_ENTRY: usize = 200;
const ATTACKER: &str = "init add dice:d20 ogre ac:11 attack:d20+6, 2d8+4";

/// `4#goblin`, or `ogre`.
static COUNTED_NAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:([0-9]+) ?# ?)?(\p{L}[\p{L}\p{N} '-]*)$").expect("the pattern is sound")
});

#[derive(Deserialize)]
pub struct Add {
    dice: String,
    hp: Option<String>,
    ac: Option<String>,
    attack: Option<String>,
    #[serde(default)]
    hidden: bool,
}

impl Command for Add {
    const PATH: &str = "init add";
    const MAY_BE_OVERHEARD: bool = true;
    const DESCRIPTION: &str = "Add creatures to the fight that you run";
    const OPTIONS: &[Opt] = &[
        Kind::Text
            .required(
                "dice",
                "Such as 4#d20+2 goblin; d20-1 ogre, or 4#goblin for a character of yours",
            )
            .suggesting(&suggest::dice),
        Kind::Text
            .optional("hp", "Hit points, rolled for each: 2d6, or 2d6; 7d10+21 for two kinds"),
        Kind::Text.optional("ac", "Armour class: 15, or 15; 11 for two kinds"),
        Kind::Text.optional(
            "attack",
            "To hit and damage, such as d20+4, d6+2; /r attack rolls it on its turn",
        ),
        Kind::Flag.optional("hidden", "Keep them off the players' order until their first turn"),
    ];
    const EXAMPLES: &[&str] = &[
        "init add dice:4#d20+2 goblin; d20-1 ogre hp:2d6; 7d10+21 ac:15; 11 · the GM's creatures",
        "init add dice:4#goblin hidden:true · from the sheet of your character goblin",
    ];

    async fn run(self, call: &Call) -> Result<Reply> {
        // Discord shows a command's options to whoever sees its reply.
        let is_secret =
            self.hp.is_some() || self.ac.is_some() || self.attack.is_some() || self.hidden;
        if is_secret && call.caller.is_overheard {
            return Err(Error::overheard(Self::PATH));
        }
        let arrivals = self.arrivals(call).await?;
        let held = Held::new(call).await?;
        let actor = held.actor;
        let add = held.change("an addition", |fight, actor| {
            must_run(actor, "add creatures")?;
            Ok(fight.join(arrivals.iter().map(|it| it.combatant.clone()).collect())?)
        });
        let (Encounter { fight, .. }, names) = add.await?;
        let seen = if is_secret { Seen::privately(call, actor) } else { Seen::openly(call) };
        let line = |(name, Arrival { origin, .. }): (&String, Arrival)| {
            let creature = fight.named(name)?;
            let line = Line::new().bold(grouped(creature.total)).text(" ");
            Some(line.then(seen.status(creature, 0)).text(" · initiative ").then(origin))
        };
        Ok(seen.reply(&fight).lines(names.iter().zip(arrivals).filter_map(line)))
    }
}

impl Add {
    async fn arrivals(&self, call: &Call) -> Result<Vec<Arrival>> {
        check_length(&self.dice).map_err(|error| mistake::refusal(&error))?;
        let visible = VisibleMacros::of(call).await?;
        let sheets = sheets_named_in(&self.dice, call).await?;
        let dice = self.dice.split(';').map(|kind| with_initiative(kind.trim(), &visible, &sheets));
        let dice = Vec::from_iter(dice).join("; ");
        let arrivals = rolled(call, Self::PATH, &dice, self.hp.as_deref(), None).await?;

        let kinds = arrivals.last().map_or(0, |last| last.kind + 1);
        let typed = [(ARMOUR_CLASS, self.ac.clone()), (ATTACK, self.attack.clone())];
        let seed = Seed::new(format!("{} sheets", call.seed()));
        let is_hidden = self.hidden;
        let work = move || {
            let mut generator = seed.generator();
            let mut arrivals = arrivals.clone();
            let mut entries = vec![Vec::new(); kinds];
            for (name, text) in typed.iter().filter_map(|(name, text)| Some((name, text.as_ref()?)))
            {
                let each = entry_for_each(name, text, kinds, &visible)?;
                entries
                    .iter_mut()
                    .zip(each.iter().cycle())
                    .for_each(|(all, it)| all.push(it.clone()));
            }
            for Arrival { combatant, kind, .. } in &mut arrivals {
                combatant.entries = entries[*kind].clone();
                combatant.is_hidden = is_hidden;
                let key = Character::key(&combatant.name);
                let Some(sheet) = sheets.get(&key) else { continue };
                combatant.character = Some(key);
                let of_sheet = sheet.total(HP, &mut generator).map(HitPoints::new).transpose()?;
                combatant.hit_points = combatant.hit_points.or(of_sheet);
            }
            Ok(arrivals)
        };
        call.compute(work).await?
    }
}

/// The sheets of those of the caller's characters whose names are in the text, by their keys.
async fn sheets_named_in(text: &str, call: &Call) -> Result<HashMap<String, Sheet>> {
    let mut sheets = HashMap::new();
    let Some(store) = call.app.existing_store().await? else { return Ok(sheets) };
    let text = Character::key(text);
    let keys = store.read(own_realm(call)).document_names::<Character>().await?;
    for key in keys.into_iter().filter(|key| text.contains(key)) {
        let keeping = Keeping {
            keeper: call.caller.user,
            is_player: false,
            character: Some(key.clone()),
            entries: Vec::new(),
        };
        sheets.insert(key, Sheet::read(call, &keeping).await?);
    }
    Ok(sheets)
}

/// Gives a bare name the initiative of its sheet, or else a d20.
fn with_initiative(
    typed: &str,
    visible: &VisibleMacros,
    sheets: &HashMap<String, Sheet>,
) -> String {
    let Some(parts) = COUNTED_NAME.captures(typed) else { return typed.to_owned() };
    let name = &parts[2];
    let sheet = sheets.get(&Character::key(name));
    let is_macro = |end: usize| visible.has(&MacroName::normalised(&name[..end]));
    let ends = name.match_indices(' ').map(|(end, _)| end).chain([name.len()]);
    let is_roll =
        MacroName::new(name).is_err() || name.contains(char::is_numeric) || { ends }.any(is_macro);
    if sheet.is_none() && is_roll {
        return typed.to_owned();
    }
    let dice = sheet.and_then(|sheet| sheet.check("init")).unwrap_or("d20".into());
    format!("{}#{dice} # {name}", parts.get(1).map_or("1", |count| count.as_str()))
}

/// An entry in explicit notation: one for all the kinds of creature, or one for each.
fn entry_for_each(
    name: &str,
    typed: &str,
    kinds: usize,
    visible: &VisibleMacros,
) -> Result<Vec<(String, String)>> {
    let each = Vec::from_iter(typed.split(';').map(str::trim));
    if each.len() != 1 && each.len() != kinds || each.iter().any(|it| it.len() > MAX_ENTRY) {
        let cause = format!(
            "Give one {name} for all, or one for each kind with a ; between them, of up to \
             {MAX_ENTRY} characters."
        );
        return Err(Error::input(cause));
    }
    let explicit = |text: &str| {
        let refusal = |error: Error| error.or_example(Example::of(ATTACKER));
        // `d20+4, d6+2` can only be the two halves of an attack.
        let text = if text.contains(',') && !text.contains('(') {
            &format!("attack({text})")
        } else {
            text
        };
        let saved = visible.macros().try_out(&MacroName::in_use(name), text);
        let saved = saved.map_err(|error| refusal(mistake::refusal(&error)))?;
        if !saved.script.rolls().iter().all(|roll| roll.is_damage() || roll.is_amount()) {
            return Err(refusal(Error::input(
                "An attack needs its damage, after the roll to hit and a comma.",
            )));
        }
        Ok((name.to_owned(), saved.dice))
    };
    each.into_iter().map(explicit).collect()
}
