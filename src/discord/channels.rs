//! Posting in a channel, at Discord's pace and as far as its permissions allow.

use std::convert::Infallible;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use quick_cache::sync::Cache;
use serenity::all::{Builder, ChannelId, CreateMessage, MessageReference, Nonce, StatusCode};
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::Instant;

use super::api::{Api, Effort, delivered};
use super::message::Message;
use super::pace::{Pace, Place};
use super::refusal::ApiError;

const MAX_CHANNELS: usize = 10_000;
const MAX_POSTS: usize = 5;
const WINDOW: Duration = Duration::from_secs(5);
/// The last of them waits 100 seconds.
const MAX_WAITING: usize = 100;
const POST_PATIENCE: Duration = Duration::from_secs(60);
/// For how long a 403 is remembered. Each counts towards a ban of the host's address.
const MEMORY: Duration = Duration::from_secs(5 * 60);

/// The latest channels in which the bot has been spoken to.
pub struct Channels(Cache<ChannelId, Arc<Channel>>);

impl Default for Channels {
    fn default() -> Self {
        Self(Cache::new(MAX_CHANNELS))
    }
}

impl Channels {
    pub fn get(&self, id: ChannelId) -> Arc<Channel> {
        let new = || {
            Ok::<_, Infallible>(Arc::new(Channel {
                id,
                pace: Pace::new(MAX_POSTS, WINDOW),
                waiting: Semaphore::new(MAX_WAITING),
                trial: Semaphore::new(1),
                has_taken_a_post: AtomicBool::new(false),
                posting: Semaphore::new(1),
                learnt: Mutex::new((Allowed::Everything, Instant::now())),
            }))
        };
        let Ok(channel) = self.0.get_or_insert_with(&id, new);
        channel
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Allowed {
    Nothing,
    PlainText,
    Everything,
}

pub struct Channel {
    id: ChannelId,
    pace: Pace,
    waiting: Semaphore,
    /// Until the channel has taken a post, one command at a time is risked in it.
    trial: Semaphore,
    has_taken_a_post: AtomicBool,
    /// One at a time, so that only one runs into a limit that is tighter than ours.
    posting: Semaphore,
    /// What the last 403 showed, and when.
    learnt: Mutex<(Allowed, Instant)>,
}

/// The right to run one command and post its answer.
pub struct Turn<'a> {
    pub place: Place,
    _trial: Option<SemaphorePermit<'a>>,
}

impl Channel {
    /// There is none where posting is forbidden or too many wait.
    pub async fn turn(&self) -> Option<Turn<'_>> {
        let _waiting = self.waiting.try_acquire().ok()?;
        let place = self.pace.place().await;
        let trial = self.trial.acquire().await.ok();
        let trial = trial.filter(|_| !self.has_taken_a_post.load(Ordering::Relaxed));
        (self.allowed() > Allowed::Nothing).then_some(Turn { place, _trial: trial })
    }

    pub async fn reply(
        &self,
        api: &Api,
        to: &serenity::all::Message,
        message: &Message,
    ) -> Result<(), ApiError> {
        let is_forbidden = |error: &ApiError| error.status() == Some(StatusCode::FORBIDDEN);
        if self.allowed() == Allowed::Everything {
            let reference = MessageReference::from(to).fail_if_not_exists(false);
            let reply = message.as_post().reference_message(reference);
            match self.post(api, to, reply, message.upload_size()).await {
                Err(error) if is_forbidden(&error) => self.learn(Allowed::PlainText),
                Err(error) if error.is_about_content() => {
                    tracing::warn!(%error, "a reply was refused; trying it as plain text");
                }
                outcome => return outcome,
            }
        }
        // It is no reply, since that takes a permission too.
        let outcome = self.post(api, to, message.as_plain_text().as_post(), 0).await;
        if outcome.as_ref().is_err_and(is_forbidden) {
            self.learn(Allowed::Nothing);
        }
        outcome
    }

    async fn post(
        &self,
        api: &Api,
        to: &serenity::all::Message,
        post: CreateMessage,
        bytes: usize,
    ) -> Result<(), ApiError> {
        // With a nonce, a request that is retried cannot post twice.
        let post = post.nonce(Nonce::String(to.id.to_string())).enforce_nonce(true);
        let _alone = self.posting.acquire().await;
        let effort = Effort { until: Some(Instant::now() + POST_PATIENCE), bytes, window: WINDOW };
        let request = || post.clone().execute(&api.http, (self.id, to.guild_id));
        let outcome = delivered(api.limited(effort, request).await);
        self.has_taken_a_post.store(outcome.is_ok(), Ordering::Relaxed);
        outcome
    }

    fn learnt(&self) -> MutexGuard<'_, (Allowed, Instant)> {
        self.learnt.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn allowed(&self) -> Allowed {
        let (allowed, at) = *self.learnt();
        if at.elapsed() < MEMORY { allowed } else { Allowed::Everything }
    }

    fn learn(&self, allowed: Allowed) {
        let before = self.allowed();
        *self.learnt() = (allowed.min(before), Instant::now());
        if before == Allowed::Everything {
            tracing::warn!(
                channel = self.id.get(),
                "a permission is missing here: answering a message takes Send Messages, Embed \
                 Links, Attach Files and Read Message History"
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_forbidden_channel_is_left_alone_for_five_minutes() {
        let channels = Channels::default();
        let has_turn = async |id| channels.get(ChannelId::new(id)).turn().await.is_some();
        channels.get(ChannelId::new(1)).learn(Allowed::Nothing);
        tokio::time::advance(Duration::from_secs(299)).await;
        assert_eq!((has_turn(1).await, has_turn(2).await), (false, true));
        tokio::time::advance(Duration::from_secs(1)).await;
        assert!(has_turn(1).await);
    }
}
