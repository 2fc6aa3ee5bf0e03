//! What stands between serenity's shards and poise: it counts the events in flight, so that a stop
//! can wait for them, and gives those that serenity could not parse a second chance.

use std::sync::Arc;

use serenity::all::{Client, Context, Event, Framework as _, FullEvent, RawEventHandler};
use serenity::async_trait;
use tokio::sync::RwLock;

use super::bot::Bot;
use super::framework::{Framework, framework};
use super::unparsed;

#[derive(Clone)]
pub struct Dispatch {
    bot: Arc<Bot>,
    /// It is written only as the client is built.
    poise: Arc<RwLock<Framework>>,
}

impl Dispatch {
    pub fn new(bot: Arc<Bot>) -> Self {
        Self { poise: Arc::new(RwLock::new(framework(Arc::clone(&bot)))), bot }
    }
}

#[async_trait]
impl serenity::all::Framework for Dispatch {
    async fn init(&mut self, client: &Client) {
        self.poise.write().await.init(client).await;
    }

    async fn dispatch(&self, context: Context, event: FullEvent) {
        let _in_flight = self.bot.in_flight.token();
        if !self.bot.is_leaving() {
            self.poise.read().await.dispatch(context, event).await;
        }
    }
}

#[async_trait]
impl RawEventHandler for Dispatch {
    async fn raw_event(&self, context: Context, event: Event) {
        if let Event::Unknown(event) = event
            && let Some(mended) = unparsed::on_event(&self.bot, event).await
        {
            self.dispatch(context, mended).await;
        }
    }
}
