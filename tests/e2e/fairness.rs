//! One member takes only their share. How long others wait is for the benchmark to show.

use serde_json::json;

use crate::database;
use crate::standin::loads::{self, MEMBER, NEIGHBOUR, neighbour_plays};
use crate::standin::{ANA, GM, Person, World};

#[tokio::test]
async fn each_of_the_worst_loads_is_answered_and_so_is_another_server() {
    for load in loads::all(20) {
        let world = load.prepare().await;
        let (results, _) = tokio::join!(load.send(&world), neighbour_plays(&world));
        assert_eq!(results.len(), load.times, "{}", load.name);
    }
}

#[tokio::test]
async fn a_person_has_8_commands_in_flight_and_a_server_64() {
    let world = World::start().await;
    let lock = database::lock(&world.folder).await;
    let (mut held, d20) = (Vec::new(), || json!({ "dice": "d20" }));
    for (people, busy, cause) in [(10..11, 10, "still busy"), (11..18, 18, "other people")] {
        let senders = people.flat_map(|id| [Person { id, ..GM }; 8]);
        held.extend(
            senders.map(|it| world.send_slash(it, "settings", json!({ "charts": "always" }))),
        );
        for sent in &mut held {
            sent.wait_for(|answer| answer.was_deferred).await.unwrap();
        }
        world.slash(Person { id: busy, ..ANA }, "help", json!({})).await.assert_refused(cause);
    }
    world.slash(NEIGHBOUR, "roll", d20()).await.assert_says("d20");
    lock.leave().await;
    for sent in held {
        world.finish(sent).await;
    }
    world.slash(Person { id: 10, ..ANA }, "roll", d20()).await.assert_says("d20");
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

#[tokio::test]
async fn the_last_50_tables_are_kept_for_gms() {
    let world = World::start().await;
    let tables: String =
        (0..450).map(|at| format!("# t{at}\n\n| result |\n| --- |\n| Rope |\n\n")).collect();
    let file = world.discord.attach("tables.md", tables);
    world.slash(ANA, "pm import", json!({ "file": file })).await.assert_says("450 tables");
    let add = async |person, table| {
        world.slash(person, "pm add", json!({ "table": table, "choice": "Lamp" })).await
    };
    add(ANA, "more").await.assert_refused("kept for GMs");
    add(GM, "more").await.assert_says("Made the table");
    add(ANA, "t1").await.assert_says("Added row #2");
}
