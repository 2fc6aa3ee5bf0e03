//! A PostgreSQL server of a test's own, to crash or freeze.

use std::net::TcpListener;
use std::path::PathBuf;
use std::process::{Command, Output};

use sqlx::{Connection, PgConnection};
use tempfile::TempDir;

use crate::standin::Folder;

pub struct Server {
    folder: TempDir,
    /// Less a database's name.
    pub url: String,
}

impl Server {
    pub fn new() -> Self {
        let mut server =
            Self { folder: TempDir::new().expect("a folder can be made"), url: String::new() };
        server.start();
        server
    }

    pub fn start(&mut self) {
        let free = TcpListener::bind("127.0.0.1:0").and_then(|it| it.local_addr());
        let output = self.script("start", &free.expect("loopback is available").port().to_string());
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        self.url = String::from_utf8_lossy(&output.stdout).trim().to_owned();
    }

    pub fn crash(&self) {
        assert!(self.script("stop", "").status.success());
    }

    /// Sends a signal to each of its processes. After `STOP`, it is like a machine cut off.
    pub fn signal(&self, name: &str) {
        let script = format!(
            "pid=$(head -n 1 data/postmaster.pid); kill -s {name} $pid $(cat /proc/$pid/task/$pid/children)"
        );
        // A process may end before its signal comes, and the server may be down.
        let _ = Command::new("sh").args(["-c", &script]).current_dir(&self.folder).output();
    }

    /// Freezes the connections that are open, as a firewall that has dropped them would.
    pub async fn freeze_connections(&self, folder: &Folder) {
        let mut connection = PgConnection::connect(&folder.url()).await.expect("the server is up");
        let ids = sqlx::query_scalar(
            "SELECT pid FROM pg_stat_activity WHERE application_name = 'oddtome'",
        );
        let ids: Vec<i32> = ids.fetch_all(&mut connection).await.expect("they are listed");
        let script =
            ids.iter().fold("kill -s STOP".to_owned(), |script, id| format!("{script} {id}"));
        assert!(Command::new("sh").args(["-c", &script]).status().is_ok_and(|it| it.success()));
    }

    pub fn password(&self) -> String {
        let text = std::fs::read_to_string(self.file("password")).expect("it has one");
        text.trim().to_owned()
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn script(&self, action: &str, port: &str) -> Output {
        let mut script = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.ci/postgres"));
        script.arg(action).arg(self.folder.path()).arg(port).output().expect("the script runs")
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.signal("CONT");
        self.script("stop", "");
    }
}
