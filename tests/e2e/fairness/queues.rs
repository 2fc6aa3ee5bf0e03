//! One member takes only their share. How long others wait is for the benchmark to show.

use std::ops::Range;

use serde_json::json;

use crate::standin::loads::{self, MEMBER, NEIGHBOUR, neighbour_plays};
use crate::standin::{ANA, GM, Pending, Person, State, World};
use crate::support::database;

/// It only ever ends a test that has failed.
const MAX_TRIES: usize = 1_000;

#[tokio::test]
async fn each_of_the_worst_loads_is_answered_and_so_is_another_server() {
    for load in loads::all(20) {
        let world = load.prepare().await;
        let (results, _) = tokio::join!(load.send(&world), neighbour_plays(&world));
        assert_eq!(results.len(), load.times, "{}", load.name);
    }
}

/// Keeps 8 changes of each sender in flight until `asker` is refused for this cause.
///
/// The database is locked, so a change stays in flight for seconds. Should one give up before the
/// asker is heard, another takes its place.
async fn crowd_out(world: &World, senders: Range<u64>, asker: u64, cause: &str) {
    let change = |id| world.send_slash(Person { id, ..GM }, "settings", json!({ "luck": true }));
    let mut held: Vec<_> = senders.flat_map(|id| [id; 8]).map(|id| (id, change(id))).collect();
    for _ in 0..MAX_TRIES {
        for (id, sent) in &mut held {
            let answer = sent.wait_for(|it| it.acknowledged_after.is_some()).await;
            if answer.expect("it is pending").clone().finished_after.is_some() {
                *sent = change(*id);
            }
        }
        let answer = world.slash(Person { id: asker, ..ANA }, "help", json!({})).await;
        if answer.text().contains(cause) {
            return;
        }
    }
    panic!("no one was told {cause:?}");
}

/// The exact numbers are a unit test of `discord/bot.rs`.
#[tokio::test]
async fn past_8_commands_in_flight_for_a_person_or_64_for_a_server_the_answer_is_busy() {
    for (senders, asker, cause) in [(10..11, 10, "still busy"), (10..18, 18, "other people")] {
        let world = World::start().await;
        let lock = database::lock(&world.folder).await;
        crowd_out(&world, senders, asker, cause).await;
        world.slash(NEIGHBOUR, "roll", json!({ "dice": "d20" })).await.assert_says("d20");

        lock.leave().await;
        let is_answered = |sent: &Pending| sent.answer.borrow().finished_after.is_some();
        let is_idle = |state: &State| state.pending.values().all(is_answered);
        world.discord.wait_until("every change is answered", is_idle).await;
        let roll = world.slash(Person { id: asker, ..ANA }, "roll", json!({ "dice": "d20" }));
        roll.await.assert_says("d20");
    }
}

#[tokio::test]
async fn a_persons_largest_buttons_make_room_and_the_file_shrinks() {
    let emoji = loads::all(20).pop().unwrap();
    let mut world = emoji.prepare().await;
    let small = world.slash(MEMBER, "roll", json!({ "dice": "d20", "private": true })).await;
    for _ in 0..6 {
        emoji.send(&world).await;
    }
    let stored = "SELECT SUM(OCTET_LENGTH(payload)) FROM buttons";
    let stored = database::number(&world.folder, stored).await;
    assert!((3_000_000..=4_000_000).contains(&stored), "{stored}");
    assert!(!world.press(MEMBER, &small, "Reveal").await.is_private);

    database::execute(&world.folder, "UPDATE buttons SET created_at = 0").await;
    world.restart().await;
    world.restart().await;
    assert_eq!(database::number(&world.folder, "SELECT COUNT(*) FROM buttons").await, 0);
    if world.folder.is_sqlite() {
        assert!(world.folder.path().join("oddtome.db").metadata().unwrap().len() < 500_000);
    }
}
