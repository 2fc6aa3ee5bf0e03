//! A realm's own games.

use super::{Result, Transaction};

impl Transaction {
    /// Each game's word and file, in order of word.
    pub async fn games(&mut self) -> Result<Vec<(String, String)>> {
        let query = sqlx::query_as("SELECT word, source FROM games WHERE realm = $1 ORDER BY word");
        Ok(query.bind(&self.realm).fetch_all(&mut *self.sql).await?)
    }

    pub async fn save_game(&mut self, word: &str, source: &str) -> Result<()> {
        let query = sqlx::query(
            "INSERT INTO games (realm, word, source) VALUES ($1, $2, $3)
             ON CONFLICT (realm, word) DO UPDATE SET source = $3",
        );
        query.bind(&self.realm).bind(word).bind(source).execute(&mut *self.sql).await?;
        Ok(())
    }

    /// Deletes a game and returns its file, if it was there.
    pub async fn delete_game(&mut self, word: &str) -> Result<Option<String>> {
        let query =
            sqlx::query_scalar("DELETE FROM games WHERE realm = $1 AND word = $2 RETURNING source");
        Ok(query.bind(&self.realm).bind(word).fetch_optional(&mut *self.sql).await?)
    }
}
