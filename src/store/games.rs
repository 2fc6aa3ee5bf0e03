//! A realm's own games.

use super::{Result, Transaction};

impl Transaction {
    /// Each game's word and file, in order of word.
    pub async fn games(&mut self) -> Result<Vec<(String, String)>> {
        self.sql("SELECT word, source FROM games WHERE realm = $1 ORDER BY word").all(self).await
    }

    pub async fn save_game(&mut self, word: &str, source: &str) -> Result<()> {
        let query = self.sql(
            "INSERT INTO games (realm, word, source) VALUES ($1, $2, $3)
             ON CONFLICT (realm, word) DO UPDATE SET source = $3",
        );
        query.bind(word).bind(source).execute(self).await
    }

    /// Deletes a game and returns its file, if it was there.
    pub async fn delete_game(&mut self, word: &str) -> Result<Option<String>> {
        let query = self.sql("DELETE FROM games WHERE realm = $1 AND word = $2 RETURNING source");
        query.bind(word).optional(self).await
    }
}
