//! Where a database is, and connecting to it.

use std::fmt;
use std::io::ErrorKind;
use std::path::Path;
use std::str::FromStr;
use std::time::Duration;

use sqlx::ConnectOptions;
use sqlx::postgres::PgConnectOptions;
use sqlx::sqlite::{SqliteConnectOptions, SqliteSynchronous};

use super::connection::{Connection, PATIENCE};
use crate::store::{Result, StoreError};

/// How long a statement waits for another process to finish writing.
pub(super) const LOCK_PATIENCE: Duration = Duration::from_secs(4);
/// What the write-ahead log shrinks to after a large change.
const MAX_IDLE_LOG_BYTES: usize = 4 << 20;

const TLS_SETTINGS: [&str; 5] = ["sslmode", "sslrootcert", "sslca", "sslcert", "sslkey"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Engine {
    Sqlite,
    Postgres,
}

impl Engine {
    /// For the few things that the two say differently.
    pub fn pick<T>(self, sqlite: T, postgres: T) -> T {
        if self == Self::Sqlite { sqlite } else { postgres }
    }

    /// Begins a transaction that sees one moment, and keeps no one waiting.
    pub fn snapshot(self) -> &'static str {
        self.pick("BEGIN", "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
    }
}

/// Not `Debug`, since it may hold a password.
#[derive(Clone)]
pub enum Location {
    Sqlite(Box<SqliteConnectOptions>),
    Postgres(Box<PgConnectOptions>),
}

impl FromStr for Location {
    type Err = StoreError;

    fn from_str(url: &str) -> Result<Self> {
        if url.starts_with("postgres://") || url.starts_with("postgresql://") {
            let options = PgConnectOptions::from_str(url).or(Err(StoreError::BadUrl))?;
            // sqlx would ignore it, and so might check no certificate.
            let keys = url.split(['?', '&']).skip(1).filter_map(|pair| pair.split('=').next());
            let mut of_tls = keys.filter(|key| key.to_lowercase().starts_with("ssl"));
            if of_tls.any(|key| !TLS_SETTINGS.contains(&&*key.replace('-', ""))) {
                return Err(StoreError::UnknownTlsSetting);
            }
            let settings = [
                ("lock_timeout", LOCK_PATIENCE.as_millis()),
                // A machine that dies in a change must not keep its realm locked.
                ("idle_in_transaction_session_timeout", 10_000),
            ];
            let options = options.options(settings).application_name("oddtome");
            return Ok(Self::Postgres(options.disable_statement_logging().into()));
        }
        // sqlx would take any other address for a file's path, password and all, and give each
        // connection an in-memory database of its own.
        let is_address = ["://", "password="].iter().any(|sign| url.contains(sign))
            || (url.starts_with("postgres") && url.contains('@'));
        if (is_address && !url.starts_with("sqlite:"))
            || url.contains(":memory:")
            || url.contains("mode=memory")
        {
            return Err(StoreError::BadUrl);
        }
        let options = SqliteConnectOptions::from_str(url).or(Err(StoreError::BadUrl))?;
        if options.get_filename().as_os_str().is_empty() {
            return Err(StoreError::BadUrl);
        }
        Ok(Self::sqlite(options))
    }
}

/// Nothing of an address is shown, since a password that is badly escaped can land in any part.
impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sqlite(options) => options.get_filename().display().fmt(f),
            Self::Postgres(_) => f.write_str("PostgreSQL"),
        }
    }
}

impl Location {
    pub fn file(path: &Path) -> Self {
        Self::sqlite(SqliteConnectOptions::new().filename(path))
    }

    fn sqlite(options: SqliteConnectOptions) -> Self {
        Self::Sqlite(options.busy_timeout(LOCK_PATIENCE).disable_statement_logging().into())
    }

    pub fn engine(&self) -> Engine {
        match self {
            Self::Sqlite(_) => Engine::Sqlite,
            Self::Postgres(_) => Engine::Postgres,
        }
    }

    /// The options of a connection that may change the file.
    pub(super) fn tuned(options: &SqliteConnectOptions) -> SqliteConnectOptions {
        options
            .clone()
            // A change that a player has seen confirmed must outlast a power cut.
            .synchronous(SqliteSynchronous::Full)
            // What someone asked to have deleted must not linger in the file.
            .pragma("secure_delete", "ON")
            .pragma("journal_size_limit", MAX_IDLE_LOG_BYTES.to_string())
    }

    pub async fn connect(&self) -> Result<Connection> {
        match self {
            Self::Sqlite(options) => Ok(Connection::Sqlite(Self::tuned(options).connect().await?)),
            Self::Postgres(options) => {
                let connected = tokio::time::timeout(PATIENCE, options.connect()).await;
                // Whatever the cause, nothing has been done, and it may yet be mended.
                let away = |error| match error {
                    sqlx::Error::Io(error) if error.kind() == ErrorKind::NotFound => {
                        StoreError::Away(
                            "a certificate or socket that the address names is missing".into(),
                        )
                    }
                    error => match error.into() {
                        StoreError::Other(cause) => StoreError::Away(cause),
                        known => known,
                    },
                };
                Ok(Connection::Postgres(connected.or(Err(StoreError::Silent))?.map_err(away)?))
            }
        }
    }

    /// A connection that cannot change an SQLite file, even by closing.
    pub async fn connect_to_read(&self) -> Result<Connection> {
        match self {
            Self::Sqlite(options) if !options.get_filename().is_file() => Err(StoreError::Missing),
            Self::Sqlite(options) => {
                let options = options.clone().create_if_missing(false).read_only(true);
                Ok(Connection::Sqlite(options.connect().await?))
            }
            Self::Postgres(_) => self.connect().await,
        }
    }
}
