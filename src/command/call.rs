//! One run of one command: who asked, and the services that it may draw on.

use std::sync::Arc;

use tokio::sync::{OnceCell, watch};

use super::{App, Caller, Progress, Result};
use crate::random::Seed;
use crate::reply::Audience;
use crate::store::Store;
use crate::store::settings::Settings;

pub struct Call {
    pub app: Arc<App>,
    pub caller: Caller,
    pub progress: Progress,
    settings: OnceCell<Settings>,
    /// Set when the call turns out to be long, to who will see its reply.
    long_for: watch::Sender<Option<Audience>>,
}

impl Call {
    pub fn new(app: Arc<App>, caller: Caller) -> Self {
        let long_for = watch::Sender::new(None);
        Self { app, caller, progress: Progress::default(), settings: OnceCell::new(), long_for }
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

    pub async fn is_gm(&self) -> Result<bool> {
        if self.caller.manages_realm {
            return Ok(true);
        }
        Ok(self.settings().await?.gm_role.is_some_and(|role| self.caller.roles.contains(&role)))
    }

    /// Computes something that takes some tens of milliseconds at most.
    pub async fn quick<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        self.app.jobs.quick(job).await
    }

    /// Computes something that may take seconds, or answers "busy".
    ///
    /// The front end now promises `audience` a reply, so check the input first.
    pub async fn long<T: Send + 'static>(
        &self,
        audience: Audience,
        job: impl FnOnce(&Progress) -> T + Send + 'static,
    ) -> Result<T> {
        let ticket = self.app.jobs.admit(self.caller.user)?;
        self.long_for.send_replace(Some(audience));
        let progress = self.progress.clone();
        self.app.jobs.long(ticket, move || job(&progress)).await
    }

    /// Resolves when the command starts a long job, and never if it does not.
    pub async fn turned_long(&self) -> Audience {
        let mut receiver = self.long_for.subscribe();
        let audience = receiver.wait_for(Option::is_some).await.ok().and_then(|audience| *audience);
        audience.unwrap_or(Audience::Private)
    }
}
