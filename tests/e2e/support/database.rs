//! Reaches into the bot's database, as another program might.

use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, PgConnection, SqliteConnection};

use crate::standin::Folder;

pub enum Intruder {
    Sqlite(SqliteConnection),
    Postgres(PgConnection),
}

impl Intruder {
    pub async fn connect(folder: &Folder) -> Self {
        let file = SqliteConnectOptions::new().filename(folder.path().join("oddtome.db"));
        let connection = if folder.is_sqlite() {
            file.create_if_missing(true).connect().await.map(Self::Sqlite)
        } else {
            PgConnection::connect(&folder.url()).await.map(Self::Postgres)
        };
        connection.expect("the database opens")
    }

    pub async fn run(&mut self, sql: &str) {
        let sql = sqlx::raw_sql(AssertSqlSafe(sql));
        let outcome = match self {
            Self::Sqlite(connection) => sql.execute(connection).await.map(drop),
            Self::Postgres(connection) => sql.execute(connection).await.map(drop),
        };
        outcome.expect("the statement runs");
    }

    /// Lets go of every lock.
    pub async fn leave(self) {
        let outcome = match self {
            Self::Sqlite(connection) => connection.close().await,
            Self::Postgres(connection) => connection.close().await,
        };
        outcome.expect("the database closes");
    }
}

pub async fn execute(folder: &Folder, sql: &str) {
    let mut intruder = Intruder::connect(folder).await;
    intruder.run(sql).await;
    intruder.leave().await;
}

pub async fn number(folder: &Folder, sql: &'static str) -> i64 {
    let number = match Intruder::connect(folder).await {
        Intruder::Sqlite(mut connection) => {
            sqlx::query_scalar(sql).fetch_one(&mut connection).await
        }
        Intruder::Postgres(mut connection) => {
            sqlx::query_scalar(sql).fetch_one(&mut connection).await
        }
    };
    number.expect("the query gives a number")
}

/// Keeps every writer waiting, and no reader.
pub async fn lock(folder: &Folder) -> Intruder {
    let mut intruder = Intruder::connect(folder).await;
    let postgres = "BEGIN; LOCK settings, buttons, loot_tables, documents IN EXCLUSIVE MODE";
    intruder.run(if folder.is_sqlite() { "BEGIN EXCLUSIVE" } else { postgres }).await;
    intruder
}

/// Returns once no change is under way. PostgreSQL finishes the commit of a client that has died.
pub async fn wait_for_writers(folder: &Folder) {
    lock(folder).await.leave().await;
}

/// Makes the insertion of any row that meets a condition fail.
pub async fn refuse_inserts(folder: &Folder, table: &str, condition: &str) {
    let sql = if folder.is_sqlite() {
        format!(
            "CREATE TRIGGER refusal BEFORE INSERT ON {table} WHEN NEW.{condition}
             BEGIN SELECT RAISE(ABORT, 'refused'); END"
        )
    } else {
        format!("ALTER TABLE {table} ADD CHECK (NOT ({condition})) NOT VALID")
    };
    execute(folder, &sql).await;
}
