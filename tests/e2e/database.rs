//! Reaches into the bot's database, as another program might.

use std::path::Path;

use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection, SqliteConnection};

pub async fn connect(folder: &Path) -> SqliteConnection {
    let options = SqliteConnectOptions::new().filename(folder.join("oddtome.db"));
    options.create_if_missing(true).connect().await.expect("the database opens")
}

pub async fn execute(folder: &Path, sql: &'static str) {
    let mut connection = connect(folder).await;
    sqlx::raw_sql(sql).execute(&mut connection).await.expect("the statement runs");
    connection.close().await.expect("the database closes");
}
