//! The Discord front end: interactions in, messages out.

mod bot;
mod buttons;
mod clock;
mod connection;
mod download;
mod events;
mod exchange;
mod gateway;
mod health;
mod interaction;
mod logging;
mod markdown;
mod membership;
mod message;
mod metrics;
mod options;
mod pictures;
mod post;
mod reading;
mod respond;
mod rest;
mod retry;
mod schema;
mod serve;
mod shards;
mod startup;
mod suggestions;
mod typed;

pub use serve::serve;
