//! This process's share of the gateway's shards.

use std::str::FromStr;
use std::time::Duration;

use serde::Deserialize;
use serenity::all::Route;
use tokio::time::sleep;

use super::api::Api;
use super::refusal::ApiError;

/// Between two looks at how many shards Discord advises.
const LOOK_INTERVAL: Duration = Duration::from_secs(60 * 60);

/// The shards from `first` to `last`, inclusive, out of `total`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shards {
    pub first: u32,
    pub last: u32,
    pub total: u32,
}

impl Shards {
    pub fn all(total: u32) -> Self {
        let total = total.max(1);
        Self { first: 0, last: total - 1, total }
    }

    pub fn count(self) -> usize {
        (self.last - self.first) as usize + 1
    }

    /// The shard that serves this server.
    pub fn of(self, server: u64) -> u32 {
        ((server >> 22) % u64::from(self.total)) as u32
    }

    /// Discord advises a shard for about 1,000 servers and refuses one with 2,500, so half as many
    /// again leaves time to act, and spares a growing bot most restarts.
    pub fn are_too_few_for(self, advised: u32) -> bool {
        u64::from(advised) * 2 >= u64::from(self.total) * 3
    }

    /// Resolves once the bot is in too many servers for these shards.
    pub async fn outgrown(self, api: &Api) {
        loop {
            sleep(LOOK_INTERVAL).await;
            match Advice::get(api).await {
                Ok(gateway) if self.are_too_few_for(gateway.shards) => return,
                Ok(_) => {}
                Err(error) => tracing::warn!(%error, "the advised number of shards is unknown"),
            }
        }
    }
}

/// What Discord says of connecting.
#[derive(Deserialize)]
pub struct Advice {
    pub url: String,
    pub shards: u32,
    session_start_limit: StartLimit,
}

#[derive(Deserialize)]
struct StartLimit {
    remaining: u64,
    reset_after: u64,
}

impl Advice {
    pub async fn get(api: &Api) -> Result<Self, ApiError> {
        api.get(Route::GatewayBot).await
    }

    /// Once few connections are left for the day, spreads them over the rest of it.
    pub async fn spare_connections(&self, shards: Shards) {
        const RESERVE: u64 = 100;

        let limit = &self.session_start_limit;
        let wanted = shards.count() as u64;
        if limit.remaining < RESERVE.max(wanted) {
            let pause =
                Duration::from_millis(limit.reset_after / (limit.remaining / wanted).max(1));
            let left = limit.remaining;
            let seconds = pause.as_secs();
            tracing::warn!(left, seconds, "few gateway connections are left today; waiting");
            sleep(pause).await;
        }
    }
}

/// Reads `0-3/16` or `5/16`.
impl FromStr for Shards {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (share, total) = text.split_once('/').ok_or("the total is missing")?;
        let (first, last) = share.split_once('-').unwrap_or((share, share));
        let number = |text: &str| {
            text.trim().parse::<u16>().map(u32::from).or(Err("a part is not a shard's number"))
        };
        let shards = Self { first: number(first)?, last: number(last)?, total: number(total)? };
        if shards.first > shards.last || shards.last >= shards.total {
            return Err("shards count upwards from 0, and the last is below the total");
        }
        Ok(shards)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_must_lie_within_its_total() {
        assert_eq!("0-3/16".parse(), Ok(Shards { first: 0, last: 3, total: 16 }));
        assert_eq!("15/16".parse(), Ok(Shards { first: 15, last: 15, total: 16 }));
        for text in ["0-16/16", "3-1/4", "0/0", "0-3", "a/b"] {
            assert!(text.parse::<Shards>().is_err(), "{text}");
        }
    }

    #[test]
    fn shards_are_too_few_when_half_as_many_again_are_advised() {
        for (total, least) in [(1, 2), (2, 3), (10, 15)] {
            let shards = Shards::all(total);
            assert!(shards.are_too_few_for(least) && !shards.are_too_few_for(least - 1));
        }
    }
}
