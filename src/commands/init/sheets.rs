//! What a combatant's entries come to.

use std::collections::{BTreeSet, HashMap};

use crate::app::{Call, Result};
use crate::base::ids::{Realm, UserId};
use crate::base::random::Generator;
use crate::dice::{Effort, Macros, Script, Source};
use crate::party::character::Character;
use crate::party::fight::{Combatant, Encounter};

pub const ARMOUR_CLASS: &str = "ac";
pub const ATTACK: &str = "attack";

/// The entries of one combatant. What is wrong with one may be a secret, so it counts as missing.
#[derive(Clone, Default)]
pub struct Sheet {
    macros: Macros,
    /// A creature's entries may name its GM's macros, but those are not its own.
    own: BTreeSet<String>,
}

/// Whose sheet it is.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Keeping {
    pub keeper: UserId,
    pub is_player: bool,
    pub character: Option<String>,
    pub entries: Vec<(String, String)>,
}

impl Sheet {
    pub async fn read(call: &Call, keeping: &Keeping) -> Result<Self> {
        let store = call.store().await?;
        let character = store.character(keeping.keeper, keeping.character.as_deref()).await?;
        let names = store.read(call.caller.realm).names(Realm::Person(keeping.keeper)).await?;
        let entries = character.iter().flat_map(Character::macros).chain(keeping.entries.clone());
        let entries = Vec::from_iter(entries);
        let personal = names.own_macros.iter().filter(|_| keeping.is_player);
        let own = entries.iter().chain(personal).map(|(name, _)| name.replace(' ', "")).collect();
        Ok(Self {
            macros: names
                .shared_macros
                .into_iter()
                .chain(names.own_macros)
                .chain(entries)
                .collect(),
            own,
        })
    }

    /// One for each of these combatants.
    pub async fn of_each(
        call: &Call,
        encounter: &Encounter,
        combatants: &[&Combatant],
    ) -> Result<Vec<Self>> {
        let mut read = HashMap::new();
        let mut sheets = Vec::new();
        for combatant in combatants {
            let keeping = Keeping {
                keeper: encounter.keeper_of(combatant),
                is_player: combatant.player.is_some(),
                character: combatant.character.clone(),
                entries: combatant.entries.clone(),
            };
            if !read.contains_key(&keeping) {
                read.insert(keeping.clone(), Self::read(call, &keeping).await?);
            }
            sheets.push(read[&keeping].clone());
        }
        Ok(sheets)
    }

    fn rolls(&self, name: &str) -> Option<Script> {
        self.own.get(name)?;
        Some(self.macros.read(name, Source::Explicit).ok()?.script)
    }

    /// An entry that is one roll.
    fn script(&self, name: &str) -> Option<Script> {
        self.rolls(name).filter(|script| matches!(script.rolls(), [only] if only.times == 1))
    }

    /// The attacks of its turn, each with how often it is made: those of its entry `attack`, or else
    /// of the entry that has the greatest mean.
    pub fn attacks(&self, effort: &mut Effort) -> Vec<(Script, usize)> {
        let mut with_mean = |name: &str| {
            let attacks = self.rolls(name)?.attacks();
            let mean = |(attack, times): &(Script, usize)| {
                Some(attack.rolls()[0].exact_forecast(effort).ok()?.totals.mean() * *times as f64)
            };
            let mean = attacks.iter().map(mean).sum::<Option<f64>>()?;
            (mean > 0.0).then_some((attacks, mean))
        };
        let best = with_mean(ATTACK).or_else(|| {
            let all = self.own.iter().rev().filter_map(|name| with_mean(name));
            all.max_by(|one, other| one.1.total_cmp(&other.1))
        });
        best.map(|(attacks, _)| attacks).unwrap_or_default()
    }

    /// The total of an entry, which is rolled if it has dice.
    pub fn total(&self, name: &str, generator: &mut Generator) -> Option<i64> {
        Some(self.script(name)?.roll(generator).ok()?.first()?.total)
    }

    /// The dice of an entry such as `init`, in which a plain number is a bonus to a d20.
    pub fn check(&self, name: &str) -> Option<String> {
        let script = self.script(name)?;
        let roll = &script.rolls()[0];
        let sign = if roll.text.starts_with(['+', '-']) { "" } else { "+" };
        Some(if roll.has_dice() { roll.text.clone() } else { format!("d20{sign}{}", roll.text) })
    }

    /// A saving throw: that of the entry `dexsave` for `dex` or `dexterity`, or `reflex`, or a d20.
    pub fn save(&self, ability: &str, generator: &mut Generator) -> i64 {
        let short: String = ability.chars().take(3).collect();
        let own_roll =
            self.script(ability).filter(|it| it.rolls()[0].has_dice()).map(|_| ability.to_owned());
        let mut names =
            [format!("{ability}save"), format!("{short}save")].into_iter().chain(own_roll);
        let mut total = |name: String| {
            let script = self.script(&name)?;
            let total = script.roll(generator).ok()?.first()?.total;
            Some((total, script.rolls()[0].has_dice()))
        };
        match names.find_map(&mut total).unwrap_or((0, false)) {
            (total, true) => total,
            (bonus, false) => bonus.saturating_add(1 + generator.below(20).cast_signed()),
        }
    }
}
