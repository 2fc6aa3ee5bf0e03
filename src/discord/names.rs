//! People's names in place of mentions, which inside an embed often show as raw ids.
//!
//! Names are looked up as a reply is sent, so that none is stored.

use std::collections::{BTreeSet, HashMap};
use std::num::NonZeroU64;
use std::sync::LazyLock;
use std::time::Duration;

use futures_util::future::join_all;
use quick_cache::sync::Cache;
use regex::{Captures, Regex};
use serde::Deserialize;
use serenity::all::{Route, StatusCode};
use tokio::time::{Instant, timeout};

use super::api::Api;
use super::markdown;
use super::refusal::ApiError;
use crate::app::Caller;
use crate::base::ids::Realm;

const MAX_KEPT: usize = 10_000;
const MEMORY: Duration = Duration::from_secs(10 * 60);
const PATIENCE: Duration = Duration::from_secs(5);

/// What people type is escaped, so only our own mentions match.
static MENTION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("<@([0-9]+)>").expect("the pattern is sound"));

/// The names that have been looked up, and when each was.
pub struct Names(Cache<(Realm, NonZeroU64), (String, Instant)>);

impl Default for Names {
    fn default() -> Self {
        Self(Cache::new(MAX_KEPT))
    }
}

impl Names {
    pub async fn fill_in(&self, lines: &mut [String], api: &Api, caller: &Caller) {
        let id = |mention: &Captures<'_>| mention[1].parse::<NonZeroU64>().ok();
        let mentions = lines.iter().flat_map(|line| MENTION.captures_iter(line));
        let ids: BTreeSet<_> = mentions.filter_map(|mention| id(&mention)).collect();
        if ids.is_empty() {
            return;
        }
        let lookups = ids.into_iter().map(|id| async move {
            let name = timeout(PATIENCE, self.name_of(id, api, caller)).await;
            Some((id, name.ok()??))
        });
        let names: HashMap<_, _> = join_all(lookups).await.into_iter().flatten().collect();
        let name = |mention: &Captures<'_>| {
            markdown::name(id(mention).and_then(|id| names.get(&id)).map_or("someone", |it| it))
        };
        for line in lines {
            *line = MENTION.replace_all(line, name).into_owned();
        }
    }

    async fn name_of(&self, id: NonZeroU64, api: &Api, caller: &Caller) -> Option<String> {
        if id.get() == caller.user.0 {
            return caller.name.clone();
        }
        let key = (caller.realm, id);
        let known = self.0.get(&key);
        if let Some((name, _)) = known.filter(|(_, at)| at.elapsed() < MEMORY) {
            return Some(name);
        }
        let name = look_up(api, caller.realm, id).await;
        let name = name.inspect_err(|error| tracing::warn!(%error, "a name is unknown")).ok()?;
        self.0.insert(key, (name.clone(), Instant::now()));
        Some(name)
    }
}

#[derive(Deserialize)]
struct Member {
    nick: Option<String>,
    user: User,
}

#[derive(Deserialize)]
struct User {
    username: String,
    global_name: Option<String>,
}

impl User {
    fn name(self) -> String {
        self.global_name.unwrap_or(self.username)
    }
}

async fn look_up(api: &Api, realm: Realm, id: NonZeroU64) -> Result<String, ApiError> {
    let user_id = id.into();
    if let Realm::Server(server) = realm {
        match api.get(Route::GuildMember { guild_id: server.into(), user_id }).await {
            Ok(Member { nick, user }) => return Ok(nick.unwrap_or(user.name())),
            // They have left, or the server has the commands without the bot.
            Err(error) if error.status() == Some(StatusCode::NOT_FOUND) => {}
            Err(error) => return Err(error),
        }
    }
    api.get(Route::User { user_id }).await.map(User::name)
}
