//! What only PostgreSQL has: several machines, and a database that can go away.
//!
//! `cargo test` leaves these out, and `.ci/run` runs them.

mod outages;
mod server;
mod setup;
mod sharing;

use serde_json::json;

use crate::standin::{Answer, Bot, Folder, Person, SERVER_VARIABLE, World};

/// With a database on the suite's server.
fn folder() -> Folder {
    Folder::on(&std::env::var(SERVER_VARIABLE).expect("the variable names a server"))
}

async fn add(world: &World, person: Person, choice: &str) -> Answer {
    world.slash(person, "pm add", json!({ "table": "loot", "choice": choice })).await
}

async fn standby(world: &World) -> Bot {
    let mut bot = Bot::spawn(&world.discord, world.folder.path(), &[("RUST_LOG", "trace")]);
    bot.wait_for_log("waiting as its standby").await;
    bot
}
