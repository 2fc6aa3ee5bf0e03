//! Things that are read and written whole, each under its kind and a name.

use serde::Serialize;
use serde::de::DeserializeOwned;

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

fn decoded<D: Document>(json: String) -> Result<D> {
    // serde's message could quote someone's text.
    serde_json::from_str(&json).or(Err(StoreError::Damaged(D::KIND)))
}

impl Transaction {
    pub async fn document<D: Document>(&mut self, name: &str) -> Result<Option<D>> {
        let query = sqlx::query_scalar(
            "SELECT json FROM documents WHERE realm = $1 AND kind = $2 AND name = $3",
        );
        let json =
            query.bind(&self.realm).bind(D::KIND).bind(name).fetch_optional(&mut *self.sql).await?;
        json.map(decoded).transpose()
    }

    /// Those whose names are `first` or later, in order of name.
    pub async fn documents<D: Document>(&mut self, first: &str) -> Result<Vec<D>> {
        let query = sqlx::query_scalar(
            "SELECT json FROM documents WHERE realm = $1 AND kind = $2 AND name >= $3 ORDER BY name",
        );
        let all =
            query.bind(&self.realm).bind(D::KIND).bind(first).fetch_all(&mut *self.sql).await?;
        all.into_iter().map(decoded).collect()
    }

    /// In order.
    pub async fn document_names<D: Document>(&mut self) -> Result<Vec<String>> {
        let query = sqlx::query_scalar(
            "SELECT name FROM documents WHERE realm = $1 AND kind = $2 ORDER BY name",
        );
        Ok(query.bind(&self.realm).bind(D::KIND).fetch_all(&mut *self.sql).await?)
    }

    /// Saves a document, unless that takes the realm further past its quota.
    pub async fn save_document<D: Document>(&mut self, name: &str, document: &D) -> Result<()> {
        let json = serde_json::to_string(document).or(Err(StoreError::Damaged(D::KIND)))?;
        let (bytes, before) = (json.len() as u64, self.bytes_of::<D>(name).await?);
        if bytes > before && self.table_usage().await?.bytes + bytes - before > MAX_REALM_BYTES {
            return Err(StoreError::Full);
        }
        let query = sqlx::query(
            "INSERT INTO documents (realm, kind, name, person, expires_at, bytes, json)
             VALUES ($1, $2, $3, $4, $5, $6, $7)
             ON CONFLICT (realm, kind, name) DO UPDATE
             SET person = $4, expires_at = $5, bytes = $6, json = $7",
        );
        let query = query
            .bind(&self.realm)
            .bind(D::KIND)
            .bind(name)
            .bind(document.person().map(UserId::stored));
        let expiry = D::DAYS.map(|days| Timestamp::now().days_earlier(-days).0);
        query.bind(expiry).bind(bytes.cast_signed()).bind(json).execute(&mut *self.sql).await?;
        Ok(())
    }

    /// Tells whether it was there.
    pub async fn delete_document<D: Document>(&mut self, name: &str) -> Result<bool> {
        let query =
            sqlx::query("DELETE FROM documents WHERE realm = $1 AND kind = $2 AND name = $3");
        Ok(query
            .bind(&self.realm)
            .bind(D::KIND)
            .bind(name)
            .execute(&mut *self.sql)
            .await?
            .rows_affected()
            > 0)
    }

    async fn bytes_of<D: Document>(&mut self, name: &str) -> Result<u64> {
        let query = sqlx::query_scalar(
            "SELECT bytes FROM documents WHERE realm = $1 AND kind = $2 AND name = $3",
        );
        Ok(query
            .bind(&self.realm)
            .bind(D::KIND)
            .bind(name)
            .fetch_optional(&mut *self.sql)
            .await?
            .unwrap_or(0))
    }
}

impl Store {
    pub(super) async fn expire_documents(&self, now: Timestamp) -> Result<()> {
        sqlx::query("DELETE FROM documents WHERE expires_at < $1")
            .bind(now.0)
            .execute(&self.writer)
            .await?;
        Ok(())
    }
}
