//! What every command in the process shares.

use tokio::sync::OnceCell;

use super::jobs::Jobs;
use crate::base::gates::Gates;
use crate::base::ids::Realm;
use crate::store::{Location, Store, StoreError};

pub struct App {
    /// `None` if the setting names no database.
    location: Option<Location>,
    store: OnceCell<Store>,
    pub jobs: Jobs,
    /// For commands that keep overtaking each other, one for each thing that a realm has named.
    pub turns: Gates<(Realm, String)>,
}

impl App {
    /// An app that opens its database when a command first needs it.
    pub fn new(location: Location) -> Self {
        Self { location: Some(location), ..Self::without_database() }
    }

    /// An app in which whatever needs the database fails, and the rest works.
    pub fn without_database() -> Self {
        Self {
            location: None,
            store: OnceCell::new(),
            jobs: Jobs::for_this_machine(),
            turns: Gates::new(1),
        }
    }

    pub async fn store(&self) -> Result<&Store, StoreError> {
        let location = self.location.as_ref().ok_or(StoreError::BadUrl)?;
        self.store.get_or_try_init(|| Store::open(location)).await
    }

    /// The store if it exists, so that merely looking something up makes no database.
    pub async fn existing_store(&self) -> Result<Option<&Store>, StoreError> {
        if let Some(location) = &self.location
            && !self.store.initialized()
            && !Box::pin(location.exists()).await?
        {
            return Ok(None);
        }
        self.store().await.map(Some)
    }

    /// The store if it is open already.
    pub fn open_store(&self) -> Option<&Store> {
        self.store.get()
    }

    pub async fn save_luck(&self) {
        if let Some(store) = self.open_store()
            && let Err(error) = store.save_luck().await
        {
            tracing::warn!(%error, "luck's tallies could not be saved");
        }
    }

    pub async fn close(&self) {
        if let Some(store) = self.open_store() {
            self.save_luck().await;
            store.close().await;
        }
    }
}
