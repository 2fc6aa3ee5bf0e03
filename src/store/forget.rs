//! Deleting all that is stored about a realm or a person.

use super::{Result, Store, Transaction};
use crate::ids::{Realm, UserId};
use crate::random::Seed;

/// Each table with a `realm` column. A test holds this list and the next against the schema.
const BY_REALM: [&str; 7] = [
    "DELETE FROM documents WHERE realm = $1",
    "DELETE FROM games WHERE realm = $1",
    "DELETE FROM loot_undo WHERE realm = $1",
    "DELETE FROM loot_tables WHERE realm = $1",
    "DELETE FROM macros WHERE realm = $1",
    "DELETE FROM settings WHERE realm = $1",
    "DELETE FROM buttons WHERE realm = $1",
];

/// Each column that names a person, who is `$1`. `$2` stands in for them.
const BY_PERSON: [&str; 5] = [
    "DELETE FROM documents WHERE person = $1 AND person <> $2",
    "DELETE FROM buttons WHERE owner = $1 AND owner <> $2",
    "UPDATE loot_tables SET maker = $2 WHERE maker = $1",
    "UPDATE loot_undo SET author = $2 WHERE author = $1",
    "UPDATE loot_undo SET former_maker = $2 WHERE former_maker = $1",
];

impl Store {
    /// Deletes all that these realms hold, and takes `person` out of every other.
    pub async fn forget(&self, realms: &[Realm], person: Option<UserId>) -> Result<()> {
        self.drop_unsaved_luck(|realm, player| realms.contains(&realm) || Some(player) == person)
            .await;
        for &realm in realms {
            let mut change = self.begin_change(realm).await?;
            let tables = change.tables().await?;
            change.forget_realm().await?;
            if let Some(person) = person {
                change.forget_person(person).await?;
            }
            change.commit().await?;
            tables.iter().for_each(|table| drop(self.cache.remove(table.revision)));
        }
        self.empty_log().await
    }
}

impl Transaction {
    pub(super) async fn forget_realm(&mut self) -> Result<()> {
        for statement in BY_REALM {
            sqlx::query(statement).bind(&self.realm).execute(&mut *self.sql).await?;
        }
        Ok(())
    }

    /// Takes a person's id out of every realm.
    ///
    /// A random one takes its place, since whether a link is secret can rest on two tables having
    /// one maker.
    async fn forget_person(&mut self, person: UserId) -> Result<()> {
        let stand_in = Seed::fresh().generator().next_word().cast_signed() | i64::MIN;
        for statement in BY_PERSON {
            let query = sqlx::query(statement).bind(person.stored()).bind(stand_in);
            query.execute(&mut *self.sql).await?;
        }
        let [id, stand_in] =
            [person, UserId::from_stored(stand_in)].map(|it| serde_json::json!(it).to_string());
        let query = sqlx::query(
            "UPDATE documents SET json = REPLACE(json, $1, $2) WHERE json LIKE '%' || $1 || '%'",
        );
        query.bind(id).bind(stand_in).execute(&mut *self.sql).await?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn every_column_that_names_a_realm_or_a_person_is_forgotten() {
        let folder = tempfile::tempdir().unwrap();
        let url = format!("sqlite://{}/test.db", folder.path().display());
        let store = Store::open(&url.parse().unwrap()).await.unwrap();
        let columns = sqlx::query_as(
            "SELECT tables.name, columns.name
             FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns
             WHERE tables.type = 'table'",
        );
        let mut columns: Vec<(String, String)> = columns.fetch_all(&store.readers).await.unwrap();
        let names = ["realm", "owner", "maker", "author", "user", "person", "player"];
        columns.retain(|(_, column)| names.iter().any(|name| column.ends_with(name)));
        assert_eq!(columns.len(), BY_REALM.len() + BY_PERSON.len());
        for (table, column) in columns {
            let covers =
                |it: &&str| it.contains(&table) && it.contains(&format!("WHERE {column} = $1"));
            assert!(BY_REALM.iter().chain(&BY_PERSON).any(covers), "{table}.{column}");
        }
    }
}
