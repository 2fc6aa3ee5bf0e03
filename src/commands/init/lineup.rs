//! A fight and its sheets, as the numbers that are played out.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::sheets::{ARMOUR_CLASS, Sheet};
use crate::app::reply::{Example, Line, Reply, fitted};
use crate::app::{Error, Result};
use crate::base::random::Generator;
use crate::dice::{Effort, Script};
use crate::party::fight::Fight;
use crate::party::fight::simulation::{Damage, Fighter, Skirmish};

pub struct Lineup {
    pub skirmish: Skirmish,
    pub lacks: Lacks,
}

/// The names of those who lack each thing.
#[derive(Default, Serialize)]
pub struct Lacks {
    hp: Vec<String>,
    ac: Vec<String>,
    attack: Vec<String>,
}

pub fn lacking(lacks: &Lacks) -> impl Iterator<Item = Line> {
    let all = [
        ("Left out, with no hp: ", &lacks.hp),
        ("Left out, with no ac: ", &lacks.ac),
        ("With no attack: ", &lacks.attack),
    ];
    let told = all.into_iter().filter(|(_, names)| !names.is_empty());
    told.map(|(lead, names)| Line::from(lead).user(fitted(&names.join(", "), 900)))
}

impl Lineup {
    /// `sheets` are those of the fight's order.
    pub fn of(fight: &Fight, sheets: &[Sheet], generator: &mut Generator) -> Result<Self> {
        let mut effort = Effort::thorough();
        let mut lacks = Lacks::default();
        let mut skirmish = Skirmish { fighters: Vec::new(), turn: 0, attacks: Vec::new() };
        // Each armour class and each attack is worked out once for each side that has it.
        let mut armours = [IndexSet::new(), IndexSet::new()];
        let mut weapons = IndexMap::new();
        for (place, (combatant, sheet)) in fight.order.iter().zip(sheets).enumerate() {
            if combatant.is_skipped() {
                continue;
            }
            let is_party = combatant.player.is_some();
            let armour_class = sheet.total(ARMOUR_CLASS, generator);
            let attacks = sheet.attacks(&mut effort);
            let name = || combatant.name.clone();
            lacks.hp.extend(combatant.hit_points.is_none().then(name));
            lacks.ac.extend(armour_class.is_none().then(name));
            lacks.attack.extend(attacks.is_empty().then(name));
            let Some((points, armour_class)) = combatant.hit_points.zip(armour_class) else {
                continue;
            };
            skirmish.turn += usize::from(fight.turn.is_some_and(|turn| place < turn));
            let placed = |(attack, times): (Script, usize)| {
                let known = weapons.entry((attack.reading(), is_party));
                let place = known.index();
                known.or_insert(attack);
                (place, times)
            };
            skirmish.fighters.push(Fighter {
                is_party,
                hit_points: if points.now > 0 { points.now + combatant.temp } else { 0 },
                armour: armours[usize::from(is_party)].insert_full(armour_class).0,
                attacks: attacks.into_iter().map(placed).collect(),
            });
        }
        check_sides(&skirmish, &lacks)?;
        for ((_, is_party), attack) in weapons {
            let against = |&armour_class: &i64| {
                let aimed = attack.clone().against(armour_class);
                Damage::of(&aimed.rolls()[0].exact_forecast(&mut effort).ok()?.totals)
            };
            let damages =
                armours[usize::from(!is_party)].iter().map(against).collect::<Option<_>>();
            skirmish.attacks.push(damages.ok_or_else(|| {
                Error::input("The attacks in this fight have too many dice to be played out.")
            })?);
        }
        Ok(Self { skirmish, lacks })
    }
}

fn check_sides(skirmish: &Skirmish, lacks: &Lacks) -> Result<()> {
    let standing = || skirmish.fighters.iter().filter(|fighter| fighter.hit_points > 0);
    let cause = if !standing().any(|fighter| fighter.is_party) {
        "No one of the party is standing who has both hp and ac."
    } else if standing().all(|fighter| fighter.is_party) {
        "No creature is standing that has both hp and ac."
    } else if standing().all(|fighter| fighter.attacks.is_empty()) {
        "No one who is standing has an attack."
    } else {
        return Ok(());
    };
    let example = Example::of("init add dice:d20 ogre hp:59 ac:11 attack:d20+6, 2d8+4");
    Err(Error::refusal(Reply::private().line(cause).lines(lacking(lacks))).or_example(example))
}
