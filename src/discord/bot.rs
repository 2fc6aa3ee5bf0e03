//! What every interaction can reach.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serenity::all::{GuildId, RoleId};
use tokio_util::task::TaskTracker;

use super::api::Api;
use super::channels::Channels;
use super::command_links::CommandLinks;
use super::download::Downloads;
use super::link::Link;
use super::listening::Reading;
use super::membership::Sightings;
use super::metrics::Metrics;
use super::names::Names;
use super::threads::Threads;
use crate::app::{App, Lane};

pub struct Bot {
    pub app: Arc<App>,
    pub api: Api,
    pub reading: Reading,
    pub metrics: Arc<Metrics>,
    pub sightings: Sightings,
    pub link: Arc<Link>,
    pub channels: Channels,
    pub names: Names,
    pub threads: Threads,
    pub command_links: CommandLinks,
    own_roles: Mutex<HashMap<GuildId, RoleId>>,
    /// What a stop waits for. Once it is closed, nothing more is begun.
    pub in_flight: TaskTracker,
    /// The commands, presses and forms in flight.
    pub commands: Lane,
    /// Apart, so that typing does not crowd out commands.
    pub suggestions: Lane,
    /// The commands that hold a large attachment in memory.
    pub attachments: Lane,
}

impl Bot {
    pub fn downloads(&self) -> Downloads<'_> {
        Downloads { client: &self.api.client, large: &self.attachments }
    }

    pub fn new(
        app: Arc<App>,
        api: Api,
        reading: Reading,
        metrics: Arc<Metrics>,
        sightings: Sightings,
    ) -> Self {
        Self {
            app,
            api,
            reading,
            metrics,
            sightings,
            link: Arc::default(),
            channels: Channels::default(),
            names: Names::default(),
            threads: Threads::default(),
            command_links: CommandLinks::default(),
            own_roles: Mutex::default(),
            in_flight: TaskTracker::new(),
            commands: in_flight(),
            suggestions: in_flight(),
            attachments: Lane::for_slow_work(1, 2),
        }
    }

    pub fn is_leaving(&self) -> bool {
        self.in_flight.is_closed()
    }

    /// The role that the invite made in each server. It has the bot's name.
    pub fn own_roles(&self) -> MutexGuard<'_, HashMap<GuildId, RoleId>> {
        self.own_roles.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn in_flight() -> Lane {
    Lane::new(8, 64, 100_000)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::{Caller, Error};
    use crate::base::ids::{Realm, UserId};

    #[test]
    fn a_person_has_8_commands_in_flight_and_a_server_64() {
        let lane = in_flight();
        let enter = |user, server| {
            let host = Caller::host(Realm::Server(server), None);
            lane.try_enter(&Caller { user: UserId(user), ..host })
        };
        let senders = (1..=8).flat_map(|user| [user; 8]);
        let _tickets: Vec<_> = senders.map(|user| enter(user, 1).unwrap()).collect();
        assert!(matches!(enter(1, 2), Err(Error::PersonBusy)));
        assert!(matches!(enter(9, 1), Err(Error::BotBusy)));
        assert!(enter(9, 2).is_ok());
    }
}
