//! One run of one command: who asked, and the services that it may draw on.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use tokio::sync::{OnceCell, watch};

use super::{App, Caller, Progress, Result};
use crate::dice::Dialect;
use crate::random::Seed;
use crate::reply::Audience;
use crate::store::Store;
use crate::store::settings::Settings;

#[derive(Clone)]
pub struct Call {
    pub app: Arc<App>,
    pub caller: Caller,
    pub progress: Progress,
    /// How much of its budget the command has spent.
    pub(super) steps: Arc<AtomicU64>,
    settings: OnceCell<Settings>,
    outlook: watch::Sender<Outlook>,
}

/// What is known of a reply before there is one.
#[derive(Clone, Copy)]
struct Outlook {
    audience: Audience,
    is_long: bool,
}

impl Call {
    pub fn new(app: Arc<App>, caller: Caller) -> Self {
        // In doubt, private gives nothing away.
        let outlook = watch::Sender::new(Outlook { audience: Audience::Private, is_long: false });
        Self {
            app,
            caller,
            progress: Progress::default(),
            steps: Arc::default(),
            settings: OnceCell::new(),
            outlook,
        }
    }

    /// The seed that the caller gave, or else a fresh one.
    pub fn seed(&self) -> Seed {
        self.caller.seed.clone().unwrap_or_else(Seed::fresh)
    }

    pub async fn store(&self) -> Result<&Store> {
        Ok(self.app.store().await?)
    }

    pub async fn settings(&self) -> Result<Settings> {
        let read = async || match self.app.existing_store().await? {
            Some(store) => Ok(store.settings(self.caller.realm).await?),
            None => Ok(Settings::default()),
        };
        self.settings.get_or_try_init(read).await.copied()
    }

    /// That in which the caller types dice. With no database there can be no setting.
    pub async fn dialect(&self) -> Result<Dialect> {
        match self.caller.dialect {
            Some(dialect) => Ok(dialect),
            None if !self.app.has_database() => Ok(Dialect::default()),
            None => Ok(self.settings().await?.dialect),
        }
    }

    pub async fn is_gm(&self) -> Result<bool> {
        if self.caller.manages_realm {
            return Ok(true);
        }
        Ok(self.settings().await?.gm_role.is_some_and(|role| self.caller.roles.contains(&role)))
    }

    /// Says who will see the reply, in case it is slow to come.
    pub fn expect(&self, audience: Audience) {
        self.outlook.send_modify(|outlook| outlook.audience = audience);
    }

    pub fn expected(&self) -> Audience {
        self.outlook.borrow().audience
    }

    /// Says that the reply will be slow to come, and who will see it.
    pub fn promise(&self, audience: Audience) {
        self.outlook.send_replace(Outlook { audience, is_long: true });
    }

    /// Resolves at a [`Self::promise`], and never if there is none.
    pub async fn promised(&self) {
        let _ = self.outlook.subscribe().wait_for(|outlook| outlook.is_long).await;
    }
}
