//! Things that are read and written whole, each under its kind and a name.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::engine::{Query, sql};
use super::{Result, Store, StoreError, Transaction};
use crate::ids::{Timestamp, UserId};

/// What a realm's tables and documents may take together.
pub const MAX_REALM_BYTES: u64 = 50_000_000;

/// Its JSON is a stored format, which every later release must read.
pub trait Document: Serialize + DeserializeOwned {
    const KIND: &str;
    /// For how many days after its last change it is kept, if not for good.
    const DAYS: Option<i64> = None;

    /// Whom it is about, if it is to go when they are forgotten.
    fn person(&self) -> Option<UserId> {
        None
    }
}

pub(super) fn decoded<D: Document>(json: String) -> Result<D> {
    // serde's message could quote someone's text.
    serde_json::from_str(&json).or(Err(StoreError::Damaged(D::KIND)))
}

/// The statement that saves documents, each with its realm, its name and its JSON.
pub(super) fn saving<'a, D: Document + 'a>(
    documents: impl IntoIterator<Item = (&'a str, &'a str, &'a D, String)>,
) -> Query {
    let expiry = D::DAYS.map(|days| Timestamp::now().days_earlier(-days));
    let row = |(realm, name, document, json): (&str, &str, &D, String)| {
        let (person, bytes) = (document.person(), json.len() as u64);
        [
            realm.into(),
            D::KIND.into(),
            name.into(),
            person.into(),
            expiry.into(),
            bytes.into(),
            json.into(),
        ]
    };
    sql("INSERT INTO documents (realm, kind, name, person, expires_at, bytes, json)")
        .values(documents.into_iter().map(row))
        .then(
            "ON CONFLICT (realm, kind, name) DO UPDATE SET person = excluded.person,
               expires_at = excluded.expires_at, bytes = excluded.bytes, json = excluded.json",
        )
}

pub(super) fn encoded<D: Document>(document: &D) -> Result<String> {
    serde_json::to_string(document).or(Err(StoreError::Damaged(D::KIND)))
}

/// The SQL for what the realm in the column `asked.realm` has of its quota.
pub(super) const BYTES_TAKEN: &str = "CAST(
      (SELECT COALESCE(SUM(bytes), 0) FROM loot_tables WHERE realm = asked.realm AND NOT deleted)
    + (SELECT COALESCE(SUM(bytes), 0) FROM documents WHERE realm = asked.realm) AS BIGINT)";

impl Transaction {
    pub async fn document<D: Document>(&mut self, name: &str) -> Result<Option<D>> {
        let query =
            self.sql("SELECT json FROM documents WHERE realm = $1 AND kind = $2 AND name = $3");
        query.bind(D::KIND).bind(name).optional(self).await?.map(decoded).transpose()
    }

    /// Those whose names are `first` or later, in order of name.
    pub async fn documents<D: Document>(&mut self, first: &str) -> Result<Vec<D>> {
        let query = self.sql(
            "SELECT json FROM documents WHERE realm = $1 AND kind = $2 AND name >= $3 ORDER BY name",
        );
        query.bind(D::KIND).bind(first).all(self).await?.into_iter().map(decoded).collect()
    }

    /// In order.
    pub async fn document_names<D: Document>(&mut self) -> Result<Vec<String>> {
        let query =
            self.sql("SELECT name FROM documents WHERE realm = $1 AND kind = $2 ORDER BY name");
        query.bind(D::KIND).all(self).await
    }

    /// Saves a document, unless that takes the realm further past its quota.
    pub async fn save_document<D: Document>(&mut self, name: &str, document: &D) -> Result<()> {
        let json = encoded(document)?;
        let before =
            self.sql("SELECT bytes FROM documents WHERE realm = $1 AND kind = $2 AND name = $3");
        let before: u64 = before.bind(D::KIND).bind(name).optional(self).await?.unwrap_or(0);
        let growth = (json.len() as u64).saturating_sub(before);
        if growth > 0 && self.table_usage().await?.bytes + growth > MAX_REALM_BYTES {
            return Err(StoreError::Full);
        }
        saving([(&*self.realm, name, document, json)]).post(self).await
    }

    /// Tells whether it was there.
    pub async fn delete_document<D: Document>(&mut self, name: &str) -> Result<bool> {
        let query = self.sql("DELETE FROM documents WHERE realm = $1 AND kind = $2 AND name = $3");
        Ok(query.bind(D::KIND).bind(name).run(self).await? > 0)
    }
}

impl Store {
    pub(super) async fn expire_documents(&self, now: Timestamp) -> Result<()> {
        self.write(sql("DELETE FROM documents WHERE expires_at < $1").bind(now)).await.map(drop)
    }
}
