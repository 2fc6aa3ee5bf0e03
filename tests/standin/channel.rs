//! What a channel lets the bot post, and how often.

use std::time::{Duration, Instant};

use serde_json::Value;

use super::limits::items;

#[derive(Default)]
pub struct Channel {
    pub is_forbidden: bool,
    /// No embed, file or reply.
    pub takes_only_text: bool,
    /// How many 403s it has given.
    pub refusals: usize,
    posted: Vec<Instant>,
}

impl Channel {
    pub fn refuses(&mut self, post: &Value) -> bool {
        let is_text = items(&post["embeds"]).is_empty()
            && items(&post["attachments"]).is_empty()
            && post["message_reference"].is_null();
        let refuses = self.is_forbidden || self.takes_only_text && !is_text;
        self.refusals += usize::from(refuses);
        refuses
    }

    /// Counts a post, and tells whether it is a sixth in 5 seconds. A slow bot is never too fast.
    pub fn is_flooded_by_another(&mut self) -> bool {
        self.posted.retain(|at| at.elapsed() < Duration::from_secs(5));
        self.posted.push(Instant::now());
        self.posted.len() > 5
    }
}
