//! What every interaction can reach.

use std::sync::Arc;

use super::rest::Rest;
use crate::command::{App, Lane};

pub struct Bot {
    pub app: Arc<App>,
    pub rest: Rest,
    /// The commands, presses and forms in flight.
    pub commands: Lane,
    /// Apart, so that typing does not crowd out commands.
    pub suggestions: Lane,
    /// The commands that hold a large attachment in memory.
    pub attachments: Lane,
}

impl Bot {
    pub fn new(app: Arc<App>, rest: Rest) -> Self {
        let in_flight = || Lane::new(8, 64, 100_000);
        Self {
            app,
            rest,
            commands: in_flight(),
            suggestions: in_flight(),
            attachments: Lane::new(1, 1, 2),
        }
    }
}
