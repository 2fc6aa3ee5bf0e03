//! Which servers the bot is in, and deleting the data of those that it left 30 days ago.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use super::link::Link;
use super::shards::Shards;
use crate::app::App;
use crate::base::ids::Timestamp;
use crate::store::{Result, Store};

const EXPIRY_INTERVAL: Duration = Duration::from_secs(60 * 60);

pub enum Sighting {
    /// A shard has connected afresh, and these are all its servers.
    Ready(u32, BTreeSet<u64>),
    Joined(u64),
    Removed(u64),
    /// Its commands can be installed without the bot, and then its data is still wanted.
    Used(u64),
    /// The bot is leaving the gateway.
    Last,
}

pub struct Sightings(UnboundedSender<Sighting>);

impl Sightings {
    pub fn new() -> (Self, UnboundedReceiver<Sighting>) {
        let (sender, receiver) = unbounded_channel();
        (Self(sender), receiver)
    }

    pub fn tell(&self, sighting: Sighting) {
        let _ = self.0.send(sighting);
    }
}

pub struct Membership {
    application: u64,
    shards: Shards,
    sightings: UnboundedReceiver<Sighting>,
    /// Each server, and when the bot was removed from it if it has been.
    servers: BTreeMap<u64, Option<Timestamp>>,
    unsaved: BTreeSet<u64>,
    /// The shards that have listed their servers.
    ready: BTreeSet<u32>,
    /// A shard that is away might not know that the bot has been invited back.
    link: Arc<Link>,
}

impl Membership {
    pub async fn load(
        store: &Store,
        application: u64,
        shards: Shards,
        sightings: UnboundedReceiver<Sighting>,
        link: Arc<Link>,
    ) -> Result<Self> {
        let servers = store.servers().await?;
        Ok(Self {
            application,
            shards,
            sightings,
            servers,
            unsaved: Default::default(),
            ready: Default::default(),
            link,
        })
    }

    /// Records sightings, and expires what is old, until the last of them.
    pub async fn keep(mut self, app: Arc<App>) {
        let mut hourly = tokio::time::interval(EXPIRY_INTERVAL);
        hourly.reset();
        loop {
            let mut batch = Vec::new();
            let is_hour = tokio::select! {
                biased;
                count = self.sightings.recv_many(&mut batch, usize::MAX) => match count {
                    0 => return,
                    _ => false,
                },
                _ = hourly.tick() => true,
            };
            let should_expire = is_hour || batch.iter().any(|it| matches!(it, Sighting::Ready(..)));
            let is_last = batch.iter().any(|it| matches!(it, Sighting::Last));
            batch.into_iter().for_each(|sighting| self.note(sighting, Timestamp::now()));
            if let Err(error) = async { self.save(app.store().await?, should_expire).await }.await {
                tracing::warn!(%error, "the list of servers could not be saved, or old data deleted");
            }
            if is_last {
                return;
            }
        }
    }

    fn note(&mut self, sighting: Sighting, now: Timestamp) {
        match sighting {
            Sighting::Ready(shard, present) => {
                let is_gone = |id: &u64| self.shards.of(*id) == shard && !present.contains(id);
                let was_in = self.servers.iter().filter(|(_, removed)| removed.is_none());
                let gone: Vec<_> = was_in.map(|(id, _)| *id).filter(is_gone).collect();
                gone.into_iter().for_each(|id| self.set(id, Some(now)));
                present.into_iter().for_each(|id| self.set(id, None));
                self.ready.insert(shard);
            }
            Sighting::Joined(id) => self.set(id, None),
            Sighting::Removed(id) if self.servers.contains_key(&id) => self.set(id, Some(now)),
            Sighting::Used(id)
                if self.removed_at(id).is_some_and(|at| at < now.days_earlier(1)) =>
            {
                self.set(id, Some(now));
            }
            Sighting::Removed(_) | Sighting::Used(_) | Sighting::Last => {}
        }
    }

    fn removed_at(&self, id: u64) -> Option<Timestamp> {
        self.servers.get(&id).copied().flatten()
    }

    fn set(&mut self, id: u64, removed_at: Option<Timestamp>) {
        if self.servers.insert(id, removed_at) != Some(removed_at) {
            self.unsaved.insert(id);
        }
    }

    async fn save(&mut self, store: &Store, should_expire: bool) -> Result<()> {
        let unsaved: Vec<_> = self.unsaved.iter().map(|&id| (id, self.removed_at(id))).collect();
        store.set_servers(self.application, &unsaved).await?;
        self.unsaved.clear();
        if !should_expire {
            return Ok(());
        }
        let is_in_view = |id: &u64| {
            self.ready.contains(&self.shards.of(*id))
                && !self.link.is_trying()
                && self.removed_at(*id).is_some()
        };
        for id in self.servers.keys().copied().filter(is_in_view).collect::<Vec<_>>() {
            if store.expire_server(id, Timestamp::now()).await? {
                self.servers.remove(&id);
                store.empty_log().await?;
                tracing::info!(server = id, "deleted the data of a server that removed the bot");
            }
        }
        store.expire(Timestamp::now()).await
    }
}
