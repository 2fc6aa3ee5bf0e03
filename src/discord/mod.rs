//! The Discord front end: interactions in, messages out.

mod buttons;
mod caller;
mod commands;
mod download;
mod events;
mod exchange;
mod health;
mod logging;
mod markdown;
mod message;
mod post;
mod respond;
mod rest;
mod serve;
mod shards;
mod startup;

use std::sync::Arc;

pub use serve::serve;

use crate::command::App;

/// What every interaction can reach.
struct Bot {
    app: Arc<App>,
    rest: rest::Rest,
    /// Told when a shard has lost its connection and got it back.
    resumed: Arc<tokio::sync::Notify>,
}

/// A command answers its own errors, so poise is never handed one.
type Never = std::convert::Infallible;
type Context<'a> = poise::ApplicationContext<'a, Bot, Never>;
type Answered = Result<(), Never>;
