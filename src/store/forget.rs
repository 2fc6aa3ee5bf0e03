//! Deleting all that is stored about a realm or a person.

use super::engine::sql;
use super::{Result, Store, Transaction};
use crate::ids::{Realm, UserId};
use crate::random::Seed;

/// Each table with a `realm` column. A test holds this list and the next against the schema.
const BY_REALM: [&str; 7] =
    ["documents", "games", "loot_undo", "loot_tables", "macros", "settings", "buttons"];

/// Each table and column that names a person, and whether the row outlasts them.
const BY_PERSON: [(&str, &str, bool); 5] = [
    ("documents", "person", false),
    ("buttons", "owner", false),
    ("loot_tables", "maker", true),
    ("loot_undo", "author", true),
    ("loot_undo", "former_maker", true),
];

/// The documents that are about no one, but whose JSON holds `$2`.
const MENTIONS: &str = "person IS NULL AND json LIKE '%' || $2 || '%'";

impl Store {
    /// Deletes all that these realms hold, and takes `person` out of every other.
    pub async fn forget(&self, realms: &[Realm], person: Option<UserId>) -> Result<()> {
        self.drop_unsaved_luck(|realm, player| realms.contains(&realm) || Some(player) == person)
            .await;
        if let Some(person) = person {
            self.forget_person(person).await?;
        }
        for &realm in realms {
            let mut change = self.begin_change(realm).await?;
            let tables = change.tables().await?;
            change.forget_realm().await?;
            change.commit().await?;
            tables.iter().for_each(|table| drop(self.cache.remove(table.revision)));
        }
        self.empty_log().await
    }

    /// Takes a person's id out of every realm, each under its own lock.
    ///
    /// A random one takes its place, since whether a link is secret can rest on two tables having
    /// one maker.
    async fn forget_person(&self, person: UserId) -> Result<()> {
        let stand_in = UserId(Seed::fresh().generator().next_word() | 1 << 63);
        let [json, new_json] = [person, stand_in].map(|it| serde_json::json!(it).to_string());
        let places = BY_PERSON
            .map(|(table, column, _)| format!("SELECT realm FROM {table} WHERE {column} = $1"));
        let search = format!(
            "{} UNION SELECT realm FROM documents WHERE {MENTIONS}",
            places.join(" UNION ")
        );
        let search = sql(search).bind(person).bind(&*json);
        let realms: Vec<String> = search.all(&mut self.begin_read(Realm::Local).await?).await?;
        for realm in realms {
            let mut change = self.begin_change_of(realm.clone()).await?;
            for (table, column, outlasts) in BY_PERSON {
                let query = match outlasts {
                    true => sql(format!("UPDATE {table} SET {column} = $3")),
                    false => sql(format!("DELETE FROM {table}")),
                };
                let query = query.then(&format!("WHERE realm = $1 AND {column} = $2"));
                query.bind(&*realm).bind(person).bind(stand_in).post(&mut change).await?;
            }
            let query = change
                .sql("UPDATE documents SET json = REPLACE(json, $2, $3) WHERE realm = $1 AND");
            query.then(MENTIONS).bind(&*json).bind(&*new_json).post(&mut change).await?;
            change.commit().await?;
        }
        Ok(())
    }
}

impl Transaction {
    pub(super) async fn forget_realm(&mut self) -> Result<()> {
        for table in BY_REALM {
            self.sql("DELETE FROM").then(table).then("WHERE realm = $1").post(self).await?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn every_column_that_names_a_realm_or_a_person_is_forgotten() {
        let folder = tempfile::tempdir().unwrap();
        let store = crate::store::tests::open(&folder).await;
        let columns = sql("SELECT tables.name, columns.name
             FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns
             WHERE tables.type = 'table'");
        let mut columns: Vec<(String, String)> = columns.all(&mut store.readers()).await.unwrap();
        let names = ["realm", "owner", "maker", "author", "user", "person", "player"];
        columns.retain(|(_, column)| names.iter().any(|name| column.ends_with(name)));
        assert_eq!(columns.len(), BY_REALM.len() + BY_PERSON.len());
        for (table, column) in columns {
            let by_realm = column == "realm" && BY_REALM.contains(&&*table);
            let by_person = BY_PERSON.iter().any(|it| (it.0, it.1) == (&*table, &*column));
            assert!(by_realm || by_person, "{table}.{column}");
        }
    }
}
