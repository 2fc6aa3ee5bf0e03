//! The use cases. Each checks access, calls the core and the store, and returns a [`Reply`].

pub mod action;
pub mod book;
pub mod buttons;
mod call;
pub mod dice;
mod error;
pub mod help;
mod jobs;
mod page_turns;
pub mod pm;
pub mod reply;
mod reveal;
pub mod settings;

pub use call::{Call, Caller, Surface};
pub use error::{Error, Result};
pub use jobs::{Progress, blocking_threads};
use reply::{Example, Reply};
use tokio::sync::OnceCell;

use crate::store::{Location, Store, StoreError};

/// One command with its options, as either front end fills it in.
pub trait UseCase: Send {
    /// A use of the command that works, shown with any refusal that has no better one.
    fn example() -> Example;

    fn run(self, call: &Call) -> impl Future<Output = Result<Reply>> + Send;
}

/// One choice offered while someone types an option.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suggestion {
    pub label: String,
    pub value: String,
}

impl Suggestion {
    /// As many as Discord shows.
    pub const MOST: usize = 25;
    /// The longest label or value that Discord takes.
    pub const LONGEST: usize = 100;
}

/// What every command in the process shares.
pub struct App {
    /// `None` if the setting names no SQLite file.
    location: Option<Location>,
    store: OnceCell<Store>,
    jobs: jobs::Jobs,
}

impl App {
    /// An app that opens its database when a command first needs it.
    pub fn new(location: Location) -> Self {
        Self { location: Some(location), ..Self::without_database() }
    }

    /// An app in which whatever needs the database fails, and the rest works.
    pub fn without_database() -> Self {
        Self { location: None, store: OnceCell::new(), jobs: jobs::Jobs::for_this_machine() }
    }

    pub async fn store(&self) -> std::result::Result<&Store, StoreError> {
        let location = self.location.as_ref().ok_or(StoreError::BadUrl)?;
        self.store.get_or_try_init(|| Store::open(location)).await
    }

    pub async fn close(&self) {
        if let Some(store) = self.store.get() {
            store.close().await;
        }
    }
}
