//! Characters, and who plays which.

use std::collections::HashMap;

use super::documents::decoded;
use super::{Document, Result, Transaction};
use crate::base::ids::{Realm, UserId};
use crate::party::character::{Character, FirstPlayer, Playing};

/// A character is kept in its player's own realm, under its key.
impl Document for Character {
    const KIND: &str = "character";
}

/// Whom a person plays is kept in the realm where they play, under their id.
impl Document for Playing {
    const KIND: &str = "playing";

    fn person(&self) -> Option<UserId> {
        Some(self.player)
    }
}

impl Transaction {
    /// The character that someone plays here. Every roll asks, so it is one query.
    pub async fn character_of(&mut self, player: UserId) -> Result<Option<Character>> {
        let query = self
            .sql(
                "SELECT sheet.json FROM documents AS playing, documents AS sheet
                 WHERE playing.realm = $1 AND playing.kind = $2 AND playing.name = $3
                 AND sheet.realm = $4 AND sheet.kind = $5 AND sheet.name =",
            )
            .then(self.engine.pick("playing.json", "playing.json::JSON"))
            .then("->> 'character'")
            .bind(Playing::KIND)
            .bind(player.0.to_string())
            .bind(Realm::Person(player).to_string())
            .bind(Character::KIND);
        query.optional::<String>(self).await?.as_deref().map(decoded).transpose()
    }

    /// The key of each character that is played here, and who has played one of that name longest.
    pub async fn first_players(&mut self) -> Result<HashMap<String, FirstPlayer>> {
        Ok(Playing::first_players(self.documents("").await?))
    }
}
