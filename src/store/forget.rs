//! Deleting all that is stored about a realm or a person.

use super::engine::sql;
use super::{Document, Result, Store, StoreError, Transaction};
use crate::base::ids::{Realm, UserId};
use crate::base::random::Seed;
use crate::party::fight::Encounter;

/// Each table with a `realm` column. A test holds this list and the next against the schema.
const BY_REALM: [&str; 7] =
    ["documents", "games", "loot_undo", "loot_tables", "macros", "settings", "buttons"];

/// Each table and column that names a person, and whether the row outlasts them.
const BY_PERSON: [(&str, &str, bool); 6] = [
    ("documents", "person", false),
    ("documents", "author", true),
    ("buttons", "owner", false),
    ("loot_tables", "maker", true),
    ("loot_undo", "author", true),
    ("loot_undo", "former_maker", true),
];

/// The documents that are about no one, but whose JSON holds `$2`.
const MENTIONS: &str = "person IS NULL AND json LIKE '%' || $2 || '%'";

impl Store {
    /// Deletes all that these realms hold, and takes `person` out of every other.
    ///
    /// It takes one realm's lock at a time, so a fault can leave it partly done, and then says so.
    pub async fn forget(&self, realms: &[Realm], person: Option<UserId>) -> Result<()> {
        let mut has_deleted = false;
        let outcome = async {
            if let Some(person) = person {
                // Whether a link is secret can rest on two tables having one maker, so the id is
                // not cleared but replaced.
                let stand_in = UserId(Seed::fresh().generator().next_word() | 1 << 63);
                for realm in self.realms_naming(person).await? {
                    let mut change = self.begin_change_of(realm).await?;
                    change.forget_person(person, stand_in).await?;
                    change.commit().await?;
                    has_deleted = true;
                }
            }
            for &realm in realms {
                let mut change = self.begin_change(realm).await?;
                let tables = change.tables().await?;
                change.forget_realm().await?;
                change.commit().await?;
                has_deleted = true;
                tables.iter().for_each(|table| self.cache.remove(table.revision));
            }
            self.empty_log().await
        };
        self.drop_unsaved_luck(|realm, player| realms.contains(&realm) || Some(player) == person)
            .await;
        let outcome = outcome.await;
        outcome.map_err(
            |error| if has_deleted { StoreError::PartlyForgotten(error.into()) } else { error },
        )
    }

    async fn realms_naming(&self, person: UserId) -> Result<Vec<String>> {
        let places = BY_PERSON
            .map(|(table, column, _)| format!("SELECT realm FROM {table} WHERE {column} = $1"));
        let search = format!(
            "{} UNION SELECT realm FROM documents WHERE {MENTIONS}",
            places.join(" UNION ")
        );
        let search = sql(search).bind(person).bind(as_json(person));
        search.all(&mut self.begin_read(Realm::Local).await?).await
    }
}

fn as_json(person: UserId) -> String {
    serde_json::json!(person).to_string()
}

impl Transaction {
    async fn forget_person(&mut self, person: UserId, stand_in: UserId) -> Result<()> {
        self.rename_combatants(person).await?;
        for (table, column, outlasts) in BY_PERSON {
            let query = if outlasts {
                sql(format!("UPDATE {table} SET {column} = $3"))
            } else {
                sql(format!("DELETE FROM {table}"))
            };
            let query = query.then(&format!("WHERE realm = $1 AND {column} = $2"));
            query.bind(&*self.realm).bind(person).bind(stand_in).execute(self).await?;
        }
        let query = self.sql(
            "UPDATE documents SET json = REPLACE(json, $2, $3), revision = revision + 1
             WHERE realm = $1 AND",
        );
        query.then(MENTIONS).bind(as_json(person)).bind(as_json(stand_in)).execute(self).await
    }

    /// Takes a person's names out of the realm's fights, which then expire no later than before.
    async fn rename_combatants(&mut self, person: UserId) -> Result<()> {
        let query = self.sql("SELECT name FROM documents WHERE realm = $1 AND kind = $3 AND");
        let query = query.then(MENTIONS).bind(as_json(person)).bind(Encounter::KIND);
        for name in query.all::<String>(self).await? {
            let mut encounter: Encounter = match self.document(&name).await {
                Ok(Some(encounter)) => encounter,
                // One that is damaged cannot be shown, and must not stop the rest.
                Ok(None) | Err(StoreError::Damaged(_)) => continue,
                Err(error) => return Err(error),
            };
            encounter.rename_combatants_of(person);
            self.rewrite_document(&name, &encounter).await?;
        }
        Ok(())
    }

    pub(super) async fn forget_realm(&mut self) -> Result<()> {
        for table in BY_REALM {
            self.sql("DELETE FROM").then(table).then("WHERE realm = $1").execute(self).await?;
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
