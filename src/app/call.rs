//! One run of one command: who asked, and the services that a use case may draw on.

use std::sync::Arc;

use tokio::sync::{OnceCell, watch};

use super::reply::{Audience, Reply};
use super::{App, Progress, Result, UseCase};
use crate::random::Seed;
use crate::store::settings::Settings;
use crate::store::{Location, Realm, RoleId, Store, UserId};

/// Who asks, and from where.
#[derive(Clone, Debug)]
pub struct Caller {
    pub user: UserId,
    /// What the channel calls them, which is a person's text. The terminal has no names.
    pub name: Option<String>,
    pub realm: Realm,
    /// Whether they are a GM whatever their roles: they manage the server, or the realm is theirs.
    pub manages_realm: bool,
    pub roles: Vec<RoleId>,
    pub surface: Surface,
    /// The terminal's `--seed`.
    pub seed: Option<Seed>,
}

impl Caller {
    /// Someone at the terminal, who is a GM everywhere.
    pub fn at_terminal(realm: Realm, seed: Option<Seed>) -> Self {
        Self {
            user: UserId::TERMINAL,
            name: None,
            realm,
            manages_realm: true,
            roles: Vec::new(),
            surface: Surface::Terminal,
            seed,
        }
    }
}

/// Where the reply will be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    /// Has buttons, and [`Reply::ROOM`] for text.
    Chat,
    /// Has no buttons, and no end to its room.
    Terminal,
}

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

    /// Runs a command, and sees that a refusal comes with an example.
    pub async fn run<U: UseCase>(&self, request: U) -> Result<Reply> {
        request.run(self).await.map_err(|error| error.or_example(U::example()))
    }

    /// The seed that the caller gave, or else a fresh one.
    pub fn seed(&self) -> Seed {
        self.caller.seed.clone().unwrap_or_else(Seed::fresh)
    }

    pub async fn store(&self) -> Result<&Store> {
        Ok(self.app.store().await?)
    }

    /// The store if it exists, so that merely looking something up leaves no file behind.
    pub async fn existing_store(&self) -> Result<Option<&Store>> {
        let is_absent = |location: &Location| !location.path().exists();
        if !self.app.store.initialized() && self.app.location.as_ref().is_some_and(is_absent) {
            return Ok(None);
        }
        self.store().await.map(Some)
    }

    pub async fn settings(&self) -> Result<Settings> {
        let read = async || match self.existing_store().await? {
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

    /// Resolves when the use case starts a long job, and never if it does not.
    pub async fn turned_long(&self) -> Audience {
        let mut receiver = self.long_for.subscribe();
        let audience = receiver.wait_for(Option::is_some).await.ok().and_then(|audience| *audience);
        audience.unwrap_or(Audience::Private)
    }
}
