//! Each realm's settings.

use serde::{Deserialize, Serialize};
use sqlx::{Row, SqliteExecutor};

use super::{Result, Store, Transaction};
use crate::dice::Dialect;
use crate::ids::{Realm, RoleId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    pub charts: Charts,
    pub dialect: Dialect,
    /// Whether a roll or a draw is one plain line.
    pub brief: bool,
    /// Whether `!r d20` and `[[d20]]` are read in ordinary messages.
    pub typed: bool,
    /// Whether only GMs may change the hoard.
    pub guards_hoard: bool,
    pub ignores_luck: bool,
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
            "INSERT INTO settings
                 (realm, charts, gm_role, dialect, brief, typed, guards_hoard, ignores_luck)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
             ON CONFLICT (realm) DO UPDATE
             SET charts = $2, gm_role = $3, dialect = $4, brief = $5, typed = $6,
                 guards_hoard = $7, ignores_luck = $8",
        )
        .bind(&self.realm)
        .bind(settings.charts)
        .bind(settings.gm_role.map(|role| role.0.cast_signed()))
        .bind(settings.dialect.to_string())
        .bind(settings.brief)
        .bind(settings.typed)
        .bind(settings.guards_hoard)
        .bind(settings.ignores_luck)
        .execute(&mut *self.sql)
        .await?;
        Ok(())
    }
}

async fn read(executor: impl SqliteExecutor<'_>, realm: &str) -> Result<Settings> {
    let query = sqlx::query(
        "SELECT charts, dialect, brief, typed, guards_hoard, ignores_luck, gm_role
         FROM settings WHERE realm = $1",
    );
    let Some(row) = query.bind(realm).fetch_optional(executor).await? else {
        return Ok(Settings::default());
    };
    Ok(Settings {
        charts: row.try_get("charts")?,
        dialect: row.try_get::<&str, _>("dialect")?.parse().unwrap_or_default(),
        brief: row.try_get("brief")?,
        typed: row.try_get("typed")?,
        guards_hoard: row.try_get("guards_hoard")?,
        ignores_luck: row.try_get("ignores_luck")?,
        gm_role: row.try_get::<Option<i64>, _>("gm_role")?.map(|id| RoleId(id.cast_unsigned())),
    })
}
