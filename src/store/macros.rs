//! Saved rolls.

use super::{Result, Transaction};
use crate::base::ids::Realm;

/// What dice may name in a realm: each list is in order of name.
#[derive(Default)]
pub struct Names {
    pub own_macros: Vec<(String, String)>,
    pub shared_macros: Vec<(String, String)>,
    pub games: Vec<(String, String)>,
}

impl Transaction {
    /// The realm's macros and games, and the macros of `own`, in one round trip.
    pub async fn names(&mut self, own: Realm) -> Result<Names> {
        let query = self.sql(
            "SELECT 'own' AS list, name, dice FROM macros WHERE realm = $2
             UNION ALL SELECT 'shared', name, dice FROM macros WHERE realm = $1 AND $1 <> $2
             UNION ALL SELECT 'games', word, source FROM games WHERE realm = $1 ORDER BY name",
        );
        let mut names = Names::default();
        for (list, entry) in query.bind(own.to_string()).all::<(String, _)>(self).await? {
            match &*list {
                "own" => names.own_macros.push(entry),
                "shared" => names.shared_macros.push(entry),
                _ => names.games.push(entry),
            }
        }
        Ok(names)
    }

    /// Each macro's name and dice, in order of name.
    pub async fn macros(&mut self) -> Result<Vec<(String, String)>> {
        self.sql("SELECT name, dice FROM macros WHERE realm = $1 ORDER BY name").all(self).await
    }

    pub async fn save_macro(&mut self, name: &str, dice: &str) -> Result<()> {
        let query = self.sql(
            "INSERT INTO macros (realm, name, dice) VALUES ($1, $2, $3)
             ON CONFLICT (realm, name) DO UPDATE SET dice = $3",
        );
        query.bind(name).bind(dice).execute(self).await
    }

    /// Deletes a macro and returns its dice, if it was there.
    pub async fn delete_macro(&mut self, name: &str) -> Result<Option<String>> {
        let query = self.sql("DELETE FROM macros WHERE realm = $1 AND name = $2 RETURNING dice");
        query.bind(name).optional(self).await
    }
}
