//! Which character someone plays in a realm.

use std::collections::{BTreeMap, HashMap};
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use super::sheet::{Character, MAX_CHARACTERS};
use crate::base::ids::UserId;

/// When someone first played a name, in microseconds since 1970. It tells a name's first player
/// from those who copy it, and is 0 where the database does not say.
type Since = u64;

#[derive(Serialize, Deserialize)]
pub struct Playing {
    pub player: UserId,
    /// As [`Character::key`] gives it.
    pub character: String,
    #[serde(default)]
    since: Since,
    /// The characters that they played here before.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    earlier: BTreeMap<String, Since>,
}

/// Who has played a name longest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FirstPlayer {
    pub player: UserId,
    /// Whether they have played it since before purses had owners.
    pub is_of_old: bool,
}

impl Playing {
    pub fn new(player: UserId, name: &str, now: SystemTime, before: Option<Self>) -> Self {
        let character = Character::key(name);
        let mut earlier = BTreeMap::new();
        if let Some(before) = before {
            earlier = before.earlier;
            earlier.insert(before.character, before.since);
        }
        let now = now.duration_since(UNIX_EPOCH).unwrap_or_default().as_micros() as Since;
        let since = earlier.remove(&character).unwrap_or(now);
        if earlier.len() > MAX_CHARACTERS {
            let latest = earlier.values().copied().max();
            earlier.retain(|_, since| Some(*since) != latest);
        }
        Self { player, character, since, earlier }
    }

    /// By each character's key. A name has none if it is not known which of its players came first.
    pub fn first_players(mut all: Vec<Self>) -> HashMap<String, FirstPlayer> {
        all.sort_by(|a, b| (&a.character, a.since).cmp(&(&b.character, b.since)));
        let first = |players: &[Self]| match players {
            [first, second, ..] if first.since == second.since => None,
            [first, ..] => {
                let is_of_old = first.since == 0;
                Some((first.character.clone(), FirstPlayer { player: first.player, is_of_old }))
            }
            [] => None,
        };
        all.chunk_by(|a, b| a.character == b.character).filter_map(first).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn plays(player: u64, name: &str, at: u64, before: Option<Playing>) -> Playing {
        Playing::new(UserId(player), name, UNIX_EPOCH + Duration::from_secs(at), before)
    }

    #[test]
    fn a_player_who_returns_to_a_character_is_still_its_first() {
        let away = plays(1, "Wolf", 30, Some(plays(1, "Cy", 10, None)));
        let all = vec![plays(2, "Cy", 20, None), plays(1, "Cy", 40, Some(away))];
        let first = FirstPlayer { player: UserId(1), is_of_old: false };
        assert_eq!(Playing::first_players(all), HashMap::from([("cy".to_owned(), first)]));
    }

    #[test]
    fn no_one_is_first_among_players_whose_order_is_unknown() {
        let all = vec![plays(1, "Cy", 0, None), plays(2, "Cy", 0, None), plays(3, "Di", 0, None)];
        let first = FirstPlayer { player: UserId(3), is_of_old: true };
        assert_eq!(Playing::first_players(all), HashMap::from([("di".to_owned(), first)]));
    }
}
