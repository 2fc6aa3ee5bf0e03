//! Characters, and who plays which.

use std::collections::HashMap;

use super::{Document, Result, Transaction};
use crate::base::ids::UserId;
use crate::party::character::{Character, FirstPlayer, Playing};

/// A character is kept in its player's own realm, under its key.
impl Document for Character {
    const KIND: &str = "character";
}

/// It is kept in the realm where they play, under their id.
impl Document for Playing {
    const KIND: &str = "playing";

    fn person(&self) -> Option<UserId> {
        Some(self.player)
    }
}

impl Transaction {
    /// The key of each character that is played here, and who has played one of that name longest.
    pub async fn first_players(&mut self) -> Result<HashMap<String, FirstPlayer>> {
        Ok(Playing::first_players(self.documents("").await?))
    }
}
