//! The whole bot under load: the release binary against the stand-in Discord, on one machine.
//!
//! `cargo bench --bench load` sends one round; `-- 10` sends ten, to show how memory moves.
//! With `-- 10 steady`, rows are rewritten and not added, so the cached tables stay one size.
//! `-- 8 luck` compares that many steady rounds with luck counted and not, in turn.
//! Memory is read from `/proc`, so it needs Linux.

#[expect(dead_code, unused_imports, reason = "the tests use the rest of the stand-in")]
#[path = "../tests/standin/mod.rs"]
mod standin;

use std::cell::Cell;
use std::time::{Duration, Instant};

use futures_util::future::{join, join_all};
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};
use standin::{ANA, Answer, BORIN, GM, Person, World};

const COMMANDS: u64 = 10_000;
const SERVERS: u64 = 1_000;
const IN_FLIGHT: usize = 100;
const DISCORDS_PATIENCE: Duration = Duration::from_secs(3);

/// Of every 20 commands: 10 rolls, 4 draws, 2 new rows, and one each of the rest.
fn command(number: u64, is_steady: bool) -> (&'static str, Value) {
    const DICE: [&str; 5] = ["d20+5", "4d6kh3", "d20+7 adv >= 15", "8d6! # fireball", "fitd3"];
    // Each pass over the servers shifts the mix by one, so that every server sees all of it.
    match (number + number / SERVERS) % 20 {
        kind @ 0..9 => ("roll", json!({ "dice": DICE[kind as usize % DICE.len()] })),
        9 => ("roll", json!({ "dice": "d20+3", "private": true })),
        10..14 => ("pm choose", json!({ "table": "loot" })),
        14..16 if is_steady => {
            let text = format!("[[2d6]] gems of kind {number}");
            ("pm change", json!({ "table": "loot", "choice": "#1", "text": text }))
        }
        14..16 => (
            "pm add",
            json!({ "table": "loot", "choice": format!("[[2d6]] gems of kind {number}") }),
        ),
        16 => ("pm show", json!({ "table": "loot" })),
        17 => ("odds", json!({ "dice": "2d6+3", "versus": "d12+3" })),
        18 => ("book read", json!({ "readings": "50 bulk" })),
        _ => ("book read", json!({ "readings": "1000", "start": 20 })),
    }
}

fn game_master(number: u64) -> Person {
    let server = 1_000 + number % SERVERS;
    Person { id: server, ..GM }.in_server(server)
}

/// When an answer was acknowledged and finished. Every command here is owed a picture, so an
/// apology or a "busy" stops the benchmark.
fn times(answer: &Answer) -> (Duration, Duration) {
    assert!(answer.picture().is_some(), "a command was lost:\n{}", answer.text());
    answer.acknowledged_after.zip(answer.finished_after).expect("the answer is finished")
}

async fn send_all(
    world: &World,
    count: u64,
    command: impl Fn(u64) -> (&'static str, Value),
) -> Vec<(Duration, Duration)> {
    let send = async |number| {
        let (path, options) = command(number);
        times(&world.slash(game_master(number), path, options).await)
    };
    stream::iter(0..count).map(send).buffer_unordered(IN_FLIGHT).collect().await
}

/// Reads a billion times over and over, for as long as the others are playing.
async fn read_books(
    world: &World,
    person: Person,
    is_over: &Cell<bool>,
) -> Vec<(Duration, Duration)> {
    let mut all = Vec::new();
    while !is_over.get() {
        let options = json!({ "readings": "1e9", "start": 1_000_000 });
        all.push(times(&world.slash(person, "book read", options).await));
    }
    all
}

/// Runs one round, prints its line, and returns how many were acknowledged too late.
async fn round(world: &World, number: u64, is_steady: bool) -> usize {
    let (start, is_over) = (Instant::now(), Cell::new(false));
    let play = async {
        let all =
            send_all(world, COMMANDS, |index| command(number * COMMANDS + index, is_steady)).await;
        is_over.set(true);
        (all, start.elapsed())
    };
    let readers = join_all([ANA, BORIN].map(|person| read_books(world, person, &is_over)));
    let ((played, elapsed), books) = join(play, readers).await;

    let books = books.concat();
    let acknowledged = || played.iter().chain(&books).map(|times| times.0);
    let mut finished: Vec<_> = played.iter().map(|times| times.1.as_millis()).collect();
    finished.sort_unstable();
    println!(
        "{:>5} {:>10.0} {:>9} {:>6} {:>14} {:>5} {:>6.1} {:>7.1}",
        number + 1,
        COMMANDS as f64 / elapsed.as_secs_f64(),
        finished[finished.len() / 2],
        finished[finished.len() * 99 / 100],
        acknowledged().max().unwrap_or_default().as_millis(),
        books.len(),
        world.bot.megabytes("VmRSS"),
        world.bot.megabytes("VmHWM"),
    );
    acknowledged().filter(|&time| time > DISCORDS_PATIENCE).count()
}

/// The books are left out, since they would hide a cost by giving way to it.
async fn compare_luck(world: &World, rounds: u64) {
    let (mut seconds, mut ticks) = ([0.0; 2], [0.0; 2]);
    for number in 0..rounds {
        // In the order on, off, off, on, so that a drift in the machine's speed favours neither.
        let is_off = number.div_ceil(2) % 2 == 1;
        let set = |server| world.slash(game_master(server), "settings", json!({ "luck": !is_off }));
        stream::iter(0..SERVERS).map(set).buffer_unordered(IN_FLIGHT).count().await;
        let (start, before) = (Instant::now(), world.bot.cpu_ticks());
        send_all(world, COMMANDS, |index| command(number * COMMANDS + index, true)).await;
        seconds[usize::from(is_off)] += start.elapsed().as_secs_f64();
        ticks[usize::from(is_off)] += world.bot.cpu_ticks() - before;
        println!(
            "luck {}: {:.1} s",
            if is_off { "off" } else { "on" },
            start.elapsed().as_secs_f64()
        );
    }
    println!(
        "counted against not: time {:.3}, CPU {:.3}",
        seconds[0] / seconds[1],
        ticks[0] / ticks[1]
    );
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let rounds = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(1);
    let is_steady = std::env::args().any(|word| word == "steady");
    let world = World::start().await;
    println!("idle: {:.1} MB", world.bot.megabytes("VmRSS"));

    let first_row = |_| ("pm add", json!({ "table": "loot", "choice": "Healing potion" }));
    send_all(&world, SERVERS, first_row).await;

    if std::env::args().any(|word| word == "luck") {
        return compare_luck(&world, rounds).await;
    }
    println!("round commands/s median ms p99 ms slowest ack ms books now MB peak MB");
    let mut late = 0;
    for number in 0..rounds {
        late += round(&world, number, is_steady).await;
    }
    println!("{} commands, none lost, {late} acknowledged after 3 s", rounds * COMMANDS);
}
