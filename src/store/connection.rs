//! The open database, and the one way to begin a change to it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::Result;
use super::button_queue::ButtonQueue;
use super::cache::Cache;
use super::engine::{Engine, Link, Location, Outcome, Pool, Query, Session, Writers, script, sql};
use crate::ids::{Realm, Timestamp, UserId};
use crate::luck::Tally;

/// An open database.
pub struct Store {
    pub(super) engine: Engine,
    readers: Pool,
    pub(super) writers: Arc<Writers>,
    pub buttons: Arc<ButtonQueue>,
    pub cache: Cache,
    /// The tallies that are yet to be written.
    pub(super) luck: Mutex<HashMap<(Realm, UserId), Tally>>,
    /// Held while some are on their way to the disk.
    pub(super) saving_luck: tokio::sync::Mutex<()>,
}

/// One realm's data. Dropping it takes back whatever was written.
pub struct Transaction {
    pub(super) engine: Engine,
    pub(super) realm: String,
    way: Way,
}

enum Way {
    QueryByQuery(Pool),
    Together(Session),
}

impl Engine {
    /// Begins a transaction that sees one moment, and keeps no one waiting.
    pub(super) fn snapshot(self) -> Query {
        script(self.pick("BEGIN", "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"))
    }
}

impl Store {
    /// Opens the database, making or migrating it if need be.
    pub async fn open(location: &Location) -> Result<Self> {
        location.prepare().await?;
        let engine = location.engine();
        let readers = Pool::new(location, engine.pick(3, 8));
        let writers = Arc::new(Writers::new(engine, &readers));
        Ok(Self {
            engine,
            buttons: ButtonQueue::new(Arc::clone(&writers)),
            writers,
            readers,
            cache: Cache::default(),
            luck: Mutex::default(),
            saving_luck: Default::default(),
        })
    }

    /// For queries that only read, and need not see the same moment.
    pub fn read(&self, realm: Realm) -> Transaction {
        self.transaction(realm.to_string(), Way::QueryByQuery(self.readers()))
    }

    /// For queries that only read, and must see the same moment.
    pub async fn begin_read(&self, realm: Realm) -> Result<Transaction> {
        let session = Session::begin(&self.readers, &self.engine.snapshot()).await?;
        Ok(self.transaction(realm.to_string(), Way::Together(session)))
    }

    /// A transaction in which no one else can change the realm, so what it reads stays true.
    pub async fn begin_change(&self, realm: Realm) -> Result<Transaction> {
        self.begin_change_of(realm.to_string()).await
    }

    /// [`Self::begin_change`] for a realm as it is stored.
    pub(super) async fn begin_change_of(&self, realm: String) -> Result<Transaction> {
        let session = self.writers.begin(&realm).await?;
        Ok(self.transaction(realm, Way::Together(session)))
    }

    /// Goes on with a change in a person's own realm, so that both parts are kept or neither.
    ///
    /// No change goes the other way, so two cannot wait for each other.
    pub async fn continue_for(&self, change: &mut Transaction, person: UserId) -> Result<()> {
        let realm = Realm::Person(person).to_string();
        self.writers.add_realm(change, &realm).await?;
        change.realm = realm;
        Ok(())
    }

    /// Makes a change that needs no realm to stand still, and tells how many rows it met.
    pub(super) async fn write(&self, query: Query) -> Result<u64> {
        let mut session = self.writers.begin("").await?;
        let changed = query.run(&mut session).await?;
        session.commit().await.map(|()| changed)
    }

    pub(super) fn readers(&self) -> Pool {
        self.readers.clone()
    }

    fn transaction(&self, realm: String, way: Way) -> Transaction {
        Transaction { engine: self.engine, realm, way }
    }

    /// Checks that the database answers.
    pub async fn ping(&self) -> Result<()> {
        sql("SELECT 1 FROM settings LIMIT 1").run(&mut self.readers()).await.map(drop)
    }

    pub fn connections(&self) -> usize {
        self.readers.connections() + self.writers.pool.connections()
    }

    pub fn waiting_changes(&self) -> usize {
        self.writers.waiting()
    }

    /// Deletes whatever has outlived its use.
    pub async fn expire(&self, now: Timestamp) -> Result<()> {
        self.expire_undo(now).await?;
        self.expire_documents(now).await?;
        self.expire_buttons(now).await
    }

    /// Empties SQLite's write-ahead log, which may hold copies of what has been deleted.
    pub async fn empty_log(&self) -> Result<()> {
        if self.engine == Engine::Sqlite {
            sql("PRAGMA wal_checkpoint(TRUNCATE)").run(&mut self.writers.pool.clone()).await?;
        }
        Ok(())
    }

    /// Closes the connections, which folds SQLite's write-ahead log into the file.
    pub async fn close(&self) {
        self.readers.close().await;
        self.writers.pool.close().await;
    }
}

impl Transaction {
    /// A statement in which `$1` is the realm.
    pub(super) fn sql(&self, text: &'static str) -> Query {
        sql(text).bind(&*self.realm)
    }

    /// Makes everything that was written lasting.
    pub async fn commit(self) -> Result<()> {
        match self.way {
            Way::QueryByQuery(_) => Ok(()),
            Way::Together(session) => session.commit().await,
        }
    }
}

impl Link for Transaction {
    async fn send(&mut self, query: &Query) -> Result<Outcome> {
        match &mut self.way {
            Way::QueryByQuery(pool) => pool.send(query).await,
            Way::Together(session) => session.send(query).await,
        }
    }

    async fn post(&mut self, query: Query) -> Result<()> {
        match &mut self.way {
            Way::QueryByQuery(pool) => pool.post(query).await,
            Way::Together(session) => session.post(query).await,
        }
    }
}
