//! Finding, vetting and migrating the database file.

use std::path::Path;
use std::str::FromStr;
use std::time::Duration;

use sqlx::migrate::Migrator;
use sqlx::sqlite::{SqliteConnectOptions, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{ConnectOptions, Connection, SqliteConnection};

use super::{Result, StoreError};

static MIGRATIONS: Migrator = sqlx::migrate!();

/// How long a statement waits for another process to finish writing.
const LOCK_PATIENCE: Duration = Duration::from_secs(4);
/// How long a command waits for its turn at a connection.
const QUEUE_PATIENCE: Duration = Duration::from_secs(10);

/// What the write-ahead log shrinks to after a large change.
const MAX_IDLE_LOG_BYTES: usize = 4 << 20;

/// Where the database is.
#[derive(Clone, Debug)]
pub struct Location(SqliteConnectOptions);

impl FromStr for Location {
    type Err = StoreError;

    fn from_str(url: &str) -> Result<Self> {
        // sqlx would take postgres://host/name for a file's path, and give each of our pools its
        // own in-memory database.
        let is_other_engine = url.contains("://") && !url.starts_with("sqlite:");
        if is_other_engine || url.contains(":memory:") || url.contains("mode=memory") {
            return Err(StoreError::BadUrl);
        }
        let options = SqliteConnectOptions::from_str(url).map_err(|_| StoreError::BadUrl)?;
        if options.get_filename().as_os_str().is_empty() {
            return Err(StoreError::BadUrl);
        }
        Ok(Self(options.busy_timeout(LOCK_PATIENCE).disable_statement_logging()))
    }
}

impl Location {
    pub fn path(&self) -> &Path {
        self.0.get_filename()
    }

    /// Reads the whole file, if there is one, and reports damage.
    pub async fn check_integrity(&self) -> Result<()> {
        if !self.path().is_file() {
            return Ok(());
        }
        let mut connection = self.read_only().await?;
        let verdict: String =
            sqlx::query_scalar("PRAGMA quick_check(1)").fetch_one(&mut connection).await?;
        connection.close().await?;
        if verdict == "ok" { Ok(()) } else { Err(StoreError::Corrupt) }
    }

    /// Writes a consistent copy to a new file, without stopping any writer.
    pub async fn back_up(&self, copy: &str) -> Result<()> {
        if !self.path().is_file() {
            return Err(StoreError::Missing);
        }
        let mut connection = self.read_only().await?;
        sqlx::query("VACUUM INTO $1").bind(copy).execute(&mut connection).await?;
        Ok(connection.close().await?)
    }

    /// Makes or upgrades the file. One that this release must not touch is only ever read.
    pub(super) async fn prepare(&self) -> Result<()> {
        let known = MIGRATIONS.iter().map(|migration| migration.version).max().unwrap_or(0);
        let found = if self.path().is_file() { self.format().await? } else { 0 };
        if found > known {
            return Err(StoreError::Newer { found, known });
        }
        let mut connection = self.0.clone().create_if_missing(true).connect().await?;
        if found < known {
            give_space_back(&mut connection).await?;
        }
        use_write_ahead_log(&mut connection).await?;
        if found < known {
            // sqlx takes no lock on SQLite, and several processes may be starting at once.
            let mut transaction = connection.begin_with("BEGIN IMMEDIATE").await?;
            MIGRATIONS.run_direct(None, &mut *transaction, false).await?;
            transaction.commit().await?;
        }
        Ok(connection.close().await?)
    }

    pub(super) fn pool(&self, connections: u32) -> sqlx::SqlitePool {
        let options = (self.0.clone())
            // A change that a player has seen confirmed must outlast a power cut.
            .synchronous(SqliteSynchronous::Full)
            // What someone asked to have deleted must not linger in the file.
            .pragma("secure_delete", "ON")
            .pragma("journal_size_limit", MAX_IDLE_LOG_BYTES.to_string());
        SqlitePoolOptions::new()
            .max_connections(connections)
            .acquire_timeout(QUEUE_PATIENCE)
            .test_before_acquire(false)
            .connect_lazy_with(options)
    }

    async fn read_only(&self) -> Result<SqliteConnection> {
        Ok(self.0.clone().create_if_missing(false).read_only(true).connect().await?)
    }

    /// The last migration applied, or 0 for an empty file.
    async fn format(&self) -> Result<i64> {
        let mut connection = self.read_only().await?;
        let tables: Vec<String> =
            sqlx::query_scalar("SELECT name FROM sqlite_master WHERE type = 'table'")
                .fetch_all(&mut connection)
                .await?;
        let has = |name| tables.iter().any(|table| table == name);
        let format = if tables.is_empty() {
            0
        } else if has("_sqlx_migrations") && has("buttons") {
            sqlx::query_scalar("SELECT COALESCE(MAX(version), 0) FROM _sqlx_migrations")
                .fetch_one(&mut connection)
                .await?
        } else {
            return Err(StoreError::Foreign);
        };
        connection.close().await?;
        Ok(format)
    }
}

/// Lets readers go on during a write. The change of mode is the one step for which SQLite does
/// not wait on a lock by itself.
async fn use_write_ahead_log(connection: &mut SqliteConnection) -> Result<()> {
    let deadline = tokio::time::Instant::now() + LOCK_PATIENCE;
    loop {
        let outcome = sqlx::query("PRAGMA journal_mode = WAL").execute(&mut *connection).await;
        match outcome.map_err(StoreError::from) {
            Err(StoreError::Locked) if tokio::time::Instant::now() < deadline => {
                tokio::time::sleep(Duration::from_millis(20)).await;
            }
            outcome => return outcome.map(drop),
        }
    }
}

/// Makes the file shrink whenever something is deleted. One that was made without that setting
/// must be rewritten, once.
async fn give_space_back(connection: &mut SqliteConnection) -> Result<()> {
    let mode: i64 = sqlx::query_scalar("PRAGMA auto_vacuum").fetch_one(&mut *connection).await?;
    if mode == 0 {
        sqlx::raw_sql("PRAGMA auto_vacuum = FULL; VACUUM").execute(connection).await?;
    }
    Ok(())
}
