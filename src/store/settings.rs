//! Each realm's settings.

use serde::{Deserialize, Serialize};
use sqlx::SqliteExecutor;

use super::{Result, Store, Transaction};
use crate::dice::Dialect;
use crate::ids::{Realm, RoleId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    pub charts: Charts,
    pub dialect: Dialect,
    /// A role whose members are GMs, beside those who may manage the server.
    pub gm_role: Option<RoleId>,
}

/// When rolls and draws show their graph.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, sqlx::Type)]
#[serde(rename_all = "lowercase")]
#[sqlx(rename_all = "lowercase")]
pub enum Charts {
    #[default]
    Always,
    Button,
}

impl Store {
    pub async fn settings(&self, realm: Realm) -> Result<Settings> {
        read(&self.readers, &realm.to_string()).await
    }
}

impl Transaction {
    pub async fn settings(&mut self) -> Result<Settings> {
        read(&mut *self.sql, &self.realm).await
    }

    pub async fn save_settings(&mut self, settings: Settings) -> Result<()> {
        sqlx::query(
            "INSERT INTO settings (realm, charts, gm_role, dialect) VALUES ($1, $2, $3, $4)
             ON CONFLICT (realm) DO UPDATE SET charts = $2, gm_role = $3, dialect = $4",
        )
        .bind(&self.realm)
        .bind(settings.charts)
        .bind(settings.gm_role.map(|role| role.0.cast_signed()))
        .bind(settings.dialect.to_string())
        .execute(&mut *self.sql)
        .await?;
        Ok(())
    }
}

async fn read(executor: impl SqliteExecutor<'_>, realm: &str) -> Result<Settings> {
    let row: Option<(Charts, Option<i64>, String)> =
        sqlx::query_as("SELECT charts, gm_role, dialect FROM settings WHERE realm = $1")
            .bind(realm)
            .fetch_optional(executor)
            .await?;
    let (charts, role, dialect) = row.unwrap_or_default();
    Ok(Settings {
        charts,
        dialect: dialect.parse().unwrap_or_default(),
        gm_role: role.map(|id| RoleId(id.cast_unsigned())),
    })
}
