//! A story of the book: pressing one's luck, what a stake books, and the records.

use futures_util::future::join_all;
use oddtome::Seed;
use serde_json::{Value, json};

use crate::standin::{ANA, Answer, BORIN, GM, World};
use crate::support::pasting::paste;

const SAFE_ONCE_MORE: &str = "Once more (0% to lose it all)";

async fn read(world: &World, options: Value) -> Answer {
    world.slash(ANA, "book read", options).await
}

/// The number that follows these words in a reply.
fn number_after(answer: &Answer, words: &str) -> u64 {
    let text = answer.text();
    let rest = text.split_once(words).unwrap_or_else(|| panic!("no “{words}” in {text}")).1;
    let digits = rest.chars().take_while(|&it| it.is_ascii_digit() || it == ',');
    digits.filter(char::is_ascii_digit).collect::<String>().parse().unwrap_or(0)
}

#[tokio::test]
async fn a_story_is_one_message_with_one_ledger_and_outlasts_restarts() {
    let mut world = World::start().await;
    let options =
        json!({ "readings": "5 with 2 rubies", "chance": "1", "min_length": 3, "seed": "x" });
    let run = read(&world, options).await;
    assert_eq!(run.buttons(), [SAFE_ONCE_MORE, "Read on", "Walk away", "Ledger", "Read again"]);
    world.restart().await;

    world.press(BORIN, &run, "Read on").await.assert_refused("only for the person");
    let next = world.press(ANA, &run, "Read on").await;
    next.assert_says("Ana reads on: 7 → 12.").assert_says("picked · replay");
    assert!(next.assert_says("2 rubies → 12 rubies after 10 readings").is_replacement);
    world.restart().await;

    let next = world.press(ANA, &next, SAFE_ONCE_MORE).await;
    next.assert_says("Peak: 13 rubies at reading 11").assert_says("read on 2 times");
    let ledger = world.press(BORIN, &next, "Ledger").await;
    ledger.assert_says("0     2      start").assert_says("11    13         +1 ◂ peak");

    let end = world.press(ANA, &next, "Walk away").await;
    assert_eq!(end.assert_says("Ana walks away.").buttons(), ["Ledger", "Read again"]);
    // As after an answer that was lost, an old button only brings the message up to date.
    for (old, label) in [(&run, "Read on"), (&next, SAFE_ONCE_MORE)] {
        assert_eq!(world.press(ANA, old, label).await.text(), end.text());
    }
    let again = world.press(BORIN, &end, "Read again").await;
    again.assert_says("Borin starts a new run").assert_says("2 rubies → 7");
    assert!(!again.is_replacement && !again.assert_says("Picked to").text().contains("replay"));
}

#[tokio::test]
async fn a_peaks_rarity_and_the_risk_are_for_the_story_as_it_stands() {
    let world = World::start().await;
    let run = read(&world, json!({ "readings": "50 bulk", "seed": "mimic2" })).await;
    assert_eq!(run.buttons()[0], "Once more (0.0015% to lose it all)");

    let run = read(&world, json!({ "readings": "400 with 1000" })).await;
    let next = world.press(ANA, &run, "Read on").await;
    let peak = number_after(next.assert_says("after 800 readings"), "Peak: ");
    if peak > 1_000 {
        let odds = oddtome::Book::new(800).start(1_000).target(peak).odds().unwrap();
        let chance = odds.reach_target().unwrap();
        let is_near = |said: u64, exact: f64| (said as f64 - exact).abs() <= 1.0;
        assert!(match chance {
            ..0.505 => is_near(number_after(&next, "About 1 run in "), 1.0 / chance),
            _ => is_near(number_after(&next, "in). About "), 100.0 * chance),
        });
    }
}

#[tokio::test]
async fn a_story_passes_a_reached_target_and_ends_at_nothing_or_a_limit() {
    let world = World::start().await;
    let mut run = read(&world, json!({ "readings": "3", "chance": "1", "target": 6 })).await;
    for words in ["the target of 6 was reached at reading 5", "→ 9 objects after 8 readings"] {
        run = world.press(ANA, &run, "Read on").await;
        run.assert_says(words);
    }
    for options in [
        json!({ "readings": "1", "chance": "0" }),
        json!({ "readings": "60 bulk", "chance": "1" }),
        json!({ "readings": "1e7", "chance": "1" }),
    ] {
        assert_eq!(read(&world, options).await.buttons(), ["Ledger", "Read again"]);
    }
}

#[tokio::test]
async fn a_run_that_ends_at_once_has_its_graph_and_offers_a_longer_tale() {
    let world = World::start().await;
    let is_lost_at_once =
        |seed: &String| oddtome::Book::new(50).read(&Seed::new(seed)).unwrap().readings() == 1;
    let seed = (0..).map(|number: u32| number.to_string()).find(is_lost_at_once).unwrap();
    let run = read(&world, json!({ "readings": "50", "object": "lute", "seed": seed })).await;
    assert!(run.text().lines().nth(1).unwrap().contains("1 lute") && run.picture().is_some());
    assert_eq!(run.buttons(), ["Ledger", "Read again", "A longer tale"]);
    let longer = world.press(BORIN, &run, "A longer tale").await;
    longer.assert_says("Picked to last at least 10 readings").assert_says("1 lute → ");

    for too_short_or_hopeless in
        [json!({ "readings": "9", "seed": seed }), json!({ "readings": "50", "chance": "0" })]
    {
        assert_eq!(read(&world, too_short_or_hopeless).await.buttons(), ["Ledger", "Read again"]);
    }
}

#[tokio::test]
async fn a_private_story_stays_private_until_it_is_revealed_as_it_stands() {
    let mut world = World::start().await;
    let run = read(&world, json!({ "readings": "50 with 200", "private": true })).await;
    world.restart().await;
    assert!(run.is_private && world.press(ANA, &run, "Read again").await.is_private);
    let next = world.press(ANA, &run, "Read on").await;
    assert!(next.is_private && next.is_replacement);

    let shown = world.press(ANA, &next, "Reveal").await;
    shown.assert_says("Made in private by Ana");
    assert!(next.text().lines().all(|line| shown.text().contains(line)));
    assert_eq!((shown.is_private, shown.picture()), (false, next.picture()));
    assert_eq!(shown.buttons(), ["Ledger"]);
}

#[tokio::test]
async fn six_presses_at_once_read_and_book_once() {
    let world = World::start().await;
    paste(&world, GM, "/hoard add items:3 shields").await;
    let run = paste(&world, GM, "/book read readings:1 bulk stake:3 shields chance:1").await;
    let labels = [SAFE_ONCE_MORE, "Read on"].repeat(3);
    for answer in join_all(labels.iter().map(|label| world.press(GM, &run, label))).await {
        answer.assert_says("after 2 readings").assert_says("party now has 12 shields");
    }
    assert_eq!(paste(&world, GM, "/hoard log").await.text().matches("gambled").count(), 2);
}

#[tokio::test]
async fn a_story_ends_when_its_gamble_is_undone() {
    let world = World::start().await;
    paste(&world, GM, "/hoard add items:30 shields").await;
    let run = paste(&world, GM, "/book read readings:2 stake:10 shields chance:1").await;
    paste(&world, GM, "/hoard undo").await;
    world.press(GM, &run, "Read on").await.assert_refused("has been undone");
    paste(&world, GM, "/hoard show").await.assert_says("30 shields");
}

#[tokio::test]
async fn a_stake_stays_in_its_campaign() {
    let world = World::start().await;
    paste(&world, GM, "/hoard add items:10 shields").await;
    let run = paste(&world, GM, "/book read readings:2 stake:10 shields chance:1").await;
    paste(&world, GM, "/campaign use name:Strahd").await;
    paste(&world, GM, "/hoard add items:30 shields").await;
    world.press(GM, &run, "Read on").await.assert_refused("another campaign");
    paste(&world, GM, "/hoard show").await.assert_says("30 shields");
}

/// Any button of any earlier message may be pressed, with restarts in between.
#[tokio::test]
async fn whatever_is_pressed_a_staked_story_equals_the_hoards_log() {
    let mut world = World::start().await;
    let mut generator = Seed::new("presses").generator();
    let mut below = |bound: usize| generator.next_word() as usize % bound;
    for thing in ["opals", "rubies", "pearls", "arrows"] {
        paste(&world, ANA, &format!("/hoard add items:5 {thing}")).await;
        let first =
            paste(&world, ANA, &format!("/book read readings:3 bulk stake:5 {thing}")).await;
        let mut messages = vec![first];
        for _ in 0..8 {
            let pressed = &messages[messages.len().saturating_sub(1 + below(3).saturating_sub(1))];
            let labels = pressed.buttons();
            let Some(&label) = labels.get(below(9) / 4).filter(|_| labels.len() > 1) else { break };
            if below(8) == 0 {
                world.restart().await;
            }
            messages.push(world.press(ANA, pressed, label).await);
        }
        let last = messages.last().unwrap();
        let left = number_after(last, &format!("5 {thing} → "));
        assert_eq!(number_after(last, "party now has "), left);

        let steps = if last.text().contains("then read on") {
            number_after(last, "then read on ")
        } else {
            0
        };
        let log = paste(&world, ANA, "/hoard log").await.text();
        let gambles = log.lines().filter(|it| it.contains("gambled") && it.contains(&thing[..3]));
        assert_eq!(gambles.count() as u64, steps + 1, "{log}");
    }
}

#[tokio::test]
async fn records_take_only_fair_public_runs_and_go_with_their_reader() {
    let world = World::start().await;
    // From so many, a run is nearly sure to have both a peak and something left.
    let readings = "250,000 with 3,000";
    for unfair in [
        json!({ "readings": readings, "private": true }),
        json!({ "readings": readings, "seed": "x" }),
        json!({ "readings": readings, "min_length": 5 }),
        json!({ "readings": readings, "chance": "0.5001" }),
    ] {
        read(&world, unfair).await;
    }
    paste(&world, BORIN, "/book records").await.assert_says("No run has a place yet");

    let run = read(&world, json!({ "readings": readings })).await;
    world.press(ANA, &run, SAFE_ONCE_MORE).await;
    let records = paste(&world, BORIN, "/book records").await;
    assert_eq!(
        records.assert_says("after 250,001 readings · Ana").text().matches("after").count(),
        1
    );
    assert!(records.picture().is_some());

    // About a quarter of these last.
    let mut rare = read(&world, json!({ "readings": "9" })).await;
    while !rare.buttons().contains(&"Walk away") {
        rare = read(&world, json!({ "readings": "9" })).await;
    }
    rare.assert_says("A record!").assert_says("the least likely survival here");

    let question = paste(&world, ANA, "/forget").await;
    world.press(ANA, &question, "Delete for good").await;
    paste(&world, BORIN, "/book records").await.assert_says("No run has a place yet");
}
