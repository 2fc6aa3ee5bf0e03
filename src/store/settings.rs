//! Each realm's settings.

use serde::Serialize;
use sqlx::SqliteExecutor;

use super::{Realm, Result, RoleId, Store};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    pub charts: Charts,
    /// A role whose members are GMs, beside those who may manage the server.
    pub gm_role: Option<RoleId>,
}

/// When rolls and draws show their graph.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, sqlx::Type)]
#[serde(rename_all = "lowercase")]
#[sqlx(rename_all = "lowercase")]
pub enum Charts {
    #[default]
    Always,
    Button,
}

impl Store {
    pub async fn settings(&self, realm: Realm) -> Result<Settings> {
        read(&self.readers, realm).await
    }

    /// Applies `change` and returns the new settings.
    pub async fn change_settings(
        &self,
        realm: Realm,
        change: impl FnOnce(&mut Settings),
    ) -> Result<Settings> {
        let mut transaction = self.begin_change().await?;
        let mut settings = read(&mut *transaction, realm).await?;
        change(&mut settings);
        sqlx::query(
            "INSERT INTO settings (realm, charts, gm_role) VALUES ($1, $2, $3)
             ON CONFLICT (realm) DO UPDATE SET charts = $2, gm_role = $3",
        )
        .bind(realm.to_string())
        .bind(settings.charts)
        .bind(settings.gm_role.map(|role| role.0.cast_signed()))
        .execute(&mut *transaction)
        .await?;
        transaction.commit().await?;
        Ok(settings)
    }
}

async fn read(executor: impl SqliteExecutor<'_>, realm: Realm) -> Result<Settings> {
    let row: Option<(Charts, Option<i64>)> =
        sqlx::query_as("SELECT charts, gm_role FROM settings WHERE realm = $1")
            .bind(realm.to_string())
            .fetch_optional(executor)
            .await?;
    let (charts, role) = row.unwrap_or_default();
    Ok(Settings { charts, gm_role: role.map(|id| RoleId(id.cast_unsigned())) })
}
