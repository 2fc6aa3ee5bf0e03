//! What can go wrong with the database, sorted by what a host should do about it.

use sqlx::migrate::MigrateError;

pub type Result<T> = std::result::Result<T, StoreError>;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("a stored {0} cannot be read")]
    Damaged(&'static str),
    #[error("what is stored here may take 50 MB, and this would make more")]
    Full,
    #[error("DATABASE_URL must name an SQLite file, like sqlite://oddtome.db")]
    BadUrl,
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
    #[error("the database belongs to another program; point DATABASE_URL at a new file")]
    Foreign,
    #[error(
        "the database is from a newer release of oddtome (format {found}, and this one knows up \
         to {known}); upgrade oddtome"
    )]
    Newer { found: i64, known: i64 },
    #[error("the database could not be upgraded: {0}")]
    Migration(MigrateError),
    #[error("the database failed: {0}")]
    Other(sqlx::Error),
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        // The low byte of an extended code is the primary one: https://sqlite.org/rescode.html
        const BUSY: u8 = 5;
        const LOCKED: u8 = 6;
        const READONLY: u8 = 8;
        const CORRUPT: u8 = 11;
        const FULL: u8 = 13;
        const CANTOPEN: u8 = 14;
        const NOTADB: u8 = 26;

        let code = error.as_database_error().and_then(|error| error.code()?.parse::<u32>().ok());
        match code.map(|code| code as u8) {
            Some(BUSY | LOCKED) => Self::Locked,
            Some(READONLY | FULL | CANTOPEN) => Self::Unwritable,
            Some(CORRUPT | NOTADB) => Self::Corrupt,
            _ if matches!(error, sqlx::Error::PoolTimedOut) => Self::Locked,
            _ => Self::Other(error),
        }
    }
}

impl From<MigrateError> for StoreError {
    fn from(error: MigrateError) -> Self {
        match error {
            MigrateError::Execute(error) | MigrateError::ExecuteMigration(error, _) => error.into(),
            other => Self::Migration(other),
        }
    }
}
