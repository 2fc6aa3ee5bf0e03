//! Saved rolls.

use super::{Result, Transaction};

impl Transaction {
    /// Each macro's name and dice, in order of name.
    pub async fn macros(&mut self) -> Result<Vec<(String, String)>> {
        let query = sqlx::query_as("SELECT name, dice FROM macros WHERE realm = $1 ORDER BY name");
        Ok(query.bind(&self.realm).fetch_all(&mut *self.sql).await?)
    }

    pub async fn save_macro(&mut self, name: &str, dice: &str) -> Result<()> {
        let query = sqlx::query(
            "INSERT INTO macros (realm, name, dice) VALUES ($1, $2, $3)
             ON CONFLICT (realm, name) DO UPDATE SET dice = $3",
        );
        query.bind(&self.realm).bind(name).bind(dice).execute(&mut *self.sql).await?;
        Ok(())
    }

    /// Deletes a macro and returns its dice, if it was there.
    pub async fn delete_macro(&mut self, name: &str) -> Result<Option<String>> {
        let query =
            sqlx::query_scalar("DELETE FROM macros WHERE realm = $1 AND name = $2 RETURNING dice");
        Ok(query.bind(&self.realm).bind(name).fetch_optional(&mut *self.sql).await?)
    }
}
