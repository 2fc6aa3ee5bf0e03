//! What `/luck` counts, and what it keeps.

use crate::standin::{ANA, BORIN, GM, World};
use crate::support::pasting::paste;
use crate::support::terminal::Terminal;

#[tokio::test]
async fn only_public_rolls_are_counted_and_a_clean_stop_loses_none() {
    let mut world = World::start().await;
    for line in ["3 d20 # diary", "d20 private:true", "d20 gm:true", "2+2"] {
        paste(&world, ANA, &format!("/roll dice:{line}")).await;
    }
    paste(&world, ANA.in_server(801), "/roll dice:d20").await;
    world.press(BORIN, &paste(&world, BORIN, "/roll dice:d20 adv vs 10").await, "Again").await;
    world.restart().await;
    paste(&world, BORIN, "/roll dice:fitd2").await;

    let table = paste(&world, GM, "/luck").await;
    table
        .assert_says("The table · 6 rolls")
        .assert_says("Ana · 3 rolls")
        .assert_says("more than 7 throws to judge the d20");
    assert!(table.picture().is_some() && !table.is_private);
    assert!(
        !paste(&world, GM, "/luck player:2 period:all")
            .await
            .assert_says("Borin · 3 rolls")
            .text()
            .contains("Ana")
    );

    let terminal = Terminal::new();
    let database = world.folder.url();
    let run = |line| terminal.command(line).env("DATABASE_URL", &database).unwrap().stdout;
    run("--guild 800 roll d20");
    let json: serde_json::Value =
        serde_json::from_slice(&run("--guild 800 --json luck --player 1")).unwrap();
    let throws: u64 =
        json["faces"]["20"].as_array().unwrap().iter().filter_map(|it| it.as_u64()).sum();
    assert_eq!((json["rolls"].as_u64(), throws), (Some(3), 3));
    assert!(
        String::from_utf8_lossy(&run("--guild 800 luck --player 0")).contains("No public roll")
    );
}

#[tokio::test]
async fn switching_it_off_or_being_forgotten_deletes_the_tallies() {
    let mut world = World::start().await;
    for is_saved in [true, false] {
        paste(&world, ANA, "/roll dice:d6").await;
        paste(&world, BORIN, "/roll dice:d6").await;
        if is_saved {
            world.restart().await;
        }
        world.press(ANA, &paste(&world, ANA, "/forget").await, "Delete for good").await;
        assert!(
            !paste(&world, GM, "/luck").await.assert_says("Borin · 1 roll").text().contains("Ana")
        );
        paste(&world, GM, "/settings luck:false").await;
        paste(&world, ANA, "/roll dice:d6").await;
        paste(&world, ANA, "/luck").await.assert_refused("not counted");
        paste(&world, GM, "/settings luck:true").await;
        paste(&world, ANA, "/luck").await.assert_says("No public roll");
    }
}
