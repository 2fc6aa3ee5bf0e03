//! The common replies, word for word. `UPDATE=1 cargo test is_current` rewrites their snapshot.

use std::fs;

use crate::pasting::paste;
use crate::standin::{ANA, GM, World};
use crate::terminal::Terminal;

const SNAPSHOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/replies.txt");

#[test]
fn the_snapshot_is_current() {
    let (terminal, old) = (Terminal::new(), fs::read_to_string(SNAPSHOT).unwrap());
    let replayed = |line: &str| {
        let reply = terminal.run(&format!("--seed oak {line}"));
        let told =
            reply.lines().filter(|it| !it.starts_with("seed ") && !it.starts_with("Graph: "));
        format!("$ {line}\n{}\n\n", Vec::from_iter(told).join("\n"))
    };
    let new: String = old.lines().filter_map(|it| it.strip_prefix("$ ")).map(replayed).collect();
    if std::env::var_os("UPDATE").is_some() {
        return fs::write(SNAPSHOT, new).unwrap();
    }
    assert!(old.lines().count() > 100);
    old.split("\n\n").zip(new.split("\n\n")).for_each(|(old, new)| assert_eq!(old, new));
}

#[tokio::test]
async fn the_colour_and_the_words_say_how_it_went() {
    let (world, mut colours) = (World::start().await, Vec::new());
    for (dice, words) in
        [("d6 vs 1", "pass"), ("d6 vs 7", "fail"), ("d6", "Ana"), ("d6 +", "For example")]
    {
        let reply = paste(&world, ANA, &format!("/r dice:{dice}")).await;
        let colour = reply.assert_says(words).body["embeds"][0]["color"].as_u64().unwrap();
        assert!(!colours.contains(&colour), "{dice}");
        colours.push(colour);
    }
    assert!(paste(&world, ANA, "/r dice:2+2").await.picture().is_none());
}

#[tokio::test]
async fn a_brief_reply_is_one_plain_line_with_its_odds_behind_a_button() {
    let world = World::start().await;
    paste(&world, GM, "/settings replies:brief").await;
    paste(&world, GM, "/pm add table:loot choice:[[5d1]] gp and a rope").await;
    for (line, says) in [
        ("/roll dice:d20+5 vs 15 # @everyone", "+ 5 = "),
        ("/pm choose table:loot count:2", "10 gp"),
    ] {
        let reply = paste(&world, ANA, line).await;
        assert_eq!(reply.assert_says(says).text().lines().count(), 1, "{}", reply.text());
        assert!(reply.body["embeds"][0].is_null() && reply.files.is_empty());
        assert!(world.press(GM, &reply, "Odds").await.picture().is_some());
    }
}
