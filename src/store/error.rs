//! What can go wrong with the database, sorted by what a host should do about it.

use sqlx::migrate::MigrateError;
use sqlx::postgres::{PgDatabaseError, PgSeverity};

pub type Result<T> = std::result::Result<T, StoreError>;

#[derive(Clone, Debug, thiserror::Error)]
pub enum StoreError {
    #[error("a stored {0} cannot be read")]
    Damaged(&'static str),
    #[error("only a part was deleted, so run it again: {0}")]
    PartlyForgotten(Box<StoreError>),
    #[error(
        "DATABASE_URL must name an SQLite file, like sqlite://oddtome.db, or a PostgreSQL \
         database, like postgres://user:password@host/oddtome"
    )]
    BadUrl,
    #[error(
        "DATABASE_URL has a setting that starts with ssl and is not known; did you mean sslmode?"
    )]
    UnknownTlsSetting,
    #[error("the database does not exist; check DATABASE_URL")]
    Missing,
    #[error("the database is locked by another program")]
    Locked,
    #[error(
        "the database cannot be opened for writing; check that the folder in DATABASE_URL \
         exists, has room, and may be written by this user, and the file too"
    )]
    Unwritable,
    #[error("the database is corrupt, or is not an SQLite file; restore a backup")]
    Corrupt,
    #[error("the database belongs to another program; point DATABASE_URL at a new one")]
    Foreign,
    #[error(
        "the database is from a newer release of oddtome (format {found}, and this one knows up \
         to {known}); upgrade oddtome"
    )]
    Newer { found: i64, known: i64 },
    #[error("the database could not be upgraded: {0}")]
    Migration(String),
    #[error("the database must be PostgreSQL 14 or later, with the encoding UTF8")]
    Unsuitable,
    #[error("the database cannot be reached: {0}")]
    Away(String),
    #[error("the database allows no more connections")]
    Crowded,
    #[error("the database does not answer, or has no connection to spare")]
    Silent,
    #[error("the database went away during a commit, so the change may or may not have been made")]
    Unconfirmed,
    #[error("the database failed: {0}")]
    Other(String),
}

impl StoreError {
    /// Whether the database is away, and may be back later.
    pub fn is_outage(&self) -> bool {
        matches!(self, Self::Away(_) | Self::Crowded | Self::Silent)
    }
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        let text =
            error.as_database_error().map_or_else(|| error.to_string(), |it| it.message().into());
        let known = match error {
            sqlx::Error::Io(_) | sqlx::Error::Tls(_) => Some(Self::Away(text.clone())),
            sqlx::Error::PoolTimedOut => Some(Self::Locked),
            sqlx::Error::Database(error) => match error.try_downcast_ref::<PgDatabaseError>() {
                Some(error) => of_postgres(error),
                None => error.code().and_then(|code| of_sqlite(code.parse().ok()?)),
            },
            _ => None,
        };
        known.unwrap_or(Self::Other(text))
    }
}

/// The low byte of an extended code is the primary one: <https://sqlite.org/rescode.html>
fn of_sqlite(code: u32) -> Option<StoreError> {
    const BUSY: u8 = 5;
    const LOCKED: u8 = 6;
    const READONLY: u8 = 8;
    const CORRUPT: u8 = 11;
    const FULL: u8 = 13;
    const CANTOPEN: u8 = 14;
    const NOTADB: u8 = 26;

    match code as u8 {
        BUSY | LOCKED => Some(StoreError::Locked),
        READONLY | FULL | CANTOPEN => Some(StoreError::Unwritable),
        CORRUPT | NOTADB => Some(StoreError::Corrupt),
        _ => None,
    }
}

/// <https://www.postgresql.org/docs/current/errcodes-appendix.html>
fn of_postgres(error: &PgDatabaseError) -> Option<StoreError> {
    const LOCK_NOT_AVAILABLE: &str = "55P03";
    const TOO_MANY_CONNECTIONS: &str = "53300";
    const DEADLOCK: &str = "40P01";
    /// As a replica is, until it has been promoted.
    const READ_ONLY: &str = "25006";

    let ends_connection = matches!(error.severity(), PgSeverity::Fatal | PgSeverity::Panic);
    match error.code() {
        LOCK_NOT_AVAILABLE | DEADLOCK => Some(StoreError::Locked),
        TOO_MANY_CONNECTIONS => Some(StoreError::Crowded),
        code if ends_connection || code == READ_ONLY => {
            Some(StoreError::Away(error.message().into()))
        }
        _ => None,
    }
}

impl From<MigrateError> for StoreError {
    fn from(error: MigrateError) -> Self {
        match error {
            MigrateError::Execute(error) | MigrateError::ExecuteMigration(error, _) => error.into(),
            other => Self::Migration(other.to_string()),
        }
    }
}
