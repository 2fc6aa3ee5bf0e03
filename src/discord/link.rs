//! How the shards stand with the gateway.

use std::collections::BTreeSet;
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, timeout_at};

/// serenity tells when a shard is accepted, and the watchdog when one tries to connect, but not which.
#[derive(Default)]
pub struct Link(watch::Sender<State>);

#[derive(Default)]
struct State {
    /// The shards that have ever been accepted.
    ready: BTreeSet<u32>,
    accepted_at: Option<Instant>,
    /// When the first of the tries was made that no acceptance has followed.
    trying_since: Option<Instant>,
}

impl Link {
    pub fn note_acceptance(&self, shard: u32) {
        self.0.send_modify(|state| {
            state.ready.insert(shard);
            (state.accepted_at, state.trying_since) = (Some(Instant::now()), None);
        });
    }

    /// Its acceptance may have been noted first.
    pub fn note_attempt(&self, at: Instant) {
        self.0.send_modify(|state| {
            if state.accepted_at.is_none_or(|accepted| accepted < at) {
                state.trying_since.get_or_insert(at);
            }
        });
    }

    /// Notes that Discord is out of reach altogether, so that the tries so far prove nothing.
    pub fn note_outage(&self) {
        self.0.send_modify(|state| state.trying_since = state.trying_since.map(|_| Instant::now()));
    }

    pub fn is_trying(&self) -> bool {
        self.0.borrow().trying_since.is_some()
    }

    /// How many shards are. However many are trying, they count as one.
    pub fn connected(&self) -> usize {
        let state = self.0.borrow();
        state.ready.len().saturating_sub(state.trying_since.is_some().into())
    }

    /// Resolves once tries have gone on for so long with no acceptance.
    pub async fn refused_for(&self, patience: Duration) {
        let mut state = self.0.subscribe();
        loop {
            let trying_since = state.borrow_and_update().trying_since;
            match trying_since {
                Some(since) if timeout_at(since + patience, state.changed()).await.is_err() => {
                    return;
                }
                Some(_) => {}
                None => drop(state.changed().await),
            }
        }
    }
}
