//! Which character someone plays in a realm.

use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use super::sheet::Character;
use crate::ids::UserId;

#[derive(Serialize, Deserialize)]
pub struct Playing {
    pub player: UserId,
    /// As [`Character::key`] gives it.
    pub character: String,
    /// In microseconds since 1970. It tells a name's first player from those who copy it.
    #[serde(default)]
    pub since: u64,
}

impl Playing {
    pub fn new(player: UserId, name: &str, since: SystemTime) -> Self {
        let since = since.duration_since(UNIX_EPOCH).unwrap_or_default().as_micros() as u64;
        Self { player, character: Character::key(name), since }
    }
}
