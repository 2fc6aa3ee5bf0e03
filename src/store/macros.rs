//! Saved rolls.

use super::{Realm, Result, Store};

#[derive(Debug, PartialEq, Eq)]
pub enum Saved {
    New,
    /// Holds the dice that the name had before.
    Replaced(String),
    /// Nothing was saved.
    RealmIsFull,
}

impl Store {
    /// Each macro's name and dice, in order of name.
    pub async fn macros(&self, realm: Realm) -> Result<Vec<(String, String)>> {
        let query = sqlx::query_as("SELECT name, dice FROM macros WHERE realm = $1 ORDER BY name");
        Ok(query.bind(realm.to_string()).fetch_all(&self.readers).await?)
    }

    /// Saves a macro, unless it is new and the realm already has `most`.
    pub async fn save_macro(
        &self,
        realm: Realm,
        name: &str,
        dice: &str,
        most: u32,
    ) -> Result<Saved> {
        let mut transaction = self.begin_change().await?;
        let (count, old): (i64, Option<String>) = sqlx::query_as(
            "SELECT COUNT(*), MAX(CASE WHEN name = $2 THEN dice END) FROM macros WHERE realm = $1",
        )
        .bind(realm.to_string())
        .bind(name)
        .fetch_one(&mut *transaction)
        .await?;
        if old.is_none() && count >= most.into() {
            return Ok(Saved::RealmIsFull);
        }
        sqlx::query(
            "INSERT INTO macros (realm, name, dice) VALUES ($1, $2, $3)
             ON CONFLICT (realm, name) DO UPDATE SET dice = $3",
        )
        .bind(realm.to_string())
        .bind(name)
        .bind(dice)
        .execute(&mut *transaction)
        .await?;
        transaction.commit().await?;
        Ok(old.map_or(Saved::New, Saved::Replaced))
    }

    /// Deletes a macro and returns its dice, if it was there.
    pub async fn delete_macro(&self, realm: Realm, name: &str) -> Result<Option<String>> {
        let mut transaction = self.begin_change().await?;
        let dice =
            sqlx::query_scalar("DELETE FROM macros WHERE realm = $1 AND name = $2 RETURNING dice")
                .bind(realm.to_string())
                .bind(name)
                .fetch_optional(&mut *transaction)
                .await?;
        transaction.commit().await?;
        Ok(dice)
    }
}
