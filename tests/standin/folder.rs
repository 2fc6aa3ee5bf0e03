//! A working folder with a database of its own, on whichever engine the suite is run.

use std::path::Path;

use sqlx::{AssertSqlSafe, Connection, PgConnection};
use tempfile::TempDir;

/// The address of a PostgreSQL server, less a database's name, on which the suite is then run.
pub const SERVER_VARIABLE: &str = "ODDTOME_TEST_POSTGRES";

pub struct Folder {
    folder: TempDir,
    /// The server and the database's name, if it is not the folder's `oddtome.db`.
    postgres: Option<(String, String)>,
}

impl Folder {
    pub fn new() -> Self {
        std::env::var(SERVER_VARIABLE).map_or_else(|_| Self::sqlite(), |server| Self::on(&server))
    }

    /// For a test of the file itself.
    pub fn sqlite() -> Self {
        Self { folder: TempDir::new().expect("a folder can be made"), postgres: None }
    }

    /// With a `.env` that names a new database on this server.
    pub fn on(server: &str) -> Self {
        let name = format!("oddtome_test_{:x}", getrandom::u64().expect("there is randomness"));
        administer(server, format!("CREATE DATABASE {name}")).expect("a database can be made");
        let mut it = Self::sqlite();
        it.postgres = Some((server.to_owned(), name));
        let setting = format!("DATABASE_URL={}\n", it.url());
        std::fs::write(it.path().join(".env"), setting).expect("the folder can be written");
        it
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn is_sqlite(&self) -> bool {
        self.postgres.is_none()
    }

    pub fn url(&self) -> String {
        match &self.postgres {
            Some((server, name)) => format!("{server}/{name}"),
            None => format!("sqlite://{}/oddtome.db", self.path().display()),
        }
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        if let Some((server, name)) = &self.postgres {
            // A test may have stopped the server.
            let _ = administer(server, format!("DROP DATABASE {name} WITH (FORCE)"));
        }
    }
}

/// On a thread of its own, since the caller may or may not be in a runtime.
fn administer(server: &str, statement: String) -> sqlx::Result<()> {
    let url = format!("{server}/postgres");
    let run = async move {
        let mut connection = PgConnection::connect(&url).await?;
        sqlx::raw_sql(AssertSqlSafe(statement)).execute(&mut connection).await?;
        connection.close().await
    };
    let runtime = || tokio::runtime::Builder::new_current_thread().enable_all().build();
    std::thread::spawn(move || runtime()?.block_on(run)).join().expect("it does not panic")
}
