//! The rules of fifth edition that its sheets share, whichever program they come from.

/// Each skill's key in Foundry, its name and its ability, in the order of D&D Beyond's ids.
pub const SKILLS: [(&str, &str, &str); 18] = [
    ("ath", "athletics", "str"),
    ("acr", "acrobatics", "dex"),
    ("slt", "sleight of hand", "dex"),
    ("ste", "stealth", "dex"),
    ("arc", "arcana", "int"),
    ("his", "history", "int"),
    ("inv", "investigation", "int"),
    ("nat", "nature", "int"),
    ("rel", "religion", "int"),
    ("ani", "animal handling", "wis"),
    ("ins", "insight", "wis"),
    ("med", "medicine", "wis"),
    ("prc", "perception", "wis"),
    ("sur", "survival", "wis"),
    ("dec", "deception", "cha"),
    ("itm", "intimidation", "cha"),
    ("prf", "performance", "cha"),
    ("per", "persuasion", "cha"),
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Training {
    None,
    Half,
    HalfRoundedUp,
    Proficient,
    Expert,
}

impl Training {
    /// What it adds to a roll.
    pub fn term(self) -> &'static str {
        match self {
            Self::None => "0",
            Self::Half => "prof/2",
            Self::HalfRoundedUp => "(prof+1)/2",
            Self::Proficient => "prof",
            Self::Expert => "2*prof",
        }
    }
}

pub fn proficiency_bonus(level: i64) -> i64 {
    2 + (level.max(1) - 1) / 4
}

/// For each level of spell from the first, the caster levels that each bring one more slot of it.
const GAINED_AT: [&[i64]; 9] = [
    &[1, 1, 2, 3],
    &[3, 3, 4],
    &[5, 5, 6],
    &[7, 8, 9],
    &[9, 10, 18],
    &[11, 19],
    &[13, 20],
    &[15],
    &[17],
];

/// A class that casts from the common slots.
pub struct Caster {
    pub levels: i64,
    /// How many of its levels make one caster level.
    pub divisor: i64,
    /// Whether a part of one counts from its first level and beside other classes, as an artificer's does.
    pub rounds_up: bool,
}

/// How many there are of each level of spell, from the first.
pub fn slots(casters: &[Caster]) -> [i64; 9] {
    let level = |&Caster { levels, divisor, rounds_up }: &Caster| {
        let is_only_class = casters.len() == 1 && levels >= divisor;
        (levels + if rounds_up || is_only_class { divisor - 1 } else { 0 }) / divisor
    };
    let level: i64 = casters.iter().map(level).sum();
    GAINED_AT.map(|levels| levels.iter().map(|&at| i64::from(at <= level)).sum())
}

/// How many slots a warlock of this level has.
pub fn pact_slots(level: i64) -> i64 {
    [1, 2, 11, 17].iter().map(|&gained_at| i64::from(gained_at <= level)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_half_caster_rounds_up_only_when_alone() {
        let of = |classes: &[(i64, i64)]| {
            let caster =
                |&(levels, divisor): &(i64, i64)| Caster { levels, divisor, rounds_up: false };
            slots(&Vec::from_iter(classes.iter().map(caster)))
        };
        assert_eq!(of(&[(20, 1)]), [4, 3, 3, 3, 3, 2, 2, 1, 1]);
        assert_eq!(of(&[(1, 2)]), [0; 9]);
        assert_eq!(of(&[(5, 2)])[..3], [4, 2, 0]);
        assert_eq!(of(&[(5, 2), (2, 1)])[..3], [4, 3, 0]);
    }
}
